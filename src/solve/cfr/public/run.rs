//! The main loop of the double oracle.
//!
//! A run is a series of *epochs*. An epoch runs CFR on the restricted games, finds each player's
//! best response to the average, keeps the best strategies so far, and adds the actions that gain
//! most.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::best::{Best, duel_sum};
use super::growth::response::ResponseValues;
use super::restricted::RestrictedGame;
use crate::eval::public::{Cost, require_affordable};
use crate::game::public::{Hands, Rules};
use crate::parallel;
use crate::solve::cfr::rule::Rule;
use crate::solve::engine::foreign;
use crate::solve::tuning::public::{
    BATCH_WORK, BYTES_PER_GAIN, MAX_PACE, MAX_SHARED_DUEL, MAX_WHOLE, MAX_WHOLE_DUEL, MIN_PACE,
    MIN_SHARED_WORK, SOLVED_SHARE, STALL_EPOCHS, STALL_WIDTH, TREE_SHARE, WHOLE_BYTES_PER_WORK,
};
use crate::strategy::PublicStrategy;
use crate::{Bounds, Budget, Bytes, Error, Evaluation, Result, Turn};

/// All that a run needs to go on. Cloning it is cheap.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct PublicState {
    rule: Rule,
    seed: u64,
    is_whole: bool,
    iterations: u64,
    epoch_end: u64,
    last_check: u64,
    trees: Vec<Arc<RestrictedGame>>,
    best: Option<Best>,
    /// For each epoch since the trees were initialised, the width of the interval that they have
    /// proven.
    widths: Vec<f64>,
}

impl PublicState {
    pub fn new(rules: &dyn Rules, rule: Option<Rule>, seed: u64, memory: Bytes) -> Result<Self> {
        if rules.cursor().turn() == Turn::Over {
            return Err(Error::unsupported("this game has no public actions; use the flat tree"));
        }
        require_affordable(rules, &[])?;
        let is_duel = duel_sum(rules).is_some();
        let cost = Cost::estimate(rules, |_| true, MAX_SHARED_DUEL);
        let is_whole = cost.nodes <= if is_duel { MAX_WHOLE_DUEL } else { MAX_WHOLE }
            && cost.work() * WHOLE_BYTES_PER_WORK < memory.get() as f64;
        let trees = if is_duel && cost.nodes > MAX_SHARED_DUEL {
            initialise_duel(rules, usize::MAX, seed)
        } else {
            vec![Arc::new(RestrictedGame::new(rules, None, 0, is_whole, seed))]
        };
        // Prediction wins with three players, and where the choice of a hand is the main decision.
        let predicts = !is_duel || matches!(rules.hands(0), Hands::Chosen(_));
        let rule = rule.unwrap_or(if predicts { Rule::PcfrPlus } else { Rule::Squared });
        Ok(Self::on(trees, is_whole, rule, seed))
    }

    pub(crate) fn on(
        trees: Vec<Arc<RestrictedGame>>,
        is_whole: bool,
        rule: Rule,
        seed: u64,
    ) -> Self {
        Self {
            rule,
            seed,
            is_whole,
            iterations: 0,
            epoch_end: 1,
            last_check: 0,
            trees,
            best: None,
            widths: Vec::new(),
        }
    }

    /// Restores what a saved file leaves out, from the rules. An error if it is of another game.
    pub fn attach(mut self, rules: &dyn Rules) -> Result<Self> {
        let restricted: Vec<_> = self.trees.iter().map(|tree| tree.restricted).collect();
        let fits = self.epoch_end >= self.iterations
            && (restricted == [None]
                || (restricted == [Some(0), Some(1)] && duel_sum(rules).is_some()))
            && self.trees.iter_mut().all(|tree| Arc::make_mut(tree).attach(rules))
            && self.best.as_ref().map_or(Ok(true), |best| best.fits(rules))?;
        if fits { Ok(self) } else { Err(foreign()) }
    }

    pub fn rule(&self) -> Rule {
        self.rule
    }

    pub fn iterations(&self) -> u64 {
        self.iterations
    }

    pub fn is_memory_limited(&self) -> bool {
        self.trees.iter().any(|tree| tree.was_limited)
    }

    /// The most times that a best response walks one stored subtree.
    pub fn repeats(&self) -> usize {
        self.trees[0].quiet.max(1)
    }

    pub fn bounds(&self, rules: &dyn Rules) -> Option<Bounds> {
        self.best.as_ref()?.bounds(rules)
    }

    fn work(&self) -> usize {
        self.trees.iter().map(|tree| tree.root.work).sum()
    }

    /// Whether work of about this many `passes` over the trees is worth a thread for each.
    fn is_large(&self, passes: usize) -> bool {
        self.work() * passes >= MIN_SHARED_WORK
    }

    /// Runs a short batch of at most `most` iterations. Returns whether the epoch is over. A batch
    /// that `budget` cuts short counts as done.
    pub fn iterate(
        &mut self,
        rules: &dyn Rules,
        most: u64,
        memory: Bytes,
        budget: &Budget,
    ) -> Result<bool> {
        let count = ((BATCH_WORK / self.work()) as u64)
            .max(1)
            .min(most)
            .min(self.epoch_end - self.iterations);
        let (rule, is_large, share) =
            (self.rule, self.is_large(count as usize), self.share(memory));
        self.iterations += count;
        parallel::all(parallel::map_if(is_large, &mut self.trees, |tree| {
            Arc::make_mut(tree).iterate(rules, rule, count, share, budget)
        }))?;
        Ok(self.iterations == self.epoch_end)
    }

