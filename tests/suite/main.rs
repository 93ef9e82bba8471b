//! The integration tests, in one binary so that they are linked once.

mod conformance;
mod exact;
mod gambit;
mod pitfalls;
mod poker;
mod sampling;
mod saved;
#[cfg(feature = "cli")]
mod saved_command;
mod search;
mod so_long_sucker;
mod so_long_sucker_cli;
mod so_long_sucker_model;
mod so_long_sucker_search;
mod study;
mod support;
