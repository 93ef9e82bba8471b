use parlour::explore::{Advice, AdvisedAction, Advisor, Source, SuckerBot};
use parlour::games::liars_dice::{Action, Builder, Match, MatchKind, View, Wild};
use parlour::games::{Leduc, LiarsDice, SevenFields, SoLongSucker};
use parlour::{Algorithm, Evaluator, Game, Profile, Search, Solver, TreeKind, Turn};
use rustc_hash::FxHashMap;

use crate::assert_near;

pub fn dice(dice: &[usize], faces: usize) -> Builder {
    LiarsDice::builder().dice(dice.iter().copied()).faces(faces)
}

fn solved<G: Game>(game: &G, algorithm: Algorithm, tree: TreeKind) -> Profile<G> {
    let solver = Solver::new(game).algorithm(algorithm).tree(tree).iterations(60);
    solver.solve().unwrap().profile().clone()
}

fn entry<'a>(advice: &'a Advice, label: &str) -> &'a AdvisedAction {
    advice.actions.iter().find(|entry| entry.action == label).unwrap()
}

/// The legal actions of every information set.
pub fn information_sets<G: Game>(game: &G) -> FxHashMap<(usize, G::View), Vec<G::Action>> {
    let (mut sets, mut states) = (FxHashMap::default(), vec![game.start()]);
    while let Some(state) = states.pop() {
        if let Turn::Player(player) = game.turn(&state) {
            sets.insert((player, game.view(&state)), game.actions(&state));
        }
        if game.turn(&state) != Turn::Over {
            states.extend(game.actions(&state).iter().map(|action| game.next(&state, action)));
        }
    }
    sets
}

/// Compares the advice with the flat tree's study everywhere, and the values where `is_comparable`.
fn assert_agrees<G: Game + 'static>(
    game: &G,
    profile: &Profile<G>,
    is_comparable: impl Fn(&G::View) -> bool,
) {
    let study = Evaluator::new(game).study(profile).unwrap();
    let (advisor, mut compared) = (Advisor::new(game, profile).unwrap(), 0);
    for ((player, view), actions) in information_sets(game) {
        let decision = study.decision(player, &view).unwrap();
        let advice = advisor.advise(player, &view, &actions).unwrap();
        assert_near(advice.actions.iter().map(|entry| entry.advised).sum(), 1.0, 1e-9);
        let advised: Vec<f64> = advice.actions.iter().map(|entry| entry.advised).collect();
        assert_eq!(advisor.play(player, &view, &actions).unwrap(), advised);
        for (index, entry) in advice.actions.iter().enumerate() {
            assert_eq!(entry.action.replace("check", "call"), decision.actions[index]);
            assert_eq!(entry.probability, decision.probabilities[index]);
            assert!(entry.value.or(entry.fallback_value).unwrap().is_finite());
            if is_comparable(&view) && !advisor.is_table_player() {
                assert!(decision.reach > 0.0 || !advice.on_path, "{}", advice.view);
                assert_eq!(entry.value.is_some(), decision.action_values.is_some());
                if let Some(values) = &decision.action_values {
                    assert_near(entry.value.unwrap(), values[index], 1e-7);
                    compared += 1;
                }
            }
        }
    }
    assert!(compared > 10 || advisor.is_table_player());
}

#[test]
fn advice_agrees_with_the_flat_tree_for_every_kind_of_strategy() {
    let game = dice(&[1, 1], 3).wild(Wild::Top).build().unwrap();
    assert_agrees(&game, &Profile::uniform(&game), |_| true);
    for (algorithm, tree) in [
        (Algorithm::Auto, TreeKind::Public),
        (Algorithm::Auto, TreeKind::Flat),
        (Algorithm::Mccfr, TreeKind::Auto),
        (Algorithm::Exact, TreeKind::Auto),
    ] {
        assert_agrees(&game, &solved(&game, algorithm, tree), |_| true);
    }
}

