//! Assertions that several test modules share.

use parlour::{Bounds, Evaluator, Game, Profile, TreeKind};

#[track_caller]
pub fn assert_close(found: &[f64], expected: &[f64], tolerance: f64) {
    assert_eq!(found.len(), expected.len());
    let close = found.iter().zip(expected).all(|(a, b)| (a - b).abs() <= tolerance);
    assert!(close, "found {found:?}, expected {expected:?}");
}

/// Checks the fingerprint of the rules: the first players' values and the NashConv of uniform play.
#[track_caller]
pub fn assert_uniform<G: Game>(game: &G, values: &[f64], nash_conv: f64) {
    for tree in [TreeKind::Flat, TreeKind::Auto] {
        let found = Evaluator::new(game).tree(tree).evaluate(&Profile::uniform(game)).unwrap();
        assert_close(&found.values()[..values.len()], values, 1e-8);
        assert_close(&[found.nash_conv()], &[nash_conv], 1e-8);
    }
}

/// The interval is at most `width` wide and holds `value`, which is known to nine decimals.
#[track_caller]
pub fn assert_bounds(bounds: Bounds, value: f64, width: f64) {
    assert!(
        bounds.low() - 1e-9 <= value && value <= bounds.high() + 1e-9,
        "{value} not in {bounds}"
    );
    assert!(bounds.width() <= width + 1e-12, "{bounds} is wider than {width}");
}
