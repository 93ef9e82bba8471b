//! One round in solving: its learner, and the best strategies that it has found.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::epochs::{Learner, Setting};
use super::export::export;
use super::graph::Graph;
use super::tree::{STRATEGY, plays};
use crate::game::public::Rules;
use crate::parallel;
use crate::strategy::PublicStrategy;

/// More than any best response can get from scaled payoffs.
const UNKNOWN: f64 = 4.0;

#[derive(Clone, Serialize, Deserialize)]
pub struct Round<L = Learner> {
    pub learner: L,
    pub strategies: Vec<Arc<PublicStrategy>>,
    /// What each player gets at most by a best response to them, by the solver's own arithmetic.
    pub best_responses: Vec<f64>,
}

impl<L> Round<L> {
    pub fn of(learner: L, players: usize) -> Self {
        Self {
            learner,
            strategies: vec![Arc::default(); players],
            best_responses: vec![UNKNOWN; players],
        }
    }

    /// Checks all but the learner of a round from a file.
    pub fn has_strategies_of(&self, rules: &dyn Rules) -> bool {
        let is_valid =
            |(player, own): (usize, &Arc<PublicStrategy>)| own.validate(rules, player).is_ok();
        [self.strategies.len(), self.best_responses.len()] == [rules.players(); 2]
            && self.best_responses.iter().all(|value| value.is_finite())
            && self.strategies.iter().enumerate().all(is_valid)
    }

    pub fn nash_conv(&self) -> f64 {
        self.best_responses.iter().sum::<f64>().max(0.0)
    }

    /// Frees the strategies that are worse than those with the best responses `found`, and returns
    /// their players.
    pub fn give_up_worse(&mut self, found: &[f64]) -> Vec<usize> {
        let known = &self.best_responses;
        // With two players, each strategy is judged by the one response to it.
        let is_better = |&player: &usize| match known.len() {
            2 => found[1 - player] < known[1 - player],
            _ => found.iter().sum::<f64>() < known.iter().sum(),
        };
        let improved: Vec<usize> = (0..known.len()).filter(is_better).collect();
        improved.iter().for_each(|&player| self.strategies[player] = Arc::default());
        improved
    }

    /// Takes the new `strategies` of those `players`.
    pub fn keep(&mut self, players: Vec<usize>, strategies: Vec<PublicStrategy>, found: &[f64]) {
        for (player, strategy) in players.into_iter().zip(strategies) {
            let responder = (player + 1) % found.len();
            self.strategies[player] = Arc::new(strategy);
            self.best_responses[responder] = found[responder];
        }
    }
}

impl Round {
    pub fn new(graph: &Graph, seed: u64) -> Self {
        Self::of(Learner::new(graph, seed), graph.players())
    }

    /// Checks that a round from a file can go on.
    pub fn fits(&self, rules: &dyn Rules, graph: &Graph) -> bool {
        self.learner.fits(graph) && self.has_strategies_of(rules)
    }

    /// Runs at most `most` iterations. Returns whether they ended an epoch. The tree may then grow
    /// by the share `room`.
    pub fn run(&mut self, setting: Setting, most: u64, room: f64) -> bool {
        if !self.learner.iterate(setting, most) {
            return false;
        }
        let (graph, review) = (setting.graph, self.learner.review(setting));
        let (improved, learner) = (self.give_up_worse(&review.best_responses), &self.learner);
        let strategies = parallel::map(&improved, |&player| {
            let tree = learner.trees.iter().find(|tree| plays(tree.responders, player)[STRATEGY]);
            tree.map(|tree| export(graph, tree, player, learner.quiet_openings)).unwrap_or_default()
        });
        self.keep(improved, strategies, &review.best_responses);
        self.learner.grow(graph, review, room);
        true
    }
}
