//! So Long Sucker on the command line.

mod answer;
mod check;
mod flags;
mod opponent;
mod review;
mod search;
mod watch;

use std::time::Duration;

use parlour::formats::saved::StoredGame;
use parlour::games::SoLongSucker;
use parlour::{Bytes, Game, Search};

pub use check::check_proof;
pub use flags::Flags;
pub use review::review_game;
pub use search::resumed;

use super::shown::{Shown, Uniform};
use crate::computer::Computer;

/// How long `info` searches before it calls the game too large.
const INFO_TIME: Duration = Duration::from_secs(5);

impl Shown for SoLongSucker {
    fn uniform_by_search(&self, memory: Bytes) -> Option<Uniform> {
        Some(match Search::new(self).memory(memory).time(INFO_TIME).uniform_play(&self.start()) {
            Ok(play) => Ok(play.map(|play| (play.values().to_vec(), play.nash_conv()))),
            Err(error) => Err(error.into()),
        })
    }

    fn searcher(&self, time: Option<Duration>) -> Option<Box<dyn Computer<StoredGame> + '_>> {
        Some(Box::new(opponent::Searcher::new(self, time)))
    }
}
