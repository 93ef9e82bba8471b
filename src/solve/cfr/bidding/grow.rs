//! Copies a tree between two epochs, with the chosen raises and without the unused ones.

use std::ops::Range;

use smallvec::SmallVec;

use super::graph::{Graph, ROOT, StateId};
use super::kernels;
use super::traverse::Candidates;
use super::tree::{
    Branch, CALL, Edge, Key, Node, RESPONSE, Responders, STRATEGY, Tree, key_after, plays,
    responders_after,
};
use super::walk::Candidate;
use crate::parallel;
use crate::solve::cfr::public::simd::vector::{Isa, ZERO};

#[derive(Clone, Copy)]
pub struct Growth<'a, I> {
    pub isa: I,
    pub graph: &'a Graph,
    pub quiet_openings: usize,
    /// Whether the strategies must try the lowest raise above the quiet openings.
    pub favours_lowest: bool,
    /// For each kind of play, the share of a node's average below which an edge counts as unused.
    pub unused: [f32; 2],
    /// For each kind of play, the epochs for which an unused edge stays.
    pub idle_epochs: [u8; 2],
    /// The factor for the strategies' averages.
    pub rescale: f32,
}

/// An edge of the new tree, with where its parts lie in the old one.
struct Draft {
    edge: Edge,
    old_index: Option<usize>,
    old_rows: [Option<Range<usize>>; 2],
    /// Whether the strategy must try it, whatever it has earned.
    is_favoured: bool,
}

type Drafts = SmallVec<[Draft; 8]>;

