//! From a game to its exact sequence form, and from plans back to choices by view.

use num_rational::BigRational;
use num_traits::{One, Zero};
use rustc_hash::FxHashMap;

use super::form::{Decisions, Form, Scalar};
use super::{Answer, Choices};
use crate::game::walk::Walk;
use crate::{Game, Result, Turn};

/// A game of perfect recall in which player 1, if there is one, loses what player 0 wins.
pub(super) struct Compiled<G: Game> {
    pub form: Form<BigRational>,
    /// The index of each view among its player's sets.
    sets: [FxHashMap<G::View, usize>; 2],
    /// The sum of the payoffs in every ending.
    pub total: BigRational,
}

/// A node on the path from the root.
struct Ancestor {
    sequences: [usize; 2],
    reach: BigRational,
    /// The acting player and the sequence of their first action.
    mover: Option<(usize, usize)>,
    chances: Vec<BigRational>,
}

impl<G: Game> Compiled<G> {
    /// The inner error says that time ran out, or that the game has neither one player nor two
    /// and a constant sum.
    pub fn new(game: &G, expired: &dyn Fn() -> bool) -> Result<Result<Self, Answer<G>>> {
        if game.players() > 2 {
            return Ok(Err(Answer::DoesNotApply));
        }
        let mut players = [Decisions::default(), Decisions::default()];
        let mut sets = [FxHashMap::default(), FxHashMap::default()];
        let (mut entries, mut total) = (Vec::new(), None);
        let mut path: Vec<Ancestor> = Vec::new();
        let mut walk = Walk::new(game);
        while walk.advance()? {
            if expired() {
                return Ok(Err(Answer::Stopped(Vec::new())));
            }
            path.truncate(walk.depth());
            let (mut sequences, mut reach) = ([0, 0], BigRational::one());
            if let (Some(parent), Some(choice)) = (path.last(), walk.last_choice()) {
                (sequences, reach) = (parent.sequences, parent.reach.clone());
                match parent.mover {
                    Some((player, first)) => sequences[player] = first + choice,
                    None => reach *= &parent.chances[choice],
                }
            }
            let node = walk.node();
            let numbers = node.exact_numbers();
            match node.turn {
                Turn::Chance => {
                    path.push(Ancestor { sequences, reach, mover: None, chances: numbers })
                }
                Turn::Player(player) => {
                    let own = &mut players[player];
                    let index = *sets[player].entry(game.view(&node.state)).or_insert_with(|| {
                        own.add(sequences[player], node.actions.len());
                        own.sets.len() - 1
                    });
                    let mover = Some((player, own.sets[index].actions.start));
                    path.push(Ancestor { sequences, reach, mover, chances: numbers });
                }
                Turn::Over => {
                    if let [first, second] = numbers.as_slice() {
                        let sum = first + second;
                        if *total.get_or_insert_with(|| sum.clone()) != sum {
                            return Ok(Err(Answer::DoesNotApply));
                        }
                    }
                    if !reach.is_zero() && !numbers[0].is_zero() {
                        entries.push((sequences, reach * &numbers[0]));
                    }
                }
            }
        }
        Ok(Ok(Self { form: Form { players, entries }, sets, total: total.unwrap_or_default() }))
    }

    /// The probabilities of the actions in each set. Where a player's own plan never
    /// leads, they are even.
    pub fn choices<T: Scalar>(&self, plans: &[Vec<T>; 2]) -> Choices<G, T> {
        (0..2).map(|player| self.choices_of(player, &plans[player])).collect()
    }

    fn choices_of<T: Scalar>(&self, player: usize, plan: &[T]) -> FxHashMap<G::View, Vec<T>> {
        let normalised = |index: usize| {
            let actions = self.form.players[player].sets[index].actions.clone();
            let mut weights: Vec<T> = plan[actions].iter().map(T::abs).collect();
            if weights.iter().all(T::is_zero) {
                weights.fill(T::one());
            }
            let total = weights.iter().cloned().fold(T::zero(), T::add);
            weights.into_iter().map(|weight| weight / total.clone()).collect()
        };
        self.sets[player].iter().map(|(view, &index)| (view.clone(), normalised(index))).collect()
    }
}
