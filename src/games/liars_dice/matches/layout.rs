//! A kind of round in a match: the dice of each seat from the opener on, and how a call can turn out.

use std::sync::{Arc, OnceLock, PoisonError};

use super::{Match, MatchKind};
use crate::games::LiarsDice;
use crate::games::liars_dice::options::MAX_PLAYERS;
use crate::games::liars_dice::payoffs::Call;

/// A small number for each player or seat.
pub(super) type Counts = [u8; MAX_PLAYERS];

/// The bit of a kind that marks a palifico round.
pub(super) const PALIFICO: u64 = 1 << 56;
/// Marks a kind of round in which calza may be called.
pub(super) const CALZA: u64 = 1 << 57;

/// How a round ended, in terms of its seats.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Verdict {
    pub winner: usize,
    /// The next round's, if still in.
    pub opener: usize,
    /// The dice that each gives up, or the mugs that each drinks.
    pub losses: Counts,
    /// Whether the winner gets a die back.
    pub regains: bool,
}

#[derive(Debug)]
pub(super) struct Layout {
    /// Each seat's dice as one byte, and [`PALIFICO`].
    pub kind: u64,
    pub dice: Vec<usize>,
    /// Each different one is an outcome of the round.
    pub verdicts: Vec<Verdict>,
    rule: MatchKind,
    /// Listing the scores needs many layouts and none of their rounds.
    round: OnceLock<LiarsDice>,
}

impl Layout {
    fn new(kind: u64, rule: MatchKind) -> Self {
        let dice: Vec<usize> =
            kind.to_le_bytes().into_iter().take_while(|&dice| dice > 0).map(usize::from).collect();
        let (seats, total) = (dice.len(), dice.iter().sum::<usize>() as i32);
        let mut layout = Self { kind, dice, verdicts: Vec::new(), rule, round: OnceLock::new() };
        let calls = Call::all(seats, kind & CALZA != 0);
        for (call, surplus) in calls.flat_map(|call| (-total..total).map(move |x| (call, x))) {
            let verdict = layout.verdict(call, surplus);
            if !layout.verdicts.contains(&verdict) {
                layout.verdicts.push(verdict);
            }
        }
        layout
    }

    /// The result of a call, if the count is `surplus` above the bid.
    pub fn verdict(&self, call: Call, surplus: i32) -> Verdict {
        let (winner, loser) = call.result(self.dice.len(), surplus);
        let is_for_dice = matches!(self.rule, MatchKind::Dice | MatchKind::Bluff);
        if call.is_calza && surplus == 0 && is_for_dice {
            return Verdict { winner, opener: winner, losses: Counts::default(), regains: true };
        }
        let loss = |seat: usize| match (self.rule, self.dice.get(seat)) {
            (MatchKind::Bluff, Some(_)) if surplus == 0 => u8::from(seat != call.bidder),
            (MatchKind::Bluff, Some(&dice)) if seat == loser => {
                surplus.unsigned_abs().min(dice as u32) as u8
            }
            _ => u8::from(seat == loser),
        };
        let opener = if self.rule == MatchKind::Bluff { winner } else { loser };
        Verdict { winner, opener, losses: std::array::from_fn(loss), regains: false }
    }

    /// The number of that result among the [`verdicts`](Self::verdicts).
    pub fn outcome(&self, call: Call, surplus: i32) -> usize {
        let verdict = self.verdict(call, surplus);
        self.verdicts.iter().position(|known| *known == verdict).unwrap_or(0)
    }

    /// The round, for a stake of 1.
    pub fn round(&self, game: &Match) -> &LiarsDice {
        let [is_palifico, calza] = [PALIFICO, CALZA].map(|mark| self.kind & mark != 0);
        self.round.get_or_init(|| game.first_round().with_dice(&self.dice, is_palifico, calza))
    }
}

impl Match {
    pub(super) fn layout(&self, kind: u64) -> Arc<Layout> {
        let mut layouts = self.shared.layouts.lock().unwrap_or_else(PoisonError::into_inner);
        layouts.entry(kind).or_insert_with(|| Arc::new(Layout::new(kind, self.kind()))).clone()
    }
}
