//! The equations of a logit equilibrium, and Newton's steps towards their solution.
//!
//! A point is each action's logarithmic probability, and then the precision λ.

use std::ops::Range;

use super::linear::{Factors, add_multiple, dot, gmres, largest};
use crate::{Budget, Result};

/// GMRES ends at this share of the residual. Less takes more products, and fewer of Newton's steps.
const GMRES_TOLERANCE: f64 = 1e-4;
const MAX_PRODUCTS: usize = 300;
/// The relative step of a difference quotient: about the root of the rounding error.
const DIFFERENCE: f64 = 1e-7;

/// For each action, a slope by each logarithm.
pub(crate) type Slopes = Vec<Vec<f64>>;

/// What each action is worth at its information set, given the logarithms of all probabilities.
pub(crate) trait ActionValues {
    /// The actions of each information set, end to end.
    fn sets(&self) -> &[Range<usize>];

    /// `precision` is for play that follows from it alone, and so has no logarithms.
    fn values(&self, logs: &[f64], precision: f64, budget: &Budget) -> Result<Vec<f64>>;

    /// Whether there are few enough actions for [`with_slopes`](Self::with_slopes).
    fn has_slopes(&self) -> bool {
        false
    }

    /// The values with their slopes.
    fn with_slopes(&self, _logs: &[f64], _budget: &Budget) -> Result<Option<(Vec<f64>, Slopes)>> {
        Ok(None)
    }

    /// Whether slopes take so long that old ones should serve while they can.
    fn has_costly_slopes(&self) -> bool {
        true
    }
}

#[derive(Clone)]
pub(super) struct Equations<'a> {
    pub model: &'a dyn ActionValues,
    /// The logarithms at λ = 0.
    pub prior: Vec<f64>,
    /// Whether the Jacobian is written out. If not, it is known by difference quotients.
    pub is_dense: bool,
}

/// The Jacobian at some point, with a border as its last row.
pub(super) enum Jacobian {
    Dense {
        factors: Factors,
        /// For each set, the action against which the others are measured.
        bases: Vec<usize>,
    },
    Implicit {
        point: Vec<f64>,
        misses: Vec<f64>,
        border: Vec<f64>,
    },
}

impl Jacobian {
    /// Whether the determinant is positive, if that is known.
    pub fn orientation(&self) -> Option<bool> {
        if let Self::Dense { factors, .. } = self { Some(factors.is_positive) } else { None }
    }
}

