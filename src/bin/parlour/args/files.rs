//! Files that a command names.

use std::fs;
use std::path::{Path, PathBuf};

use parlour::formats::saved::SavedSolution;
use parlour::{Budget, Bytes};

use crate::failure::Failure;
use crate::progress;

/// A saved solution to work on.
#[derive(clap::Args)]
pub struct Saved {
    /// A file written by `solve --save`
    pub file: PathBuf,
    /// The most memory to use
    #[arg(long, value_name = "SIZE", default_value = "4G", allow_hyphen_values = true)]
    memory: Bytes,
}

impl Saved {
    pub fn read(&self) -> Result<SavedSolution, Failure> {
        Ok(progress::during("reading", || SavedSolution::read(&self.file))?.memory(self.memory))
    }

    pub fn budget(&self) -> Budget {
        Budget::new().memory(self.memory)
    }
}

/// Whether both paths lead to one existing file, by whatever links.
pub fn is_same_file(a: &Path, b: &Path) -> bool {
    matches!((fs::canonicalize(a), fs::canonicalize(b)), (Ok(a), Ok(b)) if a == b)
}
