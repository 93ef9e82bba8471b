//! The update rules of the CFR family, written once for every traversal and number type.
//!
//! All these rules are one formula with different coefficients, so a traversal has no branch on the
//! rule, and a new rule is one more arm of [`Rule::step`].

use std::ops::{Add, Mul};

use serde::{Deserialize, Serialize};

use crate::solve::Algorithm;
use crate::solve::tuning::NEW_VALUE_SHARE;
use crate::solve::tuning::public::SQUARED_PREDICTION;

/// One number or a vector of them.
pub trait Lanes: Copy + Add<Output = Self> + Mul<Output = Self> {
    /// `max(self, 0)`.
    fn positive_part(self) -> Self;
    /// `min(self, 0)`.
    fn negative_part(self) -> Self;
    /// Zero where the magnitude nears the denormal range, in which arithmetic is slow.
    fn without_denormals(self) -> Self;
}

impl Lanes for f64 {
    #[inline(always)]
    fn positive_part(self) -> Self {
        if self > 0.0 { self } else { 0.0 }
    }

    #[inline(always)]
    fn negative_part(self) -> Self {
        if self < 0.0 { self } else { 0.0 }
    }

    #[inline(always)]
    fn without_denormals(self) -> Self {
        if self.abs() < 1e-200 { 0.0 } else { self }
    }
}

/// How regrets are kept and turned into a strategy.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Rule {
    Cfr,
    CfrPlus,
    /// Discounted CFR with the exponents 1.5, 0 and 2.
    Dcfr,
    /// Predictive CFR+ with quadratic averaging.
    PcfrPlus,
    /// Our own variant of DCFR+, with some prediction. Actions are played in proportion to the
    /// squares of their regrets. A set hands up the mean of its values under the old and the new
    /// strategy, so the sets before it see the change an iteration early.
    Squared,
}

impl Rule {
    /// The coefficients of the iteration with this number, counted from 1.
    pub fn step(self, iteration: u64) -> Coefficients<f64> {
        let grown = iteration as f64 * (iteration as f64).sqrt();
        let (keep_positive, keep_negative, prediction) = match self {
            Self::Cfr => (1.0, 1.0, 0.0),
            Self::CfrPlus => (1.0, 0.0, 0.0),
            Self::Dcfr => (grown / (grown + 1.0), 0.5, 0.0),
            Self::PcfrPlus => (1.0, 0.0, 1.0),
            Self::Squared => (grown / (grown + 1.0), 0.0, SQUARED_PREDICTION),
        };
        Coefficients { keep_positive, keep_negative, prediction, is_squared: self == Self::Squared }
    }

    /// That iteration's weight in the average strategy.
    pub fn weight(self, iteration: u64) -> f64 {
        match self {
            Self::Cfr => 1.0,
            Self::CfrPlus => iteration as f64,
            Self::Dcfr | Self::PcfrPlus | Self::Squared => iteration as f64 * iteration as f64,
        }
    }

    pub fn algorithm(self) -> Algorithm {
        match self {
            Self::Cfr => Algorithm::Cfr,
            Self::CfrPlus => Algorithm::CfrPlus,
            Self::Dcfr => Algorithm::Dcfr,
            Self::Squared => Algorithm::ParlourCfr,
            Self::PcfrPlus => Algorithm::PcfrPlus,
        }
    }
}

impl Algorithm {
    /// The update rule that this name asks for, if it names one.
    pub fn rule(self) -> Option<Rule> {
        [Rule::Cfr, Rule::CfrPlus, Rule::Dcfr, Rule::PcfrPlus]
            .into_iter()
            .find(|rule| rule.algorithm() == self)
    }
}

/// The coefficients of one iteration.
#[derive(Clone, Copy, Debug)]
pub struct Coefficients<L> {
    keep_positive: L,
    keep_negative: L,
    prediction: L,
    pub is_squared: bool,
}

impl Coefficients<f64> {
    pub fn narrowed(self) -> Coefficients<f32> {
        self.map(|coefficient| coefficient as f32)
    }
}

impl<L> Coefficients<L> {
    /// The same coefficients in another number type.
    #[inline(always)]
    pub fn map<M>(self, convert: impl Fn(L) -> M) -> Coefficients<M> {
        Coefficients {
            keep_positive: convert(self.keep_positive),
            keep_negative: convert(self.keep_negative),
            prediction: convert(self.prediction),
            is_squared: self.is_squared,
        }
    }
}

impl<L: Lanes> Coefficients<L> {
    /// Takes in one action's `instant` regret. Returns its new cumulative regret, and the score in
    /// proportion to which it is played next.
    #[inline(always)]
    pub fn update(&self, regret: L, instant: L) -> (L, L) {
        let sum = (regret + instant).without_denormals();
        let regret =
            sum.positive_part() * self.keep_positive + sum.negative_part() * self.keep_negative;
        let score = (regret + instant * self.prediction).positive_part();
        (regret, if self.is_squared { score * score } else { score })
    }
}

impl Coefficients<f64> {
    /// Updates one information set from its actions' `values`, and returns the value that it hands
    /// up. The strategy stays as it is while no action has a positive score.
    #[inline(always)]
    pub fn update_set(&self, values: &[f64], regrets: &mut [f64], strategy: &mut [f64]) -> f64 {
        let value: f64 = values.iter().zip(&*strategy).map(|(value, p)| value * p).sum();
        let (mut total, mut gain) = (0.0, 0.0);
        for (&action_value, &regret) in values.iter().zip(&*regrets) {
            let score = self.update(regret, action_value - value).1;
            (total, gain) = (total + score, gain + score * (action_value - value));
        }
        for ((&action_value, regret), p) in values.iter().zip(regrets).zip(strategy) {
            let score;
            (*regret, score) = self.update(*regret, action_value - value);
            if total > 0.0 {
                *p = score / total;
            }
        }
        if self.is_squared && total > 0.0 {
            value + f64::from(NEW_VALUE_SHARE) * gain / total
        } else {
            value
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_rule_follows_its_definition() {
        let update = |rule: Rule, regret, instant| rule.step(4).update(regret, instant);
        assert_eq!(update(Rule::Cfr, 1.0, -3.0), (-2.0, 0.0));
        assert_eq!(update(Rule::CfrPlus, 1.0, -3.0), (0.0, 0.0));
        assert_eq!(update(Rule::Dcfr, 1.0, -3.0), (-1.0, 0.0));
        assert_eq!(update(Rule::Dcfr, 1.0, 8.0), (8.0, 8.0));
        assert_eq!(update(Rule::PcfrPlus, 1.0, 2.0), (3.0, 5.0));
        assert_eq!(update(Rule::PcfrPlus, 3.0, -2.0), (1.0, 0.0));
    }
}
