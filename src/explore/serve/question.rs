//! What the page asks, and what it gets back.

use serde::Deserialize;
use serde_json::Value;

#[derive(Deserialize)]
pub(super) struct Request {
    /// The game and its flags. It is empty for the game that the server was started with.
    pub game: String,
    #[serde(flatten)]
    pub question: Question,
}

#[derive(Deserialize)]
#[serde(tag = "ask", rename_all = "snake_case")]
pub(super) enum Question {
    /// The games to choose from.
    Offers,
    /// The game, and how far any solve has got.
    Status,
    Solve {
        seconds: f64,
        target: Option<f64>,
    },
    Stop,
    Save,
    /// What the person sees of a game against the computer.
    Play(Played),
    /// The same after the computer's next move.
    Advance(Played),
    Hint(Played),
    /// The person's decisions in the round.
    Review(Played),
    /// All the moves of a game that is searched.
    Judge {
        played: Played,
        seconds: u8,
    },
    /// A point of the public play.
    Point(Line),
    /// A history, by the index of each action.
    Node {
        path: Vec<usize>,
    },
    /// The advice after such a history.
    Weigh {
        path: Vec<usize>,
    },
}

/// A game against the computer.
#[derive(Deserialize)]
pub(super) struct Played {
    pub seed: u64,
    pub seat: usize,
    /// The players' moves. Those of chance follow from the seed.
    pub moves: Vec<usize>,
    /// How many rounds of a match the person has left behind.
    pub round: usize,
}

/// Public actions, and hands as people type them.
#[derive(Deserialize)]
pub(super) struct Line {
    pub score: String,
    pub actions: Vec<String>,
    /// One for each player, or empty where it is unknown.
    pub hands: Vec<String>,
    pub chart: bool,
}

pub(super) enum Answer {
    Figures(Value),
    File(Vec<u8>),
}

pub(super) enum Refusal {
    /// The question makes no sense, or the library has no answer to it.
    Invalid(String),
    /// Too much is being worked on.
    Busy(&'static str),
    /// The work ended without an answer.
    Failed,
}

impl From<crate::Error> for Refusal {
    fn from(error: crate::Error) -> Self {
        Self::Invalid(error.to_string())
    }
}

pub(super) type Reply = Result<Answer, Refusal>;
