//! Showdowns of ranked hands from one deck, in time that is linear in the hands.

use smallvec::{SmallVec, smallvec};

use crate::{Error, Result};

/// The hands of two players on one board, sorted by strength. Both have the same list of hands.
///
/// Make one for each board when the game is built, and call it from
/// [`PublicGame::showdown`](super::PublicGame::showdown). Hands that share a card never meet.
///
/// ```
/// use parlour::game::Ranking;
///
/// // Three hands of one card each. The last one beats the others, which tie.
/// let ranking = Ranking::new([Some(([0], 1)), Some(([1], 1)), Some(([2], 7))])?;
/// let mut values = [0.0; 3];
/// ranking.showdown(&[0.5, 0.25, 0.25], [2.0, 0.0, -2.0], &mut values);
/// assert_eq!(values, [-0.5, -0.5, 1.5]);
/// # Ok::<(), parlour::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Ranking {
    /// The hands that can occur, the weakest first.
    pub(crate) sorted: Vec<Hand>,
    /// How many hands each level of strength has.
    ties: Vec<u32>,
    /// All hands, those that the board rules out too.
    pub(crate) hands: usize,
    /// One more than the highest card.
    pub(crate) cards: usize,
    pub(crate) has_pairs: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Hand {
    pub number: u32,
    /// A hand of one card has it twice.
    pub cards: [u8; 2],
}

impl Ranking {
    /// From each hand's one or two cards and its strength, or `None` for a hand that the board rules
    /// out. A greater strength wins. No two hands may have the same cards.
    pub fn new<const CARDS: usize, Strength: Ord>(
        hands: impl IntoIterator<Item = Option<([u8; CARDS], Strength)>>,
    ) -> Result<Self> {
        const { assert!(CARDS == 1 || CARDS == 2, "a hand has one card or two") };
        let mut count = 0;
        let possible = (0..)
            .zip(hands)
            .inspect(|_| count += 1)
            .filter_map(|(number, hand)| Some((number, hand?)));
        let mut hands: Vec<(u32, _)> = possible.collect();
        hands.sort_by(|(_, a), (_, b)| a.1.cmp(&b.1));
        let (mut sorted, mut seen) = (Vec::new(), rustc_hash::FxHashSet::default());
        let mut ties = Vec::new();
        for tied in hands.chunk_by(|(_, a), (_, b)| a.1 == b.1) {
            ties.push(tied.len() as u32);
            for &(number, (cards, _)) in tied {
                let cards = [cards[0].min(cards[CARDS - 1]), cards[0].max(cards[CARDS - 1])];
                if !seen.insert(cards) || (CARDS == 2 && cards[0] == cards[1]) {
                    let reason = format!("hand {number} has a card twice, or the cards of another");
                    return Err(Error::option("hands", reason));
                }
                sorted.push(Hand { number, cards });
            }
        }
        let cards = sorted.iter().map(|hand| usize::from(hand.cards[1]) + 1).max().unwrap_or(0);
        Ok(Self { sorted, ties, hands: count, cards, has_pairs: CARDS == 2 })
    }

    /// Writes what each hand gets against the other player's `reach`, if a win, a tie and a loss
    /// pay as given. A fold pays all three alike.
    pub fn showdown(&self, reach: &[f64], [win, tie, loss]: [f64; 3], values: &mut [f64]) {
        values.fill(0.0);
        if !self.has_pairs {
            return self.showdown_of_single_cards(reach, [win, tie, loss], values);
        }
        // For each card, what a hand of the present level gets from the hands that hold it.
        let (mut by_card, mut total): (SmallVec<[f64; 64]>, _) = (smallvec![0.0; self.cards], 0.0);
        let add = |hands: &[Hand], payoff: f64, by_card: &mut [f64], total: &mut f64| {
            for hand in hands {
                let amount = payoff * reach[hand.number as usize];
                hand.cards.iter().for_each(|&card| by_card[usize::from(card)] += amount);
                *total += amount;
            }
        };
        add(&self.sorted, loss, &mut by_card, &mut total);
        for tied in self.levels() {
            add(tied, tie - loss, &mut by_card, &mut total);
            for &Hand { number, cards } in tied {
                // The same hand has been taken off once for each of its cards.
                let blocked = by_card[usize::from(cards[0])] + by_card[usize::from(cards[1])];
                values[number as usize] = total - blocked + tie * reach[number as usize];
            }
            add(tied, win - tie, &mut by_card, &mut total);
        }
    }

    /// The hands of each strength, the weakest first.
    #[inline(always)]
    pub(crate) fn levels(&self) -> impl Iterator<Item = &[Hand]> {
        self.ties.iter().scan(&self.sorted[..], |rest, &count| rest.split_off(..count as usize))
    }

    /// A card blocks only itself.
    fn showdown_of_single_cards(
        &self,
        reach: &[f64],
        [win, tie, loss]: [f64; 3],
        values: &mut [f64],
    ) {
        let mass =
            |hands: &[Hand]| hands.iter().map(|hand| reach[hand.number as usize]).sum::<f64>();
        let (all, mut weaker) = (mass(&self.sorted), 0.0);
        for tied in self.levels() {
            let equal = mass(tied);
            let value = win * weaker + tie * equal + loss * (all - weaker - equal);
            for number in tied.iter().map(|hand| hand.number as usize) {
                values[number] = value - tie * reach[number];
            }
            weaker += equal;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn assert_matches_the_double_loop<const CARDS: usize>(hands: Vec<Option<([u8; CARDS], u8)>>) {
        let reach: Vec<f64> = (0..hands.len()).map(|hand| (hand * 7 % 5) as f64 / 3.0).collect();
        let (payoffs, mut values) = ([3.0, 0.5, -2.0], vec![9.0; hands.len()]);
        Ranking::new(hands.clone()).unwrap().showdown(&reach, payoffs, &mut values);
        for (own, value) in hands.iter().zip(values) {
            let against = |(other, reach): (&Option<([u8; CARDS], u8)>, &f64)| {
                let (own, other) = own.zip(*other)?;
                let payoff = payoffs[(1 - own.1.cmp(&other.1) as i32) as usize];
                own.0.iter().all(|card| !other.0.contains(card)).then_some(reach * payoff)
            };
            let plain: f64 = hands.iter().zip(&reach).filter_map(against).sum();
            assert!((plain - value).abs() < 1e-12, "{own:?}: {plain} {value}");
        }
    }

    #[test]
    fn the_linear_showdown_matches_the_double_loop() {
        assert_matches_the_double_loop(
            (0..9).map(|a| (a != 4).then_some(([a], a * 5 % 4))).collect(),
        );
        let pairs =
            (0..9).flat_map(|a| (0..a).map(move |b| (b != 2).then_some(([a, b], a * b % 6))));
        assert_matches_the_double_loop(pairs.collect());
        assert!(Ranking::new([Some(([1, 2], 0)), Some(([2, 1], 1))]).is_err());
    }
}
