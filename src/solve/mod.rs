//! The solvers: one builder for the options, one result type, one progress hook.

mod algorithm;
mod autosave;
mod cfr;
mod choose;
mod engine;
mod exact;
mod fixed;
mod regret;
pub mod search;
mod solution;
mod solver;
mod spread;
mod stages;

pub use algorithm::Algorithm;
pub use cfr::sampling::{Estimate, estimate};
pub(crate) use engine::Checkpoint;
pub use fixed::Fixed;
pub use solution::{Progress, Solution, Summary};
pub use solver::Solver;
pub use spread::Spread;
