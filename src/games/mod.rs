//! The built-in games: rules only.

pub mod kuhn;
pub mod leduc;
mod matrix;
pub mod so_long_sucker;

pub use kuhn::Kuhn;
pub use leduc::Leduc;
pub use matrix::MatrixGame;
pub use so_long_sucker::SoLongSucker;
