//! The method for one round without redeals.

use super::compile::Compiled;
use super::epochs::{Learner, Setting};
use super::graph::{Graph, Payoffs};
use super::method::{Method, Size};
use super::round::Round;
use crate::game::public::Rules;
use crate::{Budget, Result};

pub(crate) struct Plain {
    pub graph: Graph,
    pub payoffs: Payoffs,
    scaling: [f64; 2],
}

impl Plain {
    pub fn new(rules: &dyn Rules, compiled: Compiled) -> Self {
        let players = rules.players();
        let tables: Vec<Vec<f64>> = (0..players).map(|p| compiled.payoffs_of(rules, p)).collect();
        let (graph, offset) =
            (compiled.graph, rules.constant_sum().unwrap_or(0.0) / players as f64);
        let totals = graph.totals();
        let all = tables.iter().flat_map(|table| &table[totals..]);
        let scale = all.fold(f64::MIN_POSITIVE, |most, payoff| most.max((payoff - offset).abs()));
        let payoffs = Payoffs::new(&graph, |state, player, total| {
            ((tables[player][state * totals + total] - offset) / scale) as f32
        });
        Self { graph, payoffs, scaling: [offset, scale] }
    }
}

impl Method for Plain {
    type Learner = Learner;

    fn scaling(&self) -> [f64; 2] {
        self.scaling
    }

    fn start(&mut self, seed: u64) -> Learner {
        Learner::new(&self.graph, seed)
    }

    fn resume(&mut self, learner: &mut Learner) -> bool {
        learner.fits(&self.graph)
    }

    fn size(&self, learner: &Learner) -> Size {
        Size {
            work: learner.work(&self.graph),
            bytes: learner.bytes()[1],
            epoch_length: learner.epoch_length(),
            was_limited: learner.was_limited,
        }
    }

    fn run(&mut self, round: &mut Round, most: u64, room: f64, _: &Budget) -> Result<bool> {
        Ok(round.run(Setting { graph: &self.graph, payoffs: &self.payoffs }, most, room))
    }
}
