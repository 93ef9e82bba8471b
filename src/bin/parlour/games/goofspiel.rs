//! Goofspiel on the command line.

use parlour::Budget;
use parlour::formats::saved::StoredGame;
use parlour::games::Goofspiel;

use super::shown::{Chosen, GameFlags, Shown};
use crate::args::whole_number;
use crate::failure::Failure;

/// Goofspiel, with the prizes in descending order
#[derive(clap::Args)]
pub struct Flags {
    /// The cards of each player, from 2 to 13
    #[arg(long, value_name = "N", default_value_t = 4, allow_hyphen_values = true, value_parser = whole_number)]
    cards: usize,
    /// Show both bids after each trick, not only who won it
    #[arg(long)]
    open: bool,
}

impl GameFlags for Flags {
    fn choose(self, _: &Budget) -> Result<Chosen, Failure> {
        Ok(StoredGame::Goofspiel(Goofspiel::new(self.cards)?.open(self.open)).into())
    }
}

impl Shown for Goofspiel {}
