//! The stored part of the public tree, with the regrets and strategies of every hand.
//!
//! Each node owns its numbers and its children. So the tree grows and shrinks in place, and
//! threads take disjoint subtrees with no locks.

use super::kernels::{Block, LANES, blocks_for, floats};
use crate::game::public::Step;
use crate::strategy::{PublicStrategy, Spot};

/// Allowance for the allocator's headers and alignment, for a node's three allocations.
const NODE_OVERHEAD: usize = 160;

#[derive(Clone, Default)]
pub(super) struct Node {
    /// `None` for chance.
    pub mover: Option<usize>,
    /// The number of the mover's hands; 0 for chance.
    pub hands: usize,
    /// In the order of their actions.
    pub edges: Vec<Edge>,
    /// The current strategy, then the regrets, then the average's weights: for each edge a padded
    /// vector of hands.
    pub numbers: Vec<Block>,
    /// Laid out like the strategy: 1 where the action is legal and else 0. Empty if all are legal.
    pub legal: Vec<Block>,
    /// About how many blocks a traversal of the subtree touches.
    pub work: usize,
}

#[derive(Clone)]
pub(super) struct Edge {
    pub action: Step,
    /// The rounds for which no hand has taken it.
    pub idle: u16,
    /// The probability of an action of chance.
    pub chance: f32,
    /// The new hands' probabilities, if the action replaces the mover's hand.
    pub redeal: Option<Box<Redeal>>,
    pub target: Target,
}

#[derive(Clone)]
pub(super) struct Redeal {
    pub prior: Vec<Block>,
}

#[derive(Clone)]
pub(super) enum Target {
    Node(Box<Node>),
    /// Default actions lead straight to the ending with this table.
    Table(u32),
    /// Default play from here is walked by the game's own rules.
    Playout(Box<Playout>),
}

#[derive(Clone)]
pub(super) struct Playout {
    /// The number of each player's hands.
    pub hands: Vec<usize>,
    /// About how many nodes it has.
    pub nodes: usize,
}

impl Edge {
    pub fn child(&self) -> Option<&Node> {
        if let Target::Node(child) = &self.target { Some(child) } else { None }
    }

    pub fn child_mut(&mut self) -> Option<&mut Node> {
        if let Target::Node(child) = &mut self.target { Some(child) } else { None }
    }
}

/// Which of a node's two strategies is meant.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Iterate {
    Average,
    Last,
}

/// The totals of a subtree.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Census {
    pub edges: usize,
    pub bytes: usize,
}

impl Node {
    /// The blocks of one edge's vector of hands.
    pub fn blocks(&self) -> usize {
        blocks_for(self.hands)
    }

    /// The strategy, the regrets and the average's weights.
    #[inline(always)]
    pub fn parts(numbers: &mut [Block]) -> [&mut [Block]; 3] {
        let (strategy, rest) = numbers.split_at_mut(numbers.len() / 3);
        let (regrets, average) = rest.split_at_mut(strategy.len());
        [strategy, regrets, average]
    }

    /// What one more edge costs, with its place in the best strategy and in a newer one.
    pub fn edge_bytes(hands: usize) -> usize {
        size_of::<Edge>()
            + 16
            + 3 * blocks_for(hands) * size_of::<Block>()
            + 2 * hands * size_of::<f32>()
    }

    /// What a node costs beside its edges.
    pub const BYTES: usize = size_of::<Self>() + NODE_OVERHEAD;

    /// Counts the subtree, and refreshes each node's [`work`](Self::work).
    pub fn census(&mut self) -> Census {
        let own_bytes =
            self.edges.len() * Self::edge_bytes(self.hands) + size_of_val(self.legal.as_slice());
        let mut total = Census { edges: self.edges.len(), bytes: Self::BYTES + own_bytes };
        self.work = self.edges.len() * (self.blocks() + 1);
        for edge in &mut self.edges {
            total.bytes +=
                edge.redeal.as_ref().map_or(0, |redeal| size_of_val(redeal.prior.as_slice()));
            match &mut edge.target {
                Target::Node(child) => {
                    let below = child.census();
                    total = Census {
                        edges: total.edges + below.edges,
                        bytes: total.bytes + below.bytes,
                    };
                    self.work += child.work;
                }
                Target::Playout(playout) => {
                    self.work += 8 * playout.nodes;
                    total.bytes += NODE_OVERHEAD;
                }
                Target::Table(_) => {}
            }
        }
        total
    }

    /// Calls `visit` on every node of the subtree, parents first.
    pub fn for_each(&mut self, visit: &mut impl FnMut(&mut Self)) {
        visit(self);
        self.edges.iter_mut().filter_map(Edge::child_mut).for_each(|child| child.for_each(visit));
    }

    fn vector(&self, part: usize, edge: usize) -> &[f32] {
        &floats(&self.numbers)[(part * self.edges.len() + edge) * self.blocks() * LANES..]
            [..self.hands]
    }

    /// The weights that the average gives to an edge: how often each hand has taken it.
    pub fn average(&self, edge: usize) -> &[f32] {
        self.vector(2, edge)
    }

    /// Replaces `out` by the weights of a strategy, for each edge one a hand. A hand that has never
    /// got here has no average, and takes the last iterate.
    pub fn weights(&self, iterate: Iterate, out: &mut Vec<f32>) {
        let edges = self.edges.len();
        out.clear();
        out.resize((edges + 1) * self.hands, 0.0);
        let (weights, totals) = out.split_at_mut(edges * self.hands);
        if iterate == Iterate::Average {
            for edge in 0..edges {
                totals
                    .iter_mut()
                    .zip(self.average(edge))
                    .for_each(|(total, weight)| *total += weight);
            }
        }
        for (edge, weights) in weights.chunks_exact_mut(self.hands).enumerate() {
            let both = self.average(edge).iter().zip(self.vector(0, edge));
            for ((weight, &total), (&average, &last)) in weights.iter_mut().zip(&*totals).zip(both)
            {
                *weight = if total > 0.0 { average } else { last };
            }
        }
        out.truncate(edges * self.hands);
    }

    /// Appends `player`'s strategy in this subtree to `stored`, without the actions never taken.
    pub fn export(
        &self,
        player: usize,
        iterate: Iterate,
        stored: &mut PublicStrategy,
        weights: &mut Vec<f32>,
    ) -> Spot {
        let mut kept: Vec<&Edge> = Vec::new();
        if self.mover == Some(player) {
            self.weights(iterate, weights);
            for (index, edge) in self.edges.iter().enumerate() {
                let own = index * self.hands..(index + 1) * self.hands;
                if weights[own.clone()].iter().any(|&weight| weight > 0.0) {
                    weights.copy_within(own, kept.len() * self.hands);
                    kept.push(edge);
                }
            }
            weights.truncate(kept.len() * self.hands);
        } else {
            kept.extend(self.edges.iter().filter(|edge| edge.child().is_some()));
            weights.clear();
            if kept.is_empty() {
                return Spot::OUTSIDE;
            }
        }
        let spot = stored.push_node(kept.iter().map(|edge| edge.action), weights);
        for (index, edge) in kept.iter().enumerate() {
            if let Some(child) = edge.child() {
                let child = child.export(player, iterate, stored, weights);
                stored.link(spot, index, child);
            }
        }
        spot
    }
}
