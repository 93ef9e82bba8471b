//! How play has come to a node: each player's reach, in each kind of play.

use std::cell::Cell;

use super::graph::{Grouped, SLOTS};
use super::tree::Responders;
use crate::solve::simd::rows;
use crate::solve::simd::vector::{Block, Isa, ZERO};

/// The reach of one player's hands, with its sums by group for the partitions asked about so far.
pub struct Range<'a> {
    pub reach: &'a [Block],
    sums: &'a [Cell<Block>],
    known: Cell<u16>,
}

/// The ranges of the last other player to move, and through `before` those of all the rest.
pub struct Ranges<'a> {
    pub player: usize,
    /// A duel has only the first, whatever the opponent's kind of play.
    pub by_play: [Range<'a>; 2],
    pub before: Option<&'a Ranges<'a>>,
}

#[derive(Clone, Copy)]
pub struct Line<'a> {
    pub ranges: &'a Ranges<'a>,
    /// Those for whom the others' reach is not zero.
    pub responders: Responders,
    /// The probability of chance's actions.
    pub chance: f32,
    /// The walking player's reach. It is kept up only in the review of a strategy.
    pub own: &'a [Block],
}

impl<'a> Range<'a> {
    /// `sums` is room for [`SLOTS`] blocks.
    #[inline(always)]
    pub fn new(reach: &'a [Block], sums: &'a mut [Block]) -> Self {
        Self { reach, sums: Cell::from_mut(sums).as_slice_of_cells(), known: Cell::new(0) }
    }

    /// The reach in each group. A caller that asks in many places keeps its code small if the
    /// summing is not `INLINED`.
    #[inline(always)]
    pub fn sums<I: Isa, const INLINED: bool>(&self, isa: I, grouped: &Grouped) -> Block {
        let Some(slot) = self.sums.get(grouped.slot) else {
            return group_sums(isa, self.reach, grouped);
        };
        if self.known.get() & 1 << grouped.slot == 0 {
            slot.set(match INLINED {
                true => rows::group_sums(isa, self.reach, &grouped.of_hand, grouped.prior.len()),
                false => group_sums(isa, self.reach, grouped),
            });
            self.known.set(self.known.get() | 1 << grouped.slot);
        }
        slot.get()
    }
}

#[inline(never)]
fn group_sums<I: Isa>(isa: I, reach: &[Block], grouped: &Grouped) -> Block {
    isa.enter(
        #[inline(always)]
        || rows::group_sums(isa, reach, &grouped.of_hand, grouped.prior.len()),
    )
}

impl Ranges<'_> {
    #[inline(always)]
    pub fn of(&self, player: usize) -> &Self {
        let mut ranges = self;
        while ranges.player != player {
            ranges = ranges.before.expect("a line has the ranges of all other players");
        }
        ranges
    }
}

/// A player, with the reach for each kind of play.
pub type Reach<'a> = (usize, [&'a [Block]; 2]);

/// Calls `work` with the ranges `before`, and on top of them those of `reach`.
pub fn with_ranges(reach: &[Reach], before: Option<&Ranges>, work: &mut dyn FnMut(&Ranges)) {
    let Some((&(player, [first, second]), rest)) = reach.split_first() else {
        let nobody = || Range::new(&[], &mut []);
        let alone = Ranges { player: usize::MAX, by_play: [nobody(), nobody()], before: None };
        return work(before.unwrap_or(&alone));
    };
    let [mut of_first, mut of_second] = [[ZERO; SLOTS]; 2];
    let by_play = [Range::new(first, &mut of_first), Range::new(second, &mut of_second)];
    with_ranges(rest, Some(&Ranges { player, by_play, before }), work);
}
