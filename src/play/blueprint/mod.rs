//! The blueprint: a small network that plays any bidding game from the beliefs at a turn.
//!
//! `choices` reads the chances of the claims from showdowns, `features` turns them into inputs, and
//! `policy` gives every hand a mix. `fit` learns the weights from the lines of `rollout`.

mod choices;
mod decide;
mod features;
mod fit;
mod network;
mod policy;
mod rollout;
mod stakes;
mod styles;

use std::sync::{Arc, LazyLock};

pub(super) use choices::claim;
pub(super) use decide::Bidder;
pub use fit::Fit;
pub(super) use stakes::Stakes;

use crate::{Error, Result};

static SHIPPED: LazyLock<Blueprint> = LazyLock::new(|| {
    Blueprint::from_bytes(include_bytes!("weights.bin")).expect("the weights fit the network")
});

/// The learned part of the [table player](super::TablePlayer). The default ships with the library.
#[derive(Clone, PartialEq)]
pub struct Blueprint {
    weights: Arc<[f32]>,
}

impl Blueprint {
    /// Reads what [`to_bytes`](Self::to_bytes) wrote in this release.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        let weights: Arc<[f32]> =
            bytes.as_chunks().0.iter().map(|&x| f32::from_le_bytes(x)).collect();
        if bytes.len() != 4 * network::WEIGHTS || !weights.iter().all(|weight| weight.is_finite()) {
            let reason = format!("these are not {} finite numbers of 4 bytes", network::WEIGHTS);
            return Err(Error::option("weights", reason));
        }
        Ok(Self { weights })
    }

    /// The weights, as little-endian `f32`.
    pub fn to_bytes(&self) -> Vec<u8> {
        self.weights.iter().flat_map(|weight| weight.to_le_bytes()).collect()
    }
}

impl Default for Blueprint {
    fn default() -> Self {
        SHIPPED.clone()
    }
}

impl std::fmt::Debug for Blueprint {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Blueprint").finish_non_exhaustive()
    }
}
