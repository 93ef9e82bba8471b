//! Grown trees against the flat tree, in games so small that `auto` would store them whole.

use std::sync::Arc;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::restricted::RestrictedGame;
use super::run::initialise_duel;
use super::{PublicEngine, PublicState};
use crate::game::PublicForm;
use crate::games::liars_dice::{LiarsDice, Raise, Wild};
use crate::games::seven_fields::{Adjacency, Payoff, SevenFields};
use crate::solve::cfr::rule::Rule;
use crate::solve::engine::{Engine, Quality};
use crate::{Budget, Bytes, Evaluator, Game, Size, TreeKind};

const MAX_HISTORIES: f64 = 60_000.0;

fn is_small(game: &impl Game) -> bool {
    Size::estimate(game).unwrap().histories() <= MAX_HISTORIES
}

fn liars_dice() -> impl Strategy<Value = LiarsDice> {
    let raises = vec![Raise::Quantity, Raise::Max, Raise::Face, Raise::Perudo, Raise::Bluff];
    let raise = prop_oneof![Just(Raise::Quantity), prop::sample::select(raises)];
    let wild = prop::sample::select(vec![Wild::None, Wild::Ones, Wild::Top]);
    let dice = prop::collection::vec(1..=3usize, 2..=3);
    let options = (dice, 2..=4usize, raise, wild, any::<[bool; 3]>(), 0..12);
    options.prop_filter_map("valid and small", |(dice, faces, raise, wild, flags, notes)| {
        let [has_stakes, everyone_loses, reroll] = flags;
        let mut builder = LiarsDice::builder().wild(wild).everyone_loses(everyone_loses);
        if has_stakes {
            builder = builder.stake(5.0).cut(dice.len() as f64 - 2.0);
        }
        builder = match notes {
            0 => builder.banknotes(1).raise(Raise::Max),
            _ => builder.dice(dice).faces(faces).raise(raise).reroll(reroll),
        };
        builder.build().ok().filter(is_small)
    })
}

fn seven_fields() -> impl Strategy<Value = SevenFields> {
    let seats = prop::collection::vec((0..=2usize, 0..3usize), 2..=4);
    let options = (seats, 2..=5usize, any::<[bool; 2]>());
    options.prop_filter_map("valid and small", |(seats, fields, [steps, has_pot])| {
        let (budgets, teams): (Vec<usize>, Vec<usize>) = seats.into_iter().unzip();
        let builder = SevenFields::builder().budgets(budgets).teams(teams).fields(fields);
        let builder = builder.adjacency(if steps { Adjacency::Step } else { Adjacency::Chain });
        builder
            .payoff(if has_pot { Payoff::Pot } else { Payoff::Prize })
            .build()
            .ok()
            .filter(is_small)
    })
}

/// Grows a tree for each of two players if `apart`, and else one for all, for up to so many
/// `iterations`. Checks the result in the flat tree, and returns its NashConv.
fn grow<G: Game>(game: &G, apart: bool, iterations: u64, target: f64) -> f64 {
    let rules = PublicForm::of(game).unwrap().rules;
    let trees = match apart && game.players() == 2 {
        true => initialise_duel(rules, usize::MAX, 0),
        false => vec![Arc::new(RestrictedGame::new(rules, None, 0, false, 0))],
    };
    let state = PublicState::on(trees, false, Rule::Dcfr, 0);
    let engine: &mut dyn Engine<G> = &mut PublicEngine::new(rules, state, Bytes::DEFAULT_LIMIT);
    let mut checked = None;
    while engine.iterations() < iterations && checked.is_none_or(|found| found > target) {
        checked = engine.advance(iterations - engine.iterations(), &Budget::new()).unwrap();
    }
    let outcome = engine.outcome(&Budget::new()).unwrap();
    let Quality::Exact(public) = outcome.quality else { panic!("the public tree is exact") };
    let flat = Evaluator::new(game).tree(TreeKind::Flat).evaluate(&outcome.profile).unwrap();
    let values = public.values().iter().zip(flat.values());
    let responses = public.best_response_values().iter().zip(flat.best_response_values());
    assert!(values.chain(responses).all(|(a, b)| (a - b).abs() < 1e-9), "{public:?} {flat:?}");
    assert!(checked.is_none_or(|found| (found - flat.nash_conv()).abs() < 1e-9), "{checked:?}");
    flat.nash_conv()
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 64,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn dice_stopped_early_agree(game in liars_dice(), apart: bool, iterations in 0..120u64) {
        grow(&game, apart, iterations, 0.0);
    }

    #[test]
    fn fields_stopped_early_agree(game in seven_fields(), apart: bool, iterations in 0..120u64) {
        grow(&game, apart, iterations, 0.0);
    }

    #[test]
    fn growth_reaches_the_value_of_a_dice_duel(
        game in liars_dice().prop_filter("a duel", |game| game.players() == 2),
        apart: bool,
    ) {
        prop_assert!(grow(&game, apart, 30_000, 1e-3) < 1.001e-3);
    }

    #[test]
    fn growth_reaches_the_value_of_two_teams(
        game in seven_fields().prop_filter("a duel", |game| game.players() == 2),
        apart: bool,
    ) {
        prop_assert!(grow(&game, apart, 30_000, 1e-3) < 1.001e-3);
    }
}

#[test]
fn one_answer_to_all_quiet_openings_is_a_strategy_of_the_whole_game() {
    let game = LiarsDice::builder().dice([2, 2]).faces(3).wild(Wild::Ones).build().unwrap();
    assert_eq!(PublicForm::of(&game).unwrap().rules.quiet_openings(), [3, 6]);
    for iterations in [1, 21, 61] {
        grow(&game, true, iterations, 0.0);
    }
    assert!(grow(&game, true, 30_000, 1e-4) < 1.001e-4);
}
