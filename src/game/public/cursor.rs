//! A [`PublicGame`] behind trait objects, so that the code that walks it is compiled only once.
//!
//! One dynamic call serves all hands of a node, so it costs little beside the vector arithmetic.

use std::hash::{BuildHasher, Hash, Hasher};

use rustc_hash::FxBuildHasher;
use smallvec::SmallVec;

use super::{DefaultAction, Grouping, Hands, PublicGame, Ranking};
use crate::Turn;

/// The number of a public action, as it is stored.
pub(crate) type Step = u16;

/// All that a public state feeds to a hasher, which tells it from every other state.
pub(crate) type StateKey = SmallVec<[u8; 64]>;

pub(crate) trait Rules: Sync {
    fn players(&self) -> usize;
    fn hands(&self, player: usize) -> Hands<'_>;
    fn constant_sum(&self) -> Option<f64>;
    fn quiet_openings(&self) -> Vec<usize>;
    /// A cursor at the root.
    fn cursor(&self) -> Box<dyn Cursor<'_> + '_>;
}

/// The default action at a node.
pub(crate) enum Defaults<'a> {
    Always(Step),
    ByHand(&'a [Step]),
}

/// A place in the public tree that can move down and back up. The methods are [`PublicGame`]'s.
pub(crate) trait Cursor<'g>: Send {
    fn path(&self) -> &[Step];
    fn key(&self) -> StateKey;

    /// A hash of the state, which is quicker than its key.
    fn hashed(&self) -> u64 {
        FxBuildHasher.hash_one(self.key())
    }

    fn push(&mut self, action: Step);
    fn pop(&mut self);
    fn turn(&self) -> Turn;
    fn actions(&self) -> Step;
    fn chance(&self, action: Step) -> f64;
    fn legal_hands(&self, action: Step) -> Option<&'g [bool]>;
    fn redeal(&self, action: Step) -> Option<&'g [f64]>;
    fn priority(&self, action: Step) -> f64;
    fn defaults(&mut self, hands: usize) -> Defaults<'_>;
    fn grouping(&self, player: usize) -> Option<&'g Grouping>;
    fn claimed_total(&self) -> Option<usize>;
    fn showdown(&self, player: usize, reach: &[&[f64]], values: &mut [f64]);
    fn deal_weights(&self, player: usize, reach: &[Vec<f64>]) -> Vec<f64>;

    fn ranking(&self, _player: usize) -> Option<(&'g Ranking, [f64; 3])> {
        None
    }

    fn summary(&self) -> Option<Vec<u8>> {
        None
    }

    fn revealed(&self, _player: usize) -> Option<u64> {
        None
    }

    /// Follows default actions to an ending, if no hand matters on the way and `except` has no
    /// turn. Returns whether it got there; either way the caller [rewinds](Self::rewind).
    fn settle(&mut self, except: Option<usize>) -> bool;

    /// Goes back up to this depth.
    fn rewind(&mut self, depth: usize);

    /// Moves to the end of `path`, by way of the last node that it shares with the present one.
    fn seek(&mut self, path: &[Step]) {
        let shared = self.path().iter().zip(path).take_while(|(a, b)| a == b).count();
        self.rewind(shared);
        path[shared..].iter().for_each(|&action| self.push(action));
    }
}

impl<G: PublicGame> Rules for G {
    fn players(&self) -> usize {
        crate::Game::players(self)
    }

    fn hands(&self, player: usize) -> Hands<'_> {
        PublicGame::hands(self, player)
    }

    fn constant_sum(&self) -> Option<f64> {
        crate::Game::constant_sum(self)
    }

    fn quiet_openings(&self) -> Vec<usize> {
        PublicGame::quiet_openings(self)
    }

    fn cursor(&self) -> Box<dyn Cursor<'_> + '_> {
        let states = vec![self.public_start()];
        Box::new(Typed { game: self, states, path: Vec::new(), defaults: Vec::new() })
    }
}

struct Recorder(StateKey);

impl Hasher for Recorder {
    fn write(&mut self, bytes: &[u8]) {
        self.0.extend_from_slice(bytes);
    }

    fn finish(&self) -> u64 {
        self.0.len() as u64
    }
}

struct Typed<'g, G: PublicGame> {
    game: &'g G,
    /// One more than `path`.
    states: Vec<G::Public>,
    path: Vec<Step>,
    defaults: Vec<Step>,
}

