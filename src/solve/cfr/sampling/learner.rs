//! One player's regrets and average strategy, for the information sets that sampling has visited.

use std::hash::Hash;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::strategy::sampled::{Meeting, Met, Sampled, Witnesses, view_bytes};
use crate::tree::normalise;
use crate::{Error, Game, Result};

/// The hash table's slots, with room for it to grow, and the entries of [`Met`].
const SET_BYTES: usize = 64;
/// A regret, a sum for the average, and a probability in the result.
const ACTION_BYTES: usize = 24;

pub(super) struct Learner<View> {
    pub met: Arc<Met<View>>,
    pub numbers: Numbers,
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct Numbers {
    /// One for each action of each set, as is `average`.
    pub regrets: Vec<f64>,
    pub average: Vec<f64>,
    /// The memory that the sets take.
    pub bytes: u64,
}

/// A [`Learner`] without its views.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct StoredLearner {
    witnesses: Arc<Witnesses>,
    numbers: Numbers,
}

impl<View: Clone + Hash + Eq> Learner<View> {
    pub fn new() -> Self {
        Self { met: Arc::new(Met::new()), numbers: Numbers::default() }
    }

    pub fn restore<G: Game<View = View>>(
        game: &G,
        player: usize,
        StoredLearner { witnesses, numbers }: StoredLearner,
    ) -> Result<Self> {
        let met = Met::replay(game, player, &witnesses)?;
        if [numbers.regrets.len(), numbers.average.len()] != [met.total_actions(); 2] {
            return Err(Error::strategy("the sampled regrets belong to another game"));
        }
        Ok(Self { met: Arc::new(met), numbers })
    }

    pub fn stored(&self) -> StoredLearner {
        StoredLearner { witnesses: self.met.witnesses.clone(), numbers: self.numbers.clone() }
    }

    pub fn into_stored(self) -> StoredLearner {
        StoredLearner { witnesses: self.met.witnesses.clone(), numbers: self.numbers }
    }

    /// Adds a new set, unless the sets would then take more than `budget` bytes.
    pub fn admit(&mut self, meeting: &Meeting<View>, budget: u64) -> Option<usize> {
        let bytes = SET_BYTES + view_bytes(meeting.view) + size_of_val(meeting.history);
        let bytes = self.numbers.bytes + (bytes + ACTION_BYTES * meeting.actions) as u64;
        if bytes > budget {
            return None;
        }
        let set = Arc::make_mut(&mut self.met).add(meeting);
        self.numbers.bytes = bytes;
        self.numbers.regrets.resize(self.met.total_actions(), 0.0);
        self.numbers.average.resize(self.met.total_actions(), 0.0);
        Some(set)
    }

    pub fn regrets(&self, set: usize) -> &[f64] {
        &self.numbers.regrets[self.met.actions(set)]
    }

    /// The average strategy. A set that has no average yet is played by its regrets.
    pub fn average(&self) -> Sampled<View> {
        self.strategy(self.numbers.average.clone())
    }

    /// The strategy that the regrets give.
    pub fn last(&self) -> Sampled<View> {
        self.strategy(vec![0.0; self.numbers.regrets.len()])
    }

    fn strategy(&self, mut probabilities: Vec<f64>) -> Sampled<View> {
        for set in 0..self.met.len() {
            let mix = &mut probabilities[self.met.actions(set)];
            if mix.iter().all(|&weight| weight == 0.0) {
                mix.iter_mut().zip(self.regrets(set)).for_each(|(p, regret)| *p = regret.max(0.0));
            }
            normalise(mix);
        }
        Sampled { met: self.met.clone(), probabilities }
    }
}