impl<I: Isa> Growth<'_, I> {
    /// The candidates of each part are sorted by node.
    pub fn apply(&self, old: Tree, chosen: &Candidates) -> Tree {
        let (root, none) = (self.graph.state(ROOT), Vec::new());
        let chosen = |part: usize| chosen.get(part).unwrap_or(&none);
        let default = self.graph.doubtful_raise(ROOT, self.quiet_openings).unwrap_or(CALL);
        let (top, responders) = (old.root.nodes.first(), old.responders);
        let mut drafts = self.draft(&old.root, top, ROOT, responders, default, chosen(0).iter());
        let mut tree = Tree { responders, ..Tree::default() };
        let quiet = self.quiet_openings.checked_sub(1).map(|last| root.raises[last].to);
        if plays(responders, root.mover)[RESPONSE] {
            for raise in &root.raises[self.quiet_openings.saturating_sub(1)..] {
                require(&mut drafts, raise.to, [false, true]);
            }
        }
        drafts.iter_mut().for_each(|draft| draft.edge.child = 0);
        tree.root.dropped.clone_from(&old.root.dropped);
        note_dropped(&old.root, top, &drafts, &mut tree.root.dropped);
        tree.root.dropped.sort_unstable();
        self.push(&mut tree.root, &old.root, (ROOT, 0), &drafts);

        // An opening that is no longer quiet starts from the answer that it shared.
        let shares = |draft: &Draft| draft.old_index.is_none() && !draft.edge.has_row[STRATEGY];
        let shared = old.branches.iter().find(|branch| branch.edges[0].to != CALL);
        let copies = drafts.iter().map(|draft| shared.filter(|_| shares(draft)).cloned());
        let copies: Vec<Option<Branch>> = copies.collect();
        let mut branches: Vec<Option<Branch>> = old.branches.into_iter().map(Some).collect();
        let sources: Vec<_> = (drafts.iter().zip(copies))
            .map(|(draft, shared)| match draft.old_index {
                Some(index) => (branches[index].take(), chosen(1 + index)),
                None => (shared, &none),
            })
            .collect();
        let copy = |(edge, (old, chosen)): (&Edge, (Option<Branch>, &Vec<Candidate>))| {
            let (old, mut new) = (old.unwrap_or_default(), Branch::default());
            for play in [STRATEGY, RESPONSE] {
                new.regrets[play].reserve(old.regrets[play].len() * 5 / 4);
            }
            new.averages[STRATEGY].reserve(new.regrets[STRATEGY].capacity());
            let is_quiet = quiet == Some(edge.to);
            let default =
                self.graph.doubtful_raise(edge.to, 0).filter(|_| is_quiet).unwrap_or(CALL);
            let responders = responders_after(responders, root.mover, edge.has_row);
            let index = (!old.nodes.is_empty()).then_some(0);
            let mut copy = Copier { growth: self, old: &old, new: &mut new, chosen };
            copy.subtree(index, (edge.to, 0), responders, default, &[]);
            new.dropped.extend(&old.dropped);
            new.dropped.sort_unstable();
            // Shrinking copies aligned rows, and the copies can take the place of the old ones.
            drop(old);
            new.regrets.iter_mut().chain(&mut new.averages).for_each(Vec::shrink_to_fit);
            new
        };
        tree.branches = parallel::map(tree.root.edges.iter().zip(sources), copy);
        tree
    }

    /// The edges that a node should have: the default, the old ones in use, and the added ones.
    fn draft<'c>(
        &self,
        old: &Branch,
        node: Option<&Node>,
        state: StateId,
        responders: Responders,
        default: StateId,
        added: impl Iterator<Item = &'c Candidate>,
    ) -> Drafts {
        let mover = self.graph.state(state).mover;
        let needed = plays(responders, mover);
        let mut drafts = Drafts::new();
        require(&mut drafts, default, needed);
        if let Some(node) = node {
            self.keep_used(old, node, needed, &mut drafts);
        }
        for candidate in added.filter(|candidate| needed[candidate.play]) {
            require(&mut drafts, candidate.to, [candidate.play == STRATEGY, needed[RESPONSE]]);
        }
        // Only the root and the shared answer have a raise for their default.
        if self.favours_lowest && needed[STRATEGY] && default != CALL {
            let skipped = if state == ROOT { self.quiet_openings } else { 0 };
            let lowest = self.graph.state(state).raises[skipped].to;
            require(&mut drafts, lowest, [true, needed[RESPONSE]]).is_favoured = true;
        }
        // A new response may at once raise on any face. Else a strategy would learn to exploit it.
        if needed[RESPONSE] && state != ROOT && node.is_none_or(|node| node.rows[RESPONSE] == 0) {
            let mut faces = 0u16;
            for raise in self.graph.state(state).raises.iter().take(self.graph.faces + 1) {
                let face = 1 << self.graph.state(raise.to).face;
                if faces & face == 0 {
                    require(&mut drafts, raise.to, [false, true]);
                }
                faces |= face;
            }
        }
        drafts
    }

    fn keep_used(&self, old: &Branch, node: &Node, needed: [bool; 2], drafts: &mut Drafts) {
        let blocks = self.graph.blocks(self.graph.state(node.state).mover);
        let uses = [STRATEGY, RESPONSE].map(|play| {
            let rows = old.averages[play].get(node.block_range(play, blocks)).unwrap_or_default();
            let mut uses = SmallVec::<[f32; 16]>::new();
            self.isa.enter(
                #[inline(always)]
                || {
                    for row in rows.chunks_exact(blocks) {
                        uses.push(kernels::sum(self.isa, row));
                    }
                },
            );
            uses
        });
        let least =
            [STRATEGY, RESPONSE].map(|play| self.unused[play] * uses[play].iter().sum::<f32>());
        let mut row = [0; 2];
        for (index, edge) in old.edges[node.edge_range()].iter().enumerate() {
            let mut kept = Draft {
                edge: *edge,
                old_index: Some(index),
                old_rows: [None, None],
                is_favoured: false,
            };
            for play in [STRATEGY, RESPONSE].into_iter().filter(|&play| edge.has_row[play]) {
                let first = node.first_block[play] as usize + row[play] * blocks;
                kept.old_rows[play] = Some(first..first + blocks);
                if let Some(&used) = uses[play].get(row[play]) {
                    let is_idle = used <= least[play] || used < 1e4 * kernels::TINY;
                    kept.edge.idle[play] =
                        if is_idle { edge.idle[play].saturating_add(1) } else { 0 };
                }
                row[play] += 1;
            }
            let is_default = edge.to == drafts[0].edge.to;
            let is_used =
                |play: usize| edge.has_row[play] && kept.edge.idle[play] < self.idle_epochs[play];
            let in_strategy = needed[STRATEGY] && (is_default || is_used(STRATEGY));
            let is_answered = edge.child != 0 || node.state == ROOT;
            let in_response = is_default || in_strategy || is_answered || is_used(RESPONSE);
            kept.edge.has_row = [in_strategy, needed[RESPONSE] && in_response];
            if is_default {
                drafts[0] = kept;
            } else if kept.edge.has_row != [false; 2] {
                drafts.push(kept);
            }
        }
    }

    /// Appends a node and its rows.
    fn push(&self, new: &mut Branch, old: &Branch, (state, key): (StateId, Key), drafts: &Drafts) {
        let (isa, blocks) = (self.isa, self.graph.blocks(self.graph.state(state).mover));
        let mut node = Node {
            state,
            key,
            first_edge: new.edges.len() as u32,
            edges: drafts.len() as u16,
            first_block: new.regrets.each_ref().map(|rows| rows.len() as u32),
            rows: [0; 2],
        };
        for draft in drafts {
            new.edges.push(Edge { child: 0, ..draft.edge });
            for play in [STRATEGY, RESPONSE].into_iter().filter(|&play| draft.edge.has_row[play]) {
                node.rows[play] += 1;
                let append = |new: &mut Vec<_>, old: &[_]| match draft.old_rows[play].clone() {
                    Some(row) => new.extend_from_slice(&old[row]),
                    None => new.resize(new.len() + blocks, ZERO),
                };
                append(&mut new.regrets[play], &old.regrets[play]);
                if play == STRATEGY {
                    append(&mut new.averages[play], &old.averages[play]);
                }
            }
        }
        isa.enter(
            #[inline(always)]
            || {
                let mut own = drafts.iter().filter(|draft| draft.edge.has_row[STRATEGY]);
                if let Some(row) = own.position(|draft| draft.is_favoured) {
                    let regrets = &mut new.regrets[STRATEGY][node.block_range(STRATEGY, blocks)];
                    kernels::favour(isa, regrets, row, blocks);
                }
                let averages = &mut new.averages[STRATEGY][node.block_range(STRATEGY, blocks)];
                kernels::rescale(isa, averages, self.rescale);
                kernels::keep_positive(isa, averages, blocks);
                for play in [STRATEGY, RESPONSE] {
                    let regrets = &mut new.regrets[play][node.block_range(play, blocks)];
                    let first_row = blocks.min(regrets.len());
                    kernels::keep_least_regret(isa, &mut regrets[..first_row]);
                }
            },
        );
        new.nodes.push(node);
    }
}

