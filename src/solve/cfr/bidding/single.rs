//! The engine for a bidding game of one round.

use std::sync::Arc;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::checks::Checks;
use super::iterations_for;
use super::method::Method;
use super::round::Round;
use crate::eval::public::{self as eval, Policy};
use crate::game::public::Rules;
use crate::solve::Algorithm;
use crate::solve::engine::{Engine, Outcome, foreign};
use crate::solve::options::Options;
use crate::solve::tuning::bidding as tuning;
use crate::strategy::{Part, PublicStrategy};
use crate::{Bounds, Budget, Bytes, Evaluation, Game, Profile, Result};

/// More than rounding in `f32` moves a best response, in scaled payoffs.
const ROUNDING: f64 = 2e-6;

type Strategies = Vec<Arc<PublicStrategy>>;

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct BiddingState<L> {
    round: Arc<Round<L>>,
    iterations: u64,
}

pub(crate) struct BiddingEngine<'g, M: Method> {
    rules: &'g dyn Rules,
    method: M,
    state: BiddingState<M::Learner>,
    /// The bytes into which the trees may grow.
    tree_memory: f64,
    target: f64,
    checks: Checks<Strategies>,
    /// Whether the figures of the best strategies are still those from a file.
    is_unverified: bool,
    /// Whether the trees came from a file. What is made of them is then not trusted.
    is_resumed: bool,
    bounds: Option<Bounds>,
}

fn tree_memory(limit: Bytes) -> f64 {
    let limit = limit.get() as f64;
    let is_large = limit >= tuning::LARGE_MEMORY;
    limit * if is_large { tuning::MEMORY_SHARE } else { tuning::SMALL_MEMORY_SHARE }
}

impl<'g, M: Method> BiddingEngine<'g, M> {
    /// Starts a run, or goes on with an `earlier` one.
    pub fn new(
        rules: &'g dyn Rules,
        mut method: M,
        options: &Options,
        earlier: Option<BiddingState<M::Learner>>,
    ) -> Result<Self> {
        let is_resumed = earlier.is_some();
        let mut state = earlier.unwrap_or_else(|| {
            let round = Round::of(method.start(options.seed), rules.players());
            BiddingState { round: Arc::new(round), iterations: 0 }
        });
        let round = Arc::make_mut(&mut state.round);
        if is_resumed && !(method.resume(&mut round.learner) && round.has_strategies_of(rules)) {
            return Err(foreign());
        }
        Ok(Self {
            rules,
            method,
            state,
            tree_memory: tree_memory(options.limits.memory),
            target: options.target(),
            checks: Checks::default(),
            is_unverified: is_resumed,
            is_resumed,
            bounds: None,
        })
    }

    fn evaluate(&self, budget: &Budget) -> Result<Evaluation> {
        let strategies = &self.state.round.strategies;
        let is_same =
            |known: &Strategies| known.iter().zip(strategies).all(|(a, b)| Arc::ptr_eq(a, b));
        self.checks.run(strategies.clone(), is_same, self.work(), || {
            for (player, own) in strategies.iter().enumerate().filter(|_| self.is_resumed) {
                own.validate(self.rules, player)?;
            }
            let policies: Vec<Policy> = strategies.iter().map(|own| Policy::Stored(own)).collect();
            eval::evaluate(self.rules, &policies, budget)
        })
    }

    fn work(&self) -> usize {
        self.method.size(&self.state.round.learner).work
    }

    /// Replaces the figures of a file by true ones, unless they differ by rounding alone.
    fn verify(&mut self, budget: &Budget) -> Result<()> {
        let (evaluation, [offset, scale]) = (self.evaluate(budget)?, self.method.scaling());
        let stored = &mut Arc::make_mut(&mut self.state.round).best_responses;
        for (stored, value) in stored.iter_mut().zip(evaluation.best_response_values()) {
            let scaled = (value - offset) / scale;
            if (scaled - *stored).abs() > ROUNDING && self.state.iterations > 0 {
                *stored = scaled;
            }
        }
        self.is_unverified = false;
        Ok(())
    }

    pub fn state(&self) -> BiddingState<M::Learner> {
        self.state.clone()
    }

    pub fn into_state(self) -> BiddingState<M::Learner> {
        self.state
    }
}

impl<G: Game, M: Method> Engine<G> for BiddingEngine<'_, M> {
    fn iterations(&self) -> u64 {
        self.state.iterations
    }

    fn advance(&mut self, most: u64, budget: &Budget) -> Result<Option<f64>> {
        if self.is_unverified {
            self.verify(budget)?;
        }
        let (size, [offset, scale]) =
            (self.method.size(&self.state.round.learner), self.method.scaling());
        let count = iterations_for(size.work).min(most).min(size.epoch_length);
        let room = self.tree_memory / size.bytes as f64 - 1.0;
        let round = Arc::make_mut(&mut self.state.round);
        self.state.iterations += count;
        if !self.method.run(round, count, room, budget)? {
            return Ok(None);
        }
        let slack = ROUNDING * self.rules.players() as f64;
        let nash_conv = scale * (round.nash_conv() + slack);
        if let &[first, second] = &round.best_responses[..] {
            let ends = [-second - ROUNDING, first + ROUNDING];
            self.bounds = Some(ends.map(|end| offset + scale * end).into());
        }
        if nash_conv <= self.target + 2.0 * scale * slack || self.checks.is_due(self.work()) {
            let evaluation = self.evaluate(budget)?;
            if evaluation.nash_conv() <= self.target || nash_conv <= self.target {
                self.bounds = evaluation.bounds();
                return Ok(Some(evaluation.nash_conv()));
            }
        }
        Ok(Some(nash_conv))
    }

    fn bounds(&self) -> Option<Bounds> {
        self.bounds
    }

    fn time_to_finish(&self) -> Duration {
        self.checks.expected_time(self.work())
    }

    fn outcome(&self, budget: &Budget) -> Result<Outcome<G>> {
        let (strategies, evaluation) = self.checks.best(self.evaluate(budget))?.unzip();
        let strategies = strategies.unwrap_or_else(|| self.state.round.strategies.clone());
        let actions: usize = strategies.iter().map(|own| own.own_actions()).sum();
        let profile = Profile { parts: strategies.into_iter().map(Part::Public).collect() };
        let mut outcome = Outcome::new(profile, evaluation, Algorithm::ParlourCfr);
        outcome.variant = Some(super::VARIANT.into());
        outcome.public_edges = Some(actions as u64);
        outcome.memory_limited = self.method.size(&self.state.round.learner).was_limited;
        Ok(outcome)
    }
}
