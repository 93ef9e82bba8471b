//! `advise` and `play` with no solve first, and `arena`.

use serde_json::Value;

use crate::running::{run, succeed};

fn json(line: &str) -> Value {
    serde_json::from_str(&succeed(&tempfile::tempdir().unwrap(), &format!("{line} --json"), ""))
        .unwrap()
}

#[test]
fn advise_takes_a_game_in_place_of_a_file() {
    let perudo = "advise liars-dice --dice 5,4,5,3 --rules perudo";
    let advice = json(&format!("{perudo} --hand 1,2,4,4,6 --bids 3x2,4x4"));
    assert_eq!((&advice["player"], &advice["source"]), (&2.into(), &"player".into()));
    let values =
        advice["actions"].as_array().unwrap().iter().map(|it| it["value"].as_f64().unwrap());
    assert!(values.clone().all(|chance| (0.1..0.6).contains(&chance)), "{advice}");
    assert!(advice["nash_conv"].is_null() && advice["standing_bid"]["bid"] == "4x4");

    assert_eq!(json(&format!("{perudo} --opener 3 --hand 1,2,4"))["player"], 3);
    let palifico =
        json(&format!("{perudo} --score 2:1:3:3palifico --opener 1 --hand 1,2,4 --bids 2x4"));
    assert_eq!(palifico["actions"][1]["action"], "4x4");
}

#[test]
fn advice_speaks_of_what_was_typed() {
    let folder = tempfile::tempdir().unwrap();
    let text = succeed(&folder, "advise liars-dice --dice 2,2 --rules bluff --hand 1,2", "");
    assert!(text.contains("Bluff: ") && text.contains("estimates"), "{text}");
    let rerolled = json("advise liars-dice --dice 4,4,4 --reroll --hand 2,3 --bids open,5,5");
    assert_eq!(rerolled["view"], "2,3: open 5,5");
    assert_eq!(json("advise leduc --hand K")["actions"][0]["action"], "check");
    assert_eq!(json("advise leduc --hand K --bids raise")["actions"][1]["action"], "call");
}

#[test]
fn play_needs_no_solve_at_a_large_table() {
    let line = "play liars-dice --dice 5,5,5,5,5,5 --rules perudo --seed 1";
    let text = succeed(&tempfile::tempdir().unwrap(), line, "hint\n30x6\n");
    assert!(text.starts_with("Perudo, ") && text.contains("table player"), "{text}");
    assert!(text.contains("Value") && text.contains("Player 1: call"), "{text}");
}

#[test]
fn the_arena_seats_saved_strategies_and_bots() {
    let folder = tempfile::tempdir().unwrap();
    succeed(&folder, "solve liars-dice --dice 1,1 --save one.parlour", "");
    let line = "arena liars-dice --dice 1,1 --with one.parlour,random --games 11 --json";
    let found: Value = serde_json::from_str(&succeed(&folder, line, "")).unwrap();
    assert_eq!(
        (&found["games"], &found["results"][0]["name"]),
        (&11.into(), &"one.parlour".into())
    );
    assert!(found["results"][0]["interval"][0].as_f64().unwrap() > 0.2);
    for (line, cause) in [
        ("arena liars-dice --dice 2,1 --with one.parlour,odds", "one.parlour"),
        ("arena liars-dice --with odds", "each of the 2 players"),
        ("arena liars-dice --with odds,ods", "none of advice, lbr, random, odds"),
        ("advise liars-dice", "--hand"),
    ] {
        let run = run(&folder, line, b"");
        assert!(run.code == Some(2) && run.errors.contains(cause), "{line}: {}", run.errors);
    }
    for game in ["goofspiel --cards 3", "so-long-sucker --players 2 --chips 1"] {
        let found = json(&format!("arena {game} --with advice,random --games 4"));
        assert!(found["results"][0]["mean"].as_f64() >= found["results"][1]["mean"].as_f64());
    }
}

#[cfg(unix)]
#[test]
fn the_arena_talks_to_programs() {
    use std::os::unix::fs::PermissionsExt;

    let folder = tempfile::tempdir().unwrap();
    let script = "while read -r line; do echo \"$line\" >> asked; echo '{\"action\": 0}'; done";
    std::fs::write(folder.path().join("first"), script).unwrap();
    std::fs::set_permissions(folder.path().join("first"), PermissionsExt::from_mode(0o700))
        .unwrap();
    let text = succeed(&folder, "arena kuhn --with exec:./first,random --games 4", "");
    assert!(text.contains("exec:./first"), "{text}");
    let asked = std::fs::read_to_string(folder.path().join("asked")).unwrap();
    let first: Value = serde_json::from_str(asked.lines().next().unwrap()).unwrap();
    assert!(first["player"] == 0 && first["view"].is_string() && first["actions"][1].is_string());

    let run = run(&folder, "arena kuhn --with exec:true,random", b"");
    assert!(
        run.code == Some(2) && run.errors.contains("ended without an answer"),
        "{}",
        run.errors
    );
}
