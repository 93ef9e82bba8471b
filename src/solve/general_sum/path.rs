//! Follows a branch of agent logit equilibria by prediction and correction (Turocy, Games and
//! Economic Behavior 2005, and Economic Theory 2010).
//!
//! A point is each action's logarithmic probability, and then the precision λ. Distances are
//! relative to each coordinate's size, so λ grows geometrically where the branch is straight.

use serde::{Deserialize, Serialize};

use super::equations::{ActionValues, Equations, Jacobian, normalise_logs, relative};
use super::linear::{add_multiple, dot, largest};
use crate::{Budget, Error, Result};

const FIRST_STRIDE: f64 = 0.05;
const MAX_STRIDE: f64 = 0.6;
const MIN_STRIDE: f64 = 1e-8;
/// A stride this short may cross a bifurcation. A longer one may have jumped to another branch.
const CROSSING_STRIDE: f64 = 1e-3;
const MAX_STEPS: u32 = 3000;
const MAX_CORRECTIONS: usize = 10;
const TOLERANCE: f64 = 1e-7;
/// Corrections that stop shrinking are put down to rounding only below this.
const MAX_NOISE: f64 = 1e-3;
/// With more actions, GMRES is quicker than dense equations for as long as it converges.
const MANY_ACTIONS: usize = 300;
/// The branch is still regular at this share of the precision from a bifurcation. The error of
/// interpolating across it is the square of this.
const BESIDE: f64 = 1e-5;

/// How far a branch has been followed. Saved runs hold it.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Position {
    point: Vec<f64>,
    tangent: Vec<f64>,
    stride: f64,
    pub steps: u32,
}

impl Position {
    /// The start of the principal branch, for sets of these sizes.
    pub fn uniform(sizes: impl Iterator<Item = usize>) -> Self {
        Self::at(sizes.flat_map(|size| vec![-(size as f64).ln(); size]).collect())
    }

    fn at(prior: Vec<f64>) -> Self {
        let tangent = last_axis(prior.len());
        Self { point: [prior, vec![0.0]].concat(), tangent, stride: FIRST_STRIDE, steps: 0 }
    }

    /// Whether it can be one among so many actions, as one from a file need not be.
    pub fn fits(&self, actions: usize) -> bool {
        let fits = |all: &Vec<f64>| all.len() == actions + 1 && all.iter().all(|x| x.is_finite());
        fits(&self.point) && fits(&self.tangent) && self.stride.is_finite()
    }

    pub fn logs(&self) -> &[f64] {
        &self.point[..self.point.len() - 1]
    }

    pub fn precision(&self) -> f64 {
        self.point[self.point.len() - 1]
    }

    pub fn is_lost(&self) -> bool {
        self.stride < MIN_STRIDE || self.steps >= MAX_STEPS
    }
}

#[derive(Clone)]
pub(crate) struct Path<'a> {
    equations: Equations<'a>,
    pub at: Position,
    /// The sign of the determinant, which changes only at a bifurcation.
    orientation: Option<bool>,
}

impl<'a> Path<'a> {
    /// The branch that begins with play in proportion to a `weight` for each action. Equal ones give
    /// the principal branch, and random ones a branch without bifurcations.
    pub fn new(model: &'a dyn ActionValues, mut weight: impl FnMut() -> f64) -> Self {
        let actions = model.sets().last().map_or(0, |set| set.end);
        let mut prior: Vec<f64> = (0..actions).map(|_| weight().ln()).collect();
        model.sets().iter().for_each(|set| normalise_logs(&mut prior[set.clone()]));
        let (at, is_dense) =
            (Position::at(prior.clone()), actions <= MANY_ACTIONS && model.has_slopes());
        Self { equations: Equations { model, prior, is_dense }, at, orientation: None }
    }

    pub fn principal(model: &'a dyn ActionValues) -> Self {
        Self::new(model, || 1.0)
    }

    /// The principal branch, from where an earlier path has left it.
    pub fn resumed(model: &'a dyn ActionValues, at: Position) -> Self {
        Self { at, ..Self::principal(model) }
    }

    /// The logarithms where the branch next has the precision `end`. `unit` is the payoff that the
    /// model counts as 1.
    pub fn logs_at(&mut self, end: f64, unit: f64, budget: &Budget) -> Result<Vec<f64>> {
        let before = (end * (1.0 - BESIDE)).max(self.at.precision());
        if let Some(logs) = self.go_to(before, budget)? {
            if let Some(logs) = self.clone().go_to(end, budget)? {
                return Ok(logs);
            } else if let Some(beyond) = self.go_to(2.0 * end - before, budget)? {
                // At a bifurcation the equations are singular, but the branch through it is smooth.
                return Ok(logs
                    .iter()
                    .zip(beyond)
                    .map(|(before, after)| (before + after) / 2.0)
                    .collect());
            }
        }
        let reached = self.at.precision() / unit;
        Err(Error::option("lambda", format!("the branch could be followed only to {reached:.3e}")))
    }

    fn go_to(&mut self, end: f64, budget: &Budget) -> Result<Option<Vec<f64>>> {
        while self.advance(end, budget)? {}
        if self.at.precision() != end {
            return Ok(None);
        }
        self.refine(budget).map(|()| Some(self.at.logs().to_vec()))
    }

