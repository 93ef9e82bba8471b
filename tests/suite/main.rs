//! The integration tests, in one binary so that they are linked once.

mod exact;
mod gambit;
mod poker;
mod sampling;
mod support;
