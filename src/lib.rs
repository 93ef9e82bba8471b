//! Parlour solves games and proves how good each answer is.

mod error;
mod limits;

pub mod game;
pub mod games;

pub use error::{Error, Result};
pub use game::{Game, Number, Turn};
pub use limits::{Bytes, StopHandle};
