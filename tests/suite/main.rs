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
mod study;
mod support;
