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

fn bare(words: &[&str]) -> (Option<i32>, Value, String) {
    let output =
        Command::new(env!("CARGO_BIN_EXE_parlour")).args(words).arg("--json").output().unwrap();
    let json = serde_json::from_slice(&output.stdout).unwrap_or_default();
    (output.status.code(), json, String::from_utf8_lossy(&output.stderr).into())
}

#[test]
fn a_search_is_saved_and_resumed_with_its_question() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("run");
    let file = path.to_str().unwrap();
    let flags = ["--chips", "4", "--coalition", "Y,G", "--time", "0", "--save", file];
    assert_eq!(answer("solve", &flags)["forced"], Value::Null);
    let (_, resumed, _) = bare(&["solve", "--resume", file, "--save", file]);
    assert_eq!((&resumed["coalition"], &resumed["forced"]), (&json!(["Y", "G"]), &json!(true)));
    let (_, again, _) = bare(&["solve", "--resume", file, "--time", "0"]);
    assert_eq!(again["forced"], true);
    assert_eq!(answer("solve", &["--chips", "4", "--resume", file])["converged"], true);
    for (words, cause) in [
        (&["solve", "so-long-sucker", "--chips", "2", "--resume", file][..], "another game"),
        (
            &["solve", "so-long-sucker", "--chips", "4", "--deals", "none", "--resume", file],
            "another game",
        ),
        (&["solve", "kuhn", "--resume", file], "saved search"),
        (&["check", file], "saved search"),
    ] {
        let (code, _, message) = bare(words);
        assert!(code == Some(2) && message.contains(cause), "{words:?}: {message}");
    }
    let mut bytes = std::fs::read(&path).unwrap();
    let middle = bytes.len() / 2;
    bytes[middle] ^= 1;
    std::fs::write(&path, bytes).unwrap();
    assert!(bare(&["solve", "--resume", file]).2.contains("checksum"));
}

#[test]
fn a_proof_is_written_and_checked() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("proof.txt");
    let file = path.to_str().unwrap();
    let lost = parlour("solve", &["--chips", "2", "--coalition", "R,B", "--proof", file]);
    assert!(lost.status.code() == Some(2) && !path.exists());
    answer("solve", &["--chips", "2", "--coalition", "B,G", "--proof", file]);
    let (code, checked, _) = bare(&["check", file]);
    assert_eq!((code, &checked["forced"]), (Some(0), &json!(true)));
    let text = std::fs::read_to_string(&path).unwrap();
    std::fs::write(&path, text.replace("coalition BG", "coalition B")).unwrap();
    assert_eq!(bare(&["check", file]).0, Some(2));
}

#[test]
fn a_game_is_recorded_and_reviewed() {
    let folder = tempfile::tempdir().unwrap();
    let (path, typed) = (folder.path().join("game.txt"), folder.path().join("typed"));
    let file = path.to_str().unwrap();
    std::fs::write(&typed, "1\n".repeat(100)).unwrap();
    let played = Command::new(env!("CARGO_BIN_EXE_parlour"))
        .args(["play", "so-long-sucker", "--chips", "2", "--seed", "1", "--record", file])
        .stdin(std::fs::File::open(typed).unwrap())
        .output();
    assert!(played.unwrap().status.success());
    let (review, text) = (
        answer("review", &["--chips", "2", "--moves", file]),
        std::fs::read_to_string(&path).unwrap(),
    );
    let moves = review["moves"].as_array().unwrap();
    assert!(moves.iter().map(|judged| judged["move"].as_str().unwrap()).eq(text.lines().skip(1)));
    assert_eq!((&moves[0]["player"], &moves[0]["verdict"]), (&json!(0), &json!("best")));
    assert_eq!(review["start"]["pairs"], json!([[1, 2], [1, 3], [2, 3]]));
    assert!(review["complete"] == true && review["winner"].is_u64());
    for (words, cause) in [
        (&["review", "so-long-sucker", "--chips", "1", "--moves", file][..], "game.txt, line 1"),
        (&["play", "so-long-sucker", "--chips", "2", "--record", file], "--force"),
        (&["review", "so-long-sucker"], "--moves"),
        (&["review", "kuhn", "--moves", file], "so-long-sucker"),
        (&["play", "kuhn", "--record", file], "so-long-sucker"),
        (&["play", "so-long-sucker", "--games", "2", "--record", file], "one game"),
    ] {
        let (code, _, message) = bare(words);
        assert!(code == Some(2) && message.contains(cause), "{message}");
    }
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
        (&["--chips", "1", "--coalition", "B,G", "--proof", "no/such/folder"], "folder"),
        (&["--chips", "1", "--coalition", "B,G", "--proof", "same", "--save", "same"], "replace"),
        (&["--chips", "1", "--save", "no/such/folder"], "no/such"),
        (&["--chips", "8"], "30 chips"),
        (&["--deals", "some"], "rescue"),
    ] {
        let output = parlour("solve", flags);
        let message = String::from_utf8_lossy(&output.stderr);
        assert_eq!((output.status.code(), message.lines().count()), (Some(2), 1), "{message}");
        assert!(message.contains(cause), "{message}");
    }
}
