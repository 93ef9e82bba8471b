//! The research flags of the command.

#[path = "../small_games/running.rs"]
#[allow(dead_code, reason = "the other tests use the rest")]
mod running;

use running::Folder;

#[test]
fn a_trace_has_the_raw_figures_at_each_iteration() {
    let folder = Folder::new();
    let found = folder.json(
        "solve leduc --algorithm dcfr --alpha 1.5 --beta 0 --gamma 2 --trace 10,1,30 --target 9",
    );
    assert_eq!((&found["iterations"], &found["trace"][1]["iteration"]), (&30.into(), &10.into()));
    assert!((found["trace"][2]["average"].as_f64().unwrap() - 0.1275568483).abs() < 1e-9);
    assert!(found["trace"][0]["last"].is_f64() && found["trace"][0]["seconds"].is_f64());
    for flags in [
        "goofspiel",
        "kuhn --algorithm mccfr",
        "kuhn --algorithm outcome-sampling",
        "matrix.csv --algorithm mmd",
    ] {
        assert_eq!(
            folder.json(&format!("solve {flags} --trace 0,2e3"))["trace"][1]["iteration"],
            2000
        );
    }
    assert!(folder.text("solve kuhn --trace 5").contains("Variant"));
}

#[test]
fn a_trace_goes_on_from_a_saved_run_with_its_parameters() {
    let folder = Folder::new();
    let rule = "goofspiel --open --algorithm pdcfr+ --alpha 1 --updates simultaneous";
    folder.text(&format!("solve {rule} --iterations 5 --save run"));
    let figure = |flags: &str| {
        folder.json(&format!("solve {flags} --trace 9"))["trace"][0]["average"].clone()
    };
    assert_eq!(figure("--resume run"), figure(rule));
    folder.refuses("solve --resume run --trace 2", "at iteration 5");
}

#[test]
fn parameters_that_would_do_nothing_are_refused() {
    let folder = Folder::new();
    for (flags, cause) in [
        ("kuhn --alpha 2", "auto takes none"),
        ("kuhn --algorithm cfr+ --beta 1", "cfr+ takes none"),
        ("kuhn --algorithm dcfr --gamma -1", "from 0 to 30"),
        ("kuhn --algorithm dcfr --alpha nan", "not a number"),
        ("kuhn --algorithm exact --trace 3", "no iterates"),
        ("kuhn --algorithm custom", "from Rust"),
        ("kuhn --all --trace 3", "no --trace"),
        ("kuhn --trace 1.5", "whole number"),
        ("liars-dice --algorithm dcfr --trace 3", "too large"),
        ("goofspiel --cards 14", "from 2 to 13"),
        ("leduc --players 7", "from 2 to 6"),
    ] {
        folder.refuses(&format!("solve {flags}"), cause);
    }
}
