//! The blueprint's decision at a turn, and its improvement by rollouts where there is time.

use std::time::{Duration, Instant};

use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::Blueprint;
use super::choices::{Kind, values_if_challenged};
use super::policy::{NEVER, Policy, softmax};
use super::rollout::Rollout;
use super::stakes::Stakes;
use crate::game::public::{Cursor, Step};
use crate::game::walk::pick;
use crate::play::beliefs::{Beliefs, INFORMED};
use crate::play::mix::Mix;

/// A hand drops the choices that are less likely than this share of its likeliest. They are there
/// for the sake of the fit.
const NOISE: f32 = 0.03;
/// In thinking, a gain of this scaled payoff over the network's own estimate makes a choice `e`
/// times likelier. Less follows the rollouts further from the blueprint.
const PULL: f32 = 0.08;
/// The network's estimate counts as so many rollouts.
const TRUST: f32 = 12.0;
/// The rollouts between two updates of the mix.
const SWEEP: usize = 16;

/// The blueprint at one turn.
pub(in crate::play) struct Bidder<'a, 'g> {
    pub blueprint: &'a Blueprint,
    pub stakes: &'a Stakes,
    pub beliefs: &'a Beliefs,
    pub cursor: &'a mut dyn Cursor<'g>,
}

impl<'g> Bidder<'_, 'g> {
    fn policy(&mut self) -> Option<Policy<'g>> {
        Policy::new(&self.blueprint.weights, self.cursor, self.stakes, self.beliefs)
    }

    /// The mix; and if there is time to `think`, the value of each choice with each hand. `None` if
    /// the turn is not one of a bidding game.
    pub fn decide(&mut self, think: Duration) -> Option<(Mix, Vec<f32>)> {
        let mut policy = self.policy()?;
        let values = if think.is_zero() { Vec::new() } else { self.think(&mut policy, think) };
        let (least, hands) = (NOISE.ln(), policy.hands);
        policy
            .logits
            .iter_mut()
            .for_each(|logit| *logit = if *logit < least { NEVER } else { *logit });
        let shares = softmax(&mut policy.logits, hands);
        let mut totals = vec![0.0; hands];
        for row in shares.chunks_exact(hands) {
            totals.iter_mut().zip(row).for_each(|(total, &share)| *total += f64::from(share));
        }
        let rows =
            policy.choices.list.iter().zip(shares.chunks_exact(hands)).map(|(choice, row)| {
                (
                    choice.action,
                    row.iter().zip(&totals).map(|(&share, total)| f64::from(share) / total),
                )
            });
        Some((Mix::of_rows(policy.choices.mover, rows), values))
    }

    /// The estimated payoff of `actions` with `hand`. `thought` holds the values of [`Self::decide`].
    pub fn values(&mut self, hand: usize, actions: &[Step], thought: &[f32]) -> Option<Vec<f64>> {
        let policy = self.policy()?;
        let learned = if thought.is_empty() { policy.values() } else { thought.to_vec() };
        let at_once = values_if_challenged(self.cursor, self.stakes, self.beliefs, hand, actions);
        let (list, mover) = (&policy.choices.list, policy.choices.mover);
        let (lowest, highest) = self.stakes.bounds(mover);
        let entry = |index: usize| index * policy.hands + hand;
        let is_weighed = |&index: &usize| policy.logits[entry(index)] > NEVER / 2.0;
        let first = Some(0).filter(is_weighed).map_or(highest, |first| learned[entry(first)]);
        let value = |(&action, at_once): (&Step, Option<f32>)| {
            let value = match list.iter().position(|choice| choice.action == action) {
                Some(index) if list[index].kind == Kind::Ending => at_once?,
                Some(index) if is_weighed(&index) => learned[entry(index)].clamp(lowest, highest),
                // A claim is left out if it is hopeless, or just as safe as the first.
                _ => at_once?.min(first),
            };
            Some(self.stakes.unscaled(mover, value))
        };
        actions.iter().zip(at_once).map(value).collect()
    }

    /// What each hand expects if it keeps to its mix, but for the choices that end the game.
    pub fn values_of_going_on(&mut self) -> Option<Vec<f64>> {
        let policy = self.policy()?;
        let (values, hands) = (policy.values(), policy.hands);
        let (mut sums, mut totals) = (vec![0.0; hands], vec![0.0; hands]);
        for (index, choice) in policy.choices.list.iter().enumerate() {
            for (hand, at) in (index * hands..).take(hands).enumerate() {
                let weight =
                    if choice.kind == Kind::Ending { 0.0 } else { policy.probabilities[at] };
                (sums[hand], totals[hand]) =
                    (sums[hand] + weight * values[at], totals[hand] + weight);
            }
        }
        let mean = |(sum, total): (f32, f32)| match total > 0.0 {
            true => self.stakes.unscaled(policy.choices.mover, sum / total),
            false => f64::MIN,
        };
        Some(sums.into_iter().zip(totals).map(mean).collect())
    }

    /// Moves the mix towards the choices that do better in rollouts than the network expects, while
    /// the others read the moved mix. It stays near the blueprint, as in piKL (arXiv 2112.07544).
    fn think(&mut self, policy: &mut Policy, time: Duration) -> Vec<f32> {
        let (started, hands, mover) = (Instant::now(), policy.hands, policy.choices.mover);
        let (first, expected) = (policy.logits.clone(), policy.values());
        let (mut values, mut logits) = (expected.clone(), first.clone());
        let (mut counts, mut ranges) =
            (vec![0.0f32; policy.choices.list.len()], self.beliefs.ranges(INFORMED));
        let mut rollout = Rollout {
            weights: &self.blueprint.weights,
            stakes: self.stakes,
            cursor: self.cursor,
            styles: &vec![None; self.stakes.seats()],
            valued: &[mover],
            random: &mut ChaCha8Rng::seed_from_u64(0),
            lesson: None,
        };
        while started.elapsed() < time {
            let interest = |row: &[f32]| {
                let frequency: f64 =
                    row.iter().zip(&ranges[mover]).map(|(&p, q)| f64::from(p) * q).sum();
                frequency.sqrt()
            };
            let interest: Vec<f64> =
                policy.probabilities.chunks_exact(hands).map(interest).collect();
            let total: f64 = interest.iter().sum();
            for _ in (0..SWEEP).take_while(|_| started.elapsed() < time) {
                let choice = pick(interest.iter().copied(), total * rollout.random.random::<f64>());
                let played = (choice, &policy.probabilities[..]);
                let seen = rollout.after(policy, played, self.beliefs, &mut ranges, 1.0).remove(0);
                counts[choice] += 1.0;
                for (at, seen) in (choice * hands..).zip(seen) {
                    values[at] += (seen - values[at]) / (counts[choice] + TRUST);
                    logits[at] = first[at] + (values[at] - expected[at]) / PULL;
                }
            }
            policy.logits.copy_from_slice(&logits);
            policy.probabilities = softmax(&mut policy.logits, hands);
        }
        values
    }
}
