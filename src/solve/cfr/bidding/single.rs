//! The engine for a bidding game of one round.

use std::sync::Arc;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::checks::Checks;
use super::compile::Compiled;
use super::epochs::Setting;
use super::graph::{Graph, Payoffs};
use super::round::Round;
use super::{foreign, iterations_for};
use crate::eval::public::{self as eval, Policy};
use crate::game::public::Rules;
use crate::solve::Algorithm;
use crate::solve::engine::{Engine, Outcome};
use crate::solve::options::Options;
use crate::solve::tuning::bidding as tuning;
use crate::strategy::{Part, PublicStrategy};
use crate::{Bounds, Budget, Evaluation, Game, Profile, Result};

/// More than rounding in `f32` moves a best response, in scaled payoffs.
const ROUNDING: f64 = 2e-6;

type Strategies = Vec<Arc<PublicStrategy>>;

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct BiddingState {
    round: Arc<Round>,
    iterations: u64,
}

pub(crate) struct BiddingEngine<'g> {
    rules: &'g dyn Rules,
    graph: Graph,
    payoffs: Payoffs,
    /// A player's payoff is `offset + scale * x`, where `x` is the one in `payoffs`.
    offset: f64,
    scale: f64,
    state: BiddingState,
    memory: usize,
    target: f64,
    checks: Checks<Strategies>,
    /// Whether the figures of the best strategies are still those from a file.
    is_unverified: bool,
    bounds: Option<Bounds>,
}

impl<'g> BiddingEngine<'g> {
    /// Starts a run, or goes on with an `earlier` one.
    pub fn new(
        rules: &'g dyn Rules,
        compiled: Compiled,
        options: &Options,
        earlier: Option<BiddingState>,
    ) -> Result<Self> {
        let players = rules.players();
        let tables: Vec<Vec<f64>> = (0..players).map(|p| compiled.payoffs_of(rules, p)).collect();
        let (graph, offset) =
            (compiled.graph, rules.constant_sum().unwrap_or(0.0) / players as f64);
        let totals = graph.totals();
        let all = tables.iter().flat_map(|table| &table[totals..]);
        let scale = all.fold(f64::MIN_POSITIVE, |most, payoff| most.max((payoff - offset).abs()));
        let payoffs = Payoffs::new(&graph, |state, player, total| {
            ((tables[player][state * totals + total] - offset) / scale) as f32
        });
        let is_unverified = earlier.is_some();
        let state = match earlier {
            Some(state) if state.round.fits(rules, &graph) => state,
            Some(_) => return Err(foreign()),
            None => {
                BiddingState { round: Arc::new(Round::new(&graph, options.seed)), iterations: 0 }
            }
        };
        Ok(Self {
            rules,
            graph,
            payoffs,
            offset,
            scale,
            state,
            memory: usize::try_from(options.limits.memory.get()).unwrap_or(usize::MAX),
            target: options.target(),
            checks: Checks::default(),
            is_unverified,
            bounds: None,
        })
    }

    fn evaluate(&self, budget: &Budget) -> Result<Evaluation> {
        let strategies = &self.state.round.strategies;
        let is_same =
            |known: &Strategies| known.iter().zip(strategies).all(|(a, b)| Arc::ptr_eq(a, b));
        self.checks.run(strategies.clone(), is_same, self.work(), || {
            // The tree that they come from may be one from a file.
            for (player, own) in strategies.iter().enumerate() {
                own.validate(self.rules, player)?;
            }
            let policies: Vec<Policy> = strategies.iter().map(|own| Policy::Stored(own)).collect();
            eval::evaluate(self.rules, &policies, budget)
        })
    }

    fn work(&self) -> usize {
        self.state.round.learner.work(&self.graph)
    }

    /// Replaces the figures of a file by true ones, unless they differ by rounding alone.
    fn verify(&mut self, budget: &Budget) -> Result<()> {
        let evaluation = self.evaluate(budget)?;
        let stored = &mut Arc::make_mut(&mut self.state.round).best_responses;
        for (stored, value) in stored.iter_mut().zip(evaluation.best_response_values()) {
            let scaled = (value - self.offset) / self.scale;
            if (scaled - *stored).abs() > ROUNDING && self.state.iterations > 0 {
                *stored = scaled;
            }
        }
        self.is_unverified = false;
        Ok(())
    }

    pub fn state(&self) -> BiddingState {
        self.state.clone()
    }

    pub fn into_state(self) -> BiddingState {
        self.state
    }
}

impl<G: Game> Engine<G> for BiddingEngine<'_> {
    fn iterations(&self) -> u64 {
        self.state.iterations
    }

    fn advance(&mut self, most: u64, budget: &Budget) -> Result<Option<f64>> {
        if self.is_unverified {
            self.verify(budget)?;
        }
        let count = iterations_for(self.work()).min(most);
        let round = Arc::make_mut(&mut self.state.round);
        let count = count.min(round.learner.epoch_length());
        let room =
            tuning::MEMORY_SHARE * self.memory as f64 / round.learner.bytes()[1] as f64 - 1.0;
        round.learner.room = Some(room);
        let has_room = room > 0.0;
        self.state.iterations += count;
        if !round.run(Setting { graph: &self.graph, payoffs: &self.payoffs }, count, has_room) {
            return Ok(None);
        }
        let slack = ROUNDING * self.graph.players() as f64;
        let nash_conv = self.scale * (round.nash_conv() + slack);
        if let &[first, second] = &round.best_responses[..] {
            let ends = [-second - ROUNDING, first + ROUNDING];
            self.bounds = Some(ends.map(|end| self.offset + self.scale * end).into());
        }
        if nash_conv <= self.target + 2.0 * self.scale * slack || self.checks.is_due(self.work()) {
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
        let mut outcome = Outcome::new(profile, evaluation, Algorithm::Dcfr);
        outcome.variant = Some(super::VARIANT.into());
        outcome.public_edges = Some(actions as u64);
        outcome.memory_limited = self.state.round.learner.was_limited;
        Ok(outcome)
    }
}
