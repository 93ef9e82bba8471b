//! Checks of the options that several games have.

use std::ops::RangeInclusive;

use crate::{Error, Result};

/// Sums of larger amounts would lose their units.
const MAX_AMOUNT: f64 = 1e12;

pub(super) fn require_within(
    name: &'static str,
    given: usize,
    range: RangeInclusive<usize>,
) -> Result<()> {
    let reason = || format!("{given} is not from {} to {}", range.start(), range.end());
    if range.contains(&given) { Ok(()) } else { Err(Error::option(name, reason())) }
}

pub(super) fn require_amount(name: &'static str, given: f64) -> Result<()> {
    let reason = || format!("{given} is not from 0 to {MAX_AMOUNT:e}");
    if (0.0..=MAX_AMOUNT).contains(&given) { Ok(()) } else { Err(Error::option(name, reason())) }
}
