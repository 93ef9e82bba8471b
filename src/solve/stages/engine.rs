//! The engine for a game in stages.

use std::sync::Arc;
use std::time::Duration;

use super::kinds::Kinds;
use super::remote::Remote;
use super::schedule::{Match, Schedule};
use super::shared::Table;
use crate::eval::public::Cost;
use crate::game::StagedForm;
use crate::game::stages::Plan;
use crate::solve::Algorithm;
use crate::solve::engine::{Engine, Outcome, foreign};
use crate::solve::grow::{Checks, VARIANT};
use crate::solve::options::Options;
use crate::solve::warm::Start;
use crate::strategy::{Part, StagedStrategy};
use crate::{Bounds, Budget, Evaluation, Evaluator, Game, Profile, Result};

/// A match is evaluated exactly when its work has grown by one of these factors: the first if the
/// target seems reached. Less notices the target sooner, but costs more.
const WORK_BETWEEN_CHECKS: [f64; 2] = [1.15, 3.0];
/// If the first round has fewer public nodes, jobs take longer to send than to do.
const LEAST_SENT_NODES: f64 = 1e5;

/// A strategy, with the iterations that it had.
type Snapshot = (Arc<StagedStrategy>, u64);

pub(crate) struct StagesEngine<'a, G: Game> {
    game: &'a G,
    plan: Plan,
    kinds: Kinds<'a>,
    target: f64,
    schedule: Schedule,
    /// Those of the running rounds.
    tables: Vec<Table<'a>>,
    remote: Option<Remote>,
    checks: Checks<Snapshot>,
    /// At the last check: the work so far, and the true NashConv over the schedule's guess.
    checked: (f64, f64),
    bounds: Option<Bounds>,
}

impl<'a, G: Game> StagesEngine<'a, G> {
    /// Starts a run, or goes on with an `earlier` one.
    pub fn new(game: &'a G, options: &Options, earlier: Option<Schedule>) -> Result<Self> {
        let stages = StagedForm::of(game)?.stages;
        let plan = Plan::within(stages, &options.budget)?;
        let kinds = Kinds::new(stages, &plan, &options.budget)?;
        let schedule = match earlier {
            Some(earlier) if earlier.fits(Match { plan: &plan, kinds: &kinds }) => earlier,
            Some(_) => return Err(foreign()),
            None => Schedule::new(&plan, options.seed),
        };
        let nodes = |first: &crate::game::stages::PlannedRound| {
            Cost::estimate(&*first.unpaid(stages), |_| true, LEAST_SENT_NODES).nodes
        };
        let is_large = |_: &_| {
            plan.forwards().next().is_some_and(|(_, first)| nodes(first) > LEAST_SENT_NODES)
        };
        let remote = options.executor.clone().filter(is_large).map(Remote::new);
        let (target, checks, checked) = (options.target(), Checks::default(), (0.0, 1.0));
        Ok(Self {
            game,
            plan,
            kinds,
            target,
            schedule,
            tables: Vec::new(),
            remote,
            checks,
            checked,
            bounds: None,
        })
    }

    fn strategy(&self) -> Arc<StagedStrategy> {
        Arc::new(self.schedule.strategy(Match { plan: &self.plan, kinds: &self.kinds }))
    }

    fn profile(&self, strategy: Arc<StagedStrategy>) -> Profile<G> {
        Profile { parts: vec![Part::Staged(strategy); self.game.players()] }
    }

    fn evaluate(&self, budget: &Budget) -> Result<Evaluation> {
        let (strategy, now) = (self.strategy(), self.schedule.iterations);
        self.checks.run(
            (strategy.clone(), now),
            |&(_, then)| then == now,
            self.schedule.size(),
            || Evaluator::new(self.game).budget(budget.clone()).evaluate(&self.profile(strategy)),
        )
    }

    pub fn state(&self) -> Schedule {
        self.schedule.clone().without_workers()
    }

    pub fn into_state(self) -> Schedule {
        self.schedule.without_workers()
    }
}

impl<G: Game> Engine<G> for StagesEngine<'_, G> {
    fn iterations(&self) -> u64 {
        self.schedule.iterations
    }

    fn start_from(&mut self, start: &Start<G>, budget: &Budget) -> Result<()> {
        self.schedule.start_from(&self.plan, &*start.staged_strategy(&self.plan, budget)?);
        Ok(())
    }

    fn advance(&mut self, most: u64, budget: &Budget) -> Result<Option<f64>> {
        let game = Match { plan: &self.plan, kinds: &self.kinds };
        let has_passed = match &mut self.remote {
            Some(remote) => self.schedule.run_on(remote, game, most, budget)?,
            None => self.schedule.run(game, &mut self.tables, most, budget)?,
        };
        if !has_passed {
            return Ok(None);
        }
        let (work, guess) = (self.schedule.work(), self.schedule.nash_conv_guess());
        let [hopeful, regular] = WORK_BETWEEN_CHECKS;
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
        self.checks.expected_time(self.schedule.size())
    }

    fn outcome(&self, budget: &Budget) -> Result<Outcome<G>> {
        let (snapshot, evaluation) = self.checks.best(self.evaluate(budget))?.unzip();
        let strategy = snapshot.map_or_else(|| self.strategy(), |s| s.0);
        let actions = strategy.own_actions() as u64;
        let mut outcome = Outcome::new(self.profile(strategy), evaluation, Algorithm::ParlourCfr);
        outcome.variant = Some(VARIANT.into());
        outcome.public_edges = Some(actions);
        outcome.memory_limited = self.schedule.was_limited();
        Ok(outcome)
    }
}
