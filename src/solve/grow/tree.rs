//! The stored part of the public tree.
//!
//! Two kinds of play are stored at a node. The *strategies* are the answer. A *response* is one
//! player's attempt to exploit the others' strategies. A line is stored for a *responder* if all
//! the other players' actions on it belong to their strategies.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::choice::Choice;
use super::gadget::Gadget;
use super::graph::{CHANCE, EndingId, Graph, SLOTS, StateId};
use crate::game::public::Step;
use crate::solve::simd::vector::Block;

/// The index of the strategies, in arrays that have an entry for each kind of play.
pub const STRATEGY: usize = 0;
/// The index of the responses.
pub const RESPONSE: usize = 1;

/// A set of players, one bit each.
pub type Responders = u32;

/// A hash of the actions that lead to a node. A collision can only misjudge a candidate.
pub type Key = u32;

pub fn key_after(key: Key, action: Step) -> Key {
    (key.rotate_left(15) ^ (Key::from(action) + 1)).wrapping_mul(0x9e37_79b1)
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Tree {
    pub responders: Responders,
    /// The *trunk*, which holds the first nodes; then those that it leads to, which threads walk
    /// side by side; and last the shared ones. Each comes after all that lead to it.
    pub branches: Vec<Branch>,
    pub first_shared: usize,
    /// One for each player. It is empty unless the player chooses the hand.
    pub choices: Vec<Choice>,
    /// The keys of the strategies' edges that were dropped, sorted, once for each time. Many lines
    /// lead to a shared branch, so a tree that may have one keeps none.
    pub dropped: Vec<Key>,
    /// The blocks of scratch space that the longest line needs.
    #[serde(skip)]
    pub scratch: usize,
    /// In the re-solve of a duel, what weighs the hands of the responder.
    #[serde(skip)]
    pub gadget: Option<Gadget>,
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
    pub rows: [u32; 2],
    pub shared: Shared,
    /// The nodes with a lock, in order, each with its number among the locks.
    #[serde(skip)]
    pub locked: Vec<(u32, usize)>,
}

/// What a branch needs if it follows a redeal of the strategy in a duel. Nothing is then known of
/// the strategy's hand, so all histories that come to one state can share it.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Shared {
    /// What each of the response's hands gets here, if the strategy surely comes.
    pub values: Vec<Block>,
    /// Whether the response stayed away in the last iteration.
    pub is_unreached: bool,
    /// The response's reach, summed over the histories that lead here. It is empty between walks.
    #[serde(skip)]
    pub reach: Vec<Block>,
}

/// Files leave out what refers to the graph, and `attach` restores it.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub struct Node {
    #[serde(skip)]
    pub state: StateId,
    #[serde(skip)]
    pub mover: u8,
    /// Whether some hands may not take the first edge.
    #[serde(skip)]
    pub is_split: bool,
    /// Whether it answers several quiet openings, and so may not end play.
    pub is_shared_answer: bool,
    /// How many of its first actions are quiet openings.
    pub quiet: Step,
    pub key: Key,
    pub first_edge: u32,
    pub edges: u16,
    /// For each kind of play, where its rows begin and how many there are.
    pub first_block: [u32; 2],
    pub rows: [u16; 2],
}

