//! The result of an exact evaluation.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::{Error, Result};

/// The discrepancy, relative to the payoffs, that a game's own rounding may explain. The
/// probabilities of chance, for one, need to sum to 1 only within 1e-9.
const TOLERANCE: f64 = 1e-8;

/// A NashConv below this, in payoff units, is far below every default target of such large payoffs.
const NEGLIGIBLE: f64 = 1e-9;

/// A figure computed in `f64`.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Rounded {
    pub value: f64,
    /// The most by which rounding can have moved it.
    pub allowance: f64,
    /// The size of the payoffs that it was computed from.
    pub scale: f64,
}

impl Rounded {
    /// A sum of payoffs of at most `scale`, weighted by probabilities, in which no term has gone
    /// through more than this many `operations`.
    pub fn new(value: f64, scale: f64, operations: usize) -> Self {
        Self { value, allowance: roundings(operations) * scale, scale }
    }
}

/// The greatest relative error of a term after this many operations. Each rounds by at most half
/// of `EPSILON`. Taking all of it covers the terms of higher order, and the widening itself.
pub(crate) fn roundings(operations: usize) -> f64 {
    operations as f64 * f64::EPSILON
}

/// What a profile is worth to each player, and how far it is from an equilibrium.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Evaluation {
    values: Vec<f64>,
    best_response_values: Vec<f64>,
    nash_conv: f64,
    bounds: Option<Bounds>,
}

impl Evaluation {
    /// Takes each player's value and best-response value, with the most by which rounding may
    /// have moved them. Figures that contradict each other are an error, since a bound from them
    /// would be false.
    pub(crate) fn new(
        values: &[Rounded],
        best: &[Rounded],
        constant_sum: Option<f64>,
    ) -> Result<Self> {
        let fault = |reason| Err(Error::InvalidGame { history: String::new(), reason });
        let size = |figure: &Rounded| figure.allowance + TOLERANCE * figure.scale;
        for (player, (own, best)) in values.iter().zip(best).enumerate() {
            let (value, response) = (own.value, best.value);
            if !(value.is_finite() && response.is_finite()) {
                return fault(format!(
                    "player {player} gets {value:?}, and {response:?} by a best response"
                ));
            } else if value - response > size(own) + size(best) {
                return fault(format!(
                    "player {player} gets {value:?}, but only {response:?} by a best response"
                ));
            }
        }
        let total: f64 = values.iter().map(|own| own.value).sum();
        let gap = constant_sum.map_or(0.0, |sum| (total - sum).abs());
        if let Some(sum) = constant_sum
            && (gap.is_nan() || gap > values.iter().map(size).sum::<f64>() + TOLERANCE * sum.abs())
        {
            return fault(format!("the values sum to {total:?}, but constant_sum says {sum:?}"));
        }
        // What is left of a contradiction is rounding.
        let responses: Vec<f64> =
            best.iter().zip(values).map(|(best, own)| best.value.max(own.value)).collect();
        let nash_conv = responses.iter().zip(values).map(|(best, own)| best - own.value).sum();
        let bounds = match (constant_sum, best) {
            (Some(sum), [first, second]) => {
                let subtraction =
                    if sum == 0.0 { 0.0 } else { roundings(2) * (sum.abs() + responses[1].abs()) };
                let low = (sum - responses[1]).min(values[0].value);
                Some(Bounds {
                    low: low - (second.allowance + subtraction + gap),
                    high: responses[0] + (first.allowance + gap),
                })
            }
            _ => None,
        };
        let values = values.iter().map(|own| own.value).collect();
        Ok(Self { values, best_response_values: responses, nash_conv, bounds })
    }

    /// The figures of the game in which each player's payoffs are greater by their one of `shifts`,
    /// which may have been rounded.
    pub(crate) fn shifted(mut self, shifts: &[f64]) -> Self {
        for own in [&mut self.values, &mut self.best_response_values] {
            let pairs = own.iter_mut().zip(shifts).filter(|(_, shift)| **shift != 0.0);
            pairs.for_each(|(value, shift)| *value += shift);
        }
        if let (Some(bounds), &[shift, _]) = (&mut self.bounds, shifts)
            && shift != 0.0
        {
            let allowance = roundings(2) * (shift.abs() + bounds.low.abs().max(bounds.high.abs()));
            *bounds = [bounds.low + shift - allowance, bounds.high + shift + allowance].into();
        }
        self
    }

    /// For figures from payoffs that were not shifted: a NashConv that rounding could have hidden
    /// is no longer negligible where the payoffs are huge, so it is then the least to claim.
    pub(crate) fn at_least_rounding(mut self, best: &[Rounded]) -> Self {
        let rounding: f64 = best.iter().map(|own| roundings(1) * own.scale).sum();
        if rounding > NEGLIGIBLE {
            self.nash_conv = self.nash_conv.max(rounding);
        }
        self
    }

    /// Each player's expected payoff.
    pub fn values(&self) -> &[f64] {
        &self.values
    }

    /// What each player would get by a best response while the others keep their strategies.
    pub fn best_response_values(&self) -> &[f64] {
        &self.best_response_values
    }

    /// The sum over the players of what each would gain by a best response, in payoff units.
    pub fn nash_conv(&self) -> f64 {
        self.nash_conv
    }

    /// Bounds on player 0's value of the game, if it has two players and a constant sum.
    pub fn bounds(&self) -> Option<Bounds> {
        self.bounds
    }
}

/// An interval that holds player 0's value of a two-player constant-sum game. Player 0's strategy
/// guarantees `low`, and player 1's concedes at most `high`. Both ends are widened by what rounding
/// can have moved them. It is serialised as `[low, high]`.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(from = "[f64; 2]", into = "[f64; 2]")]
pub struct Bounds {
    low: f64,
    high: f64,
}

impl Bounds {
    /// The value is at least this.
    pub fn low(&self) -> f64 {
        self.low
    }

    /// The value is at most this.
    pub fn high(&self) -> f64 {
        self.high
    }

    /// `high - low`, which is the NashConv and the allowance for rounding.
    pub fn width(&self) -> f64 {
        self.high - self.low
    }

    /// Whether `value` lies in the interval, allowing for the rounding of its ends in `f64`.
    pub fn contains(&self, value: f64) -> bool {
        let rounding = 1e-14 * self.low.abs().max(self.high.abs()).max(1.0);
        (self.low - rounding..=self.high + rounding).contains(&value)
    }
}

impl From<[f64; 2]> for Bounds {
    fn from([low, high]: [f64; 2]) -> Self {
        Self { low, high }
    }
}

impl From<Bounds> for [f64; 2] {
    fn from(bounds: Bounds) -> Self {
        [bounds.low, bounds.high]
    }
}

/// Rounds outwards, so that the printed interval still holds the value. The default precision shows
/// two digits of the width.
impl fmt::Display for Bounds {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let natural = (1.0 - self.width().log10().floor()).clamp(4.0, 12.0) as usize;
        let digits = f.precision().unwrap_or(natural);
        if self.low.abs().max(self.high.abs()) >= 1e15 {
            return write!(f, "[{:e}, {:e}]", self.low, self.high);
        }
        let scale = 10f64.powi(digits as i32);
        // Adding zero turns -0 into 0.
        let low = (self.low * scale).floor() / scale + 0.0;
        let high = (self.high * scale).ceil() / scale + 0.0;
        write!(f, "[{low:.digits$}, {high:.digits$}]")
    }
}
