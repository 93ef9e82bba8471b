//! The betting: what may be done at a table, and what the table is afterwards.

use std::fmt;

use smallvec::SmallVec;

use super::Holdem;
use super::cards::{Card, Hole};
use crate::Turn;

/// A move in [`Holdem`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Action {
    /// Chance gives a player these cards.
    Deal(Hole),
    /// Chance turns the river card.
    River(Card),
    /// Give up the pot.
    Fold,
    /// Pass, with no bet standing.
    Check,
    /// Match the standing bet.
    Call,
    /// Open a round's betting with so many chips.
    Bet(u32),
    /// Raise to so many chips in this round.
    Raise(u32),
    /// Bet or raise all that is left.
    AllIn,
}

impl fmt::Display for Action {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Deal(hole) => hole.fmt(f),
            Self::River(card) => card.fmt(f),
            Self::Fold => f.pad("fold"),
            Self::Check => f.pad("check"),
            Self::Call => f.pad("call"),
            Self::Bet(chips) => write!(f, "bet {chips}"),
            Self::Raise(chips) => write!(f, "raise {chips}"),
            Self::AllIn => f.pad("all-in"),
        }
    }
}

/// What both players of [`Holdem`] know, as far as it bears on the rest of the game.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Table {
    /// The chips that each has put in beyond half the pot: in all, and before this round.
    pub(super) paid: [u32; 2],
    settled: u32,
    pub(super) mover: u8,
    pub(super) river: Option<Card>,
    pub(super) phase: Phase,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(super) enum Phase {
    #[default]
    Betting,
    River,
    /// By the mover.
    Folded,
    Showdown,
}

impl Table {
    pub(super) fn turn(&self) -> Turn {
        match self.phase {
            Phase::Betting => Turn::Player(self.mover.into()),
            Phase::River => Turn::Chance,
            Phase::Folded | Phase::Showdown => Turn::Over,
        }
    }
}

impl Holdem {
    /// On a player's turn, from the most passive.
    pub(super) fn betting_actions(&self, table: &Table) -> SmallVec<[Action; 8]> {
        let options = &self.shared.options;
        let standing = table.paid[usize::from(1 - table.mover)];
        let (passive, sizes, sized): (&[Action], _, fn(u32) -> Action) =
            match standing == table.settled {
                true => (&[Action::Check], &options.bets, Action::Bet),
                false => (&[Action::Fold, Action::Call], &options.raises, Action::Raise),
            };
        let (mut actions, pot) =
            (SmallVec::from_slice(passive), f64::from(options.pot + 2 * standing));
        let totals = sizes.iter().map(|size| f64::from(standing) + (size * pot).round().max(1.0));
        let short = totals.filter(|&total| total < f64::from(options.stack));
        actions.extend(short.map(|total| sized(total as u32 - table.settled)));
        actions.dedup();
        actions.extend((standing < options.stack).then_some(Action::AllIn));
        actions
    }

    pub(super) fn after(&self, table: &Table, action: Action) -> Table {
        let (mover, stack) = (usize::from(table.mover), self.shared.options.stack);
        let mut next = Table { mover: 1 - table.mover, ..*table };
        match action {
            Action::Fold => return Table { phase: Phase::Folded, ..*table },
            Action::Bet(chips) | Action::Raise(chips) => next.paid[mover] = table.settled + chips,
            Action::AllIn => next.paid[mover] = stack,
            Action::Check if mover == 0 => {}
            Action::Check | Action::Call => {
                let (settled, is_last) =
                    (table.paid[1 - mover], self.shared.board.len() == 5 || table.river.is_some());
                let phase = if is_last { Phase::Showdown } else { Phase::River };
                next = Table { paid: [settled; 2], settled, mover: 0, phase, ..next };
            }
            Action::River(card) => {
                let phase = if table.settled == stack { Phase::Showdown } else { Phase::Betting };
                next = Table { river: Some(card), phase, ..*table };
            }
            Action::Deal(_) => next = *table,
        }
        next
    }

    /// Twice what `player` gets with the better, an equal and the worse hand.
    pub(super) fn doubled_payoffs(&self, table: &Table, player: usize) -> [i64; 3] {
        let lost = i64::from(self.shared.options.pot)
            + 2 * i64::from(table.paid[usize::from(table.mover)]);
        match table.phase {
            Phase::Folded if usize::from(table.mover) == player => [-lost; 3],
            Phase::Folded => [lost; 3],
            _ => [lost, 0, -lost],
        }
    }
}
