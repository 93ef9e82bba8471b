//! CFR for bidding games, in which the players raise a claim about all hands until one calls it.
//!
//! With a constant sum, NashConv is the sum of the players' best responses, less a constant. This
//! solver minimises that sum directly, as a zero-sum game. On one side are the strategies, as a
//! team. On the other is one response for each player, which plays against the others' strategies.
//! Both sides learn by discounted regret matching without negative regrets, in which an action is
//! played in proportion to the square of its regret.
//!
//! On the path of play, each strategy also seeks its own payoff. At an equilibrium the two aims
//! agree. Off the path, the others play against the deviator. That deters most bids, and so keeps
//! the tree small. With two players this is the usual pair of restricted games of a double oracle.

mod calls;
mod checks;
mod compile;
mod duel;
mod epochs;
mod export;
mod graph;
mod grow;
mod job;
#[cfg(test)]
mod kernel_tests;
mod kernels;
mod kinds;
mod matches;
mod method;
mod openings;
mod plain;
mod progress;
mod redeals;
mod regrets;
mod remote;
mod round;
mod schedule;
mod showdown;
mod single;
mod steps;
#[cfg(test)]
mod tests;
mod traverse;
mod tree;
mod walk;

pub(crate) use compile::compile;
pub(crate) use job::work_on_round;
pub(crate) use kinds::Kinds;
pub(crate) use matches::MatchEngine;
pub(crate) use plain::Plain;
pub(crate) use redeals::Redeals;
pub(crate) use schedule::Schedule;
pub(crate) use single::BiddingEngine;

use crate::solve::tuning::bidding::BATCH_WORK;

pub(crate) type PlainState = single::BiddingState<epochs::Learner>;
pub(crate) type RedealsState = single::BiddingState<redeals::Learner>;

/// How this solver differs from DCFR, for the answer.
const VARIANT: &str = "tuned, with squared regrets, on a tree that grows; the best profile so far";

/// How many iterations of this much work to run between two looks at the clock.
fn iterations_for(work: usize) -> u64 {
    (BATCH_WORK / work.max(1)).max(1) as u64
}
