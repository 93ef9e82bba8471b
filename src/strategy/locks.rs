//! Information sets of the public tree whose play is given.

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use crate::game::public::Step;

/// The nodes with a lock, and all that lead to them, by their paths. The root comes first.
#[derive(Default)]
pub(crate) struct Locks(IndexMap<Vec<Step>, Lock, FxBuildHasher>);

/// What is given at one node.
#[derive(Default)]
pub(crate) struct Lock {
    /// Each locked hand of the mover, with a probability for each public action.
    pub hands: IndexMap<usize, Vec<f64>, FxBuildHasher>,
    /// The actions that lead to further locks, each with the number of the next node.
    pub onward: IndexMap<Step, usize, FxBuildHasher>,
}

impl Lock {
    /// The actions that a tree must have here.
    pub fn actions(&self) -> impl Iterator<Item = Step> {
        let played = self.hands.values().flat_map(|mix| (0..).zip(mix));
        let played = played.filter(|(_, share)| **share > 0.0).map(|(action, _)| action);
        played.chain(self.onward.keys().copied())
    }
}

impl Locks {
    pub fn add(&mut self, path: &[Step], hand: usize, probabilities: Vec<f64>) {
        for depth in 0..=path.len() {
            let entry = self.0.entry(path[..depth].to_vec());
            let number = entry.index();
            entry.or_default();
            if let Some((&action, before)) = path[..depth].split_last() {
                self.0[before].onward.insert(action, number);
            }
        }
        self.0[path].hands.insert(hand, probabilities);
    }

    /// The number of information sets.
    pub fn count(&self) -> usize {
        self.0.values().map(|lock| lock.hands.len()).sum()
    }

    /// The number of the root, unless nothing is locked.
    pub fn root(&self) -> Option<usize> {
        (!self.0.is_empty()).then_some(0)
    }

    pub fn node(&self, number: usize) -> &Lock {
        &self.0[number]
    }

    pub fn at(&self, path: &[Step]) -> Option<&Lock> {
        self.0.get(path)
    }
}
