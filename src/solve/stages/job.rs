//! Some iterations of one round of a match, as a job that needs nothing of the game.

use serde::{Deserialize, Serialize};

use super::shared::room;
use super::stakes::Stakes;
use crate::solve::executor::Contents;
use crate::solve::grow::{Known, Payoffs, Round, outcome_chances};
use crate::{Budget, Error, Result};

/// The sender borrows the graph and the round, and the worker owns them.
#[derive(Serialize, Deserialize)]
pub struct Job<K, R> {
    pub known: K,
    pub round: R,
    pub stakes: Stakes,
    pub is_zero_sum: bool,
    pub iterations: u64,
    pub has_room: bool,
}

/// The round afterwards, with the probability of each outcome if its epoch has ended.
pub type Answer = (Round, Option<Vec<f64>>);

/// The bytes of the [`Answer`] to those of a [`Job`].
pub(crate) fn work_on_round(bytes: &[u8]) -> Result<Vec<u8>> {
    let Job::<Known, Round> { known, mut round, stakes, is_zero_sum, iterations, has_room } =
        Contents::Round.decode(bytes)?;
    let outcomes = stakes.0.first().map_or(0, Vec::len);
    let payoffs = Payoffs::of_stakes(stakes.0, is_zero_sum);
    let setting = known.setting(&payoffs, None);
    if !round.learner.attach(setting) {
        return Err(Error::job("its trees do not fit its round"));
    }
    let has_ended = round.run(setting, iterations, room(has_room), &Budget::new())?;
    let chances = has_ended.then(|| outcome_chances(setting, &round.strategies, outcomes));
    Contents::answer_to(bytes).encode(&(round, chances.flatten()))
}
