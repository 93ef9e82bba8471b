//! Games that are hard on iteration, and the other kinds of equilibrium.

use serde_json::{Value, json};

use crate::running::Folder;

#[track_caller]
fn assert_near(found: &Value, expected: &[f64]) {
    let found: Vec<f64> = serde_json::from_value(found.clone()).unwrap();
    assert_eq!(found.len(), expected.len());
    assert!(found.iter().zip(expected).all(|(a, b)| (a - b).abs() < 1e-9), "{found:?}");
}

/// The probabilities at one information set.
fn mix(answer: &Value, player: u64, set: u64) -> &Value {
    let is_it = |entry: &&Value| entry["player"] == player && entry["infoset"] == set;
    &answer["strategy"].as_array().unwrap().iter().find(is_it).unwrap()["probabilities"]
}

#[test]
fn games_on_which_iteration_cycles_are_solved() {
    let folder = Folder::new();
    for case in ["cycling-5x5", "skewed-shapley", "general-sum-8x2"] {
        assert_eq!(folder.json(&format!("solve {case}.nfg"))["nash_conv"], 0.0);
    }
    let exact = folder.json("solve general-sum-8x2.nfg --algorithm exact");
    assert_eq!(exact["exact_values"], json!(["133/18", "3/20"]));
    assert_near(&folder.json("solve three-player-cycle.nfg")["values"], &[0.75, 2.0 / 3.0, 1.2]);
}

#[test]
fn a_run_that_turns_to_another_method_can_be_saved_and_resumed() {
    let folder = Folder::new();
    for case in ["cycling-5x5.nfg", "three-player-cycle.nfg"] {
        let whole = folder.json(&format!("solve {case} --iterations 1200"));
        let half = folder.json(&format!("solve {case} --iterations 600 --save run"));
        assert!(whole["converged"] == true && half["converged"] == false);
        for _ in 0..2 {
            let resumed = folder.json("solve --resume run --iterations 600 --save run");
            for key in ["values", "nash_conv", "iterations", "algorithm", "strategy"] {
                assert_eq!(resumed[key], whole[key], "{case}: {key}");
            }
        }
    }
}

#[test]
fn the_scale_of_the_payoffs_changes_no_strategy() {
    let folder = Folder::new();
    folder.write("huge.csv", "0,-1e13,2e13\n3e13,0,-1e13\n-1e13,1e13,0");
    for case in ["matrix.csv", "tiny-payoffs.nfg", "huge.csv"] {
        assert_near(mix(&folder.json(&format!("solve {case}")), 0, 1), &[0.25, 0.25, 0.5]);
    }
    assert_near(mix(&folder.json("solve forbidden-row.nfg"), 0, 1), &[0.25, 0.25, 0.5, 0.0]);
    assert!(folder.text("solve tiny-payoffs.nfg").contains("+2.50000e-8"));
    let iterated = folder.json("solve tiny-payoffs.nfg --algorithm cfr+");
    assert!(iterated["nash_conv"].as_f64().unwrap() < 1e-9);
}

#[test]
fn play_is_sensible_off_the_path() {
    let folder = Folder::new();
    for flags in ["", " --algorithm exact", " --algorithm logit", " --concept sequential"] {
        let solve = |case: &str| folder.json(&format!("solve {case}.efg{flags}"));
        assert_near(&solve("empty-threat")["values"], &[1.0, 1.0]);
        assert_near(mix(&solve("off-path-blunder"), 0, 2), &[0.0, 1.0]);
        assert_near(mix(&solve("river"), 0, 3), &[1.0, 0.0]);
    }
    let river = folder.json("solve river.efg --concept sequential");
    assert!(river["sequential_gap"].as_f64().unwrap() < 1e-9);
    assert_eq!(river["beliefs"][4]["histories"], json!(["nuts, bet", "air, bet"]));
    assert_near(&river["beliefs"][4]["probabilities"], &[2.0 / 3.0, 1.0 / 3.0]);
}

