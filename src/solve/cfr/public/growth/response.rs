//! The best-response pass, which finds where a restricted game should grow.
//!
//! One walk gives three values for a player: that of the average strategy, that of the best
//! response among the stored actions, and that of the best response in the whole game. The missing
//! actions that explain the gap between the last two are the *candidates*.

use smallvec::SmallVec;

use super::candidates::CandidateActions;
use crate::eval::public::{Walker, add, dot, keep_best, normalise_hands};
use crate::game::public::{Hands, Rules, Step};
use crate::parallel;
use crate::solve::cfr::public::opening::abstracted;
use crate::solve::cfr::public::restricted::RestrictedGame;
use crate::solve::cfr::public::tree::choice::Choice;
use crate::solve::cfr::public::tree::node::Node;
use crate::solve::cfr::public::tree::terminals::TerminalCache;
use crate::solve::tuning::growth::{
    RESTRICTED_OFF_PATH_WEIGHT, RESTRICTED_PRIORITY_EXPONENT, SHARED_OFF_PATH_WEIGHT,
};
use crate::solve::tuning::public::MIN_SHARED_WORK;
use crate::{Budget, Result, Turn};

/// Marks a gain that comes after the hand was redealt. Every earlier hand shares in it.
const ANY_HAND: u32 = u32::MAX;
/// About the nanoseconds that a node takes beside its hands.
const NODE_WORK: usize = 500;

/// A player's part in a tree.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Role {
    Restricted,
    Unrestricted,
    Sharing,
}

impl Role {
    /// The power of the game's priorities in a candidate's score.
    fn priority_exponent(self) -> f64 {
        match self {
            Self::Restricted => RESTRICTED_PRIORITY_EXPONENT,
            Self::Unrestricted => 0.0,
            Self::Sharing => 1.0,
        }
    }

    /// The weight of a gain that a hand gets only by changing its play further up.
    fn off_path_weight(self) -> f64 {
        match self {
            Self::Restricted => RESTRICTED_OFF_PATH_WEIGHT,
            Self::Unrestricted => 1.0,
            Self::Sharing => SHARED_OFF_PATH_WEIGHT,
        }
    }
}

pub(crate) struct ResponseValues {
    /// The player's value under the average strategies.
    pub played: f64,
    /// By the best response among the stored actions.
    pub stored: f64,
    /// By the best response in the whole game. For a restricted player it may be too low.
    pub best: f64,
    pub candidates: Vec<Candidate>,
}

/// An action that the tree lacks.
pub(crate) struct Candidate {
    pub path: SmallVec<[Step; 12]>,
    /// Its gain, discounted by its priority.
    pub score: f64,
    discount: f64,
}

/// What one hand gains by a candidate. On the way up it is capped by what the hand gains by playing
/// to that node.
struct HandGain {
    candidate: u32,
    hand: u32,
    gain: f32,
}

/// Three vectors of hands in one buffer: the values that [`ResponseValues`] holds for the root.
struct Values(Vec<f64>);

impl Values {
    fn hands(&self) -> usize {
        self.0.len() / 3
    }

    /// Played, stored, best.
    fn parts(&mut self) -> [&mut [f64]; 3] {
        let hands = self.hands();
        let (played, rest) = self.0.split_at_mut(hands);
        let (stored, best) = rest.split_at_mut(hands);
        [played, stored, best]
    }

    fn best(&self) -> &[f64] {
        &self.0[2 * self.hands()..]
    }
}

/// The weights with which play reaches a node.
#[derive(Clone, Copy)]
struct Trail<'a> {
    /// The weight of each of the player's hands.
    prior: &'a [f64],
    /// How often the player's average brings each hand here.
    own: &'a [f64],
    /// The probability of the public chance actions so far.
    chance: f64,
}

impl RestrictedGame {
    pub fn role(&self, player: usize) -> Role {
        match self.restricted {
            Some(restricted) if restricted == player => Role::Restricted,
            Some(_) => Role::Unrestricted,
            None => Role::Sharing,
        }
    }

    /// Each player's pass against the average. A pass holds at most `capacity` gains by hand.
    pub fn best_response_pass(
        &self,
        rules: &dyn Rules,
        capacity: usize,
        budget: &Budget,
    ) -> Result<Vec<ResponseValues>> {
        let reaches: Vec<_> = self.choices.iter().map(Choice::probabilities).collect();
        let run = |player: usize| {
            abstracted(rules, self.abstraction.as_deref(), |rules| {
                best_response_pass(rules, self, &reaches, player, capacity, budget)
            })
        };
        parallel::all(parallel::map_if(
            self.root.work * 10 >= MIN_SHARED_WORK,
            0..reaches.len(),
            run,
        ))
    }
}

