//! Probabilities and payoffs: exact where the game says so, and cheap in the usual case.

use std::fmt;
use std::sync::Arc;

use num_bigint::BigInt;
use num_rational::BigRational;
use num_traits::ToPrimitive;

/// A probability or a payoff: an integer, an exact fraction or a float.
///
/// ```
/// use parlour::Number;
///
/// assert_eq!(Number::ratio(2, 6).to_string(), "1/3");
/// assert_eq!(Number::from(0.25), Number::ratio(1, 4));
/// assert_eq!(Number::from(-3).to_f64(), -3.0);
/// ```
#[derive(Clone, Debug)]
pub struct Number(Repr);

#[derive(Clone, Debug)]
enum Repr {
    Ratio(i64, i64),
    Float(f64),
    Big(Arc<BigRational>, f64),
}

impl Number {
    /// The exact fraction `numerator / denominator`. A zero denominator gives a number that is not
    /// finite, which the solvers refuse.
    pub const fn ratio(numerator: i64, denominator: i64) -> Self {
        Self(Repr::Ratio(numerator, denominator))
    }

    /// The memory that a long fraction takes beyond the number itself, roughly.
    pub(crate) fn heap_bytes(&self) -> usize {
        let Repr::Big(exact, _) = &self.0 else { return 0 };
        128 + ((exact.numer().bits() + exact.denom().bits()) / 8) as usize
    }

    /// The number as a float.
    #[inline]
    pub fn to_f64(&self) -> f64 {
        match self.0 {
            Repr::Ratio(numerator, 1) => numerator as f64,
            Repr::Ratio(numerator, denominator) => numerator as f64 / denominator as f64,
            Repr::Float(value) | Repr::Big(_, value) => value,
        }
    }

    /// The exact value, or `None` if it is not finite. A float counts as the shortest decimal that
    /// rounds to it, so `0.1` is a tenth.
    pub(crate) fn to_rational(&self) -> Option<BigRational> {
        match &self.0 {
            Repr::Ratio(_, 0) => None,
            &Repr::Ratio(numerator, denominator) => {
                Some(BigRational::new(numerator.into(), denominator.into()))
            }
            Repr::Float(value) => {
                let decimal = value.to_string();
                let (whole, fraction) = decimal.split_once('.').unwrap_or((&decimal, ""));
                let digits: BigInt = format!("{whole}{fraction}").parse().ok()?;
                Some(BigRational::new(digits, BigInt::from(10).pow(fraction.len() as u32)))
            }
            Repr::Big(value, _) => Some(BigRational::clone(value)),
        }
    }
}

impl From<i32> for Number {
    fn from(value: i32) -> Self {
        Self::ratio(value.into(), 1)
    }
}

impl From<i64> for Number {
    fn from(value: i64) -> Self {
        Self::ratio(value, 1)
    }
}

impl From<f64> for Number {
    fn from(value: f64) -> Self {
        Self(Repr::Float(value))
    }
}

impl From<BigRational> for Number {
    fn from(value: BigRational) -> Self {
        match (value.numer().to_i64(), value.denom().to_i64()) {
            (Some(numerator), Some(denominator)) => Self::ratio(numerator, denominator),
            _ => {
                let nearest = value.to_f64().unwrap_or(f64::NAN);
                Self(Repr::Big(Arc::new(value), nearest))
            }
        }
    }
}

impl PartialEq for Number {
    fn eq(&self, other: &Self) -> bool {
        self.to_rational().is_some_and(|exact| Some(exact) == other.to_rational())
    }
}

impl fmt::Display for Number {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (&self.0, self.to_rational()) {
            (Repr::Float(_), _) | (_, None) => self.to_f64().fmt(f),
            (_, Some(exact)) => exact.fmt(f),
        }
    }
}
