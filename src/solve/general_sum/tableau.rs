//! Pivoting in whole numbers, with the lexicographic rule that makes it safe under degeneracy.

use std::cmp::Ordering;
use std::ops::Range;

use num_bigint::{BigInt, Sign};
use num_integer::Integer;
use num_rational::BigRational;
use num_traits::{One, Signed, ToPrimitive, Zero};

use crate::{Budget, Result};

const PIVOTS_BETWEEN_WEIGHINGS: u64 = 16;
/// What the allocator adds to the digits of a number.
const ALLOCATION_BYTES: u64 = 24;
/// About the memory that it takes to turn a payoff into a whole number, and to keep that.
pub(crate) const PAYOFF_BYTES: usize = 200;

/// Each row gives a basic variable as its constants plus multiples of the other variables, all
/// over its denominator. The constants are those of 1, ε, ε² and so on, for an infinitesimal ε.
///
/// The variables that begin as basic are numbered first, by row, and then the others, by column.
pub(crate) struct Tableau {
    rows: Vec<Vec<BigInt>>,
    /// The determinant when each row last changed. Most pivots then leave most rows alone.
    denominators: Vec<BigInt>,
    determinant: BigInt,
    constants: usize,
    /// The variable of each row.
    pub basis: Vec<usize>,
    /// The column of each variable that is not basic.
    columns: Vec<Option<usize>>,
    /// The last row may be an objective, which can have either sign.
    has_objective: bool,
    pivots: u64,
}

impl Tableau {
    pub fn new(rows: Vec<Vec<BigInt>>, constants: usize) -> Self {
        let (height, width) = (rows.len(), rows.first().map_or(0, Vec::len));
        Self {
            rows,
            denominators: vec![BigInt::one(); height],
            determinant: BigInt::one(),
            constants,
            basis: (0..height).collect(),
            columns: (0..height).map(|_| None).chain((constants..width).map(Some)).collect(),
            has_objective: false,
            pivots: 0,
        }
    }

    /// An error if so many small numbers do not fit in memory.
    pub fn require_room(entries: usize, budget: &Budget) -> Result<()> {
        require_bytes((entries as u64).saturating_mul(2 * size_of::<BigInt>() as u64), budget)
    }

    fn variables(&self) -> usize {
        self.columns.len()
    }

    /// The coefficient of ε to this `power` in the value of a row's variable, not in lowest terms.
    pub fn value(&self, row: usize, power: usize) -> BigRational {
        BigRational::new_raw(self.rows[row][power].clone(), self.denominators[row].clone())
    }

    /// Whether a variable outside the basis has a part in a row.
    pub fn occurs(&self, variable: usize, row: usize) -> bool {
        self.columns[variable].is_some_and(|column| !self.rows[row][column].is_zero())
    }

    pub fn is_negative(&self, row: usize) -> bool {
        let leading = self.rows[row][..self.constants].iter().find(|number| !number.is_zero());
        leading.is_some_and(Signed::is_negative)
    }

    /// The row whose variable first falls to zero as `entering` grows.
    pub fn blocking_row(&self, entering: usize) -> Option<usize> {
        self.least_ratio(entering, Sign::Minus)
    }

    /// Among the rows in which `entering` has this sign, the one with the least value for each
    /// unit of it. Ties are broken as if each first row had a still smaller infinitesimal added.
    pub fn least_ratio(&self, entering: usize, sign: Sign) -> Option<usize> {
        let column = self.columns[entering]?;
        let compare = |&a: &usize, &b: &usize| {
            let (first, second) = (&self.rows[a], &self.rows[b]);
            let at = |j: usize| {
                let order = (&first[j] * &second[column]).cmp(&(&second[j] * &first[column]));
                if sign == Sign::Minus { order.reverse() } else { order }
            };
            let perturbed = |slack: usize| match self.columns[slack] {
                Some(j) => at(j).reverse(),
                None => (self.basis[a] == slack).cmp(&(self.basis[b] == slack)),
            };
            let mut orders =
                (0..self.constants).map(at).chain((0..self.basis.len()).map(perturbed));
            orders.find(|order| order.is_ne()).unwrap_or(Ordering::Equal)
        };
        let bounded = 0..self.rows.len() - usize::from(self.has_objective);
        bounded.filter(|&row| self.rows[row][column].sign() == sign).min_by(compare)
    }

