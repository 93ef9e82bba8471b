//! Kuhn and Leduc poker calibrate the evaluation and the update rules against published figures.

use parlour::games::{Kuhn, Leduc};
use parlour::{Algorithm, Solver, evaluate};

use crate::support::{assert_bounds, assert_close, assert_uniform};

#[test]
fn uniform_play_matches_openspiel() {
    assert_uniform(&Kuhn::new(2).unwrap(), &[0.125], 0.916666667);
    assert_uniform(&Kuhn::new(3).unwrap(), &[0.234375, -0.046875, -0.1875], 2.0625);
    assert_uniform(&Leduc::new(), &[-0.078125], 4.747222222);
}

#[test]
fn every_rule_closes_in_on_the_published_values() {
    for algorithm in [Algorithm::Cfr, Algorithm::CfrPlus, Algorithm::Dcfr, Algorithm::PcfrPlus] {
        let kuhn = Kuhn::new(2).unwrap();
        let solution = Solver::new(&kuhn).algorithm(algorithm).iterations(20_000).solve().unwrap();
        assert_bounds(solution.bounds().unwrap(), -1.0 / 18.0, 1e-3);
        assert_eq!(solution.summary().algorithm, algorithm);

        let leduc = Leduc::new();
        let solver = Solver::new(&leduc).algorithm(algorithm).target(0.02).iterations(3000);
        assert_bounds(solver.solve().unwrap().bounds().unwrap(), -0.085606424, 0.02);
    }
}

#[test]
fn auto_solves_leduc_closely() {
    let solution = Solver::new(&Leduc::new()).target(1e-4).iterations(10_000).solve().unwrap();
    assert_bounds(solution.bounds().unwrap(), -0.085606424, 1e-4);
}

#[test]
fn the_reported_nash_conv_is_that_of_the_stored_strategy() {
    let game = Kuhn::new(3).unwrap();
    let solution = Solver::new(&game).iterations(13).solve().unwrap();
    let again = evaluate(&game, solution.profile()).unwrap();
    assert_close(&[again.nash_conv()], &[solution.nash_conv().unwrap()], 1e-12);
    assert_close(again.values(), solution.values(), 1e-12);
    assert!(solution.bounds().is_err());
    assert!(Solver::new(&game).iterations(5000).solve().unwrap().converged());
}
