//! How large a game's tree is, estimated before any memory is taken.

use std::cell::Cell;

use indexmap::IndexMap;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use rustc_hash::FxBuildHasher;
use serde::{Deserialize, Serialize};

use crate::game::walk::{MAX_DEPTH, too_deep};
use crate::limits::describe_bytes;
use crate::{Bytes, Error, Game, Result, Turn};

/// What a solver and its checks hold for each sequence.
pub(super) const SEQUENCE_BYTES: usize = 96;
/// The number of states after which the estimate settles for "at least".
const MAX_VISITS: usize = 400_000;

/// The actions that the estimate may list. Past them it follows only a few actions of a state, and
/// past twice as many it settles for "at least".
const MAX_LISTED: usize = 10_000_000;
const FEW_ACTIONS: usize = 8;

/// The tree holds a chance, sequences and payoffs. A game that repeats itself needs much less.
fn ending_bytes(players: usize) -> usize {
    8 + 12 * players + solver_bytes(players)
}

/// A solver sorts the endings once more for each player.
pub(super) fn solver_bytes(players: usize) -> usize {
    players * (4 + 4 * players)
}

/// An estimate of the size of a game's whole tree.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Size {
    histories: f64,
    endings: f64,
    bytes: f64,
    is_lower_bound: bool,
}

impl Size {
    /// Estimates the size in a fraction of a second, however large the game.
    ///
    /// States of one depth with the same mover and number of actions are taken to have like
    /// subtrees, and one of them, drawn with a fixed seed, stands for all (stratified sampling).
    pub fn estimate<G: Game>(game: &G) -> Result<Self> {
        if game.players() == 0 {
            let reason = "there is no player".into();
            return Err(Error::InvalidGame { history: String::new(), reason });
        }
        let mut random = ChaCha8Rng::seed_from_u64(0);
        let mut size = Self { histories: 0.0, endings: 0.0, bytes: 0.0, is_lower_bound: false };
        let mut strata = IndexMap::with_hasher(FxBuildHasher);
        let mut visits = 0;
        let listed = Cell::new(0);
        let mut visit = |strata: &mut IndexMap<_, (G::State, f64), _>, state, weight: f64| {
            size.histories += weight;
            let turn = game.turn(&state);
            if turn == Turn::Over {
                size.endings += weight;
                return;
            }
            let key = (turn, game.actions(&state).len());
            listed.set(listed.get() + key.1);
            match strata.get_mut(&key) {
                None => drop(strata.insert(key, (state, weight))),
                Some((chosen, total)) => {
                    *total += weight;
                    if random.random::<f64>() * *total < weight {
                        *chosen = state;
                    }
                }
            }
        };
        visit(&mut strata, game.start(), 1.0);
        let mut depth = 0;
        while !strata.is_empty() && visits < MAX_VISITS && listed.get() < 2 * MAX_LISTED {
            depth += 1;
            if depth > MAX_DEPTH {
                return Err(too_deep());
            }
            for (state, weight) in std::mem::take(&mut strata).into_values() {
                let actions = game.actions(&state);
                let mut next = 0;
                while let Some(action) = actions.get(next) {
                    let step = if listed.get() < MAX_LISTED {
                        1
                    } else {
                        actions.len().div_ceil(FEW_ACTIONS)
                    };
                    let step = step.min(actions.len() - next);
                    visit(&mut strata, game.next(&state, action), weight * step as f64);
                    (next, visits) = (next + step, visits + 1);
                }
            }
        }
        size.is_lower_bound = !strata.is_empty();
        size.endings += strata.values().map(|(_, weight)| weight).sum::<f64>();
        size.bytes = size.endings * ending_bytes(game.players()) as f64;
        Ok(size)
    }

    /// The number of histories, endings included.
    pub fn histories(&self) -> f64 {
        self.histories
    }

    /// The number of endings.
    pub fn endings(&self) -> f64 {
        self.endings
    }

    /// The bytes that solving on the flat tree needs for the endings. The information sets, whose
    /// number cannot be sampled, come on top.
    pub fn bytes(&self) -> f64 {
        self.bytes
    }

    /// Whether the estimate stopped short of the deepest histories, so that it means "at least".
    pub fn is_lower_bound(&self) -> bool {
        self.is_lower_bound
    }

    /// Whether the flat tree takes no more than seconds to compile.
    pub(crate) fn is_small(&self, memory: Bytes) -> bool {
        self.histories <= 2e7 && self.require(memory).is_ok()
    }

    pub(crate) fn require(&self, memory: Bytes) -> Result<()> {
        if self.bytes <= memory.get() as f64 { Ok(()) } else { Err(self.refusal(memory)) }
    }

    pub(super) fn refusal(&self, memory: Bytes) -> Error {
        let needed = if self.bytes > memory.get() as f64 {
            format!("{}, past", describe_bytes(self.bytes))
        } else {
            "more than".into()
        };
        Error::too_large(
            format!(
                "the flat tree has {} and needs {needed} the memory limit of {memory}",
                self.describe_histories()
            ),
            "try the algorithm auto or mccfr with the tree auto, more memory, or a smaller game",
        )
    }

    fn describe_histories(&self) -> String {
        let hedge = if self.is_lower_bound { "at least" } else { "about" };
        match self.histories {
            count if count < 1e6 => format!("{hedge} {count:.0} histories"),
            count => format!("{hedge} {count:.1e} histories"),
        }
    }
}

impl std::fmt::Display for Size {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{}, {} as a flat tree", self.describe_histories(), describe_bytes(self.bytes))
    }
}
