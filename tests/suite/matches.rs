//! Matches of Liar's Dice, and the solver for games in stages.

use std::time::Duration;

use parlour::game::{Stage, StagedGame};
use parlour::games::liars_dice::{
    Action, Bid, Bot, Builder, LiarsDice, Match, MatchBuilder, MatchKind, MatchState, MatchView,
    Raise, Wild,
};
use parlour::{
    Error, Evaluator, Game, Profile, Solution, Solver, StopHandle, TreeKind, Turn, evaluate,
    simulate,
};

use crate::support::{assert_bounds, assert_close};

fn round(dice: &[usize], faces: usize) -> Builder {
    LiarsDice::builder().dice(dice.iter().copied()).faces(faces)
}

fn of(kind: MatchKind, dice: &[usize], faces: usize) -> MatchBuilder {
    Match::builder(kind).round(round(dice, faces))
}

/// Every kind, with two and with three players, each small enough to be one tree.
fn short_matches() -> Vec<Match> {
    let wild = round(&[2, 1], 2).wild(Wild::Top).raise(Raise::Face);
    let builders = [
        Match::builder(MatchKind::Dice).round(wild),
        of(MatchKind::Dice, &[1, 1, 1], 2),
        of(MatchKind::Bluff, &[1, 2], 2),
        Match::builder(MatchKind::Bluff).round(round(&[1, 1, 1], 2).raise(Raise::Bluff)),
        Match::builder(MatchKind::Tavern).round(round(&[1, 1], 2).raise(Raise::Max)).mugs(3),
        Match::builder(MatchKind::Tavern)
            .round(round(&[1, 1, 1], 2).raise(Raise::Max))
            .mugs(2)
            .thirst(1.5),
        of(MatchKind::LastStanding, &[1, 1], 2).limits([2, 1]),
        of(MatchKind::LastStanding, &[1, 1, 1], 2).limits([1, 2, 1]),
        Match::builder(MatchKind::LastStanding)
            .round(round(&[3, 1], 2).reroll(true))
            .limits([1, 1]),
    ];
    builders.into_iter().map(|builder| builder.build().unwrap()).collect()
}

#[track_caller]
fn assert_same_as_one_tree(game: &Match, profile: &Profile<Match>) {
    let figures = |tree| {
        let found = Evaluator::new(game).tree(tree).evaluate(profile).unwrap();
        [found.values(), found.best_response_values(), &[found.nash_conv()]].concat()
    };
    assert_close(&figures(TreeKind::Auto), &figures(TreeKind::Flat), 1e-9);
}

#[test]
fn a_staged_strategy_has_the_same_figures_in_the_match_as_one_tree() {
    for game in short_matches() {
        // Cut short in the first pass, cut short later, and solved.
        for iterations in [1, 25, 2000] {
            let solution = Solver::new(&game).iterations(iterations).solve().unwrap();
            let flat = Evaluator::new(&game).tree(TreeKind::Flat);
            let flat = flat.evaluate(solution.profile()).unwrap();
            assert_close(flat.values(), solution.values(), 1e-9);
            assert_close(&[flat.nash_conv()], &[solution.nash_conv().unwrap()], 1e-9);
            assert!(iterations < 2000 || flat.nash_conv() < 0.02, "{game}: {}", flat.nash_conv());
        }
    }
}

#[test]
fn short_matches_keep_the_rules_of_a_game_and_of_stages() {
    for game in short_matches() {
        assert!(parlour::check(&game).unwrap().is_complete, "{game}");
    }
    assert!(
        !parlour::check(&of(MatchKind::Bluff, &[3, 2, 2], 6).build().unwrap()).unwrap().is_complete
    );
}

#[test]
fn bots_and_best_responses_have_the_same_figures_in_one_tree() {
    for game in short_matches() {
        let solved = Solver::new(&game).iterations(30).solve().unwrap();
        let mixed = Profile::uniform(&game).with_player(1, Bot::Odds).unwrap();
        let mixed = mixed.with_player_from(0, solved.profile()).unwrap();
        assert_same_as_one_tree(&game, &mixed);
        let response = Evaluator::new(&game).best_response(&mixed, 0).unwrap();
        let got = Evaluator::new(&game).tree(TreeKind::Flat).evaluate(&response).unwrap();
        let best = evaluate(&game, &mixed).unwrap();
        assert_close(&got.values()[..1], &best.best_response_values()[..1], 1e-9);
    }
}

