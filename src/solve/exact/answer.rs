//! What the exact methods return.

use num_rational::BigRational;

use crate::Game;
use crate::solve::solution::Choices;

/// How a method ended.
pub(super) enum Answer<G: Game> {
    /// An equilibrium, and each player's value.
    Proved(Choices<G>, Vec<BigRational>),
    /// A limit came first. The choices are the best so far, and may be none.
    Stopped(Choices<G, f64>),
    DoesNotApply,
}