/// The pass of `player`, given the probability of each player's hands at the root. At most
/// `capacity` gains by hand are held at once, which bounds the memory.
fn best_response_pass(
    rules: &dyn Rules,
    tree: &RestrictedGame,
    first_reaches: &[Vec<f64>],
    player: usize,
    capacity: usize,
    budget: &Budget,
) -> Result<ResponseValues> {
    let mut walker = Walker::new(rules, &[], player, true).within(budget);
    for (player, reach) in first_reaches.iter().enumerate() {
        walker.at.set_reach(player, reach.iter().copied());
    }
    let (own, role, floor) = (&first_reaches[player], tree.role(player), tree.floors[player]);
    let is_chosen = matches!(rules.hands(player), Hands::Chosen(_));
    let prior = &if is_chosen { vec![1.0; own.len()] } else { own.clone() };
    let (candidates, gains, weights) = Default::default();
    let (terminals, players) = (&*tree.terminals, rules.players());
    let mut pass = ResponsePass {
        walker,
        terminals,
        players,
        role,
        floor,
        capacity,
        candidates,
        gains,
        weights,
    };
    let mut values = Values(vec![0.0; 3 * own.len()]);
    pass.add_values(Some(&tree.root), Trail { prior, own, chance: 1.0 }, &mut values);

    pass.walker.finish()?;
    let [played, stored, best] = values.parts();
    let total = |values: &[f64]| match is_chosen {
        true => values.iter().copied().fold(f64::NEG_INFINITY, f64::max),
        false => dot(own, values),
    };
    let (played, stored, best_values) = (dot(own, played), total(stored), &*best);
    let ResponsePass { mut candidates, gains, .. } = pass;
    for of_hand in gains {
        let value = best_values.get(of_hand.hand as usize).filter(|_| is_chosen);
        let gain = value
            .map_or(of_hand.gain.into(), |value| (value - stored).clamp(0.0, of_hand.gain.into()));
        let candidate = &mut candidates[of_hand.candidate as usize];
        candidate.score += role.off_path_weight() * gain * candidate.discount;
    }
    candidates.retain(|candidate| candidate.score > floor);
    Ok(ResponseValues { played, stored, best: total(best_values), candidates })
}

struct ResponsePass<'g> {
    walker: Walker<'g>,
    terminals: &'g TerminalCache,
    players: usize,
    role: Role,
    floor: f64,
    capacity: usize,
    candidates: Vec<Candidate>,
    /// The gains of a subtree are adjacent, so that a node can cap all those below it.
    gains: Vec<HandGain>,
    weights: Vec<f32>,
}

impl<'g> ResponsePass<'g> {
    fn values(&mut self, hands: usize) -> Values {
        Values(self.walker.at.buffer(3 * hands, 0.0))
    }

    /// `node` is `None` outside the tree.
    fn add_values(&mut self, node: Option<&Node>, trail: Trail, out: &mut Values) {
        match self.walker.at.cursor.turn() {
            _ if !self.walker.goes_on(NODE_WORK + out.0.len()) => {}
            Turn::Over => {
                let mut values = self.walker.at.buffer(out.hands(), 0.0);
                self.walker.at.add_showdown(&mut values);
                out.parts().into_iter().for_each(|sums| add(sums, &values));
                self.walker.at.recycle(values);
            }
            Turn::Chance => {
                for action in 0..self.walker.at.cursor.actions() {
                    let probability = self.walker.at.cursor.chance(action);
                    let mut values = self.values(out.hands());
                    let trail = Trail { chance: trail.chance * probability, ..trail };
                    self.add_after(node, action, trail, &mut values);
                    out.0
                        .iter_mut()
                        .zip(&values.0)
                        .for_each(|(sum, value)| *sum += probability * value);
                    self.walker.at.recycle(values.0);
                }
            }
            Turn::Player(mover) if mover == self.walker.at.player => {
                self.add_own_turn(node, trail, out)
            }
            Turn::Player(mover) => {
                let hands = self.walker.at.reach(mover).len();
                let (actions, probabilities) = self.mix(node, mover, hands);
                for (&action, probabilities) in
                    actions.iter().zip(probabilities.chunks_exact(hands))
                {
                    let redeal = self.walker.at.cursor.redeal(action);
                    if actions.len() == 1 && redeal.is_none() {
                        self.add_after(node, action, trail, out);
                    } else if let Some(before) = self.walker.at.narrow(mover, probabilities, redeal)
                    {
                        self.add_after(node, action, trail, out);
                        self.walker.at.restore(mover, before);
                    }
                }
                self.walker.at.recycle(probabilities);
            }
        }
    }

