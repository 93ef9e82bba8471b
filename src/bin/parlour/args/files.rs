//! Files that a command names.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use parlour::formats::saved::SavedSolution;
use parlour::{Budget, Bytes};

use super::values::{memory, seconds};
use crate::failure::Failure;
use crate::progress;

const DOUBTFUL_EVALUATION: Duration = Duration::from_secs(10);

/// A saved solution to work on.
#[derive(clap::Args)]
pub struct Saved {
    /// A file written by `solve --save`; for check, also by `solve --proof`
    pub file: PathBuf,
    /// The most memory to use
    #[arg(long, value_name = "SIZE", default_value = "4G", allow_hyphen_values = true, value_parser = memory)]
    pub memory: Bytes,
    /// The most time for an exact evaluation [default: none, or 10 if the solver made none]
    #[arg(long, value_name = "SECONDS", allow_hyphen_values = true, value_parser = seconds)]
    pub time: Option<Duration>,
}

impl Saved {
    pub fn read(&self) -> Result<SavedSolution, Failure> {
        Ok(progress::during("reading", || SavedSolution::read(&self.file))?.memory(self.memory))
    }

    /// The budget of one evaluation of `file`, from now on.
    pub fn budget(&self, file: &SavedSolution) -> Budget {
        evaluation_budget(file.summary().nash_conv, self.time).memory(self.memory)
    }
}

/// A strategy that the solver gave a NashConv can be evaluated again, so it has no limit by default.
/// The evaluation of any other may never end.
pub fn evaluation_budget(nash_conv: Option<f64>, time: Option<Duration>) -> Budget {
    let time = time.or(nash_conv.is_none().then_some(DOUBTFUL_EVALUATION));
    time.into_iter().fold(Budget::new(), Budget::time)
}

/// Whether a file exists, and is named as games are.
pub fn is_game_file(path: &Path) -> bool {
    let extension = path.extension().unwrap_or_default();
    path.is_file() && ["efg", "nfg", "gbt", "csv"].iter().any(|e| extension.eq_ignore_ascii_case(e))
}

/// Whether both paths lead to one existing file, by whatever links.
pub fn is_same_file(a: &Path, b: &Path) -> bool {
    matches!((fs::canonicalize(a), fs::canonicalize(b)), (Ok(a), Ok(b)) if a == b)
}

/// Refuses, before any solving, a file to write that has no folder or would replace a game or a run.
pub fn require_free<'a>(
    flag: &str,
    target: &Path,
    mut kept: impl Iterator<Item = &'a Path>,
) -> Result<(), Failure> {
    let whole = |path: &Path| std::path::absolute(path).ok();
    let is_taken = |file: &Path| is_same_file(file, target) || whole(file) == whole(target);
    let fault = if is_game_file(target) || kept.any(is_taken) {
        "would replace a game or a run; name another file"
    } else if target.is_dir()
        || !whole(target).is_some_and(|target| target.parent().is_some_and(Path::is_dir))
    {
        "must name a file in a folder that exists"
    } else {
        return Ok(());
    };
    Err(Failure::Input(format!("{flag} {} {fault}", target.display())))
}
