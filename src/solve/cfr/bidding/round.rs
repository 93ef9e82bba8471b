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
pub struct Round {
    pub learner: Learner,
    pub strategies: Vec<Arc<PublicStrategy>>,
    /// What each player gets at most by a best response to them, by the solver's own arithmetic.
    pub best_responses: Vec<f64>,
}

impl Round {
    pub fn new(graph: &Graph, seed: u64) -> Self {
        Self {
            learner: Learner::new(graph, seed),
            strategies: vec![Arc::default(); graph.players()],
            best_responses: vec![UNKNOWN; graph.players()],
        }
    }

    /// Checks that a round from a file can go on.
    pub fn fits(&self, rules: &dyn Rules, graph: &Graph) -> bool {
        let is_valid =
            |(player, own): (usize, &Arc<PublicStrategy>)| own.validate(rules, player).is_ok();
        [self.strategies.len(), self.best_responses.len()] == [graph.players(); 2]
            && self.best_responses.iter().all(|value| value.is_finite())
            && self.learner.fits(graph)
            && self.strategies.iter().enumerate().all(is_valid)
    }

    pub fn nash_conv(&self) -> f64 {
        self.best_responses.iter().sum::<f64>().max(0.0)
    }

    /// Runs at most `most` iterations. Returns whether they ended an epoch. The tree grows then
    /// only if it `has_room`.
    pub fn run(&mut self, setting: Setting, most: u64, has_room: bool) -> bool {
        if !self.learner.iterate(setting, most) {
            return false;
        }
        let (graph, review) = (setting.graph, self.learner.review(setting));
        let (found, known) = (&review.best_responses, &self.best_responses);
        // With two players, each strategy is judged by the one response to it.
        let is_better = |&player: &usize| match graph.players() {
            2 => found[1 - player] < known[1 - player],
            _ => found.iter().sum::<f64>() < known.iter().sum(),
        };
        let improved: Vec<usize> = (0..graph.players()).filter(is_better).collect();
        let learner = &self.learner;
        for &player in &improved {
            self.strategies[player] = Arc::default();
        }
        let strategies = parallel::map(&improved, |&player| {
            let tree = learner.trees.iter().find(|tree| plays(tree.responders, player)[STRATEGY]);
            tree.map(|tree| export(graph, tree, player, learner.quiet_openings)).unwrap_or_default()
        });
        for (player, strategy) in improved.into_iter().zip(strategies) {
            let responder = (player + 1) % graph.players();
            self.strategies[player] = Arc::new(strategy);
            self.best_responses[responder] = review.best_responses[responder];
        }
        self.learner.grow(graph, review, has_room);
        true
    }
}
