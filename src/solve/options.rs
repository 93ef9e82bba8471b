//! What a solve was asked to do.

use std::sync::Arc;

use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use serde::{Deserialize, Serialize};

use super::Algorithm;
use super::executor::Executor;
use super::rules::Updates;
use crate::game::walk::play;
use crate::limits::Limits;
use crate::tree::{SequenceForm, least_deviation};
use crate::{Budget, Error, Game, Result, TreeKind};

pub(super) const DEFAULT_TARGET: f64 = 1e-3;
/// Where payoffs typically differ by more, the default target would be lost in rounding.
const HUGE_SCALE: f64 = 1e7;
/// The actions that random lines of play may list, to find the scale: a few milliseconds.
const SAMPLED_ACTIONS: usize = 100_000;
/// So many lines are enough, once their payoffs differ.
const SAMPLED_LINES: usize = 32;

#[derive(Clone, Debug, Default)]
pub(crate) struct Options {
    pub algorithm: Algorithm,
    pub tree: TreeKind,
    pub target: Option<f64>,
    /// The default target by a sample of the game's payoffs, once that has been taken.
    pub sampled_target: Option<f64>,
    pub iterations: Option<u64>,
    pub seed: u64,
    /// Whether the seed was given, and is not just the default.
    pub has_seed: bool,
    /// Whether sampling keeps from compiling the tree for exact checks.
    pub only_samples: bool,
    pub parameters: Parameters,
    /// The iterations to measure at, ascending.
    pub trace: Vec<u64>,
    pub limits: Limits,
    pub executor: Option<Arc<dyn Executor>>,
    /// What the set-up of an engine and its outcome must keep to. The driver sets it.
    pub budget: Budget,
}

impl Options {
    pub fn target(&self) -> f64 {
        self.target.or(self.sampled_target).unwrap_or(DEFAULT_TARGET)
    }

    /// The same, but by default it follows the scale of all the game's payoffs.
    pub fn target_for(&self, form: &SequenceForm) -> f64 {
        self.target.unwrap_or_else(|| default_target(form))
    }

    /// Makes the default target follow the payoffs of some random lines of play, for methods that
    /// never see all endings. A fault of the game is left for the solver to find.
    pub fn sample_target<G: Game>(&mut self, game: &G) {
        let (mut random, mut work) = (ChaCha8Rng::seed_from_u64(0), 0);
        let mut endings: Vec<Vec<f64>> = Vec::new();
        let mut differ = false;
        while self.target.is_none()
            && work < SAMPLED_ACTIONS
            && !(differ && endings.len() >= SAMPLED_LINES)
        {
            let line = play(game, |node| {
                work += node.actions.len();
                Ok(random.random_range(0..node.actions.len()))
            });
            let Ok((_, ending)) = line else { return };
            work += 1;
            endings.push(ending.floats().collect());
            differ |= endings.first() != endings.last();
        }
        let endings: Vec<&[f64]> = endings.iter().map(Vec::as_slice).collect();
        self.sampled_target = least_deviation(&endings).map(target_at);
    }
}

pub(super) fn default_target(form: &SequenceForm) -> f64 {
    // Whole payoffs of an ordinary size have an ordinary scale, whichever of them matter.
    let is_ordinary = |payoff: &f64| payoff.fract() == 0.0 && payoff.abs() < HUGE_SCALE / 2.0;
    if form.endings.payoffs().flatten().all(is_ordinary) {
        return DEFAULT_TARGET;
    }
    form.payoff_scale().map_or(DEFAULT_TARGET, target_at)
}

/// The default target where payoffs typically differ by `scale`.
fn target_at(scale: f64) -> f64 {
    DEFAULT_TARGET * (scale / scale.clamp(1.0, HUGE_SCALE))
}

/// What the caller has changed about an update rule.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Parameters {
    pub alpha: Option<f64>,
    pub beta: Option<f64>,
    pub gamma: Option<f64>,
    pub eta: Option<f64>,
    pub updates: Option<Updates>,
}

impl Parameters {
    /// The name and the value of each that is given.
    fn given(&self) -> impl Iterator<Item = (&'static str, String)> {
        let numbers =
            [("alpha", self.alpha), ("beta", self.beta), ("gamma", self.gamma), ("eta", self.eta)];
        let numbers = numbers.into_iter().filter_map(|(name, x)| Some((name, x?.to_string())));
        numbers.chain(self.updates.map(|updates| ("updates", updates.to_string())))
    }

    pub fn describe(&self) -> Option<String> {
        self.given().map(|(name, value)| format!("{name} {value}")).reduce(|a, b| a + ", " + &b)
    }

    pub fn validate(&self, algorithm: Algorithm) -> Result<()> {
        use Algorithm::{Custom, Dcfr, Mmd};
        let is_finite_from =
            |x: Option<f64>, least| x.is_some_and(|x| (least..f64::INFINITY).contains(&x));
        let is_number = |x: Option<f64>| x.is_some_and(|x| !x.is_nan());
        let is_rule = algorithm.is_update_rule() || algorithm == Custom;
        for (name, value) in self.given() {
            let (is_taken, is_valid, expected) = match name {
                "alpha" if algorithm == Mmd => (true, is_finite_from(self.alpha, 0.0), "0 or more"),
                "alpha" => (algorithm.has_discount(), is_number(self.alpha), "a number"),
                "beta" => (algorithm == Dcfr, is_number(self.beta), "a number"),
                "eta" => (algorithm == Mmd, is_finite_from(self.eta, f64::MIN_POSITIVE), "above 0"),
                // A greater power of the iteration would overflow in a long run.
                "gamma" => {
                    (is_rule, self.gamma.is_some_and(|x| (0.0..=30.0).contains(&x)), "from 0 to 30")
                }
                _ => (is_rule, true, ""),
            };
            if !is_taken {
                return Err(Error::option(name, format!("the algorithm {algorithm} takes none")));
            } else if !is_valid {
                return Err(Error::option(name, format!("{value} is not {expected}")));
            }
        }
        Ok(())
    }

    /// An error if any is given that the run to resume was not given alike.
    pub fn require_within(&self, saved: &Self) -> Result<()> {
        match self.given().find(|own| !saved.given().any(|other| other == *own)) {
            Some((name, _)) => Err(Error::option(name, "a resumed run keeps what it was given")),
            None => Ok(()),
        }
    }
}
