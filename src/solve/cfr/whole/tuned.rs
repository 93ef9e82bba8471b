//! The rules of `auto`, which keep to no paper.

use crate::solve::cfr::rule::{Coefficients, Rule};
use crate::solve::rules::{Scheme, Set, UpdateRule};
use crate::solve::tuning::NEW_VALUE_SHARE;
use crate::solve::tuning::flat::{ALPHA, GAMMA, KEPT_NEGATIVE, PREDICTION};

/// A [`Rule`], with the average of the strategies after each update.
#[derive(Clone)]
pub(super) struct Classic(Rule, Coefficients<f64>);

impl Classic {
    pub fn new(rule: Rule) -> Self {
        Self(rule, rule.step(1))
    }
}

impl UpdateRule for Classic {
    fn scheme(&self) -> Scheme {
        Scheme { averages_next: true, ..Scheme::new() }
    }

    fn begin(&mut self, iteration: u64) {
        self.1 = self.0.step(iteration);
    }

    fn weight(&self, iteration: u64) -> f64 {
        self.0.weight(iteration)
    }

    #[inline(always)]
    fn update(&self, set: Set) -> f64 {
        self.1.update_set(set.values, set.regrets, set.strategy)
    }
}

/// DCFR with a part of PCFR+'s prediction, for two players with a constant sum.
///
/// A set that the opponent does not reach is left as it is. A set hands up a blend of its values
/// under the old and the new strategy, so that the sets before it see the change an iteration
/// early.
#[derive(Clone, Default)]
pub(super) struct Blended {
    kept_positive: f64,
}

impl UpdateRule for Blended {
    fn scheme(&self) -> Scheme {
        Scheme { averages_next: true, ..Scheme::new().skip_unreached() }
    }

    fn begin(&mut self, iteration: u64) {
        self.kept_positive = 1.0 / (1.0 + (iteration as f64).powf(-ALPHA));
    }

    fn weight(&self, iteration: u64) -> f64 {
        (iteration as f64).powi(GAMMA)
    }

    #[inline(always)]
    fn update(&self, set: Set) -> f64 {
        let (value, mut total, mut gain) = (set.value(), 0.0, 0.0);
        let score = |regret: f64, instant: f64| {
            let score = regret + PREDICTION * instant;
            if score > 0.0 { score } else { 0.0 }
        };
        for (regret, action) in set.regrets.iter_mut().zip(set.values) {
            let (instant, sum) = (action - value, *regret + (action - value));
            let kept =
                std::hint::select_unpredictable(sum > 0.0, self.kept_positive, KEPT_NEGATIVE);
            *regret = sum * kept;
            total += score(*regret, instant);
            gain += score(*regret, instant) * instant;
        }
        if total < f64::MIN_POSITIVE {
            return value;
        }
        let scale = 1.0 / total;
        for ((share, &regret), action) in set.strategy.iter_mut().zip(&*set.regrets).zip(set.values)
        {
            *share = score(regret, action - value) * scale;
        }
        value + f64::from(NEW_VALUE_SHARE) * gain * scale
    }
}
