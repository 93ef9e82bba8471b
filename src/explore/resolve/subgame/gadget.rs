//! Holds each of the opponent's hands to its aim.

/// How much the hands that exceed their aims may weigh, against 1 for the beliefs.
const PENALTY: f64 = 10.0;

/// The re-solving gadget of Burch, Johanson and Bowling, beside the beliefs: each of the opponent's
/// hands may take its aim, or come into the subgame with extra weight.
pub(super) struct Gadget {
    aims: Vec<f64>,
    /// The regrets of coming in and of staying out.
    regrets: Vec<[f64; 2]>,
}

impl Gadget {
    pub fn new(aims: Vec<f64>) -> Self {
        Self { regrets: vec![[0.0; 2]; aims.len()], aims }
    }

    /// The opponent's range for the next iteration, after one in which the hands won `values`.
    pub fn range(&mut self, beliefs: &[f64], values: &[f64]) -> Vec<f64> {
        let share =
            |[enter, stay]: [f64; 2]| if enter > 0.0 { enter / (enter + stay) } else { 0.0 };
        let weight = PENALTY / beliefs.len() as f64;
        let of_hand = |(hand, regrets): (usize, &mut [f64; 2])| {
            let (excess, enters) = (values[hand] - self.aims[hand], share(*regrets));
            regrets[0] = (regrets[0] + (1.0 - enters) * excess).max(0.0);
            regrets[1] = (regrets[1] - enters * excess).max(0.0);
            beliefs[hand] + weight * share(*regrets)
        };
        self.regrets.iter_mut().enumerate().map(of_hand).collect()
    }
}
