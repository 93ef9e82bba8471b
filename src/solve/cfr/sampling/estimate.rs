//! An estimate of NashConv, for games in which no exact best response is affordable.
//!
//! Each player learns a response to the others by sampling. Fresh games then measure what those
//! responses gain. A learned response is no better than a best one, so the figure errs low.

use std::fmt;
use std::time::{Duration, Instant};

use rand::RngExt;
use rand_chacha::ChaCha8Rng;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::batch::{Purpose, Training, generator};
use super::learner::Learner;
use crate::eval::play::play_out;
use crate::game::walk::pick;
use crate::solve::tuning::sampling::LEARNING_SHARE;
use crate::{Bytes, Game, Profile, Result, Size};

const CONFIDENCE: f64 = 0.95;
/// The two-sided normal quantile for [`CONFIDENCE`].
const QUANTILE: f64 = 1.959_963_984_540_054;
const GAMES_PER_BLOCK: u64 = 1000;
const BLOCKS: u64 = 100;
/// The responses may take one part in this many of the memory.
const MEMORY_SHARE: u64 = 4;
const STANDALONE_ITERATIONS: u64 = 2000;
const STANDALONE_TIME: Duration = Duration::from_secs(15);

/// What sampling says about a profile. It proves nothing.
///
/// [`nash_conv`](Self::nash_conv) is the gain of responses that were learned by sampling. The true
/// NashConv is at least their true gain, and in a large game may be far above it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Estimate {
    /// The measured gain of the learned responses, summed over the players, in payoff units.
    pub nash_conv: f64,
    /// The confidence interval of that gain. It covers the error of measuring, not of learning.
    pub interval: [f64; 2],
    /// The level of the intervals.
    pub confidence: f64,
    /// Each player's mean payoff.
    pub values: Vec<f64>,
    /// The confidence interval of each of those.
    pub value_intervals: Vec<[f64; 2]>,
    /// The number of games measured for each figure.
    pub games: u64,
    /// How the figures came about, for those who read them in a file.
    pub method: String,
}

impl fmt::Display for Estimate {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (mean, [low, high], level) = (self.nash_conv, self.interval, self.confidence * 100.0);
        write!(
            f,
            "{mean:.4} payoff units ({level:.0}% interval {low:.4} to {high:.4}), \
             an estimate from sampled responses that errs low"
        )
    }
}

/// Estimates the values and the NashConv of `profile` by sampling, in at most about 15 seconds.
/// Prefer [`evaluate`](crate::evaluate) wherever the game is small enough for it.
pub fn estimate<G: Game>(game: &G, profile: &Profile<G>, seed: u64) -> Result<Estimate> {
    Size::estimate(game)?;
    profile.require_players_of(game)?;
    let (iterations, time) = (STANDALONE_ITERATIONS, STANDALONE_TIME);
    Effort { seed, iterations, time, memory: Bytes::DEFAULT_LIMIT }.estimate(game, profile)
}

/// How much to spend on an estimate. The result repeats unless `time` cuts it short.
pub(super) struct Effort {
    pub seed: u64,
    pub iterations: u64,
    pub time: Duration,
    pub memory: Bytes,
}

impl Effort {
    pub fn estimate<G: Game>(&self, game: &G, profile: &Profile<G>) -> Result<Estimate> {
        let started = Instant::now();
        let (seed, memory, players) = (self.seed, self.memory, game.players());
        let learners = (0..players).map(|_| Learner::new()).collect();
        let mut training =
            Training { game, learners, fixed: Some(profile), seed, memory, share: MEMORY_SHARE };
        for iteration in 1..=self.iterations {
            training.iterate(iteration)?;
            if started.elapsed() >= self.time.mul_f64(LEARNING_SHARE) {
                break;
            }
        }
        // One tally for each player's payoff, and a last one for the gain.
        let mut tallies = vec![Tally::default(); players + 1];
        for block in 0..BLOCKS {
            let games = block * GAMES_PER_BLOCK..(block + 1) * GAMES_PER_BLOCK;
            let measure = |index| {
                let random = generator(seed, Purpose::Measuring, 0, index);
                measure(game, profile, &training.learners, &random)
            };
            for figures in games.into_par_iter().map(measure).collect::<Vec<_>>() {
                tallies.iter_mut().zip(figures?).for_each(|(tally, figure)| tally.add(figure));
            }
            if started.elapsed() >= self.time {
                break;
            }
        }
        let gain = tallies.pop().unwrap_or_default();
        Ok(Estimate {
            // Keeping one's strategy gains nothing, so NashConv is never below zero.
            nash_conv: gain.mean.max(0.0),
            interval: gain.interval().map(|end| end.max(0.0)),
            confidence: CONFIDENCE,
            values: tallies.iter().map(|tally| tally.mean).collect(),
            value_intervals: tallies.iter().map(Tally::interval).collect(),
            games: gain.count,
            method: "estimate: the gain of responses learned by sampling, which errs low".into(),
        })
    }
}

/// Plays one game by the profile, and one for each player's response, all on the same random
/// numbers. Returns the first game's payoffs, then the sum of the gains.
fn measure<G: Game>(
    game: &G,
    profile: &Profile<G>,
    learners: &[Learner<G::View>],
    random: &ChaCha8Rng,
) -> Result<Vec<f64>> {
    let play = |responder: Option<usize>| {
        let choose = |player: usize, view: &G::View, actions: &[G::Action], point: f64| {
            let learner = Some(&learners[player]).filter(|_| responder == Some(player));
            let regrets = learner.and_then(|own| Some(own.regrets(own.met.find(view)?)));
            let best = regrets.filter(|regrets| regrets.len() == actions.len()).and_then(favourite);
            match best {
                Some(best) => Ok(best),
                None => {
                    Ok(pick(profile.probabilities(game, player, view, actions)?.into_iter(), point))
                }
            }
        };
        let mut random = random.clone();
        Ok(play_out(game, || random.random(), choose)?.payoffs)
    };
    let mut figures: Vec<f64> = play(None)?;
    let gain = |player: usize| play(Some(player)).map(|payoffs| payoffs[player] - figures[player]);
    let gain = (0..learners.len()).map(gain).sum::<Result<f64>>()?;
    figures.push(gain);
    Ok(figures)
}

/// The action with the most regret, unless none has any.
fn favourite(regrets: &[f64]) -> Option<usize> {
    let best = (0..regrets.len()).max_by(|&a, &b| regrets[a].total_cmp(&regrets[b]))?;
    (regrets[best] > 0.0).then_some(best)
}

/// A running mean and variance (Welford's method).
#[derive(Clone, Default)]
struct Tally {
    count: u64,
    mean: f64,
    squares: f64,
}

impl Tally {
    fn add(&mut self, figure: f64) {
        self.count += 1;
        let step = figure - self.mean;
        self.mean += step / self.count as f64;
        self.squares += step * (figure - self.mean);
    }

    fn interval(&self) -> [f64; 2] {
        let count = self.count as f64;
        let margin = QUANTILE * (self.squares / (count - 1.0) / count).sqrt();
        [self.mean - margin, self.mean + margin]
    }
}
