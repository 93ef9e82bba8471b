use super::{MergedEngine, MergedState};
use crate::games::seven_fields::{Adjacency, Payoff, SevenFields};
use crate::solve::engine::{Engine, Outcome, Quality};
use crate::{Algorithm, Budget, Evaluator, Solver, TreeKind};

/// The solver's figure and the merging evaluation both equal those of the flat tree, from the first
/// check on, while the graph grows.
#[test]
fn every_check_agrees_with_the_flat_tree() {
    let table = |budgets: &[usize]| SevenFields::builder().budgets(budgets.to_vec()).fields(3);
    let builders = [
        table(&[1, 1, 1, 1, 1]),
        table(&[1, 2, 0, 2]).payoff(Payoff::Pot),
        table(&[2, 1, 2, 1]).fields(4).adjacency(Adjacency::Step),
        table(&[1, 0, 1, 1, 2]).teams([0, 1, 2, 0, 3]).payoff(Payoff::Pot),
    ];
    for (seed, builder) in (0..).zip(builders) {
        let (game, budget) = (builder.build().unwrap(), Budget::new());
        let mut engine = MergedEngine::new(&game, MergedState::new(&game, seed), &budget).unwrap();
        let engine: &mut dyn Engine<SevenFields> = &mut engine;
        let mut figures = Vec::new();
        while figures.len() < 8 {
            let Some(figure) = engine.advance(u64::MAX, &budget).unwrap() else { continue };
            let Outcome { profile, quality, .. } = engine.outcome(&budget).unwrap();
            let Quality::Exact(merged) = quality else { panic!("{game}: not exact") };
            let flat = Evaluator::new(&game).tree(TreeKind::Flat).evaluate(&profile).unwrap();
            assert!((figure - flat.nash_conv()).abs() < 1e-6, "{game}: {figure} {flat:?}");
            let all = |e: &crate::Evaluation| [e.values(), e.best_response_values()].concat();
            for (a, b) in all(&merged).into_iter().zip(all(&flat)) {
                assert!((a - b).abs() < 1e-12, "{game}: {merged:?} {flat:?}");
            }
            figures.push(figure);
        }
        assert!(figures[7] < figures[0], "{game}: {figures:?}");
    }
}

/// Without bids this table makes CFR cycle.
#[test]
fn the_logit_path_ends_near_an_equilibrium() {
    let game = SevenFields::builder().budgets([0; 5]).build().unwrap();
    let solution = Solver::new(&game).target(1e-5).iterations(1000).solve().unwrap();
    let flat = Evaluator::new(&game).tree(TreeKind::Flat).evaluate(solution.profile()).unwrap();
    assert!(flat.nash_conv() < 1e-5, "{flat:?}");
}

/// Strategies from the public tree tell apart histories with one summary, and share no nodes.
#[test]
fn merging_is_exact_for_strategies_that_look_at_the_whole_history() {
    let builder = SevenFields::builder().budgets([1, 2, 1, 2]).fields(3).payoff(Payoff::Pot);
    let game = builder.build().unwrap();
    let solver = Solver::new(&game).algorithm(Algorithm::Cfr).tree(TreeKind::Public);
    let solution = solver.seed(3).iterations(2).solve().unwrap();
    let flat = Evaluator::new(&game).tree(TreeKind::Flat).evaluate(solution.profile()).unwrap();
    assert!(flat.nash_conv() > 0.1);
    assert!((solution.nash_conv().unwrap() - flat.nash_conv()).abs() < 1e-12);
}

#[test]
fn a_run_goes_on_from_its_stored_state_as_if_it_had_not_stopped() {
    for budgets in [[1, 2, 1, 2, 1], [0; 5]] {
        let game = SevenFields::builder().budgets(budgets).fields(4).build().unwrap();
        let budget = Budget::new();
        let run = |mut state: MergedState, until: u64| {
            state = postcard::from_bytes(&postcard::to_stdvec(&state).unwrap()).unwrap();
            let mut engine = MergedEngine::new(&game, state, &budget).unwrap();
            while let left @ 1.. = until - Engine::<SevenFields>::iterations(&engine) {
                Engine::<SevenFields>::advance(&mut engine, left, &budget).unwrap();
            }
            engine.into_state()
        };
        let first = || MergedState::new(&game, 1);
        let paused = [7, 32, 45, 290, 330].into_iter().fold(first(), run);
        assert!(postcard::to_stdvec(&paused) == postcard::to_stdvec(&run(first(), 330)));
    }
}

#[test]
fn the_state_of_another_game_is_refused() {
    let game = |fields| SevenFields::builder().budgets([1; 4]).fields(fields).build().unwrap();
    assert!(MergedEngine::new(&game(3), MergedState::new(&game(4), 0), &Budget::new()).is_err());
}
