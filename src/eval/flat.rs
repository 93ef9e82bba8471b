//! Values and best responses on the sequence form. The code is plain on purpose: the faster
//! evaluations are tested against it.

use super::Evaluation;
use crate::tree::{Decisions, EMPTY_SEQUENCE, SequenceForm};

/// Evaluates probabilities given for each player and sequence.
pub(crate) fn evaluate(form: &SequenceForm, probabilities: &[Vec<f64>]) -> Evaluation {
    let plans = plans(form, probabilities);
    let (values, best) = (0..form.players())
        .map(|player| {
            let mut utilities = utilities(form, &plans, player);
            let value: f64 = utilities.iter().zip(&plans[player]).map(|(u, p)| u * p).sum();
            add_best_continuations(&form.decisions[player], &mut utilities);
            (value, utilities[EMPTY_SEQUENCE as usize])
        })
        .unzip();
    Evaluation::new(values, best, form.constant_sum)
}

/// Each player's realisation plan.
pub(crate) fn plans(form: &SequenceForm, probabilities: &[Vec<f64>]) -> Vec<Vec<f64>> {
    form.decisions.iter().zip(probabilities).map(|(own, mix)| own.plan(mix)).collect()
}

/// For each of `player`'s sequences, the payoffs of the endings at which it is the last one,
/// weighted by how often chance and the others play to them.
pub(crate) fn utilities(form: &SequenceForm, plans: &[Vec<f64>], player: usize) -> Vec<f64> {
    let mut utilities = vec![0.0; plans[player].len()];
    for (chance, sequences, payoffs) in form.endings() {
        let mut reach = chance;
        for (other, (plan, &sequence)) in plans.iter().zip(sequences).enumerate() {
            if other != player {
                reach *= plan[sequence as usize];
            }
        }
        utilities[sequences[player] as usize] += reach * payoffs[player];
    }
    utilities
}

/// Adds to each sequence's utility the best that the player can make of what follows it.
pub(crate) fn add_best_continuations(decisions: &Decisions, utilities: &mut [f64]) {
    for set in decisions.sets.iter().rev() {
        let best = utilities[set.sequences()].iter().copied().fold(f64::NEG_INFINITY, f64::max);
        utilities[set.parent as usize] += best;
    }
}
