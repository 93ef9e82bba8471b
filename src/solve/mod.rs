//! The solvers: one builder for the options, one result type, one progress hook.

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
