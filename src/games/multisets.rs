//! Multisets, as the hands of games in which order means nothing.

use itertools::Itertools;

/// The number of multisets of `size` things of `kinds` kinds. A float, since it can be huge.
pub(super) fn count(kinds: usize, size: usize) -> f64 {
    (1..=size).fold(1.0, |count, k| count * (kinds - 1 + k) as f64 / k as f64).round()
}

/// Every multiset of `size` things numbered below `kinds`, each ascending, in lexicographic order.
pub(super) fn all(kinds: u8, size: usize) -> Vec<Vec<u8>> {
    (0..kinds).combinations_with_replacement(size).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_list_is_ordered_and_as_long_as_the_count() {
        assert_eq!(all(3, 2), [[0, 0], [0, 1], [0, 2], [1, 1], [1, 2], [2, 2]]);
        assert_eq!((all(6, 5).len(), count(6, 5)), (252, 252.0));
        assert_eq!((all(6, 0).len(), count(6, 0)), (1, 1.0));
    }
}
