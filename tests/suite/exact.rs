//! Answers in exact fractions.

use std::time::Duration;

use ndarray::{Array2, array};
use parlour::formats::gambit::GambitGame;
use parlour::games::liars_dice::{Raise, Wild};
use parlour::games::{Kuhn, Leduc, LiarsDice, MatrixGame};
use parlour::{Algorithm, Error, Game, Number, Solution, Solver, evaluate};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::gambit::{BLUFF, chain};
use crate::support::assert_close;

/// The exact solution, after a second opinion from the evaluation in floats.
fn exact<G: Game>(game: &G) -> Solution<G> {
    let solution = Solver::new(game).algorithm(Algorithm::Exact).solve().unwrap();
    let floats = evaluate(game, solution.profile()).unwrap();
    assert_close(floats.values(), solution.values(), 1e-9);
    assert!(floats.nash_conv() < 1e-9 && solution.converged());
    solution
}

fn value<G: Game>(game: &G) -> String {
    exact(game).summary().exact_value.clone().unwrap()
}

#[test]
fn kuhn_poker_is_worth_minus_an_eighteenth() {
    assert_eq!(value(&Kuhn::new(2).unwrap()), "-1/18");
}

/// These are large enough to start from a rough equilibrium.
#[test]
fn rounds_of_liars_dice_have_their_known_values() {
    let round = |faces| LiarsDice::builder().dice([1, 1]).faces(faces);
    assert_eq!(value(&round(4).build().unwrap()), "-1/8");
    assert_eq!(value(&round(4).wild(Wild::Top).build().unwrap()), "1/16");
    assert_eq!(value(&round(5).raise(Raise::Max).build().unwrap()), "1/5");
}

#[test]
fn the_probabilities_are_exact_too() {
    let game: GambitGame = BLUFF.parse().unwrap();
    let solution = exact(&game);
    let mix =
        |player, set| solution.exact_probabilities(player, &game.information_set(player, set)?);
    assert_eq!(mix(0, 3).unwrap(), [Number::ratio(1, 9), Number::ratio(8, 9)]);
    assert_eq!(mix(1, 7).unwrap(), [Number::ratio(2, 3), Number::ratio(1, 3)]);
    assert_eq!(solution.summary().exact_values.clone().unwrap(), ["-1/3", "1/3"]);
}

#[test]
fn a_constant_sum_need_not_be_zero() {
    let game = MatrixGame::bimatrix(&array![[2, 0], [0, 1]], &array![[3, 5], [5, 4]]).unwrap();
    assert_eq!(exact(&game).summary().exact_values.clone().unwrap(), ["2/3", "13/3"]);
}

/// A diagonal game is worth one over the sum of the reciprocals, whatever their sizes.
#[test]
fn payoffs_too_far_apart_for_floats_are_solved() {
    let game = MatrixGame::zero_sum(&Array2::from_diag(&array![1e30, 1.0, 1e-30])).unwrap();
    let (big, zeros) = (format!("1{}", "0".repeat(30)), "0".repeat(29));
    assert_eq!(value(&game), format!("{big}/1{zeros}1{zeros}1"));
}

/// A row that is never worth playing leaves the value alone, but its size blinds the floats. So
/// this compares the float programme with the exact simplex method.
#[test]
fn random_matrices_have_one_value_by_both_methods() {
    let mut random = ChaCha8Rng::seed_from_u64(5);
    for _ in 0..60 {
        let shape = (random.random_range(2..9), random.random_range(1..9));
        let mut matrix = Array2::from_shape_fn(shape, |_| f64::from(random.random_range(-3..4)));
        matrix.row_mut(0).fill(-3.0);
        let plain = value(&MatrixGame::zero_sum(&matrix).unwrap());
        matrix[[0, 0]] = -1e40;
        let blinded = MatrixGame::zero_sum(&matrix).unwrap();
        let solution = Solver::new(&blinded).algorithm(Algorithm::Exact).solve().unwrap();
        assert_eq!(solution.summary().exact_value, Some(plain), "{matrix}");
    }
}

#[test]
fn perfect_information_is_solved_for_any_payoffs() {
    let entry: GambitGame = r#"EFG 2 R "" { "Entrant" "Incumbent" "Buyer" }
        p "" 1 1 "" { "stay out" "enter" } 0
        t "" 1 "" { 1 9 0 }
        p "" 2 1 "" { "fight" "share" } 0
        t "" 2 "" { -1 0 9 }
        c "" 1 "" { "boom" 1/3 "slump" 2/3 } 0
        t "" 3 "" { 4 4 1 }
        t "" 4 "" { 0 1 1 }"#
        .parse()
        .unwrap();
    assert_eq!(exact(&entry).summary().exact_values.clone().unwrap(), ["4/3", "2", "1"]);
    let searched = Solver::new(&entry).algorithm(Algorithm::Search).solve().unwrap();
    assert_eq!(searched.summary().exact_value.as_deref(), Some("4/3"));
    assert_eq!(value(&chain(20_000).parse::<GambitGame>().unwrap()), "1");
}

#[test]
fn a_lone_player_may_lack_information() {
    let guess: GambitGame = r#"EFG 2 R "" { "Guesser" }
        c "" 1 "" { "a" 1/3 "b" 2/3 } 0
        p "" 1 1 "" { "a" "b" } 0  t "" 1 "" { 1 }  t "" 0
        p "" 1 1 0  t "" 0  t "" 1"#
        .parse()
        .unwrap();
    assert_eq!(value(&guess), "2/3");
}

#[test]
fn other_games_are_refused() {
    let dilemma = MatrixGame::bimatrix(&array![[3, 0], [5, 1]], &array![[3, 5], [0, 1]]).unwrap();
    let three = parlour::games::Kuhn::new(3).unwrap();
    for refusal in [
        Solver::new(&dilemma).algorithm(Algorithm::Search).solve().unwrap_err(),
        Solver::new(&three).algorithm(Algorithm::Exact).solve().unwrap_err(),
    ] {
        assert!(matches!(refusal, Error::Unsupported { .. }), "{refusal}");
    }
}

#[test]
fn a_run_cut_short_gives_true_bounds_and_no_fraction() {
    let game = Leduc::new();
    let solver = || Solver::new(&game).algorithm(Algorithm::Exact);
    for solver in [solver().iterations(5), solver().time(Duration::ZERO)] {
        let solution = solver.solve().unwrap();
        assert!(!solution.converged() && solution.summary().exact_value.is_none());
        assert!(solution.bounds().unwrap().contains(-0.085606424));
    }
}
