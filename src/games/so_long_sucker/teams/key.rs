//! The key of a position between two teams, which spells it out from the mover's side.

use super::super::position::COLOURS;
use super::moves::{Step, Teams, size};
use super::pile::Pile;

/// The colours by their roles: the mover, the allies, the opponents, and those who are out.
pub(super) struct Roles {
    pub colour: [usize; COLOURS],
    pub role: [usize; COLOURS],
}

impl Teams {
    /// Seats play no part, so players in the same role are ordered by their chips.
    #[inline]
    pub(super) fn roles(&self) -> Roles {
        let side = self.side(self.mover());
        let (ours, theirs) = (self.pools[side], self.pools[1 - side]);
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
        let mut place = [COLOURS; COLOURS];
        self.recent.iter().enumerate().for_each(|(at, p)| place[roles.role[p] % COLOURS] = at);
        let before = |a: usize, b: usize| {
            let rivals = self.side(roles.colour[a]) != self.side(roles.colour[b]);
            usize::from(place[a] < place[b] && (rivals || !must_place))
        };
        before(1, 2) | before(1, 3) << 1 | before(2, 3) << 2
    }

    /// A leading 1, 13 bits on the move, 16 counts in unary, 3 bits for each chip of a long pile,
    /// and 5 for the number of those: at most 125 bits.
    #[inline]
    pub(super) fn spell(&self) -> [u64; 2] {
        let (roles, side) = (self.roles(), self.side(self.mover()));
        let step = match self.step {
            Step::Move => 0,
            Step::Leave => 1,
            Step::Won => 2,
            Step::Kill(set) => {
                (0..COLOURS).fold(16, |bits, c| bits | usize::from(set >> c & 1) << roles.role[c])
            }
        };
        let teams = size(self.team(side)) << 3 | size(self.team(1 - side));
        let mut head = (1 << 13 | step << 8 | teams << 3 | self.recency(&roles)) as u64;
        for counts in [&self.own, &self.pools[side], &self.pools[1 - side], &self.singles] {
            for colour in roles.colour {
                head = head << (counts[colour % COLOURS] + 1) | 1;
            }
        }
        let mut codes = [0; 15];
        for (count, &pile) in self.long_piles().iter().enumerate() {
            let (code, mut place) = (self.restack(pile, &roles), count);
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
        // The width of the piles cannot be told from the rest, so it comes last.
        let key = (u128::from(head) << piled | u128::from(tops)) << (2 * piled) | u128::from(chips);
        let key = key << 5 | u128::from(piled);
        [key as u64, (key >> 64) as u64]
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
