//! Files: games in Gambit's formats or as tables, saved solutions, and strategies written out.

mod destination;
pub mod gambit;
mod replace;
pub mod saved;
pub mod strategy_list;

pub use destination::{Destination, FileKind};
