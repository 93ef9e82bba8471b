//! What the engine for one round needs of a way to solve it.

use super::round::Round;
use crate::{Budget, Result};

/// How large a learner has become.
pub(crate) struct Size {
    /// About the nanoseconds of one iteration.
    pub work: usize,
    /// The most memory during an epoch.
    pub bytes: usize,
    /// The iterations left in this epoch, or else those of the next.
    pub epoch_length: u64,
    /// Whether the memory limit has held it back.
    pub was_limited: bool,
}

/// It holds what follows from the game's rules. All else is in the learner, which is saved.
pub(crate) trait Method {
    type Learner: Clone;

    /// An offset and a scale. A player's payoff is the offset plus the scale times the method's
    /// own.
    fn scaling(&self) -> [f64; 2];

    fn start(&mut self, seed: u64) -> Self::Learner;

    /// Whether a learner from a file can go on.
    fn resume(&mut self, learner: &mut Self::Learner) -> bool;

    fn size(&self, learner: &Self::Learner) -> Size;

    /// Runs at most `most` iterations. Returns whether they ended an epoch. The trees may then grow
    /// by the share `room`.
    fn run(
        &mut self,
        round: &mut Round<Self::Learner>,
        most: u64,
        room: f64,
        budget: &Budget,
    ) -> Result<bool>;
}
