//! The rounds of a match: which scores share one, and which round gets the next epoch.
//!
//! Every round keeps its tree for the whole run. A *pass* goes from the last scores to the first.
//! It gives each score the values of its next scores as payoffs, and runs one epoch of the rounds
//! where that promises most for its cost.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::graph::{MAX_PLAYERS, Payoffs};
use super::iterations_for;
use super::job::{self, Job};
use super::kinds::{Kind, Kinds, Stakes};
use super::remote::{Order, Remote};
use super::round::Round;
use crate::game::stages::Plan;
use crate::solve::tuning::bidding as tuning;
use crate::strategy::StagedStrategy;
use crate::{Budget, Result, parallel};

/// Stakes that are closer than this differ by rounding alone.
const SAME_STAKES: f64 = 1e-9;

/// A round that scores with nearly the same payoffs share.
#[derive(Clone, Serialize, Deserialize)]
struct Shared {
    round: Arc<Round>,
    /// The index of the score whose payoffs it follows. No other score of it has a lower level.
    owner: usize,
    stakes: Stakes,
    /// The probability of each outcome.
    chances: Vec<f64>,
    /// About the nanoseconds that its epochs have taken.
    work: f64,
    /// How much its scaled NashConv counts in that of the match.
    weight: f64,
}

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
    /// The levels that this pass has begun.
    levels: usize,
    /// The rounds of the present level that wait for their epoch, and those that are in it.
    waiting: Vec<usize>,
    running: Vec<usize>,
    has_room: bool,
    /// The weighted NashConv for each unit of work, as of the last pass. A round above it is due.
    price: f64,
}

