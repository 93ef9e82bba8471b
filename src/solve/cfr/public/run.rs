//! The rounds of a run: iterate, survey, keep the best strategies, grow.

use std::sync::Arc;

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::build::Builder;
use super::knob;
use super::node::Iterate;
use super::persist;
use super::side::{MIN_SHARED_WORK, Side};
use super::survey::{Brief, Candidate, Findings};
use crate::eval::public::Cost;
use crate::game::public::Rules;
use crate::solve::regret::Rule;
use crate::strategy::PublicStrategy;
use crate::{Bounds, Bytes, Error, Result};

/// About how much work, in blocks, is done between looks at the clock.
const BATCH_WORK: usize = 2_000_000;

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
    /// For each side and player, the least score worth recording.
    floors: Vec<Vec<f64>>,
    best: Option<Best>,
    is_memory_limited: bool,
}

#[derive(Clone, Serialize, Deserialize)]
struct Best {
    strategies: Vec<Arc<PublicStrategy>>,
    /// What each player's best response wins.
    responses: Vec<f64>,
    nash_conv: f64,
}

fn duel_sum(rules: &dyn Rules) -> Option<f64> {
    rules.constant_sum().filter(|_| rules.players() == 2)
}

impl PublicState {
    pub fn new(rules: &dyn Rules, rule: Option<Rule>, seed: u64, memory: Bytes) -> Result<Self> {
        if rules.cursor().turn() == crate::Turn::Over {
            return Err(Error::unsupported("this game has no public actions; use the flat tree"));
        }
        (0..rules.players())
            .try_for_each(|player| crate::eval::public::require_affordable(rules, &[], player))?;
        let limit =
            if duel_sum(rules).is_some() { knob!("WHOLE2", 3000.0) } else { knob!("WHOLEN", 3e4) };
        let cost = Cost::estimate(rules, |_| true, limit);
        let is_whole = cost.nodes <= limit && cost.work() * 40.0 < memory.get() as f64;
        let guarded = if duel_sum(rules).is_some() && !is_whole && knob!("SPLIT", 1.0) > 0.0 {
            vec![Some(0), Some(1)]
        } else {
            vec![None]
        };
        let side = |guarded| {
            let mut side = Side::new(rules, guarded, is_whole);
            side.restart(seed, 0);
            Arc::new(side)
        };
        let sides: Vec<_> = guarded.into_iter().map(side).collect();
        Ok(Self {
            rule: rule.unwrap_or(Rule::PcfrPlus),
            seed,
            is_whole,
            iterations: 0,
            round_end: 1,
            last_review: 0,
            floors: vec![vec![0.0; rules.players()]; sides.len()],
            sides,
            best: None,
            is_memory_limited: false,
        })
    }

    /// Ties a run that was saved to its game again.
    pub fn attach(mut self, rules: &dyn Rules) -> Result<Self> {
        let players = rules.players();
        let mut fits = self.round_end > self.iterations
            && self.floors.len() == self.sides.len()
            && self.floors.iter().all(|floors| floors.len() == players)
            && self
                .best
                .iter()
                .all(|best| best.strategies.len() == players && best.responses.len() == players);
        let guarded: Vec<_> = self.sides.iter().map(|side| side.guarded).collect();
        fits &= guarded == [None] || (guarded == [Some(0), Some(1)] && duel_sum(rules).is_some());
        for side in &mut self.sides {
            let side = Arc::make_mut(side);
            side.showdowns = Default::default();
            fits = fits
                && side.choices.len() == players
                && side
                    .choices
                    .iter()
                    .enumerate()
                    .all(|(player, choice)| choice.fits(rules.hands(player)))
                && persist::attach(&mut Builder::new(rules, &mut side.showdowns), &mut side.root);
            side.census = side.root.census();
        }
        if !fits {
            return Err(Error::strategy("the run to resume belongs to another game"));
        }
        for (player, strategy) in
            self.best.iter().flat_map(|best| best.strategies.iter().enumerate())
        {
            strategy.validate(rules, player)?;
        }
        Ok(self)
    }

    pub fn rule(&self) -> Rule {
        self.rule
    }

    pub fn iterations(&self) -> u64 {
        self.iterations
    }

    pub fn edges(&self) -> usize {
        self.sides.iter().map(|side| side.census.edges).sum()
    }

    pub fn is_memory_limited(&self) -> bool {
        self.is_memory_limited
    }

