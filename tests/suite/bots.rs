//! The simple opponents of Liar's Dice, best responses to them, and the values of hands.

use parlour::games::liars_dice::{Action, Bot, LiarsDice, Wild};
use parlour::games::{Leduc, SevenFields};
use parlour::{Evaluator, Game, Profile, Solver, Strategy, TreeKind, evaluate};

use crate::support::assert_close;

fn odds_move(game: &LiarsDice, hand: &[u8], bids: &[&str]) -> String {
    let history: Vec<Action> = bids.iter().map(|bid| Action::Bid(bid.parse().unwrap())).collect();
    let (player, view, actions) =
        game.situation(&game.dice_showing(hand).unwrap(), &history).unwrap();
    let mix = Bot::Odds.probabilities(game, player, &view, &actions);
    actions[mix.iter().position(|&p| p == 1.0).unwrap()].to_string()
}

#[test]
fn the_odds_bot_calls_below_one_half_and_else_makes_the_safest_raise() {
    let game = LiarsDice::builder().build().unwrap();
    let hand = [2, 2, 3, 5, 5];
    assert_eq!(odds_move(&game, &hand, &[]), "1x2");
    assert_eq!(odds_move(&game, &hand, &["1x6"]), "2x2");
    assert_eq!(odds_move(&game, &hand, &["2x3"]), "2x5");
    assert_eq!(odds_move(&game, &hand, &["2x4"]), "call");
    assert_eq!(odds_move(&game, &hand, &["3x2"]), "3x5");
    let wild = LiarsDice::builder().wild(Wild::Ones).build().unwrap();
    assert_eq!(odds_move(&wild, &[1, 1, 3, 4, 4], &["3x6"]), "4x4");
    // An even chance is not below one half, and the top bid leaves only the call.
    let coins = LiarsDice::builder().dice([1, 1]).faces(2).build().unwrap();
    assert_eq!(odds_move(&coins, &[2], &["1x1"]), "1x2");
    assert_eq!(odds_move(&coins, &[2], &["2x2"]), "call");
}

#[test]
fn bots_have_the_same_figures_on_both_trees() {
    let rerolls = LiarsDice::builder().dice([3, 1]).faces(2).reroll(true);
    for builder in [rerolls, LiarsDice::builder().dice([1, 1, 1]).faces(3).wild(Wild::Top)] {
        let game = builder.build().unwrap();
        for bots in [[Bot::Random, Bot::Odds], [Bot::Odds, Bot::Random]] {
            let profile = Profile::uniform(&game).with_player(0, bots[0]).unwrap();
            let profile = profile.with_player(1, bots[1]).unwrap();
            let on = |tree| Evaluator::new(&game).tree(tree).evaluate(&profile).unwrap();
            let (flat, public) = (on(TreeKind::Flat), on(TreeKind::Public));
            assert_close(public.values(), flat.values(), 1e-9);
            assert_close(public.best_response_values(), flat.best_response_values(), 1e-9);
        }
    }
}

#[test]
fn the_odds_bot_is_evaluated_in_a_game_too_large_to_walk_whole() {
    let game = LiarsDice::builder().dice([3, 3]).build().unwrap();
    let bots = Profile::uniform(&game).with_player(0, Bot::Odds).unwrap();
    let found = evaluate(&game, &bots.with_player(1, Bot::Odds).unwrap()).unwrap();
    assert!(found.bounds().unwrap().contains(0.0) && found.nash_conv() > 0.1);
}

fn assert_responses_get_their_value<G: Game>(game: &G) {
    let solved = Solver::new(game).tree(TreeKind::Public).iterations(5).solve().unwrap();
    for profile in [&Profile::uniform(game), solved.profile()] {
        let flat = Evaluator::new(game).tree(TreeKind::Flat);
        let best = flat.evaluate(profile).unwrap().best_response_values().to_vec();
        for (player, best) in best.into_iter().enumerate() {
            let response =
                Evaluator::new(game).tree(TreeKind::Public).best_response(profile, player);
            assert_close(
                &[flat.evaluate(&response.unwrap()).unwrap().values()[player]],
                &[best],
                1e-9,
            );
        }
    }
}

#[test]
fn a_best_response_on_the_public_tree_gets_its_value_on_the_flat_one() {
    let rerolls = LiarsDice::builder().dice([3, 1]).faces(2).reroll(true);
    let teams = SevenFields::builder().budgets([1, 2, 1]).fields(3).teams([0, 1, 0]);
    assert_responses_get_their_value(&rerolls.build().unwrap());
    assert_responses_get_their_value(&teams.build().unwrap());
    assert_responses_get_their_value(&Leduc::new());
}

#[test]
fn the_values_of_hands_are_those_of_the_flat_study() {
    let game = LiarsDice::builder().dice([2, 1]).faces(3).build().unwrap();
    let solution = Solver::new(&game).iterations(10).solve().unwrap();
    let study = Evaluator::new(&game).study(solution.profile()).unwrap();
    let hands = Evaluator::new(&game).hand_values(solution.profile(), 0).unwrap();
    for ((dice, chance), hand) in game.rolls(2).zip(&hands) {
        let opening = study.decision(0, &game.situation(&dice, &[]).unwrap().1).unwrap();
        let worth = opening.probabilities.iter().zip(opening.action_values.as_ref().unwrap());
        assert_close(
            &[hand.probability, hand.value],
            &[chance, worth.map(|(p, v)| p * v).sum()],
            1e-9,
        );
    }
    let best = hands.iter().map(|hand| hand.probability * hand.best_response_value).sum();
    assert_close(&[best], &[solution.bounds().unwrap().high()], 1e-9);
}

#[test]
fn seven_digits_have_fifteen_patterns_that_add_up_to_the_value() {
    let game = LiarsDice::builder().banknotes(7).build().unwrap();
    let solution = Solver::new(&game).iterations(1).solve().unwrap();
    let patterns = game.pattern_values(solution.profile(), 1).unwrap();
    let chance = |name: &str| patterns.iter().find(|p| p.pattern == name).unwrap().probability;
    assert_eq!(patterns.len(), 15);
    assert_close(&[chance("AAAAAAA"), chance("ABCDEFG")], &[1e-6, 0.06048], 1e-12);
    let mean = patterns.iter().map(|pattern| pattern.probability * pattern.value).sum();
    assert_close(&[mean], &solution.values()[1..], 1e-9);
}
