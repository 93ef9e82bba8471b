//! Logit quantal response equilibria.

use std::time::Instant;

use crate::eval::flat::logit_gap;
use crate::solve::general_sum::logit::{at_precision, check};
use crate::solve::general_sum::model::Model;
use crate::solve::small::from_floats;
use crate::tree::Tree;
use crate::{Algorithm, Budget, Error, Game, Result, Solution};

/// A logit equilibrium.
#[derive(Debug)]
#[non_exhaustive]
pub struct Quantal<G: Game> {
    /// The profile, with its values and its NashConv.
    pub solution: Solution<G>,
    /// The most by which a probability differs from that of the logit response to the profile.
    pub gap: f64,
}

/// The first equilibrium on the principal branch at which each action's probability is in
/// proportion to exp(`lambda` × its value). In a tree, that holds at each information set.
pub fn logit<G: Game>(game: &G, lambda: f64, budget: &Budget) -> Result<Quantal<G>> {
    if !(lambda.is_finite() && lambda >= 0.0) {
        return Err(Error::option("lambda", format!("{lambda} is not a precision of 0 or more")));
    }
    let (started, tree) = (Instant::now(), Tree::compile_within(game, budget)?);
    let model = Model::new(&tree.form, &budget.holding(tree.form.bytes))?;
    let checked = check(&model, &at_precision(&model, lambda, budget)?)?;
    let gap = logit_gap(&tree.form, &checked.0, lambda);
    let solution = from_floats(&tree, checked, Algorithm::Logit, f64::INFINITY, started);
    Ok(Quantal { solution, gap })
}
