//! What a solver returns.

use std::fmt;

use num_rational::BigRational;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::checkpoint::Checkpoint;
use super::engine::{Outcome, Quality, TracePoint};
use super::{Algorithm, Estimate};
use crate::{Bounds, Error, Game, Number, Profile, Result};

/// For each player, the probabilities of the actions at each view.
pub(crate) type Choices<G, T = BigRational> = Vec<FxHashMap<<G as Game>::View, Vec<T>>>;

/// The state of a run at one of its checks.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Progress {
    /// The iterations so far.
    pub iterations: u64,
    /// The seconds so far.
    pub seconds: f64,
    /// The NashConv of the answer then, in payoff units. Under `auto` it is the least so far.
    pub nash_conv: f64,
    /// The bounds on player 0's value, in a two-player constant-sum game.
    pub bounds: Option<Bounds>,
    /// Whether an exact evaluation gave these figures. If not they are the solver's own, and prove
    /// nothing.
    #[serde(default)]
    pub confirmed: bool,
}

/// The figures of a [`Solution`]. It is serialised with the keys that `parlour solve --json`
/// prints.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Summary {
    /// Each player's expected payoff; a sampled mean if there is an `estimate`.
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
    /// The seed of an iterative run.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub seed: Option<u64>,
    /// Whether the run began from a profile, by [`Solver::warm_start`](crate::Solver::warm_start).
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub warm_start: bool,
    /// The number of actions that the returned strategies store, if the public tree was used.
    pub public_edges: Option<u64>,
    /// Whether the memory limit held the solver back.
    pub memory_limited: bool,
    /// Player 0's value as a fraction such as `-1/18`, if an exact method proved it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub exact_value: Option<String>,
    /// Every player's value in that form.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub exact_values: Option<Vec<String>>,
    /// What sampling says, where `nash_conv` is unknown.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub estimate: Option<Estimate>,
    /// How the run differs from the published method that `algorithm` names, if it does.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub variant: Option<String>,
    /// The most that a player gains by another action at a point off the path, in payoff units, if
    /// that was measured. It is 0 where every threat would be carried out. On the public tree it is
    /// the most among some points just off the path.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub off_path_gain: Option<f64>,
    /// The raw figures at the iterations that [`Solver::trace`](crate::Solver::trace) asked for.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub trace: Vec<TracePoint>,
}

/// A profile, with how far it is from an equilibrium. It is serialised as its [`Summary`].
pub struct Solution<G: Game> {
    pub(crate) profile: Profile<G>,
    pub(crate) summary: Summary,
    pub(crate) history: Vec<Progress>,
    /// Whether the last entry of `history` is one of the method's regular checks.
    pub(crate) ends_with_check: bool,
    pub(crate) checkpoint: Option<Checkpoint>,
    /// Empty unless an exact method proved the profile.
    pub(crate) exact_choices: Choices<G>,
}

impl<G: Game> Solution<G> {
    /// `history` ends with the outcome's own figures, if they are exact.
    pub(crate) fn new(
        outcome: Outcome<G>,
        target: f64,
        iterations: u64,
        seconds: f64,
        mut history: Vec<Progress>,
    ) -> Self {
        let (values, nash_conv, bounds, estimate) = match outcome.quality {
            Quality::Exact(exact) => {
                (exact.values().to_vec(), Some(exact.nash_conv()), exact.bounds(), None)
            }
            Quality::Estimated(estimate) => (estimate.values.clone(), None, None, Some(estimate)),
            Quality::Unknown => unreachable!("the driver estimates what is unknown"),
        };
        let ends_with_check = history.pop_if(|last| last.iterations == iterations).is_some();
        history.extend(nash_conv.map(|nash_conv| Progress {
            iterations,
            seconds,
            nash_conv,
            bounds,
            confirmed: true,
        }));
        let summary = Summary {
            values,
            nash_conv,
            bounds,
            converged: nash_conv.is_some_and(|nash_conv| nash_conv <= target),
            iterations,
            seconds,
            algorithm: outcome.algorithm,
            seed: None,
            warm_start: false,
            public_edges: outcome.public_edges,
            memory_limited: outcome.memory_limited,
            exact_value: None,
            exact_values: None,
            estimate,
            variant: outcome.variant,
            off_path_gain: None,
            trace: Vec::new(),
        };
        Self {
            profile: outcome.profile,
            summary,
            history,
            ends_with_check,
            checkpoint: None,
            exact_choices: Vec::new(),
        }
    }

    /// Adds what an exact method has proved.
    pub(crate) fn with_fractions(mut self, choices: Choices<G>, values: &[BigRational]) -> Self {
        self.summary.exact_value = values.first().map(BigRational::to_string);
        self.summary.exact_values = Some(values.iter().map(BigRational::to_string).collect());
        Self { exact_choices: choices, ..self }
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
        let reason = self.summary.estimate.as_ref().and_then(|estimate| estimate.reason.as_deref());
        let reason = reason.unwrap_or("the game is too large for an exact best response");
        self.summary.nash_conv.ok_or_else(|| Error::unsupported(reason))
    }

    /// Proven bounds on player 0's value. An error unless the game has two players and a constant
    /// sum, and an exact best response was affordable.
    pub fn bounds(&self) -> Result<Bounds> {
        self.nash_conv()?;
        self.summary.bounds.ok_or_else(|| {
            Error::unsupported(match self.summary.public_edges {
                Some(_) if self.values().len() == 2 => {
                    "only a two-player constant-sum game has a value to bound; if this is one, \
                     return its sum from Game::constant_sum, which the public tree cannot find"
                }
                _ => "only a two-player constant-sum game has a value to bound",
            })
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

    /// The [`history`](Self::history) as CSV with a header. The bounds are empty where there are
    /// none or they are not [confirmed](Progress::confirmed), and NashConv is in payoff units.
    pub fn history_csv(&self) -> String {
        let row = |&Progress { iterations, seconds, nash_conv, bounds, confirmed }: &Progress| {
            let bounds = bounds.filter(|_| confirmed);
            let bounds = bounds.map_or(",".into(), |b| format!("{:?},{:?}", b.low(), b.high()));
            format!("{iterations},{seconds:.6},{nash_conv:?},{bounds}\n")
        };
        let rows: String = self.history.iter().map(row).collect();
        format!("iterations,seconds,nash_conv,low,high\n{rows}")
    }

    /// The probabilities of the actions at a view as exact fractions, if an exact method found
    /// them. A saved file keeps only the floats of [`profile`](Self::profile).
    pub fn exact_probabilities(&self, player: usize, view: &G::View) -> Option<Vec<Number>> {
        let fractions = self.exact_choices.get(player)?.get(view)?;
        Some(fractions.iter().cloned().map(Number::from).collect())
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
