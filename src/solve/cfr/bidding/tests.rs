//! The solver's own arithmetic, against the flat tree.

use super::calls::call_chances;
use super::duel;
use super::epochs::Setting;
use super::graph::Payoffs;
use super::openings::{fewer_quiet, first_quiet};
use super::round::Round;
use super::traverse::{Traversal, scratch_of};
use super::tree::{RESPONSE, STRATEGY, Tree};
use super::walk::Task;
use super::{BiddingEngine, Kinds, MatchEngine, Plain, compile};
use crate::game::stages::Plan;
use crate::games::liars_dice::{Builder, LiarsDice, Match, MatchKind, Raise, Rules, Wild};
use crate::games::{Leduc, SevenFields};
use crate::solve::cfr::public::simd::vector::with_isa;
use crate::solve::engine::{Engine, Quality};
use crate::solve::options::Options;
use crate::strategy::Part;
use crate::{Budget, Evaluation, Evaluator, Game, Profile, TreeKind};

fn dice(dice: &[usize], faces: usize) -> Builder {
    LiarsDice::builder().dice(dice.iter().copied()).faces(faces)
}

fn flat<G: Game>(game: &G, profile: &Profile<G>) -> Evaluation {
    Evaluator::new(game).tree(TreeKind::Flat).evaluate(profile).unwrap()
}

#[test]
fn a_review_finds_the_best_responses_of_the_flat_tree() {
    let games = [
        dice(&[2, 1], 3),
        dice(&[2, 2], 3).raise(Raise::Perudo),
        dice(&[2, 2], 2).wild(Wild::Top).raise(Raise::Face),
        dice(&[1, 1], 5).raise(Raise::Max),
        dice(&[1, 2, 1], 3).raise(Raise::Bluff).cut(0.25),
        dice(&[1, 1, 1], 3).everyone_loses(true),
        dice(&[1, 1, 2, 1], 2),
    ];
    let (mut shares_an_answer, mut was_refined) = (0, 0);
    for game in games.map(|builder| builder.build().unwrap()) {
        let (compiled, players) = (compile(&game).unwrap(), game.players());
        let tables: Vec<_> = (0..players).map(|p| compiled.payoffs_of(&game, p)).collect();
        let (graph, totals) = (&compiled.graph, compiled.graph.totals());
        let payoffs =
            Payoffs::new(graph, |state, p, total| tables[p][state * totals + total] as f32);
        let mut round = Round::new(graph, 0);
        let quiet = round.learner.quiet_openings;
        shares_an_answer += usize::from(quiet > 1);
        for epoch in 0..40 {
            assert!(round.run(Setting { graph, payoffs: &payoffs }, u64::MAX, f64::INFINITY));
            assert!(round.fits(&game, graph), "{game}");
            if ![0, 4, 39].contains(&epoch) {
                continue;
            }
            let parts = round.strategies.iter().cloned().map(Part::Public).collect();
            let (found, calls) =
                (flat(&game, &Profile { parts }), call_chances(graph, &round.strategies));
            for (player, table) in tables.iter().enumerate() {
                let (own, exact) =
                    (round.best_responses[player], found.best_response_values()[player]);
                assert!((own - exact).abs() < 2e-6, "{game}: {own} for {exact}");
                let value: f64 = calls.iter().zip(table).map(|(chance, paid)| chance * paid).sum();
                assert!((value - found.values()[player]).abs() < 1e-4, "{game}");
            }
        }
        was_refined += usize::from(round.learner.quiet_openings < quiet);
        assert!(round.nash_conv() < 0.03, "{game}: {}", round.nash_conv());
    }
    assert!(shares_an_answer >= 2 && was_refined >= 1);
}

