//! Finds the actions that the strategy and the response lack.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::graph::{Graph, Kind, Place, StateId};
use super::tables::BARRED;
use super::tree::{Branch, Edge, Tree};
use crate::Budget;
use crate::game::public::Step;
use crate::limits::Pace;
use crate::solve::cfr::bidding::graph::MAX_FACES;
use crate::solve::cfr::bidding::kernels;
use crate::solve::cfr::bidding::showdown::Range;
use crate::solve::cfr::bidding::tree::{RESPONSE, STRATEGY};
use crate::solve::cfr::public::simd::kernels::dot;
use crate::solve::cfr::public::simd::vector::{Block, Isa, ZERO};
use crate::solve::tuning::bidding::{
    ABSENT_WEIGHT, CALLED_WEIGHT, RAISES_TRIED_A_FACE, RIVAL_DISCOUNT,
};
use crate::solve::tuning::redeals as tuning;

/// About the nanoseconds that the search of one node takes.
const NODE_WORK: usize = 5000;

#[derive(Clone, Copy)]
pub struct Candidate {
    pub branch: u32,
    pub node: u32,
    /// The action at `node` after which it belongs, if that has no node yet.
    pub after: Option<Step>,
    /// The index of the move, and of the raise that should follow a redeal of the strategy.
    pub taken: u32,
    pub then: Option<u32>,
    /// A guess at its gain, weighed against the size of what it opens.
    pub score: f32,
}

#[derive(Default)]
pub struct Findings<'a> {
    /// The branch that is being walked.
    pub branch: u32,
    /// Those of the strategy, and of the response.
    pub candidates: [Vec<Candidate>; 2],
    /// A candidate of the strategy must gain more than this.
    least_gain: f32,
    /// Its redeals need this share of the greatest priority at their node.
    least_priority: f32,
    branch_at: FxHashMap<StateId, usize>,
    quiet_openings: usize,
    /// Absent once the budget has ended.
    pace: Option<Pace<'a>>,
}

/// A turn at which actions may be missing.
#[derive(Clone, Copy)]
pub struct Site<'a> {
    pub node: u32,
    /// The action at `node` after which the turn comes, if it has no node yet.
    pub after: Option<Step>,
    /// That of `node`.
    pub place: Place,
    /// What is stored for the turn.
    pub edges: &'a [Edge],
    /// The reach of the player who does not move.
    pub other: &'a Range<'a>,
}

/// How much more than `best` the `legal` hands get by `value`, weighted by `reach`.
#[inline(always)]
fn gain<I: Isa>(isa: I, value: f32, legal: &[Block], best: &[Block], reach: &[Block]) -> f32 {
    let mut sum = ZERO;
    for ((&legal, &best), &reach) in legal.iter().zip(best).zip(reach) {
        let excess = isa.max(isa.sub(isa.splat(value).1, best), ZERO);
        sum = isa.mul_add(isa.mul(excess, legal), reach, sum);
    }
    isa.total(sum)
}

fn has(edges: &[Edge], action: Step) -> bool {
    edges.iter().any(|edge| edge.action == action)
}

impl<'a> Findings<'a> {
    pub fn new(tree: &Tree, least_gain: f32, is_patient: bool, budget: &'a Budget) -> Self {
        let states = tree.branches.iter().map(|branch| branch.nodes[0].place.state);
        let (branch_at, quiet_openings) = (states.zip(0..).collect(), tree.quiet_openings);
        let least_priority = if is_patient { 0.0 } else { tuning::LEAST_PRIORITY };
        Self {
            least_gain,
            least_priority,
            branch_at,
            quiet_openings,
            pace: Some(budget.pace()),
            ..Self::default()
        }
    }

    /// Counts the work of one node. Returns whether the review may go on.
    fn goes_on(&mut self) -> bool {
        self.pace.take_if(|pace| pace.spend(NODE_WORK).is_err());
        self.pace.is_some()
    }

    fn add(&mut self, play: usize, site: Site, taken: usize, then: Option<usize>, score: f32) {
        let (Site { node, after, .. }, then) = (site, then.map(|then| then as u32));
        let taken = taken as u32;
        self.candidates[play].push(Candidate {
            branch: self.branch,
            node,
            after,
            taken,
            then,
            score,
        });
    }

