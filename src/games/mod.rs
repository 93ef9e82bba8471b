//! The built-in games: rules only.

pub mod kuhn;
pub mod leduc;

pub use kuhn::Kuhn;
pub use leduc::Leduc;
