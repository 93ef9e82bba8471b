//! Builds nodes and edges from the game's rules.

use super::node::{Edge, Node, Playout, Target, USUAL_EXITS};
use super::terminals::TerminalCache;
use crate::Turn;
use crate::eval::public::default_actions;
use crate::game::public::{Cursor, Defaults, Rules, Step};
use crate::solve::cfr::public::simd::vector::{Block, LANES, floats_mut, padded};
use crate::solve::tuning::public::MAX_PLAYOUT;
use crate::strategy::MAX_PUBLIC_DEPTH;

/// A cursor that keeps count of each player's hands.
pub(crate) struct Builder<'g> {
    pub cursor: Box<dyn Cursor<'g> + 'g>,
    hands: Vec<usize>,
    terminals: &'g TerminalCache,
    /// The player whose nodes take their terminating actions during the traversal.
    unrestricted: Option<usize>,
    /// The bytes taken by what has been built, and by the terminating actions that it is likely to
    /// take.
    pub spent: usize,
}

impl<'g> Builder<'g> {
    pub fn new(
        rules: &'g dyn Rules,
        terminals: &'g TerminalCache,
        unrestricted: Option<usize>,
    ) -> Self {
        let hands = (0..rules.players()).map(|player| rules.hands(player).count()).collect();
        Self { cursor: rules.cursor(), hands, terminals, unrestricted, spent: 0 }
    }

    /// Calls `work` with the cursor one action further.
    pub fn after<T>(&mut self, action: Step, work: impl FnOnce(&mut Self) -> T) -> T {
        let mut replaced = None;
        if let Turn::Player(mover) = self.cursor.turn()
            && let Some(prior) = self.cursor.redeal(action)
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
        let Turn::Player(mover) = self.cursor.turn() else { return Node::default() };
        let mut node = Node { mover: Some(mover), hands: self.hands[mover], ..Node::default() };
        if self.unrestricted == Some(mover) {
            node.terminating = self.terminals.terminating(&mut *self.cursor, &self.hands, mover);
            self.spent += USUAL_EXITS * Node::edge_bytes(node.hands);
        }
        node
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
        for action in self.default_actions() {
            self.add_edge(&mut node, action, Self::leaf);
        }
        if node.mover.is_some() {
            let (stride, defaults) = (node.blocks() * LANES, self.cursor.defaults(node.hands));
            for hand in 0..node.hands {
                let edge = match defaults {
                    Defaults::Always(_) => 0,
                    Defaults::ByHand(of_hand) => node.find(of_hand[hand]).unwrap_or(0),
                };
                floats_mut(&mut node.numbers)[edge * stride + hand] = 1.0;
            }
        }
        node
    }

    /// The whole subtree, with every action. It has no strategy yet.
    pub fn whole_node(&mut self) -> Node {
        let mut node = self.bare_node();
        for action in 0..self.cursor.actions() {
            self.add_edge(&mut node, action, |builder| match builder.cursor.turn() {
                Turn::Over => builder.leaf(),
                _ => Target::Node(Box::new(builder.whole_node())),
            });
        }
        node
    }

    /// Adds the edge of `action`, unless the node has it, and returns its place. Its `target` is
    /// made with the cursor after the action.
    pub fn add_edge(
        &mut self,
        node: &mut Node,
        action: Step,
        target: impl FnOnce(&mut Self) -> Target,
    ) -> usize {
        node.find(action).unwrap_or_else(|place| {
            let mut edge = Edge::new(action, self.after(action, target));
            let mut legal: Option<Vec<Block>> = None;
            if node.mover.is_some() {
                let marks = |legal: &[bool]| padded(legal.iter().map(|&is| f64::from(is)));
                legal = self.cursor.legal_hands(action).map(marks);
                edge.redeal = self.cursor.redeal(action).map(|p| padded(p.iter().copied()).into());
            } else {
                edge.chance = self.cursor.chance(action) as f32;
            }
            self.spent += Node::edge_bytes(node.hands);
            node.insert(place, edge, legal);
            place
        })
    }

    /// Default play from here on.
    pub fn leaf(&mut self) -> Target {
        if let Some(table) = self.terminals.table(&mut *self.cursor, &self.hands, None) {
            return Target::Table(table);
        }
        match self.playout_nodes() {
            nodes if nodes > MAX_PLAYOUT => Target::Node(Box::new(self.default_node())),
            nodes => Target::Playout(Box::new(Playout {
                path: self.cursor.path().to_vec(),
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

    /// Stores `path`, which begins at `node`, the cursor's node. If the unrestricted player's turn
    /// follows, that is stored too, so that the new action does not go unanswered for an epoch.
    pub fn insert(&mut self, node: &mut Node, path: &[Step]) {
        let Some((&action, rest)) = path.split_first() else { return };
        let place = self.add_edge(node, action, Self::leaf);
        let edge = &mut node.edges[place];
        self.after(action, |builder| {
            let is_wanted = !rest.is_empty()
                || builder.unrestricted.map(Turn::Player) == Some(builder.cursor.turn());
            if is_wanted && edge.child().is_none() && builder.cursor.path().len() < MAX_PUBLIC_DEPTH
            {
                edge.target = Target::Node(Box::new(builder.default_node()));
            }
            if let Some(child) = edge.child_mut() {
                builder.insert(child, rest);
            }
        });
    }
}
