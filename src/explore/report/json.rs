//! How the figures are written into the page.

use serde::Serialize;

/// The lines of play on a page take about this much at most. The rarest lines are left out to keep to it.
pub const MAX_BYTES: usize = 6_000_000;

pub fn to_json(figures: &impl Serialize) -> String {
    serde_json::to_string(figures).expect("the figures have only strings as keys")
}

/// A probability in five decimals, which keeps the page small.
pub fn short(probability: f64) -> f64 {
    (probability * 1e5).round() / 1e5
}
