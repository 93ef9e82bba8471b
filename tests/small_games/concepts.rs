//! Logit equilibria beyond dense equations, fitted precisions, dominance, and credibility.

use parlour::equilibria::{self, Dominance};
use parlour::formats::gambit::{GambitGame, to_efg};
use parlour::games::{Kuhn, Leduc, LiarsDice, SevenFields, seven_fields::Payoff};
use parlour::{Budget, Evaluator, Solver};

#[track_caller]
fn assert_near(found: &[f64], expected: &[f64], tolerance: f64) {
    assert_eq!(found.len(), expected.len());
    assert!(found.iter().zip(expected).all(|(a, b)| (a - b).abs() < tolerance), "{found:?}");
}

#[test]
fn logit_equilibria_of_seven_fields_have_the_reference_values() {
    for (seats, lambda, values) in [
        (3, 10.0, &[0.829079, 0.086050, 0.084870][..]),
        (4, 10.0, &[0.665661, 0.114094, 0.110299, 0.109945]),
        (4, 50.0, &[0.784475, 0.071842, 0.071842, 0.071842]),
        (4, 1000.0, &[0.976155, 0.007948, 0.007948, 0.007948]),
    ] {
        let game = SevenFields::builder().budgets(vec![1; seats]).build().unwrap();
        let found = equilibria::logit(&game, lambda, &Budget::new()).unwrap();
        assert_near(found.solution.values(), values, 1e-6);
        assert!(found.gap < 1e-8 && found.solution.summary().public_edges.is_some() == (seats > 3));
    }
}

/// With two bids, what a raise says about the hand matters.
#[test]
fn the_public_tree_gives_the_logit_equilibrium_of_the_flat_one() {
    let game =
        SevenFields::builder().budgets([1, 2, 0, 2]).fields(3).payoff(Payoff::Pot).build().unwrap();
    let flat: GambitGame = to_efg(&game, "").unwrap().parse().unwrap();
    let public = equilibria::logit(&game, 2.0, &Budget::new()).unwrap().solution;
    let flat = equilibria::logit(&flat, 2.0, &Budget::new()).unwrap();
    assert!(flat.gap < 1e-9 && public.summary().public_edges.is_some());
    assert_near(public.values(), flat.solution.values(), 1e-6);
    assert_near(&[public.nash_conv().unwrap()], &[flat.solution.nash_conv().unwrap()], 1e-6);
}

#[test]
fn the_first_of_four_seats_wins_all_in_the_sequential_equilibrium() {
    let game = SevenFields::builder().budgets([1; 4]).build().unwrap();
    let found = equilibria::sequential(&game, &Budget::new()).unwrap();
    assert_near(found.solution.values(), &[1.0, 0.0, 0.0, 0.0], 1e-3);
    assert!(found.gap < 1e-4 && found.solution.nash_conv().unwrap() < 1e-4, "{found:?}");
}

#[test]
fn leduc_poker_has_a_logit_equilibrium() {
    let found = equilibria::logit(&Leduc::with(2, 3).unwrap(), 1.0, &Budget::new()).unwrap();
    assert!(found.gap < 1e-9, "{found:?}");
}

#[test]
fn the_fitted_precision_is_that_which_made_the_counts() {
    let (game, budget) = (Kuhn::new(2).unwrap(), Budget::new());
    let truth = equilibria::logit(&game, 2.5, &budget).unwrap().solution;
    let study = Evaluator::new(&game).study(truth.profile()).unwrap();
    let fit = |games: f64| {
        let counts = study
            .decisions()
            .map(|(_, at)| at.probabilities.iter().map(|p| games * p * at.reach).collect());
        equilibria::fit_logit(&game, &counts.collect::<Vec<_>>(), &budget).unwrap()
    };
    let (few, many) = (fit(1e4), fit(1e6));
    assert_near(&[few.lambda, many.lambda], &[2.5; 2], 1e-5);
    let [wide, narrow] = [few, many].map(|fit| fit.interval[1] - fit.interval[0]);
    assert_near(&[wide / narrow], &[10.0], 0.1);
}

