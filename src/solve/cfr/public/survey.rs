//! Where the tree should grow: one player's best response in the whole game, beside the best that
//! the stored actions allow, with the missing actions that make the difference.

use smallvec::SmallVec;

use super::node::{Iterate, Node};
use crate::Turn;
use crate::eval::public::{BestByGroup, Walker, add, dot, keep_best, normalise_hands};
use crate::game::public::{Grouping, Hands, Rules, Step};

/// Stands for a hand that was redealt below, so that every hand above shares in the gain.
const ANY_HAND: u32 = u32::MAX;

/// What a survey looks for.
#[derive(Clone, Copy)]
pub(super) struct Brief {
    pub player: usize,
    pub iterate: Iterate,
    /// The power of the game's priorities in a candidate's score.
    pub thrift: f64,
    /// Candidates that score less are not recorded.
    pub floor: f64,
    /// The most claims held at once, which bounds the memory.
    pub capacity: usize,
}

pub(super) struct Findings {
    /// The player's value under the surveyed strategies.
    pub played: f64,
    /// By the best response among the stored actions.
    pub stored: f64,
    /// By the best response in the whole game.
    pub best: f64,
    pub candidates: Vec<Candidate>,
}

/// An action that the tree lacks.
pub(super) struct Candidate {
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

/// Surveys the tree at `root`, given the probability of each player's hands there.
pub(super) fn survey(
    rules: &dyn Rules,
    root: &Node,
    first_reaches: &[Vec<f64>],
    brief: Brief,
) -> Findings {
    let mut walker = Walker::new(rules, &[], brief.player, true);
    for (player, reach) in first_reaches.iter().enumerate() {
        walker.at.set_reach(player, reach.iter().copied());
    }
    let own = &first_reaches[brief.player];
    let is_chosen = matches!(rules.hands(brief.player), Hands::Chosen(_));
    let prior = if is_chosen { vec![1.0; own.len()] } else { own.clone() };
    let mut survey =
        Survey { walker, brief, candidates: Vec::new(), claims: Vec::new(), weights: Vec::new() };
    let mut values = Values(vec![0.0; 3 * own.len()]);
    survey.add_values(Some(root), &prior, 1.0, &mut values);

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
        candidate.score += gain * candidate.discount;
    }
    candidates.retain(|candidate| candidate.score > brief.floor);
    Findings { played, stored, best: total(best_values), candidates }
}

struct Survey<'g> {
    walker: Walker<'g>,
    brief: Brief,
    candidates: Vec<Candidate>,
    /// Those of a subtree lie together, so each own node can thin out those below it.
    claims: Vec<Claim>,
    weights: Vec<f32>,
}

impl<'g> Survey<'g> {
    fn values(&mut self, hands: usize) -> Values {
        Values(self.walker.at.buffer(3 * hands, 0.0))
    }