    fn add_after(&mut self, node: Option<&Node>, action: Step, trail: Trail, out: &mut Values) {
        let child = node.and_then(|node| node.edges[node.find(action).ok()?].child());
        self.walker.at.cursor.push(action);
        self.add_values(child, trail, out);
        self.walker.at.cursor.pop();
    }

    /// The actions that are stored or default here, and for each a probability for each hand.
    fn mix(
        &mut self,
        node: Option<&Node>,
        mover: usize,
        hands: usize,
    ) -> (SmallVec<[Step; 12]>, Vec<f64>) {
        let Some(node) = node else {
            let mix = self.walker.mix(&[], mover, hands);
            return self.walker.spelled_out(mix, hands);
        };
        node.weights(&mut self.weights);
        let (mut probabilities, mut totals) =
            (self.walker.at.buffer(0, 0.0), self.walker.at.buffer(hands, 0.0));
        probabilities.extend(self.weights.iter().map(|&weight| f64::from(weight)));
        normalise_hands(&mut probabilities, &mut totals);
        self.walker.at.recycle(totals);
        (node.edges.iter().map(|edge| edge.action).collect(), probabilities)
    }

    fn add_own_turn(&mut self, node: Option<&Node>, trail: Trail, out: &mut Values) {
        let hands = out.hands();
        let (known, probabilities) = self.mix(node, self.walker.at.player, hands);
        let mut here = self.values(hands);
        let [played, stored, best] = here.parts();
        stored.fill(f64::NEG_INFINITY);
        best.fill(f64::NEG_INFINITY);

        let mut branches = SmallVec::<[(Step, usize, Values); 8]>::new();
        let first_gain = self.gains.len();
        for (&action, probabilities) in known.iter().zip(probabilities.chunks_exact(hands)) {
            let mut values = self.known_action_values(node, action, probabilities, trail);
            let [its_played, its_stored, its_best] = values.parts();
            let legal = self.walker.at.cursor.legal_hands(action);
            for ((sum, value), p) in played.iter_mut().zip(&*its_played).zip(probabilities) {
                *sum += p * value;
            }
            // Outside the tree a hand has only its own default, and no choice.
            let open = |(&value, &p): (&f64, &f64)| {
                if node.is_some() || p > 0.0 { value } else { f64::NEG_INFINITY }
            };
            keep_best(stored, its_stored.iter().zip(probabilities).map(open), legal);
            keep_best(best, its_best.iter().copied(), legal);
            branches.push((action, self.gains.len(), values));
        }
        self.cap_gains(first_gain, &branches, stored, trail);

        let mut missing =
            CandidateActions::new(&mut self.walker, stored, self.role.priority_exponent());
        if node.is_none() && known.len() > 1 {
            for (action, _, values) in &branches {
                missing.consider_hands(&self.walker, *action, values.best());
            }
        }
        self.try_missing(node, &known, trail, &mut missing, best);
        missing.raise(best);
        self.record(&missing, trail);

        let scores = missing.into_buffer();
        add(&mut out.0, &here.0);
        let used = branches.into_iter().map(|(_, _, values)| values.0);
        used.chain([here.0, probabilities, scores]).for_each(|used| self.walker.at.recycle(used));
    }

    /// Considers the actions other than the `known` ones, as far as they can matter.
    fn try_missing(
        &mut self,
        node: Option<&Node>,
        known: &[Step],
        trail: Trail,
        missing: &mut CandidateActions<'_, 'g>,
        best: &mut [f64],
    ) {
        let (at, role) = (&mut self.walker.at, self.role);
        let count = |player| if player == at.player { best.len() } else { at.reach(player).len() };
        let hands: SmallVec<[usize; 10]> = (0..self.players).map(count).collect();
        let terminating = node.and_then(|node| node.terminating.clone());
        let Some(terminating) =
            terminating.or_else(|| self.terminals.terminating(&mut *at.cursor, &hands, at.player))
        else {
            for action in (0..at.cursor.actions()).filter(|action| !known.contains(action)) {
                missing.consider(&mut self.walker, action, best, true);
            }
            return;
        };
        if role == Role::Restricted && terminating.stakes > 0.0 {
            let sum = |weights: &[f64]| weights.iter().sum::<f64>();
            let weight = sum(trail.own) + role.off_path_weight() * sum(trail.prior);
            let most =
                2.0 * terminating.stakes * weight * trail.chance * sum(at.reach(1 - at.player));
            if most <= self.floor {
                return;
            }
        }
        for &action in terminating.others.iter().filter(|action| !known.contains(action)) {
            missing.consider(&mut self.walker, action, best, true);
        }
        // The unrestricted player's stored nodes take their terminating actions during the
        // traversal.
        let is_candidate = role != Role::Unrestricted || node.is_none();
        let has_child = |action| node.and_then(|n| n.edges[n.find(action).ok()?].child()).is_some();
        for chain in &terminating.chains {
            for entry in chain.iter().filter(|entry| !has_child(entry.action)) {
                // A later terminating action gains less, but it may be cheaper to store.
                let goes_on = !known.contains(&entry.action)
                    && missing.consider(&mut self.walker, entry.action, best, is_candidate);
                if !goes_on || role == Role::Unrestricted {
                    break;
                }
            }
        }
    }

