//! Follows a branch of agent logit equilibria by prediction and correction (Turocy, Games and
//! Economic Behavior 2005, and Economic Theory 2010).
//!
//! A point is each action's logarithmic probability, and then the precision λ. Distances are
//! relative to each coordinate's size, so λ grows geometrically where the branch is straight.

use super::linear::{Factors, add_multiple, dot, largest};
use super::model::Model;
use crate::{Budget, Result};

const FIRST_STRIDE: f64 = 0.05;
const MAX_STRIDE: f64 = 0.6;
const MIN_STRIDE: f64 = 1e-8;
/// A stride this short may cross a bifurcation. A longer one may have jumped to another branch.
const CROSSING_STRIDE: f64 = 1e-3;
const MAX_STEPS: usize = 3000;
const MAX_CORRECTIONS: usize = 10;
const TOLERANCE: f64 = 1e-7;
/// Corrections that stop shrinking are put down to rounding only below this.
const MAX_NOISE: f64 = 1e-3;
/// With more actions, a correction that goes well keeps the factors of the one before.
const FEW_ACTIONS: usize = 60;

#[derive(Clone)]
pub(super) struct Path<'a> {
    model: &'a Model<'a>,
    /// The logarithms at λ = 0.
    prior: Vec<f64>,
    point: Vec<f64>,
    tangent: Vec<f64>,
    /// The sign of the determinant, which changes only at a bifurcation.
    orientation: bool,
    stride: f64,
    steps: usize,
}

impl<'a> Path<'a> {
    /// The branch that begins with play in proportion to `weights`. Equal ones give the principal
    /// branch, and random ones a branch without bifurcations.
    pub fn new(model: &'a Model<'a>, weights: &[f64]) -> Self {
        let mut prior = Vec::new();
        for own in model.sets.iter().map(|set| &weights[set.clone()]) {
            let total: f64 = own.iter().sum();
            prior.extend(own.iter().map(|weight| (weight / total).ln()));
        }
        let (point, tangent) = ([&prior[..], &[0.0]].concat(), last_axis(prior.len()));
        let mut path = Self {
            model,
            prior,
            point,
            tangent,
            orientation: true,
            stride: FIRST_STRIDE,
            steps: 0,
        };
        if let Some(factors) = path.equations(&path.point, Some(&path.tangent)).1 {
            (path.tangent, path.orientation) =
                (tangent_at(&path.point, &factors), factors.is_positive);
        }
        path
    }

    pub fn logs(&self) -> &[f64] {
        &self.point[..self.prior.len()]
    }

    pub fn precision(&self) -> f64 {
        self.point[self.prior.len()]
    }

    /// The logarithms where the branch next has the precision `end`, unless it is lost before.
    pub fn go_to(&mut self, end: f64, budget: &Budget) -> Result<Option<Vec<f64>>> {
        while self.advance(end, budget)? {}
        Ok((self.precision() == end).then(|| {
            self.refine();
            self.logs().to_vec()
        }))
    }

    /// Takes a step, and returns false if λ is at `end` or the branch is lost.
    pub fn advance(&mut self, end: f64, budget: &Budget) -> Result<bool> {
        let last = self.prior.len();
        while self.precision() != end && self.stride >= MIN_STRIDE && self.steps < MAX_STEPS {
            self.steps += 1;
            let lands = self.precision() + self.stride * self.tangent[last] >= end;
            let stride =
                if lands { (end - self.precision()) / self.tangent[last] } else { self.stride };
            let mut point = self.point.clone();
            add_multiple(&mut point, stride, &self.tangent);
            let direction = relative(&self.tangent, &self.point);
            let border = if lands { last_axis(last) } else { relative(&direction, &self.point) };
            if let Some((factors, drift)) = self.correct(&mut point, &border, budget)? {
                let tangent = tangent_at(&point, &factors);
                let turned = relative(&tangent, &self.point);
                let lengths = (dot(&turned, &turned) * dot(&direction, &direction)).sqrt();
                let is_smooth = factors.is_positive == self.orientation
                    && dot(&turned, &direction) > 0.9 * lengths;
                if (is_smooth || self.stride < CROSSING_STRIDE) && point[last] >= 0.0 {
                    if lands {
                        point[last] = end;
                    }
                    (self.point, self.tangent) = (point, tangent);
                    self.orientation = factors.is_positive;
                    let growth = (0.1 * self.stride / drift).clamp(0.7, 2.0);
                    self.stride = (self.stride * growth).min(MAX_STRIDE);
                    return Ok(true);
                }
            }
            self.stride /= 2.0;
        }
        Ok(false)
    }

