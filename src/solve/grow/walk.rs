//! The walk of a tree, for one player in one kind of play.

use super::crossing::Crossing;
use super::graph::{CHANCE, Move, SLOTS};
use super::line::{Line, Range, Ranges};
use super::locked::Locked;
use super::missing::{Search, Site};
use super::showdown::Showdown;
use super::split::restore_defaults;
use super::tree::{
    Branch, Edge, Node, RESPONSE, Responders, STRATEGY, Target, plays, responders_after,
};
use super::tuning;
use crate::solve::simd::rows::{self, BARRED, take};
use crate::solve::simd::squared;
use crate::solve::simd::vector::{Block, Isa, ZERO, floats, floats_mut};

/// One update of a player's regrets against the others' present play.
#[derive(Clone, Copy, Default)]
pub struct Update {
    pub discount: f32,
    /// Those of the others' play in their averages, one for each kind.
    pub weights: [f32; 2],
    /// Whether a response leaves out the lines that it does not play.
    pub skips: bool,
    /// The iterations that a visit of such a line stands for.
    pub stride: f32,
}

/// A walk either makes an [`Update`], or is a *review*: it values the player's average against the
/// others' averages, and finds the actions that it lacks. In place of a response's average, a review
/// takes the best response in the whole game.
///
/// In a `DUEL` there is one opponent with one kind of play, which the compiler can then assume.
pub struct Walk<'a, 'b, I, const DUEL: bool, const REVIEW: bool> {
    pub showdown: Showdown<'a, I>,
    pub update: Update,
    /// How many iterations this visit of a line stands for.
    pub stride: f32,
    pub search: Search<'a>,
    /// The one that is being walked. It has been taken out of `branches`.
    pub branch: Branch,
    pub branches: &'b mut [Branch],
    pub crossing: Crossing,
}

impl<I: Isa, const DUEL: bool, const REVIEW: bool> Walk<'_, '_, I, DUEL, REVIEW> {
    /// Walks the branch with this index, and puts it back.
    #[inline(never)]
    pub fn enter(&mut self, index: usize, line: &Line, out: &mut [Block], scratch: &mut [Block]) {
        let before = std::mem::replace(&mut self.search.branch, index as u32);
        std::mem::swap(&mut self.branch, &mut self.branches[index]);
        self.visit(0, line, out, scratch);
        std::mem::swap(&mut self.branch, &mut self.branches[index]);
        self.search.branch = before;
    }

    /// Adds to `out` the counterfactual value of each of the player's hands.
    #[inline(always)]
    pub fn visit(&mut self, index: u32, line: &Line, out: &mut [Block], scratch: &mut [Block]) {
        let isa = self.showdown.isa;
        match self.branch.nodes[index as usize].mover {
            CHANCE => self.chances_turn(index, line, out, scratch),
            mover if usize::from(mover) == self.showdown.player => isa.enter(
                #[inline(always)]
                move || self.own_turn(index, line, out, scratch),
            ),
            _ => isa.enter(
                #[inline(always)]
                move || self.others_turn(index, line, out, scratch),
            ),
        }
    }

    #[inline(always)]
    fn move_of(&self, node: &Node, edge: &Edge) -> Move {
        let graph = self.showdown.setting.graph;
        *graph.move_of(&graph.states[node.state], edge.action)
    }

    #[inline(never)]
    fn chances_turn(&mut self, index: u32, line: &Line, out: &mut [Block], scratch: &mut [Block]) {
        let node = self.branch.nodes[index as usize];
        for edge in node.edge_range() {
            let edge = self.branch.edges[edge];
            let line = &Line { chance: line.chance * self.move_of(&node, &edge).weight, ..*line };
            self.showdown.isa.enter(
                #[inline(always)]
                || self.follow::<true>(index, &edge, line, out, scratch),
            );
        }
    }

    /// Prepares [`narrow`](Self::narrow) for the rows of `node`.
    #[inline(always)]
    fn divide(&self, node: &Node, play: usize, reach: &[Block], out: &mut [Block]) {
        let (isa, all) = (self.showdown.isa, node.block_range(play, out.len()));
        if REVIEW {
            rows::reach_per_weight::<I, false>(isa, &self.branch.averages[play][all], reach, out);
        } else {
            rows::reach_per_weight::<I, true>(isa, &self.branch.regrets[play][all], reach, out);
        }
    }

