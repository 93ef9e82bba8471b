//! The options of an endgame, and their validation.

use serde::{Deserialize, Serialize};

use super::Holdem;
use super::cards::Card;
use crate::{Error, Result};

const MAX_CHIPS: u32 = 100_000_000;
const MAX_SIZES: usize = 16;

/// The options of [`Holdem`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[must_use]
pub struct Builder {
    board: String,
    pub(super) pot: u32,
    pub(super) stack: u32,
    pub(super) bets: Vec<f64>,
    pub(super) raises: Vec<f64>,
    pub(super) ranges: [Option<String>; 2],
}

impl Default for Builder {
    fn default() -> Self {
        let (board, ranges) = ("4s8hTc9h2s".into(), [None, None]);
        Self { board, pot: 500, stack: 19_750, bets: vec![0.5, 1.0], raises: vec![1.0], ranges }
    }
}

impl Builder {
    /// Five cards for a river, or four for a turn and river. The default is `4s8hTc9h2s`.
    pub fn board(self, cards: impl Into<String>) -> Self {
        Self { board: cards.into(), ..self }
    }

    /// The chips in the pot, of which each player has put in half. The default is 500.
    pub fn pot(self, pot: u32) -> Self {
        Self { pot, ..self }
    }

    /// The chips that each player has left. The default is 19,750.
    pub fn stack(self, stack: u32) -> Self {
        Self { stack, ..self }
    }

    /// The first bet of a round, as fractions of the pot. The default is 0.5 and 1.
    pub fn bets(self, fractions: impl IntoIterator<Item = f64>) -> Self {
        Self { bets: fractions.into_iter().collect(), ..self }
    }

    /// A raise above the call, as fractions of the pot after the call. The default is 1.
    pub fn raises(self, fractions: impl IntoIterator<Item = f64>) -> Self {
        Self { raises: fractions.into_iter().collect(), ..self }
    }

    /// The hands of each player, such as `66+,A8s+,KQo:0.5`, or `None` for every hand.
    pub fn ranges(self, ranges: [Option<&str>; 2]) -> Self {
        Self { ranges: ranges.map(|range| range.map(Into::into)), ..self }
    }

    /// The game, or an error that names the option at fault.
    pub fn build(mut self) -> Result<Holdem> {
        let board = Card::list("board", &self.board)?;
        if !(4..=5).contains(&board.len()) {
            let reason = format!(
                "{:?} has {} cards; give five for a river, or four for a turn",
                self.board,
                board.len()
            );
            return Err(Error::option("board", reason));
        }
        for (option, chips, least) in [("pot", self.pot, 1), ("stack", self.stack, 1)] {
            if !(least..=MAX_CHIPS).contains(&chips) {
                return Err(Error::option(
                    option,
                    format!("{chips} is not from {least} to {MAX_CHIPS}"),
                ));
            }
        }
        for (option, sizes) in [("bets", &mut self.bets), ("raises", &mut self.raises)] {
            if let Some(size) = sizes.iter().find(|size| !(size.is_finite() && **size > 0.0)) {
                return Err(Error::option(
                    option,
                    format!("{size} is not a fraction of the pot above 0"),
                ));
            } else if sizes.len() > MAX_SIZES {
                return Err(Error::option(
                    option,
                    format!("{} sizes are more than {MAX_SIZES}", sizes.len()),
                ));
            }
            sizes.sort_by(f64::total_cmp);
            sizes.dedup();
        }
        self.board = board.iter().map(Card::to_string).collect();
        Holdem::new(self, board)
    }
}
