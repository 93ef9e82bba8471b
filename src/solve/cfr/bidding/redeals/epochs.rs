//! The epochs of a duel with redeals: iterate, review the averages, grow.

use serde::{Deserialize, Serialize};

use super::candidates::{Candidate, Findings};
use super::graph::{Graph, ROOT};
use super::grow::{Growth, grow};
use super::tree::{Edge, Node, Tree};
use super::walk::{Task, scratch_for, walk};
use crate::solve::cfr::bidding::epochs::least_score;
use crate::solve::cfr::bidding::progress::Progress;
use crate::solve::cfr::bidding::steps::Steps;
use crate::solve::cfr::bidding::tree::{RESPONSE, STRATEGY};
use crate::solve::cfr::public::simd::vector::{Block, ZERO, with_isa};
use crate::solve::cfr::random_weights;
use crate::solve::tuning::redeals as tuning;
use crate::{Budget, Result, parallel};

/// Arrays of two have an entry for each player's strategy.
#[derive(Clone, Serialize, Deserialize)]
pub struct Learner {
    pub trees: [Tree; 2],
    seed: u64,
    steps: Steps,
    has_grown: bool,
    progress: Progress,
    /// Whether the strategies try every redeal, and keep rare actions longer. That solves a game
    /// more closely, but far more slowly.
    is_patient: bool,
    /// A candidate of a strategy must gain more than this.
    least_gain: f32,
    /// Whether the memory limit has held the trees back.
    pub was_limited: bool,
}

/// What the end of an epoch finds in one tree.
pub struct Review {
    /// What a best response gets from the average strategy.
    pub best_response: f64,
    /// What the stored response gets.
    pub floor: f64,
    candidates: [Vec<Candidate>; 2],
}

impl Learner {
    pub fn new(graphs: &mut [Graph; 2], quiet_openings: usize, seed: u64) -> Self {
        let first = |graph: &mut Graph| {
            let empty = Tree { branches: Vec::new(), quiet_openings };
            with_isa!(|isa| grow(isa, graph, empty, Vec::new(), Growth::new(1.0, true, false)))
        };
        let first_hands = graphs[0].state(ROOT).place.hands;
        let deals: usize =
            first_hands.map(|set| graphs[0].tables.hands[usize::from(set)].count).iter().product();
        Self {
            is_patient: deals <= tuning::MOST_PATIENT_DEALS,
            trees: graphs.each_mut().map(first),
            seed,
            steps: Steps::default(),
            has_grown: false,
            progress: Progress::default(),
            least_gain: 0.0,
            was_limited: false,
        }
    }

    /// Restores what a saved file leaves out. Returns whether the learner can go on.
    pub fn attach(&mut self, graphs: &mut [Graph; 2]) -> bool {
        let trees = self.trees.iter_mut().zip(graphs);
        self.steps.is_sound()
            && parallel::map(trees, |(tree, graph)| tree.attach(graph)) == [true; 2]
    }

    /// About the nanoseconds of one iteration.
    pub fn work(&self) -> usize {
        self.trees.iter().map(|tree| 4 * tree.blocks() + 40 * tree.edges()).sum()
    }

    /// The most memory during an epoch, with two copies of the strategies.
    pub fn bytes(&self) -> usize {
        let of_edge = 2 * (size_of::<Edge>() + size_of::<Node>());
        self.trees
            .iter()
            .map(|tree| 5 * size_of::<Block>() * tree.blocks() + of_edge * tree.edges())
            .sum()
    }

    /// The iterations left in this epoch, or else those of the next.
    pub fn epoch_length(&self) -> u64 {
        self.steps.epoch_length(self.shortest_epoch())
    }

    fn shortest_epoch(&self) -> f64 {
        tuning::LEAST_EPOCH.max(tuning::EPOCH_SHARE * self.steps.iterations() as f64)
    }