#[test]
fn the_interval_of_a_fit_is_that_of_the_likelihood_ratio() {
    let (game, budget): (GambitGame, _) = ("3 3, 0 5 \n 5 0, 2 2".parse().unwrap(), Budget::new());
    let fit =
        |counts: [f64; 2]| equilibria::fit_logit(&game, &[counts.into(), vec![0.0; 2]], &budget);
    let likelihood = |lambda: f64| 30.0 * 2.0 * lambda - 40.0 * (1.0 + (2.0 * lambda).exp()).ln();
    let found = fit([10.0, 30.0]).unwrap();
    assert_near(&[found.log_likelihood], &[likelihood(3f64.ln() / 2.0)], 1e-9);
    assert_near(&found.interval.map(likelihood), &[found.log_likelihood - 3.841459 / 2.0; 2], 1e-5);
    assert_eq!(fit([0.0, 9.0]).unwrap().interval[1], f64::INFINITY);
    assert!(fit([9.0, 1.0]).is_ok_and(|found| found.lambda == 0.0 && found.interval[0] == 0.0));
    assert!(fit([0.0, 0.0]).is_err() && fit([-1.0, 2.0]).is_err());
}

#[test]
fn dominated_strategies_go_step_by_step() {
    let run = |table: &str, kind| {
        equilibria::dominated(&table.parse::<GambitGame>().unwrap(), kind, &Budget::new()).unwrap()
    };
    // Only a mixture beats the last row. Then the first column goes, and then the first row.
    let strict = run("3 0, 0 1 \n 0 0, 3 1 \n 1 9, 1 0", Dominance::Strict);
    let order: Vec<_> =
        strict.removed.iter().map(|gone| [gone.round, gone.player, gone.strategy]).collect();
    assert_eq!(
        (order, &strict.left),
        (vec![[1, 0, 2], [2, 1, 0], [3, 0, 0]], &vec![vec![1], vec![1]])
    );
    assert_eq!(strict.removed[0].by, [(0, "1/2".into()), (1, "1/2".into())]);
    let tie = "2 0, 0 0, 1 0 \n 0 0, 2 0, 1 0 \n 1 0, 1 0, 0 0 \n 1 0, 1 0, 1 0";
    assert_eq!(run(tie, Dominance::Strict).left[0], [0, 1, 2, 3]);
    assert_eq!(run(tie, Dominance::Weak).left, [vec![0, 1, 3], vec![0, 1, 2]]);
    let mixed = run("2 0, 0 0, 1 0 \n 0 0, 2 0, 1 0 \n 1 0, 1 0, 0 0", Dominance::Weak);
    assert_eq!(mixed.removed[0].by.len(), 2);
    // Kuhn's own reduction leaves 8 and 4 strategies.
    let kuhn =
        equilibria::dominated(&Kuhn::new(2).unwrap(), Dominance::Weak, &Budget::new()).unwrap();
    assert!(kuhn.left[0].len() <= 8 && kuhn.left[1].len() == 4, "{:?}", kuhn.left);
}

#[test]
fn a_solution_for_three_says_what_is_left_to_gain_off_the_path() {
    let game = LiarsDice::builder().dice([2, 2, 2]).build().unwrap();
    let summary = Solver::new(&game).target(0.05).solve().unwrap().summary().clone();
    assert!(summary.public_edges.is_some());
    // The answer calls every bid that it has not foreseen, however safe that bid is.
    assert!((0.1..=2.0).contains(&summary.off_path_gain.unwrap()), "{summary:?}");
    let kuhn = Solver::new(&Kuhn::new(3).unwrap()).solve().unwrap();
    assert!(kuhn.summary().off_path_gain.is_some());
}
