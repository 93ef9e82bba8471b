//! "Target reached" means the same at any scale.

use parlour::formats::gambit::GambitGame;
use parlour::{Algorithm, Evaluator, Profile, Solver};

use crate::running::Folder;

#[test]
fn the_default_target_ignores_rows_that_nobody_plays() {
    let folder = Folder::new();
    let table = folder.read("outlier.csv");
    let width = table.lines().next().unwrap().split(',').count();
    let far_row = |row: usize| {
        (0..width)
            .map(|column| format!("-{}", 5 + (row * 7 + column * 3) % 11))
            .collect::<Vec<_>>()
            .join(",")
            + "\n"
    };
    folder.write("outliers.csv", &(table.clone() + &(0..150).map(far_row).collect::<String>()));
    for case in ["outlier.csv", "outliers.csv"] {
        let found = folder.json(&format!("solve {case}"));
        assert!(
            (found["values"][0].as_f64().unwrap() - 9.98e-8).abs() < 1e-8,
            "{case}: {}",
            found["values"]
        );
    }
}

#[test]
fn a_small_stake_gives_the_same_answer_in_small() {
    let folder = Folder::new();
    let solve =
        |stake| folder.json(&format!("solve liars-dice --dice 2,1 --faces 4 --stake {stake}"));
    let value = solve(1.0)["values"][0].as_f64().unwrap();
    for stake in [0.1, 0.01] {
        assert!(
            (solve(stake)["values"][0].as_f64().unwrap() / stake - value).abs() < 3e-3,
            "{stake}"
        );
    }
}

#[test]
fn a_constant_added_to_every_payoff_changes_no_distance() {
    let game = |zeros: usize| -> GambitGame {
        let payoff = |digit: &str| format!("1{}{digit}", "0".repeat(zeros));
        let payoffs: Vec<_> = "3 0 1 2 0 3 2.5 0.5".split(' ').map(payoff).collect();
        format!(r#"NFG 1 R "" {{ "A" "B" }} {{ 2 2 }} {}"#, payoffs.join(" ")).parse().unwrap()
    };
    let distances = |game: &GambitGame| {
        let uniform = Evaluator::new(game).evaluate(&Profile::uniform(game)).unwrap().nash_conv();
        let run = Solver::new(game).algorithm(Algorithm::Cfr).iterations(7).solve().unwrap();
        assert!(!run.converged());
        [uniform, run.nash_conv().unwrap()]
    };
    let plain = distances(&game(0));
    for zeros in [14, 17, 40] {
        let shifted = game(zeros);
        assert!(
            distances(&shifted).iter().zip(plain).all(|(a, b)| b > 0.01 && (a - b).abs() < 1e-12)
        );
        let bounds = Solver::new(&shifted).iterations(50).solve().unwrap().bounds().unwrap();
        assert!(bounds.contains(10f64.powi(zeros as i32 + 1) + 5.0 / 3.0), "{bounds}");
    }
}
