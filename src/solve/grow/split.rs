//! Nodes at which no default action is open to every hand.
//!
//! The kernels give a hand with no regret the first row. For a hand that may not take that action,
//! the first row stands in for the hand's own default.

use super::graph::Graph;
use super::tree::{Edge, Node};
use crate::solve::simd::vector::{Block, floats, floats_mut};

/// For each such hand, copies the `VALUES` of its default into the first row. Weights go the other
/// way: they are moved from the first row to that of the default.
#[inline(never)]
pub fn restore_defaults<const VALUES: bool>(
    graph: &Graph,
    (node, edges): (&Node, &[Edge]),
    play: usize,
    rows: &mut [Block],
) {
    let (state, rows) = (&graph.states[node.state], floats_mut(rows));
    let mask = graph.move_of(state, state.default).mask;
    let Some(mask) = mask.filter(|_| !rows.is_empty()).map(|id| floats(&graph.masks[id])) else {
        return;
    };
    let own = || edges[node.edge_range()].iter().filter(|edge| edge.has_row[play]);
    for (hand, &default) in state.defaults.iter().enumerate().filter(|&(hand, _)| mask[hand] == 0.0)
    {
        let at = own().position(|edge| edge.action == default).unwrap_or(0) * mask.len() + hand;
        if VALUES {
            rows[hand] = rows[at];
        } else {
            rows[at] = std::mem::take(&mut rows[hand]).max(rows[at]);
        }
    }
}
