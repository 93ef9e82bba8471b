//! `--save`, `--resume`, `check` and `export`, and the stored files that every release must open.
//!
//! `cargo test --test suite make_fixtures -- --ignored` writes those that are missing. Once a release
//! has written a kind of file, its fixture stays as it is, and a changed format adds a new one.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;
use std::process::{Command, Output};

use parlour::formats::saved::SavedSolution;
use serde_json::Value;

use crate::gambit::BLUFF;
use crate::saved::fixtures;
use crate::support::assert_close;

/// The name of each fixture, and the arguments of `solve` that make it.
pub const FIXTURES: &[(&str, &str)] = &[
    ("kuhn-flat", "kuhn --players 3 --tree flat --algorithm dcfr --iterations 20"),
    ("kuhn-sampled", "kuhn --algorithm mccfr --iterations 20"),
    ("kuhn-exact", "kuhn --algorithm exact"),
    ("leduc-sampled", "leduc --algorithm mccfr --iterations 1"),
    ("gambit", "file bluff.efg --algorithm cfr --iterations 20"),
    ("liars-dice-duel", "liars-dice --dice 3,3 --faces 3 --iterations 30"),
    ("liars-dice", "liars-dice --dice 3,1 --faces 3 --reroll --iterations 20"),
    ("liars-dice-match", "liars-dice --dice 2,1,1 --faces 2 --match bluff --iterations 20"),
    ("seven-fields", "seven-fields --budgets 1,2,1 --fields 3 --teams 0,1,0 --iterations 20"),
    ("seven-fields-merged", "seven-fields --budgets 1,1,1 --fields 3 --payoff pot --iterations 6"),
    ("liars-dice-trio", "liars-dice --dice 1,1,1 --iterations 40"),
    ("perudo", "liars-dice --dice 2,1,1 --faces 5 --rules perudo --iterations 60"),
    ("liars-dice-reroll", "liars-dice --dice 3,3 --faces 5 --reroll --iterations 35"),
    ("leduc", "leduc --iterations 40"),
    ("merged", "seven-fields --budgets 1,1,1,1 --fields 3 --iterations 2"),
    ("outcome", "kuhn --algorithm outcome-sampling --iterations 20"),
    ("whole-flat", "kuhn --players 3 --iterations 5"),
    ("whole-public", "leduc --ranks 2 --algorithm cfr+ --tree public --iterations 5"),
    ("grown", "liars-dice --dice 2,2 --faces 4 --calza --iterations 20"),
    ("stages", "liars-dice --dice 2,1 --faces 3 --match dice --calza --iterations 40"),
    ("holdem", "holdem --stack 200 --range0 22+ --range1 JJ+ --iterations 9"),
    ("holdem-classes", "holdem --stack 200 --range0 22+ --range1 JJ+ --iterations 9"),
];

pub fn parlour(arguments: &str, folder: &Path) -> Output {
    let mut command = Command::new(env!("CARGO_BIN_EXE_parlour"));
    command.args(arguments.split(' ')).current_dir(folder).output().unwrap()
}

pub fn json(arguments: &str, folder: &Path) -> Value {
    let output = parlour(&format!("{arguments} --json"), folder);
    assert!(output.status.success(), "{arguments}: {}", String::from_utf8_lossy(&output.stderr));
    serde_json::from_slice(&output.stdout).unwrap()
}

pub fn scratch() -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("bluff.efg"), BLUFF).unwrap();
    folder
}

#[test]
#[ignore = "writes fixtures"]
fn make_fixtures() {
    let folder = scratch();
    let is_missing = |name: &str| !fixtures().join(format!("{name}.parlour")).exists();
    for (name, arguments) in FIXTURES.iter().filter(|fixture| is_missing(fixture.0)) {
        json(&format!("solve {arguments} --save made"), folder.path());
        fs::copy(folder.path().join("made"), fixtures().join(format!("{name}.parlour"))).unwrap();
    }
}

#[test]
fn every_fixture_gives_its_saved_figures_again_and_goes_on() {
    for (name, arguments) in FIXTURES {
        let file = format!("{name}.parlour");
        let saved = SavedSolution::read(fixtures().join(&file)).unwrap().summary().clone();
        let checked = json(&format!("check {file}"), &fixtures());
        let values: Vec<f64> = serde_json::from_value(checked["values"].clone()).unwrap();
        assert_close(&values, &saved.values, 1e-9);
        assert_close(&[checked["nash_conv"].as_f64().unwrap()], &[saved.nash_conv.unwrap()], 1e-9);
        if arguments.contains("--iterations") {
            let resumed =
                json(&format!("solve --resume {file} --iterations 3 --target 0"), &fixtures());
            assert!(
                resumed["iterations"] == saved.iterations + 3 || resumed["converged"] == true,
                "{name}"
            );
            if !arguments.contains("--algorithm") || resumed["warm_start"] == true {
                let gaps = [resumed["nash_conv"].as_f64().unwrap(), saved.nash_conv.unwrap()];
                assert!(gaps[0] <= gaps[1] + 1e-6, "{name}: {gaps:?}");
            }
        }
    }
}

