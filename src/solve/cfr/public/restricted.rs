//! A restricted game: the stored part of the public tree, and CFR on it.
//!
//! A *duel* is a game of two players with a constant sum. A large duel has two restricted games,
//! one for each player. In it, that player is *restricted* to a few actions. The opponent is
//! *unrestricted*, and gets every action that gains anything. So the restricted player's strategy
//! is trained against all that can happen to it in the whole game.
//!
//! In other games, all players share one restricted game.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use super::opening::{OpeningAbstraction, abstracted};
use super::simd::vector::{Block, LANES, ZERO, floats, floats_mut};
use super::tree::build::Builder;
use super::tree::choice::Choice;
use super::tree::node::{Node, Totals};
use super::tree::persist;
use super::tree::terminals::TerminalCache;
use super::tree::traverse::{Pass, Stacks};
use crate::game::public::Rules;
use crate::solve::cfr::random_weights;
use crate::solve::cfr::rule::Rule;
use crate::solve::tuning::public::{
    AVERAGE_POWER, FLUSH_INTERVAL, LONG_AVERAGE, MIN_SHARED_WORK, TASKS, TERMINATING_INTERVAL,
};
use crate::strategy::PublicStrategy;
use crate::tree::normalise;
use crate::{Budget, Result};

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct RestrictedGame {
    /// The restricted player, or `None` if all players share this tree.
    pub restricted: Option<usize>,
    /// The number of quiet openings that the opening abstraction merges.
    pub quiet: usize,
    #[serde(with = "persist")]
    pub root: Node,
    /// How each player gets a hand.
    pub choices: Vec<Choice>,
    /// The iterations so far.
    age: u64,
    /// The number of iterations in the average. Growth lowers it, so that new iterations weigh
    /// more.
    pub span: f64,
    /// The sum of the weights in the average.
    mass: f64,
    /// For each player, the least score of a candidate that is worth recording.
    pub floors: Vec<f64>,
    /// Whether there is no memory left even for terminating actions.
    pub is_full: bool,
    /// Whether the memory limit has ever stopped its growth.
    pub was_limited: bool,
    #[serde(skip)]
    pub terminals: Arc<TerminalCache>,
    #[serde(skip)]
    pub abstraction: Option<Arc<OpeningAbstraction>>,
    #[serde(skip)]
    pub totals: Totals,
}

impl RestrictedGame {
    /// Stores every action if `whole`, and otherwise only the default actions at the root. With
    /// seed 0 the first strategy is uniform, and with any other it is random.
    pub fn new(
        rules: &dyn Rules,
        restricted: Option<usize>,
        quiet: usize,
        whole: bool,
        seed: u64,
    ) -> Self {
        let mut random = random_weights(seed, 0);
        let mut weight = || if seed == 0 { 1.0 } else { random() };
        let players = rules.players();
        let mut tree = Self {
            restricted,
            quiet,
            root: Node::default(),
            choices: (0..players)
                .map(|player| Choice::new(rules.hands(player), &mut weight))
                .collect(),
            age: 0,
            span: 0.0,
            mass: 0.0,
            floors: vec![0.0; players],
            is_full: false,
            was_limited: false,
            terminals: Arc::default(),
            abstraction: OpeningAbstraction::new(rules, restricted, quiet).map(Arc::new),
            totals: Totals::default(),
        };
        let first_path = tree.abstraction.as_ref().map(|cut| cut.first_path());
        tree.build(rules, |builder, root| {
            *root = if whole { builder.whole_node() } else { builder.default_node() };
            builder.insert(root, &first_path.unwrap_or_default());
        });
        tree.root.for_each(&mut |node| spread(node, &mut weight));
        tree
    }

    /// Restores what a saved file leaves out, from the rules. Returns whether the tree fits them.
    pub fn attach(&mut self, rules: &dyn Rules) -> bool {
        self.terminals = Arc::default();
        self.abstraction =
            OpeningAbstraction::new(rules, self.restricted, self.quiet).map(Arc::new);
        let mut hands = (0..rules.players()).map(|player| rules.hands(player));
        [self.choices.len(), self.floors.len()] == [rules.players(); 2]
            && self.choices.iter().zip(&mut hands).all(|(choice, hands)| choice.fits(hands))
            && self.build(rules, |builder, root| {
                persist::attach(builder, std::mem::take(root)).map(|node| *root = node).is_some()
            })
    }

    pub fn unrestricted(&self) -> Option<usize> {
        self.restricted.map(|restricted| 1 - restricted)
    }

    /// Lets `work` change the tree.
    pub fn build<T>(
        &mut self,
        rules: &dyn Rules,
        work: impl FnOnce(&mut Builder, &mut Node) -> T,
    ) -> T {
        let unrestricted = self.unrestricted();
        let result = abstracted(rules, self.abstraction.as_deref(), |rules| {
            work(&mut Builder::new(rules, &self.terminals, unrestricted), &mut self.root)
        });
        self.totals = self.root.totals();
        result
    }

