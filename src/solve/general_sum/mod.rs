//! Methods that reach an equilibrium whatever the payoffs: pivoting in fractions for two players,
//! and following the logit equilibria for any number. They work on the sequence form alone.

pub(super) mod bimatrix;
pub(super) mod equations;
mod float_path;
pub(super) mod lemke;
mod linear;
pub(super) mod logit;
pub(super) mod model;
pub(super) mod newton;
pub(super) mod path;
pub(super) mod tableau;
