//! Backward induction in exact fractions, for any number of players and any payoffs.

use num_rational::BigRational;
use num_traits::{One, Zero};
use rustc_hash::FxHashMap;

use super::answer::Answer;
use crate::game::walk::Walk;
use crate::solve::solution::Choices;
use crate::{Game, Result, Turn};

/// A node whose children are still being visited.
struct Open<G: Game> {
    /// The acting player and their view, unless chance acts or the game is over.
    mover: Option<(usize, G::View)>,
    chances: Vec<BigRational>,
    actions: usize,
    done: usize,
    best: usize,
    values: Vec<BigRational>,
}

impl<G: Game> Open<G> {
    /// Takes in the values of the next child. Of equally good actions the first is kept.
    fn absorb(&mut self, values: Vec<BigRational>) {
        match self.mover {
            Some((player, _)) if self.done == 0 || values[player] > self.values[player] => {
                (self.best, self.values) = (self.done, values);
            }
            Some(_) => {}
            None => {
                let chance = &self.chances[self.done];
                self.values.iter_mut().zip(values).for_each(|(sum, value)| *sum += value * chance);
            }
        }
        self.done += 1;
    }
}

/// Finds a subgame-perfect equilibrium, unless a player ever has to choose without knowing the
/// whole history.
pub(super) fn solve<G: Game>(game: &G, expired: &dyn Fn() -> bool) -> Result<Answer<G>> {
    let mut choices: Choices<G> = vec![FxHashMap::default(); game.players()];
    let mut path: Vec<Open<G>> = Vec::new();
    let mut walk = Walk::new(game);
    while !expired() && walk.advance()? {
        let node = walk.node();
        let zeros = || vec![BigRational::zero(); game.players()];
        let (mover, chances, values) = match node.turn {
            Turn::Player(player) => (Some((player, game.view(&node.state))), vec![], vec![]),
            Turn::Chance => (None, node.exact_numbers(), zeros()),
            Turn::Over => (None, vec![], node.exact_numbers()),
        };
        path.push(Open { mover, chances, actions: node.actions.len(), done: 0, best: 0, values });
        while let Some(closed) = path.pop_if(|open| open.done == open.actions) {
            if let Some((player, view)) = closed.mover {
                let mut pure = vec![BigRational::zero(); closed.actions];
                pure[closed.best] = BigRational::one();
                if choices[player].insert(view, pure).is_some() && closed.actions > 1 {
                    return Ok(Answer::DoesNotApply);
                }
            }
            match path.last_mut() {
                Some(_) if expired() => break,
                Some(parent) => parent.absorb(closed.values),
                None => return Ok(Answer::Proved(choices, closed.values)),
            }
        }
    }
    Ok(Answer::Stopped(Vec::new()))
}
