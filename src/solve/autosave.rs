//! Saves a long run now and then.

use std::any::Any;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use super::Solution;
use crate::formats::saved;
use crate::{Game, Result};

/// A run waits this many times as long as its last save took, so saving never slows it much.
const PATIENCE: u32 = 20;

pub(super) struct Autosave<G: Game> {
    path: PathBuf,
    save: fn(&Solution<G>, &G, &Path) -> Result<()>,
    every: Duration,
    last: Instant,
    cost: Duration,
}

impl<G: Game + Any> Autosave<G> {
    pub fn new(path: PathBuf, every: Duration) -> Self {
        let save = |solution: &Solution<G>, game: &G, path: &Path| solution.save(game, path);
        Self { path, save, every, last: Instant::now(), cost: Duration::ZERO }
    }
}

impl<G: Game> Autosave<G> {
    /// Fails if the place cannot be written to.
    pub fn probe(&self) -> Result<()> {
        saved::probe(&self.path)
    }

    /// Whether to save now, in a run that has this much time `left`.
    pub fn is_due(&self, left: Duration) -> bool {
        self.last.elapsed() >= self.every.max(self.cost * PATIENCE)
            && left > self.every.max(self.cost * 2)
    }

    pub fn save(&mut self, game: &G, so_far: impl FnOnce() -> Result<Solution<G>>) -> Result<()> {
        let started = Instant::now();
        // A full disk is no reason to stop solving: the earlier file stands, and room may be made.
        let _ = (self.save)(&so_far()?, game, &self.path);
        (self.last, self.cost) = (Instant::now(), started.elapsed());
        Ok(())
    }
}
