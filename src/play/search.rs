//! Search from the beliefs at one point: CFR+ with trembles, on a public tree that grows as it is
//! visited, with all hands as vectors.
//!
//! Every seat learns for its own payoff, and takes every action now and then (perturbed CFR, arXiv
//! 1711.03441), so no point is off the path. Likely lines are all followed, and unlikely ones by lot.
//! Beyond the tree the seats take the game's default actions.

use std::time::{Duration, Instant};

use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use smallvec::{SmallVec, smallvec};

use super::mix::Mix;
use super::ranges::{self, Numbers, Showdown, default_mix, lottery};
use crate::Turn;
use crate::game::public::{Cursor, Step};
use crate::tree::normalise;

/// The share of each mix that is spread evenly over the legal actions while the seats learn.
const TREMBLE: f64 = 0.01;
/// Lines that are less likely than this are followed by lot, in a small tree and in a large one.
const FAINT: [f64; 2] = [0.02, 0.5];
/// A node whose mover has learned fewer times than this has no answer of its own.
const TRUSTED: u32 = 30;
/// The work of one node, beside that of its hands.
const NODE_WORK: usize = 24;
/// The most numbers that a tree holds.
const MAX_NUMBERS: usize = 1 << 25;

/// How long a search runs: for this much work or so many iterations, and at least for this time.
#[derive(Clone, Copy)]
pub(super) struct Effort {
    /// In units of one hand at one node.
    pub work: usize,
    pub iterations: u32,
    pub time: Duration,
}

/// The tables have a row of hands for each action.
#[derive(Default)]
struct Node {
    /// 0 stands for none.
    children: Vec<u32>,
    regrets: Vec<f32>,
    played: Vec<f32>,
    values: Vec<f32>,
    /// The sum of the weights in `values`.
    weight: f32,
    updates: u32,
}

impl Node {
    fn learn(&mut self, values: &[f64], means: &[f64], played: impl Fn(usize) -> f64, weight: f64) {
        if self.regrets.is_empty() {
            [self.regrets, self.played, self.values] = [(); 3].map(|()| vec![0.0; values.len()]);
        }
        self.updates += 1;
        let time = f64::from(self.updates);
        self.weight += (time * weight) as f32;
        for (at, (value, mean)) in values.iter().zip(means.iter().cycle()).enumerate() {
            self.regrets[at] = (self.regrets[at] + (weight * (value - mean)) as f32).max(0.0);
            self.played[at] += (time * time * played(at)) as f32;
            self.values[at] += (time * weight * value) as f32;
        }
    }
}

/// What a search has found.
pub(super) struct Tree {
    nodes: Vec<Node>,
    /// For each seat that chooses its hand, a node whose actions are the hands.
    choices: Vec<Node>,
    pub numbers: usize,
    pub work: usize,
}

impl Tree {
    /// The node after `action`. The root is node 0.
    pub fn child(&self, node: usize, action: Step) -> Option<usize> {
        let child = *self.nodes[node].children.get(usize::from(action))?;
        (child != 0).then_some(child as usize)
    }

    pub fn is_trusted(&self, node: usize) -> bool {
        self.nodes[node].updates >= TRUSTED
    }

    /// The average mix at `node`, where `cursor` stands.
    pub fn mix(&self, node: usize, cursor: &mut dyn Cursor, mover: usize, hands: usize) -> Mix {
        let mut played = self.nodes[node].played.clone();
        drop_rare(&mut played, hands);
        let table = proportional(&played, cursor, hands);
        Mix::of_rows(mover, (0..).zip(table.chunks_exact(hands).map(|row| row.iter().copied())))
    }

    /// The mean payoff of `action` with one of so many `hands`, if the search has seen it.
    pub fn value(&self, node: usize, action: Step, hand: usize, hands: usize) -> Option<f64> {
        let node = &self.nodes[node];
        Some(f64::from(node.values.get(usize::from(action) * hands + hand)? / node.weight))
    }

    /// The mix by which `seat` chooses its hand, and the value of each.
    pub fn choice(&self, seat: usize) -> (Vec<f64>, Vec<f64>) {
        let node = &self.choices[seat];
        let mut played = node.played.clone();
        drop_rare(&mut played, 1);
        let mut mix: Vec<f64> = played.into_iter().map(f64::from).collect();
        normalise(&mut mix);
        (mix, node.values.iter().map(|value| f64::from(value / node.weight)).collect())
    }
}

/// Takes out what is left of the first iterations.
fn drop_rare(table: &mut [f32], hands: usize) {
    for hand in 0..hands {
        let total: f32 = table.iter().skip(hand).step_by(hands).sum();
        let own = table.iter_mut().skip(hand).step_by(hands);
        own.filter(|played| **played < 1e-3 * total / (1 + hands) as f32).for_each(|it| *it = 0.0);
    }
}

type Table = SmallVec<[f64; 64]>;

