//! One round of a game in stages. Scores whose rounds have the same rules and the same scaled
//! payoffs share it.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::eval::public::Policy;
use crate::eval::stages::{Scale, chances};
use crate::game::public::Rules;
use crate::game::stages::{PlannedRound, RoundRules, Stages};
use crate::limits::unless_stopped;
use crate::solve::Algorithm;
use crate::solve::cfr::public::{PublicEngine, PublicState};
use crate::solve::cfr::rule::Rule;
use crate::strategy::PublicStrategy;
use crate::{Budget, Bytes, Error, Result};

/// Payoffs are whole multiples of one over this, so that rounding does not part equal rounds.
const GRID: i32 = 1 << 24;
/// Continuation values that differ by less than this share of their size count as equal.
const FLAT: f64 = 1e-12;

/// What makes two rounds the same game.
#[derive(Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(super) struct RoundKey {
    kind: u64,
    /// For each seat and outcome. Each seat's run from `-GRID` to `GRID`, or are all zero.
    payoffs: Vec<Vec<i32>>,
}

impl RoundKey {
    /// The round that is played for the `values` of the next scores.
    pub fn new(round: &PlannedRound, values: &[Vec<f64>]) -> Self {
        let of_player = |&player: &usize| {
            let continuation = round.continuation_values(values, player);
            let scale = Scale::of(&continuation);
            let unit = if scale.range > FLAT * scale.low.abs() { f64::from(GRID) } else { 0.0 };
            continuation
                .iter()
                .map(|&x| ((2.0 * scale.apply(x) - 1.0) * unit).round() as i32)
                .collect()
        };
        let mut payoffs: Vec<Vec<i32>> = round.seats.iter().map(of_player).collect();
        if let [own, other] = payoffs.as_mut_slice()
            && own.iter().zip(&*other).all(|(a, b)| (a + b).abs() <= 1)
        {
            *other = own.iter().map(|payoff| -payoff).collect();
        }
        Self { kind: round.kind, payoffs }
    }

    pub fn fits(&self, round: &PlannedRound) -> bool {
        self.kind == round.kind
            && self.payoffs.len() == round.seats.len()
            && self.payoffs.iter().all(|own| own.len() == round.next.len())
    }

    /// The largest difference of a payoff from that in another key of the same kind.
    pub fn distance(&self, other: &Self) -> f64 {
        let pairs = self.payoffs.iter().flatten().zip(other.payoffs.iter().flatten());
        f64::from(pairs.map(|(a, b)| a.abs_diff(*b)).max().unwrap_or(0)) / f64::from(GRID)
    }

    fn outcomes(&self) -> usize {
        self.payoffs[0].len()
    }

    fn rules(&self, stages: &dyn Stages) -> RoundRules {
        let float = |&payoff: &i32| f64::from(payoff) / f64::from(GRID);
        let payoffs: Vec<Vec<f64>> =
            self.payoffs.iter().map(|own| own.iter().map(float).collect()).collect();
        let is_zero_sum = (0..self.outcomes())
            .all(|outcome| payoffs.iter().map(|own| own[outcome]).sum::<f64>() == 0.0);
        stages.round(self.kind, &payoffs, is_zero_sum.then_some(0.0))
    }
}

/// The strategies of a round as of some iteration.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Answer {
    pub strategies: Vec<Arc<PublicStrategy>>,
    /// Of each outcome.
    pub chances: Vec<f64>,
    /// The NashConv with the payoffs of the key.
    pub error: f64,
    iterations: u64,
    pub algorithm: Algorithm,
    edges: u64,
    pub is_memory_limited: bool,
}

/// A round's run. A live one holds tables of its showdowns, which for thousands of rounds would
/// outweigh all else, so it is packed as for a file whenever it is not being worked on.
#[derive(Clone, Serialize, Deserialize)]
enum Run {
    Live(Box<PublicState>),
    Packed(Arc<Vec<u8>>),
}

impl Run {
    fn pack(state: &PublicState) -> Result<Self> {
        let bytes = postcard::to_stdvec(state).map_err(|_| foreign())?;
        Ok(Self::Packed(Arc::new(bytes)))
    }

    fn unpack(self, rules: &dyn Rules) -> Result<PublicState> {
        match self {
            Self::Live(state) => Ok(*state),
            Self::Packed(bytes) => {
                postcard::from_bytes::<PublicState>(&bytes).map_err(|_| foreign())?.attach(rules)
            }
        }
    }
}

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Round {
    pub key: RoundKey,
    #[serde(skip)]
    rules: Option<RoundRules>,
    /// Absent only while an engine holds it.
    run: Option<Run>,
    /// As of the last time that work on the round ended.
    pub answer: Option<Answer>,
    /// The error that the present pass accepts.
    pub tolerance: f64,
    /// Whether the present pass is done with it.
    pub is_settled: bool,
}

