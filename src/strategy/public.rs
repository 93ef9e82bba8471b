//! One player's strategy on a part of the public tree. Outside that part it takes the game's
//! default actions, which makes it a complete strategy of the whole game.

use std::ops::Range;

use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};

use crate::game::public::{Cursor, Defaults, Hands, Place, Rules, Step};
use crate::tree::normalise;
use crate::{Error, Result, Turn};

/// The deepest public tree that is walked, since the walks recurse.
pub(crate) const MAX_PUBLIC_DEPTH: usize = 400;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct PublicStrategy {
    /// The weight of each hand if the player chooses it; else empty.
    pub choice: Vec<f64>,
    /// The root, if it is stored, comes first. The replies to several openings may share children,
    /// and so may redeals of the player, and any nodes of a game with summaries.
    nodes: Vec<Node>,
    edges: Vec<Edge>,
    /// At the player's own nodes, for each edge, a weight for each hand. A hand takes the edges in
    /// proportion to its weights.
    weights: Vec<f32>,
}

/// Where a node's edges and weights begin. They end where the next node's begin.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
struct Node {
    edges: usize,
    weights: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Edge {
    pub action: Step,
    child: Spot,
}

/// A stored node, or anywhere outside the stored tree.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Spot(u32);

impl Spot {
    pub const OUTSIDE: Self = Self(u32::MAX);

    pub fn index(self) -> usize {
        self.0 as usize
    }

    pub fn bytes(self) -> [u8; 4] {
        self.0.to_le_bytes()
    }
}

/// The work of a validation.
struct Visits {
    left: usize,
    /// The nodes that have been found to fit, each with a number of hands, and a summary or the
    /// state after a redeal.
    passed: FxHashSet<(u32, usize, Vec<u8>)>,
}

impl PublicStrategy {
    /// An empty strategy with room for this many weights.
    pub fn with_capacity(weights: usize) -> Self {
        Self { weights: Vec::with_capacity(weights), ..Self::default() }
    }

    /// Appends a node, in preorder. `actions` ascend; `weights` is empty unless the node is own.
    pub fn push_node(&mut self, actions: impl Iterator<Item = Step>, weights: &[f32]) -> Spot {
        self.nodes.push(Node { edges: self.edges.len(), weights: self.weights.len() });
        self.edges.extend(actions.map(|action| Edge { action, child: Spot::OUTSIDE }));
        self.weights.extend_from_slice(weights);
        Spot(self.nodes.len() as u32 - 1)
    }

    /// Makes `child` follow the edge with this index.
    pub fn link(&mut self, parent: Spot, edge: usize, child: Spot) {
        self.edges[self.nodes[parent.0 as usize].edges + edge].child = child;
    }

    /// The number of the player's own actions that are stored.
    pub fn own_actions(&self) -> usize {
        let nodes = (0..self.nodes.len()).filter_map(|index| self.node(Spot(index as u32)));
        nodes.filter(|(_, weights)| !weights.is_empty()).map(|(edges, _)| edges.len()).sum()
    }

    /// For each node, whether several edges lead to it.
    pub fn shared_nodes(&self) -> Vec<bool> {
        let [mut is_met, mut is_shared] = [(); 2].map(|()| vec![false; self.nodes.len()]);
        for child in
            self.edges.iter().map(|edge| edge.child.index()).filter(|&at| at < self.nodes.len())
        {
            is_shared[child] = std::mem::replace(&mut is_met[child], true);
        }
        is_shared
    }

    pub fn root(&self) -> Spot {
        if self.nodes.is_empty() { Spot::OUTSIDE } else { Spot(0) }
    }

    fn ranges(&self, spot: Spot) -> Option<(Range<usize>, Range<usize>)> {
        let node = self.nodes.get(spot.0 as usize)?;
        let end = Node { edges: self.edges.len(), weights: self.weights.len() };
        let next = self.nodes.get(spot.0 as usize + 1).unwrap_or(&end);
        Some((node.edges..next.edges, node.weights..next.weights))
    }

    /// The edges and weights of a stored node.
    pub fn node(&self, spot: Spot) -> Option<(&[Edge], &[f32])> {
        let (edges, weights) = self.ranges(spot)?;
        Some((self.edges.get(edges)?, self.weights.get(weights)?))
    }

    pub fn child(&self, spot: Spot, action: Step) -> Spot {
        let edge =
            self.node(spot).and_then(|(edges, _)| edges.iter().find(|edge| edge.action == action));
        edge.map_or(Spot::OUTSIDE, |edge| edge.child)
    }

    /// On the player's turn at the cursor, for each action, its probability with each hand.
    pub fn shares(&self, cursor: &mut dyn Cursor, spot: Spot, hands: usize) -> Vec<f64> {
        let mut shares = vec![0.0; usize::from(cursor.actions()) * hands];
        let Some((edges, weights)) = self.node(spot) else {
            let defaults = cursor.defaults(hands);
            for hand in 0..hands {
                let action = match defaults {
                    Defaults::Always(action) => action,
                    Defaults::ByHand(actions) => actions[hand],
                };
                shares[usize::from(action) * hands + hand] = 1.0;
            }
            return shares;
        };
        for hand in 0..hands {
            let own = weights[hand..].iter().step_by(hands).map(|&weight| f64::from(weight));
            let total: f64 = own.clone().sum();
            for (edge, weight) in edges.iter().zip(own) {
                shares[usize::from(edge.action) * hands + hand] = weight / total;
            }
        }
        shares
    }

