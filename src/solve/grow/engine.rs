//! The growing tree as an [`Engine`], for a game of one round.

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::checks::Checks;
use super::iterations_for;
use super::payoffs::Payoffs;
use super::round::Round;
use super::setting::Known;
use super::tree::Responders;
use crate::eval::public::{Cost, evaluate_locked, evaluate_stored, require_affordable};
use crate::game::public::Rules;
use crate::solve::engine::{Engine, Iterate, Iterates, Outcome, foreign};
use crate::solve::locks;
use crate::solve::options::Options;
use crate::solve::warm::Start;
use crate::strategy::{Locks, Part, PublicStrategy};
use crate::{Bounds, Budget, Bytes, Error, Evaluation, Game, Profile, Result, Turn, parallel};

/// More than rounding in `f32` moves a best response, in scaled payoffs.
const ROUNDING: f64 = 2e-7;
/// The vectors of hands, in `f64`, that best responses and the game's own tables hold beside the
/// trees. Too few passes the memory limit; too many refuses games that would fit.
const WORKING_VECTORS: usize = 160;

/// About what a node of default play costs, with the states that the responses reach from it.
const NODE_BYTES: f64 = 4000.0;
const NODES_A_SECOND: f64 = 1e5;

type Strategies = Vec<Arc<PublicStrategy>>;

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct GrowState {
    round: Arc<Round>,
    iterations: u64,
    /// The most memory that the graph has taken. A resumed run has read less of it.
    graph_bytes: usize,
}

pub(crate) struct GrowEngine<'g> {
    rules: &'g dyn Rules,
    known: Known,
    payoffs: Payoffs,
    state: GrowState,
    /// The bytes into which the trees may grow.
    tree_memory: f64,
    target: f64,
    checks: Checks<Strategies>,
    /// Whether the figures of the best strategies are still those from a file.
    is_unverified: bool,
    /// Whether the trees came from a file. What is made of them is then not trusted.
    is_resumed: bool,
    bounds: Option<Bounds>,
    is_confirmed: bool,
}

/// What is left of the memory for the trees, or an error if this solver cannot take the game.
pub(crate) fn require_fit(rules: &dyn Rules, budget: &Budget) -> Result<Bytes> {
    let memory = budget.memory;
    let advice = "try more memory, the algorithm auto or mccfr, or a smaller game";
    if rules.cursor().turn() == Turn::Over {
        return Err(Error::unsupported("this game has no public actions; use the flat tree"));
    } else if rules.players() > Responders::BITS as usize {
        let size = format!("a tree that grows takes up to {} players", Responders::BITS);
        return Err(Error::too_large(size, advice));
    }
    require_affordable(rules, &[])?;
    // The first tree holds all default play, and cannot be cut short.
    let seconds = budget.left().as_secs_f64().max(1.0);
    let most = (memory.get() as f64 / NODE_BYTES).min(NODES_A_SECOND * seconds).max(1e3);
    if Cost::estimate(rules, |_| false, most).nodes > most {
        let size =
            format!("default play alone has over {most:.1e} public nodes, too many for the limits");
        return Err(Error::too_large(size, advice));
    }
    let hands = (0..rules.players()).map(|player| rules.hands(player).count()).max().unwrap_or(0);
    // A few megabytes are within what any process needs.
    let working = ((WORKING_VECTORS * hands * size_of::<f64>()) as u64).saturating_sub(4 << 20);
    memory.get().checked_sub(working).map(Bytes::new).ok_or_else(|| {
        let needed = Bytes::new(working);
        let size = format!("the public tree needs {needed} for its {hands} hands, past the memory limit of {memory}");
        Error::too_large(size, advice)
    })
}

/// Each epoch copies the trees. The allocator gives large vectors back to the system, but smaller
/// ones leave holes in the heap, so the trees get less of a small limit.
fn tree_memory(limit: Bytes) -> f64 {
    let limit = limit.get() as f64;
    limit * (0.6 + 0.25 * (limit / Bytes::DEFAULT_LIMIT.get() as f64).min(1.0))
}

impl<'g> GrowEngine<'g> {
    /// Starts a run, or goes on with an `earlier` one.
    pub fn new(
        rules: &'g dyn Rules,
        options: &Options,
        locks: Locks,
        earlier: Option<GrowState>,
    ) -> Result<Self> {
        let tree_memory = tree_memory(require_fit(rules, &options.budget)?);
        let (mut known, payoffs, is_resumed) =
            (Known::new(rules), Payoffs::of_game(rules), earlier.is_some());
        let mut state = earlier.unwrap_or_else(|| GrowState {
            round: Arc::new(Round::new(rules, options.seed)),
            iterations: 0,
            graph_bytes: 0,
        });
        let round = Arc::make_mut(&mut state.round);
        round.learner.policy.shares &= locks.root().is_none();
        known.graph.locks = locks;
        if is_resumed
            && !(round.learner.attach(known.setting(&payoffs, Some(&rules)))
                && round.has_strategies_of(rules))
        {
            return Err(foreign());
        }
        let (target, checks, is_unverified, bounds) =
            (options.target(), Checks::default(), is_resumed, None);
        Ok(Self {
            rules,
            known,
            payoffs,
            state,
            tree_memory,
            target,
            checks,
            is_unverified,
            is_resumed,
            bounds,
            is_confirmed: false,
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
            self.figures(strategies, budget)
        })
    }

    fn is_locked(&self) -> bool {
        self.known.graph.locks.root().is_some()
    }

