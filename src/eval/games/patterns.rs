//! The value of each pattern of equal faces in Liar's Dice.

use std::collections::BTreeMap;

use crate::games::liars_dice::{LiarsDice, PatternValue};
use crate::{Budget, Evaluator, Profile, Result};

impl LiarsDice {
    /// The exact value under `profile` of each pattern that `player` may start with, the best
    /// first.
    pub fn pattern_values(
        &self,
        profile: &Profile<Self>,
        player: usize,
    ) -> Result<Vec<PatternValue>> {
        self.pattern_values_within(profile, player, &Budget::new())
    }

    /// The same within a budget.
    #[doc(hidden)]
    pub fn pattern_values_within(
        &self,
        profile: &Profile<Self>,
        player: usize,
        budget: &Budget,
    ) -> Result<Vec<PatternValue>> {
        profile.require_players_of(self)?;
        let values = Evaluator::new(self).budget(budget.clone()).hand_values(profile, player)?;
        let mut sums = BTreeMap::<String, [f64; 3]>::new();
        for ((dice, _), hand) in self.rolls(self.dice()[player]).zip(values) {
            let terms = [1.0, hand.value, hand.best_response_value];
            let sums = sums.entry(dice.pattern()).or_default();
            sums.iter_mut().zip(terms).for_each(|(sum, term)| *sum += hand.probability * term);
        }
        let mean = |(pattern, [probability, value, best]): (String, [f64; 3])| PatternValue {
            pattern,
            probability,
            value: value / probability,
            best_response_value: best / probability,
        };
        let mut patterns: Vec<PatternValue> = sums.into_iter().map(mean).collect();
        patterns.sort_by(|a, b| b.value.total_cmp(&a.value));
        Ok(patterns)
    }
}