    pub fn bounds(&self, rules: &dyn Rules) -> Option<Bounds> {
        let responses = &self.best.as_ref()?.responses;
        Some([duel_sum(rules)? - responses[1], responses[0]].into())
    }

    fn work(&self) -> usize {
        self.sides.iter().map(|side| side.root.work).sum()
    }

    /// Runs a short batch of at most `most` iterations. Returns whether the round is over.
    pub fn iterate(&mut self, rules: &dyn Rules, most: u64) -> bool {
        let count = ((BATCH_WORK / self.work()) as u64)
            .clamp(1, most.min(self.round_end - self.iterations));
        let rule = self.rule;
        let run = |side: &mut Arc<Side>| {
            Arc::make_mut(side).iterate(rules, rule, knob!("POWER", 3.0), count)
        };
        if self.work() * (count as usize) < MIN_SHARED_WORK || self.sides.len() == 1 {
            self.sides.iter_mut().for_each(run);
        } else {
            self.sides.par_iter_mut().for_each(run);
        }
        self.iterations += count;
        self.iterations == self.round_end
    }

    fn survey(&self, rules: &dyn Rules, iterate: Iterate, capacity: usize) -> Vec<Vec<Findings>> {
        let run = |(side, floors): (&Arc<Side>, &Vec<f64>)| {
            let brief = |(player, &floor): (usize, &f64)| {
                let thrift = match side.guarded {
                    Some(guarded) if guarded == player => knob!("THR", 1.0),
                    Some(_) => knob!("THF", 0.0),
                    None => knob!("THN", 0.5),
                };
                Brief { player, iterate, thrift, floor, capacity }
            };
            side.survey(rules, &floors.iter().enumerate().map(brief).collect::<Vec<_>>())
        };
        if self.work() * 10 < MIN_SHARED_WORK || self.sides.len() == 1 {
            self.sides.iter().zip(&self.floors).map(run).collect()
        } else {
            self.sides.par_iter().zip(&self.floors).map(run).collect()
        }
    }

    /// The better of `best` and the surveyed strategies.
    fn improve(
        &self,
        rules: &dyn Rules,
        best: Option<Best>,
        iterate: Iterate,
        findings: &[Vec<Findings>],
    ) -> Best {
        let home = |player: usize| player.min(self.sides.len() - 1);
        let export = |player: usize| Arc::new(self.sides[home(player)].strategy(player, iterate));
        if let Some(sum) = duel_sum(rules) {
            // What a strategy guarantees does not depend on the other, so each is kept on its own.
            let unbeaten = || Best {
                strategies: vec![Arc::default(); 2],
                responses: vec![f64::INFINITY; 2],
                nash_conv: 0.0,
            };
            let mut best = best.unwrap_or_else(unbeaten);
            for player in 0..2 {
                let response = findings[home(player)][1 - player].best;
                if response < best.responses[1 - player] {
                    best.responses[1 - player] = response;
                    best.strategies[player] = export(player);
                }
            }
            best.nash_conv = (best.responses[0] + best.responses[1] - sum).max(0.0);
            return best;
        }
        let nash_conv = findings[0].iter().map(|found| (found.best - found.played).max(0.0)).sum();
        best.filter(|best| best.nash_conv <= nash_conv).unwrap_or_else(|| Best {
            strategies: (0..rules.players()).map(export).collect(),
            responses: findings[0].iter().map(|found| found.best).collect(),
            nash_conv,
        })
    }

    /// The best strategies so far, the present average included.
    pub fn best_strategies(&self, rules: &dyn Rules) -> Vec<Arc<PublicStrategy>> {
        match self.best.clone() {
            Some(best) if self.last_review == self.iterations => best.strategies,
            best => {
                self.improve(
                    rules,
                    best,
                    Iterate::Average,
                    &self.survey(rules, Iterate::Average, 0),
                )
                .strategies
            }
        }
    }

