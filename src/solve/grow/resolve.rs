//! Solves the game from one turn on, for advice where a stored strategy has no answer.
//!
//! It is limited by counts and not by a clock, so the result can be repeated.

use std::sync::atomic::Ordering::Relaxed;

use super::export::export;
use super::gadget::Gadget;
use super::learner::Learner;
use super::payoffs::Payoffs;
use super::setting::Known;
use super::tuning;
use crate::game::public::{Rules, Step};
use crate::solve::engine::Iterate;
use crate::strategy::PublicStrategy;
use crate::{Budget, Result};

/// About the nanoseconds that it takes to read a byte of the graph.
const READING_WORK: usize = 10;

/// The strategy of `seat` from its turn after `path` on, against these `ranges`, and about the
/// nanoseconds that it took. In a duel, `ceilings` has the most that each of the opponent's hands
/// should win.
pub(crate) fn resolve(
    rules: &dyn Rules,
    (path, seat): (&[Step], usize),
    ranges: &[Vec<f64>],
    ceilings: Option<Vec<f64>>,
) -> Result<(PublicStrategy, usize)> {
    let (known, payoffs) = (Known::after(rules, path, ranges), Payoffs::of_game(rules));
    let (setting, mut learner) = (known.setting(&payoffs, Some(&rules)), Learner::new(0, false));
    learner.plant(setting, 0);
    if let Some(ceilings) = ceilings.filter(|_| setting.is_duel()) {
        let scaled = ceilings.iter().map(|most| (most - payoffs.offset) / payoffs.scale).collect();
        learner.trees[1 - seat].gadget = Some(Gadget::new(ranges[1 - seat].clone(), scaled));
    }
    let (mut walked, mut epochs_left) = (0, tuning::RESOLVE_EPOCHS);
    loop {
        walked += learner.work() * learner.epoch_length() as usize;
        learner.iterate(setting, u64::MAX);
        let review = learner.review(setting, &Budget::new())?;
        let work = walked + READING_WORK * known.graph.bytes.load(Relaxed);
        if work > tuning::RESOLVE_WORK {
            epochs_left = epochs_left.min(tuning::SETTLING_EPOCHS);
        }
        epochs_left -= 1;
        if epochs_left == 0 {
            return Ok((export(setting, learner.tree_of(seat), seat, Iterate::Average), work));
        }
        let room = if epochs_left < tuning::SETTLING_EPOCHS { 0.0 } else { 0.5 };
        learner.grow(setting, review, room);
    }
}
