//! One walk of the public tree, which gives one player's value with each hand.
//!
//! A best response tries every legal action of that player, but follows only the actions that the
//! opponents take. Outside its stored tree, an opponent takes the default action, which soon ends
//! the game. So the walk is exact for the whole game, and costs little more than the stored trees.

use itertools::Itertools;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::audit::{fault, require_distribution};
use super::merge::{Known, Memo};
use super::reach::{Position, add, dot, keep_best, normalise_hands};
use crate::game::public::{Defaults, Grouping, Place, Rules, StateKey, Step};
use crate::limits::Pace;
use crate::strategy::{Locks, PublicStrategy, Spot};
use crate::{Budget, Bytes, Error, Result, Turn};

/// About the nanoseconds that a node takes beside its hands, and one call of a strategy.
const NODE_WORK: usize = 200;
const LOOKUP_WORK: usize = 1000;
/// The most values of hands that a walk remembers.
const MAX_REMEMBERED: usize = 1 << 21;

/// A strategy asked one place at a time; `None` for a place that cannot occur.
pub(crate) type Lookup<'a> = dyn Fn(&Place) -> Result<Option<Vec<f64>>> + Sync + 'a;

/// How a player acts during a walk.
#[derive(Clone, Copy)]
pub(crate) enum Policy<'a> {
    Default,
    Uniform,
    Stored(&'a PublicStrategy),
    Lookup(&'a Lookup<'a>),
}

/// Each player's spot in their stored tree. Empty once all are outside.
pub(crate) type Spots = SmallVec<[Spot; 4]>;

/// The actions that a player takes at a node.
pub(crate) enum Mix {
    Always(Step),
    /// The actions, and for each a probability for each hand.
    ByHand(SmallVec<[Step; 12]>, Vec<f64>),
}

pub(crate) struct Walker<'g> {
    pub at: Position<'g>,
    /// One for each player; empty if all take default actions.
    policies: &'g [Policy<'g>],
    /// Whether the walking player responds best, instead of following a policy.
    pub responds: bool,
    /// The first fault of the game or a strategy, or the end of the budget. The walk's values mean
    /// nothing after one.
    pub fault: Option<Error>,
    /// Values by state. Present only while the others play uniformly and have the reach they began
    /// with.
    pub remembered: Option<FxHashMap<StateKey, Vec<f64>>>,
    /// Present if histories with one summary are merged.
    merged: Option<Memo>,
    /// What a best response may not change.
    locks: Option<&'g Locks>,
    pace: Option<Pace<'g>>,
    /// The operations on the vector being summed, and the most on any vector that went into it.
    /// Together they bound what one term goes through.
    operations: [usize; 2],
}

