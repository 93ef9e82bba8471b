//! The profiles of a matrix game, as arrays of probabilities.

use ndarray::{Array1, ArrayRef1};

use crate::games::MatrixGame;
use crate::{Error, Game, Profile, Result};

impl MatrixGame {
    /// The probability that `profile` gives to each of the choices of `player`.
    pub fn mixed_strategy(&self, profile: &Profile<Self>, player: usize) -> Result<Array1<f64>> {
        let count = self.shape().get(player).copied().unwrap_or_default();
        let actions: Vec<usize> = (0..count).collect();
        profile.probabilities(self, player, &(), &actions).map(Array1::from)
    }

    /// The profile in which each player follows their own vector of probabilities.
    pub fn profile(&self, strategies: &[&ArrayRef1<f64>]) -> Result<Profile<Self>> {
        if strategies.len() != self.players() {
            let (given, needed) = (strategies.len(), self.players());
            return Err(Error::strategy(format!("{given} strategies for {needed} players")));
        }
        let mut profile = Profile::uniform(self);
        for (player, strategy) in strategies.iter().enumerate() {
            let mix = strategy.to_vec();
            profile = profile.with_player(player, move |_: &(), _: &[usize]| mix.clone())?;
            self.mixed_strategy(&profile, player)?;
        }
        Ok(profile)
    }
}
