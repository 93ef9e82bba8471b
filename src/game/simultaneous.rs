//! Games in which players move at the same time.

use std::fmt::Debug;
use std::hash::Hash;

use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use super::presentation::Presenter;
use super::{Game, Number, PlayerSet, Presentation, Turn};

/// Who acts in a state of a [`SimultaneousGame`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Movers {
    /// Chance picks one of [`SimultaneousGame::chances`].
    Chance,
    /// Each of these players picks an action, without seeing what the others pick.
    Players(PlayerSet),
    /// Nobody: the game is over.
    Over,
}

/// A game in which several players may move at once. [`TurnBased`] makes it a [`Game`].
///
/// The methods are those of [`Game`], but for one player at a time.
pub trait SimultaneousGame: Sync + Sized {
    /// A point of play, hidden parts included.
    type State: Clone + Send + Sync;
    /// A move of one player or of chance.
    type Action: Clone + PartialEq + Debug + Send + Sync + 'static;
    /// All that a player has seen and done.
    type View: Clone + Eq + Hash + Debug + Send + Sync + 'static;

    /// The number of players, at most [`PlayerSet::CAPACITY`].
    fn players(&self) -> usize;

    /// The state before anything has happened.
    fn start(&self) -> Self::State;

    /// Who acts in `state`.
    fn movers(&self, state: &Self::State) -> Movers;

    /// The legal actions of one of the movers.
    fn actions(&self, state: &Self::State, player: usize) -> Vec<Self::Action>;

    /// The state after one action of each mover, in the order of the players; or after chance's.
    fn next(&self, state: &Self::State, actions: &[Self::Action]) -> Self::State;

    /// What one of the movers sees.
    fn view(&self, state: &Self::State, player: usize) -> Self::View;

    /// What `player` gets once the game is over.
    fn payoff(&self, state: &Self::State, player: usize) -> Number;

    /// On chance's turn, its actions with their probabilities.
    fn chances(&self, _state: &Self::State) -> Vec<(Self::Action, Number)> {
        Vec::new()
    }

    /// One line that names the game and its options.
    fn title(&self) -> String {
        "A game with simultaneous moves".into()
    }

    /// An action's name for people.
    fn action_label(&self, action: &Self::Action) -> String {
        format!("{action:?}")
    }

    /// A view's name for people.
    fn view_label(&self, view: &Self::View) -> String {
        format!("{view:?}")
    }

    /// The sum of all payoffs, if the rules make it the same in every ending.
    fn constant_sum(&self) -> Option<f64> {
        None
    }
}

/// A [`SimultaneousGame`] as a [`Game`]. The movers act in turn, and the rules learn of their
/// actions only when all have, so no view can give one away.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct TurnBased<G>(pub G);

/// A point of play in a [`TurnBased`] game.
#[derive(Clone, Debug)]
pub struct TurnBasedState<State, Action> {
    state: State,
    /// The actions of the movers who have chosen already.
    chosen: SmallVec<[Action; 2]>,
}

impl<State, Action> TurnBasedState<State, Action> {
    /// The state of the rules, without the actions that are not yet revealed.
    pub fn state(&self) -> &State {
        &self.state
    }
}

type StateOf<G> = TurnBasedState<<G as SimultaneousGame>::State, <G as SimultaneousGame>::Action>;

impl<G: SimultaneousGame> Game for TurnBased<G> {
    type State = StateOf<G>;
    type Action = G::Action;
    type View = G::View;

    fn players(&self) -> usize {
        self.0.players()
    }

    fn start(&self) -> Self::State {
        TurnBasedState { state: self.0.start(), chosen: SmallVec::new() }
    }

    /// An empty set of movers counts as chance's turn.
    fn turn(&self, at: &Self::State) -> Turn {
        match self.0.movers(&at.state) {
            Movers::Players(movers) => {
                movers.iter().nth(at.chosen.len()).map_or(Turn::Chance, Turn::Player)
            }
            Movers::Chance => Turn::Chance,
            Movers::Over => Turn::Over,
        }
    }

    fn actions(&self, at: &Self::State) -> Vec<G::Action> {
        match self.turn(at) {
            Turn::Player(player) => self.0.actions(&at.state, player),
            _ => self.0.chances(&at.state).into_iter().map(|(action, _)| action).collect(),
        }
    }

    fn chances(&self, at: &Self::State) -> Vec<Number> {
        self.0.chances(&at.state).into_iter().map(|(_, probability)| probability).collect()
    }

    fn next(&self, at: &Self::State, action: &G::Action) -> Self::State {
        let chosen: SmallVec<_> = at.chosen.iter().chain([action]).cloned().collect();
        match self.0.movers(&at.state) {
            Movers::Players(movers) if chosen.len() < movers.len() => {
                TurnBasedState { state: at.state.clone(), chosen }
            }
            _ => TurnBasedState { state: self.0.next(&at.state, &chosen), chosen: SmallVec::new() },
        }
    }

    fn view(&self, at: &Self::State) -> G::View {
        let mover = if let Turn::Player(player) = self.turn(at) { player } else { 0 };
        self.0.view(&at.state, mover)
    }

    fn payoff(&self, at: &Self::State, player: usize) -> Number {
        self.0.payoff(&at.state, player)
    }

    fn action_label(&self, action: &G::Action) -> String {
        self.0.action_label(action)
    }

    fn view_label(&self, view: &G::View) -> String {
        self.0.view_label(view)
    }

    fn constant_sum(&self) -> Option<f64> {
        self.0.constant_sum()
    }

    fn presenter(&self) -> Option<Presentation<'_, Self>> {
        Some(self)
    }
}

impl<G: SimultaneousGame> Presenter<StateOf<G>, G::Action, G::View> for TurnBased<G> {
    fn title(&self) -> String {
        self.0.title()
    }
}