    fn figures(&self, strategies: &Strategies, budget: &Budget) -> Result<Evaluation> {
        match self.is_locked() {
            true => evaluate_locked(self.rules, strategies, &self.known.graph.locks, budget),
            false => evaluate_stored(self.rules, strategies, budget),
        }
    }

    fn raw_strategies(&self, iterate: Iterate) -> Strategies {
        let (round, setting) =
            (&self.state.round, self.known.setting(&self.payoffs, Some(&self.rules)));
        parallel::map(0..self.rules.players(), |player| {
            Arc::new(round.strategy(setting, player, iterate))
        })
    }

    fn work(&self) -> usize {
        self.state.round.learner.work()
    }

    /// Replaces the figures of a file by true ones, unless they differ by rounding alone.
    fn verify(&mut self, budget: &Budget) -> Result<()> {
        let found = self.payoffs.best_responses(&self.evaluate(budget)?);
        let stored = &mut Arc::make_mut(&mut self.state.round).best_responses;
        for (stored, found) in stored.iter_mut().zip(found) {
            if (found - *stored).abs() > 10.0 * ROUNDING && self.state.iterations > 0 {
                *stored = found;
            }
        }
        self.is_unverified = false;
        Ok(())
    }

    pub fn state(&self) -> GrowState {
        self.state.clone()
    }

    pub fn into_state(self) -> GrowState {
        self.state
    }
}

impl<G: Game> Engine<G> for GrowEngine<'_> {
    fn iterations(&self) -> u64 {
        self.state.iterations
    }

    fn start_from(&mut self, start: &Start<G>, budget: &Budget) -> Result<()> {
        let strategies = start.public_strategies(budget)?;
        let best_responses = self.payoffs.best_responses(&start.evaluate(&strategies, budget)?);
        Arc::make_mut(&mut self.state.round).strategies = strategies;
        let setting = self.known.setting(&self.payoffs, Some(&self.rules));
        Arc::make_mut(&mut self.state.round).start_from(setting, best_responses);
        if self.is_locked() {
            Arc::make_mut(&mut self.state.round).forget_best();
        }
        Ok(())
    }

    fn advance(&mut self, most: u64, budget: &Budget) -> Result<Option<f64>> {
        if self.is_unverified {
            self.verify(budget)?;
        }
        let GrowState { round, iterations, graph_bytes } = &mut self.state;
        let (round, Payoffs { offset, scale, .. }) = (Arc::make_mut(round), &self.payoffs);
        let count =
            iterations_for(round.learner.work()).min(most).min(round.learner.epoch_length());
        *graph_bytes = self.known.graph.bytes.load(Relaxed).max(*graph_bytes);
        let room = self.tree_memory / (round.learner.bytes()[1] + *graph_bytes) as f64 - 1.0;
        *iterations += count;
        let setting = self.known.setting(&self.payoffs, Some(&self.rules));
        if !round.run(setting, count, room, budget)? {
            return Ok(None);
        }
        let slack = ROUNDING * self.rules.players() as f64;
        let nash_conv = scale * (round.nash_conv() + slack);
        if let (&[first, second], true) =
            (&round.best_responses[..], setting.is_duel() && setting.graph.locks.root().is_none())
        {
            let ends = [-second - ROUNDING, first + ROUNDING];
            self.bounds = Some(ends.map(|end| offset + scale * end).into());
        }
        self.is_confirmed = false;
        if nash_conv <= self.target + 2.0 * scale * slack || self.checks.is_due(self.work()) {
            let evaluation = self.evaluate(budget)?;
            if evaluation.nash_conv() <= self.target || nash_conv <= self.target {
                (self.bounds, self.is_confirmed) = (evaluation.bounds(), true);
                return Ok(Some(evaluation.nash_conv()));
            }
        }
        Ok(Some(nash_conv))
    }

    fn iterates(&self) -> Option<&dyn Iterates<G>> {
        Some(self)
    }

    fn can_resume(&self) -> bool {
        !self.is_locked()
    }

    fn bounds(&self) -> Option<Bounds> {
        self.bounds
    }

    fn is_confirmed(&self) -> bool {
        self.is_confirmed
    }

    fn time_to_finish(&self) -> Duration {
        self.checks.expected_time(self.work())
    }

    fn outcome(&self, budget: &Budget) -> Result<Outcome<G>> {
        let (strategies, evaluation) = self.checks.best(self.evaluate(budget))?.unzip();
        let strategies = strategies.unwrap_or_else(|| self.state.round.strategies.clone());
        let locks = locks::variant(self.known.graph.locks.count());
        let variant = [Some(super::VARIANT.into()), locks].into_iter().flatten().join("; ");
        let memory_limited = self.state.round.learner.policy.was_limited;
        Ok(Outcome { memory_limited, ..Outcome::on_public_tree(strategies, evaluation, &variant) })
    }
}

impl<G: Game> Iterates<G> for GrowEngine<'_> {
    fn profile(&self, iterate: Iterate) -> Result<Profile<G>> {
        Ok(Profile { parts: self.raw_strategies(iterate).into_iter().map(Part::Public).collect() })
    }

    fn evaluate(&self, iterate: Iterate, budget: &Budget) -> Result<Evaluation> {
        self.figures(&self.raw_strategies(iterate), budget)
    }

    fn regrets(&self, _player: usize, _view: &G::View) -> Option<&[f64]> {
        None
    }
}
