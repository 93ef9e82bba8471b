//! The flags and values that several commands and games share.

mod files;
mod line;
mod solver;
mod values;

pub use files::{Force, Outputs, Saved, evaluation_budget};
pub use line::{one_line, parse};
pub use solver::SolverFlags;
pub use values::{PerPlayer, amount, count, memory, per_player, seconds, whole_number};
