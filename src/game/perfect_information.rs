//! The capability of a game in which nothing is hidden: a key for the transposition table, and
//! optional hints that make the search faster.

use std::convert::Infallible;
use std::hash::Hash;
use std::marker::PhantomData;

use super::{Contest, Game, Number, PlayerSet, Turn};

/// A game in which every player sees the whole state, which [`Search`](crate::Search)
/// solves.
///
/// Only [`key`](Self::key) is required. The other methods speed the search up. A game hands the
/// capability over by returning `Some(self)` from [`Game::perfect_information`].
pub trait PerfectInformation: Game {
    /// What the transposition table stores. Keys are compared in full, never by their hash.
    type Key: Copy + Eq + Hash + Send + Sync;

    /// Whether chance never acts and every ending has a winner, so that one of any two sides can
    /// force a win.
    const DECISIVE: bool = false;

    /// False for the stand-in of a game without this capability, for which no search is compiled.
    #[doc(hidden)]
    const EXISTS: bool = true;

    /// States may share a key only if the same game lies ahead of them, choice for choice.
    fn key(&self, state: &Self::State) -> Self::Key;

    /// A coarser key, for questions in which the number of ways to an outcome is of no account.
    /// It may renumber the players, and returns `players` under their new numbers.
    fn canonical_key(&self, state: &Self::State, players: PlayerSet) -> (Self::Key, PlayerSet) {
        (self.key(state), players)
    }

    /// Who has won a game that is over: by default the one player with the highest payoff (a lone
    /// player needs a positive one). `None` is a draw.
    fn winner(&self, state: &Self::State) -> Option<usize> {
        let mut highest = if self.players() == 1 { 0.0 } else { f64::NEG_INFINITY };
        let mut winner = None;
        for player in 0..self.players() {
            let payoff = self.payoff(state, player).to_f64();
            if payoff >= highest {
                winner = (payoff > highest).then_some(player);
                highest = payoff;
            }
        }
        winner
    }

    /// The players still in the game. No other acts again, or wins.
    fn players_left(&self, _state: &Self::State) -> PlayerSet {
        PlayerSet::first(self.players())
    }

    /// Appends the states that the acting player can bring about.
    ///
    /// A run of decisions by that player may be taken as one, and equivalent states given once. If
    /// `side` is given, the player only wants one of `side` to win, and all others want to prevent
    /// it; a state may then be left out if one that is given is provably as good.
    fn successors(&self, state: &Self::State, side: Option<PlayerSet>, out: &mut Vec<Self::State>) {
        let _ = side;
        out.extend(self.actions(state).iter().map(|action| self.next(state, action)));
    }

    /// A guess at how good `state` is for `side`; higher is better. It only orders the moves.
    fn promise(&self, _state: &Self::State, _side: PlayerSet) -> i32 {
        0
    }

    /// Whether `coalition` forces a win from `state`, put as a simpler game of two sides, which the
    /// search then solves instead. With `None` it goes on by [`successors`](Self::successors), and
    /// asks again at each.
    fn contest(&self, _state: &Self::State, _coalition: PlayerSet) -> Option<impl Contest> {
        None::<Infallible>
    }
}

/// The type behind the `None` of a game that lacks the capability. It has no value.
pub(super) struct Absent<G>(Infallible, PhantomData<G>);

impl<G: Game> Game for Absent<G> {
    type State = G::State;
    type Action = G::Action;
    type View = G::View;

    fn players(&self) -> usize {
        match self.0 {}
    }

    fn start(&self) -> G::State {
        match self.0 {}
    }

    fn turn(&self, _: &G::State) -> Turn {
        match self.0 {}
    }

    fn actions(&self, _: &G::State) -> Vec<G::Action> {
        match self.0 {}
    }

    fn next(&self, _: &G::State, _: &G::Action) -> G::State {
        match self.0 {}
    }

    fn view(&self, _: &G::State) -> G::View {
        match self.0 {}
    }

    fn payoff(&self, _: &G::State, _: usize) -> Number {
        match self.0 {}
    }
}

impl<G: Game> PerfectInformation for Absent<G> {
    type Key = ();

    const EXISTS: bool = false;

    fn key(&self, _: &G::State) {}
}
