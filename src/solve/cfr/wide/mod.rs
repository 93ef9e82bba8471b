//! Squared regrets on the whole public tree of a duel with many hands, such as a hold'em endgame.
//!
//! Where most of a tree is played, growing it only wastes time. This solver holds it whole, values
//! its showdowns eight at a time, and gives each thread parts of it that share a board.

mod engine;
mod form;
mod run;
mod strategies;
#[cfg(test)]
mod tests;
mod walk;

pub(crate) use engine::WideEngine;
pub(crate) use form::compile;
pub(crate) use run::WideState;
