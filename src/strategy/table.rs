//! One player's strategy, stored for every information set of a flat tree.

use std::hash::Hash;
use std::sync::Arc;

use crate::tree::Catalogue;

pub(crate) struct TabularStrategy<View, Action> {
    pub catalogue: Arc<Catalogue<View, Action>>,
    /// One for each sequence.
    pub probabilities: Vec<f64>,
}

impl<View: Hash + Eq, Action> TabularStrategy<View, Action> {
    pub fn get(&self, view: &View) -> Option<&[f64]> {
        let set = self.catalogue.views.get_index_of(view)?;
        Some(&self.probabilities[self.catalogue.decisions.sets[set].sequences()])
    }
}
