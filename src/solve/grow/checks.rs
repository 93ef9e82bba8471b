//! The exact evaluations of a run. They cost many iterations, so there are few of them.

use std::cell::{Cell, RefCell};
use std::time::{Duration, Instant};

use crate::limits::unless_stopped;
use crate::{Evaluation, Result};

/// Strategies are evaluated each time that they have grown by this factor. Less loses less when a
/// stop leaves no time for a last evaluation, but costs more.
const GROWTH_BETWEEN_CHECKS: f64 = 3.0;
/// Smaller trees, in nanoseconds an iteration, can always be evaluated after a stop.
const LEAST_CHECKED_WORK: usize = 5_000_000;
/// About what an evaluation costs, until one has been timed.
const ITERATIONS_A_CHECK: u64 = 40;

/// Keeps the best strategies that `eval` has seen, in case a stop leaves no time for another check.
pub struct Checks<S> {
    best: RefCell<Option<(S, Evaluation)>>,
    /// The time of the last check, and the size of what it checked.
    last: Cell<Option<(Duration, usize)>>,
}

impl<S> Default for Checks<S> {
    fn default() -> Self {
        Self { best: RefCell::new(None), last: Cell::new(None) }
    }
}

impl<S: Clone> Checks<S> {
    /// What `evaluate` gives for `strategies`, unless they are the same as the best known ones.
    pub fn run(
        &self,
        strategies: S,
        is_same: impl Fn(&S) -> bool,
        size: usize,
        evaluate: impl FnOnce() -> Result<Evaluation>,
    ) -> Result<Evaluation> {
        let mut best = self.best.borrow_mut();
        if let Some((_, evaluation)) = best.as_ref().filter(|(known, _)| is_same(known)) {
            return Ok(evaluation.clone());
        }
        let started = Instant::now();
        let evaluation = evaluate()?;
        self.last.set(Some((started.elapsed(), size)));
        if best.as_ref().is_none_or(|(_, known)| evaluation.nash_conv() <= known.nash_conv()) {
            *best = Some((strategies, evaluation.clone()));
        }
        Ok(evaluation)
    }

    /// The best strategies after one `last` check, which may have run out of time.
    pub fn best(&self, last: Result<Evaluation>) -> Result<Option<(S, Evaluation)>> {
        unless_stopped(last)?;
        Ok(self.best.borrow().clone())
    }

    /// Whether the strategies have grown so much that a stop would lose too much without a check.
    pub fn is_due(&self, size: usize) -> bool {
        let checked = self.last.get().map_or(0, |(_, size)| size);
        size as f64 > GROWTH_BETWEEN_CHECKS * checked.max(LEAST_CHECKED_WORK) as f64
    }

    pub fn expected_time(&self, size: usize) -> Duration {
        match self.last.get() {
            Some((time, checked)) => time.mul_f64(1.2 * size as f64 / checked.max(1) as f64),
            None => Duration::from_nanos(size as u64 * ITERATIONS_A_CHECK),
        }
    }
}
