//! The update of one player's regrets in a duel.
//!
//! It gives what the general walk gives. But each node of a duel has one kind of play and one
//! opponent, which saves a third of the time where the hands are few.

use std::cmp::Reverse;

use super::graph::{MAX_FACES, ROOT, StateId};
use super::kernels::{self, take};
use super::regrets;
use super::showdown::Range;
use super::traverse::{SCRATCH, Traversal};
use super::tree::{Branch, CALL, Edge, Node, RESPONSE, Tree};
use crate::parallel;
use crate::solve::cfr::public::simd::vector::{Block, Isa, ZERO};
use crate::solve::tuning::bidding as tuning;

#[derive(Clone, Copy)]
pub struct Update<'a, I> {
    pub traversal: Traversal<'a, I>,
    pub player: usize,
    pub play: usize,
    pub discount: f32,
    /// That of the opponent's play in their average.
    pub weight: f32,
}

impl<I: Isa> Update<'_, I> {
    pub fn run(&self, Tree { root, branches, .. }: &mut Tree) {
        let Traversal { isa, graph, .. } = self.traversal;
        let opens = graph.state(ROOT).mover == self.player;
        let (prior, width) = (&graph.hands[1 - self.player].prior, graph.blocks(self.player));
        let mut reaches = prior.repeat(branches.len());
        let mut values = vec![ZERO; branches.len() * width];
        let mut tasks = Vec::with_capacity(branches.len());
        isa.enter(
            #[inline(always)]
            || {
                let mut parts = prior.clone();
                if !opens {
                    let regrets = &root.regrets[1 - self.play];
                    kernels::reach_per_weight::<I, true>(isa, regrets, prior, &mut parts);
                }
                let rows = reaches.chunks_mut(prior.len()).zip(values.chunks_mut(width));
                for (row, (branch, (reach, out))) in branches.iter_mut().zip(rows).enumerate() {
                    if opens || self.narrow(root, row * prior.len(), &parts, reach) {
                        tasks.push((branch, reach, out));
                    }
                }
            },
        );
        let blocks: usize = tasks.iter().map(|task| task.0.blocks()).sum();
        let is_large = blocks >= tuning::LEAST_SHARED_BLOCKS;
        if is_large {
            tasks.sort_by_key(|task| Reverse(task.0.blocks()));
        }
        parallel::for_each_if(is_large, tasks, |(branch, reach, out)| {
            Walk { update: *self, branch }.start(reach, out);
        });
        if opens {
            let (regrets, out) = (&mut root.regrets[self.play], &mut vec![ZERO; width]);
            isa.enter(
                #[inline(always)]
                || regrets::update(isa, regrets, &values, self.discount, out),
            );
        }
    }

    /// Writes the opponent's reach after the row that begins at `first`, and returns whether any is
    /// left.
    #[inline(always)]
    fn narrow(
        &self,
        branch: &mut Branch,
        first: usize,
        parts: &[Block],
        out: &mut [Block],
    ) -> bool {
        let (isa, play) = (self.traversal.isa, 1 - self.play);
        let rows = (&branch.regrets[play][..], &mut branch.averages[play][..]);
        kernels::narrow(isa, rows, first, parts, Some(self.weight), out)
    }
}

/// The walk of one branch.
struct Walk<'a, I> {
    update: Update<'a, I>,
    branch: &'a mut Branch,
}

impl<I: Isa> Walk<'_, I> {
    /// Adds to `out` the counterfactual value of each of the player's hands.
    fn start(&mut self, reach: &[Block], out: &mut [Block]) {
        let Traversal { isa, graph, scratch: needed, .. } = self.update.traversal;
        SCRATCH.with_borrow_mut(|scratch| {
            if scratch.len() < needed {
                scratch.resize(needed, ZERO);
            }
            if graph.state(self.branch.nodes[0].state).mover == self.update.player {
                self.own_turn(0, &Range::new(reach, &mut [ZERO; MAX_FACES]), out, scratch);
            } else {
                isa.enter(
                    #[inline(always)]
                    || self.others_turn(0, reach, out, scratch),
                );
            }
        });
    }

    #[inline(always)]
    fn own_turn(&mut self, index: u32, range: &Range, out: &mut [Block], scratch: &mut [Block]) {
        let isa = self.update.traversal.isa;
        isa.enter(
            #[inline(always)]
            move || {
                let (node, play) = (self.branch.nodes[index as usize], self.update.play);
                let rows = node.block_range(play, out.len());
                let (all, scratch) = scratch.split_at_mut(rows.len());
                let mut rest = &mut *all;
                for edge in node.edge_range() {
                    let (edge, values) = (self.branch.edges[edge], take(&mut rest, out.len()));
                    if edge.child == 0 {
                        self.call::<false>(called(&node, edge), range, values);
                    } else {
                        values.fill(ZERO);
                        self.others_turn(edge.child, range.reach, values, scratch);
                    }
                }
                let regrets = &mut self.branch.regrets[play][rows];
                regrets::update(isa, regrets, all, self.update.discount, out);
            },
        );
    }

    #[inline(always)]
    fn others_turn(
        &mut self,
        index: u32,
        reach: &[Block],
        out: &mut [Block],
        mut scratch: &mut [Block],
    ) {
        let (Traversal { isa, graph, .. }, play) = (self.update.traversal, 1 - self.update.play);
        let (node, width) = (self.branch.nodes[index as usize], reach.len());
        let rows = node.block_range(play, width);
        let (parts, after) = (take(&mut scratch, width), take(&mut scratch, width));
        let sums = take(&mut scratch, graph.faces);
        kernels::reach_per_weight::<I, true>(
            isa,
            &self.branch.regrets[play][rows.clone()],
            reach,
            parts,
        );
        for (row, edge) in node.edge_range().enumerate() {
            if !self.update.narrow(self.branch, rows.start + row * width, parts, after) {
                continue;
            }
            let (edge, range) = (self.branch.edges[edge], Range::new(after, sums));
            if edge.child == 0 {
                self.call::<true>(called(&node, edge), &range, out);
            } else {
                self.own_turn(edge.child, &range, out, scratch);
            }
        }
    }

    /// Adds the values of the call of `state` to `out`, or writes them there.
    #[inline(always)]
    fn call<const ADDS: bool>(&self, state: StateId, range: &Range, out: &mut [Block]) {
        let Update { traversal: Traversal { isa, graph, payoffs, .. }, player, play, .. } =
            self.update;
        let (face, other) = (graph.state(state).face, &graph.hands[1 - player]);
        let sums = range.sums::<I, true>(isa, face, &other.by_face[face], other.groups);
        // A strategy gets minus what the response gets.
        let (responder, sign) = if play == RESPONSE { (player, 1.0) } else { (1 - player, -1.0) };
        let values =
            kernels::correlate(isa, &sums.0[..other.groups], payoffs.table(state, responder));
        let (values, groups) =
            (isa.mul(values, isa.splat(sign).1), &graph.hands[player].by_face[face]);
        if ADDS {
            kernels::add_spread(isa, values, groups, out);
        } else {
            kernels::spread(isa, values, groups, out);
        }
    }
}

/// The state whose bid is called after an edge that has no node.
#[inline(always)]
fn called(node: &Node, edge: Edge) -> StateId {
    if edge.to == CALL { node.state } else { edge.to }
}