/// Each hand's mix in proportion to its `weights`, or its default action if it has none.
fn proportional(weights: &[f32], cursor: &mut dyn Cursor, hands: usize) -> Table {
    let mut table: Table = smallvec![0.0; usize::from(cursor.actions()) * hands];
    let mut totals: Numbers = smallvec![0.0; hands];
    for row in weights.chunks_exact(hands) {
        totals.iter_mut().zip(row).for_each(|(total, &weight)| *total += f64::from(weight));
    }
    for (shares, row) in table.chunks_exact_mut(hands).zip(weights.chunks_exact(hands)) {
        for ((share, &weight), total) in shares.iter_mut().zip(row).zip(&totals) {
            *share = f64::from(weight) / total.max(f64::MIN_POSITIVE);
        }
    }
    if totals.contains(&0.0) {
        for (hand, action) in default_mix(cursor, hands).enumerate() {
            table[usize::from(action) * hands + hand] += f64::from(totals[hand] == 0.0);
        }
    }
    table
}

/// The number of nodes from `cursor` on, if it is at most `most`.
pub(super) fn size(cursor: &mut dyn Cursor, most: usize) -> Option<usize> {
    let (depth, mut nodes) = (cursor.path().len(), 1);
    let mut action = 0;
    while nodes <= most {
        if cursor.turn() != Turn::Over && action < cursor.actions() {
            cursor.push(action);
            (action, nodes) = (0, nodes + 1);
        } else if let Some(&last) = cursor.path().get(depth..).and_then(<[Step]>::last) {
            cursor.pop();
            action = last + 1;
        } else {
            return Some(nodes);
        }
    }
    cursor.rewind(depth);
    None
}

pub(super) struct Search<'a, 'g> {
    cursor: &'a mut dyn Cursor<'g>,
    ranges: Vec<Numbers>,
    tree: Tree,
    /// The seat that learns in this pass.
    learner: usize,
    faint: f64,
    random: ChaCha8Rng,
    work: usize,
    /// From this much work on, a pass ends as soon as it can.
    most_work: usize,
}

impl<'a, 'g> Search<'a, 'g> {
    /// Searches from `cursor`. The seats of `choosers` first choose their hands.
    pub fn run(
        cursor: &'a mut dyn Cursor<'g>,
        ranges: Vec<Numbers>,
        choosers: &[usize],
        effort: Effort,
    ) -> Tree {
        let (started, seats) = (Instant::now(), ranges.len());
        let hands: usize = ranges.iter().map(|range| range.len()).sum();
        let is_small = size(cursor, effort.work / (20 * (NODE_WORK + hands))).is_some();
        let choices = (0..seats).map(|_| Node::default()).collect();
        let tree = Tree { nodes: vec![Node::default()], choices, numbers: 0, work: 0 };
        let (faint, random) = (FAINT[usize::from(!is_small)], ChaCha8Rng::seed_from_u64(0));
        let mut search =
            Self { cursor, ranges, tree, learner: 0, faint, random, work: 0, most_work: 0 };
        for iteration in 1.. {
            search.most_work = search.work + effort.work / 4;
            (0..seats).for_each(|seat| search.pass(seat, choosers));
            let is_spent = iteration >= effort.iterations || search.work >= effort.work;
            if is_spent && started.elapsed() >= effort.time {
                break;
            }
        }
        Tree { work: search.work, ..search.tree }
    }

    fn pass(&mut self, learner: usize, choosers: &[usize]) {
        let mut own = Vec::new();
        for &seat in choosers {
            let (regrets, hands) = (&self.tree.choices[seat].regrets, self.ranges[seat].len());
            let mut mix: Vec<f64> = regrets.iter().map(|&regret| regret.into()).collect();
            mix.resize(hands, 0.0);
            normalise(&mut mix);
            let trembling = |share: &f64| (1.0 - TREMBLE) * share + TREMBLE / hands as f64;
            self.ranges[seat] = mix.iter().map(trembling).collect();
            own = if seat == learner { mix } else { own };
        }
        self.learner = learner;
        let values = self.visit(Some(0), 1.0);
        if !own.is_empty() {
            let mean = values.iter().zip(&own).map(|(value, share)| value * share).sum();
            self.tree.choices[learner].learn(&values, &[mean], |hand| own[hand], 1.0);
        }
    }

