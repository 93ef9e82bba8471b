//! A [`Game`] compiled to flat arrays: its sequence form, in floats or in exact fractions.
//!
//! A *sequence* is a player's last decision: an information set and one of its actions. With
//! perfect recall it determines all earlier decisions of that player. So an ending is described by
//! one sequence for each player, and no inner node is stored.

mod batch;
mod compile;
mod endings;
mod normal;
mod scalar;
mod scale;
mod size;

use std::ops::Range;
use std::sync::{Arc, OnceLock};

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

pub(crate) use endings::{Endings, Run, Sequences};
pub(crate) use normal::NormalForm;
pub(crate) use scalar::{SUM_TOLERANCE, Scalar};
pub(crate) use scale::{least_deviation, median_and_deviation};
pub use size::Size;

use crate::{Game, parallel};

/// The sequence of a player who has not acted yet.
pub(crate) const EMPTY_SEQUENCE: u32 = 0;

/// With more, a pass over the endings is worth a thread for each player.
pub(crate) const MANY_ENDINGS: usize = 50_000;

/// A compiled game, with the means to find its information sets by what a player sees.
pub(crate) struct Tree<G: Game, T = f64> {
    pub form: SequenceForm<T>,
    pub catalogues: Vec<Arc<Catalogue<G::View, G::Action>>>,
}

/// The numbers of a compiled game. Solvers that work on it are compiled once, for all games.
pub(crate) struct SequenceForm<T = f64> {
    /// One for each player.
    pub decisions: Vec<Arc<Decisions>>,
    pub endings: Endings<T>,
    /// The sum of the payoffs, if it is the same at every ending.
    pub constant_sum: Option<T>,
    /// For each player, what has been taken off every payoff here, so that floats keep their
    /// differences. It is 0 unless the payoffs crowd round a large number.
    pub shifts: Vec<f64>,
    /// About the memory that it takes, with a solver's work on it.
    pub bytes: u64,
    /// The most moves of chance in one history.
    chance_depth: usize,
    operations: OnceLock<usize>,
    scale: OnceLock<Option<f64>>,
}

impl<T: Clone> SequenceForm<T> {
    pub fn players(&self) -> usize {
        self.decisions.len()
    }

    /// The most arithmetic operations that one ending's term goes through on its way into a best
    /// response's value. That bounds the error from rounding.
    pub fn operations(&self) -> usize {
        *self.operations.get_or_init(|| {
            let (runs, players) = (&self.endings.runs, self.players());
            let of_player = |(player, own): (usize, &Arc<Decisions>)| {
                // A probability is a quotient by the sum over its set, and then a factor of a plan.
                let mut counts = zeros::<usize>(own.sequences());
                for set in &own.sets {
                    let count = counts[set.parent as usize] + set.sequences().len() + 1;
                    counts[set.sequences()].fill(count);
                }
                let products = 1 + counts.iter().max().unwrap_or(&0);
                counts.fill(0);
                for run in runs {
                    let lowest = run.lowest[player];
                    for offsets in run.offsets.chunks_exact(players) {
                        counts[(lowest + offsets[player]) as usize] += 1;
                    }
                }
                for set in own.sets.iter().rev() {
                    let below = counts[set.sequences()].iter().copied().max().unwrap_or(0);
                    counts[set.parent as usize] = counts[set.parent as usize].max(below) + 1;
                }
                [products, counts[EMPTY_SEQUENCE as usize]]
            };
            let is_large = self.endings.len() > MANY_ENDINGS;
            let all = parallel::map_if(is_large, self.decisions.iter().enumerate(), of_player);
            let products: usize = all.iter().map(|own| own[0]).sum();
            2 * self.chance_depth + 2 + products + all.iter().map(|own| own[1]).max().unwrap_or(0)
        })
    }

    /// The sequences of all players together.
    pub fn all_sequences(&self) -> usize {
        self.decisions.iter().map(|own| own.sequences()).sum()
    }

    /// No history has more moves of the players.
    pub fn most_moves(&self) -> usize {
        let of_player = |own: &Arc<Decisions>| {
            let mut lengths = vec![0; own.sequences()];
            for set in &own.sets {
                let length = lengths[set.parent as usize] + 1;
                lengths[set.sequences()].fill(length);
            }
            lengths.into_iter().max().unwrap_or(0)
        };
        self.decisions.iter().map(of_player).sum()
    }

    /// Whether each player chooses once in every history, knowing nothing.
    pub fn is_table(&self) -> bool {
        self.decisions.iter().all(|own| own.sets.len() == 1)
            && self.endings.runs.iter().all(|run| !run.lowest.contains(&EMPTY_SEQUENCE))
    }

    pub fn is_two_player_constant_sum(&self) -> bool {
        self.players() == 2 && self.constant_sum.is_some()
    }
}

