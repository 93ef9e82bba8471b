//! No output replaces a file of another kind.

use crate::running::Folder;

const PROOF: &str = "solve so-long-sucker --chips 2 --coalition B,G";

#[test]
fn an_output_replaces_only_its_own_kind_unless_forced() {
    let folder = Folder::new();
    folder.text("solve kuhn --save kuhn.run");
    let writers = [
        "solve kuhn --save".to_owned(),
        "solve kuhn --report".into(),
        "report kuhn.run --out".into(),
        "solve so-long-sucker --chips 1 --save".into(),
        format!("{PROOF} --proof"),
    ];
    for writer in writers {
        let page = "<!doctype html>\n<title>My thesis</title>";
        folder.write("out", page);
        folder.refuses(&format!("{writer} out"), "--force");
        assert_eq!(folder.read("out"), page);
        folder.text(&format!("{writer} out --force"));
        folder.text(&format!("{writer} out"));
        // The name says nothing.
        folder.write("empty.efg", "");
        folder.text(&format!("{writer} empty.efg"));
        folder.refuses(&format!("{writer} missing/out"), "folder that exists");
    }
    folder.refuses("report kuhn.run --out kuhn.run", "no page");
    folder.refuses("solve so-long-sucker --chips 1 --save kuhn.run", "no saved search");
    folder.refuses(&format!("{PROOF} --proof new --save ./new --force"), "replace another");
    folder.write("kuhn.html", "notes");
    folder.refuses("report kuhn.run", "kuhn.html");
}

#[test]
fn a_resumed_run_refuses_what_it_would_ignore() {
    let folder = Folder::new();
    assert!(folder.text("solve kuhn --seed 3 --iterations 5 --save run").contains("flat tree"));
    folder.refuses("solve --resume run --seed 0", "uses the seed 3");
    folder.refuses("solve --resume run --tree public", "uses the flat tree");
    assert_eq!(folder.json("solve --resume run --seed 3 --tree flat --iterations 5")["seed"], 3);
    folder.refuses("solve kuhn --seed -1", "whole number");
}

#[test]
fn a_run_is_called_by_its_name() {
    let folder = Folder::new();
    for (flags, name) in
        [("", "parlour-cfr"), (" --tree flat", "parlour-cfr"), (" --algorithm dcfr", "dcfr")]
    {
        assert_eq!(folder.json(&format!("solve leduc --iterations 3{flags}"))["algorithm"], name);
    }
    folder.refuses("solve leduc --algorithm parlour-cfr", "ask for auto");
    let text = folder.text("solve liars-dice --dice 1,1 --faces 3 --rules perudo --iterations 1");
    assert!(text.contains("Perudo, 1 v 1"), "{text}");
}
