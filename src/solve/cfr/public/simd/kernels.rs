//! The vector kernels: all that the traversal does to whole vectors of hands.

use super::vector::{Block, Groups, Isa, LANES, ZERO};
use crate::solve::cfr::rule::{Coefficients, Lanes};
use crate::solve::tuning::NEW_VALUE_SHARE;

/// The most groups of hands that the kernels tell apart.
pub const MAX_GROUPS: usize = 2 * LANES;

/// Writes `reach * strategy` to `after`, and adds it, times `weight`, to `average`. Returns whether
/// any hand takes the action.
#[inline(always)]
pub fn play<I: Isa>(
    isa: I,
    reach: &[Block],
    strategy: &[Block],
    weight: f32,
    average: &mut [Block],
    after: &mut [Block],
) -> bool {
    let mut largest = ZERO;
    for (after, (&reach, &strategy)) in after.iter_mut().zip(reach.iter().zip(strategy)) {
        *after = (isa.of(reach) * isa.of(strategy)).without_denormals().1;
        largest = isa.max(largest, *after);
    }
    // Many actions are not played, and then the average need not even be fetched.
    let is_taken = isa.any_positive(largest);
    if is_taken {
        add_scaled(isa, average, after, weight);
    }
    is_taken
}

/// `sums += factor * terms`.
#[inline(always)]
pub fn add_scaled<I: Isa>(isa: I, sums: &mut [Block], terms: &[Block], factor: f32) {
    for (sum, &term) in sums.iter_mut().zip(terms) {
        *sum = isa.mul_add(term, isa.splat(factor).1, *sum);
    }
}

/// Adds to `sum` up to eight `rows`, each times its lane of `weights`.
#[inline(always)]
pub fn add_rows<I: Isa>(isa: I, rows: &[Block], weights: &Block, sum: &mut Block) {
    // Two sums halve the chain of additions that wait for each other.
    let mut halves = [*sum, ZERO];
    for (lane, &weight) in weights.0.iter().enumerate() {
        let Some(&row) = rows.get(lane) else { break };
        halves[lane % 2] = isa.mul_add(row, isa.splat(weight).1, halves[lane % 2]);
    }
    *sum = isa.add(halves[0], halves[1]);
}

#[inline(always)]
pub fn dot<I: Isa>(isa: I, a: &[Block], b: &[Block]) -> f32 {
    let mut total = ZERO;
    for (&a, &b) in a.iter().zip(b) {
        total = isa.mul_add(a, b, total);
    }
    isa.total(total)
}

/// `best = max(best, values)`.
#[inline(always)]
pub fn keep_best<I: Isa>(isa: I, best: &mut [Block], values: &[Block]) {
    for (best, &value) in best.iter_mut().zip(values) {
        *best = isa.max(*best, value);
    }
}

/// Whether some hand's value is above its `best` by more than rounding explains.
#[inline(always)]
pub fn beats<I: Isa>(isa: I, values: &[Block], best: &[Block]) -> bool {
    const MARGIN: f32 = 2e-6;
    let mut excess = ZERO;
    for (&value, &best) in values.iter().zip(best) {
        let size = isa.max(best, isa.sub(ZERO, best));
        excess = isa.max(excess, isa.sub(value, isa.mul_add(size, isa.splat(MARGIN).1, best)));
    }
    isa.any_positive(excess)
}

/// The histogram of a showdown: sums `reach` by group.
#[inline(always)]
pub fn sum_by_group<I: Isa>(isa: I, reach: &[Block], groups: &[Groups], sums: &mut [f32]) {
    // A fixed number of sums stays in registers.
    match sums.len() {
        1..=3 => sum_groups::<I, 3>(isa, reach, groups, 0, sums),
        4 => sum_groups::<I, 4>(isa, reach, groups, 0, sums),
        _ => {
            for (pass, sums) in (0..).zip(sums.chunks_mut(6)) {
                sum_groups::<I, 6>(isa, reach, groups, 6 * pass, sums);
            }
        }
    }
}

