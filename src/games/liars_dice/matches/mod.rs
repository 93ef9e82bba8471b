//! Matches: one round after another, for dice or for drinks.

mod layout;
mod options;
mod play;
mod standing;
mod survival;

use std::fmt;
use std::sync::{Arc, Mutex};

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

pub use options::{MatchBuilder, MatchKind, Rules};
pub use play::{MatchState, MatchView};
pub use standing::{RoundOutcome, Standing};

use super::{LiarsDice, Raise};
use crate::{Error, Result};
use layout::Layout;
use options::Goal;

/// A match of Liar's Dice. Player 0 opens the first round. Cloning it is cheap.
///
/// ```
/// use parlour::Solver;
/// use parlour::games::liars_dice::{LiarsDice, Match, MatchKind};
///
/// let round = LiarsDice::builder().dice([1, 1]);
/// let game = Match::builder(MatchKind::LastStanding).round(round).limits([1, 1]).build()?;
/// assert!(Solver::new(&game).solve()?.bounds()?.contains(-1.0 / 9.0));
/// # Ok::<(), parlour::Error>(())
/// ```
#[derive(Clone, Serialize, Deserialize)]
#[serde(try_from = "MatchBuilder", into = "MatchBuilder")]
pub struct Match {
    shared: Arc<Shared>,
}

struct Shared {
    builder: MatchBuilder,
    goal: Goal,
    first_round: LiarsDice,
    /// Those met so far, by their kind.
    layouts: Mutex<FxHashMap<u64, Arc<Layout>>>,
}

impl Match {
    /// The default options of a kind of match, to change and then [`build`](MatchBuilder::build).
    pub fn builder(kind: MatchKind) -> MatchBuilder {
        MatchBuilder::new(kind)
    }

    fn new(builder: MatchBuilder, goal: Goal, first_round: LiarsDice) -> Self {
        Self { shared: Arc::new(Shared { builder, goal, first_round, layouts: Mutex::default() }) }
    }

    /// What is played for.
    pub fn kind(&self) -> MatchKind {
        self.shared.builder.kind
    }

    /// The first round as a game of its own, for a stake of 1.
    pub fn first_round(&self) -> &LiarsDice {
        &self.shared.first_round
    }

    /// The next round as a game of its own, for a stake of 1, unless the match is over. Its players
    /// are the [`seats`](Self::seats).
    pub fn round_at(&self, standing: &Standing) -> Option<LiarsDice> {
        Some(self.layout_at(standing)?.round(self).clone())
    }
}

impl TryFrom<MatchBuilder> for Match {
    type Error = Error;

    fn try_from(builder: MatchBuilder) -> Result<Self> {
        builder.build()
    }
}

impl From<Match> for MatchBuilder {
    fn from(game: Match) -> Self {
        game.shared.builder.clone()
    }
}

/// The match and its options, on one line.
impl fmt::Display for Match {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let raise = self.first_round().shared.options.raise;
        if (self.kind(), raise) == (MatchKind::Bluff, Raise::Bluff) {
            f.write_str("Bluff: ")?;
        }
        write!(f, "{}, match {}", self.first_round(), self.kind())?;
        let calzas = self.shared.builder.most_calzas();
        if calzas > 0 && matches!(self.shared.goal, Goal::KeepDice) {
            write!(f, ", up to {calzas} right calls of calza")?;
        }
        match &self.shared.goal {
            Goal::KeepDice => match self.shared.builder.palifico {
                Some(least) if least <= self.first_round().dice().len() => {
                    write!(f, ", palifico with {least} or more players")
                }
                _ => Ok(()),
            },
            Goal::Tavern { mugs, thirst } => write!(f, ", mugs {mugs}, thirst {thirst}"),
            Goal::LastStanding { limits } => {
                let limits: Vec<String> = limits.iter().map(usize::to_string).collect();
                write!(f, ", limits {}", limits.join(","))
            }
        }
    }
}

impl fmt::Debug for Match {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Match").field(&self.shared.builder).finish()
    }
}
