//! A position between two teams, and its moves.

use super::super::position::{COLOURS, Position, Recency};
use super::super::rules::Deals;
use super::pile::Pile;
use crate::game::PlayerSet;

/// The decision that is due.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Step {
    /// The mover places a chip, or offers to go out.
    Move,
    /// The mover has captured a pile, and kills a chip of one of these colours.
    Kill(u8),
    /// With all deals, the mover is about to go out. The other team may prevent it with a chip of
    /// that colour.
    Leave,
    /// This player is asked to rescue the mover.
    Rescue(u8),
    /// The mover's team is the only one left.
    Won,
}

/// A position between two teams. Sets of players or colours are bits.
#[derive(Clone, Copy, Debug)]
pub struct Teams {
    /// Each player's chips of their own colour.
    pub(super) own: [u8; COLOURS],
    /// The prisoners, by [pool](Self::pool) and colour.
    pub(super) pools: [[u8; COLOURS]; COLOURS],
    /// The piles of one chip, by colour.
    pub(super) singles: [u8; COLOURS],
    piles: [Pile; Position::MAX_CHIPS / 2],
    pile_count: u8,
    pub(super) living: u8,
    coalition: u8,
    pub(super) mover: u8,
    pub(super) recent: Recency,
    pub(super) step: Step,
    pub(super) deals: Deals,
}

#[inline]
pub(super) fn members(mut set: u8) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lowest = (set != 0).then(|| set.trailing_zeros() as usize % COLOURS);
        set &= set.wrapping_sub(1);
        lowest
    })
}

/// The number of bits in a set of four.
#[inline]
pub(super) fn size(set: u8) -> usize {
    (0x4332_3221_3221_2110u64 >> (4 * (set & 15)) & 15) as usize
}

impl Teams {
    /// The moment at which the mover of `position` is given the move. Each team has a living member.
    pub fn new(position: &Position, coalition: PlayerSet, deals: Deals) -> Self {
        let mut teams = Self {
            own: [0; COLOURS],
            pools: [[0; COLOURS]; COLOURS],
            singles: [0; COLOURS],
            piles: Default::default(),
            pile_count: 0,
            living: position.living.0 as u8,
            coalition: coalition.0 as u8,
            mover: 0,
            recent: position.recent,
            step: Step::Move,
            deals,
        };
        for holder in position.living.iter() {
            (0..COLOURS).for_each(|c| teams.receive(holder, c, position.hands[holder][c]));
        }
        for pile in position.piles.iter() {
            teams.lay(pile.bottom_up().fold(Pile::EMPTY, Pile::push));
        }
        teams.give_move(position.mover());
        teams
    }

    #[inline]
    pub(super) fn mover(&self) -> usize {
        usize::from(self.mover) % COLOURS
    }

    /// 1 for a member of the coalition, and 0 for an opponent.
    #[inline]
    pub(super) fn side(&self, player: usize) -> usize {
        usize::from(self.coalition >> player & 1)
    }

    /// Where a player's prisoners are. With all deals a team has one pool, and else each player.
    #[inline]
    pub(super) fn pool(&self, player: usize) -> usize {
        if self.deals == Deals::All { self.side(player) } else { player % COLOURS }
    }

    /// The colours of the prisoners that a player can use.
    #[inline]
    fn prisoners(&self, player: usize) -> u8 {
        let pool = self.pools[self.pool(player)];
        (0..COLOURS).fold(0, |set, colour| set | u8::from(pool[colour] > 0) << colour)
    }

    /// The prisoners of a whole side, by colour.
    #[inline]
    pub(super) fn held_by(&self, side: usize) -> [u8; COLOURS] {
        if self.deals == Deals::All {
            return self.pools[side];
        }
        let pools = members(self.team(side)).map(|member| u32::from_ne_bytes(self.pools[member]));
        pools.sum::<u32>().to_ne_bytes()
    }

    /// The side that is to choose.
    #[inline]
    pub(super) fn chooser(&self) -> usize {
        match self.step {
            Step::Leave => 1 - self.side(self.mover()),
            Step::Rescue(asked) => self.side(asked.into()),
            _ => self.side(self.mover()),
        }
    }

    /// The living players of a side.
    #[inline]
    pub(super) fn team(&self, side: usize) -> u8 {
        self.living & if side == 1 { self.coalition } else { !self.coalition }
    }

    #[inline]
    pub(super) fn long_piles(&self) -> &[Pile] {
        &self.piles[..usize::from(self.pile_count)]
    }

    #[inline]
    fn receive(&mut self, player: usize, colour: usize, count: u8) {
        match colour == player {
            true => self.own[player] += count,
            false => self.pools[self.pool(player)][colour] += count,
        }
    }

    /// Takes a chip from the mover. Own chips go first, since one in the pool can always become one.
    #[inline]
    fn spend(&mut self, colour: usize) {
        match colour == self.mover() && self.own[colour] > 0 {
            true => self.own[colour] -= 1,
            false => self.pools[self.pool(self.mover())][colour] -= 1,
        }
    }

    #[inline]
    fn lay(&mut self, pile: Pile) {
        if pile.len() == 1 {
            self.singles[pile.top()] += 1;
        } else {
            self.piles[usize::from(self.pile_count)] = pile;
            self.pile_count += 1;
        }
    }

