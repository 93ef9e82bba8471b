//! What each seat of the seven-field game does under a profile.

use std::time::Duration;

use crate::eval::public::visit_endings;
use crate::games::seven_fields::{SeatReport, SevenFields};
use crate::limits::unless_stopped;
use crate::{Budget, Game, Profile, Result, simulate};

const SAMPLED_GAMES: usize = 40_000;
/// Games are sampled for this long even if the budget has ended.
const LEAST_SAMPLING: Duration = Duration::from_millis(50);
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
        self.seat_report_within(profile, &Budget::new())
    }

    /// The same within a budget. One that ends early gives sampled figures with a wider margin.
    #[doc(hidden)]
    pub fn seat_report_within(
        &self,
        profile: &Profile<Self>,
        budget: &Budget,
    ) -> Result<SeatReport> {
        let (mut seats, mut covered) = (self.idle_seats(), 0.0);
        let walked = visit_endings(self, profile, &budget.at_most(budget.left() / 2), |ending| {
            covered += ending.probability;
            self.add_ending(&mut seats, ending.public, ending.probability, ending.hands);
        });
        if unless_stopped(walked)? != Some(true) {
            return self.sample_seats(profile, budget);
        }
        Ok(SeatReport { seats, margin: (1.0 - covered).abs(), sampled_games: None })
    }

    fn sample_seats(&self, profile: &Profile<Self>, budget: &Budget) -> Result<SeatReport> {
        let (mut seats, mut games) = (self.idle_seats(), 0);
        let least = Budget::new().time(LEAST_SAMPLING);
        for playout in simulate(self, profile, 0).take(SAMPLED_GAMES) {
            let end = playout?.actions.iter().fold(self.start(), |state, a| self.next(&state, a));
            self.add_played_game(&mut seats, &end, 1.0);
            games += 1;
            if budget.check().is_err() && least.check().is_err() {
                break;
            }
        }
        for seat in &mut seats {
            let sums = seat.picks.iter_mut().chain([&mut seat.bids, &mut seat.value]);
            sums.for_each(|sum| *sum /= games as f64);
        }
        // No probability has a standard deviation above one half.
        let margin = QUANTILE * 0.5 / (games as f64).sqrt();
        Ok(SeatReport { seats, margin, sampled_games: Some(games) })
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
        let sampled = game.sample_seats(&profile, &Budget::new()).unwrap();
        assert!(walked.sampled_games.is_none() && walked.margin < 1e-12);
        for (a, b) in walked.seats.iter().zip(&sampled.seats) {
            let pairs = a.picks.iter().zip(&b.picks).chain([(&a.bids, &b.bids)]);
            pairs.for_each(|(a, b)| assert!((a - b).abs() < 2.0 * sampled.margin));
            assert!((a.value - b.value).abs() < 7.0 * sampled.margin);
        }
    }
}
