//! Magnetic mirror descent (Sokota and others, arXiv 2206.05825) in the sequence form, with the
//! dilated entropy and a uniform magnet.

use super::{Scheme, Set, UpdateRule, Updates};

/// With a small enough step, its last iterate tends to the logit equilibrium of the reduced normal
/// form at the precision 1 / `temperature`.
#[derive(Clone)]
pub(crate) struct MagneticMirrorDescent {
    pub temperature: f64,
    pub step: f64,
}

impl UpdateRule for MagneticMirrorDescent {
    fn scheme(&self) -> Scheme {
        Scheme::new().updates(Updates::Simultaneous).last_iterate()
    }

    /// Returns the optimum of the local problem, as a proximal step on the whole tree needs.
    fn update(&self, mut set: Set) -> f64 {
        let damping = 1.0 + self.temperature * self.step;
        for (share, value) in set.strategy.iter_mut().zip(set.values) {
            *share = (share.max(f64::MIN_POSITIVE).ln() + self.step * value) / damping;
        }
        let top = set.strategy.iter().copied().fold(f64::NEG_INFINITY, f64::max);
        set.strategy.iter_mut().for_each(|logit| *logit = (*logit - top).exp());
        let total: f64 = set.strategy.iter().sum();
        set.normalise();
        (top + total.ln()) * damping / self.step
    }
}
