//! Leduc poker on the command line.

use parlour::Budget;
use parlour::formats::saved::StoredGame;
use parlour::games::Leduc;

use super::shown::{Chosen, GameFlags, Shown};
use crate::args::whole_number;
use crate::failure::Failure;

/// Leduc poker
#[derive(clap::Args)]
pub struct Flags {
    /// The number of ranks, with two cards of each [default: one more than the players]
    #[arg(long, value_name = "N", allow_hyphen_values = true, value_parser = whole_number)]
    ranks: Option<usize>,
    /// The number of players, from 2 to 6
    #[arg(long, value_name = "N", default_value_t = 2, allow_hyphen_values = true, value_parser = whole_number)]
    players: usize,
    /// The raises allowed in a round
    #[arg(long, value_name = "N", default_value_t = 2, allow_hyphen_values = true, value_parser = whole_number)]
    max_raises: usize,
}

impl GameFlags for Flags {
    fn choose(self, _: &Budget) -> Result<Chosen, Failure> {
        let ranks = self.ranks.unwrap_or(self.players.saturating_add(1));
        Ok(StoredGame::Leduc(Leduc::with(self.players, ranks)?.max_raises(self.max_raises)?).into())
    }
}

impl Shown for Leduc {}
