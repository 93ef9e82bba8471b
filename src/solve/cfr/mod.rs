//! The traversals of counterfactual regret minimisation.

// The feature `bench` shows some kernels, which are no part of the API.
#![cfg_attr(feature = "bench", allow(missing_docs))]

pub(crate) mod merged;
pub(crate) mod narrow;
pub(crate) mod sampling;
pub(crate) mod whole;
pub(crate) mod wide;

use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

/// Random weights for a first strategy. Different `stream`s of one seed are independent.
pub(crate) fn random_weights(seed: u64, stream: u64) -> impl FnMut() -> f64 {
    let mut random = ChaCha8Rng::seed_from_u64(seed);
    random.set_stream(stream);
    // Cubing spreads the starts towards the corners, where different equilibria lie.
    move || (random.random::<f64>() + 0.01).powi(3)
}
