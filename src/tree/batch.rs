//! What the game says about consecutive histories, so that one thread can ask it while another
//! compiles the answers.

use num_rational::BigRational;

use super::Scalar;
use crate::game::walk::Walk;
use crate::limits::Pace;
use crate::{Game, Result, Turn};

/// A batch holds about this many nodes and actions. More leaves the cache; fewer makes the threads
/// wait for each other more often.
const SIZE: usize = 1 << 15;
const PART: usize = 1 << 9;
/// About the nanoseconds that a node takes.
const NODE_WORK: usize = 100;

/// A node, in preorder.
#[derive(Clone, Copy)]
pub(super) struct Visit {
    pub turn: Turn,
    pub depth: u32,
    /// The index of the move that leads to it.
    pub choice: u32,
    /// How many of the batch's actions are its own, or of the numbers unless a player moves.
    pub count: usize,
}

pub(super) struct Batch<G: Game, T> {
    pub visits: Vec<Visit>,
    /// One for each node at which a player moves.
    pub views: Vec<G::View>,
    pub actions: Vec<G::Action>,
    /// Chance's probabilities, and payoffs.
    pub numbers: Vec<T>,
    /// What to take off each player's payoffs; empty if nothing.
    shifts: Vec<BigRational>,
}

impl<G: Game, T: Scalar> Batch<G, T> {
    pub fn new(shifts: &[BigRational]) -> Self {
        let (visits, views, actions, numbers) = Default::default();
        Self { visits, views, actions, numbers, shifts: shifts.to_vec() }
    }

    fn len(&self) -> usize {
        self.visits.len() + self.actions.len()
    }

    /// Replaces the nodes by the walk's next ones, and returns whether more may follow. After an
    /// error it holds those before the fault.
    pub fn fill(&mut self, game: &G, walk: &mut Walk<G>, pace: &mut Pace) -> Result<bool> {
        self.visits.clear();
        self.views.clear();
        self.actions.clear();
        self.numbers.clear();
        // The other thread has this batch in its cache, and single writes to it would stall.
        let (mut part, mut goes_on) = (Self::new(&self.shifts), Ok(true));
        while self.len() < SIZE && matches!(goes_on, Ok(true)) {
            goes_on = part.extend(game, walk, pace);
            self.visits.append(&mut part.visits);
            self.views.append(&mut part.views);
            self.actions.append(&mut part.actions);
            self.numbers.append(&mut part.numbers);
        }
        goes_on
    }

    fn extend(&mut self, game: &G, walk: &mut Walk<G>, pace: &mut Pace) -> Result<bool> {
        while self.len() < PART {
            if !walk.advance()? {
                return Ok(false);
            }
            let node = walk.node();
            pace.spend(NODE_WORK + node.actions.len())?;
            let count = if let Turn::Player(_) = node.turn {
                self.views.push(game.view(&node.state));
                self.actions.extend_from_slice(&node.actions);
                node.actions.len()
            } else if node.turn == Turn::Over && !self.shifts.is_empty() {
                let payoffs = node.exact_numbers().into_iter().zip(&self.shifts);
                self.numbers.extend(payoffs.map(|(payoff, shift)| T::from_exact(payoff - shift)));
                node.numbers.len()
            } else {
                T::read(node, &mut self.numbers);
                node.numbers.len()
            };
            let (depth, choice) = (walk.depth() as u32, walk.last_choice().unwrap_or(0) as u32);
            self.visits.push(Visit { turn: node.turn, depth, choice, count });
        }
        Ok(true)
    }
}
