//! Lemke-Howson in floats. It only proposes a basis, which `bimatrix` then solves in fractions.
//!
//! The lengths of the paths differ widely with the missing label. So each label gets a few pivots,
//! and the allowance grows until a path ends.

use super::linear::add_multiple;
use crate::solve::cfr::random_weights;
use crate::{Budget, Result};

/// Parts the vertices of a degenerate game. The right-hand sides are 1.
const PERTURBATION: f64 = 1e-9;
/// A smaller entry is taken for a rounded zero.
const LEAST_PIVOT: f64 = 1e-11;
/// The pivots that each label gets in each round. Rounding spoils much longer paths.
const ALLOWANCES: [usize; 5] = [32, 256, 2_048, 16_384, 131_072];

/// Each row is a constant, and what each variable outside the basis takes from it.
#[derive(Clone)]
struct Dictionary {
    rows: Vec<Vec<f64>>,
    /// The label of each row's variable, and of each column's.
    basic: Vec<usize>,
    free: Vec<usize>,
}

impl Dictionary {
    /// Brings in the variable with `label`, and returns the label of the one that leaves.
    fn enter(&mut self, label: usize) -> Option<usize> {
        let column = 1 + self.free.iter().position(|&free| free == label)?;
        let blocking = self.rows.iter().enumerate().filter(|(_, row)| row[column] > LEAST_PIVOT);
        let ratios = blocking.map(|(index, row)| (index, row[0] / row[column]));
        let (index, _) = ratios.min_by(|a, b| a.1.total_cmp(&b.1))?;
        let mut solved = std::mem::take(&mut self.rows[index]);
        let pivot = std::mem::replace(&mut solved[column], 1.0);
        solved.iter_mut().for_each(|entry| *entry /= pivot);
        for row in self.rows.iter_mut().filter(|row| !row.is_empty()) {
            let factor = std::mem::take(&mut row[column]);
            add_multiple(row, -factor, &solved);
        }
        self.rows[index] = solved;
        std::mem::swap(&mut self.basic[index], &mut self.free[column - 1]);
        Some(self.free[column - 1])
    }
}

/// Offers `accept` each player's basic strategies at the end of a path, until it takes them.
/// `payoffs[player][own][other]` must be positive, and at most 1.
pub(super) fn search<T>(
    payoffs: [Vec<Vec<f64>>; 2],
    budget: &Budget,
    mut accept: impl FnMut([Vec<usize>; 2]) -> Result<Option<T>>,
) -> Result<Option<T>> {
    let (rows, all) = (payoffs[0].len(), payoffs[0].len() + payoffs[1].len());
    let (labels, mut random) = ([0..rows, rows..all], random_weights(0, 0));
    let origin = [0, 1].map(|own| {
        let row = |reply: &Vec<f64>| [&[1.0 + PERTURBATION * random()], &reply[..]].concat();
        Dictionary {
            rows: payoffs[1 - own].iter().map(row).collect(),
            basic: labels[1 - own].clone().collect(),
            free: labels[own].clone().collect(),
        }
    });
    let (mut open, mut pace) = (Vec::from_iter(0..all), budget.pace());
    for allowance in ALLOWANCES {
        'paths: for missing in std::mem::take(&mut open) {
            let (mut pair, mut label) = (origin.clone(), missing);
            for pivot in 0..allowance {
                pace.spend(rows * (all - rows))?;
                let own = (pivot + usize::from(missing >= rows)) % 2;
                let Some(left) = pair[own].enter(label) else { continue 'paths };
                label = left;
                if label == missing {
                    let supports = [0, 1].map(|own| {
                        let played = pair[own].basic.iter().filter(|l| labels[own].contains(l));
                        played.map(|label| label - labels[own].start).collect()
                    });
                    match accept(supports)? {
                        None => continue 'paths,
                        found => return Ok(found),
                    }
                }
            }
            open.push(missing);
        }
    }
    Ok(None)
}
