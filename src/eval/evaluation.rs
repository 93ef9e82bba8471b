//! The result of an exact evaluation.

use std::fmt;

use serde::{Deserialize, Serialize};

/// What a profile is worth to each player, and how far it is from an equilibrium.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Evaluation {
    values: Vec<f64>,
    best_response_values: Vec<f64>,
    nash_conv: f64,
    bounds: Option<Bounds>,
}

impl Evaluation {
    pub(crate) fn new(values: Vec<f64>, mut best: Vec<f64>, constant_sum: Option<f64>) -> Self {
        // Rounding alone can put a best response below the strategy it answers.
        best.iter_mut().zip(&values).for_each(|(best, value)| *best = best.max(*value));
        let nash_conv = best.iter().zip(&values).map(|(best, value)| best - value).sum();
        let bounds = match (constant_sum, best.as_slice()) {
            (Some(sum), &[high, other]) => Some(Bounds { low: (sum - other).min(values[0]), high }),
            _ => None,
        };
        Self { values, best_response_values: best, nash_conv, bounds }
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
/// guarantees `low`, and player 1's concedes at most `high`. It is serialised as `[low, high]`.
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

    /// `high - low`, which is the NashConv.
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
