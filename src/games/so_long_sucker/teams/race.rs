//! Wins that counting proves. Each count stands for a simple strategy, and grants the rivals more
//! than they can do against it. `docs/search.md` has the arguments.

use std::sync::LazyLock;

use super::super::position::COLOURS;
use super::moves::{Teams, members, size};

/// What a lone rival holds, once granted the piles that are not covered in time.
struct Rival {
    own: u8,
    /// The other chips with which the rival can pass the move on.
    spare: u8,
    /// Whether a pile must be covered now.
    threat: bool,
}

impl Teams {
    /// Whether the mover's team wins, if a count tells.
    #[inline]
    pub(super) fn by_counting(&self) -> Option<bool> {
        let side = self.side(self.mover());
        if self.outlasts(side, true) {
            return Some(true);
        }
        self.outlasts(1 - side, false).then_some(false)
    }

    #[inline]
    fn outlasts(&self, side: usize, moves: bool) -> bool {
        let (team, rivals) = (self.team(side), self.team(1 - side));
        let usable = |c: usize| self.pools[side][c] * (!rivals >> c & 1);
        let mut pool: u8 = (0..COLOURS).map(usable).sum();
        let mut own = self.own;
        if moves && own[self.mover()] + self.pools[side][self.mover()] > 0 {
            for pile in self.long_piles().iter().filter(|pile| pile.top() == self.mover()) {
                // A chip from the pool comes back from a capture as an own chip.
                let borrowed = u8::from(own[self.mover()] == 0);
                own[self.mover()] += pile.count(self.mover()) + borrowed;
                let others = pile.colours() & !rivals & !(1 << self.mover);
                pool += members(others).map(|colour| pile.count(colour)).sum::<u8>();
                pool -= borrowed + u8::from(pile.colours() & rivals == 0);
            }
        }
        let chips = pool + members(team).map(|member| own[member]).sum::<u8>();
        if size(rivals) > 1 {
            return self
                .turns_without_captures(1 - side)
                .is_some_and(|turns| chips + u8::from(!moves) >= turns);
        }
        let rival = self.lone_rival(rivals.trailing_zeros() as usize % COLOURS, moves);
        let turns = rival.own + rival.spare + u8::from(moves);
        let covers = rival.own.saturating_sub(u8::from(!rival.threat));
        if chips < turns || covers == 0 {
            return chips >= turns;
        }
        let first = if moves { self.mover() } else { team.trailing_zeros() as usize % COLOURS };
        match members(team & !(1 << first)).next() {
            None => chips >= turns + covers.saturating_sub(own[first]),
            Some(second) => {
                size(team) == 2 && pair_wins([own[first], own[second], pool], &rival, moves)
            }
        }
    }

    /// How often a team can be given the move, if no capture can ever gain it a chip.
    #[inline]
    fn turns_without_captures(&self, side: usize) -> Option<u8> {
        let topped = self.long_piles().iter().fold(0, |set, pile| set | 1 << pile.top());
        let mut turns = self.pools[side].iter().sum::<u8>();
        for member in members(self.team(side)) {
            if self.own[member] + self.pools[side][member] + (topped >> member & 1) > 1 {
                return None;
            }
            turns += self.own[member] + 1;
        }
        Some(turns)
    }

    #[inline]
    fn lone_rival(&self, player: usize, can_cover: bool) -> Rival {
        let side = self.side(player);
        // Against one player, that player's colour cannot pass the move on.
        let idle = if size(self.living) == 2 { self.team(1 - side) } else { 0 };
        let spare = (0..COLOURS).map(|c| self.pools[side][c] * (!idle >> c & 1)).sum();
        let mut rival = Rival { own: self.own[player], spare, threat: false };
        if rival.own == 0 {
            return rival;
        }
        let mut largest = (0, 0);
        for pile in self.long_piles().iter().filter(|pile| pile.top() == player) {
            let own = pile.count(player);
            let counted = members(pile.colours() & !idle).map(|c| pile.count(c)).sum::<u8>();
            let gain = counted - u8::from(pile.colours() & idle == 0);
            (rival.own, rival.spare) = (rival.own + own, rival.spare + gain - own);
            largest = largest.max((gain, own));
        }
        if let ((gain @ 1.., own), true) = (largest, can_cover) {
            rival = Rival { own: rival.own - own, spare: rival.spare + own - gain, threat: true };
        }
        rival
    }
}

/// The counts in the table of [`pair_wins`] are below this.
const LIMIT: u8 = 8;

/// Whether two allies outlast a lone rival by covering every pile that the rival tops. `chips` are
/// the own chips of each and then their pool. If it is their move, it is the first one's.
#[inline]
fn pair_wins(chips: [u8; 3], rival: &Rival, moves: bool) -> bool {
    static TABLE: LazyLock<PairTable> = LazyLock::new(PairTable::new);
    let chips = chips.map(|count| count.min(LIMIT - 1));
    rival.own.max(rival.spare) < LIMIT
        && match moves {
            true => TABLE.with_move(chips, rival),
            false => TABLE.waiting(chips, rival),
        }
}

/// Whether the allies win with the rival to move, by five counts.
struct PairTable(Vec<bool>);

impl PairTable {
    fn new() -> Self {
        let mut table = Self(Vec::new());
        for index in 0..usize::from(LIMIT).pow(5) {
            let digit = |place| (index / usize::from(LIMIT).pow(place)) as u8 % LIMIT;
            let ([first, second, pool], own, spare) = ([2, 1, 0].map(digit), digit(4), digit(3));
            let holds = |rival| {
                table.with_move([first, second, pool], &rival)
                    && table.with_move([second, first, pool], &rival)
            };
            let wins = (own == 0 || holds(Rival { own: own - 1, spare, threat: true }))
                && (spare == 0 || holds(Rival { own, spare: spare - 1, threat: false }));
            table.0.push(wins);
        }
        table
    }

    #[inline]
    fn waiting(&self, chips: [u8; 3], rival: &Rival) -> bool {
        let digits = [rival.own, rival.spare].into_iter().chain(chips);
        self.0
            [digits.fold(0, |index, n| index * usize::from(LIMIT) + usize::from(n.min(LIMIT - 1)))]
    }

    #[inline]
    fn with_move(&self, [mover, ally, pool]: [u8; 3], rival: &Rival) -> bool {
        if rival.own <= u8::from(!rival.threat) {
            return mover + ally + pool > rival.own + rival.spare;
        }
        let passes = |mover: u8, ally, pool: u8| match (mover, pool) {
            (0, 0) => false,
            (0, _) => self.waiting([0, ally, pool - 1], rival),
            _ => self.waiting([mover - 1, ally, pool], rival),
        };
        match (rival.threat, mover) {
            (false, _) => passes(mover, ally, pool),
            // Under a chip from the pool, the move may fall to either ally.
            (true, 0) => pool > 0 && passes(0, ally, pool - 1) && passes(ally, 0, pool - 1),
            // The ally passes to the rival, or back to the mover, who captures the covered pile.
            (true, _) => {
                passes(ally, mover - 1, pool)
                    || mover > 1 && ally > 0 && passes(mover + 1, ally - 1, pool)
            }
        }
    }
}
