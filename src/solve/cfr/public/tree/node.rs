//! The stored part of the public tree, with the regrets and strategies of every hand.
//!
//! Each node owns its numbers and its children. So the tree grows and shrinks in place, and
//! threads take disjoint subtrees with no locks.

use std::sync::Arc;

use super::showdown::Showdown;
use super::terminals::{TerminatingAction, TerminatingActions};
use crate::game::public::Step;
use crate::solve::cfr::public::simd::kernels::add_scaled;
use crate::solve::cfr::public::simd::vector::{Block, LANES, Portable, ZERO, blocks_for, floats};
use crate::solve::tuning::public::PATH_COPIES;
use crate::strategy::{PublicStrategy, Spot};

/// Allowance for the allocator's headers and alignment, for a node's three allocations.
const NODE_OVERHEAD: usize = 160;
/// About how many terminating actions a node holds.
pub(crate) const USUAL_EXITS: usize = 3;

#[derive(Clone, Default)]
pub(crate) struct Node {
    /// `None` for chance.
    pub mover: Option<usize>,
    /// The number of the mover's hands; 0 for chance.
    pub hands: usize,
    /// In the order of their actions.
    pub edges: Vec<Edge>,
    /// The current strategy, then the regrets, then the average's weights: for each edge a padded
    /// vector of hands.
    pub numbers: Vec<Block>,
    /// The older weights of a long average. They are kept apart so that `f32` does not round new
    /// ones away.
    pub flushed: Vec<Block>,
    /// Laid out like the strategy: 1 where the action is legal and else 0. Empty if all are legal.
    pub legal: Vec<Block>,
    /// Present where the traversal adds a terminating action as soon as some hand gains by it.
    pub terminating: Option<Arc<TerminatingActions>>,
    /// About how many blocks a traversal of the subtree touches. Terminating actions that come and
    /// go do not change it, so neither does saving a run in the middle of an epoch.
    pub work: usize,
}

#[derive(Clone)]
pub(crate) struct Edge {
    pub action: Step,
    /// The probability of an action of chance.
    pub chance: f32,
    /// The new hands' probabilities, if the action replaces the mover's hand.
    pub redeal: Option<Box<[Block]>>,
    pub target: Target,
}

#[derive(Clone)]
pub(crate) enum Target {
    Node(Box<Node>),
    /// Default actions lead straight to the ending with this table.
    Table(Arc<Showdown>),
    /// Default play from here is walked by the game's own rules.
    Playout(Box<Playout>),
}

#[derive(Clone, Default)]
pub(crate) struct Playout {
    pub path: Vec<Step>,
    /// The number of each player's hands.
    pub hands: Vec<usize>,
    /// About how many nodes it has.
    pub nodes: usize,
}

impl Edge {
    pub fn new(action: Step, target: Target) -> Self {
        Self { action, chance: 1.0, redeal: None, target }
    }

    pub fn child(&self) -> Option<&Node> {
        if let Target::Node(child) = &self.target { Some(child) } else { None }
    }

    pub fn child_mut(&mut self) -> Option<&mut Node> {
        if let Target::Node(child) = &mut self.target { Some(child) } else { None }
    }
}

/// The totals of a subtree.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Totals {
    pub nodes: usize,
    pub bytes: usize,
    /// The most blocks in a vector of hands.
    pub width: usize,
    /// The most such vectors that a traversal holds at once.
    pub vectors: usize,
}

impl Totals {
    /// The bytes of the tree, and of the vectors that walks hold on their way through it.
    pub fn bytes_in_use(&self) -> usize {
        self.bytes + PATH_COPIES * self.vectors * self.width * size_of::<Block>()
    }
}

impl Node {
    /// What a node costs beside its edges.
    pub const BYTES: usize = size_of::<Self>() + NODE_OVERHEAD;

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

    /// The bytes of one more edge, with its flushed sums and its copy in the best strategies.
    pub fn edge_bytes(hands: usize) -> usize {
        size_of::<Edge>() + 16 + 5 * blocks_for(hands) * size_of::<Block>()
    }

    /// Where the edge of `action` is, or else where it belongs.
    pub fn find(&self, action: Step) -> Result<usize, usize> {
        self.edges.binary_search_by_key(&action, |edge| edge.action)
    }

    /// Puts an edge, unplayed so far, in its `place`. `legal` holds its marks, if it needs any.
    pub fn insert(&mut self, place: usize, edge: Edge, legal: Option<Vec<Block>>) {
        self.unflush();
        let (blocks, edges) = (self.blocks(), self.edges.len());
        let mut numbers = Vec::with_capacity(3 * (edges + 1) * blocks);
        for part in Self::parts(&mut self.numbers) {
            numbers.extend_from_slice(&part[..place * blocks]);
            numbers.resize(numbers.len() + blocks, ZERO);
            numbers.extend_from_slice(&part[place * blocks..]);
        }
        self.numbers = numbers;
        if legal.is_some() || !self.legal.is_empty() {
            let all = Block([1.0; LANES]);
            self.legal.resize(edges * blocks, all);
            let at = place * blocks;
            self.legal.splice(at..at, legal.unwrap_or_else(|| vec![all; blocks]));
        }
        self.edges.reserve_exact(1);
        self.edges.insert(place, edge);
    }

