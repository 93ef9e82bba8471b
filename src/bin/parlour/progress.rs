//! The progress bar, and Ctrl-C.

use std::time::Duration;

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use parlour::{Progress, StopHandle};

const STEPS: f64 = 1000.0;
const INTERRUPTED: i32 = 130;

/// A handle that the first Ctrl-C triggers. A second one ends the process.
pub fn stop_on_interrupt() -> StopHandle {
    let stop = StopHandle::new();
    let handle = stop.clone();
    // Without a handler Ctrl-C ends the process, which is no reason not to solve.
    let _ = ctrlc::set_handler(move || {
        if handle.is_stopped() {
            std::process::exit(INTERRUPTED);
        }
        handle.stop();
    });
    stop
}

/// A hook that shows the bounds closing on standard error, if that is a terminal. The bar measures
/// the way from the first NashConv to the target on a log scale, and goes when the hook is dropped.
pub fn bar(target: f64) -> impl FnMut(&Progress) + Send {
    let style = ProgressStyle::with_template("{elapsed:>4} {bar:20} {wide_msg}");
    let bar = ProgressBar::new(STEPS as u64)
        .with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()))
        .with_message("setting up")
        .with_finish(ProgressFinish::AndClear);
    if !bar.is_hidden() {
        bar.enable_steady_tick(Duration::from_millis(250));
    }
    let mut first = None;
    move |progress| {
        let first: f64 = *first.get_or_insert(progress.nash_conv);
        let share = (first / progress.nash_conv).ln() / (first / target.max(1e-12)).ln();
        bar.set_position((share.clamp(0.0, 1.0) * STEPS) as u64);
        let bounds = progress.bounds.map(|bounds| format!("value in {bounds}, "));
        bar.set_message(format!(
            "{}NashConv {:.2e}",
            bounds.unwrap_or_default(),
            progress.nash_conv
        ));
    }
}
