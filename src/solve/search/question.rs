//! The yes-or-no questions to which every answer but the numbers reduces.

use std::sync::{Mutex, MutexGuard, PoisonError};

use crate::Result;
use crate::game::PlayerSet;

/// A yes-or-no question about a position.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Question {
    /// Can these players make sure that one of them wins?
    Forces(PlayerSet),
    /// Is this player a possible winner? That is so if some line leads to their win on which
    /// nobody else, when choosing, could force a win alone.
    MayWin(usize),
    /// Has this player, who is no possible winner, a say in the winner on some equilibrium path?
    Decides(usize),
}

/// Answers a question about a state, or gives `None` if it takes longer than a round.
pub(crate) type Ask<'a, S> = &'a dyn Fn(&S, Question) -> Result<Option<bool>>;

/// The questions that one call has asked of its position, with the answers so far.
#[derive(Default)]
pub(super) struct Agenda(Mutex<Vec<(Question, Option<bool>)>>);

impl Agenda {
    pub fn items(&self) -> MutexGuard<'_, Vec<(Question, Option<bool>)>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Lists the question if it is new, and returns its answer if there is one.
    pub fn raise(&self, question: Question) -> Option<bool> {
        let mut items = self.items();
        let listed = items.iter().find(|(asked, _)| *asked == question).copied();
        if listed.is_none() {
            items.push((question, None));
        }
        listed?.1
    }

    /// Answers the question, if it is listed.
    pub fn settle(&self, question: Question, answer: bool) {
        let mut items = self.items();
        if let Some(item) = items.iter_mut().find(|(asked, _)| *asked == question) {
            item.1 = Some(answer);
        }
    }
}
