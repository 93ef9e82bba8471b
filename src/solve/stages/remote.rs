//! Has the rounds of a match run by an executor, and keeps the answers until they are due.

use std::panic::AssertUnwindSafe;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::job::{Chances, Job, Report, Start};
use super::shared::{Away, Shared, Table};
use crate::solve::executor::{Contents, Executor, Held, exchange, exchange_kept};
use crate::solve::grow::{Round, Source};
use crate::{Budget, Error, Result, parallel};

/// A worker needs the whole graph, so a round with more states than this is solved here.
const MAX_STATES: usize = 4096;

/// What is asked of a round.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Order {
    pub round: usize,
    pub iterations: u64,
    pub has_room: bool,
}

pub struct Answer {
    pub round: Round,
    pub away: Option<Away>,
    pub chances: Chances,
}

pub struct Remote {
    executor: Arc<dyn Executor>,
    pub answers: FxHashMap<Order, Answer>,
}

type Task<'a> = (Order, Shared, Table<'a>);

impl Remote {
    pub fn new(executor: Arc<dyn Executor>) -> Self {
        Self { executor, answers: FxHashMap::default() }
    }

    pub fn keeps_rounds(&self) -> bool {
        self.executor.keeper().is_some()
    }

    /// Adds the answers to the orders of `tasks`.
    pub fn fetch(&mut self, tasks: &[Task], budget: &Budget) -> Result<()> {
        let jobs = parallel::all(parallel::map(tasks, job))?;
        let (mut sent, mut here, mut batch) = (Vec::new(), Vec::new(), Vec::new());
        for (task, job) in tasks.iter().zip(jobs) {
            if job.is_some() { &mut sent } else { &mut here }.push(task);
            batch.extend(job);
        }
        let answers = match self.executor.keeper() {
            _ if batch.is_empty() => Vec::new(),
            Some(keeper) => {
                let handle = |task: &&Task| task.1.away.as_ref().map(|away| away.handle.0.clone());
                let answers = exchange_kept(keeper, sent.iter().map(handle).zip(batch), budget)?;
                parallel::map(sent.iter().zip(answers), |(task, answer)| reported(task, answer))
            }
            None => {
                let answers = exchange(&*self.executor, batch, budget)?;
                parallel::map(sent.iter().zip(answers), |(task, answer)| returned(task, answer))
            }
        };
        let run_here = |(order, shared, table): &&Task| {
            let mut round = (*shared.round).clone();
            let chances = table.run(&mut round, order.iterations, order.has_room, budget)?;
            Ok(Answer { round, away: None, chances })
        };
        let answers = answers.into_iter().chain(parallel::map(&here, run_here));
        for ((order, ..), answer) in sent.iter().chain(&here).zip(answers) {
            self.answers.insert(*order, answer?);
        }
        Ok(())
    }
}

/// `None` if the round cannot travel.
fn job((order, shared, table): &Task) -> Result<Option<Vec<u8>>> {
    let (known, round) = (&table.kind.known, &shared.round);
    let start = match &shared.away {
        Some(away) => {
            Start::Kept { answer: away.answer, best_responses: round.best_responses.clone() }
        }
        None if !known.graph.chooses.contains(&true) && table.setting().read_all(MAX_STATES) => {
            Start::Whole(known, round)
        }
        None => return Ok(None),
    };
    let (stakes, is_zero_sum) = (shared.stakes.clone(), table.payoffs.is_zero_sum);
    let Order { iterations, has_room, .. } = *order;
    Contents::Round.encode(&Job { start, stakes, is_zero_sum, iterations, has_room }).map(Some)
}

/// Reads an answer that holds the whole round.
fn returned(task: &Task, (contents, bytes): (Contents, Vec<u8>)) -> Result<Answer> {
    let (mut round, chances): (Round, Chances) = contents.decode(&bytes)?;
    let table = &task.2;
    let fits = round.learner.attach(table.setting()) && round.has_strategies_of(table.rules());
    checked(task, Answer { round, away: None, chances }, fits)
}

/// Reads the answer of a worker that keeps the round.
fn reported(task: &Task, (answer, (handle, bytes)): (Contents, Held)) -> Result<Answer> {
    let Report { strategies, best_responses, load, chances } = answer.decode(&bytes)?;
    let strategies = strategies.into_iter().zip(&task.1.round.strategies);
    let strategies = strategies.map(|(new, old)| new.unwrap_or_else(|| old.clone())).collect();
    let round = Round { best_responses, ..Round::waiting(strategies, 0) };
    let fits = round.has_strategies_of(task.2.rules());
    let away = Some(Away { handle: AssertUnwindSafe(handle), answer, load });
    checked(task, Answer { round, away, chances }, fits)
}

fn checked((order, shared, _): &Task, answer: Answer, round_fits: bool) -> Result<Answer> {
    let ends_epoch = order.iterations == shared.load().epoch_length;
    let fits = answer.chances.as_ref().map_or(!ends_epoch, |all| ends_epoch && shared.takes(all));
    (round_fits && fits)
        .then_some(answer)
        .ok_or_else(|| Error::job("the answer does not fit its round"))
}
