//! The piles on the table, packed into two words.

/// All piles, one after another in the order they were started, each from the bottom up.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(super) struct Piles {
    /// Two bits a chip: its colour.
    chips: u64,
    /// One bit a chip: whether it tops its pile.
    tops: u32,
}

/// One pile, or the empty place where a new one would start.
#[derive(Clone, Copy, Debug)]
pub(super) struct Pile {
    /// Two bits a chip, the bottom one lowest.
    pub chips: u64,
    pub len: u32,
    /// The chips in earlier piles.
    start: u32,
}

#[inline]
fn low_bits(count: u32) -> u64 {
    (1 << count) - 1
}

impl Pile {
    #[inline]
    pub fn chip(self, height: u32) -> usize {
        (self.chips >> (2 * height) & 3) as usize
    }

    #[inline]
    pub fn top(self) -> Option<usize> {
        self.len.checked_sub(1).map(|height| self.chip(height))
    }

    #[inline]
    pub fn bottom_up(self) -> impl DoubleEndedIterator<Item = usize> {
        (0..self.len).map(move |height| self.chip(height))
    }

    #[inline]
    pub fn is_like(self, other: Self) -> bool {
        self.len == other.len && self.chips == other.chips
    }
}

impl Piles {
    #[inline]
    pub fn iter(self) -> impl Iterator<Item = Pile> {
        let (mut tops, mut start) = (self.tops, 0);
        std::iter::from_fn(move || {
            let len = (tops != 0).then(|| tops.trailing_zeros() + 1)?;
            let pile = Pile { chips: self.chips >> (2 * start) & low_bits(2 * len), len, start };
            tops >>= len;
            start += len;
            Some(pile)
        })
    }

    /// The place for a new pile.
    #[inline]
    pub fn vacant(self) -> Pile {
        Pile { chips: 0, len: 0, start: u32::BITS - self.tops.leading_zeros() }
    }

    /// Puts a chip on `pile`, and returns the pile as it then is.
    #[inline]
    pub fn push(&mut self, pile: Pile, colour: usize) -> Pile {
        let end = pile.start + pile.len;
        let above = (self.chips >> (2 * end) << 2 | colour as u64) << (2 * end);
        self.chips = self.chips & low_bits(2 * end) | above;
        self.tops = self.tops & low_bits(pile.start) as u32 | (self.tops >> end << 1 | 1) << end;
        Pile { chips: pile.chips | (colour as u64) << (2 * pile.len), len: pile.len + 1, ..pile }
    }

    #[inline]
    pub fn remove(&mut self, pile: Pile) {
        let (start, end) = (pile.start, pile.start + pile.len);
        self.chips = self.chips & low_bits(2 * start) | self.chips >> (2 * end) << (2 * start);
        self.tops = self.tops & low_bits(start) as u32 | self.tops >> end << start;
    }
}
