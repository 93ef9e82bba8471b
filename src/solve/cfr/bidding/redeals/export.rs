//! Turns the average strategy of a tree into a stored strategy of the game.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::graph::{Graph, Kind, StateId};
use super::tree::{Branch, Edge, Node, Tree};
use crate::game::public::Step;
use crate::solve::cfr::bidding::tree::STRATEGY;
use crate::solve::cfr::public::simd::vector::floats;
use crate::strategy::{PublicStrategy, Spot};

/// An edge to store. Its row is empty unless the strategy moves.
struct Kept<'a> {
    edge: Edge,
    row: &'a [f32],
    /// Unless the edge leads to a branch.
    child: Spot,
}

struct Export<'a, 'b, 'g> {
    graph: &'b mut Graph<'g>,
    tree: &'a Tree,
    strategy: PublicStrategy,
    /// The edges with which each branch begins, and their node in each state that has needed one.
    first_edges: Vec<Option<Rc<[Kept<'a>]>>>,
    first_nodes: FxHashMap<(u32, StateId), Spot>,
}

pub fn export(graph: &mut Graph, tree: &Tree) -> PublicStrategy {
    let (first_edges, first_nodes) = (vec![None; tree.branches.len()], FxHashMap::default());
    let strategy = PublicStrategy::default();
    let mut export = Export { graph, tree, strategy, first_edges, first_nodes };
    let (branch, root) = (&tree.branches[0], tree.branches[0].nodes[0]);
    // The root must come first, so it is stored before its children are known.
    let mut rows: Vec<(Step, &[f32])> =
        export.rows(branch, &root).map(|(edge, row)| (edge.action, row)).collect();
    let quiet = export.graph.quiet(root.place.state, tree.quiet_openings);
    rows.extend(quiet.map(|index| (export.graph.moves[index].action, &[][..])));
    rows.sort_by_key(|&(action, _)| action);
    rows.dedup_by_key(|&mut (action, _)| action);
    let weights = rows.iter().map(|&(_, row)| row).collect::<Vec<_>>().concat();
    let spot = export.strategy.push_node(rows.iter().map(|&(action, _)| action), &weights);
    let kept = export.kept(branch, 0);
    for (action, _, child) in export.in_state(&root, root.place.state, &kept).unwrap_or_default() {
        export.strategy.link(spot, rows.partition_point(|&(other, _)| other < action), child);
    }
    export.strategy
}

impl<'a> Export<'a, '_, '_> {
    fn rows(
        &self,
        branch: &'a Branch,
        node: &Node,
    ) -> impl Iterator<Item = (Edge, &'a [f32])> + use<'a> {
        let set = &self.graph.tables.hands[usize::from(node.place.hands[node.mover()])];
        let count = if node.mover() == STRATEGY { set.count } else { 0 };
        let rows = branch.averages[node.block_range(set.prior.len())].chunks_exact(set.prior.len());
        branch.edges[node.edge_range()]
            .iter()
            .copied()
            .zip(rows.map(move |row| &floats(row)[..count]))
    }

    /// Stores all that follows a node in its branch, and returns the edges that it needs itself.
    fn kept(&mut self, branch: &'a Branch, index: u32) -> Vec<Kept<'a>> {
        let (node, mut kept) = (&branch.nodes[index as usize], Vec::new());
        let quiet = self.graph.quiet(node.place.state, self.tree.quiet_openings);
        for (edge, row) in self.rows(branch, node) {
            if edge.child == 0 || node.leaves_by(&edge) {
                kept.push(Kept { edge, row, child: Spot::OUTSIDE });
                continue;
            }
            let (next, below) = (&branch.nodes[edge.child as usize], self.kept(branch, edge.child));
            kept.push(Kept { edge, row, child: self.store(next, next.place.state, &below) });
            if quiet.clone().any(|index| self.graph.moves[index].action == edge.action) {
                for lower in quiet.start..quiet.end - 1 {
                    let (action, state) =
                        (self.graph.moves[lower].action, self.graph.after(node.place.state, lower));
                    let child = self.store(next, state, &below);
                    kept.push(Kept { edge: Edge { action, ..edge }, row, child });
                }
            }
        }
        kept.retain(|one| !one.row.is_empty() || one.child != Spot::OUTSIDE);
        kept
    }

    /// Stores `node` for use in `state`, which is its own or that of a lower quiet opening.
    fn store(&mut self, node: &Node, state: StateId, kept: &[Kept<'a>]) -> Spot {
        let found = self.in_state(node, state, kept).filter(|edges| !edges.is_empty());
        let Some(edges) = found else { return Spot::OUTSIDE };
        let weights = edges.iter().map(|edge| edge.1).collect::<Vec<_>>().concat();
        let spot = self.strategy.push_node(edges.iter().map(|edge| edge.0), &weights);
        for (place, edge) in edges.iter().enumerate() {
            self.strategy.link(spot, place, edge.2);
        }
        spot
    }

    /// The edges in the order of the numbers that their actions have in `state`, if it has them
    /// all.
    fn in_state(
        &mut self,
        node: &Node,
        state: StateId,
        kept: &[Kept<'a>],
    ) -> Option<Vec<(Step, &'a [f32], Spot)>> {
        let mut edges = Vec::with_capacity(kept.len());
        for Kept { edge, row, child } in kept {
            if state == node.place.state && !node.leaves_by(edge) {
                edges.push((edge.action, *row, *child));
                continue;
            }
            let index = self.same_move(node.place.state, edge, state)?;
            let child = match node.leaves_by(edge) {
                true => {
                    let after = self.graph.after(state, index);
                    self.first_node(edge.child, after)
                }
                false => *child,
            };
            edges.push((self.graph.moves[index].action, *row, child));
        }
        edges.sort_by_key(|edge| edge.0);
        Some(edges)
    }

    /// The move of `state` that does what `edge` does in the state `from`.
    fn same_move(&mut self, from: StateId, edge: &Edge, state: StateId) -> Option<usize> {
        let (graph, kind) = (&mut *self.graph, edge.taken.kind);
        let own = graph.find(from, edge.action)?;
        graph.state(state).moves(kind).find(|&index| {
            graph.moves[index].index == edge.taken.index
                && (kind != Kind::Raise || graph.after(state, index) == graph.after(from, own))
        })
    }

    fn first_node(&mut self, index: u32, state: StateId) -> Spot {
        if let Some(&known) = self.first_nodes.get(&(index, state)) {
            return known;
        }
        let branch = &self.tree.branches[index as usize];
        let known = self.first_edges[index as usize].clone();
        let kept = known.unwrap_or_else(|| self.kept(branch, 0).into());
        let spot = self.store(&branch.nodes[0], state, &kept);
        self.first_edges[index as usize] = Some(kept);
        self.first_nodes.insert((index, state), spot);
        spot
    }
}