/// A node's first edge belongs to every kind of play there. A hand with no regret takes it.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Edge {
    pub action: Step,
    pub has_row: [bool; 2],
    /// For each kind of play, the epochs for which it has hardly been used.
    pub idle: [u8; 2],
    /// Whether its move has a mask or a redeal.
    #[serde(skip)]
    pub is_special: bool,
    pub target: Target,
    /// On the way to a shared branch, how much this history counts there.
    #[serde(skip)]
    pub weight: f32,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub enum Target {
    /// At once, or by the next player's default action.
    Ending(#[serde(skip)] EndingId),
    Node(u32),
    Branch(u32),
    Shared(u32),
}

impl Edge {
    /// It has no rows and no target yet.
    pub fn new(action: Step) -> Self {
        let (has_row, idle, target) = ([false; 2], [0; 2], Target::Ending(0));
        Self { action, has_row, idle, is_special: false, target, weight: 0.0 }
    }
}

impl Node {
    pub fn set_state(&mut self, graph: &Graph, id: StateId) {
        let state = &graph.states[id];
        (self.state, self.mover) = (id, state.mover);
        self.is_split =
            !state.defaults.is_empty() && graph.move_of(state, state.default).mask.is_some();
    }

    #[inline(always)]
    pub fn edge_range(&self) -> Range<usize> {
        self.first_edge as usize..self.first_edge as usize + usize::from(self.edges)
    }

    /// The blocks of each of its rows.
    pub fn row_blocks(&self, graph: &Graph) -> usize {
        match self.mover {
            CHANCE => 0,
            mover => graph.hands_of(&graph.states[self.state], mover.into()).prior.len(),
        }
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
pub fn plays(responders: Responders, mover: u8) -> [bool; 2] {
    match mover {
        CHANCE => [false; 2],
        _ => [responders & !(1 << mover) != 0, responders & 1 << mover != 0],
    }
}

/// The responders who go on along an edge that these kinds of play take.
#[inline(always)]
pub fn responders_after(responders: Responders, mover: u8, taken: [bool; 2]) -> Responders {
    if mover == CHANCE {
        return responders;
    }
    let only_if = |is_taken: bool, players: Responders| if is_taken { players } else { 0 };
    responders & (only_if(taken[STRATEGY], !(1 << mover)) | only_if(taken[RESPONSE], 1 << mover))
}

impl Tree {
    pub fn blocks(&self) -> usize {
        self.branches.iter().map(Branch::blocks).sum()
    }

    /// Counts its rows, and works out its scratch space.
    pub fn measure(&mut self, graph: &Graph) {
        let blocks = graph.hands.iter().map(|hands| hands.prior.len()).max().unwrap_or(0);
        let mut most = [0; 2];
        for (index, branch) in self.branches.iter_mut().enumerate() {
            branch.rows = [STRATEGY, RESPONSE]
                .map(|play| branch.nodes.iter().map(|node| u32::from(node.rows[play])).sum());
            most[index.min(1)] = branch.scratch(blocks).max(most[index.min(1)]);
        }
        self.scratch = most[0] + most[1];
    }
}

impl Branch {
    pub fn blocks(&self) -> usize {
        self.regrets.iter().map(Vec::len).sum()
    }

    /// A node with no edges yet, whose edges and rows will be the next to be appended.
    pub fn start_node(&self, graph: &Graph, state: StateId) -> Node {
        let first_block = self.regrets.each_ref().map(|rows| rows.len() as u32);
        let mut node = Node { first_edge: self.edges.len() as u32, first_block, ..Node::default() };
        node.set_state(graph, state);
        node
    }

    pub fn edges_of(&self, node: &Node) -> &[Edge] {
        &self.edges[node.edge_range()]
    }

    #[inline(always)]
    pub fn lock_of(&self, node: u32) -> Option<usize> {
        let place = self.locked.binary_search_by_key(&node, |own| own.0).ok()?;
        Some(self.locked[place].1)
    }

    /// The scratch space for walking it, if no player has more than so many `blocks` of hands.
    fn scratch(&self, blocks: usize) -> usize {
        let mut below = vec![0; self.nodes.len()];
        for (index, node) in self.nodes.iter().enumerate().rev() {
            let child = |edge: &Edge| match edge.target {
                Target::Node(child) => below[child as usize],
                _ => 0,
            };
            let deepest = self.edges_of(node).iter().map(child).max().unwrap_or(0);
            below[index] = (usize::from(node.edges) + 7) * blocks + 2 * SLOTS + deepest;
        }
        below.first().copied().unwrap_or(0)
    }
}
