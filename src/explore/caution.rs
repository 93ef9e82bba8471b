//! The warning for a strategy that is far from an equilibrium.

use crate::{Game, Profile, Result, simulate};

/// A strategy is far from an equilibrium if its NashConv is above this share of the payoffs' range.
const FAR: f64 = 0.02;
/// The range is that of so many games of the uniform strategy, since a large game cannot be walked.
const GAMES: usize = 200;

/// A warning to show beside a NashConv that is above 2% of the range of the game's payoffs.
pub fn caution<G: Game>(game: &G, nash_conv: Option<f64>) -> Result<Option<&'static str>> {
    let Some(nash_conv) = nash_conv else {
        return Ok(Some("This strategy may be far from an equilibrium."));
    };
    let mut ends = vec![(f64::INFINITY, f64::NEG_INFINITY); game.players()];
    for playout in simulate(game, &Profile::uniform(game), 0).take(GAMES) {
        for ((low, high), payoff) in ends.iter_mut().zip(playout?.payoffs) {
            (*low, *high) = (low.min(payoff), high.max(payoff));
        }
    }
    // Where all those games end alike, rounding alone must not count as far.
    let range =
        ends.iter().map(|(low, high)| (high - low).max(1e-9 * high.abs())).fold(0.0, f64::max);
    Ok((nash_conv > FAR * range).then_some("This strategy is far from an equilibrium."))
}