    /// Returns the least NashConv so far.
    pub fn end_round(&mut self, rules: &dyn Rules, memory: Bytes) -> f64 {
        let t0 = std::time::Instant::now();
        let memory = usize::try_from(memory.get()).unwrap_or(usize::MAX);
        let capacity = if self.is_whole { 0 } else { memory / 1000 };
        let findings = self.survey(rules, Iterate::Average, capacity);
        let best = self.best.take();
        let mut best = self.improve(rules, best, Iterate::Average, &findings);
        if knob!("LAST", 0.0) > 0.0 {
            best = self.improve(
                rules,
                Some(best),
                Iterate::Last,
                &self.survey(rules, Iterate::Last, 0),
            );
        }
        let nash_conv = best.nash_conv;
        self.best = Some(best);
        self.last_review = self.iterations;
        let t1 = t0.elapsed();

        let share = memory / 10 * 8 / self.sides.len();
        let mut log = String::new();
        let mut length = f64::INFINITY;
        let now = if findings.len() == 2 {
            findings[0][1].best + findings[1][0].best - duel_sum(rules).unwrap_or(0.0)
        } else {
            0.0
        };
        let _ = now;
        for ((side, floors), findings) in self.sides.iter_mut().zip(&mut self.floors).zip(findings)
        {
            let side = Arc::make_mut(side);
            let inner: f64 = findings.iter().map(|found| found.stored - found.played).sum();
            let is_guarded = |player: usize| side.guarded == Some(player);
            let outer: f64 = findings
                .iter()
                .enumerate()
                .filter(|(p, _)| !is_guarded(*p))
                .map(|(_, found)| found.best - found.stored)
                .sum();
            let edges = side.census.edges as f64;
            log += &format!(
                " | e {edges:7} v {:+.4} in {inner:.1e} out {outer:.1e}",
                findings[0].played
            );
            let mut chosen: Vec<Candidate> = Vec::new();
            let mut pools: Vec<(Vec<usize>, Vec<Candidate>)> = Vec::new();
            for (player, found) in findings.into_iter().enumerate() {
                if side.guarded.is_some() || pools.is_empty() {
                    pools.push((Vec::new(), Vec::new()));
                }
                let pool = pools.last_mut().unwrap();
                pool.0.push(player);
                pool.1.extend(found.candidates);
            }
            for (players, mut candidates) in pools {
                let guarded = is_guarded(players[0]);
                let open = if guarded {
                    inner + outer < knob!("GR", 0.25) * nash_conv
                } else {
                    outer > knob!("GF", 0.3) * inner
                };
                let quota = if guarded {
                    knob!("QR0", 2.0) + knob!("QR", 0.03) * edges
                } else {
                    knob!("QF0", 12.0) + knob!("QF", 0.15) * edges
                } as usize;
                candidates.sort_by(|a, b| b.score.total_cmp(&a.score));
                let found = candidates.len();
                candidates.truncate(quota);
                let floor = if found > quota {
                    candidates[quota - 1].score * 0.1
                } else {
                    floors[players[0]] * 0.1
                };
                players.iter().for_each(|&player| floors[player] = floor);
                if !guarded {
                    let total: f64 = candidates.iter().map(|c| c.score).sum();
                    let mut sum = 0.0;
                    candidates.retain(|c| {
                        let keep = sum <= knob!("COVER", 0.97) * total;
                        sum += c.score;
                        keep
                    });
                }
                if open {
                    log += &format!(
                        " {}{}/{found}",
                        if guarded { 'R' } else { 'F' },
                        candidates.len()
                    );
                    chosen.extend(candidates);
                }
            }
            if !chosen.is_empty() {
                side.prune(rules);
                self.is_memory_limited |= !side.grow(rules, &chosen, share);
                side.shorten_average(
                    knob!("SPAN", 1.0) * (knob!("LEN", 20.0) + knob!("LENS", 0.0) * edges.sqrt()),
                );
            }
            length = length.min(
                (knob!("LEN", 20.0) + knob!("LENS", 0.0) * edges.sqrt())
                    .max(side.span() * knob!("LENG", 0.25)),
            );
        }
        self.round_end = self.iterations + length as u64;
        if knob!("LOG", 0.0) > 0.0 {
            static START: std::sync::OnceLock<std::time::Instant> = std::sync::OnceLock::new();
            let t = START.get_or_init(std::time::Instant::now).elapsed().as_secs_f64();
            eprintln!(
                "{t:6.2} it {:5} nc {nash_conv:.2e} {:.4} sv {:.3} gr {:.3}{log}",
                self.iterations,
                self.bounds(rules).unwrap_or([0.0, 0.0].into()),
                t1.as_secs_f64(),
                (t0.elapsed() - t1).as_secs_f64()
            );
        }
        nash_conv
    }
}
