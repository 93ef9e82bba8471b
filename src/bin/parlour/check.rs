//! `parlour check`: the values and NashConv of a saved strategy, computed afresh.

use std::path::PathBuf;

use parlour::formats::saved::SavedSolution;
use parlour::{Bytes, Error, Evaluator};
use serde_json::json;

use crate::games::{self, Presented, Task};
use crate::output::{self, Failure, Output};

#[derive(clap::Args)]
pub struct Args {
    /// A file written by `solve --save`
    file: PathBuf,
    /// The most memory to use
    #[arg(long, value_name = "SIZE", default_value = "4G", allow_hyphen_values = true)]
    memory: Bytes,
}

pub fn run(Args { file, memory }: Args, output: Output) -> Result<(), Failure> {
    let file = &SavedSolution::read(file)?.memory(memory);
    games::run_stored(file.game().cloned(), Check { file, memory, output })
}

struct Check<'a> {
    file: &'a SavedSolution,
    memory: Bytes,
    output: Output,
}

impl Task for Check<'_> {
    fn run<G: Presented>(self, game: G) -> Result<(), Failure> {
        let profile = self.file.profile(&game)?;
        let mut rows = vec![["Game".into(), game.title()]];
        let json = match Evaluator::new(&game).memory(self.memory).evaluate(&profile) {
            Err(Error::TooLarge { .. }) if self.file.summary().nash_conv.is_none() => {
                let estimate = parlour::estimate(&game, &profile, 0)?;
                rows.extend(output::estimated(&estimate));
                json!({
                    "values": estimate.values,
                    "nash_conv": null,
                    "bounds": null,
                    "estimate": estimate,
                })
            }
            exact => {
                let exact = exact?;
                rows.extend(output::proven(exact.values(), exact.nash_conv(), exact.bounds()));
                json!(exact)
            }
        };
        self.output.print(&json, || Ok(output::table(&rows)))
    }
}
