//! Goofspiel and the larger Leduc poker against the figures of OpenSpiel 2.0.2.

use std::collections::HashSet;

use parlour::games::leduc::Action::{Call, Deal, Raise};
use parlour::games::{Goofspiel, Leduc};
use parlour::{Evaluator, Game, Profile, Solver, Subgame, check, evaluate};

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
