//! What each action is worth at its information set, whether play comes there or not. Where it does
//! not, the player believes that as few mistakes as possible were made, each as likely as any other.

use std::sync::Arc;

use crate::tree::{Decisions, EMPTY_SEQUENCE, InformationSet, SequenceForm};

/// The probability of a mistake. It is too small to move a value.
const MISTAKE: f64 = 1e-15;
/// Beliefs are tested with mistakes that are up to e to this power likelier, or less likely.
const SKEW: f64 = 4.0;
/// An action that is less likely than this leaves the path.
pub(super) const RARE: f64 = 1e-3;

/// A mean whose weights are given by their logarithms, so that no line is too unlikely for it.
#[derive(Clone, Copy)]
struct Mean {
    /// The logarithm of the unit in which the others are counted.
    unit: f64,
    weight: f64,
    sum: f64,
}

impl Mean {
    const EMPTY: Self = Self { unit: f64::MIN, weight: 0.0, sum: 0.0 };

    fn add(&mut self, log: f64, weight: f64, value: f64) {
        if log > self.unit {
            let factor = (self.unit - log).exp();
            *self = Self { unit: log, weight: factor * self.weight, sum: factor * self.sum };
        }
        let weight = weight * (log - self.unit).exp();
        (self.weight, self.sum) = (self.weight + weight, self.sum + weight * value);
    }
}

/// How play comes to an information set.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Way {
    OnPath,
    /// Only by another player's mistake.
    ByOthers,
    /// Only by the player's own, so what is played there changes nobody's payoff or best response.
    ByOwn,
}

/// An information set, as a sweep meets it.
pub(crate) struct Met<'a> {
    pub set: &'a InformationSet,
    pub way: Way,
    /// How often chance and the others lead there.
    pub reach: f64,
    /// Of its actions.
    pub values: &'a [f64],
}

/// Gets a set with its probabilities.
type Visit<'a> = dyn FnMut(Met, &mut [f64]) + 'a;

/// Calls `visit` for each set of `player` that chance allows, the later ones first, with the values
/// of its actions. It may change the set's probabilities, and earlier sets see the change.
pub(crate) fn sweep(
    form: &SequenceForm,
    probabilities: &mut [Vec<f64>],
    player: usize,
    visit: &mut Visit,
) {
    sweep_with(form, probabilities, player, &|_, share| share.max(MISTAKE).ln(), visit);
}

/// For each player and sequence, whether its set is off the path and has the same values whichever
/// mistakes are thought likelier, as at a single node or inside a subgame.
pub(crate) fn has_forced_beliefs(
    form: &SequenceForm,
    probabilities: &[Vec<f64>],
    tolerance: f64,
) -> Vec<Vec<bool>> {
    let mut probabilities = probabilities.to_vec();
    let of_player = |player: usize| {
        let [first, second] = [1.0, -1.0].map(|sign| {
            // The sine scatters the sequences' weights.
            let skewed = |sequence: usize, share: f64| match share {
                RARE.. => share.ln(),
                _ => MISTAKE.ln() + sign * SKEW * (sequence as f64).sin(),
            };
            let mut all = vec![f64::NAN; probabilities[player].len()];
            sweep_with(form, &mut probabilities, player, &skewed, &mut |met, _| {
                if met.way != Way::OnPath {
                    all[met.set.sequences()].copy_from_slice(met.values);
                }
            });
            all
        });
        let mut is_forced = vec![false; first.len()];
        for set in &form.decisions[player].sets {
            let agree = set.sequences().all(|at| (first[at] - second[at]).abs() <= tolerance);
            is_forced[set.sequences()].fill(agree);
        }
        is_forced
    };
    (0..form.players()).map(of_player).collect()
}

/// `log` gives an action's logarithmic weight, from its sequence and its probability.
fn sweep_with(
    form: &SequenceForm,
    probabilities: &mut [Vec<f64>],
    player: usize,
    log: &dyn Fn(usize, f64) -> f64,
    visit: &mut Visit,
) {
    // For each player and sequence: its logarithmic weight, and whether it keeps to the path.
    let lines = |(own, mix): (&Arc<Decisions>, &Vec<f64>)| {
        let mut lines = vec![(0.0, true); mix.len()];
        for set in &own.sets {
            let (before, keeps) = lines[set.parent as usize];
            for action in set.sequences() {
                lines[action] = (before + log(action, mix[action]), keeps && mix[action] >= RARE);
            }
        }
        lines
    };
    let lines: Vec<_> = form.decisions.iter().zip(&*probabilities).map(lines).collect();
    let mut means = vec![Mean::EMPTY; lines[player].len()];
    let mut is_met = vec![false; means.len()];
    for (chance, sequences, payoffs) in form.endings.iter().filter(|ending| ending.0 > 0.0) {
        let others = (0..lines.len()).filter(|&other| other != player);
        let (log, keeps) = others
            .map(|other| lines[other][sequences[other] as usize])
            .fold((0.0, true), |all, one| (all.0 + one.0, all.1 && one.1));
        means[sequences[player] as usize].add(log, chance, payoffs[player]);
        is_met[sequences[player] as usize] |= keeps;
    }
    let mut values = Vec::new();
    for set in form.decisions[player].sets.iter().rev() {
        let (actions, parent) = (set.sequences(), set.parent as usize);
        let Mean { unit, weight, .. } = means[actions.start];
        if weight == 0.0 {
            continue;
        }
        values.clear();
        values.extend(means[actions.clone()].iter().map(|mean| mean.sum / mean.weight));
        let way = match is_met[actions.start] {
            _ if set.parent != EMPTY_SEQUENCE && !lines[player][parent].1 => Way::ByOwn,
            true => Way::OnPath,
            false => Way::ByOthers,
        };
        let mix = &mut probabilities[player][actions.clone()];
        visit(Met { set, way, reach: unit.exp() * weight, values: &values }, mix);
        means[parent].add(unit, weight, expected(&values, mix));
        is_met[parent] |= is_met[actions.start];
    }
}

pub(crate) fn expected(values: &[f64], mix: &[f64]) -> f64 {
    values.iter().zip(mix).map(|(value, share)| value * share).sum()
}

/// What the best action gains over `mix`.
pub(crate) fn gain(values: &[f64], mix: &[f64]) -> f64 {
    let best = values.iter().copied().fold(f64::MIN, f64::max);
    values.iter().zip(mix).map(|(value, share)| (best - value) * share).sum()
}

/// The most that a player gains by another action at one information set off the path.
pub(crate) fn greatest_gain(form: &SequenceForm, probabilities: &[Vec<f64>]) -> f64 {
    let (mut probabilities, mut most) = (probabilities.to_vec(), 0.0);
    for player in 0..form.players() {
        sweep(form, &mut probabilities, player, &mut |Met { way, values, .. }, mix| {
            if way != Way::OnPath {
                most = gain(values, mix).max(most);
            }
        });
    }
    most
}