    /// Raises the response's `best` by the actions that are not stored, after which the strategy
    /// calls. Those that gain become candidates.
    #[inline(never)]
    pub fn of_response<I: Isa>(
        &mut self,
        isa: I,
        graph: &mut Graph,
        site @ Site { place, edges, other, .. }: Site,
        best: &mut [Block],
        spare: &mut [Block],
    ) {
        if !self.goes_on() {
            return;
        }
        isa.enter(
            #[inline(always)]
            || {
                let reach = kernels::sum(isa, other.reach);
                let least = (tuning::LEAST_RESPONSE_GAIN * reach).max(1e-9);
                let skipped = graph.quiet(place.state, self.quiet_openings).len();
                let mut found = |index: usize, gain: f32| {
                    if gain > least {
                        self.add(RESPONSE, site, index, None, gain);
                    }
                };
                try_raises::<I, true>(isa, graph, (place, skipped), edges, other, best, &mut found);
                let (stored, spare) = spare.split_at_mut(best.len());
                stored.copy_from_slice(best);
                let mut tried = SmallVec::<[(usize, f32); 32]>::new();
                for index in graph.state(place.state).moves(Kind::Redeal) {
                    if has(edges, graph.moves[index].action) {
                        continue;
                    }
                    let after = graph.after(place.state, index);
                    let after = graph.state(after).place;
                    let prior = graph.tables.prior(after.hands[RESPONSE]);
                    let redealt = &mut spare[..prior.len()];
                    redealt.fill(isa.splat(BARRED).1);
                    try_raises::<I, false>(isa, graph, (after, 0), &[], other, redealt, &mut found);
                    let value = dot(isa, redealt, prior);
                    let legal = &graph.tables.redeals[graph.moves[index].index as usize].legal;
                    for (best, &legal) in best.iter_mut().zip(legal) {
                        *best = isa.if_positive(legal, isa.max(*best, isa.splat(value).1), *best);
                    }
                    tried.push((index, value));
                }
                // Redeals that are nearly the best would be the best as soon as those are answered.
                let margin = isa.splat(tuning::NEARLY_BEST * reach).1;
                for (stored, &best) in stored.iter_mut().zip(&*best) {
                    *stored = isa.max(*stored, isa.sub(best, margin));
                }
                let prior = graph.tables.prior(place.hands[RESPONSE]);
                for (index, value) in tried {
                    let legal = &graph.tables.redeals[graph.moves[index].index as usize].legal;
                    found(index, gain(isa, value, legal, stored, prior));
                }
            },
        );
    }

    /// Makes candidates of the actions that promise the strategy most over its `best` stored one,
    /// where it comes with the reach `own`.
    #[inline(never)]
    pub fn of_strategy<I: Isa>(
        &mut self,
        isa: I,
        (graph, branches): (&mut Graph, &[Branch]),
        site: Site,
        own: &[Block],
        best: &[Block],
        spare: &mut [Block],
    ) {
        if !self.goes_on() {
            return;
        }
        let first = self.candidates[STRATEGY].len();
        isa.enter(
            #[inline(always)]
            || {
                let total = kernels::sum(isa, own);
                if total * kernels::sum(isa, site.other.reach) - dot(isa, best, own)
                    <= self.least_gain
                {
                    return;
                }
                let state = site.place.state;
                let taken = site.after.and_then(|action| graph.find(state, action));
                let state = taken.map_or(state, |taken| graph.after(state, taken));
                let site = Site { place: graph.state(state).place, ..site };
                // A hand may stay away from here just because its action is missing.
                let (weights, spare) = spare.split_at_mut(own.len());
                weights.copy_from_slice(own);
                let prior = graph.tables.prior(site.place.hands[STRATEGY]);
                kernels::add_scaled(isa, weights, prior, ABSENT_WEIGHT * total);
                self.add_raises(isa, graph, site, [best, weights]);
                self.add_redeals(isa, (graph, branches), site, [best, weights], spare);
            },
        );
        // Actions at one node compete for the same hands, so each gains less once another is there.
        let all = &mut self.candidates[STRATEGY];
        all[first..].sort_by(|a, b| b.score.total_cmp(&a.score));
        all.truncate(first + tuning::ADDED_A_NODE);
        for (rank, candidate) in all[first..].iter_mut().enumerate() {
            candidate.score *= RIVAL_DISCOUNT.powi(rank as i32);
        }
    }

    #[inline(always)]
    fn add_raises<I: Isa>(
        &mut self,
        isa: I,
        graph: &Graph,
        site: Site,
        [best, weights]: [&[Block]; 2],
    ) {
        for index in promising_raises(graph, site.place.state) {
            let raise = graph.moves[index];
            if has(site.edges, raise.action) {
                continue;
            }
            let (guess, groups) = graph.tables.guessed(isa, raise.index, site.other);
            let (called, _) = graph.tables.called(isa, raise.index, STRATEGY, site.other);
            let gain = kernels::gain(isa, guess, groups, best, weights)
                + CALLED_WEIGHT * kernels::gain(isa, called, groups, best, weights);
            if gain > self.least_gain {
                self.add(
                    STRATEGY,
                    site,
                    index,
                    None,
                    gain * cheapness(graph, index, site.place.hands),
                );
            }
        }
    }

