//! The rounds of a run: iterate, survey, keep the best strategies, grow.

use std::sync::Arc;

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::best::{Best, duel_sum};
use super::knob;
use super::side::{MIN_SHARED_WORK, Side};
use super::survey::Findings;
use crate::eval::public::{Cost, require_affordable};
use crate::game::public::Rules;
use crate::solve::regret::Rule;
use crate::strategy::PublicStrategy;
use crate::{Bounds, Bytes, Error, Result, Turn};

/// About how much work, in blocks, is done between looks at the clock.
const BATCH_WORK: usize = 8_000_000;
/// The part of the memory for the trees. The rest is for surveys and for the last round's exits.
const TREE_SHARE: f64 = 0.7;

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
        (0..rules.players()).try_for_each(|player| require_affordable(rules, &[], player))?;
        let is_duel = duel_sum(rules).is_some();
        let limit = if is_duel { knob!("WHOLE2", 3000.0) } else { knob!("WHOLEN", 3e4) };
        let cost = Cost::estimate(rules, |_| true, limit);
        let is_whole = cost.nodes <= limit && cost.work() * 40.0 < memory.get() as f64;
        let sides = if is_duel && !is_whole && knob!("SPLIT", 1.0) > 0.0 {
            plant_duel(rules, usize::MAX, seed)
        } else {
            vec![Arc::new(Side::new(rules, None, 0, is_whole, seed))]
        };
        let pcfr = knob!("PCFR", f64::from(!is_duel)) > 0.0;
        Ok(Self {
            rule: rule.unwrap_or(if pcfr { Rule::PcfrPlus } else { Rule::Dcfr }),
            seed,
            is_whole,
            iterations: 0,
            round_end: 1,
            last_review: 0,
            sides,
            best: None,
            widths: Vec::new(),
        })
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
        let t0 = std::time::Instant::now();
        let memory = usize::try_from(memory.get()).unwrap_or(usize::MAX);
        let findings = self.survey(rules, if self.is_whole { 0 } else { memory / 2000 });
        let best = Best::improve(self.best.take(), rules, &self.sides, &findings);
        let nash_conv = best.nash_conv;
        (self.best, self.last_review) = (Some(best), self.iterations);
        let t1 = t0.elapsed();
        let mut log = String::new();
        for (side, f) in self.sides.iter().zip(&findings).filter(|_| knob!("LOG", 0.0) > 0.0) {
            log += &format!(
                " | q{} n{} e{} v{:+.5}",
                side.quiet,
                side.census.nodes,
                side.root.count_edges(),
                f[0].played
            );
            for f in f {
                log += &format!(
                    " in{:.0e} out{:.0e} c{}",
                    f.stored - f.played,
                    f.best - f.stored,
                    f.candidates.len()
                );
            }
        }

        if self.has_outgrown_abridgement(&findings) {
            let quiet = self.sides[0].quiet;
            self.sides.clear();
            self.sides = plant_duel(rules, quiet, self.seed);
            self.widths.clear();
        } else if !self.is_whole {
            let share = (memory as f64 * TREE_SHARE) as usize / self.sides.len();
            let together = self.sides_a_task(10);
            let sides = self.sides.par_iter_mut().zip(findings).with_min_len(together);
            sides.for_each(|(side, findings)| Arc::make_mut(side).grow(rules, findings, share));
        }
        let lengths = self.sides.iter().map(|side| side.round_length());
        self.round_end = self.iterations + lengths.fold(f64::INFINITY, f64::min) as u64;
        if knob!("LOG", 0.0) > 0.0 {
            static START: std::sync::OnceLock<std::time::Instant> = std::sync::OnceLock::new();
            let t = START.get_or_init(std::time::Instant::now).elapsed().as_secs_f64();
            eprintln!(
                "{t:6.3} it {:5} nc {nash_conv:.2e} sv {:.4} gr {:.4}{log}",
                self.iterations,
                t1.as_secs_f64(),
                (t0.elapsed() - t1).as_secs_f64()
            );
        }
        nash_conv
    }

    /// Whether it is the quiet openings that keep the bounds apart: the interval has stopped
    /// narrowing, although each tree is solved to well within its width.
    fn has_outgrown_abridgement(&mut self, findings: &[Vec<Findings>]) -> bool {
        let ([first, second], 1..) = (findings, self.sides[0].quiet) else { return false };
        let width = second[0].played - first[0].played;
        let unsolved = (first[1].best - first[1].played) + (second[0].best - second[0].played);
        let least = self.widths.last().map_or(f64::INFINITY, |&least| least).min(width + unsolved);
        self.widths.push(least);
        let earlier = self.widths.iter().rev().nth(knob!("STALLN", 5.0) as usize);
        earlier.is_some_and(|earlier| least > knob!("STALL", 0.9) * earlier)
            && unsolved < knob!("STALLU", 0.15) * width
    }
}

/// A new tree for each player, which passes over the most quiet openings that are `fewer_than` so
/// many.
fn plant_duel(rules: &dyn Rules, fewer_than: usize, seed: u64) -> Vec<Arc<Side>> {
    let counts = rules.quiet_openings().into_iter().filter(|&count| count < fewer_than);
    let quiet = counts.max().unwrap_or(0);
    (0..2).map(|player| Arc::new(Side::new(rules, Some(player), quiet, false, seed))).collect()
}