#[test]
fn the_walk_of_a_duel_gives_the_bits_of_the_general_walk() {
    let game = dice(&[3, 1], 4).raise(Raise::Perudo).build().unwrap();
    let Plain { graph, payoffs, .. } = &Plain::new(&game, compile(&game).unwrap());
    let (mut round, setting) = (Round::new(graph, 0), Setting { graph, payoffs });
    for _ in 0..10 {
        round.run(setting, u64::MAX, f64::INFINITY);
    }
    assert!(!round.run(setting, 1, f64::INFINITY) && round.learner.rows() > 500);
    let numbers = |tree: &Tree| -> Vec<_> {
        tree.parts().map(|part| (part.regrets.clone(), part.averages.clone())).collect()
    };
    for (responder, tree) in round.learner.trees.iter().enumerate() {
        let scratch = tree.branches.iter().map(|branch| scratch_of(graph, branch)).max().unwrap();
        let (mut fast, mut general, discount, weight) = (tree.clone(), tree.clone(), 0.9, 2.0);
        for (player, play) in [(responder, RESPONSE), (1 - responder, STRATEGY)].repeat(3) {
            let before = numbers(&fast);
            with_isa!(|isa| {
                let traversal = Traversal { isa, graph, payoffs, quiet_openings: 0, scratch };
                duel::Update { traversal, player, play, discount, weight }.run(&mut fast);
                let task = Task::Update { discount, weights: [weight; 2] };
                traversal.run(&mut general, player, play, task);
            });
            assert!(numbers(&fast) == numbers(&general) && numbers(&fast) != before);
        }
    }
}

#[test]
fn a_match_has_the_figures_of_its_flat_tree() {
    let matches = [
        Rules::Perudo.builder(dice(&[2, 1], 2)).palifico(2),
        Rules::Bluff.builder(dice(&[1, 1, 1], 2)),
        Match::builder(MatchKind::Tavern).round(dice(&[1, 1, 1], 2).raise(Raise::Max)).mugs(2),
    ];
    for game in matches.map(|builder| builder.build().unwrap()) {
        let (budget, options) = (Budget::new(), Options::default());
        let plan = Plan::within(&game, &budget).unwrap();
        let kinds = Kinds::new(&game, &plan, &budget).unwrap().unwrap();
        let mut engine = MatchEngine::new(&game, (plan, kinds), &options, None).unwrap();
        for iterations in [0, 1, 40, 3000] {
            while engine.iterations() < iterations {
                engine.advance(iterations - engine.iterations(), &budget).unwrap();
            }
            let outcome = engine.outcome(&budget).unwrap();
            let Quality::Exact(found) = outcome.quality else { panic!("{game} has no figures") };
            assert!((found.nash_conv() - flat(&game, &outcome.profile).nash_conv()).abs() < 1e-9);
            assert!(iterations < 3000 || found.nash_conv() < 0.01, "{game}: {}", found.nash_conv());
        }
    }
}

#[test]
fn a_round_reaches_its_published_value() {
    let (game, budget) = (dice(&[1, 2], 6).build().unwrap(), Budget::new());
    let engine = BiddingEngine::new(
        &game,
        Plain::new(&game, compile(&game).unwrap()),
        &Options::default(),
        None,
    );
    let engine: &mut dyn Engine<LiarsDice> = &mut engine.unwrap();
    while engine.advance(u64::MAX, &budget).unwrap().is_none_or(|nash_conv| nash_conv > 1e-3) {
        assert!(engine.bounds().is_none_or(|bounds| bounds.contains(-22.0 / 81.0)));
        assert!(engine.iterations() < 20_000);
    }
    let Quality::Exact(found) = engine.outcome(&budget).unwrap().quality else { panic!() };
    assert!(found.nash_conv() <= 1e-3 && found.bounds().unwrap().contains(-22.0 / 81.0));
}

#[test]
fn quiet_openings_end_just_below_the_top_of_a_level() {
    let graph = |builder: Builder| compile(&builder.build().unwrap()).unwrap().graph;
    // Five openings a quantity. With ten dice 3x5 and 3x6 are free, and with eight 2x6.
    let [ten, eight] = [5, 4].map(|each| graph(dice(&[each; 2], 6).raise(Raise::Perudo)));
    assert_eq!([first_quiet(&ten), first_quiet(&eight)], [13, 9]);
    let after_stalls =
        [(13, 0.001), (12, 0.001), (11, 0.001), (13, 0.01), (12, 0.01), (13, 0.1), (4, 0.1)];
    let fewer = after_stalls.map(|(quiet, floor)| fewer_quiet(&ten, quiet, floor));
    assert_eq!(fewer, [12, 11, 9, 12, 9, 9, 0]);
}

#[test]
fn other_games_are_left_to_the_general_solver() {
    assert!(compile(&dice(&[3, 3], 3).reroll(true).build().unwrap()).is_none());
    assert!(compile(&dice(&[8, 1], 2).build().unwrap()).is_none());
    assert!(compile(&SevenFields::builder().build().unwrap()).is_none());
    assert!(compile(Leduc::new().public_form().unwrap().rules).is_none());
}
