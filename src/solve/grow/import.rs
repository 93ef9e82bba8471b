//! Makes a tree that plays as some stored strategies do, for a warm start.
//!
//! Each response begins as its player's strategy, so that both sides start near their optimum.

use std::collections::VecDeque;
use std::sync::Arc;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::choice::Choice;
use super::graph::{CHANCE, ROOT, StateId};
use super::openings;
use super::setting::Setting;
use super::tree::{
    Branch, Edge, RESPONSE, Responders, STRATEGY, Target, Tree, plays, responders_after,
};
use crate::game::public::Step;
use crate::solve::simd::rows::REGRET_UNIT;
use crate::solve::simd::vector::{floats, padded};
use crate::strategy::{PublicStrategy, Spot};

/// Every action is taken to be this likely at least, so that all nodes get some regret.
const LEAST_CHANCE: f64 = 1e-3;

/// What to start from.
#[derive(Clone, Copy)]
pub struct Start<'a> {
    pub strategies: &'a [Arc<PublicStrategy>],
    pub quiet_openings: Step,
    pub shares: bool,
    /// What the strategies weigh in the averages.
    pub weight: f64,
}

/// How play has come to a node.
#[derive(Clone)]
struct Point {
    state: StateId,
    responders: Responders,
    spots: SmallVec<[Spot; 4]>,
    /// For each player, the reach of each hand, and the chance of coming here.
    reach: Vec<(Arc<[f64]>, f64)>,
    quiet: Step,
    is_shared_answer: bool,
}

struct Import<'a> {
    setting: Setting<'a>,
    start: Start<'a>,
    /// The branches that edges lead to and that have not been made, the openings first.
    waiting: VecDeque<Point>,
    shared: FxHashMap<StateId, u32>,
    branches: u32,
}

/// The most of the first openings that the opener never makes, and that the others answer alike.
pub fn quiet_openings(setting: Setting, strategies: &[Arc<PublicStrategy>], shares: bool) -> Step {
    let root = &setting.graph.states[ROOT];
    let Some(opener) = strategies.get(usize::from(root.mover)) else { return 0 };
    let lowest = opener.node(opener.root()).map_or(root.default, |(edges, _)| edges[0].action);
    let is_answered = |opening: Step| {
        let after = &setting.graph.states[setting.after(ROOT, opening)];
        let answer = strategies.get(usize::from(after.mover));
        let edges = answer.and_then(|own| own.node(own.child(own.root(), opening)));
        edges.is_some_and(|(edges, _)| {
            edges.iter().all(|edge| !setting.graph.move_of(after, edge.action).ends_play())
        })
    };
    let quiet = (0..lowest.min(root.raises.end))
        .take_while(|&opening| root.raises.contains(&opening) && is_answered(opening));
    let usual = openings::first_quiet(setting, shares);
    openings::can_share(setting, ROOT, (quiet.count() as Step).min(usual))
}

/// The result is fit only to be [copied](super::copy::copy), which completes it.
pub fn import(setting: Setting, start: Start, responders: Responders) -> Tree {
    let (graph, root) = (setting.graph, &setting.graph.states[ROOT]);
    let first_reach = |(player, own): (usize, &Arc<PublicStrategy>)| {
        let (hands, total) = (graph.hands_of(root, player), own.choice.iter().sum::<f64>());
        let chosen = |hand: usize| own.choice.get(hand).map(|weight| weight / total);
        (
            (0..hands.count)
                .map(|hand| chosen(hand).unwrap_or(floats(&hands.prior)[hand].into()))
                .collect(),
            1.0,
        )
    };
    let reach: Vec<(Arc<[f64]>, f64)> =
        start.strategies.iter().enumerate().map(first_reach).collect();
    let choice = |(&chooses, (reach, _)): (&bool, &(Arc<[f64]>, f64))| {
        Choice::new(if chooses { reach } else { &[] }, REGRET_UNIT)
    };
    let choices = graph.chooses.iter().zip(&reach).map(choice).collect();
    let spots = start.strategies.iter().map(|own| own.root()).collect();
    let point = Point {
        state: ROOT,
        responders,
        spots,
        reach,
        quiet: start.quiet_openings,
        is_shared_answer: false,
    };
    let mut import = Import {
        setting,
        start,
        waiting: [point].into(),
        shared: FxHashMap::default(),
        branches: 1,
    };
    let mut branches = Vec::new();
    while let Some(point) = import.waiting.pop_front() {
        let mut branch = Branch::default();
        import.node(&mut branch, &point, branches.is_empty());
        branches.push(branch);
    }
    // Those at the root come first, whether or not they are shared, so all count as shared here.
    let is_shared = |index: &usize| import.shared.values().any(|&shared| shared as usize == *index);
    let first_shared = (0..branches.len()).find(is_shared).unwrap_or(branches.len());
    Tree { responders, branches, first_shared, choices, ..Tree::default() }
}

