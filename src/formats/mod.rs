//! Files: games in Gambit's formats, and saved solutions.

pub mod gambit;
pub(crate) mod replace;
pub mod saved;
