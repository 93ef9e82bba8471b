//! An estimate of NashConv, for games in which no exact best response is affordable.
//!
//! Each player learns a response to the others by sampling. Fresh games then measure what those
//! responses gain. A learned response is no better than a best one, so the figure errs low.

use std::fmt;
use std::time::Duration;

use rand::RngExt;
use rand_chacha::ChaCha8Rng;
use serde::{Deserialize, Deserializer, Serialize};

use super::batch::{Purpose, Training, generator};
use super::learner::Learner;
use crate::eval::play::play_out;
use crate::game::walk::pick;
use crate::limits::unless_stopped;
use crate::parallel;
use crate::solve::tuning::sampling::LEARNING_SHARE;
use crate::{Budget, Bytes, Game, Profile, Result, Size};

const CONFIDENCE: f64 = 0.95;
/// The two-sided normal quantile for [`CONFIDENCE`].
const QUANTILE: f64 = 1.959_963_984_540_054;
const GAMES_PER_BLOCK: u64 = 1000;
const BLOCKS: u64 = 100;
/// With fewer games their mean is too far from normal for an interval.
const LEAST_GAMES: u64 = 100;
/// Games are measured for this long even if the budget has ended.
const LEAST_MEASURING: Duration = Duration::from_millis(50);
/// The responses may take one part in this many of the memory.
const MEMORY_SHARE: u64 = 4;
const STANDALONE_ITERATIONS: u64 = 2000;
const STANDALONE_TIME: Duration = Duration::from_secs(15);

/// What sampling says about a profile. It proves nothing.
///
/// [`nash_conv`](Self::nash_conv) is the gain of responses that were learned by sampling. The true
/// NashConv is at least their true gain, and may be far above it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Estimate {
    /// The measured gain of the learned responses, summed over the players, in payoff units.
    pub nash_conv: f64,
    /// The true NashConv is at least this, with the given confidence. Sampling gives no upper bound.
    #[serde(alias = "interval", deserialize_with = "lower_end")]
    pub at_least: f64,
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
    /// Why there is no exact figure, if the cause is not the size of the game.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
}

/// Saved files may hold the bound as the first of two numbers.
fn lower_end<'de, D: Deserializer<'de>>(deserializer: D) -> std::result::Result<f64, D::Error> {
    #[derive(Deserialize)]
    #[serde(untagged)]
    enum Stored {
        Bound(f64),
        Interval([f64; 2]),
    }
    let (Stored::Bound(low) | Stored::Interval([low, _])) = Stored::deserialize(deserializer)?;
    Ok(low)
}

impl fmt::Display for Estimate {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (low, level) = (self.at_least, self.confidence * 100.0);
        match low {
            1e15.. => write!(f, "at least {:.2e}", low * 0.995)?,
            1e-4.. => write!(f, "at least {:.4}", (low * 1e4).floor() / 1e4)?,
            _ => f.write_str("unknown; sampled responses found no sure gain")?,
        }
        if low >= 1e-4 {
            write!(f, " payoff units, with {level:.0}% confidence; sampling gives no upper bound")?;
        }
        self.reason.iter().try_for_each(|reason| write!(f, " ({reason})"))
    }
}

/// Estimates the values and the NashConv of `profile` by sampling, in at most about 15 seconds.
/// Prefer [`evaluate`](crate::evaluate) wherever the game is small enough for it.
pub fn estimate<G: Game>(game: &G, profile: &Profile<G>, seed: u64) -> Result<Estimate> {
    estimate_within(game, profile, seed, &Budget::new())
}

/// [`estimate`] within a budget. One that ends early gives a rougher estimate, not an error.
pub fn estimate_within<G: Game>(
    game: &G,
    profile: &Profile<G>,
    seed: u64,
    budget: &Budget,
) -> Result<Estimate> {
    Size::estimate(game)?;
    profile.require_players_of(game)?;
    let budget = budget.at_most(STANDALONE_TIME);
    Effort { seed, iterations: STANDALONE_ITERATIONS, budget }.estimate(game, profile)
}

/// An estimate in a moment, for a run that has no time left.
pub(crate) fn quick_estimate<G: Game>(
    game: &G,
    profile: &Profile<G>,
    seed: u64,
    memory: Bytes,
) -> Result<Estimate> {
    let budget = Budget::new().memory(memory).time(2 * LEAST_MEASURING);
    Effort { seed, iterations: STANDALONE_ITERATIONS, budget }.estimate(game, profile)
}

/// How much to spend on an estimate. The result repeats unless the budget cuts it short.
pub(super) struct Effort {
    pub seed: u64,
    pub iterations: u64,
    /// It must have a deadline.
    pub budget: Budget,
}

impl Effort {
    pub fn estimate<G: Game>(&self, game: &G, profile: &Profile<G>) -> Result<Estimate> {
        let (seed, memory, players) = (self.seed, self.budget.memory, game.players());
        let learners = (0..players).map(|_| Learner::new()).collect();
        let mut training =
            Training { game, learners, fixed: Some(profile), seed, memory, share: MEMORY_SHARE };
        let learning = self.budget.at_most(self.budget.left().mul_f64(LEARNING_SHARE));
        for iteration in 1..=self.iterations {
            if unless_stopped(training.iterate(iteration, &learning))?.is_none() {
                break;
            }
        }
        let least = Budget::new().time(LEAST_MEASURING);
        let has_time = || self.budget.check().is_ok() || least.check().is_ok();
        // One tally for each player's payoff, and a last one for the gain.
        let mut tallies = vec![Tally::default(); players + 1];
        for block in 0..BLOCKS {
            let games = block * GAMES_PER_BLOCK..(block + 1) * GAMES_PER_BLOCK;
            let measure = |index| {
                let random = generator(seed, Purpose::Measuring, 0, index);
                (index == 0 || has_time())
                    .then(|| measure(game, profile, &training.learners, &random, &has_time))
            };
            for figures in parallel::map(games, measure).into_iter().flatten() {
                tallies.iter_mut().zip(figures?).for_each(|(tally, figure)| tally.add(figure));
            }
            if !has_time() {
                break;
            }
        }
        let gain = tallies.pop().unwrap_or_default();
        Ok(Estimate {
            // Keeping one's strategy gains nothing, so NashConv is never below zero.
            nash_conv: gain.mean.max(0.0),
            at_least: gain.interval()[0].max(0.0),
            confidence: CONFIDENCE,
            values: tallies.iter().map(|tally| tally.mean).collect(),
            value_intervals: tallies.iter().map(Tally::interval).collect(),
            games: gain.count,
            method: "estimate: the gain of responses learned by sampling, which errs low".into(),
            reason: None,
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
    has_time: &dyn Fn() -> bool,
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
    // A response that there is no time to play counts as no gain, which keeps the figure low.
    let gain = (0..learners.len()).take_while(|_| has_time()).map(gain).sum::<Result<f64>>()?;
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
        if self.count < LEAST_GAMES {
            return [f64::MIN, f64::MAX];
        }
        let count = self.count as f64;
        let margin = QUANTILE * (self.squares / (count - 1.0) / count).sqrt();
        [self.mean - margin, self.mean + margin]
    }
}
