//! The betting of Leduc poker, which everyone sees.

use std::fmt;

use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use crate::Turn;

pub(super) const MAX_PLAYERS: usize = 6;
pub(super) const USUAL_RAISES: u8 = 2;

/// A move in [`Leduc`](super::Leduc).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Action {
    /// Chance deals this card, counted from 0. Its rank is half its number.
    Deal(u8),
    /// Give up the pot. Legal only against a raise.
    Fold,
    /// Check, or match a raise.
    Call,
    /// Match and raise.
    Raise,
}

/// A card's name in a deck of this many ranks. The lowest is a jack where that is possible.
pub(super) fn card_name(card: u8, ranks: u8) -> String {
    let (rank, suit) = (usize::from(card / 2), if card.is_multiple_of(2) { 's' } else { 'h' });
    let lowest = 13usize.checked_sub(ranks.max(4).into());
    match lowest.and_then(|lowest| "23456789TJQKA".chars().nth(lowest + rank)) {
        Some(letter) => format!("{letter}{suit}"),
        None => format!("{}{suit}", rank + 1),
    }
}

/// Cards are named as in the usual deck. `Game::action_label` names them as in any.
impl fmt::Display for Action {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Deal(card) => f.write_str(&card_name(card, 3)),
            Self::Fold => f.write_str("fold"),
            Self::Call => f.write_str("call"),
            Self::Raise => f.write_str("raise"),
        }
    }
}

/// What all players of [`Leduc`](super::Leduc) see.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Table {
    /// The betting, and the board card's deal.
    pub(super) history: SmallVec<[Action; 12]>,
    pub(super) board: Option<u8>,
    /// What each player has put in beyond the ante.
    pub(super) bets: [u8; MAX_PLAYERS],
    /// One bit for each player who has folded.
    folded: u8,
    pub(super) mover: u8,
    round_calls: u8,
    round_raises: u8,
    max_raises: u8,
}

impl Default for Table {
    fn default() -> Self {
        Self::new(USUAL_RAISES)
    }
}

impl Table {
    pub(super) fn new(max_raises: u8) -> Self {
        let (history, board, bets, folded, mover, round_calls, round_raises) = Default::default();
        Self { history, board, bets, folded, mover, round_calls, round_raises, max_raises }
    }

    pub(super) fn is_in(&self, player: usize) -> bool {
        self.folded >> player & 1 == 0
    }

    pub(super) fn turn(&self, players: u8) -> Turn {
        let remaining = players - self.folded.count_ones() as u8;
        let is_settled = self.round_calls + u8::from(self.round_raises > 0) >= remaining;
        match (is_settled, self.board) {
            _ if remaining == 1 => Turn::Over,
            (true, Some(_)) => Turn::Over,
            (true, None) => Turn::Chance,
            (false, _) => Turn::Player(self.mover.into()),
        }
    }

    pub(super) fn betting_actions(&self) -> &'static [Action] {
        match self.round_raises {
            0 => &[Action::Call, Action::Raise],
            raises if raises == self.max_raises => &[Action::Fold, Action::Call],
            _ => &[Action::Fold, Action::Call, Action::Raise],
        }
    }

    pub(super) fn after(&self, action: Action, players: u8) -> Self {
        let mut next = Self { history: SmallVec::from_slice(&self.history), ..*self };
        next.history.push(action);
        let (mover, standing) = (usize::from(self.mover), self.bets.into_iter().fold(0, u8::max));
        match action {
            Action::Deal(card) => {
                (next.board, next.round_calls, next.round_raises) = (Some(card), 0, 0);
                next.mover = players - 1;
            }
            Action::Fold => next.folded |= 1 << mover,
            Action::Call => (next.bets[mover], next.round_calls) = (standing, self.round_calls + 1),
            Action::Raise => {
                next.bets[mover] = standing + if self.board.is_some() { 4 } else { 2 };
                (next.round_calls, next.round_raises) = (0, self.round_raises + 1);
            }
        }
        let mut seats = (next.mover + 1..players).chain(0..players);
        next.mover = seats.find(|&seat| next.is_in(seat.into())).unwrap_or(0);
        next
    }

    /// What `player` has put in, and what all have.
    pub(super) fn stakes(&self, player: usize, players: u8) -> (i64, i64) {
        let bets: i64 = self.bets.into_iter().map(i64::from).sum();
        (1 + i64::from(self.bets[player]), i64::from(players) + bets)
    }

    /// The payoff as a numerator and a denominator, if the players hold these `cards`.
    pub(super) fn payoff(&self, player: usize, cards: &[u8]) -> (i64, i64) {
        let of = |seat: usize| self.is_in(seat).then(|| strength(cards[seat], self.board));
        let (all, (paid, pot)) = ((0..cards.len()).map(of), self.stakes(player, cards.len() as u8));
        if all.clone().any(|other| other > of(player)) {
            return (-paid, 1);
        }
        let winners = all.filter(|&other| other == of(player)).count() as i64;
        (pot - winners * paid, winners)
    }
}

/// Pairing the board wins, or else the higher rank.
pub(super) fn strength(card: u8, board: Option<u8>) -> (bool, u8) {
    (Some(card / 2) == board.map(|board| board / 2), card / 2)
}
