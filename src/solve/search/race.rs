//! Shares each question of the search among the threads.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use super::prover::{Prover, Question};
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
            match result {
                Ok(answer) => Some(Ok(answer)),
                Err(Halt::Interrupted) => None,
                Err(Halt::Broken(reason)) => {
                    Some(Err(Error::unsupported(format!("invalid game: {reason}"))))
                }
                Err(Halt::TooDeep) => Some(Err(Error::too_large(
                    format!("one line of play outgrew its share of {}", self.limits.memory),
                    "check that the game always ends, or allow more memory",
                ))),
            }
        };
        let threads = rayon::current_num_threads();
        let together = || {
            let found = parallel::map(0..threads, |thread| worker(thread, threads, max_positions));
            found.into_iter().flatten().min_by_key(Result::is_err)
        };
        worker(0, 1, SOLO_POSITIONS).or_else(together).transpose()
    }

    /// The answer, or `None` if time ran out.
    pub fn ask(&self, state: &G::State, question: Question) -> Result<Option<bool>> {
        self.race(u64::MAX, |prover| prover.prove(state, question))
    }

    /// Works at the questions in rounds of growing length, so that a hard one cannot use up the
    /// time of the easy ones. What a round finds stays in the table for the next.
    pub fn ask_all(&self, questions: &[(&G::State, Question)]) -> Result<Vec<Option<bool>>> {
        let mut answers = vec![None; questions.len()];
        let mut max_positions = FIRST_ROUND_POSITIONS;
        loop {
            for (answer, &(state, question)) in answers.iter_mut().zip(questions) {
                if answer.is_none() {
                    *answer = self.race(max_positions, |prover| prover.prove(state, question))?;
                }
            }
            if !answers.contains(&None) || self.expired() {
                return Ok(answers);
            }
            max_positions = max_positions.saturating_mul(2);
        }
    }
}
