//! The rounds of a run: iterate, survey, keep the best strategies, grow.

use std::sync::Arc;

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::best::{Best, duel_sum};
use super::growth::response::Findings;
use super::restricted::{MIN_SHARED_WORK, Side};
use crate::eval::public::{Cost, require_affordable};
use crate::game::public::{Hands, Rules};
use crate::solve::cfr::rule::Rule;
use crate::strategy::PublicStrategy;
use crate::{Bounds, Bytes, Error, Result, Turn};

/// About how much work, in blocks, is done between looks at the clock.
const BATCH_WORK: usize = 8_000_000;
/// The part of the memory for the trees. The rest is for surveys and for the last round's exits.
const TREE_SHARE: f64 = 0.85;
/// A survey may hold one claim for so much of the memory.
const BYTES_PER_CLAIM: usize = 2000;
/// A public tree of up to so many nodes is stored whole from the start.
const MAX_WHOLE: f64 = 3e4;
const MAX_WHOLE_DUEL: f64 = 3e3;
const WHOLE_BYTES_PER_WORK: f64 = 40.0;
/// In a duel of up to so many nodes, one tree for both is less work than two.
const MAX_SHARED_DUEL: f64 = 1e5;
/// An interval has stopped narrowing if after so many rounds it keeps this share of its width.
const STALL_ROUNDS: usize = 5;
const STALL_WIDTH: f64 = 0.9;
/// Trees count as solved if their own error is less than this share of the width.
const SOLVED_SHARE: f64 = 0.15;

