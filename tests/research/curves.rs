//! The named rules against the curves of OpenSpiel 2.0.2, and against their definitions.

use std::any::TypeId;

use parlour::games::{Kuhn, Leduc, LiarsDice, MatrixGame, SevenFields};
use parlour::rules::Updates;
use parlour::{Algorithm, Error, Game, Solver, TracePoint, TreeKind};

/// `expected` has the figure that `pick` takes after 1, 2, 10 and 30 iterations.
#[track_caller]
fn assert_curve<'a, G: Game + 'static>(
    solver: impl Fn() -> Solver<'a, G>,
    pick: fn(&TracePoint) -> f64,
    expected: [f64; 4],
) {
    let is_kuhn = TypeId::of::<G>() == TypeId::of::<Kuhn>();
    for (tree, tolerance) in [(TreeKind::Flat, 1e-9), (TreeKind::Public, 1e-6)] {
        let solution = match solver().tree(tree).trace([1, 2, 10, 30]).solve() {
            // Kuhn poker has no public tree.
            Err(Error::Unsupported { .. }) if is_kuhn && tree == TreeKind::Public => continue,
            solution => solution.unwrap(),
        };
        let found: Vec<f64> = solution.summary().trace.iter().map(pick).collect();
        let is_close = found.iter().zip(expected).all(|(a, b)| (a - b).abs() < tolerance);
        assert!(found.len() == 4 && is_close, "{tree:?}: {found:?}");
    }
}

fn average(point: &TracePoint) -> f64 {
    point.average
}

#[test]
fn kuhn_poker_follows_openspiel() {
    let game = Kuhn::new(2).unwrap();
    let named = |algorithm| Solver::new(&game).algorithm(algorithm);
    assert_curve(
        || named(Algorithm::Cfr),
        average,
        [0.9166666667, 0.5416666667, 0.1373975876, 0.04595332556],
    );
    assert_curve(
        || named(Algorithm::CfrPlus),
        average,
        [0.9166666667, 0.5277777778, 0.06537418134, 0.01071557519],
    );
    assert_curve(
        || named(Algorithm::CfrPlus),
        |point| point.last,
        [0.5, 0.262237762238, 0.0779469321179, 0.114782471985],
    );
    assert_curve(
        || named(Algorithm::Cfr).updates(Updates::Simultaneous),
        average,
        [0.916666666667, 0.625, 0.192417000403, 0.107393568649],
    );
    assert_curve(
        || named(Algorithm::Dcfr).alpha(1.0).beta(1.0).gamma(1.0),
        average,
        [0.916666666667, 0.527777777778, 0.0425014612243, 0.00993744574277],
    );
    assert_curve(
        || named(Algorithm::Mmd).alpha(0.05).eta(0.5),
        |point| point.last,
        [0.806768659172, 0.700101400887, 0.405767998136, 0.217612098574],
    );
    assert_curve(
        || named(Algorithm::FictitiousPlay),
        average,
        [0.625, 0.416666666667, 0.166666666667, 0.0833333333333],
    );
    let three = Kuhn::new(3).unwrap();
    assert_curve(
        || Solver::new(&three).algorithm(Algorithm::CfrPlus),
        average,
        [2.0625, 1.22453703704, 0.149330175605, 0.0241658651499],
    );
}

#[test]
fn leduc_poker_follows_openspiel() {
    let game = Leduc::new();
    for (algorithm, expected) in [
        (Algorithm::Cfr, [4.747222222, 4.122638889, 1.777157966, 0.6218354495]),
        (Algorithm::CfrPlus, [4.747222222, 4.115833333, 1.220877803, 0.1635385082]),
        (Algorithm::Dcfr, [4.747222222, 4.110388889, 1.557604094, 0.1275568483]),
    ] {
        assert_curve(|| Solver::new(&game).algorithm(algorithm), average, expected);
        // Without a trace too, the figure is that of the average just then.
        let plain = Solver::new(&game).algorithm(algorithm).iterations(30).solve().unwrap();
        assert!((plain.nash_conv().unwrap() - expected[3]).abs() < 1e-9);
        assert_eq!(plain.summary().variant, None);
    }
}

fn assert_trees_agree<G: Game>(game: &G) {
    let solver =
        |tree| Solver::new(game).algorithm(Algorithm::Mmd).eta(1.0).tree(tree).iterations(20);
    let [flat, public] =
        [TreeKind::Flat, TreeKind::Public].map(|tree| solver(tree).solve().unwrap());
    assert!(public.summary().public_edges.is_some());
    assert!((flat.nash_conv().unwrap() - public.nash_conv().unwrap()).abs() < 1e-5);
}

#[test]
fn the_whole_public_tree_runs_as_the_flat_one_with_groups_and_chosen_hands() {
    assert_trees_agree(&LiarsDice::builder().dice([2, 1]).faces(3).build().unwrap());
    assert_trees_agree(&LiarsDice::builder().dice([1, 1, 1]).faces(2).build().unwrap());
    assert_trees_agree(&SevenFields::builder().budgets([1, 2]).fields(3).build().unwrap());
}

