//! CFR for small duels in which each player has at most 32 hands.
//!
//! All hands then fit a few registers, so the whole public tree is a sequence form whose numbers are
//! vectors and whose payoffs are small matrices. An iteration is a few loops over the sequences
//! that are played.

mod compile;
mod engine;
mod form;
mod learner;
mod run;
#[cfg(test)]
mod tests;

pub(crate) use compile::compile;
pub(crate) use engine::NarrowEngine;
pub(crate) use run::NarrowState;
