//! What a call is worth, from the players' reach in each group.

use std::cell::Cell;

use super::graph::{Graph, MAX_PLAYERS, Payoffs, StateId};
use super::kernels;
use super::tree::{RESPONSE, Responders, STRATEGY};
use crate::solve::cfr::public::simd::vector::{Block, Groups, Isa, LANES, ZERO};
use crate::solve::tuning::bidding as tuning;

/// Room for a table of payoffs with one player's groups summed out.
const PARTIAL: usize = (MAX_PLAYERS + 1) * LANES;

/// The reach of one player's hands, with its sums by group for the faces asked about so far.
pub struct Range<'a> {
    pub reach: &'a [Block],
    sums: &'a [Cell<Block>],
    known: Cell<u16>,
}

/// For each kind of play, each player's range.
pub type Ranges<'a> = [[&'a Range<'a>; MAX_PLAYERS]; 2];

impl<'a> Range<'a> {
    /// `sums` is room for one block a face.
    #[inline(always)]
    pub fn new(reach: &'a [Block], sums: &'a mut [Block]) -> Self {
        Self { reach, sums: Cell::from_mut(sums).as_slice_of_cells(), known: Cell::new(0) }
    }

    /// The reach in each of the `count` groups of a face. A caller that asks in many places keeps
    /// its code small if the summing is not `INLINED`.
    #[inline(always)]
    pub fn sums<I: Isa, const INLINED: bool>(
        &self,
        isa: I,
        face: usize,
        groups: &[Groups],
        count: usize,
    ) -> Block {
        if self.known.get() & 1 << face == 0 {
            self.sums[face].set(match INLINED {
                true => kernels::group_sums(isa, self.reach, groups, count),
                false => group_sums(isa, self.reach, groups, count),
            });
            self.known.set(self.known.get() | 1 << face);
        }
        self.sums[face].get()
    }
}

#[inline(never)]
fn group_sums<I: Isa>(isa: I, reach: &[Block], groups: &[Groups], count: usize) -> Block {
    isa.enter(
        #[inline(always)]
        || kernels::group_sums(isa, reach, groups, count),
    )
}

/// A guess at how often a player calls a bid that is false with this chance.
pub fn share_that_calls(is_false: f64) -> f32 {
    let [seldom, always] = tuning::CALLING_CHANCES;
    ((is_false - seldom) / (always - seldom)).clamp(0.0, 1.0) as f32
}

/// Values the calls for one player, in one kind of play.
///
/// A response plays for its own payoff. A strategy plays against the other players' responses:
/// its value is minus the sum of theirs. Where no other player has left their strategy, and the
/// player is among the responders, its own payoff counts too.
#[derive(Clone, Copy)]
pub struct Showdown<'a, I> {
    pub isa: I,
    pub graph: &'a Graph,
    pub payoffs: &'a Payoffs,
    pub player: usize,
    pub play: usize,
    pub totals: usize,
}

impl<I: Isa> Showdown<'_, I> {
    /// The value of each of the player's groups when the bid of `state` is called.
    #[inline(always)]
    pub fn called(&self, state: StateId, responders: Responders, ranges: &Ranges) -> Block {
        let face = self.graph.state(state).face;
        let (mut sum, mut left) = (ZERO, responders);
        while left != 0 {
            let responder = left.trailing_zeros() as usize;
            let table = self.payoffs.table(state, responder);
            let value = self.expect(table, face, responder, ranges, None);
            if self.play == RESPONSE {
                return value;
            }
            (sum, left) = (self.add_for(responder, value, sum), left & (left - 1));
        }
        sum
    }

    /// A guess at the same for a strategy's bid that has no stored answer. A call from every hand
    /// would flatter safe bids, so likely raisers are taken to get a middling payoff instead.
    #[inline(always)]
    pub fn guessed(&self, state: StateId, responders: Responders, ranges: &Ranges) -> Block {
        let (isa, bid) = (self.isa, self.graph.state(state));
        let raises = isa.sub(Block([1.0; LANES]), bid.calls);
        let mut sum = ZERO;
        for responder in (0..self.graph.players()).filter(|player| responders & 1 << player != 0) {
            let table = self.payoffs.table(state, responder);
            let middling = [0.5 * (table[0] + table[self.totals - 1]); PARTIAL + 2 * LANES];
            for (table, share) in [(table, bid.calls), (&middling[..], raises)] {
                let value =
                    self.expect(table, bid.face, responder, ranges, Some((bid.mover, share)));
                sum = self.add_for(responder, value, sum);
            }
        }
        sum
    }

    /// Adds to a strategy's `sum` what it makes of the `value` that `responder` gets.
    #[inline(always)]
    fn add_for(&self, responder: usize, value: Block, sum: Block) -> Block {
        let weight = if responder == self.player { tuning::OWN_WEIGHT } else { -1.0 };
        self.isa.mul_add(value, Block([weight; LANES]), sum)
    }

    /// Sums the other players' groups out of `table`, one player at a time. `share` keeps only a
    /// part of one player's reach in each group.
    #[inline(always)]
    fn expect(
        &self,
        table: &[f32],
        face: usize,
        responder: usize,
        ranges: &Ranges,
        share: Option<(usize, Block)>,
    ) -> Block {
        let (isa, graph) = (self.isa, self.graph);
        let first = usize::from(self.player == 0);
        let (weights, groups) = self.weights(first, face, responder, ranges, share);
        if graph.players() == 2 {
            return kernels::correlate(isa, &weights.0[..groups], table);
        }
        let (mut partial, mut length) = ([0.0; PARTIAL], self.totals + 1 - groups);
        for start in (0..length).step_by(LANES) {
            let block = kernels::correlate(isa, &weights.0[..groups], &table[start..]);
            partial[start..start + LANES].copy_from_slice(&block.0);
        }
        let mut block = ZERO;
        for other in (first + 1..graph.players()).filter(|&other| other != self.player) {
            let (weights, groups) = self.weights(other, face, responder, ranges, share);
            length -= groups - 1;
            for start in (0..length).step_by(LANES) {
                block = kernels::correlate(isa, &weights.0[..groups], &partial[start..]);
                partial[start..start + LANES].copy_from_slice(&block.0);
            }
        }
        block
    }

    #[inline(always)]
    fn weights(
        &self,
        other: usize,
        face: usize,
        responder: usize,
        ranges: &Ranges,
        share: Option<(usize, Block)>,
    ) -> (Block, usize) {
        let play = if other == responder { RESPONSE } else { STRATEGY };
        let hands = &self.graph.hands[other];
        let sums = ranges[play][other].sums::<I, false>(
            self.isa,
            face,
            &hands.by_face[face],
            hands.groups,
        );
        let weights = match share {
            Some((sharer, share)) if sharer == other => self.isa.mul(sums, share),
            _ => sums,
        };
        (weights, hands.groups)
    }
}
