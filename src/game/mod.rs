//! The [`Game`] trait, and the further capabilities that earn a game a faster solver.

mod contest;
mod number;
mod perfect_information;
mod player_set;
pub mod presentation;
pub(crate) mod public;
mod simultaneous;
pub(crate) mod stages;
pub(crate) mod walk;

use std::fmt::Debug;
use std::hash::Hash;

pub use contest::Contest;
pub use number::Number;
pub use perfect_information::PerfectInformation;
pub use player_set::PlayerSet;
pub use public::{DefaultAction, Grouping, Hands, Place, PublicForm, PublicGame, Ranking};
pub use simultaneous::{Movers, SimultaneousGame, TurnBased, TurnBasedState};
pub use stages::{Stage, StagedForm, StagedGame};

/// A game's [`Presenter`](presentation::Presenter), as [`Game::presenter`] hands it over.
pub type Presentation<'a, G> =
    &'a dyn presentation::Presenter<<G as Game>::State, <G as Game>::Action, <G as Game>::View>;

/// Who acts in a state.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Turn {
    /// Chance picks an action, with the probabilities of [`Game::chances`].
    Chance,
    /// This player, counted from 0, picks an action.
    Player(usize),
    /// Nobody: the game is over and [`Game::payoff`] applies.
    Over,
}

/// A finite game in extensive form, for any number of players, with chance and hidden information.
///
/// The required methods are all that the general solvers need. Every method must be a pure
/// function of its arguments.
pub trait Game: Sync + Sized {
    /// A point of play, hidden parts included.
    type State: Clone + Send + Sync;
    /// A move of a player or of chance.
    type Action: Clone + PartialEq + Debug + Send + Sync + 'static;
    /// All that the acting player knows. States in which one player has equal views form an
    /// information set. For perfect recall, a view holds everything that player saw and did.
    type View: Clone + Eq + Hash + Debug + Send + Sync + 'static;

    /// The number of players, chance not counted.
    fn players(&self) -> usize;

    /// The state before anything has happened.
    fn start(&self) -> Self::State;

    /// Who acts in `state`.
    fn turn(&self, state: &Self::State) -> Turn;

    /// The legal actions: at least one, in the same order throughout an information set.
    /// Not called once the game is over.
    fn actions(&self, state: &Self::State) -> Vec<Self::Action>;

    /// The state after one of the legal actions.
    fn next(&self, state: &Self::State, action: &Self::Action) -> Self::State;

    /// What the acting player sees. Called only on a player's turn.
    fn view(&self, state: &Self::State) -> Self::View;

    /// What `player` gets. Called only when the game is over.
    fn payoff(&self, state: &Self::State, player: usize) -> Number;

    /// On chance's turn, the probability of each of [`actions`](Self::actions). Uniform by default.
    fn chances(&self, state: &Self::State) -> Vec<Number> {
        let count = self.actions(state).len();
        vec![Number::ratio(1, count as i64); count]
    }

    /// An action's name for people. Nothing is ever keyed by it.
    fn action_label(&self, action: &Self::Action) -> String {
        format!("{action:?}")
    }

    /// A view's name for people. Nothing is ever keyed by it.
    fn view_label(&self, view: &Self::View) -> String {
        format!("{view:?}")
    }

    /// The sum of all payoffs, if the rules make it the same in every ending. Methods that visit
    /// every ending find this out for themselves; the others need it to bound the value.
    fn constant_sum(&self) -> Option<f64> {
        None
    }

    /// `Some(self)` in a game that implements [`PerfectInformation`], so that code which takes any
    /// game can search it.
    fn perfect_information(
        &self,
    ) -> Option<&impl PerfectInformation<State = Self::State, Action = Self::Action>> {
        None::<&perfect_information::Absent<Self>>
    }

    /// `Some(PublicForm::new(self))` for a game that implements [`PublicGame`].
    fn public_form(&self) -> Option<PublicForm<'_, Self>> {
        None
    }

    /// `Some(StagedForm::new(self))` for a game that implements [`StagedGame`].
    fn staged_form(&self) -> Option<StagedForm<'_, Self>> {
        None
    }

    /// `Some(self)` for a game that implements [`Presenter`](presentation::Presenter), which earns
    /// it advice, reports and play in its own terms.
    fn presenter(&self) -> Option<Presentation<'_, Self>> {
        None
    }
}
