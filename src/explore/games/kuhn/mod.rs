//! Presents Kuhn poker.

use serde_json::Value;

use super::cards;
use crate::game::presentation::Presenter;
use crate::games::kuhn::{Action, Kuhn, State, View};
use crate::{Game, Turn};

impl Presenter<State, Action, View> for Kuhn {
    fn title(&self) -> String {
        format!("Kuhn poker, {} players", self.players())
    }

    fn tell(&self, state: &State, action: &Action, person: usize) -> String {
        match self.turn(state) {
            Turn::Player(player) if player != person => {
                format!("Player {player}: {}", self.action_label(action))
            }
            _ => String::new(),
        }
    }

    fn picture(&self, _: &State, taken: &[(Turn, Action)], viewer: Option<usize>) -> Option<Value> {
        let hand = |player: usize| match taken.get(player) {
            Some((_, Action::Deal(card))) => vec![card.to_string()],
            _ => Vec::new(),
        };
        let hands: Vec<_> = (0..self.players()).map(hand).collect();
        let bets = taken.iter().filter(|(_, action)| *action == Action::Bet).count();
        Some(cards::picture(&hands, &[], (self.players() + bets) as u32, viewer))
    }
}
