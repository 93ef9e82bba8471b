//! The sequence form of a two-player game, over floats or exact fractions.

use std::ops::{AddAssign, Range};

use num_traits::Signed;

/// A float or an exact fraction.
pub(super) trait Scalar: Signed + Clone + PartialOrd + AddAssign {}

impl<T: Signed + Clone + PartialOrd + AddAssign> Scalar for T {}

/// An information set: the sequence that leads to it, and the sequences of its actions.
#[derive(Clone, Debug)]
pub(super) struct Set {
    pub parent: usize,
    pub actions: Range<usize>,
}

/// One player's information sets, each after those above it. Sequence 0 is the empty one.
#[derive(Clone, Debug, Default)]
pub(super) struct Decisions {
    pub sets: Vec<Set>,
}

impl Decisions {
    pub fn sequences(&self) -> usize {
        self.sets.last().map_or(1, |set| set.actions.end)
    }

    /// Adds an information set and returns the sequence of its first action.
    pub fn add(&mut self, parent: usize, actions: usize) -> usize {
        let first = self.sequences();
        self.sets.push(Set { parent, actions: first..first + actions });
        first
    }

    /// Whether `plan` gives each sequence its probability under some strategy.
    pub fn admits<T: Scalar>(&self, plan: &[T]) -> bool {
        let total = |set: &Set| plan[set.actions.clone()].iter().cloned().fold(T::zero(), T::add);
        plan[0].is_one()
            && plan.iter().all(|weight| *weight >= T::zero())
            && self.sets.iter().all(|set| total(set) == plan[set.parent])
    }

    /// Turns what each sequence earns at once into what it earns when play goes on by `choose`.
    /// Returns the sequence chosen in each set.
    pub fn back_up<T: Scalar>(
        &self,
        values: &mut [T],
        choose: impl Fn(Range<usize>, &[T]) -> usize,
    ) -> Vec<usize> {
        let mut choices = vec![0; self.sets.len()];
        for (set, choice) in self.sets.iter().zip(&mut choices).rev() {
            *choice = choose(set.actions.clone(), values);
            if !values[*choice].is_zero() {
                let value = values[*choice].clone();
                values[set.parent] += value;
            }
        }
        choices
    }
}

/// The first of `sequences` with the greatest value.
pub(super) fn best<T: Scalar>(sequences: impl Iterator<Item = usize>, values: &[T]) -> usize {
    let better = |best, next| if values[next] > values[best] { next } else { best };
    sequences.reduce(better).expect("every information set has an action")
}

/// A zero-sum game. Each entry is a pair of sequences and player 0's payoff, weighted by chance.
#[derive(Clone, Debug)]
pub(super) struct Form<T> {
    pub players: [Decisions; 2],
    pub entries: Vec<([usize; 2], T)>,
}

impl<T: Scalar> Form<T> {
    /// What each sequence of `player` earns at once against the other's plan.
    pub fn earnings(&self, player: usize, other_plan: &[T]) -> Vec<T> {
        let mut earnings = vec![T::zero(); self.players[player].sequences()];
        for (sequences, payoff) in &self.entries {
            let reach = &other_plan[sequences[1 - player]];
            if !reach.is_zero() {
                let earned = reach.clone() * payoff.clone();
                earnings[sequences[player]] += if player == 0 { earned } else { -earned };
            }
        }
        earnings
    }

    /// What each player's best response to the other's plan earns. The sum is NashConv.
    pub fn best_response_values(&self, plans: &[Vec<T>; 2]) -> [T; 2] {
        [0, 1].map(|player| {
            let mut values = self.earnings(player, &plans[1 - player]);
            self.players[player].back_up(&mut values, best);
            values.swap_remove(0)
        })
    }
}
