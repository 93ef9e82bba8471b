//! Every long computation ends with its budget, and says only what it has proven by then.

use std::time::Duration;

use ndarray::array;
use num_rational::BigRational;
use parlour::games::liars_dice::{Match, MatchKind};
use parlour::games::{Kuhn, Leduc, LiarsDice, MatrixGame, SevenFields};
use parlour::{Algorithm, Budget, Error, Evaluator, Game, Profile, Solver, StopHandle, TreeKind};
use parlour::{check_within, estimate_within, evaluate};

fn stopped() -> StopHandle {
    let handle = StopHandle::new();
    handle.stop();
    handle
}

fn assert_stops<G: Game>(game: &G) {
    let profile = Profile::uniform(game);
    for budget in [Budget::new().time(Duration::ZERO), Budget::new().stop_handle(stopped())] {
        let evaluator = Evaluator::new(game).budget(budget.clone());
        assert!(matches!(evaluator.evaluate(&profile), Err(Error::Stopped { .. })));
        assert!(matches!(evaluator.best_response(&profile, 0), Err(Error::Stopped { .. })));
        assert!(matches!(check_within(game, &budget), Err(Error::Stopped { .. })));
        assert!(estimate_within(game, &profile, 0, &budget).unwrap().games >= 1);
    }
}

#[test]
fn a_budget_that_has_ended_stops_each_kind_of_evaluation() {
    let round = LiarsDice::builder().dice([1, 1]).faces(3);
    assert_stops(&Kuhn::new(5).unwrap());
    assert_stops(&Leduc::new());
    assert_stops(&Match::builder(MatchKind::LastStanding).round(round).build().unwrap());
}

#[test]
fn a_run_that_cannot_finish_one_check_reports_unknown_and_can_go_on() {
    let round = LiarsDice::builder().dice([5; 4]).reroll(true);
    let game = Match::builder(MatchKind::Dice).round(round).build().unwrap();
    let solver = || Solver::new(&game).threads(1);
    let solution = solver().time(Duration::from_millis(300)).solve().unwrap();
    assert!(solution.nash_conv().unwrap_err().to_string().contains("the time ran out"));
    assert!(!solution.converged() && solution.summary().estimate.is_some());
    let resumed = solver().resume(solution).stop_handle(stopped()).solve().unwrap();
    assert!(resumed.nash_conv().unwrap_err().to_string().contains("was stopped"));
}

#[test]
fn vectors_of_hands_and_kinds_of_round_count_against_the_memory() {
    let wide = LiarsDice::builder().dice([10, 10]).faces(10).build().unwrap();
    let solver = Solver::new(&wide).algorithm(Algorithm::Dcfr).tree(TreeKind::Public);
    let refusal = solver.memory(50 << 20).iterations(1).solve().unwrap_err();
    assert!(matches!(refusal, Error::TooLarge { .. }), "{refusal}");

    let fields = SevenFields::builder().budgets([1; 5]).fields(30).build().unwrap();
    let refusal = Solver::new(&fields).tree(TreeKind::Public).iterations(1).solve().unwrap_err();
    assert!(matches!(refusal, Error::TooLarge { .. }), "{refusal}");

    let round = LiarsDice::builder().dice([20, 20]);
    let long = Match::builder(MatchKind::Bluff).round(round).build().unwrap();
    let refusal = Solver::new(&long).memory(200 << 20).iterations(1).solve().unwrap_err();
    assert!(matches!(refusal, Error::TooLarge { .. }), "{refusal}");
}

#[test]
fn bounds_hold_the_exact_value_without_any_tolerance() {
    let exact = |float: f64| BigRational::from_float(float).unwrap();
    for corner in 1..40 {
        // The value of this game is (2 c - 1) / (c + 4).
        let game = MatrixGame::zero_sum(&array![[2, -1], [-1, corner]]).unwrap();
        let value = BigRational::new((2 * corner - 1).into(), (corner + 4).into());
        let solution = Solver::new(&game).algorithm(Algorithm::Exact).solve().unwrap();
        let evaluated = evaluate(&game, solution.profile()).unwrap().bounds().unwrap();
        for bounds in [solution.bounds().unwrap(), evaluated] {
            assert!(exact(bounds.low()) <= value && value <= exact(bounds.high()), "{bounds:?}");
            assert!(bounds.width() < 1e-12);
        }
    }
}

#[test]
fn a_huge_loss_that_nobody_risks_does_not_widen_the_bounds() {
    let game = MatrixGame::zero_sum(&array![[1.0, 1.0], [-1e30, -1e30]]).unwrap();
    let profile = game.profile(&[&array![1.0, 0.0], &array![0.5, 0.5]]).unwrap();
    assert!(evaluate(&game, &profile).unwrap().bounds().unwrap().width() < 1e-12);
}

#[test]
fn the_count_of_actions_is_that_of_the_returned_strategies() {
    // The trees of this run are rebuilt at its last iteration, and then hold two actions.
    let game = LiarsDice::builder().dice([3, 3]).build().unwrap();
    let solver = Solver::new(&game).algorithm(Algorithm::Dcfr).tree(TreeKind::Public);
    assert!(solver.iterations(615).solve().unwrap().summary().public_edges.unwrap() > 100);
}
