//! Advice, reports and play. The pages themselves are driven in `tests/browser/`.

mod advice;
#[cfg(feature = "cli")]
mod command;
mod report;

#[track_caller]
fn assert_near(found: f64, expected: f64, tolerance: f64) {
    assert!((found - expected).abs() <= tolerance, "found {found}, expected {expected}");
}
