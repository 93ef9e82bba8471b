//! Solves a game in stages by backward induction over its scores.
//!
//! At each score, the round is solved on the public tree, with the values of the next scores as its
//! payoffs. A *level* is the set of scores with the same greatest number of rounds still to come.
//! Its rounds are independent, so they run in parallel, and one iteration here is one iteration of
//! each.
//!
//! A *pass* goes through all levels, and ends with an exact check of the whole game.

mod pass;
mod round;

use std::sync::Arc;
use std::time::{Duration, Instant};

pub(crate) use pass::StagesState;

use self::pass::Setting;
use super::cfr::rule::Rule;
use super::engine::{Engine, Outcome};
use super::options::Options;
use crate::eval::public::require_affordable;
use crate::game::StagedForm;
use crate::game::stages::{Plan, Stages};
use crate::strategy::{Part, StagedStrategy};
use crate::{Bounds, Bytes, Evaluation, Evaluator, Game, Profile, Result};

/// About how long the rounds run between looks at the clock. It has no effect on the result.
const SLICE: Duration = Duration::from_millis(100);

pub(crate) struct StagesEngine<'a, G: Game> {
    game: &'a G,
    stages: &'a dyn Stages,
    plan: Plan,
    memory: Bytes,
    state: StagesState,
    /// The iterations of the next slice.
    stride: u64,
    check_time: Duration,
}

impl<'a, G: Game> StagesEngine<'a, G> {
    /// Starts a run, or goes on with an `earlier` one.
    pub fn new(game: &'a G, options: &Options, earlier: Option<StagesState>) -> Result<Self> {
        let (stages, memory) = (StagedForm::of(game)?.stages, options.limits.memory);
        let plan = Plan::new(stages, memory)?;
        // The first round is solved last, and tends to be the largest.
        for (_, first) in plan.forwards().take(1) {
            require_affordable(&*first.unpaid(stages), &[])?;
        }
        let setting = Setting { stages, plan: &plan, memory };
        let state = match earlier {
            Some(state) => state.attach(setting)?,
            None => StagesState::new(setting, options.algorithm.rule(), options.seed)?,
        };
        Ok(Self { game, stages, plan, memory, state, stride: 1, check_time: Duration::ZERO })
    }

    fn setting(&self) -> Setting<'_> {
        Setting { stages: self.stages, plan: &self.plan, memory: self.memory }
    }

    fn profile(&self, strategy: Arc<StagedStrategy>) -> Profile<G> {
        Profile { parts: vec![Part::Staged(strategy); self.game.players()] }
    }

    /// The better of `strategy` and the best one so far.
    fn improve(&self, strategy: StagedStrategy) -> Result<(Arc<StagedStrategy>, Evaluation)> {
        let (strategy, evaluator) = (Arc::new(strategy), Evaluator::new(self.game));
        let found = evaluator.memory(self.memory).evaluate(&self.profile(strategy.clone()))?;
        let best = self.state.best.clone();
        Ok(best
            .filter(|(_, best)| best.nash_conv() <= found.nash_conv())
            .unwrap_or((strategy, found)))
    }

    pub fn state(&self) -> StagesState {
        self.state.clone()
    }

    pub fn into_state(self) -> StagesState {
        self.state
    }
}

impl<G: Game> Engine<G> for StagesEngine<'_, G> {
    fn iterations(&self) -> u64 {
        self.state.iterations
    }

    fn advance(&mut self, most: u64) -> Result<Option<f64>> {
        let setting = Setting { stages: self.stages, plan: &self.plan, memory: self.memory };
        if self.state.is_between_passes(&self.plan) {
            self.state.begin_pass(setting)?;
        }
        let started = Instant::now();
        self.stride = match self.state.work(setting, self.stride.min(most))? {
            true => 1,
            false if started.elapsed() < SLICE => self.stride.saturating_mul(2),
            false => self.stride.div_ceil(2),
        };
        if !self.state.is_between_passes(&self.plan) {
            return Ok(None);
        }
        let started = Instant::now();
        let (strategy, evaluation) = self.improve(self.state.snapshot(setting)?.0)?;
        let nash_conv = evaluation.nash_conv();
        (self.state.best, self.check_time) = (Some((strategy, evaluation)), started.elapsed());
        Ok(Some(nash_conv))
    }

    fn bounds(&self) -> Option<Bounds> {
        self.state.best.as_ref()?.1.bounds()
    }

    fn time_to_finish(&self) -> Duration {
        // The trees have grown since the last check, and the running rounds are read too.
        self.check_time * 4
    }

    fn outcome(&self) -> Result<Outcome<G>> {
        let (latest, interim) = self.state.snapshot(self.setting())?;
        let (strategy, evaluation) = match self.state.best.clone() {
            Some(best) if self.state.is_between_passes(&self.plan) => best,
            _ => self.improve(latest)?,
        };
        let answers = || self.state.answers().chain(&interim);
        let algorithm = answers().next().map_or(Rule::PcfrPlus.algorithm(), |one| one.algorithm);
        let mut outcome = Outcome::new(self.profile(strategy), evaluation, algorithm);
        outcome.public_edges = Some(self.state.answers().map(|answer| answer.edges).sum());
        outcome.memory_limited = answers().any(|answer| answer.is_memory_limited);
        Ok(outcome)
    }
}