    /// Runs at most `most` iterations, and at least one. Returns whether the epoch is over.
    pub fn iterate(&mut self, graphs: &mut [Graph; 2], most: u64) -> bool {
        let steps = self.steps.take(self.epoch_length(), most, self.has_grown);
        parallel::map(self.trees.iter_mut().zip(graphs), |(tree, graph)| {
            let (order, mut scratch) = (tree.order(graph), vec![ZERO; scratch_for(graph, tree)]);
            for step in &steps {
                let is_thorough = step.number.is_multiple_of(tuning::THOROUGH_STRIDE);
                for play in [RESPONSE, STRATEGY] {
                    let (discount, weight) = (step.discounts[play], step.weights[1 - play]);
                    let task = (play, Task::Update { discount, weight, is_thorough });
                    let (all, none) =
                        ((&mut *graph, &mut *tree, &order[..]), &mut Findings::default());
                    with_isa!(|isa| walk(isa, all, task, none, &mut scratch));
                }
            }
        });
        self.steps.is_between_epochs()
    }

    /// Follows the last iteration of an epoch.
    pub fn review(&mut self, graphs: &mut [Graph; 2], budget: &Budget) -> Result<Vec<Review>> {
        let (least_gain, is_patient) = (self.least_gain, self.is_patient);
        let reviews = parallel::map(self.trees.iter_mut().zip(graphs), |(tree, graph)| {
            let (order, mut scratch) = (tree.order(graph), vec![ZERO; scratch_for(graph, tree)]);
            let mut findings = Findings::new(tree, least_gain, is_patient, budget);
            let [best_response, value] = [RESPONSE, STRATEGY].map(|play| {
                let all = (&mut *graph, &mut *tree, &order[..]);
                with_isa!(|isa| walk(isa, all, (play, Task::Review), &mut findings, &mut scratch))
            });
            Review { best_response, floor: -value, candidates: findings.candidates }
        });
        budget.check().map(|()| reviews)
    }

    /// Ends an epoch. The trees may grow by the share `room`.
    pub fn grow(&mut self, graphs: &mut [Graph; 2], mut reviews: Vec<Review>, room: f64) {
        let nash_conv = reviews.iter().map(|review| review.best_response).sum::<f64>().max(0.0);
        let floor: f64 = reviews.iter().map(|review| review.floor).sum();
        let (iterations, quiet) = (self.steps.iterations(), self.trees[0].quiet_openings);
        self.progress.note(nash_conv, iterations);
        let has_stalled = iterations > tuning::STALL_AFTER
            && !self.was_limited
            && self.progress.take_stall(iterations, floor, floor);
        if has_stalled && self.is_patient && quiet > 0 {
            let fewer = quiet.saturating_sub(tuning::FAVOURED);
            return *self = Self { is_patient: true, ..Self::new(graphs, fewer, self.seed) };
        }
        self.is_patient |= has_stalled;
        let is_due = floor > tuning::DUE * nash_conv;
        let growth = if is_due { tuning::GROWTH.min(tuning::ROOM_SHARE * room) } else { 0.0 };
        self.was_limited |= is_due && growth < tuning::GROWTH;
        self.has_grown = growth > 0.0;
        let rows = self.trees.iter().map(|tree| tree.rows(STRATEGY) as f64).sum::<f64>();
        let quota = if self.has_grown { tuning::LEAST_QUOTA + growth * rows } else { 0.0 };
        self.least_gain = (tuning::LEAST_GAIN * nash_conv / rows) as f32;
        let mut random = random_weights(self.seed, self.steps.iterations());
        for review in reviews.iter_mut().filter(|_| self.seed != 0) {
            review.candidates[STRATEGY]
                .iter_mut()
                .for_each(|one| one.score *= 0.5 + random() as f32);
        }
        let all = reviews.iter().flat_map(|review| &review.candidates[STRATEGY]);
        let least_score = least_score(all.map(|one| one.score).collect(), quota as usize);
        let rescale = self.steps.end_epoch(self.has_grown.then(|| self.shortest_epoch()));
        let growth =
            Growth::new(rescale, iterations < tuning::FAVOURED_ITERATIONS, self.is_patient);
        let trees = self.trees.iter_mut().zip(graphs).zip(reviews);
        parallel::map(trees, |((tree, graph), review)| {
            let [of_strategy, mut chosen] = review.candidates;
            if room < -tuning::RESPONSE_ROOM {
                chosen.clear();
            }
            chosen.extend(of_strategy.into_iter().filter(|one| one.score > least_score));
            *tree = with_isa!(|isa| grow(isa, graph, std::mem::take(tree), chosen, growth));
        });
    }
}
