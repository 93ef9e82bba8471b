//! The rule of `auto` for larger duels on the flat tree.

use super::{Scheme, Set, UpdateRule};
use crate::solve::simd::squared::{GAMMA, discount};

/// What a visit keeps of a negative regret. More keeps play sparse, but revives actions late.
const KEPT_NEGATIVE: f64 = 0.7;
/// The weight of the last regret as a prediction. Less lets play circle; more makes the steps too
/// cautious.
pub(crate) const PREDICTION: f64 = 0.15;

/// DCFR with a part of PCFR+'s prediction, for two players with a constant sum.
///
/// A set that the opponent does not reach is left as it is. A set hands up a blend of its values
/// under the old and the new strategy, so that the sets before it see the change an iteration
/// early.
#[derive(Clone, Default)]
pub(crate) struct Blended {
    kept_positive: f64,
}

impl UpdateRule for Blended {
    fn scheme(&self) -> Scheme {
        Scheme { averages_next: true, ..Scheme::new().skip_unreached() }
    }

    fn begin(&mut self, iteration: u64) {
        self.kept_positive = discount(iteration);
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
        value + 0.5 * gain * scale
    }
}
