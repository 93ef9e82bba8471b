//! The stored part of the public tree.
//!
//! Two kinds of play are stored at a node. The *strategies* are the answer. A *response* is one
//! player's attempt to exploit the others' strategies. A line is stored for a *responder* if all
//! the other players' actions on it belong to their strategies.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::graph::{Graph, ROOT, StateId};
use crate::solve::cfr::public::simd::vector::Block;

/// The index of the strategies, in arrays that have an entry for each kind of play.
pub const STRATEGY: usize = 0;
/// The index of the responses.
pub const RESPONSE: usize = 1;
/// In place of a state, for the edge that calls.
pub const CALL: StateId = StateId::MAX;

/// A set of players, one bit each.
pub type Responders = u8;

/// A hash of the bids since the opening. A collision can only misjudge a candidate.
pub type Key = u32;

pub fn key_after(key: Key, bid: StateId) -> Key {
    (key.rotate_left(15) ^ (Key::from(bid) + 1)).wrapping_mul(0x9e37_79b1)
}

/// Each opening has a branch of its own, so that threads can work on them side by side.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Tree {
    pub responders: Responders,
    /// One node. Its edge `i` leads to the branch `i`.
    pub root: Branch,
    pub branches: Vec<Branch>,
}

/// Nodes in preorder, so that a walk reads memory mostly in sequence.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Branch {
    pub nodes: Vec<Node>,
    pub edges: Vec<Edge>,
    /// For each kind of play, a row of the mover's hands for each edge that it has. No regret is
    /// negative, and each hand has some at each node.
    pub regrets: [Vec<Block>; 2],
    /// Laid out like the regrets. Those of the responses exist only during an epoch.
    pub averages: [Vec<Block>; 2],
    /// The keys of the strategies' edges that were dropped, sorted, once for each time.
    pub dropped: Vec<Key>,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Node {
    pub state: StateId,
    pub key: Key,
    pub first_edge: u32,
    pub edges: u16,
    /// For each kind of play, where its rows begin and how many there are.
    pub first_block: [u32; 2],
    pub rows: [u16; 2],
}

/// A node's first edge is the default action, and belongs to every kind of play there.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Edge {
    pub to: StateId,
    pub has_row: [bool; 2],
    /// For each kind of play, the epochs for which it has hardly been used.
    pub idle: [u8; 2],
    /// 0 for none: the edge calls, or is called by every hand.
    pub child: u32,
}

impl Node {
    #[inline(always)]
    pub fn edge_range(&self) -> Range<usize> {
        self.first_edge as usize..self.first_edge as usize + usize::from(self.edges)
    }

    /// Where all the rows of one kind of play lie, if each has this many blocks.
    #[inline(always)]
    pub fn block_range(&self, play: usize, blocks: usize) -> Range<usize> {
        let first = self.first_block[play] as usize;
        first..first + usize::from(self.rows[play]) * blocks
    }
}

/// Which kinds of play `mover` has at a node that is stored for these responders.
#[inline(always)]
pub fn plays(responders: Responders, mover: usize) -> [bool; 2] {
    [responders & !(1 << mover) != 0, responders & 1 << mover != 0]
}

/// The responders who go on along an edge that these kinds of play take.
#[inline(always)]
pub fn responders_after(responders: Responders, mover: usize, taken: [bool; 2]) -> Responders {
    let only_if = |is_taken: bool, players: Responders| if is_taken { players } else { 0 };
    responders & (only_if(taken[STRATEGY], !(1 << mover)) | only_if(taken[RESPONSE], 1 << mover))
}

impl Tree {
    pub fn parts(&self) -> impl Iterator<Item = &Branch> {
        std::iter::once(&self.root).chain(&self.branches)
    }

    pub fn parts_mut(&mut self) -> impl Iterator<Item = &mut Branch> {
        std::iter::once(&mut self.root).chain(&mut self.branches)
    }

    /// Checks that a tree from a file can be walked.
    pub fn fits(&self, graph: &Graph) -> bool {
        let [root] = &self.root.nodes[..] else { return false };
        let mover = graph.state(ROOT).mover;
        let branch_fits = |(edge, branch): (&Edge, &Branch)| {
            let responders = responders_after(self.responders, mover, edge.has_row);
            let mut next = 0;
            edge.to != CALL
                && branch.subtree_fits(graph, edge.to, responders, &mut next)
                && next as usize == branch.nodes.len()
        };
        let has_parallel_rows = |part: &Branch| {
            let [strategies, responses] = part.averages.each_ref().map(Vec::len);
            strategies == part.regrets[STRATEGY].len()
                && [0, part.regrets[RESPONSE].len()].contains(&responses)
        };
        let is_weight = |block: &Block| block.0.iter().all(|x| (0.0..1e18).contains(x));
        let all_weights = |part: &Branch| {
            part.regrets.iter().chain(&part.averages).all(|rows| rows.iter().all(is_weight))
        };
        self.parts().all(|part| has_parallel_rows(part) && all_weights(part))
            && self.root.node_fits(graph, root, ROOT, self.responders)
            && root.edge_range() == (0..self.branches.len())
            && self.root.edges.len() == self.branches.len()
            && self.root.edges.iter().zip(&self.branches).all(branch_fits)
    }
}

impl Branch {
    pub fn blocks(&self) -> usize {
        self.regrets.iter().map(Vec::len).sum()
    }

    pub fn rows(&self, play: usize) -> usize {
        self.nodes.iter().map(|node| usize::from(node.rows[play])).sum()
    }

    pub fn times_dropped(&self, key: Key) -> usize {
        let later = &self.dropped[self.dropped.partition_point(|&other| other < key)..];
        later.iter().take_while(|&&other| other == key).count()
    }

    /// `next` is the index that the subtree's first node must have.
    fn subtree_fits(
        &self,
        graph: &Graph,
        state: StateId,
        responders: Responders,
        next: &mut u32,
    ) -> bool {
        let Some(node) = self.nodes.get(*next as usize) else { return false };
        *next += 1;
        self.node_fits(graph, node, state, responders)
            && self.edges[node.edge_range()].iter().filter(|edge| edge.child != 0).all(|edge| {
                let after = responders_after(responders, graph.state(state).mover, edge.has_row);
                edge.to != CALL
                    && edge.child == *next
                    && self.subtree_fits(graph, edge.to, after, next)
            })
    }

    fn node_fits(
        &self,
        graph: &Graph,
        node: &Node,
        state: StateId,
        responders: Responders,
    ) -> bool {
        let Some(edges) = self.edges.get(node.edge_range()) else { return false };
        let mover = graph.state(state).mover;
        let needed = plays(responders, mover);
        let edge_fits = |(index, edge): (usize, &Edge)| {
            let after = responders_after(responders, mover, edge.has_row);
            let is_answered =
                || state == ROOT || edge.child != 0 || after & 1 << graph.state(edge.to).mover == 0;
            after != 0
                && edges[..index].iter().all(|earlier| earlier.to != edge.to)
                && (edge.to == CALL || (graph.action(state, edge.to).is_some() && is_answered()))
        };
        let rows_fit = |play: usize| {
            let rows = edges.iter().filter(|edge| edge.has_row[play]).count();
            rows == usize::from(node.rows[play])
                && (rows > 0) == needed[play]
                && node.block_range(play, graph.blocks(mover)).end <= self.regrets[play].len()
        };
        node.state == state
            && edges.first().is_some_and(|first| first.has_row == needed)
            && edges.iter().enumerate().all(edge_fits)
            && [STRATEGY, RESPONSE].into_iter().all(rows_fit)
    }
}
