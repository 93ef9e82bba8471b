//! The public-tree solver as an [`Engine`]: it times its checks, and has its results evaluated.

use std::cell::{Cell, OnceCell, RefCell};
use std::sync::Arc;
use std::time::{Duration, Instant};

use super::run::PublicState;
use crate::eval::public::{self as eval, Cost, Policy};
use crate::game::public::Rules;
use crate::limits::unless_stopped;
use crate::solve::engine::{Engine, Outcome};
use crate::solve::tuning::public::{SLOW_CHECK_SECONDS, SLOW_CHECK_SHARE, WORKING_VECTORS};
use crate::strategy::{Part, PublicStrategy};
use crate::{Bounds, Budget, Bytes, Error, Evaluation, Game, Profile, Result};

/// Working memory of up to this many bytes is not worth counting.
const NEGLIGIBLE_BYTES: u64 = 4 << 20;

type Strategies = Vec<Arc<PublicStrategy>>;

/// What is left of `memory` for the trees, beside the vectors of hands that every walk needs.
pub(crate) fn memory_for_trees(rules: &dyn Rules, memory: Bytes) -> Result<Bytes> {
    let hands = (0..rules.players()).map(|player| rules.hands(player).count()).max().unwrap_or(0);
    let working =
        ((WORKING_VECTORS * hands * size_of::<f64>()) as u64).saturating_sub(NEGLIGIBLE_BYTES);
    memory.get().checked_sub(working).map(Bytes::new).ok_or_else(|| {
        let needed = Bytes::new(working);
        Error::too_large(
            format!("the public tree needs {needed} for its {hands} hands, past the memory limit of {memory}"),
            "try more memory, the algorithm auto or mccfr, or a smaller game",
        )
    })
}

pub(crate) struct PublicEngine<'g> {
    rules: &'g dyn Rules,
    pub state: PublicState,
    memory: Bytes,
    /// Whether the state came from a file. Its figures are then not trusted.
    is_resumed: bool,
    /// Whether the figures of the best strategies are still those from the file.
    is_unverified: bool,
    /// How long the last best-response pass took, with the growth after it.
    pass_time: Duration,
    /// How long one takes once the players use all their hands, which at first they may not.
    least_pass_time: OnceCell<Duration>,
    /// The time of an evaluation over that of a pass, once it has been measured.
    evaluation_ratio: Cell<Option<f64>>,
    /// The last strategies that were evaluated.
    evaluated: RefCell<Option<(Strategies, Evaluation)>>,
    evaluated_at: Cell<Instant>,
}

impl<'g> PublicEngine<'g> {
    pub fn new(rules: &'g dyn Rules, state: PublicState, memory: Bytes) -> Self {
        Self {
            rules,
            state,
            memory,
            is_resumed: false,
            is_unverified: false,
            pass_time: Duration::ZERO,
            least_pass_time: OnceCell::new(),
            evaluation_ratio: Cell::new(None),
            evaluated: RefCell::new(None),
            evaluated_at: Cell::new(Instant::now()),
        }
    }

    pub fn resume(rules: &'g dyn Rules, state: PublicState, memory: Bytes) -> Result<Self> {
        let state = state.attach(rules)?;
        validate(rules, &state.average())?;
        Ok(Self { is_resumed: true, is_unverified: true, ..Self::new(rules, state, memory) })
    }

    /// [`Engine::advance`], for callers that have no game type.
    pub fn run(&mut self, most: u64, budget: &Budget) -> Result<Option<f64>> {
        if !self.state.iterate(self.rules, most, self.memory, budget)? {
            return Ok(None);
        }
        let started = Instant::now();
        let nash_conv = self.state.end_epoch(self.rules, self.memory, budget)?;
        self.pass_time = started.elapsed();
        Ok(Some(nash_conv))
    }

    /// The best strategies so far, with their evaluation.
    pub fn result(&self, budget: &Budget) -> Result<(Strategies, Evaluation)> {
        self.evaluate(self.state.best_strategies(self.rules, budget)?, budget)
    }