    /// Takes a step, and returns false if λ is at `end` or the branch is lost.
    pub fn advance(&mut self, end: f64, budget: &Budget) -> Result<bool> {
        let last = self.at.logs().len();
        if self.at.steps == 0
            && let Some(jacobian) =
                self.equations.jacobian(&self.at.point, &last_axis(last), budget)?
            && let Some(tangent) = self.tangent(&jacobian, &self.at.point, budget)?
        {
            (self.at.tangent, self.orientation) = (tangent, jacobian.orientation());
        }
        while self.at.precision() != end && !self.at.is_lost() {
            self.at.steps += 1;
            let Position { point: start, tangent, stride, .. } = self.at.clone();
            let lands = start[last] + stride * tangent[last] >= end;
            let mut point = start.clone();
            add_multiple(
                &mut point,
                if lands { (end - start[last]) / tangent[last] } else { stride },
                &tangent,
            );
            let direction = relative(&tangent, &start);
            let border = if lands { last_axis(last) } else { relative(&direction, &start) };
            if let Some((jacobian, drift)) = self.correct(&mut point, &border, budget)?
                && let Some(tangent) = self.tangent(&jacobian, &point, budget)?
            {
                let turned = relative(&tangent, &start);
                let lengths = (dot(&turned, &turned) * dot(&direction, &direction)).sqrt();
                let is_smooth =
                    self.orientation.is_none_or(|sign| Some(sign) == jacobian.orientation())
                        && dot(&turned, &direction) > 0.9 * lengths;
                if (is_smooth || stride < CROSSING_STRIDE) && point[last] >= 0.0 {
                    if lands {
                        point[last] = end;
                    }
                    let stride = (stride * (0.1 * stride / drift).clamp(0.7, 2.0)).min(MAX_STRIDE);
                    self.at = Position { point, tangent, stride, steps: self.at.steps };
                    self.orientation = jacobian.orientation();
                    return Ok(true);
                }
            }
            self.at.stride /= 2.0;
        }
        Ok(false)
    }

    /// Corrects the point to the last digits, at its λ. Beliefs need that: they depend on small
    /// differences between large logarithms.
    pub fn refine(&mut self, budget: &Budget) -> Result<()> {
        let last = self.at.logs().len();
        let (border, mut before) = (last_axis(last), MAX_NOISE);
        for _ in 0..MAX_CORRECTIONS {
            let point = &self.at.point;
            let Some(jacobian) = self.equations.jacobian(point, &border, budget)? else { break };
            let Some(step) = self.equations.step(&jacobian, point, budget)? else { break };
            let length = largest(&relative(&step, point));
            if length > MAX_NOISE {
                break;
            }
            add_multiple(&mut self.at.point[..last], -1.0, &step);
            // Each of GMRES's steps takes many products, so they end where they stop helping.
            if !self.equations.is_dense && (length > before / 2.0 || length < TOLERANCE) {
                break;
            }
            before = length;
        }
        Ok(())
    }

    /// Newton's method at right angles to `border`. Gives the last Jacobian and the first step's
    /// length, unless the branch is not near.
    fn correct(
        &mut self,
        point: &mut [f64],
        border: &[f64],
        budget: &Budget,
    ) -> Result<Option<(Jacobian, f64)>> {
        let (mut kept, mut drift) = (None, None);
        let mut allowed = 0.3 * self.at.stride + TOLERANCE;
        for _ in 0..MAX_CORRECTIONS {
            budget.check()?;
            let fresh = || self.equations.jacobian(point, border, budget);
            let Some(jacobian) = kept.take().map_or_else(fresh, |kept| Ok(Some(kept)))? else {
                break;
            };
            let Some(step) = self.equations.step(&jacobian, point, budget)? else {
                self.equations.is_dense = self.equations.model.has_slopes();
                break;
            };
            let length = largest(&relative(&step, point));
            if length > allowed {
                // Beliefs off the path come from logarithms as large as λ, and count λ times over.
                let noise = (f64::EPSILON * self.at.precision().powi(2)).min(MAX_NOISE);
                return Ok((length < noise).then_some((jacobian, drift.unwrap_or(length))));
            }
            add_multiple(point, -1.0, &step);
            let drift = *drift.get_or_insert(length);
            // The next step would be about as much shorter as GMRES is exact.
            if length < if self.equations.is_dense { TOLERANCE } else { TOLERANCE.sqrt() } {
                return Ok(Some((jacobian, drift)));
            }
            let keeps = self.equations.is_dense && self.equations.model.has_costly_slopes();
            kept = (keeps && length < 0.1 * allowed).then_some(jacobian);
            allowed = 0.7 * length;
        }
        Ok(None)
    }

    /// The direction that keeps the equations, on the side of the Jacobian's border.
    fn tangent(
        &self,
        jacobian: &Jacobian,
        point: &[f64],
        budget: &Budget,
    ) -> Result<Option<Vec<f64>>> {
        let found = self.equations.solve(jacobian, &last_axis(point.len() - 1), budget)?;
        Ok(found.map(|tangent| {
            let length = largest(&relative(&tangent, point));
            tangent.into_iter().map(|entry| entry / length).collect()
        }))
    }
}

fn last_axis(actions: usize) -> Vec<f64> {
    [vec![0.0; actions], vec![1.0]].concat()
}