    /// `node` is `None` outside the tree. `prior` weights the player's hands, and `chance` is the
    /// probability of the public chance actions so far.
    fn add_values(&mut self, node: Option<&Node>, prior: &[f64], chance: f64, out: &mut Values) {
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
                    self.add_after(node, action, prior, chance * probability, &mut values);
                    out.0
                        .iter_mut()
                        .zip(&values.0)
                        .for_each(|(sum, value)| *sum += probability * value);
                    self.walker.at.recycle(values.0);
                }
            }
            Turn::Player(mover) if mover == self.brief.player => {
                self.add_own_turn(node, prior, chance, out)
            }
            Turn::Player(mover) => {
                let hands = self.walker.at.reach(mover).len();
                let (actions, probabilities) = self.mix(node, mover, hands);
                for (&action, probabilities) in
                    actions.iter().zip(probabilities.chunks_exact(hands))
                {
                    let redeal = self.walker.at.cursor.redeal(action);
                    if actions.len() == 1 && redeal.is_none() {
                        self.add_after(node, action, prior, chance, out);
                    } else if let Some(before) = self.walker.at.narrow(mover, probabilities, redeal)
                    {
                        self.add_after(node, action, prior, chance, out);
                        self.walker.at.restore(mover, before);
                    }
                }
                self.walker.at.recycle(probabilities);
            }
        }
    }

    fn add_after(
        &mut self,
        node: Option<&Node>,
        action: Step,
        prior: &[f64],
        chance: f64,
        out: &mut Values,
    ) {
        let child =
            node.and_then(|node| node.edges.iter().find(|edge| edge.action == action)?.child());
        self.walker.at.cursor.push(action);
        self.add_values(child, prior, chance, out);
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
        node.weights(self.brief.iterate, &mut self.weights);
        let (mut probabilities, mut totals) =
            (self.walker.at.buffer(0, 0.0), self.walker.at.buffer(hands, 0.0));
        probabilities.extend(self.weights.iter().map(|&weight| f64::from(weight)));
        normalise_hands(&mut probabilities, &mut totals);
        self.walker.at.recycle(totals);
        (node.edges.iter().map(|edge| edge.action).collect(), probabilities)
    }

    fn add_own_turn(&mut self, node: Option<&Node>, prior: &[f64], chance: f64, out: &mut Values) {
        let hands = out.hands();
        let (known, probabilities) = self.mix(node, self.brief.player, hands);
        let mut here = self.values(hands);
        let [played, stored, best] = here.parts();
        stored.fill(f64::NEG_INFINITY);
        best.fill(f64::NEG_INFINITY);

        let mut branches = SmallVec::<[(Step, usize, Values); 8]>::new();
        let first_claim = self.claims.len();
        for (&action, probabilities) in known.iter().zip(probabilities.chunks_exact(hands)) {
            let mut values = self.known_action_values(node, action, prior, chance);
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
        self.thin_claims(first_claim, &branches, stored, prior, chance);

        let mut offers = Offers::new(&mut self.walker, stored);
        for action in 0..self.walker.at.cursor.actions() {
            let branch = branches.iter().find(|(known, ..)| *known == action);
            match branch {
                Some(_) if node.is_some() || known.len() == 1 => {}
                Some((_, _, values)) => {
                    offers.consider_hands(&self.walker, self.brief, action, values.best())
                }
                None => offers.consider(&mut self.walker, self.brief, action, best),
            }
        }
        offers.by_group.raise(best);
        self.record(&offers, prior, chance);

        let scores = offers.into_buffer();
        add(&mut out.0, &here.0);
        let used = branches.into_iter().map(|(_, _, values)| values.0).chain([
            here.0,
            probabilities,
            scores,
        ]);
        used.for_each(|buffer| self.walker.at.recycle(buffer));
    }

    fn known_action_values(
        &mut self,
        node: Option<&Node>,
        action: Step,
        prior: &[f64],
        chance: f64,
    ) -> Values {
        let redeal = self.walker.at.cursor.redeal(action);
        let mut values = self.values(redeal.unwrap_or(prior).len());
        let first_claim = self.claims.len();
        self.add_after(node, action, redeal.unwrap_or(prior), chance, &mut values);
        if let Some(new_prior) = redeal {
            let expected = values.parts().map(|values| dot(new_prior, values));
            values.0.clear();
            values.0.extend(
                expected.into_iter().flat_map(|value| std::iter::repeat_n(value, prior.len())),
            );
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
        prior: &[f64],
        chance: f64,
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

    /// Turns each hand's best offer into a claim.
    fn record(&mut self, offers: &Offers, prior: &[f64], chance: f64) {
        let (scores, winners) = offers.scores.split_at(prior.len());
        let mut totals = SmallVec::<[f64; 32]>::from_elem(0.0, offers.made.len());
        if totals.is_empty() || self.claims.len() >= self.brief.capacity {
            return;
        }
        for ((score, &winner), weight) in scores.iter().zip(winners).zip(prior) {
            totals[winner as usize] += score * weight * chance;
        }
        let mut numbers = SmallVec::<[Option<u32>; 32]>::new();
        for (&(action, discount), total) in offers.made.iter().zip(totals) {
            numbers.push((total > self.brief.floor).then(|| {
                let mut path = SmallVec::from_slice(self.walker.at.cursor.path());
                path.push(action);
                self.candidates.push(Candidate { path, score: 0.0, discount });
                self.candidates.len() as u32 - 1
            }));
        }
        for (hand, (&score, &winner)) in scores.iter().zip(winners).enumerate() {
            if let (true, Some(candidate)) = (score > 0.0, numbers[winner as usize]) {
                let gain = score / offers.made[winner as usize].1 * prior[hand] * chance;
                self.claims.push(Claim { candidate, hand: hand as u32, gain: gain as f32 });
            }
        }
    }
}

/// The missing actions at one node, and which of them suits each hand best. Crediting a hand to one
/// action only keeps the tree from growing by several that would do the same job.
struct Offers<'a, 'g> {
    stored: &'a [f64],
    /// The actions by which some hand gains, each with its discount.
    made: SmallVec<[(Step, f64); 32]>,
    /// Each hand's best discounted gain, then each hand's index into `made`.
    scores: Vec<f64>,
    by_group: BestByGroup<'g>,
    /// For each grouping, the least stored value in each group.
    lowest: SmallVec<[(usize, SmallVec<[f64; 8]>); 6]>,
}

impl<'a, 'g> Offers<'a, 'g> {
    fn new(walker: &mut Walker<'g>, stored: &'a [f64]) -> Self {
        let scores = walker.at.buffer(2 * stored.len(), 0.0);
        Self {
            stored,
            made: SmallVec::new(),
            scores,
            by_group: BestByGroup::default(),
            lowest: SmallVec::new(),
        }
    }

    fn into_buffer(self) -> Vec<f64> {
        self.scores
    }

    /// Values a missing action, and raises `best` to it, now or through `by_group`.
    fn consider(&mut self, walker: &mut Walker<'g>, brief: Brief, action: Step, best: &mut [f64]) {
        if let Some((grouping, values)) = walker.grouped_values(&[], action) {
            if self.gains_in_some_group(grouping, &values) {
                self.by_group.keep(grouping, &values);
                let of_hand = grouping.of_hand().iter().map(|&group| values[usize::from(group)]);
                self.offer(walker, brief, action, of_hand);
            }
            return walker.at.recycle(values);
        }
        let values = walker.action_values(&[], action, best.len());
        keep_best(best, values.iter().copied(), walker.at.cursor.legal_hands(action));
        self.consider_hands(walker, brief, action, &values);
        walker.at.recycle(values);
    }

    fn consider_hands(&mut self, walker: &Walker, brief: Brief, action: Step, values: &[f64]) {
        let legal = walker.at.cursor.legal_hands(action);
        let open = |(hand, &value): (usize, &f64)| match legal.is_none_or(|legal| legal[hand]) {
            true => value,
            false => f64::NEG_INFINITY,
        };
        if values
            .iter()
            .enumerate()
            .map(open)
            .zip(self.stored)
            .any(|(value, &stored)| value > stored)
        {
            self.offer(walker, brief, action, values.iter().enumerate().map(open));
        }
    }

    fn gains_in_some_group(&mut self, grouping: &Grouping, values: &[f64]) -> bool {
        let index =
            self.lowest.iter().position(|(id, _)| *id == grouping.id()).unwrap_or_else(|| {
                let mut lowest = SmallVec::from_elem(f64::INFINITY, grouping.groups());
                let slots = lowest.as_mut_slice();
                for (&group, &stored) in grouping.of_hand().iter().zip(self.stored) {
                    let slot = &mut slots[usize::from(group)];
                    *slot = if stored < *slot { stored } else { *slot };
                }
                self.lowest.push((grouping.id(), lowest));
                self.lowest.len() - 1
            });
        values.iter().zip(&self.lowest[index].1).any(|(value, lowest)| value > lowest)
    }

    fn offer(
        &mut self,
        walker: &Walker,
        brief: Brief,
        action: Step,
        values: impl Iterator<Item = f64>,
    ) {
        let discount = walker.at.cursor.priority(action).powf(brief.thrift).max(f64::MIN_POSITIVE);
        let index = self.made.len() as f64;
        self.made.push((action, discount));
        let (scores, winners) = self.scores.split_at_mut(self.stored.len());
        for ((best, winner), (value, stored)) in
            scores.iter_mut().zip(winners).zip(values.zip(self.stored))
        {
            let score = (value - stored) * discount;
            *winner = if score > *best { index } else { *winner };
            *best = if score > *best { score } else { *best };
        }
    }
}
