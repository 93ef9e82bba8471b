//! One traversal of external sampling: every action of one player, one draw for everyone else.
//!
//! A traversal only reads the learners, and logs what it would change. So many run at once, and
//! their logs are applied in a fixed order.

use rand::RngExt;
use rand_chacha::ChaCha8Rng;
use smallvec::{SmallVec, smallvec};

use super::learner::Learner;
use crate::game::walk::{MAX_DEPTH, Node, describe_choices, pick, too_deep};
use crate::strategy::sampled::{Meeting, memory, view_bytes};
use crate::tree::normalise;
use crate::{Budget, Error, Game, Profile, Result, Turn};

type Mix = SmallVec<[f64; 8]>;
/// The memory of each player's last decision.
type Pasts = SmallVec<[u64; 4]>;

/// The set that a change belongs to.
enum Place<View> {
    Known(usize),
    New { view: View, past: u64, history: Vec<u32> },
}

/// Amounts to add to one set's regrets, or to its average.
pub(super) struct Change<View> {
    player: usize,
    place: Place<View>,
    is_regret: bool,
    amounts: Mix,
}

impl<View: Clone + std::hash::Hash + Eq> Change<View> {
    /// Returns whether the set fitted within `budget`, the bytes that each learner may take.
    pub fn apply<G: Game<View = View>>(
        &self,
        game: &G,
        learners: &mut [Learner<View>],
        weight: f64,
        budget: u64,
    ) -> Result<bool> {
        let (player, actions) = (self.player, self.amounts.len());
        let learner = &mut learners[player];
        let set = match &self.place {
            Place::Known(set) => Some(*set),
            Place::New { view, past, history } => {
                let meeting = Meeting { player, view, actions, past: *past, history };
                learner.met.recognise(game, &meeting)?.or_else(|| learner.admit(&meeting, budget))
            }
        };
        let Some(set) = set else { return Ok(false) };
        let numbers = &mut learner.numbers;
        let sums = if self.is_regret { &mut numbers.regrets } else { &mut numbers.average };
        let sums = sums[learner.met.actions(set)].iter_mut();
        sums.zip(&self.amounts).for_each(|(sum, amount)| *sum += weight * amount);
        Ok(true)
    }
}

/// A turn of the traversing player, whose actions are being tried one after another.
struct Branch<G: Game> {
    node: Node<G>,
    view: G::View,
    change: Change<G::View>,
    mix: Mix,
    /// The actions are tried in a circle from a random one, so that a full log favours none.
    first: usize,
    tried: usize,
    depth: usize,
    pasts: Pasts,
    reach: f64,
}

impl<G: Game> Branch<G> {
    fn choice(&self) -> usize {
        (self.first + self.tried) % self.mix.len()
    }
}

pub(super) struct Traversal<'a, G: Game> {
    pub game: &'a G,
    pub learners: &'a [Learner<G::View>],
    /// What the other players keep to, if they do not learn.
    pub fixed: Option<&'a Profile<G>>,
    pub player: usize,
    /// The bytes that the log may take. Past them the player too draws one action a turn, which
    /// keeps the values unbiased and bounds the work in any game.
    pub log_bytes_limit: usize,
    pub budget: &'a Budget,
}

/// The point that a traversal has reached.
struct Cursor<G: Game> {
    history: Vec<u32>,
    pasts: Pasts,
    /// The traversing player's own probability of playing here.
    reach: f64,
    branches: Vec<Branch<G>>,
    log: Vec<Change<G::View>>,
    log_bytes: usize,
}

