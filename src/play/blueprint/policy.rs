//! The blueprint's mix and values at one turn, for all hands.

use pulp::{Arch, Simd, WithSimd};

use super::choices::{Choice, Choices};
use super::features;
use super::network::{Activations, Gradient, HAND, Inputs, OUT};
use super::stakes::{MAX_GROUPS, Stakes};
use crate::game::public::Cursor;
use crate::play::beliefs::Beliefs;

/// The network's outputs are near 1, and logits must reach further.
const LOGIT_SCALE: f32 = 4.0;
/// The most rows of one turn that the gradient goes back through.
const LEARNED_ROWS: f32 = 48.0;
/// The logit of a choice that a hand does not have.
pub(super) const NEVER: f32 = -1e4;

/// The tables here have a row of hands for each choice.
pub(super) struct Policy<'g> {
    pub choices: Choices<'g>,
    pub hands: usize,
    /// Less the highest of each hand.
    pub logits: Vec<f32>,
    pub probabilities: Vec<f32>,
    inputs: Inputs,
    of_hands: Vec<[f32; HAND]>,
    layers: Activations,
}

impl<'g> Policy<'g> {
    /// `None` if the turn is not one of a bidding game.
    pub fn new(
        weights: &[f32],
        cursor: &mut dyn Cursor<'g>,
        stakes: &Stakes,
        beliefs: &Beliefs,
    ) -> Option<Self> {
        let choices = Choices::read(cursor, stakes, beliefs)?;
        let inputs = features::inputs(&choices, stakes, beliefs);
        let of_hands = features::of_hands(&choices, beliefs);
        let layers = inputs.forward(weights);
        let (hands, logits, probabilities) = (of_hands.len(), Vec::new(), Vec::new());
        let mut policy = Self { choices, hands, logits, probabilities, inputs, of_hands, layers };
        policy.logits = policy.by_hand(0, LOGIT_SCALE, NEVER);
        policy.probabilities = softmax(&mut policy.logits, hands);
        Some(policy)
    }

    /// The scaled payoff that each choice is expected to bring.
    pub fn values(&self) -> Vec<f32> {
        self.by_hand(HAND, 1.0, 0.0)
    }

    pub fn row<'t>(&self, table: &'t [f32], choice: usize) -> &'t [f32] {
        &table[choice * self.hands..][..self.hands]
    }

    fn by_hand(&self, first_output: usize, scale: f32, absent: f32) -> Vec<f32> {
        let mut table = Vec::with_capacity(self.choices.list.len() * self.hands);
        let mut layers = self.layers.out.iter();
        for choice in &self.choices.list {
            let mut weights = [[absent, 0.0, 0.0, 0.0]; MAX_GROUPS];
            for (group, layer) in kept(choice).zip(&mut layers) {
                weights[group] = std::array::from_fn(|at| scale * layer[first_output + at]);
            }
            table.extend(choice.group_of.iter().zip(&self.of_hands).map(|(&group, hand)| {
                let by = &weights[usize::from(group)];
                (by[0] + by[1] * hand[1]) + (by[2] * hand[2] + by[3] * hand[3])
            }));
        }
        table
    }

    /// Adds the gradient of the logits and the values, each times its entry in these tables. `lot` is
    /// a random number from 0 to 1.
    pub fn learn(&self, lot: f32, [logits, values]: [&[f32]; 2], gradient: &mut Gradient) {
        let mut errors = Vec::with_capacity(self.inputs.rows.len());
        for (index, choice) in self.choices.list.iter().enumerate() {
            let mut sums = [[[0.0; HAND]; 2]; MAX_GROUPS];
            for (head, table) in [logits, values].into_iter().enumerate() {
                let row = self.row(table, index);
                if row.iter().all(|&error| error == 0.0) {
                    continue;
                }
                for ((&group, hand), error) in choice.group_of.iter().zip(&self.of_hands).zip(row) {
                    let sum = &mut sums[usize::from(group)][head];
                    *sum = std::array::from_fn(|at| sum[at] + error * hand[at]);
                }
            }
            errors.extend(kept(choice).map(|group| -> [f32; OUT] {
                let [logit, value] = sums[group];
                std::array::from_fn(|at| match at < HAND {
                    true => LOGIT_SCALE * logit[at],
                    false => value[at - HAND],
                })
            }));
        }
        self.inputs.backward(&self.layers, &thinned(errors, lot), gradient);
    }
}

/// Most rows have hardly any error. Those are drawn by lot, with weights that make up for it.
fn thinned(errors: Vec<[f32; OUT]>, lot: f32) -> Vec<(usize, [f32; OUT])> {
    let size = |error: &[f32; OUT]| error.iter().map(|part| part.abs()).sum::<f32>();
    let least = errors.iter().map(size).sum::<f32>() / LEARNED_ROWS + f32::MIN_POSITIVE;
    let mut left = lot * least;
    let drawn = errors.into_iter().enumerate().filter_map(|(row, error)| {
        let size = size(&error);
        left -= size.min(least);
        (left < 0.0).then(|| {
            left += least;
            (row, error.map(|part| part * (least / size).max(1.0)))
        })
    });
    drawn.collect()
}

fn kept<'c>(choice: &'c Choice) -> impl Iterator<Item = usize> + 'c {
    (0..choice.groups.len()).filter(|&group| choice.groups[group].is_kept)
}

/// The probabilities of a table of logits, from which it takes each hand's highest.
pub(super) fn softmax(logits: &mut [f32], hands: usize) -> Vec<f32> {
    Arch::new().dispatch(Softmax { logits, hands })
}

struct Softmax<'a> {
    logits: &'a mut [f32],
    hands: usize,
}

impl WithSimd for Softmax<'_> {
    type Output = Vec<f32>;

    #[inline(always)]
    fn with_simd<S: Simd>(self, _: S) -> Vec<f32> {
        let Self { logits, hands } = self;
        let (mut highest, mut totals) = (vec![f32::MIN; hands], vec![0.0; hands]);
        for row in logits.chunks_exact(hands) {
            for (highest, &logit) in highest.iter_mut().zip(row) {
                *highest = if logit > *highest { logit } else { *highest };
            }
        }
        let mut shares = vec![0.0; logits.len()];
        for (row, shares) in logits.chunks_exact_mut(hands).zip(shares.chunks_exact_mut(hands)) {
            let pairs = row.iter_mut().zip(shares).zip(highest.iter().zip(&mut totals));
            for ((logit, share), (highest, total)) in pairs {
                *logit -= highest;
                *share = exponential(*logit);
                *total += *share;
            }
        }
        for row in shares.chunks_exact_mut(hands) {
            for (share, total) in row.iter_mut().zip(&totals) {
                *share /= total;
            }
        }
        shares
    }
}

/// Close to `e^x` for `x` from -20 to 0, and 0 below. Unlike the system's, it fills vectors.
#[inline(always)]
fn exponential(x: f32) -> f32 {
    let small = if x > -20.0 { x / 64.0 } else { 0.0 };
    let mut power = 1.0 + small * (1.0 + small * (0.5 + small / 6.0));
    for _ in 0..6 {
        power *= power;
    }
    if x > -20.0 { power } else { 0.0 }
}