    fn evaluate(
        &self,
        strategies: Strategies,
        budget: &Budget,
    ) -> Result<(Strategies, Evaluation)> {
        let is_same = |(known, _): &(Strategies, _)| {
            known.iter().zip(&strategies).all(|(a, b)| Arc::ptr_eq(a, b))
        };
        if let Some(known) = self.evaluated.borrow().clone().filter(is_same) {
            return Ok(known);
        }
        if self.is_resumed {
            validate(self.rules, &strategies)?;
        }
        let started = Instant::now();
        let policies: Vec<Policy> = strategies.iter().map(|own| Policy::Stored(own)).collect();
        let evaluation = eval::evaluate(self.rules, &policies, budget)?;
        if !self.pass_time.is_zero() {
            self.evaluation_ratio.set(Some(started.elapsed().div_duration_f64(self.pass_time)));
        }
        self.evaluated_at.set(Instant::now());
        Ok(self.evaluated.borrow_mut().insert((strategies, evaluation)).clone())
    }

    fn expected_pass_time(&self) -> Duration {
        let least = self.least_pass_time.get_or_init(|| {
            let response =
                |player| Cost::estimate(self.rules, |mover| mover == player, 1e30).work();
            let work: f64 = (0..self.rules.players()).map(response).sum();
            Duration::from_nanos((2.0 * work) as u64 / rayon::current_num_threads() as u64)
        });
        self.pass_time.max(*least)
    }

    /// An evaluation walks the subtree of the representative opening once for each quiet opening.
    fn expected_evaluation_time(&self) -> Duration {
        match self.evaluation_ratio.get() {
            Some(ratio) => self.pass_time.mul_f64(ratio),
            None => self.expected_pass_time() * (2 + self.state.repeats() as u32) / 5,
        }
    }

    pub fn state(&self) -> PublicState {
        self.state.clone()
    }

    pub fn into_state(self) -> PublicState {
        self.state
    }
}

fn validate(rules: &dyn Rules, strategies: &Strategies) -> Result<()> {
    strategies.iter().enumerate().try_for_each(|(player, own)| own.validate(rules, player))
}

impl<G: Game> Engine<G> for PublicEngine<'_> {
    fn iterations(&self) -> u64 {
        self.state.iterations()
    }

    fn advance(&mut self, most: u64, budget: &Budget) -> Result<Option<f64>> {
        if let Some(best) = self.state.last_best().filter(|_| self.is_unverified) {
            let (_, evaluation) = self.evaluate(best, budget)?;
            self.state.correct_best(&evaluation);
        }
        self.is_unverified = false;
        let nash_conv = self.run(most, budget)?;
        if let Some(best) = nash_conv.and_then(|_| self.state.last_best())
            && self.pass_time.as_secs_f64() > SLOW_CHECK_SECONDS / 10.0
            && let expected = self.expected_evaluation_time()
            && expected.as_secs_f64() > SLOW_CHECK_SECONDS
            && (self.evaluated.borrow().is_none()
                || self.evaluated_at.get().elapsed() > expected * SLOW_CHECK_SHARE)
        {
            unless_stopped(self.evaluate(best, budget))?;
        }
        Ok(nash_conv)
    }

    fn bounds(&self) -> Option<Bounds> {
        self.state.bounds(self.rules)
    }

    fn time_to_finish(&self) -> Duration {
        match self.state.iterations() {
            0 => Duration::ZERO,
            _ => self.expected_pass_time() + self.expected_evaluation_time(),
        }
    }

    fn outcome(&self, budget: &Budget) -> Result<Outcome<G>> {
        // If the time is short, the evaluation matters more than one last pass.
        let for_pass = match budget.left() {
            Duration::MAX => budget.clone(),
            _ => budget.keeping(self.expected_evaluation_time().mul_f64(1.3)),
        };
        let latest = match self.state.last_best() {
            None => self.state.average(),
            Some(best) if for_pass.left() < self.pass_time => best,
            Some(best) => {
                unless_stopped(self.state.best_strategies(self.rules, &for_pass))?.unwrap_or(best)
            }
        };
        let found = unless_stopped(self.evaluate(latest.clone(), budget))?;
        let (strategies, evaluation) = found.or_else(|| self.evaluated.borrow().clone()).unzip();
        let strategies = strategies.unwrap_or(latest);
        let actions: usize = strategies.iter().map(|own| own.own_actions()).sum();
        let profile = Profile { parts: strategies.into_iter().map(Part::Public).collect() };
        let mut outcome = Outcome::new(profile, evaluation, self.state.rule().algorithm());
        outcome.public_edges = Some(actions as u64);
        outcome.memory_limited = self.state.is_memory_limited();
        Ok(outcome)
    }
}
