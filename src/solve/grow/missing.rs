//! Finds the actions that the strategies and the responses lack.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::graph::{ROOT, StateId};
use super::line::Line;
use super::outside::{Outside, called, guess, lowest_raises, promising_raises};
use super::showdown::Showdown;
use super::support::Played;
use super::tree::{Branch, Edge, Key, RESPONSE, STRATEGY, Target, key_after};
use super::tuning;
use crate::game::public::Step;
use crate::solve::simd::rows;
use crate::solve::simd::vector::{Block, Isa, ZERO};

/// A weight below this is rounding, or the least that every average has.
const LEAST_PLAYED: f32 = 1e-7;

/// An action that one kind of play lacks.
#[derive(Clone, Copy)]
pub struct Candidate {
    pub branch: u32,
    pub node: u32,
    /// The action at `node` after which it belongs, if that has no node yet.
    pub after: Option<Step>,
    pub action: Step,
    /// The raise that should follow it, if the player then moves again.
    pub then: Option<Step>,
    pub play: usize,
    /// A guess at what it gains. It is less for one that has been dropped before.
    pub gain: f32,
    /// The gain, weighed against the lines that it opens and against its rivals at the node.
    pub score: f32,
    /// Whether it has the best score of its node.
    pub is_first: bool,
}

/// What makes an action a candidate.
#[derive(Clone, Copy)]
pub struct Terms<'a> {
    /// The least gain for a strategy, and for a response the least share of the others' reach.
    pub least_gain: [f32; 2],
    /// A strategy's redeal needs this share of the greatest priority among them.
    pub least_priority: f32,
    /// Whether the actions that a response has played are wanted too.
    pub lists_played: bool,
    /// The shared branch of each state that has one.
    pub shared: &'a FxHashMap<StateId, usize>,
    /// The tree's list of dropped edges.
    pub dropped: &'a [Key],
}

impl Terms<'_> {
    fn times_dropped(&self, key: Key) -> usize {
        let later = &self.dropped[self.dropped.partition_point(|&other| other < key)..];
        later.iter().take_while(|&&other| other == key).count()
    }
}

/// What the review of one walk finds.
#[derive(Clone, Default)]
pub struct Found {
    pub candidates: Vec<Candidate>,
    pub played: Vec<Played>,
}

impl Found {
    pub fn append(&mut self, other: Self) {
        self.candidates.extend(other.candidates);
        self.played.extend(other.played);
    }
}

#[derive(Default)]
pub struct Search<'a> {
    /// `None` in a walk that wants values alone.
    pub terms: Option<Terms<'a>>,
    pub outside: Outside<'a>,
    /// The branch that is being walked.
    pub branch: u32,
    pub found: Found,
}

/// A turn at which actions may be missing.
#[derive(Clone, Copy)]
pub struct Site<'a> {
    pub branch: &'a Branch,
    pub node: u32,
    /// The action at `node` after which the turn comes, if it has no node yet.
    pub after: Option<Step>,
}

/// The chance that the others come along `line`, if all keep to one kind of play.
#[inline(always)]
fn mass<I: Isa>(showdown: &Showdown<I>, line: &Line) -> f32 {
    let mut mass = line.chance;
    for other in showdown.others() {
        mass *= rows::sum(showdown.isa, line.ranges.of(other).by_play[0].reach);
    }
    mass
}

