//! Matches, banknotes and the seven-field game through the command.

use std::path::Path;

use serde_json::Value;

use crate::saved_command::parlour;
use crate::support::assert_close;

fn text(arguments: &str) -> String {
    let output = parlour(arguments, Path::new("."));
    assert!(output.status.success(), "{arguments}: {}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

fn json(arguments: &str) -> Value {
    serde_json::from_str(&text(&format!("{arguments} --json"))).unwrap()
}

#[track_caller]
fn assert_refused(command: &str, cases: &[(&str, &str)]) {
    for (flags, cause) in cases {
        let output = parlour(&format!("{command} {flags}"), Path::new("."));
        let message = String::from_utf8(output.stderr).unwrap();
        assert_eq!((output.status.code(), output.stdout.len()), (Some(2), 0), "{flags}");
        assert!(message.contains(cause) && message.lines().count() == 1, "{flags}: {message}");
    }
}

#[test]
fn bad_flags_get_one_line_and_exit_code_2() {
    let cases = [
        ("--dice 0,5", "player 0 has 0 dice"),
        ("--dice 200,200", "player 0 has 200 dice"),
        ("--dice=", "whole number"),
        ("--faces 1", "not from 2 to 10"),
        ("--target -1", "invalid target"),
        ("--target NaN", "invalid target"),
        ("--raise sideways", "not one of quantity, max, face, perudo, bluff"),
        ("--memory lots", "not a size"),
        ("--threads 0", "invalid threads"),
    ];
    assert_refused("solve liars-dice", &cases);
}

#[test]
fn options_of_liars_dice_that_make_no_sense_are_refused_with_the_reason() {
    let cases = [
        ("--mugs 5", "--mugs needs --match tavern"),
        ("--thirst 2", "--thirst needs --match tavern"),
        ("--limits 2,2", "--limits needs --match last-standing"),
        ("--match dice --mugs 5", "only the match tavern"),
        ("--match tavern --limits 2,2", "only the match last-standing"),
        ("--match darts", "not one of dice, bluff, tavern, last-standing"),
        ("--match dice --stake 1", "invalid stake: a match has payoffs of its own"),
        ("--match bluff --dice 1,1,1 --cut 0", "invalid cut"),
        ("--match tavern --everyone-loses", "invalid everyone-loses"),
        ("--match tavern --dice 1,1,1 --mugs 12", "divide evenly among 3 players"),
        ("--match tavern --mugs 0", "not from 1 to 200"),
        ("--match tavern --mugs -3", "whole number"),
        ("--match tavern --thirst NaN", "invalid thirst"),
        ("--match last-standing --limits 3", "1 are listed for 2 players"),
        ("--match last-standing --limits 3,0", "player 1 has 0"),
        ("--match dice --dice 5", "2 to 6 players"),
        ("--match dice --tree flat", "too large"),
        ("--banknotes 3 --reroll", "cannot be rerolled"),
        ("--banknotes 3 --dice 3,3", "cannot be given too"),
        ("--dice 1,1 --cut 1", "with two players there are none"),
        ("--raise perudo --wild none", "needs a wild face"),
    ];
    assert_refused("solve liars-dice", &cases);
}

#[test]
fn bad_seven_field_tables_are_refused_with_the_reason() {
    let cases = [
        ("--budgets 3", "2 to 10 seats"),
        ("--budgets 1,1,1,1,1,1,1,1,1,1,1", "2 to 10 seats"),
        ("--budgets 2,-1", "whole number, 0 or more"),
        ("--budgets -2,1", "whole number, 0 or more"),
        ("--budgets 1,1,1 --teams 0,1", "2 are listed for 3 seats"),
        ("--budgets 1,1,1 --teams 0,2,0", "no seat is in team 1"),
        ("--teams 0,0", "no opponent"),
        ("--fields 0", "not from 1 to 30"),
        ("--adjacency ring", "not one of chain, step"),
        ("--seeds 0", "at least one"),
    ];
    assert_refused("solve seven-fields", &cases);
}

#[test]
fn a_table_too_large_for_the_method_is_refused_with_its_size_and_a_way_on() {
    let methods = ["--algorithm cfr", "--algorithm exact", "--tree flat", "--tree public"];
    for cause in ["about ", "try the algorithm auto or mccfr"] {
        let command = "solve seven-fields --budgets 5,5,5,5,5,5,5,5,5,5";
        assert_refused(command, &methods.map(|method| (method, cause)));
    }
}

#[test]
fn a_match_shows_the_value_of_every_score() {
    let game = "liars-dice --dice 1,1,1 --faces 3 --match tavern --mugs 2";
    let solved = json(&format!("solve {game} --target 0.01"));
    let scores = solved["scores"].as_array().unwrap();
    assert_eq!((scores.len(), &scores[0]["values"]), (1 + 3 + 6, &solved["values"]));
    let table = text(&format!("solve {game} --target 0.01"));
    assert!(["0:0:0  0", "1:0:0  0", "0:1:0  1", "0:0:1  2"].iter().all(|row| table.contains(row)));
}

#[test]
fn an_exported_match_has_the_same_fingerprint() {
    let game = "liars-dice --dice 2,1 --faces 2 --raise max --match bluff";
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("match.efg"), text(&format!("export {game}"))).unwrap();
    let read: Value =
        serde_json::from_slice(&parlour("info file match.efg --json", folder.path()).stdout)
            .unwrap();
    let figures = |info: &Value| {
        [&info["uniform"]["nash_conv"], &info["uniform"]["values"][0]].map(|x| x.as_f64().unwrap())
    };
    assert_close(&figures(&read), &figures(&json(&format!("info {game}"))), 1e-9);
}

#[test]
fn people_see_patterns_players_seats_and_seeds() {
    let expectations: [(&str, &[&str]); 4] = [
        ("liars-dice --banknotes 3", &["\nAAA ", "\nAAB ", "\nABC "]),
        ("liars-dice --dice 1,2,1", &["Player  Dice  Value", "\n1       2 "]),
        ("seven-fields --budgets 1,1,1,1 --teams 0,1,0,1", &["On 7", "Bids", "\n3     1 "]),
        ("seven-fields --budgets 1,1,1 --seeds 3 --seed 5", &["\n7 ", "Lowest", "Highest"]),
    ];
    for (game, parts) in expectations {
        let shown = text(&format!("solve {game} --iterations 5"));
        assert!(parts.iter().all(|part| shown.contains(part)), "{shown}");
    }
    let solved = json("solve seven-fields --budgets 1,1,1 --seeds 3 --iterations 5");
    let lengths = [&solved["seeds"], &solved["value_ranges"], &solved["seat_report"]["seats"]];
    assert_eq!(lengths.map(|list| list.as_array().unwrap().len()), [3; 3]);
}

#[test]
fn a_long_strategy_points_to_a_command_that_takes_the_game() {
    assert!(text("solve leduc --iterations 1").contains("`parlour strategy FILE` lists it all"));
    let too_large = text("solve holdem --iterations 1");
    assert!(too_large.contains("`parlour advise`") && !too_large.contains("parlour strategy"));
}
