//! What advice needs to know of a game with hidden hands and public actions.

use serde::Serialize;

use super::Chart;

/// Earns a game with a [public form](crate::game::PublicGame) the value of each action in advice,
/// and sensible advice off the equilibrium path. Every method has a default.
///
/// A `path` lists the public actions so far, and a `hand` is a number, as in the public form.
/// `beliefs[player][hand]` is the probability of that hand, given the player's own actions.
pub trait HandPresenter: Sync {
    /// What the others do if they take the game's default actions, as the end of a sentence.
    fn default_play(&self) -> &str {
        "the others take the game's default actions"
    }

    /// For hands dealt from one deck: what [`showdown`](crate::game::PublicGame::showdown) would
    /// give `player`'s `hand` after `path` if every payoff were 1. For independent hands it is 1.
    fn deal_weight(
        &self,
        _path: &[usize],
        _player: usize,
        _hand: usize,
        _beliefs: &[&[f64]],
    ) -> f64 {
        1.0
    }

    /// The label of an action that is sure to lose for the mover with `hand`. It is never advised.
    fn blunder(&self, _path: &[usize], _hand: usize) -> Option<String> {
        None
    }

    /// The [`blunder`](Self::blunder) of each of the mover's `hands`. A game may find them faster
    /// together.
    fn blunders(&self, path: &[usize], hands: usize) -> Vec<Option<String>> {
        (0..hands).map(|hand| self.blunder(path, hand)).collect()
    }

    /// For each of the mover's `hands`, the label of an action that is sure to win all that can be
    /// won. It is always advised. The list may be empty.
    fn sure_wins(&self, _path: &[usize], _hands: usize) -> Vec<Option<String>> {
        Vec::new()
    }

    /// The bid that the mover could call, with its chance of being true.
    fn standing_bid(
        &self,
        _path: &[usize],
        _hand: usize,
        _beliefs: &[&[f64]],
    ) -> Option<StandingBid> {
        None
    }

    /// `Some(self)` in a game that implements [`Chart`]. Without it a report lists information sets.
    fn chart(&self) -> Option<&dyn Chart> {
        None
    }

    /// The chart of the live page. There, hands may also come from one deck, and chance may act.
    fn live_chart(&self) -> Option<&dyn Chart> {
        self.chart()
    }

    /// The label of chance's public `action` after `path`, such as a board card, as it is typed in a
    /// history. The live page offers only the actions that have one.
    fn chance_label(&self, _path: &[usize], _action: usize) -> Option<String> {
        None
    }
}

/// The last bid, and how likely it is to be true.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct StandingBid {
    /// The bid, such as `3x6`.
    pub bid: String,
    /// Its chance, given the player's dice and what the bidding says about the others'.
    pub chance_true: f64,
    /// Its chance, given only the dice that the player sees.
    pub chance_by_dice: f64,
}

impl StandingBid {
    /// A bid with its two chances.
    pub fn new(bid: impl Into<String>, chance_true: f64, chance_by_dice: f64) -> Self {
        Self { bid: bid.into(), chance_true, chance_by_dice }
    }
}
