//! The iterations, and the best responses to their average.

use std::iter::StepBy;
use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::form::{Decision, Ending, Form, Player};
use crate::solve::rules::blended::PREDICTION;
use crate::solve::simd::vector::{Block, Isa, LANES, Portable, ZERO, floats, floats_mut};

/// The weight of the old strategy in the new. It counts only where a hand has no regret.
const INERTIA: f32 = 1e-16;
/// A sequence that no hand plays more often than this is not followed.
const NEGLIGIBLE: f32 = 1e-9;
/// Regrets are stored times this, which keeps their squares within the range of `f32`.
const REGRET_UNIT: f32 = 1e6;

/// One player's numbers, one for each sequence and hand.
#[derive(Clone, Serialize, Deserialize)]
pub struct Learner {
    regrets: Vec<Block>,
    strategy: Vec<Block>,
    /// The average is kept as two sums, so that `f32` does not round new terms away.
    recent: Vec<Block>,
    average: Vec<f64>,
}

/// A realisation plan, with the prior. It holds only for the sequences that are played.
pub struct Plan {
    reach: Vec<Block>,
    /// Each comes after the one that leads to it.
    played: Vec<u32>,
    count: usize,
}

impl Plan {
    pub fn new(own: &Player) -> Self {
        let reach = own.prior.repeat(own.sequences);
        Self { reach, played: vec![0; own.sequences + 1], count: 0 }
    }

    /// Makes this the plan of `strategy`, and adds it to `sums` with this weight.
    #[inline(always)]
    fn follow<I: Isa, const WIDTH: usize>(
        &mut self,
        isa: I,
        own: &Player,
        strategy: &[[Block; WIDTH]],
        sums: &mut [[Block; WIDTH]],
        weight: f32,
    ) {
        let (mut next, mut count) = (0, 1);
        let reach = &mut self.reach.as_chunks_mut::<WIDTH>().0[..strategy.len()];
        let (played, sums) = (&mut self.played[..], &mut sums[..strategy.len()]);
        while next < count {
            let above = reach[played[next] as usize];
            for decision in own.after_own.of(played[next] as usize) {
                for sequence in decision.sequences() {
                    let mut is_played = false;
                    for at in 0..WIDTH {
                        let after = isa.mul(above[at], strategy[sequence][at]);
                        let excess = isa.sub(after, isa.splat(NEGLIGIBLE));
                        let after = isa.if_positive(excess, after, ZERO);
                        reach[sequence][at] = after;
                        sums[sequence][at] =
                            isa.mul_add(after, isa.splat(weight), sums[sequence][at]);
                        is_played |= isa.any_positive(excess);
                    }
                    played[count] = sequence as u32;
                    count += usize::from(is_played);
                }
            }
            next += 1;
        }
        self.count = count;
    }
}

/// Goes through what `player` meets against `other`, from the last decisions to the first. `decide`
/// turns the values of a decision's actions into its own. `values` are zero before and after.
#[inline(always)]
fn sweep<I: Isa, const WIDTH: usize>(
    isa: I,
    (form, player): (&Form, usize),
    other: &Plan,
    values: &mut [Block],
    mut decide: impl FnMut(Decision, &mut [[Block; WIDTH]]) -> [Block; WIDTH],
) -> [Block; WIDTH] {
    let (own, hands) = (&form.players[player], form.players[1 - player].hands.next_multiple_of(2));
    let (values, matrices) = (values.as_chunks_mut().0, form.matrices.as_chunks().0);
    for &played in other.played[..other.count].iter().rev() {
        let reach = floats(&other.reach.as_chunks::<WIDTH>().0[played as usize]);
        for &Ending { sequence, matrix, factor } in own.endings.of(played as usize) {
            let sums = product::<I, WIDTH>(isa, &matrices[matrix as usize..][..hands], reach);
            for (value, sum) in values[sequence as usize].iter_mut().zip(sums) {
                *value = isa.mul_add(sum, isa.splat(factor), *value);
            }
        }
        for &decision in own.after_other.of(played as usize).iter().rev() {
            let value = decide(decision, &mut values[decision.sequences()]);
            for (sum, value) in values[decision.parent as usize].iter_mut().zip(value) {
                *sum = isa.add(*sum, value);
            }
        }
    }
    std::mem::replace(&mut values[0], [ZERO; WIDTH])
}

