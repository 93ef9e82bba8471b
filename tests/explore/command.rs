use parlour::games::LiarsDice;
use parlour::{Evaluator, Solution};
use serde_json::Value;
use tempfile::TempDir;

use crate::assert_near;
use crate::running::{run, succeed};

#[test]
fn advise_agrees_with_the_library_on_every_information_set() {
    let folder = TempDir::new().unwrap();
    succeed(&folder, "solve liars-dice --dice 1,1 --faces 3 --save game", "");
    let game = LiarsDice::builder().dice([1, 1]).faces(3).build().unwrap();
    let solution = Solution::load(&game, folder.path().join("game")).unwrap();
    let study = Evaluator::new(&game).study(solution.profile()).unwrap();
    assert_eq!(study.decisions().count(), 192);
    for (view, decision) in study.decisions() {
        let bids: String = game.history(view).iter().map(|bid| format!("{bid},")).collect();
        let bids = if bids.is_empty() { bids } else { format!(" --bids {bids}") };
        let line = format!("advise game --json --hand {}{bids}", game.hand(view));
        let advice: Value = serde_json::from_str(&succeed(&folder, &line, "")).unwrap();
        assert_eq!(advice["player"], decision.player);
        for (index, action) in decision.actions.iter().enumerate() {
            let entry = &advice["actions"][index];
            assert_eq!(entry["action"], **action);
            assert_eq!(entry["probability"], decision.probabilities[index]);
            match &decision.action_values {
                Some(values) => assert_near(entry["value"].as_f64().unwrap(), values[index], 1e-7),
                None => assert!(entry["value"].is_null() && advice["on_path"] == false),
            }
        }
    }
}

#[test]
fn bad_input_is_refused_with_its_cause() {
    let folder = TempDir::new().unwrap();
    succeed(&folder, "solve liars-dice --dice 1,1 --save game", "");
    succeed(&folder, "solve kuhn --save kuhn", "");
    for (line, cause) in [
        ("advise game --hand 3 --bids 2x5,1x3", "1x3"),
        ("advise game --hand 3 --score 1:1", "only a match"),
        ("advise kuhn --hand 3", "report"),
        ("advise missing --hand 3", "missing"),
        ("report game --out ./game", "would replace"),
        ("report game --out no/folder.html", "no/folder.html"),
        ("play", "name a game"),
        ("play --strategy game --seat 2", "seat"),
        ("play seven-fields --strategy game", "another game"),
        ("info so-long-sucker --report page.html", "--report"),
    ] {
        let run = run(&folder, line, b"");
        assert!(run.code == Some(2) && run.errors.contains(cause), "{line}: {}", run.errors);
    }
    succeed(&folder, "check game", "");
}

#[test]
fn a_scripted_game_of_each_kind_runs_to_its_end_and_repeats() {
    let folder = TempDir::new().unwrap();
    for (game, script, ending) in [
        ("liars-dice --dice 2,2 --iterations 50", "call\n1 X 3\n", "The count is"),
        ("liars-dice --dice 1,1,1 --seat 1 --iterations 50", "call\n", "Player 2 had"),
        ("liars-dice --dice 3,1 --reroll --iterations 20", "open 6 6\ncall\n1x1\n", "had"),
        (
            "liars-dice --dice 2,1,1 --faces 3 --match dice --iterations 50",
            "call\n1x3\n",
            "match is over",
        ),
        ("liars-dice --dice 1,1 --match tavern --mugs 3", "call\n1x3\n", "Mugs drunk"),
        ("seven-fields", "7\nbid 2\nstay\n", "The win goes to"),
        (
            "seven-fields --budgets 1,1,1 --teams 0,0,1",
            "pick 7,5\nshow 7\nshow 5\n",
            "seats end on",
        ),
        ("so-long-sucker --players 3 --chips 2", "1\n", " wins"),
        ("leduc --iterations 20", "check\n", "The board card is"),
        ("kuhn", "bet\n", "The game went"),
    ] {
        let line = format!("play {game} --seed 3 --games 2");
        let input = format!("hint\n{}", script.repeat(100));
        let out = succeed(&folder, &line, &input);
        assert!(out.contains(ending) && out.contains("Score: "), "{out}");
        assert!(out.contains("Play") || out.contains("Try "), "no hint in {out}");
        assert!(out.ends_with("after 2 games\n"), "{out}");
        assert_eq!(succeed(&folder, &line, &input), out);
    }
}

#[test]
fn a_slip_asks_again_and_the_end_of_input_leaves() {
    let folder = TempDir::new().unwrap();
    succeed(&folder, "solve liars-dice --dice 1,1 --save game", "");
    let played = run(&folder, "play --strategy game --seed 1 --json", b"9x9\n\xff\n\n2X6\r\n");
    assert_eq!(played.code, Some(0));
    assert_eq!(played.errors.matches("is not a move").count(), 2);
    // The other hand shows only after the call.
    assert!(played.errors.find("Player 1: call").unwrap() < played.errors.find("had").unwrap());
    let score: Value = serde_json::from_str(&played.out).unwrap();
    assert_eq!(score["games"], 1);
    assert_eq!(score["totals"][0].as_f64().unwrap().abs(), 1.0);
    assert!(succeed(&folder, "play --strategy game", "quit\n2x6\n").ends_with("after 0 games\n"));
}

#[test]
fn leduc_has_advice_and_a_report() {
    let folder = TempDir::new().unwrap();
    succeed(&folder, "solve leduc --save game", "");
    let out = succeed(&folder, "advise game --hand K --bids bet,call,K,raise", "");
    assert!(out.contains("player 1, who sees Ks: raise call Kh raise"), "{out}");
    assert!(out.contains("raise   100.0%"), "{out}");
    succeed(&folder, "report game --out page.html", "");
}

#[test]
fn a_strategy_far_from_an_equilibrium_is_not_called_solved() {
    let folder = TempDir::new().unwrap();
    for (flags, is_far) in [("--iterations 1", true), ("--target 1e-4", false)] {
        succeed(&folder, &format!("solve liars-dice --dice 1,1 {flags} --save game"), "");
        succeed(&folder, "report game --out page.html", "");
        for text in [
            succeed(&folder, "advise game --hand 3", ""),
            succeed(&folder, "play --strategy game", ""),
            std::fs::read_to_string(folder.path().join("page.html")).unwrap(),
        ] {
            assert_eq!(text.contains("is far from an equilibrium"), is_far);
            assert!(!text.contains("solved strategy") && !text.contains("Solved"));
        }
    }
}

#[test]
fn without_time_to_evaluate_nothing_is_called_proven() {
    let folder = TempDir::new().unwrap();
    succeed(&folder, "solve liars-dice --dice 1,1 --faces 2 --match dice --save game", "");
    let out = succeed(&folder, "advise game --hand 1 --time 0", "");
    assert!(out.contains("NashConv  unknown") && out.contains("1x1") && !out.contains("Value"));
    for line in ["check game --time 0", "advise game --hand 1 --score 1:1 --time 0"] {
        let refused = run(&folder, line, b"");
        assert!(refused.code == Some(2) && refused.errors.contains("time ran out"), "{line}");
    }
}
