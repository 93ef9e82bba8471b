//! Saves a long run now and then.

use std::any::Any;
use std::time::{Duration, Instant};

use super::container::probe;
use crate::formats::Destination;
use crate::solve::Saver;
use crate::{Game, Result, Solution, Solver};

/// A run waits this many times as long as its last save took, so saving never slows it much.
const PATIENCE: u32 = 20;

impl<G: Game> Solver<'_, G> {
    /// Saves the run at `path` about `every` so often, or less often if saving is slow, so that a
    /// crash loses little, and at once if a job fails. A place that cannot be written to, or that
    /// holds another kind of file, is an error before the solving starts.
    /// Call [`Solution::save`] for the final result.
    pub fn autosave(self, path: impl Into<Destination>, every: Duration) -> Self
    where
        G: 'static,
    {
        self.saver(Autosave {
            path: path.into(),
            every,
            last: Instant::now(),
            cost: Duration::ZERO,
        })
    }
}

struct Autosave {
    path: Destination,
    every: Duration,
    last: Instant,
    cost: Duration,
}

impl<G: Game + Any> Saver<G> for Autosave {
    fn probe(&self) -> Result<()> {
        probe(&self.path)
    }

    fn is_due(&self, left: Duration) -> bool {
        self.last.elapsed() >= self.every.max(self.cost * PATIENCE)
            && left > self.every.max(self.cost * 2)
    }

    fn save(&mut self, game: &G, so_far: &dyn Fn() -> Result<Solution<G>>) -> Result<()> {
        let started = Instant::now();
        // A full disk is no reason to stop solving: the earlier file stands, and room may be made.
        let _ = so_far()?.save(game, self.path.clone());
        (self.last, self.cost) = (Instant::now(), started.elapsed());
        Ok(())
    }
}
