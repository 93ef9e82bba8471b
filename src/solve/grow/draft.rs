//! Decides which edges a node has in the next epoch.

use std::ops::Range;

use smallvec::SmallVec;

use super::graph::{CHANCE, ROOT, State, StateId};
use super::missing::Candidate;
use super::setting::Setting;
use super::tree::{Branch, Edge, Key, Node, RESPONSE, Responders, STRATEGY, Target, plays};
use crate::game::public::Step;
use crate::solve::simd::rows::{self, LEAST_REGRET, TINY};
use crate::solve::simd::vector::{Isa, floats};

/// What the policy asks of the next tree.
#[derive(Clone, Copy)]
pub struct Growth {
    pub quiet_openings: Step,
    /// How many of the lowest raises above the quiet openings the strategies must try.
    pub favoured: Step,
    /// For each kind of play, the share of a node's average below which an edge counts as unused.
    pub unused: [f32; 2],
    /// For each kind of play, the epochs for which an unused edge stays.
    pub idle_epochs: [u8; 2],
    /// Whether a response keeps what it has regrets for, at nodes that it has not come to.
    pub keeps_unreached: bool,
    /// Whether the histories after a strategy's redeal share a branch.
    pub shares: bool,
    /// The factor for the strategies' averages.
    pub rescale: f32,
}

/// Where a node of the new tree lies.
#[derive(Clone, Copy)]
pub struct Place {
    pub state: StateId,
    pub key: Key,
    pub responders: Responders,
    pub quiet: Step,
    pub is_shared_answer: bool,
    /// The raise with which a new node begins, if it need not be the default.
    pub then: Option<Step>,
    /// Its number among the locks, if it has one or leads to one.
    pub lock: Option<usize>,
}

/// An edge of the new tree. Its target is still that of the old one.
pub struct Draft {
    pub edge: Edge,
    pub old_rows: [Option<Range<usize>>; 2],
    /// Its action in the old node.
    pub old_action: Option<Step>,
    /// Whether the strategy must try it, whatever it has earned.
    pub is_favoured: bool,
    pub then: Option<Step>,
}

pub type Drafts = SmallVec<[Draft; 8]>;

pub struct Drafter<'a, I> {
    pub isa: I,
    pub setting: Setting<'a>,
    pub growth: Growth,
    pub old: &'a Branch,
}

