//! A game as the solver sees it: its graph, its payoffs, and the way to read more of it.

use std::sync::{Mutex, PoisonError};

use serde::{Deserialize, Serialize};

use super::graph::{Graph, ROOT, StateId};
use super::payoffs::Payoffs;
use super::reader::{self, Index, Reader};
use crate::game::public::{Hands, Rules, Step};

/// A graph that can be read further.
#[derive(Serialize, Deserialize)]
pub struct Known {
    pub graph: Graph,
    #[serde(skip)]
    index: Mutex<Index>,
}

/// The game behind a graph.
pub trait Source: Sync {
    /// The rules that the graph began with.
    fn rules(&self) -> &dyn Rules;

    /// The same with the real payoffs, where those are others.
    fn paying(&self) -> &dyn Rules {
        self.rules()
    }
}

impl Source for &dyn Rules {
    fn rules(&self) -> &dyn Rules {
        *self
    }
}

#[derive(Clone, Copy)]
pub struct Setting<'a> {
    pub graph: &'a Graph,
    pub payoffs: &'a Payoffs,
    index: &'a Mutex<Index>,
    /// Absent in a job, whose graph is whole and has a table for every ending.
    source: Option<&'a dyn Source>,
}

impl Known {
    pub fn new(rules: &dyn Rules) -> Self {
        let hands: Vec<Hands> = (0..rules.players()).map(|player| rules.hands(player)).collect();
        let (graph, index) = reader::start(rules, &[], &hands);
        Self { graph, index: index.into() }
    }

    /// The rest of the game after `history`, in which the players are dealt these `ranges`.
    pub fn after(rules: &dyn Rules, history: &[Step], ranges: &[Vec<f64>]) -> Self {
        let hands: Vec<Hands> = ranges.iter().map(|range| Hands::Dealt(range)).collect();
        let (graph, index) = reader::start(rules, history, &hands);
        Self { graph, index: index.into() }
    }

    pub fn setting<'a>(
        &'a self,
        payoffs: &'a Payoffs,
        source: Option<&'a dyn Source>,
    ) -> Setting<'a> {
        Setting { graph: &self.graph, payoffs, index: &self.index, source }
    }
}

impl<'a> Setting<'a> {
    pub fn source(&self) -> &'a dyn Source {
        self.source.expect("a job needs nothing of the game")
    }

    /// Whether there are two players with a constant sum.
    pub fn is_duel(&self) -> bool {
        self.graph.players() == 2 && self.payoffs.is_zero_sum
    }

    /// The state after an action that does not end play.
    #[inline(always)]
    pub fn after(&self, state: StateId, action: Step) -> StateId {
        self.graph.states[state].successor(action).unwrap_or_else(|| self.read(state, action))
    }

    #[cold]
    fn read(&self, state: StateId, action: Step) -> StateId {
        let mut index = self.index.lock().unwrap_or_else(PoisonError::into_inner);
        Reader::new(self.graph, &mut index, self.source().rules()).after(state, action)
    }

    /// The action of the state `to` that does what `action` does in the state `from`.
    pub fn same_action(&self, from: StateId, action: Step, to: StateId) -> Option<Step> {
        if from == to {
            return Some(action);
        }
        let (graph, there) = (self.graph, &self.graph.states[to]);
        let wanted = graph.move_of(&graph.states[from], action);
        let mut alike = (0..there.count()).filter(|&other| {
            let found = graph.move_of(there, other);
            (found.ending, found.caller, found.mask, found.redeal)
                == (wanted.ending, wanted.caller, wanted.mask, wanted.redeal)
        });
        if wanted.ends_play() || wanted.redeal.is_some() {
            return alike.next();
        }
        alike.find(|&other| self.after(to, other) == self.after(from, action))
    }

    /// Reads every state, unless there are more than `most`. Returns whether the graph then needs
    /// nothing more of the game.
    pub fn read_all(&self, most: usize) -> bool {
        let (graph, mut id) = (self.graph, ROOT);
        while let Some(state) = graph.states.get(id) {
            for action in 0..state.count() {
                let taken = graph.move_of(state, action);
                if taken.ending.is_some_and(|ending| self.payoffs.tables(graph, ending).is_none())
                    || (!taken.ends_play() && self.after(id, action) as usize > most)
                {
                    return false;
                }
            }
            id += 1;
        }
        true
    }
}