/// What a run needs of the game.
#[derive(Clone, Copy)]
pub struct Match<'a> {
    pub plan: &'a Plan,
    pub kinds: &'a Kinds,
    pub memory: f64,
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
            levels: 0,
            waiting: Vec::new(),
            running: Vec::new(),
            has_room: true,
            price: 0.0,
        }
    }

    /// Checks that a schedule from a file can go on.
    pub fn fits(&self, Match { plan, kinds, .. }: Match) -> bool {
        let kind = |score: usize| Some(plan.rounds.get(score)?.as_ref()?.kind);
        let round_fits = |shared: &Shared| {
            let Some(number) = kind(shared.owner) else { return false };
            let kind = kinds.get(number);
            (0.0..1e30).contains(&shared.work)
                && shared.stakes.fits(kind)
                && kind.takes(&shared.chances)
                && shared.round.fits(kinds.rules(number), &kind.graph)
        };
        let is_assigned = |(score, round): (usize, &Option<usize>)| {
            round.is_none_or(|round| {
                self.rounds.get(round).is_some_and(|r| kind(r.owner) == kind(score))
            })
        };
        let has_values = |(own, paid): (&Vec<f64>, &Vec<f64>)| {
            own.len() == paid.len() && own.iter().all(|value| value.abs() < 1e300)
        };
        [self.round_of.len(), self.values.len(), self.weights.len()] == [plan.scores.len(); 3]
            && self.levels <= plan.levels.len()
            && self.values.iter().zip(&plan.payoffs).all(has_values)
            && self.waiting.iter().chain(&self.running).all(|&round| round < self.rounds.len())
            && self.round_of.iter().enumerate().all(is_assigned)
            && parallel::map(&self.rounds, round_fits).into_iter().all(|fits| fits)
    }

    /// Runs at most `most` iterations, each of which is one of every running round. Returns whether
    /// a pass has ended.
    pub fn run(&mut self, game: Match, payoffs: &mut Vec<Payoffs>, most: u64) -> bool {
        if self.ends_pass(game) {
            return true;
        }
        let kind = |shared: &Shared| game.kinds.of_score(game.plan, shared.owner);
        let running = || self.running.iter().map(|&round| &self.rounds[round]);
        if payoffs.len() != self.running.len() {
            *payoffs = parallel::map(running(), |shared| kind(shared).payoffs(&shared.stakes));
        }
        let work = running().map(|shared| shared.round.learner.work(&kind(shared).graph)).sum();
        let longest = running().map(|shared| shared.round.learner.epoch_length()).max();
        let (count, has_room) =
            (iterations_for(work).min(most).min(longest.unwrap_or(1)), self.has_room);
        let mut jobs: Vec<(usize, &mut Shared)> = (self.rounds.iter_mut().enumerate())
            .filter_map(|(round, shared)| {
                Some((self.running.iter().position(|&r| r == round)?, shared))
            })
            .collect();
        jobs.sort_by_key(|&(place, _)| place);
        let ended = parallel::map(jobs, |(place, shared)| {
            let kind = kind(shared);
            let count = count.min(shared.round.learner.epoch_length());
            shared.add_work(kind, count);
            let round = Arc::make_mut(&mut shared.round);
            let chances = job::run(round, (kind, &payoffs[place]), count, has_room);
            chances.map(|chances| shared.chances = chances).is_some()
        });
        let mut places = ended.iter();
        self.running.retain(|_| places.next() == Some(&false));
        let mut places = ended.iter();
        payoffs.retain(|_| places.next() == Some(&false));
        self.iterations += count;
        false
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
        let orders: Vec<Order> =
            self.running.iter().map(|&round| self.order(round, most)).collect();
        let count = orders.iter().map(|order| order.iterations).max().unwrap_or(1);
        let mut missing = orders.clone();
        missing.retain(|order| !remote.answers.contains_key(order));
        if !missing.is_empty() {
            remote.answers.retain(|order, _| orders.contains(order));
            missing.extend(self.next_orders(game).filter(|_| count < most));
            remote.fetch(&missing, game.kinds, &|order| self.job(game, order), budget)?;
        }
        self.running.clear();
        for order in orders {
            let (round, chances) = remote.answers.remove(&order).expect("it has been fetched");
            let shared = &mut self.rounds[order.round];
            shared.add_work(game.kinds.of_score(game.plan, shared.owner), order.iterations);
            shared.round = Arc::new(round);
            match chances {
                Some(chances) => shared.chances = chances,
                None => self.running.push(order.round),
            }
        }
        self.iterations += count;
        Ok(false)
    }

    fn order(&self, round: usize, most: u64) -> Order {
        let iterations = self.rounds[round].round.learner.epoch_length().min(most);
        Order { round, iterations, has_room: self.has_room }
    }

    /// What the waiting rounds will be asked, unless the room runs out first. They go out early,
    /// because a cluster has more cores than there are running rounds.
    fn next_orders(&self, game: Match) -> impl Iterator<Item = Order> {
        let mut room = tuning::SENT_AHEAD_SHARE * game.memory;
        self.waiting.iter().rev().map_while(move |&round| {
            room -= self.rounds[round].round.learner.bytes()[0] as f64;
            (room > 0.0).then(|| self.order(round, u64::MAX))
        })
    }

    fn job(&self, game: Match, &Order { round, iterations, has_room }: &Order) -> (u64, Job) {
        let Shared { round, owner, stakes, .. } = &self.rounds[round];
        let number = game.plan.rounds[*owner].as_ref().expect("an owner has a round").kind;
        let (kind, stakes, round) = (game.kinds.get(number).clone(), stakes.clone(), round.clone());
        (number, Job { kind, stakes, round, iterations, has_room })
    }

    /// Goes on until some rounds are running, or the pass ends. Returns whether it has.
    fn ends_pass(&mut self, game: Match) -> bool {
        while self.running.is_empty() {
            if !self.waiting.is_empty() {
                self.start_rounds(game);
            } else if self.next_level(game) {
                return true;
            }
        }
        false
    }

    /// Starts some of the waiting rounds. Each needs more memory while it runs.
    fn start_rounds(&mut self, game: Match) {
        let mut extra = 0;
        while self.running.len() < tuning::MOST_RUNNING
            && (extra as f64) < tuning::RUNNING_SHARE * game.memory
            && let Some(round) = self.waiting.pop()
        {
            let [resting, running] = self.rounds[round].round.learner.bytes();
            extra += running - resting;
            self.running.push(round);
        }
        self.has_room = self.has_room_for(extra, game);
    }

    fn has_room_for(&self, bytes: usize, game: Match) -> bool {
        let resting: usize = self.rounds.iter().map(|shared| shared.round.learner.bytes()[0]).sum();
        ((resting + bytes) as f64) < tuning::MEMORY_SHARE * game.memory
    }

    /// Values the level that has had its epochs, and begins the next. Returns whether none is left.
    fn next_level(&mut self, game: Match) -> bool {
        let plan = game.plan;
        for (score, planned) in self.levels.checked_sub(1).into_iter().flat_map(|at| plan.level(at))
        {
            let Some(round) = self.round_of[score] else { continue };
            for player in 0..self.values[score].len() {
                let chances = &self.rounds[round].chances;
                self.values[score][player] = planned.expectation(&self.values, player, chances);
            }
        }
        if self.levels == plan.levels.len() {
            self.levels = 0;
            self.weigh(plan);
            return true;
        }
        let level: Vec<(usize, Stakes)> = (plan.level(self.levels))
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
            let is_due = |&round: &usize| self.rounds[round].is_due(self.price);
            self.waiting.extend(owner(self, *score).filter(is_due));
        }
        // The largest start first, so that the threads end together.
        self.waiting.sort_by_key(|&round| self.rounds[round].round.learner.rows());
        self.levels += 1;
        false
    }

    /// Finds a round for `score`. If none has payoffs close enough, it copies the closest.
    fn assign(&mut self, game: Match, score: usize, stakes: &Stakes) {
        let kind = |score: usize| game.plan.rounds[score].as_ref().map(|planned| planned.kind);
        // In the first pass the payoffs are too rough to tell scores apart.
        let is_new = self.round_of[score].is_none();
        let serves = |shared: &Shared| {
            let tolerance = tuning::SHARED_DISTANCE * shared.round.nash_conv();
            let tolerance = tolerance.clamp(SAME_STAKES, tuning::MOST_SHARED_DISTANCE);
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
                if serves(shared) || !self.has_room_for(shared.round.learner.bytes()[0], game) =>
            {
                return self.round_of[score] = Some(round);
            }
            Some((_, shared)) => {
                Shared { owner: score, weight: self.weights[score], ..shared.clone() }
            }
            None => {
                let kind = game.kinds.of_score(game.plan, score);
                Shared {
                    round: Arc::new(Round::new(&kind.graph, self.seed)),
                    owner: score,
                    stakes: stakes.clone(),
                    chances: vec![1.0 / kind.outcomes as f64; kind.outcomes],
                    work: 0.0,
                    weight: 0.0,
                }
            }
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
            let (chances, steered) = (&self.rounds[round].chances, tuning::STEERED_SHARE);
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
    pub fn size(&self, game: Match) -> usize {
        let graph = |shared: &Shared| &game.kinds.of_score(game.plan, shared.owner).graph;
        self.rounds.iter().map(|shared| shared.round.learner.work(graph(shared))).sum()
    }

    pub fn was_limited(&self) -> bool {
        self.rounds.iter().any(|shared| shared.round.learner.was_limited)
    }

    /// The best strategies of each round. A score that has no round yet gets the default actions.
    pub fn strategy(&self, plan: &Plan) -> StagedStrategy {
        let mut strategy = StagedStrategy::default();
        for shared in &self.rounds {
            strategy.add_round(shared.round.strategies.clone());
        }
        let mut defaults = [None; MAX_PLAYERS + 1];
        for (score, planned) in plan.forwards() {
            let seats = planned.seats.len();
            let round = self.round_of[score].unwrap_or_else(|| {
                *defaults[seats]
                    .get_or_insert_with(|| strategy.add_round(vec![Arc::default(); seats]))
            });
            strategy.assign(plan.scores[score], round);
        }
        strategy
    }
}

impl Shared {
    fn add_work(&mut self, kind: &Kind, iterations: u64) {
        self.work += (self.round.learner.work(&kind.graph) as u64 * iterations) as f64;
    }

    fn is_due(&self, price: f64) -> bool {
        self.weight * self.round.nash_conv() >= tuning::DUE_SHARE * price * self.work
    }

    /// Takes new payoffs. A best response can have gained as much as they have changed.
    fn restake(&mut self, stakes: &Stakes) {
        if self.stakes.distance(stakes) > SAME_STAKES {
            let round = Arc::make_mut(&mut self.round);
            let changes = self.stakes.changes(stakes);
            round.best_responses.iter_mut().zip(changes).for_each(|(best, change)| *best += change);
            self.stakes = stakes.clone();
        }
    }
}