impl Round {
    pub fn new(
        stages: &dyn Stages,
        key: RoundKey,
        rule: Option<Rule>,
        seed: u64,
        memory: Bytes,
    ) -> Result<Self> {
        let rules = key.rules(stages);
        let run = Some(Run::pack(&PublicState::new(&*rules, rule, seed, memory)?)?);
        Ok(Self { key, rules: Some(rules), run, answer: None, tolerance: 0.0, is_settled: false })
    }

    /// Restores what a saved file leaves out. The key must fit a score.
    pub fn attach(&mut self, stages: &dyn Stages) -> Result<()> {
        let rules = self.key.rules(stages);
        self.run = Some(match self.run.take().ok_or_else(foreign)? {
            Run::Live(state) => Run::Live(Box::new(state.attach(&*rules)?)),
            packed => packed,
        });
        if let Some(Answer { strategies, chances, .. }) = &self.answer {
            if (strategies.len(), chances.len()) != (rules.players(), self.key.outcomes()) {
                return Err(foreign());
            }
            let mut seats = strategies.iter().enumerate();
            seats.try_for_each(|(seat, strategy)| strategy.validate(&*rules, seat))?;
        }
        self.rules = Some(rules);
        Ok(())
    }

    /// Whether the answer is within the tolerance, or has had all the iterations it may have.
    pub fn is_good_enough(&self, max_iterations: u64) -> bool {
        let is_enough =
            |found: &Answer| found.error < self.tolerance || found.iterations >= max_iterations;
        self.answer.as_ref().is_some_and(is_enough)
    }

    /// Runs `count` iterations, or fewer if a check settles the round. Returns how many.
    pub fn work(
        &mut self,
        stages: &dyn Stages,
        count: u64,
        max_iterations: u64,
        memory: Bytes,
        budget: &Budget,
    ) -> Result<u64> {
        budget.check()?;
        let (rules, run) = self.rules.clone().zip(self.run.take()).ok_or_else(foreign)?;
        let run = run.unpack(&*rules)?;
        let mut engine = PublicEngine::new(&*rules, run, memory);
        let first = engine.state.iterations();
        let mut work = || {
            while engine.state.iterations() - first < count {
                let error = engine.run(count - (engine.state.iterations() - first), budget)?;
                if error.is_some_and(|error| {
                    error < self.tolerance || engine.state.iterations() >= max_iterations
                }) {
                    return self.read(stages, &engine, budget).map(Some);
                }
                budget.check()?;
            }
            Ok(None)
        };
        // The run must be put back even if the budget ends.
        let answer = unless_stopped(work())?.flatten();
        self.is_settled = answer.is_some();
        self.answer = answer.or(self.answer.take());
        let done = engine.state.iterations() - first;
        let run = engine.into_state();
        self.run = Some(if self.is_settled { Run::pack(&run)? } else { Run::Live(Box::new(run)) });
        Ok(done)
    }

    /// The answer so far, in the middle of the work.
    pub fn interim(&self, stages: &dyn Stages, memory: Bytes, budget: &Budget) -> Result<Answer> {
        budget.check()?;
        let (rules, run) = self.rules.as_ref().zip(self.run.clone()).ok_or_else(foreign)?;
        self.read(stages, &PublicEngine::new(&**rules, run.unpack(&**rules)?, memory), budget)
    }

    fn read(&self, stages: &dyn Stages, engine: &PublicEngine, budget: &Budget) -> Result<Answer> {
        let (strategies, evaluation) = engine.result(budget)?;
        let policies: Vec<Policy> = strategies.iter().map(|own| Policy::Stored(own)).collect();
        let chances = chances(stages, self.key.kind, self.key.outcomes(), &policies, budget)?;
        Ok(Answer {
            chances: chances.iter().map(|chance| chance.value).collect(),
            edges: strategies.iter().map(|own| own.own_actions() as u64).sum(),
            strategies,
            error: evaluation.nash_conv(),
            iterations: engine.state.iterations(),
            algorithm: engine.state.rule().algorithm(),
            is_memory_limited: engine.state.is_memory_limited(),
        })
    }
}

pub(super) fn foreign() -> Error {
    Error::strategy("the run to resume belongs to another game")
}
