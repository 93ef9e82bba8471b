//! The walk of a whole tree: its trunk, its branches side by side, and its shared branches in order.

use std::cell::RefCell;
use std::cmp::Reverse;
use std::collections::VecDeque;

use smallvec::SmallVec;

use super::crossing::{Crossing, Notes};
use super::gadget::Gadget;
use super::graph::ROOT;
use super::line::{Line, Reach, with_ranges};
use super::missing::{Found, Search, Terms};
use super::outside::Outside;
use super::setting::Setting;
use super::showdown::Showdown;
use super::tree::{Branch, RESPONSE, Responders, STRATEGY, Tree};
use super::tuning;
use super::walk::{Update, Walk};
use crate::solve::simd::rows;
use crate::solve::simd::vector::{Block, Isa, ZERO, floats, padded, with_isa};
use crate::{Budget, parallel};

thread_local! {
    static SCRATCH: RefCell<Vec<Block>> = const { RefCell::new(Vec::new()) };
}

fn with_scratch(blocks: usize, work: impl FnOnce(&mut [Block])) {
    SCRATCH.with_borrow_mut(|scratch| {
        if scratch.len() < blocks {
            scratch.resize(blocks, ZERO);
        }
        work(scratch);
    });
}

#[derive(Clone, Copy)]
pub enum Task<'a> {
    Update(Update),
    /// Without terms it looks for no missing actions, which only a strategy's review may leave out.
    Review(Option<Terms<'a>>, &'a Budget),
}

/// One player's part in an iteration or in a review.
#[derive(Clone, Copy)]
pub struct Traversal<'a> {
    pub setting: Setting<'a>,
    pub player: usize,
    pub play: usize,
    pub responders: Responders,
    pub task: Task<'a>,
}

impl<'a> Traversal<'a> {
    /// Returns the player's value, and what a review finds.
    pub fn run(&self, tree: &mut Tree) -> (f64, Found) {
        with_isa!(|isa| self.run_on(isa, tree))
    }

    fn run_on<I: Isa>(&self, isa: I, tree: &mut Tree) -> (f64, Found) {
        match (self.setting.is_duel(), self.task) {
            (true, Task::Update(_)) => self.run_as::<I, true, false>(isa, tree),
            (false, Task::Update(_)) => self.run_as::<I, false, false>(isa, tree),
            (true, Task::Review(..)) => self.run_as::<I, true, true>(isa, tree),
            (false, Task::Review(..)) => self.run_as::<I, false, true>(isa, tree),
        }
    }