/// The sum of an even number of `rows`, each times its `reach`.
#[inline(always)]
fn product<I: Isa, const WIDTH: usize>(
    isa: I,
    rows: &[[Block; WIDTH]],
    reach: &[f32],
) -> [Block; WIDTH] {
    // Two sums halve the chain of additions that wait for each other.
    let [mut even, mut odd] = [[ZERO; WIDTH]; 2];
    for (rows, reach) in rows.as_chunks::<2>().0.iter().zip(reach.as_chunks::<2>().0) {
        for at in 0..WIDTH {
            even[at] = isa.mul_add(rows[0][at], isa.splat(reach[0]), even[at]);
            odd[at] = isa.mul_add(rows[1][at], isa.splat(reach[1]), odd[at]);
        }
    }
    for at in 0..WIDTH {
        even[at] = isa.add(even[at], odd[at]);
    }
    even
}

/// What `player` gets by a best response to `strategy`. `plan` is the opponent's, and is
/// overwritten.
#[inline(always)]
pub fn best_response<I: Isa, const WIDTH: usize>(
    isa: I,
    (form, player): (&Form, usize),
    strategy: &[Block],
    plan: &mut Plan,
    values: &mut [Block],
) -> f64 {
    let (strategy, unused) = (strategy.as_chunks().0, values.as_chunks_mut().0);
    plan.follow::<I, WIDTH>(isa, &form.players[1 - player], strategy, unused, 0.0);
    let best = sweep::<I, WIDTH>(
        isa,
        (form, player),
        plan,
        values,
        #[inline(always)]
        |_, values| {
            let mut best = values[0];
            for value in values {
                for at in 0..WIDTH {
                    best[at] = isa.max(best[at], std::mem::take(&mut value[at]));
                }
            }
            best
        },
    );
    let prior = floats(&form.players[player].prior);
    floats(&best).iter().zip(prior).map(|(&a, &b)| f64::from(a) * f64::from(b)).sum()
}

impl Learner {
    /// Each hand takes its actions in proportion to `weight`.
    pub fn new(own: &Player, mut weight: impl FnMut() -> f64) -> Self {
        let (zeros, numbers) = (vec![ZERO; own.blocks()], own.blocks() * LANES);
        let weights: Vec<f64> = (0..numbers).map(|_| weight()).collect();
        let strategy = normalised(own, &weights, &zeros);
        Self { regrets: zeros.clone(), strategy, recent: zeros, average: vec![0.0; numbers] }
    }

    /// Plays `strategy`, which weighs `weight` in the average, as if it had found it.
    pub fn playing(own: &Player, strategy: Vec<Block>, weight: f64) -> Self {
        let mut reach = own.prior.repeat(own.sequences);
        let mut decisions = own.after_own.all().to_vec();
        decisions.sort_by_key(|decision| decision.first);
        let width = own.prior.len();
        for (parent, sequence) in
            decisions.iter().flat_map(|one| one.sequences().map(|own| (one.parent as usize, own)))
        {
            for at in 0..width {
                reach[sequence * width + at] =
                    Portable.mul(reach[parent * width + at], strategy[sequence * width + at]);
            }
        }
        // An ending's factor is at most 1, and most decisions have far less at stake.
        let regrets = strategy
            .iter()
            .map(|shares| Block(shares.0.map(|share| 0.05 * REGRET_UNIT * share.sqrt())))
            .collect();
        let average = floats(&reach).iter().map(|&reach| weight * f64::from(reach)).collect();
        Self { regrets, recent: vec![ZERO; strategy.len()], strategy, average }
    }

    /// Checks that a learner from a file can go on.
    pub fn fits(&self, own: &Player) -> bool {
        [self.regrets.len(), self.recent.len()] == [own.blocks(); 2]
            && self.average.len() == own.blocks() * LANES
            && is_strategy(own, &self.strategy)
            && floats(&self.regrets).iter().all(|regret| (0.0..1e17).contains(regret))
            && floats(&self.recent).iter().all(|sum| (0.0..1e30).contains(sum))
            && self.average.iter().all(|sum| (0.0..1e300).contains(sum))
    }

    /// Makes `plan` that of the present strategy, and adds it to the average with this weight.
    #[inline(always)]
    pub fn play<I: Isa, const WIDTH: usize>(
        &mut self,
        isa: I,
        own: &Player,
        plan: &mut Plan,
        weight: f32,
    ) {
        let (strategy, sums) = (self.strategy.as_chunks().0, self.recent.as_chunks_mut().0);
        plan.follow::<I, WIDTH>(isa, own, strategy, sums, weight);
    }

