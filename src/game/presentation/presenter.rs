//! How people read and write a game.

use std::time::Duration;

use serde_json::Value;

use super::{HandPresenter, ScorePresenter};
use crate::{Error, Result, Turn};

/// A name, and the probability of each legal action from a player, their view and those actions.
pub type NamedBot<'a, View, Action> =
    (String, Box<dyn Fn(usize, &View, &[Action]) -> Result<Vec<f64>> + 'a>);

/// How a game is shown to people, and how their words are read. The three types are the game's own.
pub trait Presenter<State, Action, View>: Sync {
    /// One line that names the game and all of its options, with the defaults filled in. A saved
    /// file takes two built-in games with one title to have the same rules.
    fn title(&self) -> String;

    /// A player's name.
    fn player_name(&self, player: usize) -> String {
        format!("Player {player}")
    }

    /// The name that the rules give a player, if any. Exported files keep it.
    fn given_name(&self, _player: usize) -> Option<String> {
        None
    }

    /// The number that the rules give an information set, if any. Strategy lists keep it.
    fn view_number(&self, _view: &View) -> Option<u64> {
        None
    }

    /// Reads a `hand` and a `history` as people type them. It returns the player to act, with that
    /// player's view and legal actions. In a game in stages, `score` says which round is meant.
    fn read_situation(
        &self,
        _score: Option<u64>,
        _hand: &str,
        _history: &str,
    ) -> Result<(usize, View, Vec<Action>)> {
        Err(Error::no_hands())
    }

    /// The label of the action that a person means by `text`, such as `3x6` for `3 X 6`. The labels
    /// themselves are always understood.
    fn read_action(&self, _text: &str) -> Option<String> {
        None
    }

    /// What people call the legal `actions`, where that differs from their labels, as a check does
    /// from a call. [`read_action`](Self::read_action) must understand it.
    fn action_names(&self, _actions: &[Action]) -> Option<Vec<String>> {
        None
    }

    /// The label of a view from [`read_situation`](Self::read_situation), if the view holds more than
    /// was typed.
    fn typed_view_label(&self, _view: &View) -> Option<String> {
        None
    }

    /// `Some(self)` in a game with a public form that implements [`HandPresenter`].
    fn hand_presenter(&self) -> Option<&dyn HandPresenter> {
        None
    }

    /// `Some(self)` in a game in stages that implements [`ScorePresenter`].
    fn score_presenter(&self) -> Option<&dyn ScorePresenter> {
        None
    }

    /// Averages a strategy over the hands that `player` may have held before a redeal, which nobody
    /// types. `ask` gives the strategy's probabilities at a view. `None` if the player still holds
    /// the first hand after `path`. Only a game that redeals hands needs this.
    #[allow(clippy::type_complexity, reason = "an alias would be one more public name")]
    fn average_over_earlier_hands(
        &self,
        _player: usize,
        _path: &[usize],
        _hand: usize,
        _ask: &dyn Fn(&View, &[Action]) -> Result<Vec<f64>>,
    ) -> Result<Option<Vec<f64>>> {
        Ok(None)
    }

    /// The computer players that the arena knows by name, which may `think` so long over a move. One
    /// called `advice` stands in for the table player. In a match they may look only at the present
    /// round.
    fn bots(&self, _think: Duration) -> Vec<NamedBot<'_, View, Action>> {
        Vec::new()
    }

    /// The players that a person can be, the usual one first. By default all, from player 0.
    fn playable(&self) -> Option<Vec<usize>> {
        None
    }

    /// Whether a person's only legal action is taken without asking.
    fn skips_forced_moves(&self) -> bool {
        false
    }

    /// What a person knows on their turn. By default, the label of the view.
    fn scene(&self, _view: &View) -> Option<String> {
        None
    }

    /// The legal actions in a sentence. By default they are shown as a numbered list.
    fn options(&self, _actions: &[Action]) -> Option<String> {
        None
    }

    /// What the player `person` sees of an action taken in `state`. By default nothing.
    fn tell(&self, _state: &State, _action: &Action, _person: usize) -> String {
        String::new()
    }

    /// What is revealed at the end. By default, the labels of all the actions taken.
    fn ending(&self, _state: &State) -> Option<String> {
        None
    }

    /// Whether advice needs a solution, because the table player plays it badly.
    fn needs_solve(&self) -> bool {
        false
    }

    /// In a game in stages, the score at which the round of `state` began, or the final one. The
    /// live page reviews a round when it changes.
    fn score(&self, _state: &State) -> Option<u64> {
        None
    }

    /// What the live page draws for `viewer`, or with nothing hidden. `taken` has the actions of
    /// the round so far. It changes with the page's script.
    #[doc(hidden)]
    fn picture(
        &self,
        _state: &State,
        _taken: &[(Turn, Action)],
        _viewer: Option<usize>,
    ) -> Option<Value> {
        None
    }
}

impl Error {
    /// The answer of a game that cannot read a hand and a history.
    pub(crate) fn no_hands() -> Self {
        Self::unsupported(
            "a hand and bids do not describe this game; a report shows its information sets",
        )
    }
}
