//! All that a run needs to go on.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::learner::Learner;
use super::recipe::Recipe;
use crate::solve::options::Parameters;
use crate::tree::Decisions;

/// For each player and sequence, the probability of its last action.
pub(super) type Probabilities = Vec<Vec<f64>>;

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct WholeState {
    pub is_public: bool,
    pub(super) recipe: Recipe,
    pub(super) parameters: Parameters,
    pub(super) seed: u64,
    /// Whether to start afresh now and then, for games in which CFR may circle for ever.
    pub(super) restarts: bool,
    pub(super) iterations: u64,
    pub(super) attempt: u64,
    /// The iterations since the last fresh start.
    pub(super) age: u64,
    pub(super) next_check: u64,
    pub(super) learners: Vec<Learner>,
    /// For each player, the further numbers that the rule keeps.
    pub(super) memories: Vec<Vec<f64>>,
    /// For each player, whether each set keeps its strategy; empty if none does.
    pub(super) locked: Vec<Vec<bool>>,
    /// The answer as of the last check.
    pub(super) best: Option<Probabilities>,
}

impl WholeState {
    pub(super) fn new(recipe: Recipe, seed: u64, players: usize) -> Self {
        Self {
            is_public: false,
            recipe,
            parameters: Parameters::default(),
            seed,
            restarts: false,
            iterations: 0,
            attempt: 0,
            age: 0,
            next_check: 1,
            learners: Vec::new(),
            memories: vec![Vec::new(); players],
            locked: vec![Vec::new(); players],
            best: None,
        }
    }

    /// Whether it is a run on these decisions, with this many further numbers for each action.
    pub(super) fn fits(&self, decisions: &[Arc<Decisions>], memory: usize) -> bool {
        let best = self.best.as_ref();
        let player_fits = |(player, own): (usize, &Arc<Decisions>)| {
            self.learners[player].fits(own)
                && self.memories[player].len() == memory * own.sequences()
                && [0, own.sets.len()].contains(&self.locked[player].len())
                && best.is_none_or(|best| own.is_strategy(&best[player]))
        };
        let counts = [self.learners.len(), self.memories.len(), self.locked.len()];
        counts.into_iter().chain(best.map(Vec::len)).all(|count| count == decisions.len())
            && decisions.iter().enumerate().all(player_fits)
    }
}
