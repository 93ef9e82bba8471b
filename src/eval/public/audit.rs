//! What a walk notes beside its values, so that no false figure comes of a faulty game: broken
//! probabilities, payoffs that are not finite, and the size of the error from rounding.

use smallvec::SmallVec;

use crate::game::public::Cursor;
use crate::game::walk::CHANCE_TOLERANCE;
use crate::{Error, Result};

/// At this many endings of a walk, the payoffs of single hands are read too. An expected payoff
/// alone can be small because large payoffs cancel.
const PROBED_ENDINGS: usize = 16;

/// The payoffs that a walk has met.
#[derive(Default)]
pub(crate) struct Payoffs {
    /// The largest, in absolute value.
    pub scale: f64,
    /// The first ending with a payoff that is not finite.
    pub fault: Option<Error>,
    endings: usize,
}

impl Payoffs {
    /// Notes the `values` that a showdown gave to `player` for these `reaches`.
    pub fn note(&mut self, cursor: &dyn Cursor, player: usize, reaches: &[&[f64]], values: &[f64]) {
        let others = reaches.iter().enumerate().filter(|&(other, _)| other != player);
        let mass: f64 = others.map(|(_, reach)| reach.iter().sum::<f64>()).product();
        self.note_values(cursor, values, mass);
        self.endings += 1;
        if self.endings <= PROBED_ENDINGS {
            let likeliest = |reach: &&[f64]| {
                let hand = (0..reach.len()).max_by(|&a, &b| reach[a].total_cmp(&reach[b]));
                (0..reach.len()).map(|other| f64::from(Some(other) == hand)).collect()
            };
            let single: Vec<Vec<f64>> = reaches.iter().map(likeliest).collect();
            let single: SmallVec<[&[f64]; 10]> = single.iter().map(Vec::as_slice).collect();
            let mut payoffs = vec![0.0; values.len()];
            cursor.showdown(player, &single, &mut payoffs);
            self.note_values(cursor, &payoffs, 1.0);
        }
    }

    fn note_values(&mut self, cursor: &dyn Cursor, values: &[f64], mass: f64) {
        for value in values {
            if !value.is_finite() {
                self.fault
                    .get_or_insert_with(|| fault(cursor, format!("a showdown gives {value}")));
            } else if value.abs() > self.scale * mass && mass.is_normal() {
                self.scale = value.abs() / mass;
            }
        }
    }
}

/// An error unless the `probabilities` of `what` are a distribution.
pub(crate) fn require_distribution(
    cursor: &dyn Cursor,
    what: &str,
    probabilities: impl Iterator<Item = f64>,
) -> Result<()> {
    let (total, least) =
        probabilities.fold((0.0, 0.0), |(total, least), p| (total + p, p.min(least)));
    if least < 0.0 {
        Err(fault(cursor, format!("one of {what} has the probability {least}")))
    } else if (total - 1.0).abs() <= CHANCE_TOLERANCE {
        Ok(())
    } else {
        Err(fault(cursor, format!("the probabilities of {what} sum to {total}, not 1")))
    }
}

#[cold]
pub(crate) fn fault(cursor: &dyn Cursor, reason: String) -> Error {
    let path: Vec<String> = cursor.path().iter().map(ToString::to_string).collect();
    Error::InvalidGame { history: path.join(", "), reason: format!("in the public form, {reason}") }
}
