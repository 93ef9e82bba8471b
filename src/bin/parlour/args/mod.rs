//! The flags and values that several commands and games share.

mod files;
mod solver;
mod values;

pub use files::{Saved, evaluation_budget, is_same_file};
pub use solver::SolverFlags;
pub use values::{seconds, whole_number};