impl Search<'_> {
    fn candidate(&self, site: Site, action: Step, play: usize, gain: f32) -> Candidate {
        let (branch, Site { node, after, .. }) = (self.branch, site);
        Candidate {
            branch,
            node,
            after,
            action,
            then: None,
            play,
            gain,
            score: gain,
            is_first: false,
        }
    }

    /// Notes the actions in a response's average, at a node that the opponent reaches with `mass`.
    #[inline(always)]
    fn list_played<I: Isa>(&mut self, isa: I, site: Site, blocks: usize, mass: f32) {
        let node = &site.branch.nodes[site.node as usize];
        let averages = &site.branch.averages[RESPONSE][node.block_range(RESPONSE, blocks)];
        let edges = site.branch.edges_of(node).iter().filter(|edge| edge.has_row[RESPONSE]);
        let (key, node_weight) = (node.key, rows::sum(isa, averages));
        for (&Edge { action, .. }, row) in edges.zip(averages.chunks_exact(blocks)) {
            let weight = mass * rows::sum(isa, row);
            if weight > LEAST_PLAYED {
                self.found.played.push(Played { key, action, weight, node_weight });
            }
        }
    }

    /// Raises a response's `best` by the actions that are not stored. Those that gain become
    /// candidates.
    #[inline(never)]
    pub fn of_response<I: Isa>(
        &mut self,
        showdown: &Showdown<I>,
        site: Site,
        line: &Line,
        best: &mut [Block],
    ) {
        let Some(terms) = self.terms.filter(|_| self.outside.goes_on(best.len())) else { return };
        let (isa, graph, node) =
            (showdown.isa, showdown.setting.graph, &site.branch.nodes[site.node as usize]);
        let (state, edges) = (&graph.states[node.state], site.branch.edges_of(node));
        let prior = &graph.hands_of(state, showdown.player).prior;
        let stored = |action: Step| {
            edges.iter().find(|edge| edge.action == action && edge.has_row[RESPONSE])
        };
        let is_answered =
            |action| stored(action).map(|edge: &Edge| !matches!(edge.target, Target::Ending(_)));
        let mut values = self.outside.row(best.len(), ZERO);
        isa.enter(
            #[inline(always)]
            || {
                let mass = mass(showdown, line);
                if terms.lists_played {
                    self.list_played(isa, site, best.len(), mass);
                }
                let least = (terms.least_gain[RESPONSE] * mass).max(1e-9);
                for raise in lowest_raises(showdown, node.state, node.quiet, is_answered) {
                    called(showdown, state, raise, line, &mut values);
                    let gain = rows::gain(isa, &values, best, prior);
                    rows::keep_best(isa, &values, best);
                    self.found.candidates.extend(
                        (gain > least).then(|| self.candidate(site, raise, RESPONSE, gain)),
                    );
                }
                let (mut redeals, mut before) = (SmallVec::<[(Step, f32); 8]>::new(), Vec::new());
                for action in state.others().filter(|&action| stored(action).is_none()) {
                    self.outside.action(showdown, (node.state, action), line, &mut values);
                    if graph.move_of(state, action).redeal.is_some() {
                        if redeals.is_empty() {
                            before = best.to_vec();
                        }
                        redeals.push((action, rows::greatest(isa, &values)));
                    } else {
                        let gain = rows::gain(isa, &values, best, prior);
                        self.found.candidates.extend(
                            (gain > least).then(|| self.candidate(site, action, RESPONSE, gain)),
                        );
                    }
                    rows::keep_best(isa, &values, best);
                }
                // Redeals that are nearly the best would be the best as soon as those are answered.
                for (before, &best) in before.iter_mut().zip(&*best) {
                    *before =
                        isa.max(*before, isa.sub(best, isa.splat(tuning::NEARLY_BEST * mass)));
                }
                for (action, value) in redeals {
                    values.fill(isa.splat(value));
                    if let Some(mask) = graph.move_of(state, action).mask {
                        rows::bar(isa, &mut values, &graph.masks[mask]);
                    }
                    let gain = rows::gain(isa, &values, &before, prior);
                    self.found.candidates.extend(
                        (gain > least).then(|| self.candidate(site, action, RESPONSE, gain)),
                    );
                }
            },
        );
        self.outside.recycle(values);
    }

    /// [`of_strategy`](Self::of_strategy) after an edge that has no node, if the player calls there.
    #[inline(never)]
    pub fn of_strategy_after<I: Isa>(
        &mut self,
        showdown: &Showdown<I>,
        (site, branches): (Site, &[Branch]),
        line: &Line,
    ) {
        let (graph, node) = (showdown.setting.graph, &site.branch.nodes[site.node as usize]);
        let taken = site.after.map(|action| graph.move_of(&graph.states[node.state], action));
        let calls = taken.filter(|taken| taken.caller == Some(showdown.player as u8));
        let Some(ending) = calls.and_then(|taken| taken.ending) else { return };
        let mut best = self.outside.row(line.own.len(), ZERO);
        showdown.isa.enter(
            #[inline(always)]
            || showdown.ending::<false, false>(ending, line, &mut best),
        );
        self.of_strategy(showdown, (site, branches), line, &best);
        self.outside.recycle(best);
    }

    /// Makes candidates of the actions that promise the strategy most over its `best` stored one.
    #[inline(never)]
    pub fn of_strategy<I: Isa>(
        &mut self,
        showdown: &Showdown<I>,
        (site, branches): (Site, &[Branch]),
        line: &Line,
        best: &[Block],
    ) {
        let Some(terms) = self.terms.filter(|_| self.outside.goes_on(best.len())) else { return };
        let (isa, setting, node) =
            (showdown.isa, showdown.setting, &site.branch.nodes[site.node as usize]);
        let (graph, first) = (setting.graph, self.found.candidates.len());
        let [mut weights, mut values] = [(); 2].map(|()| self.outside.row(best.len(), ZERO));
        isa.enter(
            #[inline(always)]
            || {
                let total = rows::sum(isa, line.own);
                if total == 0.0 {
                    return;
                }
                // In a duel no hand wins more than the opponent's reach.
                let most = if setting.is_duel() { Some(mass(showdown, line)) } else { None };
                if let Some(most) = most
                    && total * most - rows::dot(isa, best, line.own) < terms.least_gain[STRATEGY]
                {
                    return;
                }
                let (id, key, edges, quiet) = match site.after {
                    Some(after) => {
                        (setting.after(node.state, after), key_after(node.key, after), &[][..], 0)
                    }
                    None => (node.state, node.key, site.branch.edges_of(node), node.quiet),
                };
                let state = &graph.states[id];
                let is_missing = |&action: &Step| {
                    !edges.iter().any(|edge| edge.action == action && edge.has_row[STRATEGY])
                };
                // A hand may stay away from here just because its action is missing.
                weights.copy_from_slice(line.own);
                let prior = &graph.hands_of(state, showdown.player).prior;
                rows::add_scaled(isa, &mut weights, prior, tuning::ABSENT_WEIGHT * total);
                let add = |this: &mut Self, action: Step, then, gain: f32, cheapness: f32| {
                    let failures = || terms.times_dropped(key_after(key, action)) as i32;
                    if gain > terms.least_gain[STRATEGY] {
                        let gain = gain * tuning::DROPPED_DISCOUNT.powi(failures());
                        let plain = this.candidate(site, action, STRATEGY, gain);
                        this.found.candidates.push(Candidate {
                            then,
                            score: gain * cheapness,
                            ..plain
                        });
                    }
                };
                for raise in promising_raises(showdown, id, quiet).filter(is_missing) {
                    guess(showdown, state, raise, line, &mut values);
                    let guessed = rows::gain(isa, &values, best, &weights);
                    // A guess can be wrong, so every raise that gains if called gets its turn.
                    called(showdown, state, raise, line, &mut values);
                    let gain =
                        guessed + tuning::CALLED_WEIGHT * rows::gain(isa, &values, best, &weights);
                    if gain > 0.0 {
                        add(self, raise, None, gain, cheapness(showdown, id, raise));
                    }
                }
                let redeal_priority = |action| {
                    let taken = graph.move_of(state, action);
                    taken.redeal.map(|_| taken.weight)
                };
                let least = terms.least_priority
                    * state.others().filter_map(redeal_priority).fold(0.0, f32::max);
                for action in state.others().filter(is_missing) {
                    let taken = graph.move_of(state, action);
                    let is_barred =
                        taken.ends_play() && node.is_shared_answer && site.after.is_none();
                    if is_barred
                        || redeal_priority(action).is_some_and(|own| own < least)
                        || (site.after.is_some() && action == state.default)
                    {
                        continue;
                    }
                    // Reading the state after a redeal is dear, so it must be able to gain enough.
                    if let Some((mask, most)) = taken.mask.zip(most) {
                        values.fill(isa.splat(most));
                        rows::bar(isa, &mut values, &graph.masks[mask]);
                        if rows::gain(isa, &values, best, &weights) <= terms.least_gain[STRATEGY] {
                            continue;
                        }
                    }
                    let then = self.outside.action(showdown, (id, action), line, &mut values);
                    let next = taken
                        .redeal
                        .filter(|_| !taken.ends_play())
                        .map(|_| setting.after(id, action));
                    let mut factor = match next.zip(then) {
                        Some((next, then)) => cheapness(showdown, next, then),
                        None => cheapness(showdown, id, action),
                    };
                    // A branch that exists costs one row, and its value is better than a guess.
                    if let Some(known) =
                        next.and_then(|next| branches.get(*terms.shared.get(&next)?))
                    {
                        let found = -line.chance
                            * rows::dot(isa, &known.shared.values, line.ranges.by_play[0].reach);
                        for value in &mut values {
                            *value = isa.mul(isa.add(*value, isa.splat(found)), isa.splat(0.5));
                        }
                        factor *= tuning::SHARED_BONUS;
                    }
                    add(self, action, then, rows::gain(isa, &values, best, &weights), factor);
                }
            },
        );
        self.outside.recycle(weights);
        self.outside.recycle(values);
        // Actions at one node compete for the same hands, so each gains less once another is there.
        self.found.candidates[first..].sort_by(|a, b| b.score.total_cmp(&a.score));
        let most =
            if terms.shared.is_empty() { tuning::ADDED_A_NODE } else { 2 * tuning::ADDED_A_NODE };
        self.found.candidates.truncate(first + most);
        for (rank, candidate) in self.found.candidates[first..].iter_mut().enumerate() {
            candidate.score *= tuning::RIVAL_DISCOUNT.powi(rank as i32);
            candidate.is_first = rank == 0;
        }
    }
}

/// Less for an action that opens more lines, or lines with more hands.
fn cheapness<I: Isa>(showdown: &Showdown<I>, id: StateId, action: Step) -> f32 {
    let graph = showdown.setting.graph;
    let (root, state) = (&graph.states[ROOT], &graph.states[id]);
    let plain = graph.move_of(state, action).weight.powf(tuning::PRIORITY_EXPONENT);
    if root.hands == state.hands {
        return plain;
    }
    let share = |player| {
        graph.hands_of(state, player).count as f32 / graph.hands_of(root, player).count as f32
    };
    plain * (0..graph.players()).map(share).product::<f32>().powf(-tuning::HANDS_EXPONENT)
}
