//! A game from a file on the command line.

use std::path::PathBuf;

use parlour::formats::gambit::GambitGame;
use parlour::formats::saved::StoredGame;
use parlour::{Budget, Bytes};

use super::shown::{Chosen, GameFlags, Shown};
use crate::failure::Failure;
use crate::{output, progress};

/// A game in a file; the word `file` may be left out
#[derive(clap::Args)]
pub struct Flags {
    /// An .efg or .nfg file, a CSV table, or lrsnash's two matrices
    path: PathBuf,
}

impl GameFlags for Flags {
    fn choose(self, budget: &Budget) -> Result<Chosen, Failure> {
        let game = progress::during("reading", || GambitGame::read_within(&self.path, budget))?;
        game.warnings().iter().for_each(|line| output::note(&format!("warning: {line}")));
        Ok(StoredGame::Gambit(game).into())
    }
}

impl Shown for GambitGame {
    fn held(&self) -> Bytes {
        self.memory()
    }
}
