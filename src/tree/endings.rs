//! The endings of a compiled game, stored so that repetition costs little.
//!
//! Different deals lead to subtrees of one shape, in which the sequences differ only by a constant
//! for each player. So endings are kept in runs, and equal runs share their arrays.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use super::Scalar;

/// A run ends at this length, or after a move of chance once it has the least.
const LONGEST_RUN: usize = 1024;
const SHORTEST_RUN: usize = 256;
/// Past this many different outcomes, looking for an equal one is not worth its memory.
const MAX_SHARED_OUTCOMES: usize = 1 << 16;

/// One for each player.
pub(crate) type Sequences = SmallVec<[u32; 6]>;

/// Consecutive endings.
pub(crate) struct Run {
    /// Each player's lowest sequence, and highest.
    pub lowest: Sequences,
    pub highest: Sequences,
    /// For each ending and player, the sequence less the lowest.
    pub offsets: Arc<[u32]>,
    /// For each ending, the number of its outcome.
    pub outcomes: Arc<[u32]>,
}

/// All endings, in preorder.
pub(crate) struct Endings<T> {
    players: usize,
    count: usize,
    pub runs: Vec<Run>,
    /// For each outcome, the probability that chance plays to it, and then each player's payoff.
    numbers: Vec<T>,
}

impl<T: Clone> Endings<T> {
    pub fn len(&self) -> usize {
        self.count
    }

    /// The probability by chance and the payoffs of an outcome.
    #[inline]
    pub fn outcome(&self, number: u32) -> (&T, &[T]) {
        let row = &self.numbers[number as usize * (self.players + 1)..][..=self.players];
        (&row[0], &row[1..])
    }

    /// The payoffs that occur, some of them more than once.
    pub fn payoffs(&self) -> impl Iterator<Item = &[T]> + Clone {
        self.numbers.chunks_exact(self.players + 1).map(|row| &row[1..])
    }

    pub fn set_all_payoffs(&mut self, payoff: T) {
        let rows = self.numbers.chunks_exact_mut(self.players + 1);
        rows.for_each(|row| row[1..].fill(payoff.clone()));
    }

    /// Each ending's probability by chance, sequences and payoffs.
    pub fn iter(&self) -> impl Iterator<Item = (T, Sequences, &[T])> {
        self.runs.iter().flat_map(move |run| {
            let endings = run.offsets.chunks_exact(self.players).zip(&*run.outcomes);
            endings.map(move |(offsets, &outcome)| {
                let mut sequences = Sequences::from_slice(offsets);
                sequences.iter_mut().zip(&run.lowest).for_each(|(own, lowest)| *own += lowest);
                let (chance, payoffs) = self.outcome(outcome);
                (chance.clone(), sequences, payoffs)
            })
        })
    }
}

pub(super) struct Builder<T> {
    done: Endings<T>,
    /// The run that is still open.
    sequences: Vec<u32>,
    outcomes: Vec<u32>,
    arrays: FxHashSet<Arc<[u32]>>,
    outcome_of_hash: FxHashMap<u64, u32>,
    /// The memory taken so far.
    pub bytes: usize,
}

impl<T: Scalar> Builder<T> {
    pub fn new(players: usize) -> Self {
        Self {
            done: Endings { players, count: 0, runs: Vec::new(), numbers: Vec::new() },
            sequences: Vec::new(),
            outcomes: Vec::new(),
            arrays: FxHashSet::default(),
            outcome_of_hash: FxHashMap::default(),
            bytes: 0,
        }
    }

    #[inline]
    pub fn push(&mut self, chance: T, sequences: &[u32], payoffs: &[T]) {
        let (numbers, width) = (&mut self.done.numbers, self.done.players + 1);
        let start = numbers.len();
        numbers.push(chance);
        numbers.extend(payoffs.iter().cloned());
        let (hash, new) = (T::hash(&numbers[start..]), (start / width) as u32);
        let known = hash.and_then(|hash| self.outcome_of_hash.get(&hash).copied());
        match known.filter(|&old| numbers[old as usize * width..][..width] == numbers[start..]) {
            Some(old) => {
                numbers.truncate(start);
                self.outcomes.push(old);
            }
            None => {
                if self.outcome_of_hash.len() < MAX_SHARED_OUTCOMES {
                    self.outcome_of_hash.extend(hash.map(|hash| (hash, new)));
                }
                self.bytes += width * T::BYTES;
                self.outcomes.push(new);
            }
        }
        self.sequences.extend(sequences.iter().copied());
        if self.outcomes.len() == LONGEST_RUN {
            self.close_run();
        }
    }

    /// Notes a move of chance. Runs that begin at such moves line up with those of other deals.
    pub fn follow_chance(&mut self) {
        if self.outcomes.len() >= SHORTEST_RUN {
            self.close_run();
        }
    }

    fn close_run(&mut self) {
        let players = self.done.players;
        let of = |player| self.sequences.iter().skip(player).step_by(players).copied();
        let lowest: Sequences = (0..players).map(|player| of(player).min().unwrap_or(0)).collect();
        let highest = (0..players).map(|player| of(player).max().unwrap_or(0)).collect();
        for ending in self.sequences.chunks_exact_mut(players) {
            ending.iter_mut().zip(&lowest).for_each(|(own, lowest)| *own -= lowest);
        }
        self.done.count += self.outcomes.len();
        let [offsets, outcomes] = [&mut self.sequences, &mut self.outcomes].map(|array| {
            let shared = self.arrays.get(&array[..]).cloned().unwrap_or_else(|| {
                let new = Arc::<[u32]>::from(&array[..]);
                self.bytes += size_of_val(&*new);
                self.arrays.insert(new.clone());
                new
            });
            array.clear();
            shared
        });
        self.bytes += size_of::<Run>();
        self.done.runs.push(Run { lowest, highest, offsets, outcomes });
    }

    pub fn finish(mut self) -> Endings<T> {
        if !self.outcomes.is_empty() {
            self.close_run();
        }
        self.done
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn endings_come_back_as_they_went_in_and_equal_runs_are_stored_once() {
        let ending = |deal: u32, at: u32| {
            (0.25, [deal * 5000 + at, at % 7], [f64::from(at % 3), f64::from(deal % 2)])
        };
        let (mut builder, mut plain) = (Builder::new(2), Vec::new());
        for deal in 0..40 {
            builder.follow_chance();
            for (chance, sequences, payoffs) in (0..3000).map(|at| ending(deal, at)) {
                builder.push(chance, &sequences, &payoffs);
                plain.push((chance, sequences.to_vec(), payoffs.to_vec()));
            }
        }
        assert!(builder.bytes < plain.len(), "{} bytes", builder.bytes);
        let endings = builder.finish();
        let read =
            endings.iter().map(|(chance, own, payoffs)| (chance, own.to_vec(), payoffs.to_vec()));
        assert!(endings.len() == plain.len() && read.eq(plain));
    }
}