impl<G: Game> Traversal<'_, G> {
    pub fn run(&self, random: &mut ChaCha8Rng) -> Result<Vec<Change<G::View>>> {
        let mut at = Cursor {
            history: Vec::new(),
            pasts: smallvec![0; self.learners.len()],
            reach: 1.0,
            branches: Vec::new(),
            log: Vec::new(),
            log_bytes: 0,
        };
        self.budget.check()?;
        let (mut state, mut pace) = (self.game.start(), self.budget.pace());
        loop {
            if at.history.len() > MAX_DEPTH {
                return Err(too_deep());
            }
            let node = Node::new(self.game, state).map_err(|reason| Error::InvalidGame {
                history: describe_choices(self.game, &at.history),
                reason,
            })?;
            pace.spend(1000 + 20 * node.actions.len())?;
            let drawn = match node.turn {
                Turn::Chance => Some((pick(node.floats(), random.random()), node)),
                Turn::Player(mover) => self.decide(&mut at, mover, node, random)?,
                Turn::Over => {
                    at.back_up(node.numbers[self.player].to_f64());
                    None
                }
            };
            let (choice, node) = match (&drawn, at.branches.last()) {
                (Some((choice, node)), _) => (*choice, node),
                (None, None) => return Ok(at.log),
                (None, Some(branch)) => {
                    let choice = branch.choice();
                    at.history.truncate(branch.depth);
                    at.pasts.clone_from(&branch.pasts);
                    at.pasts[self.player] = memory(&branch.view, choice);
                    at.reach = branch.reach * branch.mix[choice];
                    (choice, &branch.node)
                }
            };
            at.history.push(choice as u32);
            state = self.game.next(&node.state, &node.actions[choice]);
        }
    }

    /// Draws the mover's action, or opens a branch and returns nothing.
    fn decide(
        &self,
        at: &mut Cursor<G>,
        mover: usize,
        node: Node<G>,
        random: &mut ChaCha8Rng,
    ) -> Result<Option<(usize, Node<G>)>> {
        let (view, actions) = (self.game.view(&node.state), node.actions.len());
        if let Some(profile) = self.fixed.filter(|_| mover != self.player) {
            let mix = profile.probabilities(self.game, mover, &view, &node.actions)?;
            return Ok(Some((pick(mix.into_iter(), random.random()), node)));
        }
        let (learner, past) = (&self.learners[mover], at.pasts[mover]);
        let meeting = Meeting { player: mover, view: &view, actions, past, history: &at.history };
        let set = learner.met.recognise(self.game, &meeting)?;
        let mut mix: Mix = match set {
            Some(set) => learner.regrets(set).iter().map(|regret| regret.max(0.0)).collect(),
            None => smallvec![0.0; actions],
        };
        normalise(&mut mix);
        if at.log_bytes < self.log_bytes_limit {
            // A player's average grows where their own draws lead. A lone player draws nothing.
            if mover == (self.player + 1) % self.learners.len() && self.fixed.is_none() {
                let reach = if mover == self.player { at.reach } else { 1.0 };
                let mut change = at.change(mover, set, &view, actions, false);
                change.amounts.iter_mut().zip(&mix).for_each(|(amount, p)| *amount = reach * p);
                at.log.push(change);
            }
            if mover == self.player {
                let change = at.change(mover, set, &view, actions, true);
                let (first, depth) = (random.random_range(0..actions), at.history.len());
                let (pasts, reach, tried) = (at.pasts.clone(), at.reach, 0);
                let branch = Branch { node, view, change, mix, first, tried, depth, pasts, reach };
                at.branches.push(branch);
                return Ok(None);
            }
        }
        let choice = pick(mix.into_iter(), random.random());
        at.pasts[mover] = memory(&view, choice);
        Ok(Some((choice, node)))
    }
}

impl<G: Game> Cursor<G> {
    /// A change of zeros to the set at hand, charged to the log.
    fn change(
        &mut self,
        player: usize,
        set: Option<usize>,
        view: &G::View,
        actions: usize,
        is_regret: bool,
    ) -> Change<G::View> {
        self.log_bytes += size_of::<Change<G::View>>() + actions * size_of::<f64>();
        let place = set.map(Place::Known).unwrap_or_else(|| {
            self.log_bytes += view_bytes(view) + size_of_val(self.history.as_slice());
            Place::New {
                view: view.clone(),
                past: self.pasts[player],
                history: self.history.clone(),
            }
        });
        Change { player, place, is_regret, amounts: smallvec![0.0; actions] }
    }

    /// Hands a payoff to the last branch, and closes each branch that has tried all its actions.
    fn back_up(&mut self, mut value: f64) {
        while let Some(branch) = self.branches.last_mut() {
            let choice = branch.choice();
            branch.change.amounts[choice] = value;
            branch.tried += 1;
            let Some(Branch { mut change, mix, .. }) =
                self.branches.pop_if(|branch| branch.tried == branch.mix.len())
            else {
                return;
            };
            value = change.amounts.iter().zip(&mix).map(|(value, p)| value * p).sum();
            change.amounts.iter_mut().for_each(|amount| *amount -= value);
            self.log.push(change);
        }
    }
}
