//! The graph of all play that a policy allows.
//!
//! Two histories share a node if they have one summary, and each player whose hand is still secret
//! has made the same moves at the same nodes. So these players have perfect recall, and the beliefs
//! about them are fixed. The histories differ only in how likely they are.

use std::ops::Range;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::policy::{Policy, default_play, uniform_play};
use crate::game::Grouping;
use crate::game::public::{Cursor, Rules, Step};
use crate::limits::Pace;
use crate::solve::tuning::merged::{MAX_FIRST_NODES, MAX_GRAPH_BYTES, MEMORY_SHARE};
use crate::strategy::MAX_PUBLIC_DEPTH;
use crate::{Budget, Error, Result, Turn};

/// A player whose hand is secret.
#[derive(Clone, Copy)]
pub(super) struct Secret {
    pub player: usize,
    /// Where the reach of the player's hands begins.
    pub reach: usize,
    /// The node and action of the player's last move.
    last: (u32, Step),
}

type Secrets = SmallVec<[Secret; 10]>;

pub(super) struct Node {
    pub turn: Turn,
    pub edges: Range<usize>,
    pub secrets: Box<[Secret]>,
    /// Its index in the policy, unless play here is by default.
    pub decision: Option<usize>,
    /// The node and action by which it was first reached.
    parent: (usize, Step),
}

impl Node {
    /// Where the reach of `player` begins, whose hand must be secret here.
    pub fn reach(&self, player: usize) -> usize {
        self.secrets.iter().find(|secret| secret.player == player).map_or(0, |secret| secret.reach)
    }
}

pub(super) struct Edge<'g> {
    pub action: Step,
    pub child: usize,
    /// Where the mover's probabilities of the action begin, and also the reach after it.
    pub row: usize,
    /// Whether the mover is revealed by it.
    pub reveals: bool,
    pub legal: Option<&'g [bool]>,
}

/// The values at one node of a player whose hand is secret, or else the one value of all revealed
/// players of one class.
pub(super) struct Cell {
    pub node: u32,
    pub player: Option<u32>,
    pub values: u32,
    pub width: u32,
    /// Where its children begin, one for each edge; at an ending, its payoffs.
    pub sources: u32,
}

#[derive(Default)]
pub(super) struct Graph<'g> {
    /// The root is the first.
    pub nodes: Vec<Node>,
    /// The nodes, each after all its children.
    pub order: Vec<usize>,
    pub edges: Vec<Edge<'g>>,
    /// Each player's number of hands.
    pub hands: Vec<usize>,
    /// A row for each player's first hand, then for each edge. It holds the probabilities of chance
    /// and of default play.
    pub mix: Vec<f64>,
    /// Each comes after all its children.
    pub cells: Vec<Cell>,
    pub children: Vec<u32>,
    /// For each value of a cell, the payoff against each hand of the other player who has a secret.
    pub payoffs: Vec<f64>,
    /// Each player's cell at the root.
    pub roots: Vec<usize>,
    pub values: usize,
    /// Whether it holds every action, and not only those of a policy.
    pub is_whole: bool,
}

impl<'g> Graph<'g> {
    /// The error is `TooLarge` if the game cannot be solved in this way.
    pub fn new(rules: &'g dyn Rules, policy: &Policy, budget: &Budget) -> Result<Self> {
        Self::default().built(rules, policy, budget)
    }

    /// The graph of all actions, with uniform play.
    pub fn whole(rules: &'g dyn Rules, budget: &Budget) -> Result<Self> {
        Self { is_whole: true, ..Self::default() }.built(rules, &Policy::new(rules), budget)
    }

    fn built(self, rules: &'g dyn Rules, policy: &Policy, budget: &Budget) -> Result<Self> {
        let mut builder = Builder {
            graph: self,
            cursor: rules.cursor(),
            policy,
            known_nodes: FxHashMap::default(),
            is_expanded: Vec::new(),
            known_cells: FxHashMap::default(),
            pace: budget.pace(),
            most_bytes: (budget.memory.get() / MEMORY_SHARE).min(MAX_GRAPH_BYTES) as usize,
        };
        let mut secrets = Secrets::new();
        for player in 0..rules.players() {
            let Self { hands, mix, .. } = &mut builder.graph;
            secrets.push(Secret { player, reach: mix.len(), last: (u32::MAX, 0) });
            hands.push(rules.hands(player).count());
            mix.resize(mix.len() + hands[player], 0.0);
        }
        let root = builder.node(&secrets)?;
        builder.mark_decisions(&secrets)?;
        builder.expand(root, &secrets)?;
        if builder.is_expanded.contains(&false) {
            return Err(Error::strategy("the saved run has a decision that play cannot reach"));
        }
        for player in 0..rules.players() {
            let cell = builder.cell(root, player, None)?;
            builder.graph.roots.push(cell as usize);
        }
        Ok(builder.graph)
    }