/// All that a run needs to go on. Cloning it is cheap.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct PublicState {
    rule: Rule,
    seed: u64,
    is_whole: bool,
    iterations: u64,
    round_end: u64,
    last_review: u64,
    sides: Vec<Arc<Side>>,
    best: Option<Best>,
    /// For each round since the trees were planted, the width of the interval that they have proven.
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
        let sides = if is_duel && cost.nodes > MAX_SHARED_DUEL {
            plant_duel(rules, usize::MAX, seed)
        } else {
            vec![Arc::new(Side::new(rules, None, 0, is_whole, seed))]
        };
        // Prediction wins with three players, and where the choice of a hand is the main decision.
        let predicts = !is_duel || matches!(rules.hands(0), Hands::Chosen(_));
        let rule = rule.unwrap_or(if predicts { Rule::PcfrPlus } else { Rule::Dcfr });
        Ok(Self::on(sides, is_whole, rule, seed))
    }

    pub(crate) fn on(sides: Vec<Arc<Side>>, is_whole: bool, rule: Rule, seed: u64) -> Self {
        Self {
            rule,
            seed,
            is_whole,
            iterations: 0,
            round_end: 1,
            last_review: 0,
            sides,
            best: None,
            widths: Vec::new(),
        }
    }

    /// Ties a run that was saved to its game again.
    pub fn attach(mut self, rules: &dyn Rules) -> Result<Self> {
        let guarded: Vec<_> = self.sides.iter().map(|side| side.guarded).collect();
        let fits = self.round_end > self.iterations
            && (guarded == [None] || (guarded == [Some(0), Some(1)] && duel_sum(rules).is_some()))
            && self.sides.iter_mut().all(|side| Arc::make_mut(side).attach(rules))
            && self.best.as_ref().map_or(Ok(true), |best| best.fits(rules))?;
        if fits {
            Ok(self)
        } else {
            Err(Error::strategy("the run to resume belongs to another game"))
        }
    }

    pub fn rule(&self) -> Rule {
        self.rule
    }

    pub fn iterations(&self) -> u64 {
        self.iterations
    }

    pub fn edges(&self) -> usize {
        self.sides.iter().map(|side| side.root.count_edges()).sum()
    }

    pub fn is_memory_limited(&self) -> bool {
        self.sides.iter().any(|side| side.was_limited)
    }

    /// The most times that a best response walks one stored subtree.
    pub fn repeats(&self) -> usize {
        self.sides[0].quiet.max(1)
    }

    pub fn bounds(&self, rules: &dyn Rules) -> Option<Bounds> {
        self.best.as_ref()?.bounds(rules)
    }

    fn work(&self) -> usize {
        self.sides.iter().map(|side| side.root.work).sum()
    }

    /// The fewest sides in a task, when each takes about so many `passes` over its tree.
    fn sides_a_task(&self, passes: usize) -> usize {
        if self.work() * passes < MIN_SHARED_WORK { self.sides.len() } else { 1 }
    }

    /// Runs a short batch of at most `most` iterations. Returns whether the round is over.
    pub fn iterate(&mut self, rules: &dyn Rules, most: u64) -> bool {
        let most = most.min(self.round_end - self.iterations);
        let count = ((BATCH_WORK / self.work()) as u64).clamp(1, most);
        let (rule, together) = (self.rule, self.sides_a_task(count as usize));
        let sides = self.sides.par_iter_mut().with_min_len(together);
        sides.for_each(|side| Arc::make_mut(side).iterate(rules, rule, count));
        self.iterations += count;
        self.iterations == self.round_end
    }

    fn survey(&self, rules: &dyn Rules, capacity: usize) -> Vec<Vec<Findings>> {
        let sides = self.sides.par_iter().with_min_len(self.sides_a_task(20));
        sides.map(|side| side.survey(rules, capacity)).collect()
    }

    /// The best strategies so far, the present average included.
    pub fn best_strategies(&self, rules: &dyn Rules) -> Vec<Arc<PublicStrategy>> {
        match self.best.clone() {
            Some(best) if self.last_review == self.iterations => best.strategies,
            best => Best::improve(best, rules, &self.sides, &self.survey(rules, 0)).strategies,
        }
    }

    /// Returns the least NashConv so far.
    pub fn end_round(&mut self, rules: &dyn Rules, memory: Bytes) -> f64 {
        let memory = usize::try_from(memory.get()).unwrap_or(usize::MAX);
        let findings = self.survey(rules, if self.is_whole { 0 } else { memory / BYTES_PER_CLAIM });
        let best = Best::improve(self.best.take(), rules, &self.sides, &findings);
        let nash_conv = best.nash_conv;
        (self.best, self.last_review) = (Some(best), self.iterations);
        if self.has_outgrown_abridgement(&findings) {
            let quiet = self.sides[0].quiet;
            self.sides.clear();
            self.sides = plant_duel(rules, quiet, self.seed);
            self.widths.clear();
        } else if !self.is_whole {
            let share = (memory as f64 * TREE_SHARE) as usize / self.sides.len();
            let together = self.sides_a_task(10);
            let paces = self.paces();
            let sides = self.sides.par_iter_mut().zip(findings).zip(paces).with_min_len(together);
            sides.for_each(|((side, findings), pace)| {
                Arc::make_mut(side).grow(rules, findings, pace, share)
            });
        }
        let lengths = self.sides.iter().map(|side| side.round_length());
        self.round_end = self.iterations + (lengths.sum::<f64>() / self.sides.len() as f64) as u64;
        nash_conv
    }

    /// How fast each tree should grow: the one whose missing actions gain more, faster.
    fn paces(&self) -> Vec<f64> {
        let [first, second] = self.sides.as_slice() else { return vec![1.0] };
        let ratio = (first.floors[0] / second.floors[1]).sqrt();
        let pace = |ratio: f64| if ratio.is_normal() { ratio.clamp(0.3, 1.3) } else { 1.0 };
        vec![pace(ratio), pace(ratio.recip())]
    }

    /// Whether it is the quiet openings that keep the bounds apart: the interval has stopped
    /// narrowing, although each tree is solved to well within its width.
    fn has_outgrown_abridgement(&mut self, findings: &[Vec<Findings>]) -> bool {
        let ([first, second], 1..) = (findings, self.sides[0].quiet) else { return false };
        let width = second[0].played - first[0].played;
        let unsolved = (first[1].best - first[1].played) + (second[0].best - second[0].played);
        let least = self.widths.last().map_or(f64::INFINITY, |&least| least).min(width + unsolved);
        self.widths.push(least);
        let earlier = self.widths.iter().rev().nth(STALL_ROUNDS);
        !self.is_memory_limited()
            && earlier.is_some_and(|earlier| least > STALL_WIDTH * earlier)
            && unsolved < SOLVED_SHARE * width
    }
}

/// A new tree for each player, which passes over the most quiet openings that are `fewer_than` so
/// many.
pub(crate) fn plant_duel(rules: &dyn Rules, fewer_than: usize, seed: u64) -> Vec<Arc<Side>> {
    let counts = rules.quiet_openings().into_iter().filter(|&count| count < fewer_than);
    let quiet = counts.max().unwrap_or(0);
    (0..2).map(|player| Arc::new(Side::new(rules, Some(player), quiet, false, seed))).collect()
}
