//! The cards that a team picks, and tables of all its possible hands.

use std::fmt;
use std::sync::OnceLock;

use super::options::MAX_SEATS;
use crate::game::Grouping;
use crate::games::multisets;

/// The fields that a player picks, one for each of its seats, in no order.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Cards([u8; MAX_SEATS]);

impl Cards {
    /// `fields` are at most one a seat, each from 1.
    pub(super) fn new(fields: impl IntoIterator<Item = u8>) -> Self {
        let mut cards = [0; MAX_SEATS];
        let count = cards.iter_mut().zip(fields).map(|(card, field)| *card = field).count();
        cards[..count].sort_unstable();
        Self(cards)
    }

    /// The fields, from the lowest.
    pub fn fields(&self) -> &[u8] {
        &self.0[..self.0.iter().position(|&card| card == 0).unwrap_or(MAX_SEATS)]
    }

    pub(super) fn count(&self, field: u8) -> usize {
        self.0.iter().filter(|&&card| card == field).count()
    }
}

impl fmt::Display for Cards {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.fields().iter().map(u8::to_string).collect::<Vec<_>>().join(","))
    }
}

impl fmt::Debug for Cards {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "[{self}]")
    }
}

/// Every hand of a team of one size.
#[derive(Debug)]
pub(super) struct HandSet {
    pub hands: Vec<Cards>,
    /// For each field from 1 and each count, the hands with more cards of the field than that.
    holders: Vec<Vec<Vec<bool>>>,
    /// All hands in one group, for a team that has nothing left to hide.
    pub together: Grouping,
    /// Every way to have shown all cards but one. Large teams meet few of them, so the tables are
    /// made on demand.
    shown: Vec<(Cards, OnceLock<LastCard>)>,
    fields: u8,
}

/// The hands by their one card that is still hidden. A hand that the shown cards rule out has no
/// reach, and counts as holding field 1.
#[derive(Debug)]
pub(super) struct LastCard {
    pub of_hand: Vec<u8>,
    pub grouping: Grouping,
    pub may_step_down: Vec<bool>,
    pub may_step_up: Vec<bool>,
}

impl HandSet {
    pub fn new(size: usize, fields: u8) -> Self {
        let all = |size| {
            multisets::all(fields, size)
                .into_iter()
                .map(|kinds| Cards::new(kinds.into_iter().map(|kind| kind + 1)))
        };
        let hands: Vec<Cards> = all(size).collect();
        let holders = |field| {
            (0..size)
                .map(|count| hands.iter().map(|hand| hand.count(field) > count).collect())
                .collect()
        };
        Self {
            holders: (1..=fields).map(holders).collect(),
            together: Grouping::new(hands.iter().map(|_| 0)),
            shown: all(size - 1).map(|cards| (cards, OnceLock::new())).collect(),
            hands,
            fields,
        }
    }

    /// The hands that can show `field` after having shown it so many times.
    pub fn holders(&self, field: u8, shown: usize) -> &[bool] {
        &self.holders[usize::from(field - 1)][shown]
    }

    /// `shown` is asked only where there is more than one answer.
    #[inline]
    pub fn last_card(&self, shown: impl FnOnce() -> Cards) -> &LastCard {
        let index = if self.shown.len() == 1 {
            0
        } else {
            let shown = shown();
            self.shown.partition_point(|(cards, _)| *cards < shown)
        };
        let (shown, table) = &self.shown[index];
        table.get_or_init(|| {
            let mut of_hand = vec![1; self.hands.len()];
            for field in 1..=self.fields {
                let hand = Cards::new(shown.fields().iter().copied().chain([field]));
                of_hand[self.hands.partition_point(|other| *other < hand)] = field;
            }
            LastCard {
                grouping: Grouping::new(of_hand.iter().map(|field| field - 1)),
                may_step_down: of_hand.iter().map(|&field| field > 1).collect(),
                may_step_up: of_hand.iter().map(|&field| field < self.fields).collect(),
                of_hand,
            }
        })
    }
}
