//! What the table believes about each hand. No action can empty a belief.

use std::sync::Arc;

use super::ranges::{Numbers, prior};
use crate::game::Grouping;
use crate::game::public::{Cursor, Rules, Step};

/// The share of moves that are put down to simple play. More is safer against strangers, and less
/// reads a good player more sharply.
const DOUBT: f32 = 0.06;
/// A simple player is so many times likelier to make a claim for each step by which their group of
/// hands supports it.
const CREDULITY: f32 = 1.9;
/// More steps than this say no more.
const MOST_STEPS: i32 = 6;

/// The reading that takes a seat to play as the table player does, but for some doubt.
pub(super) const INFORMED: usize = 0;
/// The reading that takes every claim at face value.
pub(super) const CREDULOUS: usize = 1;
/// The reading by which actions say no more than that they were legal.
pub(super) const PRIOR: usize = 2;
pub(super) const READINGS: usize = 3;

/// A number for each reading. A fourth fills the vector register.
pub(super) type Readings = [f32; 4];

/// What is believed about one seat.
pub(super) struct Belief {
    /// The chance of each hand.
    pub hands: Vec<Readings>,
    /// The chance that at least one of the seat's moves was simple play.
    pub surprise: f32,
    /// The logarithm of how much likelier its claims are from a simple player.
    pub evidence: f32,
    pub turns: u32,
}

/// A belief for each seat. It depends on the public actions alone.
#[derive(Clone)]
pub(super) struct Beliefs(pub Vec<Arc<Belief>>);

impl Belief {
    pub fn new(range: &[f64]) -> Self {
        Self {
            hands: range.iter().map(|&p| [p as f32; 4]).collect(),
            surprise: 0.0,
            evidence: 0.0,
            turns: 0,
        }
    }
}

impl Beliefs {
    pub fn prior(rules: &dyn Rules) -> Self {
        Self((0..rules.players()).map(|seat| Arc::new(Belief::new(&prior(rules, seat)))).collect())
    }

    /// The beliefs once `seat` has chosen a hand by `mix`.
    pub fn after_choice(mut self, seat: usize, mix: &[f64]) -> Self {
        let mut belief = Belief::new(&vec![1.0 / mix.len() as f64; mix.len()]);
        for (hand, &chance) in belief.hands.iter_mut().zip(mix) {
            hand[INFORMED] = (1.0 - DOUBT) * chance as f32 + DOUBT * hand[PRIOR];
        }
        self.0[seat] = Arc::new(belief);
        self
    }

    /// The evidence that the seats other than `seat` are simple players, without the strongest piece.
    /// One seat can act like a simple player to mislead, but it cannot make the others do so.
    pub fn corroboration(&self, seat: usize) -> f32 {
        let others = self.0.iter().enumerate().filter(|&(other, _)| other != seat);
        let evidence = others.map(|(_, belief)| belief.evidence);
        evidence.clone().sum::<f32>() - evidence.fold(0.0, f32::max)
    }

    /// Each seat's range by one reading.
    pub fn ranges(&self, reading: usize) -> Vec<Numbers> {
        let range = |belief: &Arc<Belief>| belief.hands.iter().map(|h| h[reading].into()).collect();
        self.0.iter().map(range).collect()
    }

    /// The beliefs after `action`, which the table player takes with each hand's `likelihood`.
    /// `claim` groups the mover's hands by how well they support it, if it is a claim.
    pub fn after(
        &self,
        cursor: &dyn Cursor,
        (mover, action): (usize, Step),
        likelihood: impl Fn(usize) -> f32,
        claim: Option<&Grouping>,
    ) -> Self {
        let (old, mut beliefs) = (&self.0[mover], self.clone());
        let legal = cursor.legal_hands(action);
        let steps: [f32; MOST_STEPS as usize + 1] =
            std::array::from_fn(|step| CREDULITY.powi(step as i32));
        let support = |hand: usize| match claim {
            _ if legal.is_some_and(|legal| !legal[hand]) => 0.0,
            Some(claim) => steps[usize::from(claim.of_hand()[hand]).min(MOST_STEPS as usize)],
            None => 1.0,
        };
        let hands = || old.hands.iter().enumerate();
        let mean: f32 = hands().map(|(hand, p)| p[PRIOR] * support(hand)).sum();
        // A simple player picks among the first few actions.
        let simple = DOUBT / (mean.max(f32::MIN_POSITIVE) * f32::from(cursor.actions().min(12)));
        let (mut totals, mut by_simple, mut by_player) = ([0.0; 4], 0.0, 0.0);
        let weigh = |(hand, p): (usize, &Readings)| {
            let (support, mut weights) = (support(hand), [0.0; 4]);
            by_player += p[INFORMED] * likelihood(hand);
            by_simple += p[INFORMED] * simple * support;
            weights[INFORMED] = p[INFORMED] * ((1.0 - DOUBT) * likelihood(hand) + simple * support);
            weights[CREDULOUS] = p[CREDULOUS] * support;
            weights[PRIOR] = if support > 0.0 { p[PRIOR] } else { 0.0 };
            totals = std::array::from_fn(|reading| totals[reading] + weights[reading]);
            weights
        };
        let mut hands: Vec<Readings> = hands().map(weigh).collect();
        let scales = totals.map(|total| total.max(f32::MIN_POSITIVE).recip());
        for hand in &mut hands {
            // However long the history, a hand that is possible keeps some weight.
            let least = 1e-9 * hand[PRIOR] * scales[PRIOR];
            *hand = std::array::from_fn(|reading| (hand[reading] * scales[reading]).max(least));
        }
        beliefs.0[mover] = Arc::new(Belief {
            hands: cursor.redeal(action).map_or(hands, |fresh| Belief::new(fresh).hands),
            surprise: 1.0 - (1.0 - old.surprise) * (1.0 - by_simple * scales[INFORMED]),
            evidence: old.evidence + claim.map_or(0.0, |_| evidence(action, by_player)),
            turns: old.turns + 1,
        });
        beliefs
    }
}

/// What a claim says for a simple player, who mostly makes one of the lowest, against the table
/// player, who makes it with this `frequency`.
fn evidence(action: Step, frequency: f32) -> f32 {
    let simple = 0.16 / (1.0 + (f32::from(action) / 6.0).powi(3));
    ((simple + 0.01) / (frequency + 0.01)).ln()
}