impl<'g> Walker<'g> {
    pub fn new(
        rules: &'g dyn Rules,
        policies: &'g [Policy<'g>],
        player: usize,
        responds: bool,
    ) -> Self {
        Self {
            at: Position::new(rules, player),
            policies,
            responds,
            fault: None,
            remembered: None,
            merged: None,
            locks: None,
            pace: None,
            operations: [0; 2],
        }
    }

    /// Makes the walk end with a fault when `budget` does.
    pub fn within(self, budget: &'g Budget) -> Self {
        Self { fault: budget.check().err(), pace: Some(budget.pace()), ..self }
    }

    /// Merges histories, if the game has summaries or the others' strategies share nodes, and no
    /// strategy must be asked about each history. Whether the walk responds must not change once it
    /// has begun.
    pub fn merging(self, memory: Bytes) -> Self {
        let is_asked = self.policies.iter().any(|policy| matches!(policy, Policy::Lookup(_)));
        let has_summaries = self.at.cursor.summary().is_some();
        let shared = |(player, policy): (usize, &Policy)| match policy {
            Policy::Stored(strategy) if player != self.at.player => strategy.shared_nodes(),
            _ => Vec::new(),
        };
        let all = self.policies.iter().enumerate().filter(|_| !has_summaries);
        let shared: Vec<Vec<bool>> = all.map(shared).collect();
        let merges = !is_asked && (has_summaries || shared.iter().any(|own| own.contains(&true)));
        Self { merged: merges.then(|| Memo::new(memory, shared)), ..self }
    }

    /// Makes a best response keep to `locks`. They tell histories apart, so none are merged.
    pub fn keeping(self, locks: &'g Locks) -> Self {
        Self { locks: Some(locks), merged: None, ..self }
    }

    /// Counts about this many nanoseconds of work. Returns whether the walk may go on.
    #[inline]
    pub fn goes_on(&mut self, work: usize) -> bool {
        if let Some(Err(stopped)) = self.pace.as_mut().map(|pace| pace.spend(work)) {
            self.fault.get_or_insert(stopped);
        }
        self.fault.is_none()
    }

    /// The first fault, if there was one.
    pub fn finish(&mut self) -> Result<()> {
        let payoff = self.at.payoffs.as_mut().and_then(|payoffs| payoffs.fault.take());
        payoff.or(self.fault.take()).map_or(Ok(()), Err)
    }

    /// The most arithmetic operations that one term of the walk's values has gone through.
    pub fn operations(&self) -> usize {
        self.operations[0] + self.operations[1]
    }

    fn is_audited(&self) -> bool {
        self.at.payoffs.is_some()
    }

    fn note(&mut self, checked: Result<()>) {
        self.fault = self.fault.take().or(checked.err());
    }

    /// The new hands' probabilities, if `action` replaces the mover's hand.
    fn redeal(&mut self, action: Step) -> Option<&'g [f64]> {
        let prior = self.at.cursor.redeal(action)?;
        if self.is_audited() {
            self.operations[0] += 3 * prior.len();
            self.note(require_distribution(
                &*self.at.cursor,
                "the redealt hands",
                prior.iter().copied(),
            ));
        }
        Some(prior)
    }

    /// [`add_after`](Self::add_after), for a vector of its own.
    fn sum_after(&mut self, spots: &[Spot], action: Step, values: &mut [f64]) {
        let [own, below] = std::mem::take(&mut self.operations);
        self.add_after(spots, action, values);
        self.operations = [own, below.max(self.operations())];
    }

    pub fn root_spots(&self) -> Spots {
        let root = |policy: &Policy| match policy {
            Policy::Stored(strategy) => strategy.root(),
            _ => Spot::OUTSIDE,
        };
        self.policies.iter().map(root).collect()
    }

    pub fn spots_after(&self, spots: &[Spot], action: Step) -> Spots {
        let child = |(policy, &spot): (&Policy, &Spot)| match policy {
            Policy::Stored(strategy) => strategy.child(spot, action),
            _ => Spot::OUTSIDE,
        };
        let after: Spots = self.policies.iter().zip(spots).map(child).collect();
        if after.iter().all(|&spot| spot == Spot::OUTSIDE) { Spots::new() } else { after }
    }

    /// Adds to `out` what each of the player's hands wins from here on, weighted by the others'
    /// reach.
    pub fn add_values(&mut self, spots: &[Spot], out: &mut [f64]) {
        let memo = self.merged.as_mut().filter(|_| self.at.cursor.turn() != Turn::Over);
        let Some((key, scale)) = memo.and_then(|memo| memo.key(&self.at, spots, self.responds))
        else {
            return self.add_node(spots, out);
        };
        let [own, below] = std::mem::take(&mut self.operations);
        if let Some(known) = self.merged.as_ref().and_then(|memo| memo.get(&key)) {
            out.iter_mut().zip(&known.values).for_each(|(sum, value)| *sum += scale * value);
            self.operations = [own + 2, below.max(known.operations)];
            return;
        }
        let mut values: Box<[f64]> = vec![0.0; out.len()].into();
        self.add_node(spots, &mut values);
        add(out, &values);
        values.iter_mut().for_each(|value| *value /= scale);
        // Two scales go into a value that is used again, each a product of sums over hands.
        let hands: usize = (0..self.at.players()).map(|other| self.at.reach(other).len()).sum();
        let operations = self.operations() + 2 * hands + 2;
        self.operations = [own + 2, below.max(operations)];
        if let Some(memo) = self.merged.as_mut().filter(|_| self.fault.is_none()) {
            let stored = memo.insert(key, Known { values, operations });
            self.note(stored);
        }
    }

    fn add_node(&mut self, spots: &[Spot], out: &mut [f64]) {
        self.operations[0] += 2;
        match self.at.cursor.turn() {
            _ if !self.goes_on(NODE_WORK + out.len()) => {}
            Turn::Over => self.at.add_showdown(out),
            Turn::Chance => {
                if self.is_audited() {
                    let cursor = &*self.at.cursor;
                    self.operations[0] += usize::from(cursor.actions());
                    let chances = (0..cursor.actions()).map(|action| cursor.chance(action));
                    self.note(require_distribution(cursor, "chance's actions", chances));
                }
                for action in 0..self.at.cursor.actions() {
                    let chance = self.at.cursor.chance(action);
                    let mut values = self.at.buffer(out.len(), 0.0);
                    self.sum_after(spots, action, &mut values);
                    out.iter_mut().zip(&values).for_each(|(sum, value)| *sum += chance * value);
                    self.at.recycle(values);
                }
            }
            Turn::Player(mover) if self.remembered.is_some() && mover != self.at.player => {
                self.add_uniform_turn(spots, mover, out)
            }
            Turn::Player(mover) if mover != self.at.player => {
                self.add_others_turn(spots, mover, out)
            }
            Turn::Player(_) if self.responds => self.add_best(spots, out),
            Turn::Player(_) => self.add_own_turn(spots, out),
        }
    }

    fn add_after(&mut self, spots: &[Spot], action: Step, out: &mut [f64]) {
        self.at.cursor.push(action);
        self.add_values(&self.spots_after(spots, action), out);
        self.at.cursor.pop();
    }

    /// The uniform strategy among actions that are open to all tells nothing about the mover's
    /// hand, so every history that leads to this state has the same values.
    fn add_uniform_turn(&mut self, spots: &[Spot], mover: usize, out: &mut [f64]) {
        let (cursor, key) = (&self.at.cursor, self.at.cursor.key());
        if let Some(values) = self.remembered.as_ref().and_then(|known| known.get(&key)) {
            return add(out, values);
        }
        let actions = cursor.actions();
        if (0..actions).any(|a| cursor.legal_hands(a).is_some() || cursor.redeal(a).is_some()) {
            let remembered = self.remembered.take();
            self.add_others_turn(spots, mover, out);
            self.remembered = remembered;
            return;
        }
        let mut values = vec![0.0; out.len()];
        (0..actions).for_each(|action| self.add_after(spots, action, &mut values));
        values.iter_mut().for_each(|value| *value /= f64::from(actions));
        add(out, &values);
        let has_room = |known: usize| known * (out.len() + size_of::<StateKey>()) < MAX_REMEMBERED;
        if let Some(known) = self.remembered.as_mut().filter(|known| has_room(known.len())) {
            known.insert(key, values);
        }
    }

    fn add_others_turn(&mut self, spots: &[Spot], mover: usize, out: &mut [f64]) {
        let hands = self.at.reach(mover).len();
        let (actions, probabilities) = match self.mix(spots, mover, hands) {
            Mix::Always(action) if self.at.cursor.redeal(action).is_none() => {
                return self.add_after(spots, action, out);
            }
            mix => self.spelled_out(mix, hands),
        };
        for (&action, probabilities) in actions.iter().zip(probabilities.chunks_exact(hands)) {
            let redeal = self.redeal(action);
            let unscaled = redeal.filter(|_| self.merged.is_some());
            if let Some(before) = self.at.narrow(mover, probabilities, redeal.xor(unscaled)) {
                match unscaled {
                    Some(prior) => self.add_redealt(spots, (mover, action), prior, out),
                    None => self.add_after(spots, action, out),
                }
                self.at.restore(mover, before);
            }
        }
        self.at.recycle(probabilities);
    }

    /// Takes the mover's total reach out of what follows a redeal, so that histories agree there.
    fn add_redealt(
        &mut self,
        spots: &[Spot],
        (mover, action): (usize, Step),
        prior: &[f64],
        out: &mut [f64],
    ) {
        let total: f64 = self.at.reach(mover).iter().sum();
        self.operations[0] += self.at.reach(mover).len() + 2;
        self.at.set_reach(mover, prior.iter().copied());
        let mut values = self.at.buffer(out.len(), 0.0);
        self.sum_after(spots, action, &mut values);
        out.iter_mut().zip(&values).for_each(|(sum, value)| *sum += total * value);
        self.at.recycle(values);
    }

    fn add_own_turn(&mut self, spots: &[Spot], out: &mut [f64]) {
        let mix = self.mix(spots, self.at.player, out.len());
        let (actions, probabilities) = self.spelled_out(mix, out.len());
        for (&action, probabilities) in actions.iter().zip(probabilities.chunks_exact(out.len())) {
            if probabilities.iter().any(|&p| p > 0.0) {
                let values = self.action_values(spots, action, out.len());
                for ((sum, value), p) in out.iter_mut().zip(&values).zip(probabilities) {
                    *sum += p * value;
                }
                self.at.recycle(values);
            }
        }
        self.at.recycle(probabilities);
    }

    fn add_best(&mut self, spots: &[Spot], out: &mut [f64]) {
        let mut best = self.at.buffer(out.len(), f64::NEG_INFINITY);
        let mut by_group = BestByGroup::default();
        for action in 0..self.at.cursor.actions() {
            if let Some((grouping, values)) = self.grouped_values(spots, action) {
                by_group.keep(grouping, &values);
                self.at.recycle(values);
            } else {
                let values = self.action_values(spots, action, out.len());
                keep_best(&mut best, values.iter().copied(), self.at.cursor.legal_hands(action));
                self.at.recycle(values);
            }
        }
        by_group.raise(&mut best);
        if let Some(lock) = self.locks.and_then(|locks| locks.at(self.at.cursor.path())) {
            lock.hands.keys().for_each(|&hand| best[hand] = 0.0);
            for action in lock.actions().unique().filter(|_| !lock.hands.is_empty()) {
                let values = self.action_values(spots, action, out.len());
                for (&hand, mix) in &lock.hands {
                    best[hand] += mix[usize::from(action)] * values[hand];
                }
            }
        }
        add(out, &best);
        self.at.recycle(best);
    }

    /// On the player's turn, what each hand wins by `action`, whether or not it may take it.
    pub fn action_values(&mut self, spots: &[Spot], action: Step, hands: usize) -> Vec<f64> {
        let redeal = self.redeal(action);
        let mut values = self.at.buffer(redeal.map_or(hands, <[f64]>::len), 0.0);
        self.sum_after(spots, action, &mut values);
        if let Some(prior) = redeal {
            let expected = dot(prior, &values);
            values.clear();
            values.resize(hands, expected);
        }
        values
    }

    /// The same by group, if the action is open to all hands and defaults then end the game at
    /// once. That is so for nearly every action that a best response tries.
    pub fn grouped_values(
        &mut self,
        spots: &[Spot],
        action: Step,
    ) -> Option<(&'g Grouping, Vec<f64>)> {
        let takes_defaults =
            |policy: &Policy| matches!(policy, Policy::Default | Policy::Stored(_));
        let mut others =
            self.policies.iter().enumerate().filter(|&(player, _)| player != self.at.player);
        let cursor = &self.at.cursor;
        if !others.all(|(_, policy)| takes_defaults(policy))
            || cursor.legal_hands(action).is_some()
            || cursor.redeal(action).is_some()
            || !self.spots_after(spots, action).is_empty()
        {
            return None;
        }
        let (depth, player) = (cursor.path().len(), self.at.player);
        self.at.cursor.push(action);
        let grouping =
            self.at.cursor.settle(Some(player)).then(|| self.at.cursor.grouping(player)).flatten();
        let found = grouping.map(|grouping| (grouping, self.at.showdown(0).1));
        self.at.cursor.rewind(depth);
        found
    }

    /// What `mover`, who has this many hands, does here.
    pub fn mix(&mut self, spots: &[Spot], mover: usize, hands: usize) -> Mix {
        let spot = spots.get(mover).copied().unwrap_or(Spot::OUTSIDE);
        let (actions, mut weights): (SmallVec<_>, _) =
            match self.policies.get(mover).unwrap_or(&Policy::Default) {
                Policy::Default => return self.default_mix(mover, hands),
                Policy::Stored(strategy) => {
                    let Some((edges, stored)) = strategy.node(spot) else {
                        return self.default_mix(mover, hands);
                    };
                    let mut weights = self.at.buffer(0, 0.0);
                    weights.extend(stored.iter().map(|&weight| f64::from(weight)));
                    (edges.iter().map(|edge| edge.action).collect(), weights)
                }
                Policy::Uniform => ((0..self.at.cursor.actions()).collect(), self.legality(hands)),
                Policy::Lookup(lookup) => {
                    let mut weights = self.legality(hands);
                    let found = self.look_up(lookup, mover, hands, &mut weights);
                    self.note(found);
                    ((0..self.at.cursor.actions()).collect(), weights)
                }
            };
        let mut totals = self.at.buffer(hands, 0.0);
        normalise_hands(&mut weights, &mut totals);
        self.operations[0] += 2 * actions.len();
        self.goes_on(weights.len());
        if self.is_audited() {
            let is_reached =
                |hand: usize| mover == self.at.player || self.at.reach(mover)[hand] > 0.0;
            let is_asked = matches!(self.policies[mover], Policy::Lookup(_));
            let stuck =
                (0..hands).find(|&hand| totals[hand] == 0.0 && !is_asked && is_reached(hand));
            let reason = |hand| format!("player {mover} has no action with hand {hand}");
            self.note(stuck.map_or(Ok(()), |hand| Err(fault(&*self.at.cursor, reason(hand)))));
        }
        self.at.recycle(totals);
        Mix::ByHand(actions, weights)
    }

    pub fn spelled_out(&mut self, mix: Mix, hands: usize) -> (SmallVec<[Step; 12]>, Vec<f64>) {
        match mix {
            Mix::Always(action) => (SmallVec::from_elem(action, 1), self.at.buffer(hands, 1.0)),
            Mix::ByHand(actions, probabilities) => (actions, probabilities),
        }
    }

    fn default_mix(&mut self, mover: usize, hands: usize) -> Mix {
        let mix = self.unchecked_default_mix(hands);
        if let Mix::ByHand(actions, probabilities) = &mix {
            self.operations[0] += actions.len();
            self.goes_on(10 * hands + probabilities.len());
        }
        if self.is_audited() {
            self.note(self.require_legal(&mix, mover, hands));
        }
        mix
    }

    /// An error if an opponent's hand that comes here may not take its default action.
    fn require_legal(&self, defaults: &Mix, mover: usize, hands: usize) -> Result<()> {
        let cursor = &*self.at.cursor;
        let (actions, takers) = match defaults {
            Mix::Always(action) => (std::slice::from_ref(action), &[][..]),
            Mix::ByHand(actions, takers) => (&actions[..], &takers[..]),
        };
        for (index, &action) in actions.iter().enumerate() {
            let takes = |hand: usize| takers.get(index * hands + hand).is_none_or(|&p| p > 0.0);
            let is_barred = |legal: &[bool]| {
                let reach = self.at.reach(mover);
                (0..hands).any(|hand| !legal[hand] && takes(hand) && reach[hand] > 0.0)
            };
            if action >= cursor.actions()
                || (mover != self.at.player && cursor.legal_hands(action).is_some_and(is_barred))
            {
                return Err(fault(cursor, format!("the default action {action} is not legal")));
            }
        }
        Ok(())
    }

    fn unchecked_default_mix(&mut self, hands: usize) -> Mix {
        let mut probabilities = self.at.buffer(0, 0.0);
        let of_hand = match self.at.cursor.defaults(hands) {
            Defaults::ByHand(of_hand) => of_hand,
            Defaults::Always(action) => {
                self.at.recycle(probabilities);
                return Mix::Always(action);
            }
        };
        let mut actions = SmallVec::new();
        for (hand, action) in of_hand.iter().enumerate() {
            let index = actions.iter().position(|known| known == action).unwrap_or_else(|| {
                actions.push(*action);
                probabilities.resize(actions.len() * hands, 0.0);
                actions.len() - 1
            });
            probabilities[index * hands + hand] = 1.0;
        }
        Mix::ByHand(actions, probabilities)
    }

    /// For each action and hand, 1 if it is legal and else 0.
    fn legality(&mut self, hands: usize) -> Vec<f64> {
        let mut weights = self.at.buffer(usize::from(self.at.cursor.actions()) * hands, 1.0);
        for (action, weights) in (0..).zip(weights.chunks_exact_mut(hands)) {
            let legal = self.at.cursor.legal_hands(action).unwrap_or_default();
            weights.iter_mut().zip(legal).for_each(|(weight, &legal)| *weight = f64::from(legal));
        }
        weights
    }

    /// Replaces the 1s in `weights` by the probabilities that `lookup` gives.
    fn look_up(
        &mut self,
        lookup: &Lookup,
        mover: usize,
        hands: usize,
        weights: &mut [f64],
    ) -> Result<()> {
        let path = self.at.cursor.path().iter().map(|&action| action.into()).collect();
        let mut place = Place::Turn { path, hand: 0 };
        for asked in 0..hands {
            let matters = mover == self.at.player || self.at.reach(mover)[asked] > 0.0;
            if !(matters && self.goes_on(LOOKUP_WORK + weights.len() / hands)) {
                continue;
            }
            if let Place::Turn { hand, .. } = &mut place {
                *hand = asked;
            }
            let legal = weights[asked..].iter_mut().step_by(hands).filter(|weight| **weight > 0.0);
            legal.zip(lookup(&place)?.unwrap_or_default()).for_each(|(weight, p)| *weight = p);
        }
        Ok(())
    }
}

/// The best of many actions' values, kept by group so that hands are visited once a grouping.
#[derive(Default)]
pub(crate) struct BestByGroup<'g>(SmallVec<[(&'g Grouping, GroupValues); 6]>);

type GroupValues = SmallVec<[f64; 8]>;

impl<'g> BestByGroup<'g> {
    pub fn keep(&mut self, grouping: &'g Grouping, values: &[f64]) {
        match self.0.iter_mut().find(|(known, _)| known.id() == grouping.id()) {
            Some((_, best)) => keep_best(best, values.iter().copied(), None),
            None => self.0.push((grouping, SmallVec::from_slice(values))),
        }
    }

    /// Raises each hand's `best` to that of its groups.
    pub fn raise(&self, best: &mut [f64]) {
        for (grouping, values) in &self.0 {
            let values = values.as_slice();
            keep_best(
                best,
                grouping.of_hand().iter().map(|&group| values[usize::from(group)]),
                None,
            );
        }
    }
}
