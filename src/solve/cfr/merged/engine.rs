//! A run on the graph: iterations, checks, growth and restarts.

use std::cell::{Cell, RefCell};
use std::ops::Range;
use std::sync::Arc;
use std::time::{Duration, Instant};

use serde::{Deserialize, Serialize};

use super::export::strategies;
use super::graph::Graph;
use super::hands::HandChoice;
use super::pass::Pass;
use super::policy::{Decision, Iterate, Policy, Sets};
use super::response::{self, Candidate};
use crate::eval::public as eval;
use crate::game::public::Rules;
use crate::limits::unless_stopped;
use crate::solve::cfr::random_weights;
use crate::solve::engine::{Engine, Outcome};
use crate::solve::general_sum::path::{Path, Position};
use crate::solve::rules::UpdateRule;
use crate::solve::rules::predictive::Predictive;
use crate::solve::tuning::flat::{ATTEMPT_GROWTH, CHECK_SHARE};
use crate::solve::tuning::merged::GROWTH_THRESHOLD;
use crate::solve::tuning::merged::SLOW_CHECK_SHARE;
use crate::solve::tuning::merged::*;
use crate::solve::warm::Start;
use crate::strategy::{Part, PublicStrategy};
use crate::{Bounds, Budget, Error, Evaluation, Game, Profile, Result, Turn};

/// A difference in NashConv up to this share of the payoffs may be due to rounding.
const ROUNDING: f64 = 1e-7;

type Strategies = Vec<Arc<PublicStrategy>>;

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct MergedState {
    policy: Policy,
    seed: u64,
    iterations: u64,
    /// The iterations since the last growth or restart, and that number at the last check.
    age: u64,
    checked_age: u64,
    restarts: u32,
    /// The age and the NashConv when that last fell markedly.
    progress: (u64, f64),
    /// While it is followed, its steps take the place of CFR's iterations.
    path: Option<Position>,
    /// Whether the graph has outgrown the memory.
    is_full: bool,
    best: Option<(Strategies, f64)>,
}

impl MergedState {
    pub fn new(rules: &dyn Rules, seed: u64) -> Self {
        let mut policy = Policy::new(rules);
        if seed != 0 {
            policy.restart(random_weights(seed, 0));
        }
        Self {
            policy,
            seed,
            iterations: 0,
            age: 0,
            checked_age: 0,
            restarts: 0,
            progress: (0, f64::MAX),
            path: None,
            is_full: false,
            best: None,
        }
    }

    fn is_check_due(&self) -> bool {
        self.age - self.checked_age >= MIN_CHECK_INTERVAL.max(self.checked_age / CHECK_SHARE)
    }

    fn begin_afresh(&mut self) {
        self.policy.forget_average();
        self.path = None;
        (self.age, self.checked_age, self.progress) = (0, 0, (0, f64::MAX));
    }

    /// With three or more players CFR may cycle, and then the remedies take turns: the logit path,
    /// and a random start.
    fn restart_if_stalled(&mut self, nash_conv: f64) {
        let (age, least) = self.progress;
        let patience = FIRST_PATIENCE * ATTEMPT_GROWTH.powf(self.restarts.into());
        if let Some(path) = &self.path {
            if has_ended(path) {
                self.begin_afresh();
            }
        } else if nash_conv < PROGRESS * least {
            self.progress = (self.age, nash_conv);
        } else if self.age as f64 > 2.0 * age as f64 + patience {
            self.restarts = self.restarts.saturating_add(1);
            self.policy.restart(random_weights(self.seed, self.restarts.into()));
            self.begin_afresh();
            let hands = self.policy.chosen_hands();
            if self.restarts % 2 == 1 && (1..=MAX_LOGIT_HANDS).contains(&hands) {
                self.path =
                    Some(Position::uniform(self.policy.choice_ranges().iter().map(Range::len)));
            }
        }
    }
}

