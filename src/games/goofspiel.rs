//! Goofspiel for two players, as the example of simultaneous moves.

use std::cmp::Ordering;

use serde::{Deserialize, Serialize};

use super::options::require_within;
use crate::game::{Movers, PlayerSet, SimultaneousGame, TurnBased};
use crate::{Error, Number, Result};

const MAX_CARDS: usize = 13;

/// Goofspiel. Each player holds the cards 1 to `n`, and prizes of `n` down to 1 points come up in
/// turn. Both bid a card at once, the higher takes the prize, and a tie discards it. They learn only
/// who won, unless the bids are [open](Self::open). More points win 1. The last cards play themselves.
pub type Goofspiel = TurnBased<Rules>;

/// The rules of [`Goofspiel`].
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "Options")]
pub struct Rules {
    cards: u8,
    open: bool,
}

#[derive(Deserialize)]
struct Options {
    cards: usize,
    open: bool,
}

impl TryFrom<Options> for Rules {
    type Error = Error;

    fn try_from(Options { cards, open }: Options) -> Result<Self> {
        require_within("cards", cards, 2..=MAX_CARDS)?;
        Ok(Self { cards: cards as u8, open })
    }
}

impl Goofspiel {
    /// The game with 2 to 13 cards, and hidden bids.
    pub fn new(cards: usize) -> Result<Self> {
        Options { cards, open: false }.try_into().map(Self)
    }

    /// Whether both bids are shown after each trick.
    #[must_use]
    pub fn open(self, open: bool) -> Self {
        Self(Rules { open, ..self.0 })
    }
}

/// One player's bids so far, four bits each.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
struct Bids(u64);

impl Bids {
    fn len(self) -> u32 {
        (u64::BITS - self.0.leading_zeros()).div_ceil(4)
    }

    fn and(self, bid: u8) -> Self {
        Self(self.0 << 4 | u64::from(bid))
    }

    fn iter(self) -> impl Iterator<Item = u8> {
        (0..self.len()).rev().map(move |trick| (self.0 >> (4 * trick) & 15) as u8)
    }
}

/// A point of play in [`Goofspiel`].
#[derive(Clone, Copy, Debug)]
pub struct State {
    views: [View; 2],
    /// One bit for each card that a player holds.
    hands: [u16; 2],
    /// Player 0's points less player 1's.
    lead: i32,
}

/// What a player of [`Goofspiel`] has seen.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct View {
    own: Bids,
    /// The other's bids if they are open. Otherwise 1, 2 and 3 stand for a loss, a tie and a win.
    seen: Bids,
}

impl View {
    /// The player's bids so far.
    pub fn bids(&self) -> Vec<u8> {
        self.own.iter().collect()
    }
}

impl SimultaneousGame for Rules {
    type State = State;
    /// The card that is bid.
    type Action = u8;
    type View = View;

    fn players(&self) -> usize {
        2
    }

    fn start(&self) -> State {
        State { views: Default::default(), hands: [((1 << self.cards) - 1) << 1; 2], lead: 0 }
    }

    fn movers(&self, state: &State) -> Movers {
        if state.hands[0].is_power_of_two() {
            Movers::Over
        } else {
            Movers::Players(PlayerSet::first(2))
        }
    }

    fn actions(&self, state: &State, player: usize) -> Vec<u8> {
        (1..=self.cards).filter(|card| state.hands[player] >> card & 1 == 1).collect()
    }

    fn next(&self, state: &State, bids: &[u8]) -> State {
        let (mut next, prize) = (*state, state.hands[0].count_ones() as i32);
        next.lead += prize * bids[0].cmp(&bids[1]) as i32;
        for (player, view) in next.views.iter_mut().enumerate() {
            let (own, other) = (bids[player], bids[1 - player]);
            let seen = if self.open { other } else { (2 + own.cmp(&other) as i8) as u8 };
            *view = View { own: view.own.and(own), seen: view.seen.and(seen) };
            next.hands[player] ^= 1 << own;
        }
        next
    }

    fn view(&self, state: &State, player: usize) -> View {
        state.views[player]
    }

    fn payoff(&self, state: &State, player: usize) -> Number {
        let last: Ordering = state.hands[0].cmp(&state.hands[1]);
        let result = (state.lead + last as i32).signum();
        Number::from(if player == 0 { result } else { -result })
    }

    fn title(&self) -> String {
        format!("Goofspiel, {} cards{}", self.cards, if self.open { ", open bids" } else { "" })
    }

    fn view_label(&self, view: &View) -> String {
        let trick = |(own, seen): (u8, u8)| match self.open {
            true => format!("{own} v {seen}"),
            false => format!("{own} {}", ["lost", "tied", "won"][usize::from(seen - 1).min(2)]),
        };
        let tricks = view.own.iter().zip(view.seen.iter()).map(trick);
        tricks.reduce(|all, one| format!("{all}, {one}")).unwrap_or_else(|| "start".into())
    }

    fn constant_sum(&self) -> Option<f64> {
        Some(0.0)
    }
}