    /// The value of each of the learner's hands. The others' ranges sum to 1, and play gets here
    /// with their `reach`; the learner's range holds its own reach.
    fn visit(&mut self, node: Option<usize>, reach: f64) -> Numbers {
        let hands = self.ranges[self.learner].len();
        self.work += NODE_WORK + hands;
        let mover = match self.cursor.turn() {
            Turn::Over => return Showdown::new(self.cursor, &self.ranges).values(self.learner),
            Turn::Chance => {
                let chances = (0..self.cursor.actions()).map(|it| self.cursor.chance(it)).collect();
                return self.expect(node, reach, &chances, None);
            }
            Turn::Player(mover) => mover,
        };
        let (movers, stored) = (self.ranges[mover].len(), node.map(|node| &self.tree.nodes[node]));
        let mix = proportional(stored.map_or(&[], |node| &node.regrets), self.cursor, movers);
        self.work += mix.len() / 2;
        let trembling = if node.is_some() { self.trembling(&mix, movers) } else { mix.clone() };
        if mover != self.learner {
            let frequency =
                |row: &[f64]| row.iter().zip(&self.ranges[mover]).map(|(a, b)| a * b).sum();
            let frequencies = trembling.chunks_exact(movers).map(frequency).collect();
            return self.expect(node, reach, &frequencies, Some((mover, &trembling)));
        }

        let (mut values, mut means): (Table, Numbers) =
            (smallvec![0.0; mix.len()], smallvec![0.0; hands]);
        let mut expected = means.clone();
        let own = self.ranges[mover].clone();
        for (action, row) in (0..).zip(trembling.chunks_exact(hands)) {
            let mut range: Numbers =
                own.iter().zip(row).map(|(reach, share)| reach * share).collect();
            let total: f64 = range.iter().sum();
            if total <= 0.0 {
                continue;
            }
            let fresh = self.cursor.redeal(action);
            if let Some(fresh) = fresh {
                range = fresh.iter().map(|chance| chance * total).collect();
            }
            self.ranges[mover] = range;
            let mut after = self.descend(node, action, reach);
            if let Some(fresh) = fresh {
                after =
                    smallvec![fresh.iter().zip(&after).map(|(p, value)| p * value).sum(); hands];
            }
            let start = usize::from(action) * hands;
            values[start..start + hands].copy_from_slice(&after);
            for hand in 0..hands {
                means[hand] += mix[start + hand] * after[hand];
                expected[hand] += row[hand] * after[hand];
            }
        }
        if let Some(node) = node.map(|node| &mut self.tree.nodes[node]) {
            // An action that a hand cannot take, or that was not tried, gains no regret.
            for at in (0..mix.len()).filter(|&at| trembling[at] * own[at % hands] <= 0.0) {
                values[at] = means[at % hands];
            }
            self.tree.numbers += if node.updates == 0 { 3 * mix.len() } else { 0 };
            node.learn(&values, &means, |at| own[at % hands] * mix[at], reach);
        }
        self.ranges[mover] = own;
        expected
    }

    fn trembling(&self, mix: &Table, hands: usize) -> Table {
        let masks: SmallVec<[_; 16]> =
            (0..self.cursor.actions()).map(|action| self.cursor.legal_hands(action)).collect();
        let mut legal: Numbers = smallvec![masks.len() as f64; hands];
        for mask in masks.iter().flatten() {
            legal.iter_mut().zip(*mask).for_each(|(count, &may)| *count -= f64::from(!may));
        }
        legal.iter_mut().for_each(|count| *count = TREMBLE / *count);
        let mut table = mix.clone();
        for (row, mask) in table.chunks_exact_mut(hands).zip(masks) {
            for hand in (0..hands).filter(|&hand| mask.is_none_or(|mask| mask[hand])) {
                row[hand] = (1.0 - TREMBLE) * row[hand] + legal[hand];
            }
        }
        table
    }

    /// The learner's values where chance moves, or another seat by its table.
    fn expect(
        &mut self,
        node: Option<usize>,
        reach: f64,
        frequencies: &Numbers,
        played: Option<(usize, &Table)>,
    ) -> Numbers {
        let mut totals: Numbers = smallvec![0.0; self.ranges[self.learner].len()];
        let faint = if node.is_some() { (self.faint / reach).min(1.0) } else { 1.0 };
        for (action, weight) in lottery(frequencies, faint, self.random.random()) {
            let before = played.map(|(mover, table)| {
                let range = &self.ranges[mover];
                let row = &table[usize::from(action) * range.len()..];
                let range = ranges::after(self.cursor, action, range, |hand| row[hand]);
                (mover, std::mem::replace(&mut self.ranges[mover], range))
            });
            let values = self.descend(node, action, reach * weight);
            totals.iter_mut().zip(values).for_each(|(total, value)| *total += weight * value);
            if let Some((mover, range)) = before {
                self.ranges[mover] = range;
            }
        }
        totals
    }

    /// Visits the point after `action`. A new node takes part from its next visit on.
    fn descend(&mut self, node: Option<usize>, action: Step, reach: f64) -> Numbers {
        let actions = self.cursor.actions().into();
        self.cursor.push(action);
        let node = node.filter(|_| self.work < self.most_work && self.cursor.turn() != Turn::Over);
        let child = node.and_then(|node| self.tree.child(node, action));
        if let Some(node) = node.filter(|_| child.is_none() && self.tree.numbers < MAX_NUMBERS) {
            let new = self.tree.nodes.len() as u32;
            self.tree.nodes.push(Node::default());
            self.tree.nodes[node].children.resize(actions, 0);
            self.tree.nodes[node].children[usize::from(action)] = new;
            self.tree.numbers += NODE_WORK + actions;
        }
        let values = self.visit(child, reach);
        self.cursor.pop();
        values
    }
}
