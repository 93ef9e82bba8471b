//! Copies a tree between two epochs, with the chosen actions and without the unused ones.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap};
use smallvec::SmallVec;

use super::draft::{Draft, Drafter, Drafts, Growth, Place};
use super::graph::{ROOT, StateId};
use super::locked::Locked;
use super::missing::Candidate;
use super::openings;
use super::setting::Setting;
use super::split::restore_defaults;
use super::support::Support;
use super::tree::{
    Branch, Key, Node, RESPONSE, STRATEGY, Target, Tree, key_after, plays, responders_after,
};
use super::{trunk, tuning};
use crate::game::public::Step;
use crate::parallel;
use crate::solve::simd::rows;
use crate::solve::simd::vector::{Isa, ZERO, with_isa};
use crate::strategy::MAX_PUBLIC_DEPTH;

/// The shared branches that some edges lead to, each with the raise that it begins with if new.
type Starts = IndexMap<StateId, Option<Step>, FxBuildHasher>;

/// What follows an edge of the new tree.
struct Child {
    /// The index of the edge.
    edge: usize,
    old: Target,
    place: Place,
    /// The candidates that waited for it to have a node.
    added: SmallVec<[Candidate; 2]>,
    /// The edge's own ending, if the node is not needed unless a strategy does more than call.
    otherwise: Option<Target>,
    /// The actions since the root, or since the start of a shared branch.
    depth: usize,
}

/// The copying of one branch.
struct Copier<'a, I> {
    drafter: Drafter<'a, I>,
    new: Branch,
    /// Those of the old branch, sorted by node.
    chosen: &'a [Candidate],
    support: &'a Support,
    /// A shared branch must have fewer of the strategy's hands than this, so that none leads back.
    hands: usize,
    /// Until all branches have their indices, an edge to a shared one holds its state.
    starts: Starts,
    dropped: Vec<Key>,
    /// In the trunk, the edges at which branches begin.
    crossings: Option<Vec<Child>>,
}

/// The tree `old`, which may be empty, with new actions: the candidates that were chosen, sorted by
/// branch and node, and the support of a response.
pub fn copy(setting: Setting, old: Tree, added: (&[Candidate], &Support), growth: Growth) -> Tree {
    with_isa!(|isa| copy_on(isa, setting, old, added, growth))
}

