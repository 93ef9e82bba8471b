//! The options of Battleship.

use serde::{Deserialize, Serialize};

use crate::games::options::{require_amount, require_within};
use crate::{Error, Result};

/// A set of cells is one word.
const MAX_CELLS: usize = u128::BITS as usize;
/// Whether the other ships still fit is found by a search, which more ships would make slow.
const MAX_SHIPS: usize = 8;
const MAX_SHOTS: usize = 1000;

/// The options of [`Battleship`](super::Battleship), with the names that OpenSpiel has. Its board
/// of 10 by 10 fits no tree, so the sizes default to a small game.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Options {
    /// The columns. By default 2. The board may have 128 cells.
    pub board_width: usize,
    /// The rows. By default 2.
    pub board_height: usize,
    /// The length of each of up to 8 ships. By default there is one, of length 2.
    pub ship_sizes: Vec<usize>,
    /// What sinking each ship wins. If it is empty, as by default, each wins 1.
    pub ship_values: Vec<f64>,
    /// The shots of each player, from 1 to 1,000. By default 3.
    pub num_shots: usize,
    /// Whether a player may shoot at a cell again, as by default.
    pub allow_repeated_shots: bool,
    /// A lost ship costs its value times this. At the default of 1 the game is zero-sum.
    pub loss_multiplier: f64,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            board_width: 2,
            board_height: 2,
            ship_sizes: vec![2],
            ship_values: Vec::new(),
            num_shots: 3,
            allow_repeated_shots: true,
            loss_multiplier: 1.0,
        }
    }
}

impl Options {
    pub(super) fn cells(&self) -> usize {
        self.board_width * self.board_height
    }

    /// The same with every ship's value, unless one is out of range.
    pub(super) fn checked(mut self) -> Result<Self> {
        require_within("board width", self.board_width, 1..=MAX_CELLS)?;
        require_within("board height", self.board_height, 1..=MAX_CELLS / self.board_width)?;
        let (ships, values) = (self.ship_sizes.len(), self.ship_values.len());
        require_within("number of ships", ships, 1..=MAX_SHIPS)?;
        for &size in &self.ship_sizes {
            require_within("ship sizes", size, 1..=self.board_width.max(self.board_height))?;
        }
        if ![0, ships].contains(&values) {
            return Err(Error::option("ship values", format!("{values} values for {ships} ships")));
        }
        self.ship_values.resize(ships, 1.0);
        self.ship_values.iter().try_for_each(|&value| require_amount("ship values", value))?;
        require_amount("loss multiplier", self.loss_multiplier)?;
        let most_shots = if self.allow_repeated_shots { MAX_SHOTS } else { self.cells() };
        require_within("num shots", self.num_shots, 1..=most_shots)?;
        Ok(self)
    }
}