    fn known_action_values(
        &mut self,
        node: Option<&Node>,
        action: Step,
        probabilities: &[f64],
        trail: Trail,
    ) -> Values {
        let redeal = self.walker.at.cursor.redeal(action);
        let mut own = self.walker.at.buffer(0, 0.0);
        match redeal {
            Some(prior) => {
                let total = dot(trail.own, probabilities);
                own.extend(prior.iter().map(|p| p * total));
            }
            None => own.extend(trail.own.iter().zip(probabilities).map(|(own, p)| own * p)),
        }
        let (mut values, first_gain) = (self.values(own.len()), self.gains.len());
        let prior = redeal.unwrap_or(trail.prior);
        self.add_after(node, action, Trail { prior, own: &own, ..trail }, &mut values);
        self.walker.at.recycle(own);
        if redeal.is_some() {
            let expected = values.parts().map(|values| dot(prior, values));
            let spread = |value| std::iter::repeat_n(value, probabilities.len());
            values.0.clear();
            values.0.extend(expected.into_iter().flat_map(spread));
            self.gains[first_gain..].iter_mut().for_each(|of_hand| of_hand.hand = ANY_HAND);
        }
        values
    }

    /// Caps the gains below each action by what that action gains over the best `stored` one. A
    /// hand profits from a candidate only if it would then play to it.
    fn cap_gains(
        &mut self,
        first: usize,
        branches: &[(Step, usize, Values)],
        stored: &[f64],
        Trail { prior, chance, .. }: Trail,
    ) {
        let (mut start, mut kept) = (first, first);
        for (action, end, values) in branches {
            let (legal, best) = (self.walker.at.cursor.legal_hands(*action), values.best());
            let excess = |hand: usize| match legal.is_none_or(|legal| legal[hand]) {
                true => (best[hand] - stored[hand]).max(0.0) * prior[hand] * chance,
                false => 0.0,
            };
            let mut total = None;
            for index in std::mem::replace(&mut start, *end)..*end {
                let HandGain { candidate, hand, gain } = self.gains[index];
                let cap = match hand {
                    ANY_HAND => *total.get_or_insert_with(|| (0..prior.len()).map(excess).sum()),
                    hand => excess(hand as usize),
                };
                self.gains[kept] = HandGain { candidate, hand, gain: gain.min(cap as f32) };
                kept += usize::from(cap > 0.0);
            }
        }
        self.gains.truncate(kept);
    }

    /// Records the candidates of this node, and the gain of each hand by its best one.
    fn record(&mut self, missing: &CandidateActions, Trail { prior, own, chance }: Trail) {
        if missing.actions.is_empty()
            || self.gains.len().max(self.candidates.len()) >= self.capacity
        {
            return;
        }
        let mut totals = SmallVec::<[(f64, f64); 32]>::from_elem((0.0, 0.0), missing.actions.len());
        for ((score, index), (own, prior)) in missing.winners().zip(own.iter().zip(prior)) {
            let (sure, possible) = &mut totals[index];
            (*sure, *possible) = (*sure + score * own * chance, *possible + score * prior * chance);
        }
        let mut numbers = SmallVec::<[Option<u32>; 32]>::new();
        for (&(action, discount), (sure, possible)) in missing.actions.iter().zip(totals) {
            let has_gains = self.role.off_path_weight() * possible > self.floor;
            numbers.push(has_gains.then_some(self.candidates.len() as u32));
            if has_gains || sure > self.floor {
                let mut path = SmallVec::from_slice(self.walker.at.cursor.path());
                path.push(action);
                self.candidates.push(Candidate { path, score: sure, discount });
            }
        }
        for (hand, (score, index)) in missing.winners().enumerate() {
            if let (true, Some(candidate)) = (score > 0.0, numbers[index]) {
                let gain = score / missing.actions[index].1 * prior[hand] * chance;
                self.gains.push(HandGain { candidate, hand: hand as u32, gain: gain as f32 });
            }
        }
    }
}
