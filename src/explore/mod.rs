//! Looking into a solved game: advice at one point of play, and the HTML explorer.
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
mod dice;
mod fields;
mod lines;
mod matches;
mod report;
mod sucker_bot;
mod weigh;

pub use advice::{Advice, AdvisedAction, StandingBid};
pub use advisor::Advisor;
pub use report::Report;
pub use sucker_bot::SuckerBot;

/// `value` as a `T`, if it is one. Stable Rust has no other way to treat some games specially.
fn cast<T: 'static>(value: &dyn std::any::Any) -> Option<&T> {
    value.downcast_ref()
}
