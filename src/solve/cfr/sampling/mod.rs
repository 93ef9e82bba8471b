//! Monte Carlo CFR with external or outcome sampling, for any game, however large.
//!
//! It stores only the information sets that it meets, and no more once memory is full. Its check
//! is exact where the flat tree is affordable, and otherwise a labelled estimate.

mod batch;
mod estimate;
mod learner;
mod outcome;
mod traversal;
mod warm;

use std::sync::Arc;
use std::time::{Duration, Instant};

use serde::{Deserialize, Serialize};

pub(crate) use estimate::quick_estimate;
pub use estimate::{Estimate, estimate, estimate_within};

use self::batch::Training;
use self::estimate::Effort;
use self::learner::{Learner, StoredLearner};
use crate::eval::{self, Evaluation};
use crate::limits::{Limits, unless_stopped};
use crate::solve::Algorithm;
use crate::solve::engine::{Engine, Iterate, Iterates, Outcome, Quality};
use crate::solve::options::Options;
use crate::solve::tuning::sampling::{
    CHECKED_PER_ITERATION, ESTIMATE_SHARE, HISTORIES_PER_SECOND, MEMORY_SHARE,
};
use crate::solve::warm::Start;
use crate::strategy::Part;
use crate::tree::Tree;
use crate::{Bounds, Budget, Error, Game, Profile, Result, Size};

const MAX_ESTIMATE_TIME: Duration = Duration::from_secs(60);
const ROUGH_ESTIMATE_TIME: Duration = Duration::from_secs(1);
const MIN_ESTIMATE_ITERATIONS: u64 = 20;

/// All that a run needs to go on.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct SamplingState {
    seed: u64,
    iterations: u64,
    memory_limited: bool,
    learners: Vec<StoredLearner>,
}

pub(crate) struct SamplingEngine<'a, G: Game> {
    /// The kind of sampling.
    pub algorithm: Algorithm,
    training: Training<'a, G>,
    iterations: u64,
    memory_limited: bool,
    limits: Limits,
    /// For exact checks, if it is affordable.
    tree: Option<Tree<G>>,
    bounds: Option<Bounds>,
    check_time: Duration,
}

impl<'a, G: Game> SamplingEngine<'a, G> {
    pub fn start(game: &'a G, options: &Options) -> Result<Self> {
        let limits = options.limits.clone();
        let seconds = limits.time.map_or(f64::INFINITY, |time| time.as_secs_f64().max(1.0));
        let is_quick = !options.only_samples
            && Size::estimate(game)?.histories() <= HISTORIES_PER_SECOND * seconds;
        let tree = match is_quick.then(|| Tree::compile_within(game, &options.budget)) {
            None | Some(Err(Error::TooLarge { .. } | Error::Stopped { .. })) => None,
            Some(tree) => Some(tree?),
        };
        let learners = (0..game.players()).map(|_| Learner::new()).collect();
        let (seed, memory) = (options.seed, limits.memory);
        let training = Training { game, learners, fixed: None, seed, memory, share: MEMORY_SHARE };
        Ok(Self {
            algorithm: if options.algorithm.samples() {
                options.algorithm
            } else {
                Algorithm::Mccfr
            },
            training,
            iterations: 0,
            memory_limited: false,
            limits,
            tree,
            bounds: None,
            check_time: Duration::ZERO,
        })
    }

    pub fn resume(game: &'a G, options: &Options, state: SamplingState) -> Result<Self> {
        let SamplingState { seed, iterations, memory_limited, learners } = state;
        if learners.len() != game.players() {
            return Err(Error::strategy("the sampled run has another number of players"));
        }
        let mut engine = Self { iterations, memory_limited, ..Self::start(game, options)? };
        let restore = |(player, stored)| Learner::restore(game, player, stored);
        engine.training.learners =
            learners.into_iter().enumerate().map(restore).collect::<Result<_>>()?;
        engine.training.seed = seed;
        Ok(engine)
    }

    fn average(&self) -> Profile<G> {
        let part = |learner: &Learner<G::View>| Part::Sampled(Arc::new(learner.average()));
        Profile { parts: self.training.learners.iter().map(part).collect() }
    }

    fn check(&self, tree: &Tree<G>, profile: &Profile<G>, budget: &Budget) -> Result<Evaluation> {
        eval::flat::evaluate(&tree.form, &profile.to_sequences(self.training.game, tree, budget)?)
    }

    /// Checks come eight times while the iterations double, and never cost most of the time.
    fn is_check_due(&self, tree: &Tree<G>) -> bool {
        let sequences: usize = tree.form.decisions.iter().map(|own| own.sequences()).sum();
        let checked = if self.algorithm == Algorithm::Mccfr { CHECKED_PER_ITERATION } else { 1 };
        let cost = (tree.form.endings.len() + sequences) as u64 / checked;
        let interval = (self.iterations / 8).max(cost).next_power_of_two();
        self.iterations.is_multiple_of(interval)
    }