/// Alternating updates on a matrix, straight from the papers' formulas. Returns the rows' average.
fn by_definition(
    matrix: &ndarray::Array2<f64>,
    alpha: Option<f64>,
    prediction: f64,
    gamma: f64,
) -> Vec<f64> {
    let discount = |t: f64| alpha.map_or(1.0, |alpha| t.powf(alpha) / (t.powf(alpha) + 1.0));
    let mut mixes = [(); 2].map(|()| ndarray::Array1::from_elem(3, 1.0 / 3.0));
    let (mut regrets, mut sum) = (mixes.clone().map(|mix| mix * 0.0), &mixes[0] * 0.0);
    for t in (1..=25).map(f64::from) {
        sum = sum * ((t - 1.0) / t).powf(gamma) + &mixes[0];
        for player in 0..2 {
            let values = if player == 0 { matrix.dot(&mixes[1]) } else { -mixes[0].dot(matrix) };
            let instant = &values - values.dot(&mixes[player]);
            regrets[player] =
                (&regrets[player] * discount(t - 1.0) + &instant).mapv(|r| r.max(0.0));
            let scores =
                (&regrets[player] * discount(t) + instant * prediction).mapv(|r| r.max(0.0));
            mixes[player] = &scores / scores.sum();
        }
    }
    (&sum / sum.sum()).to_vec()
}

#[test]
fn the_newer_rules_follow_their_formulas() {
    let matrix = ndarray::array![[0.0, -1.0, 2.0], [1.0, 0.0, -1.5], [-1.0, 3.0, 0.0]];
    let game = MatrixGame::zero_sum(&matrix).unwrap();
    for (algorithm, alpha, prediction, gamma) in [
        (Algorithm::PcfrPlus, None, 1.0, 2.0),
        (Algorithm::SapcfrPlus, None, 1.0 / 3.0, 2.0),
        (Algorithm::DcfrPlus, Some(1.5), 0.0, 4.0),
        (Algorithm::PdcfrPlus, Some(2.3), 1.0, 5.0),
    ] {
        let solution = Solver::new(&game).algorithm(algorithm).trace([25]).solve().unwrap();
        let found = game.mixed_strategy(solution.profile(), 0).unwrap();
        let expected = by_definition(&matrix, alpha, prediction, gamma);
        assert!(found.iter().zip(expected).all(|(a, b)| (a - b).abs() < 1e-12), "{algorithm}");
    }
}

#[test]
fn ireg_prm_keeps_the_norm_of_its_regrets_and_converges_as_one_over_t() {
    let game = MatrixGame::zero_sum(&ndarray::array![[3, 0, -3], [0, 3, -4], [0, 0, 1]]).unwrap();
    let mut run = Solver::new(&game).algorithm(Algorithm::IregPrmPlus).start().unwrap();
    let (view, mut before) = (game.view(&game.start()), 0.0);
    for _ in 0..4000 {
        run.step().unwrap();
        let square: f64 = run.regrets(0, &view).unwrap().iter().map(|regret| regret * regret).sum();
        assert!(square >= before * (1.0 - 1e-12));
        before = square;
    }
    let point = run.measure().unwrap();
    assert!(point.average < 20.0 / 4000.0 && point.last < 1e-6, "{point:?}");
}

#[test]
fn outcome_sampling_converges_and_resumes() {
    let game = Kuhn::new(2).unwrap();
    let solver = || Solver::new(&game).algorithm(Algorithm::OutcomeSampling).target(0.0);
    let whole = solver().iterations(40_000).solve().unwrap();
    let of_seed =
        |seed| solver().seed(seed).iterations(40_000).solve().unwrap().nash_conv().unwrap();
    assert!((0..6).map(of_seed).sum::<f64>() / 6.0 < 0.05);
    let half = solver().iterations(20_000).solve().unwrap();
    let resumed = Solver::new(&game).resume(half).target(0.0).iterations(20_000).solve().unwrap();
    assert_eq!(resumed.values(), whole.values());
    assert_eq!(resumed.summary().algorithm, Algorithm::OutcomeSampling);
}

#[test]
fn a_tree_that_does_not_fit_is_left_to_the_tuned_solver_which_says_so() {
    let game = LiarsDice::builder().dice([3, 3]).build().unwrap();
    let solver = || Solver::new(&game).algorithm(Algorithm::Dcfr).iterations(3);
    let summary = solver().solve().unwrap().summary().clone();
    assert_eq!(summary.algorithm, Algorithm::ParlourCfr);
    assert!(summary.variant.unwrap().starts_with("in place of dcfr"));
    assert!(solver().gamma(3.0).solve().unwrap_err().to_string().contains("too large"));
}
