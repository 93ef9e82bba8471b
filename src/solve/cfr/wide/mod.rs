//! Squared regrets on the whole public tree of a duel with many hands, such as a hold'em endgame.
//!
//! Where most of a tree is played, growing it only wastes time. This solver holds it whole, solves
//! hands that differ only by idle suits as one, values its showdowns eight at a time, and gives each
//! thread parts of it that share a board.

mod classes;
mod compile;
mod engine;
mod form;
mod run;
mod strategies;
#[cfg(test)]
mod tests;
mod tree;
mod walk;

pub(crate) use compile::{compile, is_ranked};
pub(crate) use engine::WideEngine;
pub(crate) use run::WideState;
