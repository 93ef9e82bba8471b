//! What the search reports. Everything in an answer is proven, and what is not is listed as open.

use serde::{Deserialize, Serialize};

use crate::game::PlayerSet;

/// Who can win from a position.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Outcome {
    pub(super) winners: Verdicts,
    pub(super) coalitions: Vec<PlayerSet>,
    pub(super) open_coalitions: Vec<PlayerSet>,
}

/// The players of whom something is proven, and those of whom it is neither proven nor refuted.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Verdicts {
    pub proven: PlayerSet,
    pub open: PlayerSet,
}

impl Verdicts {
    /// Takes one answer for each of `players`.
    pub fn new(players: PlayerSet, answers: &[Option<bool>]) -> Self {
        let with = |wanted| {
            let pairs = players.iter().zip(answers);
            pairs.filter(|(_, answer)| **answer == wanted).map(|(player, _)| player).collect()
        };
        Self { proven: with(Some(true)), open: with(None) }
    }
}

impl Outcome {
    /// Those who win in some pure subgame-perfect equilibrium, when each cares only about winning.
    pub fn possible_winners(&self) -> PlayerSet {
        self.winners.proven
    }

    /// Those of whom it is still open whether they are possible winners.
    pub fn open_winners(&self) -> PlayerSet {
        self.winners.open
    }

    /// The minimal coalitions that can make sure that a member wins, smallest first. A part of one
    /// may yet do so too, if that part is among the [open ones](Self::open_coalitions).
    pub fn coalitions(&self) -> &[PlayerSet] {
        &self.coalitions
    }

    /// The coalitions of which it is still open whether they force a win.
    pub fn open_coalitions(&self) -> &[PlayerSet] {
        &self.open_coalitions
    }

    /// Whether nothing is open.
    pub fn is_complete(&self) -> bool {
        self.winners.open.is_empty() && self.open_coalitions.is_empty()
    }
}

/// A legal action, and who can win after it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Choice<A> {
    pub(super) action: A,
    pub(super) winners: Verdicts,
}

impl<A> Choice<A> {
    /// The action.
    pub fn action(&self) -> &A {
        &self.action
    }

    /// The possible winners after it.
    pub fn possible_winners(&self) -> PlayerSet {
        self.winners.proven
    }

    /// Those of whom it is still open whether they are possible winners after it.
    pub fn open_winners(&self) -> PlayerSet {
        self.winners.open
    }
}

/// A solved position: who can win, who decides, and how.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Analysis<A> {
    pub(super) outcome: Outcome,
    pub(super) kingmakers: Verdicts,
    pub(super) best_moves: Vec<A>,
    pub(super) open_moves: Vec<A>,
    pub(super) main_line: Vec<A>,
    pub(super) main_line_ends: bool,
}

impl<A> Analysis<A> {
    /// The possible winners and the minimal coalitions.
    pub fn outcome(&self) -> &Outcome {
        &self.outcome
    }

    /// Those who are no possible winners, but on some equilibrium path have choices with different
    /// possible winners.
    pub fn kingmakers(&self) -> PlayerSet {
        self.kingmakers.proven
    }

    /// Those of whom it is still open whether they are kingmakers.
    pub fn open_kingmakers(&self) -> PlayerSet {
        self.kingmakers.open
    }

    /// The actions with which the acting player forces a win; if there are none, those that keep
    /// that player a possible winner; if there are none either, all.
    pub fn best_moves(&self) -> &[A] {
        &self.best_moves
    }

    /// The actions of which it is still open whether they are among the best.
    pub fn open_moves(&self) -> &[A] {
        &self.open_moves
    }

    /// An equilibrium path to the end of the game, or as far as time allowed. The acting player
    /// wins on it, if a possible winner.
    pub fn main_line(&self) -> &[A] {
        &self.main_line
    }

    /// Whether nothing is open.
    pub fn is_complete(&self) -> bool {
        let listed = self.kingmakers.open.is_empty() && self.open_moves.is_empty();
        self.outcome.is_complete() && listed && self.main_line_ends
    }
}

/// What comes of every player picking uniformly among the legal actions.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct UniformPlay {
    pub(super) values: Vec<f64>,
    pub(super) nash_conv: f64,
}

impl UniformPlay {
    /// Each player's expected payoff.
    pub fn values(&self) -> &[f64] {
        &self.values
    }

    /// The sum of what each player would gain by a best response, in payoff units.
    pub fn nash_conv(&self) -> f64 {
        self.nash_conv
    }
}