#[test]
fn advice_agrees_for_three_players_and_for_teams() {
    let three = dice(&[1, 1, 1], 2).everyone_loses(true).build().unwrap();
    let teams =
        SevenFields::builder().budgets([1, 1, 2]).fields(3).teams([0, 1, 0]).build().unwrap();
    for tree in [TreeKind::Public, TreeKind::Flat] {
        assert_agrees(&three, &solved(&three, Algorithm::Auto, tree), |_| true);
        assert_agrees(&teams, &solved(&teams, Algorithm::Auto, tree), |_| true);
    }
}

#[test]
fn advice_agrees_where_hands_come_from_one_deck() {
    let game = Leduc::new();
    for tree in [TreeKind::Public, TreeKind::Flat] {
        assert_agrees(&game, &solved(&game, Algorithm::Auto, tree), |_| true);
    }
    // Only the king of spades raises, so against a raise it cannot be in the hand or on the board.
    let one_raiser = |view: &parlour::games::leduc::View, actions: &[_]| {
        let choice =
            actions.len() - if view.card() == 4 || view.history().len() > 1 { 1 } else { 2 };
        (0..actions.len()).map(|action| f64::from(action == choice)).collect()
    };
    assert_agrees(&game, &Profile::uniform(&game).with_player(0, one_raiser).unwrap(), |_| true);
}

