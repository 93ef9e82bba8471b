//! The opponent in `play`, which searches each move.

use std::time::Duration;

use parlour::explore::SuckerBot;
use parlour::formats::saved::{BuiltIn, StoredAction, StoredGame};
use parlour::games::so_long_sucker::{Action, SoLongSucker, State};
use parlour::{Game, Result};
use rand::RngExt;
use rand_chacha::ChaCha8Rng;

use crate::computer::{Computer, Prompt};

const HINT_TIME: Duration = Duration::from_secs(2);

pub struct Searcher<'a> {
    game: &'a SoLongSucker,
    player: SuckerBot<'a>,
    /// Apart from `player`, so that asking for a hint does not change the game.
    hinter: SuckerBot<'a>,
}

impl<'a> Searcher<'a> {
    /// With a `time`, it searches every position for that long.
    pub fn new(game: &'a SoLongSucker, time: Option<Duration>) -> Self {
        Self {
            game,
            player: time.into_iter().fold(SuckerBot::new(game), SuckerBot::time),
            hinter: SuckerBot::new(game).time(time.unwrap_or(HINT_TIME)),
        }
    }
}

fn state(prompt: &Prompt<StoredGame>) -> &State {
    SoLongSucker::own_view(&prompt.view).expect("a searcher plays only its own game")
}

fn index(prompt: &Prompt<StoredGame>, action: Action) -> usize {
    let action = SoLongSucker::stored_action(action);
    prompt.actions.iter().position(|legal| *legal == action).unwrap_or(0)
}

impl Computer<StoredGame> for Searcher<'_> {
    fn choose(&self, prompt: &Prompt<StoredGame>, random: &mut ChaCha8Rng) -> Result<usize> {
        let (action, _) = self.player.choose(state(prompt), random.random())?;
        Ok(index(prompt, action))
    }

    fn hint(&self, prompt: &Prompt<StoredGame>) -> Result<String> {
        let state = state(prompt);
        let (action, is_proven) = self.hinter.choose(state, 0)?;
        let number = index(prompt, action) + 1;
        let grounds = match is_proven {
            true => "The search proves that no move is better.",
            false => "This is a guess from a tree search: no proof was found in time.",
        };
        Ok(format!("Try {number}: {}. {grounds}", self.game.describe(state, action)))
    }

    fn understand(&self, text: &str, actions: &[StoredAction]) -> Option<usize> {
        let is_named = |action| self.game.action_label(action).eq_ignore_ascii_case(text);
        actions.iter().position(|action| SoLongSucker::own_action(action).is_some_and(is_named))
    }
}
