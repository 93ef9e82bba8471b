//! The public states of a game, as tables. Many histories lead to one state.
//!
//! A state is read from the game when it is first met. The numbers of the entries follow the order
//! in which threads come to them, so no result may depend on those numbers.

use std::ops::Range;
use std::sync::atomic::{AtomicU32, AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, OnceLock};

use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use super::pages::Pages;
use crate::game::public::Step;
use crate::solve::simd::vector::{Block, Groups};
use crate::strategy::Locks;

pub type StateId = u32;
pub type EndingId = u32;
pub type HandsId = u32;

pub const ROOT: StateId = 0;
/// In place of the mover.
pub const CHANCE: u8 = u8::MAX;
/// The most series of raises at one state.
pub const MAX_SERIES: usize = 16;
/// The partitions of one set of hands whose sums a walk remembers.
pub const SLOTS: usize = 16;

#[derive(Default, Serialize, Deserialize)]
pub struct Graph {
    /// The actions before the root, which in a re-solve is not that of the game.
    pub history: Vec<Step>,
    /// For each player, whether the first hand is chosen and not dealt.
    pub chooses: Vec<bool>,
    pub hands: Pages<Hands>,
    pub groupings: Pages<Grouped>,
    /// 0 for each hand that may not take an action, and else 1.
    pub masks: Pages<Vec<Block>>,
    pub endings: Pages<Ending>,
    pub moves: Pages<Move>,
    pub states: Pages<State>,
    /// The game's [`quiet_openings`](crate::game::PublicGame::quiet_openings).
    pub quiet_openings: Vec<usize>,
    /// No job has any.
    #[serde(skip)]
    pub locks: Locks,
    /// About the memory that all of it takes.
    pub bytes: AtomicUsize,
}

/// The hands that a player may hold at some point.
#[derive(Serialize, Deserialize)]
pub struct Hands {
    pub count: usize,
    pub prior: Vec<Block>,
}

/// A partition of one set of [`Hands`].
#[derive(Clone, Serialize, Deserialize)]
pub struct Grouped {
    pub of_hand: Arc<[Groups]>,
    /// The probability of each group.
    pub prior: Arc<[f64]>,
    /// Its number among the partitions of that set.
    pub slot: usize,
}

#[derive(Serialize, Deserialize)]
pub struct Ending {
    pub path: Vec<Step>,
    pub hands: SmallVec<[HandsId; 4]>,
    /// Present if it pays by the sum of the players' groups. Else only the game can value it.
    pub sums: Option<Sums>,
}

#[derive(Serialize, Deserialize)]
pub struct Sums {
    /// One for each player.
    pub groupings: Vec<u32>,
    /// What each sum pays: a table for each player, or one for all.
    pub tables: Vec<Vec<f64>>,
    pub claim: Option<Claim>,
}

/// What is known of an ending that settles a claim. It steers growth alone.
#[derive(Serialize, Deserialize)]
pub struct Claim {
    /// The chance that it is true, when no hand is known.
    pub odds: f32,
    /// The same for each player and each of their groups.
    pub odds_given: Vec<Vec<f32>>,
}

/// An action, as far as the solver can tell it from others. Many states share one.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Move {
    /// Present if it ends play, or if the next player's default action does.
    pub ending: Option<EndingId>,
    /// That next player.
    pub caller: Option<u8>,
    pub mask: Option<u32>,
    pub redeal: Option<HandsId>,
    /// The game's priority, or for chance the probability.
    pub weight: f32,
}

#[derive(Serialize, Deserialize)]
pub struct State {
    pub mover: u8,
    pub hands: SmallVec<[HandsId; 4]>,
    /// For each action, the number of its move times [`MAX_SERIES`], plus its series.
    pub actions: Box<[u32]>,
    /// The *raises*: actions that are open to all hands, and that the next player's default action
    /// settles by a sum. Those with the same groups form a *series*, such as the bids on one face.
    pub raises: Range<Step>,
    pub series: u8,
    /// The default action of the first hand.
    pub default: Step,
    /// That of each hand, unless `default` serves all.
    pub defaults: Box<[Step]>,
    /// The state and the action by which it was first met.
    pub origin: (StateId, Step),
    pub successors: Successors,
}

