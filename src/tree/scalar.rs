//! The kinds of number that a game can be compiled to: floats, and exact fractions.

use std::ops::AddAssign;

use num_rational::BigRational;
use num_traits::Signed;

use super::scale::crowded_medians;
use crate::Game;
use crate::game::walk::Node;

/// How far, relative to the payoffs, their sum may vary through rounding alone.
pub(crate) const SUM_TOLERANCE: f64 = 1e-14;

/// A float or an exact fraction.
pub(crate) trait Scalar:
    Signed + Clone + PartialOrd + AddAssign + Send + Sync + 'static
{
    /// The memory that one takes, with the digits of a short fraction.
    const BYTES: usize;

    /// The number that is nearest to `exact`.
    fn from_exact(exact: BigRational) -> Self;

    /// For each player whose `payoffs` have lost their differences, one amid them.
    fn crowded<'a>(_payoffs: impl Iterator<Item = &'a [Self]> + Clone) -> Vec<Option<f64>> {
        Vec::new()
    }

    /// Appends the payoffs of an ending, or the probabilities of chance.
    fn read<G: Game>(node: &Node<G>, out: &mut Vec<Self>);

    /// The sum of each ending's `payoffs`, one for each player, if it is the same for all.
    fn constant_sum<'a>(payoffs: impl Iterator<Item = &'a [Self]>) -> Option<Self>;

    /// A hash by which to find equal numbers, if that is cheap.
    fn hash(_numbers: &[Self]) -> Option<u64> {
        None
    }
}

impl Scalar for f64 {
    const BYTES: usize = size_of::<Self>();

    fn from_exact(exact: BigRational) -> Self {
        crate::Number::from(exact).to_f64()
    }

    fn crowded<'a>(payoffs: impl Iterator<Item = &'a [f64]> + Clone) -> Vec<Option<f64>> {
        crowded_medians(payoffs)
    }

    #[inline]
    fn read<G: Game>(node: &Node<G>, out: &mut Vec<Self>) {
        out.extend(node.floats());
    }

    #[inline]
    fn hash(numbers: &[f64]) -> Option<u64> {
        let mix = |hash: u64, number: &f64| {
            (hash ^ number.to_bits()).rotate_left(29).wrapping_mul(0x9e37_79b9_7f4a_7c15)
        };
        Some(numbers.iter().fold(0, mix))
    }

    fn constant_sum<'a>(payoffs: impl Iterator<Item = &'a [f64]>) -> Option<f64> {
        let (mut low, mut high) = (f64::NEG_INFINITY, f64::INFINITY);
        let mut most_precise = (f64::INFINITY, 0.0);
        for ending in payoffs {
            let sum: f64 = ending.iter().sum();
            let slack = SUM_TOLERANCE * ending.iter().map(|payoff| payoff.abs()).sum::<f64>();
            (low, high) = (low.max(sum - slack), high.min(sum + slack));
            if slack < most_precise.0 {
                most_precise = (slack, sum);
            }
        }
        (low <= high).then_some(most_precise.1)
    }
}

impl Scalar for BigRational {
    const BYTES: usize = 2 * size_of::<Self>();

    fn from_exact(exact: BigRational) -> Self {
        exact
    }

    fn read<G: Game>(node: &Node<G>, out: &mut Vec<Self>) {
        out.extend(node.exact_numbers());
    }

    fn constant_sum<'a>(payoffs: impl Iterator<Item = &'a [Self]>) -> Option<Self> {
        let mut sums = payoffs.map(|ending| ending.iter().sum::<Self>());
        sums.next().filter(|first| sums.all(|sum| sum == *first))
    }
}
