//! Published rules, rules of one's own, runs that the caller steps, and the studies of a strategy.

#[cfg(feature = "cli")]
mod command;
mod curves;
mod games;
mod large;
mod own_rule;
mod studies;
mod subgames;
