//! Making nodes and edges from the game's rules.

use super::kernels::{Block, LANES, blocks_for, floats_mut, padded};
use super::node::{Edge, Node, Playout, Redeal, Target};
use super::showdown::Showdowns;
use crate::Turn;
use crate::eval::public::default_actions;
use crate::game::public::{Cursor, Defaults, Rules, Step};
use crate::strategy::MAX_PUBLIC_DEPTH;

/// A longer playout is stored one level further, so that threads can share it.
const MAX_PLAYOUT: f64 = 30_000.0;

/// A cursor that keeps count of each player's hands.
pub(super) struct Builder<'g> {
    pub cursor: Box<dyn Cursor<'g> + 'g>,
    hands: Vec<usize>,
    showdowns: &'g mut Showdowns,
    /// The bytes taken by what has been built.
    spent: usize,
}

impl<'g> Builder<'g> {
    pub fn new(rules: &'g dyn Rules, showdowns: &'g mut Showdowns) -> Self {
        let hands = (0..rules.players()).map(|player| rules.hands(player).count()).collect();
        Self { cursor: rules.cursor(), hands, showdowns, spent: 0 }
    }

    /// The bytes taken by what has been built, and by all the tables.
    pub fn spent(&self) -> usize {
        self.spent + self.showdowns.bytes()
    }

    /// Calls `work` with the cursor one action further.
    pub fn after<T>(&mut self, action: Step, work: impl FnOnce(&mut Self) -> T) -> T {
        let mut replaced = None;
        if let (Turn::Player(mover), Some(prior)) = (self.cursor.turn(), self.cursor.redeal(action))
        {
            replaced = Some((mover, std::mem::replace(&mut self.hands[mover], prior.len())));
        }
        self.cursor.push(action);
        let result = work(self);
        self.cursor.pop();
        if let Some((mover, hands)) = replaced {
            self.hands[mover] = hands;
        }
        result
    }

    /// A node without edges.
    pub fn bare_node(&mut self) -> Node {
        self.spent += Node::BYTES;
        match self.cursor.turn() {
            Turn::Player(mover) => {
                Node { mover: Some(mover), hands: self.hands[mover], ..Node::default() }
            }
            _ => Node::default(),
        }
    }

    /// The actions that default play can take here.
    pub fn default_actions(&mut self) -> Vec<Step> {
        match self.cursor.turn() {
            Turn::Player(mover) => default_actions(&mut *self.cursor, self.hands[mover]),
            Turn::Chance => (0..self.cursor.actions()).collect(),
            Turn::Over => Vec::new(),
        }
    }

    /// A node that plays as a strategy does outside the tree.
    pub fn default_node(&mut self) -> Node {
        let mut node = self.bare_node();
        let actions = self.default_actions();
        self.add_edges(&mut node, &actions);
        if node.mover.is_some() {
            self.complete_strategy(&mut node);
        }
        node
    }

    /// Makes each hand's probabilities sum to 1, by its default action if it has no other.
    pub fn complete_strategy(&mut self, node: &mut Node) {
        let stride = node.blocks() * LANES;
        let strategy = floats_mut(Node::parts(&mut node.numbers)[0]);
        let defaults = self.cursor.defaults(node.hands);
        for hand in 0..node.hands {
            let total: f32 = strategy[hand..].iter().step_by(stride).sum();
            if total > 0.0 {
                strategy[hand..].iter_mut().step_by(stride).for_each(|p| *p /= total);
                continue;
            }
            let action = match defaults {
                Defaults::Always(action) => action,
                Defaults::ByHand(of_hand) => of_hand[hand],
            };
            strategy[node.edges.partition_point(|edge| edge.action < action) * stride + hand] = 1.0;
        }
    }

    /// The whole subtree, with every action. It has no strategy yet.
    pub fn whole_node(&mut self) -> Node {
        let mut node = self.bare_node();
        for action in 0..self.cursor.actions() {
            node.edges.push(self.edge(action, |builder| match builder.cursor.turn() {
                Turn::Over => builder.leaf(),
                _ => Target::Node(Box::new(builder.whole_node())),
            }));
        }
        node.numbers = vec![Block::default(); 3 * node.edges.len() * node.blocks()];
        self.mark_legal(&mut node);
        node
    }

