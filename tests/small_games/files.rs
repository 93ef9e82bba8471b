//! Tables as people keep them, exported games, and strategies written out.

use parlour::formats::gambit::{GambitGame, to_efg, to_named_nfg, to_nfg};
use serde_json::json;

use crate::running::Folder;

fn payoffs(text: &str) -> [Vec<f64>; 2] {
    let game: GambitGame = text.parse().unwrap_or_else(|error| panic!("{text:?}: {error}"));
    [0, 1].map(|player| game.payoff_array(player).unwrap().into_iter().collect())
}

#[test]
fn a_matrix_reads_the_same_however_it_was_saved() {
    for text in [
        "1,-0.5,2\n3,0,4",
        "\u{feff}1, -1/2, 2\r\n\r\n3, 0, 4\r\n,,\r\n",
        "sep=;\n1;-0,5;2;\n3;0;4;\n",
        "\"1\"\t\"\u{2212}0.5\"\t\"2\"\n3\t0\t4\n",
        "# A remark\n 1  -.5 2\n 3  0   4\n",
        ",0,1,2\n0,1,-0.5,2\n1,3,0,4",
        "Our game,,,\n\n,a,b,c\nx,1,-0.5,2\ny,3,0,4\nTotal,4,-0.5,6\nSource: ours\n",
        "a,b,c\n1,-0.5,2\n3,0,4",
        "a,b,c\nx,1,-0.5,2\ny,3,0,4",
        "x,1,-0.5,2\ny,3,0,4",
        ",,,,\n,Us/Them,a,\"b; c\",d\n,x,1,-0.5,2\n,y,3,0,4",
    ] {
        let rows = vec![1.0, -0.5, 2.0, 3.0, 0.0, 4.0];
        assert_eq!(payoffs(text), [rows.clone(), rows.iter().map(|x| -x).collect()], "{text:?}");
    }
}

#[test]
fn a_cell_may_hold_two_payoffs() {
    for text in [
        "\"3,2\",\"0,1\"\n\"4,0\", \"2,3\"",
        ";L;R\nU;3, 2;0, 1\nD;4, 0;2, 3",
        "(3,2),(0,1)\n(4,0),(2,3)",
        "[[(3, 2), (0, 1)], [(4, 0), (2, 3)]]",
        "A = np.array([[3, 0], [4, 2]])\nB = np.array([[2, 1], [0, 3]])",
        "|   | L | R |\n|---|---|---|\n| U | 3, 2 | 0, 1 |\n| D | 4, 0 | 2, 3 |",
        "Ann,L,R\nU,3,0\nD,4,2\nBob,L,R\nU,2,1\nD,0,3",
        "(3, 2)\t(0, 1)\n(4, 0)\t(2, 3)",
        "3 2,0 1\n4 0,2 3",
        "2 2\n\n3 0\n4 2\n\n2 1\n0 3\n",
    ] {
        assert_eq!(payoffs(text), [[3.0, 0.0, 4.0, 2.0], [2.0, 1.0, 0.0, 3.0]], "{text:?}");
    }
}

#[test]
fn a_faulty_table_is_refused_with_its_place() {
    for (text, cause) in [
        ("1,2\n\n3,x", "line 3, column 3: expected one payoff or two"),
        ("1,2x\n3,4", "line 1, column 3"),
        ("1,2\n3", "line 2, column 1: this row has 1 cells"),
        ("1,\"2,2\"\n3,4", "some cells have one payoff"),
        ("2 2\n\n1 2\n3 4\n\n1 2\n", "two matrices of 2 x 2, found 6"),
        ("<?xml version=\"1.0\"?><sheet>1</sheet>", "export it as .efg or .nfg"),
        (",L,R\nU,NaN,1\nD,2,3", "line 2, column 3: expected one payoff or two, found \"NaN\""),
        (",-1,2\n3,0,-1\n-1,1,0", "give --labels both for"),
        ("58%,95\n93%,70%", "another unit"),
        ("U,3,000,-1,000\nD,2,500,4,000", "found \"000\""),
        ("[[1 2 ... 9]\n [3 4 ... 9]]", "shortened"),
        ("np.array([[1, 2], [3, 4]]).T", "line 1"),
    ] {
        let message = text.parse::<GambitGame>().unwrap_err().to_string();
        assert!(message.contains(cause), "{text:?}: {message}");
    }
}

#[test]
fn exports_keep_names_and_write_decimals() {
    let text = r#"NFG 1 R "" { "Ann" "Bob" } { 2 1 } -1/40 1/3 3333333333/10000000000 7"#;
    let game: GambitGame = text.parse().unwrap();
    for export in [to_efg(&game, "").unwrap(), to_nfg(&game, "").unwrap()] {
        for part in [r#"{ "Ann" "Bob" }"#, "-0.025", "1/3", "0.3333333333"] {
            assert!(export.contains(part), "{export}");
        }
    }
    assert_eq!(payoffs(&to_nfg(&game, "").unwrap()), payoffs(text));
}

#[test]
fn exports_keep_to_what_their_readers_take() {
    let game: GambitGame = ",Zoë,R\n5 €,1,-1\n10 €,-1,1".parse().unwrap();
    let (tree, named) = (to_efg(&game, "Café").unwrap(), to_named_nfg(&game, "Café").unwrap());
    for export in [&tree, &named] {
        assert!(export.is_ascii() && export.contains("\"5 EUR\"") && export.contains("\"o2\""));
        assert!(!export.contains("\"o3\""), "{export}");
        assert_eq!(
            to_nfg(&export.parse::<GambitGame>().unwrap(), "").unwrap(),
            to_nfg(&game, "").unwrap()
        );
    }
    let plain = "NFG 1 R \"\" { \"Row\" \"Column\" } { 2 2 }\n\n1 -1\n-1 1\n-1 1\n1 -1\n";
    assert_eq!(to_nfg(&game, "").unwrap(), plain);
}

#[test]
fn a_tree_keeps_its_value_as_a_table() {
    let folder = Folder::new();
    folder.write("kuhn.nfg", &folder.text("export kuhn --format nfg"));
    let solved = folder.json("solve kuhn.nfg --algorithm exact");
    assert_eq!(solved["exact_value"], "-1/18");
    assert_eq!(solved["strategy"][0]["actions"].as_array().unwrap().len(), 27);
}

#[test]
fn the_strategy_is_listed_with_the_files_own_numbers() {
    let folder = Folder::new();
    let game = r#"EFG 2 R "" { "A" } p "" 1 7 "" { "=1+1" "b, c" } 0 t "" 1 "" { 1 } t "" 0"#;
    folder.write("one.efg", game);
    let solved = folder.json("solve one.efg --algorithm exact --save run");
    let mut list = json!([{
        "player": 0, "infoset": 7, "label": "7", "actions": ["=1+1", "b, c"],
        "probabilities": [1.0, 0.0], "exact": ["1", "0"],
    }]);
    assert_eq!(solved["strategy"], list);
    list[0].as_object_mut().unwrap().remove("exact");
    assert_eq!(folder.json("strategy run")["strategy"], list);
    assert!(folder.text("strategy run").ends_with("\n0,7,7,'=1+1,1.0\n0,7,7,\"b, c\",0.0\n"));
    assert!(folder.text("solve matrix.csv --algorithm exact").contains("1: 1/4, 2: 1/4, 3: 1/2"));
    assert!(folder.json("solve kuhn --players 6 --iterations 0").get("strategy").is_none());
}
