//! Parlour solves games and proves how good each answer is.
//!
//! ```
//! use parlour::{Solver, games::LiarsDice};
//!
//! let game = LiarsDice::builder().dice([1, 1]).build()?;
//! let solution = Solver::new(&game).target(1e-4).solve()?;
//! assert!(solution.bounds()?.contains(-1.0 / 9.0));
//! # Ok::<(), parlour::Error>(())
//! ```
//!
//! Take a game from [`games`] or [`formats`], or implement [`Game`] and [`check()`] it. [`Solver`]
//! finds an equilibrium with its error bound, and [`Search`] solves games of perfect information.
//! [`Run`], [`rules`] and [`Subgame`] are for research, and [`jobs`] for more than one machine.
//! [`Evaluator`] measures and studies any strategy, and [`explore`] turns one into advice or a page.
//! [`play`] has a player for a real table, and an arena.

mod check;
mod error;
mod eval;
mod limits;
mod names;
mod parallel;
mod solve;
mod strategy;
mod tree;

pub mod explore;
pub mod formats;
pub mod game;
pub mod games;
pub mod play;

pub use check::{Conformance, check, check_within};
pub use error::{Error, Result};
pub use eval::play::{Playout, simulate};
pub use eval::public::HandValue;
pub use eval::public::states::PublicState;
pub use eval::stages::ScoreValue;
pub use eval::study::{Decision, Study};
pub use eval::{Bounds, Evaluation, Evaluator, TreeKind, evaluate};
pub use formats::saved::jobs;
pub use game::{Game, Number, Turn};
pub use limits::{Budget, Bytes, StopHandle};
pub use solve::search::{self, Search};
pub use solve::subgame::{self, Subgame};
pub use solve::{
    Algorithm, Estimate, Exploit, Fixed, Progress, Run, Solution, Solver, Spread, Summary,
    TracePoint, estimate, estimate_within,
};
pub use solve::{equilibria, rules};
pub use strategy::{Batched, Profile, Strategy, Uniform};
pub use tree::Size;

#[cfg(feature = "bench")]
#[doc(hidden)]
pub use solve::kernels_for_benchmarks;

/// The pages of the manual whose code is run by `cargo test`.
#[cfg(doctest)]
mod manual {
    #[doc = include_str!("../README.md")]
    struct Readme;
    #[doc = include_str!("../docs/own-game.md")]
    struct OwnGame;
    #[doc = include_str!("../docs/library.md")]
    struct Library;
    #[doc = include_str!("../docs/research.md")]
    struct Research;
    #[doc = include_str!("../docs/studies.md")]
    struct Studies;
    #[doc = include_str!("../docs/public-game.md")]
    struct PublicGame;
    #[doc = include_str!("../docs/play.md")]
    struct Play;
    #[doc = include_str!("../docs/files.md")]
    struct Files;
    #[doc = include_str!("../docs/so-long-sucker.md")]
    struct SoLongSucker;
    #[doc = include_str!("../docs/search.md")]
    struct Search;
}
