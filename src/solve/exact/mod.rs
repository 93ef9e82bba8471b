//! Equilibria in exact fractions: backward induction where there is perfect information, the
//! sequence-form linear programme where two players share a constant sum, and else pivoting.

mod answer;
mod equation;
mod guess;
mod induction;
mod matrix;
mod oracle;
mod programme;
mod restricted;
mod simplex;

use std::sync::Arc;
use std::time::Instant;

use num_rational::BigRational;
use num_traits::{ToPrimitive, Zero};

use self::answer::Answer;
use self::matrix::Matrix;
use super::engine::Outcome;
use super::general_sum::{bimatrix, lemke};
use super::options::Options;
use super::small::{from_fractions, proven};
use super::solution::Choices;
use super::tuning::exact::MAX_REFINED;
use super::{Algorithm, Solution};
use crate::eval::{self, exact::float};
use crate::limits::unless_stopped;
use crate::tree::{Catalogue, NormalForm, Scalar, SequenceForm, Tree};
use crate::{Budget, Bytes, Error, Game, Profile, Result};

/// The exact form takes about this many times the memory of the flat tree.
const MEMORY_FACTOR: u64 = 4;

/// Runs [`Algorithm::Exact`] or [`Algorithm::Search`].
pub(super) fn solve<G: Game>(game: &G, options: &Options, started: Instant) -> Result<Solution<G>> {
    // Compiling checks the size, the rules of the trait and perfect recall.
    let tree = Tree::compile_within(game, &options.budget)?;
    require_memory(&tree, options.limits.memory)?;
    let budget = options.limits.budget(started);
    let expired = || budget.check().is_err();
    let (answer, rounds) = match induction::solve(game, &expired)? {
        Answer::DoesNotApply if options.algorithm == Algorithm::Exact => {
            solve_programme(game, options, &budget)?
        }
        answer => (answer, 0),
    };
    let needs_pivoting = match &answer {
        Answer::DoesNotApply => options.algorithm == Algorithm::Exact && game.players() <= 2,
        Answer::Proved(choices, _) => rounds > 0 && is_worth_refining(&tree, choices),
        Answer::Stopped(_) => false,
    };
    let pivoted = needs_pivoting.then(|| unless_stopped(pivot(game, &tree, &budget, started)));
    let answer = match (pivoted.transpose()?, answer) {
        (Some(Some(mut solution)), _) => {
            solution.summary.iterations = rounds;
            solution.history.iter_mut().for_each(|check| check.iterations = rounds);
            return Ok(solution);
        }
        (Some(None), Answer::DoesNotApply) => Answer::Stopped(Vec::new()),
        (_, answer) => answer,
    };
    let finish = |probabilities, evaluation| {
        let profile = Profile::from_sequences(&tree, probabilities);
        let outcome = Outcome::new(profile, evaluation, options.algorithm);
        Solution::new(outcome, options.target(), rounds, started.elapsed().as_secs_f64(), vec![])
    };
    match answer {
        Answer::Proved(choices, values) => {
            let solution = finish(sequences(&tree, &choices), proven(&values, &tree.form)?);
            Ok(solution.with_fractions(choices, &values))
        }
        Answer::Stopped(choices) => {
            let probabilities = sequences(&tree, &choices);
            let evaluation = eval::flat::evaluate(&tree.form, &probabilities)?;
            let mut solution = finish(probabilities, evaluation);
            solution.summary.converged = false;
            Ok(solution)
        }
        Answer::DoesNotApply => Err(Error::unsupported(match options.algorithm {
            Algorithm::Exact => {
                "exact needs perfect information, or at most two players; \
                 for this game use the algorithm auto or logit"
            }
            _ => "search needs perfect information; for this game use the algorithm auto or exact",
        })),
    }
}

/// The programme's play is arbitrary off the path. Lemke's method mends that, but is slower.
fn is_worth_refining<G: Game>(tree: &Tree<G>, choices: &Choices<G>) -> bool {
    let has_unplayed = || choices.iter().flat_map(|own| own.values()).flatten().any(Zero::is_zero);
    tree.form.all_sequences() <= MAX_REFINED && !tree.form.is_table() && has_unplayed()
}

