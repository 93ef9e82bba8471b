//! The walk of one branch, for one player in one kind of play.

use super::graph::{MAX_FACES, ROOT, StateId};
use super::kernels::{self, take};
use super::regrets;
use super::showdown::{Range, Ranges, Showdown};
use super::tree::{
    Branch, CALL, Edge, Node, RESPONSE, Responders, STRATEGY, key_after, plays, responders_after,
};
use crate::solve::cfr::public::simd::vector::{Block, Isa, ZERO};
use crate::solve::tuning::bidding as tuning;

#[derive(Clone, Copy, PartialEq)]
pub enum Task {
    /// Update the player's regrets against the others' present play. The others' play is added to
    /// their averages with these weights, one for each kind.
    Update { discount: f32, weights: [f32; 2] },
    /// Value the player's play against the others' averages, and find the raises that it lacks.
    /// In place of a response's average this takes the best response in the whole game.
    Review,
}

/// A raise that one kind of play lacks.
#[derive(Clone, Copy)]
pub struct Candidate {
    pub node: u32,
    /// The edge of `node` after which the raise belongs, if that has no node yet.
    pub after: Option<StateId>,
    pub to: StateId,
    pub play: usize,
    /// A guess at what the raise gains. It is less for one that has been dropped before.
    pub gain: f32,
    /// The gain, weighed against the lines that the raise opens and against its rivals at the node.
    pub score: f32,
    /// Whether it has the best score of its node.
    pub is_first: bool,
}

impl Candidate {
    fn new(node: u32, to: StateId, play: usize, gain: f32) -> Self {
        Self { node, after: None, to, play, gain, score: gain, is_first: false }
    }
}

pub struct Walk<'a, I> {
    pub showdown: Showdown<'a, I>,
    pub task: Task,
    pub branch: &'a mut Branch,
    pub candidates: Vec<Candidate>,
    /// The first openings, which share one answer and which no strategy takes.
    pub quiet_openings: usize,
}

/// How play has come to a node.
#[derive(Clone, Copy)]
pub struct Line<'a> {
    /// Those for whom the others' reach is not zero.
    pub responders: Responders,
    /// The player's own is kept up only in the review of a strategy.
    pub ranges: &'a Ranges<'a>,
}

/// The scratch space that a walk needs at a node, beside that of the nodes below.
pub fn scratch_for(rows: usize, most_blocks: usize) -> usize {
    (rows + 6) * most_blocks + 2 * MAX_FACES
}