fn copy_on<I: Isa>(
    isa: I,
    setting: Setting,
    mut old: Tree,
    (chosen, support): (&[Candidate], &Support),
    growth: Growth,
) -> Tree {
    let (graph, responders) = (setting.graph, old.responders);
    let is_large = old.blocks() >= tuning::LEAST_PARALLEL_BLOCKS;
    let old_states: Vec<StateId> =
        old.branches.iter().map(|branch| branch.nodes[0].state).collect();
    let strategist = usize::from(responders == 1);
    let hands = |state: StateId| {
        graph.hands_of(&graph.states[state], strategist.min(graph.players() - 1)).count
    };
    let of_branch = |index: Option<usize>| {
        index.map_or(&[][..], |index| with_key(chosen, index as u32, |one| one.branch))
    };
    // Copies a branch, unless it turns out not to be needed.
    let copy_branch = |(old, index, child): (Branch, Option<usize>, Child)| {
        let drafter = Drafter { isa, setting, growth, old: &old };
        let mut copier = Copier::new(drafter, of_branch(index), support, hands(child.place.state));
        let target = copier.subtree(&Child { old: old.first(), ..child });
        let Copier { mut new, starts, dropped, .. } = copier;
        new.finish(old);
        (target, new, starts, dropped)
    };

    let old_root = old.branches.first_mut().map(std::mem::take).unwrap_or_default();
    let drafter = Drafter { isa, setting, growth, old: &old_root };
    let mut root = Copier::new(drafter, of_branch(Some(0)), support, hands(ROOT));
    let (quiet, is_shared_answer) = (growth.quiet_openings, false);
    let place = Place {
        state: ROOT,
        key: 0,
        responders,
        quiet,
        is_shared_answer,
        then: None,
        lock: graph.locks.root(),
    };
    root.crossings = Some(Vec::new());
    root.subtree(&Child { old: old_root.first(), ..Child::first(place, 0) });
    let Copier { new: mut root, mut starts, dropped, crossings, .. } = root;
    old.dropped.extend(dropped);
    let children = crossings.unwrap_or_default();

    // Each opening that was quiet, and now needs a subtree, starts from the answer that it shared.
    let old_quiet = old_root.nodes.first().map_or(0, |node| node.quiet);
    let was_quiet = |child: &Child| {
        child.depth == 1
            && root.edges[child.edge].action < old_quiet
            && !matches!(child.old, Target::Branch(_))
    };
    let to_answer = (old_root.nodes.first())
        .and_then(|node| old_root.edges_of(node).iter().find(|edge| edge.action + 1 == old_quiet));
    let answer = to_answer
        .filter(|_| children.iter().any(was_quiet))
        .map(|edge| trunk::gather(graph, (&old_root, &old.branches), edge.target));
    let edges: Vec<usize> = children.iter().map(|child| child.edge).collect();
    let with_old = |child: Child| match child.old {
        Target::Branch(index) => {
            (std::mem::take(&mut old.branches[index as usize]), Some(index as usize), child)
        }
        _ => (
            answer.as_ref().filter(|_| was_quiet(&child)).cloned().unwrap_or_default(),
            None,
            child,
        ),
    };
    let children: Vec<_> = children.into_iter().map(with_old).collect();
    drop(answer);
    root.finish(old_root);
    let mut branches = vec![root];
    for (edge, (target, branch, found, dropped)) in
        edges.into_iter().zip(parallel::map_if(is_large, children, copy_branch))
    {
        let is_kept = matches!(target, Target::Node(_));
        branches[0].edges[edge].target =
            if is_kept { Target::Branch(branches.len() as u32) } else { target };
        branches.extend(is_kept.then_some(branch));
        old.dropped.extend(dropped);
        found.into_iter().for_each(|(state, then)| _ = starts.entry(state).or_insert(then));
    }

    old.dropped.sort();
    let first_shared = branches.len();
    let old_index: FxHashMap<StateId, usize> =
        (old.first_shared..old_states.len()).map(|index| (old_states[index], index)).collect();
    let (mut levels, mut index_of) =
        (BTreeMap::<Reverse<usize>, Starts>::new(), FxHashMap::default());
    loop {
        for (state, then) in starts.drain(..) {
            levels.entry(Reverse(hands(state))).or_default().entry(state).or_insert(then);
        }
        let Some((_, level)) = levels.pop_first() else { break };
        let with_old = |(state, then): (StateId, Option<Step>)| {
            index_of.insert(state, (first_shared + index_of.len()) as u32);
            let (index, place) = (
                old_index.get(&state).copied(),
                Place { state, quiet: 0, then, lock: None, ..place },
            );
            let child = Child::first(place, 1);
            (
                index.map(|index| std::mem::take(&mut old.branches[index])).unwrap_or_default(),
                index,
                child,
            )
        };
        let level: Vec<_> = level.into_iter().map(with_old).collect();
        for (_, mut branch, found, _) in parallel::map_if(is_large, level, copy_branch) {
            let state = &graph.states[branch.nodes[0].state];
            branch.shared.values = vec![ZERO; graph.hands_of(state, 1 - strategist).prior.len()];
            branches.push(branch);
            found.into_iter().for_each(|(state, then)| _ = starts.entry(state).or_insert(then));
        }
    }
    for edge in
        branches.iter_mut().flat_map(|branch| &mut branch.edges).filter(|_| !index_of.is_empty())
    {
        if let Target::Shared(state) = edge.target {
            edge.target = Target::Shared(index_of[&state]);
        }
    }
    old.choices.iter_mut().for_each(|choice| choice.rescale([growth.rescale, 0.0]));
    let mut tree = Tree { branches, first_shared, ..old };
    tree.measure(graph);
    let most = (tree.blocks() / tuning::PARTS).max(tuning::LEAST_PARALLEL_BLOCKS);
    trunk::cut(graph, &mut tree, most);
    tree
}

/// The part of `sorted` that has this key.
fn with_key(sorted: &[Candidate], wanted: u32, key: fn(&Candidate) -> u32) -> &[Candidate] {
    let rest = &sorted[sorted.partition_point(|one| key(one) < wanted)..];
    &rest[..rest.partition_point(|one| key(one) == wanted)]
}

