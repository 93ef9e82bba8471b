//! Values and best responses on the sequence form. The code is plain on purpose: the faster
//! evaluations are tested against it.

use super::Evaluation;
use super::evaluation::{Rounded, roundings};
use crate::tree::{Decisions, EMPTY_SEQUENCE, MANY_ENDINGS, SUM_TOLERANCE, SequenceForm, zeros};
use crate::{Result, parallel};

/// Evaluates probabilities given for each player and sequence.
pub(crate) fn evaluate(form: &SequenceForm, probabilities: &[Vec<f64>]) -> Result<Evaluation> {
    let plans = plans(form, probabilities);
    // The payoffs count as having a constant sum if they do so within `SUM_TOLERANCE`.
    let relative = roundings(form.operations()) + 2.0 * SUM_TOLERANCE;
    let figures = |player: usize| {
        let decisions = &form.decisions[player];
        let [mut utilities, mut sizes] = [(); 2].map(|()| zeros::<f64>(plans[player].len()));
        for_each_term(form, &plans, player, |sequence, term| {
            utilities[sequence] += term;
            sizes[sequence] += term.abs();
        });
        let expected = |terms: &[f64]| terms.iter().zip(&plans[player]).map(|(u, p)| u * p).sum();
        let (value, scale): (f64, f64) = (expected(&utilities), expected(&sizes));
        // The true best response gets no more than the best one to terms that are all rounded up.
        // A huge loss that it avoids then does not widen the bound.
        let mut upper = sizes;
        upper
            .iter_mut()
            .zip(&utilities)
            .for_each(|(size, utility)| *size = utility + relative * *size);
        add_best_continuations(decisions, &mut utilities);
        add_best_continuations(decisions, &mut upper);
        let [best, upper] = [utilities, upper].map(|values| values[EMPTY_SEQUENCE as usize]);
        let best = Rounded { value: best, allowance: upper - best, scale };
        (Rounded { value, allowance: relative * scale, scale }, best)
    };
    let figures = parallel::map_if(form.endings.len() > MANY_ENDINGS, 0..form.players(), figures);
    let (values, best): (Vec<_>, Vec<_>) = figures.into_iter().unzip();
    Ok(Evaluation::new(&values, &best, form.constant_sum)?.shifted(&form.shifts))
}

/// Each player's realisation plan.
pub(crate) fn plans(form: &SequenceForm, probabilities: &[Vec<f64>]) -> Vec<Vec<f64>> {
    form.decisions.iter().zip(probabilities).map(|(own, mix)| own.plan(mix)).collect()
}

/// For each of `player`'s sequences, the payoffs of the endings at which it is the last one,
/// weighted by how often chance and the others play to them.
pub(crate) fn utilities(form: &SequenceForm, plans: &[Vec<f64>], player: usize) -> Vec<f64> {
    let mut utilities = vec![0.0; plans[player].len()];
    for_each_term(form, plans, player, |sequence, term| utilities[sequence] += term);
    utilities
}

/// Calls `add` with `player`'s sequence and weighted payoff at each ending.
#[inline]
fn for_each_term(
    form: &SequenceForm,
    plans: &[Vec<f64>],
    player: usize,
    mut add: impl FnMut(usize, f64),
) {
    for run in &form.endings.runs {
        let plan = |other: usize| &plans[other][run.lowest[other] as usize..];
        let others: Vec<_> =
            (0..plans.len()).filter(|&other| other != player).map(|at| (at, plan(at))).collect();
        let lowest = run.lowest[player];
        for (offsets, &outcome) in run.offsets.chunks_exact(plans.len()).zip(&*run.outcomes) {
            let (&chance, payoffs) = form.endings.outcome(outcome);
            let by =
                |reach, &(other, plan): &(usize, &[f64])| reach * plan[offsets[other] as usize];
            let reach = match &others[..] {
                [only] => by(chance, only),
                all => all.iter().fold(chance, by),
            };
            add((lowest + offsets[player]) as usize, reach * payoffs[player]);
        }
    }
}

/// Adds to each sequence's utility the best that the player can make of what follows it.
pub(crate) fn add_best_continuations(decisions: &Decisions, utilities: &mut [f64]) {
    for set in decisions.sets.iter().rev() {
        let best = utilities[set.sequences()].iter().copied().fold(f64::NEG_INFINITY, f64::max);
        utilities[set.parent as usize] += best;
    }
}

/// The most by which a probability differs from that of the logit response at this precision.
/// Information sets that are reached too seldom for floats are left out.
pub(crate) fn logit_gap(form: &SequenceForm, probabilities: &[Vec<f64>], lambda: f64) -> f64 {
    let (plans, mut gap) = (plans(form, probabilities), 0.0);
    for (player, mix) in probabilities.iter().enumerate() {
        let (mut utilities, mut masses) = (utilities(form, &plans, player), vec![0.0; mix.len()]);
        for (chance, sequences, _) in form.endings.iter() {
            let others = (0..plans.len()).filter(|&other| other != player);
            let reach: f64 = others.map(|other| plans[other][sequences[other] as usize]).product();
            masses[sequences[player] as usize] += chance * reach;
        }
        for set in form.decisions[player].sets.iter().rev() {
            let (own, parent) = (set.sequences(), set.parent as usize);
            let mass = masses[own.start];
            let top = own.clone().map(|action| utilities[action]).fold(f64::NEG_INFINITY, f64::max);
            let weight = |action: usize| (lambda * (utilities[action] - top) / mass).exp();
            let total: f64 = own.clone().map(weight).sum();
            if mass > 1e-250 {
                let misses = own.clone().map(|action| (weight(action) / total - mix[action]).abs());
                gap = misses.fold(gap, f64::max);
            }
            utilities[parent] += own.map(|action| mix[action] * utilities[action]).sum::<f64>();
            masses[parent] += mass;
        }
    }
    gap
}
