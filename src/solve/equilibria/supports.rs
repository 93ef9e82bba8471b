//! Searches every support of a table for equilibria, by Newton's method from several starts.
//!
//! A *point* is the probability of each action of each player, end to end.

use super::continuum::{Continuum, dimension};
use crate::eval::exact::float;
use crate::solve::cfr::random_weights;
use crate::solve::general_sum::model::Model;
use crate::solve::general_sum::newton::polish;
use crate::tree::NormalForm;
use crate::{Budget, Error, Result};

/// Each one doubles the supports.
const MAX_ACTIONS: usize = 18;
/// The starts for each probability that a support leaves free.
const STARTS: usize = 6;
/// Probabilities this close count as equal. Newton's method gives only half the digits of a
/// double root.
const SAME: f64 = 1e-5;
/// How far to step from an equilibrium, to see whether Newton's method comes back to it.
const NUDGE: f64 = 2e-3;
/// Such a step may leave a plane by this share of its length, because the equilibria curve.
const CURVATURE: f64 = 0.05;
/// A gain up to this share of the payoff differences that it is made of is rounding.
const ROUNDING: f64 = 1e-12;
/// The first and the last length of a step along a curve of equilibria, and the most steps.
const STRIDES: [f64; 2] = [0.1, 1e-8];
const MAX_STEPS: usize = 200;

type Point = Vec<f64>;

pub(super) fn require_few(actions: usize) -> Result<()> {
    if actions <= MAX_ACTIONS {
        return Ok(());
    }
    let size = format!("{actions} strategies in all, and the limit is {MAX_ACTIONS}");
    Err(Error::too_large(size, "ask for one equilibrium, or for the pure ones"))
}

pub(super) struct Search<'a> {
    model: &'a Model<'a>,
    table: &'a NormalForm,
    /// For each cell and action, what its player gains by changing to it. The differences are exact
    /// before they are rounded, so no constant or outlier among the payoffs blurs them.
    gains: Vec<f64>,
    budget: &'a Budget,
}

/// A continuum, by one point inside it.
struct Piece {
    inside: Point,
    dimension: usize,
}

impl<'a> Search<'a> {
    /// `model` must have the equilibria of `table`.
    pub fn new(model: &'a Model<'a>, table: &'a NormalForm, budget: &'a Budget) -> Self {
        let mut gains = Vec::new();
        for cell in 0..table.cells() {
            for (player, own) in table.strategies.iter().enumerate() {
                let after = |choice| table.payoff(table.with_choice(cell, player, choice), player);
                gains.extend(
                    (0..own.len()).map(|to| float(&(after(to) - table.payoff(cell, player)))),
                );
            }
        }
        Self { model, table, gains, budget }
    }

    /// The equilibria that stand alone or at the edge of a continuum, and the continua.
    pub fn run(&self) -> Result<(Vec<Point>, Vec<Continuum>)> {
        let (model, actions) = (self.model, self.model.actions());
        let mut subsets: Vec<u32> = (0..1 << actions).collect();
        subsets.sort_by_key(|subset| subset.count_ones());
        let (mut points, mut pieces) = (Vec::<Point>::new(), Vec::<Piece>::new());
        let mut random = random_weights(0, 0);
        for subset in subsets {
            let is_played = |action: usize| subset >> action & 1 == 1;
            if !model.sets.iter().all(|set| set.clone().any(is_played)) {
                continue;
            }
            let free = subset.count_ones() as usize - model.sets.len();
            let mut draw = || -> Point {
                (0..actions).map(|at| if is_played(at) { random().sqrt() } else { 0.0 }).collect()
            };
            let mut has_piece = false;
            for _ in 0..=STARTS * free {
                let Some(point) = self.settle(&draw())? else { continue };
                if points.iter().any(|known| distance(known, &point) < SAME)
                    || self.is_at_edge(&point)?
                {
                    continue;
                }
                let mut steps = Vec::new();
                for _ in 0..STARTS * free {
                    let near = self.settle(&towards(&point, &self.normalised(draw()), NUDGE))?;
                    let is_step = |near: &Point| {
                        (10.0 * SAME..10.0 * NUDGE).contains(&distance(near, &point))
                    };
                    steps.extend(near.filter(is_step).map(|near| difference(&near, &point)));
                }
                if steps.is_empty() {
                    points.push(point);
                } else if !std::mem::replace(&mut has_piece, true) {
                    let dimension = dimension(steps.clone(), CURVATURE);
                    for sign in [1.0, -1.0].into_iter().filter(|_| dimension == 1) {
                        let end = self.end_of_curve(&point, &steps[0], sign)?;
                        if !points.iter().any(|known| distance(known, &end) < 100.0 * SAME) {
                            points.push(end);
                        }
                    }
                    pieces.push(Piece { inside: point, dimension });
                    // All of this support is in equilibrium.
                    if dimension == free {
                        break;
                    }
                }
            }
        }
        let continua = self.continua(&mut points, &pieces)?;
        Ok((points, continua))
    }

