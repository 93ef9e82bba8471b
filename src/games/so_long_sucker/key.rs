//! Keys for the transposition table. A key spells a position out in full; it is no hash.

use super::piles::Pile;
use super::position::{COLOURS, Phase, Position, Recency};
use super::rules::Deals;
use crate::game::PlayerSet;

/// The players in their new order, and the new number of each.
struct Numbering {
    order: [usize; COLOURS],
    number: [usize; COLOURS],
}

impl Numbering {
    const IDENTITY: Self = Self { order: [0, 1, 2, 3], number: [0, 1, 2, 3] };

    #[inline]
    fn apply(&self, players: PlayerSet) -> PlayerSet {
        let bit = |player: usize| (players.0 >> player & 1) << self.number[player];
        PlayerSet(bit(0) | bit(1) | bit(2) | bit(3))
    }
}

impl Position {
    /// Forgets only the order of the piles.
    pub(super) fn key(&self) -> [u64; 2] {
        self.spell(&Numbering::IDENTITY, self.recent, |pile| pile.chips)
    }

    /// Also forgets who is which colour, how a pile is stacked where no rule can tell, and
    /// placings too old to decide who moves after a defeat.
    #[inline]
    pub(super) fn canonical_key(&self, deals: Deals, players: PlayerSet) -> ([u64; 2], PlayerSet) {
        let mover = self.mover();
        let sure_to_place = match self.phase {
            Phase::Place => true,
            Phase::Deal(_) => self.hands[mover][mover] > 0,
            Phase::Kill(_) => self.hands[mover][mover] > 1,
            _ => false,
        };
        let moot = sure_to_place || self.living.len() == 2;
        let recent = if moot { self.recent.led_by(mover) } else { self.recent };
        let numbering = self.canonical_numbering(deals, recent);
        let key = self.spell(&numbering, recent, |pile| self.restack(pile, &numbering));
        (key, numbering.apply(players & self.living))
    }

    /// Seats matter only to deals. The colours of players who are out come last, ordered by where
    /// their chips are.
    #[inline]
    fn canonical_numbering(&self, deals: Deals, recent: Recency) -> Numbering {
        let (mut order, mut count) = ([0; COLOURS], 0);
        let mut seat = |player| {
            order[count % COLOURS] = player;
            count += 1;
        };
        if deals == Deals::None {
            recent.iter().for_each(&mut seat);
        } else {
            let from_mover = (0..COLOURS).map(|seats| (self.mover() + seats) % COLOURS);
            from_mover.filter(|&player| self.living.contains(player)).for_each(&mut seat);
        }
        (PlayerSet::first(COLOURS) - self.living).iter().for_each(seat);
        if self.living.len() == 2 {
            let whereabouts = |colour: usize| {
                let topped = self.piles.iter().filter(|pile| pile.top() == Some(colour));
                let heights: u32 = topped.map(|pile| pile.len * pile.len).sum();
                (self.hands[order[0]][colour], self.hands[order[1]][colour], heights)
            };
            if whereabouts(order[2]) < whereabouts(order[3]) {
                order.swap(2, 3);
            }
        }
        let mut number = [0; COLOURS];
        (0..COLOURS).for_each(|place| number[order[place] % COLOURS] = place);
        Numbering { order, number }
    }

    /// The top chip and each living colour's topmost chip in their order, then the rest sorted.
    #[inline]
    fn restack(&self, pile: Pile, numbering: &Numbering) -> u64 {
        let top = pile.chip(pile.len - 1);
        let mut chips = numbering.number[top] as u64;
        let mut unseen = self.living - PlayerSet::only(top);
        let mut buried = 0u32;
        for chip in pile.bottom_up().rev().skip(1) {
            if unseen.contains(chip) {
                unseen = unseen - PlayerSet::only(chip);
                chips = chips << 2 | numbering.number[chip] as u64;
            } else {
                buried += 1 << (8 * numbering.number[chip]);
            }
        }
        while buried != 0 {
            let colour = buried.trailing_zeros() / 8;
            chips = chips << 2 | u64::from(colour);
            buried -= 1 << (8 * colour);
        }
        chips
    }

    /// A leading 1, 20 bits on the move, the 16 counts of the hands in unary, and 3 bits for each
    /// piled chip: at most 127 bits.
    #[inline]
    fn spell(
        &self,
        numbering: &Numbering,
        recent: Recency,
        stack: impl Fn(Pile) -> u64,
    ) -> [u64; 2] {
        let Numbering { order, number } = numbering;
        let phase = match self.phase {
            Phase::Place => 0,
            Phase::Given => 1,
            Phase::Over => 2,
            Phase::Deal(_) => 16 | number[self.actor()] as u64,
            Phase::Kill(colours) => 32 | u64::from(numbering.apply(colours).0),
            Phase::Pass(players) => 48 | u64::from(numbering.apply(players).0),
        };
        let recent = recent.iter().fold(0, |bits, player| bits << 2 | number[player] as u64);
        let living = u64::from(numbering.apply(self.living).0);
        let head =
            1 << 20 | phase << 14 | (number[self.mover()] as u64) << 12 | living << 8 | recent;

        let (mut hands, mut width) = (0u64, 0);
        for holder in order {
            for colour in order {
                let bits = u32::from(self.hands[holder % COLOURS][colour % COLOURS]) + 1;
                hands = hands << bits | 1;
                width += bits;
            }
        }

        let (mut sorted, mut count) = ([0; Self::MAX_CHIPS], 0);
        for pile in self.piles.iter() {
            let code = 1 << (2 * pile.len) | stack(pile);
            let mut place = count;
            while place > 0 && sorted[place - 1] > code {
                sorted[place] = sorted[place - 1];
                place -= 1;
            }
            sorted[place] = code;
            count += 1;
        }
        let (mut chips, mut tops, mut piled) = (0u64, 0u64, 0);
        for code in &sorted[..count] {
            let len = code.ilog2() / 2;
            chips = chips << (2 * len) | code ^ 1 << (2 * len);
            tops = tops << len | 1;
            piled += len;
        }

        let key = (u128::from(head) << width | u128::from(hands)) << piled | u128::from(tops);
        let key = key << (2 * piled) | u128::from(chips);
        [key as u64, (key >> 64) as u64]
    }
}