    /// Goes on to the next decision.
    #[inline]
    fn give_move(&mut self, player: usize) {
        (self.mover, self.step) = (player as u8, Step::Move);
        if self.own[player] == 0 && self.pools[self.pool(player)] == [0; COLOURS] {
            match self.deals {
                Deals::All => self.offer_to_leave(),
                Deals::Rescue if size(self.team(self.side(player))) > 1 => self.ask_after(player),
                _ => self.leave(),
            }
        }
    }

    /// Asks the next player who has a prisoner to rescue the mover.
    fn ask_after(&mut self, player: usize) {
        let (seats, mover) = ((1..COLOURS).map(|seats| (player + seats) % COLOURS), self.mover());
        match seats.take_while(|&seat| seat != mover).find(|&seat| self.prisoners(seat) != 0) {
            Some(asked) => self.step = Step::Rescue(asked as u8),
            None => self.leave(),
        }
    }

    fn offer_to_leave(&mut self) {
        let (mover, side) = (self.mover(), self.side(self.mover()));
        match self.pools[1 - side][mover] > 0 && size(self.team(side)) > 1 {
            true => self.step = Step::Leave,
            false => self.leave(),
        }
    }

    fn leave(&mut self) {
        let side = self.side(self.mover());
        self.living &= !(1 << self.mover);
        self.recent = self.recent.without(self.mover());
        let (team, latest) = (self.team(side), self.recent.iter().next().unwrap_or(0));
        if team == 0 {
            (self.mover, self.step) = (latest as u8, Step::Won);
            return;
        }
        if size(team) == 1 && self.deals == Deals::All {
            let last = team.trailing_zeros() as usize % COLOURS;
            self.own[last] += std::mem::take(&mut self.pools[side][last]);
        }
        self.give_move(latest);
    }

    /// Places each of `colours` on `pile`, which has been lifted off the table.
    #[inline]
    fn place(&self, colours: u8, pile: Pile, out: &mut Vec<Self>) {
        for colour in members(colours) {
            let mut next = *self;
            next.spend(colour);
            if pile.len() > 0 && pile.top() == colour {
                next.capture(pile, out);
                continue;
            }
            let pile = pile.push(colour);
            next.lay(pile);
            let absent = self.living & !pile.colours();
            let receivers = if absent == 0 { 1 << pile.deepest(self.living) } else { absent };
            members(receivers).for_each(|player| next.push_with_move(player, out));
        }
    }

    #[inline]
    fn push_with_move(&self, player: usize, out: &mut Vec<Self>) {
        out.push(*self);
        let last = out.len() - 1;
        out[last].give_move(player);
    }

    fn capture(mut self, pile: Pile, out: &mut Vec<Self>) {
        let (owner, placer) = (pile.top(), self.mover());
        if self.living >> owner & 1 == 0 {
            return self.push_with_move(placer, out);
        }
        (0..COLOURS).for_each(|colour| self.receive(owner, colour, pile.count(colour)));
        self.own[owner] += 1;
        (self.mover, self.step) = (owner as u8, Step::Kill(pile.colours()));
        match self.side(owner) == self.side(placer) || size(pile.colours()) == 1 {
            true => self.kill(pile.colours(), out),
            false => out.push(self),
        }
    }

    fn kill(&self, colours: u8, out: &mut Vec<Self>) {
        for colour in members(colours) {
            let mut next = *self;
            next.spend(colour);
            next.push_with_move(self.mover(), out);
        }
    }

    fn placings(&self, out: &mut Vec<Self>) {
        let (mover, side) = (self.mover(), self.side(self.mover()));
        let colours = self.prisoners(mover) | u8::from(self.own[mover] > 0) << mover;
        let mut table = Self { recent: self.recent.led_by(mover), ..*self };
        table.place(colours, Pile::EMPTY, out);
        for colour in (0..COLOURS).filter(|&colour| self.singles[colour] > 0) {
            table.singles[colour] -= 1;
            table.place(colours, Pile::EMPTY.push(colour), out);
            table.singles[colour] += 1;
        }
        let piles = self.long_piles();
        for (index, &pile) in piles.iter().enumerate() {
            if !piles[..index].contains(&pile) {
                table.pile_count = self.pile_count - 1;
                table.piles[index] = piles[piles.len() - 1];
                table.place(colours, pile, out);
                table.piles[index] = pile;
            }
        }
        if self.deals == Deals::All && self.own[mover] == 0 && size(self.team(side)) > 1 {
            let mut next = *self;
            next.offer_to_leave();
            out.push(next);
        }
    }

    /// Appends what the team that is to choose can bring about.
    #[inline]
    pub(super) fn choices(&self, out: &mut Vec<Self>) {
        match self.step {
            Step::Move => self.placings(out),
            Step::Kill(colours) => self.kill(colours, out),
            Step::Leave => {
                let (mover, mut gone, mut kept) = (self.mover(), *self, *self);
                gone.leave();
                kept.pools[1 - self.side(mover)][mover] -= 1;
                (kept.own[mover], kept.step) = (1, Step::Move);
                out.extend([gone, kept]);
            }
            Step::Rescue(asked) => {
                let (asked, mut refused) = (usize::from(asked), *self);
                refused.ask_after(asked);
                out.push(refused);
                for colour in members(self.prisoners(asked)) {
                    let mut rescued = Self { step: Step::Move, ..*self };
                    rescued.pools[asked][colour] -= 1;
                    rescued.receive(self.mover(), colour, 1);
                    out.push(rescued);
                }
            }
            Step::Won => {}
        }
    }
}
