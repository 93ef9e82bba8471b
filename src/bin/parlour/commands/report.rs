//! `parlour report`: the explorer page of a saved strategy or search.

use std::path::PathBuf;
use std::time::Duration;

use parlour::explore::Report;
use parlour::formats::Destination;
use parlour::formats::saved::{SavedSearch, SavedSolution, StoredGame};
use parlour::game::presentation::printable;
use parlour::{Game, Search};
use serde_json::json;

use crate::args::{Force, Outputs, Saved};
use crate::failure::Failure;
use crate::games::{Chosen, Task, title};
use crate::output::Output;
use crate::progress;

const SEARCH_TIME: Duration = Duration::from_secs(10);

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    saved: Saved,
    /// The page to write [default: FILE, with the extension .html]
    #[arg(long, value_name = "PAGE")]
    out: Option<PathBuf>,
    #[command(flatten)]
    force: Force,
    /// For a saved search: also show each player's chance to win
    #[arg(long)]
    chances: bool,
}

pub fn run(Args { saved, out, force, chances }: Args, output: Output) -> Result<(), Failure> {
    let page = out.unwrap_or_else(|| saved.file.with_extension("html"));
    let page = Outputs::new(force).claim(&page, Report::KIND)?;
    if SavedSearch::is_at(&saved.file) {
        return write(&of_search(&saved, chances)?, &page, output);
    }
    if chances {
        return Err(Failure::Input("--chances is for a saved search".into()));
    }
    let file = saved.read()?;
    Chosen::in_file(&file)?.run(Write { file, page, saved, output })
}

/// The search goes on for the time allowed, and then as long again for the lines around its own.
fn of_search(saved: &Saved, chances: bool) -> Result<Report, Failure> {
    let file = progress::during("reading", || SavedSearch::read(&saved.file))?;
    let Some(StoredGame::SoLongSucker(game)) = file.game() else {
        return Err(Failure::Input("only a search of So Long Sucker has a page".into()));
    };
    let time = saved.time.unwrap_or(SEARCH_TIME);
    let _spinner = progress::spinner("searching");
    let search = Search::new(game).memory(saved.memory).time(time).resume(&file)?;
    let analysis = search.solve()?;
    let found = chances.then(|| search.win_chances(&game.start())).transpose()?;
    let report = Report::so_long_sucker(game, search, &analysis, time)?;
    Ok(found.into_iter().fold(report, |it, found| it.win_chances(&found.unwrap_or_default())))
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
        let report = progress::during("gathering the lines of play", gather)?;
        write(&report.saved_as(&self.saved.file), &self.page, self.output)
    }
}

fn write(report: &Report, page: &Destination, output: Output) -> Result<(), Failure> {
    report.write(page.clone())?;
    let (page, bytes) = (page.path().to_string_lossy(), report.html().len());
    output.print(&json!({ "page": page, "bytes": bytes }), || {
        Ok(format!("Wrote {} ({} kB)", printable(&page), bytes.div_ceil(1000)))
    })
}