    /// Makes `entering` the variable of `row`, and returns the one that leaves.
    pub fn pivot(&mut self, row: usize, entering: usize, budget: &Budget) -> Result<usize> {
        let column = self.columns[entering].take().expect("the entering variable is not basic");
        let mut solved = std::mem::take(&mut self.rows[row]);
        if self.denominators[row] != self.determinant {
            for number in solved.iter_mut().filter(|number| !number.is_zero()) {
                *number = &*number * &self.determinant / &self.denominators[row];
            }
        }
        let pivot = std::mem::replace(&mut solved[column], -&self.determinant);
        if pivot.is_positive() {
            solved.iter_mut().for_each(|number| *number = -std::mem::take(number));
        }
        self.determinant = pivot.abs();
        let mut pace = budget.pace();
        for (other, denominator) in self.rows.iter_mut().zip(&mut self.denominators) {
            let Some(factor) = other.get_mut(column).map(std::mem::take) else { continue };
            if factor.is_zero() {
                continue;
            }
            pace.spend(other.len() * (100 + self.determinant.bits() as usize))?;
            let narrow = NarrowRow::new(&self.determinant, &factor, denominator);
            for (number, term) in other.iter_mut().zip(&solved) {
                if number.is_zero() && term.is_zero() {
                    continue;
                }
                *number = narrow.and_then(|narrow| narrow.eliminate(number, term)).map_or_else(
                    || (&*number * &self.determinant + &factor * term) / &*denominator,
                    BigInt::from,
                );
            }
            denominator.clone_from(&self.determinant);
        }
        (self.rows[row], self.denominators[row]) = (solved, self.determinant.clone());
        let leaving = std::mem::replace(&mut self.basis[row], entering);
        self.columns[leaving] = Some(column);
        self.pivots += 1;
        if self.pivots.is_multiple_of(PIVOTS_BETWEEN_WEIGHINGS) {
            let digits = |bits: u64| if bits == 0 { 0 } else { ALLOCATION_BYTES + bits / 8 };
            let bytes = |number: &BigInt| size_of::<BigInt>() as u64 + digits(number.bits());
            require_bytes(self.rows.iter().flatten().map(bytes).sum(), budget)?;
        }
        budget.check().map(|()| leaving)
    }

    /// Before any pivot: goes to where the sum of these `variables` is greatest. Returns those
    /// outside the basis that would lower it.
    pub fn maximise_sum(&mut self, variables: Range<usize>, budget: &Budget) -> Result<Vec<usize>> {
        let mut objective = vec![BigInt::zero(); self.rows[0].len()];
        variables
            .filter_map(|variable| self.columns[variable])
            .for_each(|at| objective[at] = One::one());
        // The objective has a row for the time being, but no variable.
        self.rows.push(objective);
        self.denominators.push(BigInt::one());
        self.maximise(budget)?;
        let lowering =
            (0..self.variables()).filter(|&at| self.occurs(at, self.basis.len())).collect();
        self.rows.pop();
        self.denominators.pop();
        self.has_objective = false;
        Ok(lowering)
    }

    /// The simplex method, for the last row. The others must be feasible, and must bound it.
    pub fn maximise(&mut self, budget: &Budget) -> Result<()> {
        self.has_objective = true;
        loop {
            let objective = &self.rows[self.rows.len() - 1];
            let gain = |variable: usize| Some((&objective[self.columns[variable]?], variable));
            let best = (0..self.variables()).filter_map(gain).max();
            let Some((_, entering)) = best.filter(|(gain, _)| gain.is_positive()) else {
                return Ok(());
            };
            let row = self.blocking_row(entering).expect("the objective is bounded");
            self.pivot(row, entering, budget)?;
        }
    }
}

