//! Looking into a strategy: advice at one point of play, the HTML report, and the live page.
//!
//! All work for any game, and show more of one that hands over a
//! [`Presenter`](crate::game::presentation::Presenter).
//!
//! ```
//! use parlour::explore::{Advisor, Report};
//! use parlour::{Solver, games::LiarsDice};
//!
//! let game = LiarsDice::builder().dice([1, 1]).build()?;
//! let solution = Solver::new(&game).solve()?;
//!
//! let advice = Advisor::new(&game, solution.profile())?.ask("5", "1x4")?;
//! assert_eq!(advice.player, 1);
//! println!("{advice}");
//!
//! let report = Report::new(&game.to_string(), &game, &solution)?;
//! assert!(report.html().starts_with("<!doctype html>"));
//! # Ok::<(), parlour::Error>(())
//! ```

mod advice;
mod advisor;
mod caution;
mod decisions;
mod games;
mod lines;
mod point;
mod report;
mod resolve;
mod rounds;
mod scores;
#[cfg(feature = "serve")]
pub mod serve;
mod situation;
mod table;

pub use advice::{Advice, AdvisedAction, Source};
pub use advisor::Advisor;
pub use caution::caution;
pub use games::so_long_sucker::{
    AllianceEnd, Aside, MoveVerdict, Prospects, ReviewedMove, SuckerBot, SuckerProof, SuckerRecord,
    SuckerReview,
};
pub use report::Report;

pub use crate::game::presentation::StandingBid;
