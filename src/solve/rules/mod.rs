//! Update rules: what a player does at one information set, given the values of its actions.
//!
//! The built-in rules are written with [`UpdateRule`], so one of your own runs as fast as they do,
//! on the flat and on the public tree. Hand it to [`Solver::rule`](crate::Solver::rule).

pub(super) mod blended;
pub(super) mod fictitious;
pub(super) mod ireg;
pub(super) mod mirror;
pub(super) mod predictive;
pub(super) mod regret;
pub(super) mod scheduled;

use serde::{Deserialize, Serialize};

pub use scheduled::{Exponents, Scheduled};

use crate::tree::normalise;

/// A way to learn at an information set.
///
/// ```
/// use parlour::rules::{Set, UpdateRule};
/// use parlour::{Solver, games::Kuhn};
///
/// #[derive(Clone)]
/// struct RegretMatchingPlus;
///
/// impl UpdateRule for RegretMatchingPlus {
///     fn update(&self, mut set: Set) -> f64 {
///         let value = set.value();
///         for action in 0..set.actions() {
///             set.regrets[action] = (set.regrets[action] + set.values[action] - value).max(0.0);
///             set.strategy[action] = set.regrets[action];
///         }
///         set.normalise();
///         value
///     }
/// }
///
/// let solution = Solver::new(&Kuhn::new(2)?).rule(RegretMatchingPlus).solve()?;
/// assert!(solution.converged());
/// # Ok::<(), parlour::Error>(())
/// ```
pub trait UpdateRule: Send + Sync {
    /// Writes the next strategy, and returns what the set is worth to the action that leads to it.
    /// For CFR that is [`Set::value`] before the change. A player's later sets come first, and a
    /// set of one action is left out.
    fn update(&self, set: Set) -> f64;

    /// Called before each iteration, counted from 1. It is the place to compute discounts.
    fn begin(&mut self, _iteration: u64) {}

    /// The weight, in the average, of the strategy that this iteration plays.
    fn weight(&self, _iteration: u64) -> f64 {
        1.0
    }

    /// How the iterations around the rule are arranged.
    fn scheme(&self) -> Scheme {
        Scheme::new()
    }

    /// The first half of an [extragradient](Scheme::extragradient) iteration.
    fn predict(&self, set: Set) -> f64 {
        set.value()
    }

    /// Under [`Scheme::all_at_once`], called after [`update`](Self::update) has been for all the sets
    /// of a player. It writes scores, which become probabilities as by [`Set::normalise`].
    fn update_all(&self, _sets: Sets) {}

    /// The name in a summary. A saved run is resumed only by a rule of the same name.
    fn name(&self) -> String {
        let path = std::any::type_name::<Self>();
        let plain = path.split('<').next().unwrap_or(path);
        plain.rsplit("::").next().unwrap_or(plain).to_owned()
    }
}

/// One information set, with a number for each action in each of the first three slices.
#[derive(Debug)]
#[non_exhaustive]
pub struct Set<'a> {
    /// The counterfactual values: payoffs, weighted by how often chance and the others play here.
    pub values: &'a [f64],
    /// What the rule has accumulated. It starts at zero.
    pub regrets: &'a mut [f64],
    /// The probabilities that were played, to be replaced by the next ones.
    pub strategy: &'a mut [f64],
    /// Any further numbers that the [`Scheme`] asks for. They start at zero.
    pub memory: &'a mut [f64],
}

impl Set<'_> {
    /// The number of actions.
    #[inline(always)]
    pub fn actions(&self) -> usize {
        self.values.len()
    }

    /// The counterfactual value of `strategy`.
    #[inline(always)]
    pub fn value(&self) -> f64 {
        self.values.iter().zip(&*self.strategy).map(|(value, share)| value * share).sum()
    }

    /// Turns the scores in `strategy` into probabilities, in proportion to their positive parts.
    /// They are uniform if none is positive.
    #[inline(always)]
    pub fn normalise(&mut self) {
        self.strategy.iter_mut().for_each(|score| *score = if *score < 0.0 { 0.0 } else { *score });
        normalise(self.strategy);
    }
}

/// All information sets of one player, one after another. The slices are those of a [`Set`].
#[derive(Debug)]
#[non_exhaustive]
pub struct Sets<'a> {
    /// The player.
    pub player: usize,
    /// The number of actions of each set.
    pub sizes: &'a [u32],
    /// The counterfactual values.
    pub values: &'a [f64],
    /// What the rule has accumulated.
    pub regrets: &'a mut [f64],
    /// The probabilities that were played, to be replaced by the next scores.
    pub strategy: &'a mut [f64],
}

/// The order in which the players update.
#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Eq,
    Serialize,
    Deserialize,
    strum::Display,
    strum::VariantArray,
)]
#[non_exhaustive]
#[strum(serialize_all = "kebab-case")]
pub enum Updates {
    /// One after another, each against the newest strategies of the others.
    #[default]
    Alternating,
    /// All against the same strategies.
    Simultaneous,
}

crate::names::named!(Updates, "updates");

/// How the iterations around an [`UpdateRule`] are arranged.
#[derive(Clone, Copy, Debug, Default)]
#[must_use]
pub struct Scheme {
    pub(super) updates: Updates,
    pub(super) memory: usize,
    pub(super) is_extragradient: bool,
    pub(super) faces_average: bool,
    pub(super) returns_last: bool,
    pub(super) skips_unreached: bool,
    pub(super) is_all_at_once: bool,
    /// Whether the average takes the strategy after an update, instead of the one before.
    pub(super) averages_next: bool,
}

impl Scheme {
    /// That of CFR: alternating updates at every set, and the average as the answer.
    pub fn new() -> Self {
        Self::default()
    }

    /// The order of the updates, unless the solver is given another.
    pub fn updates(self, updates: Updates) -> Self {
        Self { updates, ..self }
    }

    /// Keeps this many further numbers for each action, in [`Set::memory`].
    pub fn memory(self, numbers: usize) -> Self {
        Self { memory: numbers, ..self }
    }

    /// Begins each iteration with [`UpdateRule::predict`] for all players at once. The strategies
    /// that it writes are the ones that the iteration plays and averages.
    pub fn extragradient(self) -> Self {
        Self { is_extragradient: true, ..self }
    }

    /// Takes the values against the others' average strategies, as fictitious play does. An average
    /// then holds the first strategy, with weight 1, and each that the rule has written.
    pub fn against_average(self) -> Self {
        Self { faces_average: true, averages_next: true, ..self }
    }

    /// Makes the last iterate the answer.
    pub fn last_iterate(self) -> Self {
        Self { returns_last: true, ..self }
    }

    /// Also calls [`UpdateRule::update_all`], for a rule that works on whole arrays. Its `update` then
    /// need only hand up [`Set::value`].
    pub fn all_at_once(self) -> Self {
        Self { is_all_at_once: true, ..self }
    }

    /// Leaves out the sets whose values are all zero, as they are where the others never play.
    pub fn skip_unreached(self) -> Self {
        Self { skips_unreached: true, ..self }
    }
}
