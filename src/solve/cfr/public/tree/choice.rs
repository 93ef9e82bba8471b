//! How a player gets a hand: from chance, or by a secret choice that CFR learns like any decision.

use serde::{Deserialize, Serialize};

use crate::game::public::Hands;
use crate::solve::cfr::public::simd::vector::{Block, floats, padded};
use crate::solve::cfr::rule::Coefficients;
use crate::tree::normalise;

/// For a dealt hand, `strategy` is the prior and the rest is empty.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Choice {
    strategy: Vec<f64>,
    regrets: Vec<f64>,
    average: Vec<f64>,
}

impl Choice {
    /// A choice begins in proportion to the weights that `weight` gives.
    pub fn new(hands: Hands, weight: impl FnMut() -> f64) -> Self {
        match hands {
            Hands::Dealt(prior) => Self { strategy: prior.to_vec(), ..Self::default() },
            Hands::Chosen(count) => {
                let mut strategy: Vec<f64> = std::iter::repeat_with(weight).take(count).collect();
                normalise(&mut strategy);
                Self { strategy, regrets: vec![0.0; count], average: vec![0.0; count] }
            }
        }
    }

    pub fn fits(&self, hands: Hands) -> bool {
        let lengths = |own: &Self| [own.strategy.len(), own.regrets.len(), own.average.len()];
        let is_weight = |weight: &f64| (0.0..1e300).contains(weight);
        let is_distribution = match hands {
            Hands::Dealt(prior) => {
                self.strategy.iter().zip(prior).all(|(a, b)| (a - b).abs() <= 1e-12)
            }
            Hands::Chosen(_) => (self.strategy.iter().sum::<f64>() - 1.0).abs() < 1e-9,
        };
        lengths(self) == lengths(&Self::new(hands, || 1.0))
            && is_distribution
            && self.strategy.iter().chain(&self.average).all(is_weight)
            && self.regrets.iter().all(|regret| regret.is_finite())
    }

    pub fn is_chosen(&self) -> bool {
        !self.regrets.is_empty()
    }

    /// The present probability of each hand.
    pub fn reach(&self) -> Vec<Block> {
        padded(self.strategy.iter().copied())
    }

    /// The probability of each hand on average.
    pub fn probabilities(&self) -> Vec<f64> {
        if !self.average.iter().any(|&weight| weight > 0.0) {
            return self.strategy.clone();
        }
        let mut probabilities = self.average.clone();
        normalise(&mut probabilities);
        probabilities
    }

    /// Learns from what each hand wins, and adds the new strategy to the average.
    pub fn update(&mut self, step: &Coefficients<f64>, weight: f64, values: &[Block]) {
        let values: Vec<f64> =
            floats(values)[..self.regrets.len()].iter().map(|&value| value.into()).collect();
        step.update_set(&values, &mut self.regrets, &mut self.strategy);
        self.average.iter_mut().zip(&self.strategy).for_each(|(sum, p)| *sum += weight * p);
    }

    pub fn scale_average(&mut self, factor: f64) {
        self.average.iter_mut().for_each(|sum| *sum *= factor);
    }
}
