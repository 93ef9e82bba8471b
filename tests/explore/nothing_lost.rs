//! The command keeps what users have: their files, their links, their runs and their terminal.

use std::fs;

use parlour::Solution;
use parlour::games::liars_dice::{Match, MatchKind, Wild};
use parlour::games::{LiarsDice, SevenFields};
use tempfile::TempDir;

use crate::running::{run, succeed};

const PENNIES: &str = r#"NFG 1 R "Pennies" { "A" "B" } { 2 2 } 1 -1 -1 1 -1 1 1 -1"#;

fn folder_with(name: &str, text: &str) -> TempDir {
    let folder = TempDir::new().unwrap();
    fs::write(folder.path().join(name), text).unwrap();
    folder
}

#[test]
fn a_save_does_not_replace_the_game() {
    let folder = folder_with("mine.nfg", PENNIES);
    let refused = run(&folder, "solve file mine.nfg --save ./mine.nfg", b"");
    assert!(refused.code == Some(2) && refused.errors.contains("would replace ./mine.nfg"));
    assert_eq!(fs::read_to_string(folder.path().join("mine.nfg")).unwrap(), PENNIES);
}

#[test]
fn a_default_and_the_same_value_spelt_out_are_one_game() {
    let folder = TempDir::new().unwrap();
    let save = |game: &str| {
        succeed(&folder, &format!("solve {game} --iterations 1 --save run"), "");
        folder.path().join("run")
    };
    let (path, dice) = (save("liars-dice"), || LiarsDice::builder().dice([5, 5]));
    let spelt = dice().faces(6).wild(Wild::None).stake(1.0).build().unwrap();
    assert!(Solution::load(&spelt, &path).is_ok());
    assert!(Solution::load(&dice().stake(2.0).build().unwrap(), &path).is_err());

    let path = save("liars-dice --dice 1,1 --faces 2 --match last-standing");
    let limits = |limits| {
        let round = LiarsDice::builder().dice([1, 1]).faces(2);
        Match::builder(MatchKind::LastStanding).round(round).limits(limits).build().unwrap()
    };
    assert!(Solution::load(&limits([3, 3]), &path).is_ok());
    assert!(Solution::load(&limits([3, 4]), &path).is_err());

    let path = save("seven-fields");
    let teams = |teams| SevenFields::builder().teams(teams).build().unwrap();
    assert!(Solution::load(&teams([0, 1]), &path).is_ok());
    assert!(Solution::load(&teams([1, 0]), &path).is_err());
}

#[test]
fn labels_stay_text_and_vast_numbers_stay_short() {
    let table = "NFG 1 R \"a\u{202e}b\" { \"\u{202e}\" \"B\" } { { \"x\u{202e}\" \"y\" } { \"z\" } } 1e140 -1e140 0 0";
    let folder = folder_with("game", table);
    for line in [
        "info file game",
        "solve file game --iterations 9 --save run",
        "check run",
        "play --strategy run",
    ] {
        let out = succeed(&folder, line, "hint\n1\n");
        assert!(out.contains(r"a\u{202e}b") && !out.contains('\u{202e}'), "{out}");
        let longest = out.split(|sign: char| !sign.is_ascii_digit()).map(str::len).max();
        assert!(longest < Some(20), "{out}");
    }
    assert!(!succeed(&folder, "export file game", "").contains('\u{202e}'));
}

#[test]
fn a_file_is_read_within_the_memory_limit() {
    let table = |cell: fn(usize) -> usize| {
        let payoffs: String = (0..200 * 200).map(|index| format!(" {} 0", cell(index))).collect();
        folder_with("game", &format!(r#"NFG 1 R "" {{ "A" "B" }} {{ 200 200 }}{payoffs}"#))
    };
    let refused = run(&table(|index| index), "solve file game --memory 1M", b"");
    assert!(refused.code == Some(2) && refused.errors.contains("reading the game takes more"));
    // Equal cells share their payoffs.
    succeed(&table(|index| index % 7), "info file game --memory 1M", "");
}

#[cfg(unix)]
mod unix {
    use std::process::{Child, Command, Stdio};
    use std::time::Duration;

    use serde_json::Value;

    use super::*;

    /// Starts the command from a shell that has first run `setup`.
    fn start(folder: &TempDir, setup: &str, line: &str) -> Child {
        let mut shell = Command::new("sh");
        shell.args(["-c", &format!("{setup}; exec \"$0\" {line}"), env!("CARGO_BIN_EXE_parlour")]);
        shell.current_dir(folder).stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap()
    }

    fn send(signal: &str, child: &Child) {
        let line = format!("kill -{signal} {}", child.id());
        assert!(Command::new("sh").args(["-c", &line]).status().unwrap().success());
    }

    #[test]
    fn sigterm_gives_the_result_so_far_and_an_ignored_sigint_stays_ignored() {
        let folder = TempDir::new().unwrap();
        let line = "solve leduc --algorithm cfr --target 0 --time 300 --save run --json";
        let mut child = start(&folder, "trap '' INT", line);
        // The first save on the way shows that the handlers are set.
        while !folder.path().join("run").exists() {
            assert!(child.try_wait().unwrap().is_none());
            std::thread::sleep(Duration::from_millis(50));
        }
        send("INT", &child);
        std::thread::sleep(Duration::from_millis(500));
        assert!(child.try_wait().unwrap().is_none());
        send("TERM", &child);
        let done = child.wait_with_output().unwrap();
        assert!(done.status.success());
        let solved: Value = serde_json::from_slice(&done.stdout).unwrap();
        assert!(solved["nash_conv"].is_f64() && solved["seconds"].as_f64() < Some(250.0));
    }

    #[test]
    fn a_report_that_fails_leaves_the_earlier_page() {
        let folder = folder_with("page.html", "earlier");
        succeed(&folder, "solve kuhn --save run", "");
        let mut child =
            start(&folder, "trap '' XFSZ; ulimit -f 8", "report run --out page.html --force");
        assert_eq!(child.wait().unwrap().code(), Some(1));
        assert_eq!(fs::read_to_string(folder.path().join("page.html")).unwrap(), "earlier");
        assert_eq!(fs::read_dir(&folder).unwrap().count(), 2);
    }

    #[test]
    fn writing_through_a_dangling_link_keeps_the_link() {
        let folder = TempDir::new().unwrap();
        fs::create_dir(folder.path().join("links")).unwrap();
        for (line, name) in [("solve kuhn --save", "run"), ("report run --out", "page")] {
            let link = folder.path().join("links").join(name);
            std::os::unix::fs::symlink(format!("../{name}"), &link).unwrap();
            succeed(&folder, &format!("{line} links/{name}"), "");
            assert!(link.is_symlink() && folder.path().join(name).is_file());
        }
    }
}