impl Import<'_> {
    fn node(&mut self, branch: &mut Branch, point: &Point, is_root: bool) {
        let (graph, strategies) = (self.setting.graph, self.start.strategies);
        let state = &graph.states[point.state];
        let (mover, needed) = (usize::from(state.mover), plays(point.responders, state.mover));
        let mut node = branch.start_node(graph, point.state);
        (node.quiet, node.is_shared_answer) = (point.quiet, point.is_shared_answer);
        let mut children = Vec::new();
        for (action, mix) in self.mixes(point) {
            let is_played = mix.iter().any(|&share| share > 0.0) && action >= point.quiet;
            let has_row = [needed[STRATEGY] && is_played, needed[RESPONSE]];
            let responders = responders_after(point.responders, state.mover, has_row);
            let spots =
                strategies.iter().zip(&point.spots).map(|(own, &spot)| own.child(spot, action));
            let (state, quiet, is_shared_answer) = (point.state, 0, action + 1 == point.quiet);
            let mut after = Point {
                state,
                responders,
                spots: spots.collect(),
                reach: point.reach.clone(),
                quiet,
                is_shared_answer,
            };
            let is_answered = |(player, &spot): (usize, &Spot)| {
                spot != Spot::OUTSIDE && plays(responders, player as u8)[STRATEGY]
            };
            let goes_on = after.spots.iter().enumerate().any(is_answered);
            if responders == 0 || action + 1 < point.quiet || !(goes_on || is_played) {
                continue;
            }
            if node.mover != CHANCE {
                let (before, chance) = &point.reach[mover];
                let reach: Vec<f64> =
                    before.iter().zip(&mix).map(|(reach, share)| reach * share).collect();
                let others: f64 =
                    point.reach.iter().map(|(_, chance)| chance).product::<f64>() / chance;
                for play in [STRATEGY, RESPONSE].into_iter().filter(|&play| has_row[play]) {
                    node.rows[play] += 1;
                    let regret =
                        |share: &f64| f64::from(REGRET_UNIT) * others.max(1e-9) * share.sqrt();
                    branch.regrets[play].extend(padded(mix.iter().map(regret)));
                }
                // A hand that never comes here keeps its mix until it does.
                let sums = reach
                    .iter()
                    .zip(&mix)
                    .map(|(reach, share)| self.start.weight * (reach + 1e-12 * share));
                branch.averages[STRATEGY]
                    .extend(padded(sums).into_iter().filter(|_| has_row[STRATEGY]));
                let total: f64 = reach.iter().sum();
                let redealt =
                    graph.move_of(&graph.states[state], action).redeal.map(|new| &graph.hands[new]);
                let reach = match redealt {
                    Some(new) => floats(&new.prior)[..new.count]
                        .iter()
                        .map(|&p| total * f64::from(p))
                        .collect(),
                    None => reach.into(),
                };
                after.reach[mover] = (reach, total.max(LEAST_CHANCE * chance));
            }
            children.extend(goes_on.then_some((branch.edges.len(), after)));
            branch.edges.push(Edge { has_row, ..Edge::new(action) });
            node.edges += 1;
        }
        branch.nodes.push(node);
        // Those of the openings are numbered before any shared branch.
        children.sort_by_key(|&(at, _)| self.is_shared(point, &branch.edges[at]));
        for (at, mut after) in children {
            let edge = branch.edges[at];
            after.state = self.setting.after(point.state, edge.action);
            if is_root
                && graph.move_of(state, edge.action).redeal.is_some()
                && !edge.has_row[STRATEGY]
            {
                after.quiet = openings::can_share(self.setting, after.state, point.quiet);
            }
            branch.edges[at].target = if self.is_shared(point, &edge) {
                let known = self.shared.get(&after.state).copied();
                let (state, index) = (after.state, known.unwrap_or(self.branches));
                if known.is_none() {
                    self.wait_for(after);
                }
                Target::Shared(*self.shared.entry(state).or_insert(index))
            } else if is_root {
                Target::Branch(self.wait_for(after))
            } else {
                let child = branch.nodes.len() as u32;
                self.node(branch, &after, false);
                Target::Node(child)
            };
        }
    }

    fn wait_for(&mut self, point: Point) -> u32 {
        self.waiting.push_back(point);
        self.branches += 1;
        self.branches - 1
    }

    fn is_shared(&self, point: &Point, edge: &Edge) -> bool {
        let graph = self.setting.graph;
        let taken = graph.move_of(&graph.states[point.state], edge.action);
        self.start.shares && edge.has_row[STRATEGY] && taken.redeal.is_some()
    }

    /// The actions that any strategy stores at `point`, each with its probability for each hand.
    fn mixes(&self, point: &Point) -> Vec<(Step, Vec<f64>)> {
        let (state, strategies) = (&self.setting.graph.states[point.state], self.start.strategies);
        let mover = usize::from(state.mover);
        let stored = |player: usize| strategies.get(player)?.node(point.spots[player]);
        let hands = point.reach.get(mover).map_or(0, |(reach, _)| reach.len());
        let mut mixes = std::collections::BTreeMap::new();
        for (edges, _) in (0..strategies.len()).filter_map(stored) {
            mixes.extend(edges.iter().map(|edge| (edge.action, vec![0.0; hands])));
        }
        for hand in 0..hands {
            let mut set = |action, share| {
                mixes.entry(action).or_insert_with(|| vec![0.0; hands])[hand] = share
            };
            let Some((edges, weights)) = stored(mover) else {
                set(state.defaults.get(hand).copied().unwrap_or(state.default), 1.0);
                continue;
            };
            let own = weights[hand..].iter().step_by(hands).map(|&weight| f64::from(weight));
            let total: f64 = own.clone().sum();
            edges.iter().zip(own).for_each(|(edge, weight)| set(edge.action, weight / total));
        }
        mixes.into_iter().collect()
    }
}
