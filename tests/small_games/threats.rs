//! Under `auto`, what is played off the path is a best reply there, at any size and under any flag.

use parlour::formats::gambit::GambitGame;
use parlour::{Solution, Solver};

use crate::running::Folder;

/// Chance picks one of `count` copies of `tree`, in which `#` is the copy's number and `'` is an empty name.
fn copies(count: usize, players: &str, tree: &str) -> GambitGame {
    let chances = format!(r#""" 1/{count} "#).repeat(count);
    let tree = tree.replace('\'', "\"\"");
    let trees: String = (1..=count).map(|copy| tree.replace('#', &copy.to_string())).collect();
    format!(r#"EFG 2 R "" {{ {players} }} c "" 1 "" {{ {chances} }} 0 {trees}"#).parse().unwrap()
}

#[track_caller]
fn assert_credible(solution: &Solution<GambitGame>, values: &[f64]) {
    let summary = solution.summary();
    assert!(summary.converged && summary.off_path_gain.unwrap_or(0.0) <= 1e-3, "{summary:?}");
    assert!(summary.values.iter().zip(values).all(|(a, b)| (a - b).abs() < 5e-3), "{summary:?}");
}

const TWO: &str = r#""A" "B""#;
const ENTRY: &str =
    "p ' 1 #1 ' { ' ' } 0 t ' 1 ' { 0 2 } p ' 2 #1 ' { ' ' } 0 t ' 2 ' { -3 -1 } t ' 3 ' { 1 1 } ";

#[test]
fn no_flag_and_no_size_brings_an_empty_threat() {
    let folder = Folder::new();
    assert_eq!(
        folder.json("solve empty-threat.efg --target 1e-3")["values"],
        serde_json::json!([1.0, 1.0])
    );
    for count in [1, 26, 700] {
        let game = copies(count, TWO, ENTRY);
        let solver = || Solver::new(&game);
        for solver in [solver(), solver().target(1e-6), solver().seed(2), solver().iterations(500)]
        {
            assert_credible(&solver.solve().unwrap(), &[1.0, 1.0]);
        }
    }
}

#[test]
fn a_third_player_carries_out_no_empty_threat() {
    let tree = "p ' 1 #1 ' { ' ' } 0 t ' 1 ' { 0 2 2 } p ' 2 #1 ' { ' ' } 0 t ' 2 ' { -3 0 0 } \
                p ' 3 #1 ' { ' ' } 0 t ' 3 ' { -3 -3 -1 } t ' 4 ' { 1 1 1 } ";
    let game = copies(200, r#""A" "B" "C""#, tree);
    assert_credible(&Solver::new(&game).solve().unwrap(), &[1.0, 1.0, 1.0]);
}

#[test]
fn play_off_the_path_mixes_where_it_must() {
    // After entry comes a zero-sum game of value 1/5, in which both take the first action 2/5 of the time.
    let tree = "p ' 1 #1 ' { ' ' } 0 t ' 1 ' { 5 -5 } p ' 1 #2 ' { ' ' } 0 \
                p ' 2 #1 ' { ' ' } 0 t ' 2 ' { 2 -2 } t ' 3 ' { -1 1 } \
                p ' 2 #1 0 t ' 3 t ' 4 ' { 1 -1 } ";
    let game = copies(100, TWO, tree);
    let solution = Solver::new(&game).solve().unwrap();
    assert_credible(&solution, &[5.0, -5.0]);
    let study = parlour::Evaluator::new(&game).study(solution.profile()).unwrap();
    for (player, set) in [(0, 72), (1, 71)] {
        let decision = study.decision(player, &game.information_set(player, set).unwrap()).unwrap();
        assert!((decision.probabilities[0] - 0.4).abs() < 1e-2, "{decision}");
    }
}

#[test]
fn a_long_centipede_is_taken_at_every_turn() {
    let turn = |at: usize| {
        let (mover, mut payoffs) = (at % 2, [at; 2]);
        payoffs[mover] += 2;
        format!(
            r#"p "" {} {} "" {{ "" "" }} 0 t "" {} "" {{ {} {} }} "#,
            mover + 1,
            at + 1,
            at + 1,
            payoffs[0],
            payoffs[1]
        )
    };
    let turns: String = (0..120).map(turn).collect();
    let game: GambitGame =
        format!(r#"EFG 2 R "" {{ {TWO} }} {turns} t "" 999 "" {{ 122 120 }}"#).parse().unwrap();
    let solution = Solver::new(&game).solve().unwrap();
    assert_credible(&solution, &[2.0, 0.0]);
    let study = parlour::Evaluator::new(&game).study(solution.profile()).unwrap();
    assert!(study.decisions().all(|(_, decision)| decision.probabilities[0] > 0.99));
}

#[test]
fn a_threat_beside_a_game_of_bluffing_is_not_carried_out() {
    let poker =
        parlour::formats::gambit::to_efg(&parlour::games::Leduc::with(2, 2).unwrap(), "").unwrap();
    let entry = ENTRY.replace('#', "9000").replace("t ' ", "t ' 900").replace('\'', "\"\"");
    let text = format!(
        r#"EFG 2 R "" {{ {TWO} }} c "" 9000 "" {{ "" 1/2 "" 1/2 }} 0 {entry} {}"#,
        poker.split_once("\n\n").unwrap().1
    );
    let game: GambitGame = text.parse().unwrap();
    let solution = Solver::new(&game).solve().unwrap();
    let study = parlour::Evaluator::new(&game).study(solution.profile()).unwrap();
    for player in 0..2 {
        let decision =
            study.decision(player, &game.information_set(player, 90001).unwrap()).unwrap();
        assert!(solution.converged() && decision.probabilities[1] > 0.99, "{decision}");
    }
}
