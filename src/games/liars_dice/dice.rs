//! Hands of dice, and tables of all the hands of one size.

use std::fmt;

use crate::Number;
use crate::game::Grouping;
use crate::games::multisets;

/// Faces are shown as 1 to 10, or as 0 to 9 on banknotes.
const FACE_SLOTS: usize = 11;

/// Some dice, in no order. It prints as its faces from the lowest, such as `2,2,5`.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Dice([u8; FACE_SLOTS]);

impl Dice {
    /// `faces` are each at most 10.
    pub(super) fn new(faces: impl IntoIterator<Item = u8>) -> Self {
        let mut dice = Self::default();
        faces.into_iter().for_each(|face| dice.0[usize::from(face)] += 1);
        dice
    }

    /// How many show `face`.
    #[inline]
    pub fn count(&self, face: u8) -> u8 {
        self.0.get(usize::from(face)).copied().unwrap_or(0)
    }

    /// How many there are.
    pub fn len(&self) -> usize {
        self.0.iter().map(|&count| usize::from(count)).sum()
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The face of each, from the lowest.
    pub fn faces(&self) -> impl Iterator<Item = u8> + use<> {
        (0..).zip(self.0).flat_map(|(face, count)| std::iter::repeat_n(face, count.into()))
    }

    /// Which are alike, with a letter for each face from the commonest: `AABC` for 1, 4, 4 and 6.
    pub fn pattern(&self) -> String {
        let mut counts = self.0;
        counts.sort_unstable_by(|a, b| b.cmp(a));
        ('A'..).zip(counts).flat_map(|(letter, n)| std::iter::repeat_n(letter, n.into())).collect()
    }

    pub(super) fn contains(&self, part: &Self) -> bool {
        self.0.iter().zip(part.0).all(|(&whole, part)| whole >= part)
    }

    pub(super) fn plus(self, other: &Self) -> Self {
        Self(std::array::from_fn(|face| self.0[face] + other.0[face]))
    }

    /// How many count as `face`, where dice that show `wild` count as any.
    #[inline]
    pub(super) fn matching(&self, face: u8, wild: Option<u8>) -> u8 {
        self.count(face) + wild.filter(|&wild| wild != face).map_or(0, |wild| self.count(wild))
    }

    /// The number of ordered rolls that give these dice.
    fn orders(&self) -> i64 {
        let (mut orders, mut placed) = (1u128, 0);
        for same in self.0.iter().flat_map(|&count| 1..=u128::from(count)) {
            placed += 1;
            orders = orders * placed / same;
        }
        orders as i64
    }
}

impl fmt::Display for Dice {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.faces().map(|face| face.to_string()).collect::<Vec<_>>().join(","))
    }
}

impl fmt::Debug for Dice {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "[{self}]")
    }
}

/// Every hand of one number of dice.
#[derive(Debug, Default)]
pub(super) struct HandSet {
    pub hands: Vec<Dice>,
    pub prior: Vec<f64>,
    rolls: i64,
    /// For each face, the hands by how many of their dice count as it.
    pub by_count: Vec<Grouping>,
    /// What may be laid open before a reroll, each with the hands that hold it.
    pub layings: Vec<(Dice, Vec<bool>)>,
}

impl HandSet {
    pub fn new(
        size: usize,
        faces: std::ops::RangeInclusive<u8>,
        wild: Option<u8>,
        reroll: bool,
    ) -> Self {
        let (lowest, kinds) = (*faces.start(), faces.len() as u8);
        let all = |size| -> Vec<Dice> {
            let dice =
                |multiset: Vec<u8>| Dice::new(multiset.into_iter().map(|kind| kind + lowest));
            multisets::all(kinds, size).into_iter().map(dice).collect()
        };
        let hands = all(size);
        let rolls = i64::from(kinds).pow(size as u32);
        let by_count = |face| Grouping::new(hands.iter().map(|hand| hand.matching(face, wild)));
        let laying = |part: Dice| (part, hands.iter().map(|hand| hand.contains(&part)).collect());
        Self {
            prior: hands.iter().map(|hand| hand.orders() as f64 / rolls as f64).collect(),
            rolls,
            by_count: (0..=*faces.end()).map(by_count).collect(),
            layings: (2..size).filter(|_| reroll).flat_map(all).map(laying).collect(),
            hands,
        }
    }

    pub fn chances(&self) -> Vec<Number> {
        self.hands.iter().map(|hand| Number::ratio(hand.orders(), self.rolls)).collect()
    }

    pub fn index_of(&self, dice: &Dice) -> Option<usize> {
        // Lexicographic order of faces is descending order of counts.
        self.hands.binary_search_by(|hand| dice.0.cmp(&hand.0)).ok()
    }
}
