//! The boxed games, and the solver that large rounds and matches of Liar's Dice get.

use parlour::game::StagedGame;
use parlour::games::liars_dice::{
    Action, Bid, Builder, LiarsDice, Match, MatchKind, MatchState, Raise, Rules,
};
use parlour::{Error, Evaluator, Game, Profile, Solution, Solver, evaluate};

use crate::support::assert_close;

fn round(dice: &[usize], faces: usize) -> Builder {
    LiarsDice::builder().dice(dice.iter().copied()).faces(faces)
}

fn perudo(dice: &[usize], faces: usize, palifico: Option<usize>) -> Match {
    let builder = Match::builder(MatchKind::Dice).round(round(dice, faces).raise(Raise::Perudo));
    palifico.into_iter().fold(builder, |builder, least| builder.palifico(least)).build().unwrap()
}

#[test]
fn uniform_play_in_perudo_has_the_reference_figures() {
    let references: [(Match, &[f64], f64); 4] = [
        (perudo(&[2, 1], 3, Some(2)), &[0.738580247, 0.261419753], 0.558963477),
        (perudo(&[2, 1, 1], 2, None), &[0.74966552, 0.086849641, 0.163484839], 1.080381496),
        (perudo(&[2, 1, 1], 2, Some(3)), &[0.724186295, 0.099008831, 0.176804874], 1.054218567),
        (perudo(&[2, 1, 1], 2, Some(2)), &[0.670019822, 0.1173693, 0.212610879], 0.9127597),
    ];
    for (game, values, nash_conv) in references {
        let found = evaluate(&game, &Profile::uniform(&game)).unwrap();
        assert_close(found.values(), values, 1e-8);
        assert_close(&[found.nash_conv()], &[nash_conv], 1e-8);
        parlour::check(&game).unwrap();
    }
}

/// Everyone rolls `face` alone. The opener bids one 6, and the next player calls.
fn round_of_all(game: &Match, mut state: MatchState, face: u8) -> MatchState {
    let round = game.round_at(&state.standing()).unwrap();
    for &dice in round.dice() {
        state = game.next(&state, &Action::Roll(round.dice_showing(&vec![face; dice]).unwrap()));
    }
    game.next(&game.next(&state, &Action::Bid(Bid::new(1, 6))), &Action::Call)
}

#[test]
fn falling_to_one_die_starts_a_round_of_one_face_and_no_wilds() {
    let game = Rules::Perudo.builder(round(&[2, 2, 1], 6)).build().unwrap();
    assert!(!game.first_standing().is_palifico());
    let state = round_of_all(&game, game.start(), 3);
    assert_eq!(state.standing().to_string(), "1:2:1, player 0 opens, palifico");
    assert_eq!(game.standing(state.standing().score()), Some(state.standing()));

    let palifico = game.round_at(&state.standing()).unwrap();
    let ones = |count| palifico.dice_showing(&vec![1; count]).unwrap();
    assert_eq!(palifico.matching(&ones(2), 4), 0);
    let roll = |state: MatchState, count| game.next(&state, &Action::Roll(ones(count)));
    let rolled = [1, 2, 1].into_iter().fold(state.clone(), roll);
    let opened = game.next(&rolled, &Action::Bid(Bid::new(2, 1)));
    let raises = [3, 4].map(|quantity| Action::Bid(Bid::new(quantity, 1)));
    assert_eq!(game.actions(&opened), [raises[0], raises[1], Action::Call]);

    let stored: LiarsDice = serde_json::from_value(serde_json::json!(palifico)).unwrap();
    assert_eq!(stored.to_string(), palifico.to_string());
    // The caller falls to one die too. Later, with two players left, nobody's fall counts.
    assert!(round_of_all(&game, state.clone(), 6).standing().is_palifico());
    let two_left = round_of_all(&game, state, 3);
    assert_eq!(round_of_all(&game, two_left, 3).standing().to_string(), "0:1:1, player 1 opens");
    assert_eq!(game.standing(game.first_score() | 1 << 56), None);
}

#[test]
fn palifico_needs_perudo_and_a_number_of_players() {
    let refused = [
        Match::builder(MatchKind::Dice).palifico(3),
        Rules::Bluff.builder(round(&[2, 2], 6)).palifico(2),
        Rules::Perudo.builder(round(&[2, 2], 6)).palifico(1),
        Rules::Perudo.builder(round(&[2, 2], 6)).palifico(7),
    ];
    for builder in refused {
        assert!(matches!(builder.build(), Err(Error::InvalidOption { option: "palifico", .. })));
    }
}

#[test]
fn duels_that_need_their_lowest_opening_or_a_long_deviation_do_not_stall() {
    for faces in [6, 7, 8] {
        let game = round(&[2, 1], faces).build().unwrap();
        assert!(Solver::new(&game).iterations(1_500).solve().unwrap().converged(), "{game}");
    }
}

#[test]
fn three_players_come_close_to_an_equilibrium_at_any_stake() {
    for stake in [1e-6, 1.0, 1e6] {
        let game = round(&[1, 2, 1], 6).stake(stake).cut(stake / 4.0).build().unwrap();
        let solver = Solver::new(&game).target(0.02 * stake).iterations(3_000);
        assert!(solver.solve().unwrap().converged(), "{game}");
    }
}

#[test]
fn a_match_of_three_comes_close_to_an_equilibrium() {
    let game = perudo(&[2, 1, 1], 5, Some(3));
    let solution = Solver::new(&game).target(0.02).iterations(30_000).solve().unwrap();
    assert!(solution.converged());
    let scores = Evaluator::new(&game).scores(solution.profile()).unwrap();
    assert!(scores.iter().any(|row| row.label.ends_with("palifico") && row.reach > 0.1));
}

/// At some scores all three want to lose the round, and only the highest bid makes sure of it.
#[test]
fn a_tavern_comes_close_to_an_equilibrium() {
    let game =
        Match::builder(MatchKind::Tavern).round(round(&[1, 1, 1], 6)).mugs(5).build().unwrap();
    assert!(Solver::new(&game).target(0.1).iterations(20_000).solve().unwrap().converged());
}

fn assert_repeats<G: Game + 'static>(game: &G) {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("run.parlour");
    let figures =
        |solution: Solution<G>| (solution.values().to_vec(), solution.nash_conv().unwrap());
    let solver = |iterations| Solver::new(game).target(0.0).iterations(iterations);
    let whole = figures(solver(150).threads(1).solve().unwrap());
    assert_eq!(figures(solver(150).threads(3).solve().unwrap()), whole);
    for pause in [0, 1, 16, 77] {
        solver(pause).solve().unwrap().save(game, &path).unwrap();
        let earlier = Solution::load(game, &path).unwrap();
        assert_eq!(figures(solver(150 - pause).resume(earlier).solve().unwrap()), whole, "{pause}");
    }
}

#[test]
fn seeds_lead_to_different_strategies() {
    let game = round(&[2, 1, 2], 6).build().unwrap();
    let values =
        |seed| Solver::new(&game).seed(seed).iterations(150).solve().unwrap().values().to_vec();
    assert_ne!(values(0), values(1));
}

#[test]
fn threads_and_pauses_do_not_change_the_result() {
    assert_repeats(&round(&[3, 2], 6).raise(Raise::Perudo).build().unwrap());
    assert_repeats(&round(&[2, 1, 2], 6).build().unwrap());
    assert_repeats(&round(&[5, 3], 4).reroll(true).build().unwrap());
    let tavern = Match::builder(MatchKind::Tavern).round(round(&[1, 1, 1], 6)).mugs(4).thirst(0.0);
    assert_repeats(&tavern.build().unwrap());
}
