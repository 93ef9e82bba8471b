//! Exact numbers as files spell them, kept to a size at which arithmetic takes constant time.

use num_bigint::BigInt;
use num_rational::BigRational;
use num_traits::{One, Signed, Zero};

use crate::Number;

/// What [`parse`] accepts, for error messages.
pub(super) const RANGE: &str =
    "such as 2, -0.5, 1/3 or 1e-3, of at most 1000 characters and below 1e150";
const MAX_CHARACTERS: usize = 1000;
const MAX_EXPONENT: u32 = 1000;
/// Solvers square sums of payoffs, which must stay finite.
const MAX_MAGNITUDE: f64 = 1e150;
/// Sums of unlike fractions grow without end, and with them the time to add one more.
const MAX_SUM_BITS: u64 = 8192;

/// Reads an integer, a decimal with or without an exponent, or a fraction of two such.
pub(super) fn parse(word: &str) -> Option<Number> {
    if let Ok(integer) = word.parse::<i64>() {
        return Some(integer.into());
    }
    if word.len() > MAX_CHARACTERS {
        return None;
    }
    let word = word.replace('\u{2212}', "-");
    let exact = match word.split_once('/') {
        Some((above, below)) => decimal(above)? / decimal(below).filter(|by| !by.is_zero())?,
        None => decimal(&word)?,
    };
    Some(Number::from(exact)).filter(|number| number.to_f64().abs() < MAX_MAGNITUDE)
}

fn decimal(word: &str) -> Option<BigRational> {
    let (mantissa, exponent) = word.split_once(['e', 'E']).unwrap_or((word, "0"));
    let exponent = exponent.parse::<i32>().ok().filter(|e| e.unsigned_abs() <= MAX_EXPONENT)?;
    let unsigned = mantissa.strip_prefix(['+', '-']).unwrap_or(mantissa);
    let (whole, fraction) = unsigned.split_once('.').unwrap_or((unsigned, ""));
    let digits = format!("{whole}{fraction}");
    if !digits.bytes().all(|byte| byte.is_ascii_digit()) {
        return None;
    }
    let digits: BigInt = digits.parse().ok()?;
    let digits = if mantissa.starts_with('-') { -digits } else { digits };
    let shift = exponent - fraction.len() as i32;
    let power = BigInt::from(10).pow(shift.unsigned_abs());
    Some(if shift < 0 { BigRational::new(digits, power) } else { (digits * power).into() })
}

/// A decimal if one is exact, since OpenSpiel reads only fractions of 32 bits. Otherwise `a/b`.
pub(super) fn spell(number: &BigRational) -> String {
    let twos = number.denom().trailing_zeros().unwrap_or(0) as usize;
    let (mut rest, mut fives) = (number.denom() >> twos, 0);
    while (&rest % 5u32).is_zero() {
        (rest, fives) = (rest / 5u32, fives + 1);
    }
    let places = twos.max(fives);
    if !rest.is_one() || !(1..MAX_CHARACTERS / 2).contains(&places) {
        return number.to_string();
    }
    let digits = number.numer().abs() * BigInt::from(10).pow(places as u32) / number.denom();
    let digits = format!("{digits:0>width$}", digits = digits.to_string(), width = places + 1);
    let (whole, fraction) = digits.split_at(digits.len() - places);
    format!("{}{whole}.{fraction}", if number.is_negative() { "-" } else { "" })
}

/// The exact sum, or `None` if its denominator grows past the limit.
pub(super) fn sum<'a>(numbers: impl IntoIterator<Item = &'a Number>) -> Option<BigRational> {
    numbers.into_iter().try_fold(BigRational::zero(), |total, number| {
        let exact = number.to_rational()?;
        let total = if total.is_zero() { exact } else { total + exact };
        (total.denom().bits() <= MAX_SUM_BITS).then_some(total)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_spelling_of_a_half_is_exact() {
        for word in ["1/2", "0.5", ".5", "+.50", "5e-1", "5.E-1", "0.05e+1", "2/4", "-1/-2", "1./2"]
        {
            assert_eq!(parse(word), Some(Number::ratio(1, 2)), "{word}");
        }
        assert_eq!(parse("\u{2212}5."), Some((-5).into()));
        assert_eq!(parse("10000000000000000001").unwrap().to_string(), "10000000000000000001");
    }

    #[test]
    fn other_words_are_no_numbers() {
        let words = ["", ".", "-", "1/0", "1/", "e5", "1e", "--1", "1.-2", "1_0", "NaN", "1/2/3"];
        for word in words.into_iter().chain(["1e999999999", "1e-2147483648", "1e200"]) {
            assert_eq!(parse(word), None, "{word}");
        }
    }
}
