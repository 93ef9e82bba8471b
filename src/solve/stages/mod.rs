//! Solves a game in stages by backward induction over its scores.
//!
//! At each score, the round is solved on the public tree, with the values of the next scores as its
//! payoffs. A *level* is the set of scores with the same greatest number of rounds still to come.
//! Its rounds are independent, so they run in parallel, and one iteration here is one iteration of
//! each.
//!
//! A *pass* goes through all levels, and ends with an exact check of the whole game.

mod memory;
mod pass;
mod round;

use std::cell::RefCell;
use std::sync::Arc;
use std::time::{Duration, Instant};

pub(crate) use pass::StagesState;

use self::memory::memory_for_rounds;
use self::pass::Setting;
use self::round::foreign;
use super::cfr::rule::Rule;
use super::engine::{Engine, Outcome};
use super::options::Options;
use crate::game::StagedForm;
use crate::game::stages::{Plan, Stages};
use crate::limits::unless_stopped;
use crate::strategy::{Part, StagedStrategy};
use crate::{Bounds, Budget, Bytes, Evaluation, Evaluator, Game, Profile, Result};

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
    started: Instant,
    /// How long the last check took.
    check_time: Option<Duration>,
    /// Whether the last call of `advance` ended with a check.
    is_checked: bool,
    /// The best profile that this engine has had evaluated. The figures in a file are not trusted.
    evaluated: RefCell<Option<Evaluated>>,
    /// Whether the figures of the state's best profile are still those from a file.
    is_unverified: bool,
}

type Evaluated = (Arc<StagedStrategy>, Evaluation);

/// The one with the lower NashConv; the `earlier` on a tie.
fn better(earlier: Option<Evaluated>, later: Evaluated) -> Evaluated {
    earlier.filter(|(_, found)| found.nash_conv() <= later.1.nash_conv()).unwrap_or(later)
}

impl<'a, G: Game> StagesEngine<'a, G> {
    /// Starts a run, or goes on with an `earlier` one.
    pub fn new(game: &'a G, options: &Options, earlier: Option<StagesState>) -> Result<Self> {
        let (stages, budget) = (StagedForm::of(game)?.stages, &options.budget);
        let plan = Plan::within(stages, budget)?;
        let memory = memory_for_rounds(stages, &plan, budget)?;
        let setting = Setting { stages, plan: &plan, memory, budget };
        let state = match earlier {
            Some(state) => state.attach(setting)?,
            None => StagesState::new(setting, options.algorithm.rule(), options.seed)?,
        };
        Ok(Self {
            game,
            stages,
            plan,
            memory,
            is_unverified: state.best.is_some(),
            state,
            stride: 1,
            started: Instant::now(),
            check_time: None,
            is_checked: false,
            evaluated: RefCell::new(None),
        })
    }

    fn profile(&self, strategy: Arc<StagedStrategy>) -> Profile<G> {
        Profile { parts: vec![Part::Staged(strategy); self.game.players()] }
    }

    fn evaluate(&self, strategy: Arc<StagedStrategy>, budget: &Budget) -> Result<Evaluated> {
        let evaluator = Evaluator::new(self.game).budget(budget.clone());
        let found = (strategy.clone(), evaluator.evaluate(&self.profile(strategy))?);
        self.evaluated.replace(Some(better(self.evaluated.take(), found.clone())));
        Ok(found)
    }

    /// The best profile at the end of any pass.
    fn best(&self, budget: &Budget) -> Result<Option<Evaluated>> {
        match self.state.best.clone() {
            Some((strategy, _)) if self.is_unverified => self.evaluate(strategy, budget).map(Some),
            best => Ok(best),
        }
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

    fn advance(&mut self, most: u64, budget: &Budget) -> Result<Option<f64>> {
        (self.state.best, self.is_unverified) = (self.best(budget)?, false);
        self.is_checked = false;
        let setting =
            Setting { stages: self.stages, plan: &self.plan, memory: self.memory, budget };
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
        let found = self.evaluate(Arc::new(self.state.snapshot(setting)?.0), budget)?;
        let (_, best) = self.state.best.insert(better(self.state.best.clone(), found));
        (self.check_time, self.is_checked) = (Some(started.elapsed()), true);
        Ok(Some(best.nash_conv()))
    }

    fn is_confirmed(&self) -> bool {
        true
    }

    fn bounds(&self) -> Option<Bounds> {
        self.state.best.as_ref()?.1.bounds()
    }

    fn time_to_finish(&self) -> Duration {
        // The trees have grown since the last check, and the running rounds are read too. Before
        // the first check nothing is known, so it gets half of the time.
        self.check_time.map_or_else(|| self.started.elapsed(), |time| time * 4)
    }

    fn outcome(&self, budget: &Budget) -> Result<Outcome<G>> {
        let setting =
            Setting { stages: self.stages, plan: &self.plan, memory: self.memory, budget };
        let mut best = unless_stopped(self.best(budget))?.flatten();
        let (latest, interim) = unless_stopped(self.state.snapshot(setting))?.unzip();
        let (latest, interim) = (latest.map(Arc::new), interim.unwrap_or_default());
        if let Some(latest) = latest.clone().filter(|_| !self.is_checked) {
            best = match unless_stopped(self.evaluate(latest, budget))? {
                Some(found) => Some(better(best, found)),
                None => self.evaluated.borrow().clone(),
            };
        }
        let (strategy, evaluation) = best.or_else(|| self.evaluated.borrow().clone()).unzip();
        let Some(strategy) = strategy.or(latest) else {
            return budget.check().and(Err(foreign()));
        };
        let answers = || self.state.answers().chain(&interim);
        let algorithm = answers().next().map_or(Rule::PcfrPlus.algorithm(), |one| one.algorithm);
        let actions = strategy.own_actions() as u64;
        let mut outcome = Outcome::new(self.profile(strategy), evaluation, algorithm);
        outcome.public_edges = Some(actions);
        outcome.memory_limited = answers().any(|answer| answer.is_memory_limited);
        Ok(outcome)
    }
}
