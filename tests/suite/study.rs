//! Looking into a result: decisions, best responses, fixed players, simulated play and matrices.

use ndarray::{Array3, array};
use parlour::formats::gambit::GambitGame;
use parlour::games::kuhn::{Action, View};
use parlour::games::{Kuhn, MatrixGame};
use parlour::{Decision, Evaluator, Fixed, Profile, Solver, Summary, evaluate, simulate};

use crate::gambit::BLUFF;
use crate::support::assert_close;

fn always_bets(game: &Kuhn, player: usize) -> Profile<Kuhn> {
    Profile::uniform(game).with_player(player, |_: &View, _: &[Action]| vec![0.0, 1.0]).unwrap()
}

#[test]
fn action_values_are_conditional_on_the_information_set() {
    let game: GambitGame = BLUFF.parse().unwrap();
    let study = Evaluator::new(&game).study(&Profile::uniform(&game)).unwrap();
    let facing_bet = study.decision(1, &game.information_set(1, 7).unwrap()).unwrap();
    // A call wins 2 three times in four, and loses 2 otherwise.
    assert_eq!((facing_bet.action_values.clone(), facing_bet.reach), (Some(vec![1.0, -1.0]), 0.5));
    assert_eq!(
        facing_bet.to_string(),
        "player 1 at 7 (faces bet): call 50.0% (worth +1.000), fold 50.0% (worth -1.000)"
    );
    let listed: Vec<Decision> = serde_json::from_value(serde_json::json!(study)).unwrap();
    assert_eq!((listed.len(), &listed[2]), (3, &facing_bet));
}

#[test]
fn a_set_that_the_others_avoid_has_no_action_values() {
    let game = Kuhn::new(2).unwrap();
    let study = Evaluator::new(&game).study(&always_bets(&game, 0)).unwrap();
    let unvalued = study.decisions().filter(|(_, decision)| decision.action_values.is_none());
    assert_eq!(unvalued.map(|(_, decision)| decision.player).collect::<Vec<_>>(), [1, 1, 1]);
}

#[test]
fn a_best_response_to_a_closure_earns_what_it_should() {
    let game = Kuhn::new(2).unwrap();
    let response = Evaluator::new(&game).best_response(&always_bets(&game, 0), 1).unwrap();
    // Fold the lowest card for -1, and call with the others for 0 and 2.
    assert_close(evaluate(&game, &response).unwrap().values(), &[-1.0 / 3.0, 1.0 / 3.0], 1e-12);
    assert!(Evaluator::new(&game).best_response(&response, 2).is_err());
}

#[test]
fn with_one_player_fixed_the_rest_reach_an_equilibrium() {
    let game = Kuhn::new(3).unwrap();
    let fixed = Fixed::new(&game, &always_bets(&game, 1), &[1]).unwrap();
    let solution = Solver::new(&fixed).target(1e-4).iterations(20_000).solve().unwrap();
    let whole = evaluate(&game, &fixed.complete(&solution).unwrap()).unwrap();
    let gain = |player: usize| whole.best_response_values()[player] - whole.values()[player];
    assert!(gain(0) + gain(2) <= 1e-4 && gain(1) > 0.1);
    assert_close(whole.values(), solution.values(), 1e-12);

    let faulty = Profile::uniform(&game).with_player(0, |_: &View, _: &[Action]| vec![1.0, 1.0]);
    assert!(Fixed::new(&game, &faulty.unwrap(), &[0]).is_err());
}

#[test]
fn simulated_play_repeats_and_averages_to_the_value() {
    let game = Kuhn::new(2).unwrap();
    let profile = Profile::uniform(&game);
    let play = |seed| simulate(&game, &profile, seed).take(20_000).map(Result::unwrap);
    assert!(play(1).eq(play(1)) && play(1).ne(play(2)));
    assert_close(
        &[play(1).map(|playout| playout.payoffs[0]).sum::<f64>() / 20_000.0],
        &[0.125],
        0.04,
    );
}

#[test]
fn results_go_out_as_csv_and_json() {
    let solution = Solver::new(&Kuhn::new(2).unwrap()).solve().unwrap();
    let csv = solution.history_csv();
    assert!(csv.starts_with("iterations,seconds,nash_conv,low,high\n1,"));
    let last: Vec<f64> =
        csv.lines().last().unwrap().split(',').map(|x| x.parse().unwrap()).collect();
    let bounds = solution.bounds().unwrap();
    assert_eq!(last[2..], [solution.nash_conv().unwrap(), bounds.low(), bounds.high()]);
    let again: Summary = serde_json::from_str(&serde_json::to_string(&solution).unwrap()).unwrap();
    assert_eq!(&again, solution.summary());
}

#[test]
fn matrix_games_go_in_and_out_as_arrays() {
    let game = MatrixGame::zero_sum(&array![[1.0, 2.0, 3.0], [4.0, 5.0, 6.0]]).unwrap();
    let profile = game.profile(&[&array![0.5, 0.5], &array![0.0, 0.0, 1.0]]).unwrap();
    assert_eq!(evaluate(&game, &profile).unwrap().values(), [4.5, -4.5]);
    assert_eq!(game.mixed_strategy(&profile, 1).unwrap(), array![0.0, 0.0, 1.0]);
    assert_eq!(game.payoff_array(1).unwrap()[[1, 0]], -4.0);

    let cube = Array3::<f64>::ones((2, 3, 4));
    assert!(MatrixGame::new(&[&cube, &cube, &cube]).is_ok());
    assert!(MatrixGame::new(&[&cube, &cube]).is_err());
    assert!(MatrixGame::zero_sum(&array![[f64::NAN]]).is_err());
    assert!(MatrixGame::bimatrix(&array![[1, 2]], &array![[1], [2]]).is_err());
    assert!(game.profile(&[&array![0.5, 0.5], &array![1.0]]).is_err());
}

#[test]
fn the_tutorial_shows_the_example_as_it_is() {
    let example = include_str!("../../examples/own_game.rs");
    let code = &example[example.find("use parlour").unwrap()..];
    assert!(include_str!("../../docs/own-game.md").contains(code));
}
