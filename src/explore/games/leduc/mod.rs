//! Presents Leduc poker. It is the shortest example of a game with advice and play in its own words.

mod reading;

use serde_json::Value;

use super::cards;
use super::public::state_after;
use super::words::{listed, sentence};
use crate::game::PublicGame;
use crate::game::presentation::{Cell, Chart, HandPresenter, Presenter};
use crate::games::leduc::{Action, Leduc, State, View};
use crate::{Game, Result, Turn};

/// A call with nothing to pay is a check.
fn name(action: &Action, legal: &[Action]) -> String {
    let is_check = *action == Action::Call && !legal.contains(&Action::Fold);
    if is_check { "check".into() } else { action.to_string() }
}

impl Presenter<State, Action, View> for Leduc {
    fn title(&self) -> String {
        let usual = match (self.players(), self.ranks()) {
            (2, 3) => "Leduc poker".into(),
            (players, ranks) => format!("Leduc poker, {players} players, {ranks} ranks"),
        };
        match self.raises() {
            2 => usual,
            raises => format!("{usual}, at most {raises} raises a round"),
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
        reading::read_action(text).map(|action| action.to_string())
    }

    fn action_names(&self, actions: &[Action]) -> Option<Vec<String>> {
        Some(actions.iter().map(|action| name(action, actions)).collect())
    }

    fn hand_presenter(&self) -> Option<&dyn HandPresenter> {
        Some(self)
    }

    fn scene(&self, view: &View) -> Option<String> {
        Some(format!("You hold {}.", self.action_label(&Action::Deal(view.card()))))
    }

    fn options(&self, actions: &[Action]) -> Option<String> {
        sentence([listed(self.action_names(actions)?)])
    }

    fn picture(
        &self,
        state: &State,
        taken: &[(Turn, Action)],
        viewer: Option<usize>,
    ) -> Option<Value> {
        let deals = taken.iter().filter(|(turn, _)| *turn == Turn::Chance);
        let mut dealt = deals.map(|(_, deal)| self.action_label(deal));
        let hands: Vec<_> = (0..self.players()).map(|_| Vec::from_iter(dealt.next())).collect();
        let pot = self.players() as u32 + state.bets();
        Some(cards::picture(&hands, &Vec::from_iter(dealt), pot, viewer))
    }

    fn tell(&self, state: &State, action: &Action, person: usize) -> String {
        match self.turn(state) {
            Turn::Player(player) if player != person => {
                format!("Player {player}: {}", name(action, &self.actions(state)))
            }
            Turn::Chance if state.card(self.players() - 1).is_some() => {
                format!("The board card is {}.", self.action_label(action))
            }
            _ => String::new(),
        }
    }

    fn ending(&self, state: &State) -> Option<String> {
        let had = |player| {
            let card = self.action_label(&Action::Deal(state.card(player)?));
            Some(format!("Player {player} had {card}."))
        };
        Some((0..self.players()).map(had).collect::<Option<Vec<_>>>()?.join(" "))
    }
}

impl HandPresenter for Leduc {
    fn default_play(&self) -> &str {
        match self.players() {
            2 => "the other player checks, or folds to a raise",
            _ => "the others check, or fold to a raise",
        }
    }

    fn deal_weight(&self, path: &[usize], player: usize, hand: usize, beliefs: &[&[f64]]) -> f64 {
        let mut weights = vec![0.0; beliefs[player].len()];
        self.deal_weights(&state_after(self, path), player, beliefs, &mut weights);
        weights[hand]
    }

    fn live_chart(&self) -> Option<&dyn Chart> {
        Some(self)
    }

    fn chance_label(&self, _: &[usize], card: usize) -> Option<String> {
        Some(self.action_label(&Action::Deal(card as u8)))
    }
}

impl Chart for Leduc {
    fn cells(&self, player: usize, _: &[usize]) -> Vec<Cell> {
        let cell = |card| Cell::new(self.action_label(&Action::Deal(card as u8)), [-(card as i32)]);
        (0..self.hands(player).count()).map(cell).collect()
    }
}
