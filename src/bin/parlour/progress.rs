//! The progress bar of a solve, and the spinner of other long work.

use std::time::Duration;

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use parlour::Progress;

const STEPS: f64 = 1000.0;
const TICK: Duration = Duration::from_millis(250);

/// Runs `work` with a spinner and a `message` on standard error, if that is a terminal.
pub fn during<T>(message: &str, work: impl FnOnce() -> T) -> T {
    let _spinner = spinner(message);
    work()
}

/// The spinner goes when it is dropped.
pub fn spinner(message: &str) -> ProgressBar {
    let style = ProgressStyle::with_template("{elapsed:>4} {spinner} {wide_msg}");
    let spinner = ProgressBar::new_spinner()
        .with_style(style.unwrap_or_else(|_| ProgressStyle::default_spinner()))
        .with_message(message.to_owned())
        .with_finish(ProgressFinish::AndClear);
    if !spinner.is_hidden() {
        spinner.enable_steady_tick(TICK);
    }
    spinner
}

/// A bar that counts settled questions. It goes when it is dropped.
pub fn counter() -> ProgressBar {
    let style = ProgressStyle::with_template("{elapsed:>4} {bar:8} {pos}/{len} {wide_msg}");
    ProgressBar::new(0)
        .with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()))
        .with_finish(ProgressFinish::AndClear)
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
        bar.enable_steady_tick(TICK);
    }
    let mut first = None;
    move |progress| {
        let first: f64 = *first.get_or_insert(progress.nash_conv);
        let share = (first / progress.nash_conv).ln() / (first / target.max(1e-12)).ln();
        bar.set_position((share.clamp(0.0, 1.0) * STEPS) as u64);
        let bounds = progress.bounds.map(|bounds| format!("value in {bounds}, "));
        // The mark comes first, because a narrow terminal cuts the end off.
        let mark = if progress.confirmed { "" } else { "solver's own: " };
        let (bounds, nash_conv) = (bounds.unwrap_or_default(), progress.nash_conv);
        bar.set_message(format!("{mark}{bounds}NashConv {nash_conv:.2e}"));
    }
}
