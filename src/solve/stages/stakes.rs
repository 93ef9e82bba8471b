//! What the outcomes of a round pay at a score.

use serde::{Deserialize, Serialize};

use crate::game::stages::PlannedRound;

/// For each seat, what each outcome pays. Each seat's mean is 0, and all lie between -1 and 1.
#[derive(Clone, Serialize, Deserialize)]
pub struct Stakes(pub Vec<Vec<f64>>);

impl Stakes {
    /// The stakes of a round with these `values` at the next scores, and their scale. All seats
    /// have one scale, which keeps the sum constant.
    pub fn new(round: &PlannedRound, values: &[Vec<f64>]) -> (Self, f64) {
        let centred = |&player: &usize| {
            let payoffs = round.continuation_values(values, player);
            let mean = payoffs.iter().sum::<f64>() / payoffs.len() as f64;
            payoffs.iter().map(|payoff| payoff - mean).collect()
        };
        let mut stakes: Vec<Vec<f64>> = round.seats.iter().map(centred).collect();
        let scale = stakes.iter().flatten().fold(0.0, |most: f64, stake| most.max(stake.abs()));
        let size =
            round.next.iter().flat_map(|&next| &values[next]).fold(0.0, |a: f64, b| a.max(b.abs()));
        // Differences that are only rounding must not be blown up.
        let factor = if scale > 1e-12 * size { scale.recip() } else { 0.0 };
        stakes.iter_mut().flatten().for_each(|stake| *stake *= factor);
        (Self(stakes), scale)
    }

    pub fn fits(&self, round: &PlannedRound) -> bool {
        let seat_fits =
            |seat: &Vec<f64>| seat.len() == round.next.len() && seat.iter().all(|x| x.abs() < 2.0);
        self.0.len() == round.seats.len() && self.0.iter().all(seat_fits)
    }

    /// For each seat, the most by which an outcome pays otherwise under `other`.
    pub fn changes<'a>(&'a self, other: &'a Self) -> impl Iterator<Item = f64> + 'a {
        let seats = self.0.iter().zip(&other.0);
        seats.map(|(a, b)| a.iter().zip(b).fold(0.0, |most: f64, (a, b)| most.max((a - b).abs())))
    }

    pub fn distance(&self, other: &Self) -> f64 {
        self.changes(other).sum()
    }
}
