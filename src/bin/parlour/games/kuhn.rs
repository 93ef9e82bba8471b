//! Kuhn poker on the command line.

use parlour::Budget;
use parlour::formats::saved::StoredGame;
use parlour::games::Kuhn;

use super::shown::{Chosen, GameFlags, Shown};
use crate::failure::Failure;

/// Kuhn poker
#[derive(clap::Args)]
pub struct Flags {
    /// The number of players, from 2 to 10
    #[arg(long, default_value_t = 2)]
    players: usize,
}

impl GameFlags for Flags {
    fn choose(self, _: &Budget) -> Result<Chosen, Failure> {
        Ok(StoredGame::Kuhn(Kuhn::new(self.players)?).into())
    }
}

impl Shown for Kuhn {}
