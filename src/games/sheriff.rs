//! Sheriff, the bargaining game of Farina, Ling, Fang and Sandholm (2019).

use std::fmt;

use itertools::Itertools;
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use super::options::{require_amount, require_within};
use crate::game::Presentation;
use crate::{Error, Game, Number, Result, Turn};

const MAX_AMOUNT: usize = u8::MAX as usize;
const MAX_ROUNDS: usize = 100;

/// Sheriff. The smuggler, player 0, secretly loads some illegal items. In each round the smuggler
/// then offers a bribe, and the sheriff says whether the cargo would be inspected. Only the last
/// round binds. The payoffs have no constant sum.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "Options", into = "Options")]
pub struct Sheriff(Options);

/// The options of [`Sheriff`], with the names and the defaults that OpenSpiel has.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Options {
    /// What the smuggler gets for each item that is not inspected. By default 1.
    pub item_value: f64,
    /// What the smuggler pays the sheriff for each item that is found. By default 2.
    pub item_penalty: f64,
    /// What the sheriff pays the smuggler for inspecting a legal cargo. By default 3.
    pub sheriff_penalty: f64,
    /// The most illegal items, up to 255. By default 3.
    pub max_items: usize,
    /// The highest bribe, up to 255. By default 3.
    pub max_bribe: usize,
    /// The rounds of bargaining, from 1 to 100. By default 4.
    pub num_rounds: usize,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            item_value: 1.0,
            item_penalty: 2.0,
            sheriff_penalty: 3.0,
            max_items: 3,
            max_bribe: 3,
            num_rounds: 4,
        }
    }
}

impl TryFrom<Options> for Sheriff {
    type Error = Error;

    fn try_from(options: Options) -> Result<Self> {
        Self::new(options)
    }
}

impl From<Sheriff> for Options {
    fn from(game: Sheriff) -> Self {
        game.0
    }
}

impl Sheriff {
    /// The game with these options.
    pub fn new(options: Options) -> Result<Self> {
        require_amount("item value", options.item_value)?;
        require_amount("item penalty", options.item_penalty)?;
        require_amount("sheriff penalty", options.sheriff_penalty)?;
        require_within("max items", options.max_items, 0..=MAX_AMOUNT)?;
        require_within("max bribe", options.max_bribe, 0..=MAX_AMOUNT)?;
        require_within("num rounds", options.num_rounds, 1..=MAX_ROUNDS)?;
        Ok(Self(options))
    }

    /// Its options.
    pub fn options(&self) -> &Options {
        &self.0
    }
}

/// A move in [`Sheriff`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Action {
    /// The smuggler loads so many illegal items.
    Load(u8),
    /// The smuggler offers this bribe.
    Bribe(u8),
    /// The sheriff would take the bribe.
    Accept,
    /// The sheriff would inspect the cargo.
    Inspect,
}

impl fmt::Display for Action {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Load(items) => write!(f, "load {items}"),
            Self::Bribe(bribe) => write!(f, "bribe {bribe}"),
            Self::Accept => f.write_str("accept"),
            Self::Inspect => f.write_str("inspect"),
        }
    }
}

/// The actions so far: all of them in a state, and those that a player has seen in a view.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct History(SmallVec<[Action; 12]>);

impl History {
    /// The actions, in order.
    pub fn actions(&self) -> &[Action] {
        &self.0
    }
}

impl Game for Sheriff {
    type State = History;
    type Action = Action;
    type View = History;

    fn players(&self) -> usize {
        2
    }

    fn start(&self) -> History {
        History::default()
    }

    fn turn(&self, state: &History) -> Turn {
        match state.0.last() {
            _ if state.0.len() > 2 * self.0.num_rounds => Turn::Over,
            Some(Action::Bribe(_)) => Turn::Player(1),
            _ => Turn::Player(0),
        }
    }

    fn actions(&self, state: &History) -> Vec<Action> {
        match state.0.last() {
            None => (0..=self.0.max_items as u8).map(Action::Load).collect(),
            Some(Action::Bribe(_)) => vec![Action::Accept, Action::Inspect],
            _ => (0..=self.0.max_bribe as u8).map(Action::Bribe).collect(),
        }
    }

    fn next(&self, state: &History, action: &Action) -> History {
        History(state.0.iter().chain([action]).copied().collect())
    }

    fn view(&self, state: &History) -> History {
        let hidden = usize::from(self.turn(state) == Turn::Player(1));
        History(SmallVec::from_slice(&state.0[hidden..]))
    }

    fn payoff(&self, state: &History, player: usize) -> Number {
        let Options { item_value, item_penalty, sheriff_penalty, .. } = self.0;
        let payoffs = match state.0[..] {
            [Action::Load(items), .., Action::Bribe(bribe), Action::Accept] => {
                [f64::from(items) * item_value - f64::from(bribe), bribe.into()]
            }
            [Action::Load(items @ 1..), ..] => {
                [-1.0, 1.0].map(|sign| sign * f64::from(items) * item_penalty)
            }
            _ => [sheriff_penalty, -sheriff_penalty],
        };
        payoffs[player].into()
    }

    fn action_label(&self, action: &Action) -> String {
        action.to_string()
    }

    fn view_label(&self, view: &History) -> String {
        if view.0.is_empty() { "start".into() } else { view.0.iter().join(", ") }
    }

    fn presenter(&self) -> Option<Presentation<'_, Self>> {
        Some(self)
    }
}
