//! The re-solving gadget of Burch, Johanson and Bowling, beside the beliefs. Each of the opponent's
//! hands may take a fixed value, or come into the subgame with extra weight.

use crate::solve::simd::vector::{Block, floats, padded};

/// How much the hands that come in may weigh, against 1 for the beliefs. More keeps closer to the
/// ceilings, and wins less from an opponent who holds what is believed.
const PENALTY: f64 = 10.0;

#[derive(Clone)]
pub struct Gadget {
    beliefs: Vec<f64>,
    /// The most that each hand should win, in scaled payoffs.
    ceilings: Vec<f64>,
    /// The regrets of coming in and of staying out.
    regrets: Vec<[f64; 2]>,
}

fn share([enter, stay]: [f64; 2]) -> f64 {
    if enter > 0.0 { enter / (enter + stay) } else { 0.0 }
}

impl Gadget {
    pub fn new(beliefs: Vec<f64>, ceilings: Vec<f64>) -> Self {
        Self { regrets: vec![[0.0; 2]; beliefs.len()], beliefs, ceilings }
    }

    /// Learns from what each hand has won in an iteration.
    pub fn update(&mut self, values: &[Block]) {
        let excesses = floats(values).iter().zip(&self.ceilings).map(|(&won, c)| won as f64 - c);
        for (regrets, excess) in self.regrets.iter_mut().zip(excesses) {
            let enters = share(*regrets);
            regrets[0] = (regrets[0] + (1.0 - enters) * excess).max(0.0);
            regrets[1] = (regrets[1] - enters * excess).max(0.0);
        }
    }

    /// The weight of each hand in the next iteration.
    pub fn range(&self) -> Vec<Block> {
        let weight = PENALTY / self.beliefs.len() as f64;
        padded(self.beliefs.iter().zip(&self.regrets).map(|(p, &own)| p + weight * share(own)))
    }
}
