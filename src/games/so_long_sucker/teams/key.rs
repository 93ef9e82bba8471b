//! The key of a position between two teams, which spells it out from the mover's side.

use super::super::position::COLOURS;
use super::super::rules::Deals;
use super::moves::{Step, Teams, size};
use super::pile::Pile;

/// The colours by their roles: the mover, the allies, the opponents, and those who are out.
pub(super) struct Roles {
    pub colour: [usize; COLOURS],
    pub role: [usize; COLOURS],
}

impl Teams {
    /// Players in the same role are ordered by their chips.
    #[inline]
    pub(super) fn roles(&self) -> Roles {
        let side = self.side(self.mover());
        let (ours, theirs) = (self.held_by(side), self.held_by(1 - side));
        let mut topped = [0; COLOURS];
        self.long_piles().iter().for_each(|pile| topped[pile.top()] += pile.len());
        let allies = self.team(side);
        let ranks: [u64; COLOURS] = std::array::from_fn(|c| {
            let group = (self.living >> c & 1) + (allies >> c & 1) + u8::from(c == self.mover());
            let (own, top) = (self.own[c], topped[c] as u8);
            u64::from_be_bytes([0, group, own, top, ours[c], theirs[c], self.singles[c], c as u8])
        });
        let role = ranks.map(|rank| ranks.iter().filter(|&&other| other > rank).count());
        let mut colour = [0; COLOURS];
        (0..COLOURS).for_each(|c| colour[role[c] % COLOURS] = c);
        Roles { colour, role }
    }

    /// What can still matter of the order of placings, in three bits.
    #[inline]
    pub(super) fn recency(&self, roles: &Roles) -> usize {
        let (mover, side) = (self.mover(), self.side(self.mover()));
        let allies = self.team(side);
        let must_place = self.own[mover] > u8::from(matches!(self.step, Step::Kill(_)));
        if size(allies) == 1 || must_place && size(self.living) < COLOURS {
            return 0;
        }
        let place = roles.colour.map(|player| self.recent.place(player));
        let before = |a: usize, b: usize| {
            let rivals = self.side(roles.colour[a]) != self.side(roles.colour[b]);
            usize::from(place[a] < place[b] && (rivals || !must_place))
        };
        before(1, 2) | before(1, 3) << 1 | before(2, 3) << 2
    }

    /// The order in which the others would be asked for a rescue, in three bits.
    #[inline]
    pub(super) fn seating(&self, roles: &Roles) -> usize {
        if self.deals != Deals::Rescue {
            return 0;
        }
        let seat = |role: usize| (roles.colour[role] + COLOURS - self.mover()) % COLOURS;
        let before = |a: usize, b: usize| usize::from(b < size(self.living) && seat(a) < seat(b));
        before(1, 2) | before(1, 3) << 1 | before(2, 3) << 2
    }

    #[inline]
    pub(super) fn spell(&self) -> [u64; 2] {
        let roles = self.roles();
        let key = match self.deals {
            Deals::All => self.spell_with_pools(&roles),
            _ => self.spell_with_hands(&roles),
        };
        [key as u64, (key >> 64) as u64]
    }

    /// A leading 1, 13 bits on the move, 16 counts in unary, 3 bits for each chip of a long pile,
    /// and 5 for the number of those: at most 125 bits.
    #[inline]
    fn spell_with_pools(&self, roles: &Roles) -> u128 {
        let side = self.side(self.mover());
        let teams = size(self.team(side)) << 3 | size(self.team(1 - side));
        let mut head =
            (1 << 13 | self.step_bits(roles) << 8 | teams << 3 | self.recency(roles)) as u64;
        for counts in [&self.own, &self.pools[side], &self.pools[1 - side], &self.singles] {
            for colour in roles.colour {
                head = head << (counts[colour % COLOURS] + 1) | 1;
            }
        }
        // The width of the piles cannot be told from the rest, so it comes last.
        let (key, piled) = self.with_piles(head, roles);
        key << 5 | u128::from(piled)
    }

    /// A leading 1, 3 bits for each chip of a long pile, 20 counts in unary, and 15 bits on the
    /// move: at most 126 bits. It is read from the end.
    #[inline]
    fn spell_with_hands(&self, roles: &Roles) -> u128 {
        let (mut counts, mut width) = (0u64, 0);
        let mut add = |count: u8| {
            width += count + 1;
            counts |= 1 << (width - 1);
        };
        for holder in roles.colour.map(|holder| holder % COLOURS) {
            let mut hand = self.pools[holder];
            hand[holder] = self.own[holder];
            roles.colour.into_iter().for_each(|colour| add(hand[colour % COLOURS]));
            add(self.singles[holder]);
        }
        let side = self.side(self.mover());
        let teams = size(self.team(side)) << 2 | size(self.team(1 - side));
        let orders = self.seating(roles) << 3 | self.recency(roles);
        let tail = self.step_bits(roles) << 10 | teams << 6 | orders;
        (self.with_piles(1, roles).0 << width | u128::from(counts)) << 15 | tail as u128
    }

    /// The step, in five bits.
    #[inline]
    fn step_bits(&self, roles: &Roles) -> usize {
        match self.step {
            Step::Move => 0,
            Step::Leave => 1,
            Step::Won => 2,
            Step::Rescue(asked) => 4 | roles.role[usize::from(asked) % COLOURS],
            Step::Kill(set) => {
                (0..COLOURS).fold(16, |bits, c| bits | usize::from(set >> c & 1) << roles.role[c])
            }
        }
    }

    /// `head` and then the long piles, with the number of their chips.
    #[inline]
    fn with_piles(&self, head: u64, roles: &Roles) -> (u128, u32) {
        let mut codes = [0; 15];
        for (count, &pile) in self.long_piles().iter().enumerate() {
            let (code, mut place) = (self.restack(pile, roles), count);
            while place > 0 && codes[place - 1] > code {
                codes[place] = codes[place - 1];
                place -= 1;
            }
            codes[place] = code;
        }
        let (mut chips, mut tops, mut piled) = (0u64, 0u64, 0);
        for code in &codes[..self.long_piles().len()] {
            let len = code.ilog2() / 2;
            chips = chips << (2 * len) | code ^ 1 << (2 * len);
            tops = tops << len | 1;
            piled += len;
        }
        ((u128::from(head) << piled | u128::from(tops)) << (2 * piled) | u128::from(chips), piled)
    }

    /// A leading 1, the top chip, each living colour's topmost chip, and then the rest sorted.
    #[inline]
    fn restack(&self, pile: Pile, roles: &Roles) -> u64 {
        let shown = (self.living | 1 << pile.top()) & pile.colours();
        let mut code = 1;
        for colour in (0..4).map(|depth| pile.colour(depth)) {
            let stacked = code << 2 | roles.role[colour] as u64;
            code = if shown >> colour & 1 == 1 { stacked } else { code };
        }
        if pile.len() as usize > size(shown) {
            for (role, colour) in roles.colour.into_iter().enumerate() {
                let bits = 2 * (pile.count(colour) - (shown >> colour & 1));
                code = code << bits | (0x5555_5555 * role as u64) & ((1 << bits) - 1);
            }
        }
        code
    }
}