impl<T: Scalar> SequenceForm<T> {
    fn new(
        decisions: Vec<Arc<Decisions>>,
        endings: Endings<T>,
        chance_depth: usize,
        bytes: u64,
    ) -> Self {
        Self {
            constant_sum: T::constant_sum(endings.payoffs()),
            shifts: vec![0.0; decisions.len()],
            decisions,
            endings,
            bytes,
            chance_depth,
            operations: OnceLock::new(),
            scale: OnceLock::new(),
        }
    }
}

/// One player's information sets. Each comes after the one that leads to it.
#[derive(Clone, Debug, Default)]
pub(crate) struct Decisions {
    pub sets: Vec<InformationSet>,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct InformationSet {
    /// The sequence that leads here.
    pub parent: u32,
    first: u32,
    end: u32,
}

impl InformationSet {
    /// The sequences of this set's actions.
    #[inline]
    pub fn sequences(&self) -> Range<usize> {
        self.first as usize..self.end as usize
    }
}

impl Decisions {
    /// The number of sequences, the empty one included.
    pub fn sequences(&self) -> usize {
        self.sets.last().map_or(1, |set| set.end as usize)
    }

    /// Adds an information set with this many actions after the sequence `parent`.
    pub fn add(&mut self, parent: usize, actions: usize) -> InformationSet {
        let first = self.sequences() as u32;
        let set = InformationSet { parent: parent as u32, first, end: first + actions as u32 };
        self.sets.push(set);
        set
    }

    /// Scales weights, one for each sequence, to a distribution at each set; uniformly where all
    /// are zero.
    pub fn normalised(&self, weights: &[f64]) -> Vec<f64> {
        let mut probabilities = weights.to_vec();
        probabilities[EMPTY_SEQUENCE as usize] = 1.0;
        for set in &self.sets {
            normalise(&mut probabilities[set.sequences()]);
        }
        probabilities
    }

    /// Whether `probabilities`, one for each sequence, are a distribution at each set.
    pub fn is_strategy(&self, probabilities: &[f64]) -> bool {
        let sums_to_one = |set: &InformationSet| {
            let total: f64 = probabilities[set.sequences()].iter().sum();
            (total - 1.0).abs() <= 4.0 * f64::EPSILON * set.sequences().len() as f64
        };
        probabilities.len() == self.sequences()
            && probabilities.iter().all(|&probability| probability >= 0.0)
            && self.sets.iter().all(sums_to_one)
    }

    /// The realisation plan: for each sequence, the product of the player's own probabilities.
    pub fn plan(&self, probabilities: &[f64]) -> Vec<f64> {
        let mut plan = vec![0.0; self.sequences()];
        self.write_plan(probabilities, &mut plan);
        plan
    }

    pub fn write_plan(&self, probabilities: &[f64], plan: &mut [f64]) {
        plan[EMPTY_SEQUENCE as usize] = 1.0;
        for set in &self.sets {
            let reach = plan[set.parent as usize];
            for sequence in set.sequences() {
                plan[sequence] = reach * probabilities[sequence];
            }
        }
    }
}

/// Zeros to add to. They are written out, because reading a fresh page before writing it costs a
/// second page fault, and interrupts every other thread.
pub(crate) fn zeros<T: Clone + Default>(count: usize) -> Vec<T> {
    let mut zeros = Vec::with_capacity(count);
    zeros.resize(count, std::hint::black_box(T::default()));
    zeros
}

/// Scales weights to sum to 1; uniformly if all are zero.
#[inline]
pub(crate) fn normalise(weights: &mut [f64]) {
    let total: f64 = weights.iter().sum();
    if total > 0.0 {
        weights.iter_mut().for_each(|weight| *weight /= total);
    } else {
        weights.fill(1.0 / weights.len() as f64);
    }
}

/// The game's own terms for one player's information sets and sequences.
pub(crate) struct Catalogue<View, Action> {
    pub decisions: Arc<Decisions>,
    /// In the order of [`Decisions::sets`].
    pub views: IndexSet<View, FxBuildHasher>,
    /// Where each set's actions begin in `actions`. Sets with the same actions mostly share them.
    lists: Vec<u32>,
    actions: Vec<Action>,
}

impl<View, Action> Catalogue<View, Action> {
    /// The actions of a pure strategy, which is given by its sequences.
    pub fn name(&self, game: &impl Game<Action = Action>, strategy: &[usize]) -> String {
        let labels = strategy.iter().map(|&own| {
            let set = self.decisions.sets.partition_point(|set| set.sequences().end <= own);
            game.action_label(&self.actions(set)[own - self.decisions.sets[set].sequences().start])
        });
        labels.collect::<Vec<_>>().join(", ")
    }

    /// The actions of the information set with this index.
    pub fn actions(&self, set: usize) -> &[Action] {
        &self.actions[self.lists[set] as usize..][..self.decisions.sets[set].sequences().len()]
    }
}