#[test]
fn a_strategy_that_may_remember_earlier_rounds_is_evaluated_in_one_tree() {
    let game = of(MatchKind::Dice, &[2, 1], 2).build().unwrap();
    let rules = game.clone();
    let grudge = move |view: &MatchView, actions: &[Action]| {
        let chosen =
            if rules.view_label(view).contains("showing [[2,2]") { 0 } else { actions.len() - 1 };
        (0..actions.len()).map(|index| f64::from(index == chosen)).collect()
    };
    let profile = Profile::uniform(&game).with_player(1, grudge).unwrap();
    assert_same_as_one_tree(&game, &profile);
    assert!(matches!(Evaluator::new(&game).scores(&profile), Err(Error::Unsupported { .. })));
}

#[test]
fn the_value_of_a_match_follows_from_the_values_of_its_rounds() {
    // The opener of a round of one four-sided die each wins it 7 times in 16. Player 0 loses the
    // match only by losing twice, and opens both times.
    let game = of(MatchKind::LastStanding, &[1, 1], 4).limits([2, 1]).build().unwrap();
    let bounds = Solver::new(&game).target(1e-4).solve().unwrap().bounds().unwrap();
    assert_bounds(bounds, 1.0 - 2.0 * (9.0f64 / 16.0).powi(2), 1e-4);
}

#[test]
fn equal_rounds_are_solved_once() {
    let edges = |limits| {
        let game = of(MatchKind::LastStanding, &[1, 1], 3).limits(limits).build().unwrap();
        Solver::new(&game).iterations(1).solve().unwrap().summary().public_edges
    };
    assert_eq!(edges([9, 9]), edges([1, 1]));
}

/// Plays a round in which the opener bids, and the next player calls.
fn called(game: &Match, state: MatchState, hands: &[&[u8]], bid: Bid) -> MatchState {
    let roll = |hand: &&[u8]| Action::Roll(game.first_round().dice_showing(hand).unwrap());
    let actions = hands.iter().map(roll).chain([Action::Bid(bid), Action::Call]);
    actions.fold(state, |state, action| {
        assert!(game.actions(&state).contains(&action), "{action}");
        game.next(&state, &action)
    })
}

fn payoffs(game: &Match, state: &MatchState) -> Vec<f64> {
    assert_eq!(game.turn(state), Turn::Over);
    (0..game.players()).map(|player| game.payoff(state, player).to_f64()).collect()
}

#[test]
fn for_dice_the_loser_gives_one_up_and_opens_unless_out() {
    let game = of(MatchKind::Dice, &[2, 1, 1], 6).build().unwrap();
    let state = called(&game, game.start(), &[&[1, 2], &[3], &[4]], Bid::new(1, 2));
    assert_eq!(state.standing().to_string(), "2:0:1, player 2 opens");
    let state = called(&game, state, &[&[5], &[1, 1]], Bid::new(1, 5));
    assert_eq!(state.standing().to_string(), "1:0:1, player 0 opens");
    assert_eq!(
        payoffs(&game, &called(&game, state, &[&[1], &[1]], Bid::new(1, 6))),
        [0.0, 0.0, 1.0]
    );
}

#[test]
fn in_bluff_the_difference_is_lost_and_the_winner_opens() {
    let game = of(MatchKind::Bluff, &[3, 3, 1], 6).build().unwrap();
    let after = |quantity| {
        let hands: [&[u8]; 3] = [&[2, 2, 3], &[2, 4, 4], &[5]];
        called(&game, game.start(), &hands, Bid::new(quantity, 2)).standing().to_string()
    };
    assert_eq!(after(1), "3:1:1, player 0 opens");
    assert_eq!(after(3), "3:2:0, player 0 opens");
    assert_eq!(after(4), "2:3:1, player 1 opens");
    assert_eq!(after(7), "0:3:1, player 1 opens");
}

#[test]
fn drinkers_pay_as_the_rules_say() {
    let hands: [&[u8]; 3] = [&[1], &[1], &[1]];
    let (truth, lie) = (Bid::new(1, 1), Bid::new(1, 2));
    let play = |game: &Match, bids: &[Bid]| {
        payoffs(
            game,
            &bids.iter().fold(game.start(), |state, &bid| called(game, state, &hands, bid)),
        )
    };
    let tavern = of(MatchKind::Tavern, &[1, 1, 1], 6).mugs(4).thirst(0.5).build().unwrap();
    assert_eq!(play(&tavern, &[lie, lie, lie, truth]), [-2.5, 0.5, 0.0]);
    assert_eq!(play(&tavern, &[truth, lie, truth, lie]), [0.0, -1.0, -1.0]);
    let limits = of(MatchKind::LastStanding, &[1, 1, 1], 6).limits([3, 2, 1]).build().unwrap();
    assert_eq!(play(&limits, &[lie, lie, truth, lie]), [0.5, -1.0, 0.5]);
}

fn tavern() -> Match {
    of(MatchKind::Tavern, &[1, 1, 1], 3).mugs(4).build().unwrap()
}

