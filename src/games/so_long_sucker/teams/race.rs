//! Wins that counting proves. Each count stands for a simple strategy, and grants the rivals more
//! than they can do against it. `docs/search.md` has the arguments.

use std::sync::LazyLock;

use super::super::position::COLOURS;
use super::super::rules::Deals;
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
        let race = match size(rivals) {
            1 => None,
            _ => match self.turns_without_captures(1 - side) {
                None => return false,
                turns => turns,
            },
        };
        let usable = |pool: [u8; COLOURS]| -> u8 {
            (0..COLOURS).map(|colour| pool[colour] * (!rivals >> colour & 1)).sum()
        };
        let mut pool = usable(self.held_by(side));
        let mut own = self.own;
        if moves && own[self.mover()] + self.pools[self.pool(self.mover())][self.mover()] > 0 {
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
        if let Some(turns) = race {
            return chips + u8::from(!moves) >= turns;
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
                let shares = self.deals == Deals::All;
                let apart = if shares { 0 } else { usable(self.pools[second]) };
                let chips = [own[first], own[second], pool - apart, apart];
                size(team) == 2 && pair_wins(chips, shares, &rival, moves)
            }
        }
    }

    /// How often a team can be given the move, if no capture can ever gain it a chip.
    #[inline]
    fn turns_without_captures(&self, side: usize) -> Option<u8> {
        if members(self.team(side)).any(|member| self.own[member] > 1) {
            return None;
        }
        let topped = self.long_piles().iter().fold(0, |set, pile| set | 1 << pile.top());
        let held = self.held_by(side);
        let mut turns = held.iter().sum::<u8>();
        for member in members(self.team(side)) {
            if self.own[member] + held[member] + (topped >> member & 1) > 1 {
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
        let spare = (0..COLOURS).map(|c| self.pools[self.pool(player)][c] * (!idle >> c & 1)).sum();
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

/// The counts in a [`PairTable`] are below this.
const LIMIT: u8 = 8;

/// The chips of two allies: each one's own, and each one's usable prisoners. If they have one pool,
/// it counts as the first one's.
type Pair = [u8; 4];

/// Whether two allies outlast a lone rival by covering every pile that the rival tops. If it is
/// their move, it is the first one's.
#[inline]
fn pair_wins(chips: Pair, shares: bool, rival: &Rival, moves: bool) -> bool {
    static SHARING: LazyLock<PairTable> = LazyLock::new(|| PairTable::new(true));
    static APART: LazyLock<PairTable> = LazyLock::new(|| PairTable::new(false));
    let table = if shares { &SHARING } else { &APART };
    let chips = chips.map(|count| count.min(LIMIT - 1));
    rival.own.max(rival.spare) < LIMIT
        && match moves {
            true => table.with_move(chips, rival),
            false => table.waiting(chips, rival),
        }
}

/// Whether the allies win with the rival to move, by their four counts and the rival's two.
struct PairTable {
    wins: Vec<bool>,
    /// Whether the allies have one pool.
    shares: bool,
}

impl PairTable {
    fn new(shares: bool) -> Self {
        let mut table = Self { wins: Vec::new(), shares };
        for index in 0..usize::from(LIMIT).pow(6) {
            let digit = |place| (index / usize::from(LIMIT).pow(place)) as u8 % LIMIT;
            let (chips, own, spare) = ([3, 2, 1, 0].map(digit), digit(5), digit(4));
            let holds = |rival| {
                table.with_move(chips, &rival) && table.with_move(table.swapped(chips), &rival)
            };
            let wins = !(shares && chips[3] > 0)
                && (own == 0 || holds(Rival { own: own - 1, spare, threat: true }))
                && (spare == 0 || holds(Rival { own, spare: spare - 1, threat: false }));
            table.wins.push(wins);
        }
        table
    }

    /// The same chips, as the second ally sees them.
    #[inline]
    fn swapped(&self, [first, second, pool, other]: Pair) -> Pair {
        if self.shares { [second, first, pool, other] } else { [second, first, other, pool] }
    }

    #[inline]
    fn waiting(&self, chips: Pair, rival: &Rival) -> bool {
        let digits = [rival.own, rival.spare].into_iter().chain(chips);
        self.wins
            [digits.fold(0, |index, n| index * usize::from(LIMIT) + usize::from(n.min(LIMIT - 1)))]
    }

    #[inline]
    fn with_move(&self, chips: Pair, rival: &Rival) -> bool {
        if rival.own <= u8::from(!rival.threat) {
            return chips.iter().sum::<u8>() > rival.own + rival.spare;
        }
        let passes = |chips: Pair| match chips {
            [0, _, 0, _] => false,
            [0, ally, pool, other] => self.waiting([0, ally, pool - 1, other], rival),
            [mover, ally, pool, other] => self.waiting([mover - 1, ally, pool, other], rival),
        };
        match (rival.threat, chips) {
            (false, _) => passes(chips),
            (true, [0, _, 0, _]) => false,
            // Under a prisoner, the move may fall to either ally.
            (true, [0, ally, pool, other]) => {
                let left = [0, ally, pool - 1, other];
                passes(left) && passes(self.swapped(left))
            }
            // The ally passes to the rival, or back to the mover, who captures the covered pile.
            (true, [mover, ally, pool, other]) => {
                passes(self.swapped([mover - 1, ally, pool, other]))
                    || mover > 1 && ally > 0 && passes([mover + 1, ally - 1, pool, other])
            }
        }
    }
}