impl<I: Isa> Drafter<'_, I> {
    /// The defaults, the edges of the old `node` that are in use, the `added` ones, and for the
    /// strategy the `supported` ones.
    pub fn draft<'c>(
        &self,
        node: Option<&Node>,
        place: Place,
        added: impl Iterator<Item = &'c Candidate>,
        supported: &[Step],
    ) -> Drafts {
        let graph = self.setting.graph;
        let state = &graph.states[place.state];
        let needed = plays(place.responders, state.mover);
        let mut drafts = node.map(|node| self.used(node, place, needed)).unwrap_or_default();
        if state.mover == CHANCE {
            (0..state.count()).for_each(|action| _ = require(&mut drafts, action, needed));
            return drafts;
        }
        let first = self.first_action(state, place, &drafts);
        require(&mut drafts, first, needed);
        let at = drafts.iter().position(|draft| draft.edge.action == first).unwrap_or(0);
        drafts[..=at].rotate_right(1);
        if let Some(node) = node {
            self.drop_unused(&mut drafts, node, state, needed);
        }
        state.defaults.iter().for_each(|&action| _ = require(&mut drafts, action, needed));
        for action in place.lock.iter().flat_map(|&lock| graph.locks.node(lock).actions()) {
            require(&mut drafts, action, needed);
        }
        for candidate in added.filter(|candidate| needed[candidate.play]) {
            let kinds = [candidate.play == STRATEGY, needed[RESPONSE]];
            require(&mut drafts, candidate.action, kinds).then = candidate.then;
        }
        let is_allowed = |&&action: &&Step| {
            (place.quiet..state.count()).contains(&action)
                && !(place.is_shared_answer && graph.move_of(state, action).ends_play())
        };
        for &action in supported.iter().filter(|_| needed[STRATEGY]).filter(is_allowed) {
            require(&mut drafts, action, needed);
        }
        let raises = state.raises.start.max(place.quiet)..state.raises.end;
        if needed[STRATEGY] && (place.state == ROOT || place.is_shared_answer) {
            for raise in raises.clone().take(self.growth.favoured.into()) {
                require(&mut drafts, raise, [true, needed[RESPONSE]]).is_favoured = true;
            }
        }
        // A response has the last quiet opening, and those that have just been freed.
        if needed[RESPONSE] {
            let quiet = node.map_or(0, |node| node.quiet).max(place.quiet);
            for opening in place.quiet.saturating_sub(1)..quiet {
                require(&mut drafts, opening, [false, true]);
            }
        }
        // A new response may at once raise in any series. Else a strategy would learn to exploit it.
        if needed[RESPONSE] && node.is_none_or(|node| node.rows[RESPONSE] == 0) {
            let mut seen = 0u32;
            for raise in raises.take(usize::from(state.series) + 1) {
                if seen & 1 << state.series_of(raise) == 0 {
                    require(&mut drafts, raise, [false, true]);
                }
                seen |= 1 << state.series_of(raise);
            }
        }
        drafts
    }

    /// The game's default, unless that is a raise or must be one. Any raise will then do.
    fn first_action(&self, state: &State, place: Place, drafts: &Drafts) -> Step {
        let is_raise = |action: &Step| state.raises.contains(action) && *action >= place.quiet;
        if !state.defaults.is_empty()
            || !(place.is_shared_answer || state.raises.contains(&state.default))
        {
            return state.default;
        }
        let is_used = |draft: &&Draft| {
            let is_idle = |play: usize| draft.edge.idle[play] >= self.growth.idle_epochs[play];
            !is_idle(if draft.edge.has_row[STRATEGY] { STRATEGY } else { RESPONSE })
        };
        let old = drafts.iter().filter(is_used).map(|draft| draft.edge.action).find(is_raise);
        let known = old.or(place.then).filter(|_| place.state != ROOT && !place.is_shared_answer);
        known.or(self.setting.graph.doubtful_raise(state, place.quiet)).unwrap_or(state.default)
    }

    /// The edges of the old node that the new one may have, each with how long it has been unused.
    fn used(&self, node: &Node, place: Place, needed: [bool; 2]) -> Drafts {
        let (old, graph) = (self.old, self.setting.graph);
        let state = &graph.states[node.state];
        let blocks = node.row_blocks(graph);
        let uses = [STRATEGY, RESPONSE].map(|play| {
            let all = old.averages[play].get(node.block_range(play, blocks)).unwrap_or_default();
            let mut uses = SmallVec::<[f32; 16]>::new();
            self.isa.enter(
                #[inline(always)]
                || {
                    for row in all.chunks_exact(blocks.max(1)) {
                        uses.push(rows::sum(self.isa, row));
                    }
                },
            );
            uses
        });
        let least = [STRATEGY, RESPONSE]
            .map(|play| self.growth.unused[play] * uses[play].iter().sum::<f32>());
        let (mut row, mut drafts) = ([0; 2], Drafts::new());
        for edge in old.edges_of(node) {
            let (mut kept, mut old_rows) = (*edge, [None, None]);
            for play in [STRATEGY, RESPONSE].into_iter().filter(|&play| edge.has_row[play]) {
                let first = node.first_block[play] as usize + row[play] * blocks;
                if let Some(&used) = uses[play].get(row[play]) {
                    let is_wanted = || {
                        let regrets = floats(&old.regrets[play][first..][..blocks]);
                        play == RESPONSE
                            && self.growth.keeps_unreached
                            && regrets.iter().any(|&x| x > LEAST_REGRET)
                    };
                    let is_idle =
                        if used < 1e4 * TINY { !is_wanted() } else { used <= least[play] };
                    kept.idle[play] = if is_idle { edge.idle[play].saturating_add(1) } else { 0 };
                }
                (old_rows[play], kept.has_row[play]) = (Some(first..first + blocks), needed[play]);
                row[play] += 1;
            }
            let Some(action) = self.setting.same_action(node.state, edge.action, place.state)
            else {
                continue;
            };
            let is_barred = action + 1 < place.quiet
                || (place.is_shared_answer && graph.move_of(state, edge.action).ends_play());
            kept.has_row[STRATEGY] &= action >= place.quiet;
            if !is_barred {
                let (edge, old_action) = (Edge { action, ..kept }, Some(edge.action));
                drafts.push(Draft { edge, old_rows, old_action, is_favoured: false, then: None });
            }
        }
        drafts
    }

    /// The first edge stays. A response keeps what the strategies take or answer.
    fn drop_unused(&self, drafts: &mut Drafts, node: &Node, state: &State, needed: [bool; 2]) {
        for Draft { edge, .. } in &mut drafts[1..] {
            let is_used =
                |play: usize| edge.has_row[play] && edge.idle[play] < self.growth.idle_epochs[play];
            let is_kept = state.defaults.contains(&edge.action) || edge.action + 1 == node.quiet;
            let in_response = || {
                is_used(STRATEGY)
                    || is_used(RESPONSE)
                    || is_kept
                    || self.is_answered(self.old, edge)
            };
            edge.has_row = [is_used(STRATEGY), needed[RESPONSE] && in_response()];
        }
        drafts.retain(|draft| draft.edge.has_row != [false; 2]);
    }

    /// Whether a strategy does more than its default anywhere after `edge`.
    fn is_answered(&self, branch: &Branch, edge: &Edge) -> bool {
        match edge.target {
            Target::Ending(_) => false,
            Target::Branch(_) | Target::Shared(_) => true,
            Target::Node(child) => {
                let node = &branch.nodes[child as usize];
                node.rows[STRATEGY] > 1
                    || branch.edges_of(node).iter().any(|edge| self.is_answered(branch, edge))
            }
        }
    }
}

/// Sees to it that these kinds of play have the edge of `action`.
fn require(drafts: &mut Drafts, action: Step, kinds: [bool; 2]) -> &mut Draft {
    let index = drafts.iter().position(|draft| draft.edge.action == action).unwrap_or_else(|| {
        let edge = Edge::new(action);
        drafts.push(Draft {
            edge,
            old_rows: [None, None],
            old_action: None,
            is_favoured: false,
            then: None,
        });
        drafts.len() - 1
    });
    let edge = &mut drafts[index].edge;
    for play in [STRATEGY, RESPONSE] {
        if kinds[play] && !edge.has_row[play] {
            (edge.has_row[play], edge.idle[play]) = (true, 0);
        }
    }
    &mut drafts[index]
}