    /// The probability of each legal action at `place`, or `None` if it is not `player`'s.
    pub fn probabilities(
        &self,
        rules: &dyn Rules,
        player: usize,
        place: &Place,
    ) -> Option<Vec<f64>> {
        let Place::Turn { path, hand } = place else {
            let mut choice = self.choice.clone();
            normalise(&mut choice);
            return Some(choice);
        };
        let (mut cursor, mut spot) = (rules.cursor(), self.root());
        let mut hands = rules.hands(player).count();
        for &action in path {
            let turn = cursor.turn();
            let action = Step::try_from(action)
                .ok()
                .filter(|&a| turn != Turn::Over && a < cursor.actions())?;
            if turn == Turn::Player(player) {
                hands = cursor.redeal(action).map_or(hands, <[f64]>::len);
            }
            spot = self.child(spot, action);
            cursor.push(action);
        }
        if cursor.turn() != Turn::Player(player) || *hand >= hands {
            return None;
        }
        let mut mix = vec![0.0; cursor.actions().into()];
        match (self.node(spot), cursor.defaults(hands)) {
            (Some((edges, weights)), _) => {
                for (edge, weights) in edges.iter().zip(weights.chunks_exact(hands)) {
                    *mix.get_mut(usize::from(edge.action))? = weights[*hand].into();
                }
            }
            (None, Defaults::Always(action)) => mix[usize::from(action)] = 1.0,
            (None, Defaults::ByHand(actions)) => mix[usize::from(actions[*hand])] = 1.0,
        }
        let mut legal = (0..).map(|action| cursor.legal_hands(action).is_none_or(|all| all[*hand]));
        mix.retain(|_| legal.next() == Some(true));
        normalise(&mut mix);
        Some(mix)
    }

    /// Checks that this is a strategy of `player` in the game, as one from a file need not be.
    pub fn validate(&self, rules: &dyn Rules, player: usize) -> Result<()> {
        let choice_fits = match rules.hands(player) {
            Hands::Dealt(_) => self.choice.is_empty(),
            Hands::Chosen(hands) => {
                let total: f64 = self.choice.iter().sum();
                self.choice.len() == hands
                    && self.choice.iter().all(|&w| w >= 0.0)
                    && total.is_normal()
            }
        };
        let mut cursor = rules.cursor();
        let hands = rules.hands(player).count();
        // Shared nodes are walked once for each opening, and no file may make that more.
        let openings = self.node(self.root()).map_or(0, |(edges, _)| edges.len());
        let mut visits =
            Visits { left: self.nodes.len() * openings.max(1), passed: FxHashSet::default() };
        if choice_fits && self.fits(&mut *cursor, player, (hands, false), self.root(), &mut visits)
        {
            return Ok(());
        }
        Err(Error::strategy(format!(
            "player {player}'s strategy does not fit the game after the public actions {:?}",
            cursor.path()
        )))
    }

    /// Leaves the cursor at the fault, if there is one.
    fn fits(
        &self,
        cursor: &mut dyn Cursor,
        player: usize,
        (hands, is_redealt): (usize, bool),
        spot: Spot,
        visits: &mut Visits,
    ) -> bool {
        if spot == Spot::OUTSIDE {
            return true;
        }
        let key = cursor
            .summary()
            .or_else(|| is_redealt.then(|| cursor.key().to_vec()))
            .map(|summary| (spot.0, hands, summary));
        if key.as_ref().is_some_and(|key| visits.passed.contains(key)) {
            return true;
        }
        let turn = cursor.turn();
        let is_placed =
            visits.left > 0 && turn != Turn::Over && cursor.path().len() <= MAX_PUBLIC_DEPTH;
        let Some((edges, weights)) = self.node(spot).filter(|_| is_placed) else {
            return false;
        };
        visits.left -= 1;
        let is_own = turn == Turn::Player(player);
        let actions_fit = edges.is_sorted_by(|a, b| a.action < b.action)
            && edges.last().is_none_or(|last| last.action < cursor.actions());
        if !actions_fit || (is_own && !weights_fit(cursor, hands, edges, weights)) {
            return false;
        }
        let all_fit = edges.iter().filter(|edge| edge.child != Spot::OUTSIDE).all(|edge| {
            let redealt = if is_own { cursor.redeal(edge.action) } else { None };
            cursor.push(edge.action);
            let after = redealt.map_or((hands, false), |prior| (prior.len(), true));
            let fits = self.fits(cursor, player, after, edge.child, visits);
            if fits {
                cursor.pop();
            }
            fits
        });
        visits.passed.extend(key);
        all_fit
    }
}

fn weights_fit(cursor: &dyn Cursor, hands: usize, edges: &[Edge], weights: &[f32]) -> bool {
    if weights.len() != edges.len() * hands || !weights.iter().all(|w| (0.0..=f32::MAX).contains(w))
    {
        return false;
    }
    let mut can_act = vec![false; hands];
    for (edge, weights) in edges.iter().zip(weights.chunks_exact(hands)) {
        let legal = cursor.legal_hands(edge.action).unwrap_or_default();
        if legal.iter().zip(weights).any(|(&is_legal, &weight)| !is_legal && weight > 0.0) {
            return false;
        }
        can_act.iter_mut().zip(weights).for_each(|(can, &weight)| *can |= weight > 0.0);
    }
    can_act.iter().all(|&can| can)
}