/// The state after each action, where it is known. Most states are never gone on from.
#[derive(Default, Serialize, Deserialize)]
#[serde(from = "Vec<AtomicU32>")]
pub struct Successors(#[serde(serialize_with = "serialize_known")] OnceLock<Box<[AtomicU32]>>);

fn serialize_known<S: serde::Serializer>(
    known: &OnceLock<Box<[AtomicU32]>>,
    serializer: S,
) -> Result<S::Ok, S::Error> {
    known.get().map_or(&[][..], |known| known).serialize(serializer)
}

impl From<Vec<AtomicU32>> for Successors {
    fn from(known: Vec<AtomicU32>) -> Self {
        Self(if known.is_empty() { OnceLock::new() } else { known.into_boxed_slice().into() })
    }
}

impl Move {
    pub fn ends_play(&self) -> bool {
        self.ending.is_some() && self.caller.is_none()
    }
}

impl State {
    pub fn count(&self) -> Step {
        self.actions.len() as Step
    }

    #[inline(always)]
    pub fn move_id(&self, action: Step) -> u32 {
        self.actions[usize::from(action)] / MAX_SERIES as u32
    }

    #[inline(always)]
    pub fn series_of(&self, raise: Step) -> usize {
        self.actions[usize::from(raise)] as usize % MAX_SERIES
    }

    /// The actions that are no raises.
    pub fn others(&self) -> impl Iterator<Item = Step> + Clone + use<> {
        (0..self.raises.start).chain(self.raises.end..self.count())
    }

    #[inline(always)]
    pub fn successor(&self, action: Step) -> Option<StateId> {
        let known = self.successors.0.get()?[usize::from(action)].load(Relaxed);
        (known != ROOT).then_some(known)
    }

    pub fn set_successor(&self, action: Step, state: StateId) {
        let unknown = || self.actions.iter().map(|_| AtomicU32::new(ROOT)).collect();
        self.successors.0.get_or_init(unknown)[usize::from(action)].store(state, Relaxed);
    }
}

impl Graph {
    pub fn players(&self) -> usize {
        self.chooses.len()
    }

    #[inline(always)]
    pub fn move_of(&self, state: &State, action: Step) -> &Move {
        &self.moves[state.move_id(action)]
    }

    #[inline(always)]
    pub fn hands_of(&self, state: &State, player: usize) -> &Hands {
        &self.hands[state.hands[player]]
    }

    pub fn path_to(&self, mut state: StateId) -> Vec<Step> {
        let mut path = Vec::new();
        while state != ROOT {
            let (before, action) = self.states[state].origin;
            path.push(action);
            state = before;
        }
        path.extend(self.history.iter().rev());
        path.reverse();
        path
    }

    /// The sums that settle a raise.
    pub fn sums_of(&self, state: &State, raise: Step) -> &Sums {
        let ending = self.move_of(state, raise).ending.map(|ending| &self.endings[ending]);
        ending.and_then(|ending| ending.sums.as_ref()).expect("a raise is settled by a sum")
    }

    /// The chance that a raise is true, or a half if it claims nothing.
    pub fn odds(&self, state: &State, raise: Step) -> f32 {
        self.sums_of(state, raise).claim.as_ref().map_or(0.5, |claim| claim.odds)
    }

    /// The first raise from `least` on that is more likely false than true, or else the last.
    pub fn doubtful_raise(&self, state: &State, least: Step) -> Option<Step> {
        let raises = state.raises.start.max(least)..state.raises.end;
        raises.clone().find(|&raise| self.odds(state, raise) < 0.5).or(raises.last())
    }
}
