//! The actions that are worth a thought at one turn of a bidding game, and the chances behind them.
//!
//! All of it comes from showdowns: what each group of hands wins if an action is met by the default
//! action. Set between the payoffs of a false and a true claim, that is the chance of the claim.

use std::borrow::Cow;
use std::sync::Arc;

use smallvec::{SmallVec, smallvec};

use super::stakes::{FALSE, MAX_GROUPS, Stakes, TRUE, challenge};
use crate::Turn;
use crate::game::Grouping;
use crate::game::public::{Cursor, Step};
use crate::play::beliefs::{Belief, Beliefs, CREDULOUS, INFORMED, PRIOR, READINGS, Readings};

/// A claim is left out if no hand thinks it this likely. Every hand may make the others, however
/// hopeless for it: a claim that is never a bluff would be trusted, and invite bluffs.
const HOPELESS: f32 = 0.08;
/// Of the claims that are at least this likely whatever the hand, only the first few are kept.
const SAFE: f32 = 0.99;
const SAFE_CLAIMS: usize = 6;

pub(super) type ByGroup<T> = SmallVec<[T; 8]>;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Kind {
    Claim,
    /// An action that ends the game.
    Ending,
    /// An action that replaces the mover's hand, before a claim.
    Redeal,
}

/// What the choice means to one group of the mover's hands.
#[derive(Clone, Copy, Default)]
pub(super) struct Group {
    /// By each reading, the chance that the mover is right.
    pub chance: Readings,
    /// The scaled payoff, if the game ends at once.
    pub value: f32,
    /// The group's share of the mover's range.
    pub share: Readings,
    pub is_kept: bool,
}

pub(super) struct Choice<'g> {
    pub action: Step,
    pub kind: Kind,
    /// Equal for choices that group the hands alike, as bids on one face do.
    pub family: usize,
    pub group_of: Cow<'g, [u8]>,
    pub groups: ByGroup<Group>,
    /// The chance that the mover is right, to one who sees no hand.
    pub public: Readings,
    /// For each group of the next seat, its share and the chance that it gives the claim.
    pub next: ByGroup<(f32, f32)>,
    /// By how many groups the mover, the next and the previous seat are believed to be above average.
    pub leanings: [f32; 3],
    /// The number of actions that the next seat then has.
    pub answers: Step,
}

/// One turn of a bidding game.
pub(super) struct Choices<'g> {
    pub mover: usize,
    pub actions: Step,
    pub list: Vec<Choice<'g>>,
    /// The most steps that each seat's groups span.
    pub spans: SmallVec<[f32; 6]>,
}

/// A seat's belief, summed by the groups of one ending.
struct Sums {
    key: (usize, usize),
    by_reading: [ByGroup<f64>; READINGS],
}

struct Reader<'a> {
    stakes: &'a Stakes,
    beliefs: Cow<'a, Beliefs>,
    mover: usize,
    sums: Vec<Sums>,
}

impl<'g> Choices<'g> {
    /// `None` if this turn is not one of a bidding game.
    pub fn read(cursor: &mut dyn Cursor<'g>, stakes: &Stakes, beliefs: &Beliefs) -> Option<Self> {
        let Turn::Player(mover) = cursor.turn() else { return None };
        let mut reader =
            Reader { stakes, beliefs: Cow::Borrowed(beliefs), mover, sums: Vec::new() };
        let depth = cursor.path().len();
        let list = reader.choices(cursor);
        cursor.rewind(depth);
        let span = |seat: usize| {
            let own = reader.sums.iter().filter(|sums| sums.key.0 == seat);
            own.map(|sums| sums.by_reading[0].len() - 1).fold(1, usize::max) as f32
        };
        let spans = (0..stakes.seats()).map(span).collect();
        Some(Self { mover, actions: cursor.actions(), list: list?, spans })
    }
}

/// How the mover's hands support the claim that `action` makes, if it makes one.
pub(in crate::play) fn claim<'g>(
    cursor: &mut dyn Cursor<'g>,
    mover: usize,
    action: Step,
) -> Option<&'g Grouping> {
    let depth = cursor.path().len();
    cursor.push(action);
    let grouping = challenge(cursor).and_then(|()| cursor.grouping(mover));
    cursor.rewind(depth);
    grouping
}

