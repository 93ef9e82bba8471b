//! The solvers.
//!
//! `solver` holds the options, `choose` picks an engine, and `driver` runs it. `cfr` and `stages`
//! hold the engines. `exact`, `general_sum` and `search` have loops of their own, and `finish` turns
//! to the first two when CFR stalls.

mod algorithm;
mod cfr;
mod checkpoint;
mod choose;
mod driver;
mod engine;
pub mod equilibria;
mod exact;
mod executor;
mod exploit;
mod finish;
mod fixed;
mod general_sum;
mod grow;
mod locks;
mod off_path;
mod options;
mod origin;
mod request;
pub mod rules;
mod run;
pub mod search;
#[cfg_attr(feature = "bench", allow(missing_docs))]
mod simd;
mod small;
mod solution;
mod solver;
mod spread;
mod stages;
pub mod subgame;
mod tuning;
mod warm;

pub use algorithm::Algorithm;
pub use cfr::sampling::{Estimate, estimate, estimate_within};
pub(crate) use checkpoint::Checkpoint;
pub(crate) use driver::Saver;
pub use engine::TracePoint;
pub(crate) use executor::{Contents, exchange};
pub use executor::{Executor, Failure, Handle, Keeper};
pub use exploit::Exploit;
pub use fixed::Fixed;
pub(crate) use request::Request;
pub use run::Run;
pub use solution::{Progress, Solution, Summary};
pub use solver::Solver;
pub use spread::Spread;
pub use stages::Kept;
pub(crate) use stages::work_on_round;

/// The private kernels that `benches/cfr` times. They are no part of the API.
#[cfg(feature = "bench")]
#[doc(hidden)]
pub mod kernels_for_benchmarks {
    pub use super::simd::rows::*;
    pub use super::simd::squared::update;
    pub use super::simd::vector::{Block, Groups, Isa, LANES, Portable, ZERO, fastest};
}
pub(crate) use grow::resolve;
