//! Notices when growth has stopped lowering the NashConv of a round.

use serde::{Deserialize, Serialize};

use super::tuning;

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Progress {
    /// The NashConv at the last marked fall.
    level: Option<f64>,
    /// The iteration from which the next one is awaited.
    since: u64,
}

impl Progress {
    pub fn note(&mut self, nash_conv: f64, iterations: u64) {
        if self.level.is_none_or(|level| nash_conv < tuning::PROGRESS * level) {
            (self.level, self.since) = (Some(nash_conv), iterations);
        }
    }

    pub fn wait_from(&mut self, iterations: u64) {
        self.since = self.since.max(iterations);
    }

    /// Whether the run has stalled, although its trees are solved down to their `floor`. That is
    /// judged sooner if the missing raises `promise` little. The wait then begins anew.
    pub fn take_stall(&mut self, iterations: u64, floor: f64, promise: f64) -> bool {
        let is_promising = promise >= tuning::PROMISING_SHARE * floor;
        let wait = tuning::STALL_WAIT.powi(1 + i32::from(is_promising));
        // In the first few epochs a pause is normal. Under a low floor, more iterations are the cure.
        let has_stalled = iterations as f64 > 4.0 * tuning::LEAST_EPOCH
            && iterations as f64 > wait * self.since as f64
            && self.level.is_some_and(|level| tuning::PROGRESS * floor > tuning::DUE * level);
        if has_stalled {
            self.since = (iterations as f64 / tuning::PROGRESS) as u64;
        }
        has_stalled
    }
}
