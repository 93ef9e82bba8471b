//! Copies a tree between two epochs, with the chosen actions and without the unused ones.

use std::ops::Range;

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;
use smallvec::SmallVec;

use super::candidates::Candidate;
use super::graph::{Graph, Kind, ROOT, StateId};
use super::tree::{Branch, Edge, MAX_DEPTH, Node, Tree};
use crate::solve::cfr::bidding::kernels;
use crate::solve::cfr::bidding::tree::{RESPONSE, STRATEGY};
use crate::solve::cfr::public::simd::vector::{Isa, ZERO};
use crate::solve::tuning::redeals as tuning;

#[derive(Clone, Copy)]
pub struct Growth {
    /// The factor for the strategy's averages.
    pub rescale: f32,
    /// Whether the strategy must try the lowest raises above the quiet openings.
    pub favours_lowest: bool,
    /// For each kind of play, the share of a node's average below which an edge counts as unused,
    /// and the epochs for which such an edge stays.
    pub unused: [f32; 2],
    pub idle_epochs: [u8; 2],
}

impl Growth {
    pub fn new(rescale: f32, favours_lowest: bool, is_patient: bool) -> Self {
        let table = usize::from(is_patient);
        let (unused, idle_epochs) = (tuning::UNUSED[table], tuning::IDLE_EPOCHS[table]);
        Self { rescale, favours_lowest, unused, idle_epochs }
    }
}

/// An edge of the new tree.
struct Draft {
    edge: Edge,
    /// Where its row begins in the old branch.
    old_row: Option<usize>,
    /// The raise with which its branch begins, if that is new.
    then: Option<u32>,
}

type Drafts = SmallVec<[Draft; 8]>;

struct Copier<'a, 'g, I> {
    isa: I,
    graph: &'a mut Graph<'g>,
    growth: Growth,
    quiet_openings: usize,
    /// The state of each new branch, and the raise with which it begins if it had no old one.
    starts: IndexMap<StateId, Option<u32>, FxBuildHasher>,
    old_states: Vec<StateId>,
    old: Branch,
    new: Branch,
    /// Those of the old branch, sorted by node.
    chosen: &'a [Candidate],
}

/// The tree `old`, which may be empty, with the `chosen` actions.
pub fn grow<I: Isa>(
    isa: I,
    graph: &mut Graph,
    mut old: Tree,
    mut chosen: Vec<Candidate>,
    growth: Growth,
) -> Tree {
    chosen.sort_by_key(|candidate| (candidate.branch, candidate.node));
    let old_states: Vec<_> = old.branches.iter().map(|old| old.nodes[0].place.state).collect();
    let old_index: IndexMap<_, _, FxBuildHasher> = old_states.iter().copied().zip(0..).collect();
    let (starts, [empty, new]) = ([(ROOT, None)].into_iter().collect(), Default::default());
    let quiet_openings = old.quiet_openings;
    let mut copier = Copier {
        isa,
        graph,
        growth,
        quiet_openings,
        starts,
        old_states,
        old: empty,
        new,
        chosen: &[],
    };
    let mut tree = Tree { branches: Vec::new(), quiet_openings };
    while let Some((&state, &then)) = copier.starts.get_index(tree.branches.len()) {
        let index = old_index.get(&state).copied();
        copier.old =
            index.map(|at: u32| std::mem::take(&mut old.branches[at as usize])).unwrap_or_default();
        copier.chosen = index.map_or(&[], |index| with_key(&chosen, index, |one| one.branch));
        copier.new.regrets.reserve(copier.old.regrets.len() * 5 / 4);
        copier.new.averages.reserve(copier.old.regrets.len() * 5 / 4);
        let first = then.map(|then| then as usize).or_else(|| copier.graph.doubtful_raise(state));
        copier.subtree(index.map(|_| 0), (state, first), &[], 0);
        let mut new = std::mem::take(&mut copier.new);
        let hands = new.nodes[0].place.hands[RESPONSE];
        new.values = vec![ZERO; copier.graph.tables.prior(hands).len()];
        new.is_reached = true;
        new.regrets.shrink_to_fit();
        new.averages.shrink_to_fit();
        tree.branches.push(new);
    }
    tree
}

/// The part of `sorted` that has this key.
fn with_key(sorted: &[Candidate], wanted: u32, key: fn(&Candidate) -> u32) -> &[Candidate] {
    let rest = &sorted[sorted.partition_point(|one| key(one) < wanted)..];
    &rest[..rest.partition_point(|one| key(one) == wanted)]
}