    /// Writes the mover's reach after the row that begins at `first`. Returns whether any is left.
    #[inline(always)]
    fn narrow(&mut self, play: usize, first: usize, parts: &[Block], out: &mut [Block]) -> bool {
        let weight = (!REVIEW).then_some(self.stride * self.update.weights[play]);
        let stored = (&self.branch.regrets[play][..], &mut self.branch.averages[play][..]);
        rows::narrow(self.showdown.isa, stored, first, parts, weight, out)
    }

    #[inline(always)]
    fn others_turn(
        &mut self,
        index: u32,
        line: &Line,
        out: &mut [Block],
        mut scratch: &mut [Block],
    ) {
        // A copy of the node would be indexed on the stack, which stalls the processor.
        let node = &self.branch.nodes[index as usize];
        let (turn, edges) = (node.mover, node.edge_range());
        let (mover, their_play) = (usize::from(turn), 1 - self.showdown.play);
        let before = if DUEL { line.ranges } else { line.ranges.of(mover) };
        let kinds = if DUEL { [true, false] } else { plays(line.responders, turn) };
        // A duel uses the first of each pair below, whatever the opponent's kind of play.
        let play_of = |kind: usize| if DUEL { their_play } else { kind };
        let blocks = before.by_play[usize::from(!kinds[0])].reach.len();
        let mut pair = |blocks| {
            [take(&mut scratch, blocks), take(&mut scratch, if DUEL { 0 } else { blocks })]
        };
        let (parts, reach, [first_sums, second_sums]) = (pair(blocks), pair(blocks), pair(SLOTS));
        let mut first = [0, 1].map(|kind| node.first_block[play_of(kind)] as usize);
        for kind in 0..2 {
            if kinds[kind] {
                self.divide(node, play_of(kind), before.by_play[kind].reach, parts[kind]);
            }
        }
        for at in edges {
            let (edge, mut taken) = (self.branch.edges[at], [false; 2]);
            for kind in 0..2 {
                if kinds[kind] && (DUEL || edge.has_row[kind]) {
                    taken[kind] = self.narrow(play_of(kind), first[kind], parts[kind], reach[kind]);
                    first[kind] += blocks;
                }
            }
            let responders = match DUEL {
                true => line.responders * Responders::from(taken[0]),
                false => responders_after(line.responders, turn, taken),
            };
            if responders == 0 && !edge.is_special {
                continue;
            }
            let by_play = [Range::new(reach[0], first_sums), Range::new(reach[1], second_sums)];
            let ranges = Ranges { player: mover, by_play, before: Some(line.ranges) };
            let line = &Line { ranges: &ranges, responders, ..*line };
            if edge.is_special {
                self.after_others_special((index, at), line, out, scratch);
            } else {
                self.follow::<true>(index, &edge, line, out, scratch);
            }
        }
    }

    /// Goes on from another player's edge that may redeal. `line` is the one after its row.
    #[inline(never)]
    fn after_others_special(
        &mut self,
        (index, at): (u32, usize),
        line: &Line,
        out: &mut [Block],
        mut scratch: &mut [Block],
    ) {
        let (isa, graph) = (self.showdown.isa, self.showdown.setting.graph);
        let (node, edge) = (self.branch.nodes[index as usize], self.branch.edges[at]);
        isa.enter(
            #[inline(always)]
            move || {
                let [first, second] = &line.ranges.by_play;
                let shares = [rows::sum(isa, first.reach), rows::sum(isa, second.reach)];
                if let Target::Shared(shared) = edge.target {
                    let all =
                        line.ranges.before.map_or(0.0, |all| rows::sum(isa, all.by_play[0].reach));
                    let values = &self.branches[shared as usize].shared.values;
                    rows::add_scaled(isa, out, values, line.chance * shares[0]);
                    let weight = shares[0] + tuning::UNPLAYED_WEIGHT * all;
                    return self.branch.edges[at].weight = line.chance * weight;
                } else if line.responders == 0 {
                    return;
                }
                let new = self.move_of(&node, &edge).redeal.map(|new| &graph.hands[new].prior);
                let [mut first_sums, mut second_sums] = [[ZERO; SLOTS]; 2];
                let (redealt, mut line) = (&mut None, *line);
                if let Some(prior) = new {
                    let reach = [take(&mut scratch, prior.len()), take(&mut scratch, prior.len())];
                    for kind in 0..if DUEL { 1 } else { 2 } {
                        reach[kind].fill(ZERO);
                        rows::add_scaled(isa, reach[kind], prior, shares[kind]);
                    }
                    let [first, second] = reach;
                    let by_play =
                        [Range::new(first, &mut first_sums), Range::new(second, &mut second_sums)];
                    line.ranges = redealt.insert(Ranges { by_play, ..*line.ranges });
                }
                self.follow::<true>(index, &edge, &line, out, scratch);
            },
        );
    }

