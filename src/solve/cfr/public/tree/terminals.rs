//! What is known about public states, worked out once however many histories lead to each.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use rustc_hash::FxHashMap;

use super::showdown::{Showdown, group_numbers};
use crate::game::public::{Cursor, StateKey, Step};
use crate::solve::cfr::public::simd::vector::Groups;

/// Past so many states, answers are worked out afresh instead of kept.
const MAX_STATES: usize = 20_000;

/// An action, open to every hand, after which the others' defaults end the game at once.
pub(crate) struct Exit {
    pub action: Step,
    pub table: Arc<Showdown>,
}

/// The actions at a player's turn.
pub(crate) struct Exits {
    /// In each chain an exit pays every hand at least as much as the next. So of the exits that
    /// are still answered by default, only the first of each chain can be worth taking.
    pub chains: Vec<Vec<Exit>>,
    /// The actions that are no exits.
    pub others: Vec<Step>,
    /// The most that an exit wins or loses.
    pub stakes: f64,
}

#[derive(Default)]
pub(crate) struct Atlas(Mutex<Pages>);

#[derive(Default)]
struct Pages {
    exits: FxHashMap<StateKey, Arc<Exits>>,
    endings: FxHashMap<StateKey, Option<Arc<Showdown>>>,
    /// By their contents, so that equal tables share their memory.
    tables: FxHashMap<Vec<usize>, Arc<Showdown>>,
    groupings: FxHashMap<usize, Arc<[Groups]>>,
}

impl Atlas {
    fn pages(&self) -> MutexGuard<'_, Pages> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// The table of the ending that default actions lead to, if no hand matters on the way,
    /// `except` has no turn, and the table is small. The players have so many `hands`.
    pub fn table(
        &self,
        cursor: &mut dyn Cursor,
        hands: &[usize],
        except: Option<usize>,
    ) -> Option<Arc<Showdown>> {
        let depth = cursor.path().len();
        let table = cursor.settle(except).then(|| self.pages().ending(cursor, hands));
        cursor.rewind(depth);
        table.flatten()
    }

    /// The exits of `mover`, whose turn it is. `None` if there are too few to save any work.
    pub fn exits(
        &self,
        cursor: &mut dyn Cursor,
        hands: &[usize],
        mover: usize,
    ) -> Option<Arc<Exits>> {
        let key = cursor.key();
        if let Some(exits) = self.pages().exits.get(&key) {
            return Some(exits.clone());
        }
        let open: Vec<Step> = (0..cursor.actions()).filter(|&a| ends(cursor, a, mover)).collect();
        if open.len() < 2 {
            return None;
        }
        let mut exits = Exits { chains: Vec::new(), others: Vec::new(), stakes: 0.0 };
        for action in 0..cursor.actions() {
            cursor.push(action);
            let table =
                open.binary_search(&action).ok().and_then(|_| self.table(cursor, hands, None));
            cursor.pop();
            match table {
                Some(table) => exits.insert(Exit { action, table }, mover),
                None => exits.others.push(action),
            }
        }
        let (exits, mut pages) = (Arc::new(exits), self.pages());
        if pages.exits.len() < MAX_STATES {
            pages.exits.insert(key, exits.clone());
        }
        Some(exits)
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

impl Exits {
    fn insert(&mut self, exit: Exit, mover: usize) {
        self.stakes = self.stakes.max(exit.table.stakes(mover).into());
        for chain in &mut self.chains {
            if chain[chain.len() - 1].table.dominates(&exit.table, mover) {
                return chain.push(exit);
            } else if exit.table.dominates(&chain[0].table, mover) {
                return chain.insert(0, exit);
            }
        }
        self.chains.push(vec![exit]);
    }
}

impl Pages {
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
