//! The arena's estimates, against exact values.

use parlour::games::liars_dice::{Bot, Match, MatchKind};
use parlour::games::{Kuhn, Leduc, SevenFields};
use parlour::play::{Answer, Arena, Entrant, Question, Standings};
use parlour::{Evaluator, Game, Profile, Strategy, evaluate};

use crate::{dice, ends, seated};

/// The first bot's exact payoff, averaged over the turns of the seats.
fn exact<G: Game>(game: &G, bots: &[Bot]) -> f64
where
    Bot: Strategy<G>,
{
    let seats = bots.len();
    let in_seat = |first: usize| {
        let seat =
            |all: Profile<G>, at: usize| all.with_player((first + at) % seats, bots[at]).unwrap();
        evaluate(game, &(0..seats).fold(Profile::uniform(game), seat)).unwrap().values()[first]
    };
    (0..seats).map(in_seat).sum::<f64>() / seats as f64
}

fn width(found: &Standings) -> f64 {
    ends(&found.results[0])[1] - ends(&found.results[0])[0]
}

/// Within about three standard errors, so that a change of the lots does not fail it.
#[track_caller]
fn assert_estimates(found: &Standings, exact: f64) {
    assert!((found.results[0].mean - exact).abs() <= 0.8 * width(found), "{found:?} for {exact}");
}

#[test]
fn known_strategies_in_a_small_game_get_their_exact_values() {
    let game = dice(&[1, 1]).faces(3).build().unwrap();
    let found = seated(&game, "bluffer,follower").games(5).run().unwrap();
    assert_estimates(&found, exact(&game, &[Bot::Bluffer, Bot::Follower]));
    assert!(width(&found) < 1e-9 && found.games == 5);
    assert!(seated(&game, "odds,odds").games(3).run().unwrap().results[0].interval.is_none());
}

#[test]
fn aivat_narrows_the_interval_without_bias() {
    let game = dice(&[2, 1, 2]).faces(3).everyone_loses(true).build().unwrap();
    let run =
        |aivat| seated(&game, "bluffer,odds,follower").games(6000).aivat(aivat).run().unwrap();
    let (cut, raw) = (run(true), run(false));
    let value = exact(&game, &[Bot::Bluffer, Bot::Odds, Bot::Follower]);
    assert_estimates(&cut, value);
    assert_estimates(&raw, value);
    assert!(width(&cut) < 0.7 * width(&raw), "{cut:?} {raw:?}");
    assert!(cut.results.iter().map(|one| one.mean).sum::<f64>().abs() < 1e-9);
    assert_eq!(cut, run(true));
}

#[test]
fn matches_and_rerolls_are_estimated_without_bias() {
    let game = Match::builder(MatchKind::Dice).round(dice(&[2, 2]).faces(3)).build().unwrap();
    let found = seated(&game, "bluffer,odds").games(2000).run().unwrap();
    assert_estimates(&found, exact(&game, &[Bot::Bluffer, Bot::Odds]));

    let game = dice(&[3, 3]).faces(2).reroll(true).build().unwrap();
    let found = seated(&game, "odds,random").games(4000).run().unwrap();
    assert_estimates(&found, exact(&game, &[Bot::Odds, Bot::Random]));
}

#[test]
fn a_black_box_is_estimated_without_bias() {
    let game = dice(&[2, 2]).faces(4).build().unwrap();
    let even = |question: &Question| {
        assert!(!question.hypothetical);
        Ok(Answer::Probabilities(vec![1.0 / question.actions.len() as f64; question.actions.len()]))
    };
    let arena = seated(&game, "bold").with(Entrant::agent("even", even)).games(4000);
    assert_estimates(&arena.run().unwrap(), exact(&game, &[Bot::Bold, Bot::Random]));
}

#[test]
fn cards_from_one_deck_and_chosen_hands_are_estimated_without_bias() {
    fn check<G: Game + 'static>(game: &G) {
        let last = |_: &G::View, all: &[G::Action]| {
            (0..all.len()).map(|at| f64::from(at + 1 == all.len())).collect()
        };
        let in_seat = |seat| {
            evaluate(game, &Profile::uniform(game).with_player(seat, last).unwrap())
                .unwrap()
                .values()[seat]
        };
        let value = (0..game.players()).map(in_seat).sum::<f64>() / game.players() as f64;
        let others = (1..game.players()).map(|_| Entrant::profile("even", Profile::uniform(game)));
        let arena =
            others.fold(Arena::new(game).with(Entrant::strategy("last", last)), Arena::with);
        assert_estimates(&arena.games(3000).run().unwrap(), value);
    }
    check(&Leduc::with(2, 6).unwrap());
    check(&SevenFields::builder().budgets([2, 2, 2]).build().unwrap());
}

#[test]
fn lbr_comes_near_a_best_response_and_never_beyond() {
    let game = dice(&[2, 1, 1]).faces(4).build().unwrap();
    let bots =
        (0..3).fold(Profile::uniform(&game), |all, at| all.with_player(at, Bot::Odds).unwrap());
    let evaluation = Evaluator::new(&game).evaluate(&bots).unwrap();
    let best = evaluation.best_response_values().iter().sum::<f64>() / 3.0;
    let found = seated(&game, "lbr,odds,odds").games(900).run().unwrap();
    let [low, high] = ends(&found.results[0]);
    assert!(low <= best && high >= 0.8 * best, "{found:?} against {best}");
    assert!(found.note.unwrap().contains("estimate"));
}

#[test]
fn lbr_reads_a_black_box() {
    let game = dice(&[2, 2]).build().unwrap();
    let mut imagined = 0;
    let caller = |question: &Question| {
        imagined += usize::from(question.hypothetical);
        Ok(Answer::Index(question.actions.len() - 1))
    };
    let found =
        seated(&game, "lbr").with(Entrant::agent("caller", caller)).games(40).run().unwrap();
    assert!(found.results[0].mean > 0.9 && imagined > 0, "{found:?}");
}

#[test]
fn faults_name_their_cause() {
    let game = Kuhn::new(2).unwrap();
    let fault = |arena: Arena<Kuhn>| arena.run().unwrap_err().to_string();
    assert!(fault(seated(&game, "random")).contains("2 players, and 1"));
    assert!(fault(seated(&game, "random,random").games(0)).contains("at least one"));
    assert!(fault(seated(&game, "lbr,random")).contains("lbr needs"));
    for (answer, cause) in [
        (r#"{"action": "resign"}"#, "not a legal action"),
        ("2", "not a legal action"),
        (r#"{"probabilities": [1]}"#, "1 probabilities for 2"),
        ("[2, -1]", "no probability"),
        ("[0.3, 0.3]", "sum to 0.6"),
        ("pass", "is no answer"),
    ] {
        let agent = Entrant::agent("box", |_: &Question| Answer::from_json(answer));
        let message = fault(seated(&game, "random").with(agent));
        assert!(message.contains(cause) && message.contains(r#""box" as player 1"#), "{message}");
    }
}
