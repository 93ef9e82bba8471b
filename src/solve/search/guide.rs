//! The search as a guide for one who walks a winning strategy in terms of their own.

use super::prover::Prover;
use super::question::Question;
use super::run::Halt;
use crate::game::{PerfectInformation, PlayerSet};

/// Answers many small questions on one thread, from the table where it can.
pub(crate) struct Guide<'a, G: PerfectInformation>(pub(super) Prover<'a, G>);

impl<G: PerfectInformation> Guide<'_, G> {
    /// The search's limit, in bytes.
    pub fn memory(&self) -> u64 {
        self.0.run.limits.memory.get()
    }

    /// Counts a step of the walk, and now and then checks the limits.
    pub fn count_position(&mut self) -> Result<(), Halt> {
        self.0.count_position(0)
    }

    /// Whether `coalition` forces a win, if a search of so many positions tells.
    pub fn forces_win(
        &mut self,
        state: &G::State,
        coalition: PlayerSet,
        positions: u64,
    ) -> Result<Option<bool>, Halt> {
        self.0.attempt(state, Question::Forces(coalition), positions)
    }

    /// Whether the coalition's contest is known to be won, and how easy a win looks.
    pub fn rank(&self, state: &G::State, coalition: PlayerSet) -> (bool, i32) {
        let contest = self.0.run.game.contest(state, coalition);
        contest.map_or((false, 0), |contest| self.0.rank(&contest))
    }
}
