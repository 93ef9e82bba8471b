//! Searches every support of a table for equilibria, by Newton's method from several starts.

use crate::solve::cfr::random_weights;
use crate::solve::general_sum::logit::{Checked, check};
use crate::solve::general_sum::model::Model;
use crate::solve::general_sum::newton::polish;
use crate::{Budget, Error, Result};

/// Each one doubles the supports.
const MAX_ACTIONS: usize = 18;
/// The starts for each probability that a support leaves free.
const STARTS: usize = 6;
/// Probabilities this close count as equal. Newton's method gives only half the digits of a
/// double root.
const SAME: f64 = 1e-5;

pub(super) fn search(model: &Model, budget: &Budget) -> Result<Vec<Checked>> {
    let actions = model.actions();
    if actions > MAX_ACTIONS {
        let size = format!("{actions} strategies in all, and the limit is {MAX_ACTIONS}");
        return Err(Error::too_large(size, "ask for one equilibrium, or for the pure ones"));
    }
    let mut subsets: Vec<u32> = (0..1 << actions).collect();
    subsets.sort_by_key(|subset| subset.count_ones());
    let (mut found, mut random) = (Vec::<Checked>::new(), random_weights(0, 0));
    for subset in subsets {
        let support: Vec<bool> = (0..actions).map(|action| subset >> action & 1 == 1).collect();
        if !model.sets.iter().all(|set| support[set.clone()].contains(&true)) {
            continue;
        }
        for _ in 0..=STARTS * (subset.count_ones() as usize - model.sets.len()) {
            let start: Vec<f64> = (0..actions).map(|_| random().ln() / 2.0).collect();
            let (mix, evaluation) = check(model, &polish(model, &start, &support, budget)?)?;
            let is_same = |(known, _): &Checked| {
                known.iter().flatten().zip(mix.iter().flatten()).all(|(a, b)| (a - b).abs() < SAME)
            };
            if evaluation.nash_conv() <= model.tolerance && !found.iter().any(is_same) {
                found.push((mix, evaluation));
            }
        }
    }
    Ok(found)
}
