//! The capability of games that are played round by round, with only a score carried over.

mod plan;

pub(crate) use plan::{Plan, PlannedRound, SCORE_BYTES};

use std::sync::Arc;

use super::public::Rules;
use super::{Game, Place, PublicGame};
use crate::{Error, Result};

/// A game in stages, such as a match. A public *score* says which round is played next, and the
/// round's *outcome* says what the next score is. No score may come twice.
///
/// It is solved from the last scores back to the first, one round at a time, so its cost is that of
/// its rounds and not of its whole tree. Hand it over from [`Game::staged_form`]; `check` tests
/// that it describes the same game as the base trait.
///
/// The game numbers its scores and its kinds of round in any way it likes. Saved files hold those
/// numbers. The players of a round are called its *seats*.
pub trait StagedGame: Game {
    /// One round, as a game of its own.
    type Round: PublicGame<Action = Self::Action> + Send + 'static;

    /// The score before the first round.
    fn first_score(&self) -> u64;

    /// What happens at a score that can occur.
    fn stage(&self, score: u64) -> Stage;

    /// The round of this kind in which each seat gets `payoffs[seat][outcome]`. Its
    /// [`constant_sum`](Game::constant_sum) is the one given.
    fn round(&self, kind: u64, payoffs: &[Vec<f64>], constant_sum: Option<f64>) -> Self::Round;

    /// The score in a view, and the view of the present round.
    fn split_view(&self, view: &Self::View) -> (u64, <Self::Round as Game>::View);

    /// A view that [splits](Self::split_view) into these two. It need hold no earlier rounds.
    fn join_view(&self, score: u64, view: <Self::Round as Game>::View) -> Self::View;

    /// A score's name for people.
    fn score_label(&self, score: u64) -> String {
        score.to_string()
    }

    /// A quick guess at each player's value among equals, at a score where a round is to be played.
    /// The [table player](crate::play::TablePlayer) then plays for it. Without one, it takes all
    /// outcomes of a round to be equally likely. No solver uses it.
    fn estimated_values(&self, _score: u64) -> Option<Vec<f64>> {
        None
    }
}

/// What happens at a score of a [`StagedGame`].
#[derive(Clone, Debug, PartialEq)]
pub enum Stage {
    /// The game is over, with these payoffs, one for each player.
    Over(Vec<f64>),
    /// A round is played.
    Round {
        /// Rounds of one kind differ only in who sits where and in what the outcomes lead to.
        /// Those whose payoffs agree, up to each seat's scale and offset, are solved once.
        kind: u64,
        /// The player in each seat. Players who are out have none.
        seats: Vec<usize>,
        /// The score after each outcome.
        next: Vec<u64>,
    },
}

/// A round with its types erased.
pub(crate) type RoundRules = Arc<dyn Rules + Send>;

/// The view and the actions of a seat at a place of one round, if that place can occur.
pub(crate) type Viewer<'a, G> =
    Box<dyn Fn(usize, &Place) -> Option<(<G as Game>::View, Vec<<G as Game>::Action>)> + Sync + 'a>;

/// The part of [`StagedGame`] that needs no views.
pub(crate) trait Stages: Sync {
    fn players(&self) -> usize;
    fn constant_sum(&self) -> Option<f64>;
    fn first_score(&self) -> u64;
    fn stage(&self, score: u64) -> Stage;
    fn round(&self, kind: u64, payoffs: &[Vec<f64>], constant_sum: Option<f64>) -> RoundRules;
    fn score_label(&self, score: u64) -> String;
    fn estimated_values(&self, score: u64) -> Option<Vec<f64>>;
}

impl<G: StagedGame> Stages for G {
    fn players(&self) -> usize {
        Game::players(self)
    }

    fn constant_sum(&self) -> Option<f64> {
        Game::constant_sum(self)
    }

    fn first_score(&self) -> u64 {
        StagedGame::first_score(self)
    }

    fn stage(&self, score: u64) -> Stage {
        StagedGame::stage(self, score)
    }

    fn round(&self, kind: u64, payoffs: &[Vec<f64>], constant_sum: Option<f64>) -> RoundRules {
        Arc::new(StagedGame::round(self, kind, payoffs, constant_sum))
    }

    fn score_label(&self, score: u64) -> String {
        StagedGame::score_label(self, score)
    }

    fn estimated_values(&self, score: u64) -> Option<Vec<f64>> {
        StagedGame::estimated_values(self, score)
    }
}

/// Where a view lies in a game in stages.
pub(crate) struct Located {
    pub score: u64,
    pub seat: usize,
    pub round: RoundRules,
    pub place: Place,
}

/// A [`StagedGame`], handed over by [`Game::staged_form`].
pub struct StagedForm<'a, G: Game> {
    pub(crate) stages: &'a dyn Stages,
    pub(crate) locate: fn(&G, usize, &G::View) -> Option<Located>,
    pub(crate) viewer: fn(&G, u64) -> Viewer<'_, G>,
}

impl<'a, G: StagedGame> StagedForm<'a, G> {
    /// Wraps the game.
    pub fn new(game: &'a G) -> Self {
        Self { stages: game, locate: locate::<G>, viewer: viewer::<G> }
    }
}

impl<'a, G: Game> StagedForm<'a, G> {
    pub(crate) fn of(game: &'a G) -> Result<Self> {
        game.staged_form().ok_or_else(|| Error::unsupported("this game is not played in stages"))
    }
}

impl<G: Game> std::fmt::Debug for StagedForm<'_, G> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("StagedForm").finish_non_exhaustive()
    }
}

/// The round at `score` and its seats, for questions in which payoffs do not matter.
fn unpaid_round<G: StagedGame>(game: &G, score: u64) -> Option<(G::Round, Vec<usize>)> {
    let Stage::Round { kind, seats, next } = StagedGame::stage(game, score) else { return None };
    let payoffs = vec![vec![0.0; next.len()]; seats.len()];
    Some((StagedGame::round(game, kind, &payoffs, None), seats))
}

fn locate<G: StagedGame>(game: &G, player: usize, view: &G::View) -> Option<Located> {
    let (score, view) = game.split_view(view);
    let (round, seats) = unpaid_round(game, score)?;
    let seat = seats.iter().position(|&seated| seated == player)?;
    Some(Located { score, seat, place: round.locate(seat, &view)?, round: Arc::new(round) })
}

fn viewer<G: StagedGame>(game: &G, score: u64) -> Viewer<'_, G> {
    let round = unpaid_round(game, score);
    Box::new(move |seat, place| {
        let (view, actions) = round.as_ref()?.0.view_at(seat, place)?;
        Some((game.join_view(score, view), actions))
    })
}