impl Child {
    /// The first node of a branch that had none before.
    fn first(place: Place, depth: usize) -> Self {
        let (old, added) = (Target::Ending(0), SmallVec::new());
        Self { edge: 0, old, place, added, otherwise: None, depth }
    }
}

impl Branch {
    fn first(&self) -> Target {
        if self.nodes.is_empty() { Target::Ending(0) } else { Target::Node(0) }
    }

    fn finish(&mut self, old: Self) {
        // Shrinking copies aligned rows, and the copies can take the place of the old ones.
        drop(old);
        self.regrets.iter_mut().chain(&mut self.averages).for_each(Vec::shrink_to_fit);
        self.nodes.shrink_to_fit();
        self.edges.shrink_to_fit();
    }
}

impl<'a, I: Isa> Copier<'a, I> {
    fn new(
        drafter: Drafter<'a, I>,
        chosen: &'a [Candidate],
        support: &'a Support,
        hands: usize,
    ) -> Self {
        let mut new = Branch::default();
        for play in [STRATEGY, RESPONSE] {
            new.regrets[play].reserve(drafter.old.regrets[play].len() * 5 / 4);
        }
        new.averages[STRATEGY].reserve(new.regrets[STRATEGY].capacity());
        Self {
            drafter,
            new,
            chosen,
            support,
            hands,
            starts: Starts::default(),
            dropped: Vec::new(),
            crossings: None,
        }
    }

    /// Copies or makes all that follows an edge, and returns the edge's target.
    fn subtree(&mut self, child: &Child) -> Target {
        let index = self.new.nodes.len();
        let old = if let Target::Node(old) = child.old { Some(old) } else { None };
        for below in self.node(old, child.place, &child.added, child.depth) {
            match self.crossings.as_mut().filter(|_| !matches!(below.old, Target::Node(_))) {
                Some(crossings) => crossings.push(below),
                None => self.new.edges[below.edge].target = self.subtree(&below),
            }
        }
        let node = self.new.nodes[index];
        let Some(ending) = child.otherwise.filter(|_| node.edges == 1) else {
            return Target::Node(index as u32);
        };
        // A strategy that only calls needs no node.
        self.new.nodes.pop();
        self.new.edges.pop();
        self.new.regrets[STRATEGY].truncate(node.first_block[STRATEGY] as usize);
        self.new.averages[STRATEGY].truncate(node.first_block[STRATEGY] as usize);
        ending
    }

