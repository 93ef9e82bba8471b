//! Logit equilibria, and the Nash equilibrium that they lead to as the precision grows.

use super::model::Model;
use super::newton::polish;
use super::path::Path;
use crate::eval::{self, Evaluation};
use crate::limits::unless_stopped;
use crate::solve::cfr::random_weights;
use crate::{Budget, Result};

/// The branches that are tried, one after another.
const BRANCHES: u64 = 8;
/// Precisions are in the model's unit. Newton's method is tried whenever one has grown this much.
const GROWTH: f64 = 2.5;
const MAX_PRECISION: f64 = 1e13;
/// From here on, play off the path is taken to have settled.
const SETTLED: f64 = 1e5;
/// About as far as rounding lets every branch be followed.
const NEAR_LIMIT: f64 = 1e9;

/// A profile with its independent evaluation.
pub(crate) type Checked = (Vec<Vec<f64>>, Evaluation);

pub(crate) fn check(model: &Model, logs: &[f64]) -> Result<Checked> {
    let probabilities = model.probabilities(logs);
    let evaluation = eval::flat::evaluate(model.form, &probabilities)?;
    Ok((probabilities, evaluation))
}

fn branch<'a>(model: &'a Model<'a>, seed: u64, attempt: u64) -> Path<'a> {
    let mut random = random_weights(seed, attempt);
    Path::new(model, || if (seed, attempt) == (0, 0) { 1.0 } else { 0.05 + random() })
}

/// An equilibrium up to rounding, or else the nearest profile that was met.
pub(crate) fn nash(model: &Model, seed: u64, budget: &Budget) -> Result<Checked> {
    model.require_slopes(budget)?;
    let mut best = check(model, &vec![0.0; model.actions()])?;
    for attempt in 0..BRANCHES {
        let followed = follow(model, branch(model, seed, attempt), &mut best, budget);
        if unless_stopped(followed)?.is_none() || best.1.nash_conv() <= 100.0 * model.tolerance {
            break;
        }
    }
    Ok(best)
}

fn follow(model: &Model, mut path: Path, best: &mut Checked, budget: &Budget) -> Result<()> {
    let mut next_try = GROWTH;
    while path.advance(MAX_PRECISION, budget)? {
        let precision = path.at.precision();
        if precision < next_try {
            continue;
        }
        next_try = GROWTH * precision;
        // An action on its way out may fade like any power of the precision.
        let floors = [0.3 * precision.powf(-0.33), precision.powf(-0.75), 1e-3 / precision];
        let mut supports = floors.map(|floor| support(model, path.at.logs(), floor)).to_vec();
        supports.dedup();
        for support in supports {
            let found = check(model, &polish(model, path.at.logs(), &support, budget)?)?;
            let is_solved = found.1.nash_conv() <= model.tolerance;
            if is_solved || found.1.nash_conv() < best.1.nash_conv() {
                *best = found;
            }
            if is_solved {
                let reached = model.reached(&support);
                let is_reached =
                    |set: &std::ops::Range<usize>| reached[set.clone()].contains(&true);
                if precision >= SETTLED || model.sets.iter().all(is_reached) {
                    return Ok(());
                }
                next_try = SETTLED;
                break;
            }
        }
    }
    let last = check(model, path.at.logs())?;
    if last.1.nash_conv() < best.1.nash_conv() {
        *best = last;
    }
    Ok(())
}

/// The actions that have at least this share of the likeliest one's probability.
fn support(model: &Model, logs: &[f64], floor: f64) -> Vec<bool> {
    let of_set = |set: &std::ops::Range<usize>| {
        let top = logs[set.clone()].iter().copied().fold(f64::NEG_INFINITY, f64::max);
        logs[set.clone()].iter().map(move |log| log - top >= floor.ln())
    };
    model.sets.iter().flat_map(of_set).collect()
}

/// The logarithms of a logit equilibrium that is as near to its limit as floats allow.
pub(crate) fn near_limit(model: &Model, budget: &Budget) -> Result<Vec<f64>> {
    model.require_slopes(budget)?;
    let mut furthest = (-1.0, Vec::new());
    for attempt in 0..BRANCHES {
        let mut path = branch(model, 0, attempt);
        while path.advance(NEAR_LIMIT, budget)? {}
        if path.at.precision() > furthest.0 {
            path.refine(budget)?;
            furthest = (path.at.precision(), path.at.logs().to_vec());
        }
        if furthest.0 >= NEAR_LIMIT / 100.0 {
            break;
        }
    }
    Ok(furthest.1)
}
