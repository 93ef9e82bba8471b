//! Classes of hands that the game does not tell apart, so that each is solved once.
//!
//! Two cards are interchangeable if swapping them maps the priors and the whole tree to themselves,
//! as with two nines of which neither can make a flush. The swap may reorder chance's actions.

use std::hash::BuildHasher;
use std::num::Wrapping;

use indexmap::{IndexMap, IndexSet};
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::tree::{Ending, Kind, Node, address, children, rankings};
use crate::game::Ranking;

/// A partition of the hands, which follows from one of the cards.
#[derive(Clone, PartialEq)]
pub struct Classes {
    pub of_hand: Vec<u32>,
    /// The hands in each class.
    pub sizes: Vec<u32>,
    /// For each card, the lowest that it can be swapped with.
    pub of_card: Vec<u8>,
}

impl Classes {
    /// Each hand alone.
    pub fn singles(hands: usize) -> Self {
        let (of_hand, of_card) = ((0..hands as u32).collect(), (0..=u8::MAX).collect());
        Self { of_hand, sizes: vec![1; hands], of_card }
    }
}

/// The hands' cards, on which all rankings of a tree agree.
pub struct Deck {
    /// `None` for a hand that no ranking has.
    cards: Vec<Option<[u8; 2]>>,
    numbers: FxHashMap<[u8; 2], u32>,
    count: usize,
}

/// A hash that can be summed, since each of its bits depends on all of the input.
fn scattered(value: impl std::hash::Hash) -> Wrapping<u64> {
    let hash = FxBuildHasher.hash_one(value);
    let hash = (hash ^ hash >> 32).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    Wrapping(hash ^ hash >> 29)
}

/// A hash of each hand's strength, after each hand has taken the place of its `image`.
fn signature(ranking: &Ranking, image: &[u32]) -> Wrapping<u64> {
    let levels = ranking.levels().enumerate();
    let hands = levels.flat_map(|(level, tied)| tied.iter().map(move |hand| (level, hand.number)));
    hands.map(|(level, number)| scattered((level, image[number as usize]))).sum()
}

impl Deck {
    /// `None` unless all endings are ranked, with the same cards for each hand.
    pub fn new(endings: &[Ending]) -> Option<Self> {
        let all = distinct(endings)?;
        let first = all.first()?.1;
        let mut cards = vec![None; first.hands];
        for hand in all.values().flat_map(|ranking| &ranking.sorted) {
            (*cards[hand.number as usize].get_or_insert(hand.cards) == hand.cards).then_some(())?;
        }
        let known = (0..).zip(&cards).filter_map(|(number, cards)| Some(((*cards)?, number)));
        let numbers: FxHashMap<_, _> = known.collect();
        let count = all.values().map(|ranking| ranking.cards).max()?;
        (numbers.len() == cards.iter().flatten().count()).then_some(Self { cards, numbers, count })
    }

    /// The hand that each becomes when two cards are swapped, if all of those exist.
    fn image(&self, [first, second]: [u8; 2]) -> Option<Vec<u32>> {
        let swapped = |card| match card {
            _ if card == first => second,
            _ if card == second => first,
            _ => card,
        };
        let of_hand = |(number, cards): (u32, &Option<[u8; 2]>)| match cards {
            Some(cards) => {
                let [a, b] = cards.map(swapped);
                self.numbers.get(&[a.min(b), a.max(b)]).copied()
            }
            None => Some(number),
        };
        (0..).zip(&self.cards).map(of_hand).collect()
    }

