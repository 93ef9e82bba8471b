//! Cards, and the strength of the best five of seven.

use std::fmt;

use crate::{Error, Result};

const RANKS: &str = "23456789TJQKA";
const SUITS: &str = "cdhs";
const SUIT_SIGNS: [char; 4] = ['♣', '♦', '♥', '♠'];

/// One of the 52 cards. It prints as `Th`.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Card(pub(super) u8);

/// A player's two cards, the higher first. It prints as `AsTh`.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Hole(pub(super) [Card; 2]);

impl Card {
    pub(super) fn all() -> impl Iterator<Item = Self> + Clone {
        (0..52).map(Self)
    }

    /// From 0 for a two to 12 for an ace.
    pub(crate) fn rank(self) -> u8 {
        self.0 / 4
    }

    pub(crate) fn suit(self) -> u8 {
        self.0 % 4
    }

    /// The cards in text such as `4s8hTc`, `4S 8H 10C` or `4♠, 8♥`. `option` names it in an error.
    pub(crate) fn list(option: &'static str, text: &str) -> Result<Vec<Self>> {
        let plain = text.replace("10", "T");
        let signs: Vec<char> =
            plain.chars().filter(|c| c.is_alphanumeric() || SUIT_SIGNS.contains(c)).collect();
        let card = |pair: &[char]| {
            let sign = SUIT_SIGNS.iter().position(|sign| Some(sign) == pair.get(1));
            let suit = sign.or_else(|| SUITS.find(pair.get(1)?.to_ascii_lowercase()))?;
            Some(Self(4 * rank_of(pair[0])? + suit as u8))
        };
        let mut cards = Vec::new();
        for pair in signs.chunks(2) {
            let reason = match card(pair) {
                Some(card) if cards.contains(&card) => format!("{card} comes twice in {text:?}"),
                None => {
                    format!("{:?} in {text:?} is not a card such as Th", String::from_iter(pair))
                }
                Some(card) => {
                    cards.push(card);
                    continue;
                }
            };
            return Err(Error::option(option, reason));
        }
        Ok(cards)
    }
}

pub(super) fn rank_of(sign: char) -> Option<u8> {
    RANKS.find(sign.to_ascii_uppercase()).map(|rank| rank as u8)
}

impl Hole {
    pub(crate) fn new(first: Card, second: Card) -> Self {
        Self([first.max(second), first.min(second)])
    }

    pub(super) fn all() -> impl Iterator<Item = Self> {
        Card::all().flat_map(|high| (0..high.0).map(move |low| Self([high, Card(low)])))
    }

    /// The two cards, the higher first.
    pub fn cards(self) -> [Card; 2] {
        self.0
    }

    pub(super) fn avoids(self, cards: &[Card]) -> bool {
        self.0.iter().all(|card| !cards.contains(card))
    }
}

/// A greater strength wins. Its first number is the category, from a high card to a straight flush.
pub(super) fn strength(cards: impl Iterator<Item = Card>) -> (u8, u16, u16) {
    // Sets of ranks, one bit each: by suit, and those held at least once, twice and so on.
    let (mut suits, mut held) = ([0u16; 4], [0u16; 4]);
    for card in cards {
        let bit = 1 << card.rank();
        suits[usize::from(card.suit())] |= bit;
        held.iter_mut()
            .find(|ranks| **ranks & bit == 0)
            .into_iter()
            .for_each(|ranks| *ranks |= bit);
    }
    let highest = |mut ranks: u16, count: u32| {
        while ranks.count_ones() > count {
            ranks &= ranks - 1;
        }
        ranks
    };
    // The ace also counts below the two.
    let straight = |ranks: u16| {
        highest((0..5).fold(!0, |all, shift| all & (ranks << 1 | ranks >> 12) >> shift), 1)
    };
    let ([all, pairs, threes, four], flush) =
        (held, suits.into_iter().find(|ranks| ranks.count_ones() >= 5));
    let (three, two_pairs) = (highest(threes, 1), highest(pairs, 2));
    match flush {
        Some(flush) if straight(flush) != 0 => (8, straight(flush), 0),
        _ if four != 0 => (7, four, highest(all & !four, 1)),
        _ if three != 0 && pairs != three => (6, three, highest(pairs & !three, 1)),
        Some(flush) => (5, highest(flush, 5), 0),
        _ if straight(all) != 0 => (4, straight(all), 0),
        _ if three != 0 => (3, three, highest(all & !three, 2)),
        _ => {
            let count = two_pairs.count_ones();
            (count as u8, two_pairs, highest(all & !two_pairs, 5 - 2 * count))
        }
    }
}

impl fmt::Display for Card {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [rank, suit] = [self.rank(), self.suit()].map(usize::from);
        write!(f, "{}{}", &RANKS[rank..=rank], &SUITS[suit..=suit])
    }
}

impl fmt::Debug for Card {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl fmt::Display for Hole {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", self.0[0], self.0[1])
    }
}

impl fmt::Debug for Hole {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn hands_rank_as_in_the_rules_of_poker() {
        let ascending = [
            "Ac Qd 9h 7s 5c 3d 2h",
            "Ac Qd 9h 7s 6c 3d 2h",
            "2c 2d Ah Ks 9c 7d 4h",
            "Kc Kd Qh Qs 2c 2d 3h",
            "Kc Kd Qh Qs 4c 4d 3h",
            "Kc Kd Qh Qs 2c 2d 5h",
            "2c 2d 2h As Kc 7d 4h",
            "Ac 2d 3h 4s 5c Kd Kh",
            "Ac 2d 3h 4s 5c 6d Kh",
            "Ac Kd Qh Js Tc Td Th",
            "7c 5c 4c 3c 2c 6d Ah",
            "2c 2d 2h 3s 3c Ad Kh",
            "3h 3s 3c 2c 2d 2h Kh",
            "2c 2d 2h 2s 3c 3d 3h",
            "Ac 2c 3c 4c 5c Kc Kh",
            "As Ks Qs Js Ts 2c 2d",
        ];
        let strengths = ascending.map(|text| strength(Card::list("", text).unwrap().into_iter()));
        assert!(strengths.is_sorted_by(|low, high| low < high), "{strengths:?}");
        let of = |text| strength(Card::list("", text).unwrap().into_iter());
        assert_eq!(of("Ac Ad Kh Qs Jc 3d 2h"), of("Ah As Kd Qc Jd 9d 8h"));
    }
}
