//! Goofspiel and the larger Leduc poker against the figures of OpenSpiel 2.0.2.

use std::collections::HashSet;

use parlour::formats::saved::StoredGame;
use parlour::formats::strategy_list::InformationSets;
use parlour::games::leduc::Action::{Call, Deal, Raise};
use parlour::games::{Goofspiel, Leduc, battleship};
use parlour::{Budget, Evaluator, Game, Profile, Solver, Subgame, check, evaluate};
use serde_json::json;

#[test]
fn goofspiel_matches_openspiel() {
    for (open, sets, nash_conv) in [(false, 162, 1.416666667), (true, 322, 1.5)] {
        let game = Goofspiel::new(4).unwrap().open(open);
        check(&game).unwrap();
        let uniform = Profile::uniform(&game);
        assert_eq!(Evaluator::new(&game).study(&uniform).unwrap().decisions().count(), sets);
        assert!((evaluate(&game, &uniform).unwrap().nash_conv() - nash_conv).abs() < 1e-9);
        assert!(Solver::new(&game).target(1e-6).solve().unwrap().bounds().unwrap().contains(0.0));
    }
}

/// With open bids, OpenSpiel's players forget the order of their own bids, and keep only the cards
/// that are gone and who won each trick.
#[test]
fn open_bids_give_openspiels_information_sets_once_their_order_is_forgotten() {
    let game = Goofspiel::new(4).unwrap().open(true);
    let study = Evaluator::new(&game).study(&Profile::uniform(&game)).unwrap();
    let forgetful = study.decisions().map(|(_, decision)| {
        let tricks = || decision.view.split(", ").filter_map(|trick| trick.split_once(" v "));
        let gone = |card: &str| 1 << card.parse::<u8>().unwrap();
        let hands = tricks().fold((0, 0), |(a, b), (own, other)| (a | gone(own), b | gone(other)));
        (decision.player, hands, tricks().map(|(own, other)| own.cmp(other)).collect::<Vec<_>>())
    });
    assert_eq!(forgetful.collect::<HashSet<_>>().len(), 270);
}

#[test]
fn leduc_for_three_matches_openspiel_on_both_trees() {
    let game = Leduc::with(3, 4).unwrap();
    let public = Subgame::at(&game, &[]).unwrap();
    for found in
        [evaluate(&game, &Profile::uniform(&game)), evaluate(&public, &Profile::uniform(&public))]
    {
        let found = found.unwrap();
        assert!((found.nash_conv() - 12.6112213404).abs() < 1e-9, "{found:?}");
        assert!((found.values()[0] + 0.1586130401).abs() < 1e-9, "{found:?}");
    }
}

#[test]
fn other_decks_and_tables_conform() {
    for (players, ranks) in [(2, 2), (2, 5), (3, 2)] {
        assert!(check(&Leduc::with(players, ranks).unwrap()).unwrap().is_complete);
    }
    assert!(
        Leduc::with(4, 2).is_err() && Leduc::with(1, 3).is_err() && Leduc::with(2, 101).is_err()
    );
    assert_eq!(Leduc::with(2, 13).unwrap().action_label(&Deal(0)), "2s");
}

#[test]
fn a_decision_has_its_number_and_its_beliefs() {
    let game = Leduc::new();
    // Player 0 raises with a king, and half of the time with anything else.
    let bold = |view: &parlour::games::leduc::View, actions: &[_]| match actions {
        [Call, Raise] if view.card() >= 4 => vec![0.0, 1.0],
        _ => vec![1.0 / actions.len() as f64; actions.len()],
    };
    let study = Evaluator::new(&game)
        .study(&Profile::uniform(&game).with_player(0, bold).unwrap())
        .unwrap();
    let state =
        [Deal(1), Deal(0), Raise].iter().fold(game.start(), |at, action| game.next(&at, action));
    let decision = study.decision(1, &game.view(&state)).unwrap();
    let beliefs = decision.beliefs.unwrap();
    assert_eq!((beliefs.len(), beliefs[4].0.as_str()), (5, "Kh, Js, raise"));
    assert!((beliefs[0].1 - 1.0 / 7.0).abs() < 1e-12 && (beliefs[4].1 - 2.0 / 7.0).abs() < 1e-12);
    let sets =
        parlour::formats::strategy_list::InformationSets::all(&game, &parlour::Budget::new());
    let list = sets.unwrap().of_profile(&Profile::uniform(&game)).unwrap();
    let listed =
        list.entries().iter().find(|entry| entry.player == 1 && entry.label == decision.view);
    assert_eq!(listed.unwrap().infoset, decision.infoset);
}

/// The information sets, NashConv and first value of uniform play.
fn assert_uniform_play<G: Game>(game: &G, (sets, nash_conv, value): (usize, f64, f64)) {
    assert!(check(game).unwrap().is_complete);
    let listed = InformationSets::all(game, &Budget::new()).unwrap().views().count();
    let found = evaluate(game, &Profile::uniform(game)).unwrap();
    assert_eq!(listed, sets);
    assert!((found.nash_conv() - nash_conv).abs() < 1e-9, "{found:?}");
    assert!((found.values()[0] - value).abs() < 1e-8, "{found:?}");
}

#[test]
fn the_games_of_the_papers_match_openspiel() {
    let stored = |kind: &str, rules: serde_json::Value| -> StoredGame {
        serde_json::from_value(json!({ "kind": kind, "rules": rules })).unwrap()
    };
    let bargain = json!({ "num_rounds": 2, "max_items": 2, "max_bribe": 4, "item_value": 5, "item_penalty": 0.5, "sheriff_penalty": 1 });
    let once = json!({ "ship_values": [2], "allow_repeated_shots": false });
    let row = json!({ "board_width": 3, "board_height": 1, "ship_sizes": [1, 2], "ship_values": [1, 3], "loss_multiplier": 2 });
    for (game, figures) in [
        (stored("sheriff", json!({})), (4681, 3.1875, -1.125)),
        (stored("sheriff", bargain), (89, 4.0333333333, 1.41666667)),
        (stored("battleship", json!({})), (10198, 0.890625, 0.04003906)),
        (stored("battleship", once), (3286, 1.0, 0.27777778)),
        (stored("battleship", row), (1034, 4.9300411523, -1.67489712)),
        // These two are `universal_poker`, with the cards and the limits of Leduc poker.
        (stored("leduc", json!({ "max_raises": 1 })), (384, 2.4833333333, 0.296875)),
        (stored("leduc", json!({ "max_raises": 3 })), (1728, 6.2611111111, 0.1880787)),
    ] {
        assert_uniform_play(&game, figures);
    }
}

#[test]
fn ships_that_cannot_lie_side_by_side_are_refused() {
    let mut options = battleship::Options::default();
    (options.board_width, options.board_height, options.ship_sizes) = (4, 2, vec![3, 3, 2]);
    assert!(battleship::Battleship::new(options.clone()).is_ok());
    (options.board_width, options.ship_sizes) = (5, vec![3, 3, 3]);
    let error = battleship::Battleship::new(options).unwrap_err();
    assert!(error.to_string().contains("do not fit"), "{error}");
}
