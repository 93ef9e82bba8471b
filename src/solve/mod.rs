//! The solvers.
//!
//! `solver` holds the builder and the loop that drives an [`engine::Engine`]. `choose` picks the
//! engine. `cfr` and `stages` hold the engines. `exact` and `search` do not iterate, and have loops
//! of their own.

mod algorithm;
mod cfr;
mod checkpoint;
mod choose;
mod engine;
mod exact;
mod fixed;
mod options;
pub mod search;
mod solution;
mod solver;
mod spread;
mod stages;
mod tuning;

pub use algorithm::Algorithm;
pub use cfr::sampling::{Estimate, estimate};
pub(crate) use checkpoint::Checkpoint;
pub use fixed::Fixed;
pub use solution::{Progress, Solution, Summary};
pub(crate) use solver::Saver;
pub use solver::Solver;
pub use spread::Spread;

/// The private kernels that `benches/cfr` times. They are no part of the API.
#[cfg(feature = "bench")]
#[doc(hidden)]
pub mod kernels_for_benchmarks {
    pub use super::cfr::public::simd::kernels::*;
    pub use super::cfr::public::simd::vector::{
        Block, Groups, Isa, LANES, Portable, ZERO, fastest,
    };
    pub use super::cfr::rule::Rule;
}