fn has_ended(path: &Position) -> bool {
    path.is_lost() || path.steps >= MAX_LOGIT_STEPS || path.precision() >= MAX_PRECISION
}

pub(crate) struct MergedEngine<'g> {
    rules: &'g dyn Rules,
    state: MergedState,
    graph: Graph<'g>,
    pass: Pass,
    /// Whether the NashConv of the best strategies is still that from a file.
    is_unverified: bool,
    /// The last strategies that were evaluated.
    evaluated: RefCell<Option<(Strategies, Evaluation)>>,
    evaluated_at: Cell<Instant>,
    /// How long that evaluation took.
    evaluated_in: Cell<Duration>,
}

impl<'g> MergedEngine<'g> {
    /// The error is `TooLarge` if the game's graph does not suit this method.
    pub fn new(rules: &'g dyn Rules, state: MergedState, budget: &Budget) -> Result<Self> {
        let best = state.best.as_ref().map(|(best, _)| best);
        if !state.policy.fits(rules)
            || best.is_some_and(|best| best.len() != rules.players())
            || !(state.checked_age..u64::MAX / 2).contains(&state.age)
            || state.path.as_ref().is_some_and(|path| !path.fits(state.policy.chosen_hands()))
            || state.iterations > u64::MAX / 2
        {
            return Err(Error::strategy("the saved run does not fit the game"));
        }
        for (player, strategy) in best.into_iter().flatten().enumerate() {
            strategy.validate(rules, player)?;
        }
        let graph = Graph::new(rules, &state.policy, budget)?;
        Ok(Self {
            rules,
            is_unverified: best.is_some(),
            state,
            pass: Pass::new(&graph),
            graph,
            evaluated: RefCell::new(None),
            evaluated_at: Cell::new(Instant::now()),
            evaluated_in: Cell::default(),
        })
    }

    pub fn state(&self) -> MergedState {
        self.state.clone()
    }

    pub fn into_state(self) -> MergedState {
        self.state
    }

    fn iterate(&mut self, budget: &Budget) -> Result<()> {
        let Self { rules, state, graph, pass, .. } = self;
        match &mut state.path {
            None => {
                pass.run(*rules, graph, &state.policy, Sets::current);
                pass.update(graph, &mut state.policy, Predictive.weight(state.age + 1));
            }
            Some(path) if has_ended(path) => {}
            Some(path) => {
                let choice = HandChoice::new(*rules, graph, &state.policy, pass);
                let mut further = Path::resumed(&choice, path.clone());
                further.advance(MAX_PRECISION, budget)?;
                *path = further.at;
                state.policy.choose(&choice.mix(path.logs()));
            }
        }
        (state.iterations, state.age) = (state.iterations + 1, state.age + 1);
        Ok(())
    }

    /// Runs a pass for `iterate`, and gives its NashConv within the graph.
    fn measure(&mut self, iterate: Iterate) -> f64 {
        self.pass.run(self.rules, &self.graph, &self.state.policy, |sets| sets.rounded(iterate));
        response::restricted_nash_conv(self.rules, &self.graph, &self.pass)
    }

    /// Measures the better of the last and the average strategies, and grows the graph if that is
    /// what holds them back. Gives the least NashConv so far. An error leaves the state as it was.
    fn check(&mut self, budget: &Budget) -> Result<f64> {
        let average = self.measure(Iterate::Average);
        let (iterate, restricted) = match self.measure(Iterate::Last) {
            last if last <= average => (Iterate::Last, last),
            _ => (Iterate::Average, self.measure(Iterate::Average)),
        };
        let (nash_conv, candidates) =
            response::nash_conv(self.rules, &self.graph, &self.pass, budget)?;
        let best = self.state.best.clone().filter(|(_, least)| *least <= nash_conv);
        let best = best
            .unwrap_or_else(|| (strategies(&self.graph, &self.state.policy, iterate), nash_conv));
        let grows = nash_conv - restricted > GROWTH_THRESHOLD * restricted + LEAST_GAIN;
        if grows && !self.state.is_full && self.grow(candidates, budget)? {
            self.state.begin_afresh();
        } else {
            self.state.checked_age = self.state.age;
            self.state.restart_if_stalled(nash_conv);
        }
        Ok(self.state.best.insert(best).1)
    }

