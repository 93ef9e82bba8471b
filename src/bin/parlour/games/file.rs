//! A game from a file on the command line.

use std::path::PathBuf;

use parlour::formats::gambit::{
    Decimal, Delimiter, GambitGame, Labels, Layout, TableOptions, Totals,
};
use parlour::formats::saved::StoredGame;
use parlour::{Budget, Bytes};

use super::shown::{Chosen, GameFlags, Shown};
use crate::failure::Failure;
use crate::{output, progress};

/// A game in a file; the word `file` may be left out
#[derive(clap::Args)]
pub struct Flags {
    /// An .efg, .nfg or .gbt file, a CSV table, an array in brackets, or lrsnash's two matrices
    path: PathBuf,
    /// Where a table has its payoffs: zero-sum, pairs, stacked, side-by-side, row-pairs, column-pairs or lrsnash
    #[arg(long, value_name = "NAME")]
    layout: Option<Layout>,
    /// Which strategies of a table have labels: none, rows, columns or both
    #[arg(long, value_name = "WHICH")]
    labels: Option<Labels>,
    /// A table's decimal mark: point or comma
    #[arg(long, value_name = "MARK")]
    decimal: Option<Decimal>,
    /// What to do with a row or column that sums up the others: keep or drop
    #[arg(long, value_name = "CHOICE")]
    totals: Option<Totals>,
    /// What parts a table's cells: tab, semicolon, comma, bar, space or comma-space
    #[arg(long, value_name = "NAME")]
    delimiter: Option<Delimiter>,
}

impl GameFlags for Flags {
    fn choose(self, budget: &Budget) -> Result<Chosen, Failure> {
        let mut table = TableOptions::default();
        (table.layout, table.labels, table.decimal) = (self.layout, self.labels, self.decimal);
        (table.totals, table.delimiter) = (self.totals, self.delimiter);
        let game =
            progress::during("reading", || GambitGame::read_with(&self.path, &table, budget))?;
        game.warnings().iter().for_each(|line| output::note(&format!("warning: {line}")));
        Ok(StoredGame::Gambit(game).into())
    }
}

impl Shown for GambitGame {
    fn held(&self) -> Bytes {
        self.memory()
    }
}
