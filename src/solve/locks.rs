//! The locks that a caller gives, checked against the game.

use rustc_hash::FxHashMap;

use crate::game::public::Step;
use crate::game::{Place, PublicForm};
use crate::strategy::Locks;
use crate::tree::normalise;
use crate::{Error, Game, Result, Turn};

/// How far from 1 the probabilities of a lock may sum.
const TOLERANCE: f64 = 1e-5;

pub(crate) struct GivenLock<View> {
    pub player: usize,
    pub view: View,
    pub probabilities: Vec<f64>,
}

impl<View: Clone> Clone for GivenLock<View> {
    fn clone(&self) -> Self {
        Self { view: self.view.clone(), probabilities: self.probabilities.clone(), ..*self }
    }
}

impl<View> GivenLock<View> {
    pub fn fault(&self, game: &impl Game<View = View>, what: &str) -> Error {
        let label = game.view_label(&self.view);
        Error::option("lock", format!("player {} at {label}: {what}", self.player))
    }

    /// The probabilities, if the information set exists and they are a mix of its `actions`.
    pub fn mix(&self, game: &impl Game<View = View>, actions: Option<usize>) -> Result<Vec<f64>> {
        let actions = actions.ok_or_else(|| self.fault(game, "no such information set"))?;
        let mut mix = self.probabilities.clone();
        let is_mix = (mix.iter().sum::<f64>() - 1.0).abs() <= TOLERANCE
            && mix.iter().all(|&share| share >= 0.0);
        if mix.len() != actions || !is_mix {
            let (count, sum) = (mix.len(), mix.iter().sum::<f64>());
            let what = format!(
                "{count} numbers that sum to {sum} are no distribution over {actions} actions"
            );
            return Err(self.fault(game, &what));
        }
        normalise(&mut mix);
        Ok(mix)
    }
}

/// Refuses two different locks on one information set.
pub(super) fn require_no_conflict<G: Game>(game: &G, given: &[GivenLock<G::View>]) -> Result<()> {
    let mut seen = FxHashMap::default();
    let conflicts = |lock: &&GivenLock<G::View>| {
        let earlier = seen.insert((lock.player, lock.view.clone()), lock.probabilities.clone());
        earlier.is_some_and(|earlier| earlier != lock.probabilities)
    };
    let conflict = given.iter().find(conflicts);
    conflict.map_or(Ok(()), |lock| Err(lock.fault(game, "it is locked in two different ways")))
}

/// The locks in terms of the public tree.
pub(super) fn on_public_tree<G: Game>(game: &G, given: &[GivenLock<G::View>]) -> Result<Locks> {
    let (form, mut locks) = (PublicForm::of(game)?, Locks::default());
    for lock in given {
        let (path, hand) = match (form.locate)(game, lock.player, &lock.view) {
            Some(Place::Turn { path, hand }) => (path, hand),
            Some(Place::Choice) => {
                return Err(lock.fault(game, "a tree that grows cannot lock the choice of a hand"));
            }
            None => return Err(lock.fault(game, "no such information set")),
        };
        let (path, mut cursor) =
            (Vec::from_iter(path.iter().map(|&at| at as Step)), form.rules.cursor());
        cursor.seek(&path);
        let is_own = cursor.turn() == Turn::Player(lock.player);
        let is_legal = |action| cursor.legal_hands(action).is_none_or(|legal| legal[hand]);
        let legal =
            is_own.then(|| (0..cursor.actions()).filter(|&action| is_legal(action)).count());
        let mut shares = lock.mix(game, legal)?.into_iter();
        let share = |action| is_legal(action).then(|| shares.next()).flatten().unwrap_or(0.0);
        locks.add(&path, hand, (0..cursor.actions()).map(share).collect());
    }
    Ok(locks)
}

/// How a run with so many locked information sets differs from one without.
pub(super) fn variant(count: usize) -> Option<String> {
    (count > 0)
        .then(|| format!("locked information sets: {count}, and NashConv counts only the others"))
}
