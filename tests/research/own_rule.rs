//! A rule from outside the crate, and a run that the caller steps.

use parlour::games::leduc::Action::{Call, Deal, Raise};
use parlour::games::{Goofspiel, Kuhn, Leduc, LiarsDice};
use parlour::rules::{Set, UpdateRule};
use parlour::{Algorithm, Game, Solution, Solver, TreeKind, evaluate};

#[path = "../../examples/own_rule/rule.rs"]
mod rule;

use rule::Smoothed;

#[test]
fn a_rule_of_ones_own_runs_as_the_built_in_one_that_it_equals() {
    let game = Leduc::new();
    for tree in [TreeKind::Flat, TreeKind::Public] {
        let solver = || Solver::new(&game).tree(tree).iterations(40);
        let own = solver().rule(Smoothed { inertia: 0.0 }).solve().unwrap();
        assert_eq!(own.values(), solver().algorithm(Algorithm::PcfrPlus).solve().unwrap().values());
        assert_eq!(own.summary().variant.as_deref(), Some("Smoothed"));
    }
}

#[test]
fn a_saved_run_goes_on_with_its_rule_and_with_no_other() {
    let (game, folder) = (Leduc::new(), tempfile::tempdir().unwrap());
    let path = folder.path().join("run");
    for tree in [TreeKind::Flat, TreeKind::Public] {
        let solver = || Solver::new(&game).rule(Smoothed { inertia: 0.5 }).tree(tree).gamma(3.0);
        solver().iterations(15).solve().unwrap().save(&game, &path).unwrap();
        let saved = || Solution::load(&game, &path).unwrap();
        let mut run = solver().resume(saved()).start().unwrap();
        run.advance(15).unwrap();
        assert_eq!(
            run.solution().unwrap().values(),
            solver().iterations(30).solve().unwrap().values()
        );
        assert!(
            Solver::new(&game)
                .resume(saved())
                .solve()
                .unwrap_err()
                .to_string()
                .contains("Smoothed")
        );
        assert!(solver().gamma(1.0).resume(saved()).solve().is_err());
    }
}

#[test]
fn a_rule_that_writes_no_distribution_is_an_error() {
    #[derive(Clone)]
    struct Careless(f64);
    impl UpdateRule for Careless {
        fn update(&self, set: Set) -> f64 {
            set.strategy.fill(self.0);
            0.0
        }
    }
    for share in [f64::NAN, -0.5, 2.0, 0.0] {
        let refusal =
            Solver::new(&Kuhn::new(2).unwrap()).rule(Careless(share)).solve().unwrap_err();
        assert!(refusal.to_string().contains("no distribution"), "{refusal}");
    }
}

#[test]
fn a_stepped_run_shows_its_regrets_and_both_profiles() {
    let game = Leduc::new();
    let line = [Deal(0), Deal(4), Call, Call, Deal(5), Call, Raise, Raise];
    let state = line.iter().fold(game.start(), |state, action| game.next(&state, action));
    let (view, actions) = (game.view(&state), game.actions(&state));
    for tree in [TreeKind::Flat, TreeKind::Public] {
        let solver = Solver::new(&game).algorithm(Algorithm::Cfr).tree(tree);
        let mut run = solver.updates(parlour::rules::Updates::Simultaneous).start().unwrap();
        run.step().unwrap();
        // A pair of kings meets a second raise in one deal of 30, if player 0 takes three actions of
        // two, two and three. A call wins 9, and a fold loses 5.
        let (regrets, expected) = (run.regrets(1, &view).unwrap(), 7.0 / 30.0 / 12.0);
        assert!(
            (regrets[0] + expected).abs() < 1e-12 && (regrets[1] - expected).abs() < 1e-12,
            "{regrets:?}"
        );
        assert_eq!(run.regrets(2, &view), None);
        let mix = |profile: parlour::Profile<Leduc>| {
            profile.probabilities(&game, 1, &view, &actions).unwrap()
        };
        assert_eq!(
            (mix(run.average().unwrap()), mix(run.last().unwrap())),
            (vec![0.5, 0.5], vec![0.0, 1.0])
        );
        run.advance(9).unwrap();
        let checked = evaluate(&game, &run.last().unwrap()).unwrap().nash_conv();
        assert!((run.measure().unwrap().last - checked).abs() < 1e-12);
    }
}

fn assert_threads_change_nothing<G: Game>(game: &G) {
    for algorithm in [Algorithm::Auto, Algorithm::IregPrmPlus] {
        let solver =
            |threads| Solver::new(game).algorithm(algorithm).tree(TreeKind::Flat).threads(threads);
        let [one, three] = [1, 3].map(|threads| solver(threads).iterations(12).solve().unwrap());
        assert_eq!((one.values(), one.nash_conv().ok()), (three.values(), three.nash_conv().ok()));
    }
}

#[test]
fn threads_change_nothing_whether_or_not_the_tree_splits() {
    assert_threads_change_nothing(&LiarsDice::builder().dice([1, 1]).build().unwrap());
    assert_threads_change_nothing(&Goofspiel::new(6).unwrap());
}