    /// One of the histories that lead to `node`.
    pub fn path(&self, mut node: usize) -> Vec<Step> {
        let mut path = Vec::new();
        while node != 0 {
            path.push(self.nodes[node].parent.1);
            node = self.nodes[node].parent.0;
        }
        path.reverse();
        path
    }

    /// The cells after each edge of the node of `cell`.
    pub fn children(&self, cell: &Cell) -> impl Iterator<Item = &Cell> {
        let children = &self.children[cell.sources as usize..];
        let edges = self.nodes[cell.node as usize].edges.len();
        children[..edges].iter().map(|&child| &self.cells[child as usize])
    }

    /// About what it takes to build the graph and to work on it.
    pub fn bytes(&self) -> usize {
        300 * self.nodes.len()
            + 60 * (self.edges.len() + self.cells.len())
            + 24 * (self.mix.len() + self.values)
            + 4 * self.children.len()
            + 8 * self.payoffs.len()
    }
}

struct Builder<'g, 'a> {
    graph: Graph<'g>,
    cursor: Box<dyn Cursor<'g> + 'g>,
    policy: &'a Policy,
    known_nodes: FxHashMap<Vec<u8>, usize>,
    is_expanded: Vec<bool>,
    /// By node, whether the player is revealed, and the class or else the player.
    known_cells: FxHashMap<(u32, bool, u64), u32>,
    pace: Pace<'a>,
    most_bytes: usize,
}

fn refusal(reason: &str) -> Error {
    Error::too_large(
        format!("the graph of summaries {reason}"),
        "try more memory, or a smaller game",
    )
}

impl Builder<'_, '_> {
    fn spend(&mut self, work: usize) -> Result<()> {
        if self.graph.bytes() > self.most_bytes
            || (self.policy.decisions.is_empty()
                && !self.graph.is_whole
                && self.graph.nodes.len() > MAX_FIRST_NODES)
            || self.cursor.path().len() >= MAX_PUBLIC_DEPTH
        {
            return Err(refusal("is too large"));
        }
        self.pace.spend(work)
    }

    /// The node at the cursor.
    fn node(&mut self, secrets: &Secrets) -> Result<usize> {
        let mut key = self.cursor.summary().ok_or_else(|| refusal("lacks a state"))?;
        for Secret { last: (node, action), .. } in secrets {
            key.extend(node.to_le_bytes().into_iter().chain(action.to_le_bytes()));
        }
        let nodes = &mut self.graph.nodes;
        Ok(*self.known_nodes.entry(key).or_insert_with(|| {
            let (turn, secrets) = (self.cursor.turn(), Box::default());
            nodes.push(Node { turn, edges: 0..0, secrets, decision: None, parent: (0, 0) });
            self.is_expanded.push(false);
            nodes.len() - 1
        }))
    }

    /// Takes `action` at `node`, and gives the secrets after it.
    fn push(&mut self, node: usize, action: Step, row: usize, secrets: &Secrets) -> Secrets {
        let mut after = secrets.clone();
        self.cursor.push(action);
        if let Turn::Player(mover) = self.graph.nodes[node].turn
            && let Some(index) = after.iter().position(|secret| secret.player == mover)
        {
            after[index] = Secret { player: mover, reach: row, last: (node as u32, action) };
            if self.cursor.revealed(mover).is_some() {
                after.remove(index);
            }
        }
        after
    }

    fn mark_decisions(&mut self, first: &Secrets) -> Result<()> {
        for (index, decision) in self.policy.decisions.iter().enumerate() {
            let (mut node, mut secrets) = (0, first.clone());
            for &action in &decision.path {
                self.spend(300)?;
                secrets = self.push(node, action, 0, &secrets);
                node = self.node(&secrets)?;
            }
            self.graph.nodes[node].decision = Some(index);
            self.cursor.rewind(0);
        }
        Ok(())
    }

