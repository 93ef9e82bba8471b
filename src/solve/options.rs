//! What a solve was asked to do.

use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::Algorithm;
use super::general_sum::model::centres_and_unit;
use crate::game::walk::play;
use crate::limits::Limits;
use crate::tree::SequenceForm;
use crate::{Budget, Game, Result, TreeKind};

const DEFAULT_TARGET: f64 = 1e-3;
/// Outside these ranges of payoffs, the default target would mean nothing or be lost in rounding.
const TINY_RANGE: f64 = 1e-2;
const HUGE_RANGE: f64 = 1e7;
/// The actions that random lines of play may list, to find the range: a few milliseconds.
const SAMPLED_ACTIONS: usize = 100_000;

#[derive(Clone, Debug, Default)]
pub(crate) struct Options {
    pub algorithm: Algorithm,
    pub tree: TreeKind,
    pub target: Option<f64>,
    /// The default target of a game with tiny payoffs. The driver sets it.
    pub tiny_target: Option<f64>,
    pub iterations: Option<u64>,
    pub seed: u64,
    pub limits: Limits,
    /// What the set-up of an engine and its outcome must keep to. The driver sets it.
    pub budget: Budget,
}

impl Options {
    pub fn target(&self) -> f64 {
        self.target.or(self.tiny_target).unwrap_or(DEFAULT_TARGET)
    }

    /// The same, but by default it follows the scale of payoffs that are all tiny or all huge.
    pub fn target_for(&self, form: &SequenceForm) -> f64 {
        self.target.unwrap_or_else(|| match form.payoff_range() {
            range if is_tiny(range) => DEFAULT_TARGET * range,
            range if range > HUGE_RANGE => {
                DEFAULT_TARGET * (centres_and_unit(form).1 / HUGE_RANGE).max(1.0)
            }
            _ => DEFAULT_TARGET,
        })
    }

    /// The same for a game whose endings are too many to visit: random lines of play stand for
    /// them. `None` unless the default has to follow a tiny range.
    pub fn sampled_target<G: Game>(&self, game: &G) -> Result<Option<f64>> {
        let (mut random, mut work) = (ChaCha8Rng::seed_from_u64(0), 0);
        let mut ranges = vec![[f64::INFINITY, f64::NEG_INFINITY]; game.players()];
        let mut widest = 0.0;
        while self.target.is_none() && work < SAMPLED_ACTIONS && widest < TINY_RANGE {
            let (_, ending) = play(game, |node| {
                work += node.actions.len();
                Ok(random.random_range(0..node.actions.len()))
            })?;
            work += 1;
            for ([low, high], payoff) in ranges.iter_mut().zip(ending.floats()) {
                (*low, *high) = (low.min(payoff), high.max(payoff));
                widest = f64::max(widest, *high - *low);
            }
        }
        Ok(is_tiny(widest).then_some(DEFAULT_TARGET * widest))
    }
}

fn is_tiny(range: f64) -> bool {
    range > 0.0 && range < TINY_RANGE
}
