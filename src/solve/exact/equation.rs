//! Sparse linear equations in whole numbers, which are far quicker to combine than fractions.

use num_bigint::BigInt;
use num_integer::Integer;
use num_rational::BigRational;
use num_traits::{One, Signed, Zero};

/// Says that its terms sum to zero. Column 0 is the constant 1.
///
/// The terms are in order of column, none is zero, and they share no factor.
#[derive(Clone, Debug)]
pub(super) struct Equation(Vec<(usize, BigInt)>);

impl Equation {
    /// Each column may occur once.
    pub fn new(mut terms: Vec<(usize, BigRational)>) -> Self {
        terms.sort_unstable_by_key(|&(column, _)| column);
        let scale = terms.iter().fold(BigInt::one(), |scale, (_, by)| scale.lcm(by.denom()));
        let whole = terms.iter().map(|(column, by)| (*column, by.numer() * (&scale / by.denom())));
        Self::reduced(whole.collect())
    }

    fn reduced(mut terms: Vec<(usize, BigInt)>) -> Self {
        terms.retain(|(_, factor)| !factor.is_zero());
        let mut common = terms.first().map_or(BigInt::one(), |(_, factor)| factor.abs());
        for (_, factor) in &terms {
            if common.is_one() {
                return Self(terms);
            }
            // A remainder is much cheaper than a greatest common divisor, and is mostly zero.
            let remainder = factor % &common;
            if !remainder.is_zero() {
                common = common.gcd(&remainder);
            }
        }
        terms.iter_mut().for_each(|(_, factor)| *factor /= &common);
        Self(terms)
    }

    pub fn len(&self) -> usize {
        self.0.len()
    }

    /// Roughly the memory that the equation takes.
    pub fn bytes(&self) -> u64 {
        self.0.iter().map(|term| size_of_val(term) as u64 + 16 + term.1.bits() / 8).sum()
    }

    pub fn terms(&self) -> &[(usize, BigInt)] {
        &self.0
    }

    /// The columns that occur, without the constant.
    pub fn unknowns(&self) -> impl Iterator<Item = usize> + '_ {
        self.0.iter().map(|&(column, _)| column).filter(|&column| column != 0)
    }

    pub fn factor(&self, column: usize) -> Option<&BigInt> {
        let index = self.0.binary_search_by_key(&column, |&(column, _)| column).ok()?;
        Some(&self.0[index].1)
    }

    /// The factor of one column over that of another, which must occur.
    pub fn ratio(&self, above: usize, below: usize) -> BigRational {
        let below = self.factor(below).expect("the column occurs").clone();
        BigRational::new(self.factor(above).cloned().unwrap_or_default(), below)
    }

    /// Removes `column` by adding a multiple of `pivot` to a positive multiple of this equation.
    pub fn eliminate(&mut self, column: usize, pivot: &Self) {
        let (Some(own), Some(theirs)) = (self.factor(column), pivot.factor(column)) else { return };
        let common = own.gcd(theirs);
        let (keep, add) = (theirs.abs() / &common, -(own / &common) * theirs.signum());
        let mut terms = Vec::with_capacity(self.len() + pivot.len());
        let mut added = pivot.0.iter().map(|(column, factor)| (*column, factor * &add)).peekable();
        for (column, mut factor) in self.0.drain(..) {
            terms.extend(std::iter::from_fn(|| added.next_if(|term| term.0 < column)));
            factor *= &keep;
            if let Some((_, more)) = added.next_if(|term| term.0 == column) {
                factor += more;
            }
            terms.push((column, factor));
        }
        terms.extend(added);
        *self = Self::reduced(terms);
    }

    /// The value of `column` that satisfies the equation when the others are as in `point`.
    pub fn solve_for(&self, column: usize, point: &[BigRational]) -> BigRational {
        let others =
            self.0.iter().filter(|(other, _)| *other != column && !point[*other].is_zero());
        let total: BigRational = others.map(|(other, factor)| &point[*other] * factor).sum();
        -total / self.factor(column).expect("the column occurs")
    }
}
