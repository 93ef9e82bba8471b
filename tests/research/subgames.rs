//! Subgames, and the promise of safe solving.

use parlour::game::PublicGame;
use parlour::games::leduc::Action::{Call, Deal, Raise};
use parlour::games::{Leduc, LiarsDice, SevenFields};
use parlour::{Profile, Solver, Subgame, TreeKind, Turn, check, evaluate};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

/// Solves again after the public actions that `picks` name, and compares exact best responses.
fn assert_safe<G: PublicGame + 'static>(
    game: &G,
    picks: &[usize],
    player: usize,
    effort: [u64; 2],
    is_flat: [bool; 2],
) {
    let trees = is_flat.map(|is_flat| if is_flat { TreeKind::Flat } else { TreeKind::Public });
    let (mut state, mut path) = (game.public_start(), Vec::new());
    for pick in picks {
        let action = pick % game.public_actions(&state);
        let next = game.public_next(&state, action);
        if game.public_turn(&next) != Turn::Over
            && Subgame::at(game, &[&path[..], &[action]].concat()).is_ok()
        {
            state = next;
            path.push(action);
        }
    }
    let blueprint = Solver::new(game).tree(trees[0]).iterations(effort[0]).solve().unwrap();
    let subgame = Subgame::at(game, &path).unwrap().safe_for(player, blueprint.profile()).unwrap();
    let solution =
        Solver::new(&subgame).tree(trees[1]).target(1e-5).iterations(effort[1]).solve().unwrap();
    let whole = subgame.complete(blueprint.profile(), &solution).unwrap();
    let conceded = |profile| evaluate(game, profile).unwrap().best_response_values()[1 - player];
    let excess = conceded(&whole) - conceded(blueprint.profile());
    let tolerance = subgame.tolerance(&solution).unwrap();
    assert!(excess <= tolerance + 1e-6, "{path:?}: {excess} past {tolerance}");
    assert!(effort[1] < 400 || tolerance < 0.02, "{path:?}: {tolerance}");
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 100,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn safe_solving_never_adds_more_than_its_tolerance(
        game in 0..5,
        picks in prop::collection::vec(0..60usize, 0..5),
        player in 0..2usize,
        effort in (1..60u64, prop::sample::select(vec![3, 400, 400])),
        is_flat: [bool; 2],
    ) {
        let (dice, effort) = (LiarsDice::builder().faces(3), effort.into());
        match game {
            0 => assert_safe(&Leduc::with(2, 2).unwrap(), &picks, player, effort, is_flat),
            1 => assert_safe(&Leduc::new(), &picks, player, effort, is_flat),
            2 => assert_safe(&dice.dice([2, 1]).build().unwrap(), &picks, player, effort, is_flat),
            3 => assert_safe(&dice.dice([3, 1]).faces(2).reroll(true).build().unwrap(), &picks, player, effort, [false; 2]),
            _ => assert_safe(&SevenFields::builder().budgets([2, 1]).fields(3).build().unwrap(), &picks, player, effort, is_flat),
        }
    }
}

#[test]
fn solving_from_the_ranges_alone_can_be_worse_where_safe_solving_is_not() {
    let game = Leduc::new();
    let blueprint = Solver::new(&game).target(1e-4).solve().unwrap();
    let conceded =
        |profile: &Profile<Leduc>| evaluate(&game, profile).unwrap().best_response_values()[0];
    let excess = |subgame: Subgame<Leduc>| {
        let solution = Solver::new(&subgame).target(1e-4).solve().unwrap();
        assert!(solution.summary().public_edges.is_some());
        conceded(&subgame.complete(blueprint.profile(), &solution).unwrap())
            - conceded(blueprint.profile())
    };
    let raised = || Subgame::after(&game, &[Deal(0), Deal(1), Raise]).unwrap();
    assert!(excess(raised().with_ranges_of(blueprint.profile()).unwrap()) > 1e-3);
    assert!(excess(raised().safe_for(1, blueprint.profile()).unwrap()) < 1e-4);
}

#[test]
fn a_subgame_has_its_values_in_payoff_units_and_conforms() {
    let game = Leduc::new();
    let river = || Subgame::after(&game, &[Deal(0), Deal(1), Raise, Call, Deal(2)]).unwrap();
    // Player 0 has a king. Of player 1's range, the king and the board card leave only a jack.
    let kings = river().with_range(0, &[0., 0., 0., 0., 1., 0.]).unwrap();
    let subgame = kings.with_range(1, &[1., 0., 5., 0., 7., 0.]).unwrap();
    check(&subgame).unwrap();
    assert!(Solver::new(&subgame).target(1e-5).solve().unwrap().bounds().unwrap().contains(3.0));
    check(&river().safe_for(0, &Profile::uniform(&game)).unwrap()).unwrap();

    assert!(river().with_range(0, &[1.0]).is_err() && river().with_range(2, &[1.0; 6]).is_err());
    assert!(river().with_range(0, &[0., 0., 1., 0., 0., 0.]).is_err());
    assert!(
        Subgame::at(&game, &[9]).is_err() && Subgame::after(&game, &[Deal(0), Deal(0)]).is_err()
    );
}

#[test]
fn a_subgame_of_a_game_too_large_to_store_is_solved_safely() {
    let game = LiarsDice::builder().dice([3, 3]).build().unwrap();
    assert_safe(&game, &[7], 1, [40, 60], [false; 2]);
}
