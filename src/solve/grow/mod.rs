//! CFR on a part of the public tree that grows by the actions that would gain most.
//!
//! With a constant sum, NashConv is the sum of the players' best responses, less a constant. This
//! solver minimises that sum directly, as a zero-sum game. On one side are the strategies, as a
//! team. On the other is one response for each player, which plays against the others' strategies.
//! Both sides learn by squared regrets. With two players this is the pair of restricted games of a
//! double oracle (Bošanský, Kiekintveld, Lisý and Pěchouček, JAIR 2014).
//!
//! Outside the stored part a strategy takes the game's default action. So it is a strategy of the
//! whole game, and `eval::public` gives its exact NashConv.
//!
//! | Part | Files |
//! |---|---|
//! | The game as tables | `graph`, `reader`, `sums`, `payoffs`, `setting` |
//! | The arena | `tree`, `choice`; `copy` rebuilds it, `trunk` cuts it, `attach`, `import` and `export` convert it |
//! | The walk | `traverse`, `crossing`, `walk`, `line`, `showdown`; a review adds `missing` and `outside` |
//! | The growth policy | `policy`, `draft`, `support`, `openings`, `progress`, `tuning` |
//! | The loop | `engine`, `round`, `learner`, `steps` |
//! | Re-solving and locks | `resolve`, `gadget`, `locked` |

mod attach;
mod chances;
mod checks;
mod choice;
mod copy;
mod crossing;
mod draft;
mod engine;
mod export;
mod gadget;
mod graph;
mod import;
mod learner;
mod line;
mod locked;
mod missing;
mod openings;
mod outside;
mod pages;
mod payoffs;
mod policy;
mod progress;
mod reader;
mod resolve;
mod round;
mod setting;
mod showdown;
mod split;
mod steps;
mod sums;
mod support;
#[cfg(test)]
mod tests;
mod traverse;
mod tree;
mod trunk;
mod tuning;
mod walk;

pub(crate) use chances::outcome_chances;
pub(crate) use checks::Checks;
pub(crate) use engine::{GrowEngine, GrowState, require_fit};
pub(crate) use learner::Learner;
pub(crate) use payoffs::Payoffs;
pub(crate) use resolve::resolve;
pub(crate) use round::Round;
pub(crate) use setting::{Known, Setting, Source};

/// How this solver works, for the answer.
pub(crate) const VARIANT: &str = "on a tree that grows; the best profile so far";
/// The nanoseconds of work between two readings of the clock. Less keeps the time limit more
/// exactly, but uses the caches less well.
const BATCH_WORK: usize = 40_000_000;

/// How many iterations of this much work to run between two looks at the clock.
pub(crate) fn iterations_for(work: usize) -> u64 {
    (BATCH_WORK / work.max(1)).max(1) as u64
}