/// The scaled payoff of `action` for each hand, if the game ends as soon as it can.
pub(super) fn values_if_challenged(
    cursor: &mut dyn Cursor,
    stakes: &Stakes,
    beliefs: &Beliefs,
    hand: usize,
    actions: &[Step],
) -> Vec<Option<f32>> {
    let Turn::Player(mover) = cursor.turn() else { return Vec::new() };
    let mut reader = Reader { stakes, beliefs: Cow::Borrowed(beliefs), mover, sums: Vec::new() };
    let depth = cursor.path().len();
    let value = |&action: &Step| {
        let choice = match cursor.redeal(action) {
            Some(fresh) => reader.redeal(cursor, action, fresh).map(|it| it.groups[1].value),
            None => (reader.choice(cursor, action, &[]))
                .map(|it| it.groups[usize::from(it.group_of[hand])].value),
        };
        cursor.rewind(depth);
        choice
    };
    actions.iter().map(value).collect()
}

impl Reader<'_> {
    fn choices<'g>(&mut self, cursor: &mut dyn Cursor<'g>) -> Option<Vec<Choice<'g>>> {
        let (depth, seat) = (cursor.path().len(), self.mover);
        let wants_to_lose =
            self.stakes.paid(seat, FALSE, seat) > self.stakes.paid(seat, TRUE, seat);
        let hopeless = if self.stakes.is_graded { -0.7 } else { HOPELESS };
        let (mut list, mut redeals, mut spent) = (Vec::with_capacity(64), Vec::new(), Vec::new());
        for action in 0..cursor.actions() {
            if let Some(fresh) = cursor.redeal(action) {
                redeals.push(self.redeal(cursor, action, fresh)?);
                cursor.rewind(depth);
                continue;
            }
            cursor.legal_hands(action).is_none().then_some(())?;
            let choice = self.choice(cursor, action, &spent);
            cursor.rewind(depth);
            let Some(choice) = choice else {
                claim(cursor, seat, action).filter(|it| spent.contains(&it.id()))?;
                continue;
            };
            if choice.kind == Kind::Claim {
                let mut chances = choice.groups.iter().flat_map(|group| &group.chance[..READINGS]);
                let is_hopeless = chances.all(|&chance| chance <= hopeless);
                // Later claims of a family are no likelier.
                spent.extend(is_hopeless.then_some(choice.family));
                let is_safe = choice.groups[0].chance[..READINGS].iter().all(|&p| p > SAFE);
                let is_spare = is_safe && list.len() >= SAFE_CLAIMS && !self.stakes.is_graded;
                if is_spare || (is_hopeless && !list.is_empty() && !wants_to_lose) {
                    continue;
                }
            }
            list.push(choice);
        }
        keep_best_ending(&mut list);
        list.extend(best_for_each_hand(redeals));
        (!list.is_empty()).then_some(list)
    }

    /// Leaves the cursor at the ending. `None` if there is none, or the claim's family is `spent`.
    fn choice<'g>(
        &mut self,
        cursor: &mut dyn Cursor<'g>,
        action: Step,
        spent: &[usize],
    ) -> Option<Choice<'g>> {
        let (mover, seats) = (self.mover, self.stakes.seats());
        let (next, previous) = ((mover + 1) % seats, (mover + seats - 1) % seats);
        cursor.push(action);
        let (kind, answers) = match cursor.turn() {
            Turn::Over => (Kind::Ending, 0),
            _ => (Kind::Claim, cursor.actions()),
        };
        if kind == Kind::Claim {
            challenge(cursor)?;
        }
        let grouping = cursor.grouping(mover)?;
        (kind == Kind::Ending || !spent.contains(&grouping.id())).then_some(())?;
        let slots = self.slots(cursor)?;
        let shares = |seat: usize, reading: usize| &self.sums[slots[seat]].by_reading[reading];
        let (claimant, right, wrong) = match kind {
            Kind::Ending => (previous, FALSE, TRUE),
            _ => (mover, TRUE, FALSE),
        };
        let chance = |seat: usize, value: f32| {
            let [right, wrong] = [right, wrong].map(|end| self.stakes.paid(claimant, end, seat));
            let is_flat = (right - wrong).abs() < 1e-3;
            if is_flat { 0.5 } else { ((value - wrong) / (right - wrong)).clamp(-2.0, 2.0) }
        };

        let mut groups: ByGroup<Group> = smallvec![Group::default(); grouping.groups()];
        let mut public = [0.0; 4];
        for reading in [PRIOR, CREDULOUS, INFORMED] {
            let values = self.values(cursor, &slots, mover, reading);
            for ((group, value), &share) in
                groups.iter_mut().zip(values).zip(shares(mover, reading))
            {
                (group.value, group.is_kept) = (value, true);
                (group.chance[reading], group.share[reading]) =
                    (chance(mover, value), share as f32);
                public[reading] += group.share[reading] * group.chance[reading];
            }
        }
        let mut seen_by_next = ByGroup::new();
        if kind == Kind::Claim {
            let values = self.values(cursor, &slots, next, INFORMED).into_iter();
            let pairs = shares(next, INFORMED).iter().zip(values);
            seen_by_next.extend(pairs.map(|(&share, value)| (share as f32, chance(next, value))));
        }
        let leaning = |seat: usize| {
            let pairs = shares(seat, INFORMED).iter().zip(shares(seat, PRIOR)).enumerate();
            pairs.map(|(group, (now, prior))| group as f64 * (now - prior)).sum::<f64>() as f32
        };
        Some(Choice {
            action,
            kind,
            family: grouping.id(),
            group_of: Cow::Borrowed(grouping.of_hand()),
            groups,
            public,
            next: seen_by_next,
            leanings: [mover, next, previous].map(leaning),
            answers,
        })
    }

    /// A redeal is judged by the family in which it leaves most true claims. Its group 1 is that of
    /// the hands that may take it, and its `leanings` hold the number of those claims.
    fn redeal<'g>(
        &mut self,
        cursor: &mut dyn Cursor<'g>,
        action: Step,
        fresh: &[f64],
    ) -> Option<Choice<'g>> {
        let (mover, hands) = (self.mover, self.beliefs.0[self.mover].hands.len());
        let legal = cursor.legal_hands(action);
        let group_of = (0..hands).map(|hand| u8::from(legal.is_none_or(|all| all[hand]))).collect();
        let before = self.beliefs.0[mover].clone();
        let redealt = Arc::new(Belief::new(fresh));
        self.beliefs.to_mut().0[mover] = redealt;
        let own_sums: Vec<Sums> = self.sums.extract_if(.., |sums| sums.key.0 == mover).collect();

        cursor.push(action);
        (cursor.turn() == Turn::Player(mover)).then_some(())?;
        let (depth, stakes) = (cursor.path().len(), self.stakes);
        let [right, wrong] = [TRUE, FALSE].map(|end| stakes.paid(mover, end, mover));
        let (mut families, mut best) = (SmallVec::<[(usize, f32, bool); 10]>::new(), (0.0, wrong));
        for claim in 0..cursor.actions() {
            cursor.rewind(depth);
            cursor.push(claim);
            challenge(cursor)?;
            let family = cursor.grouping(mover)?.id();
            let index = families.iter().position(|known| known.0 == family).unwrap_or_else(|| {
                families.push((family, 0.0, false));
                families.len() - 1
            });
            if families[index].2 {
                continue;
            }
            let slots = self.slots(cursor)?;
            let shares = self.sums[slots[mover]].by_reading[INFORMED].iter();
            let values = self.values(cursor, &slots, mover, INFORMED);
            let value: f32 = shares.zip(values).map(|(&share, value)| share as f32 * value).sum();
            let chance = ((value - wrong) / (right - wrong)).clamp(0.0, 1.0);
            let chance = if chance.is_nan() { 0.5 } else { chance };
            families[index] = (family, families[index].1 + chance, chance < 2.0 * HOPELESS);
            best = if chance >= best.0 { (chance, value) } else { best };
        }
        self.sums.retain(|sums| sums.key.0 != mover);
        self.sums.extend(own_sums);
        self.beliefs.to_mut().0[mover] = before;

        let room = families.iter().map(|family| family.1).fold(0.0, f32::max);
        let (chance, value) = ([best.0; 4], best.1);
        Some(Choice {
            action,
            kind: Kind::Redeal,
            family: 0,
            group_of,
            groups: smallvec![
                Group::default(),
                Group { chance, value, share: [0.0; 4], is_kept: true }
            ],
            public: chance,
            next: ByGroup::new(),
            leanings: [room, (fresh.len() as f32).ln() / 3.0, 0.0],
            answers: 0,
        })
    }

    /// Where each seat's sums for this ending are.
    fn slots(&mut self, cursor: &dyn Cursor) -> Option<SmallVec<[usize; 6]>> {
        let slot = |seat: usize| {
            let grouping = cursor.grouping(seat).filter(|it| it.groups() <= MAX_GROUPS)?;
            let key = (seat, grouping.id());
            Some(self.sums.iter().position(|sums| sums.key == key).unwrap_or_else(|| {
                let mut sums = [[0.0f32; 4]; MAX_GROUPS];
                for (&group, hand) in grouping.of_hand().iter().zip(&self.beliefs.0[seat].hands) {
                    let sum = &mut sums[usize::from(group)];
                    *sum = std::array::from_fn(|reading| sum[reading] + hand[reading]);
                }
                let sums = &sums[..grouping.groups()];
                let by_reading = std::array::from_fn(|reading| {
                    // Rounding must not look like a payoff, where those differ by little.
                    let total: f64 = sums.iter().map(|sum| f64::from(sum[reading])).sum();
                    sums.iter().map(|sum| f64::from(sum[reading]) / total).collect()
                });
                self.sums.push(Sums { key, by_reading });
                self.sums.len() - 1
            }))
        };
        (0..self.stakes.seats()).map(slot).collect()
    }

    /// The scaled payoff of each of `seat`'s groups at an ending.
    fn values(
        &self,
        cursor: &dyn Cursor,
        slots: &[usize],
        seat: usize,
        reading: usize,
    ) -> ByGroup<f32> {
        let reach: SmallVec<[&[f64]; 6]> =
            slots.iter().map(|&slot| &self.sums[slot].by_reading[reading][..]).collect();
        let values = &mut [0.0; MAX_GROUPS][..reach[seat].len()];
        cursor.showdown(seat, &reach, values);
        values.iter().map(|&value| self.stakes.scaled(seat, value)).collect()
    }
}

