//! Update rules on the whole game in sequence form, for any game that fits in memory.
//!
//! The flat tree (`matrix`) and the whole public tree (`public_tree`) differ only in how they turn
//! the others' realisation plans into one player's utilities. All else is shared.

mod engine;
mod layout;
mod learner;
mod matrix;
mod payoffs;
mod public_tree;
mod recipe;
mod state;
mod sweep;
mod training;

pub(crate) use engine::{Additions, WholeEngine};
pub(crate) use layout::Layout;
pub(crate) use state::WholeState;
pub(crate) use training::Tilt;
