//! How often each bid is called with each total, when all follow their stored strategies.

use std::sync::Arc;

use smallvec::SmallVec;

use super::graph::{Graph, MAX_PLAYERS, ROOT, StateId};
use crate::game::public::Step;
use crate::solve::cfr::public::simd::vector::{LANES, floats};
use crate::strategy::{PublicStrategy, Spot};

/// Less likely lines are left out. The result only steers the solver.
const NEGLIGIBLE: f32 = 1e-7;

/// For each state and each total, the probability that play ends there.
pub fn call_chances(graph: &Graph, strategies: &[Arc<PublicStrategy>]) -> Vec<f64> {
    let mut play = Play {
        graph,
        strategies,
        reach: graph
            .hands
            .iter()
            .map(|hands| floats(&hands.prior)[..hands.count].to_vec())
            .collect(),
        chances: vec![0.0; graph.states.len() * graph.totals()],
    };
    play.visit(ROOT, &strategies.iter().map(|strategy| strategy.root()).collect::<Vec<_>>(), 1.0);
    play.chances
}

struct Play<'a> {
    graph: &'a Graph,
    strategies: &'a [Arc<PublicStrategy>],
    /// Each player's sums to 1.
    reach: Vec<Vec<f32>>,
    chances: Vec<f64>,
}

impl Play<'_> {
    fn visit(&mut self, id: StateId, spots: &[Spot], chance: f32) {
        let (state, strategies) = (self.graph.state(id), self.strategies);
        let Some((edges, weights)) = strategies[state.mover].node(spots[state.mover]) else {
            return self.take(id, state.default, spots, chance);
        };
        let before = std::mem::take(&mut self.reach[state.mover]);
        let mut parts = vec![0.0; before.len()];
        for row in weights.chunks_exact(before.len()) {
            parts.iter_mut().zip(row).for_each(|(sum, weight)| *sum += weight);
        }
        parts.iter_mut().zip(&before).for_each(|(sum, reach)| *sum = reach / *sum);
        for (edge, row) in edges.iter().zip(weights.chunks_exact(before.len())) {
            let reach = &mut self.reach[state.mover];
            reach.clear();
            reach.extend(row.iter().zip(&parts).map(|(weight, part)| weight * part));
            let share: f32 = reach.iter().sum();
            if chance * share > NEGLIGIBLE {
                reach.iter_mut().for_each(|reach| *reach *= share.recip());
                self.take(id, edge.action, spots, chance * share);
            }
        }
        self.reach[state.mover] = before;
    }

    fn take(&mut self, id: StateId, action: Step, spots: &[Spot], chance: f32) {
        let state = self.graph.state(id);
        if let Some(raise) = state.raises.iter().find(|raise| raise.action == action) {
            let after =
                self.strategies.iter().zip(spots).map(|(own, &spot)| own.child(spot, action));
            return self.visit(raise.to, &after.collect::<SmallVec<[_; MAX_PLAYERS]>>(), chance);
        }
        let (mut totals, mut length) = ([0.0; MAX_PLAYERS * LANES], 1);
        totals[0] = chance;
        for (hands, reach) in self.graph.hands.iter().zip(&self.reach) {
            let mut own = [0.0; LANES];
            let groups = hands.by_face[state.face].iter().flat_map(|groups| groups.0);
            groups.zip(reach).for_each(|(group, reach)| own[group as usize % LANES] += reach);
            let before = std::mem::replace(&mut totals, [0.0; MAX_PLAYERS * LANES]);
            for (total, chance) in before[..length].iter().enumerate() {
                totals[total..].iter_mut().zip(own).for_each(|(sum, own)| *sum += chance * own);
            }
            length += hands.groups - 1;
        }
        let chances = &mut self.chances[usize::from(id) * length..][..length];
        chances.iter_mut().zip(totals).for_each(|(sum, chance)| *sum += f64::from(chance));
    }
}
