//! What each seat does under a profile, and what it gets.

use serde::Serialize;

use super::{Payoff, SevenFields, Table};
use crate::eval::public::{Ending, visit_endings};
use crate::{Game, Profile, Result, simulate};

const SAMPLED_GAMES: usize = 40_000;
/// The two-sided normal quantile for 95%.
const QUANTILE: f64 = 1.96;

/// What one seat of [`SevenFields`] does and gets.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Seat {
    /// For each field from 1, the probability that it is the seat's card, before any step. In a
    /// team, a seat's card is the one that it turns over.
    pub picks: Vec<f64>,
    /// The probability that it bids at least once.
    pub bids: f64,
    /// Its expected payoff. A team's value is the sum of its seats'.
    pub value: f64,
}

/// The figures of all the seats, with their accuracy.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct SeatReport {
    /// In the order of the seats.
    pub seats: Vec<Seat>,
    /// How far a probability may be off. A value may be off by that share of the largest pot.
    pub margin: f64,
    /// If the lines of play were too many to follow, the number of games sampled instead. The
    /// figures are then estimates, and the margin holds with 95% confidence.
    pub sampled_games: Option<usize>,
}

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
            self.add_ending(&mut seats, &ending);
        })?;
        if !is_complete {
            return self.sample_seats(profile);
        }
        Ok(SeatReport { seats, margin: (1.0 - covered).abs(), sampled_games: None })
    }

    fn idle_seats(&self) -> Vec<Seat> {
        vec![Seat { picks: vec![0.0; self.fields()], bids: 0.0, value: 0.0 }; self.seats()]
    }

    fn add_ending(
        &self,
        seats: &mut [Seat],
        &Ending { public, probability, hands }: &Ending<Table>,
    ) {
        let Some(team) = public.holder().map(|holder| self.team_of[holder]) else {
            return self.add_game(seats, public, 1, probability);
        };
        let total: f64 = hands[team].iter().sum();
        for (&card, &weight) in self.last_card(public, team).of_hand.iter().zip(hands[team]) {
            if weight > 0.0 {
                self.add_game(seats, public, card, probability * weight / total);
            }
        }
    }

    /// Counts a game that ends at `table`, with any holder of the bid on `card` before the step.
    fn add_game(&self, seats: &mut [Seat], table: &Table, card: u8, probability: f64) {
        let field = card.saturating_add_signed(table.step.unwrap_or(0));
        let winners = table.winners(self.options.adjacency, field);
        let share = f64::from(self.pot_and_cost(table, 0).0) / f64::from(winners.count_ones());
        for (index, seat) in seats.iter_mut().enumerate() {
            let paid = if self.options.payoff == Payoff::Pot { 1 + table.bid(index) } else { 0 };
            seat.picks[usize::from(table.shown(index).unwrap_or(card)) - 1] += probability;
            seat.bids += probability * f64::from(table.bid(index) > 0);
            seat.value += probability * (share * f64::from(winners >> index & 1) - paid as f64);
        }
    }

    fn sample_seats(&self, profile: &Profile<Self>) -> Result<SeatReport> {
        let (mut seats, games) = (self.idle_seats(), SAMPLED_GAMES as f64);
        for playout in simulate(self, profile, 0).take(SAMPLED_GAMES) {
            let end = playout?.actions.iter().fold(self.start(), |state, a| self.next(&state, a));
            self.add_game(&mut seats, end.table(), self.holders_card(&end), 1.0 / games);
        }
        // No probability has a standard deviation above one half.
        let margin = QUANTILE * 0.5 / games.sqrt();
        Ok(SeatReport { seats, margin, sampled_games: Some(SAMPLED_GAMES) })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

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
