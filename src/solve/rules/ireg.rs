//! IREG-PRM+ (Zhang, Anagnostides and Sandholm, arXiv 2510.04407): predictive regret matching with
//! an extragradient step, in which the norm of the regrets never falls.

use smallvec::SmallVec;

use super::{Scheme, Set, UpdateRule, Updates};

/// Its memory holds the prediction.
#[derive(Clone)]
pub(crate) struct IregPrmPlus;

/// The γ at which the positive part of `numbers` − γ has this squared norm.
fn shift(numbers: &[f64], square: f64) -> f64 {
    let mut sorted = SmallVec::<[f64; 16]>::from_slice(numbers);
    sorted.sort_unstable_by(|a, b| b.total_cmp(a));
    // Measured from the largest, the squares do not cancel.
    let (top, mut sum, mut squares, mut shift) = (sorted[0], 0.0, 0.0, f64::NEG_INFINITY);
    for (number, count) in sorted.iter().map(|number| number - top).zip(1..) {
        if number <= shift {
            break;
        }
        (sum, squares) = (sum + number, squares + number * number);
        let count = f64::from(count);
        shift = (sum - (sum * sum - count * (squares - square)).max(0.0).sqrt()) / count;
    }
    top + shift
}

/// Plays by the positive regrets, or as before if there is none.
fn match_regrets(set: &mut Set) {
    if set.regrets.iter().any(|&regret| regret > 0.0) {
        set.strategy.copy_from_slice(set.regrets);
        set.normalise();
    }
}

impl UpdateRule for IregPrmPlus {
    fn scheme(&self) -> Scheme {
        Scheme::new().updates(Updates::Simultaneous).extragradient().memory(1)
    }

    fn predict(&self, mut set: Set) -> f64 {
        let square: f64 = set.regrets.iter().map(|regret| regret * regret).sum();
        if square > 0.0 {
            set.memory.copy_from_slice(set.values);
            set.regrets.iter_mut().zip(set.values).for_each(|(regret, value)| *regret += value);
            let shift = shift(set.regrets, square);
            set.regrets.iter_mut().for_each(|regret| *regret -= shift);
            match_regrets(&mut set);
        } else {
            set.memory.fill(0.0);
        }
        set.value()
    }

    fn update(&self, mut set: Set) -> f64 {
        let value = set.value();
        let predicted: f64 = set.memory.iter().zip(&*set.strategy).map(|(m, p)| m * p).sum();
        for action in 0..set.actions() {
            let surprise = (set.values[action] - set.memory[action]) - (value - predicted);
            set.regrets[action] = (set.regrets[action] + surprise).max(0.0);
        }
        match_regrets(&mut set);
        value
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_shift_restores_the_norm() {
        let numbers = [3.0, -1.0, 2.5, 0.0, 2.5];
        for square in [1e-6, 0.3, 4.0, 90.0] {
            let shift = shift(&numbers, square);
            let found: f64 = numbers.iter().map(|x| (x - shift).max(0.0).powi(2)).sum();
            assert!((found / square - 1.0).abs() < 1e-9, "{square}: {found}");
        }
    }
}
