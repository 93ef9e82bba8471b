//! Leduc poker on the command line.

use parlour::Budget;
use parlour::formats::saved::StoredGame;
use parlour::games::Leduc;

use super::shown::{Chosen, GameFlags, Shown};
use crate::failure::Failure;

/// Leduc poker
#[derive(clap::Args)]
pub struct Flags {}

impl GameFlags for Flags {
    fn choose(self, _: &Budget) -> Result<Chosen, Failure> {
        Ok(StoredGame::Leduc(Leduc::new()).into())
    }
}

impl Shown for Leduc {}
