//! The value of each pattern of equal faces, such as a pair or a full house.

use serde::Serialize;

/// What a profile makes of all the hands with one [pattern](super::Dice::pattern).
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct PatternValue {
    /// The pattern, such as `AAABBCD`.
    pub pattern: String,
    /// The probability of holding such a hand.
    pub probability: f64,
    /// The mean payoff with one.
    pub value: f64,
    /// The same, if the player responds best to the others instead.
    pub best_response_value: f64,
}
