//! The move order: a small network rates a position for the team that is to choose.
//!
//! `fit.rs` makes the weights. They order moves and decide nothing.

use super::super::position::COLOURS;
use super::moves::{Step, Teams, size};

/// The width of the hidden layer.
pub(super) const HIDDEN: usize = 32;
/// The inputs for one size of each team.
const INPUTS: usize = 352;
/// The rows of weights: the inputs and the output, for each of the six sizes of the teams.
pub(super) const ROWS: usize = 6 * INPUTS;
/// A hundredth of the least difference of ratings that is worth a change of line.
pub(super) const NOISE: i32 = 14;

/// Signed bytes, row after row.
pub(super) static WEIGHTS: &[u8; ROWS * HIDDEN] = include_bytes!("order.bin");

impl Teams {
    /// Visits the row of each input that is on, and returns the row of the output.
    #[inline]
    pub(super) fn features(&self, mut visit: impl FnMut(usize)) -> usize {
        let (roles, side) = (self.roles(), self.side(self.mover()));
        let (ours, theirs) = (size(self.team(side)), size(self.team(1 - side)));
        let base = INPUTS * ([0, 0, 3, 5][ours % 4] + theirs.max(1) - 1);
        let step = match self.step {
            Step::Kill(_) => 8,
            Step::Leave => 9,
            _ => self.recency(&roles),
        };
        visit(base + 1 + step);
        for (role, colour) in roles.colour.into_iter().enumerate() {
            let (first, colour) = (base + 16 + 20 * role, colour % COLOURS);
            visit(first + usize::from(self.own[colour].min(7)));
            let counts =
                [self.pools[side][colour], self.pools[1 - side][colour], self.singles[colour]];
            for (kind, count) in counts.into_iter().enumerate() {
                if count > 0 {
                    visit(first + 7 + 4 * kind + usize::from(count.min(4)));
                }
            }
        }
        for pile in self.long_piles() {
            let present = |c: usize| usize::from(pile.colours() >> c & 1) << roles.role[c];
            let (top, set) = (roles.role[pile.top()], (0..COLOURS).map(present).sum::<usize>());
            let below = set & ((1 << top) - 1) | set >> (top + 1) << top;
            let deepest = roles.role[pile.colour(size(pile.colours()) as u32 - 1)];
            let shape = (8 * top + below) * 4 + deepest;
            visit(base + 96 + shape);
            let surplus = pile.len() as usize - size(pile.colours());
            if surplus > 0 {
                let tops = usize::from(pile.count(pile.top()).min(4)) - 1;
                visit(base + 224 + (4 * top + tops) * 8 + surplus.min(8) - 1);
            }
        }
        base
    }

    #[inline]
    pub(super) fn rate(&self, weights: &[u8]) -> i32 {
        let rows = weights.as_chunks::<HIDDEN>().0;
        let row = |index: usize| rows[index].iter().map(|weight| weight.cast_signed());
        let mut sums = [0i16; HIDDEN];
        let output = self.features(|input| {
            sums.iter_mut().zip(row(input)).for_each(|(sum, w)| *sum = sum.wrapping_add(w.into()));
        });
        sums.iter().zip(row(output)).map(|(&sum, w)| i32::from(sum.max(0)) * i32::from(w)).sum()
    }
}