    fn expand(&mut self, node: usize, secrets: &Secrets) -> Result<()> {
        self.is_expanded[node] = true;
        let Node { turn, decision, .. } = self.graph.nodes[node];
        let (actions, mix) = match (turn, decision.map(|index| &self.policy.decisions[index])) {
            (Turn::Over, _) => (Vec::new(), Vec::new()),
            (Turn::Chance, _) => {
                (0..self.cursor.actions()).map(|a| (a, self.cursor.chance(a))).unzip()
            }
            (Turn::Player(mover), _) if secrets.iter().all(|secret| secret.player != mover) => {
                return Err(refusal("gives a turn to a revealed player"));
            }
            (_, Some(decision)) => (decision.actions.clone(), decision.sets.current().to_vec()),
            (Turn::Player(mover), None) if self.graph.is_whole => {
                uniform_play(&*self.cursor, self.graph.hands[mover])
            }
            (Turn::Player(mover), None) => default_play(&mut *self.cursor, self.graph.hands[mover]),
        };
        self.spend(300 * (1 + actions.len()) + 10 * mix.len())?;
        let edges = self.graph.edges.len()..self.graph.edges.len() + actions.len();
        for (index, &action) in actions.iter().enumerate() {
            let is_move = turn != Turn::Chance;
            if is_move && self.cursor.redeal(action).is_some() {
                return Err(refusal("cannot hold a redeal"));
            }
            let row = self.graph.mix.len() + index * (mix.len() / actions.len());
            let legal = is_move.then(|| self.cursor.legal_hands(action)).flatten();
            self.graph.edges.push(Edge { action, child: 0, row, reveals: false, legal });
        }
        self.graph.mix.extend(mix);
        self.graph.nodes[node].edges = edges.clone();
        self.graph.nodes[node].secrets = secrets[..].into();
        for (edge, action) in edges.zip(actions) {
            let after = self.push(node, action, self.graph.edges[edge].row, secrets);
            let child = self.node(&after)?;
            self.graph.edges[edge].child = child;
            self.graph.edges[edge].reveals = after.len() < secrets.len();
            if !self.is_expanded[child] {
                self.graph.nodes[child].parent = (node, action);
                self.expand(child, &after)?;
            }
            self.cursor.pop();
        }
        self.graph.order.push(node);
        Ok(())
    }

    /// The cell of `player` at `node`, where the cursor is. A revealed player has a `class`.
    fn cell(&mut self, node: usize, player: usize, class: Option<u64>) -> Result<u32> {
        let key = (node as u32, class.is_some(), class.unwrap_or(player as u64));
        if let Some(&known) = self.known_cells.get(&key) {
            return Ok(known);
        }
        let width = if class.is_some() { 1 } else { self.graph.hands[player] };
        let Node { turn, ref edges, .. } = self.graph.nodes[node];
        let edges = edges.clone();
        self.spend(1000)?;
        let mut sources = self.graph.payoffs.len();
        if turn == Turn::Over {
            self.add_payoffs(node, player, width)?;
        } else {
            sources = self.graph.children.len();
            self.graph.children.resize(sources + edges.len(), 0);
        }
        for (index, edge) in edges.enumerate() {
            let Edge { action, child, reveals, .. } = self.graph.edges[edge];
            self.cursor.push(action);
            let is_revealed = reveals && turn == Turn::Player(player);
            let class = if is_revealed { self.cursor.revealed(player) } else { class };
            self.graph.children[sources + index] = self.cell(child, player, class)?;
            self.cursor.pop();
        }
        let index = self.graph.cells.len() as u32;
        self.graph.cells.push(Cell {
            node: node as u32,
            player: class.is_none().then_some(player as u32),
            values: self.graph.values as u32,
            width: width as u32,
            sources: sources as u32,
        });
        self.graph.values += width;
        self.known_cells.insert(key, index);
        Ok(index)
    }

    fn add_payoffs(&mut self, node: usize, player: usize, width: usize) -> Result<()> {
        let (cursor, hands) = (&*self.cursor, &self.graph.hands);
        let rival = match *self.graph.nodes[node].secrets {
            [] => None,
            [secret] => Some(secret.player).filter(|&rival| rival != player),
            _ => return Err(refusal("has an ending with several secrets")),
        };
        let groups = |player| cursor.grouping(player).map_or(hands[player], Grouping::groups);
        let group = |grouping: Option<&Grouping>, hand: usize| {
            grouping.map_or(hand, |grouping| grouping.of_hand()[hand].into())
        };
        // Any slice of it that takes in the 1 is the reach of a single group.
        let sizes: SmallVec<[usize; 10]> = (0..hands.len()).map(groups).collect();
        let most = sizes.iter().copied().max().unwrap_or(1);
        let single: Vec<f64> = (0..2 * most).map(|index| f64::from(index == most)).collect();
        let mut reach: SmallVec<[&[f64]; 10]> =
            sizes.iter().map(|&size| &single[most..][..size]).collect();
        let mut table = vec![0.0; sizes[player] * rival.map_or(1, |rival| sizes[rival])];
        for (held, values) in table.chunks_exact_mut(sizes[player]).enumerate() {
            if let Some(rival) = rival {
                reach[rival] = &single[most - held..][..sizes[rival]];
            }
            cursor.showdown(player, &reach, values);
        }
        let (own, theirs) =
            (cursor.grouping(player), rival.and_then(|rival| cursor.grouping(rival)));
        for hand in 0..width {
            let payoff = |held| table[group(theirs, held) * sizes[player] + group(own, hand)];
            self.graph.payoffs.extend((0..rival.map_or(1, |rival| hands[rival])).map(payoff));
        }
        Ok(())
    }
}
