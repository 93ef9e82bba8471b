//! Where the tree should grow: one player's best response in the whole game, beside the best that
//! the stored actions allow, with the missing actions that make the difference.

use rayon::prelude::*;
use smallvec::SmallVec;

use super::candidates::Offers;
use crate::Turn;
use crate::eval::public::{Walker, add, dot, keep_best, normalise_hands};
use crate::game::public::{Hands, Rules, Step};
use crate::solve::cfr::public::opening::abridged;
use crate::solve::cfr::public::restricted::{MIN_SHARED_WORK, Side};
use crate::solve::cfr::public::tree::choice::Choice;
use crate::solve::cfr::public::tree::node::Node;
use crate::solve::cfr::public::tree::terminals::Atlas;

/// Stands for a hand that was redealt below, so that every hand above shares in the gain.
const ANY_HAND: u32 = u32::MAX;

/// A player's part in a tree.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Role {
    Guarded,
    Free,
    Sharing,
}

impl Role {
    /// The power of the game's priorities in a candidate's score.
    fn thrift(self) -> f64 {
        match self {
            Self::Guarded => 1.5,
            Self::Free => 0.0,
            Self::Sharing => 1.0,
        }
    }

    /// What a gain counts for if a hand would have to change its play further up to get it. The
    /// others have hardly been tested on such lines, so most of these gains are illusory. They must
    /// count for something, or growth would stop short of an equilibrium.
    fn trust(self) -> f64 {
        match self {
            Self::Guarded => 0.001,
            Self::Free => 1.0,
            Self::Sharing => 0.03,
        }
    }
}

pub(crate) struct Findings {
    /// The player's value under the surveyed strategies.
    pub played: f64,
    /// By the best response among the stored actions.
    pub stored: f64,
    /// By the best response in the whole game. For a guarded player it may be too low.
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

/// What one hand gains by a candidate, as far as it pays that hand to get there.
struct Claim {
    candidate: u32,
    hand: u32,
    gain: f32,
}

/// Three vectors of hands in one buffer: the values that [`Findings`] holds for the root.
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

/// The way to a node.
#[derive(Clone, Copy)]
struct Trail<'a> {
    /// The weight of each of the player's hands.
    prior: &'a [f64],
    /// How often the player's average brings each hand here.
    own: &'a [f64],
    /// The probability of the public chance actions so far.
    chance: f64,
}

impl Side {
    pub fn role(&self, player: usize) -> Role {
        match self.guarded {
            Some(guarded) if guarded == player => Role::Guarded,
            Some(_) => Role::Free,
            None => Role::Sharing,
        }
    }

    /// Surveys the average for each player. Each survey holds at most `capacity` claims.
    pub fn survey(&self, rules: &dyn Rules, capacity: usize) -> Vec<Findings> {
        let reaches: Vec<_> = self.choices.iter().map(Choice::probabilities).collect();
        let run = |player: usize| {
            abridged(rules, self.abridgement.as_deref(), |rules| {
                survey(rules, self, &reaches, player, capacity)
            })
        };
        if self.root.work * 10 < MIN_SHARED_WORK {
            (0..reaches.len()).map(run).collect()
        } else {
            (0..reaches.len()).into_par_iter().with_max_len(1).map(run).collect()
        }
    }
}

/// Surveys `side` for `player`, given the probability of each player's hands at the root. At most
/// `capacity` claims are held at once, which bounds the memory.
fn survey(
    rules: &dyn Rules,
    side: &Side,
    first_reaches: &[Vec<f64>],
    player: usize,
    capacity: usize,
) -> Findings {
    let mut walker = Walker::new(rules, &[], player, true);
    for (player, reach) in first_reaches.iter().enumerate() {
        walker.at.set_reach(player, reach.iter().copied());
    }
    let (own, role, floor) = (&first_reaches[player], side.role(player), side.floors[player]);
    let is_chosen = matches!(rules.hands(player), Hands::Chosen(_));
    let prior = &if is_chosen { vec![1.0; own.len()] } else { own.clone() };
    let (candidates, claims, weights) = Default::default();
    let (atlas, players) = (&*side.atlas, rules.players());
    let mut survey =
        Survey { walker, atlas, players, role, floor, capacity, candidates, claims, weights };
    let mut values = Values(vec![0.0; 3 * own.len()]);
    survey.add_values(Some(&side.root), Trail { prior, own, chance: 1.0 }, &mut values);

    let [played, stored, best] = values.parts();
    let total = |values: &[f64]| match is_chosen {
        true => values.iter().copied().fold(f64::NEG_INFINITY, f64::max),
        false => dot(own, values),
    };
    let (played, stored, best_values) = (dot(own, played), total(stored), &*best);
    let Survey { mut candidates, claims, .. } = survey;
    for claim in claims {
        let value = best_values.get(claim.hand as usize).filter(|_| is_chosen);
        let gain =
            value.map_or(claim.gain.into(), |value| (value - stored).clamp(0.0, claim.gain.into()));
        let candidate = &mut candidates[claim.candidate as usize];
        candidate.score += role.trust() * gain * candidate.discount;
    }
    candidates.retain(|candidate| candidate.score > floor);
    Findings { played, stored, best: total(best_values), candidates }
}

struct Survey<'g> {
    walker: Walker<'g>,
    atlas: &'g Atlas,
    players: usize,
    role: Role,
    floor: f64,
    capacity: usize,
    candidates: Vec<Candidate>,
    /// Those of a subtree lie together, so each own node can thin out those below it.
    claims: Vec<Claim>,
    weights: Vec<f32>,
}

