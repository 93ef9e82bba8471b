//! `parlour report`: the explorer page of a saved strategy.

use std::fs;
use std::path::{Path, PathBuf};

use parlour::Bytes;
use parlour::explore::Report;
use parlour::formats::saved::SavedSolution;
use serde_json::json;

use crate::games::{self, Presented, Task};
use crate::output::{self, Failure, Output};

#[derive(clap::Args)]
pub struct Args {
    /// A file written by `solve --save`
    file: PathBuf,
    /// The page to write [default: FILE, with the extension .html]
    #[arg(long, value_name = "PAGE")]
    out: Option<PathBuf>,
    /// The most memory to use
    #[arg(long, value_name = "SIZE", default_value = "4G", allow_hyphen_values = true)]
    memory: Bytes,
}

pub fn run(Args { file, out, memory }: Args, output: Output) -> Result<(), Failure> {
    let page = out.unwrap_or_else(|| file.with_extension("html"));
    if is_same_file(&file, &page) {
        let cause = format!("the page would replace {}; name another with --out", file.display());
        return Err(Failure::Input(cause));
    }
    let file = SavedSolution::read(file)?.memory(memory);
    games::run_stored(file.game().cloned(), Write { file, page, output })
}

fn is_same_file(a: &Path, b: &Path) -> bool {
    matches!((fs::canonicalize(a), fs::canonicalize(b)), (Ok(a), Ok(b)) if a == b)
}

struct Write {
    file: SavedSolution,
    page: PathBuf,
    output: Output,
}

impl Task for Write {
    fn run<G: Presented>(self, game: G) -> Result<(), Failure> {
        let report = Report::new(&game.title(), &game, &self.file.solution(&game)?)?;
        report.write(&self.page)?;
        let (page, bytes) = (self.page.to_string_lossy(), report.html().len());
        self.output.print(&json!({ "page": page, "bytes": bytes }), || {
            Ok(format!("Wrote {} ({} kB)", output::printable(&page), bytes.div_ceil(1000)))
        })
    }
}
