//! Linear equations: dense ones by LU factors, and large ones from products with their matrix alone.

use nalgebra::{DMatrix, DVector, DVectorView, Dyn, LU};

use crate::Result;

/// The factors of a square matrix.
pub(super) struct Factors {
    factors: LU<f64, Dyn, Dyn>,
    /// What each row was divided by, so that pivots are chosen among rows of one size.
    sizes: Vec<f64>,
    /// Whether the determinant is positive.
    pub is_positive: bool,
}

impl Factors {
    /// `None` if the matrix is singular.
    pub fn new(rows: Vec<Vec<f64>>) -> Option<Self> {
        let sizes: Vec<f64> = rows.iter().map(|row| largest(row)).collect();
        let matrix = DMatrix::from_fn(rows.len(), rows.len(), |row, at| rows[row][at] / sizes[row]);
        drop(rows);
        let factors = matrix.lu();
        // The determinant itself could underflow.
        let pivots = factors.u().diagonal();
        let sign: f64 = factors.p().determinant::<f64>() * pivots.map(f64::signum).product();
        let is_regular = pivots.iter().all(|pivot| pivot.is_normal());
        is_regular.then_some(Self { factors, sizes, is_positive: sign > 0.0 })
    }

    pub fn solve(&self, right: &[f64]) -> Vec<f64> {
        let mut x = DVector::from_fn(right.len(), |row, _| right[row] / self.sizes[row]);
        self.factors.solve_mut(&mut x);
        x.data.into()
    }
}

/// GMRES (Saad and Schultz, 1986) for the matrix that `times` multiplies by. `None` unless the
/// residual falls to the share `tolerance` within `most` products.
pub(super) fn gmres(
    times: &dyn Fn(&[f64]) -> Result<Vec<f64>>,
    right: &[f64],
    tolerance: f64,
    most: usize,
) -> Result<Option<Vec<f64>>> {
    let length = dot(right, right).sqrt();
    if length == 0.0 {
        return Ok(Some(right.to_vec()));
    }
    let mut basis = vec![right.iter().map(|entry| entry / length).collect::<Vec<f64>>()];
    // The columns of the Hessenberg matrix and the right side, after the rotations so far.
    let (mut columns, mut rotations, mut rest) = (Vec::new(), Vec::new(), vec![length]);
    for count in 0..most {
        let mut next = times(&basis[count])?;
        let mut column = Vec::with_capacity(count + 2);
        for known in &basis {
            let part = dot(&next, known);
            add_multiple(&mut next, -part, known);
            column.push(part);
        }
        let left = dot(&next, &next).sqrt();
        for (at, &(cos, sin)) in rotations.iter().enumerate() {
            let (upper, lower): (f64, f64) = (column[at], column[at + 1]);
            (column[at], column[at + 1]) = (cos * upper + sin * lower, cos * lower - sin * upper);
        }
        let pivot = column[count].hypot(left);
        if !pivot.is_normal() {
            break;
        }
        let (cos, sin) = (column[count] / pivot, left / pivot);
        column[count] = pivot;
        columns.push(column);
        rotations.push((cos, sin));
        let residual = -sin * rest[count];
        rest[count] *= cos;
        if residual.abs() <= tolerance * length {
            let mut solution = vec![0.0; right.len()];
            for (at, column) in columns.iter().enumerate().rev() {
                let weight = rest[at] / column[at];
                add_multiple(&mut rest[..at], -weight, column);
                add_multiple(&mut solution, weight, &basis[at]);
            }
            return Ok(Some(solution));
        }
        rest.push(residual);
        basis.push(next.into_iter().map(|entry| entry / left).collect());
    }
    Ok(None)
}

pub(super) fn dot(a: &[f64], b: &[f64]) -> f64 {
    let length = a.len().min(b.len());
    DVectorView::from_slice(a, length).dot(&DVectorView::from_slice(b, length))
}

pub(super) fn add_multiple(to: &mut [f64], factor: f64, from: &[f64]) {
    to.iter_mut().zip(from).for_each(|(to, from)| *to += factor * from);
}

/// The largest magnitude; infinite if one entry is no number.
pub(super) fn largest(vector: &[f64]) -> f64 {
    vector.iter().fold(0.0, |most, x| if x.is_nan() { f64::INFINITY } else { x.abs().max(most) })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn gmres_agrees_with_the_factors() {
        let entry = |row: usize, at: usize| {
            ((row * 7 + at * at * 3) % 11) as f64 - 5.0 + f64::from(row == at)
        };
        let rows: Vec<Vec<f64>> =
            (0..9).map(|row| (0..9).map(|at| entry(row, at)).collect()).collect();
        let right: Vec<f64> = (1..10).map(f64::from).collect();
        let times = |x: &[f64]| Ok(rows.iter().map(|row| dot(row, x)).collect());
        let found = gmres(&times, &right, 1e-12, 20).unwrap().unwrap();
        let plain = Factors::new(rows.clone()).unwrap().solve(&right);
        assert!(found.iter().zip(plain).all(|(a, b)| (a - b).abs() < 1e-9));
        assert!(gmres(&times, &right, 1e-12, 2).unwrap().is_none());
    }
}