/// Where several actions end the game on one grouping, each group keeps the one that pays it most.
fn keep_best_ending(list: &mut [Choice]) {
    let endings: SmallVec<[usize; 2]> =
        (0..list.len()).filter(|&index| list[index].kind == Kind::Ending).collect();
    for (&one, &other) in endings.iter().flat_map(|one| endings.iter().map(move |it| (one, it))) {
        if one < other && list[one].family == list[other].family {
            for group in 0..list[one].groups.len() {
                let is_worse = list[one].groups[group].value < list[other].groups[group].value;
                list[if is_worse { one } else { other }].groups[group].is_kept = false;
            }
        }
    }
}

/// Leaves each hand only the redeal with most true claims after it.
fn best_for_each_hand(mut redeals: Vec<Choice>) -> Vec<Choice> {
    redeals.sort_by(|a, b| b.leanings[0].total_cmp(&a.leanings[0]));
    let mut is_served = vec![0; redeals.first().map_or(0, |first| first.group_of.len())];
    redeals.retain_mut(|redeal| {
        for (group, is_served) in redeal.group_of.to_mut().iter_mut().zip(&mut is_served) {
            (*group, *is_served) = (*group & !*is_served, *group | *is_served);
        }
        redeal.group_of.contains(&1)
    });
    redeals
}
