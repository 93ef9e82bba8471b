//! `parlour solve so-long-sucker` and `parlour info so-long-sucker`.

#![cfg(feature = "cli")]

use std::process::{Command, Output};

use serde_json::{Value, json};

const ENDGAME: &str = "R:ry,B:y,Y: ry,b Y BRY";

fn parlour(command: &str, flags: &[&str]) -> Output {
    let mut parlour = Command::new(env!("CARGO_BIN_EXE_parlour"));
    parlour.args([command, "so-long-sucker", "--json"]).args(flags).output().unwrap()
}

fn answer(command: &str, flags: &[&str]) -> Value {
    let output = parlour(command, flags);
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    serde_json::from_slice(&output.stdout).unwrap()
}

#[test]
fn solve_prints_every_answer() {
    let found = answer("solve", &["--position", ENDGAME, "--deals", "rescue", "--chances"]);
    assert_eq!(found["possible_winners"], json!(["R", "Y"]));
    assert_eq!(found["coalitions"], json!([["R", "B"], ["R", "Y"], ["B", "Y"]]));
    assert_eq!(found["kingmakers"], json!(["B"]));
    assert_eq!(found["win_chances"][1], 0.0);
    assert_eq!(found["converged"], true);
    assert!(!found["best_moves"].as_array().unwrap().is_empty());
}

#[test]
fn a_coalition_is_forced_or_not_or_open() {
    let forced = |flags: &[&str]| answer("solve", flags)["forced"].clone();
    assert_eq!(forced(&["--chips", "1", "--coalition", "B,G"]), true);
    assert_eq!(forced(&["--chips", "1", "--coalition", "R,G"]), false);
    assert_eq!(forced(&["--time", "0", "--coalition", "R,G"]), Value::Null);
}

#[test]
fn info_gives_uniform_play() {
    // Red places the only chip, and then whoever gets the move is out.
    let found = answer("info", &["--position", "R:y,B: - R", "--deals", "none"]);
    assert_eq!(found["players"], 3);
    assert_eq!(found["uniform"], json!({ "values": [0.5, 0.5, 0.0], "nash_conv": 0.5 }));
}

#[test]
fn bad_input_exits_with_2_and_the_cause() {
    for (flags, cause) in [
        (&["--position", "R:r,B:b - r"][..], "column 11"),
        (&["--position", ENDGAME, "--coalition", "G"], "Green is not in the game"),
        (&["--position", ENDGAME, "--chips", "2"], "--chips"),
        (&["--coalition", "R,X"], "'X'"),
        (&["--chips", "8"], "30 chips"),
        (&["--deals", "some"], "rescue"),
    ] {
        let output = parlour("solve", flags);
        let message = String::from_utf8_lossy(&output.stderr);
        assert_eq!((output.status.code(), message.lines().count()), (Some(2), 1), "{message}");
        assert!(message.contains(cause), "{message}");
    }
}
