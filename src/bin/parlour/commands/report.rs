//! `parlour report`: the explorer page of a saved strategy.

use std::path::PathBuf;

use parlour::explore::Report;
use parlour::formats::saved::SavedSolution;
use parlour::game::presentation::printable;
use serde_json::json;

use crate::args::{Saved, is_same_file};
use crate::failure::Failure;
use crate::games::{Chosen, Shown, Task, title};
use crate::output::Output;
use crate::progress;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    saved: Saved,
    /// The page to write [default: FILE, with the extension .html]
    #[arg(long, value_name = "PAGE")]
    out: Option<PathBuf>,
}

pub fn run(Args { saved, out }: Args, output: Output) -> Result<(), Failure> {
    let page = out.unwrap_or_else(|| saved.file.with_extension("html"));
    if is_same_file(&saved.file, &page) {
        let file = saved.file.display();
        return Err(Failure::Input(format!(
            "the page would replace {file}; name another with --out"
        )));
    }
    let file = saved.read()?;
    Chosen::in_file(&file)?.run(Write { file, page, saved, output })
}

struct Write {
    file: SavedSolution,
    page: PathBuf,
    saved: Saved,
    output: Output,
}

impl Task for Write {
    fn run<G: Shown>(self, game: &'static G) -> Result<(), Failure> {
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
        report.write(&self.page)?;
        let (page, bytes) = (self.page.to_string_lossy(), report.html().len());
        self.output.print(&json!({ "page": page, "bytes": bytes }), || {
            Ok(format!("Wrote {} ({} kB)", printable(&page), bytes.div_ceil(1000)))
        })
    }
}
