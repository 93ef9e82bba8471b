//! Reading and writing Gambit files, however they were saved.

use parlour::formats::gambit::{GambitGame, to_efg};
use parlour::{Error, Game};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

/// Player 0 sees a high card one time in four, and may bluff with a low one.
pub const BLUFF: &str = r#"EFG 2 R "Bluff" { "Ann" "Bob" }
"A comment
on two lines"

c "" 1 "deal" { "high" 1/4 "low" 3/4 } 0
p "" 1 7 "has high" { "bet" "fold" } 0
p "" 2 7 "faces bet" { "call" "fold" } 0
t "" 1 "big win" { 2, -2 }
t "" 2 "win" { 1, -1 }
t "" 3 "loss" { -1, 1 }
p "" 1 3 "has low" { "bet" "fold" } 0
p "" 2 7 "faces bet" { "call" "fold" } 0
t "" 4 "big loss" { -2, 2 }
t "" 2 "win" { 1, -1 }
t "" 3 "loss" { -1, 1 }
"#;

const PAYOFF_TABLE: &str =
    r#"NFG 1 R "" { "Row" "Column" } { 3 2 }  1 2  3 4  0 0  1 2  5 6  1/2 8"#;
const OUTCOME_TABLE: &str = r#"NFG 1 D "" { "Row" "Column" } { { "" "" "" } { "1" "2" } } "note"
{ { "a" 1, 2 } { "b" 3 4 } { "" 5 6 } { "" .5 8 } }  1 2 0 1 3 4"#;

/// The whole game in one spelling.
fn canonical(bytes: impl AsRef<[u8]>) -> String {
    to_efg(&GambitGame::from_bytes(bytes.as_ref()).unwrap(), "").unwrap()
}

fn refusal(text: &str) -> String {
    text.parse::<GambitGame>().unwrap_err().to_string()
}

#[test]
fn a_file_saved_another_way_is_the_same_game() {
    let variants = [
        BLUFF.replace('\n', "\r\n"),
        BLUFF.replace('\n', "\r"),
        BLUFF.replace('\n', " "),
        format!("\u{feff}{BLUFF}\nSome closing \"words"),
        BLUFF.replace(" {", "\t{").replace("{ ", "{").replace(" }", "}"),
        BLUFF.replace("EFG 2 R", "EFG 2 D").replace("\"A comment\non two lines\"", ""),
        BLUFF.replace("1/4", ".25").replace("3/4", "75e-2").replace("{ 2,", "{ +2.,"),
        BLUFF.replace(
            "\"faces bet\" { \"call\" \"fold\" } 0\nt \"\" 4 \"big loss\" { -2, 2 }\nt \"\" 2 \"win\" { 1, -1 }",
            "0\nt \"\" 4 \"big loss\" { -2, 2 }\nt \"\" 2",
        ),
    ];
    for variant in variants {
        assert_ne!(variant, BLUFF);
        assert_eq!(canonical(&variant), canonical(BLUFF), "{variant}");
    }
    let utf16 =
        format!("\u{feff}{BLUFF}").encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>();
    assert_eq!(canonical(utf16), canonical(BLUFF));
}

