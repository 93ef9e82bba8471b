//! The solver's own arithmetic, against the plain walk of `eval`.

use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::graph::ROOT;
use super::learner::Learner;
use super::openings::{fewer_quiet, first_quiet};
use super::tree::{Key, STRATEGY, Tree};
use super::{Known, Payoffs, Round, Setting, outcome_chances, trunk};
use crate::eval::public::{Policy, evaluate};
use crate::eval::stages::chances;
use crate::game::public::{Rules, Step};
use crate::game::stages::{Plan, Stages};
use crate::games::liars_dice::{Builder, LiarsDice, Match, MatchKind, Raise, Wild};
use crate::games::{Holdem, Leduc, SevenFields};
use crate::strategy::PublicStrategy;
use crate::{Budget, Evaluation};

fn dice(dice: &[usize], faces: usize) -> Builder {
    LiarsDice::builder().dice(dice.iter().copied()).faces(faces)
}

fn policies(strategies: &[Arc<PublicStrategy>]) -> Vec<Policy<'_>> {
    strategies.iter().map(|own| Policy::Stored(own)).collect()
}

fn exact(rules: &dyn Rules, round: &Round) -> Evaluation {
    assert!(round.has_strategies_of(rules));
    evaluate(rules, &policies(&round.strategies), &Budget::new()).unwrap()
}

fn run_epoch(round: &mut Round, setting: Setting) {
    assert!(round.run(setting, u64::MAX, f64::INFINITY, &Budget::new()).unwrap());
}

/// Runs epochs while the round `goes_on`, and fails if it still does at the iteration `limit`.
fn run_while(round: &mut Round, setting: Setting, limit: u64, goes_on: impl Fn(&Round) -> bool) {
    while goes_on(round) {
        assert!(round.learner.size().iterations < limit, "{}", round.nash_conv());
        run_epoch(round, setting);
    }
}

/// A game with no constant sum that the solver knows of.
struct Unsummed<'a>(&'a dyn Rules);

impl Rules for Unsummed<'_> {
    fn players(&self) -> usize {
        self.0.players()
    }

    fn hands(&self, player: usize) -> crate::game::Hands<'_> {
        self.0.hands(player)
    }

    fn constant_sum(&self) -> Option<f64> {
        None
    }

    fn quiet_openings(&self) -> Vec<usize> {
        Vec::new()
    }

    fn cursor(&self) -> Box<dyn crate::game::public::Cursor<'_> + '_> {
        self.0.cursor()
    }
}

/// Solves to `target` in scaled payoffs, and on the way holds the reviews to `eval`. Then starts
/// again from the answer.
fn assert_solves(name: &str, rules: &dyn Rules, shares: bool, target: f64) -> Round {
    let (known, payoffs) = (Known::new(rules), Payoffs::of_game(rules));
    let setting = known.setting(&payoffs, Some(&rules));
    let new = || Round { learner: Learner::new(0, shares), ..Round::new(rules, 0) };
    let assert_exact = |round: &Round| {
        let found = payoffs.best_responses(&exact(rules, round));
        let mut pairs = round.best_responses.iter().zip(&found);
        assert!(
            pairs.all(|(own, exact)| (own - exact).abs() < 5e-5),
            "{name}: {:?} for {found:?}",
            round.best_responses
        );
    };
    let (mut round, mut epochs) = (new(), 0u32);
    while round.nash_conv() > target {
        run_epoch(&mut round, setting);
        epochs += 1;
        assert!(epochs < 90, "{name}: {}", round.nash_conv());
        if epochs == 7 {
            round.learner.trees.iter_mut().for_each(|tree| trunk::cut(&known.graph, tree, 20));
        }
        if epochs.is_power_of_two() {
            assert_exact(&round);
            // What a file leaves out is restored for another reading of the game.
            let mut copy: Round =
                postcard::from_bytes(&postcard::to_stdvec(&round).unwrap()).unwrap();
            let (known, payoffs) = (Known::new(rules), Payoffs::of_game(rules));
            assert!(copy.learner.attach(known.setting(&payoffs, Some(&rules))), "{name}");
        }
    }
    assert_exact(&round);

    let mut warm = Round { strategies: round.strategies.clone(), ..new() };
    warm.start_from(setting, round.best_responses.clone());
    let review = warm.learner.review_now(setting);
    // The quiet openings share one answer again, which changes the strategy a little.
    assert!((review.iter().sum::<f64>() - round.nash_conv()).abs() < target, "{name}: {review:?}");
    run_epoch(&mut warm, setting);
    assert_exact(&warm);
    round
}