    /// Allows the best candidates, as far as there is room. Returns whether there was any.
    fn grow(&mut self, mut candidates: Vec<Candidate>, budget: &Budget) -> Result<bool> {
        candidates.sort_by(|a, b| b.score.total_cmp(&a.score));
        let least = candidates.first().map_or(0.0, |first| LEAST_SCORE * first.score);
        let worthy = candidates.partition_point(|candidate| candidate.score >= least);
        let mut count = worthy.min(1 + QUOTA * self.state.policy.decisions.len());
        while count > 0 {
            let policy = self.policy_with(&candidates[..count]);
            match Graph::new(self.rules, &policy, budget) {
                Err(Error::TooLarge { .. }) => count /= 4,
                graph => {
                    self.graph = graph?;
                    (self.pass, self.state.policy) = (Pass::new(&self.graph), policy);
                    return Ok(true);
                }
            }
        }
        self.state.is_full = worthy > 0;
        Ok(false)
    }

    /// Allows all that `strategies` do at the nodes that it thereby comes to, and plays as they do.
    fn take_up(&mut self, strategies: &Strategies, regret: f64, budget: &Budget) -> Result<()> {
        for (choice, own) in self.state.policy.choices.iter_mut().zip(strategies) {
            choice
                .iter_mut()
                .for_each(|choice| *choice = Sets::playing(1, own.choice.clone(), regret));
        }
        loop {
            let mut policy = self.state.policy.clone();
            for (index, node) in
                self.graph.nodes.iter().enumerate().filter(|(_, node)| node.decision.is_none())
            {
                let Turn::Player(mover) = node.turn else { continue };
                let (own, path) = (&strategies[mover], self.graph.path(index));
                let spot = path.iter().fold(own.root(), |spot, &action| own.child(spot, action));
                let Some((edges, weights)) = own.node(spot) else { continue };
                let actions: Vec<_> = edges.iter().map(|edge| edge.action).collect();
                if !actions
                    .iter()
                    .eq(self.graph.edges[node.edges.clone()].iter().map(|edge| &edge.action))
                {
                    let weights = weights.iter().map(|&weight| weight.into()).collect();
                    let sets = Sets::playing(self.graph.hands[mover], weights, 0.0);
                    policy.decisions.push(Decision { path, actions, sets });
                }
            }
            if policy.decisions.len() == self.state.policy.decisions.len() {
                return Ok(());
            }
            match Graph::new(self.rules, &policy, budget) {
                Err(Error::TooLarge { .. }) => return Ok(()),
                graph => self.graph = graph?,
            }
            (self.pass, self.state.policy) = (Pass::new(&self.graph), policy);
        }
    }

    fn policy_with(&self, candidates: &[Candidate]) -> Policy {
        let (mut policy, mut cursor) = (self.state.policy.clone(), self.rules.cursor());
        for &Candidate { node, action, .. } in candidates {
            let Turn::Player(mover) = self.graph.nodes[node].turn else { continue };
            let add = || {
                cursor.seek(&self.graph.path(node));
                policy.decisions.push(Decision::by_default(&mut *cursor, self.graph.hands[mover]));
                policy.decisions.len() - 1
            };
            let index = self.graph.nodes[node].decision.unwrap_or_else(add);
            policy.decisions[index].allow(action);
        }
        policy
    }

    fn best(&self) -> Strategies {
        match &self.state.best {
            Some((best, _)) => best.clone(),
            None => strategies(&self.graph, &self.state.policy, Iterate::Last),
        }
    }

