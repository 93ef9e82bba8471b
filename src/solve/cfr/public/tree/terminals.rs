//! The terminal cache: the showdown tables and the terminating actions of each public state.
//!
//! Many histories lead to one public state, so these are worked out once for each state. A
//! *terminating action* is one after which the others' default actions end the game, such as a bid
//! that is called at once.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use rustc_hash::FxHashMap;

use super::showdown::{Showdown, group_numbers};
use crate::game::public::{Cursor, StateKey, Step};
use crate::solve::cfr::public::simd::vector::Groups;
use crate::solve::tuning::public::MAX_STATES;

/// An action, open to every hand, after which the others' defaults end the game at once.
pub(crate) struct TerminatingAction {
    pub action: Step,
    pub table: Arc<Showdown>,
}

/// The actions at a player's turn.
pub(crate) struct TerminatingActions {
    /// Each chain is sorted by dominance: an action pays every hand at least as much as the next.
    /// So only the first action of a chain that is still answered by default needs a look.
    pub chains: Vec<Vec<TerminatingAction>>,
    /// The actions that do not terminate.
    pub others: Vec<Step>,
    /// The most that a terminating action wins or loses.
    pub stakes: f64,
}

#[derive(Default)]
pub(crate) struct TerminalCache(Mutex<Entries>);

#[derive(Default)]
struct Entries {
    terminating: FxHashMap<StateKey, Arc<TerminatingActions>>,
    endings: FxHashMap<StateKey, Option<Arc<Showdown>>>,
    /// By their contents, so that equal tables share their memory.
    tables: FxHashMap<Vec<usize>, Arc<Showdown>>,
    groupings: FxHashMap<usize, Arc<[Groups]>>,
}

impl TerminalCache {
    fn entries(&self) -> MutexGuard<'_, Entries> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// The table of the ending that default actions lead to. `None` if a default depends on the
    /// hand, if `except` has a turn on the way, or if the table would be large. `hands` has the
    /// number of each player's hands.
    pub fn table(
        &self,
        cursor: &mut dyn Cursor,
        hands: &[usize],
        except: Option<usize>,
    ) -> Option<Arc<Showdown>> {
        let depth = cursor.path().len();
        let table = cursor.settle(except).then(|| self.entries().ending(cursor, hands));
        cursor.rewind(depth);
        table.flatten()
    }

    /// The terminating actions of `mover`, whose turn it is. `None` if there are too few to save
    /// any work.
    pub fn terminating(
        &self,
        cursor: &mut dyn Cursor,
        hands: &[usize],
        mover: usize,
    ) -> Option<Arc<TerminatingActions>> {
        let key = cursor.key();
        if let Some(terminating) = self.entries().terminating.get(&key) {
            return Some(terminating.clone());
        }
        let open: Vec<Step> = (0..cursor.actions()).filter(|&a| ends(cursor, a, mover)).collect();
        if open.len() < 2 {
            return None;
        }
        let mut terminating =
            TerminatingActions { chains: Vec::new(), others: Vec::new(), stakes: 0.0 };
        for action in 0..cursor.actions() {
            cursor.push(action);
            let table =
                open.binary_search(&action).ok().and_then(|_| self.table(cursor, hands, None));
            cursor.pop();
            match table {
                Some(table) => terminating.insert(TerminatingAction { action, table }, mover),
                None => terminating.others.push(action),
            }
        }
        let (terminating, mut entries) = (Arc::new(terminating), self.entries());
        if entries.terminating.len() < MAX_STATES {
            entries.terminating.insert(key, terminating.clone());
        }
        Some(terminating)
    }
}

/// Whether `action` is open to every hand, and the others' defaults then end the game.
fn ends(cursor: &mut dyn Cursor, action: Step, mover: usize) -> bool {
    if cursor.legal_hands(action).is_some() || cursor.redeal(action).is_some() {
        return false;
    }
    let depth = cursor.path().len();
    cursor.push(action);
    let ends = cursor.settle(Some(mover));
    cursor.rewind(depth);
    ends
}

impl TerminatingActions {
    fn insert(&mut self, entry: TerminatingAction, mover: usize) {
        self.stakes = self.stakes.max(entry.table.stakes(mover).into());
        for chain in &mut self.chains {
            if chain[chain.len() - 1].table.dominates(&entry.table, mover) {
                return chain.push(entry);
            } else if entry.table.dominates(&chain[0].table, mover) {
                return chain.insert(0, entry);
            }
        }
        self.chains.push(vec![entry]);
    }
}

impl Entries {
    fn ending(&mut self, cursor: &dyn Cursor, hands: &[usize]) -> Option<Arc<Showdown>> {
        let key = cursor.key();
        if let Some(known) = self.endings.get(&key) {
            return known.clone();
        }
        let table = Showdown::tabulate(cursor, hands, |grouping| {
            self.groupings.entry(grouping.id()).or_insert_with(|| group_numbers(grouping)).clone()
        });
        let table =
            table.map(|table| self.tables.entry(table.contents()).or_insert(table.into()).clone());
        if self.endings.len() < MAX_STATES {
            self.endings.insert(key, table.clone());
        }
        table
    }
}
