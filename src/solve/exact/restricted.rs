//! The restricted game of the double oracle: the part of the game on which a programme is solved.

use rustc_hash::FxHashMap;

use super::matrix::{Matrix, best};
use crate::tree::{Decisions, InformationSet, Scalar};

/// One player's actions in the restricted game. An information set is *open* once it has an allowed
/// action. At any other set the player has no choice, and mixes its default actions uniformly.
#[derive(Clone)]
pub(super) struct Restriction {
    /// One for each sequence.
    pub allowed: Vec<bool>,
    /// One for each sequence, and true for at least one in each set.
    pub defaults: Vec<bool>,
}

/// For each sequence of a game, a sequence of the part and the factor that gives its probability.
/// `None` is a sequence that the part leaves out.
pub(super) type Embedding<T> = Vec<Option<(usize, T)>>;

impl Restriction {
    fn is_open(&self, set: &InformationSet) -> bool {
        self.allowed[set.sequences()].contains(&true)
    }

    /// The defaults of a set, with their probabilities.
    fn mix<T: Scalar>(&self, set: &InformationSet) -> impl Iterator<Item = (usize, T)> {
        let defaults = set.sequences().filter(|&action| self.defaults[action]);
        let probability = T::one() / defaults.clone().fold(T::zero(), |count, _| count + T::one());
        defaults.map(move |action| (action, probability.clone()))
    }

    fn embed<T: Scalar>(&self, whole: &Decisions) -> (Decisions, Embedding<T>) {
        let (mut part, mut embedding) = (Decisions::default(), vec![None; whole.sequences()]);
        embedding[0] = Some((0, T::one()));
        for set in &whole.sets {
            let Some((parent, factor)) = embedding[set.parent as usize].clone() else { continue };
            if !self.is_open(set) {
                for (action, probability) in self.mix::<T>(set) {
                    embedding[action] = Some((parent, factor.clone() * probability));
                }
                continue;
            }
            let actions = set.sequences().filter(|&action| self.allowed[action]);
            let count = actions.clone().count();
            let first = if count == 1 { parent } else { part.add(parent, count).sequences().start };
            for (action, image) in actions.zip(first..) {
                embedding[action] = Some((image, factor.clone()));
            }
        }
        (part, embedding)
    }

    /// Allows the actions of a best response to what each sequence `earns`. That response leaves
    /// the part only where it gains more than `margin`. Returns whether it does so anywhere.
    pub fn grow<T: Scalar>(&mut self, whole: &Decisions, mut earns: Vec<T>, margin: &T) -> bool {
        // `None` is the mix of defaults.
        let mut choices = vec![None; whole.sets.len()];
        for (set, choice) in whole.sets.iter().zip(&mut choices).rev() {
            let allowed = set.sequences().filter(|&action| self.allowed[action]);
            *choice = self.is_open(set).then(|| best(allowed, &earns));
            let mut value = match *choice {
                Some(action) => earns[action].clone(),
                None => self.mix(set).fold(T::zero(), |sum, (a, p)| sum + earns[a].clone() * p),
            };
            let new = best(set.sequences(), &earns);
            if earns[new] > value.clone() + margin.clone() {
                (*choice, value) = (Some(new), earns[new].clone());
            }
            earns[set.parent as usize] += value;
        }
        let (mut played, mut grew) = (vec![false; whole.sequences()], false);
        played[0] = true;
        for (set, choice) in whole.sets.iter().zip(choices) {
            let was_open = self.is_open(set);
            match choice {
                _ if !played[set.parent as usize] => {}
                None => set.sequences().for_each(|a| played[a] = self.defaults[a]),
                Some(choice) => {
                    grew |= !self.allowed[choice];
                    if !was_open {
                        // The part must keep what it had.
                        set.sequences().for_each(|a| self.allowed[a] = self.defaults[a]);
                    }
                    (played[choice], self.allowed[choice]) = (true, true);
                }
            }
        }
        grew
    }
}

/// The part of `form` in which the players keep to their restrictions.
pub(super) fn restrict<T: Scalar>(
    form: &Matrix<T>,
    restrictions: &[Restriction; 2],
) -> (Matrix<T>, [Embedding<T>; 2]) {
    let [(first, rows), (second, columns)] =
        [0, 1].map(|player| restrictions[player].embed::<T>(&form.players[player]));
    let mut sums = FxHashMap::default();
    for ([row, column], payoff) in &form.entries {
        if let (Some((row, own)), Some((column, other))) = (&rows[*row], &columns[*column]) {
            let weighted = payoff.clone() * own.clone() * other.clone();
            *sums.entry([*row, *column]).or_insert_with(T::zero) += weighted;
        }
    }
    let mut entries: Vec<_> = sums.into_iter().filter(|(_, sum)| !sum.is_zero()).collect();
    entries.sort_unstable_by_key(|&(sequences, _)| sequences);
    (Matrix { players: [first, second], entries }, [rows, columns])
}

/// The plans of the whole game that play as `plans` do in a part of it.
pub(super) fn lift<T: Scalar>(plans: &[Vec<T>; 2], embeddings: &[Embedding<T>; 2]) -> [Vec<T>; 2] {
    [0, 1].map(|player| lift_plan(&plans[player], &embeddings[player]))
}

pub(super) fn lift_plan<T: Scalar>(plan: &[T], embedding: &Embedding<T>) -> Vec<T> {
    let weight = |(image, factor): &(usize, T)| plan[*image].clone() * factor.clone();
    embedding.iter().map(|image| image.as_ref().map_or(T::zero(), weight)).collect()
}
