//! What the parts of the conformance test share.

use std::hash::{BuildHasher, Hash};

use rustc_hash::FxBuildHasher;

use crate::game::walk::describe_choices;
use crate::{Error, Game};

/// How far, relative to their size, a capability's figures may be from the flat tree's.
pub(super) const CAPABILITY_TOLERANCE: f64 = 1e-7;

pub(super) fn fault_at<G: Game>(game: &G, choices: &[u32], reason: String) -> Error {
    Error::InvalidGame { history: describe_choices(game, choices), reason }
}

/// An arbitrary weight for a thing. It is as often below 1 as above, so long products stay finite.
pub(super) fn mark(thing: impl Hash) -> f64 {
    let hash = FxBuildHasher.hash_one((1u8, thing));
    let mixed = (hash ^ hash >> 32).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    ((mixed as f64 / u64::MAX as f64 - 0.5) / 2.0).exp()
}
