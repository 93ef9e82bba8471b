//! `parlour check`: the values and NashConv of a saved strategy, computed afresh; or the check of
//! a written proof.

use parlour::explore::SuckerProof;
use parlour::formats::saved::{SavedSolution, StoredGame};
use parlour::{Budget, Error, Estimate, Evaluation, Evaluator};
use serde_json::json;

pub use crate::args::Saved as Args;
use crate::failure::Failure;
use crate::games::{Chosen, Task, check_proof, title};
use crate::output::{self, Output};
use crate::progress;

pub fn run(args: Args, output: Output) -> Result<(), Failure> {
    if SuckerProof::is_at(&args.file) {
        let budget = args.time.into_iter().fold(Budget::new().memory(args.memory), Budget::time);
        return check_proof(&args.file, args.memory, &budget, output);
    }
    let file = args.read()?;
    Chosen::in_file(&file)?.run(Check { file, args, output })
}

struct Check {
    file: SavedSolution,
    args: Args,
    output: Output,
}

impl Task for Check {
    fn run(self, game: &'static StoredGame) -> Result<(), Failure> {
        let spinner = progress::spinner("finding the best responses");
        let profile = self.file.profile(game)?;
        match Evaluator::new(game).budget(self.args.budget(&self.file)).evaluate(&profile) {
            Err(Error::TooLarge { .. } | Error::Stopped { .. })
                if self.file.summary().nash_conv.is_none() =>
            {
                spinner.set_message("sampling, since exact best responses take too long");
                let estimate = parlour::estimate_within(
                    game,
                    &profile,
                    0,
                    &Budget::new().memory(self.args.memory),
                )?;
                drop(spinner);
                self.print_estimate(title(game), &estimate)
            }
            exact => {
                drop(spinner);
                self.print_exact(title(game), &exact?)
            }
        }
    }
}

impl Check {
    fn print_exact(&self, title: String, exact: &Evaluation) -> Result<(), Failure> {
        let mut rows = vec![["Game".into(), title]];
        rows.extend(output::proven(exact.values(), exact.nash_conv(), exact.bounds()));
        self.output.print(&json!(exact), || Ok(output::table(&rows)))
    }

    fn print_estimate(&self, title: String, estimate: &Estimate) -> Result<(), Failure> {
        let mut rows = vec![["Game".into(), title]];
        rows.extend(output::estimated(estimate));
        let json = json!({
            "values": estimate.values,
            "nash_conv": null,
            "bounds": null,
            "estimate": estimate,
        });
        self.output.print(&json, || Ok(output::table(&rows)))
    }
}
