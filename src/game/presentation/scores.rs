//! What advice and reports need to know of a game in stages.

use super::HandPresenter;
use crate::Result;

/// Earns a [game in stages](crate::game::StagedGame) advice at every score, with the values of the
/// whole game, and a report of the values by score.
pub trait ScorePresenter: Sync {
    /// The one of the `possible` scores that a person means by `text`.
    fn read_score(&self, text: &str, possible: &[u64]) -> Result<u64>;

    /// The scores that `text` may mean, whether or not play can lead to them. They are the `possible`
    /// ones of [`read_score`](Self::read_score) where a game has too many to list.
    fn scores_like(&self, _text: &str) -> Vec<u64> {
        Vec::new()
    }

    /// What a score counts, in the plural, such as `dice`.
    fn counted(&self) -> &str;

    /// Each player's count at `score`.
    fn counts(&self, score: u64) -> Vec<usize>;

    /// The presenter of the round at `score`, whose players are that round's seats.
    fn round_presenter(&self, score: u64) -> Option<Box<dyn HandPresenter + '_>>;

    /// Whether the round's [blunder](HandPresenter::blunder) is bad for `player` in the whole game
    /// too. `value` gives the player's value at each next score.
    fn minds_losing(&self, _score: u64, _player: usize, _value: &dyn Fn(u64) -> f64) -> bool {
        true
    }
}
