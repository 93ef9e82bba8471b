//! A saved file is edited and given a fresh checksum. No command may then print a figure that
//! `check` contradicts.

use std::fs;
use std::path::Path;

use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use serde_json::{Value, json};
use tempfile::TempDir;

use crate::running::run;

/// Each fixture, with a hand for `advise` if its game takes one.
const FILES: [(&str, Option<&str>); 10] = [
    ("kuhn-exact", None),
    ("kuhn-flat", None),
    ("leduc-sampled", Some("K")),
    ("liars-dice", Some("1,2,3")),
    ("liars-dice-duel", Some("1,2,3")),
    ("liars-dice-match", Some("1,2")),
    ("liars-dice-trio", Some("3")),
    ("perudo", Some("1,2")),
    ("seven-fields", Some("1,2")),
    ("seven-fields-merged", Some("2")),
];
const EDITS: usize = 9;
const OPENING: usize = 12;

/// The header, the strategy and the solver's state.
fn split(file: &[u8]) -> Vec<Vec<u8>> {
    let mut rest = &file[OPENING..];
    let lengths = file[file.len() - 28..][..24].as_chunks().0.iter();
    let take = |&length| rest.split_off(..u64::from_le_bytes(length) as usize).unwrap().to_vec();
    lengths.map(take).collect()
}

fn join(opening: &[u8], sections: &[Vec<u8>]) -> Vec<u8> {
    let mut file = [opening, &sections.concat()].concat();
    file.extend(sections.iter().flat_map(|section| (section.len() as u64).to_le_bytes()));
    file.extend(crc32fast::hash(&file).to_le_bytes());
    file
}

/// Edits a claim of the header, or a few bytes of one of the other sections.
fn edit(sections: &mut [Vec<u8>], section: usize, random: &mut ChaCha8Rng) {
    if section > 0 {
        for _ in 0..random.random_range(1..=2) {
            let place = random.random_range(0..sections[section].len());
            sections[section][place] ^= 1 << random.random_range(0..7);
        }
        return;
    }
    let mut header: Value = serde_json::from_slice(&sections[0]).unwrap();
    let players = header["summary"]["values"].as_array().unwrap().len();
    let claims = [
        ("nash_conv", json!(random.random_range(-0.01..0.01))),
        ("values", json!(vec![random.random::<f64>(); players])),
        ("bounds", json!([0.25, 0.25])),
        ("exact_values", json!(vec!["1/7"; players])),
        ("converged", json!(true)),
    ];
    for (key, claim) in claims {
        if random.random() {
            header["summary"][key] = claim;
        }
    }
    sections[0] = serde_json::to_vec(&header).unwrap();
}

/// The output of a command, unless it refuses the file.
fn output(folder: &TempDir, line: &str) -> Option<String> {
    let run = run(folder, line, b"");
    assert!(matches!(run.code, Some(0 | 2)), "{line}: {}", run.errors);
    print!("{}", run.errors);
    (run.code == Some(0)).then_some(run.out)
}

fn keys(folder: &TempDir, line: &str) -> Option<Value> {
    output(folder, &format!("{line} --json")).map(|text| serde_json::from_str(&text).unwrap())
}

fn numbers(figure: &Value) -> Vec<f64> {
    let list = |list: &Vec<Value>| list.iter().filter_map(Value::as_f64).collect();
    figure.as_array().map_or(figure.as_f64().into_iter().collect(), list)
}

#[track_caller]
fn assert_agree(printed: &Value, checked: &Value, keys: &[&str]) {
    for key in keys {
        let (a, b) = (numbers(&printed[key]), numbers(&checked[key]));
        let are_near = a.len() == b.len() && a.iter().zip(&b).all(|(a, b)| (a - b).abs() < 1e-8);
        assert!(are_near, "{key}: {a:?} was printed, and check says {b:?}");
    }
    assert_ne!(printed["exact_values"][0], "1/7");
}

#[test]
fn no_printed_figure_contradicts_check() {
    const ALL: &[&str] = &["values", "nash_conv", "bounds"];
    let (folder, mut random) = (TempDir::new().unwrap(), ChaCha8Rng::seed_from_u64(12));
    let fixtures = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures");
    let (mut opened, mut resumed) = (0, 0);
    for (name, hand) in FILES {
        let whole = fs::read(fixtures.join(format!("{name}.parlour"))).unwrap();
        for number in 0..EDITS {
            println!("{name}, edit {number}");
            let mut sections = split(&whole);
            edit(&mut sections, number % 3, &mut random);
            fs::write(folder.path().join("edited"), join(&whole[..OPENING], &sections)).unwrap();
            let Some(checked) = keys(&folder, "check edited") else {
                assert!(output(&folder, "report edited --out page").is_none());
                continue;
            };
            opened += 1;

            output(&folder, "report edited --out page").unwrap();
            let page = fs::read_to_string(folder.path().join("page")).unwrap();
            let figures = page.split_once(r#"id="figures">"#).unwrap().1.split_once('<').unwrap().0;
            let figures: Value = serde_json::from_str(figures).unwrap();
            assert_agree(&figures["run"]["summary"], &checked, ALL);

            if let Some(hand) = hand {
                let advice = keys(&folder, &format!("advise edited --hand {hand}")).unwrap();
                assert_agree(&advice, &checked, &["nash_conv"]);
            }
            let played = output(&folder, "play --strategy edited --games 0").unwrap();
            if checked["values"].as_array().unwrap().len() == 2 || !played.contains("table player")
            {
                let shown = played.split_once("strategy is ").unwrap().1.split(' ').next().unwrap();
                let truth = checked["nash_conv"].as_f64().unwrap();
                assert!((shown.parse::<f64>().unwrap() - truth).abs() <= 0.01 * truth + 1e-9);
            }

            let line = format!("solve --resume edited --iterations {} --save next", number % 2 * 3);
            if let Some(solved) = keys(&folder, &line) {
                let checked = keys(&folder, "check next").unwrap();
                assert_agree(&solved, &checked, ALL);
                let truth = checked["nash_conv"].as_f64().unwrap();
                assert!(solved["converged"] == false || truth <= 1e-3);
                resumed += 1;
            }
        }
    }
    assert!(opened > FILES.len() * EDITS / 2 && resumed > opened / 2, "{opened}, {resumed}");
}
