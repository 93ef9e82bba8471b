//! One round in solving: its learner, and the best strategies that it has found.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::export::export;
use super::learner::Learner;
use super::setting::Setting;
use super::tuning;
use crate::eval::public::Cost;
use crate::game::public::Rules;
use crate::solve::engine::Iterate;
use crate::strategy::{PublicStrategy, StagedStrategy};
use crate::{Budget, Result, parallel};

/// More than any best response can get from scaled payoffs.
const UNKNOWN: f64 = 4.0;

#[derive(Clone, Serialize, Deserialize)]
pub struct Round {
    pub learner: Learner,
    pub strategies: Vec<Arc<PublicStrategy>>,
    /// What each player gets at most by a best response to them, by the solver's own arithmetic.
    /// Without a constant sum, what they gain by it.
    pub best_responses: Vec<f64>,
}

impl Round {
    pub fn new(rules: &dyn Rules, seed: u64) -> Self {
        let (cursor, most) = (rules.cursor(), tuning::LEAST_SHARED_NODES);
        let shares = rules.players() == 2
            && (0..cursor.actions()).any(|action| cursor.redeal(action).is_some())
            && Cost::estimate(rules, |_| true, most).nodes > most;
        Self {
            learner: Learner::new(seed, shares),
            strategies: StagedStrategy::defaults(rules),
            best_responses: vec![UNKNOWN; rules.players()],
        }
    }

    /// A stand-in for a round that has not begun.
    pub fn waiting(strategies: Vec<Arc<PublicStrategy>>, players: usize) -> Self {
        Self { learner: Learner::new(0, false), strategies, best_responses: vec![UNKNOWN; players] }
    }

    /// Goes on from its strategies, which have been set from outside and have these `best_responses`.
    pub fn start_from(&mut self, setting: Setting, best_responses: Vec<f64>) {
        self.best_responses = best_responses;
        self.learner.start_from(setting, &self.strategies, self.nash_conv());
    }

    /// Checks all but the learner of a round from a file.
    pub fn has_strategies_of(&self, rules: &dyn Rules) -> bool {
        let is_valid =
            |(player, own): (usize, &Arc<PublicStrategy>)| own.validate(rules, player).is_ok();
        [self.strategies.len(), self.best_responses.len()] == [rules.players(); 2]
            && self.best_responses.iter().all(|value| value.is_finite())
            && self.strategies.iter().enumerate().all(is_valid)
    }

    /// What `player` plays now, whether or not that is the best so far.
    pub fn strategy(&self, setting: Setting, player: usize, iterate: Iterate) -> PublicStrategy {
        match self.learner.trees.is_empty() {
            true => PublicStrategy::clone(&self.strategies[player]),
            false => export(setting, self.learner.tree_of(player), player, iterate),
        }
    }

    /// Makes the next review's strategies the best so far, whatever they are.
    pub fn forget_best(&mut self) {
        self.best_responses.fill(UNKNOWN);
    }

    pub fn nash_conv(&self) -> f64 {
        self.best_responses.iter().sum::<f64>().max(0.0)
    }

    /// Runs at most `most` iterations. Returns whether they ended an epoch. The trees may then grow
    /// by the share `room`.
    pub fn run(&mut self, setting: Setting, most: u64, room: f64, budget: &Budget) -> Result<bool> {
        if !self.learner.iterate(setting, most) {
            return Ok(false);
        }
        let review = self.learner.review(setting, budget)?;
        let (found, known) = (&review.best_responses, &self.best_responses);
        // In a duel, each strategy is judged by the one response to it.
        let is_better = |&player: &usize| match setting.is_duel() {
            true => found[1 - player] < known[1 - player],
            false => found.iter().sum::<f64>() < known.iter().sum(),
        };
        let improved: Vec<usize> = (0..known.len()).filter(is_better).collect();
        // The worse strategies are freed before the new ones are made.
        improved.iter().for_each(|&player| self.strategies[player] = Arc::default());
        let strategies =
            parallel::map(&improved, |&player| self.strategy(setting, player, Iterate::Average));
        for (player, strategy) in improved.into_iter().zip(strategies) {
            let responder = (player + 1) % found.len();
            (self.strategies[player], self.best_responses[responder]) =
                (Arc::new(strategy), found[responder]);
        }
        self.learner.grow(setting, review, room);
        Ok(true)
    }
}
