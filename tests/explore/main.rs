//! Advice, reports and play, and what the command does to files. The pages themselves are driven in `tests/browser/`.

mod advice;
#[cfg(feature = "cli")]
mod command;
#[cfg(feature = "cli")]
mod edited_files;
#[cfg(feature = "cli")]
mod nothing_lost;
mod own_game;
mod report;
#[cfg(feature = "cli")]
mod running;
mod safety;
#[cfg(feature = "cli")]
mod serve;

#[track_caller]
fn assert_near(found: f64, expected: f64, tolerance: f64) {
    assert!((found - expected).abs() <= tolerance, "found {found}, expected {expected}");
}
