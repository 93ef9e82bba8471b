//! The solver's own arithmetic, against the flat tree.

use std::sync::Arc;

use super::compile::{compile, export};
use super::run::{NarrowState, Run};
use crate::game::PublicGame;
use crate::games::liars_dice::{LiarsDice, Raise, Wild};
use crate::games::{Leduc, SevenFields};
use crate::solve::tuning::narrow::ROUNDING;
use crate::strategy::Part;
use crate::{Evaluator, Profile, TreeKind};

fn assert_agrees_with_the_flat_tree(game: &impl PublicGame, seed: u64) {
    let form = compile(game).unwrap();
    let state = NarrowState::new(&form, seed);
    let (mut run, mut nash_conv) = (Run::new(form, state), f64::INFINITY);
    for iterations in [0, 1, 30, 1000] {
        while run.state.iterations < iterations {
            run.advance(iterations - run.state.iterations);
        }
        assert!(run.state.fits(&run.form));
        let part = |player| {
            Part::Public(Arc::new(export(game, (&run.form, player), &run.state.best[player])))
        };
        let profile = Profile { parts: vec![part(0), part(1)] };
        let found = Evaluator::new(game).tree(TreeKind::Flat).evaluate(&profile).unwrap();
        for (own, exact) in run.best_responses.iter().zip(found.best_response_values()) {
            assert!((own - exact / run.form.scale).abs() < ROUNDING, "{own} for {exact}");
        }
        nash_conv = found.nash_conv();
    }
    assert!(nash_conv < 5e-4, "{nash_conv}");
}

#[test]
fn a_check_finds_the_best_responses_of_the_flat_tree() {
    let dice = |dice: [usize; 2], faces| LiarsDice::builder().dice(dice).faces(faces);
    assert_agrees_with_the_flat_tree(&Leduc::new(), 0);
    assert_agrees_with_the_flat_tree(&dice([1, 1], 4).wild(Wild::Top).build().unwrap(), 7);
    assert_agrees_with_the_flat_tree(&dice([2, 1], 3).stake(2.0).build().unwrap(), 0);
    assert_agrees_with_the_flat_tree(&dice([1, 1], 5).raise(Raise::Max).build().unwrap(), 0);
}

#[test]
fn it_does_so_with_hands_that_fill_several_blocks() {
    let poker = Leduc::with(2, 13).unwrap();
    assert_eq!(compile(&poker).unwrap().width, 4);
    assert_agrees_with_the_flat_tree(&poker, 0);
    for (dice, faces, width) in [([1, 2], 5, 2), ([3, 1], 4, 3)] {
        let game = LiarsDice::builder().dice(dice).faces(faces).raise(Raise::Max).build().unwrap();
        assert_eq!(compile(&game).unwrap().width, width);
        assert_agrees_with_the_flat_tree(&game, 3);
    }
}

#[test]
fn other_games_are_left_to_other_solvers() {
    let dice = |dice: &[usize], faces| LiarsDice::builder().dice(dice.iter().copied()).faces(faces);
    for builder in
        [dice(&[2, 1], 4), dice(&[1, 1], 8), dice(&[1, 1, 1], 2), dice(&[3, 1], 2).reroll(true)]
    {
        assert!(compile(&builder.build().unwrap()).is_none());
    }
    assert!(compile(&Leduc::with(2, 17).unwrap()).is_none());
    assert!(compile(&SevenFields::builder().build().unwrap()).is_none());
}
