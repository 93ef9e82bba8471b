//! The choice of hands as a game of its own, with the public play held fixed. The logit path finds
//! its equilibrium where CFR only circles round it.

use std::cell::RefCell;
use std::ops::Range;

use super::graph::Graph;
use super::pass::Pass;
use super::policy::{Policy, Sets};
use crate::game::public::Rules;
use crate::solve::general_sum::equations::{ActionValues, Slopes, normalise_logs};
use crate::{Budget, Result};

pub(super) struct HandChoice<'a> {
    rules: &'a dyn Rules,
    graph: &'a Graph<'a>,
    /// The places of each player's hands.
    players: Vec<Range<usize>>,
    trial: RefCell<(Policy, &'a mut Pass)>,
}

impl<'a> HandChoice<'a> {
    pub fn new(
        rules: &'a dyn Rules,
        graph: &'a Graph<'a>,
        policy: &Policy,
        pass: &'a mut Pass,
    ) -> Self {
        Self {
            rules,
            graph,
            players: policy.choice_ranges(),
            trial: RefCell::new((policy.clone(), pass)),
        }
    }

    /// The probability of each hand.
    pub fn mix(&self, logs: &[f64]) -> Vec<f64> {
        let mut logs = logs.to_vec();
        self.players.iter().for_each(|hands| normalise_logs(&mut logs[hands.clone()]));
        logs.into_iter().map(f64::exp).collect()
    }

    fn against(&self, mix: &[f64], budget: &Budget) -> Result<Vec<f64>> {
        budget.check()?;
        let (graph, (policy, pass)) = (self.graph, &mut *self.trial.borrow_mut());
        policy.choose(mix);
        pass.run(self.rules, graph, policy, Sets::current);
        let choosers =
            graph.roots.iter().zip(&policy.choices).filter(|(_, choice)| choice.is_some());
        Ok(choosers.flat_map(|(&root, _)| graph.cells[root].of(&pass.values)).copied().collect())
    }
}

impl ActionValues for HandChoice<'_> {
    fn sets(&self) -> &[Range<usize>] {
        &self.players
    }

    fn values(&self, logs: &[f64], _: f64, budget: &Budget) -> Result<Vec<f64>> {
        self.against(&self.mix(logs), budget)
    }

    fn has_slopes(&self) -> bool {
        true
    }

    /// Values are linear in each player's mix, so one pass with a pure hand gives a column exactly.
    fn with_slopes(&self, logs: &[f64], budget: &Budget) -> Result<Option<(Vec<f64>, Slopes)>> {
        let mix = self.mix(logs);
        let (values, mut slopes) =
            (self.against(&mix, budget)?, vec![vec![0.0; mix.len()]; mix.len()]);
        for hands in &self.players {
            for hand in hands.clone().filter(|&hand| mix[hand] > f64::EPSILON.powi(2)) {
                let mut pure = mix.clone();
                hands.clone().for_each(|other| pure[other] = f64::from(other == hand));
                for (row, value) in self.against(&pure, budget)?.into_iter().enumerate() {
                    slopes[row][hand] = mix[hand] * (value - values[row]);
                }
            }
        }
        Ok(Some((values, slopes)))
    }
}
