//! `parlour report`: the explorer page of a saved strategy.

use std::path::PathBuf;

use parlour::explore::Report;
use parlour::formats::Destination;
use parlour::formats::saved::{SavedSolution, StoredGame};
use parlour::game::presentation::printable;
use serde_json::json;

use crate::args::{Force, Outputs, Saved};
use crate::failure::Failure;
use crate::games::{Chosen, Task, title};
use crate::output::Output;
use crate::progress;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    saved: Saved,
    /// The page to write [default: FILE, with the extension .html]
    #[arg(long, value_name = "PAGE")]
    out: Option<PathBuf>,
    #[command(flatten)]
    force: Force,
}

pub fn run(Args { saved, out, force }: Args, output: Output) -> Result<(), Failure> {
    let page = out.unwrap_or_else(|| saved.file.with_extension("html"));
    let page = Outputs::new(force).claim(&page, Report::KIND)?;
    let file = saved.read()?;
    Chosen::in_file(&file)?.run(Write { file, page, saved, output })
}

struct Write {
    file: SavedSolution,
    page: Destination,
    saved: Saved,
    output: Output,
}

impl Task for Write {
    fn run(self, game: &'static StoredGame) -> Result<(), Failure> {
        let solution = progress::during("evaluating the strategy", || {
            self.file.evaluated(game, &self.saved.budget(&self.file))
        })?;
        let gather =
            || Report::within(&title(game), game, &solution, &self.saved.budget(&self.file));
        self.write(
            &progress::during("gathering the lines of play", gather)?.saved_as(&self.saved.file),
        )
    }
}

impl Write {
    fn write(&self, report: &Report) -> Result<(), Failure> {
        report.write(self.page.clone())?;
        let (page, bytes) = (self.page.path().to_string_lossy(), report.html().len());
        self.output.print(&json!({ "page": page, "bytes": bytes }), || {
            Ok(format!("Wrote {} ({} kB)", printable(&page), bytes.div_ceil(1000)))
        })
    }
}