#[test]
fn cards_are_read_as_people_type_them() {
    let (game, profile) = (Leduc::new(), Profile::uniform(&Leduc::new()));
    let advisor = Advisor::new(&game, &profile).unwrap();
    let clean = advisor.ask("Qs", "call,raise,call,Qh").unwrap();
    assert_eq!(advisor.ask(" q ", "Check, BET c / Q\r\n").unwrap(), clean);
    for (hand, history, cause) in [
        ("A", "", "not a card"),
        ("K", "fold", "not open to player 0"),
        ("K", "call,call", "board card comes next"),
        ("K", "call,call,raise", "action 3"),
        ("Kh", "call,call,Kh", "in the hand"),
        ("K", "raise,fold", "over"),
    ] {
        let error = advisor.ask(hand, history).unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
}

#[test]
fn advice_agrees_with_rerolls() {
    let game = dice(&[3, 1], 2).reroll(true).build().unwrap();
    let profile = solved(&game, Algorithm::Auto, TreeKind::Public);
    // Advice does not know the hand before a reroll, so it cannot tell that this one never rerolls.
    let study = Evaluator::new(&game).study(&profile).unwrap();
    let is_known = |view: &View| {
        !game.view_label(view).contains("then")
            || (0..2).any(|player| study.decision(player, view).is_some_and(|own| own.reach > 0.0))
    };
    assert_agrees(&game, &profile, is_known);
    // A table's values for player 0 depend on the hand before the reroll, which nobody can type.
    let is_player_1 =
        |view: &View| game.hand(view).len() == 1 && !game.view_label(view).contains("then");
    assert_agrees(&game, &solved(&game, Algorithm::Dcfr, TreeKind::Flat), is_player_1);
}

#[test]
fn advice_in_a_match_has_the_values_of_the_whole_match() {
    let round = dice(&[1, 1], 2);
    let tavern = Match::builder(MatchKind::Tavern).round(round).mugs(3).thirst(3.0);
    for game in [tavern, Match::builder(MatchKind::Bluff).round(dice(&[2, 1], 2))] {
        let game = game.build().unwrap();
        let profile = solved(&game, Algorithm::Auto, TreeKind::Auto);
        // The study has no values after an earlier round that is never played; advice starts afresh.
        let study = Evaluator::new(&game).study(&profile).unwrap();
        let is_reached =
            |view: &_| (0..2).any(|p| study.decision(p, view).is_some_and(|d| d.reach > 0.0));
        assert_agrees(&game, &profile, is_reached);
    }
}

#[test]
fn a_score_is_read_with_or_without_its_opener() {
    let game = Match::builder(MatchKind::Dice).round(dice(&[2, 2], 2)).build().unwrap();
    let profile = solved(&game, Algorithm::Auto, TreeKind::Auto);
    let advisor = Advisor::new(&game, &profile).unwrap();
    assert_eq!(advisor.ask_at("2:1", "2", "").unwrap().player, 1);
    assert_eq!(advisor.ask_at("1:1, player 1 opens", "2", "1x1").unwrap().player, 0);
    assert_eq!(advisor.ask("1,2", "").unwrap(), advisor.ask_at("2:2", "1,2", "").unwrap());
    for (score, cause) in [("1:1", "name the opener"), ("3:1", "no round"), ("2:0", "no round")] {
        assert!(advisor.ask_at(score, "2", "").unwrap_err().to_string().contains(cause));
    }
}

#[test]
fn a_score_is_read_with_its_calls_of_calza() {
    let round = dice(&[2, 2], 2).calza(true);
    let game = Match::builder(MatchKind::Dice).round(round).build().unwrap();
    let profile = Profile::uniform(&game);
    let advisor = Advisor::new(&game, &profile).unwrap();
    let may_call_calza = |score: &str| {
        let advice = advisor.ask_at(&format!("{score}, player 0 opens"), "1,2", "1x1").unwrap();
        advice.actions.iter().any(|entry| entry.action == "calza")
    };
    assert!(may_call_calza("2:2") && may_call_calza("2:2 after 2 calza"));
    assert!(!may_call_calza("2:2 after 3 calza"));
}

#[test]
fn without_a_solve_a_fold_costs_what_was_put_in() {
    let game = Leduc::new();
    let advice = Advisor::unsolved(&game).unwrap().ask("Q", "raise").unwrap();
    assert_near(entry(&advice, "fold").value.unwrap(), -1.0, 1e-9);
}

#[test]
fn calling_is_worth_what_the_chance_of_the_bid_says() {
    let game = dice(&[2, 2], 3).wild(Wild::Ones).build().unwrap();
    let profile = solved(&game, Algorithm::Auto, TreeKind::Public);
    let advisor = Advisor::new(&game, &profile).unwrap();
    for bids in ["1x1", "1x3", "2x2", "2x3", "3x3", "4x1", "1x2,2x3", "2x2,3x2"] {
        let advice = advisor.ask("2,3", bids).unwrap();
        let (call, bid) = (entry(&advice, "call"), advice.standing_bid.as_ref().unwrap());
        assert_near(call.fallback_value.or(call.value).unwrap(), 1.0 - 2.0 * bid.chance_true, 1e-9);
    }
}

#[test]
fn off_the_path_it_says_so_and_never_calls_a_certain_bid() {
    let game = dice(&[5, 5], 6).build().unwrap();
    let solution = Solver::new(&game).iterations(5).solve().unwrap();
    let advisor = Advisor::new(&game, solution.profile()).unwrap();
    let bids = "1x1,1x2,1x3,1x4,1x5,1x6,2x1,2x2,2x3";
    let advice = advisor.ask("3,3,6,6,6", bids).unwrap();
    assert!(!advice.on_path && advice.to_string().contains("Off the equilibrium path"));
    assert_eq!((entry(&advice, "call").probability, entry(&advice, "call").advised), (1.0, 0.0));
    assert_eq!(advice.source, Source::Resolved);

    let absurd = advisor.ask("1,2,3,4,5", &format!("{bids},9x6")).unwrap();
    assert_eq!(entry(&absurd, "call").advised, 1.0);
    let bid = advisor.ask("1,2,3,4,6", &format!("{bids},2x6")).unwrap().standing_bid.unwrap();
    assert_near(bid.chance_true, 1.0 - (5.0f64 / 6.0).powi(5), 1e-9);
}

#[test]
fn the_computer_never_calls_a_certain_bid_while_it_can_raise() {
    let game = dice(&[2, 1], 3).build().unwrap();
    for profile in [Profile::uniform(&game), solved(&game, Algorithm::Auto, TreeKind::Public)] {
        let (advisor, mut certain) = (Advisor::new(&game, &profile).unwrap(), 0);
        for ((player, view), actions) in information_sets(&game) {
            if let Some(Action::Bid(bid)) = game.history(&view).last()
                && game.hand(&view).count(bid.face()) >= bid.quantity()
                && actions.len() > 1
            {
                assert_eq!(advisor.play(player, &view, &actions).unwrap().last(), Some(&0.0));
                certain += 1;
            }
        }
        assert!(certain > 0);
    }
}

#[test]
fn a_strategy_that_plays_every_line_gets_the_fallback_values() {
    let game = dice(&[5, 5], 6).build().unwrap();
    let profile = Profile::uniform(&game);
    let advice = Advisor::new(&game, &profile).unwrap().ask("1,2,3,4,5", "1x6").unwrap();
    assert!(advice.actions.iter().all(|a| a.value.is_none() && a.fallback_value.is_some()));
    assert!(!advice.keeps_bound && advice.note.unwrap().contains("no guarantee"));
}

#[test]
fn at_a_full_table_the_values_are_estimated() {
    let game = SevenFields::builder().budgets([0; 10]).build().unwrap();
    let profile = Profile::uniform(&game);
    let advisor = Advisor::new(&game, &profile).unwrap();
    let advice =
        advisor.advise(0, &game.view(&game.start()), &game.actions(&game.start())).unwrap();
    let mean = advice.actions.iter().map(|pick| pick.advised * pick.value.unwrap()).sum();
    assert_near(mean, 0.1, 0.04);
    assert_eq!(advice.source, Source::Player);
}

#[test]
fn hands_and_bids_are_read_as_people_type_them() {
    let game = dice(&[3, 3], 6).reroll(true).build().unwrap();
    let solution = Solver::new(&game).iterations(2).solve().unwrap();
    let advisor = Advisor::new(&game, solution.profile()).unwrap();
    let clean = advisor.ask("3,5,6", "1x3,open 5 5,2x5").unwrap();
    for (hand, bids) in [
        ("6 5 3", "1X3, OPEN 5,5, 2X5"),
        ("536", " 1 x 3 ,open55, 2 × 5,"),
        ("5, 6, 3\r\n", "1x3 open 5+5 2x5\r\n"),
    ] {
        assert_eq!(advisor.ask(hand, bids).unwrap(), clean);
    }
    for (hand, bids, cause) in [
        ("1,2,3", "2x5,1x3", "1x3, does not raise 2x5"),
        ("1,2,3", "1x3,7x2", "7x2, is no bid"),
        ("1,2,3", "1x3,two", "\"two\""),
        ("1,2,3", "1x3,300x2", "300x2"),
        ("1,2,3", "1x3,call", "over"),
        ("1,2,3", "open 1 2 3", "open 1,2,3"),
        ("1,2,3", "open 9 9", "action 1"),
        ("1,2,7", "", "7 is not a face"),
        ("1,2", "", "3 hidden dice"),
        ("one", "", "\"one\""),
    ] {
        let error = advisor.ask(hand, bids).unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
}

#[test]
fn seven_fields_is_read_too() {
    let game = SevenFields::builder().build().unwrap();
    let solution = Solver::new(&game).solve().unwrap();
    let advisor = Advisor::new(&game, solution.profile()).unwrap();
    let advice = advisor.ask("7", "Raise 2, reveal 6").unwrap();
    assert!(entry(&advice, "step down").advised > 0.95, "{advice}");
    assert!(advisor.ask("7", "bid 3").unwrap_err().to_string().contains("bid 3"));
    assert!(advisor.ask("8", "").unwrap_err().to_string().contains("fields 1 to 7"));
}

#[test]
fn the_sucker_bot_keeps_a_forced_win_and_repeats_its_guesses() {
    let game = SoLongSucker::opening(2, 3).unwrap();
    let (search, bot) = (Search::new(&game), SuckerBot::new(&game));
    let winner = search.solve().unwrap().outcome().possible_winners().iter().next();
    let mut state = game.start();
    while game.turn(&state) != Turn::Over {
        state = game.next(&state, &bot.choose(&state, 1).unwrap().0);
    }
    assert_eq!(state.position().winner(), winner);

    let full = SoLongSucker::opening(4, 7).unwrap();
    let passing = full.next(&full.start(), &full.actions(&full.start())[0]);
    let guess = || SuckerBot::new(&full).choose(&passing, 5).unwrap();
    assert!(guess() == guess() && !guess().1);
}
