//! Refuses a game in stages whose rounds cannot fit in memory, before any is solved.

use rustc_hash::FxHashSet;

use crate::eval::public::require_affordable;
use crate::game::stages::{Plan, PlannedRound, SCORE_BYTES, Stages};
use crate::solve::cfr::public::memory_for_trees;
use crate::{Budget, Bytes, Error, Result};

/// The kinds of round whose sizes stand for all.
const SAMPLED_KINDS: usize = 32;
/// What a kind of round takes before its tree grows: the game's tables, the first tree, and the
/// strategies kept of it. One part is fixed, and one is for each hand of each seat.
const KIND_BYTES: usize = 8_000;
const HAND_BYTES: usize = 64;

/// What is left of the budget's memory for the trees of the rounds.
pub(super) fn memory_for_rounds(
    stages: &dyn Stages,
    plan: &Plan,
    budget: &Budget,
) -> Result<Bytes> {
    let mut seen = FxHashSet::default();
    let kinds: Vec<&PlannedRound> =
        plan.forwards().map(|(_, round)| round).filter(|round| seen.insert(round.kind)).collect();
    // The first round is solved last, and tends to be the largest.
    let Some(first) = kinds.first().map(|first| first.unpaid(stages)) else {
        return Ok(budget.memory);
    };
    require_affordable(&*first, &[])?;
    let left = memory_for_trees(&*first, budget.memory)?.get();

    let mut sizes = Vec::new();
    for kind in kinds.iter().step_by(kinds.len().div_ceil(SAMPLED_KINDS)) {
        budget.check()?;
        let rules = kind.unpaid(stages);
        let hands: usize = (0..rules.players()).map(|seat| rules.hands(seat).count()).sum();
        sizes.push(KIND_BYTES + HAND_BYTES * hands);
    }
    let rounds = (sizes.iter().sum::<usize>() / sizes.len() * kinds.len()) as u64;
    let fixed = rounds + plan.scores.len() as u64 * SCORE_BYTES;
    // A small game is within what any process needs, however low the limit is.
    let fixed = fixed.saturating_sub(4 << 20);
    left.checked_sub(fixed).map(Bytes::new).ok_or_else(|| {
        let (kinds, needed) = (kinds.len(), Bytes::new(fixed + budget.memory.get() - left));
        Error::too_large(
            format!(
                "{kinds} kinds of round need about {needed}, past the memory limit of {}",
                budget.memory
            ),
            "try more memory, smaller rounds or a shorter match",
        )
    })
}
