//! Liar's Dice on the command line.

mod flags;
mod tables;

pub use flags::Flags;