    /// The bytes that each tree may take.
    fn share(&self, memory: Bytes) -> usize {
        (memory.get() as f64 * TREE_SHARE) as usize / self.trees.len()
    }

    fn best_response_pass(
        &self,
        rules: &dyn Rules,
        capacity: usize,
        budget: &Budget,
    ) -> Result<Vec<Vec<ResponseValues>>> {
        parallel::all(parallel::map_if(self.is_large(20), &self.trees, |tree| {
            tree.best_response_pass(rules, capacity, budget)
        }))
    }

    /// Each player's average strategy.
    pub fn average(&self) -> Vec<Arc<PublicStrategy>> {
        let home = |player: usize| &self.trees[player.min(self.trees.len() - 1)];
        (0..self.trees[0].choices.len())
            .map(|player| Arc::new(home(player).strategy(player)))
            .collect()
    }

    /// The best strategies as of the last check.
    pub fn last_best(&self) -> Option<Vec<Arc<PublicStrategy>>> {
        Some(self.best.as_ref()?.strategies.clone())
    }

    /// Replaces the figures of those strategies, if their `evaluation` contradicts them.
    pub fn correct_best(&mut self, evaluation: &Evaluation) {
        self.best.iter_mut().for_each(|best| best.correct(evaluation));
    }

    /// The best strategies so far, the present average included.
    pub fn best_strategies(
        &self,
        rules: &dyn Rules,
        budget: &Budget,
    ) -> Result<Vec<Arc<PublicStrategy>>> {
        Ok(match self.best.clone() {
            Some(best) if self.last_check == self.iterations => best.strategies,
            best => {
                Best::improve(best, rules, &self.trees, &self.best_response_pass(rules, 0, budget)?)
                    .strategies
            }
        })
    }

    /// Returns the least NashConv so far. If `budget` ends first, nothing has changed.
    pub fn end_epoch(&mut self, rules: &dyn Rules, memory: Bytes, budget: &Budget) -> Result<f64> {
        let capacity = usize::try_from(memory.get()).unwrap_or(usize::MAX) / BYTES_PER_GAIN;
        let findings =
            self.best_response_pass(rules, if self.is_whole { 0 } else { capacity }, budget)?;
        let best = Best::improve(self.best.take(), rules, &self.trees, &findings);
        let nash_conv = best.nash_conv;
        (self.best, self.last_check) = (Some(best), self.iterations);
        if self.has_outgrown_abstraction(&findings) {
            let quiet = self.trees[0].quiet;
            self.trees.clear();
            self.trees = initialise_duel(rules, quiet, self.seed);
            self.widths.clear();
        } else if !self.is_whole {
            let share = self.share(memory);
            let is_large = self.is_large(10);
            let paces = self.paces();
            let trees = self.trees.iter_mut().zip(findings).zip(paces);
            parallel::map_if(is_large, trees, |((tree, findings), pace)| {
                Arc::make_mut(tree).grow(rules, findings, pace, share)
            });
        }
        let lengths = self.trees.iter().map(|tree| tree.epoch_length());
        self.epoch_end = self.iterations + (lengths.sum::<f64>() / self.trees.len() as f64) as u64;
        Ok(nash_conv)
    }

    /// The rate of growth of each tree. The one whose missing actions gain more grows faster.
    fn paces(&self) -> Vec<f64> {
        let [first, second] = self.trees.as_slice() else { return vec![1.0] };
        let ratio = (first.floors[0] / second.floors[1]).sqrt();
        let pace =
            |ratio: f64| if ratio.is_normal() { ratio.clamp(MIN_PACE, MAX_PACE) } else { 1.0 };
        vec![pace(ratio), pace(ratio.recip())]
    }

    /// Whether the opening abstraction is what keeps the bounds apart. That is so if they have
    /// stopped narrowing, although each restricted game is solved to well within their width.
    fn has_outgrown_abstraction(&mut self, findings: &[Vec<ResponseValues>]) -> bool {
        let ([first, second], 1..) = (findings, self.trees[0].quiet) else { return false };
        let width = second[0].played - first[0].played;
        let unsolved = (first[1].best - first[1].played) + (second[0].best - second[0].played);
        let least = self.widths.last().map_or(f64::INFINITY, |&least| least).min(width + unsolved);
        self.widths.push(least);
        let earlier = self.widths.iter().rev().nth(STALL_EPOCHS);
        !self.is_memory_limited()
            && earlier.is_some_and(|earlier| least > STALL_WIDTH * earlier)
            && unsolved < SOLVED_SHARE * width
    }
}

/// A new restricted game for each player. Of the game's opening abstractions it takes the coarsest
/// that merges fewer openings than `fewer_than`.
pub(crate) fn initialise_duel(
    rules: &dyn Rules,
    fewer_than: usize,
    seed: u64,
) -> Vec<Arc<RestrictedGame>> {
    let counts = rules.quiet_openings().into_iter().filter(|&count| count < fewer_than);
    let quiet = counts.max().unwrap_or(0);
    (0..2)
        .map(|player| Arc::new(RestrictedGame::new(rules, Some(player), quiet, false, seed)))
        .collect()
}
