//! What the advice has decided at the points met so far.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex, OnceLock};

use rustc_hash::FxHashMap;

use super::point::{Mix, Point};
use crate::game::public::Step;
use crate::strategy::{PublicStrategy, Spot};

/// Where the mix at a point comes from.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Origin {
    /// The saved strategy, or its default action where no hand has a better one.
    Saved,
    /// A subgame solved here or earlier on the path.
    Resolved { is_guarded: bool },
    /// Nothing is stored, and the subgame is too large or gave nothing that is safe.
    Unsolved { is_guarded: bool },
    /// The table player.
    Player,
}

/// What a seat plays at one of its turns, with every hand.
pub(super) struct Decision {
    pub mix: Mix,
    pub origin: Origin,
    /// The hands whose mix has been rid of a blunder.
    pub repaired: Vec<bool>,
    /// The chance of each hand for a seat that has followed the advice; all 0 if none gets here.
    pub range: Arc<[f64]>,
    pub plan: Option<Plan>,
    /// How much less each of the opponent's hands can win under `plan` than under the earlier one.
    pub saving: Vec<f64>,
}

/// A place in the strategy of a re-solved subgame.
#[derive(Clone)]
pub(super) struct Plan {
    pub strategy: Arc<PublicStrategy>,
    pub spot: Spot,
    pub is_guarded: bool,
}

impl Plan {
    pub fn after(&self, action: Step) -> Self {
        Self { spot: self.strategy.child(self.spot, action), ..self.clone() }
    }
}

/// A point, as one seat comes to it by following the advice.
pub(super) struct Arrival {
    pub seat: usize,
    pub before: Option<Arc<Arrival>>,
    /// With the beliefs that the saved strategies give.
    pub point: Point,
    pub range: Arc<[f64]>,
    /// `None` while the seat follows the saved strategy.
    pub plan: Option<Plan>,
    pub decision: OnceLock<Arc<Decision>>,
    /// What each of the opponent's hands wins from here by a best response to `plan`.
    pub exposure: OnceLock<Vec<f64>>,
}

/// The points met so far. It only saves time: no advice depends on what is in it.
#[derive(Default)]
pub(super) struct Memory {
    #[allow(clippy::type_complexity, reason = "a score, a seat and a path")]
    pub arrivals: Mutex<FxHashMap<(Option<u64>, usize, Vec<Step>), Arc<Arrival>>>,
    pub numbers: AtomicUsize,
    pub work: AtomicUsize,
}

impl Memory {
    /// The work of all re-solves so far, in units of one hand at one action.
    pub fn work(&self) -> usize {
        self.work.load(Relaxed)
    }
}