impl<I: Isa> Copier<'_, '_, I> {
    /// Copies the old node `index`, or else makes a node with the actions `added`, and with the
    /// raise `first` in place of the call. Returns whether the node is a strategy's that does more
    /// than call.
    fn subtree(
        &mut self,
        index: Option<u32>,
        (state, first): (StateId, Option<usize>),
        added: &[Candidate],
        depth: usize,
    ) -> bool {
        let here = index.map_or(&[][..], |index| with_key(self.chosen, index, |one| one.node));
        let place = self.graph.state(state).place;
        let may_grow = usize::from(place.mover) == RESPONSE || depth < MAX_DEPTH;
        let own = here.iter().filter(|one| one.after.is_none()).chain(added).filter(|_| may_grow);
        let favoured = self.favoured(state, first, depth);
        let drafts = self.draft(
            index,
            (state, first),
            own.map(|one| (one.taken as usize, one.then))
                .chain(favoured.clone().map(|taken| (taken, None))),
        );
        let node = self.push(state, &drafts);
        for taken in favoured {
            let (action, blocks) = (self.graph.moves[taken].action, node.blocks(self.graph));
            let row = drafts.iter().position(|draft| draft.edge.action == action).unwrap_or(0);
            kernels::favour(self.isa, &mut self.new.regrets[node.block_range(blocks)], row, blocks);
        }
        let quiet = self.graph.quiet(state, self.quiet_openings).last();
        let quiet = quiet.map(|last| self.graph.moves[last].action);
        for (at, Draft { edge, then, .. }) in node.edge_range().zip(&drafts) {
            let added: SmallVec<[Candidate; 4]> =
                here.iter().filter(|one| one.after == Some(edge.action)).copied().collect();
            let is_quiet = quiet == Some(edge.action);
            let is_answer = node.mover() == RESPONSE && edge.taken.kind == Kind::Raise && !is_quiet;
            if edge.taken.kind == Kind::Call || (is_answer && edge.child == 0 && added.is_empty()) {
                continue;
            }
            let after = match edge.child as usize {
                0 => self
                    .graph
                    .find(state, edge.action)
                    .map_or(ROOT, |taken| self.graph.after(state, taken)),
                child if node.leaves_by(edge) => self.old_states[child],
                child => self.old.nodes[child].place.state,
            };
            if node.leaves_by(edge) {
                let entry = self.starts.entry(after);
                self.new.edges[at].child = entry.index() as u32;
                entry.or_insert(*then);
                continue;
            }
            let child = self.new.nodes.len() as u32;
            let first = is_quiet.then(|| self.graph.doubtful_raise(after)).flatten();
            let is_needed = self.subtree(
                (edge.child != 0).then_some(edge.child),
                (after, first),
                &added,
                depth + 1,
            );
            if is_answer && !is_needed {
                self.remove_last_node();
            } else {
                self.new.edges[at].child = child;
            }
        }
        drafts.len() > 1
    }

    /// The lowest raises above the quiet openings, where the strategy opens or answers those.
    fn favoured(&self, state: StateId, first: Option<usize>, depth: usize) -> Range<usize> {
        let (raises, is_root) = (self.graph.state(state).moves(Kind::Raise), state == ROOT);
        let opens = usize::from(self.graph.state(state).place.mover) == STRATEGY
            && (is_root || (first.is_some() && depth == 1));
        let lowest = raises.start + if is_root { self.quiet_openings } else { 0 };
        let count = if opens && self.growth.favours_lowest && self.quiet_openings > 0 {
            tuning::FAVOURED
        } else {
            0
        };
        lowest..raises.end.min(lowest + count)
    }

    /// The edges that a node should have: the call, the old ones in use, and the added ones.
    fn draft(
        &self,
        index: Option<u32>,
        (state, first): (StateId, Option<usize>),
        added: impl Iterator<Item = (usize, Option<u32>)>,
    ) -> Drafts {
        let (graph, state) = (&*self.graph, self.graph.state(state));
        let mut drafts = index.map(|index| self.used(index)).unwrap_or_default();
        let mut require = |taken: usize, then: Option<u32>| {
            let taken = graph.moves[taken];
            if drafts.iter().all(|draft| draft.edge.action != taken.action) {
                let edge = Edge { action: taken.action, taken, idle: 0, child: 0, weight: 0.0 };
                drafts.push(Draft { edge, old_row: None, then });
            }
        };
        if index.is_none() {
            let quiet = graph.quiet(state.place.state, self.quiet_openings);
            let first = quiet.clone().last().or(first).or(state.moves(Kind::Call).next());
            first.into_iter().for_each(|first| require(first, None));
            // A new response may at once raise on any face. Else the strategy would learn to
            // exploit it.
            let mut faces =
                if usize::from(state.place.mover) == RESPONSE { state.faces } else { 0 };
            for index in state.moves(Kind::Raise).skip(quiet.len()) {
                let raise = graph.moves[index];
                if faces & 1 << raise.face != 0 {
                    require(index, None);
                }
                faces &= !(1 << raise.face);
            }
        }
        added.for_each(|(taken, then)| require(taken, then));
        drafts
    }

