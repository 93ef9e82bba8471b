//! `parlour strategy`: the whole of a saved strategy, as CSV or JSON.

use std::collections::BTreeMap;

use parlour::Budget;
use parlour::formats::saved::{SavedSolution, StoredGame};
use parlour::formats::strategy_list::InformationSets;

pub use crate::args::Saved as Args;
use crate::failure::Failure;
use crate::games::{Chosen, Task};
use crate::output::Output;
use crate::progress;

pub fn run(args: Args, output: Output) -> Result<(), Failure> {
    let file = args.read()?;
    Chosen::in_file(&file)?.run(List { budget: args.budget(&file), file, output })
}

struct List {
    file: SavedSolution,
    budget: Budget,
    output: Output,
}

impl Task for List {
    fn run(self, game: &'static StoredGame) -> Result<(), Failure> {
        let list = progress::during("listing the strategy", || {
            InformationSets::all(game, &self.budget)?.of_profile(&self.file.profile(game)?)
        })?;
        self.output.print(&BTreeMap::from([("strategy", &list)]), || Ok(list.to_csv()))
    }
}
