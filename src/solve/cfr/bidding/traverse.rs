//! The walk of a whole tree: its root, and its branches side by side.

use std::cell::RefCell;

use super::graph::{Graph, MAX_FACES, MAX_PLAYERS, Payoffs, ROOT};
use super::kernels;
use super::showdown::{Range, Ranges, Showdown};
use super::tree::{Branch, Edge, RESPONSE, Responders, STRATEGY, Tree, plays, responders_after};
use super::walk::{Candidate, Line, Task, Walk, scratch_for};
use crate::parallel;
use crate::solve::cfr::public::simd::vector::{Block, Isa, ZERO};
use crate::solve::tuning::bidding as tuning;

thread_local! {
    pub static SCRATCH: RefCell<Vec<Block>> = const { RefCell::new(Vec::new()) };
}

/// The candidates of a tree: those of its root, and then those of each branch.
pub type Candidates = Vec<Vec<Candidate>>;

/// What stays the same for all walks of a tree.
#[derive(Clone, Copy)]
pub struct Traversal<'a, I> {
    pub isa: I,
    pub graph: &'a Graph,
    pub payoffs: &'a Payoffs,
    pub quiet_openings: usize,
    /// The blocks of scratch space that the longest line needs.
    pub scratch: usize,
}

/// The opener's reach after one opening, for each kind of play that takes it.
type Opening = [Option<Vec<Block>>; 2];

/// The scratch space for walking `branch`.
pub fn scratch_of(graph: &Graph, branch: &Branch) -> usize {
    let most_blocks = (0..graph.players()).map(|player| graph.blocks(player)).max().unwrap_or(0);
    let mut below = vec![0; branch.nodes.len()];
    for (index, node) in branch.nodes.iter().enumerate().rev() {
        let edges = branch.edges.get(node.edge_range()).unwrap_or_default();
        let child = |edge: &Edge| below.get(edge.child as usize).copied();
        let deepest = edges.iter().filter_map(child).max().unwrap_or(0);
        below[index] = scratch_for(edges.len(), most_blocks) + deepest;
    }
    below.first().unwrap_or(&0) + most_blocks
}

impl<I: Isa> Traversal<'_, I> {
    /// Does `task` for one player in one kind of play. Returns its value, and what it found.
    pub fn run(
        &self,
        tree: &mut Tree,
        player: usize,
        play: usize,
        task: Task,
    ) -> (f64, Candidates) {
        let (isa, graph, opener) = (self.isa, self.graph, self.graph.state(ROOT).mover);
        let Self { payoffs, quiet_openings, .. } = *self;
        let showdown = Showdown { isa, graph, payoffs, player, play, totals: graph.totals() };
        let responders = if play == RESPONSE { 1 << player } else { tree.responders };
        let blocks: usize = tree.branches.iter().map(Branch::blocks).sum();
        let is_large = blocks >= tuning::LEAST_SHARED_BLOCKS;

        let (branch, candidates) = (&mut tree.root, Vec::new());
        let mut root = Walk { showdown, task, branch, candidates, quiet_openings };
        let kinds = match opener == player {
            true => [task == Task::Review && play == STRATEGY, false],
            false => plays(responders, opener),
        };
        let openings = isa.enter(
            #[inline(always)]
            || split(&mut root, kinds),
        );
        let edges = &root.branch.edges;
        let visit = |(index, (branch, opening)): (usize, (&mut Branch, &Opening))| {
            let responders = match opener == player {
                true if edges[index].has_row[play] => responders,
                true => 0,
                false => {
                    responders_after(responders, opener, opening.each_ref().map(Option::is_some))
                }
            };
            let mut walk = Walk { showdown, task, branch, candidates: Vec::new(), quiet_openings };
            let values = (responders != 0).then(|| self.visit(&mut walk, responders, opening));
            (values.unwrap_or_default(), walk.candidates)
        };
        let branches = tree.branches.iter_mut().zip(&openings).enumerate();
        let (values, mut found): (Vec<Vec<Block>>, Candidates) =
            parallel::map_if(is_large, branches, visit).into_iter().unzip();

        let prior = &graph.hands[player].prior;
        let (mut out, mut spare) = (vec![ZERO; prior.len()], vec![ZERO; 2 * prior.len()]);
        let value = self.with_ranges(&[None, None], |ranges| {
            isa.enter(
                #[inline(always)]
                || {
                    if opener == player {
                        let line = Line { responders, ranges };
                        root.decide(0, &values.concat(), line, &mut out, &mut spare);
                    } else {
                        for values in &values {
                            kernels::add_scaled(isa, &mut out, values, 1.0);
                        }
                    }
                    kernels::dot(isa, &out, prior)
                },
            )
        });
        found.insert(0, root.candidates);
        (value, found)
    }

    fn visit(&self, walk: &mut Walk<I>, responders: Responders, opening: &Opening) -> Vec<Block> {
        let mut values = vec![ZERO; self.graph.blocks(walk.showdown.player)];
        SCRATCH.with_borrow_mut(|scratch| {
            if scratch.len() < self.scratch {
                scratch.resize(self.scratch, ZERO);
            }
            self.with_ranges(opening, |ranges| {
                walk.visit(0, Line { responders, ranges }, &mut values, scratch);
            });
        });
        values
    }

    /// Calls `work` with the ranges after an opening: the priors, but for the opener's.
    fn with_ranges<T>(&self, opening: &Opening, work: impl FnOnce(&Ranges) -> T) -> T {
        let (graph, opener) = (self.graph, self.graph.state(ROOT).mover);
        let mut sums = [[ZERO; MAX_FACES]; MAX_PLAYERS + 2];
        let mut sums = sums.iter_mut();
        let mut range =
            |reach| Range::new(reach, sums.next().map_or(&mut [], |sums| &mut sums[..]));
        let priors: [Range; MAX_PLAYERS] =
            std::array::from_fn(|player| range(&graph.hands[player % graph.players()].prior));
        let opened = opening.each_ref().map(|reach| reach.as_deref().map(&mut range));
        let mut ranges = [priors.each_ref(); 2];
        for (ranges, opened) in ranges.iter_mut().zip(&opened) {
            ranges[opener] = opened.as_ref().unwrap_or(ranges[opener]);
        }
        work(&ranges)
    }
}

/// Divides the opener's prior among the openings, for these kinds of play.
#[inline(always)]
fn split<I: Isa>(root: &mut Walk<I>, kinds: [bool; 2]) -> Vec<Opening> {
    let (graph, node) = (root.showdown.graph, root.branch.nodes[0]);
    let (opener, player) = (graph.state(ROOT).mover, root.showdown.player);
    let prior = &graph.hands[opener].prior;
    let mut openings = vec![[None, None]; node.edges.into()];
    for play in [STRATEGY, RESPONSE] {
        if !kinds[play] {
            continue;
        }
        let (mut parts, mut reach) = (prior.clone(), prior.clone());
        let mut first = node.first_block[play] as usize;
        root.divide(&node, play, prior, &mut parts);
        for (edge, opening) in openings.iter_mut().enumerate() {
            if root.branch.edges[edge].has_row[play] {
                let is_reached = root.narrow(play, first, &parts, &mut reach);
                opening[play] = (is_reached || opener == player).then(|| reach.clone());
                first += prior.len();
            }
        }
    }
    openings
}