    /// Runs `iterations`, in each of which the players update in turn, within `memory` bytes.
    pub fn iterate(
        &mut self,
        rules: &dyn Rules,
        rule: Rule,
        iterations: u64,
        memory: usize,
        budget: &Budget,
    ) -> Result<()> {
        let is_cut = &AtomicBool::new(false);
        let mut reaches: Vec<Vec<Block>> = self.choices.iter().map(Choice::reach).collect();
        let width = reaches.iter().map(Vec::len).fold(self.totals.width, usize::max);
        let (stacks, mut values) = (&Stacks::new(width, self.totals.vectors), Vec::new());
        let split_above = MIN_SHARED_WORK.max(self.root.work / TASKS);
        // The unrestricted player goes first, to have an answer ready for each new action.
        let (players, first) = (self.choices.len(), self.unrestricted().unwrap_or(0));
        for _ in 0..iterations {
            let adds_terminating =
                self.age.is_multiple_of(TERMINATING_INTERVAL) && self.has_room(memory);
            let weight = self.next_weight();
            let step = rule.step(self.age);
            for player in (first..players).chain(0..first) {
                values.clear();
                values.resize(reaches[player].len(), ZERO);
                let borrowed: SmallVec<[&[Block]; 4]> = reaches.iter().map(Vec::as_slice).collect();
                abstracted(rules, self.abstraction.as_deref(), |rules| {
                    let (step, weight) = (step.narrowed(), weight as f32);
                    let pass = Pass {
                        rules,
                        budget,
                        is_cut,
                        stacks,
                        player,
                        step,
                        weight,
                        adds_terminating,
                        split_above,
                    };
                    pass.run(&mut self.root, &borrowed, &mut values);
                });
                drop(borrowed);
                if self.choices[player].is_chosen() {
                    self.choices[player].update(&step, weight, &values);
                    reaches[player] = self.choices[player].reach();
                }
            }
            if is_cut.load(Ordering::Relaxed) {
                return budget.check();
            }
        }
        Ok(())
    }

    /// Whether terminating actions may still be added. They come during an epoch, so a tree that
    /// is near its `memory` is measured again.
    fn has_room(&mut self, memory: usize) -> bool {
        if !self.is_full && self.restricted.is_some() && self.totals.bytes_in_use() > memory / 8 {
            self.is_full = self.root.totals().bytes_in_use() >= memory;
            self.was_limited |= self.is_full;
        }
        !self.is_full
    }

    /// Begins an iteration, and returns its weight in the average.
    fn next_weight(&mut self) -> f64 {
        if self.mass > 1e24 {
            self.rescale_average();
        }
        if self.span > LONG_AVERAGE && self.age.is_multiple_of(FLUSH_INTERVAL) {
            self.root.for_each(&mut Node::flush);
        }
        self.age += 1;
        let growth = (AVERAGE_POWER + 1.0) / self.span.max(1.0);
        let weight = if self.mass > 0.0 { self.mass * growth } else { 1.0 };
        self.span += 1.0;
        self.mass += weight;
        weight
    }

    /// Scales the average down before its sums overflow `f32`.
    fn rescale_average(&mut self) {
        let scale = 1e6 / std::mem::replace(&mut self.mass, 1e6);
        self.choices.iter_mut().for_each(|choice| choice.scale_average(scale));
        self.root.for_each(&mut |node| {
            node.unflush();
            for sum in floats_mut(Node::parts(&mut node.numbers)[2]) {
                *sum = if *sum > 1.0 { *sum * scale as f32 } else { 0.0 };
            }
        });
    }

    /// The average strategy of `player`, in the whole game.
    pub fn strategy(&self, player: usize) -> PublicStrategy {
        let mut stored = PublicStrategy::default();
        if self.choices[player].is_chosen() {
            stored.choice = self.choices[player].probabilities();
        }
        self.root.export(player, &mut stored, &mut Vec::new());
        self.abstraction.iter().for_each(|cut| cut.complete(&mut stored));
        stored
    }
}

/// Sets the node's first strategy: each hand takes its legal actions in proportion to `weight`.
fn spread(node: &mut Node, weight: &mut impl FnMut() -> f64) {
    let (stride, legal, mut mix) = (node.blocks() * LANES, floats(&node.legal), Vec::new());
    for hand in 0..node.hands {
        let places = (0..node.edges.len()).map(|edge| edge * stride + hand);
        mix.clear();
        mix.extend(places.clone().map(|at| legal.get(at).map_or(1.0, |&is| is.into()) * weight()));
        normalise(&mut mix);
        places.zip(&mix).for_each(|(at, &p)| floats_mut(&mut node.numbers)[at] = p as f32);
    }
}