#[test]
fn bidding_games_are_solved_with_exact_reviews() {
    let games = [
        dice(&[2, 1], 3),
        dice(&[2, 2], 3).raise(Raise::Perudo),
        dice(&[2, 2], 2).wild(Wild::Top).raise(Raise::Face),
        dice(&[1, 1], 5).raise(Raise::Max),
        dice(&[2, 2], 3).calza(true),
        dice(&[9, 1], 2),
        dice(&[1, 2, 1], 3).raise(Raise::Bluff).cut(0.25),
        dice(&[1, 1, 1], 3).everyone_loses(true).calza(true),
        dice(&[1, 1, 2, 1], 2),
    ];
    let mut shares_an_answer = 0;
    for game in games.map(|builder| builder.build().unwrap()) {
        let round = assert_solves(&game.to_string(), &game, false, 0.02);
        shares_an_answer += usize::from(round.learner.policy.quiet_openings > 1);
    }
    assert!(shares_an_answer >= 2);
}

#[test]
fn redeals_are_solved_with_and_without_shared_branches() {
    let duel = dice(&[3, 3], 3).reroll(true).build().unwrap();
    assert_solves("unshared", &dice(&[3, 2], 3).reroll(true).build().unwrap(), false, 0.03);
    let round = assert_solves("shared", &duel, true, 0.1);
    assert!(round.learner.trees.iter().any(|tree| tree.first_shared < tree.branches.len()));
    assert_solves("calza", &dice(&[3, 2], 2).reroll(true).calza(true).build().unwrap(), true, 0.05);
    assert_solves("three", &dice(&[3, 1, 1], 2).reroll(true).build().unwrap(), false, 0.05);
}

#[test]
fn a_large_tree_is_cut_evenly_and_walked_alike_on_any_threads() {
    for game in [dice(&[5, 5], 6), dice(&[5, 5, 5], 6)].map(|builder| builder.build().unwrap()) {
        let rules: &dyn Rules = &game;
        let [one, three] = [1, 3].map(|threads| {
            let (known, payoffs) = (Known::new(rules), Payoffs::of_game(rules));
            let (setting, mut round) =
                (known.setting(&payoffs, Some(&rules)), Round::new(rules, 0));
            let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
            let has_trunk = |round: &Round| {
                round.learner.trees.iter().any(|tree| tree.branches[0].nodes.len() > 1)
            };
            pool.install(|| {
                run_while(&mut round, setting, 400, |round| !has_trunk(round));
                run_epoch(&mut round, setting);
            });
            round
        });
        assert!(postcard::to_stdvec(&one).unwrap() == postcard::to_stdvec(&three).unwrap());
        let mut branches = one.learner.trees.iter().flat_map(|tree| &tree.branches[1..]);
        assert!(branches.all(|branch| branch.blocks() <= super::tuning::LEAST_PARALLEL_BLOCKS));
        let found = Payoffs::of_game(rules).best_responses(&exact(rules, &one));
        assert!((found.iter().sum::<f64>() - one.nash_conv()).abs() < 5e-5);
    }
}

#[test]
fn games_without_claims_are_solved_too() {
    assert_solves("chance", &Leduc::new(), false, 0.003);
    assert_solves("three without tables", &Leduc::with(3, 2).unwrap(), false, 0.1);
    let holdem = Holdem::builder().stack(1000).ranges([Some("AA,KK,76s,J7s"), Some("QQ,T9s")]);
    assert_solves("ranges", &holdem.build().unwrap(), false, 0.005);
    let fields = SevenFields::builder().fields(4);
    assert_solves("chosen hands", &fields.clone().budgets([2, 1]).build().unwrap(), false, 0.01);
    let teams = fields.budgets([1, 1, 1]).teams([0, 1, 0]).build().unwrap();
    assert_solves("defaults by hand", &teams, false, 0.01);
    assert_solves("no constant sum", &Unsummed(&dice(&[2, 1], 3).build().unwrap()), false, 0.02);
}

#[test]
fn the_chances_of_outcomes_are_those_of_eval() {
    let round = dice(&[3, 1, 1], 2).reroll(true).calza(true);
    let game = Match::builder(MatchKind::Bluff).round(round).build().unwrap();
    let plan = Plan::within(&game, &Budget::new()).unwrap();
    let (_, first) = plan.forwards().next().unwrap();
    let outcomes = first.next.len();
    let paid =
        |seat: usize| (0..outcomes).map(|outcome| ((outcome + seat) % 3) as f64 - 1.0).collect();
    let numbers: Vec<f64> = (0..outcomes).map(|outcome| outcome as f64).collect();
    let rules = Stages::round(&game, first.kind, &vec![numbers; 3], None);
    let rules: &dyn Rules = &*rules;
    let (known, payoffs) =
        (Known::new(rules), Payoffs::of_stakes((0..3).map(paid).collect(), true));
    let (setting, mut round) = (known.setting(&payoffs, Some(&rules)), Round::new(rules, 0));
    let mut most_reached = 0;
    for _ in 0..6 {
        run_epoch(&mut round, setting);
        let own = outcome_chances(setting, &round.strategies, outcomes).unwrap();
        let played = policies(&round.strategies);
        let exact = chances(&game, first.kind, outcomes, &played, &Budget::new()).unwrap();
        assert!(own.iter().zip(exact).all(|(own, exact)| (own - exact.value).abs() < 1e-4));
        most_reached = most_reached.max(own.iter().filter(|&&chance| chance > 0.01).count());
    }
    assert!(most_reached > 2);
}

