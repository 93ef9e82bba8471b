//! A warm start, with each method and from each kind of strategy.

use std::any::Any;

use parlour::formats::saved::SavedSolution;
use parlour::games::liars_dice::{Builder, Match, MatchKind};
use parlour::games::{Holdem, Kuhn, Leduc, LiarsDice, SevenFields};
use parlour::{Algorithm, Game, Solution, Solver};

fn dice(dice: &[usize], faces: usize) -> Builder {
    LiarsDice::builder().dice(dice.to_vec()).faces(faces)
}

/// Starts from a close solution, and must stay near it where a cold start is still far off.
#[track_caller]
fn assert_stays_close<G: Game + Any>(game: &G, target: f64) {
    let first = Solver::new(game).target(target).iterations(20_000).solve().unwrap();
    let short = || Solver::new(game).target(target / 100.0).iterations(10);
    let warm = short().warm_start(first.profile().clone()).solve().unwrap();
    let [first, warm_gap, cold] =
        [&first, &warm, &short().solve().unwrap()].map(|one| one.nash_conv().unwrap());
    assert!(warm_gap <= first * (1.0 + 1e-6) && first < cold, "{first} {warm_gap} {cold}");
    assert!(warm.summary().warm_start && warm.summary().iterations == 10);

    let folder = tempfile::tempdir().unwrap();
    warm.save(game, folder.path().join("run")).unwrap();
    let again = short().resume(Solution::load(game, folder.path().join("run")).unwrap());
    assert!(again.solve().unwrap().nash_conv().unwrap() <= warm_gap * (1.0 + 1e-6));
}

#[test]
fn no_method_ends_worse_than_its_start() {
    assert_stays_close(&Kuhn::new(3).unwrap(), 1e-3);
    assert_stays_close(&Leduc::new(), 1e-2);
    assert_stays_close(&dice(&[2, 2], 6).build().unwrap(), 1e-2);
    assert_stays_close(&Holdem::builder().stack(500).build().unwrap(), 1.0);
    assert_stays_close(&SevenFields::builder().budgets([1; 4]).fields(4).build().unwrap(), 1e-3);
    let round = dice(&[2, 2], 3);
    assert_stays_close(&Match::builder(MatchKind::Dice).round(round).build().unwrap(), 1e-2);
}

#[test]
fn a_named_rule_itself_goes_on_from_the_start() {
    let game = Leduc::new();
    let start = Solver::new(&game).target(1e-3).solve().unwrap().profile().clone();
    for algorithm in [Algorithm::Cfr, Algorithm::CfrPlus, Algorithm::Dcfr, Algorithm::Mccfr] {
        // A trace has the rule's own figures, not those of the start.
        let solver = || Solver::new(&game).algorithm(algorithm).trace([20]);
        let [warm, cold] = [solver().warm_start(start.clone()), solver()]
            .map(|solver| solver.solve().unwrap().summary().trace[0].average);
        assert!(warm < cold / 2.0, "{algorithm}: {warm} and {cold}");
    }
}

#[test]
fn a_tree_that_grows_improves_on_its_start() {
    let game = dice(&[2, 2], 6).build().unwrap();
    let start = Solver::new(&game).target(0.02).solve().unwrap();
    let solver = Solver::new(&game).warm_start(start.profile().clone());
    let warm = solver.target(start.nash_conv().unwrap() / 4.0).iterations(3000).solve().unwrap();
    assert!(warm.converged() && warm.summary().iterations > 0);
}

#[test]
fn a_file_starts_a_game_with_other_payoffs_but_no_other_tree() {
    let (folder, game) = (tempfile::tempdir().unwrap(), dice(&[2, 1], 4).build().unwrap());
    let path = folder.path().join("run");
    let first = Solver::new(&game).target(1e-3).solve().unwrap();
    first.save(&game, &path).unwrap();
    let (file, doubled) = (SavedSolution::read(&path).unwrap(), dice(&[2, 1], 4).stake(2.0));
    let doubled = doubled.build().unwrap();
    let solver = Solver::new(&doubled).warm_start(file.start(&doubled).unwrap());
    let second = solver.target(2.1e-3).solve().unwrap();
    assert!(second.converged() && second.summary().iterations == 0);
    for error in [
        file.start(&Leduc::new()).map(drop),
        file.start(&dice(&[3, 1], 4).build().unwrap()).map(drop),
    ] {
        assert!(error.unwrap_err().to_string().contains("does not fit this game's tree"));
    }
}
