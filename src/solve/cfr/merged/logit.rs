//! Finds an equilibrium of the choices of hands, where CFR only circles round it.
//!
//! It follows the logit quantal response equilibria from the uniform strategy as their precision
//! grows, by predictor and corrector steps along the arc (Turocy, Games and Economic Behavior,
//! 2005). All the players' hands lie in one vector, player after player.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use crate::Result;
use crate::eval::public::dot;
use crate::solve::tuning::merged::{MAX_LOGIT_STEPS, MAX_PRECISION};

/// A point is on the path once a correction is shorter than this.
const TOLERANCE: f64 = 1e-6;
const MAX_CORRECTIONS: usize = 12;

/// What each hand is worth, given the probability of each.
pub(super) type Values<'a> = dyn FnMut(&[f64]) -> Result<Vec<f64>> + 'a;

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct LogitPath {
    /// The logit of each hand, and then the precision.
    point: Vec<f64>,
    tangent: Vec<f64>,
    stride: f64,
    steps: u32,
}

impl LogitPath {
    pub fn new(hands: usize) -> Self {
        let tangent = (0..=hands).map(|index| f64::from(index == hands)).collect();
        Self { point: vec![0.0; hands + 1], tangent, stride: 0.5, steps: 0 }
    }

    pub fn fits(&self, hands: usize) -> bool {
        let fits = |all: &Vec<f64>| all.len() == hands + 1 && all.iter().all(|x| x.is_finite());
        fits(&self.point) && fits(&self.tangent)
    }

    pub fn has_ended(&self) -> bool {
        self.steps >= MAX_LOGIT_STEPS
            || self.stride < TOLERANCE
            || self.point.last().is_some_and(|&precision| precision > MAX_PRECISION)
    }

    /// The probability of each hand. `players` are the places of each player's hands.
    pub fn mix(&self, players: &[Range<usize>]) -> Vec<f64> {
        softmax(&self.point, players)
    }

    /// Tries one step, and fits the length of the next. An error leaves the path as it was.
    pub fn step(&mut self, players: &[Range<usize>], values: &mut Values) -> Result<()> {
        let mut point: Vec<f64> =
            self.point.iter().zip(&self.tangent).map(|(x, t)| x + self.stride * t).collect();
        let mut matrix = jacobian(&point, players, values)?;
        matrix.push(self.tangent.clone());
        let (hands, mut limit) = (point.len() - 1, self.stride.min(1e3));
        let mut corrections = None;
        for count in 0..MAX_CORRECTIONS {
            let gains = gains(&softmax(&point, players), players, values)?;
            let errors = (0..hands).map(|hand| point[hand] - point[hands] * gains[hand]);
            let correction = solve(matrix.clone(), errors.chain([0.0]).collect());
            let length = dot(&correction, &correction).sqrt();
            if length.is_nan() || length > limit {
                break;
            }
            point.iter_mut().zip(&correction).for_each(|(x, change)| *x -= change);
            if length < TOLERANCE * (1.0 + point[hands].abs()) {
                corrections = Some(count);
                break;
            }
            limit = 0.6 * length;
        }
        self.steps += 1;
        let tangent = solve(matrix, Self::new(hands).tangent);
        let length = dot(&tangent, &tangent).sqrt();
        match corrections.filter(|_| length.is_normal()) {
            None => self.stride /= 2.0,
            Some(count) => {
                (self.point, self.tangent) = (point, tangent.iter().map(|t| t / length).collect());
                self.stride *= if count <= MAX_CORRECTIONS / 2 { 1.6 } else { 1.0 };
            }
        }
        Ok(())
    }
}

fn softmax(point: &[f64], players: &[Range<usize>]) -> Vec<f64> {
    let mut mix = point[..point.len() - 1].to_vec();
    for hands in players {
        let own = &mut mix[hands.clone()];
        let most = own.iter().copied().fold(f64::MIN, f64::max);
        own.iter_mut().for_each(|logit| *logit = (*logit - most).exp());
        crate::tree::normalise(own);
    }
    mix
}

/// Each hand's value less the plain mean of its player's, which keeps the logits centred.
fn gains(mix: &[f64], players: &[Range<usize>], values: &mut Values) -> Result<Vec<f64>> {
    let mut gains = values(mix)?;
    for hands in players {
        let mean = gains[hands.clone()].iter().sum::<f64>() / hands.len() as f64;
        gains[hands.clone()].iter_mut().for_each(|gain| *gain -= mean);
    }
    Ok(gains)
}

/// The derivatives of `logits - precision * gains`. Gains are linear in each player's mix, so one
/// evaluation with a pure hand gives a column exactly.
fn jacobian(point: &[f64], players: &[Range<usize>], values: &mut Values) -> Result<Vec<Vec<f64>>> {
    let mix = softmax(point, players);
    let (base, precision) = (gains(&mix, players, values)?, point[mix.len()]);
    let mut rows: Vec<Vec<f64>> = base.iter().map(|gain| vec![-gain; point.len()]).collect();
    for hands in players {
        for hand in hands.clone() {
            let mut pure = mix.clone();
            hands.clone().for_each(|other| pure[other] = f64::from(other == hand));
            for (row, gain) in gains(&pure, players, values)?.into_iter().enumerate() {
                rows[row][hand] =
                    f64::from(row == hand) - precision * mix[hand] * (gain - base[row]);
            }
        }
    }
    Ok(rows)
}

/// Gaussian elimination with partial pivoting. A singular matrix gives numbers that are not finite.
fn solve(mut rows: Vec<Vec<f64>>, mut right: Vec<f64>) -> Vec<f64> {
    let size = right.len();
    for column in 0..size {
        let by_size =
            |&a: &usize, &b: &usize| rows[a][column].abs().total_cmp(&rows[b][column].abs());
        let pivot = (column..size).max_by(by_size).unwrap_or(column);
        rows.swap(column, pivot);
        right.swap(column, pivot);
        let (above, below) = rows.split_at_mut(column + 1);
        for (index, row) in (column + 1..).zip(below) {
            let factor = row[column] / above[column][column];
            row.iter_mut().zip(&above[column]).for_each(|(x, pivot)| *x -= factor * pivot);
            right[index] -= factor * right[column];
        }
    }
    for row in (0..size).rev() {
        right[row] = (right[row] - dot(&rows[row][row + 1..], &right[row + 1..])) / rows[row][row];
    }
    right
}
