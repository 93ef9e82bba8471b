//! The warning for a strategy that is far from an equilibrium.

use std::time::{Duration, Instant};

use crate::{Game, Profile, Result, simulate};

/// A strategy is far from an equilibrium if its NashConv is above this share of the payoffs' range.
const FAR: f64 = 0.02;
/// The range is that of so many games of the uniform strategy, since a large game cannot be walked.
const GAMES: usize = 200;
/// Where a roll has very many outcomes, the games of this long must do.
const PATIENCE: Duration = Duration::from_millis(200);

/// A warning to show beside a NashConv that is above 2% of the range of the game's payoffs.
#[doc(hidden)]
pub fn caution<G: Game>(game: &G, nash_conv: Option<f64>) -> Result<Option<&'static str>> {
    let Some(nash_conv) = nash_conv else {
        return Ok(Some("This strategy may be far from an equilibrium."));
    };
    Ok((nash_conv > FAR * payoff_range(game)?)
        .then_some("This strategy is far from an equilibrium."))
}

/// The range of a player's payoffs, as far as seeded random play shows it.
pub(super) fn payoff_range<G: Game>(game: &G) -> Result<f64> {
    let (mut payoffs, started) = (Vec::new(), Instant::now());
    for playout in simulate(game, &Profile::uniform(game), 0).take(GAMES) {
        payoffs.push(playout?.payoffs);
        if started.elapsed() > PATIENCE && widest_range(&payoffs) > 1e-6 {
            break;
        }
    }
    Ok(widest_range(&payoffs))
}

/// The widest range of one player's payoffs over some games.
fn widest_range(games: &[Vec<f64>]) -> f64 {
    let range = |player: usize| {
        let payoffs = games.iter().map(|payoffs| payoffs[player]);
        let (low, high) =
            (payoffs.clone().fold(f64::MAX, f64::min), payoffs.fold(f64::MIN, f64::max));
        // Where all the games end alike, rounding alone must not count as far.
        (high - low).max(1e-9 * high.abs())
    };
    (0..games[0].len()).map(range).fold(0.0, f64::max)
}
