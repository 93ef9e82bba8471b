//! A round in public form. A showdown needs only each hand's count of the face that was bid.

use smallvec::{SmallVec, smallvec};

use super::options::Options;
use super::round::Phase;
use super::table::Choice;
use super::{Action, LiarsDice, Raise, Table, View};
use crate::Turn;
use crate::game::{DefaultAction, Grouping, Hands, Place, PublicGame};

/// A bid that is true this often, when no die is known, is seldom worth calling.
const SAFE_ODDS: f64 = 0.6;
/// Laying open dice that cannot all count for one bid is seldom good.
const MIXED_PRIORITY: f64 = 0.1;

impl PublicGame for LiarsDice {
    type Public = Table;

    fn hands(&self, player: usize) -> Hands<'_> {
        Hands::Dealt(&self.hand_set(&self.first_table(), player).prior)
    }

    fn public_start(&self) -> Table {
        self.first_table()
    }

    fn public_turn(&self, table: &Table) -> Turn {
        if table.phase == Phase::Called { Turn::Over } else { Turn::Player(table.mover.into()) }
    }

    fn public_actions(&self, table: &Table) -> usize {
        self.choices(table)
    }

    fn public_next(&self, table: &Table, action: usize) -> Table {
        self.after(table, action)
    }

    fn legal_hands(&self, table: &Table, action: usize) -> Option<&[bool]> {
        let Choice::LayOpen((_, holders)) = self.choice(table, action) else { return None };
        Some(holders)
    }

    fn redeal(&self, table: &Table, action: usize) -> Option<&[f64]> {
        let Choice::LayOpen(_) = self.choice(table, action) else { return None };
        Some(&self.hand_set(&self.after(table, action), table.mover.into()).prior)
    }

    fn grouping(&self, table: &Table, player: usize) -> Option<&Grouping> {
        let face = self.shared.ladder.bid(table.standing?).face();
        Some(&self.hand_set(table, player).by_count[usize::from(face)])
    }

    fn showdown(&self, table: &Table, player: usize, reach: &[&[f64]], values: &mut [f64]) {
        let (call, _, open_surplus) = self.called_bid(table);
        let payoffs = self.payoffs.upwards_of(call, player, open_surplus);
        let mut by_own_count = |others: &[f64]| {
            for (own, value) in values.iter_mut().enumerate() {
                *value =
                    others.iter().zip(&payoffs[own..]).map(|(reach, payoff)| reach * payoff).sum();
            }
        };
        if let [_, _] = reach {
            return by_own_count(reach[1 - player]);
        }
        let others = reach.iter().enumerate().filter(|&(other, _)| other != player);
        let mut total: Counts = smallvec![1.0];
        others.for_each(|(_, counts)| add_count(&mut total, counts));
        by_own_count(&total);
    }

    fn default_action(&self, table: &Table) -> DefaultAction {
        // Without a bid to call, one that is about as likely true as false.
        let raises = self.raises(table);
        let doubtful = || raises.iter().position(|&rung| self.shared.odds[usize::from(rung)] < 0.5);
        DefaultAction::Always(if Self::may_call(table) {
            raises.len()
        } else {
            doubtful().unwrap_or(0)
        })
    }

    fn priority(&self, table: &Table, action: usize) -> f64 {
        let rung = match self.choice(table, action) {
            Choice::Raise(rung) => rung,
            Choice::Call | Choice::Calza => return 1.0,
            Choice::LayOpen((dice, _)) => {
                let is_alike =
                    self.faces().any(|face| usize::from(self.matching(dice, face)) == dice.len());
                let lowest = self.shared.priorities[usize::from(self.raises(table)[0])];
                return if is_alike { lowest } else { MIXED_PRIORITY * lowest };
            }
        };
        self.shared.priorities[usize::from(rung)]
    }

    fn quiet_openings(&self) -> Vec<usize> {
        // Under the other rules a safe bid can take most of the ladder away.
        let Options { raise, is_palifico, .. } = self.shared.options;
        if is_palifico || !matches!(raise, Raise::Quantity | Raise::Perudo | Raise::Bluff) {
            return Vec::new();
        }
        let (wild, openings) = (self.shared.options.wild, self.shared.ladder.raises(None));
        let top = self.faces().rfind(|&face| Some(face) != wild);
        let ends_safe_quantity = |&count: &usize| {
            let rung = openings[count - 1];
            Some(self.shared.ladder.bid(rung).face()) == top
                && self.shared.odds[usize::from(rung)] >= SAFE_ODDS
        };
        (2..openings.len()).filter(ends_safe_quantity).collect()
    }

    fn claimed_total(&self, table: &Table) -> Option<usize> {
        (!table.is_calza).then(|| usize::try_from(-self.called_bid(table).2).unwrap_or(0))
    }

    fn locate(&self, _player: usize, view: &View) -> Option<Place> {
        let (path, rolls) = view.parts();
        let path = path.iter().map(|&action| action as usize).collect();
        Some(Place::Turn { path, hand: *rolls.last()? as usize })
    }

    fn view_at(&self, _player: usize, place: &Place) -> Option<(View, Vec<Action>)> {
        let Place::Turn { path, hand } = place else { return None };
        let table =
            path.iter().fold(self.first_table(), |table, &action| self.after(&table, action));
        let view =
            View::new(&path.iter().map(|&action| action as u32).collect(), &[], *hand as u32);
        Some((view, self.actions_with(&table, *hand)))
    }
}

pub(super) type Counts = SmallVec<[f64; 24]>;

/// The weights of the sum of two independent counts.
pub(super) fn convolve(a: &[f64], b: &[f64]) -> Counts {
    let mut sums = Counts::from_elem(0.0, a.len() + b.len() - 1);
    for (count, a) in a.iter().enumerate() {
        sums[count..].iter_mut().zip(b).for_each(|(sum, b)| *sum += a * b);
    }
    sums
}

/// The same in place, which is faster for short counts.
fn add_count(total: &mut Counts, count: &[f64]) {
    let before = total.len();
    total.resize(before + count.len() - 1, 0.0);
    let total = &mut total[..];
    for sum in (0..total.len()).rev() {
        let (least, most) = (sum.saturating_sub(count.len() - 1), sum.min(before - 1));
        let pairs = total[least..=most].iter().zip(count[..=sum - least].iter().rev());
        total[sum] = pairs.fold(0.0, |weight, (a, b)| weight + a * b);
    }
}
