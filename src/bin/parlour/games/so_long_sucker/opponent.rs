//! The opponent in `play`, which searches each move.

use std::time::Duration;

use parlour::explore::SuckerBot;
use parlour::games::so_long_sucker::{Action, SoLongSucker, State};
use parlour::{Game, Result};
use rand::RngExt;
use rand_chacha::ChaCha8Rng;

use crate::computer::{Computer, Prompt};
use crate::games::shown::Shown;

const HINT_TIME: Duration = Duration::from_secs(2);

impl Shown for SoLongSucker {
    fn searcher(&self, time: Option<Duration>) -> Option<Box<dyn Computer<Self> + '_>> {
        Some(Box::new(Searcher {
            game: self,
            player: time.into_iter().fold(SuckerBot::new(self), SuckerBot::time),
            hinter: SuckerBot::new(self).time(time.unwrap_or(HINT_TIME)),
        }))
    }
}

struct Searcher<'a> {
    game: &'a SoLongSucker,
    player: SuckerBot<'a>,
    /// Apart from `player`, so that asking for a hint does not change the game.
    hinter: SuckerBot<'a>,
}

impl Computer<SoLongSucker> for Searcher<'_> {
    fn choose(&self, prompt: &Prompt<SoLongSucker>, random: &mut ChaCha8Rng) -> Result<usize> {
        let (action, _) = self.player.choose(&prompt.view, random.random())?;
        Ok(prompt.actions.iter().position(|legal| *legal == action).unwrap_or(0))
    }

    fn hint(&self, prompt: &Prompt<SoLongSucker>) -> Result<String> {
        let state: &State = &prompt.view;
        let (action, is_proven) = self.hinter.choose(state, 0)?;
        let number = prompt.actions.iter().position(|legal| *legal == action).unwrap_or(0) + 1;
        let grounds = match is_proven {
            true => "The search proves that no move is better.",
            false => "This is a guess from random games: the search did not finish.",
        };
        Ok(format!("Try {number}: {}. {grounds}", self.game.describe(state, action)))
    }

    fn understand(&self, text: &str, actions: &[Action]) -> Option<usize> {
        actions.iter().position(|action| self.game.action_label(action).eq_ignore_ascii_case(text))
    }
}