impl Equations<'_> {
    /// `None` if it is singular, or cannot be written out.
    pub fn jacobian(
        &self,
        point: &[f64],
        border: &[f64],
        budget: &Budget,
    ) -> Result<Option<Jacobian>> {
        if !self.is_dense {
            let misses = self.misses(point, budget)?;
            return Ok(Some(Jacobian::Implicit {
                point: point.into(),
                misses,
                border: border.into(),
            }));
        }
        let last = self.prior.len();
        let (logs, precision) = (&point[..last], point[last]);
        let Some((values, slopes)) = self.model.with_slopes(logs, budget)? else { return Ok(None) };
        let (mut rows, mut bases) = (vec![vec![0.0; last + 1]; last], Vec::new());
        for set in self.model.sets() {
            // Against an unlikely action, the differences of the others would drown in rounding.
            let base =
                set.clone().max_by(|&a, &b| logs[a].total_cmp(&logs[b])).unwrap_or(set.start);
            for action in set.clone().filter(|&action| action != base) {
                let (row, pairs) = (&mut rows[action], slopes[base].iter().zip(&slopes[action]));
                row.iter_mut().zip(pairs).for_each(|(to, (b, a))| *to = precision * (b - a));
                (row[action], row[base], row[last]) = (1.0, -1.0, values[base] - values[action]);
            }
            set.clone().for_each(|action| rows[base][action] = logs[action].exp());
            bases.push(base);
        }
        drop(slopes);
        rows.push(border.to_vec());
        Ok(Factors::new(rows).map(|factors| Jacobian::Dense { factors, bases }))
    }

    /// What Newton's method takes off `point`, at right angles to the border.
    pub fn step(
        &self,
        jacobian: &Jacobian,
        point: &[f64],
        budget: &Budget,
    ) -> Result<Option<Vec<f64>>> {
        let mut residuals = match jacobian {
            Jacobian::Dense { bases, .. } => self.residuals(point, bases, budget)?,
            Jacobian::Implicit { point: at, misses, .. } if at == point => misses.clone(),
            Jacobian::Implicit { .. } => self.misses(point, budget)?,
        };
        residuals.push(0.0);
        self.solve(jacobian, &residuals, budget)
    }

    /// `None` if GMRES does not converge.
    pub fn solve(
        &self,
        jacobian: &Jacobian,
        right: &[f64],
        budget: &Budget,
    ) -> Result<Option<Vec<f64>>> {
        let (point, misses, border) = match jacobian {
            Jacobian::Dense { factors, .. } => return Ok(Some(factors.solve(right))),
            Jacobian::Implicit { point, misses, border } => (point, misses, border),
        };
        // Rows and columns are scaled by the size of their coordinate, and the border to length 1.
        let sized = |vector: &[f64]| -> Vec<f64> {
            vector.iter().zip(point).map(|(entry, at)| entry * (1.0 + at.abs())).collect()
        };
        let border = sized(border);
        let (last, length) = (misses.len(), dot(&border, &border).sqrt());
        let times = |direction: &[f64]| {
            let (mut near, step) = (point.clone(), DIFFERENCE / largest(direction));
            add_multiple(&mut near, step, &sized(direction));
            let changes = self.misses(&near, budget)?.into_iter().zip(misses);
            let slopes: Vec<f64> = changes.map(|(new, old)| (new - old) / step).collect();
            Ok([relative(&slopes, point), vec![dot(&border, direction) / length]].concat())
        };
        let right = [relative(&right[..last], point), vec![right[last] / length]].concat();
        let most = MAX_PRODUCTS.min(budget.room() as usize / size_of_val(&point[..]));
        Ok(gmres(&times, &right, GMRES_TOLERANCE, most)?.map(|found| sized(&found)))
    }

    /// How far each set's probabilities are from summing to 1, and each other action's odds against
    /// its base from those of the logit response.
    fn residuals(&self, point: &[f64], bases: &[usize], budget: &Budget) -> Result<Vec<f64>> {
        let (logs, precision) = (&point[..self.prior.len()], point[self.prior.len()]);
        let (values, mut residuals) = (self.model.values(logs, precision, budget)?, logs.to_vec());
        for (set, &base) in self.model.sets().iter().zip(bases) {
            for action in set.clone() {
                let odds = logs[action] - logs[base] - (self.prior[action] - self.prior[base]);
                residuals[action] = odds - precision * (values[action] - values[base]);
            }
            residuals[base] = logs[set.clone()].iter().map(|log| log.exp()).sum::<f64>() - 1.0;
        }
        Ok(residuals)
    }

    /// Each logarithm less that of the logit response. The Jacobian of these is the identity at
    /// λ = 0, which suits GMRES.
    fn misses(&self, point: &[f64], budget: &Budget) -> Result<Vec<f64>> {
        budget.check()?;
        let (logs, precision) = (&point[..self.prior.len()], point[self.prior.len()]);
        let mut misses = self.model.values(logs, precision, budget)?;
        for set in self.model.sets() {
            let own = &mut misses[set.clone()];
            let best = own.iter().copied().fold(f64::NEG_INFINITY, f64::max);
            let priors = &self.prior[set.clone()];
            own.iter_mut()
                .zip(priors)
                .for_each(|(value, prior)| *value = prior + precision * (*value - best));
            normalise_logs(own);
            own.iter_mut()
                .zip(&logs[set.clone()])
                .for_each(|(response, log)| *response = log - *response);
        }
        Ok(misses)
    }
}

/// Shifts `logs` so that they are those of a distribution.
pub(crate) fn normalise_logs(logs: &mut [f64]) {
    let top = logs.iter().copied().fold(f64::NEG_INFINITY, f64::max);
    let total = logs.iter().map(|log| (log - top).exp()).sum::<f64>().ln();
    logs.iter_mut().for_each(|log| *log = *log - top - total);
}

/// `vector`, in units of the size of each coordinate of `point`.
pub(super) fn relative(vector: &[f64], point: &[f64]) -> Vec<f64> {
    vector.iter().zip(point).map(|(entry, at)| entry / (1.0 + at.abs())).collect()
}
