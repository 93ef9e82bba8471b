//! Turns the strategy of a player into a stored strategy of the game.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::graph::{ROOT, StateId};
use super::setting::Setting;
use super::tree::{Edge, Node, STRATEGY, Target, Tree};
use crate::game::public::Step;
use crate::solve::engine::Iterate;
use crate::solve::simd::vector::floats;
use crate::strategy::{PublicStrategy, Spot};

/// A node of the tree, by its branch and its index there.
type Address = (u32, u32);

/// An edge to store, under the number that its action has in the state at hand.
struct Kept<'a> {
    action: Step,
    /// Empty unless the player moves.
    row: &'a [f32],
    child: Option<Address>,
}

struct Export<'a> {
    setting: Setting<'a>,
    tree: &'a Tree,
    player: usize,
    iterate: Iterate,
    strategy: PublicStrategy,
    /// The nodes that may be asked for again, with the state that each was stored for.
    known: FxHashMap<(Address, StateId), Spot>,
    weights: Vec<f32>,
}

/// `tree` must hold `player`'s strategy.
pub fn export(setting: Setting, tree: &Tree, player: usize, iterate: Iterate) -> PublicStrategy {
    // A vector that grows by doubling would leave holes in the heap, as large as itself in all.
    let nodes = tree.branches.iter().flat_map(|branch| &branch.nodes);
    let weights = nodes.filter(|node| usize::from(node.mover) == player).map(|node| {
        let copies = if node.is_shared_answer { tree.branches[0].nodes[0].quiet } else { 1 };
        let hands = setting.graph.hands_of(&setting.graph.states[node.state], player).count;
        usize::from(copies) * usize::from(node.rows[STRATEGY]) * hands
    });
    let mut strategy = PublicStrategy::with_capacity(weights.sum());
    strategy.choice = match iterate {
        Iterate::Average => tree.choices[player].average(STRATEGY),
        Iterate::Last => tree.choices[player].mix(STRATEGY),
    };
    let (known, weights) = Default::default();
    let mut export = Export { setting, tree, player, iterate, strategy, known, weights };
    // The root must come first, so it is stored before its children are known.
    let kept = export.edges((0, 0), ROOT).unwrap_or_default();
    let root = export.push(&kept);
    for (place, edge) in kept.iter().enumerate() {
        let child = export.child(&tree.branches[0].nodes[0], ROOT, edge, false);
        export.strategy.link(root, place, child);
    }
    export.strategy
}

impl<'a> Export<'a> {
    fn node(&self, (branch, index): Address) -> &'a Node {
        &self.tree.branches[branch as usize].nodes[index as usize]
    }

    /// The player's own edges at a node, or all that go on if another moves. `state` is that of the
    /// node, or one that shares it. `None` if an own action has no match there.
    fn edges(&self, address: Address, state: StateId) -> Option<SmallVec<[Kept<'a>; 8]>> {
        let (graph, node) = (self.setting.graph, self.node(address));
        let (branch, is_own) =
            (&self.tree.branches[address.0 as usize], usize::from(node.mover) == self.player);
        let hands = graph.hands_of(&graph.states[node.state], self.player);
        let all = if is_own { node.block_range(STRATEGY, hands.prior.len()) } else { 0..0 };
        let stored = match self.iterate {
            Iterate::Average => &branch.averages,
            Iterate::Last => &branch.regrets,
        };
        let mut rows = stored[STRATEGY][all].chunks_exact(hands.prior.len());
        let is_needed = |edge: &&Edge| match is_own {
            true => edge.has_row[STRATEGY],
            false => !matches!(edge.target, Target::Ending(_)),
        };
        let mut kept = SmallVec::<[Kept; 8]>::new();
        for edge in branch.edges_of(node).iter().filter(is_needed) {
            let row = rows.next().map_or(&[][..], |row| &floats(row)[..hands.count]);
            let child = match edge.target {
                Target::Ending(_) => None,
                Target::Node(index) => Some((address.0, index)),
                Target::Branch(branch) | Target::Shared(branch) => Some((branch, 0)),
            };
            match self.setting.same_action(node.state, edge.action, state) {
                Some(action) => kept.push(Kept { action, row, child }),
                None if is_own => return None,
                None => {}
            }
            if edge.action + 1 == node.quiet && state == node.state {
                kept.extend((0..edge.action).map(|action| Kept { action, row, child }));
            }
        }
        kept.sort_by_key(|edge| edge.action);
        kept.is_sorted_by(|a, b| a.action < b.action).then_some(kept)
    }

    fn child(&mut self, parent: &Node, state: StateId, edge: &Kept, is_repeated: bool) -> Spot {
        let Some(address) = edge.child else { return Spot::OUTSIDE };
        let (node, after) = (self.node(address), self.setting.after(state, edge.action));
        let is_repeated =
            is_repeated || parent.is_shared_answer || node.is_shared_answer || address.1 == 0;
        if !is_repeated {
            return self.store(address, after);
        } else if let Some(&known) = self.known.get(&(address, after)) {
            return known;
        }
        let spot = self.store(address, after);
        *self.known.entry((address, after)).or_insert(spot)
    }

    /// Stores a node and all that follows it, unless the default actions do the same.
    fn store(&mut self, address: Address, id: StateId) -> Spot {
        let Some(mut kept) = self.edges(address, id) else { return Spot::OUTSIDE };
        let (node, state) = (self.node(address), &self.setting.graph.states[id]);
        // The first node of a shared branch may serve other states too.
        let is_repeated = id != node.state || address.1 == 0;
        let mut children: SmallVec<[Spot; 8]> =
            kept.iter().map(|edge| self.child(node, id, edge, is_repeated)).collect();
        let is_own = usize::from(node.mover) == self.player;
        let takes_default = matches!(&kept[..], [only] if only.action == state.default && state.defaults.is_empty());
        if children.iter().all(|&child| child == Spot::OUTSIDE) && (!is_own || takes_default) {
            return Spot::OUTSIDE;
        } else if !is_own {
            let mut stored = children.iter().map(|&child| child != Spot::OUTSIDE);
            kept.retain(|_| stored.next() == Some(true));
            children.retain(|child| *child != Spot::OUTSIDE);
        }
        let spot = self.push(&kept);
        children
            .into_iter()
            .enumerate()
            .for_each(|(place, child)| self.strategy.link(spot, place, child));
        spot
    }

    fn push(&mut self, kept: &[Kept]) -> Spot {
        self.weights.clear();
        kept.iter().for_each(|edge| self.weights.extend_from_slice(edge.row));
        if let Iterate::Last = self.iterate {
            self.weights.iter_mut().for_each(|regret| *regret *= *regret);
        }
        self.strategy.push_node(kept.iter().map(|edge| edge.action), &self.weights)
    }
}
