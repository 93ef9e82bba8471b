//! Turns what the methods of `general_sum` find into solutions.

use std::time::Instant;

use num_rational::BigRational;

use super::engine::Outcome;
use super::general_sum::logit::{self, Checked};
use super::general_sum::model::Model;
use super::options::Options;
use super::{Algorithm, Solution};
use crate::eval::exact::{equilibrium_values, float};
use crate::eval::{Evaluation, Rounded};
use crate::tree::{SequenceForm, Tree};
use crate::{Error, Game, Profile, Result};

/// Runs [`Algorithm::Logit`].
pub(super) fn by_logit<G: Game>(
    game: &G,
    options: &Options,
    started: Instant,
) -> Result<Solution<G>> {
    let (tree, budget) =
        (Tree::compile_within(game, &options.budget)?, options.limits.budget(started));
    let checked = logit::nash(&Model::new(&tree.form, &budget)?, options.seed, &budget)?;
    Ok(from_floats(&tree, checked, Algorithm::Logit, options.target_for(&tree.form), started))
}

pub(super) fn from_floats<G: Game>(
    tree: &Tree<G>,
    (probabilities, evaluation): Checked,
    algorithm: Algorithm,
    target: f64,
    started: Instant,
) -> Solution<G> {
    let outcome = Outcome::new(Profile::from_sequences(tree, probabilities), evaluation, algorithm);
    Solution::new(outcome, target, 0, started.elapsed().as_secs_f64(), Vec::new())
}

/// Proves that `fractions`, one for each player and sequence of `exact`, are an equilibrium.
pub(super) fn from_fractions<G: Game>(
    tree: &Tree<G>,
    exact: &SequenceForm<BigRational>,
    fractions: Vec<Vec<BigRational>>,
    started: Instant,
) -> Result<Solution<G>> {
    let values = equilibrium_values(exact, &fractions).ok_or_else(|| {
        Error::unsupported("the answer has failed its exact check, which is a fault in Parlour")
    })?;
    let (mut probabilities, mut choices) = (Vec::new(), Vec::new());
    for (own, mix) in tree.catalogues.iter().zip(&fractions) {
        probabilities.push(own.decisions.normalised(&mix.iter().map(float).collect::<Vec<_>>()));
        let mixes = own.decisions.sets.iter().map(|set| mix[set.sequences()].to_vec());
        choices.push(own.views.iter().cloned().zip(mixes).collect());
    }
    let checked = (probabilities, proven(&values, &tree.form)?);
    let solution = from_floats(tree, checked, Algorithm::Exact, 0.0, started);
    Ok(solution.with_fractions(choices, &values))
}

/// The figures of an equilibrium that has these values.
pub(super) fn proven(values: &[BigRational], form: &SequenceForm) -> Result<Evaluation> {
    let rounded = |fraction: &BigRational| {
        let value = float(fraction);
        let is_exact = BigRational::from_float(value).as_ref() == Some(fraction);
        Rounded::new(value, value.abs(), usize::from(!is_exact))
    };
    let floats: Vec<Rounded> = values.iter().map(rounded).collect();
    let sum = form.constant_sum.map(|sum| sum + form.shifts.iter().sum::<f64>());
    Evaluation::new(&floats, &floats, sum)
}
