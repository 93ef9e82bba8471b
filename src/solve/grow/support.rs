//! What a player's response plays in one tree of a duel, their strategy gets in the other.
//!
//! A low raise pays only with a whole subtree after it, so no review of single actions finds it. The
//! response has that subtree already.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::tree::Key;
use crate::game::public::Step;

/// An action that a response has played in the last epoch.
#[derive(Clone, Copy)]
pub struct Played {
    /// That of its node.
    pub key: Key,
    pub action: Step,
    /// Its weight in the response's average, times the opponent's reach.
    pub weight: f32,
    /// The weight of all the node's actions. At the first turn that is the whole average.
    pub node_weight: f32,
}

/// The actions of one response, by their nodes.
#[derive(Default)]
pub struct Support(FxHashMap<Key, SmallVec<[Step; 4]>>);

impl Support {
    /// Those of the `played` actions that play comes to with more than the `least` probability.
    pub fn new(played: &[Played], least: f64) -> Self {
        let whole = played.iter().map(|one| one.node_weight).fold(0.0, f32::max);
        let mut support = Self::default();
        for one in played.iter().filter(|one| one.weight > whole * least as f32) {
            support.0.entry(one.key).or_default().push(one.action);
        }
        support
    }

    /// Keys can collide, so the node may lack some of these.
    pub fn at(&self, key: Key) -> &[Step] {
        self.0.get(&key).map_or(&[], |actions| actions)
    }
}
