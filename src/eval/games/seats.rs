//! What each seat of the seven-field game does under a profile.

use crate::eval::public::visit_endings;
use crate::games::seven_fields::{SeatReport, SevenFields};
use crate::{Game, Profile, Result, simulate};

const SAMPLED_GAMES: usize = 40_000;
/// The two-sided normal quantile for 95%.
const QUANTILE: f64 = 1.96;

impl SevenFields {
    /// Each seat's chance of picking each field, how often it bids, and its value.
    ///
    /// ```
    /// use parlour::{Solver, games::SevenFields};
    ///
    /// let game = SevenFields::builder().budgets([0, 0]).build()?;
    /// let solution = Solver::new(&game).target(1e-5).solve()?;
    /// let report = game.seat_report(solution.profile())?;
    /// assert!((report.seats[0].picks[6] - 1.0 / 3.0).abs() < 1e-3);
    /// # Ok::<(), parlour::Error>(())
    /// ```
    pub fn seat_report(&self, profile: &Profile<Self>) -> Result<SeatReport> {
        let (mut seats, mut covered) = (self.idle_seats(), 0.0);
        let is_complete = visit_endings(self, profile, |ending| {
            covered += ending.probability;
            self.add_ending(&mut seats, ending.public, ending.probability, ending.hands);
        })?;
        if !is_complete {
            return self.sample_seats(profile);
        }
        Ok(SeatReport { seats, margin: (1.0 - covered).abs(), sampled_games: None })
    }

    fn sample_seats(&self, profile: &Profile<Self>) -> Result<SeatReport> {
        let (mut seats, games) = (self.idle_seats(), SAMPLED_GAMES as f64);
        for playout in simulate(self, profile, 0).take(SAMPLED_GAMES) {
            let end = playout?.actions.iter().fold(self.start(), |state, a| self.next(&state, a));
            self.add_played_game(&mut seats, &end, 1.0 / games);
        }
        // No probability has a standard deviation above one half.
        let margin = QUANTILE * 0.5 / games.sqrt();
        Ok(SeatReport { seats, margin, sampled_games: Some(SAMPLED_GAMES) })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::games::seven_fields::Payoff;

    #[test]
    fn sampled_figures_agree_with_the_walk() {
        let builder = SevenFields::builder().budgets([1, 2, 1]).fields(3).payoff(Payoff::Pot);
        let game = builder.teams([0, 1, 0]).build().unwrap();
        let profile = Profile::uniform(&game);
        let walked = game.seat_report(&profile).unwrap();
        let sampled = game.sample_seats(&profile).unwrap();
        assert!(walked.sampled_games.is_none() && walked.margin < 1e-12);
        for (a, b) in walked.seats.iter().zip(&sampled.seats) {
            let pairs = a.picks.iter().zip(&b.picks).chain([(&a.bids, &b.bids)]);
            pairs.for_each(|(a, b)| assert!((a - b).abs() < 2.0 * sampled.margin));
            assert!((a.value - b.value).abs() < 7.0 * sampled.margin);
        }
    }
}
