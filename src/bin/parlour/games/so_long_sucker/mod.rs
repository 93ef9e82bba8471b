//! So Long Sucker on the command line.

mod answer;
mod flags;
mod opponent;
mod search;

pub use flags::Flags;
