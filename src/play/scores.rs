//! A value for each score of a game in stages, with no solve first.

use std::sync::OnceLock;

use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use rustc_hash::FxHashMap;

use crate::game::Stage;
use crate::game::stages::{Plan, RoundRules, SCORE_BYTES, Stages};
use crate::game::walk::MAX_DEPTH;
use crate::{Bytes, Error, Result};

/// Up to so many scores are valued by backward induction, which takes about 0.1 s.
const MOST_SCORES: u64 = 40_000;
/// In a longer match a value is the mean of random matches with about so many rounds in all.
const SAMPLED_ROUNDS: usize = 15_000;

/// Takes the game's own [estimates](crate::game::StagedGame::estimated_values), or else the values
/// of a match in which all outcomes of a round are equally likely.
pub(super) struct ScoreValues<'g> {
    pub stages: &'g dyn Stages,
    by_induction: OnceLock<FxHashMap<u64, Vec<f64>>>,
}

impl<'g> ScoreValues<'g> {
    pub fn new(stages: &'g dyn Stages) -> Self {
        Self { stages, by_induction: OnceLock::new() }
    }

    /// The round at `score`, which pays the values of the next scores, and the player in each seat.
    pub fn round(&self, score: u64) -> Result<(RoundRules, Vec<usize>)> {
        let Stage::Round { kind, seats, next } = self.stages.stage(score) else {
            let label = self.stages.score_label(score);
            return Err(Error::option("score", format!("no round is played at {label}")));
        };
        let mut values = FxHashMap::default();
        for &next in &next {
            values.entry(next).or_insert_with(|| self.at(next));
        }
        let payoffs = |&player: &usize| next.iter().map(|next| values[next][player]).collect();
        let payoffs: Vec<Vec<f64>> = seats.iter().map(payoffs).collect();
        Ok((self.stages.round(kind, &payoffs, None), seats))
    }

    /// Each player's value.
    pub fn at(&self, score: u64) -> Vec<f64> {
        if let Stage::Over(payoffs) = self.stages.stage(score) {
            return payoffs;
        }
        let induced = || self.by_induction.get_or_init(|| self.induce()).get(&score).cloned();
        self.stages.estimated_values(score).or_else(induced).unwrap_or_else(|| self.sample(score))
    }

    fn induce(&self) -> FxHashMap<u64, Vec<f64>> {
        let Ok(plan) = Plan::new(self.stages, Bytes::new(MOST_SCORES * SCORE_BYTES)) else {
            return FxHashMap::default();
        };
        let mut values = plan.payoffs.clone();
        for (index, round) in (0..plan.levels.len()).flat_map(|level| plan.level(level)) {
            let chances = vec![1.0 / round.next.len() as f64; round.next.len()];
            let mean = |player| round.expectation(&values, player, &chances);
            values[index] = (0..self.stages.players()).map(mean).collect();
        }
        plan.scores.iter().copied().zip(values).collect()
    }

    fn sample(&self, first: u64) -> Vec<f64> {
        let (mut sums, mut matches, mut rounds) = (vec![0.0; self.stages.players()], 0, 0);
        while rounds < SAMPLED_ROUNDS {
            // Every score gets the same draws, so that luck cancels in their differences.
            let (mut random, mut score) = (ChaCha8Rng::seed_from_u64(matches), first);
            for _ in 0..MAX_DEPTH {
                rounds += 1;
                match self.stages.stage(score) {
                    Stage::Round { mut next, .. } => {
                        // An outcome is drawn by its rank, which does not turn with the seats.
                        next.sort_unstable();
                        score = next[random.random_range(0..next.len())];
                    }
                    Stage::Over(payoffs) => {
                        sums.iter_mut().zip(payoffs).for_each(|(sum, payoff)| *sum += payoff);
                        break;
                    }
                }
            }
            matches += 1;
        }
        sums.into_iter().map(|sum| sum / matches as f64).collect()
    }
}
