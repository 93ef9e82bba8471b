//! Extensive-form fictitious play (Heinrich, Lanctot and Silver, 2015).

use super::{Scheme, Set, UpdateRule, Updates};

/// A best response to the others' averages. Of equally good actions it takes the first.
#[derive(Clone)]
pub(crate) struct FictitiousPlay;

impl UpdateRule for FictitiousPlay {
    fn scheme(&self) -> Scheme {
        Scheme::new().updates(Updates::Simultaneous).against_average()
    }

    fn update(&self, set: Set) -> f64 {
        let better = |best, next| if set.values[next] > set.values[best] { next } else { best };
        let best = (1..set.actions()).fold(0, better);
        set.strategy.fill(0.0);
        set.strategy[best] = 1.0;
        set.values[best]
    }
}
