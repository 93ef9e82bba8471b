//! The interface between an iterative method and the loop that drives it.

use std::sync::Arc;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::warm::Start;
use super::{Algorithm, Estimate};
use crate::strategy::{Part, PublicStrategy};
use crate::tree::SequenceForm;
use crate::{Bounds, Budget, Error, Evaluation, Game, Profile, Result};

/// An iterative method. Its state depends on the number of iterations alone: not on the clock, the
/// threads, the way the iterations are cut into calls, or calls of [`outcome`](Self::outcome).
pub(crate) trait Engine<G: Game> {
    fn iterations(&self) -> u64;

    /// Before the first iteration, makes the method go on from a profile.
    fn start_from(&mut self, start: &Start<G>, budget: &Budget) -> Result<()>;

    /// Runs up to `most` iterations, and returns soon. If they ended with one of the method's
    /// regular checks, gives the NashConv of its answer. If `budget` ends first, the error is
    /// `Stopped`, and the engine must still be able to give an outcome and to go on.
    fn advance(&mut self, most: u64, budget: &Budget) -> Result<Option<f64>>;

    /// Runs one iteration, without a check if the method can leave that out.
    fn step(&mut self, budget: &Budget) -> Result<()> {
        self.advance(1, budget).map(drop)
    }

    /// Whether its state is all that a run needs to go on.
    fn can_resume(&self) -> bool {
        true
    }

    /// `Some(self)` for a method whose state can be read as it is.
    fn iterates(&self) -> Option<&dyn Iterates<G>> {
        None
    }

    /// The bounds as of the last regular check.
    fn bounds(&self) -> Option<Bounds>;

    /// Whether the figures of the last regular check came from `eval`, and not from the method.
    fn is_confirmed(&self) -> bool {
        false
    }

    /// Whether there are regular checks. Without them no target can be reached.
    fn has_checks(&self) -> bool {
        true
    }

    /// On the flat tree: its form, and whether `auto` chose CFR although it may cycle there.
    fn flat_form(&self) -> Option<(&SequenceForm, bool)> {
        None
    }

    /// Whether `auto` chose the rule, so that the answer need not be that of a published one.
    fn is_own_choice(&self) -> bool {
        false
    }

    /// About how long [`outcome`](Self::outcome) takes, so that a time limit can allow for it.
    fn time_to_finish(&self) -> Duration {
        Duration::ZERO
    }

    /// The best result so far, with figures from `eval`. If `budget` is too short to evaluate the
    /// latest strategy, it is an earlier one, or else has [`Quality::Unknown`].
    fn outcome(&self, budget: &Budget) -> Result<Outcome<G>>;

    /// The same for a save in the middle of a run, where a rougher estimate will do.
    fn interim_outcome(&self, budget: &Budget) -> Result<Outcome<G>> {
        self.outcome(budget)
    }
}

pub(crate) fn foreign() -> Error {
    Error::strategy("the run to resume belongs to another game")
}

/// One of the two profiles that a run has at any time.
#[derive(Clone, Copy)]
pub(crate) enum Iterate {
    Average,
    Last,
}

/// The raw state of a run: never the best so far.
pub(crate) trait Iterates<G: Game> {
    fn profile(&self, iterate: Iterate) -> Result<Profile<G>>;

    fn evaluate(&self, iterate: Iterate, budget: &Budget) -> Result<Evaluation>;

    fn regrets(&self, player: usize, view: &G::View) -> Option<&[f64]>;

    /// The NashConv of both profiles.
    fn measure(&self, iteration: u64, seconds: f64, budget: &Budget) -> Result<TracePoint> {
        let nash_conv = |iterate| self.evaluate(iterate, budget).map(|found| found.nash_conv());
        let (average, last) = (nash_conv(Iterate::Average)?, nash_conv(Iterate::Last)?);
        Ok(TracePoint { iteration, seconds, average, last })
    }
}

/// The raw figures of a run after one iteration.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct TracePoint {
    /// The iterations so far.
    pub iteration: u64,
    /// The seconds so far, with the set-up but without measuring.
    pub seconds: f64,
    /// The NashConv of the average strategy, in payoff units.
    pub average: f64,
    /// The NashConv of the last iterate.
    pub last: f64,
}

/// How good a profile is.
pub(crate) enum Quality {
    Exact(Evaluation),
    /// No exact best response was affordable.
    Estimated(Estimate),
    /// The budget ended before the exact best response did. The driver adds a quick estimate.
    Unknown,
}

impl From<Evaluation> for Quality {
    fn from(evaluation: Evaluation) -> Self {
        Self::Exact(evaluation)
    }
}

impl From<Option<Evaluation>> for Quality {
    fn from(evaluation: Option<Evaluation>) -> Self {
        evaluation.map_or(Self::Unknown, Self::Exact)
    }
}

/// A profile, and how good it is.
pub(crate) struct Outcome<G: Game> {
    pub profile: Profile<G>,
    pub quality: Quality,
    pub algorithm: Algorithm,
    /// How the run differs from the published method of that name.
    pub variant: Option<String>,
    /// The number of actions that the profile stores, on the public tree.
    pub public_edges: Option<u64>,
    /// Whether the memory limit held the method back.
    pub memory_limited: bool,
}

impl<G: Game> Outcome<G> {
    /// That of a solver of ours on the public tree.
    pub fn on_public_tree(
        strategies: Vec<Arc<PublicStrategy>>,
        quality: impl Into<Quality>,
        variant: &str,
    ) -> Self {
        let profile = Profile { parts: strategies.into_iter().map(Part::Public).collect() };
        let (variant, public_edges) = (Some(variant.into()), Some(profile.public_actions()));
        Self { variant, public_edges, ..Self::new(profile, quality, Algorithm::ParlourCfr) }
    }

    pub fn new(profile: Profile<G>, quality: impl Into<Quality>, algorithm: Algorithm) -> Self {
        Self {
            profile,
            quality: quality.into(),
            algorithm,
            variant: None,
            public_edges: None,
            memory_limited: false,
        }
    }
}
