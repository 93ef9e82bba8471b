//! The passes of a run.
//!
//! A pass goes from the last scores to the first. It solves each round for the continuation values
//! that it has just found, to a smaller tolerance than the pass before.

use std::sync::Arc;

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::round::{Answer, Round, RoundKey, foreign};
use crate::eval::stages::Scale;
use crate::game::stages::{Plan, Stages};
use crate::limits::unless_stopped;
use crate::parallel;
use crate::solve::cfr::rule::Rule;
use crate::solve::tuning::stages::{
    BATCH, DRIFT, FIRST_MAX_ITERATIONS, LEAST_TIGHTENING, LEAST_WEIGHT, RUN_SHARE, STEERING,
    TIGHTENING,
};
use crate::strategy::StagedStrategy;
use crate::{Budget, Bytes, Evaluation, Result};

/// All that a run needs to go on.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct StagesState {
    rule: Option<Rule>,
    seed: u64,
    pub(super) iterations: u64,
    /// The current level. Between two passes, the number of levels.
    level: usize,
    /// The NashConv that the pass aims at.
    aim: f64,
    max_iterations: u64,
    /// By the index in the plan.
    scores: Vec<Score>,
    values: Vec<Vec<f64>>,
    rounds: Vec<Round>,
    /// The round that each score of the current level is about to get.
    pending: Vec<usize>,
    /// The best profile at the end of any pass.
    pub(super) best: Option<(Arc<StagedStrategy>, Evaluation)>,
}

#[derive(Clone, Serialize, Deserialize)]
struct Score {
    round: Option<usize>,
    tolerance: f64,
}

/// What a run works on.
#[derive(Clone, Copy)]
pub(super) struct Setting<'a> {
    pub stages: &'a dyn Stages,
    pub plan: &'a Plan,
    /// The memory for the rounds.
    pub memory: Bytes,
    pub budget: &'a Budget,
}

impl StagesState {
    /// The first pass gives each round just its first check, so that a whole strategy comes soon.
    pub(super) fn new(setting: Setting, rule: Option<Rule>, seed: u64) -> Result<Self> {
        let plan = setting.plan;
        let mut state = Self {
            rule,
            seed,
            iterations: 0,
            level: 0,
            aim: f64::INFINITY,
            max_iterations: 1,
            scores: vec![Score { round: None, tolerance: f64::INFINITY }; plan.scores.len()],
            values: plan.payoffs.clone(),
            rounds: Vec::new(),
            pending: Vec::new(),
            best: None,
        };
        unless_stopped(state.seek_work(setting))?;
        Ok(state)
    }

    /// Checks a saved run against its game, and restores what the file leaves out.
    pub(super) fn attach(mut self, Setting { stages, plan, budget, .. }: Setting) -> Result<Self> {
        let in_hand = plan.levels.get(self.level).map_or(&[][..], Vec::as_slice);
        let mut fits = self.level <= plan.levels.len()
            && self.scores.len() == plan.scores.len()
            && self.values.iter().map(Vec::len).eq(plan.payoffs.iter().map(Vec::len))
            && [0, in_hand.len()].contains(&self.pending.len())
            && self.values.iter().flatten().all(|value| value.is_finite());
        let held = self.scores.iter().enumerate().filter_map(|(i, score)| Some((i, score.round?)));
        let mut is_used = vec![false; self.rounds.len()];
        for (index, number) in held.chain(in_hand.iter().copied().zip(self.pending.iter().copied()))
        {
            let pair = self.rounds.get(number).zip(plan.rounds.get(index).and_then(Option::as_ref));
            fits = fits && pair.is_some_and(|(round, planned)| round.key.fits(planned));
            is_used.get_mut(number).into_iter().for_each(|is_used| *is_used = true);
        }
        if !fits || is_used.contains(&false) {
            return Err(foreign());
        }
        parallel::all(parallel::map(&mut self.rounds, |round| {
            budget.check().and_then(|()| round.attach(stages))
        }))?;
        self.best
            .iter()
            .try_for_each(|(strategy, _)| strategy.validate_within(stages, plan, budget))?;
        Ok(self)
    }

    pub(super) fn is_between_passes(&self, plan: &Plan) -> bool {
        self.level == plan.levels.len()
    }

    pub(super) fn answers(&self) -> impl Iterator<Item = &Answer> {
        self.rounds.iter().filter_map(|round| round.answer.as_ref())
    }

    fn memory_of_a_round(&self, memory: Bytes, more_rounds: usize) -> Bytes {
        let rounds = (self.rounds.len() + more_rounds).max(1);
        Bytes::new((memory.get() as f64 * RUN_SHARE / rounds as f64) as u64)
    }