    /// The classes in which cards of one `kind` go together wherever the swap is `allowed`.
    fn classes(&self, kind: &[u64], allowed: impl Fn(&[u32]) -> bool) -> Classes {
        let mut of_card: Vec<u8> = (0..=u8::MAX).collect();
        for card in 0..self.count {
            let mut lower = (0..card).filter(|&low| usize::from(of_card[low]) == low);
            let is_alike = |&low: &usize| {
                kind[low] == kind[card]
                    && self.image([low as u8, card as u8]).is_some_and(|image| allowed(&image))
            };
            of_card[card] = lower.find(is_alike).unwrap_or(card) as u8;
        }
        let (mut known, mut sizes) = (IndexSet::new(), Vec::new());
        let of_hand = self.cards.iter().enumerate().map(|(hand, cards)| {
            let key = cards.ok_or(hand).map(|cards| {
                let [a, b] = cards.map(|card| of_card[usize::from(card)]);
                [a.min(b), a.max(b)]
            });
            let class = known.insert_full(key).0;
            sizes.resize(known.len(), 0);
            sizes[class] += 1;
            class as u32
        });
        Classes { of_hand: of_hand.collect(), sizes, of_card }
    }

    /// The classes at the root of a tree.
    pub fn at_root(&self, nodes: &[Node], endings: &[Ending], priors: [&[f64]; 2]) -> Classes {
        let all = distinct(endings).unwrap_or_default();
        let mut kind = vec![0u64; self.count];
        for (level, tied) in all.values().flat_map(|ranking| ranking.levels().enumerate()) {
            for card in tied.iter().flat_map(|hand| hand.cards).map(usize::from) {
                kind[card] = kind[card].wrapping_add(scattered(level).0);
            }
        }
        // Between two deals of public cards, play has symmetries that neither end of the tree has.
        let deals_twice = (0..nodes.len()).any(|index| {
            let is_mixed = |child| {
                let mut below = rankings(nodes, endings, child);
                below.next().is_some_and(|first| below.any(|other| other != first))
            };
            let is_deal = matches!(nodes[index].kind, Kind::Chance);
            is_deal && children(nodes, index).count() > 1 && children(nodes, index).any(is_mixed)
        });
        let tree_after = |image: &[u32]| {
            let signatures = all.iter().map(|(&at, ranking)| (at, signature(ranking, image)));
            let signatures: IndexMap<_, _> = signatures.collect();
            let each: Vec<_> = signatures.values().copied().filter(|_| deals_twice).collect();
            (tree_hash(nodes, endings, &signatures, 0), each)
        };
        let unswapped = tree_after(&Classes::singles(self.cards.len()).of_hand);
        self.classes(&kind, |image| {
            let keeps = |prior: &&[f64]| {
                prior.iter().zip(image).all(|(&own, &other)| own == prior[other as usize])
            };
            priors.iter().all(keeps) && tree_after(image) == unswapped
        })
    }

    /// The classes of a subtree with one `ranking`: those of the root, split as it demands.
    pub fn below(&self, root: &Classes, ranking: &Ranking) -> Classes {
        let kind: Vec<u64> = root.of_card.iter().map(|&lowest| lowest.into()).collect();
        let unswapped = signature(ranking, &Classes::singles(self.cards.len()).of_hand);
        self.classes(&kind, |image| signature(ranking, image) == unswapped)
    }
}

/// The rankings by their addresses, if every ending has one.
pub fn distinct<'g>(endings: &[Ending<'g>]) -> Option<IndexMap<usize, &'g Ranking>> {
    endings.iter().map(|ending| ending.ranking().map(|own| (address(Some(own)), own))).collect()
}

fn tree_hash(
    nodes: &[Node],
    endings: &[Ending],
    signatures: &IndexMap<usize, Wrapping<u64>>,
    index: usize,
) -> Wrapping<u64> {
    let below = children(nodes, index).map(|child| tree_hash(nodes, endings, signatures, child));
    match nodes[index].kind {
        Kind::Decision { mover, .. } => {
            below.fold(scattered(mover), |all, one| scattered((all, one)))
        }
        Kind::Ending(ending) => match &endings[ending as usize] {
            Ending::Ranked(ranking, payoffs) => {
                let bits = payoffs.map(|paid| paid.map(f64::to_bits));
                scattered((signatures[&address(Some(ranking))], bits))
            }
            Ending::Other(path, _) => scattered(path),
        },
        _ => below.map(scattered).sum(),
    }
}
