//! Newton's method for the mix that makes each player indifferent within a support. The steps are
//! damped as by Levenberg and Marquardt, because equilibria need not be isolated.

use super::linear::{Factors, add_multiple, dot, largest};
use super::model::Model;
use crate::{Budget, Result};

/// The logarithm that stands for a probability of zero.
const NEVER: f64 = -1e6;
const MAX_STEPS: usize = 40;
/// It gives up after this many steps that hardly help.
const PATIENCE: usize = 4;

/// Moves `logs` towards indifference, and takes the actions outside `support` out. Information sets
/// that are then not reached keep their mix. Only an evaluation can say whether it has worked.
pub(crate) fn polish(
    model: &Model,
    logs: &[f64],
    support: &[bool],
    budget: &Budget,
) -> Result<Vec<f64>> {
    let kept = |(&log, &is_played): (&f64, &bool)| if is_played { log } else { NEVER };
    let mut logs: Vec<f64> = logs.iter().zip(support).map(kept).collect();
    let reached = model.reached(support);
    let played = model.sets.iter().map(|set| set.clone().filter(|&a| reached[a]).collect());
    let mixes: Vec<Vec<usize>> = played.filter(|mix: &Vec<usize>| mix.len() > 1).collect();
    let free = mixes.concat();
    let (mut least, mut failures) = (f64::INFINITY, 0);
    for _ in 0..MAX_STEPS {
        budget.check()?;
        for set in &model.sets {
            let total = logs[set.clone()].iter().map(|log| log.exp()).sum::<f64>().ln();
            logs[set.clone()].iter_mut().for_each(|log| *log -= total);
        }
        let (values, slopes) = model.values(&logs, true);
        let mut normal = vec![vec![0.0; free.len()]; free.len()];
        let (mut downhill, mut error) = (vec![0.0; free.len()], 0.0);
        let mut add_equation = |row: Vec<f64>, residual: f64| {
            let used = normal.iter_mut().zip(&row).filter(|(_, entry)| **entry != 0.0);
            used.for_each(|(sums, &entry)| add_multiple(sums, entry, &row));
            add_multiple(&mut downhill, -residual, &row);
            error += residual * residual;
        };
        for mix in &mixes {
            let share =
                |action: &usize| if mix.contains(action) { logs[*action].exp() } else { 0.0 };
            add_equation(free.iter().map(share).collect(), 0.0);
            for &action in &mix[1..] {
                let slope = |&by: &usize| slopes[action][by] - slopes[mix[0]][by];
                add_equation(free.iter().map(slope).collect(), values[action] - values[mix[0]]);
            }
        }
        failures += usize::from(error > 0.8 * least);
        least = least.min(error);
        if error < 1e-31 || failures == PATIENCE {
            break;
        }
        for (at, row) in normal.iter_mut().enumerate() {
            row[at] += 1e-3 * error + 1e-14 * row[at] + 1e-20;
        }
        let Some(step) = Factors::new(normal).map(|factors| factors.solve(&downhill)) else {
            break;
        };
        if !dot(&step, &step).is_finite() {
            break;
        }
        let length = largest(&step).max(1.0);
        free.iter().zip(&step).for_each(|(&action, step)| logs[action] += step / length);
    }
    Ok(logs)
}
