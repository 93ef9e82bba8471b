//! Ranges, which give the chance of each hand, and what they win at an ending.

use smallvec::{SmallVec, smallvec};

use crate::game::Hands;
use crate::game::public::{Cursor, Defaults, Rules, Step};
use crate::tree::normalise;

/// A number for each hand, or for each group of hands.
pub(super) type Numbers = SmallVec<[f64; 8]>;

/// The range of `seat` before anything is known. Hands that are chosen are taken as equally likely.
pub(super) fn prior(rules: &dyn Rules, seat: usize) -> Numbers {
    match rules.hands(seat) {
        Hands::Dealt(prior) => prior.into(),
        Hands::Chosen(count) => smallvec![1.0 / count as f64; count],
    }
}

/// The mover's range after `action`, which each hand takes with its `likelihood`.
pub(super) fn after(
    cursor: &dyn Cursor,
    action: Step,
    range: &[f64],
    likelihood: impl Fn(usize) -> f64,
) -> Numbers {
    if let Some(fresh) = cursor.redeal(action) {
        return fresh.into();
    }
    let mut range: Numbers = (0..range.len()).map(|hand| range[hand] * likelihood(hand)).collect();
    normalise(&mut range);
    range
}

/// Whether `hand` may take `action`.
pub(crate) fn is_legal(cursor: &dyn Cursor, action: Step, hand: usize) -> bool {
    cursor.legal_hands(action).is_none_or(|legal| legal[hand])
}

/// The public actions that `hand` may take. They are the game's own actions at its view, in order.
pub(crate) fn legal_actions(cursor: &dyn Cursor, hand: usize) -> Vec<Step> {
    (0..cursor.actions()).filter(|&action| is_legal(cursor, action, hand)).collect()
}

/// The ranges at an ending, summed by the groups that it does not tell apart.
pub(super) struct Showdown<'c, 'g> {
    cursor: &'c dyn Cursor<'g>,
    ranges: &'c [Numbers],
    grouped: SmallVec<[Option<Numbers>; 6]>,
}

impl<'c, 'g> Showdown<'c, 'g> {
    pub fn new(cursor: &'c dyn Cursor<'g>, ranges: &'c [Numbers]) -> Self {
        let group = |(seat, range): (usize, &Numbers)| {
            let grouping = cursor.grouping(seat)?;
            let mut sums: Numbers = smallvec![0.0; grouping.groups()];
            let (groups, slots) = (grouping.of_hand(), &mut sums[..]);
            groups.iter().zip(range).for_each(|(&group, p)| slots[usize::from(group)] += p);
            Some(sums)
        };
        Self { cursor, ranges, grouped: ranges.iter().enumerate().map(group).collect() }
    }

    /// What each of `seat`'s hands wins.
    pub fn values(&self, seat: usize) -> Numbers {
        let pairs = self.grouped.iter().zip(self.ranges);
        let reach: SmallVec<[&[f64]; 10]> =
            pairs.map(|(grouped, range)| &grouped.as_ref().unwrap_or(range)[..]).collect();
        let mut values: Numbers = smallvec![0.0; reach[seat].len()];
        self.cursor.showdown(seat, &reach, &mut values);
        let Some(grouping) = self.cursor.grouping(seat) else { return values };
        let by_group = &values[..];
        grouping.of_hand().iter().map(|&group| by_group[usize::from(group)]).collect()
    }
}

/// The default action of each of the mover's hands.
pub(super) fn default_mix(
    cursor: &mut dyn Cursor,
    hands: usize,
) -> impl Iterator<Item = Step> + use<> {
    let actions: SmallVec<[Step; 16]> = match cursor.defaults(hands) {
        Defaults::Always(action) => smallvec![action; hands],
        Defaults::ByHand(actions) => actions.into(),
    };
    actions.into_iter()
}

/// The actions to follow, with weights whose expectations are their `frequencies`. One that is at
/// least `faint` keeps its own. The rarer ones are drawn, by a `lot` from 0 to 1, at even spacing.
pub(super) fn lottery(
    frequencies: &[f64],
    faint: f64,
    lot: f64,
) -> impl Iterator<Item = (Step, f64)> {
    let mut left = lot * faint;
    (0..).zip(frequencies).filter_map(move |(action, &frequency)| {
        if frequency >= faint {
            return Some((action, frequency));
        }
        left -= frequency;
        (left < 0.0).then(|| {
            left += faint;
            (action, faint)
        })
    })
}
