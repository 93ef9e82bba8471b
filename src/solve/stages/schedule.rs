//! The rounds of a match: which scores share one, and which round gets the next epoch.
//!
//! Every round keeps its tree for the whole run. A *pass* goes from the last scores to the first,
//! in batches of levels. It gives each score of a batch the values of its next scores as payoffs,
//! and then runs one epoch of the rounds where that promises most for its cost.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::kinds::Kinds;
use super::remote::{Answer, Order, Remote};
use super::shared::{SAME_STAKES, Shared, Table};
use super::stakes::Stakes;
use crate::game::stages::{Plan, PlannedRound};
use crate::solve::grow::iterations_for;
use crate::strategy::StagedStrategy;
use crate::{Budget, Result, parallel};

/// The most rounds that run side by side. More keeps the threads busy, but uses the caches less well.
const MOST_RUNNING: usize = 16;
/// The part of the memory for what running rounds need, and again for those that go to an executor
/// before their turn. More keeps more threads and workers busy.
const RUNNING_SHARE: f64 = 0.05;
/// A round gets an epoch if it promises this share of the mean gain for its work. Less makes fewer
/// passes, but spends more on rounds that matter little.
const DUE_SHARE: f64 = 0.9;
/// Scores share a round while their payoffs differ by less than this times its NashConv, counted as
/// a quarter at most. More solves fewer rounds, but each fits its scores less well.
const SHARED_DISTANCE: f64 = 2.0;
/// The share of a score's weight that follows all outcomes alike. More guards against a player who
/// steers to badly solved scores, at the cost of the likely ones.
const STEERED_SHARE: f64 = 0.1;

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Schedule {
    seed: u64,
    pub iterations: u64,
    rounds: Vec<Shared>,
    /// For each score, the index of its round.
    round_of: Vec<Option<usize>>,
    /// For each score, each player's value, and how much the score counts.
    values: Vec<Vec<f64>>,
    weights: Vec<f64>,
    /// The levels of the present batch.
    batch: Range<usize>,
    /// Its rounds that wait for their epoch, and those that are in it.
    waiting: Vec<usize>,
    running: Vec<usize>,
    has_room: bool,
    /// The most memory that the graphs have taken. A resumed run has read less of them.
    graph_bytes: usize,
    /// The weighted NashConv for each unit of work, as of the last pass. A round above it is due.
    price: f64,
}

/// What a run needs of the game.
#[derive(Clone, Copy)]
pub struct Match<'a, 'b> {
    pub plan: &'b Plan,
    pub kinds: &'b Kinds<'a>,
}

impl<'b> Match<'_, 'b> {
    fn round(self, score: usize) -> &'b PlannedRound {
        self.plan.rounds[score].as_ref().expect("an owner has a round")
    }
}

impl Schedule {
    pub fn new(plan: &Plan, seed: u64) -> Self {
        Self {
            seed,
            iterations: 0,
            rounds: Vec::new(),
            round_of: vec![None; plan.scores.len()],
            values: plan.payoffs.clone(),
            weights: vec![0.0; plan.scores.len()],
            batch: 0..0,
            waiting: Vec::new(),
            running: Vec::new(),
            has_room: true,
            graph_bytes: 0,
            price: 0.0,
        }
    }

    /// Gives each score the round that `strategy` has for it.
    pub fn start_from(&mut self, plan: &Plan, strategy: &StagedStrategy) {
        let mut known = FxHashMap::default();
        for (score, planned) in (0..plan.levels.len()).flat_map(|level| plan.level(level)) {
            let seats = (0..planned.seats.len())
                .map(|seat| strategy.get(plan.scores[score], seat).cloned());
            let Some(seats) = seats.collect::<Option<Vec<_>>>() else { continue };
            let key = (planned.kind, seats.iter().map(Arc::as_ptr).collect::<Vec<_>>());
            self.round_of[score] = Some(*known.entry(key).or_insert_with(|| {
                self.rounds.push(Shared::new(score, Stakes::new(planned, &self.values).0, seats));
                self.rounds.len() - 1
            }));
        }
    }

    /// The part of it that can be saved.
    pub fn without_workers(mut self) -> Self {
        self.rounds.iter_mut().for_each(Shared::leave_worker);
        self
    }

