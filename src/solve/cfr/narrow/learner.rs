//! The iterations, and the best responses to their average.

use serde::{Deserialize, Serialize};

use super::form::{Decision, Ending, Form, Player};
use crate::solve::cfr::public::simd::vector::{Block, Isa, LANES, ZERO, floats, floats_mut};
use crate::solve::cfr::rule::Lanes;
use crate::solve::tuning::NEW_VALUE_SHARE;
use crate::solve::tuning::narrow as tuning;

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
        Self { reach: vec![own.prior; own.sequences], played: vec![0; own.sequences + 1], count: 0 }
    }

    /// Makes this the plan of `strategy`, and adds it to `sums` with this weight.
    #[inline(always)]
    fn follow<I: Isa>(
        &mut self,
        isa: I,
        own: &Player,
        strategy: &[Block],
        sums: &mut [Block],
        weight: f32,
    ) {
        let (mut next, mut count) = (0, 1);
        let (reach, played) = (&mut self.reach[..strategy.len()], &mut self.played[..]);
        let sums = &mut sums[..strategy.len()];
        while next < count {
            let above = reach[played[next] as usize];
            for decision in own.after_own.of(played[next] as usize) {
                for sequence in decision.sequences() {
                    let after = isa.mul(above, strategy[sequence]);
                    let is_played = isa.sub(after, isa.splat(NEGLIGIBLE).1);
                    reach[sequence] = isa.if_positive(is_played, after, ZERO);
                    sums[sequence] =
                        isa.mul_add(reach[sequence], isa.splat(weight).1, sums[sequence]);
                    played[count] = sequence as u32;
                    count += usize::from(isa.any_positive(is_played));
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
fn sweep<I: Isa>(
    isa: I,
    (form, player): (&Form, usize),
    other: &Plan,
    values: &mut [Block],
    mut decide: impl FnMut(Decision, &mut [Block]) -> Block,
) -> Block {
    let (own, has_few) = (&form.players[player], form.players[1 - player].hands <= 6);
    for &played in other.played[..other.count].iter().rev() {
        let reach = &other.reach[played as usize].0;
        for &Ending { sequence, matrix } in own.endings.of(played as usize) {
            let rows = &form.matrices[matrix as usize];
            // Two sums halve the chain of additions that wait for each other.
            let mut halves = [values[sequence as usize], ZERO];
            for hand in 0..LANES {
                if hand == 6 && has_few {
                    break;
                }
                halves[hand % 2] =
                    isa.mul_add(rows[hand], isa.splat(reach[hand]).1, halves[hand % 2]);
            }
            values[sequence as usize] = isa.add(halves[0], halves[1]);
        }
        for &decision in own.after_other.of(played as usize).iter().rev() {
            let value = decide(decision, &mut values[decision.sequences()]);
            values[decision.parent as usize] = isa.add(values[decision.parent as usize], value);
        }
    }
    std::mem::take(&mut values[0])
}

/// What `player` gets by a best response to `strategy`. `plan` is the opponent's, and is
/// overwritten.
#[inline(always)]
pub fn best_response<I: Isa>(
    isa: I,
    (form, player): (&Form, usize),
    strategy: &[Block],
    plan: &mut Plan,
    values: &mut [Block],
) -> f64 {
    plan.follow(isa, &form.players[1 - player], strategy, values, 0.0);
    let best = sweep(
        isa,
        (form, player),
        plan,
        values,
        #[inline(always)]
        |_, values| {
            let mut best = values[0];
            for value in values {
                best = isa.max(best, std::mem::take(value));
            }
            best
        },
    );
    best.0.iter().zip(form.players[player].prior.0).map(|(&a, b)| f64::from(a) * f64::from(b)).sum()
}

impl Learner {
    /// Each hand takes its actions in proportion to `weight`.
    pub fn new(own: &Player, mut weight: impl FnMut() -> f64) -> Self {
        let (zeros, numbers) = (vec![ZERO; own.sequences], own.sequences * LANES);
        let weights: Vec<f64> = (0..numbers).map(|_| weight()).collect();
        let strategy = normalised(own, &weights, &zeros);
        Self { regrets: zeros.clone(), strategy, recent: zeros, average: vec![0.0; numbers] }
    }

    /// Checks that a learner from a file can go on.
    pub fn fits(&self, own: &Player) -> bool {
        [self.regrets.len(), self.recent.len()] == [own.sequences; 2]
            && self.average.len() == own.sequences * LANES
            && is_strategy(own, &self.strategy)
            && floats(&self.regrets).iter().all(|regret| (0.0..1e17).contains(regret))
            && floats(&self.recent).iter().all(|sum| (0.0..1e30).contains(sum))
            && self.average.iter().all(|sum| (0.0..1e300).contains(sum))
    }

    /// Makes `plan` that of the present strategy, and adds it to the average with this weight.
    #[inline(always)]
    pub fn play<I: Isa>(&mut self, isa: I, own: &Player, plan: &mut Plan, weight: f32) {
        plan.follow(isa, own, &self.strategy, &mut self.recent, weight);
    }

    /// Updates the decisions that the opponent's plan leads to. A positive regret is discounted.
    #[inline(always)]
    pub fn update<I: Isa>(
        &mut self,
        isa: I,
        seat: (&Form, usize),
        other: &Plan,
        discount: f32,
        values: &mut [Block],
    ) {
        sweep(
            isa,
            seat,
            other,
            values,
            #[inline(always)]
            |decision, values| {
                let regrets = &mut self.regrets[decision.sequences()];
                let strategy = &mut self.strategy[decision.sequences()];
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
fn decide<I: Isa>(
    isa: I,
    values: &mut [Block],
    regrets: &mut [Block],
    strategy: &mut [Block],
    discount: f32,
) -> Block {
    let (mut value, mut total, mut gain) = (ZERO, ZERO, ZERO);
    for (&action, &share) in values.iter().zip(&*strategy) {
        value = isa.mul_add(action, share, value);
    }
    for ((action, regret), &share) in values.iter_mut().zip(regrets).zip(&*strategy) {
        let instant = isa.sub(*action, value);
        let kept = isa.mul(*regret, isa.splat(discount).1);
        *regret = isa.max(isa.mul_add(instant, isa.splat(REGRET_UNIT).1, kept), ZERO);
        let predicted =
            isa.mul_add(instant, isa.splat(tuning::PREDICTION * REGRET_UNIT).1, *regret);
        let predicted = isa.max(predicted, ZERO);
        *action = isa.mul_add(predicted, predicted, isa.mul(share, isa.splat(INERTIA).1));
        (total, gain) = (isa.add(total, *action), isa.mul_add(*action, instant, gain));
    }
    let scale = isa.div(isa.splat(1.0).1, total);
    for (score, share) in values.iter_mut().zip(strategy) {
        // A share that fades would become denormal, and so slow.
        *share = isa.of(isa.mul(std::mem::take(score), scale)).without_denormals().1;
    }
    isa.mul_add(isa.mul(gain, scale), isa.splat(NEW_VALUE_SHARE).1, value)
}

/// Each hand's probabilities in proportion to `weights`, or those of `otherwise` if it has none.
fn normalised(own: &Player, weights: &[f64], otherwise: &[Block]) -> Vec<Block> {
    let (mut strategy, weights) = (otherwise.to_vec(), weights.as_chunks::<LANES>().0);
    for decision in own.after_own.all() {
        let mut totals = [0.0; LANES];
        for row in &weights[decision.sequences()] {
            totals = std::array::from_fn(|hand| totals[hand] + row[hand]);
        }
        let scales = totals.map(f64::recip);
        for (shares, row) in
            strategy[decision.sequences()].iter_mut().zip(&weights[decision.sequences()])
        {
            shares.0 = std::array::from_fn(|hand| {
                if totals[hand] > 1e-200 {
                    (row[hand] * scales[hand]) as f32
                } else {
                    shares.0[hand]
                }
            });
        }
    }
    strategy
}

/// Whether each hand has a distribution at each decision.
pub fn is_strategy(own: &Player, strategy: &[Block]) -> bool {
    let sums_to_one = |decision: &Decision, hand: usize| {
        let shares = strategy[decision.sequences()].iter().map(|shares| shares.0[hand]);
        (shares.sum::<f32>() - 1.0).abs() < 1e-3
    };
    strategy.len() == own.sequences
        && floats(strategy).iter().all(|&share| share >= 0.0)
        && own.after_own.all().iter().all(|one| (0..LANES).all(|hand| sums_to_one(one, hand)))
}
