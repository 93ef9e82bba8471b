//! Shares each question of the search among the threads.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use super::prover::Prover;
use super::question::Question;
use super::run::{Halt, Run, Worker};
use crate::game::PerfectInformation;
use crate::parallel;
use crate::solve::tuning::search::{FIRST_ROUND_POSITIONS, MEMO_BYTES, SOLO_POSITIONS};
use crate::{Error, Result};

impl<G: PerfectInformation> Run<'_, G> {
    /// Sets every thread to `work`, each for at most `max_positions` positions, until one finishes.
    pub fn race<T: Send>(
        &self,
        max_positions: u64,
        work: impl Fn(&mut Prover<'_, G>) -> Result<T, Halt> + Sync,
    ) -> Result<Option<T>> {
        let answered = &AtomicBool::new(false);
        let worker = |thread, threads, max_positions| {
            let share = self.limits.memory.get() / 32 / threads as u64;
            let memo_bytes = if max_positions > SOLO_POSITIONS { share.min(MEMO_BYTES) } else { 0 };
            let result = work(&mut Prover::new(
                self,
                Worker { thread, threads, max_positions, memo_bytes, answered },
            ));
            if !matches!(result, Err(Halt::Interrupted)) {
                answered.store(true, Relaxed);
            }
            self.concluded(result).transpose()
        };
        let threads = rayon::current_num_threads();
        let together = || {
            let found = parallel::map(0..threads, |thread| worker(thread, threads, max_positions));
            found.into_iter().flatten().min_by_key(Result::is_err)
        };
        let alone = worker(0, 1, SOLO_POSITIONS);
        if alone.is_some() || self.expired() { alone } else { together() }.transpose()
    }

    /// Sets this thread to `work`; `None` if time ran out.
    pub fn alone<T>(
        &self,
        work: impl FnOnce(Prover<'_, G>) -> Result<T, Halt>,
    ) -> Result<Option<T>> {
        let answered = &AtomicBool::new(false);
        let worker =
            Worker { thread: 0, threads: 1, max_positions: u64::MAX, memo_bytes: 0, answered };
        self.concluded(work(Prover::new(self, worker)))
    }

    fn concluded<T>(&self, result: Result<T, Halt>) -> Result<Option<T>> {
        match result {
            Ok(answer) => Ok(Some(answer)),
            Err(Halt::Interrupted) => Ok(None),
            Err(Halt::Broken(reason)) => Err(Error::unsupported(format!("invalid game: {reason}"))),
            Err(Halt::TooDeep) => Err(Error::too_large(
                format!("one line of play outgrew its share of {}", self.limits.memory),
                "check that the game always ends, or allow more memory",
            )),
        }
    }

    /// The answer, or `None` if time or the round ran out.
    pub fn ask(&self, state: &G::State, question: Question) -> Result<Option<bool>> {
        self.race(self.round.load(Relaxed), |prover| prover.prove(state, question))
    }

    /// Asks about the position of the call itself, and keeps the agenda up to date.
    pub fn ask_root(&self, root: &G::State, questions: &[Question]) -> Result<Vec<Option<bool>>> {
        let mut answers: Vec<_> = questions.iter().map(|&asked| self.agenda.raise(asked)).collect();
        for (answer, &question) in answers.iter_mut().zip(questions) {
            if answer.is_none() {
                *answer = self.ask(root, question)?;
                answer.inspect(|&answer| self.agenda.settle(question, answer));
            }
        }
        Ok(answers)
    }

    /// Repeats `work` in rounds of growing length until it is complete, so that a hard question
    /// cannot use up the time of the easy ones. What a round finds stays in the table for the next.
    pub fn in_rounds<T>(
        &self,
        mut work: impl FnMut() -> Result<T>,
        is_complete: impl Fn(&T) -> bool,
    ) -> Result<T> {
        let mut max_positions = FIRST_ROUND_POSITIONS;
        loop {
            self.round.store(max_positions, Relaxed);
            // A last round after time is up gathers what the table holds.
            let (is_last, found) = (self.expired(), work()?);
            if is_last || is_complete(&found) {
                return Ok(found);
            }
            max_positions = max_positions.saturating_mul(2);
        }
    }
}