impl<'g> Survey<'g> {
    fn values(&mut self, hands: usize) -> Values {
        Values(self.walker.at.buffer(3 * hands, 0.0))
    }

    /// `node` is `None` outside the tree.
    fn add_values(&mut self, node: Option<&Node>, trail: Trail, out: &mut Values) {
        match self.walker.at.cursor.turn() {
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
        let first_claim = self.claims.len();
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
            branches.push((action, self.claims.len(), values));
        }
        self.thin_claims(first_claim, &branches, stored, trail);

        let mut offers = Offers::new(&mut self.walker, stored, self.role.thrift());
        if node.is_none() && known.len() > 1 {
            for (action, _, values) in &branches {
                offers.consider_hands(&self.walker, *action, values.best());
            }
        }
        self.try_missing(node, &known, trail, &mut offers, best);
        offers.raise(best);
        self.record(&offers, trail);

        let scores = offers.into_buffer();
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
        offers: &mut Offers<'_, 'g>,
        best: &mut [f64],
    ) {
        let (at, role) = (&mut self.walker.at, self.role);
        let count = |player| if player == at.player { best.len() } else { at.reach(player).len() };
        let hands: SmallVec<[usize; 10]> = (0..self.players).map(count).collect();
        let exits = node.and_then(|node| node.exits.clone());
        let Some(exits) = exits.or_else(|| self.atlas.exits(&mut *at.cursor, &hands, at.player))
        else {
            for action in (0..at.cursor.actions()).filter(|action| !known.contains(action)) {
                offers.consider(&mut self.walker, action, best, true);
            }
            return;
        };
        if role == Role::Guarded && exits.stakes > 0.0 {
            let sum = |weights: &[f64]| weights.iter().sum::<f64>();
            let weight = sum(trail.own) + role.trust() * sum(trail.prior);
            let most = 2.0 * exits.stakes * weight * trail.chance * sum(at.reach(1 - at.player));
            if most <= self.floor {
                return;
            }
        }
        for &action in exits.others.iter().filter(|action| !known.contains(action)) {
            offers.consider(&mut self.walker, action, best, true);
        }
        // The free player's stored nodes take their exits during the traversal.
        let is_offered = role != Role::Free || node.is_none();
        let has_child = |action| node.and_then(|n| n.edges[n.find(action).ok()?].child()).is_some();
        for chain in &exits.chains {
            for exit in chain.iter().filter(|exit| !has_child(exit.action)) {
                // A later exit gains less, but it may be cheaper to store.
                let goes_on = !known.contains(&exit.action)
                    && offers.consider(&mut self.walker, exit.action, best, is_offered);
                if !goes_on || role == Role::Free {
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
        let (mut values, first_claim) = (self.values(own.len()), self.claims.len());
        let prior = redeal.unwrap_or(trail.prior);
        self.add_after(node, action, Trail { prior, own: &own, ..trail }, &mut values);
        self.walker.at.recycle(own);
        if redeal.is_some() {
            let expected = values.parts().map(|values| dot(prior, values));
            let spread = |value| std::iter::repeat_n(value, probabilities.len());
            values.0.clear();
            values.0.extend(expected.into_iter().flat_map(spread));
            self.claims[first_claim..].iter_mut().for_each(|claim| claim.hand = ANY_HAND);
        }
        values
    }

    /// Caps each claim below an action by what the action then gains over the `stored` best.
    fn thin_claims(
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
                let Claim { candidate, hand, gain } = self.claims[index];
                let cap = match hand {
                    ANY_HAND => *total.get_or_insert_with(|| (0..prior.len()).map(excess).sum()),
                    hand => excess(hand as usize),
                };
                self.claims[kept] = Claim { candidate, hand, gain: gain.min(cap as f32) };
                kept += usize::from(cap > 0.0);
            }
        }
        self.claims.truncate(kept);
    }

    /// Turns the offers into candidates, and each hand's best one into a claim.
    fn record(&mut self, offers: &Offers, Trail { prior, own, chance }: Trail) {
        if offers.made.is_empty() || self.claims.len().max(self.candidates.len()) >= self.capacity {
            return;
        }
        let mut totals = SmallVec::<[(f64, f64); 32]>::from_elem((0.0, 0.0), offers.made.len());
        for ((score, offer), (own, prior)) in offers.winners().zip(own.iter().zip(prior)) {
            let (sure, claimed) = &mut totals[offer];
            (*sure, *claimed) = (*sure + score * own * chance, *claimed + score * prior * chance);
        }
        let mut claimants = SmallVec::<[Option<u32>; 32]>::new();
        for (&(action, discount), (sure, claimed)) in offers.made.iter().zip(totals) {
            let has_claims = self.role.trust() * claimed > self.floor;
            claimants.push(has_claims.then_some(self.candidates.len() as u32));
            if has_claims || sure > self.floor {
                let mut path = SmallVec::from_slice(self.walker.at.cursor.path());
                path.push(action);
                self.candidates.push(Candidate { path, score: sure, discount });
            }
        }
        for (hand, (score, offer)) in offers.winners().enumerate() {
            if let (true, Some(candidate)) = (score > 0.0, claimants[offer]) {
                let gain = score / offers.made[offer].1 * prior[hand] * chance;
                self.claims.push(Claim { candidate, hand: hand as u32, gain: gain as f32 });
            }
        }
    }
}