    /// The old node's edges that stay. The first of them is no redeal.
    fn used(&self, index: u32) -> Drafts {
        let (old, node) = (&self.old, self.old.nodes[index as usize]);
        let (blocks, play) = (node.blocks(self.graph), node.mover());
        let mut uses = SmallVec::<[f32; 16]>::new();
        self.isa.enter(
            #[inline(always)]
            || {
                for row in old.averages[node.block_range(blocks)].chunks_exact(blocks) {
                    uses.push(kernels::sum(self.isa, row));
                }
            },
        );
        let least = (self.growth.unused[play] * uses.iter().sum::<f32>()).max(1e4 * kernels::TINY);
        let mut drafts = Drafts::new();
        for (row, (&edge, used)) in old.edges[node.edge_range()].iter().zip(uses).enumerate() {
            let first = node.first_block as usize + row * blocks;
            // The response has no average where it does not go, but its regrets show what it needs.
            let is_wanted = || {
                play == RESPONSE
                    && old.regrets[first..][..blocks]
                        .iter()
                        .any(|block| block.0.iter().any(|&x| x > kernels::LEAST_REGRET))
            };
            let is_idle = used <= least && !(used < 1e4 * kernels::TINY && is_wanted());
            let idle = if is_idle { edge.idle.saturating_add(1) } else { 0 };
            let stays = idle < self.growth.idle_epochs[play]
                || edge.taken.kind == Kind::Call
                || (play == RESPONSE && self.is_answered(&edge));
            let draft = Draft { edge: Edge { idle, ..edge }, old_row: Some(first), then: None };
            if stays || row == 0 {
                drafts.push(draft);
            }
        }
        let [first, second, ..] = &drafts[..] else { return drafts };
        if first.edge.idle >= self.growth.idle_epochs[play]
            && [first.edge.taken.kind, second.edge.taken.kind] == [Kind::Raise; 2]
            && !(play == RESPONSE && self.is_answered(&first.edge))
        {
            drafts.remove(0);
        }
        drafts
    }

    /// Whether the strategy has a stored answer to this edge of the response.
    fn is_answered(&self, edge: &Edge) -> bool {
        let below = || &self.old.edges[self.old.nodes[edge.child as usize].edge_range()];
        edge.child != 0
            && (edge.taken.kind == Kind::Raise || below().iter().any(|bid| bid.child != 0))
    }

    /// Appends a node and its rows.
    fn push(&mut self, state: StateId, drafts: &Drafts) -> Node {
        let (isa, old, new) = (self.isa, &self.old, &mut self.new);
        let node = Node {
            place: self.graph.state(state).place,
            first_edge: new.edges.len() as u32,
            edges: drafts.len() as u16,
            first_block: new.regrets.len() as u32,
        };
        let blocks = node.blocks(self.graph);
        for Draft { edge, old_row, .. } in drafts {
            new.edges.push(Edge { child: 0, ..*edge });
            if let &Some(first) = old_row {
                new.regrets.extend_from_slice(&old.regrets[first..][..blocks]);
                if node.mover() == STRATEGY {
                    new.averages.extend_from_slice(&old.averages[first..][..blocks]);
                }
            }
            let end =
                node.first_block as usize + (new.edges.len() - node.first_edge as usize) * blocks;
            new.regrets.resize(end, ZERO);
            new.averages.resize(end, ZERO);
        }
        isa.enter(
            #[inline(always)]
            || {
                let averages = &mut new.averages[node.block_range(blocks)];
                kernels::rescale(isa, averages, self.growth.rescale);
                kernels::keep_positive(isa, averages, blocks);
                kernels::keep_least_regret(
                    isa,
                    &mut new.regrets[node.first_block as usize..][..blocks],
                );
            },
        );
        new.nodes.push(node);
        node
    }

    /// A strategy that only calls needs no node.
    fn remove_last_node(&mut self) {
        let Some(node) = self.new.nodes.pop() else { return };
        self.new.edges.truncate(node.first_edge as usize);
        self.new.regrets.truncate(node.first_block as usize);
        self.new.averages.truncate(node.first_block as usize);
    }
}