#[inline(always)]
fn sum_groups<I: Isa, const COUNT: usize>(
    isa: I,
    reach: &[Block],
    groups: &[Groups],
    first: u32,
    sums: &mut [f32],
) {
    let mut totals = [ZERO; COUNT];
    for (&reach, &groups) in reach.iter().zip(groups) {
        for (offset, total) in totals.iter_mut().enumerate() {
            *total = isa.add(*total, isa.members(reach, groups, first + offset as u32));
        }
    }
    for (offset, &total) in totals.iter().enumerate() {
        if let Some(sum) = sums.get_mut(offset) {
            *sum = isa.total(total);
        }
    }
}

/// Adds to each hand the value of its group. `values` are one block or two.
#[inline(always)]
pub fn add_by_group<I: Isa>(isa: I, values: &[Block], groups: &[Groups], out: &mut [Block]) {
    if let [table] = *values {
        for (sum, &groups) in out.iter_mut().zip(groups) {
            *sum = isa.add(*sum, isa.look_up(table, groups));
        }
        return;
    }
    for (sum, &groups) in out.iter_mut().zip(groups) {
        let mut is_high = ZERO;
        for (lane, group) in is_high.0.iter_mut().zip(groups.0) {
            *lane = (group as usize / LANES) as f32;
        }
        let (low, high) = (isa.look_up(values[0], groups), isa.look_up(values[1], groups));
        *sum = isa.add(*sum, isa.if_positive(is_high, high, low));
    }
}

/// A node's numbers during its update: for each action, as many blocks as `out` has.
pub struct Decision<'a> {
    /// What each action wins. It is overwritten.
    pub values: &'a mut [Block],
    pub regrets: &'a mut [Block],
    pub strategy: &'a mut [Block],
    /// 1 where the action is legal and else 0; empty if all are.
    pub legal: &'a [Block],
}

/// Adds the node's value to `out`, and updates regrets and strategy for every hand as
/// [`Coefficients::update_set`] does for one. `spare` is room for three vectors.
#[inline(always)]
pub fn update<I: Isa>(
    isa: I,
    step: &Coefficients<f32>,
    Decision { values, regrets, strategy, legal }: Decision,
    spare: &mut [Block],
    out: &mut [Block],
) {
    let (step, width) = (step.map(|coefficient| isa.splat(coefficient)), out.len());
    spare[..3 * width].fill(ZERO);
    let (expected, rest) = spare[..3 * width].split_at_mut(width);
    let (totals, gains) = rest.split_at_mut(width);
    for (values, strategy) in values.chunks_exact(width).zip(strategy.chunks_exact(width)) {
        for (sum, (&value, &p)) in expected.iter_mut().zip(values.iter().zip(strategy)) {
            *sum = isa.mul_add(value, p, *sum);
        }
    }
    for (values, legal) in values.chunks_exact_mut(width).zip(legal.chunks_exact(width)) {
        for (value, (&legal, &expected)) in values.iter_mut().zip(legal.iter().zip(&*expected)) {
            *value = isa.if_positive(legal, *value, expected);
        }
    }
    for (values, regrets) in values.chunks_exact_mut(width).zip(regrets.chunks_exact_mut(width)) {
        let hands = values.iter_mut().zip(regrets).zip(totals.iter_mut().zip(&*expected));
        for (((value, regret), (total, &expected)), gain) in hands.zip(&mut *gains) {
            let instant = isa.sub(*value, expected);
            let (kept, score) = step.update(isa.of(*regret), isa.of(instant));
            if step.is_squared {
                *gain = isa.mul_add(score.1, instant, *gain);
            }
            (*regret, *value, *total) = (kept.1, score.1, isa.add(*total, score.1));
        }
    }
    let least = isa.splat(1e-30).1;
    let hands = out.iter_mut().zip(&mut *totals).zip(expected.iter().zip(&*gains));
    for ((sum, total), (&expected, &gain)) in hands {
        let scale = isa.div(isa.splat(1.0).1, isa.max(*total, least));
        *total = isa.if_positive(isa.sub(*total, least), scale, ZERO);
        *sum = isa.add(*sum, expected);
        if step.is_squared {
            *sum = isa.mul_add(isa.mul(gain, *total), isa.splat(NEW_VALUE_SHARE).1, *sum);
        }
    }
    for (scores, strategy) in values.chunks_exact(width).zip(strategy.chunks_exact_mut(width)) {
        for (p, (&score, &scale)) in strategy.iter_mut().zip(scores.iter().zip(&*totals)) {
            *p = isa.if_positive(scale, isa.mul(score, scale), *p);
        }
    }
}
