//! The table player: sound at every kind of table, and good at those that a test can afford.

use std::time::Duration;

use parlour::explore::{Advisor, Source};
use parlour::games::liars_dice::{Match, MatchKind, Raise, Rules, Wild};
use parlour::games::{Leduc, LiarsDice, SevenFields};
use parlour::play::{Blueprint, Fit, TablePlayer};
use parlour::{Game, Profile, Turn, evaluate, simulate};

use crate::{dice, ends, seated};

fn nash_conv<G: Game + 'static>(game: G) -> f64 {
    let game: &'static G = Box::leak(Box::new(game));
    let player: &'static _ = Box::leak(Box::new(TablePlayer::new(game).unwrap()));
    let seat = |all: Profile<G>, seat: usize| {
        let play = move |view: &G::View, all: &[G::Action]| player.play(seat, view, all).unwrap();
        all.with_player(seat, play).unwrap()
    };
    evaluate(game, &(0..game.players()).fold(Profile::uniform(game), seat)).unwrap().nash_conv()
}

#[test]
fn small_tables_are_played_near_an_equilibrium() {
    assert!(nash_conv(dice(&[1, 1, 1]).faces(3).build().unwrap()) < 0.03);
    assert!(nash_conv(SevenFields::builder().budgets([1, 1, 0]).fields(4).build().unwrap()) < 0.03);
    let leduc = nash_conv(Leduc::with(2, 2).unwrap());
    assert!(leduc < 0.1, "{leduc} of up to 13 chips");
}

/// Asks the player at every turn of some games of random play, which is full of surprises.
fn assert_answers_any_history<G: Game>(game: &G, games: usize) {
    let player = TablePlayer::new(game).unwrap();
    for playout in simulate(game, &Profile::uniform(game), 1).take(games) {
        let mut state = game.start();
        for action in playout.unwrap().actions {
            if let Turn::Player(mover) = game.turn(&state) {
                let (view, actions) = (game.view(&state), game.actions(&state));
                let mix = player.play(mover, &view, &actions).unwrap();
                assert!((mix.iter().sum::<f64>() - 1.0).abs() < 1e-9, "{mix:?}");
                let values = player.values(mover, &view).unwrap();
                assert!(values.len() == mix.len() && values.iter().all(|it| it.is_finite()));
            }
            state = game.next(&state, &action);
        }
    }
}

#[test]
fn every_kind_of_table_gets_a_mix_and_values_after_any_history() {
    for round in [
        dice(&[5, 1, 3, 2, 4, 2]).raise(Raise::Perudo),
        dice(&[3, 3]).raise(Raise::Face).wild(Wild::Top).faces(9),
        dice(&[4, 2, 3]).raise(Raise::Max).stake(5.0).cut(1.0),
        dice(&[20, 9, 1]).faces(2).raise(Raise::Bluff).everyone_loses(true),
        dice(&[4, 3, 3]).faces(4).reroll(true),
        LiarsDice::builder().banknotes(3),
    ] {
        assert_answers_any_history(&round.build().unwrap(), 8);
    }
    for game in [
        Rules::Perudo.builder(dice(&[2, 3, 2])),
        Rules::Bluff.builder(dice(&[3, 2, 3])),
        Match::builder(MatchKind::Tavern).round(dice(&[2, 2, 2])).mugs(5),
        Match::builder(MatchKind::LastStanding).round(dice(&[2; 6])).limits([2; 6]),
    ] {
        assert_answers_any_history(&game.build().unwrap(), 1);
    }
    let teams = SevenFields::builder().budgets([1, 1, 1, 1]).teams([0, 1, 0, 2]).fields(4);
    assert_answers_any_history(&teams.build().unwrap(), 3);
}

#[test]
fn it_beats_simple_players() {
    let round = dice(&[4, 4, 4]).build().unwrap();
    let found = seated(&round, "advice,odds,odds").games(300).run().unwrap();
    assert!(ends(&found.results[0])[0] > 0.03, "{found:?}");
    let tavern = Match::builder(MatchKind::Tavern).round(dice(&[2, 2, 2])).mugs(5).build().unwrap();
    let found = seated(&tavern, "advice,odds,odds").games(90).run().unwrap();
    assert!(ends(&found.results[0])[0] > 0.0, "{found:?}");
}

#[test]
fn advice_among_three_is_the_table_players_whatever_was_saved_or_asked_before() {
    let game = dice(&[5, 5, 5]).build().unwrap();
    let (profile, fresh) = (Profile::uniform(&game), Advisor::unsolved(&game).unwrap());
    let used = Advisor::new(&game, &profile).unwrap();
    used.ask("12345", "2x3 3x3 3x5").unwrap();
    let [one, other] = [&fresh, &used].map(|it| it.ask("33346", "2x3 3x3").unwrap());
    let advised =
        |it: &parlour::explore::Advice| Vec::from_iter(it.actions.iter().map(|a| a.advised));
    assert_eq!((one.source, advised(&one)), (Source::Player, advised(&other)));
    let call = one.actions.last().unwrap();
    assert!(call.advised == 0.0 && (call.value.unwrap() + 1.0).abs() < 1e-5 && !other.keeps_bound);
}

#[test]
fn thinking_keeps_a_sound_mix() {
    let game = dice(&[3, 3, 3]).build().unwrap();
    let advisor = Advisor::unsolved(&game).unwrap().think(Duration::from_millis(50));
    let actions = advisor.ask("225", "2x2").unwrap().actions;
    assert!((actions.iter().map(|it| it.advised).sum::<f64>() - 1.0).abs() < 1e-9);
    assert_eq!(actions.last().unwrap().advised, 0.0);
}

#[test]
fn a_short_fit_improves_the_play_and_its_weights_can_be_stored() {
    let (game, mut fit) = (dice(&[2, 2, 2]).faces(4).build().unwrap(), Fit::new(40, 0));
    let result = |blueprint: Blueprint| {
        let player = TablePlayer::new(&game).unwrap().blueprint(blueprint);
        let ours = parlour::play::Entrant::table_player("ours", player);
        ends(&seated(&game, "odds,odds").with(ours).games(300).run().unwrap().results[2])
    };
    let before = result(fit.blueprint());
    while fit.progress() < 1.0 {
        fit.learn(&game, 1).unwrap();
    }
    let stored = Blueprint::from_bytes(&fit.blueprint().to_bytes()).unwrap();
    assert!(stored == fit.blueprint() && result(stored)[0] > before[1]);
    assert!(Blueprint::from_bytes(&[0; 8]).is_err());
    assert!(fit.learn(&Leduc::with(2, 3).unwrap(), 1).is_err());
}
