//! What a solve was asked to do.

use super::Algorithm;
use crate::limits::Limits;
use crate::{Budget, TreeKind};

const DEFAULT_TARGET: f64 = 1e-3;

#[derive(Clone, Debug, Default)]
pub(crate) struct Options {
    pub algorithm: Algorithm,
    pub tree: TreeKind,
    pub target: Option<f64>,
    pub iterations: Option<u64>,
    pub seed: u64,
    pub limits: Limits,
    /// What the set-up of an engine and its outcome must keep to. The driver sets it.
    pub budget: Budget,
}

impl Options {
    pub fn target(&self) -> f64 {
        self.target.unwrap_or(DEFAULT_TARGET)
    }
}
