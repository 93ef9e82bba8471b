//! Holds the rows of a node to its lock, for the strategy and for the response alike.

use super::tree::Edge;
use crate::solve::simd::rows::{LEAST_REGRET, REGRET_UNIT, TINY};
use crate::solve::simd::vector::{Block, floats_mut};
use crate::strategy::Lock;

/// The rows of one kind of play at a node with a lock.
#[derive(Clone, Copy)]
pub struct Locked<'a> {
    pub lock: &'a Lock,
    pub edges: &'a [Edge],
    pub play: usize,
}

impl Locked<'_> {
    /// Calls `change` with each locked hand's numbers in `rows`, and the probability of each.
    fn each(self, rows: &mut [Block], mut change: impl FnMut(&mut [(&mut f32, f32)])) {
        let edges = self.edges.iter().filter(|edge| edge.has_row[self.play]);
        let rows = floats_mut(rows);
        let Some(stride) = rows.len().checked_div(edges.clone().count()) else { return };
        for (&hand, mix) in &self.lock.hands {
            let shares = edges.clone().map(|edge| mix[usize::from(edge.action)] as f32);
            change(&mut rows[hand..].iter_mut().step_by(stride).zip(shares).collect::<Vec<_>>());
        }
    }

    /// Makes every action worth what the lock's mix is, so that no other mix gains.
    #[cold]
    pub fn level(self, values: &mut [Block]) {
        self.each(values, |all| {
            let mean = all.iter().map(|(value, share)| **value * share).sum();
            all.iter_mut().for_each(|(value, _)| **value = mean);
        });
    }

    #[cold]
    pub fn set_regrets(self, regrets: &mut [Block]) {
        self.each(regrets, |all| {
            all.iter_mut().for_each(|(regret, share)| **regret = REGRET_UNIT * share.sqrt());
            *all[0].0 = all[0].0.max(LEAST_REGRET);
        });
    }

    /// A hand keeps its weight in all, or gets a little if it has not come here.
    pub fn set_averages(self, averages: &mut [Block]) {
        self.each(averages, |all| {
            let total = all.iter().map(|(sum, _)| **sum).sum::<f32>().max(1e10 * TINY);
            all.iter_mut().for_each(|(sum, share)| **sum = total * *share);
        });
    }
}