#[test]
fn quiet_openings_end_just_below_the_top_of_a_level() {
    // Five openings a quantity. With ten dice 3x5 and 3x6 are free, and with eight 2x6.
    for (each, first) in [(5, 13), (4, 9)] {
        let game = dice(&[each; 2], 6).raise(Raise::Perudo).build().unwrap();
        let rules: &dyn Rules = &game;
        let (known, payoffs) = (Known::new(rules), Payoffs::of_game(rules));
        let setting = known.setting(&payoffs, Some(&rules));
        assert_eq!((first_quiet(setting, false), known.graph.states[ROOT].series), (first, 5));
        let stalls =
            [(13, 0.001), (12, 0.001), (11, 0.001), (13, 0.01), (12, 0.01), (13, 0.1), (4, 0.1)];
        let fewer = stalls.map(|(quiet, floor)| fewer_quiet(setting, quiet, floor));
        assert!(each == 4 || fewer == [12, 11, 9, 12, 9, 9, 0]);
    }
}

#[test]
fn openings_that_are_freed_together_keep_their_answer() {
    let game = dice(&[5, 5], 6).build().unwrap();
    let rules: &dyn Rules = &game;
    let (known, payoffs) = (Known::new(rules), Payoffs::of_game(rules));
    let (setting, mut round) = (known.setting(&payoffs, Some(&rules)), Round::new(rules, 0));
    run_while(&mut round, setting, 400, |round| round.nash_conv() > 0.2);
    round.learner.policy.quiet_openings -= 4;
    run_epoch(&mut round, setting);
    // Calling one of them would give the opener over 0.7.
    assert!(round.learner.review_now(setting)[0] < 0.3);
}

#[test]
fn a_duel_whose_responses_drop_what_they_need_goes_on() {
    let game = dice(&[2, 5], 6).build().unwrap();
    let rules: &dyn Rules = &game;
    let (known, payoffs) = (Known::new(rules), Payoffs::of_game(rules));
    let (setting, mut round) = (known.setting(&payoffs, Some(&rules)), Round::new(rules, 0));
    run_while(&mut round, setting, 3000, |round| round.nash_conv() > 0.01);
}

#[test]
fn a_strategy_gets_the_lines_that_the_same_players_response_plays() {
    let game = dice(&[5, 5], 6).build().unwrap();
    let rules: &dyn Rules = &game;
    let (known, payoffs) = (Known::new(rules), Payoffs::of_game(rules));
    let (setting, mut round) = (known.setting(&payoffs, Some(&rules)), Round::new(rules, 0));
    let is_small = |round: &Round| round.learner.size().blocks < super::tuning::SMALL_BLOCKS;
    run_while(&mut round, setting, 400, is_small);
    round.learner.iterate(setting, u64::MAX);
    let mut review = round.learner.review(setting, &Budget::new()).unwrap();
    review.candidates.iter_mut().for_each(Vec::clear);
    // Growth is then due.
    review.floor = Some(review.best_responses.iter().sum());
    let played = review.played.clone();
    let edges = |tree: &Tree| -> FxHashSet<(Key, Step)> {
        let nodes = tree.branches.iter().flat_map(|part| part.nodes.iter().map(move |n| (part, n)));
        let edges =
            nodes.flat_map(|(part, node)| part.edges_of(node).iter().map(|e| (node.key, e)));
        edges.filter(|(_, e)| e.has_row[STRATEGY]).map(|(key, e)| (key, e.action)).collect()
    };
    let before = [0, 1].map(|player| edges(round.learner.tree_of(player)));
    round.learner.grow(setting, review, f64::INFINITY);
    for (player, played) in played.iter().enumerate() {
        let played: FxHashSet<_> = played.iter().map(|one| (one.key, one.action)).collect();
        let new = &edges(round.learner.tree_of(player)) - &before[player];
        // The others are the defaults of new nodes.
        assert!(3 * (&new & &played).len() > new.len(), "{} {}", (&new & &played).len(), new.len());
    }
}

impl Learner {
    /// The best responses to the averages as they stand.
    fn review_now(&mut self, setting: Setting) -> Vec<f64> {
        let mut copy = self.clone();
        for branch in copy.trees.iter_mut().flat_map(|tree| &mut tree.branches) {
            branch.averages[1].clone_from(&branch.regrets[1]);
        }
        copy.review(setting, &Budget::new()).unwrap().best_responses
    }
}
