//! The built-in games: rules only.

pub mod goofspiel;
pub mod holdem;
pub mod kuhn;
pub mod leduc;
pub mod liars_dice;
mod matrix;
mod multisets;
pub mod seven_fields;
pub mod so_long_sucker;

pub use goofspiel::Goofspiel;
pub use holdem::Holdem;
pub use kuhn::Kuhn;
pub use leduc::Leduc;
pub use liars_dice::LiarsDice;
pub use matrix::MatrixGame;
pub use seven_fields::SevenFields;
pub use so_long_sucker::SoLongSucker;
