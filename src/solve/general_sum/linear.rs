//! Dense linear equations, by Gaussian elimination with scaled rows and partial pivoting.

/// The factors of a square matrix.
pub(super) struct Factors {
    rows: Vec<Vec<f64>>,
    /// Where each row came from, and what it was divided by.
    origins: Vec<(usize, f64)>,
    /// Whether the determinant is positive.
    pub is_positive: bool,
}

impl Factors {
    /// `None` if the matrix is singular.
    pub fn new(mut rows: Vec<Vec<f64>>) -> Option<Self> {
        let mut origins: Vec<_> = rows.iter().map(|row| largest(row)).enumerate().collect();
        for (row, (_, size)) in rows.iter_mut().zip(&origins) {
            row.iter_mut().for_each(|entry| *entry /= size);
        }
        let mut is_positive = true;
        for at in 0..rows.len() {
            let size = |row: usize| rows[row][at].abs();
            let best = (at..rows.len()).max_by(|&a, &b| size(a).total_cmp(&size(b)))?;
            rows.swap(at, best);
            origins.swap(at, best);
            let (pivot, below) = rows[at..].split_first_mut()?;
            if !pivot[at].is_normal() {
                return None;
            }
            is_positive ^= (best != at) ^ (pivot[at] < 0.0);
            for row in below.iter_mut().filter(|row| row[at] != 0.0) {
                let factor = row[at] / pivot[at];
                row[at] = factor;
                add_multiple(&mut row[at + 1..], -factor, &pivot[at + 1..]);
            }
        }
        Some(Self { rows, origins, is_positive })
    }

    pub fn solve(&self, right: &[f64]) -> Vec<f64> {
        let mut x: Vec<f64> = self.origins.iter().map(|&(row, size)| right[row] / size).collect();
        for (at, row) in self.rows.iter().enumerate() {
            x[at] -= dot(&row[..at], &x[..at]);
        }
        for (at, row) in self.rows.iter().enumerate().rev() {
            x[at] = (x[at] - dot(&row[at + 1..], &x[at + 1..])) / row[at];
        }
        x
    }
}

pub(super) fn dot(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

pub(super) fn add_multiple(to: &mut [f64], factor: f64, from: &[f64]) {
    to.iter_mut().zip(from).for_each(|(to, from)| *to += factor * from);
}

/// The largest magnitude; infinite if one entry is no number.
pub(super) fn largest(vector: &[f64]) -> f64 {
    vector.iter().fold(0.0, |most, x| if x.is_nan() { f64::INFINITY } else { x.abs().max(most) })
}
