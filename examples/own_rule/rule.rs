//! A rule of one's own: predictive CFR+ whose prediction is a moving average of past regrets.

use parlour::rules::{Scheme, Set, UpdateRule};

#[derive(Clone)]
pub struct Smoothed {
    /// The part of the prediction that each iteration keeps.
    pub inertia: f64,
}

impl UpdateRule for Smoothed {
    fn scheme(&self) -> Scheme {
        Scheme::new().memory(1)
    }

    fn weight(&self, iteration: u64) -> f64 {
        (iteration as f64).powi(2)
    }

    fn update(&self, mut set: Set) -> f64 {
        let value = set.value();
        for action in 0..set.actions() {
            let regret = set.values[action] - value;
            set.memory[action] = self.inertia * set.memory[action] + (1.0 - self.inertia) * regret;
            set.regrets[action] = (set.regrets[action] + regret).max(0.0);
            set.strategy[action] = set.regrets[action] + set.memory[action];
        }
        set.normalise();
        value
    }
}