/// One row's part of a pivot in machine integers, for the entries whose result fits in them.
///
/// The division leaves no remainder, so it is a multiplication by the divisor's inverse modulo
/// 2^128, and the products before it may wrap.
#[derive(Clone, Copy)]
struct NarrowRow {
    factors: [i128; 2],
    /// The bits that each factor adds to an entry, at most, once the divisor's are taken off.
    growth: [i64; 2],
    /// The divisor is an odd number times two to this power.
    twos: u32,
    inverse: i128,
}

impl NarrowRow {
    fn new(determinant: &BigInt, factor: &BigInt, divisor: &BigInt) -> Option<Self> {
        let factors = [determinant.to_i128()?, factor.to_i128()?];
        let growth = [determinant, factor].map(|by| by.bits() as i64 - divisor.bits() as i64 + 1);
        let twos = divisor.to_i128()?.trailing_zeros();
        let odd = divisor.to_i128()? >> twos;
        // An odd number is its own inverse to three bits, and Newton's step doubles them.
        let step = |x: i128, _| x.wrapping_mul(2i128.wrapping_sub(odd.wrapping_mul(x)));
        Some(Self { factors, growth, twos, inverse: (0..6).fold(odd, step) })
    }

    fn eliminate(self, number: &BigInt, term: &BigInt) -> Option<i128> {
        let bits = (number.bits() as i64 + self.growth[0]).max(term.bits() as i64 + self.growth[1]);
        if bits + 1 + i64::from(self.twos) > 127 {
            return None;
        }
        let kept = number.to_i128()?.wrapping_mul(self.factors[0]);
        let sum = kept.wrapping_add(term.to_i128()?.wrapping_mul(self.factors[1]));
        Some(sum.wrapping_mul(self.inverse) >> self.twos)
    }
}

pub(super) fn require_bytes(bytes: u64, budget: &Budget) -> Result<()> {
    budget.require(usize::try_from(bytes).unwrap_or(usize::MAX), "pivoting in fractions")
}

/// The smallest whole numbers in the same proportions. They do not depend on the payoffs' scale.
pub(crate) fn whole_numbers(fractions: &[BigRational]) -> Vec<BigInt> {
    let multiple = fractions.iter().fold(BigInt::one(), |all, one| all.lcm(one.denom()));
    let scaled: Vec<_> = fractions.iter().map(|f| f.numer() * (&multiple / f.denom())).collect();
    let divisor = scaled.iter().fold(BigInt::zero(), |all, one| all.gcd(one)).max(BigInt::one());
    scaled.into_iter().map(|number| number / &divisor).collect()
}

/// The same, after a shift that makes the least of them 1.
pub(crate) fn positive_numbers(fractions: &[BigRational]) -> Vec<BigInt> {
    let numbers = whole_numbers(fractions);
    let shift = BigInt::one() - numbers.iter().min().cloned().unwrap_or_default();
    numbers.into_iter().map(|number| number + &shift).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn machine_integers_give_the_quotient_or_decline() {
        let mut answered = 0;
        for (twos, power) in (0..40).step_by(3).flat_map(|t| (0..70).map(move |p| (t, p))) {
            let divisor = BigInt::from(7).pow(power / 4) << twos;
            let (number, term) = (BigInt::from(-3).pow(power), &divisor * (power + 5));
            let (determinant, factor) = (&divisor * 1_000_003, BigInt::from(-5).pow(power / 2));
            let narrow = NarrowRow::new(&determinant, &factor, &divisor);
            if let Some(found) = narrow.and_then(|row| row.eliminate(&number, &term)) {
                assert_eq!(BigInt::from(found), (number * determinant + factor * term) / divisor);
                answered += 1;
            }
        }
        assert!((300..900).contains(&answered), "{answered}");
    }
}
