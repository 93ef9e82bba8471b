//! One call of the search: its clock, and the threads that share each question.

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::time::Instant;

use rayon::prelude::*;

use super::prover::{Prover, Question};
use super::table::Table;
use crate::game::PerfectInformation;
use crate::limits::Limits;
use crate::{Error, Game, Result, Turn};

/// Most questions are settled within this many positions, too few to share out.
const SOLO_POSITIONS: u64 = 2048;
const FIRST_ROUND_POSITIONS: u64 = 1 << 16;
/// About half of a core's second-level cache.
const MEMO_BYTES: u64 = 1 << 19;
const BUSY_MARKS: usize = 1 << 12;

/// Why a thread left a question unanswered.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Halt {
    /// Time or the allowance of positions ran out, or another thread has the answer.
    Interrupted,
    /// The line being searched does not fit in memory.
    TooDeep,
    /// The game breaks this rule of its trait.
    Broken(&'static str),
}

impl Halt {
    /// Checks a state that is not an ending, and that has `choices` children.
    #[inline]
    pub fn unless_playable(game: &impl Game, turn: Turn, choices: usize) -> Result<(), Self> {
        match turn {
            _ if choices == 0 => Err(Self::Broken("play reaches a state with no legal action")),
            Turn::Player(actor) if actor >= game.players() => {
                Err(Self::Broken("play reaches the turn of a player who does not exist"))
            }
            _ => Ok(()),
        }
    }
}

pub(super) struct Run<'a, G: PerfectInformation> {
    pub game: &'a G,
    pub limits: &'a Limits,
    pub table: &'a Table<G::Key, bool>,
    pub positions: &'a AtomicU64,
    started: Instant,
    /// The hashes of positions that some thread is inside. They only change the order of work.
    busy: Vec<AtomicU64>,
}

/// One thread's part in one question.
pub(super) struct Shift<'a> {
    pub thread: usize,
    pub threads: usize,
    pub allowance: u64,
    pub memo_bytes: u64,
    pub answered: &'a AtomicBool,
}

impl<'a, G: PerfectInformation> Run<'a, G> {
    pub fn new(
        game: &'a G,
        limits: &'a Limits,
        table: &'a Table<G::Key, bool>,
        positions: &'a AtomicU64,
    ) -> Self {
        let busy = std::iter::repeat_with(AtomicU64::default).take(BUSY_MARKS).collect();
        Self { game, limits, table, positions, started: Instant::now(), busy }
    }

    pub fn expired(&self) -> bool {
        self.limits.expired(self.started)
    }

    #[inline]
    pub fn busy_mark(&self, hash: u64) -> &AtomicU64 {
        &self.busy[hash as usize % BUSY_MARKS]
    }

    /// Sets every thread to `work`, each for at most `allowance` positions, until one finishes.
    pub fn race<T: Send>(
        &self,
        allowance: u64,
        work: impl Fn(&mut Prover<'_, G>) -> Result<T, Halt> + Sync,
    ) -> Result<Option<T>> {
        let answered = &AtomicBool::new(false);
        let shift = |thread, threads, allowance| {
            let share = self.limits.memory.get() / 32 / threads as u64;
            let memo_bytes = if allowance > SOLO_POSITIONS { share.min(MEMO_BYTES) } else { 0 };
            let result = work(&mut Prover::new(
                self,
                Shift { thread, threads, allowance, memo_bytes, answered },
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
            let shifts = (0..threads).into_par_iter().with_max_len(1);
            shifts.find_map_any(|thread| shift(thread, threads, allowance))
        };
        shift(0, 1, SOLO_POSITIONS).or_else(together).transpose()
    }

    /// The answer, or `None` if time ran out.
    pub fn ask(&self, state: &G::State, question: Question) -> Result<Option<bool>> {
        self.race(u64::MAX, |prover| prover.prove(state, question))
    }

    /// Works at the questions in rounds of growing length, so that a hard one cannot use up the
    /// time of the easy ones. What a round finds stays in the table for the next.
    pub fn ask_all(&self, questions: &[(&G::State, Question)]) -> Result<Vec<Option<bool>>> {
        let mut answers = vec![None; questions.len()];
        let mut allowance = FIRST_ROUND_POSITIONS;
        loop {
            for (answer, &(state, question)) in answers.iter_mut().zip(questions) {
                if answer.is_none() {
                    *answer = self.race(allowance, |prover| prover.prove(state, question))?;
                }
            }
            if !answers.contains(&None) || self.expired() {
                return Ok(answers);
            }
            allowance = allowance.saturating_mul(2);
        }
    }
}