    /// Adds the values after an edge of the node `index` to `out`, or writes them there.
    #[inline(always)]
    fn follow<const ADDS: bool>(
        &mut self,
        index: u32,
        edge: &Edge,
        line: &Line,
        out: &mut [Block],
        scratch: &mut [Block],
    ) {
        if let Target::Ending(ending) = edge.target {
            self.showdown.ending::<DUEL, ADDS>(ending, line, out);
            if REVIEW && self.showdown.play == STRATEGY {
                let site = Site { branch: &self.branch, node: index, after: Some(edge.action) };
                self.search.of_strategy_after(&self.showdown, (site, self.branches), line);
            }
            return;
        }
        if !ADDS {
            out.fill(ZERO);
        }
        match edge.target {
            // In a duel the turns mostly alternate, and one call then serves both.
            Target::Node(child)
                if DUEL
                    && !ADDS
                    && usize::from(self.branch.nodes[child as usize].mover)
                        == 1 - self.showdown.player =>
            {
                self.others_turn(child, line, out, scratch)
            }
            Target::Node(child) => self.visit(child, line, out, scratch),
            Target::Branch(branch) => self.cross(branch as usize, line, out, scratch),
            _ => {}
        }
    }

    /// The values of a branch are summed apart, so that they have the same bits on any thread.
    #[inline(never)]
    fn cross(&mut self, branch: usize, line: &Line, out: &mut [Block], scratch: &mut [Block]) {
        let (isa, (values, scratch)) = (self.showdown.isa, scratch.split_at_mut(out.len()));
        values.fill(ZERO);
        match &mut self.crossing {
            Crossing::Enter => self.enter(branch, line, values, scratch),
            Crossing::Note(notes) => {
                return notes.add((branch, out.len(), self.stride), line, self.showdown.others());
            }
            Crossing::Take(found, taken) => {
                values.copy_from_slice(&found[*taken..][..out.len()]);
                *taken += out.len();
            }
        }
        isa.enter(
            #[inline(always)]
            || rows::add_scaled(isa, out, values, 1.0),
        );
    }

    #[inline(always)]
    fn own_turn(&mut self, index: u32, line: &Line, out: &mut [Block], mut scratch: &mut [Block]) {
        let (isa, play) = (self.showdown.isa, self.showdown.play);
        let (node, blocks) = (&self.branch.nodes[index as usize], out.len());
        let (all, edges) = (node.block_range(play, blocks), node.edge_range());
        let values = take(&mut scratch, all.len());
        let needs_reach = REVIEW && play == STRATEGY;
        let spare = if REVIEW { blocks } else { 0 };
        let (parts, own) = (take(&mut scratch, spare), take(&mut scratch, spare));
        if needs_reach {
            self.divide(node, play, line.own, parts);
        }
        let (mut first, mut rest) = (all.start, &mut *values);
        for edge in edges {
            let edge = self.branch.edges[edge];
            if !DUEL && !edge.has_row[play] {
                continue;
            }
            let (row, values) = (first..first + blocks, take(&mut rest, blocks));
            let (stride, mut line) = (self.stride, line);
            let narrowed;
            first += blocks;
            if needs_reach {
                self.narrow(play, row.start, parts, own);
                narrowed = Line { own, ..*line };
                line = &narrowed;
            } else if !REVIEW
                && self.update.stride > 1.0
                && matches!(edge.target, Target::Node(_) | Target::Branch(_))
                && rows::sum(isa, &self.branch.regrets[play][row]) == 0.0
            {
                if self.update.skips {
                    values.fill(BARRED);
                    continue;
                }
                self.stride = self.update.stride;
            }
            if edge.is_special {
                self.after_own_special(index, &edge, line, values, scratch);
            } else {
                self.follow::<false>(index, &edge, line, values, scratch);
            }
            self.stride = stride;
        }
        if matches!(self.crossing, Crossing::Note(_)) {
            return;
        } else if let Some(lock) = self.branch.lock_of(index) {
            return self.decide_locked((index, lock), line, values, out);
        }
        self.decide(index, line, (values, parts), out);
    }

