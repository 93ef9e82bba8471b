//! The game between two teams, as the check of a reduced proof plays it. It is written from the rules
//! and the reductions of `docs/search.md`, and uses nothing of the search.

use std::fmt;

use smallvec::SmallVec;

use crate::game::PlayerSet;
use crate::games::so_long_sucker::{CHIP_LETTERS, Deals, PLAYER_LETTERS, PLAYER_NAMES, Position};

/// A 1, and then two bits for each chip from the bottom up.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Pile(u64);

impl Pile {
    const EMPTY: Self = Self(1);

    fn with(self, colour: usize) -> Self {
        Self(self.0 << 2 | colour as u64)
    }

    pub fn top_down(self) -> impl DoubleEndedIterator<Item = usize> + ExactSizeIterator {
        (0..self.0.ilog2() / 2).map(move |depth| (self.0 >> (2 * depth) & 3) as usize)
    }
}

/// The decision that is due.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Step {
    /// The mover has been given the move.
    Place,
    /// The mover has captured a pile, and kills a chip of one of its colours.
    Kill(PlayerSet),
    /// The mover is about to go out, and this player may prevent it with a chip.
    Rescue(usize),
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Move {
    /// With the player who is passed to, if the mover has that choice.
    Place {
        colour: usize,
        pile: Option<usize>,
        to: Option<usize>,
    },
    Kill(usize),
    GoOut,
    Give(usize),
    Refuse,
}

#[derive(Clone, Debug)]
pub(super) struct Board {
    /// Counts, by holder and then by colour.
    pub hands: [[u8; 4]; 4],
    pub piles: SmallVec<[Pile; 8]>,
    /// The living players, the latest placer first.
    pub order: SmallVec<[usize; 4]>,
    pub mover: usize,
    pub step: Step,
    pub coalition: PlayerSet,
    pub deals: Deals,
}

impl Board {
    pub fn new(position: &Position, coalition: PlayerSet, deals: Deals) -> Self {
        let pile = |chips: Vec<usize>| chips.into_iter().fold(Pile::EMPTY, Pile::with);
        Self {
            hands: [0, 1, 2, 3].map(|player| position.hand(player).map(|count| count as u8)),
            piles: position.piles().into_iter().map(pile).collect(),
            order: position.recent_placers().into(),
            mover: position.mover(),
            step: Step::Place,
            coalition,
            deals,
        }
    }

    pub fn living(&self) -> PlayerSet {
        self.order.iter().copied().collect()
    }

    /// The living players on the side of `player`.
    pub fn team(&self, player: usize) -> PlayerSet {
        let living = self.living();
        if self.coalition.contains(player) {
            living & self.coalition
        } else {
            living - self.coalition
        }
    }

    pub fn chooser(&self) -> usize {
        if let Step::Rescue(asked) = self.step { asked } else { self.mover }
    }

    /// From whose hand `player` gets a chip of this colour: their own, or with all deals, an ally's
    /// prisoners.
    pub fn source(&self, player: usize, colour: usize) -> Option<usize> {
        let allies = if self.deals == Deals::All { self.team(player) } else { PlayerSet::EMPTY };
        let mut holders = [player].into_iter().chain(allies.iter().filter(|&ally| ally != colour));
        holders.find(|&holder| self.hands[holder][colour] > 0)
    }

    pub fn moves(&self) -> Vec<Move> {
        let (mover, mut moves) = (self.mover, Vec::new());
        match self.step {
            Step::Kill(colours) => moves.extend(colours.iter().map(Move::Kill)),
            Step::Rescue(asked) => {
                moves.push(Move::Refuse);
                moves.extend(self.gifts(asked).map(Move::Give));
            }
            Step::Place => {
                let is_first = |&at: &usize| !self.piles[..at].contains(&self.piles[at]);
                let (living, piles) = (self.living(), (0..self.piles.len()).filter(is_first));
                for colour in (0..4).filter(|&colour| self.source(mover, colour).is_some()) {
                    for pile in [None].into_iter().chain(piles.clone().map(Some)) {
                        let below = pile.map_or(Pile::EMPTY, |at| self.piles[at]);
                        let absent = living - below.with(colour).top_down().collect();
                        if absent.is_empty() || below.top_down().next() == Some(colour) {
                            moves.push(Move::Place { colour, pile, to: None });
                        } else {
                            let passing = |to| Move::Place { colour, pile, to: Some(to) };
                            moves.extend(absent.iter().map(passing));
                        }
                    }
                }
                if moves.is_empty() || self.deals == Deals::All && self.hands[mover][mover] == 0 {
                    moves.push(Move::GoOut);
                }
            }
        }
        moves
    }

    /// The colours with which `player` may keep the mover in. With all deals only an opponent's chip
    /// of the mover's colour counts, which the mover cannot deal away.
    fn gifts(&self, player: usize) -> impl Iterator<Item = usize> {
        let is_allowed = move |colour| match self.deals {
            Deals::All => colour == self.mover && !self.team(self.mover).contains(player),
            deals => deals == Deals::Rescue && colour != player,
        };
        (0..4).filter(move |&colour| self.hands[player][colour] > 0 && is_allowed(colour))
    }

