//! Some iterations of one round of a match, as a job that needs nothing of the game.

use std::fmt;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::shared::{Load, room};
use super::stakes::Stakes;
use crate::solve::executor::Contents;
use crate::solve::grow::{Known, Payoffs, Round, outcome_chances};
use crate::strategy::PublicStrategy;
use crate::{Budget, Error, Result};

/// The sender borrows the graph and the round, and the worker owns them.
#[derive(Serialize, Deserialize)]
pub struct Job<K, R> {
    pub start: Start<K, R>,
    pub stakes: Stakes,
    pub is_zero_sum: bool,
    pub iterations: u64,
    pub has_room: bool,
}

#[derive(Serialize, Deserialize)]
pub enum Start<K, R> {
    Whole(K, R),
    /// The round that a worker has kept since it gave `answer`. New stakes have raised the
    /// bounds on its best responses.
    Kept {
        answer: Contents,
        best_responses: Vec<f64>,
    },
}

/// The probability of each outcome, if the epoch has ended.
pub type Chances = Option<Vec<f64>>;

/// What the caller learns of a round that stays with its worker.
#[derive(Serialize, Deserialize)]
pub struct Report {
    /// Those that have changed.
    pub strategies: Vec<Option<Arc<PublicStrategy>>>,
    pub best_responses: Vec<f64>,
    pub load: Load,
    pub chances: Chances,
}

/// A round of a match with its trees, which a worker keeps for the next job.
#[derive(Clone, Serialize, Deserialize)]
pub struct Kept {
    known: Arc<Known>,
    round: Round,
    answer: Contents,
    #[serde(skip)]
    is_attached: bool,
}

impl fmt::Debug for Kept {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Kept")
    }
}

impl Kept {
    /// Does a job that a [`Keeper`](crate::jobs::Keeper) got, on the current rayon pool. `earlier`
    /// is what the job's handle stands for. Gives the round to keep, and the answer.
    pub fn work(earlier: Option<&Self>, job: &[u8]) -> Result<(Self, Vec<u8>)> {
        let (kept, before, chances) = Self::run(earlier, job)?;
        let Round { learner, strategies, best_responses } = &kept.round;
        let changed = |(now, before): (&Arc<PublicStrategy>, _)| {
            (!Arc::ptr_eq(now, before)).then(|| now.clone())
        };
        let report = Report {
            strategies: strategies.iter().zip(&before).map(changed).collect(),
            best_responses: best_responses.clone(),
            load: Load::of(learner),
            chances,
        };
        let answer = kept.answer.encode(&report)?;
        Ok((kept, answer))
    }

    /// The round after `job`, its strategies before, and the chances.
    fn run(
        earlier: Option<&Self>,
        job: &[u8],
    ) -> Result<(Self, Vec<Arc<PublicStrategy>>, Chances)> {
        let Job::<Arc<Known>, Round> { start, stakes, is_zero_sum, iterations, has_room } =
            Contents::Round.decode(job)?;
        let (known, mut round, is_attached) = match (start, earlier) {
            (Start::Whole(known, round), _) => (known, round, false),
            (Start::Kept { answer, best_responses }, Some(kept)) if kept.answer == answer => {
                let Self { known, round, is_attached, .. } = kept.clone();
                (known, Round { best_responses, ..round }, is_attached)
            }
            _ => return Err(Error::job("it goes on from another round than the one given")),
        };
        let outcomes = stakes.0.first().map_or(0, Vec::len);
        let payoffs = Payoffs::of_stakes(stakes.0, is_zero_sum);
        let (setting, before) = (known.setting(&payoffs, None), round.strategies.clone());
        if !is_attached && !round.learner.attach(setting) {
            return Err(Error::job("its trees do not fit its round"));
        }
        let has_ended = round.run(setting, iterations, room(has_room), &Budget::new())?;
        let chances = has_ended.then(|| outcome_chances(setting, &round.strategies, outcomes));
        let kept = Self { known, round, answer: Contents::answer_to(job), is_attached: true };
        Ok((kept, before, chances.flatten()))
    }

    /// About the bytes of memory that it takes.
    pub fn size(&self) -> usize {
        self.round.learner.bytes()[0]
    }

    /// For the way to another worker.
    pub fn to_bytes(&self) -> Result<Vec<u8>> {
        Contents::Kept.encode(self)
    }

    /// Reads what [`Kept::to_bytes`] wrote.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        Contents::Kept.decode(bytes)
    }
}

/// Does a job whose answer is the whole round, with its [`Chances`].
pub(crate) fn work_on_round(job: &[u8]) -> Result<Vec<u8>> {
    let (kept, _, chances) = Kept::run(None, job)?;
    kept.answer.encode(&(kept.round, chances))
}
