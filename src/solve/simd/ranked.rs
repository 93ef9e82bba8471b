//! Showdowns of ranked hands from one deck, eight endings at a time.
//!
//! A showdown is a scan over the sorted hands, which does not vectorise along the hands. So the
//! lanes are endings that share a ranking.

use super::vector::{Block, Isa, LANES, ZERO};
use crate::game::Ranking;

/// A ranking of classes of hands that differ only by cards which can be swapped.
pub struct Scan {
    /// The weakest first.
    sorted: Vec<Class>,
    /// How many classes each level of strength has.
    ties: Vec<usize>,
    cards: usize,
    has_pairs: bool,
}

struct Class {
    number: u32,
    /// The classes of its cards.
    cards: [u8; 2],
    /// The share of each card in its class, and of one hand in this one.
    card_shares: [f32; 2],
    share: f32,
}

impl Scan {
    /// From the class of each hand, and of each card.
    pub fn new(ranking: &Ranking, of_hand: &[u32], of_card: &[u8]) -> Self {
        let (mut sorted, mut ties) = (Vec::new(), Vec::new());
        let (mut hands, mut cards) = (vec![0.0f32; of_hand.len()], [0.0f32; 256]);
        of_hand.iter().for_each(|&class| hands[class as usize] += 1.0);
        of_card.iter().for_each(|&class| cards[usize::from(class)] += 1.0);
        for tied in ranking.levels() {
            let before = sorted.len();
            for hand in tied {
                let number = of_hand[hand.number as usize];
                let own = hand.cards.map(|card| of_card[usize::from(card)]);
                let card_shares = own.map(|class| cards[usize::from(class)].recip());
                // The first hand of a class stands for all.
                let size = std::mem::take(&mut hands[number as usize]);
                let class = Class { number, cards: own, card_shares, share: size.recip() };
                sorted.extend((size > 0.0).then_some(class));
            }
            ties.push(sorted.len() - before);
        }
        Self { sorted, ties, cards: ranking.cards, has_pairs: ranking.has_pairs }
    }
}

/// The room that the kernel works in.
pub struct Showdowns {
    /// For each hand, a lane for each ending.
    reach: Vec<Block>,
    values: Vec<Block>,
    by_card: Box<[Block; 256]>,
    /// The address of the last ranking. The hands that it rules out have the value zero.
    last: usize,
}

impl Showdowns {
    pub fn new(blocks: usize) -> Self {
        let [reach, values] = [(); 2].map(|()| vec![ZERO; blocks * LANES]);
        Self { reach, values, by_card: Box::new([ZERO; 256]), last: 0 }
    }

    /// Replaces each of the eight `rows` of the opponent's reach by the values of the player's hands.
    /// A class has the reach of all its hands, and gets the value of one.
    /// A lane of `payoffs` has what a win, a tie and a loss pay at that ending.
    #[inline(always)]
    pub fn run<I: Isa>(&mut self, isa: I, ranking: &Scan, payoffs: [Block; 3], rows: &mut [Block]) {
        let blocks = rows.len() / LANES;
        if std::mem::replace(&mut self.last, std::ptr::from_ref(ranking).addr()) != self.last {
            self.values.fill(ZERO);
        }
        let mut rest = rows;
        let rows: [&mut [Block]; LANES] =
            std::array::from_fn(|_| super::rows::take(&mut rest, blocks));
        for (block, hands) in self.reach.as_chunks_mut().0[..blocks].iter_mut().enumerate() {
            let mut square = [ZERO; LANES];
            for lane in 0..LANES {
                square[lane] = rows[lane][block];
            }
            *hands = isa.transpose(square);
        }
        match ranking.has_pairs {
            true => self.scan::<I, true>(isa, ranking, payoffs),
            false => self.scan::<I, false>(isa, ranking, payoffs),
        }
        for (block, hands) in self.values.as_chunks().0[..blocks].iter().enumerate() {
            let square = isa.transpose(*hands);
            for lane in 0..LANES {
                rows[lane][block] = square[lane];
            }
        }
    }

    /// A hand gets the loss from all hands, the rest of a tie from those that are no stronger, and
    /// the rest of a win from the weaker ones.
    #[inline(always)]
    fn scan<I: Isa, const PAIRS: bool>(
        &mut self,
        isa: I,
        ranking: &Scan,
        [win, tie, loss]: [Block; 3],
    ) {
        let (by_card, reach) = (&mut *self.by_card, &self.reach[..]);
        let values = &mut self.values[..reach.len()];
        by_card[..ranking.cards].fill(ZERO);
        let (beating, tying, mut total) = (isa.sub(win, tie), isa.sub(tie, loss), ZERO);
        macro_rules! unblocked {
            ($hand:expr) => {{
                let rest = isa.sub(total, by_card[usize::from($hand.cards[0])]);
                if PAIRS { isa.sub(rest, by_card[usize::from($hand.cards[1])]) } else { rest }
            }};
        }
        let mut rest = &ranking.sorted[..];
        for &count in &ranking.ties {
            let tied = rest.split_off(..count).unwrap_or_default();
            for hand in tied {
                values[hand.number as usize] = isa.mul(beating, unblocked!(hand));
            }
            for hand in tied {
                let own = reach[hand.number as usize];
                total = isa.add(total, own);
                for at in 0..=usize::from(PAIRS) {
                    let sum = &mut by_card[usize::from(hand.cards[at])];
                    *sum = isa.mul_add(own, isa.splat(hand.card_shares[at]), *sum);
                }
            }
            for hand in tied {
                let value = &mut values[hand.number as usize];
                *value = isa.mul_add(tying, unblocked!(hand), *value);
            }
        }
        for hand in &ranking.sorted {
            let number = hand.number as usize;
            let value = isa.mul_add(loss, unblocked!(hand), values[number]);
            // The same hand has been taken off once for each of its cards.
            let same = isa.mul(reach[number], isa.splat(hand.share));
            values[number] = if PAIRS { isa.mul_add(tie, same, value) } else { value };
        }
    }
}