    fn evaluate(
        &self,
        strategies: Strategies,
        budget: &Budget,
    ) -> Result<(Strategies, Evaluation)> {
        let is_same = |(known, _): &(Strategies, _)| Arc::ptr_eq(&known[0], &strategies[0]);
        if let Some(known) = self.evaluated.borrow().clone().filter(is_same) {
            return Ok(known);
        }
        let policies: Vec<_> = strategies.iter().map(|own| eval::Policy::Stored(own)).collect();
        let started = Instant::now();
        let evaluation = eval::evaluate(self.rules, &policies, budget)?;
        self.evaluated_in.set(started.elapsed());
        self.evaluated_at.set(Instant::now());
        Ok(self.evaluated.borrow_mut().insert((strategies, evaluation)).clone())
    }

    /// Replaces a false figure from a file. A true one stays, so that the run goes on bit for bit.
    fn verify(&mut self, budget: &Budget) -> Result<()> {
        let (_, found) = self.evaluate(self.best(), budget)?;
        let scale = found.best_response_values().iter().fold(1.0, |scale, x| x.abs().max(scale));
        let is_near = |figure: f64| (figure - found.nash_conv()).abs() <= ROUNDING * scale;
        if let Some((_, figure)) = self.state.best.as_mut().filter(|best| !is_near(best.1)) {
            *figure = found.nash_conv();
        }
        self.is_unverified = false;
        Ok(())
    }

    fn evaluation_time(&self) -> Duration {
        let matters =
            |cell: &&super::graph::Cell| self.pass.arrivals[cell.node as usize].matters_to(cell);
        let cells = self.graph.cells.iter().filter(matters).count();
        let work = cells * self.rules.players() / rayon::current_num_threads();
        Duration::from_nanos(work as u64 * EVALUATION_NANOS).max(self.evaluated_in.get())
    }
}

impl<G: Game> Engine<G> for MergedEngine<'_> {
    fn iterations(&self) -> u64 {
        self.state.iterations
    }

    fn start_from(&mut self, start: &Start<G>, budget: &Budget) -> Result<()> {
        let strategies = start.public_strategies(budget)?;
        let found = start.evaluate(&strategies, budget)?;
        let stake = found.values().iter().fold(0.0, |most, value| value.abs().max(most));
        self.take_up(&strategies, stake, budget)?;
        self.state.best = Some((strategies, found.nash_conv()));
        Ok(())
    }

    fn advance(&mut self, most: u64, budget: &Budget) -> Result<Option<f64>> {
        if self.is_unverified {
            self.verify(budget)?;
        }
        for _ in 0..most.min(1 + (BATCH_VALUES / self.graph.values) as u64) {
            if !self.state.is_check_due() {
                self.iterate(budget)?;
            }
        }
        if !self.state.is_check_due() {
            return Ok(None);
        }
        let nash_conv = self.check(budget)?;
        // After a stop there may be no time for an evaluation, so one is kept in hand.
        let interval = self.evaluation_time() * SLOW_CHECK_SHARE;
        if self.evaluated_at.get().elapsed() > interval.max(Duration::from_secs(1)) {
            unless_stopped(self.evaluate(self.best(), budget))?;
        }
        Ok(Some(nash_conv))
    }

    fn bounds(&self) -> Option<Bounds> {
        None
    }

    fn time_to_finish(&self) -> Duration {
        self.evaluation_time()
    }

    fn outcome(&self, budget: &Budget) -> Result<Outcome<G>> {
        let found = unless_stopped(self.evaluate(self.best(), budget))?;
        let (strategies, evaluation) = found.or_else(|| self.evaluated.borrow().clone()).unzip();
        let strategies = strategies.unwrap_or_else(|| self.best());
        let actions: usize = strategies.iter().map(|own| own.own_actions()).sum();
        let profile = Profile { parts: strategies.into_iter().map(Part::Public).collect() };
        let mut outcome = Outcome::new(profile, evaluation, crate::Algorithm::PcfrPlus);
        (outcome.public_edges, outcome.memory_limited) = (Some(actions as u64), self.state.is_full);
        Ok(outcome)
    }
}
