//! The built-in games: rules only.

pub mod battleship;
pub mod goofspiel;
pub mod holdem;
pub mod kuhn;
pub mod leduc;
pub mod liars_dice;
mod matrix;
mod multisets;
mod options;
pub mod seven_fields;
pub mod sheriff;
pub mod so_long_sucker;

pub use battleship::Battleship;
pub use goofspiel::Goofspiel;
pub use holdem::Holdem;
pub use kuhn::Kuhn;
pub use leduc::Leduc;
pub use liars_dice::LiarsDice;
pub use matrix::MatrixGame;
pub use seven_fields::SevenFields;
pub use sheriff::Sheriff;
pub use so_long_sucker::SoLongSucker;
