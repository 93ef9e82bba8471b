//! CFR on a graph of public states, in which histories with one [summary] and the same beliefs
//! share a node.
//!
//! All play is by default actions, except at the *decisions*. These are added where best responses
//! gain most, as in the double oracle on the public tree. Where CFR stalls, the hands are
//! chosen along the logit path.
//!
//! [summary]: crate::game::PublicGame::summary

mod agents;
mod engine;
mod export;
mod graph;
mod hands;
mod pass;
mod policy;
mod response;
#[cfg(test)]
mod tests;

pub(crate) use agents::{Agents, Played};
pub(crate) use engine::{MergedEngine, MergedState};