    fn estimate_time(&self) -> Duration {
        let share = self.limits.time.map(|time| time.mul_f64(ESTIMATE_SHARE));
        share.map_or(MAX_ESTIMATE_TIME, |share| share.min(MAX_ESTIMATE_TIME))
    }

    /// `time` is what an estimate may take.
    fn outcome_within(&self, time: Duration, budget: &Budget) -> Result<Outcome<G>> {
        let (profile, Training { game, seed, .. }) = (self.average(), &self.training);
        let quality = match &self.tree {
            Some(tree) => unless_stopped(self.check(tree, &profile, budget))?.into(),
            None => {
                let iterations = self.iterations.max(MIN_ESTIMATE_ITERATIONS);
                // An estimate can end at any moment, so it needs no time past the limits.
                let budget = budget.keeping(Duration::from_millis(600)).at_most(time);
                let effort = Effort { seed: *seed, iterations, budget };
                Quality::Estimated(effort.estimate(*game, &profile)?)
            }
        };
        let outcome = Outcome::new(profile, quality, self.algorithm);
        Ok(Outcome { memory_limited: self.memory_limited, ..outcome })
    }

    pub fn state(&self) -> SamplingState {
        self.state_with(self.training.learners.iter().map(Learner::stored).collect())
    }

    pub fn into_state(mut self) -> SamplingState {
        let learners = self.training.learners.drain(..).map(Learner::into_stored).collect();
        self.state_with(learners)
    }

    fn state_with(&self, learners: Vec<StoredLearner>) -> SamplingState {
        let Self { iterations, memory_limited, .. } = *self;
        SamplingState { seed: self.training.seed, iterations, memory_limited, learners }
    }
}

impl<G: Game> Engine<G> for SamplingEngine<'_, G> {
    fn iterations(&self) -> u64 {
        self.iterations
    }

    fn start_from(&mut self, start: &Start<G>, budget: &Budget) -> Result<()> {
        // External sampling weighs its visits by their iteration.
        let weight = if self.algorithm == Algorithm::OutcomeSampling { 1.0 } else { 50.0 };
        self.training.watch(start.profile, weight, budget)
    }

    fn advance(&mut self, _most: u64, budget: &Budget) -> Result<Option<f64>> {
        self.step(budget)?;
        let Some(tree) = self.tree.as_ref().filter(|tree| self.is_check_due(tree)) else {
            return Ok(None);
        };
        let started = Instant::now();
        let evaluation = self.check(tree, &self.average(), budget)?;
        self.check_time = started.elapsed();
        self.bounds = evaluation.bounds();
        Ok(Some(evaluation.nash_conv()))
    }

    fn step(&mut self, budget: &Budget) -> Result<()> {
        self.iterations += 1;
        self.memory_limited |= !match self.algorithm {
            Algorithm::OutcomeSampling => self.training.sample_outcomes(self.iterations)?,
            _ => self.training.iterate(self.iterations, budget)?,
        };
        Ok(())
    }

    fn iterates(&self) -> Option<&dyn Iterates<G>> {
        Some(self)
    }

    fn bounds(&self) -> Option<Bounds> {
        self.bounds
    }

    fn has_checks(&self) -> bool {
        self.tree.is_some()
    }

    fn time_to_finish(&self) -> Duration {
        match (&self.tree, self.limits.time) {
            (None, Some(_)) => self.estimate_time(),
            _ => self.check_time,
        }
    }

    fn outcome(&self, budget: &Budget) -> Result<Outcome<G>> {
        self.outcome_within(self.estimate_time(), budget)
    }

    fn interim_outcome(&self, budget: &Budget) -> Result<Outcome<G>> {
        self.outcome_within(ROUGH_ESTIMATE_TIME, budget)
    }
}

impl<G: Game> Iterates<G> for SamplingEngine<'_, G> {
    fn profile(&self, iterate: Iterate) -> Result<Profile<G>> {
        let last = |learner: &Learner<G::View>| Part::Sampled(Arc::new(learner.last()));
        Ok(match iterate {
            Iterate::Average => self.average(),
            Iterate::Last => Profile { parts: self.training.learners.iter().map(last).collect() },
        })
    }

    fn evaluate(&self, iterate: Iterate, budget: &Budget) -> Result<Evaluation> {
        let reason = "the game is too large for an exact best response";
        let tree = self.tree.as_ref().ok_or_else(|| Error::unsupported(reason))?;
        self.check(tree, &self.profile(iterate)?, budget)
    }

    fn regrets(&self, player: usize, view: &G::View) -> Option<&[f64]> {
        let learner = self.training.learners.get(player)?;
        Some(learner.regrets(learner.met.find(view)?))
    }
}
