//! The engine for a game in stages whose rounds are bidding games.

use std::sync::Arc;
use std::time::Duration;

use super::checks::Checks;
use super::graph::Payoffs;
use super::kinds::Kinds;
use super::remote::Remote;
use super::schedule::{Match, Schedule};
use crate::game::stages::Plan;
use crate::solve::Algorithm;
use crate::solve::engine::{Engine, Outcome, foreign};
use crate::solve::options::Options;
use crate::solve::tuning::bidding as tuning;
use crate::strategy::{Part, StagedStrategy};
use crate::{Bounds, Budget, Evaluation, Evaluator, Game, Profile, Result};

/// A strategy, with the iterations that it had.
type Snapshot = (Arc<StagedStrategy>, u64);

pub(crate) struct MatchEngine<'a, G: Game> {
    game: &'a G,
    plan: Plan,
    kinds: Kinds,
    memory: f64,
    target: f64,
    schedule: Schedule,
    /// Those of the running rounds.
    payoffs: Vec<Payoffs>,
    remote: Option<Remote>,
    checks: Checks<Snapshot>,
    /// At the last check: the work so far, and the true NashConv over the schedule's guess.
    checked: (f64, f64),
    bounds: Option<Bounds>,
}

impl<'a, G: Game> MatchEngine<'a, G> {
    /// Starts a run, or goes on with an `earlier` one.
    pub fn new(
        game: &'a G,
        (plan, kinds): (Plan, Kinds),
        options: &Options,
        earlier: Option<Schedule>,
    ) -> Result<Self> {
        let memory = options.limits.memory.get() as f64;
        let schedule = match earlier {
            Some(earlier) if earlier.fits(Match { plan: &plan, kinds: &kinds, memory }) => earlier,
            Some(_) => return Err(foreign()),
            None => Schedule::new(&plan, options.seed),
        };
        let (target, checks, checked) = (options.target(), Checks::default(), (0.0, 1.0));
        let payoffs = Vec::new();
        Ok(Self {
            game,
            plan,
            kinds,
            memory,
            target,
            schedule,
            payoffs,
            remote: options.executor.clone().map(Remote::new),
            checks,
            checked,
            bounds: None,
        })
    }

    fn profile(&self, strategy: Arc<StagedStrategy>) -> Profile<G> {
        Profile { parts: vec![Part::Staged(strategy); self.game.players()] }
    }

    fn size(&self) -> usize {
        self.schedule.size(Match { plan: &self.plan, kinds: &self.kinds, memory: self.memory })
    }

    fn evaluate(&self, budget: &Budget) -> Result<Evaluation> {
        let (strategy, now) =
            (Arc::new(self.schedule.strategy(&self.plan)), self.schedule.iterations);
        self.checks.run(
            (strategy.clone(), now),
            |&(_, then)| then == now,
            self.size(),
            || Evaluator::new(self.game).budget(budget.clone()).evaluate(&self.profile(strategy)),
        )
    }

    pub fn state(&self) -> Schedule {
        self.schedule.clone()
    }

    pub fn into_state(self) -> Schedule {
        self.schedule
    }
}

impl<G: Game> Engine<G> for MatchEngine<'_, G> {
    fn iterations(&self) -> u64 {
        self.schedule.iterations
    }

    fn advance(&mut self, most: u64, budget: &Budget) -> Result<Option<f64>> {
        let game = Match { plan: &self.plan, kinds: &self.kinds, memory: self.memory };
        let has_passed = match &mut self.remote {
            Some(remote) => self.schedule.run_on(remote, game, most, budget)?,
            None => self.schedule.run(game, &mut self.payoffs, most),
        };
        if !has_passed {
            return Ok(None);
        }
        let (work, guess) = (self.schedule.work(), self.schedule.nash_conv_guess());
        let [hopeful, regular] = tuning::WORK_BETWEEN_CHECKS;
        let factor = if guess * self.checked.1 <= self.target { hopeful } else { regular };
        if work < factor * self.checked.0 {
            return Ok(None);
        }
        let found = self.evaluate(budget)?;
        self.checked = (work, found.nash_conv() / guess.max(f64::MIN_POSITIVE));
        let best = self.checks.best(Ok(found))?.map(|(_, best)| best);
        self.bounds = best.as_ref().and_then(Evaluation::bounds);
        Ok(best.map(|best| best.nash_conv()))
    }

    fn is_confirmed(&self) -> bool {
        true
    }

    fn bounds(&self) -> Option<Bounds> {
        self.bounds
    }

    fn time_to_finish(&self) -> Duration {
        self.checks.expected_time(self.size())
    }

    fn outcome(&self, budget: &Budget) -> Result<Outcome<G>> {
        let (snapshot, evaluation) = self.checks.best(self.evaluate(budget))?.unzip();
        let strategy =
            snapshot.map_or_else(|| Arc::new(self.schedule.strategy(&self.plan)), |s| s.0);
        let actions = strategy.own_actions() as u64;
        let mut outcome = Outcome::new(self.profile(strategy), evaluation, Algorithm::ParlourCfr);
        outcome.variant = Some(super::VARIANT.into());
        outcome.public_edges = Some(actions);
        outcome.memory_limited = self.schedule.was_limited();
        Ok(outcome)
    }
}
