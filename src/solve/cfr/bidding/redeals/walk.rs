//! The walk of a tree, for the strategy or for the response.

use super::candidates::{Findings, Site};
use super::graph::{Graph, Kind, Move};
use super::tables::BARRED;
use super::tree::{Branch, Edge, Node, Tree};
use crate::solve::cfr::bidding::graph::MAX_FACES;
use crate::solve::cfr::bidding::kernels::{self, take};
use crate::solve::cfr::bidding::regrets;
use crate::solve::cfr::bidding::showdown::Range;
use crate::solve::cfr::bidding::tree::{RESPONSE, STRATEGY};
use crate::solve::cfr::public::simd::kernels::dot;
use crate::solve::cfr::public::simd::vector::{Block, Isa, ZERO};
use crate::solve::tuning::redeals as tuning;

#[derive(Clone, Copy, PartialEq)]
pub enum Task {
    /// Update the regrets against the other's present play, which is added to its average with this
    /// weight. Unless it `is_thorough`, the response leaves out the lines that it does not play.
    Update { discount: f32, weight: f32, is_thorough: bool },
    /// Find the actions that the play lacks against the other's average. The response's values are
    /// those of a best response in the whole game.
    Review,
}

struct Walk<'a, 'b, 'g, I> {
    isa: I,
    graph: &'a mut Graph<'g>,
    /// All but the one that is being walked.
    branches: &'a mut [Branch],
    branch: Branch,
    play: usize,
    task: Task,
    findings: &'a mut Findings<'b>,
    /// How many iterations this visit of a line stands for.
    stride: f32,
}

/// How play has come to a node.
#[derive(Clone, Copy)]
struct Line<'a> {
    other: &'a Range<'a>,
    /// Kept up only in the review of the strategy.
    own: &'a [Block],
}

/// Does `task` in all branches. Returns the value of `play`.
pub fn walk<I: Isa>(
    isa: I,
    (graph, tree, order): (&mut Graph, &mut Tree, &[usize]),
    (play, task): (usize, Task),
    findings: &mut Findings,
    scratch: &mut [Block],
) -> f64 {
    let branches = &mut tree.branches[..];
    let branch = Branch::default();
    let mut walk = Walk { isa, graph, branches, branch, play, task, findings, stride: 1.0 };
    let mut value = 0.0;
    for step in 0..order.len() {
        // The response needs the values of later branches, and the strategy the reach of earlier
        // ones.
        let index = order[if play == RESPONSE { order.len() - 1 - step } else { step }];
        if let Some(found) = walk.enter(index, scratch).filter(|_| index == 0) {
            value = found;
        }
    }
    value
}

/// The blocks of scratch space that a walk of `tree` needs.
pub fn scratch_for(graph: &Graph, tree: &Tree) -> usize {
    let most = graph.tables.hands.iter().map(|set| set.prior.len()).max().unwrap_or(0);
    let of_branch = |branch: &Branch| {
        let mut below = vec![0; branch.nodes.len()];
        for (index, node) in branch.nodes.iter().enumerate().rev() {
            let edges = branch.edges[node.edge_range()].iter();
            let children = edges.filter(|edge| !node.leaves_by(edge));
            let deepest = children.map(|edge| below[edge.child as usize]).max().unwrap_or(0);
            below[index] = (usize::from(node.edges) + 4) * most + MAX_FACES + deepest;
        }
        below[0]
    };
    tree.branches.iter().map(of_branch).max().unwrap_or(0) + 8 * most + MAX_FACES
}