    #[inline(always)]
    fn add_redeals<I: Isa>(
        &mut self,
        isa: I,
        (graph, branches): (&mut Graph, &[Branch]),
        site: Site,
        [best, weights]: [&[Block]; 2],
        spare: &mut [Block],
    ) {
        let redeals = graph.state(site.place.state).moves(Kind::Redeal);
        let most = graph.priorities[redeals.clone()].iter().fold(0.0, |a, &b| b.max(a));
        for index in redeals {
            let redeal = graph.moves[index];
            if graph.priorities[index] < self.least_priority * most
                || has(site.edges, redeal.action)
            {
                continue;
            }
            let to = graph.after(site.place.state, index);
            let (mut value, then) = guess_redeal(isa, graph, to, site.other, spare);
            let mut factor = cheapness(graph, then, graph.state(to).place.hands);
            if let Some(&known) = self.branch_at.get(&to) {
                let found = -dot(isa, &branches[known].values, site.other.reach);
                value += tuning::KNOWN_WEIGHT * (found - value);
                factor *= tuning::KNOWN_BONUS;
            }
            let legal = &graph.tables.redeals[redeal.index as usize].legal;
            let gain = gain(isa, value, legal, best, weights);
            if gain > self.least_gain {
                self.add(STRATEGY, site, index, Some(then), gain * factor);
            }
        }
    }
}

/// Less for a raise that opens more lines, or lines with more hands.
fn cheapness(graph: &Graph, raise: usize, hands: [u8; 2]) -> f32 {
    let [own, others] = hands.map(|set| graph.tables.hands[usize::from(set)].count as f32);
    graph.priorities[raise].powf(tuning::PRIORITY_EXPONENT)
        * (own * others).powf(-tuning::HANDS_EXPONENT)
}

/// The raises of the strategy up to the first few doubtful ones on each face.
#[inline(always)]
fn promising_raises<'a>(graph: &'a Graph, state: StateId) -> impl Iterator<Item = usize> + 'a {
    let mut doubtful = [0; MAX_FACES];
    graph.state(state).moves(Kind::Raise).filter(move |&index| {
        let raise = graph.moves[index];
        let before = doubtful[usize::from(raise.face)];
        doubtful[usize::from(raise.face)] +=
            usize::from(graph.tables.claim(raise.index).odds < 0.5);
        before < RAISES_TRIED_A_FACE
    })
}

/// A guess at the strategy's value in the `state` after its redeal, and its most promising raise.
#[inline(always)]
fn guess_redeal<I: Isa>(
    isa: I,
    graph: &Graph,
    state: StateId,
    other: &Range,
    spare: &mut [Block],
) -> (f32, usize) {
    let prior = graph.tables.prior(graph.state(state).place.hands[STRATEGY]);
    let (best, spare) = spare.split_at_mut(prior.len());
    best.fill(isa.splat(BARRED).1);
    let mut then = (f32::MIN, graph.state(state).moves(Kind::Call).start);
    for index in promising_raises(graph, state) {
        let (guess, groups) = graph.tables.guessed(isa, graph.moves[index].index, other);
        kernels::spread(isa, guess, groups, &mut spare[..prior.len()]);
        kernels::keep_best_spread(isa, guess, groups, best);
        // Of bids that seem to break even, a higher one leaves fewer answers.
        let mean = dot(isa, spare, prior);
        if mean >= then.0 {
            then = (mean, index);
        }
    }
    (dot(isa, best, prior), then.1)
}

/// Raises the response's `best` by the raises that `edges` lack, and if it `REPORTS`, tells `found`
/// the gain of each.
#[inline(always)]
fn try_raises<I: Isa, const REPORTS: bool>(
    isa: I,
    graph: &Graph,
    (place, skipped): (Place, usize),
    edges: &[Edge],
    other: &Range,
    best: &mut [Block],
    found: &mut impl FnMut(usize, f32),
) {
    let (state, prior) = (graph.state(place.state), graph.tables.prior(place.hands[RESPONSE]));
    let mut open_faces = state.faces;
    for index in state.moves(Kind::Raise).skip(skipped) {
        let raise = graph.moves[index];
        if open_faces == 0 {
            break;
        } else if open_faces & 1 << raise.face == 0 {
            continue;
        }
        let stored = edges.iter().find(|edge| edge.action == raise.action);
        if state.is_monotone && stored.is_none_or(|edge| edge.child == 0) {
            open_faces &= !(1 << raise.face);
        }
        if stored.is_none() {
            let (values, groups) = graph.tables.called(isa, raise.index, RESPONSE, other);
            if REPORTS {
                found(index, kernels::gain(isa, values, groups, best, prior));
            }
            kernels::keep_best_spread(isa, values, groups, best);
        }
    }
}
