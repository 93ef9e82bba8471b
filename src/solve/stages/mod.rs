//! Solves a game in stages, such as a match, by backward induction over its scores.
//!
//! Each round has a tree that [grows](super::grow), with the values of the next scores as its
//! payoffs. A *level* is the set of scores with the same greatest number of rounds still to come.
//! With their payoffs fixed, all rounds are independent, so they run side by side, here or as jobs.

mod engine;
mod job;
mod kinds;
mod remote;
mod schedule;
mod shared;
mod stakes;

pub(crate) use engine::StagesEngine;
pub use job::Kept;
pub(crate) use job::work_on_round;
pub(crate) use schedule::Schedule;
