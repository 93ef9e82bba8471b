//! Counts the iterations of the epochs, and gives each its discounts and its weights.

use serde::{Deserialize, Serialize};

use super::tuning;
use crate::solve::simd::squared::{self, GAMMA};

#[derive(Clone, Serialize, Deserialize)]
pub struct Steps {
    iterations: u64,
    /// The iterations left in this epoch. Between two epochs it is 0.
    left: u64,
    /// The iterations that the averages count as, and the weight of the last of them.
    span: f64,
    weight: f64,
}

/// One iteration. Its arrays have an entry for each kind of play.
pub struct Step {
    pub number: u64,
    pub discounts: [f32; 2],
    /// The weights in the averages.
    pub weights: [f32; 2],
}

impl Default for Steps {
    fn default() -> Self {
        Self { iterations: 0, left: 0, span: 0.0, weight: 1.0 }
    }
}

impl Steps {
    /// As if there had been so many, and at least one.
    pub fn after(iterations: u64) -> Self {
        Self {
            iterations: iterations.max(1),
            span: (iterations / 4).max(1) as f64,
            ..Self::default()
        }
    }

    /// What all iterations so far weigh in the averages, between two epochs.
    pub fn total_weight(&self) -> f64 {
        self.span / f64::from(GAMMA + 1)
    }

    pub fn iterations(&self) -> u64 {
        self.iterations
    }

    pub fn is_between_epochs(&self) -> bool {
        self.left == 0
    }

    /// Whether the figures from a file can be used.
    pub fn is_sound(&self) -> bool {
        (0.0..1e15).contains(&self.span)
            && (1.0..1e15).contains(&self.weight)
            && self.iterations < 1 << 60
    }

    /// The iterations left in this epoch, or else those of the next, which has at least `shortest`.
    pub fn epoch_length(&self, shortest: f64) -> u64 {
        match (self.left, self.iterations) {
            (0, 0) => 1,
            // While a tree does not grow, its reviews become rarer.
            (0, _) => shortest.max(self.span / 5.0) as u64,
            (left, _) => left,
        }
    }

    /// At most `most` of the iterations that are `left` in the epoch, and at least one.
    pub fn take(&mut self, left: u64, most: u64, has_grown: bool) -> Vec<Step> {
        self.left = left;
        (0..most.clamp(1, left)).map(|_| self.next(has_grown)).collect()
    }

    fn next(&mut self, has_grown: bool) -> Step {
        (self.iterations, self.left, self.span) =
            (self.iterations + 1, self.left - 1, self.span + 1.0);
        if self.span >= 2.0 {
            self.weight *= (self.span / (self.span - 1.0)).powi(GAMMA);
        }
        let averages_responses = self.left.is_multiple_of(tuning::UNPLAYED_STRIDE);
        // The first iterations are discounted enough as it is.
        let pace = f64::from(has_grown) / (self.iterations as f64 + 50.0);
        let discount = |forgetting: f64| {
            (squared::discount(self.iterations) * (1.0 - forgetting * pace)) as f32
        };
        Step {
            number: self.iterations,
            discounts: tuning::FORGETTING.map(discount),
            weights: [self.weight as f32, averages_responses.into()],
        }
    }

    /// Returns the factor by which the averages must now be scaled. After growth, given the length
    /// of the `shortest` epoch, they count as only a few epochs, so that new iterations soon
    /// outweigh them.
    pub fn end_epoch(&mut self, shortest: Option<f64>) -> f32 {
        if let Some(shortest) = shortest {
            self.span = self.span.min(tuning::SPAN_AFTER_GROWTH * shortest);
        }
        std::mem::replace(&mut self.weight, 1.0).recip() as f32
    }
}
