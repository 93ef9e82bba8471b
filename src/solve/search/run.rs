//! What the threads of one call of the search share: the game, the limits and the table.

use std::sync::atomic::{AtomicBool, AtomicU64};
use std::time::Instant;

use super::question::Agenda;
use super::table::Tables;
use crate::game::PerfectInformation;
use crate::limits::Limits;
use crate::{Game, Turn};

const BUSY_MARKS: usize = 1 << 12;

/// Why a thread left a question unanswered.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Halt {
    /// Time or the limit on positions ran out, or another thread has the answer.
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
    pub tables: &'a Tables<G::Key>,
    pub agenda: &'a Agenda,
    /// The positions that a question may take in the current round.
    pub round: AtomicU64,
    pub positions: &'a AtomicU64,
    started: Instant,
    /// The hashes of positions that some thread is inside. They only change the order of work.
    busy: Vec<AtomicU64>,
}

/// One thread's part in one question.
pub(super) struct Worker<'a> {
    pub thread: usize,
    pub threads: usize,
    pub max_positions: u64,
    pub memo_bytes: u64,
    pub answered: &'a AtomicBool,
}

impl<'a, G: PerfectInformation> Run<'a, G> {
    pub fn new(
        game: &'a G,
        limits: &'a Limits,
        tables: &'a Tables<G::Key>,
        agenda: &'a Agenda,
        positions: &'a AtomicU64,
    ) -> Self {
        let busy = std::iter::repeat_with(AtomicU64::default).take(BUSY_MARKS).collect();
        Self {
            game,
            limits,
            tables,
            agenda,
            round: u64::MAX.into(),
            positions,
            started: Instant::now(),
            busy,
        }
    }

    pub fn expired(&self) -> bool {
        self.limits.expired(self.started)
    }

    #[inline]
    pub fn busy_mark(&self, hash: u64) -> &AtomicU64 {
        &self.busy[hash as usize % BUSY_MARKS]
    }
}