#[test]
fn all_equilibria_are_listed() {
    let folder = Folder::new();
    for (case, count, complete) in [
        ("cycling-5x5.nfg", 3, true),
        ("coordination.nfg", 7, true),
        ("coordination.nfg --pure", 3, true),
        ("bimatrix.csv", 3, true),
        ("two-matrices.txt", 3, true),
        ("empty-threat.efg --pure", 2, true),
        ("nine-equilibria.nfg --pure", 4, true),
        ("nine-equilibria.nfg", 9, false),
        ("huge-payoffs.nfg", 1, false),
        ("continuum.nfg", 7, false),
    ] {
        let found = folder.json(&format!("solve {case} --all"));
        assert_eq!(found["equilibria"].as_array().unwrap().len(), count, "{case}");
        assert_eq!(found["complete"], complete, "{case}");
    }
    let text = folder.text("solve three-equilibria.nfg --all");
    assert!(["3  3", "4  8/3", "3  14/5"].iter().all(|values| text.contains(values)), "{text}");
}

#[test]
fn a_continuum_is_named_as_one() {
    let folder = Folder::new();
    // Each continuum's dimension, and the number of listed equilibria in it.
    let shapes = |case: &str| -> Vec<(u64, usize)> {
        let shape = |one: &Value| {
            (one["dimension"].as_u64().unwrap(), one["equilibria"].as_array().unwrap().len())
        };
        folder.json(&format!("solve {case} --all"))["continua"]
            .as_array()
            .unwrap()
            .iter()
            .map(shape)
            .collect()
    };
    let table = |payoffs: &str| format!(r#"NFG 1 R "" {{ "A" "B" "C" }} {{ 2 2 2 }} {payoffs}"#);
    folder.write("cube.nfg", &table(&"0 ".repeat(24)));
    // A and C have dominant strategies but for this: A stays out only while B fights half the time.
    folder.write("entry.nfg", &table("0 2 1  -1 -1 1  0 2 1  1 1 1  0 2 0  -1 -1 0  0 2 0  1 1 0"));
    folder.write("flat.csv", "0,0\n0,0");
    assert_eq!(shapes("continuum.nfg"), [(1, 2); 6]);
    assert_eq!(shapes("cube.nfg"), [(3, 8)]);
    assert_eq!(shapes("entry.nfg"), [(1, 2)]);
    assert_eq!(shapes("flat.csv"), [(2, 4)]);
    assert_eq!(shapes("empty-threat.efg"), [(1, 2)]);
    for case in ["bimatrix.csv", "nine-equilibria.nfg", "huge-payoffs.nfg"] {
        assert_eq!(shapes(case), [], "{case}");
    }
    assert!(folder.text("solve continuum.nfg --all").contains("6 continua"));
    // The first player may bluff with anything from 0 to 1/3, and the second has one strategy.
    let kuhn = folder.json("solve kuhn --all");
    assert!(kuhn["equilibria"].as_array().unwrap().iter().all(|one| one["exact_value"] == "-1/18"));
    assert!(matches!(shapes("kuhn")[..], [(1, _)]));
}

#[test]
fn the_best_correlated_equilibrium_of_chicken_is_aumanns() {
    let folder = Folder::new();
    folder.write("chicken.csv", "6 6,2 7\n7 2,0 0");
    for concept in ["correlated", "coarse-correlated"] {
        let found = folder.json(&format!("solve chicken.csv --concept {concept}"));
        assert_near(&found["values"], &[5.25, 5.25]);
        assert!(found["gap"] == 0.0 && found["distribution"][0]["exact"] == "1/2");
    }
    folder.refuses("solve chicken.csv --all --concept correlated", "no other --concept");
    folder.refuses("solve chicken.csv --all --save run", "no --save");
}

#[test]
fn a_logit_equilibrium_has_the_odds_of_its_payoffs() {
    let folder = Folder::new();
    folder.write("dilemma.csv", "3 3,0 5\n5 0,2 2");
    let found = folder.json("solve dilemma.csv --concept logit --lambda 1/2");
    let share = 1.0 / (1.0 + 1f64.exp());
    assert_near(mix(&found, 0, 1), &[share, 1.0 - share]);
    for case in ["three-player-cycle.nfg --lambda 7", "kuhn --lambda 3", "kuhn --lambda 0"] {
        let found = folder.json(&format!("solve {case} --concept logit"));
        assert!(found["gap"].as_f64().unwrap() < 1e-10, "{case}");
    }
    for lambda in ["2", "2.000001", "3"] {
        let found =
            folder.json(&format!("solve bifurcation.csv --concept logit --lambda {lambda}"));
        assert_near(mix(&found, 0, 1), &[0.5, 0.5]);
    }
    folder.refuses("solve dilemma.csv --concept logit", "--lambda");
}
