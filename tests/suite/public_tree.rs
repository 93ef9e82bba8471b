//! What the solver on the public tree promises about threads, pauses, memory and stopping.

use parlour::games::liars_dice::{LiarsDice, Wild};
use parlour::games::{Holdem, Leduc, SevenFields};
use parlour::{Game, Solution, Solver, StopHandle, evaluate};

fn dice(dice: &[usize]) -> LiarsDice {
    LiarsDice::builder().dice(dice.iter().copied()).build().unwrap()
}

fn figures<G: Game>(solution: &Solution<G>) -> (Vec<f64>, f64, Option<u64>) {
    (solution.values().to_vec(), solution.nash_conv().unwrap(), solution.summary().public_edges)
}

/// One thread, two, and a run that is saved in the middle of a round, all end bit for bit alike.
fn assert_repeats<G: Game + 'static>(game: &G, iterations: u64) {
    let solver = |iterations| Solver::new(game).target(0.0).iterations(iterations);
    let alone = solver(iterations).threads(1).solve().unwrap();
    assert_eq!(figures(&solver(iterations).threads(2).solve().unwrap()), figures(&alone));

    let (file, first) = (tempfile::NamedTempFile::new().unwrap(), iterations * 3 / 4);
    solver(first).solve().unwrap().save(game, &file).unwrap();
    let resumed = solver(iterations - first).resume(Solution::load(game, &file).unwrap());
    assert_eq!(figures(&resumed.solve().unwrap()), figures(&alone));
}

#[test]
fn threads_and_pauses_do_not_change_the_result() {
    assert_repeats(&dice(&[5, 5]), 200);
    assert_repeats(&dice(&[3, 2, 2]), 200);
    assert_repeats(&LiarsDice::builder().dice([2, 2]).wild(Wild::Ones).build().unwrap(), 400);
    assert_repeats(&LiarsDice::builder().dice([3, 3]).faces(3).reroll(true).build().unwrap(), 200);
    assert_repeats(&SevenFields::builder().budgets([2, 1, 2, 1]).build().unwrap(), 100);
    assert_repeats(&Leduc::new(), 400);
    assert_repeats(&Holdem::builder().board("4s8hTc9h").stack(200).build().unwrap(), 4);
}

#[test]
fn a_full_tree_stops_growing_and_the_solver_goes_on() {
    let game = dice(&[4, 4]);
    let solve = |iterations| Solver::new(&game).memory(2 << 20).iterations(iterations).solve();
    let (early, late) = (solve(600).unwrap(), solve(1500).unwrap());
    assert!(early.summary().memory_limited && late.summary().memory_limited);
    // Each action holds three numbers of four bytes for each of 126 hands.
    assert!(late.summary().public_edges.unwrap() * 3 * 4 * 126 <= 2 << 20);
    assert!(late.nash_conv().unwrap() < early.nash_conv().unwrap());
}

#[test]
fn a_stopped_run_has_a_true_bound() {
    let (game, stop) = (dice(&[5, 5]), StopHandle::new());
    let solver = Solver::new(&game).stop_handle(stop.clone()).on_progress(|progress| {
        if progress.iterations > 100 {
            stop.stop();
        }
    });
    let solution = solver.solve().unwrap();
    assert!(!solution.converged());
    let again = evaluate(&game, solution.profile()).unwrap();
    assert_eq!(again.bounds().unwrap(), solution.bounds().unwrap());
    assert!(solution.history().is_sorted_by(|a, b| a.nash_conv >= b.nash_conv - 1e-9));
}
