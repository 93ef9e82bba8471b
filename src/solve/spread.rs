//! The equilibria that several seeds lead to.

use std::fmt;

use super::{Solution, Summary};
use crate::Game;

/// The results of one game from several seeds. [`Solver::solve_seeds`](super::Solver::solve_seeds)
/// makes it.
pub struct Spread<G: Game> {
    runs: Vec<(u64, Summary)>,
    best: Solution<G>,
}

impl<G: Game> Spread<G> {
    pub(super) fn new(seed: u64, solution: Solution<G>) -> Self {
        Self { runs: vec![(seed, solution.summary.clone())], best: solution }
    }

    pub(super) fn add(&mut self, seed: u64, solution: Solution<G>) {
        let distance = |summary: &Summary| {
            // An estimate errs low, so any exact figure ranks before it.
            (summary.estimate.as_ref().map(|estimate| estimate.nash_conv), summary.nash_conv)
        };
        self.runs.push((seed, solution.summary.clone()));
        if distance(&solution.summary) < distance(&self.best.summary) {
            self.best = solution;
        }
    }

    /// Each seed that was run, with its figures.
    pub fn runs(&self) -> &[(u64, Summary)] {
        &self.runs
    }

    /// Each player's least and greatest value in those runs. Other equilibria may lie outside.
    pub fn ranges(&self) -> Vec<[f64; 2]> {
        let range = |player: usize| {
            let values = self.runs.iter().map(|(_, summary)| summary.values[player]);
            values.fold([f64::INFINITY, f64::NEG_INFINITY], |[a, b], x| [a.min(x), b.max(x)])
        };
        (0..self.best.values().len()).map(range).collect()
    }

    /// The greatest NashConv of the runs, in payoff units, unless one has only an estimate.
    pub fn worst_nash_conv(&self) -> Option<f64> {
        self.runs.iter().try_fold(0.0, |worst: f64, (_, run)| Some(worst.max(run.nash_conv?)))
    }

    /// The solution with the least NashConv.
    pub fn best(&self) -> &Solution<G> {
        &self.best
    }
}

impl<G: Game> fmt::Debug for Spread<G> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Spread").field("runs", &self.runs).finish_non_exhaustive()
    }
}
