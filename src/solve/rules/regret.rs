//! The published rules that match regrets.

use super::{Set, UpdateRule};

/// The factor t^exponent / (t^exponent + 1).
fn discount(iteration: u64, exponent: f64) -> f64 {
    1.0 / (1.0 + (iteration as f64).powf(-exponent))
}

/// CFR (Zinkevich and others, 2007). With exponents α and β it is discounted CFR (Brown and
/// Sandholm, 2019).
#[derive(Clone)]
pub(crate) struct Discounted {
    exponents: Option<[f64; 2]>,
    /// What is kept of a positive regret, and of a negative one.
    kept: [f64; 2],
}

impl Discounted {
    pub fn new(exponents: Option<[f64; 2]>) -> Self {
        Self { exponents, kept: [1.0; 2] }
    }
}

impl UpdateRule for Discounted {
    fn begin(&mut self, iteration: u64) {
        if let Some(exponents) = self.exponents {
            self.kept = exponents.map(|exponent| discount(iteration, exponent));
        }
    }

    #[inline(always)]
    fn update(&self, mut set: Set) -> f64 {
        let value = set.value();
        for action in 0..set.actions() {
            let sum = set.regrets[action] + (set.values[action] - value);
            set.regrets[action] = sum * if sum > 0.0 { self.kept[0] } else { self.kept[1] };
            set.strategy[action] = set.regrets[action];
        }
        set.normalise();
        value
    }
}

/// The rules that forget negative regret. With r the instantaneous regret, they set
/// R ← [R·d(t − 1) + r]⁺, and play in proportion to [R·d(t) + prediction·r]⁺.
///
/// | Rule | d | Prediction |
/// |---|---|---|
/// | CFR+ (Tammelin, 2014) | 1 | 0 |
/// | PCFR+ (Farina, Kroer and Sandholm, 2021) | 1 | 1 |
/// | SAPCFR+ (arXiv 2503.12770) | 1 | 1/3 |
/// | DCFR+ and PDCFR+ (arXiv 2404.13891) | t^α / (t^α + 1) | 0 and 1 |
#[derive(Clone)]
pub(crate) struct Clipped {
    alpha: Option<f64>,
    prediction: f64,
    /// d(t − 1) and d(t).
    kept: [f64; 2],
}

impl Clipped {
    pub fn new(alpha: Option<f64>, prediction: f64) -> Self {
        Self { alpha, prediction, kept: [1.0; 2] }
    }
}

impl UpdateRule for Clipped {
    fn begin(&mut self, iteration: u64) {
        if let Some(alpha) = self.alpha {
            self.kept = [iteration - 1, iteration].map(|iteration| discount(iteration, alpha));
        }
    }

    #[inline(always)]
    fn update(&self, mut set: Set) -> f64 {
        let value = set.value();
        for action in 0..set.actions() {
            let instant = set.values[action] - value;
            set.regrets[action] = (set.regrets[action] * self.kept[0] + instant).max(0.0);
            set.strategy[action] = set.regrets[action] * self.kept[1] + self.prediction * instant;
        }
        set.normalise();
        value
    }
}
