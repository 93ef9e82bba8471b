//! PCFR+ as the solvers of `auto` run it: a set keeps its strategy while no action has a positive
//! score, and the average takes the strategy after each update.

use super::{Scheme, Set, UpdateRule};

#[derive(Clone)]
pub(crate) struct Predictive;

impl Predictive {
    /// Updates one information set from its actions' `values`, and returns its value.
    #[inline(always)]
    pub fn update_set(values: &[f64], regrets: &mut [f64], strategy: &mut [f64]) -> f64 {
        let value: f64 = values.iter().zip(&*strategy).map(|(value, p)| value * p).sum();
        // Near the denormal range, arithmetic is slow.
        let positive = |x: f64| if x >= 1e-200 { x } else { 0.0 };
        let score = |regret: f64, action: f64| positive(regret + (action - value));
        let mut total = 0.0;
        for (regret, &action) in regrets.iter_mut().zip(values) {
            *regret = score(*regret, action);
            total += score(*regret, action);
        }
        if total > 0.0 {
            for ((share, &regret), &action) in strategy.iter_mut().zip(&*regrets).zip(values) {
                *share = score(regret, action) / total;
            }
        }
        value
    }
}

impl UpdateRule for Predictive {
    fn scheme(&self) -> Scheme {
        Scheme { averages_next: true, ..Scheme::new() }
    }

    fn weight(&self, iteration: u64) -> f64 {
        iteration as f64 * iteration as f64
    }

    #[inline(always)]
    fn update(&self, set: Set) -> f64 {
        Self::update_set(set.values, set.regrets, set.strategy)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_last_regret_counts_twice_in_the_strategy() {
        let (mut regrets, mut strategy) = ([1.0, 3.0], [0.5, 0.5]);
        assert_eq!(Predictive::update_set(&[1.0, -1.0], &mut regrets, &mut strategy), 0.0);
        assert_eq!((regrets, strategy), ([2.0, 2.0], [0.75, 0.25]));
    }
}
