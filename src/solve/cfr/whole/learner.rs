//! One player's numbers, and the realisation plan that follows from them.

use serde::{Deserialize, Serialize};

use crate::tree::{Decisions, EMPTY_SEQUENCE, InformationSet, normalise, zeros};

/// How far from 1 the probabilities that a rule writes may sum.
const SUM_TOLERANCE: f64 = 1e-6;

/// One number for each sequence.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct Learner {
    pub regrets: Vec<f64>,
    pub strategy: Vec<f64>,
    /// The weighted sum of the realisation plans so far.
    pub average: Vec<f64>,
}

impl Learner {
    pub fn new(strategy: Vec<f64>) -> Self {
        let [regrets, average] = [(); 2].map(|()| zeros(strategy.len()));
        Self { regrets, strategy, average }
    }

    /// Whether the numbers are those of a player with these decisions.
    pub fn fits(&self, own: &Decisions) -> bool {
        [&self.regrets, &self.strategy, &self.average]
            .iter()
            .all(|all| all.len() == own.sequences())
            && self.regrets.iter().all(|regret| !regret.is_nan())
            && self.average.iter().all(|weight| (0.0..f64::INFINITY).contains(weight))
            && self.has_strategy(own)
    }

    pub fn has_strategy(&self, own: &Decisions) -> bool {
        own.sets.iter().map(|set| &self.strategy[set.sequences()]).all(|mix| {
            mix.iter().all(|&share| share >= 0.0)
                && (mix.iter().sum::<f64>() - 1.0).abs() <= SUM_TOLERANCE
        })
    }

    /// The probabilities of the average. Where it never comes, they are the last iterate's.
    pub fn average_strategy(&self, own: &Decisions) -> Vec<f64> {
        let mut all = self.average.clone();
        all[EMPTY_SEQUENCE as usize] = 1.0;
        for set in &own.sets {
            let mix = &mut all[set.sequences()];
            if mix.iter().all(|&weight| weight == 0.0) {
                mix.copy_from_slice(&self.strategy[set.sequences()]);
            }
            normalise(mix);
        }
        all
    }
}

/// For each set, the next one that may be played if this one is not. Those between have the same
/// parent, or follow from one that has.
pub(super) fn jumps(own: &Decisions) -> Vec<u32> {
    let mut jumps = vec![0; own.sets.len()];
    for (index, set) in own.sets.iter().enumerate().rev() {
        let is_cut_off = |later: &InformationSet| {
            later.parent == set.parent || later.parent as usize >= set.sequences().start
        };
        let mut next = index + 1;
        while own.sets.get(next).is_some_and(is_cut_off) {
            next = jumps[next] as usize;
        }
        jumps[index] = next as u32;
    }
    jumps
}

/// One segment of a plan. Its numbers are counted from its `first` sequence.
pub(super) struct Playing<'a> {
    pub first: usize,
    pub reach: &'a mut [f64],
    pub played: &'a mut Vec<u32>,
    pub average: &'a mut [f64],
}

impl Playing<'_> {
    pub fn add_to_average(&mut self, weight: f64) {
        for sequence in self.played.iter().map(|&sequence| sequence as usize - self.first) {
            self.average[sequence] += weight * self.reach[sequence];
        }
    }

    /// Replaces the plan by that of `strategy`. `sets` end with the segment's, which begin at `index`.
    pub fn follow(
        &mut self,
        strategy: &[f64],
        sets: &[InformationSet],
        jumps: &[u32],
        mut index: usize,
    ) {
        let first = self.first;
        self.played.drain(..).for_each(|sequence| self.reach[sequence as usize - first] = 0.0);
        if first == 0 {
            self.reach[0] = 1.0;
            self.played.push(EMPTY_SEQUENCE);
        }
        while let Some(set) = sets.get(index) {
            let above = (set.parent as usize).checked_sub(first).map_or(1.0, |at| self.reach[at]);
            if above == 0.0 {
                index = jumps[index] as usize;
                continue;
            }
            for sequence in set.sequences() {
                let reach = above * strategy[sequence - first];
                if reach != 0.0 {
                    self.reach[sequence - first] = reach;
                    self.played.push(sequence as u32);
                }
            }
            index += 1;
        }
    }
}