    /// Adds those of `actions` that the node lacks, unplayed so far and followed by default play.
    pub fn add_edges(&mut self, node: &mut Node, actions: &[Step]) {
        let before: Vec<Step> = node.edges.iter().map(|edge| edge.action).collect();
        let new = || actions.iter().filter(|action| !before.contains(action));
        if new().next().is_none() {
            return;
        }
        node.edges.reserve_exact(new().count());
        for &action in new() {
            node.edges.push(self.edge(action, Self::leaf));
            self.spent += Node::edge_bytes(node.hands);
        }
        node.edges.sort_unstable_by_key(|edge| edge.action);
        self.rearrange(node, &before);
    }

    /// Moves the node's numbers to the places of its present edges from those of `before`.
    pub fn rearrange(&mut self, node: &mut Node, before: &[Step]) {
        let (blocks, edges) = (node.blocks(), node.edges.len());
        let mut numbers = vec![Block::default(); 3 * edges * blocks];
        for (old, action) in before.iter().enumerate() {
            let Ok(new) = node.edges.binary_search_by_key(action, |edge| edge.action) else {
                continue;
            };
            for part in 0..3 {
                let from = &node.numbers[(part * before.len() + old) * blocks..][..blocks];
                numbers[(part * edges + new) * blocks..][..blocks].copy_from_slice(from);
            }
        }
        node.numbers = numbers;
        self.mark_legal(node);
    }

    pub fn mark_legal(&mut self, node: &mut Node) {
        let legal = |edge: &Edge| node.mover.and(self.cursor.legal_hands(edge.action));
        node.legal = Vec::new();
        if node.edges.iter().any(|edge| legal(edge).is_some()) {
            let marks = |edge| {
                padded(
                    (0..node.hands).map(|hand| f64::from(legal(edge).is_none_or(|all| all[hand]))),
                )
            };
            node.legal = node.edges.iter().flat_map(marks).collect();
            self.spent += blocks_for(node.hands) * size_of::<Block>();
        }
    }

    /// An edge whose `target` is made with the cursor after the action.
    pub fn edge(&mut self, action: Step, target: impl FnOnce(&mut Self) -> Target) -> Edge {
        let (chance, redeal) = match self.cursor.turn() {
            Turn::Chance => (self.cursor.chance(action) as f32, None),
            _ => (1.0, self.cursor.redeal(action)),
        };
        let redeal = redeal.map(|prior| Box::new(Redeal { prior: padded(prior.iter().copied()) }));
        Edge { action, idle: 0, chance, redeal, target: self.after(action, target) }
    }

    /// Default play from here on.
    pub fn leaf(&mut self) -> Target {
        let depth = self.cursor.path().len();
        let table =
            self.cursor.settle(None).then(|| self.showdowns.tabulate(&*self.cursor, &self.hands));
        self.cursor.rewind(depth);
        if let Some(Some(table)) = table {
            return Target::Table(table);
        }
        match self.playout_nodes() {
            nodes if nodes > MAX_PLAYOUT => Target::Node(Box::new(self.default_node())),
            nodes => Target::Playout(Box::new(Playout {
                hands: self.hands.clone(),
                nodes: nodes as usize,
            })),
        }
    }

    /// The size of default play, if every branch is like the first.
    fn playout_nodes(&mut self) -> f64 {
        let actions = self.default_actions();
        let below = actions.first().map_or(0.0, |&first| self.after(first, Self::playout_nodes));
        1.0 + actions.len() as f64 * below
    }

    /// Stores `path`, which begins at `node`, the cursor's node.
    pub fn insert(&mut self, node: &mut Node, path: &[Step]) {
        let Some((&action, rest)) = path.split_first() else { return };
        self.add_edges(node, &[action]);
        let index = node.edges.partition_point(|edge| edge.action < action);
        let edge = &mut node.edges[index];
        if !rest.is_empty() && self.cursor.path().len() + 1 < MAX_PUBLIC_DEPTH {
            self.after(action, |builder| {
                if edge.child().is_none() {
                    edge.target = Target::Node(Box::new(builder.default_node()));
                }
                if let Some(child) = edge.child_mut() {
                    builder.insert(child, rest);
                }
            });
        }
    }
}