    /// Appends the copy of the old node `index`, or a new node. Returns the nodes that must follow.
    fn node(
        &mut self,
        index: Option<u32>,
        place: Place,
        added: &[Candidate],
        depth: usize,
    ) -> SmallVec<[Child; 2]> {
        let Drafter { setting, growth, old, .. } = self.drafter;
        let (graph, old_node) = (setting.graph, index.map(|index| &old.nodes[index as usize]));
        let here = index.map_or(&[][..], |index| with_key(self.chosen, index, |one| one.node));
        // The lines of a few branches in a row must fit any walk.
        let most_depth = MAX_PUBLIC_DEPTH / if growth.shares { 8 } else { 2 };
        let own = here.iter().filter(|one| one.after.is_none()).chain(added);
        let drafts = self.drafter.draft(
            old_node,
            place,
            own.filter(|one| one.play == RESPONSE || depth < most_depth),
            if depth < most_depth { self.support.at(place.key) } else { &[] },
        );
        for edge in old_node
            .map_or(&[][..], |node| old.edges_of(node))
            .iter()
            .filter(|edge| edge.has_row[STRATEGY] && !growth.shares)
        {
            if !drafts
                .iter()
                .any(|draft| draft.old_action == Some(edge.action) && draft.edge.has_row[STRATEGY])
            {
                self.dropped.push(key_after(place.key, edge.action));
            }
        }
        let (node, state) = (self.push(place, &drafts), &graph.states[place.state]);
        let mut children = SmallVec::new();
        for (at, Draft { edge, then, old_action, .. }) in node.edge_range().zip(&drafts) {
            let (taken, is_shared_answer) =
                (graph.move_of(state, edge.action), edge.action + 1 == place.quiet);
            let responders = responders_after(place.responders, node.mover, edge.has_row);
            let lock =
                place.lock.and_then(|own| graph.locks.node(own).onward.get(&edge.action).copied());
            let may_call = taken.caller.is_none_or(|caller| !plays(responders, caller)[RESPONSE])
                && !is_shared_answer
                && lock.is_none();
            let otherwise = taken.ending.filter(|_| may_call).map(Target::Ending);
            let added: SmallVec<_> =
                here.iter().filter(|one| one.after == Some(edge.action)).copied().collect();
            self.new.edges[at].is_special = taken.mask.is_some() || taken.redeal.is_some();
            let is_freed =
                old_action.is_none() && old_node.is_some_and(|old| edge.action < old.quiet);
            let (key, depth) = (key_after(place.key, edge.action), depth + 1);
            let is_supported = || !edge.has_row[STRATEGY] && !self.support.at(key).is_empty();
            let is_bare = matches!(edge.target, Target::Ending(_))
                && added.is_empty()
                && !is_freed
                && !is_supported();
            if let Some(ending) = otherwise.filter(|_| is_bare) {
                self.new.edges[at].target = ending;
                continue;
            }
            let state = setting.after(place.state, edge.action);
            let is_forgotten = growth.shares && edge.has_row[STRATEGY] && taken.ending.is_none();
            if taken.redeal.is_some_and(|new| is_forgotten && graph.hands[new].count < self.hands) {
                self.new.edges[at].target = Target::Shared(state);
                self.starts.entry(state).or_insert(*then);
                continue;
            }
            let is_opening =
                place.state == ROOT && taken.redeal.is_some() && !edge.has_row[STRATEGY];
            let quiet =
                if is_opening { openings::can_share(setting, state, place.quiet) } else { 0 };
            let place =
                Place { state, key, responders, quiet, is_shared_answer, then: *then, lock };
            children.push(Child { edge: at, old: edge.target, place, added, otherwise, depth });
        }
        children
    }

    /// Appends a node and its rows.
    fn push(&mut self, place: Place, drafts: &Drafts) -> Node {
        let (Drafter { isa, setting, growth, old }, new) = (&self.drafter, &mut self.new);
        let (isa, graph) = (*isa, setting.graph);
        let mut node = new.start_node(graph, place.state);
        (node.is_shared_answer, node.quiet, node.key) =
            (place.is_shared_answer, place.quiet, place.key);
        let blocks = node.row_blocks(graph);
        for draft in drafts {
            new.edges.push(draft.edge);
            node.edges += 1;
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
        let Branch { regrets, averages, edges, .. } = new;
        let averages = &mut averages[STRATEGY][node.block_range(STRATEGY, blocks)];
        isa.enter(
            #[inline(always)]
            || {
                let own = drafts.iter().filter(|draft| draft.edge.has_row[STRATEGY]);
                for (row, _) in own.enumerate().filter(|(_, draft)| draft.is_favoured) {
                    rows::favour(
                        isa,
                        &mut regrets[STRATEGY][node.block_range(STRATEGY, blocks)],
                        row,
                        blocks,
                    );
                }
                rows::rescale(isa, averages, growth.rescale);
                rows::keep_positive(isa, averages, blocks);
                for play in [STRATEGY, RESPONSE] {
                    rows::keep_least_regret(
                        isa,
                        &mut regrets[play][node.block_range(play, blocks)],
                        blocks,
                    );
                }
            },
        );
        if node.is_split {
            restore_defaults::<false>(graph, (&node, edges), STRATEGY, averages);
            for play in [STRATEGY, RESPONSE] {
                restore_defaults::<false>(
                    graph,
                    (&node, edges),
                    play,
                    &mut regrets[play][node.block_range(play, blocks)],
                );
            }
        }
        if let Some(number) = place.lock.filter(|&own| !graph.locks.node(own).hands.is_empty()) {
            let rows = |play| Locked {
                lock: graph.locks.node(number),
                edges: &edges[node.edge_range()],
                play,
            };
            rows(STRATEGY).set_averages(averages);
            for play in [STRATEGY, RESPONSE] {
                rows(play).set_regrets(&mut regrets[play][node.block_range(play, blocks)]);
            }
            new.locked.push((new.nodes.len() as u32, number));
        }
        new.nodes.push(node);
        node
    }
}
