//! What a solve was asked to do.

use super::Algorithm;
use super::general_sum::model::centres_and_unit;
use crate::limits::Limits;
use crate::tree::SequenceForm;
use crate::{Budget, TreeKind};

const DEFAULT_TARGET: f64 = 1e-3;
/// Outside these ranges of payoffs, the default target would mean nothing or be lost in rounding.
const TINY_RANGE: f64 = 1e-2;
const HUGE_RANGE: f64 = 1e7;

#[derive(Clone, Debug, Default)]
pub(crate) struct Options {
    pub algorithm: Algorithm,
    pub tree: TreeKind,
    pub target: Option<f64>,
    pub iterations: Option<u64>,
    pub seed: u64,
    pub limits: Limits,
    /// What the set-up of an engine and its outcome must keep to. The driver sets it.
    pub budget: Budget,
}

impl Options {
    pub fn target(&self) -> f64 {
        self.target.unwrap_or(DEFAULT_TARGET)
    }

    /// The same, but by default it follows the scale of payoffs that are all tiny or all huge.
    pub fn target_for(&self, form: &SequenceForm) -> f64 {
        self.target.unwrap_or_else(|| match form.payoff_range() {
            range if range > 0.0 && range < TINY_RANGE => DEFAULT_TARGET * range,
            range if range > HUGE_RANGE => {
                DEFAULT_TARGET * (centres_and_unit(form).1 / HUGE_RANGE).max(1.0)
            }
            _ => DEFAULT_TARGET,
        })
    }
}
