//! Locked information sets, and restricted Nash responses.

use parlour::games::{Kuhn, Leduc, LiarsDice, MatrixGame, kuhn::Action};
use parlour::{Evaluator, Fixed, Game, Profile, Solver, TreeKind, evaluate};

const TREES: [TreeKind; 2] = [TreeKind::Flat, TreeKind::Public];

#[test]
fn a_lock_holds_and_the_rest_answers_it() {
    let game = Kuhn::new(2).unwrap();
    let at =
        |line: &[Action]| line.iter().fold(game.start(), |state, action| game.next(&state, action));
    let queen = game.view(&at(&[Action::Deal(0), Action::Deal(1), Action::Bet]));
    let jack = game.view(&at(&[Action::Deal(0), Action::Deal(1)]));
    // Against a queen that always folds, the jack always bluffs.
    let solver = || Solver::new(&game).target(1e-7);
    let solution = solver().lock(1, queen, [1.0, 0.0]).solve().unwrap();
    let mix = |player, view| {
        solution.profile().probabilities(&game, player, view, &[Action::Pass, Action::Bet]).unwrap()
    };
    assert!(solution.converged() && solution.bounds().is_err());
    assert!(mix(1, &queen) == [1.0, 0.0] && mix(0, &jack)[1] > 0.999);
    let whole = evaluate(&game, solution.profile()).unwrap();
    assert!(whole.nash_conv() > 0.1 && (whole.values()[0] - solution.values()[0]).abs() < 1e-6);
    for (player, wrong) in [
        (1, vec![0.5]),
        (1, vec![0.7, 0.7]),
        (1, vec![f64::NAN, 1.0]),
        (0, vec![1.0, 0.0]),
        (2, vec![1.0, 0.0]),
    ] {
        assert!(
            solver().lock(player, queen, wrong).solve().unwrap_err().to_string().contains("lock")
        );
    }
}

#[test]
fn locking_a_whole_player_gives_the_figures_of_fixing_that_player() {
    let game = LiarsDice::builder().dice([1, 1, 1]).faces(2).build().unwrap();
    let known = Solver::new(&game).iterations(3).solve().unwrap().profile().clone();
    let study = Evaluator::new(&game).study(&known).unwrap();
    let fixed = Fixed::new(&game, &known, &[1]).unwrap();
    let expected =
        Solver::new(&fixed).algorithm(parlour::Algorithm::Mmd).iterations(30).solve().unwrap();
    for tree in TREES {
        let mut solver =
            Solver::new(&game).tree(tree).algorithm(parlour::Algorithm::Mmd).iterations(30);
        for (view, decision) in study.decisions().filter(|(_, decision)| decision.player == 1) {
            solver = solver.lock(1, view.clone(), decision.probabilities);
        }
        let found = solver.solve().unwrap().nash_conv().unwrap();
        assert!((found - expected.nash_conv().unwrap()).abs() < 1e-12);
    }
}

#[test]
fn exploiting_rock_gains_as_much_as_it_risks() {
    let game = MatrixGame::zero_sum(&ndarray::array![[0, -1, 1], [1, 0, -1], [-1, 1, 0]]).unwrap();
    let rock = ndarray::array![1.0, 0.0, 0.0];
    let known = game.profile(&[&rock, &rock]).unwrap();
    // Two thirds of paper and a third of rock win 2/3 against rock, and lose at most 1/3.
    for (player, floor, value) in
        [(0, -1.0 / 6.0, 1.0 / 3.0), (1, -1.0 / 3.0, 2.0 / 3.0), (0, -2.0, 1.0)]
    {
        let found = Solver::new(&game).target(1e-7).exploit(player, &known, floor).unwrap();
        assert!(found.worst_case >= floor && (found.value - value).abs() < 1e-4, "{found:?}");
        assert!((found.most_value - value).abs() < 1e-3, "{found:?}");
    }
    assert!(Solver::new(&game).exploit(0, &known, 0.1).unwrap_err().to_string().contains("safest"));
    assert!(Solver::new(&game).restricted_response(0, &known, 1.5).is_err());
}

#[test]
fn a_restricted_response_in_leduc_keeps_its_worst_case_on_both_trees() {
    let game = Leduc::new();
    let known = Profile::uniform(&game);
    let values = TREES.map(|tree| {
        let found = Solver::new(&game).tree(tree).target(5e-3).exploit(1, &known, -0.1).unwrap();
        let checked = evaluate(&game, &found.profile).unwrap();
        assert!(-checked.best_response_values()[0] >= -0.1 && found.value <= found.most_value);
        found.value
    });
    let safe = Solver::new(&game).target(5e-3).restricted_response(1, &known, 0.0).unwrap();
    assert!(
        values[0] > safe.value + 0.3 && (values[0] - values[1]).abs() < 0.03,
        "{values:?} {safe:?}"
    );
}
