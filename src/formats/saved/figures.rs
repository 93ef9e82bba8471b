//! Replaces the figures that a file claims by those of an evaluation. A checksum shows that a file
//! is whole, not that it is true.

use crate::strategy::Part;
use crate::{
    Budget, Error, Evaluation, Evaluator, Game, Progress, Result, Solution, Summary, TreeKind,
    estimate_within,
};

/// Two evaluations of one strategy differ by less than this share of the values' size.
const ROUNDING: f64 = 1e-11;

/// Evaluates the strategy within `budget`, or else samples it.
pub(super) fn renew<G: Game>(
    game: &G,
    mut saved: Solution<G>,
    budget: &Budget,
) -> Result<Solution<G>> {
    let Solution { profile, summary, history, .. } = &mut saved;
    // A table was evaluated on the flat tree, and the same tree gives the same last digits.
    let is_flat = profile.parts.iter().all(|part| matches!(part, Part::Table(_)));
    let tree = if is_flat { TreeKind::Flat } else { TreeKind::Auto };
    let is_confirmed =
        match Evaluator::new(game).budget(budget.clone()).tree(tree).evaluate(profile) {
            Err(Error::TooLarge { .. } | Error::Stopped { .. }) => {
                let found =
                    estimate_within(game, profile, 0, &Budget::new().memory(budget.memory))?;
                (summary.values, summary.nash_conv, summary.bounds) =
                    (found.values.clone(), None, None);
                summary.estimate = Some(found);
                false
            }
            found => take_figures(summary, history, &found?),
        };
    if !is_confirmed {
        withdraw_claims(summary);
        history.clear();
        saved.ends_with_check = false;
    }
    Ok(saved)
}

/// Removes what only a confirmed NashConv could back.
pub(super) fn withdraw_claims(summary: &mut Summary) {
    (summary.converged, summary.exact_value, summary.exact_values) = (false, None, None);
    summary.off_path_gain = None;
    summary.bounds = summary.nash_conv.and(summary.bounds);
}

/// Returns whether `found` confirms what the file claimed.
fn take_figures(summary: &mut Summary, history: &mut [Progress], found: &Evaluation) -> bool {
    let all = found.values().iter().chain(found.best_response_values());
    let margin = ROUNDING * all.fold(1.0, |size, value| value.abs().max(size));
    let is_near = |claimed: f64, found: f64| (claimed - found).abs() <= margin;
    let are_values = |claimed: &[f64]| {
        claimed.len() == found.values().len()
            && claimed.iter().zip(found.values()).all(|(&claimed, &found)| is_near(claimed, found))
    };
    let is_confirmed = are_values(&summary.values)
        && summary.nash_conv.is_some_and(|claimed| is_near(claimed, found.nash_conv()));
    // The stored probabilities are floats, so the fractions can only be compared with their values.
    let fractions = summary.exact_values.take().filter(|fractions| {
        let floats: Vec<f64> = fractions.iter().map(|text| to_float(text)).collect();
        are_values(&floats) && is_near(0.0, found.nash_conv())
    });
    summary.exact_value =
        summary.exact_value.as_ref().and(fractions.as_ref()).map(|all| all[0].clone());
    summary.exact_values = fractions;
    summary.values = found.values().to_vec();
    (summary.nash_conv, summary.bounds) = (Some(found.nash_conv()), found.bounds());
    summary.estimate = None;
    if let Some(last) = history.last_mut() {
        (last.nash_conv, last.bounds, last.confirmed) = (found.nash_conv(), found.bounds(), true);
    }
    is_confirmed
}

/// The value of a fraction such as `-1/18`, or NaN.
fn to_float(fraction: &str) -> f64 {
    fraction
        .parse::<num_rational::BigRational>()
        .map_or(f64::NAN, |exact| crate::Number::from(exact).to_f64())
}
