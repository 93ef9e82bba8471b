//! One stored tree, and CFR on it.

use pulp::Arch;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::build::Builder;
use super::kernels::{self, Block, LANES, floats, floats_mut};
use super::knob;
use super::node::{Census, Iterate, Node};
use super::showdown::Showdowns;
use super::survey::{Brief, Findings, survey};
use super::traverse::{Pass, Scratch, Visit};
use crate::game::public::{Hands, Rules};
use crate::solve::cfr::random_weights;
use crate::solve::regret::Rule;
use crate::strategy::PublicStrategy;
use crate::tree::normalise;

/// Below this much work, in blocks, handing a task to another thread costs more than it saves.
pub(super) const MIN_SHARED_WORK: usize = 8_000;

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Side {
    /// The one player whose strategy this tree is grown to make safe, if it is not for all.
    pub guarded: Option<usize>,
    #[serde(with = "super::persist")]
    pub root: Node,
    /// One a player.
    pub choices: Vec<Choice>,
    /// The iterations since the regrets began.
    age: u64,
    /// The iterations that the average counts as covering.
    span: f64,
    /// The sum of the weights in the average.
    mass: f64,
    #[serde(skip)]
    pub showdowns: Showdowns,
    #[serde(skip)]
    pub census: Census,
}

/// How a player comes by a hand. For a dealt one, `strategy` is the prior and the rest is empty.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct Choice {
    strategy: Vec<f64>,
    regrets: Vec<f64>,
    average: Vec<f64>,
}

impl Choice {
    fn new(hands: Hands) -> Self {
        match hands {
            Hands::Dealt(prior) => Self { strategy: prior.to_vec(), ..Self::default() },
            Hands::Chosen(count) => {
                let zeros = vec![0.0; count];
                Self {
                    strategy: vec![1.0 / count as f64; count],
                    regrets: zeros.clone(),
                    average: zeros,
                }
            }
        }
    }

    pub fn fits(&self, hands: Hands) -> bool {
        let lengths =
            |choice: &Self| [choice.strategy.len(), choice.regrets.len(), choice.average.len()];
        lengths(self) == lengths(&Self::new(hands))
    }

    fn is_chosen(&self) -> bool {
        !self.regrets.is_empty()
    }

    fn probabilities(&self, iterate: Iterate) -> Vec<f64> {
        let has_average =
            iterate == Iterate::Average && self.average.iter().any(|&weight| weight > 0.0);
        let mut probabilities =
            if has_average { self.average.clone() } else { self.strategy.clone() };
        if self.is_chosen() {
            normalise(&mut probabilities);
        }
        probabilities
    }
}

impl Side {
    /// A tree of every action if `whole`, and otherwise of the first default actions alone.
    pub fn new(rules: &dyn Rules, guarded: Option<usize>, whole: bool) -> Self {
        let mut showdowns = Showdowns::default();
        let mut builder = Builder::new(rules, &mut showdowns);
        let mut root = if whole { builder.whole_node() } else { builder.default_node() };
        drop(builder);
        let choices = (0..rules.players()).map(|player| Choice::new(rules.hands(player))).collect();
        let census = root.census();
        Self { guarded, root, choices, age: 0, span: 0.0, mass: 0.0, showdowns, census }
    }

    /// Forgets all that was learnt, and plays every stored action: evenly, or at random.
    pub fn restart(&mut self, seed: u64, attempt: u64) {
        let mut random = random_weights(seed, attempt);
        let mut weight = || if seed == 0 && attempt == 0 { 1.0 } else { random() };
        (self.age, self.span, self.mass) = (0, 0.0, 0.0);
        for choice in self.choices.iter_mut().filter(|choice| choice.is_chosen()) {
            *choice = Choice::new(Hands::Chosen(choice.strategy.len()));
            choice.strategy.fill_with(&mut weight);
            normalise(&mut choice.strategy);
        }
        let mut mix = Vec::new();
        self.root.for_each(&mut |node| {
            node.numbers.fill(Block::default());
            let (stride, legal) = (node.blocks() * LANES, floats(&node.legal));
            for hand in 0..node.hands {
                let places = (0..node.edges.len()).map(|edge| edge * stride + hand);
                mix.clear();
                mix.extend(
                    places
                        .clone()
                        .map(|at| legal.get(at).map_or(1.0, |&is| f64::from(is)) * weight()),
                );
                normalise(&mut mix);
                places.zip(&mix).for_each(|(at, &p)| floats_mut(&mut node.numbers)[at] = p as f32);
            }
        });
    }

