//! The trait that takes jobs elsewhere, and the bytes that they travel as.

use std::fmt;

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
    let expected: Vec<Contents> = jobs.iter().map(|job| Contents::answer_to(job)).collect();
    let answers = executor
        .run(jobs, budget)
        .map_err(|failure| failure.downcast::<Error>().map_or_else(Error::job, |own| *own))?;
    if answers.len() != expected.len() {
        let (got, sent) = (answers.len(), expected.len());
        return Err(Error::job(format!("{got} answers came back for {sent} jobs")));
    }
    Ok(expected.into_iter().zip(answers).collect())
}
