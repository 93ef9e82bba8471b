//! Some iterations of one round of a match, as a job that needs nothing of the game.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::calls::call_chances;
use super::epochs::Setting;
use super::graph::Payoffs;
use super::kinds::{Kind, Stakes};
use super::round::Round;
use crate::Result;
use crate::solve::executor::Contents;

#[derive(Serialize, Deserialize)]
pub struct Job {
    pub kind: Arc<Kind>,
    pub stakes: Stakes,
    pub round: Arc<Round>,
    pub iterations: u64,
    pub has_room: bool,
}

/// The round afterwards, with the probability of each outcome if its epoch has ended.
pub type Answer = (Round, Option<Vec<f64>>);

/// Runs `round`. If that ends an epoch, gives the probability of each outcome.
pub fn run(
    round: &mut Round,
    (kind, payoffs): (&Kind, &Payoffs),
    iterations: u64,
    has_room: bool,
) -> Option<Vec<f64>> {
    let room = if has_room { f64::INFINITY } else { 0.0 };
    let has_ended = round.run(Setting { graph: &kind.graph, payoffs }, iterations, room);
    has_ended.then(|| kind.outcome_chances(&call_chances(&kind.graph, &round.strategies)))
}

/// The bytes of the [`Answer`] to those of a [`Job`].
pub(crate) fn work_on_round(bytes: &[u8]) -> Result<Vec<u8>> {
    let Job { kind, stakes, round, iterations, has_room } = Contents::Round.decode(bytes)?;
    let mut round = Arc::unwrap_or_clone(round);
    let chances = run(&mut round, (&kind, &kind.payoffs(&stakes)), iterations, has_room);
    Contents::answer_to(bytes).encode(&(round, chances))
}
