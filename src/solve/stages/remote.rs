//! Has the rounds of a match run by an executor, and keeps the answers until they are due.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::job::{Answer, Job};
use super::shared::{Shared, Table};
use crate::solve::executor::{Contents, Executor, exchange};
use crate::solve::grow::Source;
use crate::{Budget, Error, Result, parallel};

/// A job carries its whole graph, so a round with more states than this is solved here.
const MAX_STATES: usize = 4096;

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

type Task<'a, 'b> = (Order, &'a Shared, Table<'b>);

impl Remote {
    pub fn new(executor: Arc<dyn Executor>) -> Self {
        Self { executor, answers: FxHashMap::default() }
    }

    /// Adds the answers to the orders of `tasks`.
    pub fn fetch(&mut self, tasks: &[Task], budget: &Budget) -> Result<()> {
        let encode = |(Order { iterations, has_room, .. }, shared, table): &Task| {
            let (known, stakes) = (&table.kind.known, shared.stakes.clone());
            let (round, is_zero_sum) = (&shared.round, table.payoffs.is_zero_sum);
            let job = Job {
                known,
                round,
                stakes,
                is_zero_sum,
                iterations: *iterations,
                has_room: *has_room,
            };
            let can_travel =
                !known.graph.chooses.contains(&true) && table.setting().read_all(MAX_STATES);
            can_travel.then(|| Contents::Round.encode(&job)).transpose()
        };
        let jobs = parallel::all(parallel::map(tasks, encode))?;
        let are_sent: Vec<bool> = jobs.iter().map(Option::is_some).collect();
        let mut answers = match are_sent.contains(&true) {
            true => exchange(&*self.executor, jobs.into_iter().flatten().collect(), budget)?,
            false => Vec::new(),
        }
        .into_iter();
        let answers = are_sent.into_iter().map(|is_sent| is_sent.then(|| answers.next()).flatten());
        let checked = |((order, shared, table), answer): (&Task, Option<(Contents, Vec<u8>)>)| {
            let Some((contents, bytes)) = answer else {
                let mut round = (*shared.round).clone();
                let chances = table.run(&mut round, order.iterations, order.has_room, budget)?;
                return Ok((*order, (round, chances)));
            };
            let (mut round, chances): Answer = contents.decode(&bytes)?;
            let ends_epoch = order.iterations == shared.round.learner.epoch_length();
            let fits = round.learner.attach(table.setting())
                && round.has_strategies_of(table.rules())
                && chances.as_ref().map_or(!ends_epoch, |all| ends_epoch && shared.takes(all));
            fits.then_some((*order, (round, chances)))
                .ok_or_else(|| Error::job("the answer does not fit its round"))
        };
        self.answers.extend(parallel::all(parallel::map(tasks.iter().zip(answers), checked))?);
        Ok(())
    }
}