    pub fn after(&self, chosen: Move) -> Self {
        let (mut next, mover) = (Self { step: Step::Place, ..self.clone() }, self.mover);
        match chosen {
            Move::Place { colour, pile, to } => next.place(colour, pile, to),
            Move::Kill(colour) => next.spend(colour),
            Move::Give(colour) => {
                next.hands[self.chooser()][colour] -= 1;
                next.hands[mover][colour] += 1;
            }
            Move::GoOut | Move::Refuse => {
                let seats = (1..4).map(|seats| (self.chooser() + seats) % 4);
                let mut unasked = seats.take_while(|&seat| seat != mover);
                match unasked.find(|&seat| self.gifts(seat).next().is_some()) {
                    Some(asked) => next.step = Step::Rescue(asked),
                    None => next.defeat_mover(),
                }
            }
        }
        next
    }

    fn spend(&mut self, colour: usize) {
        let holder = self.source(self.mover, colour).expect("the move is legal");
        self.hands[holder][colour] -= 1;
    }

    fn lead_with_mover(&mut self) {
        let mover = self.mover;
        self.order.sort_by_key(|&player| player != mover);
    }

    fn place(&mut self, colour: usize, pile: Option<usize>, to: Option<usize>) {
        self.spend(colour);
        self.lead_with_mover();
        let below = pile.map_or(Pile::EMPTY, |at| self.piles.remove(at));
        let pile = below.with(colour);
        if below.top_down().next() != Some(colour) {
            let depth = |&player: &usize| pile.top_down().position(|chip| chip == player);
            self.mover =
                to.or_else(|| self.living().iter().max_by_key(depth)).unwrap_or(self.mover);
            self.piles.push(pile);
        } else if self.living().contains(colour) {
            pile.top_down().for_each(|chip| self.hands[colour][chip] += 1);
            (self.mover, self.step) = (colour, Step::Kill(pile.top_down().collect()));
        }
    }

    /// Who holds this colour for the team of `player`: not its owner, unless nobody else is left.
    fn keeper(&self, player: usize, colour: usize) -> Option<usize> {
        self.team(player).iter().min_by_key(|&member| member == colour)
    }

    /// With all deals the mover's prisoners have gone to an ally first.
    fn defeat_mover(&mut self) {
        let (mover, prisoners) = (self.mover, std::mem::take(&mut self.hands[self.mover]));
        self.order.retain(|player| *player != mover);
        for (colour, count) in prisoners.into_iter().enumerate() {
            if let Some(ally) = self.keeper(mover, colour) {
                self.hands[ally][colour] += count;
            }
        }
        self.mover = self.order[0];
    }

    /// The position as a proof lists it, without the differences that do not matter.
    pub fn normalised(mut self) -> Self {
        if self.step == Step::Place && self.hands[self.mover][self.mover] > 0 {
            self.lead_with_mover();
        }
        if self.deals != Deals::Rescue && !matches!(self.step, Step::Rescue(_)) {
            self = self.renamed();
        }
        for holder in self.living().iter().filter(|_| self.deals == Deals::All) {
            for colour in (0..4).filter(|&colour| colour != holder) {
                let keeper = self.keeper(holder, colour).unwrap_or(holder);
                self.hands[keeper][colour] += std::mem::take(&mut self.hands[holder][colour]);
            }
        }
        self.piles.sort_unstable();
        self
    }

    /// The players of each side take its seats in the order of their latest placings.
    fn renamed(&self) -> Self {
        let (all, mut name) = (PlayerSet::first(4), [0; 4]);
        for side in [self.coalition, all - self.coalition] {
            let living = self.order.iter().copied().filter(|&player| side.contains(player));
            let players = living.chain((side - self.living()).iter());
            players.zip(side.iter()).for_each(|(player, seat)| name[player] = seat);
        }
        let mut next = Self { mover: name[self.mover], ..self.clone() };
        for (holder, colour) in (0..16).map(|cell| (cell / 4, cell % 4)) {
            next.hands[name[holder]][name[colour]] = self.hands[holder][colour];
        }
        for pile in &mut next.piles {
            *pile = pile.top_down().rev().fold(Pile::EMPTY, |pile, chip| pile.with(name[chip]));
        }
        next.order.iter_mut().for_each(|player| *player = name[*player]);
        if let Step::Kill(colours) = self.step {
            next.step = Step::Kill(colours.iter().map(|colour| name[colour]).collect());
        }
        next
    }

    pub fn position(&self) -> Position {
        let piles = self.piles.iter().map(|pile| pile.top_down().rev());
        Position::from_parts(self.hands, piles, self.mover, &self.order)
    }
}

impl fmt::Display for Board {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.position())?;
        match self.step {
            Step::Place => Ok(()),
            Step::Kill(colours) => {
                write!(f, " kill {}", String::from_iter(colours.iter().map(|c| CHIP_LETTERS[c])))
            }
            Step::Rescue(asked) => write!(f, " ask {}", PLAYER_LETTERS[asked]),
        }
    }
}

impl fmt::Display for Move {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Place { colour, pile, to } => {
                match pile {
                    None => write!(f, "starts a pile with {}", CHIP_LETTERS[colour])?,
                    Some(at) => write!(f, "puts {} on pile {}", CHIP_LETTERS[colour], at + 1)?,
                }
                to.map_or(Ok(()), |to| write!(f, " and passes to {}", PLAYER_NAMES[to]))
            }
            Self::Kill(colour) => write!(f, "kills {}", CHIP_LETTERS[colour]),
            Self::GoOut => f.write_str("goes out"),
            Self::Give(colour) => write!(f, "gives {}", CHIP_LETTERS[colour]),
            Self::Refuse => f.write_str("refuses"),
        }
    }
}
