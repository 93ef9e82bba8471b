//! Faults that users of game solvers have run into, one test each.

use parlour::formats::gambit::{GambitGame, to_efg};
use parlour::games::liars_dice::{Match, MatchKind};
use parlour::games::{Kuhn, Leduc, LiarsDice, SevenFields, SoLongSucker};
use parlour::{Algorithm, Error, Evaluator, Game, Profile, Solution, Solver, evaluate};

use crate::gambit::BLUFF;
use crate::sampling::{VAST, sampler};
use crate::support::assert_close;

const ITERATIVE: [Algorithm; 6] = {
    use Algorithm::*;
    [Auto, Cfr, CfrPlus, Dcfr, PcfrPlus, Mccfr]
};

fn game(text: &str) -> GambitGame {
    text.parse().unwrap()
}

fn uniform_values(text: &str) -> Vec<f64> {
    let game = game(text);
    evaluate(&game, &Profile::uniform(&game)).unwrap().values().to_vec()
}

fn mixes<G: Game>(game: &G, solution: &Solution<G>) -> Vec<Vec<f64>> {
    let study = Evaluator::new(game).study(solution.profile()).unwrap();
    study.decisions().map(|(_, decision)| decision.probabilities).collect()
}

#[test]
fn imperfect_recall_is_refused_by_name() {
    let driver = game(
        r#"EFG 2 R "" { "Driver" }
        p "" 1 4 "junction" { "exit" "go on" } 0  t "" 0
        p "" 1 4 0  t "" 1 "" { 4 }  t "" 2 "" { 1 }"#,
    );
    let solved = |algorithm| Solver::new(&driver).algorithm(algorithm).solve().unwrap_err();
    let refusals = ITERATIVE.into_iter().chain([Algorithm::Exact, Algorithm::Search]).map(solved);
    for refusal in refusals.chain(evaluate(&driver, &Profile::uniform(&driver)).err()) {
        assert!(matches!(refusal, Error::ImperfectRecall { .. }), "{refusal}");
        assert!(refusal.to_string().contains("4 (junction)"), "{refusal}");
    }
}

#[test]
fn states_that_print_alike_stay_apart() {
    let alike = BLUFF.replace("has low", "has high").replace("\"low\"", "\"high\"");
    let alike = game(&alike.replace("\"bet\"", "\"fold\""));
    for alike in [&alike, &game(&to_efg(&alike, "").unwrap())] {
        for algorithm in [Algorithm::Auto, Algorithm::Mccfr, Algorithm::Exact] {
            let solution = Solver::new(alike).algorithm(algorithm).target(0.01).solve().unwrap();
            assert_close(&solution.values()[..1], &[-1.0 / 3.0], 0.01);
        }
    }
}

#[test]
fn a_sampled_strategy_is_even_where_it_has_not_been() {
    let game = Leduc::new();
    let solution = sampler(&game).iterations(1).solve().unwrap();
    let mixes = mixes(&game, &solution);
    let even = mixes.iter().filter(|mix| mix.iter().all(|&p| p == mix[0])).count();
    assert!(0 < even && even < mixes.len() && mixes.len() == 936);
    assert_eq!(
        solution.nash_conv().unwrap(),
        evaluate(&game, solution.profile()).unwrap().nash_conv()
    );
}

#[test]
fn probabilities_off_the_equilibrium_path_sum_to_one() {
    let game = game(
        r#"EFG 2 R "" { "A" "B" }
        p "" 1 1 "" { "safe" "rash" } 0  t "" 1 "" { 5 -5 }
        p "" 2 1 "" { "l" "r" } 0
        p "" 1 2 "" { "l" "r" } 0  t "" 2 "" { 1 -1 }  t "" 0
        p "" 1 2 0  t "" 0  t "" 2"#,
    );
    for algorithm in ITERATIVE.into_iter().chain([Algorithm::Exact]) {
        let solution = Solver::new(&game).algorithm(algorithm).solve().unwrap();
        let sums: Vec<f64> = mixes(&game, &solution).iter().map(|mix| mix.iter().sum()).collect();
        assert_close(&sums, &[1.0; 3], 1e-12);
        assert_close(solution.values(), &[5.0, -5.0], 1e-3);
    }
}