impl<G: PublicGame> Typed<'_, G> {
    fn here(&self) -> &G::Public {
        &self.states[self.path.len()]
    }
}

impl<'g, G: PublicGame> Cursor<'g> for Typed<'g, G> {
    fn path(&self) -> &[Step] {
        &self.path
    }

    fn key(&self) -> StateKey {
        let mut recorder = Recorder(StateKey::new());
        self.here().hash(&mut recorder);
        recorder.0
    }

    fn hashed(&self) -> u64 {
        FxBuildHasher.hash_one(self.here())
    }

    fn summary(&self) -> Option<Vec<u8>> {
        self.game.summary(self.here())
    }

    fn ranking(&self, player: usize) -> Option<(&'g Ranking, [f64; 3])> {
        self.game.ranking(self.here(), player)
    }

    fn revealed(&self, player: usize) -> Option<u64> {
        self.game.revealed(self.here(), player)
    }

    fn push(&mut self, action: Step) {
        self.states.push(self.game.public_next(self.here(), action.into()));
        self.path.push(action);
    }

    fn pop(&mut self) {
        self.rewind(self.path.len() - 1);
    }

    fn rewind(&mut self, depth: usize) {
        self.states.truncate(depth + 1);
        self.path.truncate(depth);
    }

    fn turn(&self) -> Turn {
        self.game.public_turn(self.here())
    }

    fn actions(&self) -> Step {
        let actions = self.game.public_actions(self.here());
        Step::try_from(actions).expect("PublicGame::public_actions is at most 65,535")
    }

    fn chance(&self, action: Step) -> f64 {
        self.game.public_chance(self.here(), action.into())
    }

    fn legal_hands(&self, action: Step) -> Option<&'g [bool]> {
        self.game.legal_hands(self.here(), action.into())
    }

    fn redeal(&self, action: Step) -> Option<&'g [f64]> {
        self.game.redeal(self.here(), action.into())
    }

    fn priority(&self, action: Step) -> f64 {
        self.game.priority(self.here(), action.into())
    }

    fn defaults(&mut self, hands: usize) -> Defaults<'_> {
        let here = &self.states[self.path.len()];
        if let DefaultAction::Always(action) = self.game.default_action(here) {
            return Defaults::Always(action as Step);
        }
        self.defaults.clear();
        self.defaults
            .extend((0..hands).map(|hand| self.game.default_action_of(here, hand) as Step));
        Defaults::ByHand(&self.defaults)
    }

    fn grouping(&self, player: usize) -> Option<&'g Grouping> {
        self.game.grouping(self.here(), player)
    }

    fn claimed_total(&self) -> Option<usize> {
        self.game.claimed_total(self.here())
    }

    fn showdown(&self, player: usize, reach: &[&[f64]], values: &mut [f64]) {
        self.game.showdown(self.here(), player, reach, values);
    }

    fn deal_weights(&self, player: usize, reach: &[Vec<f64>]) -> Vec<f64> {
        let (mut weights, reach) =
            (vec![0.0; reach[player].len()], Vec::from_iter(reach.iter().map(Vec::as_slice)));
        self.game.deal_weights(self.here(), player, &reach, &mut weights);
        weights
    }

    fn settle(&mut self, except: Option<usize>) -> bool {
        loop {
            match self.turn() {
                Turn::Over => return true,
                Turn::Player(mover) if Some(mover) != except => {}
                _ => return false,
            }
            match self.game.default_action(self.here()) {
                DefaultAction::Always(action)
                    if self.game.redeal(self.here(), action).is_none() =>
                {
                    self.push(action as Step);
                }
                _ => return false,
            }
        }
    }
}

/// Names each public action at `cursor`, from the lists that `legal_for` gives for single hands.
pub(crate) fn name_actions<T: Clone>(
    cursor: &dyn Cursor,
    hands: usize,
    legal_for: impl Fn(usize) -> Vec<T>,
) -> Vec<Option<T>> {
    let takers: Vec<_> = (0..cursor.actions()).map(|step| cursor.legal_hands(step)).collect();
    let mut named = vec![None; takers.len()];
    for hand in 0..hands {
        let legal = (0..takers.len()).filter(|&step| takers[step].is_none_or(|all| all[hand]));
        if legal.clone().any(|step| named[step].is_none()) {
            legal.zip(legal_for(hand)).for_each(|(step, action)| named[step] = Some(action));
        }
        if named.iter().all(Option::is_some) {
            break;
        }
    }
    named
}
