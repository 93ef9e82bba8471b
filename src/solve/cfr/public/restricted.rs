//! One stored tree, and CFR on it.
//!
//! In a duel, a game of two players with a constant sum, each player has a tree of their own. In it
//! that player is *guarded*: kept to the few actions that are worth the lines they open. The other
//! is *free* to take any action, so what the guarded strategy wins there, it wins in the whole game.
//! In other games all players share one tree.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use super::opening::{Abridgement, abridged};
use super::simd::vector::{Block, LANES, ZERO, floats, floats_mut};
use super::tree::build::Builder;
use super::tree::choice::Choice;
use super::tree::node::{Census, Node};
use super::tree::persist;
use super::tree::terminals::Atlas;
use super::tree::traverse::{Pass, Stacks};
use crate::game::public::Rules;
use crate::solve::cfr::random_weights;
use crate::solve::cfr::rule::Rule;
use crate::strategy::PublicStrategy;
use crate::tree::normalise;

/// Below this much work, in blocks, handing a task to another thread costs more than it saves.
pub(crate) const MIN_SHARED_WORK: usize = 8_000;
/// A large tree is cut into about this many tasks.
const TASKS: usize = 24;
/// The free player looks for missing exits once in so many iterations.
const EXIT_INTERVAL: u64 = 4;
/// An iteration's weight in the average grows with this power of the iterations covered.
const AVERAGE_POWER: f64 = 3.0;
/// An average of more iterations than this is banked at the interval.
const LONG_AVERAGE: f64 = 1000.0;
const BANK_INTERVAL: u64 = 128;

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Side {
    pub guarded: Option<usize>,
    /// The number of quiet openings that are passed over.
    pub quiet: usize,
    #[serde(with = "persist")]
    pub root: Node,
    /// One a player.
    pub choices: Vec<Choice>,
    /// The iterations so far.
    age: u64,
    /// The iterations that the average counts as covering.
    pub span: f64,
    /// The sum of the weights in the average.
    mass: f64,
    /// For each player, the least score of a candidate that is worth recording.
    pub floors: Vec<f64>,
    /// Whether there is no memory left even for exits.
    pub is_full: bool,
    /// Whether its memory has ever held it back.
    pub was_limited: bool,
    #[serde(skip)]
    pub atlas: Arc<Atlas>,
    #[serde(skip)]
    pub abridgement: Option<Arc<Abridgement>>,
    #[serde(skip)]
    pub census: Census,
}

impl Side {
    /// A tree of every action if `whole`, and otherwise of the first default actions alone. Seed 0
    /// plays them evenly, and any other at random.
    pub fn new(
        rules: &dyn Rules,
        guarded: Option<usize>,
        quiet: usize,
        whole: bool,
        seed: u64,
    ) -> Self {
        let mut random = random_weights(seed, 0);
        let mut weight = || if seed == 0 { 1.0 } else { random() };
        let players = rules.players();
        let mut side = Self {
            guarded,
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
            atlas: Arc::default(),
            abridgement: Abridgement::new(rules, guarded, quiet).map(Arc::new),
            census: Census::default(),
        };
        let first_path = side.abridgement.as_ref().map(|cut| cut.first_path());
        side.build(rules, |builder, root| {
            *root = if whole { builder.whole_node() } else { builder.default_node() };
            builder.insert(root, &first_path.unwrap_or_default());
        });
        side.root.for_each(&mut |node| spread(node, &mut weight));
        side
    }

    /// Ties a tree that was saved to its game again. Returns whether it fits.
    pub fn attach(&mut self, rules: &dyn Rules) -> bool {
        self.atlas = Arc::default();
        self.abridgement = Abridgement::new(rules, self.guarded, self.quiet).map(Arc::new);
        let mut hands = (0..rules.players()).map(|player| rules.hands(player));
        [self.choices.len(), self.floors.len()] == [rules.players(); 2]
            && self.choices.iter().zip(&mut hands).all(|(choice, hands)| choice.fits(hands))
            && self.build(rules, |builder, root| {
                persist::attach(builder, std::mem::take(root)).map(|node| *root = node).is_some()
            })
    }

    pub fn free(&self) -> Option<usize> {
        self.guarded.map(|guarded| 1 - guarded)
    }

    /// Lets `work` change the tree.
    pub fn build<T>(
        &mut self,
        rules: &dyn Rules,
        work: impl FnOnce(&mut Builder, &mut Node) -> T,
    ) -> T {
        let free = self.free();
        let result = abridged(rules, self.abridgement.as_deref(), |rules| {
            work(&mut Builder::new(rules, &self.atlas, free), &mut self.root)
        });
        self.census = self.root.census();
        result
    }

    /// Runs `iterations`, in each of which the players update in turn.
    pub fn iterate(&mut self, rules: &dyn Rules, rule: Rule, iterations: u64) {
        let mut reaches: Vec<Vec<Block>> = self.choices.iter().map(Choice::reach).collect();
        let width = reaches.iter().map(Vec::len).fold(self.census.width, usize::max);
        let (stacks, mut values) = (&Stacks::new(width, self.census.vectors), Vec::new());
        let split_above = MIN_SHARED_WORK.max(self.root.work / TASKS);
        // The free player goes first, to have an answer ready for each new action.
        let (players, first) = (self.choices.len(), self.free().unwrap_or(0));
        for _ in 0..iterations {
            let takes_exits = self.age.is_multiple_of(EXIT_INTERVAL) && !self.is_full;
            let weight = self.next_weight();
            let step = rule.step(self.age);
            for player in (first..players).chain(0..first) {
                values.clear();
                values.resize(reaches[player].len(), ZERO);
                let borrowed: SmallVec<[&[Block]; 4]> = reaches.iter().map(Vec::as_slice).collect();
                abridged(rules, self.abridgement.as_deref(), |rules| {
                    let (step, weight) = (step.narrowed(), weight as f32);
                    let pass =
                        Pass { rules, stacks, player, step, weight, takes_exits, split_above };
                    pass.run(&mut self.root, &borrowed, &mut values);
                });
                drop(borrowed);
                if self.choices[player].is_chosen() {
                    self.choices[player].update(&step, weight, &values);
                    reaches[player] = self.choices[player].reach();
                }
            }
        }
    }

    /// Begins an iteration, and returns its weight in the average.
    fn next_weight(&mut self) -> f64 {
        if self.mass > 1e24 {
            self.rescale_average();
        }
        if self.span > LONG_AVERAGE && self.age.is_multiple_of(BANK_INTERVAL) {
            self.root.for_each(&mut Node::bank);
        }
        self.age += 1;
        let growth = (AVERAGE_POWER + 1.0) / self.span.max(1.0);
        let weight = if self.mass > 0.0 { self.mass * growth } else { 1.0 };
        self.span += 1.0;
        self.mass += weight;
        weight
    }

    /// Brings the weights back from the top of `f32`'s range.
    fn rescale_average(&mut self) {
        let scale = 1e6 / std::mem::replace(&mut self.mass, 1e6);
        self.choices.iter_mut().for_each(|choice| choice.scale_average(scale));
        self.root.for_each(&mut |node| {
            node.unbank();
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
        self.abridgement.iter().for_each(|cut| cut.complete(&mut stored));
        stored
    }
}

/// Makes each hand take its legal edges in proportion to the weights that `weight` gives.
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