#[test]
fn labels_may_be_latin_1_or_hold_quotes() {
    let text = BLUFF.replace("Ann", r#"Zoé \"Z\""#);
    let latin_1: Vec<u8> = text.chars().map(|character| character as u8).collect();
    for bytes in [text.as_bytes(), &latin_1] {
        assert_eq!(GambitGame::from_bytes(bytes).unwrap().player_names(), ["Zoé \"Z\"", "Bob"]);
    }
}

#[test]
fn both_kinds_of_table_put_the_first_player_fastest() {
    assert_eq!(canonical(PAYOFF_TABLE), canonical(OUTCOME_TABLE));
    let rows = PAYOFF_TABLE.parse::<GambitGame>().unwrap().payoff_array(0).unwrap();
    assert_eq!(rows, ndarray::array![[1.0, 1.0], [3.0, 5.0], [0.0, 0.5]].into_dyn());
}

#[test]
fn an_exported_game_reads_back_unchanged() {
    let awkward = BLUFF.replace("\"bet\" \"fold\"", "\"a\\\"\nb\" \"a\\\"\nb\"");
    let exported = canonical(awkward);
    assert!(exported.contains(r#"{ "a' b" "a' b #2" }"#), "{exported}");
    let numbers = |text: &str| -> Vec<String> {
        text.lines().filter(|line| !line.starts_with('p')).map(str::to_owned).collect()
    };
    assert_eq!(numbers(&canonical(&exported)), numbers(&canonical(BLUFF)));
}

#[test]
fn faults_are_named_with_their_line() {
    let cases = [
        (BLUFF.replace("3/4", "-3/4"), "line 5, column 34: a probability cannot be negative"),
        (BLUFF.replace("{ 2, -2 }", "{ 2 }"), "line 8, column 20: expected 2 payoffs, found 1"),
        (BLUFF.replace("{ 2, -2 }", "{ 2,5 -2,5 }"), "write decimals with a point"),
        (BLUFF.replace("{ 2, -2 }", "{ 1/0 0 }"), "line 8, column 20: expected a payoff"),
        (BLUFF.replace("\"\" 1 3", "\"\" 3 3"), "line 11, column 6: player 3 is not from 1 to 2"),
        (BLUFF.replace("\"\" 4", "\"\" 1"), "line 13, column 6: outcome 1 has other payoffs"),
        (
            BLUFF.replacen("\"call\"", "", 1).replacen("t \"\" 2 \"win\" { 1, -1 }", "", 1),
            "has 2 actions here and 1 before",
        ),
        (BLUFF[..BLUFF.rfind("t \"\"").unwrap()].to_owned(), "line 15, column 1: expected a node"),
        (BLUFF[..9].to_owned(), "line 1, column 9: this quoted string is never closed"),
        (format!("{PAYOFF_TABLE} 9"), "expected the table to end after its 6 cells"),
        (
            OUTCOME_TABLE.replace("3 4\"", "").replace("1 3 4", "1 3 5"),
            "outcome 5 is not from 0 to 4",
        ),
        (String::new(), "expected a Gambit header, EFG or NFG, found the end of the file"),
    ];
    for (text, expected) in cases {
        let message = refusal(&text);
        assert!(message.contains(expected), "{message}");
    }
}

#[test]
fn nodes_after_the_tree_get_a_warning() {
    let game: GambitGame = format!("{BLUFF}t \"\" 1\n").parse().unwrap();
    assert!(game.warnings()[0].starts_with("line 16: the tree is complete"));
}

pub fn chain(depth: usize) -> String {
    let moves: String =
        (1..=depth).map(|set| format!("p \"\" 1 {set} \"\" {{ \"on\" }} 0\n")).collect();
    format!("EFG 2 R \"\" {{ \"A\" \"B\" }}\n{moves}t \"\" 1 \"\" {{ 1 -1 }}")
}

#[test]
fn files_past_a_limit_are_refused() {
    assert_eq!(canonical(chain(100_000)).lines().count(), 100_004);
    assert!(matches!(chain(100_001).parse::<GambitGame>(), Err(Error::TooLarge { .. })));
    let vast = PAYOFF_TABLE.replace("{ 3 2 }", "{ 4000000000 18446744073709551615 }");
    assert!(refusal(&vast).contains("too short for 4000000000 cells"));
    assert!(refusal(&BLUFF.replace("1/4", "1e-999999999")).contains("at most 1000 characters"));
}

const SPLINTERS: [&str; 14] = [
    "{",
    "}",
    "\"",
    "\\",
    "0",
    " 2 ",
    "-",
    "/",
    ".",
    "e9",
    "\n",
    "é",
    " t ",
    "99999999999999999999",
];

proptest! {
    #![proptest_config(Config {
        cases: 4000,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Config::default()
    })]

    #[test]
    fn mutated_files_never_panic(
        clean in prop::sample::select(&[BLUFF, PAYOFF_TABLE, OUTCOME_TABLE][..]),
        edits in prop::collection::vec((any::<prop::sample::Index>(), 0..6usize, any::<u8>()), 1..4),
    ) {
        let mut bytes = clean.as_bytes().to_vec();
        for (place, removed, byte) in edits {
            let start = place.index(bytes.len());
            let splinter = SPLINTERS.get(usize::from(byte) % 16);
            let inserted = splinter.map_or(vec![byte], |text| text.as_bytes().to_vec());
            bytes.splice(start..bytes.len().min(start + removed), inserted);
        }
        match GambitGame::from_bytes(&bytes) {
            Ok(game) => {
                let again: GambitGame = to_efg(&game, "").unwrap().parse().unwrap();
                prop_assert_eq!(again.constant_sum(), game.constant_sum());
            }
            Err(error) => prop_assert!(!error.to_string().contains('\n')),
        }
    }
}
