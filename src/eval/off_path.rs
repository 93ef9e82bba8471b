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

/// A probability as a number from 1 to 2 times a power of two, so that no line is too unlikely for it.
#[derive(Clone, Copy)]
struct Line {
    weight: f64,
    exponent: i32,
    /// Whether it keeps to the path.
    keeps: bool,
}

/// Two to a power of at most 1023. Below the normal numbers it is zero.
fn power_of_two(exponent: i32) -> f64 {
    f64::from_bits((exponent.saturating_add(1023).max(0) as u64) << 52)
}

impl Line {
    const START: Self = Self { weight: 1.0, exponent: 0, keeps: true };

    fn then(self, probability: f64, keeps: bool) -> Self {
        let weight = self.weight * probability;
        let shift = (weight.to_bits() >> 52) as i32 - 1023;
        let (weight, exponent) = (weight * power_of_two(-shift), self.exponent + shift);
        Self { weight, exponent, keeps: self.keeps && keeps }
    }
}

/// A mean whose weights are counted in units of two to a power.
#[derive(Clone, Copy)]
struct Mean {
    unit: i32,
    weight: f64,
    sum: f64,
}

impl Mean {
    const EMPTY: Self = Self { unit: i32::MIN / 2, weight: 0.0, sum: 0.0 };

    #[inline]
    fn add(&mut self, exponent: i32, weight: f64, value: f64) {
        let unit = self.unit.max(exponent);
        let (kept, weight) =
            (power_of_two(self.unit - unit), weight * power_of_two(exponent - unit));
        *self = Self {
            unit,
            weight: kept * self.weight + weight,
            sum: kept * self.sum + weight * value,
        };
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
    sweep_with(form, probabilities, player, &|_, share| share.max(MISTAKE), visit);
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
                RARE.. => share,
                _ => MISTAKE * (sign * SKEW * (sequence as f64).sin()).exp(),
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

/// `weigh` gives an action's weight, from its sequence and its probability.
fn sweep_with(
    form: &SequenceForm,
    probabilities: &mut [Vec<f64>],
    player: usize,
    weigh: &dyn Fn(usize, f64) -> f64,
    visit: &mut Visit,
) {
    let lines = |(own, mix): (&Arc<Decisions>, &Vec<f64>)| {
        let mut lines = vec![Line::START; mix.len()];
        for set in &own.sets {
            let before = lines[set.parent as usize];
            for action in set.sequences() {
                lines[action] = before.then(weigh(action, mix[action]), mix[action] >= RARE);
            }
        }
        lines
    };
    let lines: Vec<_> = form.decisions.iter().zip(&*probabilities).map(lines).collect();
    let mut means = vec![Mean::EMPTY; lines[player].len()];
    let mut is_met = vec![false; means.len()];
    for run in &form.endings.runs {
        let others = (0..lines.len()).filter(|&other| other != player);
        let others: Vec<_> =
            others.map(|other| (other, &lines[other][run.lowest[other] as usize..])).collect();
        for (offsets, &outcome) in run.offsets.chunks_exact(lines.len()).zip(&*run.outcomes) {
            let (&chance, payoffs) = form.endings.outcome(outcome);
            let mut all = Line { weight: chance, ..Line::START };
            for one in others.iter().map(|(other, lines)| lines[offsets[*other] as usize]) {
                (all.weight, all.exponent) = (all.weight * one.weight, all.exponent + one.exponent);
                all.keeps &= one.keeps;
            }
            if chance > 0.0 {
                let own = (run.lowest[player] + offsets[player]) as usize;
                means[own].add(all.exponent, all.weight, payoffs[player]);
                is_met[own] |= all.keeps;
            }
        }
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
            _ if set.parent != EMPTY_SEQUENCE && !lines[player][parent].keeps => Way::ByOwn,
            true => Way::OnPath,
            false => Way::ByOthers,
        };
        let mix = &mut probabilities[player][actions.clone()];
        visit(Met { set, way, reach: power_of_two(unit) * weight, values: &values }, mix);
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