#[test]
fn every_kind_of_strategy_and_of_solver_state_has_a_fixture() {
    let (mut strategies, mut states) = (BTreeSet::new(), BTreeSet::new());
    for (name, _) in FIXTURES {
        let bytes = fs::read(fixtures().join(format!("{name}.parlour"))).unwrap();
        let (sections, lengths) = bytes.split_at(bytes.len() - 28);
        let length =
            |at: usize| u64::from_le_bytes(lengths[at..][..8].try_into().unwrap()) as usize;
        let (rest, state) = sections.split_at(sections.len() - length(16));
        // A list begins with its length, an option with 1, and a variant with its number.
        strategies.insert(rest[rest.len() - length(8) + 1]);
        states.extend(state.get(1).copied());
    }
    assert_eq!(strategies, (1..=4).collect());
    assert_eq!(states, (0..=14).collect());
}

#[test]
fn a_new_run_starts_from_a_file() {
    let file = fixtures().join("leduc.parlour");
    let (saved, folder) = (SavedSolution::read(&file).unwrap().summary().clone(), scratch());
    fs::copy(file, folder.path().join("run")).unwrap();
    let warm = json("solve leduc --from run --algorithm cfr --iterations 2", folder.path());
    assert!(warm["nash_conv"].as_f64() <= saved.nash_conv.map(|gap| gap + 1e-9));
    assert_eq!((&warm["iterations"], &warm["warm_start"]), (&2.into(), &true.into()));
    assert_eq!(parlour("solve kuhn --from run", folder.path()).status.code(), Some(2));
}

#[test]
fn the_boxed_rules_stand_for_their_flags() {
    let folder = scratch();
    let title = |flags: &str| {
        let output = parlour(
            &format!("solve liars-dice --dice 2,1,1 --faces 2 --iterations 1 {flags}"),
            folder.path(),
        );
        let text = String::from_utf8(output.stdout).unwrap();
        (output.status.code(), text.lines().next().map(String::from))
    };
    assert_eq!(title("--rules perudo"), title("--match dice --raise perudo --palifico"));
    assert_eq!(title("--rules bluff --raise bluff"), title("--match bluff --raise bluff"));
    assert_ne!(title("--rules perudo"), title("--rules perudo --palifico 2"));
    assert_eq!(title("--rules perudo --palifico 2").0, Some(0));
    for wrong in ["--rules bluff --palifico", "--rules perudo --raise max", "--palifico"] {
        assert_eq!(title(wrong), (Some(2), None), "{wrong}");
    }
}

#[test]
fn a_resumed_command_ends_where_one_long_one_does() {
    let folder = scratch();
    let run = |arguments: &str| json(arguments, folder.path());
    for (_, arguments) in FIXTURES {
        let Some((game, _)) = arguments.split_once(" --iterations") else { continue };
        run(&format!("solve {game} --iterations 50 --save run"));
        let resumed = run(&format!("solve {game} --iterations 50 --resume run --save run"));
        let whole = run(&format!("solve {game} --iterations 100"));
        for key in ["values", "nash_conv", "bounds", "iterations"] {
            assert_eq!(resumed[key], whole[key], "{game}: {key}");
        }
    }
}

#[test]
fn a_run_of_so_long_sucker_resumes_with_its_own_method() {
    let (folder, game) = (scratch(), "solve so-long-sucker --players 3 --chips 1 --iterations 5");
    json(&format!("{game} --algorithm cfr --save run"), folder.path());
    assert_eq!(json(&format!("{game} --resume run"), folder.path())["algorithm"], "cfr");
}

#[test]
fn bad_files_and_places_exit_with_2_and_the_cause() {
    let folder = scratch();
    json("solve kuhn --algorithm cfr --iterations 5 --save run", folder.path());
    fs::copy(fixtures().join("own-type.parlour"), folder.path().join("own")).unwrap();
    let cases = [
        ("check bluff.efg", "not a solution saved by Parlour"),
        ("check missing", "missing"),
        ("check own", "defined in Rust"),
        ("solve kuhn --players 3 --resume run", "another game"),
        ("solve kuhn --algorithm dcfr --resume run", "uses cfr"),
        ("solve kuhn --save nowhere/run", "nowhere/run"),
        ("solve file run", "line 1, column 1"),
        ("solve", "name a game"),
    ];
    for (arguments, cause) in cases {
        let output = parlour(arguments, folder.path());
        let message = String::from_utf8(output.stderr).unwrap();
        assert_eq!((output.status.code(), output.stdout.len()), (Some(2), 0), "{arguments}");
        assert!(message.contains(cause), "{message}");
    }
}

#[test]
fn an_exported_game_is_solved_from_its_file() {
    let folder = scratch();
    fs::write(folder.path().join("kuhn.efg"), parlour("export kuhn", folder.path()).stdout)
        .unwrap();
    assert_eq!(
        json("solve file kuhn.efg --algorithm exact", folder.path())["exact_value"],
        "-1/18"
    );
}
