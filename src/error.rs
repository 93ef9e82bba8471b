//! The one error type of the library.

use std::path::PathBuf;

/// A result whose error is Parlour's [`Error`].
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why something could not be done. Each message is one line that names the cause and the place.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// An option of a game or a solver has a value that makes no sense.
    #[error("invalid {option}: {reason}")]
    #[non_exhaustive]
    InvalidOption {
        /// The option's name.
        option: &'static str,
        /// What is wrong with its value.
        reason: String,
    },
    /// Text could not be read.
    #[error("line {line}, column {column}: {reason}")]
    #[non_exhaustive]
    Parse {
        /// The line, counted from 1.
        line: usize,
        /// The column in characters, counted from 1.
        column: usize,
        /// What was found and what was expected.
        reason: String,
    },
    /// A table can be read in more than one way, or only in a way that it shows no sign of.
    #[error("{cause}; {}", Reading::choices(readings, |name, value| format!("--{name} {value}")))]
    #[non_exhaustive]
    Ambiguous {
        /// Why it was not read.
        cause: String,
        /// The ways to read it.
        readings: Vec<Reading>,
    },
    /// A [`Game`](crate::Game) breaks a rule of the trait.
    #[error("invalid game: {reason}, after the history [{history}]")]
    #[non_exhaustive]
    InvalidGame {
        /// The actions that lead to the fault.
        history: String,
        /// The rule that is broken.
        reason: String,
    },
    /// A player forgets something, so no best response could be trusted.
    #[error(
        "imperfect recall: player {player} reaches the information set {information_set} \
         by both [{history}] and [{other_history}], forgetting what they saw or did"
    )]
    #[non_exhaustive]
    ImperfectRecall {
        /// The player who forgets.
        player: usize,
        /// The label of the information set.
        information_set: String,
        /// One history in it.
        history: String,
        /// Another, in which the player's own past differs.
        other_history: String,
    },
    /// A strategy does not fit the game, or its probabilities are no distribution.
    #[error("invalid strategy: {reason}")]
    #[non_exhaustive]
    InvalidStrategy {
        /// What is wrong, and where.
        reason: String,
    },
    /// The input is past a limit.
    #[error("too large: {size}; {advice}")]
    #[non_exhaustive]
    TooLarge {
        /// The size found and the limit it passes.
        size: String,
        /// What to try instead.
        advice: String,
    },
    /// The method asked for does not apply to this game.
    #[error("{reason}")]
    #[non_exhaustive]
    Unsupported {
        /// What the method needs.
        reason: String,
    },
    /// A file could not be read or written.
    #[error("{}: {source}", path.display())]
    #[non_exhaustive]
    Io {
        /// The file.
        path: PathBuf,
        /// What the system reported.
        source: std::io::Error,
    },
    /// A file of another kind is in the way. It has been left alone.
    #[error(
        "writing would replace {}, which is no {kind}; name another file, or force it",
        path.display()
    )]
    #[non_exhaustive]
    Occupied {
        /// The file.
        path: PathBuf,
        /// What was to be written.
        kind: &'static str,
    },
    /// A saved solution is damaged, foreign, or made for another game.
    #[error("cannot load {}: {reason}", path.display())]
    #[non_exhaustive]
    SavedFile {
        /// The file.
        path: PathBuf,
        /// What is wrong with it.
        reason: String,
    },
    /// The worker threads could not be started.
    #[error("could not start the threads: {reason}")]
    #[non_exhaustive]
    Threads {
        /// What the system reported.
        reason: String,
    },
    /// The time ran out, or a stop was asked for, before there was any result.
    #[error("{reason}")]
    #[non_exhaustive]
    Stopped {
        /// Which of the two.
        reason: String,
    },
    /// An [`Executor`](crate::jobs::Executor) failed, or a job or its answer is not what it should be.
    #[error("a job failed: {reason}")]
    #[non_exhaustive]
    Job {
        /// What went wrong.
        reason: String,
    },
}

/// One way to read a table.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Reading {
    /// The game that it gives: its size, whether it is zero-sum, its first labels and payoffs.
    pub description: String,
    /// The names and the values of the options that pick it.
    pub options: Vec<(&'static str, String)>,
}

impl Reading {
    /// Says how to pick each of `readings`. `spell` gives an option as the user would type it.
    pub fn choices(readings: &[Self], spell: impl Fn(&str, &str) -> String) -> String {
        let choice = |reading: &Self| {
            let options = reading.options.iter().map(|(name, value)| spell(name, value));
            let description = reading.description.replace(char::is_control, " ");
            format!("{} for ({description})", options.collect::<Vec<_>>().join(" "))
        };
        format!("give {}", readings.iter().map(choice).collect::<Vec<_>>().join(", or "))
    }
}

impl Error {
    pub(crate) fn job(reason: impl ToString) -> Self {
        Self::Job { reason: reason.to_string() }
    }

    pub(crate) fn option(option: &'static str, reason: impl Into<String>) -> Self {
        let reason = reason.into();
        Self::InvalidOption { option, reason }
    }

    pub(crate) fn strategy(reason: impl Into<String>) -> Self {
        let reason = reason.into();
        Self::InvalidStrategy { reason }
    }

    pub(crate) fn too_large(size: impl Into<String>, advice: impl Into<String>) -> Self {
        let (size, advice) = (size.into(), advice.into());
        Self::TooLarge { size, advice }
    }

    pub(crate) fn unsupported(reason: impl Into<String>) -> Self {
        let reason = reason.into();
        Self::Unsupported { reason }
    }
}