    /// Updates the decisions that the opponent's plan leads to. A positive regret is discounted.
    #[inline(always)]
    pub fn update<I: Isa, const WIDTH: usize>(
        &mut self,
        isa: I,
        seat: (&Form, usize),
        other: &Plan,
        discount: f32,
        values: &mut [Block],
    ) {
        sweep::<I, WIDTH>(
            isa,
            seat,
            other,
            values,
            #[inline(always)]
            |decision, values| {
                let regrets = &mut self.regrets.as_chunks_mut().0[decision.sequences()];
                let strategy = &mut self.strategy.as_chunks_mut().0[decision.sequences()];
                // A known length lets the compiler unroll the loops.
                match values.len() {
                    2 => decide(
                        isa,
                        &mut values[..2],
                        &mut regrets[..2],
                        &mut strategy[..2],
                        discount,
                    ),
                    3 => decide(
                        isa,
                        &mut values[..3],
                        &mut regrets[..3],
                        &mut strategy[..3],
                        discount,
                    ),
                    _ => decide(isa, values, regrets, strategy, discount),
                }
            },
        );
    }

    /// Adds the recent sums to the average, once that has been scaled by `factor`.
    pub fn flush(&mut self, factor: f64) {
        for (sum, recent) in self.average.iter_mut().zip(floats_mut(&mut self.recent)) {
            *sum = factor * (*sum + f64::from(std::mem::take(recent)));
        }
    }

    /// The average as of the last flush. Where a hand never comes, it plays as it does now.
    pub fn average(&self, own: &Player) -> Vec<Block> {
        normalised(own, &self.average, &self.strategy)
    }
}

/// Updates one decision and clears its `values`. Returns a blend of its value before and after, so
/// that the decisions before it see the change an iteration early.
#[inline(always)]
fn decide<I: Isa, const WIDTH: usize>(
    isa: I,
    values: &mut [[Block; WIDTH]],
    regrets: &mut [[Block; WIDTH]],
    strategy: &mut [[Block; WIDTH]],
    discount: f32,
) -> [Block; WIDTH] {
    let mut blended = [ZERO; WIDTH];
    for (at, blended) in blended.iter_mut().enumerate() {
        let (mut value, mut total, mut gain) = (ZERO, ZERO, ZERO);
        for (action, share) in values.iter().zip(&*strategy) {
            value = isa.mul_add(action[at], share[at], value);
        }
        for ((action, regret), share) in values.iter_mut().zip(&mut *regrets).zip(&*strategy) {
            let (action, regret, share) = (&mut action[at], &mut regret[at], share[at]);
            let instant = isa.sub(*action, value);
            let kept = isa.mul(*regret, isa.splat(discount));
            *regret = isa.max(isa.mul_add(instant, isa.splat(REGRET_UNIT), kept), ZERO);
            let predicted =
                isa.mul_add(instant, isa.splat(PREDICTION as f32 * REGRET_UNIT), *regret);
            let predicted = isa.max(predicted, ZERO);
            *action = isa.mul_add(predicted, predicted, isa.mul(share, isa.splat(INERTIA)));
            (total, gain) = (isa.add(total, *action), isa.mul_add(*action, instant, gain));
        }
        let scale = isa.div(isa.splat(1.0), total);
        for (score, share) in values.iter_mut().zip(&mut *strategy) {
            // A share that fades would become denormal, and so slow.
            let score = std::mem::take(&mut score[at]);
            let shift = isa.splat(2e-12);
            share[at] = isa.sub(isa.add(isa.mul(score, scale), shift), shift);
        }
        *blended = isa.mul_add(isa.mul(gain, scale), isa.splat(0.5), value);
    }
    blended
}

/// Each hand's probabilities in proportion to `weights`, or those of `otherwise` if it has none.
fn normalised(own: &Player, weights: &[f64], otherwise: &[Block]) -> Vec<Block> {
    let (mut strategy, weights) = (otherwise.to_vec(), weights.as_chunks::<LANES>().0);
    for blocks in own.columns() {
        let mut totals = [0.0; LANES];
        for block in blocks.clone() {
            totals = std::array::from_fn(|hand| totals[hand] + weights[block][hand]);
        }
        let scales = totals.map(f64::recip);
        for block in blocks {
            strategy[block].0 = std::array::from_fn(|hand| {
                if totals[hand] > 1e-200 {
                    (weights[block][hand] * scales[hand]) as f32
                } else {
                    strategy[block].0[hand]
                }
            });
        }
    }
    strategy
}

/// Whether each hand has a distribution at each decision.
pub fn is_strategy(own: &Player, strategy: &[Block]) -> bool {
    let sums_to_one = |blocks: StepBy<Range<usize>>, hand: usize| {
        (blocks.map(|block| strategy[block].0[hand]).sum::<f32>() - 1.0).abs() < 1e-3
    };
    strategy.len() == own.blocks()
        && floats(strategy).iter().all(|&share| share >= 0.0)
        && own.columns().all(|blocks| (0..LANES).all(|hand| sums_to_one(blocks.clone(), hand)))
}
