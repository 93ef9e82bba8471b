//! The integration tests, in one binary so that they are linked once.

mod bots;
mod capabilities;
mod claims;
mod conformance;
mod exact;
mod five_dice;
mod gambit;
#[cfg(feature = "cli")]
mod games_command;
mod holdem;
mod jobs;
mod liars_dice;
mod limits;
mod matches;
mod pitfalls;
mod poker;
mod public_tree;
mod real_tables;
mod sampling;
mod saved;
#[cfg(feature = "cli")]
mod saved_command;
mod search;
mod seven_fields;
#[cfg(feature = "cli")]
mod shipped;
mod so_long_sucker;
mod so_long_sucker_cli;
mod so_long_sucker_model;
mod so_long_sucker_proof;
mod so_long_sucker_review;
mod so_long_sucker_search;
mod so_long_sucker_teams;
mod stages;
mod study;
mod support;
mod warm_start;
