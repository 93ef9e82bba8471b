//! Has the rounds of a match run by an executor, and keeps the answers until they are due.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::job::{Answer, Job};
use super::kinds::Kinds;
use crate::solve::executor::{Contents, Executor, exchange};
use crate::{Budget, Error, Result, parallel};

/// What is asked of a round.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Order {
    pub round: usize,
    pub iterations: u64,
    pub has_room: bool,
}

pub struct Remote {
    executor: Arc<dyn Executor>,
    pub answers: FxHashMap<Order, Answer>,
}

impl Remote {
    pub fn new(executor: Arc<dyn Executor>) -> Self {
        Self { executor, answers: FxHashMap::default() }
    }

    /// Adds the answers to `orders`. `job` gives the kind of round and the job of each.
    pub fn fetch(
        &mut self,
        orders: &[Order],
        kinds: &Kinds,
        job: &(dyn Fn(&Order) -> (u64, Job) + Sync),
        budget: &Budget,
    ) -> Result<()> {
        let jobs = parallel::map(orders, |order| Contents::Round.encode(&job(order).1));
        let answers = exchange(&*self.executor, parallel::all(jobs)?, budget)?;
        let checked = |(order, (contents, bytes)): (&Order, (Contents, Vec<u8>))| {
            let (kind, job) = job(order);
            let (round, chances): Answer = contents.decode(&bytes)?;
            let ends_epoch = job.iterations == job.round.learner.epoch_length();
            let fits = round.fits(kinds.rules(kind), &job.kind.graph)
                && chances.as_ref().map_or(!ends_epoch, |all| ends_epoch && job.kind.takes(all));
            fits.then_some((*order, (round, chances)))
                .ok_or_else(|| Error::job("the answer does not fit its round"))
        };
        self.answers.extend(parallel::all(parallel::map(orders.iter().zip(answers), checked))?);
        Ok(())
    }
}