    /// Updates or reviews a turn of the player's own, from the `values` of its rows. `best` is a row
    /// to work in.
    #[inline(always)]
    fn decide(
        &mut self,
        index: u32,
        line: &Line,
        (values, best): (&mut [Block], &mut [Block]),
        out: &mut [Block],
    ) {
        let (isa, play) = (self.showdown.isa, self.showdown.play);
        let all = self.branch.nodes[index as usize].block_range(play, out.len());
        if !REVIEW {
            let (graph, Branch { nodes, edges, regrets, .. }) =
                (self.showdown.setting.graph, &mut self.branch);
            let (node, regrets) = (&nodes[index as usize], &mut regrets[play][all]);
            if node.is_split {
                restore_defaults::<true>(graph, (node, edges), play, values);
            }
            squared::update(isa, regrets, values, self.update.discount, out);
            if node.is_split {
                restore_defaults::<false>(graph, (node, edges), play, regrets);
            }
            return;
        }
        let site = Site { branch: &self.branch, node: index, after: None };
        rows::best_of(isa, values, best);
        if play == RESPONSE {
            self.search.of_response(&self.showdown, site, line, best);
            rows::add_scaled(isa, out, best, 1.0);
        } else {
            rows::add_mean(isa, &self.branch.averages[play][all], values, out);
            self.search.of_strategy(&self.showdown, (site, self.branches), line, best);
        }
    }

    /// The same at a node with a lock, whose hands get what its mix does.
    #[cold]
    fn decide_locked(
        &mut self,
        (index, lock): (u32, usize),
        line: &Line,
        values: &mut [Block],
        out: &mut [Block],
    ) {
        let (isa, play, node) =
            (self.showdown.isa, self.showdown.play, self.branch.nodes[index as usize]);
        let (lock, edges) =
            (self.showdown.setting.graph.locks.node(lock), self.branch.edges_of(&node).to_vec());
        let locked = Locked { lock, edges: &edges, play };
        locked.level(values);
        let (levelled, mut best) = (values[..out.len()].to_vec(), vec![ZERO; out.len()]);
        let mut own = best.clone();
        isa.enter(
            #[inline(always)]
            || self.decide(index, line, (values, &mut best), &mut own),
        );
        locked.set_regrets(&mut self.branch.regrets[play][node.block_range(play, out.len())]);
        lock.hands.keys().for_each(|&hand| floats_mut(&mut own)[hand] = floats(&levelled)[hand]);
        rows::add(isa, out, &own);
    }

    /// Writes the values after an edge of the player's own that has a mask or a redeal.
    #[inline(never)]
    fn after_own_special(
        &mut self,
        index: u32,
        edge: &Edge,
        line: &Line,
        values: &mut [Block],
        mut scratch: &mut [Block],
    ) {
        let (isa, graph) = (self.showdown.isa, self.showdown.setting.graph);
        let taken = self.move_of(&self.branch.nodes[index as usize], edge);
        isa.enter(
            #[inline(always)]
            move || {
                let new = taken.redeal.map(|new| &graph.hands[new].prior);
                if let Target::Shared(shared) = edge.target {
                    let other = line.ranges.by_play[0].reach;
                    let shared = &mut self.branches[shared as usize].shared;
                    if edge.weight > 0.0 {
                        shared.reach.resize(other.len(), ZERO);
                        rows::add_scaled(isa, &mut shared.reach, other, edge.weight);
                    }
                    values.fill(isa.splat(-line.chance * rows::dot(isa, &shared.values, other)));
                } else {
                    let blocks = new.map_or(values.len(), Vec::len);
                    let (after, own) = (take(&mut scratch, blocks), take(&mut scratch, blocks));
                    let mut line = *line;
                    if let Some(prior) = new.filter(|_| !line.own.is_empty()) {
                        own.fill(ZERO);
                        rows::add_scaled(isa, own, prior, rows::sum(isa, line.own));
                        line.own = own;
                    }
                    self.follow::<false>(index, edge, &line, after, scratch);
                    match new {
                        Some(prior) => values.fill(isa.splat(rows::dot(isa, after, prior))),
                        None => values.copy_from_slice(after),
                    }
                }
                if let Some(mask) = taken.mask {
                    rows::bar(isa, values, &graph.masks[mask]);
                }
            },
        );
    }
}
