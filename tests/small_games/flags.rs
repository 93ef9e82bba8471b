//! Flags as people type them.

use crate::running::Folder;

#[test]
fn other_spellings_give_the_same_run() {
    let folder = Folder::new();
    let run = |flags: &str| {
        let found = folder.json(&format!("solve liars-dice --faces 3 {flags}"));
        ["values", "iterations", "algorithm"].map(|key| found[key].clone())
    };
    let plain = run("--dice 1,1 --stake 0.5 --wild ones --algorithm cfr+ --iterations 10");
    for dice in ["1v1", "1~1", "1~vs~1", "1,~1"] {
        let typed = "--stake 1/2 --wild 1 --algorithm cfr-plus --iterations 1e1 --time 2m";
        assert_eq!(run(&format!("--dice {dice} {typed}")), plain);
    }
    folder.refuses("solve kuhn --iterations 1.5", "whole number");
    folder.refuses("solve liars-dice --dice 1,,1", "whole number");
    folder.refuses("solve liars-dice --stake 1/0", "such as 2");
}

#[test]
fn a_path_needs_no_word_before_it() {
    let folder = Folder::new();
    assert_eq!(folder.json("info matrix.csv"), folder.json("info file matrix.csv"));
    folder.text("solve --time 5 matrix.csv --seed 1");
    folder.refuses("solve missing.efg", "missing.efg: ");
    folder.refuses("solve matrix.csv --tiem 1", "--tiem");
    folder.refuses("solve kuhn --save river.efg", "would replace river.efg");
}

#[test]
fn the_file_may_follow_the_hand() {
    let folder = Folder::new();
    folder.text("solve liars-dice --dice 2,1 --faces 3 --iterations 5 --save run");
    assert_eq!(folder.text("advise --hand 1 3 run"), folder.text("advise run --hand 1,3"));
}

#[test]
fn memory_without_a_unit_gets_a_warning() {
    let folder = Folder::new();
    let warnings = |size: &str| folder.run(&format!("solve --memory {size} matrix.csv"), 0).1;
    assert_eq!(warnings("204800").matches("means bytes").count(), 1);
    assert_eq!(warnings("2048M"), "");
}

#[test]
fn the_top_face_may_be_named_by_its_number() {
    let folder = Folder::new();
    let info =
        |wild: &str| folder.json(&format!("info liars-dice --dice 1,1 --faces 3 --wild {wild}"));
    assert_eq!(info("3"), info("top"));
    folder.refuses("info liars-dice --wild 3", "only ones or the top face, 6");
}

#[test]
fn the_default_target_follows_a_tiny_stake_on_every_tree() {
    let folder = Folder::new();
    for flags in
        ["--dice 1,1", "--dice 1,1 --tree flat", "--dice 2,2 --faces 3", "--dice 1,1,1 --faces 3"]
    {
        let found = folder.json(&format!("solve liars-dice {flags} --stake 1e-7"));
        assert!(found["nash_conv"].as_f64().unwrap() <= 2e-10, "{flags}: {}", found["nash_conv"]);
    }
}

#[test]
fn solve_writes_a_report_of_any_game() {
    let folder = Folder::new();
    let dice = "liars-dice --dice 1,1 --faces 3";
    for game in ["kuhn", "river.efg", "matrix.csv", dice, "kuhn --concept sequential"] {
        folder.write("page.html", "");
        folder.text(&format!("solve {game} --report page.html"));
        assert!(folder.read("page.html").contains("nash_conv"), "{game}");
    }
    folder.refuses("solve matrix.csv --report matrix.csv", "would replace");
    folder.refuses("solve kuhn --save run --report ./run", "would replace");
    folder.refuses("solve kuhn --report missing/page.html", "folder that exists");
    folder.refuses("solve matrix.csv --all --report page.html", "one strategy profile");
}

#[test]
fn an_empty_first_cell_among_numbers_gets_a_warning() {
    let folder = Folder::new();
    folder.write("gap.csv", ",1,2\n3,4,5\n");
    assert!(folder.run("solve gap.csv", 0).1.contains("the first cell is empty"));
    assert_eq!(folder.run("solve bimatrix.csv", 0).1, "");
}