    /// The numbers of the unsettled rounds in the first batch of the level that has any.
    fn unsettled(&self, batch: usize) -> Vec<usize> {
        let mut all = self.pending.clone();
        all.sort_unstable();
        all.dedup();
        let open = |batch: &[usize]| -> Vec<usize> {
            batch.iter().copied().filter(|&number| !self.rounds[number].is_settled).collect()
        };
        all.chunks(batch).map(open).find(|open| !open.is_empty()).unwrap_or_default()
    }

    /// The rounds that are being worked on. None once the level is done.
    fn running(&self) -> Vec<usize> {
        self.unsettled(BATCH)
    }

    /// Gives each running round up to `count` iterations. Returns whether that settled them all.
    pub(super) fn work(&mut self, setting: Setting, count: u64) -> Result<bool> {
        // The budget may have ended before the level was opened.
        if self.pending.is_empty() {
            return self.seek_work(setting).map(|()| true);
        }
        let (running, max_iterations) = (self.running(), self.max_iterations);
        let memory = self.memory_of_a_round(setting.memory, 0);
        let rounds = self.rounds.iter_mut().enumerate();
        let rounds = rounds.filter(|(n, _)| running.binary_search(n).is_ok());
        let done: Vec<Option<u64>> = parallel::all(parallel::map(rounds, |(_, round)| {
            unless_stopped(round.work(
                setting.stages,
                count,
                max_iterations,
                memory,
                setting.budget,
            ))
        }))?;
        self.iterations += done.into_iter().max().unwrap_or(Some(1)).unwrap_or(0);
        let is_over = running.iter().all(|&number| self.rounds[number].is_settled);
        if self.running().is_empty() && !self.is_between_passes(setting.plan) {
            self.close_level(setting.plan)?;
            self.seek_work(setting)?;
        }
        Ok(is_over)
    }

    /// Goes up to the next level with a round that needs work, or to the end of the pass.
    fn seek_work(&mut self, setting: Setting) -> Result<()> {
        while !self.is_between_passes(setting.plan) {
            self.open_level(setting)?;
            if !self.running().is_empty() {
                break;
            }
            self.close_level(setting.plan)?;
        }
        Ok(())
    }

    /// Gives each score of the level its round. If the budget ends first, nothing has changed.
    fn open_level(&mut self, Setting { stages, plan, memory, budget }: Setting) -> Result<()> {
        budget.check()?;
        let mut known: FxHashMap<RoundKey, usize> =
            self.rounds.iter().enumerate().map(|(n, round)| (round.key.clone(), n)).collect();
        let (mut new_keys, mut pending) = (Vec::new(), Vec::new());
        for (index, planned) in plan.level(self.level) {
            let (key, score) = (RoundKey::new(planned, &self.values), &self.scores[index]);
            let is_near = |&n: &usize| self.rounds[n].key.distance(&key) <= DRIFT * score.tolerance;
            let earlier = score.round.filter(is_near);
            let number = known.entry(key).or_insert_with_key(|key| {
                earlier.unwrap_or_else(|| {
                    new_keys.push(key.clone());
                    self.rounds.len() + new_keys.len() - 1
                })
            });
            pending.push(*number);
        }
        let (rule, seed) = (self.rule, self.seed);
        let memory = self.memory_of_a_round(memory, new_keys.len());
        let start = |key| budget.check().and_then(|()| Round::new(stages, key, rule, seed, memory));
        self.rounds.extend(parallel::all(parallel::map(new_keys, start))?);
        self.pending = pending;

        let running = self.unsettled(usize::MAX);
        running.iter().for_each(|&number| self.rounds[number].tolerance = f64::INFINITY);
        for (&index, &number) in plan.levels[self.level].iter().zip(&self.pending) {
            let round = &mut self.rounds[number];
            round.tolerance = round.tolerance.min(self.scores[index].tolerance);
        }
        for number in running {
            self.rounds[number].is_settled =
                self.rounds[number].is_good_enough(self.max_iterations);
        }
        Ok(())
    }

    fn close_level(&mut self, plan: &Plan) -> Result<()> {
        for ((index, planned), number) in plan.level(self.level).zip(self.pending.drain(..)) {
            let chances = &self.rounds[number].answer.as_ref().ok_or_else(foreign)?.chances;
            for player in 0..self.values[index].len() {
                self.values[index][player] = planned.expectation(&self.values, player, chances);
            }
            self.scores[index].round = Some(number);
        }
        self.level += 1;
        self.drop_unused_rounds();
        Ok(())
    }

