//! Logit quantal response equilibria.

use std::time::Instant;

use super::public::on_graph;
use crate::eval::flat::logit_gap;
use crate::solve::general_sum::logit::check;
use crate::solve::general_sum::model::Model;
use crate::solve::general_sum::path::Path;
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
    } else if let Some((solution, gap)) =
        on_graph(game, budget, &|all| all.at_precision(lambda, budget))?
    {
        return Ok(Quantal { solution, gap });
    }
    let (started, tree) = (Instant::now(), Tree::compile_within(game, budget)?);
    let budget = &budget.holding(tree.form.bytes);
    let model = Model::new(&tree.form, budget)?;
    let logs = Path::principal(&model).logs_at(lambda * model.unit, model.unit, budget)?;
    quantal(&tree, &model, &logs, lambda, started)
}

pub(super) fn quantal<G: Game>(
    tree: &Tree<G>,
    model: &Model,
    logs: &[f64],
    lambda: f64,
    started: Instant,
) -> Result<Quantal<G>> {
    let checked = check(model, logs)?;
    let gap = logit_gap(&tree.form, &checked.0, lambda);
    let solution = from_floats(tree, checked, Algorithm::Logit, f64::INFINITY, started);
    Ok(Quantal { solution, gap })
}
