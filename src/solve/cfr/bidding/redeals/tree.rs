//! The stored part of the public tree, for one strategy and the response to it.
//!
//! A redeal leaves nothing to be known about the strategy's hand. So all histories that come to one
//! state by a redeal of the strategy share one *branch*.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::graph::{Graph, Kind, Move, Place, ROOT, StateId};
use crate::game::public::Step;
use crate::solve::cfr::bidding::tree::{RESPONSE, STRATEGY};
use crate::solve::cfr::public::simd::vector::{Block, floats};
use crate::strategy::MAX_PUBLIC_DEPTH;

/// The most nodes on a line of one branch. The lines of a few branches then fit any walk.
pub const MAX_DEPTH: usize = MAX_PUBLIC_DEPTH / 8;

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Tree {
    /// The first begins at the root.
    pub branches: Vec<Branch>,
    /// If the response opens, this many of its first raises share the answer to the last of them,
    /// before a redeal and after it. That answer never calls.
    pub quiet_openings: usize,
}

/// Nodes in preorder.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Branch {
    pub nodes: Vec<Node>,
    pub edges: Vec<Edge>,
    /// A row of the mover's hands for each edge. Each hand has some regret in a node's first row.
    pub regrets: Vec<Block>,
    /// Laid out like the regrets. Those of the response cover one epoch.
    pub averages: Vec<Block>,
    /// What each of the response's hands gets here, if the strategy surely comes.
    pub values: Vec<Block>,
    /// Whether the response came here in the last iteration.
    pub is_reached: bool,
    /// The response's reach, summed over the histories that lead here. It is empty between passes.
    #[serde(skip)]
    pub reach: Vec<Block>,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Node {
    #[serde(skip)]
    pub place: Place,
    pub first_edge: u32,
    pub edges: u16,
    pub first_block: u32,
}

/// A node's first edge is open to every hand.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Edge {
    pub action: Step,
    #[serde(skip)]
    pub taken: Move,
    /// The epochs for which it has hardly been used.
    pub idle: u8,
    /// After a redeal of the strategy, a branch. Else a node, or 0 if the bid is called.
    pub child: u32,
    /// After such a redeal, how much this history counts in the branch.
    pub weight: f32,
}

impl Node {
    #[inline(always)]
    pub fn mover(&self) -> usize {
        self.place.mover.into()
    }

    #[inline(always)]
    pub fn edge_range(&self) -> Range<usize> {
        self.first_edge as usize..self.first_edge as usize + usize::from(self.edges)
    }

    /// Where its rows lie, if each has this many blocks.
    #[inline(always)]
    pub fn block_range(&self, blocks: usize) -> Range<usize> {
        self.first_block as usize..self.first_block as usize + usize::from(self.edges) * blocks
    }

    #[inline(always)]
    pub fn blocks(&self, graph: &Graph) -> usize {
        graph.tables.prior(self.place.hands[self.mover()]).len()
    }

    /// Whether `edge` leads to a branch.
    #[inline(always)]
    pub fn leaves_by(&self, edge: &Edge) -> bool {
        edge.taken.kind == Kind::Redeal && self.mover() == STRATEGY
    }
}

impl Tree {
    /// The branches, each after all that lead to it.
    pub fn order(&self, graph: &Graph) -> Vec<usize> {
        let hands = |&index: &usize| {
            let set = self.branches[index].nodes[0].place.hands[STRATEGY];
            std::cmp::Reverse(graph.tables.hands[usize::from(set)].count)
        };
        let mut order: Vec<usize> = (0..self.branches.len()).collect();
        order.sort_by_cached_key(hands);
        order
    }

    pub fn blocks(&self) -> usize {
        self.branches.iter().map(|branch| branch.regrets.len()).sum()
    }

    pub fn edges(&self) -> usize {
        self.branches.iter().map(|branch| branch.edges.len()).sum()
    }

    pub fn rows(&self, play: usize) -> usize {
        let nodes = self.branches.iter().flat_map(|branch| &branch.nodes);
        nodes.filter(|node| node.mover() == play).map(|node| usize::from(node.edges)).sum()
    }

    /// Restores what a saved file leaves out. Returns whether the tree fits the game.
    pub fn attach(&mut self, graph: &mut Graph) -> bool {
        // Branches are numbered as they are first met, so one pass finds the state of each.
        let mut states = vec![ROOT];
        for (index, branch) in self.branches.iter_mut().enumerate() {
            let Some(&state) = states.get(index) else { return false };
            let mut check = Attachment { graph, states: &mut states, next: 0 };
            let is_weight = |rows: &[Block]| floats(rows).iter().all(|x| (0.0..1e18).contains(x));
            let fits = check.subtree(branch, state, 0)
                && check.next as usize == branch.nodes.len()
                && branch.averages.len() == branch.regrets.len()
                && is_weight(&branch.regrets)
                && is_weight(&branch.averages)
                && branch.values.len()
                    == graph.tables.prior(branch.nodes[0].place.hands[RESPONSE]).len()
                && floats(&branch.values).iter().all(|value| value.abs() < 1e6);
            if !fits {
                return false;
            }
        }
        states.len() == self.branches.len()
            && self.quiet_openings <= Step::MAX.into()
            && graph.fault.is_none()
    }
}

struct Attachment<'a, 'g> {
    graph: &'a mut Graph<'g>,
    states: &'a mut Vec<StateId>,
    /// The index that the next node must have.
    next: u32,
}

impl Attachment<'_, '_> {
    fn subtree(&mut self, branch: &mut Branch, state: StateId, depth: usize) -> bool {
        let Some(node) = branch.nodes.get_mut(self.next as usize) else { return false };
        (node.place, self.next) = (self.graph.state(state).place, self.next + 1);
        let (node, mut seen) = (*node, Vec::new());
        let is_placed = (1..=branch.edges.len().saturating_sub(node.first_edge as usize))
            .contains(&node.edges.into())
            && node.block_range(node.blocks(self.graph)).end <= branch.regrets.len()
            && branch.nodes[..self.next as usize - 1]
                .last()
                .is_none_or(|before| before.edge_range().end == node.first_edge as usize);
        is_placed
            && depth <= MAX_DEPTH + 2
            && node.edge_range().all(|at| {
                let Edge { action, child, weight, .. } = branch.edges[at];
                let index = self.graph.find(state, action).filter(|index| !seen.contains(index));
                let Some(index) = index else { return false };
                let (taken, is_first) = (self.graph.moves[index], seen.is_empty());
                branch.edges[at].taken = taken;
                seen.push(index);
                if taken.kind == Kind::Redeal && (is_first || child == 0) {
                    return false;
                } else if child == 0 || taken.kind == Kind::Call {
                    return child == 0;
                }
                let after = self.graph.after(state, index);
                if !node.leaves_by(&branch.edges[at]) {
                    return child == self.next && self.subtree(branch, after, depth + 1);
                } else if child as usize == self.states.len() {
                    self.states.push(after);
                }
                self.states.get(child as usize) == Some(&after) && (0.0..4.0).contains(&weight)
            })
    }
}