    /// Runs `iterations`, in each of which the players update in turn. The weights in the average
    /// grow with this `power` of the iterations it covers.
    pub fn iterate(&mut self, rules: &dyn Rules, rule: Rule, power: f64, iterations: u64) {
        let first_reach = |choice: &Choice| kernels::padded(choice.strategy.iter().copied());
        let mut reaches: Vec<Vec<Block>> = self.choices.iter().map(first_reach).collect();
        let (mut scratch, mut values) = (Scratch::default(), Vec::new());
        let split_above = MIN_SHARED_WORK.max(self.root.work / 24);
        for _ in 0..iterations {
            self.age += 1;
            self.span += 1.0;
            let weight = if self.mass > 0.0 {
                self.mass * (power + 1.0) / (self.span - 1.0).max(1.0)
            } else {
                1.0
            };
            self.mass += weight;
            let mut step = rule.step(self.age);
            if knob!("PRED", -1.0) >= 0.0 {
                let g = (self.age as f64).min(knob!("AGECAP", 1e9)).powf(knob!("ALPHA", 1.5));
                step = crate::solve::regret::Step::custom(
                    g / (g + 1.0),
                    knob!("NEG", 0.0),
                    knob!("PRED", -1.0),
                );
            }
            for player in 0..self.choices.len() {
                let pass = Pass {
                    rules,
                    showdowns: &self.showdowns,
                    player,
                    step,
                    weight: weight as f32,
                    split_above,
                };
                values.clear();
                values.resize(reaches[player].len(), Block::default());
                let borrowed: smallvec::SmallVec<[&[Block]; 4]> =
                    reaches.iter().map(Vec::as_slice).collect();
                // A playout's walker is tied to the pass, so only the buffers outlive it.
                let mut own = scratch.for_pass();
                Arch::new().dispatch(Visit {
                    pass: &pass,
                    scratch: &mut own,
                    node: &mut self.root,
                    reaches: &borrowed,
                    out: &mut values,
                });
                scratch = own.for_pass();
                drop(borrowed);

                let choice = &mut self.choices[player];
                if choice.is_chosen() {
                    let values: Vec<f64> =
                        floats(&values)[..choice.regrets.len()].iter().map(|&v| v.into()).collect();
                    step.update_set(&values, &mut choice.regrets, &mut choice.strategy);
                    choice
                        .average
                        .iter_mut()
                        .zip(&choice.strategy)
                        .for_each(|(sum, p)| *sum += weight * p);
                    reaches[player] = first_reach(choice);
                }
            }
            if self.mass > 1e24 {
                self.rescale_average();
            }
        }
    }

    /// Brings the weights back from the top of `f32`'s range.
    fn rescale_average(&mut self) {
        let scale = 1e6 / std::mem::replace(&mut self.mass, 1e6);
        self.choices
            .iter_mut()
            .flat_map(|choice| &mut choice.average)
            .for_each(|sum| *sum *= scale);
        self.root.for_each(&mut |node| {
            for sum in floats_mut(Node::parts(&mut node.numbers)[2]) {
                *sum = if *sum > 1e6 { *sum * scale as f32 } else { 0.0 };
            }
        });
    }

    /// Lets the average count as at most `span` iterations, so that new ones soon outweigh it.
    pub fn shorten_average(&mut self, span: f64) {
        self.span = self.span.min(span);
    }

    pub fn mass(&self) -> f64 {
        self.mass
    }

    pub fn span(&self) -> f64 {
        self.span
    }

    /// One survey for each brief.
    pub fn survey(&self, rules: &dyn Rules, briefs: &[Brief]) -> Vec<Findings> {
        let run = |&brief: &Brief| {
            let reaches: Vec<_> =
                self.choices.iter().map(|choice| choice.probabilities(brief.iterate)).collect();
            survey(rules, &self.root, &reaches, brief)
        };
        if self.root.work * 10 < MIN_SHARED_WORK {
            briefs.iter().map(run).collect()
        } else {
            briefs.par_iter().with_max_len(1).map(run).collect()
        }
    }

    pub fn strategy(&self, player: usize, iterate: Iterate) -> PublicStrategy {
        let mut stored = PublicStrategy::default();
        if self.choices[player].is_chosen() {
            stored.choice = self.choices[player].probabilities(iterate);
        }
        self.root.export(player, iterate, &mut stored, &mut Vec::new());
        stored
    }
}