    fn walk<'b, I: Isa, const DUEL: bool, const REVIEW: bool>(
        &self,
        isa: I,
        branches: &'b mut [Branch],
    ) -> Walk<'a, 'b, I, DUEL, REVIEW> {
        let (update, search) = match self.task {
            Task::Update(update) => (update, Search::default()),
            Task::Review(terms, budget) => (
                Update::default(),
                Search { terms, outside: Outside::new(budget), ..Search::default() },
            ),
        };
        let showdown = Showdown::new(isa, self.setting, self.player, self.play);
        let (branch, crossing) = (Branch::default(), Crossing::Enter);
        Walk { showdown, update, stride: 1.0, search, branch, branches, crossing }
    }

    fn run_as<I: Isa, const DUEL: bool, const REVIEW: bool>(
        &self,
        isa: I,
        tree: &mut Tree,
    ) -> (f64, Found) {
        let (Self { player, play, responders, .. }, graph) = (*self, self.setting.graph);
        let (chosen, root) = (self.chosen_hands(tree), &graph.states[ROOT]);
        let first_reach = |player: usize, play: usize| match chosen.get(player) {
            Some(chosen) if graph.chooses[player] => &chosen[play][..],
            _ => &graph.hands_of(root, player).prior,
        };
        // A review keeps to the beliefs, so that its figures are those of a game.
        let entering =
            tree.gadget.as_ref().filter(|_| !REVIEW && play == STRATEGY).map(Gadget::range);
        let of_other = |other| {
            (
                other,
                [if DUEL { 1 - play } else { STRATEGY }, RESPONSE]
                    .map(|play| entering.as_deref().unwrap_or_else(|| first_reach(other, play))),
            )
        };
        let reach: SmallVec<[Reach; 4]> =
            (0..graph.players()).filter(|&other| other != player).map(of_other).collect();
        let prior = first_reach(player, play);
        let own = if REVIEW && play == STRATEGY { prior } else { &[] };
        let (scratch, shared) = (tree.scratch, tree.first_shared..tree.branches.len());
        let is_parallel = shared.is_empty()
            && rayon::current_num_threads() > 1
            && tree.blocks() >= tuning::LEAST_PARALLEL_BLOCKS;
        let mut values: SmallVec<[Block; 4]> = smallvec::smallvec![ZERO; prior.len()];
        let mut walk = self.walk::<I, DUEL, REVIEW>(isa, &mut tree.branches);
        let mut from_root = |walk: &mut Walk<I, DUEL, REVIEW>| {
            values.fill(ZERO);
            with_ranges(&reach, None, &mut |ranges| {
                let line = &Line { ranges, responders, chance: 1.0, own };
                with_scratch(scratch, |scratch| walk.enter(0, line, &mut values, scratch));
            });
        };
        if is_parallel {
            let weights = std::mem::take(&mut walk.update.weights);
            walk.crossing = Crossing::Note(Notes::default());
            from_root(&mut walk);
            walk.update.weights = weights;
            self.enter_all(&mut walk, scratch);
        }
        // The response needs the values of later branches, and the strategy the reach of earlier ones.
        if play == RESPONSE {
            shared.clone().rev().for_each(|index| self.enter_shared(&mut walk, index, scratch));
        }
        from_root(&mut walk);
        if play == STRATEGY {
            shared.for_each(|index| self.enter_shared(&mut walk, index, scratch));
        }
        let found = walk.search.found;
        if let Some(gadget) = tree.gadget.as_mut().filter(|_| !REVIEW && play == RESPONSE) {
            gadget.update(&values);
        }
        if !graph.chooses[player] {
        } else if let Task::Update(update) = self.task {
            tree.choices[player].update(play, &values, update.discount);
        } else if play == RESPONSE {
            let all = &floats(&values)[..graph.hands_of(root, player).count];
            return (all.iter().copied().fold(f32::MIN, f32::max).into(), found);
        }
        (if REVIEW { rows::precise_dot(&values, prior) } else { 0.0 }, found)
    }

    /// For each player and kind of play, the probability of each hand, if any are chosen.
    fn chosen_hands(&self, tree: &mut Tree) -> Vec<[Vec<Block>; 2]> {
        let choices = tree
            .choices
            .iter_mut()
            .enumerate()
            .filter(|_| self.setting.graph.chooses.contains(&true));
        let of_player = choices.map(|(player, choice)| {
            [STRATEGY, RESPONSE].map(|play| match self.task {
                Task::Update(update) => {
                    choice.play(play, update.weights[play] * f32::from(player != self.player))
                }
                Task::Review(..) => padded(choice.average(play).into_iter()),
            })
        });
        of_player.collect()
    }

    /// Walks the branches that `root` has noted, and hands it their values.
    fn enter_all<I: Isa, const DUEL: bool, const REVIEW: bool>(
        &self,
        root: &mut Walk<I, DUEL, REVIEW>,
        scratch: usize,
    ) {
        let Crossing::Note(notes) = &root.crossing else { return };
        let mut values = vec![ZERO; notes.entries.iter().map(|entry| entry.blocks).sum()];
        let mut found = vec![Found::default(); notes.entries.len()];
        // Each thread has a run of branches, which stays the same whichever of them play reaches.
        let threads = rayon::current_num_threads();
        let (all, mut before) = (root.branches.iter().map(Branch::blocks).sum::<usize>(), 0);
        let mut branches = Vec::with_capacity(root.branches.len());
        for branch in &mut *root.branches {
            before += branch.blocks();
            branches.push(Some((threads * (before - branch.blocks() / 2) / (all + 1), branch)));
        }
        let (mut rest, mut shares) = (&mut values[..], Vec::new());
        shares.resize_with(threads, VecDeque::new);
        for (entry, found) in notes.entries.iter().zip(&mut found) {
            let (thread, branch) = branches[entry.branch].take().expect("one edge leads there");
            let values = rows::take(&mut rest, entry.blocks);
            shares[thread].push_back((entry, branch, values, found));
        }
        for share in &mut shares {
            share.make_contiguous().sort_by_key(|(_, branch, ..)| Reverse(branch.blocks()));
        }
        let isa = root.showdown.isa;
        parallel::for_each_by_thread(shares, |(entry, branch, values, found)| {
            let mut walk = self.walk::<I, DUEL, REVIEW>(isa, std::slice::from_mut(branch));
            walk.stride = entry.stride;
            notes.with_line(entry, &mut |line| {
                with_scratch(scratch, |scratch| walk.enter(0, line, values, scratch));
            });
            *found = walk.search.found;
            found
                .candidates
                .iter_mut()
                .for_each(|candidate| candidate.branch = entry.branch as u32);
        });
        root.search.found = Found::default();
        found.into_iter().for_each(|found| root.search.found.append(found));
        root.crossing = Crossing::Take(values, 0);
    }

    /// Walks a shared branch, unless nothing can have changed there.
    fn enter_shared<I: Isa, const DUEL: bool, const REVIEW: bool>(
        &self,
        walk: &mut Walk<I, DUEL, REVIEW>,
        index: usize,
        scratch: usize,
    ) {
        let (Self { player, play, responders, .. }, graph) = (*self, self.setting.graph);
        let Branch { nodes, shared, .. } = &mut walk.branches[index];
        let mut reach = std::mem::take(&mut shared.reach);
        if play == STRATEGY {
            shared.is_unreached = reach.is_empty();
        }
        if shared.is_unreached && (play == STRATEGY || walk.update.skips) {
            return shared.reach = reach;
        }
        walk.stride = if shared.is_unreached { walk.update.stride } else { 1.0 };
        let [own, other] =
            [player, 1 - player].map(|of| &graph.hands_of(&graph.states[nodes[0].state], of).prior);
        let mut values = vec![ZERO; own.len()];
        let other = if play == STRATEGY { &reach } else { other };
        with_ranges(&[(1 - player, [&other[..]; 2])], None, &mut |ranges| {
            let own = if REVIEW && play == STRATEGY { &own[..] } else { &[] };
            let line = &Line { ranges, responders, chance: 1.0, own };
            with_scratch(scratch, |scratch| walk.enter(index, line, &mut values, scratch));
        });
        reach.clear();
        let shared = &mut walk.branches[index].shared;
        (shared.reach, walk.stride) = (reach, 1.0);
        if play == RESPONSE {
            shared.values = values;
        }
    }
}
