//! Locks, traces, studies and exploiting on trees that grow, against the same on the flat tree.

use parlour::games::liars_dice::{Action, Bot, LiarsDice, View};
use parlour::games::{Holdem, Leduc};
use parlour::{Algorithm, Evaluator, Game, Profile, Solver, TreeKind, evaluate};

fn dice(dice: [usize; 2], faces: usize) -> LiarsDice {
    LiarsDice::builder().dice(dice).faces(faces).build().unwrap()
}

/// The mover, the view and the actions after the actions with these labels.
fn turn(game: &LiarsDice, labels: &[&str]) -> (usize, View, Vec<Action>) {
    let state = labels.iter().fold(game.start(), |state, label| {
        let action = game.actions(&state).into_iter().find(|it| game.action_label(it) == *label);
        game.next(&state, &action.unwrap_or_else(|| panic!("{label}")))
    });
    let parlour::Turn::Player(player) = game.turn(&state) else { panic!("{labels:?}") };
    (player, game.view(&state), game.actions(&state))
}

/// A limit under which one die each has no whole tree.
const TIGHT: u64 = 2 << 20;

#[test]
fn locks_on_a_tree_that_grows_give_the_value_of_the_flat_tree() {
    let game = dice([1, 1], 6);
    let lines: [&[&str]; 3] =
        [&["roll 6", "roll 1"], &["roll 1", "roll 4", "1x4"], &["roll 2", "roll 1", "1x2", "1x5"]];
    let locks = lines.map(|labels| {
        let (player, view, actions) = turn(&game, labels);
        let mut mix = vec![0.0; actions.len()];
        (mix[1], mix[actions.len() - 1]) = (0.25, 0.75);
        (player, view, actions, mix)
    });
    let solve = |solver: Solver<LiarsDice>| {
        let locked = locks.iter().fold(solver, |solver, (player, view, _, mix)| {
            solver.lock(*player, view.clone(), mix.clone())
        });
        locked.target(1e-3).iterations(20_000).solve().unwrap()
    };
    let (flat, grown) = (solve(Solver::new(&game)), solve(Solver::new(&game).memory(TIGHT)));
    assert!(grown.summary().variant.as_ref().unwrap().contains("grows"));
    assert!(grown.converged() && grown.summary().bounds.is_none());
    let values = [&flat, &grown].map(|own| own.summary().values[0]);
    assert!((values[0] - values[1]).abs() < 2e-3 && values[0] < -0.2, "{values:?}");
    for (player, view, actions, mix) in &locks {
        let played = grown.profile().probabilities(&game, *player, view, actions).unwrap();
        assert!(played.iter().zip(mix).all(|(a, b)| (a - b).abs() < 1e-6), "{played:?}");
    }
    assert!(Solver::new(&game).resume(grown).solve().is_err());
}

#[test]
fn a_tree_that_grows_has_a_trace() {
    let solution = Solver::new(&dice([2, 2], 6)).trace([1, 20, 200]).solve().unwrap();
    let trace = &solution.summary().trace;
    assert_eq!(trace.iter().map(|point| point.iteration).collect::<Vec<_>>(), [1, 20, 200]);
    assert!(trace[2].average < trace[0].average / 5.0 && trace[2].last != trace[2].average);
}

fn assert_both_studies_agree<G: Game>(game: &G) {
    let solution = Solver::new(game).tree(TreeKind::Public).iterations(30).solve().unwrap();
    let [flat, public] = [TreeKind::Flat, TreeKind::Public]
        .map(|tree| Evaluator::new(game).tree(tree).study(solution.profile()).unwrap());
    let is_near = |a: &[f64], b: &[f64]| a.iter().zip(b).all(|(a, b)| (a - b).abs() < 1e-6);
    for (view, plain) in flat.decisions().step_by(3) {
        let own = public.decision(plain.player, view).unwrap();
        assert!(is_near(&own.probabilities, &plain.probabilities), "{own} for {plain}");
        assert!((own.reach - plain.reach).abs() < 1e-9, "{own} for {plain}");
        if plain.reach > 1e-6 {
            assert!(is_near(&own.action_values.unwrap(), &plain.action_values.unwrap()));
        }
    }
    let states = Evaluator::new(game).public_states(solution.profile(), 200).unwrap();
    assert!(states.is_sorted_by(|a, b| a.reach >= b.reach - 1e-12));
    assert!(states.iter().all(|it| (it.hand_reach.iter().sum::<f64>() - it.reach).abs() < 1e-9));
    assert_eq!(public.decisions().next().unwrap().1.view, states[0].views[0].clone().unwrap());
}

#[test]
fn a_study_on_the_public_tree_agrees_with_the_flat_tree() {
    assert_both_studies_agree(&Leduc::new());
    assert_both_studies_agree(&dice([2, 1], 3));
}

#[test]
fn a_river_has_a_study() {
    let game = Holdem::builder().build().unwrap();
    let study = Evaluator::new(&game).study(&Profile::uniform(&game)).unwrap();
    let first: f64 = study.decisions().take(1081).map(|(_, decision)| decision.reach).sum();
    assert!((first - 1.0).abs() < 1e-9);
}

#[test]
fn exploiting_without_a_whole_tree_keeps_its_worst_case() {
    let game = dice([1, 1], 6);
    let known = Profile::uniform(&game).with_player(1, Bot::Odds).unwrap();
    let exploit = |solver: Solver<LiarsDice>| solver.exploit(0, &known, -0.2).unwrap();
    let (best, mixed) = (exploit(Solver::new(&game)), exploit(Solver::new(&game).memory(TIGHT)));
    let found = evaluate(&game, &mixed.profile).unwrap();
    assert!((-found.best_response_values()[1] - mixed.worst_case).abs() < 1e-6);
    assert!((found.values()[0] - mixed.value).abs() < 1e-6);
    assert!((-0.2..-0.19).contains(&mixed.worst_case), "{mixed:?}");
    assert!(mixed.value <= best.most_value + 1e-2 && best.value <= mixed.most_value + 1e-9);
    let equilibrium = Solver::new(&game).solve().unwrap();
    let safe = known.clone().with_player_from(0, equilibrium.profile()).unwrap();
    assert!(mixed.value > evaluate(&game, &safe).unwrap().values()[0] + 0.01);
}

#[test]
fn schedules_follow_their_formulas() {
    use parlour::rules::{Exponents, Scheduled};
    let game = Leduc::new();
    let curve =
        |solver: Solver<Leduc>| solver.trace([40]).solve().unwrap().summary().trace[0].average;
    let constant = Scheduled::new(Algorithm::Dcfr, |_| Exponents::default()).unwrap();
    let plain = curve(Solver::new(&game).algorithm(Algorithm::Dcfr));
    assert!((curve(Solver::new(&game).rule(constant)) - plain).abs() < 1e-9);

    let paper = |t| {
        let done = t as f64 / 40.0;
        let [alpha, beta, gamma] =
            [1.0 + 3.0 * done, -1.0 - 2.0 * done, 15.0 - 5.0 * done].map(Some);
        Exponents { alpha, beta, gamma }
    };
    let named = || Solver::new(&game).algorithm(Algorithm::HsDcfr).gamma(15.0);
    let spelt_out = curve(Solver::new(&game).rule(Scheduled::new(Algorithm::Dcfr, paper).unwrap()));
    assert!((curve(named()) - spelt_out).abs() < 1e-12 && spelt_out != plain);

    let first = named().target(0.0).iterations(40).trace([25]).solve().unwrap();
    assert!((curve(Solver::new(&game).resume(first)) - spelt_out).abs() < 1e-9);
}
