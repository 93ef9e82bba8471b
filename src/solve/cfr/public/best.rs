//! The best strategies of a run so far. The NashConv of the average does not fall in every epoch.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::growth::response::ResponseValues;
use super::restricted::RestrictedGame;
use crate::game::public::Rules;
use crate::strategy::PublicStrategy;
use crate::{Bounds, Evaluation, Result};

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Best {
    pub strategies: Vec<Arc<PublicStrategy>>,
    /// What each player's best response wins.
    responses: Vec<f64>,
    pub nash_conv: f64,
}

/// The constant sum, if the game is a duel.
pub(crate) fn duel_sum(rules: &dyn Rules) -> Option<f64> {
    rules.constant_sum().filter(|_| rules.players() == 2)
}

impl Best {
    /// The better of `earlier` and the averages of `trees`, given each one's `findings`.
    pub fn improve(
        earlier: Option<Self>,
        rules: &dyn Rules,
        trees: &[Arc<RestrictedGame>],
        findings: &[Vec<ResponseValues>],
    ) -> Self {
        let home = |player: usize| player.min(trees.len() - 1);
        let export = |player: usize| Arc::new(trees[home(player)].strategy(player));
        let Some(sum) = duel_sum(rules) else {
            let gain = |found: &ResponseValues| (found.best - found.played).max(0.0);
            let nash_conv = findings[0].iter().map(gain).sum();
            return earlier.filter(|best| best.nash_conv <= nash_conv).unwrap_or_else(|| Self {
                strategies: (0..rules.players()).map(export).collect(),
                responses: findings[0].iter().map(|found| found.best).collect(),
                nash_conv,
            });
        };
        // What a strategy guarantees does not depend on the other, so each is kept on its own.
        let better = |player: usize| {
            let response = findings[home(player)][1 - player].best;
            match &earlier {
                Some(best) if best.responses[1 - player] <= response => {
                    (best.strategies[player].clone(), best.responses[1 - player])
                }
                _ => (export(player), response),
            }
        };
        let ((first, against_first), (second, against_second)) = (better(0), better(1));
        Self {
            strategies: vec![first, second],
            responses: vec![against_second, against_first],
            nash_conv: (against_first + against_second - sum).max(0.0),
        }
    }

    /// Takes the figures of `evaluation`, unless they are the stored ones but for rounding. So an
    /// honest file goes on bit for bit as if the run had never stopped.
    pub fn correct(&mut self, evaluation: &Evaluation) {
        let found = evaluation.best_response_values();
        let scale =
            found.iter().fold(evaluation.nash_conv(), |scale, value| scale.max(value.abs()));
        let is_near = |(a, b): (&f64, &f64)| (a - b).abs() <= 1e-11 * scale;
        let mut pairs = self.responses.iter().zip(found);
        if !(pairs.all(is_near) && is_near((&self.nash_conv, &evaluation.nash_conv()))) {
            (self.responses, self.nash_conv) = (found.to_vec(), evaluation.nash_conv());
        }
    }

    pub fn bounds(&self, rules: &dyn Rules) -> Option<Bounds> {
        Some([duel_sum(rules)? - self.responses[1], self.responses[0]].into())
    }

    /// Whether it has a strategy for each player. An error if one of them is of another game.
    pub fn fits(&self, rules: &dyn Rules) -> Result<bool> {
        let fits = [self.strategies.len(), self.responses.len()] == [rules.players(); 2];
        for (player, strategy) in self.strategies.iter().enumerate().filter(|_| fits) {
            strategy.validate(rules, player)?;
        }
        Ok(fits)
    }
}