/// Lemke-Howson on a table of two players, and Lemke's method on any other game of one or two.
fn pivot<G: Game>(
    game: &G,
    tree: &Tree<G>,
    budget: &Budget,
    started: Instant,
) -> Result<Solution<G>> {
    let budget = &budget.holding(tree.form.bytes);
    let form = Tree::<G, BigRational>::compile_within(game, budget)?.form;
    let budget = &budget.holding(form.bytes);
    let fractions = if form.players() == 2 && form.is_table() {
        let table = NormalForm::new(&form, budget)?;
        let mixes = bimatrix::lemke_howson(&table, &budget.holding(table.bytes))?;
        table.behaviour(&form, mixes.map(|mix| mix.into_iter().enumerate().collect()).into())
    } else {
        lemke::limits(&lemke::solve(&form, budget)?)
    };
    from_fractions(tree, &form, fractions, started)
}

fn require_memory<G: Game>(tree: &Tree<G>, memory: Bytes) -> Result<()> {
    let sequences: usize = tree.form.decisions.iter().map(|own| own.sequences()).sum();
    let needed = MEMORY_FACTOR * size_of::<BigRational>() as u64;
    let needed = Bytes::new(needed * (tree.form.endings.len() + sequences) as u64);
    if needed <= memory {
        return Ok(());
    }
    let size = format!("exact fractions need about {needed}, past the memory limit of {memory}");
    Err(Error::too_large(size, "try the algorithm auto, more memory, or a smaller game"))
}

fn solve_programme<G: Game>(
    game: &G,
    options: &Options,
    budget: &Budget,
) -> Result<(Answer<G>, u64)> {
    if game.players() > 2 {
        return Ok((Answer::DoesNotApply, 0));
    }
    let tree = match Tree::<G, BigRational>::compile_within(game, budget) {
        Err(Error::Stopped { .. }) => return Ok((Answer::Stopped(Vec::new()), 0)),
        tree => tree?,
    };
    let Some(matrix) = Matrix::new(&tree.form) else { return Ok((Answer::DoesNotApply, 0)) };
    let Tree { form: SequenceForm { constant_sum, .. }, catalogues } = { tree };
    let is_over =
        |rounds| budget.check().is_err() || options.iterations.is_some_and(|most| rounds >= most);
    let (outcome, rounds) = oracle::solve(&matrix, budget.memory, &is_over)?;
    let answer = match outcome {
        oracle::Outcome::Stopped(plans) => Answer::Stopped(choices::<G, _>(&catalogues, &plans)),
        oracle::Outcome::Proved(plans, value) => {
            let values = [value.clone(), constant_sum.unwrap_or_default() - value];
            Answer::Proved(choices::<G, _>(&catalogues, &plans), values[..game.players()].to_vec())
        }
    };
    Ok((answer, rounds))
}

/// The probabilities of the actions at each view; uniform where the player's own plan never leads.
fn choices<G: Game, T: Scalar>(
    catalogues: &[Arc<Catalogue<G::View, G::Action>>],
    plans: &[Vec<T>; 2],
) -> Choices<G, T> {
    let normalised = |weights: &[T]| {
        let mut weights: Vec<T> = weights.iter().map(T::abs).collect();
        if weights.iter().all(T::is_zero) {
            weights.fill(T::one());
        }
        let total = weights.iter().cloned().fold(T::zero(), T::add);
        weights.into_iter().map(|weight| weight / total.clone()).collect()
    };
    let of_player = |player: usize| {
        let (own, plan) = (&catalogues[player], &plans[player]);
        let mixes = own.decisions.sets.iter().map(|set| normalised(&plan[set.sequences()]));
        own.views.iter().cloned().zip(mixes).collect()
    };
    (0..catalogues.len()).map(of_player).collect()
}

/// The choices as floats, one for each sequence of the tree. They are uniform where there are none.
fn sequences<G: Game, T: ToPrimitive>(tree: &Tree<G>, choices: &Choices<G, T>) -> Vec<Vec<f64>> {
    let of_player = |player: usize| {
        let catalogue = &tree.catalogues[player];
        let mut weights = vec![0.0; catalogue.decisions.sequences()];
        for (view, set) in catalogue.views.iter().zip(&catalogue.decisions.sets) {
            let mix = choices.get(player).and_then(|own| own.get(view)).into_iter().flatten();
            weights[set.sequences()].iter_mut().zip(mix).for_each(|(to, from)| *to = float(from));
        }
        catalogue.decisions.normalised(&weights)
    };
    (0..tree.catalogues.len()).map(of_player).collect()
}