impl<I: Isa> Walk<'_, '_, '_, I> {
    /// Walks one branch, unless nothing can have changed there.
    fn enter(&mut self, index: usize, mut scratch: &mut [Block]) -> Option<f64> {
        let (play, branch) = (self.play, &mut self.branches[index]);
        if play == STRATEGY {
            branch.is_reached = index == 0 || !branch.reach.is_empty();
        }
        self.stride = 1.0;
        match self.task {
            _ if branch.is_reached => {}
            _ if play == STRATEGY => return None,
            Task::Update { is_thorough: false, .. } => return None,
            _ => self.stride = tuning::THOROUGH_STRIDE as f32,
        }
        self.branch = std::mem::take(branch);
        self.findings.branch = index as u32;
        let priors = self.branch.nodes[0].place.hands.map(|set| self.graph.tables.prior(set));
        let [own, other, out] =
            [play, 1 - play, play].map(|of| take(&mut scratch, priors[of].len()));
        own.copy_from_slice(priors[play]);
        other.copy_from_slice(priors[1 - play]);
        if !self.branch.reach.is_empty() {
            other.copy_from_slice(&self.branch.reach);
            self.branch.reach.clear();
        }
        out.fill(ZERO);
        let other = Range::new(other, take(&mut scratch, MAX_FACES));
        self.visit(0, Line { other: &other, own }, out, scratch);
        if play == RESPONSE {
            self.branch.values.copy_from_slice(out);
        }
        self.branches[index] = std::mem::take(&mut self.branch);
        (index == 0).then(|| kernels::dot(self.isa, out, own))
    }

    /// Adds to `out` the counterfactual value of each hand.
    #[inline(never)]
    fn visit(&mut self, index: u32, line: Line, out: &mut [Block], scratch: &mut [Block]) {
        self.isa.enter(
            #[inline(always)]
            || {
                let node = self.branch.nodes[index as usize];
                if node.mover() == self.play {
                    self.own_turn(index, &node, line, out, scratch);
                } else {
                    self.others_turn(index, &node, line, out, scratch);
                }
            },
        );
    }

    /// Prepares [`narrow`](Self::narrow) for the rows of `node`.
    #[inline(always)]
    fn divide(&self, node: &Node, reach: &[Block], out: &mut [Block]) {
        let (isa, rows) = (self.isa, node.block_range(out.len()));
        if self.task == Task::Review {
            kernels::reach_per_weight::<I, false>(isa, &self.branch.averages[rows], reach, out);
        } else {
            kernels::reach_per_weight::<I, true>(isa, &self.branch.regrets[rows], reach, out);
        }
    }

    /// Writes the mover's reach after the row that begins at `first`. Returns whether any is left.
    #[inline(always)]
    fn narrow(&mut self, first: usize, parts: &[Block], out: &mut [Block]) -> bool {
        let weight = match self.task {
            Task::Update { weight, .. } => Some(self.stride * weight),
            Task::Review => None,
        };
        let rows = (&self.branch.regrets[..], &mut self.branch.averages[..]);
        kernels::narrow(self.isa, rows, first, parts, weight, out)
    }

    #[inline(always)]
    fn others_turn(
        &mut self,
        index: u32,
        node: &Node,
        line: Line,
        out: &mut [Block],
        mut scratch: &mut [Block],
    ) {
        let (isa, blocks) = (self.isa, line.other.reach.len());
        let (parts, reach) = (take(&mut scratch, blocks), take(&mut scratch, blocks));
        let (sums, mut total) = (take(&mut scratch, MAX_FACES), None);
        self.divide(node, line.other.reach, parts);
        for (row, at) in node.edge_range().enumerate() {
            let edge = self.branch.edges[at];
            let is_reached = self.narrow(node.first_block as usize + row * blocks, parts, reach);
            let mut reach = &mut *reach;
            if node.leaves_by(&edge) {
                let total = *total.get_or_insert_with(|| kernels::sum(isa, line.other.reach));
                let share = if is_reached { kernels::sum(isa, reach) } else { 0.0 };
                kernels::add_scaled(isa, out, &self.branches[edge.child as usize].values, share);
                self.branch.edges[at].weight = share + tuning::UNPLAYED_WEIGHT * total;
                continue;
            } else if !is_reached {
                continue;
            } else if edge.taken.kind == Kind::Redeal {
                let (share, prior) = (kernels::sum(isa, reach), self.prior_after(edge.taken));
                reach = &mut reach[..prior.len()];
                reach.fill(ZERO);
                kernels::add_scaled(isa, reach, prior, share);
            }
            let line = Line { other: &Range::new(reach, sums), ..line };
            if edge.child != 0 {
                self.visit(edge.child, line, out, scratch);
                continue;
            }
            let (values, groups) =
                self.graph.tables.called(isa, edge.taken.index, self.play, line.other);
            kernels::add_spread(isa, values, groups, out);
            if self.task == Task::Review && self.play == STRATEGY && edge.taken.kind == Kind::Raise
            {
                let (best, spare) = scratch.split_at_mut(out.len());
                kernels::spread(isa, values, groups, best);
                let (after, place) = (Some(edge.action), node.place);
                let site = Site { node: index, after, place, edges: &[], other: line.other };
                let known = (&mut *self.graph, &*self.branches);
                self.findings.of_strategy(isa, known, site, line.own, best, spare);
            }
        }
    }

    #[inline(always)]
    fn prior_after(&self, redeal: Move) -> &[Block] {
        let tables = &self.graph.tables;
        tables.prior(tables.redeals[redeal.index as usize].hands)
    }

    #[inline(always)]
    fn own_turn(
        &mut self,
        index: u32,
        node: &Node,
        line: Line,
        out: &mut [Block],
        mut scratch: &mut [Block],
    ) {
        let (isa, blocks) = (self.isa, out.len());
        let values = take(&mut scratch, usize::from(node.edges) * blocks);
        let (parts, own) = (take(&mut scratch, blocks), take(&mut scratch, blocks));
        let needs_reach = self.task == Task::Review && self.play == STRATEGY;
        if needs_reach {
            self.divide(node, line.own, parts);
        }
        for (row, (at, values)) in
            node.edge_range().zip(values.chunks_exact_mut(blocks)).enumerate()
        {
            let (edge, first) = (self.branch.edges[at], node.first_block as usize + row * blocks);
            let (stride, mut line) = (self.stride, line);
            if needs_reach {
                self.narrow(first, parts, own);
                line.own = own;
            } else if let Task::Update { is_thorough, .. } = self.task
                && self.play == RESPONSE
                && edge.child != 0
                && kernels::sum(isa, &self.branch.regrets[first..][..blocks]) == 0.0
            {
                if !is_thorough {
                    values.fill(isa.splat(BARRED).1);
                    continue;
                }
                self.stride = tuning::THOROUGH_STRIDE as f32;
            }
            self.follow_own(edge, line, values, scratch);
            self.stride = stride;
        }
        let rows = node.block_range(blocks);
        if let Task::Update { discount, .. } = self.task {
            return regrets::update(isa, &mut self.branch.regrets[rows], values, discount, out);
        }
        let (best, graph, edges) = (parts, &mut *self.graph, &self.branch.edges[node.edge_range()]);
        kernels::best_of(isa, values, best);
        let site = Site { node: index, after: None, place: node.place, edges, other: line.other };
        if self.play == STRATEGY {
            kernels::add_mean(isa, &self.branch.averages[rows], values, out);
            self.findings.of_strategy(isa, (graph, self.branches), site, line.own, best, scratch);
        } else {
            self.findings.of_response(isa, graph, site, best, scratch);
            kernels::add_scaled(isa, out, best, 1.0);
        }
    }

    /// Writes the values after an edge of the player's own.
    #[inline(always)]
    fn follow_own(&mut self, edge: Edge, line: Line, values: &mut [Block], scratch: &mut [Block]) {
        let (isa, other) = (self.isa, line.other);
        if edge.child == 0 {
            let (by_group, groups) =
                self.graph.tables.called(isa, edge.taken.index, self.play, other);
            return kernels::spread(isa, by_group, groups, values);
        } else if edge.taken.kind != Kind::Redeal {
            values.fill(ZERO);
            return self.visit(edge.child, line, values, scratch);
        }
        let expected = if self.play == STRATEGY {
            let branch = &mut self.branches[edge.child as usize];
            if edge.weight > 0.0 {
                branch.reach.resize(other.reach.len(), ZERO);
                kernels::add_scaled(isa, &mut branch.reach, other.reach, edge.weight);
            }
            -dot(isa, &branch.values, other.reach)
        } else {
            let redealt = &mut values[..self.prior_after(edge.taken).len()];
            redealt.fill(ZERO);
            self.visit(edge.child, line, redealt, scratch);
            dot(isa, redealt, self.prior_after(edge.taken))
        };
        let legal = &self.graph.tables.redeals[edge.taken.index as usize].legal;
        for (value, &legal) in values.iter_mut().zip(legal) {
            *value = isa.if_positive(legal, isa.splat(expected).1, isa.splat(BARRED).1);
        }
    }
}