    /// Checks that a schedule from a file can go on.
    pub fn fits(&self, Match { plan, kinds }: Match) -> bool {
        let planned = |score: usize| plan.rounds.get(score)?.as_ref();
        let kind = |score: usize| planned(score).map(|planned| planned.kind);
        let round_fits =
            |shared: &Shared| planned(shared.owner).is_some_and(|own| shared.fits(own, kinds));
        let is_assigned = |(score, round): (usize, &Option<usize>)| {
            round.is_none_or(|round| {
                self.rounds.get(round).is_some_and(|r| kind(r.owner) == kind(score))
            })
        };
        let has_values = |(own, paid): (&Vec<f64>, &Vec<f64>)| {
            own.len() == paid.len() && own.iter().all(|value| value.abs() < 1e300)
        };
        [self.round_of.len(), self.values.len(), self.weights.len()] == [plan.scores.len(); 3]
            && self.batch.end <= plan.levels.len()
            && self.values.iter().zip(&plan.payoffs).all(has_values)
            && self.waiting.iter().chain(&self.running).all(|&round| round < self.rounds.len())
            && self.round_of.iter().enumerate().all(is_assigned)
            && parallel::map(&self.rounds, round_fits).into_iter().all(|fits| fits)
    }

    /// Makes these rounds ready to run.
    fn prepare<'a>(
        &mut self,
        game: Match<'a, '_>,
        rounds: &[usize],
        budget: &Budget,
    ) -> Result<Vec<Table<'a>>> {
        let seed = self.seed;
        let prepare = |shared: &mut Shared| {
            shared.prepare(game.round(shared.owner), game.kinds, seed, budget)
        };
        parallel::all(parallel::map(picked(&mut self.rounds, rounds), prepare))
    }

    /// Runs at most `most` iterations, each of which is one of every running round. `tables` are
    /// those of the running rounds, or none. Returns whether a pass has ended.
    pub fn run<'a>(
        &mut self,
        game: Match<'a, '_>,
        tables: &mut Vec<Table<'a>>,
        most: u64,
        budget: &Budget,
    ) -> Result<bool> {
        if self.ends_pass(game) {
            return Ok(true);
        } else if tables.len() != self.running.len() {
            *tables = self.prepare(game, &self.running.clone(), budget)?;
        }
        let running = || self.running.iter().map(|&round| &self.rounds[round].round.learner);
        let (work, longest) =
            (running().map(|own| own.work()).sum(), running().map(|own| own.epoch_length()).max());
        let (count, has_room) =
            (iterations_for(work).min(most).min(longest.unwrap_or(1)), self.has_room);
        let jobs = picked(&mut self.rounds, &self.running).into_iter().zip(&*tables);
        let ended = parallel::map(jobs, |(shared, table)| {
            let count = count.min(shared.round.learner.epoch_length());
            shared.add_work(count);
            let chances = table.run(Arc::make_mut(&mut shared.round), count, has_room, budget)?;
            Ok(chances.map(|chances| shared.chances = chances).is_some())
        });
        let goes_on = || ended.iter().map(|ended| !matches!(ended, Ok(true)));
        let (mut rounds, mut places) = (goes_on(), goes_on());
        self.running.retain(|_| rounds.next() == Some(true));
        tables.retain(|_| places.next() == Some(true));
        self.iterations += count;
        parallel::all(ended).map(|_| false)
    }

    /// The same by an executor, with the same result. A job is a whole epoch if `most` allows.
    pub fn run_on(
        &mut self,
        remote: &mut Remote,
        game: Match,
        most: u64,
        budget: &Budget,
    ) -> Result<bool> {
        if self.ends_pass(game) {
            return Ok(true);
        }
        let running = self.running.clone();
        let tables = self.prepare(game, &running, budget)?;
        let orders: Vec<Order> =
            running.iter().map(|&round| self.order(round, &self.rounds[round], most)).collect();
        let count = orders.iter().map(|order| order.iterations).max().unwrap_or(1);
        if orders.iter().any(|order| !remote.answers.contains_key(order)) {
            // These go out before their turn, so only copies of them may change.
            let next = if count < most { self.next_rounds(game, remote) } else { Vec::new() };
            let early = parallel::all(parallel::map(next, |round| {
                let mut copy = self.rounds[round].clone();
                let table = copy.prepare(game.round(copy.owner), game.kinds, self.seed, budget)?;
                Ok((self.order(round, &copy, u64::MAX), copy, table))
            }))?;
            let due = (orders.iter().zip(tables))
                .map(|(&order, table)| (order, self.rounds[order.round].clone(), table));
            let missing = due.chain(early).filter(|task| !remote.answers.contains_key(&task.0));
            remote.fetch(&missing.collect::<Vec<_>>(), budget)?;
        }
        self.running.clear();
        for order in orders {
            let Answer { round, away, chances } =
                remote.answers.remove(&order).expect("it has been fetched");
            let shared = &mut self.rounds[order.round];
            shared.add_work(order.iterations);
            shared.replace(round, away);
            match chances {
                Some(chances) => shared.chances = chances,
                None => self.running.push(order.round),
            }
        }
        remote.answers.retain(|order, _| !running.contains(&order.round));
        self.iterations += count;
        Ok(false)
    }

    fn order(&self, round: usize, shared: &Shared, most: u64) -> Order {
        Order { round, iterations: shared.load().epoch_length.min(most), has_room: self.has_room }
    }

    /// The waiting rounds that will run next, and have no answer yet. They go out early, because a
    /// cluster has more cores than there are running rounds.
    fn next_rounds(&self, game: Match, remote: &Remote) -> Vec<usize> {
        let share = if remote.keeps_rounds() { f64::INFINITY } else { RUNNING_SHARE };
        let mut room = share * game.kinds.memory;
        let fits = |&&round: &&usize| {
            // Even a round with no tree has its graph.
            room -= (self.rounds[round].resting_bytes() + (1 << 18)) as f64;
            room > 0.0
        };
        let is_missing = |&round: &usize| {
            !remote.answers.contains_key(&self.order(round, &self.rounds[round], u64::MAX))
        };
        self.waiting.iter().rev().take_while(fits).copied().filter(is_missing).collect()
    }

    /// Goes on until some rounds are running, or the pass ends. Returns whether it has.
    fn ends_pass(&mut self, game: Match) -> bool {
        while self.running.is_empty() {
            if !self.waiting.is_empty() {
                self.start_rounds(game);
                continue;
            }
            self.batch.clone().for_each(|level| self.value(game.plan, level));
            if self.batch.end == game.plan.levels.len() {
                self.batch = 0..0;
                self.weigh(game.plan);
                return true;
            }
            self.begin_batch(game);
        }
        false
    }

    /// Starts some of the waiting rounds. Each needs more memory while it runs.
    fn start_rounds(&mut self, game: Match) {
        let mut extra = 0;
        while self.running.len() < MOST_RUNNING
            && (extra as f64) < RUNNING_SHARE * game.kinds.memory
            && let Some(round) = self.waiting.pop()
        {
            let [resting, running] = self.rounds[round].load().bytes;
            extra += running - resting;
            self.running.push(round);
        }
        self.graph_bytes = self.graph_bytes.max(game.kinds.bytes());
        self.has_room = self.has_room_for(extra, game);
    }

    fn has_room_for(&self, bytes: usize, game: Match) -> bool {
        let resting: usize = self.rounds.iter().map(Shared::resting_bytes).sum();
        // The rest is for the last growth, and for the exact evaluation.
        ((resting + bytes + self.graph_bytes) as f64) < 0.8 * game.kinds.memory
    }

    /// Values the scores of a level by how their rounds are played now.
    fn value(&mut self, plan: &Plan, level: usize) {
        for (score, planned) in plan.level(level) {
            let Some(round) = self.round_of[score] else { continue };
            for player in 0..self.values[score].len() {
                let chances = &self.rounds[round].chances;
                self.values[score][player] = planned.expectation(&self.values, player, chances);
            }
        }
    }

    /// Two players have few rounds, which converge sooner level by level. With more players the
    /// whole pass is one batch, so that a cluster has enough jobs.
    fn begin_batch(&mut self, game: Match) {
        let (first, is_duel) = (self.batch.end, self.values.iter().all(|own| own.len() == 2));
        self.batch = first..if is_duel { first + 1 } else { game.plan.levels.len() };
        for level in self.batch.clone() {
            self.enlist(game, level);
            self.value(game.plan, level);
        }
        // The largest start first, so that the threads end together.
        self.waiting.sort_by_cached_key(|&round| self.rounds[round].load().work);
    }

    /// Gives the scores of a level their payoffs and rounds, and lets those wait that are due.
    fn enlist(&mut self, game: Match, level: usize) {
        let level: Vec<(usize, Stakes)> = (game.plan.level(level))
            .map(|(score, planned)| (score, Stakes::new(planned, &self.values).0))
            .collect();
        let owner = |own: &Self, score: usize| {
            own.round_of[score].filter(|&r| own.rounds[r].owner == score)
        };
        for (score, stakes) in &level {
            if let Some(round) = owner(self, *score) {
                self.rounds[round].restake(stakes);
            }
        }
        for (score, stakes) in &level {
            self.assign(game, *score, stakes);
            let is_due = |&round: &usize| {
                let Shared { weight, round, work, .. } = &self.rounds[round];
                weight * round.nash_conv() >= DUE_SHARE * self.price * work
            };
            self.waiting.extend(owner(self, *score).filter(is_due));
        }
    }

    /// Finds a round for `score`. If none has payoffs close enough, it copies the closest.
    fn assign(&mut self, game: Match, score: usize, stakes: &Stakes) {
        let kind = |score: usize| game.plan.rounds[score].as_ref().map(|planned| planned.kind);
        // In the first pass the payoffs are too rough to tell scores apart.
        let is_new = self.round_of[score].is_none();
        let serves = |shared: &Shared| {
            let tolerance = (SHARED_DISTANCE * shared.round.nash_conv().min(0.25)).max(SAME_STAKES);
            is_new || shared.stakes.distance(stakes) <= tolerance
        };
        if self.round_of[score].is_some_and(|round| serves(&self.rounds[round])) {
            return;
        }
        let level = |score: usize| game.kinds.level_of[score];
        let alike = (self.rounds.iter().enumerate()).filter(|(_, shared)| {
            kind(shared.owner) == kind(score) && level(shared.owner) <= level(score)
        });
        let closest = alike
            .min_by(|a, b| a.1.stakes.distance(stakes).total_cmp(&b.1.stakes.distance(stakes)));
        let mut shared = match closest {
            Some((round, shared))
                if serves(shared) || !self.has_room_for(shared.resting_bytes(), game) =>
            {
                return self.round_of[score] = Some(round);
            }
            Some((_, shared)) => shared.copy_for(score, self.weights[score]),
            None => Shared::new(score, stakes.clone(), Vec::new()),
        };
        shared.restake(stakes);
        self.round_of[score] = Some(self.rounds.len());
        self.rounds.push(shared);
    }

    /// Weighs each score by its stakes and its reach. A player who deviates can steer play, so
    /// every outcome is given some chance.
    fn weigh(&mut self, plan: &Plan) {
        let reach = plan.reach(|score, outcome| {
            let Some(round) = self.round_of[score] else { return 0.0 };
            let (chances, steered) = (&self.rounds[round].chances, STEERED_SHARE);
            (1.0 - steered) * chances[outcome] + steered / chances.len() as f64
        });
        self.rounds.iter_mut().for_each(|shared| shared.weight = 0.0);
        for (score, planned) in plan.forwards() {
            self.weights[score] = reach[score] * Stakes::new(planned, &self.values).1;
            if let Some(round) = self.round_of[score] {
                self.rounds[round].weight += self.weights[score];
            }
        }
        self.price = (self.nash_conv_guess() / self.work()).max(0.0);
    }

    /// The weighted sum of the rounds' NashConv, which is roughly that of the match.
    pub fn nash_conv_guess(&self) -> f64 {
        self.rounds.iter().map(|shared| shared.weight * shared.round.nash_conv()).sum()
    }

    pub fn work(&self) -> f64 {
        self.rounds.iter().map(|shared| shared.work).sum()
    }

    /// The work of one iteration of every round.
    pub fn size(&self) -> usize {
        self.rounds.iter().map(|shared| shared.load().work).sum()
    }

    pub fn was_limited(&self) -> bool {
        self.rounds.iter().any(|shared| shared.load().was_limited)
    }

    /// The best strategies of each round. A score whose round has not run gets the default actions.
    pub fn strategy(&self, Match { plan, kinds }: Match) -> StagedStrategy {
        let (mut strategy, mut known) = (StagedStrategy::default(), FxHashMap::default());
        for (score, planned) in plan.forwards() {
            let round = self.round_of[score]
                .filter(|&round| !self.rounds[round].round.strategies.is_empty());
            let (seats, kind) = (planned.seats.len(), kinds.has_choices.then_some(planned.kind));
            let stored = *known.entry(round.ok_or((seats, kind))).or_insert_with(|| {
                strategy.add_round(match (round, kind) {
                    (Some(round), _) => self.rounds[round].round.strategies.clone(),
                    (None, Some(_)) => StagedStrategy::defaults(&*planned.unpaid(kinds.stages)),
                    (None, None) => vec![Arc::default(); seats],
                })
            });
            strategy.assign(plan.scores[score], stored);
        }
        strategy
    }
}

/// The entries with these `indices`, in that order.
fn picked<'a>(all: &'a mut [Shared], indices: &[usize]) -> Vec<&'a mut Shared> {
    let places: FxHashMap<usize, usize> = indices.iter().copied().zip(0..).collect();
    let found =
        all.iter_mut().enumerate().filter_map(|(index, one)| Some((places.get(&index)?, one)));
    found.collect::<BTreeMap<_, _>>().into_values().collect()
}
