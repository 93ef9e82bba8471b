//! A pile, as far as a rule can tell it from another.

/// Four bits for the count of each colour, then a bit for each colour present, then two bits each
/// for the colours in the order of their topmost chips, and last the number of chips.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Pile(u32);

impl Pile {
    /// No chips. The order holds each colour once, so that one can be moved to its front.
    pub const EMPTY: Self = Self(0b11_10_01_00 << 20);

    /// With a chip on top. No colour can come to 16 chips, as no two of them touch.
    #[inline]
    pub fn push(self, colour: usize) -> Self {
        let order = self.0 >> 20 & 0xff;
        let differences = order ^ (0x55 * colour as u32);
        let place = (!(differences | differences >> 1) & 0x55).trailing_zeros();
        let above = (1 << place) - 1;
        let order = order & !(above << 2 | 3) | (order & above) << 2 | colour as u32;
        let counts = (self.0 & 0xf_ffff | 1 << (16 + colour)) + (1 << (4 * colour));
        Self(counts | order << 20 | (self.len() + 1).min(15) << 28)
    }

    #[inline]
    pub fn top(self) -> usize {
        self.colour(0)
    }

    /// The colour whose topmost chip has `depth` other colours above it.
    #[inline]
    pub fn colour(self, depth: u32) -> usize {
        (self.0 >> (20 + 2 * depth) & 3) as usize
    }

    #[inline]
    pub fn count(self, colour: usize) -> u8 {
        (self.0 >> (4 * colour) & 15) as u8
    }

    /// A bit for each colour in the pile.
    #[inline]
    pub fn colours(self) -> u8 {
        (self.0 >> 16 & 15) as u8
    }

    /// The number of chips, but 15 at most.
    #[inline]
    pub fn len(self) -> u32 {
        self.0 >> 28
    }

    /// Of `colours`, which are all in the pile, the one whose topmost chip lies deepest.
    #[inline]
    pub fn deepest(self, colours: u8) -> usize {
        let mut upwards = (1..4).rev().map(|depth| self.colour(depth));
        upwards.find(|colour| colours >> colour & 1 == 1).unwrap_or(self.top())
    }
}
