//! Hold'em endgames, against the figures of postflop-solver at its commit 9d1509f.

use parlour::games::Holdem;
use parlour::{Bytes, Error, Profile, Solver, TreeKind, check, evaluate};

use crate::support::assert_close;

fn small(board: &str) -> Holdem {
    let ranges = [Some("AA,KQs,76s:0.5"), Some("AKs,JJ")];
    Holdem::builder().board(board).stack(400).bets([0.5]).ranges(ranges).build().unwrap()
}

#[test]
fn a_turn_that_does_not_fit_is_refused_with_its_size() {
    let game = Holdem::builder().board("4s8hTc9h").stack(2250).build().unwrap();
    for (memory, size) in [("8M", "nodes that can be held in 8"), ("100M", "past the memory limit")]
    {
        let error =
            Solver::new(&game).memory(memory.parse::<Bytes>().unwrap()).iterations(1).solve();
        let error = error.unwrap_err();
        assert!(
            matches!(error, Error::TooLarge { .. }) && error.to_string().contains(size),
            "{error}"
        );
    }
}

#[test]
fn uniform_play_has_the_reference_nash_conv() {
    let turn = Holdem::builder().board("4s8hTc9h").stack(2250);
    for (builder, nash_conv) in [(Holdem::builder(), 5868.448), (turn, 1049.352)] {
        let game = builder.build().unwrap();
        let found = evaluate(&game, &Profile::uniform(&game)).unwrap();
        assert_close(&[found.nash_conv()], &[nash_conv], 2e-3);
    }
}

#[test]
fn the_default_river_has_the_reference_value() {
    let game = Holdem::builder().build().unwrap();
    let bounds = Solver::new(&game).target(0.5).solve().unwrap().bounds().unwrap();
    assert!(bounds.width() <= 0.5 && bounds.low() - 0.5 < -15.34 && -15.34 < bounds.high() + 0.5);
}

#[test]
fn the_public_tree_agrees_with_the_flat_one() {
    for board in ["4s8hTc9h2s", "4s8hTc9h"] {
        let game = small(board);
        assert!(check(&game).unwrap().is_complete);
        let [flat, public] = [TreeKind::Flat, TreeKind::Public].map(|tree| {
            Solver::new(&game).tree(tree).target(0.1).solve().unwrap().bounds().unwrap()
        });
        assert!(flat.low() <= public.high() && public.low() <= flat.high(), "{flat} {public}");
    }
}

#[test]
fn bad_options_are_named() {
    let all = [
        ("board", Holdem::builder().board("4s8hTc")),
        ("board", Holdem::builder().board("4s4s8hTc9h")),
        ("pot", Holdem::builder().pot(0)),
        ("bets", Holdem::builder().bets([f64::NAN])),
        ("range0", Holdem::builder().ranges([Some("AX"), None])),
    ];
    for (name, builder) in all {
        let error = builder.build().unwrap_err();
        assert!(matches!(error, Error::InvalidOption { option, .. } if option == name), "{error}");
    }
}
