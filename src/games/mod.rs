//! The built-in games: rules only.

pub mod kuhn;
pub mod leduc;
mod matrix;

pub use kuhn::Kuhn;
pub use leduc::Leduc;
pub use matrix::MatrixGame;