    pub fn remove(&mut self, place: usize) {
        self.unflush();
        let (blocks, edges) = (self.blocks(), self.edges.len());
        for part in (0..3).rev() {
            self.numbers
                .drain((part * edges + place) * blocks..(part * edges + place + 1) * blocks);
        }
        self.numbers.shrink_to_fit();
        if !self.legal.is_empty() {
            self.legal.drain(place * blocks..(place + 1) * blocks);
        }
        self.edges.remove(place);
    }

    /// Adds the recent weights of the average to the flushed sums, and clears them.
    pub fn flush(&mut self) {
        let [_, _, average] = Self::parts(&mut self.numbers);
        self.flushed.resize(average.len(), ZERO);
        add_scaled(Portable, &mut self.flushed, average, 1.0);
        average.fill(ZERO);
    }

    pub fn unflush(&mut self) {
        let flushed = std::mem::take(&mut self.flushed);
        add_scaled(Portable, Self::parts(&mut self.numbers)[2], &flushed, 1.0);
    }

    /// The first terminating action of `chain` that is answered by default, and its place, unless
    /// it is stored.
    pub fn missing_terminating<'a>(
        &self,
        chain: &'a [TerminatingAction],
    ) -> Option<(&'a TerminatingAction, usize)> {
        for entry in chain {
            match self.find(entry.action) {
                Err(place) => return Some((entry, place)),
                Ok(place) if self.edges[place].child().is_none() => return None,
                Ok(_) => {}
            }
        }
        None
    }

    /// Counts the subtree, and refreshes each node's [`work`](Self::work).
    pub fn totals(&mut self) -> Totals {
        let bytes = Self::BYTES
            + self.edges.len() * Self::edge_bytes(self.hands)
            + size_of_val(self.legal.as_slice());
        let mut total = Totals { nodes: 1, bytes, width: self.blocks(), vectors: 0 };
        let (edge_work, has_terminating) = (self.blocks() + 1, self.terminating.is_some());
        self.work = usize::from(has_terminating) * USUAL_EXITS * edge_work;
        for edge in &mut self.edges {
            let prior = edge.redeal.as_deref().unwrap_or_default();
            total.bytes += size_of_val(prior);
            total.width = total.width.max(prior.len());
            self.work += match &mut edge.target {
                Target::Node(child) => {
                    let below = child.totals();
                    total.nodes += below.nodes;
                    total.bytes += below.bytes;
                    total.width = total.width.max(below.width);
                    total.vectors = total.vectors.max(below.vectors);
                    edge_work + child.work
                }
                Target::Playout(playout) => {
                    total.bytes += 2 * NODE_OVERHEAD;
                    edge_work + 8 * playout.nodes
                }
                Target::Table(_) => usize::from(!has_terminating) * edge_work,
            };
        }
        let chains = self.terminating.as_ref().map_or(0, |terminating| terminating.chains.len());
        total.vectors += self.edges.len() + chains + 3;
        total
    }

    /// Calls `visit` on every node of the subtree, parents first.
    pub fn for_each(&mut self, visit: &mut impl FnMut(&mut Self)) {
        visit(self);
        self.edges.iter_mut().filter_map(Edge::child_mut).for_each(|child| child.for_each(visit));
    }

    /// The vector with this index among `vectors`, or nothing if they are fewer.
    fn vector<'a>(&self, vectors: &'a [Block], index: usize) -> &'a [f32] {
        floats(vectors)
            .get(index * self.blocks() * LANES..)
            .and_then(|rest| rest.get(..self.hands))
            .unwrap_or_default()
    }

    /// The probability with which each hand now takes an edge.
    pub fn strategy(&self, edge: usize) -> &[f32] {
        self.vector(&self.numbers, edge)
    }

    /// Two terms that sum to the average's weights for an edge: how often each hand has taken it.
    pub fn average(&self, edge: usize) -> [&[f32]; 2] {
        [self.vector(&self.numbers, 2 * self.edges.len() + edge), self.vector(&self.flushed, edge)]
    }

    /// Replaces `out` by the average's weights, for each edge one for each hand. A hand that has
    /// never got here has no average, and takes the current strategy.
    pub fn weights(&self, out: &mut Vec<f32>) {
        let add = |sums: &mut [f32], terms: &[f32]| {
            sums.iter_mut().zip(terms).for_each(|(sum, term)| *sum += term);
        };
        let len = self.edges.len() * self.hands;
        out.clear();
        out.resize(len + self.hands, 0.0);
        let (weights, totals) = out.split_at_mut(len);
        for (edge, weights) in weights.chunks_exact_mut(self.hands).enumerate() {
            self.average(edge).into_iter().for_each(|terms| add(weights, terms));
            add(totals, weights);
        }
        for (edge, weights) in weights.chunks_exact_mut(self.hands).enumerate() {
            for ((weight, &total), &now) in
                weights.iter_mut().zip(&*totals).zip(self.strategy(edge))
            {
                *weight = if total > 0.0 { *weight } else { now };
            }
        }
        out.truncate(len);
    }

    /// Appends `player`'s strategy in this subtree to `stored`, without the actions never taken.
    pub fn export(
        &self,
        player: usize,
        stored: &mut PublicStrategy,
        weights: &mut Vec<f32>,
    ) -> Spot {
        let mut kept: Vec<&Edge> = Vec::new();
        if self.mover == Some(player) {
            self.weights(weights);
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
                let child = child.export(player, stored, weights);
                stored.link(spot, index, child);
            }
        }
        spot
    }
}
