//! Turns the average strategies of a tree into stored strategies of the game.

use super::graph::{Graph, ROOT, StateId};
use super::tree::{Branch, CALL, Edge, Node, STRATEGY, Tree};
use crate::game::public::Step;
use crate::solve::cfr::public::simd::vector::floats;
use crate::strategy::{PublicStrategy, Spot};

/// An edge to store: where it leads, its row if it is the player's own, and the node after it.
type Kept<'a> = (StateId, &'a [f32], Spot);

/// `tree` must hold `player`'s strategy.
pub fn export(graph: &Graph, tree: &Tree, player: usize, quiet_openings: usize) -> PublicStrategy {
    // A vector that grows by doubling would leave holes in the heap, as large as itself in all.
    let weights = own_rows(graph, tree, player, quiet_openings) * graph.hands[player].count;
    let mut export = Export { graph, player, strategy: PublicStrategy::with_capacity(weights) };
    let (root, openings) = (&tree.root.nodes[0], &graph.state(ROOT).raises);
    let mut kept = export.edges(&tree.root, root, |_, _, _| Spot::OUTSIDE);
    let quiet: Vec<StateId> = openings[..quiet_openings].iter().map(|raise| raise.to).collect();
    let last_quiet = quiet.last().filter(|&&last| kept.iter().any(|edge| edge.0 == last));
    if last_quiet.is_some() {
        kept.extend(quiet[..quiet.len() - 1].iter().map(|&to| (to, &[][..], Spot::OUTSIDE)));
    }
    let spot = export.push(ROOT, &mut kept);
    for (edge, branch) in tree.root.edges.iter().zip(&tree.branches) {
        let mut answers = export.node_edges(branch, 0);
        let sharers = if last_quiet == Some(&edge.to) { &quiet[..] } else { &[edge.to][..] };
        for &opening in sharers {
            if let Some(place) = kept.iter().position(|edge| edge.0 == opening) {
                let child = export.store(opening, &mut answers);
                export.strategy.link(spot, place, child);
            }
        }
    }
    export.strategy
}

/// At most how many rows `player`'s stored strategy has. Each quiet opening repeats one node.
fn own_rows(graph: &Graph, tree: &Tree, player: usize, quiet_openings: usize) -> usize {
    let rows = |node: &Node| match graph.state(node.state).mover == player {
        true => usize::from(node.rows[STRATEGY]),
        false => 0,
    };
    let answers = tree.branches.iter().filter_map(|branch| branch.nodes.first());
    let repeated = quiet_openings * answers.map(rows).max().unwrap_or(0);
    repeated + tree.parts().flat_map(|part| &part.nodes).map(rows).sum::<usize>()
}

struct Export<'a> {
    graph: &'a Graph,
    player: usize,
    strategy: PublicStrategy,
}

impl Export<'_> {
    /// The edges of the player's strategy at `node`, or all edges if another player moves.
    fn edges<'b>(
        &mut self,
        branch: &'b Branch,
        node: &Node,
        mut child: impl FnMut(&mut Self, StateId, u32) -> Spot,
    ) -> Vec<Kept<'b>> {
        let (graph, is_own) = (self.graph, self.graph.state(node.state).mover == self.player);
        let blocks = graph.blocks(self.player);
        let range = if is_own { node.block_range(STRATEGY, blocks) } else { 0..0 };
        let mut rows = branch.averages[STRATEGY][range].chunks_exact(blocks);
        let edges =
            branch.edges[node.edge_range()].iter().filter(|edge| !is_own || edge.has_row[STRATEGY]);
        let keep = |edge: &Edge| {
            let row =
                rows.next().map_or(&[][..], |row| &floats(row)[..graph.hands[self.player].count]);
            (edge.to, row, child(self, edge.to, edge.child))
        };
        edges.map(keep).collect()
    }

    /// Stores all that follows the node `index`, and returns the edges that the node itself needs.
    fn node_edges<'b>(&mut self, branch: &'b Branch, index: u32) -> Vec<Kept<'b>> {
        let mut kept = self.edges(branch, &branch.nodes[index as usize], |export, to, child| {
            if child == 0 {
                return Spot::OUTSIDE;
            }
            let mut below = export.node_edges(branch, child);
            export.store(to, &mut below)
        });
        kept.retain(|&(_, row, child)| !row.is_empty() || child != Spot::OUTSIDE);
        kept
    }

    /// Stores a node, unless the default actions do the same.
    fn store(&mut self, state: StateId, kept: &mut [Kept]) -> Spot {
        if kept.iter().all(|edge| edge.0 == CALL) { Spot::OUTSIDE } else { self.push(state, kept) }
    }

    fn push(&mut self, state: StateId, kept: &mut [Kept]) -> Spot {
        let graph = self.graph;
        let action = |to| -> Step { graph.action(state, to).unwrap_or(graph.state(state).default) };
        kept.sort_by_cached_key(|edge| action(edge.0));
        let weights: Vec<f32> = kept.iter().map(|edge| edge.1).collect::<Vec<_>>().concat();
        let spot = self.strategy.push_node(kept.iter().map(|edge| action(edge.0)), &weights);
        for (place, edge) in kept.iter().enumerate() {
            self.strategy.link(spot, place, edge.2);
        }
        spot
    }
}