impl<I: Isa> Walk<'_, I> {
    /// Adds to `out` the counterfactual value of each of the player's hands.
    #[inline(never)]
    pub fn visit(&mut self, index: u32, line: Line, out: &mut [Block], scratch: &mut [Block]) {
        self.showdown.isa.enter(
            #[inline(always)]
            || {
                let node = self.branch.nodes[index as usize];
                let mover = self.showdown.graph.state(node.state).mover;
                if mover == self.showdown.player {
                    self.own_turn(index, &node, line, out, scratch);
                } else {
                    self.others_turn(index, &node, mover, line, out, scratch);
                }
            },
        );
    }

    /// Prepares [`narrow`](Self::narrow) for the rows of `node`.
    #[inline(always)]
    pub fn divide(&self, node: &Node, play: usize, reach: &[Block], out: &mut [Block]) {
        let (isa, rows) = (self.showdown.isa, node.block_range(play, out.len()));
        if self.task == Task::Review {
            kernels::reach_per_weight::<I, false>(
                isa,
                &self.branch.averages[play][rows],
                reach,
                out,
            );
        } else {
            kernels::reach_per_weight::<I, true>(isa, &self.branch.regrets[play][rows], reach, out);
        }
    }

    /// Writes the mover's reach after the row that begins at `first`. Returns whether any is left.
    #[inline(always)]
    pub fn narrow(
        &mut self,
        play: usize,
        first: usize,
        parts: &[Block],
        out: &mut [Block],
    ) -> bool {
        let weight = match self.task {
            Task::Update { weights, .. } => Some(weights[play]),
            Task::Review => None,
        };
        let rows = (&self.branch.regrets[play][..], &mut self.branch.averages[play][..]);
        kernels::narrow(self.showdown.isa, rows, first, parts, weight, out)
    }

    #[inline(always)]
    fn others_turn(
        &mut self,
        index: u32,
        node: &Node,
        mover: usize,
        line: Line,
        out: &mut [Block],
        mut scratch: &mut [Block],
    ) {
        let graph = self.showdown.graph;
        let (blocks, plays) = (graph.blocks(mover), plays(line.responders, mover));
        let parts = [take(&mut scratch, blocks), take(&mut scratch, blocks)];
        let reach = [take(&mut scratch, blocks), take(&mut scratch, blocks)];
        let sums = (take(&mut scratch, graph.faces), take(&mut scratch, graph.faces));
        for play in [STRATEGY, RESPONSE] {
            if plays[play] {
                self.divide(node, play, line.ranges[play][mover].reach, parts[play]);
            }
        }
        let mut first = node.first_block.map(|first| first as usize);
        for edge in node.edge_range() {
            let (edge, mut taken) = (self.branch.edges[edge], [false; 2]);
            for play in [STRATEGY, RESPONSE] {
                if plays[play] && edge.has_row[play] {
                    taken[play] = self.narrow(play, first[play], parts[play], reach[play]);
                    first[play] += blocks;
                }
            }
            let responders = responders_after(line.responders, mover, taken);
            if responders != 0 {
                let strategy = Range::new(reach[STRATEGY], sums.0);
                let response = Range::new(reach[RESPONSE], sums.1);
                let mut ranges = *line.ranges;
                (ranges[STRATEGY][mover], ranges[RESPONSE][mover]) = (&strategy, &response);
                let line = Line { responders, ranges: &ranges };
                self.follow::<true>((index, node), edge, line, out, scratch);
            }
        }
    }

    /// Adds the values after `edge` to `out`, or writes them there.
    #[inline(always)]
    fn follow<const ADDS: bool>(
        &mut self,
        (index, node): (u32, &Node),
        edge: Edge,
        line: Line,
        out: &mut [Block],
        scratch: &mut [Block],
    ) {
        if edge.child != 0 {
            if !ADDS {
                out.fill(ZERO);
            }
            return self.visit(edge.child, line, out, scratch);
        }
        let Showdown { isa, graph, player, play, .. } = self.showdown;
        let called = if edge.to == CALL { node.state } else { edge.to };
        let values = self.showdown.called(called, line.responders, line.ranges);
        let groups = &graph.hands[player].by_face[graph.state(called).face];
        if ADDS {
            kernels::add_spread(isa, values, groups, out);
        } else {
            kernels::spread(isa, values, groups, out);
        }
        let is_own_call = edge.to != CALL && graph.state(called).mover == player;
        if self.task == Task::Review && play == STRATEGY && is_own_call {
            let (best, weights) = scratch[..2 * out.len()].split_at_mut(out.len());
            kernels::spread(isa, values, groups, best);
            self.find_strategy_raises(index, Some(called), line, best, weights);
        }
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
        let Showdown { player, play, .. } = self.showdown;
        let blocks = out.len();
        let values = take(&mut scratch, usize::from(node.rows[play]) * blocks);
        let spare = take(&mut scratch, 2 * blocks);
        let (parts, reach) = spare.split_at_mut(blocks);
        let needs_reach = self.task == Task::Review && play == STRATEGY;
        if needs_reach {
            self.divide(node, play, line.ranges[play][player].reach, parts);
        }
        let mut first = 0;
        for edge in node.edge_range() {
            let edge = self.branch.edges[edge];
            if !edge.has_row[play] {
                continue;
            }
            let (own, mut ranges, mut line) = (&mut None, None, line);
            if needs_reach {
                self.narrow(play, node.first_block[play] as usize + first, parts, reach);
                let ranges = ranges.insert(*line.ranges);
                ranges[play][player] = own.insert(Range::new(reach, &mut []));
                line.ranges = ranges;
            }
            self.follow::<false>(
                (index, node),
                edge,
                line,
                &mut values[first..][..blocks],
                scratch,
            );
            first += blocks;
        }
        self.decide(index, values, line, out, spare);
    }

    /// Ends the player's turn at a node, from the `values` of its rows. `spare` is room for two rows.
    #[inline(always)]
    pub fn decide(
        &mut self,
        index: u32,
        values: &[Block],
        line: Line,
        out: &mut [Block],
        spare: &mut [Block],
    ) {
        let Showdown { isa, play, .. } = self.showdown;
        let rows = self.branch.nodes[index as usize].block_range(play, out.len());
        if let Task::Update { discount, .. } = self.task {
            let own = &mut self.branch.regrets[play][rows];
            return regrets::update(isa, own, values, discount, out);
        }
        let (best, weights) = spare.split_at_mut(out.len());
        kernels::best_of(isa, values, best);
        if play == STRATEGY {
            kernels::add_mean(isa, &self.branch.averages[play][rows], values, out);
            self.find_strategy_raises(index, None, line, best, weights);
        } else {
            // The root stores every opening.
            if self.branch.nodes[index as usize].state != ROOT {
                self.try_called_raises(index, line, best);
            }
            kernels::add_scaled(isa, out, best, 1.0);
        }
    }

    /// Raises `best` by the raises that are not stored, which the next player calls. Those that
    /// gain become candidates.
    #[inline(never)]
    fn try_called_raises(&mut self, index: u32, line: Line, best: &mut [Block]) {
        let Showdown { isa, graph, payoffs, player, .. } = self.showdown;
        let (node, hands) = (self.branch.nodes[index as usize], &graph.hands[player]);
        let edges = &self.branch.edges[node.edge_range()];
        let mut open_faces = u16::MAX >> (MAX_FACES - graph.faces);
        isa.enter(
            #[inline(always)]
            || {
                // For a player who wants to lose, the highest bid saves storing all the others.
                let raises = &graph.state(node.state).raises;
                for raise in
                    raises.last().filter(|_| !payoffs.is_monotone).into_iter().chain(raises)
                {
                    let face = graph.state(raise.to).face;
                    if open_faces == 0 {
                        break;
                    } else if open_faces & 1 << face == 0 {
                        continue;
                    }
                    let stored = edges.iter().find(|edge| edge.to == raise.to);
                    if payoffs.is_monotone && stored.is_none_or(|edge| edge.child == 0) {
                        open_faces &= !(1 << face);
                    }
                    if stored.is_some() {
                        continue;
                    }
                    let values = self.showdown.called(raise.to, line.responders, line.ranges);
                    let score =
                        kernels::gain(isa, values, &hands.by_face[face], best, &hands.prior);
                    if score > 0.0 {
                        kernels::keep_best_spread(isa, values, &hands.by_face[face], best);
                    }
                    if score > tuning::LEAST_RESPONSE_GAIN {
                        self.candidates.push(Candidate::new(index, raise.to, RESPONSE, score));
                    }
                }
            },
        );
    }

    /// Makes candidates of the raises that promise the strategy most over its `best` stored action.
    /// `weights` is room for one row.
    #[inline(never)]
    fn find_strategy_raises(
        &mut self,
        index: u32,
        after: Option<StateId>,
        line: Line,
        best: &[Block],
        weights: &mut [Block],
    ) {
        let Showdown { isa, graph, payoffs, player, .. } = self.showdown;
        let node = self.branch.nodes[index as usize];
        let edges = if after.is_some() { &[] } else { &self.branch.edges[node.edge_range()] };
        let (reach, by_face) = (line.ranges[STRATEGY][player].reach, &graph.hands[player].by_face);
        let (first, mut tried) = (self.candidates.len(), [0; MAX_FACES]);
        isa.enter(
            #[inline(always)]
            || {
                let total = kernels::sum(isa, reach);
                if total == 0.0 {
                    return;
                }
                // A hand may stay away from here just because its raise is missing.
                let prior = &graph.hands[player].prior;
                weights.copy_from_slice(reach);
                kernels::add_scaled(isa, weights, prior, tuning::ABSENT_WEIGHT * total);
                let state = after.unwrap_or(node.state);
                let skipped = if state == ROOT { self.quiet_openings } else { 0 };
                let raises = &graph.state(state).raises[skipped..];
                for (place, raise) in raises.iter().enumerate() {
                    let bid = graph.state(raise.to);
                    let may_want_to_lose = !payoffs.is_monotone && place + 1 == raises.len();
                    if tried[bid.face] == tuning::RAISES_TRIED_A_FACE && !may_want_to_lose {
                        continue;
                    }
                    tried[bid.face] += usize::from(bid.odds < 0.5);
                    if edges.iter().any(|edge| edge.to == raise.to && edge.has_row[STRATEGY]) {
                        continue;
                    }
                    let values = self.showdown.guessed(raise.to, line.responders, line.ranges);
                    let mut gain = kernels::gain(isa, values, &by_face[bid.face], best, weights);
                    // A guess can be wrong, so every raise that gains if called gets its turn.
                    let called = self.showdown.called(raise.to, line.responders, line.ranges);
                    gain += tuning::CALLED_WEIGHT
                        * kernels::gain(isa, called, &by_face[bid.face], best, weights);
                    if gain > 0.0 {
                        let key = after.map_or(node.key, |after| key_after(node.key, after));
                        let failures = self.branch.times_dropped(key_after(key, raise.to)) as i32;
                        gain *= tuning::DROPPED_DISCOUNT.powi(failures);
                        let plain = Candidate::new(index, raise.to, STRATEGY, gain);
                        self.candidates.push(Candidate {
                            after,
                            score: gain * bid.priority,
                            ..plain
                        });
                    }
                }
            },
        );
        // Raises at one node compete for the same hands, so each gains less once another is there.
        self.candidates[first..].sort_by(|a, b| b.score.total_cmp(&a.score));
        self.candidates.truncate(first + tuning::RAISES_ADDED_A_NODE);
        for (rank, candidate) in self.candidates[first..].iter_mut().enumerate() {
            candidate.score *= tuning::RIVAL_DISCOUNT.powi(rank as i32);
            candidate.is_first = rank == 0;
        }
    }
}
