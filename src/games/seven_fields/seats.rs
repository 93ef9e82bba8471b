//! What each seat does under a profile, and what it gets.

use serde::Serialize;

use super::{Payoff, SevenFields, State, Table};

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
    pub(crate) fn idle_seats(&self) -> Vec<Seat> {
        vec![Seat { picks: vec![0.0; self.fields()], bids: 0.0, value: 0.0 }; self.seats()]
    }

    /// Counts an ending of the public tree. `hands` are each player's weights of their hands there.
    pub(crate) fn add_ending(
        &self,
        seats: &mut [Seat],
        public: &Table,
        probability: f64,
        hands: &[&[f64]],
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

    /// Counts a game that ends in the state `end`.
    pub(crate) fn add_played_game(&self, seats: &mut [Seat], end: &State, probability: f64) {
        self.add_game(seats, end.table(), self.holders_card(end), probability);
    }
}
