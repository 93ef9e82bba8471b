//! The trait that takes jobs elsewhere, and the bytes that they travel as.

use std::any::Any;
use std::fmt;
use std::sync::Arc;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::{Budget, Error, Result};

/// Jobs hold the solver's state, whose layout may change with any release.
const SIGNATURE: &str = concat!("parlour ", env!("CARGO_PKG_VERSION"), " job");

/// Why an [`Executor`] has no answers.
pub type Failure = Box<dyn std::error::Error + Send + Sync>;

/// Has independent jobs done, in other processes or on other machines.
///
/// A job is a pure function of its bytes, so one that is lost can simply be done again.
pub trait Executor: Send + Sync {
    /// What [`work`](crate::jobs::work) gives for each of `jobs`, in their order. While it waits,
    /// it should call [`Budget::check`] now and then, and give up with that error.
    fn run(&self, jobs: Vec<Vec<u8>>, budget: &Budget) -> Result<Vec<Vec<u8>>, Failure>;

    /// If there is one, it gets the jobs of a match, and the caller holds no trees.
    fn keeper(&self) -> Option<&dyn Keeper> {
        None
    }
}

/// Stands for a [`Kept`](crate::jobs::Kept) round on a worker, which may be freed with it.
pub type Handle = Arc<dyn Any + Send + Sync>;

/// Has the jobs of a match done by workers that keep their rounds.
pub trait Keeper {
    /// For each job and the round that it goes on from, what [`Kept::work`](crate::jobs::Kept::work)
    /// gives: a handle for the new round, and the answer. Several jobs may go on from one round.
    /// A round that is lost can be made again by the jobs that led to it.
    fn run_kept(
        &self,
        jobs: Vec<(Option<Handle>, Vec<u8>)>,
        budget: &Budget,
    ) -> Result<Vec<(Handle, Vec<u8>)>, Failure>;
}

impl fmt::Debug for dyn Executor {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Executor")
    }
}

/// What some bytes hold.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(crate) enum Contents {
    Round,
    Solve,
    Kept,
    /// The answer to the job that has this checksum.
    Answer([u8; 4]),
}

impl Contents {
    pub fn answer_to(job: &[u8]) -> Self {
        Self::Answer(job.last_chunk().copied().unwrap_or_default())
    }

    /// What `bytes` say that they hold.
    pub fn of(bytes: &[u8]) -> Result<Self> {
        split(bytes).map(|(contents, _)| contents)
    }

    pub fn encode(self, value: &impl Serialize) -> Result<Vec<u8>> {
        let mut bytes = postcard::to_stdvec(&(SIGNATURE, self, value)).map_err(Error::job)?;
        bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
        Ok(bytes)
    }

    pub fn decode<T: DeserializeOwned>(self, bytes: &[u8]) -> Result<T> {
        let is_whole = bytes
            .split_last_chunk()
            .is_some_and(|(covered, checksum)| crc32fast::hash(covered).to_le_bytes() == *checksum);
        if !is_whole {
            return Err(Error::job("its bytes are damaged or cut short"));
        }
        match split(bytes)? {
            (found, body) if found == self => postcard::from_bytes(body).map_err(Error::job),
            _ => Err(Error::job("the bytes belong to another job")),
        }
    }
}

fn split(bytes: &[u8]) -> Result<(Contents, &[u8])> {
    match postcard::take_from_bytes::<(&str, Contents)>(bytes) {
        Ok(((SIGNATURE, contents), body)) => Ok((contents, body)),
        _ => Err(Error::job(format!("the bytes are no {SIGNATURE}; all must run one version"))),
    }
}

/// Has `jobs` done. Each answer comes with the contents that it must have.
pub(crate) fn exchange(
    executor: &dyn Executor,
    jobs: Vec<Vec<u8>>,
    budget: &Budget,
) -> Result<Vec<(Contents, Vec<u8>)>> {
    let expected = jobs.iter().map(|job| Contents::answer_to(job)).collect();
    paired(expected, executor.run(jobs, budget))
}

/// The same for rounds that stay with the workers.
pub(crate) fn exchange_kept(
    keeper: &dyn Keeper,
    jobs: impl Iterator<Item = (Option<Handle>, Vec<u8>)>,
    budget: &Budget,
) -> Result<Vec<(Contents, Held)>> {
    let (expected, jobs) = jobs.map(|job| (Contents::answer_to(&job.1), job)).unzip();
    paired(expected, keeper.run_kept(jobs, budget))
}

/// The handle of a round, and the answer of the job that made it.
pub(crate) type Held = (Handle, Vec<u8>);

fn paired<T>(
    expected: Vec<Contents>,
    answers: Result<Vec<T>, Failure>,
) -> Result<Vec<(Contents, T)>> {
    let answers = answers
        .map_err(|failure| failure.downcast::<Error>().map_or_else(Error::job, |own| *own))?;
    if answers.len() != expected.len() {
        let (got, sent) = (answers.len(), expected.len());
        return Err(Error::job(format!("{got} answers came back for {sent} jobs")));
    }
    Ok(expected.into_iter().zip(answers).collect())
}
