//! Runs traversals side by side, with a result that does not depend on the threads.

use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;

use super::learner::Learner;
use super::traversal::Traversal;
use crate::parallel;
use crate::solve::tuning::sampling::{LOG_SHARE, MAX_LOG_BYTES, MIN_LOG_BYTES, TRAVERSALS};
use crate::{Budget, Bytes, Game, Profile, Result};

/// What random numbers are for. Each use has a generator of its own.
#[derive(Clone, Copy)]
pub(super) enum Purpose {
    Solving,
    Responding,
    Measuring,
}

/// Independent generators for each seed, purpose, player and index.
pub(super) fn generator(seed: u64, purpose: Purpose, player: usize, index: u64) -> ChaCha8Rng {
    let words = [seed, purpose as u64, player as u64, index].map(u64::to_le_bytes);
    ChaCha8Rng::from_seed(bytemuck::cast(words))
}

/// Players who learn by sampling.
pub(super) struct Training<'a, G: Game> {
    pub game: &'a G,
    pub learners: Vec<Learner<G::View>>,
    /// What the others keep to while one player learns to respond. `None` in self-play.
    pub fixed: Option<&'a Profile<G>>,
    pub seed: u64,
    pub memory: Bytes,
    /// The learners together may take one part in this many of the memory.
    pub share: u64,
}

impl<G: Game> Training<'_, G> {
    /// Gives each player in turn one batch of traversals. `iteration` counts from 1, and is also
    /// the weight (linear CFR). Returns whether every new set fitted in memory.
    pub fn iterate(&mut self, iteration: u64, budget: &Budget) -> Result<bool> {
        let (game, fixed, memory) = (self.game, self.fixed, self.memory.get());
        let log_bytes_limit =
            (memory / LOG_SHARE / TRAVERSALS).clamp(MIN_LOG_BYTES, MAX_LOG_BYTES) as usize;
        let room = memory / self.share / self.learners.len() as u64;
        let purpose = if fixed.is_some() { Purpose::Responding } else { Purpose::Solving };
        let mut fitted = true;
        for player in 0..self.learners.len() {
            let traversal = Traversal {
                game,
                learners: &self.learners,
                fixed,
                player,
                log_bytes_limit,
                budget,
            };
            let first = iteration.wrapping_mul(TRAVERSALS);
            let run =
                |index| traversal.run(&mut generator(self.seed, purpose, player, first + index));
            for log in parallel::map(0..TRAVERSALS, run) {
                for change in log? {
                    fitted &= change.apply(game, &mut self.learners, iteration as f64, room)?;
                }
            }
        }
        Ok(fitted)
    }
}
