//! What a history makes known, and the odds of a bid.

use crate::Game;
use crate::game::{Place, PublicGame};
use crate::games::liars_dice::{Action, Bid, Dice, LiarsDice};

/// The players' actions along a public path.
pub(super) fn history(game: &LiarsDice, path: &[usize]) -> Vec<Action> {
    let found = game.view_at(0, &Place::Turn { path: path.to_vec(), hand: 0 });
    found.map(|(view, _)| game.history(&view)).unwrap_or_default()
}

/// What a history has made known to all.
pub(super) struct Known {
    /// The number of each player's hidden dice.
    pub hidden: Vec<usize>,
    pub open: Vec<u8>,
    pub standing: Option<Bid>,
    pub mover: usize,
}

impl Known {
    pub fn after(game: &LiarsDice, history: &[Action]) -> Self {
        let mut known =
            Self { hidden: game.dice().to_vec(), open: Vec::new(), standing: None, mover: 0 };
        for action in history {
            match action {
                Action::Bid(bid) => {
                    (known.standing, known.mover) = (Some(*bid), (known.mover + 1) % game.players())
                }
                Action::LayOpen(dice) => {
                    known.hidden[known.mover] -= dice.len();
                    known.open.extend(dice.faces());
                }
                _ => {}
            }
        }
        known
    }

    pub fn at(game: &LiarsDice, path: &[usize]) -> Self {
        Self::after(game, &history(game, path))
    }

    /// The standing bid, with all the dice that the mover sees when holding hand number `hand`.
    pub fn bid_and_dice(&self, game: &LiarsDice, hand: usize) -> Option<(Bid, Dice)> {
        let (dice, _) = game.rolls(self.hidden[self.mover]).nth(hand)?;
        Some((self.standing?, self.seen_with(game, &dice)))
    }

    /// The label of the call for each of the mover's hands that passes a test of two counts: the
    /// dice that the standing bid still needs, and those that the others hide.
    pub fn calls_where(
        &self,
        game: &LiarsDice,
        test: impl Fn(usize, usize) -> bool,
    ) -> Vec<Option<String>> {
        let Some(bid) = self.standing else { return Vec::new() };
        let unseen = self.hidden.iter().sum::<usize>() - self.hidden[self.mover];
        let open = game.dice_showing(&self.open).map_or(0, |open| game.matching(&open, bid.face()));
        let call = |(hand, _): (Dice, f64)| {
            let missing = bid.quantity().saturating_sub(open + game.matching(&hand, bid.face()));
            test(missing.into(), unseen).then(|| Action::Call.to_string())
        };
        game.rolls(self.hidden[self.mover]).map(call).collect()
    }

    /// The open dice together with `hand`.
    pub fn seen_with(&self, game: &LiarsDice, hand: &Dice) -> Dice {
        let faces: Vec<u8> = self.open.iter().copied().chain(hand.faces()).collect();
        game.dice_showing(&faces).unwrap_or(*hand)
    }

    /// The chance of each number of `player`'s hidden dice that count as `face`.
    pub fn counts(
        &self,
        game: &LiarsDice,
        beliefs: &[&[f64]],
        player: usize,
        face: u8,
    ) -> Vec<f64> {
        let mut counts = vec![0.0; self.hidden[player] + 1];
        let belief = beliefs[player].iter();
        for ((hand, _), chance) in game.rolls(self.hidden[player]).zip(belief) {
            counts[usize::from(game.matching(&hand, face))] += chance;
        }
        counts
    }

    /// For each number, the chance that all but the mover hide at least so many of `face`.
    pub fn others_hold(&self, game: &LiarsDice, beliefs: &[&[f64]], face: u8) -> Vec<f64> {
        let mut total = vec![1.0];
        for other in (0..game.players()).filter(|&other| other != self.mover) {
            let counts = self.counts(game, beliefs, other, face);
            let mut sums = vec![0.0; total.len() + counts.len() - 1];
            for (count, chance) in counts.iter().enumerate() {
                sums[count..].iter_mut().zip(&total).for_each(|(sum, p)| *sum += chance * p);
            }
            total = sums;
        }
        (1..total.len()).rev().for_each(|count| total[count - 1] += total[count]);
        total
    }
}

/// The chance of `bid` for one who has `seen` these dice, from [`Known::others_hold`].
pub(super) fn chance_of(game: &LiarsDice, bid: Bid, seen: &Dice, others_hold: &[f64]) -> f64 {
    match bid.quantity().saturating_sub(game.matching(seen, bid.face())) {
        0 => 1.0,
        missing => others_hold.get(usize::from(missing)).map_or(0.0, |chance| chance.min(1.0)),
    }
}