fn note_dropped(old: &Branch, node: Option<&Node>, drafts: &Drafts, dropped: &mut Vec<Key>) {
    let Some(node) = node else { return };
    for edge in old.edges[node.edge_range()].iter().filter(|edge| edge.has_row[STRATEGY]) {
        if !drafts.iter().any(|draft| draft.edge.to == edge.to && draft.edge.has_row[STRATEGY]) {
            dropped.push(key_after(node.key, edge.to));
        }
    }
}

/// Sees to it that these kinds of play have the edge to `to`.
fn require(drafts: &mut Drafts, to: StateId, plays: [bool; 2]) -> &mut Draft {
    let index = drafts.iter().position(|draft| draft.edge.to == to).unwrap_or_else(|| {
        let edge = Edge { to, has_row: [false; 2], idle: [0; 2], child: 0 };
        drafts.push(Draft { edge, old_index: None, old_rows: [None, None], is_favoured: false });
        drafts.len() - 1
    });
    let edge = &mut drafts[index].edge;
    for play in [STRATEGY, RESPONSE] {
        if plays[play] && !edge.has_row[play] {
            (edge.has_row[play], edge.idle[play]) = (true, 0);
        }
    }
    &mut drafts[index]
}

/// The copying of one branch.
struct Copier<'a, I> {
    growth: &'a Growth<'a, I>,
    old: &'a Branch,
    new: &'a mut Branch,
    chosen: &'a [Candidate],
}

impl<I: Isa> Copier<'_, I> {
    /// Copies the old node `index`, or else makes a node with the raises `added`.
    fn subtree(
        &mut self,
        index: Option<u32>,
        (state, key): (StateId, Key),
        responders: Responders,
        default: StateId,
        added: &[Candidate],
    ) {
        let (growth, old, chosen) = (self.growth, self.old, self.chosen);
        let here = index.map_or(&[][..], |index| {
            let rest = &chosen[chosen.partition_point(|candidate| candidate.node < index)..];
            &rest[..rest.partition_point(|candidate| candidate.node == index)]
        });
        let own = here.iter().filter(|candidate| candidate.after.is_none()).chain(added);
        let node = index.map(|index| &old.nodes[index as usize]);
        let drafts = growth.draft(old, node, state, responders, default, own);
        let first_edge = self.new.edges.len();
        note_dropped(old, node, &drafts, &mut self.new.dropped);
        growth.push(self.new, old, (state, key), &drafts);

        let mover = growth.graph.state(state).mover;
        for (place, Draft { edge, .. }) in
            drafts.iter().enumerate().filter(|(_, d)| d.edge.to != CALL)
        {
            let after = responders_after(responders, mover, edge.has_row);
            let responds = plays(after, growth.graph.state(edge.to).mover)[RESPONSE];
            let added: SmallVec<[Candidate; 4]> =
                here.iter().filter(|candidate| candidate.after == Some(edge.to)).copied().collect();
            if responds || edge.child != 0 || !added.is_empty() {
                let child = self.new.nodes.len();
                let place_after = (edge.to, key_after(key, edge.to));
                self.subtree(
                    (edge.child != 0).then_some(edge.child),
                    place_after,
                    after,
                    CALL,
                    &added,
                );
                if responds || self.new.nodes[child].edges > 1 {
                    self.new.edges[first_edge + place].child = child as u32;
                } else {
                    self.remove_last_node();
                }
            }
        }
    }

    /// A strategy that only calls needs no node.
    fn remove_last_node(&mut self) {
        let Some(node) = self.new.nodes.pop() else { return };
        self.new.edges.truncate(node.first_edge as usize);
        self.new.regrets[STRATEGY].truncate(node.first_block[STRATEGY] as usize);
        self.new.averages[STRATEGY].truncate(node.first_block[STRATEGY] as usize);
    }
}