fn assert_resumes_bit_for_bit<G: Game + 'static>(game: &G, name: &str) {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("half");
    for algorithm in ITERATIVE {
        let solver = |count| Solver::new(game).target(1e-6).iterations(count);
        let fresh = |count| solver(count).algorithm(algorithm).seed(3).solve().unwrap();
        fresh(50).save(game, &path).unwrap();
        let resumed = solver(50).resume(Solution::load(game, &path).unwrap()).solve().unwrap();
        let [resumed, whole] = [resumed, fresh(100)].map(|run| {
            assert!(run.converged() || run.summary().iterations == 100, "{name}, {algorithm}");
            (run.summary().iterations, run.nash_conv().unwrap(), mixes(game, &run))
        });
        assert!(resumed == whole, "{name}, {algorithm}");
    }
}

#[test]
fn fifty_iterations_and_fifty_more_are_a_hundred() {
    let round = |faces| LiarsDice::builder().dice([1, 1]).faces(faces);
    let duel = Match::builder(MatchKind::LastStanding).round(round(2)).limits([1, 2]);
    let fields = SevenFields::builder().budgets([1, 1, 1]).fields(3);
    assert_resumes_bit_for_bit(&Kuhn::new(3).unwrap(), "Kuhn");
    assert_resumes_bit_for_bit(&Leduc::new(), "Leduc");
    assert_resumes_bit_for_bit(&round(3).build().unwrap(), "Liar's Dice");
    assert_resumes_bit_for_bit(&duel.build().unwrap(), "a match");
    assert_resumes_bit_for_bit(&fields.build().unwrap(), "seven fields");
    assert_resumes_bit_for_bit(&SoLongSucker::opening(2, 3).unwrap(), "So Long Sucker");
    assert_resumes_bit_for_bit(&game(BLUFF), "a Gambit file");
}

#[test]
fn many_histories_are_refused_with_a_figure_and_a_way_forward() {
    let message = Solver::new(&VAST).algorithm(Algorithm::Dcfr).solve().unwrap_err().to_string();
    assert!(message.contains("8.8e12 histories") && message.contains("mccfr"), "{message}");
}

#[test]
fn players_from_two_solvers_can_be_combined() {
    let game = Kuhn::new(2).unwrap();
    let exact = Solver::new(&game).algorithm(Algorithm::Exact).solve().unwrap();
    let sampled = sampler(&game).iterations(5).solve().unwrap();
    let mixed = exact.profile().clone().with_player_from(1, sampled.profile()).unwrap();
    let bounds = evaluate(&game, &mixed).unwrap().bounds().unwrap();
    let expected = [-1.0 / 18.0, sampled.bounds().unwrap().high()];
    assert_close(&[bounds.low(), bounds.high()], &expected, 1e-12);
}

#[test]
#[cfg(feature = "cli")]
fn the_unit_of_the_target_is_stated() {
    for arguments in ["solve --help", "solve kuhn", "solve kuhn --target -1", "info kuhn"] {
        let output = crate::saved_command::parlour(arguments, ".".as_ref());
        let text = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
        assert!(text.contains("payoff units"), "{text}");
    }
}

#[test]
fn rounded_probabilities_are_normalised_and_wrong_ones_refused() {
    let lottery = |third: &str| {
        format!(
            "EFG 2 R \"\" {{ \"A\" }}\nc \"\" 1 \"\" {{ \"\" {third} \"\" {third} \"\" {third} }} 0
            t \"\" 1 \"\" {{ 3 }} t \"\" 0 t \"\" 0"
        )
    };
    for (third, warnings) in [("0.333", 1), ("0.3333333333333333", 0), ("1/3", 0)] {
        assert_eq!(uniform_values(&lottery(third)), [1.0]);
        assert_eq!(game(&lottery(third)).warnings().len(), warnings);
    }
    let refusal = lottery("0.3").parse::<GambitGame>().unwrap_err();
    assert!(matches!(refusal, Error::Parse { line: 2, .. }), "{refusal}");
}

#[test]
fn payoffs_on_inner_nodes_add_to_the_leaves() {
    let tolls = r#"EFG 2 R "" { "A" "B" }
        p "" 1 1 "" { "l" "r" } 1 "" { 10 100 }
        p "" 2 1 "" { "only" } 2 "" { 0 0 }  t "" 1
        p "" 2 2 "" { "only" } 3 "" { 2 4 }  t "" 0"#;
    assert_eq!(uniform_values(tolls), [(20.0 + 12.0) / 2.0, (200.0 + 104.0) / 2.0]);
}

#[test]
fn commas_between_payoffs_make_no_difference() {
    let export = |text: &str| to_efg(&game(text), "").unwrap();
    assert_eq!(export(&BLUFF.replace(',', "")), export(BLUFF));
    assert_eq!(export(&BLUFF.replace(", ", ",")), export(BLUFF));
}
