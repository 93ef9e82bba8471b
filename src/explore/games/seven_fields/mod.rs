//! Presents the seven-field game.

mod chart;
mod picture;
mod reading;

use serde_json::Value;

use super::words::{listed, range, sentence};
use crate::game::presentation::{Chart, HandPresenter, Presenter};
use crate::games::seven_fields::{Action, SevenFields, State, View};
use crate::{Game, Result, Turn};

impl Presenter<State, Action, View> for SevenFields {
    fn title(&self) -> String {
        // Teams of one seat each, in order, are the default.
        let alone: Vec<String> = (0..self.seats()).map(|seat| seat.to_string()).collect();
        format!("The game of {self}").replace(&format!(", teams {}", alone.join(",")), "")
    }

    fn player_name(&self, player: usize) -> String {
        match self.teams().iter().position(|&team| team == player) {
            Some(seat) if self.players() == self.seats() => format!("Seat {seat}"),
            _ => format!("Team {player}"),
        }
    }

    fn read_situation(
        &self,
        _: Option<u64>,
        hand: &str,
        history: &str,
    ) -> Result<(usize, View, Vec<Action>)> {
        reading::read_situation(self, hand, history)
    }

    fn read_action(&self, text: &str) -> Option<String> {
        reading::read_action(self, text)
    }

    fn hand_presenter(&self) -> Option<&dyn HandPresenter> {
        Some(self)
    }

    fn scene(&self, view: &View) -> Option<String> {
        Some(match self.cards(view) {
            Some(cards) => format!("You picked {cards}."),
            None => "Everyone picks in secret.".into(),
        })
    }

    fn options(&self, actions: &[Action]) -> Option<String> {
        use Action::{Pick, Raise};
        let (many, others): (Vec<&Action>, Vec<_>) =
            actions.iter().partition(|action| matches!(action, Pick(_) | Raise(_)));
        sentence([range(&many), listed(others)])
    }

    fn picture(
        &self,
        state: &State,
        taken: &[(Turn, Action)],
        viewer: Option<usize>,
    ) -> Option<Value> {
        Some(picture::picture(self, state, taken, viewer))
    }

    fn tell(&self, state: &State, action: &Action, _: usize) -> String {
        match (action, state.table().seat_to_act()) {
            (Action::Pick(_), _) | (_, None) => String::new(),
            (_, Some(seat)) => format!("Seat {seat}: {action}"),
        }
    }

    fn ending(&self, state: &State) -> Option<String> {
        let fields = self.final_fields(state).unwrap_or_default();
        let winners = self.winners(&fields, state.table().holder()).unwrap_or_default();
        let winners = listed(winners.iter().map(|seat| format!("seat {seat}")));
        Some(format!("The seats end on {}. The win goes to {winners}.", listed(fields)))
    }
}

impl HandPresenter for SevenFields {
    fn default_play(&self) -> &str {
        "the others show their cards at once"
    }

    fn chart(&self) -> Option<&dyn Chart> {
        Some(self)
    }
}
