//! Files that a command names.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use parlour::formats::saved::SavedSolution;
use parlour::formats::{Destination, FileKind};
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

/// The flag of every command that writes a file.
#[derive(clap::Args, Clone, Copy)]
pub struct Force {
    /// Let an output replace a file of another kind
    #[arg(long, global = true)]
    pub force: bool,
}

/// The files that one command writes.
pub struct Outputs {
    force: Force,
    taken: Vec<PathBuf>,
}

impl Outputs {
    pub fn new(force: Force) -> Self {
        Self { force, taken: Vec::new() }
    }

    /// Refuses, before any work, a place that cannot take a file of this kind or that is named twice.
    pub fn claim(&mut self, path: &Path, kind: FileKind) -> Result<Destination, Failure> {
        let destination = Destination::from(path).force(self.force.force);
        destination.probe(kind)?;
        let place = resolved(path);
        if self.taken.contains(&place) {
            let path = path.display();
            return Err(Failure::Input(format!("one output would replace another at {path}")));
        }
        self.taken.push(place);
        Ok(destination)
    }
}

/// `path` without links, as far as it exists.
fn resolved(path: &Path) -> PathBuf {
    let whole = std::path::absolute(path).unwrap_or_else(|_| path.to_owned());
    let in_folder = || Some(fs::canonicalize(whole.parent()?).ok()?.join(whole.file_name()?));
    fs::canonicalize(&whole).ok().or_else(in_folder).unwrap_or(whole)
}
