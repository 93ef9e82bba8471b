//! Files: games in Gambit's formats, and saved solutions.

pub mod gambit;
pub mod saved;
