//! Presents So Long Sucker.

mod board;
mod bot;
mod page;
mod proof;
mod review;
mod tree;

pub use bot::SuckerBot;
pub use proof::SuckerProof;
pub use review::{
    AllianceEnd, Aside, MoveVerdict, Prospects, ReviewedMove, SuckerRecord, SuckerReview,
};

use std::time::Duration;

use serde_json::Value;

use super::words::listed;
use crate::Turn;
use crate::game::presentation::{NamedBot, Presenter};
use crate::games::so_long_sucker::{Action, CHIP_LETTERS, PLAYER_NAMES, SoLongSucker, State};

impl Presenter<State, Action, State> for SoLongSucker {
    fn title(&self) -> String {
        self.to_string()
    }

    fn bots(&self, think: Duration) -> Vec<NamedBot<'_, State, Action>> {
        let bot = SuckerBot::new(self);
        let bot = if think.is_zero() { bot } else { bot.time(think) };
        let play = move |_, view: &State, actions: &[Action]| {
            let (chosen, _) = bot.choose(view, 0)?;
            Ok(actions.iter().map(|action| f64::from(*action == chosen)).collect())
        };
        vec![("advice".into(), Box::new(play))]
    }

    fn playable(&self) -> Option<Vec<usize>> {
        let mut living: Vec<usize> = self.position().living().iter().collect();
        living.sort_by_key(|&player| player != self.position().mover());
        Some(living)
    }

    fn skips_forced_moves(&self) -> bool {
        true
    }

    fn player_name(&self, player: usize) -> String {
        PLAYER_NAMES[player].into()
    }

    fn scene(&self, view: &State) -> Option<String> {
        let position = view.position();
        let hand = |player: usize| {
            let counts = position.hand(player).into_iter().zip(CHIP_LETTERS);
            let chips: String = counts.flat_map(|(count, chip)| vec![chip; count]).collect();
            format!("{} {}", PLAYER_NAMES[player], if chips.is_empty() { "-" } else { &chips })
        };
        let pile = |(index, pile): (usize, &Vec<usize>)| {
            format!("{}: {}", index + 1, pile.iter().map(|&c| CHIP_LETTERS[c]).collect::<String>())
        };
        let piles = listed(position.piles().iter().enumerate().map(pile));
        Some(format!(
            "Hands: {}\nPiles, bottom first: {}\nYour move, by its number:",
            listed(position.living().iter().map(hand)),
            if piles.is_empty() { "none" } else { &piles }
        ))
    }

    fn picture(&self, state: &State, _: &[(Turn, Action)], _: Option<usize>) -> Option<Value> {
        let mut picture = board::board(self, state);
        (picture["kind"], picture["mover"]) = ("chips".into(), state.position().mover().into());
        Some(picture)
    }

    fn tell(&self, state: &State, action: &Action, _: usize) -> String {
        self.narrate(state, &[*action]).iter().map(|sentence| format!("{sentence}.\n")).collect()
    }

    /// The last move has named the winner.
    fn ending(&self, _: &State) -> Option<String> {
        Some(String::new())
    }
}
