//! A list of small numbers that mostly fits one machine word.
//!
//! A flat tree copies a history for each node and stores one for each information set, so their
//! size sets its speed and its memory.

use std::fmt;
use std::sync::Arc;

use smallvec::SmallVec;

pub(super) type Numbers = SmallVec<[u32; 24]>;

/// A list is `Long` only if it does not fit, so equal lists are stored alike.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) enum Packed {
    /// A leading 1, and then the Elias gamma code of each number plus one.
    Short(u64),
    Long(Arc<Vec<u32>>),
}

impl Packed {
    pub const EMPTY: Self = Self::Short(1);

    /// This list, and then `number`.
    #[inline]
    pub fn with(&self, number: u32) -> Self {
        let code = u64::from(number) + 1;
        let width = 2 * code.ilog2() + 1;
        match *self {
            Self::Short(bits) if width <= bits.leading_zeros() => Self::Short(bits << width | code),
            _ => self.long_with(number),
        }
    }

    #[cold]
    fn long_with(&self, number: u32) -> Self {
        Self::Long(Arc::new([&self.unpack()[..], &[number]].concat()))
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        matches!(self, Self::Short(1))
    }

    pub fn unpack(&self) -> Numbers {
        let bits = match self {
            Self::Short(bits) => *bits,
            Self::Long(numbers) => return Numbers::from_slice(numbers),
        };
        let (mut numbers, mut rest) = (Numbers::new(), bits << bits.leading_zeros() << 1);
        while rest != 0 {
            let width = 2 * rest.leading_zeros() + 1;
            numbers.push(((rest >> (u64::BITS - width)) - 1) as u32);
            rest <<= width;
        }
        numbers
    }
}

impl FromIterator<u32> for Packed {
    fn from_iter<I: IntoIterator<Item = u32>>(numbers: I) -> Self {
        numbers.into_iter().fold(Self::EMPTY, |list, number| list.with(number))
    }
}

impl fmt::Debug for Packed {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.unpack().fmt(f)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lists_come_back_whole_on_both_sides_of_the_word() {
        for number in [0, 1, 2, 3, 6, 7, 251, 99_999, u32::MAX - 1, u32::MAX] {
            for length in 0..70 {
                let numbers: Vec<u32> = (0..length).map(|at| number >> (at % 3)).collect();
                assert_eq!(numbers.iter().copied().collect::<Packed>().unpack()[..], numbers);
            }
        }
        let zeros = |count| std::iter::repeat_n(0, count).collect();
        assert!(matches!((zeros(63), zeros(64)), (Packed::Short(_), Packed::Long(_))));
    }
}
