//! Presents Leduc poker. It is the shortest example of a game with advice and play in its own words.

mod reading;

use super::public::state_after;
use super::words::{listed, sentence};
use crate::game::PublicGame;
use crate::game::presentation::{HandPresenter, Presenter};
use crate::games::leduc::{Action, Leduc, State, View};
use crate::{Game, Result, Turn};

impl Presenter<State, Action, View> for Leduc {
    fn title(&self) -> String {
        "Leduc poker".into()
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

    fn hand_presenter(&self) -> Option<&dyn HandPresenter> {
        Some(self)
    }

    fn scene(&self, view: &View) -> Option<String> {
        Some(format!("You hold {}.", Action::Deal(view.card())))
    }

    fn options(&self, actions: &[Action]) -> Option<String> {
        sentence([listed(actions)])
    }

    fn tell(&self, state: &State, action: &Action, person: usize) -> String {
        match self.turn(state) {
            Turn::Player(player) if player != person => format!("Player {player}: {action}"),
            Turn::Chance if state.card(1).is_some() => format!("The board card is {action}."),
            _ => String::new(),
        }
    }

    fn ending(&self, state: &State) -> Option<String> {
        let (first, second) = (Action::Deal(state.card(0)?), Action::Deal(state.card(1)?));
        Some(format!("Player 0 had {first}. Player 1 had {second}."))
    }
}

impl HandPresenter for Leduc {
    fn default_play(&self) -> &str {
        "the other player checks, or folds to a raise"
    }

    /// The other player holds neither this card nor the board card.
    fn deal_weight(&self, path: &[usize], player: usize, hand: usize, beliefs: &[&[f64]]) -> f64 {
        let is_deal =
            |&depth: &usize| self.public_turn(&state_after(self, &path[..depth])) == Turn::Chance;
        let board = (0..path.len()).find(is_deal).map(|depth| path[depth]);
        let others = beliefs[1 - player].iter().enumerate();
        let possible: f64 =
            others.filter(|&(card, _)| card != hand && Some(card) != board).map(|(_, p)| p).sum();
        // Each card is drawn from those that are left, not from all.
        let cards = beliefs[player].len() as f64;
        possible * cards / (cards - 1.0) * board.map_or(1.0, |_| cards / (cards - 2.0))
    }
}