    /// The pieces that are not just the edge of a larger one, each with the points that it touches.
    fn continua(&self, points: &mut Vec<Point>, pieces: &[Piece]) -> Result<Vec<Continuum>> {
        let mut continua = Vec::new();
        'pieces: for piece in pieces {
            for larger in pieces.iter().rev().filter(|other| other.dimension > piece.dimension) {
                if self.touches(larger, &piece.inside)? {
                    continue 'pieces;
                }
            }
            let mut equilibria = Vec::new();
            for (index, point) in points.iter().enumerate() {
                if self.touches(piece, point)? {
                    equilibria.push(index);
                }
            }
            if equilibria.is_empty() {
                equilibria.push(points.len());
                points.push(piece.inside.clone());
            }
            continua.push(Continuum { equilibria, dimension: piece.dimension });
        }
        Ok(continua)
    }

    /// Whether the piece's support has equilibria right beside `point`, and other than it.
    fn touches(&self, piece: &Piece, point: &Point) -> Result<bool> {
        if point.iter().zip(&piece.inside).any(|(own, inside)| *own > 0.0 && *inside == 0.0) {
            return Ok(false);
        }
        let near = self.settle(&towards(point, &piece.inside, NUDGE))?;
        let least = 0.01 * NUDGE * distance(point, &piece.inside);
        Ok(near.is_some_and(|near| (least..10.0 * NUDGE).contains(&distance(&near, point))))
    }

    /// Follows a curve of equilibria from `start`, along `direction` times `sign`, while it can.
    fn end_of_curve(&self, start: &Point, direction: &Point, sign: f64) -> Result<Point> {
        let mut direction: Point = direction.iter().map(|entry| sign * entry).collect();
        let (mut point, mut stride) = (start.clone(), STRIDES[0]);
        for _ in 0..MAX_STEPS {
            let length = direction.iter().fold(0.0, |most: f64, entry| most.max(entry.abs()));
            let guess: Point =
                point.iter().zip(&direction).map(|(at, by)| at + stride * by / length).collect();
            let is_inside = guess.iter().zip(start).all(|(new, old)| *new > 0.0 || *old == 0.0);
            let next = if is_inside { self.settle(&guess)? } else { None };
            match next.filter(|next| distance(next, &guess) < stride / 2.0) {
                Some(next) => (direction, point) = (difference(&next, &point), next),
                None if stride < STRIDES[1] => break,
                None => stride /= 2.0,
            }
        }
        Ok(self.settle(&without_traces(&point))?.unwrap_or(point))
    }

    /// Whether `point` is only on its way to an equilibrium of a smaller support.
    fn is_at_edge(&self, point: &Point) -> Result<bool> {
        let rounded = without_traces(point);
        Ok(rounded != *point && self.settle(&rounded)?.is_some())
    }

    /// The equilibrium that Newton's method reaches from `start` within its support, if any.
    fn settle(&self, start: &[f64]) -> Result<Option<Point>> {
        let logs: Vec<f64> = start.iter().map(|weight| weight.ln()).collect();
        let support: Vec<bool> = start.iter().map(|&weight| weight > 0.0).collect();
        let logs = polish(self.model, &logs, &support, self.budget)?;
        let point = self.normalised(logs.iter().map(|log| log.exp()).collect());
        Ok(self.is_equilibrium(&point).then_some(point))
    }

    fn normalised(&self, mut weights: Point) -> Point {
        self.model.sets.iter().for_each(|set| crate::tree::normalise(&mut weights[set.clone()]));
        weights
    }

    /// Whether no action that is played loses to another by more than rounding.
    fn is_equilibrium(&self, point: &Point) -> bool {
        let (sets, actions) = (&self.model.sets, point.len());
        // For each played action and each other: the gain, and the size of its terms.
        let mut sums = vec![[0.0; 2]; actions * actions];
        for (cell, gains) in self.gains.chunks(actions).enumerate() {
            let played = |player: usize| sets[player].start + self.table.choice(cell, player);
            let share: f64 = (0..sets.len()).map(|player| point[played(player)]).product();
            for (player, set) in sets.iter().enumerate().filter(|_| share != 0.0) {
                for (sum, gain) in sums[played(player) * actions..][set.clone()]
                    .iter_mut()
                    .zip(&gains[set.clone()])
                {
                    *sum = [sum[0] + share * gain, sum[1] + share * gain.abs()];
                }
            }
        }
        sums.iter().all(|[gain, size]| *gain <= ROUNDING * size)
    }
}

fn without_traces(point: &Point) -> Point {
    point.iter().map(|&share| if share < 100.0 * SAME { 0.0 } else { share }).collect()
}

fn towards(from: &Point, to: &Point, share: f64) -> Point {
    from.iter().zip(to).map(|(from, to)| from + share * (to - from)).collect()
}

fn difference(to: &Point, from: &Point) -> Point {
    to.iter().zip(from).map(|(to, from)| to - from).collect()
}

fn distance(a: &Point, b: &Point) -> f64 {
    a.iter().zip(b).fold(0.0, |most, (a, b)| (a - b).abs().max(most))
}