fn figures(solution: &Solution<Match>) -> (Vec<f64>, f64, u64) {
    (solution.values().to_vec(), solution.nash_conv().unwrap(), solution.summary().iterations)
}

#[test]
fn threads_and_pauses_do_not_change_the_result() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("match.parlour");
    for game in [tavern(), of(MatchKind::Bluff, &[2, 2], 3).build().unwrap()] {
        let solver = |iterations| Solver::new(&game).target(0.0).iterations(iterations);
        let whole = figures(&solver(240).threads(1).solve().unwrap());
        assert_eq!(figures(&solver(240).threads(3).solve().unwrap()), whole);
        for pause in [0, 1, 4, 77] {
            solver(pause).solve().unwrap().save(&game, &path).unwrap();
            let earlier = Solution::load(&game, &path).unwrap();
            assert_eq!(figures(&solver(240 - pause).resume(earlier).solve().unwrap()), whole);
        }
    }
}

#[test]
fn a_run_that_is_stopped_has_a_whole_strategy_and_a_true_bound() {
    let (game, stop) = (tavern(), StopHandle::new());
    let handle = stop.clone();
    let stopped =
        Solver::new(&game).target(0.0).stop_handle(stop).on_progress(move |_| handle.stop());
    for solver in [stopped, Solver::new(&game).time(Duration::ZERO)] {
        let solution = solver.solve().unwrap();
        let found = evaluate(&game, solution.profile()).unwrap();
        assert!(!solution.converged() && found.nash_conv() == solution.nash_conv().unwrap());
        assert!(simulate(&game, solution.profile(), 1).take(20).all(|playout| playout.is_ok()));
    }
}

#[test]
fn the_table_of_scores_agrees_with_itself_and_with_simulated_play() {
    let game = tavern();
    let solution = Solver::new(&game).target(0.05).solve().unwrap();
    let scores = Evaluator::new(&game).scores(solution.profile()).unwrap();
    assert_eq!(scores[0].evaluation.values(), solution.values());
    let finals = || scores.iter().filter(|row| row.is_final());
    let mean = |player| finals().map(|row| row.reach * row.evaluation.values()[player]).sum();
    assert_close(&[0, 1, 2].map(mean), solution.values(), 1e-9);
    let mut endings = std::collections::HashMap::new();
    for playout in simulate(&game, solution.profile(), 5).take(4000) {
        let end = playout.unwrap().actions.iter().fold(game.start(), |s, a| game.next(&s, a));
        *endings.entry(end.standing().score()).or_insert(0.0) += 1.0 / 4000.0;
    }
    for row in finals() {
        assert_close(&[endings.get(&row.score).copied().unwrap_or(0.0)], &[row.reach], 0.03);
    }
}

#[test]
fn every_round_flag_combines_with_a_match() {
    let rounds = [
        round(&[3, 1], 2).reroll(true),
        round(&[2, 1, 1], 2).raise(Raise::Perudo),
        round(&[1; 4], 2).wild(Wild::Ones),
        LiarsDice::builder().banknotes(1),
    ];
    for options in rounds {
        for kind in [MatchKind::Dice, MatchKind::Bluff, MatchKind::LastStanding] {
            let game = Match::builder(kind).round(options.clone()).build().unwrap();
            let run = |iterations| Solver::new(&game).iterations(iterations).solve().unwrap();
            assert!(run(30).nash_conv().unwrap() < run(0).nash_conv().unwrap(), "{game}");
        }
    }
}

#[test]
fn a_strategy_or_a_number_of_another_match_is_refused() {
    let (short, long) = (of(MatchKind::Dice, &[1, 1], 3), of(MatchKind::Dice, &[2, 1], 3));
    let (short, long) = (short.build().unwrap(), long.build().unwrap());
    let solution = Solver::new(&short).iterations(5).solve().unwrap();
    assert!(matches!(evaluate(&long, solution.profile()), Err(Error::InvalidStrategy { .. })));
    assert!(Solver::new(&long).iterations(1).solve().is_ok());
    assert_eq!(short.standing(long.first_score()), None);
    assert_eq!(short.stage(u64::MAX), Stage::Over(Vec::new()));
    assert!(Solver::new(&long).resume(solution).iterations(1).solve().is_err());
}

#[test]
fn a_match_of_too_many_scores_is_refused() {
    let vast = of(MatchKind::Tavern, &[1; 6], 2).mugs(199).build().unwrap();
    let cramped = tavern();
    for solver in [Solver::new(&vast), Solver::new(&cramped).memory(2000)] {
        let error = solver.solve().unwrap_err();
        assert!(matches!(error, Error::TooLarge { .. }) && error.to_string().contains("scores"));
    }
}
