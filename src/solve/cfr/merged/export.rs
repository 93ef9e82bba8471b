//! Turns a policy into stored strategies, whose nodes are shared as the graph's are.

use std::sync::Arc;

use super::graph::Graph;
use super::policy::{Iterate, Policy};
use crate::Turn;
use crate::strategy::{PublicStrategy, Spot};

pub(super) fn strategies(
    graph: &Graph,
    policy: &Policy,
    iterate: Iterate,
) -> Vec<Arc<PublicStrategy>> {
    let strategy = |player| Arc::new(strategy(graph, policy, iterate, player));
    (0..graph.hands.len()).map(strategy).collect()
}

/// It stores the player's decisions, and the ways to them.
fn strategy(graph: &Graph, policy: &Policy, iterate: Iterate, player: usize) -> PublicStrategy {
    let edges = |node: usize| &graph.edges[graph.nodes[node].edges.clone()];
    let is_own = |node: usize| graph.nodes[node].turn == Turn::Player(player);
    let mut is_stored = vec![false; graph.nodes.len()];
    for &node in &graph.order {
        is_stored[node] = (is_own(node)
            && (graph.is_whole || graph.nodes[node].decision.is_some()))
            || edges(node).iter().any(|edge| is_stored[edge.child]);
    }
    let stored = || graph.order.iter().rev().copied().filter(|&node| is_stored[node]);
    let mut strategy = PublicStrategy::default();
    strategy.choice =
        policy.choices[player].as_ref().map_or(Vec::new(), |own| own.rounded(iterate));
    let mut spots = vec![Spot::OUTSIDE; graph.nodes.len()];
    for node in stored() {
        let mix = match graph.nodes[node].decision {
            _ if !is_own(node) => Vec::new(),
            Some(index) => policy.decisions[index].sets.rounded(iterate),
            None => {
                graph.mix[edges(node)[0].row..][..edges(node).len() * graph.hands[player]].into()
            }
        };
        let weights: Vec<f32> = mix.into_iter().map(|p| p as f32).collect();
        spots[node] = strategy.push_node(edges(node).iter().map(|edge| edge.action), &weights);
    }
    for node in stored() {
        for (index, edge) in edges(node).iter().enumerate() {
            strategy.link(spots[node], index, spots[edge.child]);
        }
    }
    strategy
}
