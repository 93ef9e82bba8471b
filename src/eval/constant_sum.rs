//! Tests the constant sum that a game declares. A bound from the public tree rests on it.

use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::game::walk::{describe, play};
use crate::{Error, Game, Result};

/// How far, relative to the payoffs, their sum may be from the declared one.
const TOLERANCE: f64 = 1e-9;
/// The work for random lines of play, in listed actions: well under a millisecond.
const WORK: usize = 40_000;
const NODE_WORK: usize = 20;

/// The error is the rule that is broken, if one ending's `payoffs` do not have the `declared` sum.
pub(crate) fn require_sum(
    payoffs: impl Iterator<Item = f64> + Clone,
    declared: Option<f64>,
) -> Result<(), String> {
    let (sum, scale) = (payoffs.clone().sum::<f64>(), payoffs.map(f64::abs).sum::<f64>());
    match declared {
        Some(declared) if declared.is_nan() || (sum - declared).abs() > TOLERANCE * scale => {
            Err(format!("the payoffs sum to {sum}, but constant_sum says {declared}"))
        }
        _ => Ok(()),
    }
}

/// Tests the endings of some random lines of play. The values of a profile show a wrong sum only
/// on the lines that the profile plays.
pub(crate) fn require_on_random_lines<G: Game>(game: &G) -> Result<()> {
    let (mut random, mut work) = (ChaCha8Rng::seed_from_u64(0), 0);
    while game.constant_sum().is_some() && work < WORK {
        let (actions, ending) = play(game, |node| {
            work += NODE_WORK + node.actions.len();
            Ok(random.random_range(0..node.actions.len()))
        })?;
        work += NODE_WORK;
        require_sum(ending.floats(), game.constant_sum()).map_err(|reason| Error::InvalidGame {
            history: describe(game, actions.iter()),
            reason,
        })?;
    }
    Ok(())
}