    fn drop_unused_rounds(&mut self) {
        let mut old: Vec<Option<Round>> = self.rounds.drain(..).map(Some).collect();
        let mut new_numbers = vec![0; old.len()];
        for number in self.scores.iter_mut().filter_map(|score| score.round.as_mut()) {
            if let Some(round) = old[*number].take() {
                new_numbers[*number] = self.rounds.len();
                self.rounds.push(round);
            }
            *number = new_numbers[*number];
        }
    }

    /// Sets the tolerances of the next pass, and begins it.
    pub(super) fn begin_pass(&mut self, setting: Setting) -> Result<()> {
        let nash_conv = self.best.as_ref().map_or(f64::INFINITY, |(_, found)| found.nash_conv());
        self.aim = (nash_conv * TIGHTENING).min(self.aim * LEAST_TIGHTENING);
        let fell_short = |round: &Round| !round.is_good_enough(u64::MAX);
        if self.rounds.iter().any(fell_short) {
            self.max_iterations = self.max_iterations.saturating_mul(2);
        }
        self.max_iterations = self.max_iterations.max(FIRST_MAX_ITERATIONS);
        // A round's cost is about one over its tolerance. For a given sum of weighted errors, the
        // whole cost is then least with tolerances of one over the root of the weight.
        let roots: Vec<f64> = self.weights(setting.plan).into_iter().map(f64::sqrt).collect();
        let unit = self.aim / roots.iter().sum::<f64>();
        for score in &mut self.scores {
            score.tolerance = score.round.map_or(0.0, |number| unit / roots[number]);
        }
        self.rounds.iter_mut().for_each(|round| round.is_settled = false);
        self.level = 0;
        self.seek_work(setting)
    }

    /// For each round, about how much of the whole NashConv one unit of its error makes.
    fn weights(&self, plan: &Plan) -> Vec<f64> {
        let reach = plan.reach(|index, outcome| {
            let answer = self.scores[index].round.and_then(|n| self.rounds[n].answer.as_ref());
            answer.map_or(0.0, |Answer { chances, .. }| {
                (1.0 - STEERING) * chances[outcome] + STEERING / chances.len() as f64
            })
        });
        let mut weights = vec![0.0; self.rounds.len()];
        for (index, planned) in plan.forwards() {
            let range = |&player: &usize| {
                Scale::of(&planned.continuation_values(&self.values, player)).range
            };
            let stake = planned.seats.iter().map(range).sum::<f64>() / planned.seats.len() as f64;
            if let Some(number) = self.scores[index].round {
                weights[number] += reach[index] * stake / 2.0;
            }
        }
        let mean = weights.iter().sum::<f64>() / weights.len() as f64;
        let least = (LEAST_WEIGHT * mean).max(f64::MIN_POSITIVE);
        weights.into_iter().map(|weight| weight.max(least)).collect()
    }

    /// The latest strategy at every score, with the answers of the rounds that are still running.
    /// A score that no pass has come to takes the default actions.
    pub(super) fn snapshot(&self, setting: Setting) -> Result<(StagedStrategy, Vec<Answer>)> {
        let Setting { stages, plan, memory, budget } = setting;
        let (running, memory) = (self.running(), self.memory_of_a_round(memory, 0));
        // Most of the time that is left is for evaluating the result.
        let for_running = budget.at_most(budget.left() / 3);
        let interim: Vec<Option<Answer>> = parallel::all(parallel::map(&running, |&number| {
            unless_stopped(self.rounds[number].interim(stages, memory, &for_running))
        }))?;
        let answer = |number: usize| match running.binary_search(&number) {
            Ok(place) if interim[place].is_some() => interim[place].as_ref(),
            _ => self.rounds[number].answer.as_ref(),
        };
        let error = |number: Option<usize>| number.and_then(answer).map_or(f64::MAX, |a| a.error);
        let mut chosen: Vec<Option<usize>> = self.scores.iter().map(|score| score.round).collect();
        for (&index, &number) in
            plan.levels.get(self.level).into_iter().flatten().zip(&self.pending)
        {
            if self.rounds[number].is_settled || error(Some(number)) <= error(chosen[index]) {
                chosen[index] = Some(number);
            }
        }
        let (mut strategy, mut stored) = (StagedStrategy::default(), FxHashMap::default());
        for (index, planned) in plan.forwards() {
            budget.check()?;
            let round = *stored.entry((planned.kind, chosen[index])).or_insert_with(|| {
                strategy.add_round(match chosen[index].and_then(answer) {
                    Some(answer) => answer.strategies.clone(),
                    None => StagedStrategy::defaults(&*planned.unpaid(stages)),
                })
            });
            strategy.assign(plan.scores[index], round);
        }
        Ok((strategy, interim.into_iter().flatten().collect()))
    }
}
