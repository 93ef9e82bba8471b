//! A two-player zero-sum game as a sparse payoff matrix over the players' sequences.

use std::ops::Range;

use crate::tree::{Decisions, InformationSet, Scalar, SequenceForm, Sequences};

impl Decisions {
    /// Whether `plan` gives each sequence its probability under some strategy.
    pub fn admits<T: Scalar>(&self, plan: &[T]) -> bool {
        let total =
            |set: &InformationSet| plan[set.sequences()].iter().cloned().fold(T::zero(), T::add);
        plan[0].is_one()
            && plan.iter().all(|weight| *weight >= T::zero())
            && self.sets.iter().all(|set| total(set) == plan[set.parent as usize])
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
            *choice = choose(set.sequences(), values);
            if !values[*choice].is_zero() {
                let value = values[*choice].clone();
                values[set.parent as usize] += value;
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
pub(super) struct Matrix<T> {
    pub players: [Decisions; 2],
    pub entries: Vec<([usize; 2], T)>,
}

impl<T: Scalar> Matrix<T> {
    /// The matrix of a game of one player, or of two with a constant sum.
    pub fn new(form: &SequenceForm<T>) -> Option<Self> {
        (form.players() == 1 || form.is_two_player_constant_sum()).then_some(())?;
        let decisions = |player: usize| form.decisions.get(player).map(|own| Decisions::clone(own));
        let entry = |(chance, sequences, payoffs): (T, Sequences, &[T])| {
            let pair = [0, 1].map(|player| sequences.get(player).map_or(0, |&own| own as usize));
            (pair, chance * payoffs[0].clone())
        };
        Some(Self {
            players: [0, 1].map(|player| decisions(player).unwrap_or_default()),
            entries: form
                .endings
                .iter()
                .map(entry)
                .filter(|(_, payoff)| !payoff.is_zero())
                .collect(),
        })
    }

    /// What each sequence of `player` earns at once against the other's plan.
    pub fn utilities(&self, player: usize, other_plan: &[T]) -> Vec<T> {
        let mut utilities = vec![T::zero(); self.players[player].sequences()];
        for (sequences, payoff) in &self.entries {
            let reach = &other_plan[sequences[1 - player]];
            if !reach.is_zero() {
                let earned = reach.clone() * payoff.clone();
                utilities[sequences[player]] += if player == 0 { earned } else { -earned };
            }
        }
        utilities
    }

    /// What each player's best response to the other's plan earns. The sum is NashConv.
    pub fn best_response_values(&self, plans: &[Vec<T>; 2]) -> [T; 2] {
        [0, 1].map(|player| {
            let mut values = self.utilities(player, &plans[1 - player]);
            self.players[player].back_up(&mut values, best);
            values.swap_remove(0)
        })
    }
}