    /// Corrects the point to the last digits, at its λ. Beliefs need that: they depend on small
    /// differences between large logarithms.
    pub fn refine(&mut self) {
        let border = last_axis(self.prior.len());
        for _ in 0..MAX_CORRECTIONS {
            let (residuals, Some(factors)) = self.equations(&self.point, Some(&border)) else {
                return;
            };
            let step = factors.solve(&residuals);
            if largest(&relative(&step, &self.point)) > MAX_NOISE {
                return;
            }
            add_multiple(&mut self.point[..self.prior.len()], -1.0, &step);
        }
    }

    /// Newton's method at right angles to `border`. Gives the last factors and the first step's
    /// length, unless the branch is not near.
    fn correct(
        &self,
        point: &mut [f64],
        border: &[f64],
        budget: &Budget,
    ) -> Result<Option<(Factors, f64)>> {
        let (mut kept, mut drift) = (None, None);
        let mut allowed = 0.3 * self.stride + TOLERANCE;
        for _ in 0..MAX_CORRECTIONS {
            budget.check()?;
            let (residuals, fresh) = self.equations(point, kept.is_none().then_some(border));
            let Some(factors) = fresh.or(kept.take()) else { break };
            let step = factors.solve(&residuals);
            let length = largest(&relative(&step, point));
            if length > allowed {
                // Beliefs off the path come from logarithms as large as λ, and count λ times over.
                let noise = (f64::EPSILON * self.precision().powi(2)).min(MAX_NOISE);
                return Ok((length < noise).then_some((factors, drift.unwrap_or(length))));
            }
            add_multiple(point, -1.0, &step);
            let drift = *drift.get_or_insert(length);
            if length < TOLERANCE {
                return Ok(Some((factors, drift)));
            }
            kept = (self.prior.len() > FEW_ACTIONS && length < 0.1 * allowed).then_some(factors);
            allowed = 0.7 * length;
        }
        Ok(None)
    }

    /// The residuals, and with a `border` as the last row, the factors of the Jacobian.
    fn equations(&self, point: &[f64], border: Option<&[f64]>) -> (Vec<f64>, Option<Factors>) {
        let last = self.prior.len();
        let (logs, precision) = (&point[..last], point[last]);
        let (values, slopes) = self.model.values(logs, border.is_some());
        let mut residuals = vec![0.0; last + 1];
        let mut rows = vec![vec![0.0; last + 1]; slopes.len()];
        for set in &self.model.sets {
            // Against an unlikely action, the differences of the others would drown in rounding.
            let likeliest = set.clone().max_by(|&a, &b| self.point[a].total_cmp(&self.point[b]));
            let base = likeliest.unwrap_or(set.start);
            residuals[base] = logs[set.clone()].iter().map(|log| log.exp()).sum::<f64>() - 1.0;
            for action in set.clone().filter(|&action| action != base) {
                let gain = values[action] - values[base];
                let odds = logs[action] - logs[base] - (self.prior[action] - self.prior[base]);
                residuals[action] = odds - precision * gain;
                if let Some(row) = rows.get_mut(action) {
                    let pairs = slopes[base].iter().zip(&slopes[action]);
                    row.iter_mut().zip(pairs).for_each(|(to, (b, a))| *to = precision * (b - a));
                    (row[action], row[base], row[last]) = (1.0, -1.0, -gain);
                }
            }
            if let Some(row) = rows.get_mut(base) {
                set.clone().for_each(|action| row[action] = logs[action].exp());
            }
        }
        let factors = border.and_then(|border| {
            rows.push(border.to_vec());
            Factors::new(rows)
        });
        (residuals, factors)
    }
}

fn last_axis(actions: usize) -> Vec<f64> {
    [vec![0.0; actions], vec![1.0]].concat()
}

fn relative(vector: &[f64], point: &[f64]) -> Vec<f64> {
    vector.iter().zip(point).map(|(entry, at)| entry / (1.0 + at.abs())).collect()
}

/// The direction that keeps the equations, on the side of the factors' border.
fn tangent_at(point: &[f64], factors: &Factors) -> Vec<f64> {
    let tangent = factors.solve(&last_axis(point.len() - 1));
    let length = largest(&relative(&tangent, point));
    tangent.into_iter().map(|entry| entry / length).collect()
}
