//! What a solver returns.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::Algorithm;
use super::engine::{Checkpoint, Outcome};
use crate::{Bounds, Error, Game, Profile, Result};

/// The state of a run at one of its checks.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Progress {
    /// The iterations so far.
    pub iterations: u64,
    /// The seconds so far.
    pub seconds: f64,
    /// The least NashConv so far, in payoff units.
    pub nash_conv: f64,
    /// The bounds on player 0's value, in a two-player constant-sum game.
    pub bounds: Option<Bounds>,
}

/// The figures of a [`Solution`]. It is serialised with the keys that `parlour solve --json` prints.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Summary {
    /// Each player's expected payoff.
    pub values: Vec<f64>,
    /// The exact NashConv in payoff units, unless no exact best response was affordable.
    pub nash_conv: Option<f64>,
    /// Bounds on player 0's value, in a two-player constant-sum game.
    pub bounds: Option<Bounds>,
    /// Whether the NashConv reached the target.
    pub converged: bool,
    /// The iterations run, those before a resumption included.
    pub iterations: u64,
    /// The seconds taken, set-up and checks included.
    pub seconds: f64,
    /// The method that ran; never [`Algorithm::Auto`].
    pub algorithm: Algorithm,
    /// The number of public actions in the grown trees, if the public tree was used.
    pub public_edges: Option<u64>,
    /// Whether the memory limit held the solver back.
    pub memory_limited: bool,
}

/// A profile, with how far it is from an equilibrium. It is serialised as its [`Summary`].
pub struct Solution<G: Game> {
    pub(crate) profile: Profile<G>,
    pub(crate) summary: Summary,
    pub(crate) history: Vec<Progress>,
    pub(crate) checkpoint: Option<Checkpoint>,
}

impl<G: Game> Solution<G> {
    /// `history` ends with the outcome's own figures.
    pub(crate) fn new(
        outcome: Outcome<G>,
        target: f64,
        iterations: u64,
        seconds: f64,
        mut history: Vec<Progress>,
    ) -> Self {
        let (nash_conv, bounds) = (outcome.evaluation.nash_conv(), outcome.evaluation.bounds());
        history.pop_if(|last| last.iterations == iterations);
        history.push(Progress { iterations, seconds, nash_conv, bounds });
        let summary = Summary {
            values: outcome.evaluation.values().to_vec(),
            nash_conv: Some(nash_conv),
            bounds,
            converged: nash_conv <= target,
            iterations,
            seconds,
            algorithm: outcome.algorithm,
            public_edges: outcome.public_edges,
            memory_limited: outcome.memory_limited,
        };
        Self { profile: outcome.profile, summary, history, checkpoint: None }
    }

    /// Each player's strategy.
    pub fn profile(&self) -> &Profile<G> {
        &self.profile
    }

    /// All the figures.
    pub fn summary(&self) -> &Summary {
        &self.summary
    }

    /// Each player's expected payoff.
    pub fn values(&self) -> &[f64] {
        &self.summary.values
    }

    /// The sum over the players of what each would gain by a best response, in payoff units.
    /// An error if no exact best response was affordable.
    pub fn nash_conv(&self) -> Result<f64> {
        self.summary
            .nash_conv
            .ok_or_else(|| Error::unsupported("the game is too large for an exact best response"))
    }

    /// Proven bounds on player 0's value. An error unless the game has two players and a constant
    /// sum, and an exact best response was affordable.
    pub fn bounds(&self) -> Result<Bounds> {
        self.nash_conv()?;
        self.summary.bounds.ok_or_else(|| {
            Error::unsupported("only a two-player constant-sum game has a value to bound")
        })
    }

    /// Whether the NashConv reached the target.
    pub fn converged(&self) -> bool {
        self.summary.converged
    }

    /// The figures at each check of the run.
    pub fn history(&self) -> &[Progress] {
        &self.history
    }
}

impl<G: Game> Serialize for Solution<G> {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.summary.serialize(serializer)
    }
}

impl<G: Game> fmt::Debug for Solution<G> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Solution").field("summary", &self.summary).finish_non_exhaustive()
    }
}
