//! The secret choice of a hand, before the public play. Each hand is a row of one block.

use serde::{Deserialize, Serialize};

use crate::solve::simd::vector::{Block, LANES, Portable, ZERO, floats, padded};
use crate::solve::simd::{rows, squared};

/// Its arrays have an entry for each kind of play.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Choice {
    pub regrets: [Vec<Block>; 2],
    pub averages: [Vec<Block>; 2],
}

impl Choice {
    /// At first each hand is chosen in proportion to its weight.
    pub fn new(weights: &[f64], regret: f32) -> Self {
        let rows = |of: &dyn Fn(f32) -> f32| {
            weights.iter().map(|&weight| Block([of(weight as f32); LANES])).collect::<Vec<_>>()
        };
        let regrets = rows(&|weight| regret * weight.sqrt());
        let averages = rows(&|weight| 1e-6 * weight);
        Self { regrets: [regrets.clone(), regrets], averages: [averages.clone(), averages] }
    }

    /// Checks a choice from a file.
    pub fn fits(&self, hands: usize) -> bool {
        let is_sound = |rows: &Vec<Block>| {
            rows.len() == hands
                && floats(rows).iter().all(|weight| (0.0..1e18).contains(weight))
                && (hands == 0 || rows.iter().any(|row| row.0[0] > 0.0))
        };
        self.regrets.iter().chain(&self.averages).all(is_sound)
    }

    pub fn average(&self, play: usize) -> Vec<f64> {
        shares(self.averages[play].iter().map(|row| f64::from(row.0[0])))
    }

    /// The present probability of each hand.
    pub fn mix(&self, play: usize) -> Vec<f64> {
        shares(self.regrets[play].iter().map(|row| f64::from(row.0[0]).powi(2)))
    }

    /// The same as a row. It is added to the average with this weight.
    pub fn play(&mut self, play: usize, weight: f32) -> Vec<Block> {
        let mix = self.mix(play);
        for (sum, &share) in self.averages[play].iter_mut().zip(&mix) {
            *sum = Block([sum.0[0] + weight * share as f32; LANES]);
        }
        padded(mix.into_iter())
    }

    pub fn update(&mut self, play: usize, values: &[Block], discount: f32) {
        let hands = self.regrets[play].len();
        let rows: Vec<Block> = floats(values)[..hands].iter().map(|&x| Block([x; LANES])).collect();
        squared::update(Portable, &mut self.regrets[play], &rows, discount, &mut [ZERO]);
    }

    pub fn rescale(&mut self, factors: [f32; 2]) {
        for (averages, factor) in self.averages.iter_mut().zip(factors) {
            rows::rescale(Portable, averages, factor);
            rows::keep_positive(Portable, averages, 1);
        }
    }
}

fn shares(weights: impl Iterator<Item = f64> + Clone) -> Vec<f64> {
    let total: f64 = weights.clone().sum();
    weights.map(|weight| weight / total).collect()
}
