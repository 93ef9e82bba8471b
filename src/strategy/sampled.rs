//! One player's strategy at the information sets that sampling has visited. At all others it is
//! uniform.

use std::hash::{BuildHasher, Hash, Hasher};
use std::ops::Range;
use std::sync::Arc;

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;
use serde::{Deserialize, Serialize};

use crate::game::walk::describe_choices;
use crate::{Error, Game, Result, Turn};

pub(crate) struct Sampled<View> {
    pub met: Arc<Met<View>>,
    /// One for each action of each set.
    pub probabilities: Vec<f64>,
}

impl<View: Clone + Hash + Eq> Sampled<View> {
    pub fn get(&self, view: &View) -> Option<&[f64]> {
        self.met.find(view).map(|set| &self.probabilities[self.met.actions(set)])
    }
}

/// One player's information sets, in the order in which they were met.
#[derive(Clone)]
pub(crate) struct Met<View> {
    views: IndexSet<View, FxBuildHasher>,
    /// For each set, the [`memory`] of the player's own decision before it.
    pasts: Vec<u64>,
    action_ends: Vec<usize>,
    pub witnesses: Arc<Witnesses>,
}

/// One history for each information set, as the index of each action among the legal ones.
/// A view has no stored form, but it can be found again from its witness.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Witnesses {
    lengths: Vec<u32>,
    choices: Vec<u32>,
}

impl Witnesses {
    fn iter(&self) -> impl Iterator<Item = Option<&[u32]>> {
        let mut rest = self.choices.as_slice();
        self.lengths.iter().map(move |&length| rest.split_off(..length as usize))
    }
}

/// A player's turn, as a traversal comes upon it.
pub(crate) struct Meeting<'a, View> {
    pub player: usize,
    pub view: &'a View,
    pub actions: usize,
    pub past: u64,
    pub history: &'a [u32],
}

/// A hash of a decision. Under perfect recall, the one before a set is the same in all of it.
pub(crate) fn memory(view: &impl Hash, choice: usize) -> u64 {
    FxBuildHasher.hash_one((view, choice + 1))
}

/// Roughly the memory that a view takes: what it feeds to a hasher stands for its heap.
pub(crate) fn view_bytes<View: Hash>(view: &View) -> usize {
    struct Counter(usize);
    impl Hasher for Counter {
        fn finish(&self) -> u64 {
            self.0 as u64
        }

        fn write(&mut self, bytes: &[u8]) {
            self.0 += bytes.len();
        }
    }
    let mut counter = Counter(0);
    if std::mem::needs_drop::<View>() {
        counter.0 = 32;
        view.hash(&mut counter);
    }
    size_of::<View>() + counter.0
}

impl<View: Clone + Hash + Eq> Met<View> {
    pub fn new() -> Self {
        let (views, witnesses) = Default::default();
        Self { views, pasts: Vec::new(), action_ends: Vec::new(), witnesses }
    }

    /// Finds the views again by playing each witness.
    pub fn replay<G: Game<View = View>>(
        game: &G,
        player: usize,
        witnesses: &Witnesses,
    ) -> Result<Self> {
        let foreign = || Error::strategy("the sampled histories belong to another game");
        let mut met = Self::new();
        for history in witnesses.iter() {
            let history = history.ok_or_else(foreign)?;
            let (mut state, mut past) = (game.start(), 0);
            for &choice in history {
                match game.turn(&state) {
                    Turn::Over => return Err(foreign()),
                    Turn::Player(mover) if mover == player => {
                        past = memory(&game.view(&state), choice as usize);
                    }
                    _ => {}
                }
                let actions = game.actions(&state);
                state = game.next(&state, actions.get(choice as usize).ok_or_else(foreign)?);
            }
            let is_own = game.turn(&state) == Turn::Player(player);
            let view = is_own.then(|| game.view(&state)).filter(|view| met.find(view).is_none());
            let view = &view.ok_or_else(foreign)?;
            met.add(&Meeting { player, view, actions: game.actions(&state).len(), past, history });
        }
        Ok(met)
    }

    pub fn len(&self) -> usize {
        self.pasts.len()
    }

    /// The number of actions in all sets.
    pub fn total_actions(&self) -> usize {
        self.action_ends.last().copied().unwrap_or_default()
    }

    pub fn find(&self, view: &View) -> Option<usize> {
        self.views.get_index_of(view)
    }

    /// Where the numbers of a set's actions lie.
    pub fn actions(&self, set: usize) -> Range<usize> {
        set.checked_sub(1).map_or(0, |before| self.action_ends[before])..self.action_ends[set]
    }

    /// Adds a set that has not been met before, and returns its index.
    pub fn add(&mut self, meeting: &Meeting<View>) -> usize {
        self.views.insert(meeting.view.clone());
        self.pasts.push(meeting.past);
        self.action_ends.push(self.total_actions() + meeting.actions);
        let witnesses = Arc::make_mut(&mut self.witnesses);
        witnesses.lengths.push(meeting.history.len() as u32);
        witnesses.choices.extend_from_slice(meeting.history);
        self.len() - 1
    }

    /// The set of a meeting, if it is known. An error if the two disagree on past or actions.
    pub fn recognise<G: Game<View = View>>(
        &self,
        game: &G,
        meeting: &Meeting<View>,
    ) -> Result<Option<usize>> {
        match self.find(meeting.view) {
            Some(set)
                if self.pasts[set] != meeting.past
                    || self.actions(set).len() != meeting.actions =>
            {
                Err(self.mismatch(game, set, meeting))
            }
            found => Ok(found),
        }
    }

    #[cold]
    fn mismatch<G: Game<View = View>>(
        &self,
        game: &G,
        set: usize,
        meeting: &Meeting<View>,
    ) -> Error {
        let (player, information_set) = (meeting.player, game.view_label(meeting.view));
        let history = describe_choices(game, meeting.history);
        let witness = self.witnesses.iter().nth(set).flatten();
        let other_history = describe_choices(game, witness.unwrap_or_default());
        if self.actions(set).len() == meeting.actions {
            return Error::ImperfectRecall { player, information_set, history, other_history };
        }
        let reason = format!(
            "player {player} has another number of actions at {information_set} than after \
             [{other_history}]"
        );
        Error::InvalidGame { history, reason }
    }
}
