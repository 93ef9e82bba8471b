//! The stored part of the public tree, and one CFR pass over it.

pub(crate) mod build;
pub(crate) mod choice;
pub(crate) mod node;
pub(crate) mod persist;
pub(crate) mod showdown;
pub(crate) mod terminals;
pub(crate) mod traverse;
