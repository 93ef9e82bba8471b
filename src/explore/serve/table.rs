//! A game and its advice without the game's types, so that what asks them is compiled once.

use std::path::Path;
use std::time::Duration;

use serde_json::Value;

use super::hint::Hint;
use crate::explore::Advice;
use crate::explore::lines::{Labels, Lines};
use crate::game::presentation::ScorePresenter;
use crate::game::stages::Stages;
use crate::{Error, Progress, Result, StopHandle, Turn};

pub(super) trait Table: Sync {
    fn outline(&self) -> Result<Outline>;
    fn names(&self) -> Vec<String>;
    fn start(&self) -> Box<dyn Position + '_>;

    /// The scores of a match.
    fn scores(&self) -> Option<(&dyn ScorePresenter, &dyn Stages)>;
    fn read_score(&self, text: &str) -> Result<Option<u64>>;
    /// Calls `work` with the public play at a score and the names of its actions, if it has any.
    fn visit(&self, score: Option<u64>, work: &mut dyn FnMut(&Lines, &Labels)) -> Result<()>;
    fn advise(&self, score: Option<u64>, hand: &str, history: &str) -> Result<Advice>;

    /// Solves on from this table's strategy. The next table has the result.
    fn solve(&self, order: Order) -> Result<()>;
    fn save(&self, path: &Path) -> Result<()>;
}

pub(super) struct Outline {
    pub title: String,
    /// The players that a person can be, the usual one first.
    pub playable: Vec<usize>,
    /// Where the advice comes from; `None` until the game is solved.
    pub guide: Option<&'static str>,
    /// The solver's figures, or null.
    pub run: Value,
}

/// A solve to run.
pub(super) struct Order<'a> {
    pub time: Duration,
    pub target: Option<f64>,
    pub stop: StopHandle,
    pub on_progress: &'a (dyn Fn(&Progress) + Sync),
}

/// A game in progress. An action is named by its index among the legal ones.
pub(super) trait Position {
    fn turn(&self) -> Turn;
    fn count(&self) -> usize;
    fn labels(&self) -> Vec<String>;
    fn chances(&self) -> Vec<f64>;
    fn payoffs(&self) -> Vec<f64>;
    /// Whether a person's only action is taken without asking.
    fn is_forced(&self) -> bool;
    /// What `person` sees of an action, in words.
    fn tell(&self, action: usize, person: usize) -> String;
    fn take(&mut self, action: usize);
    /// Whether the last action has ended a round of a match.
    fn has_ended_round(&self) -> bool;

    /// What the player to act knows, in words.
    fn scene(&self) -> String;
    /// What `viewer` sees on the table. Without one, everything.
    fn picture(&self, viewer: Option<usize>) -> Option<Value>;
    /// Everything on the table as the round or the game has ended.
    fn last_picture(&self) -> Option<Value>;
    /// What the end of the game reveals, in words.
    fn ending(&self) -> String;

    /// The advised probability of each action.
    fn mix(&self) -> Result<Vec<f64>>;
    fn hint(&self) -> Result<Hint>;
}

/// `action`, if it is one of so many. It comes after `earlier` ones.
pub(super) fn legal(action: usize, count: usize, earlier: usize) -> Result<usize> {
    let reason = || format!("move {} cannot be made in this game", earlier + 1);
    (action < count).then_some(action).ok_or_else(|| Error::option("address", reason()))
}
