//! The advice as a strategy of its own, against best responses and against bots.

use std::sync::Arc;

use parlour::explore::{Advisor, Source};
use parlour::games::liars_dice::{Action, Bot, Dice, Match, MatchKind, MatchView, View, Wild};
use parlour::games::{Leduc, LiarsDice, SevenFields};
use parlour::{Algorithm, Evaluator, Game, Profile, Solution, Solver, Strategy, TreeKind, Turn};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use rustc_hash::FxHashMap;

use crate::advice::{dice, information_sets};

/// As the manual states it: a share of the payoffs' range, for each round.
const TOLERANCE: f64 = 2.5e-4;

fn rough<G: Game>(game: &G, algorithm: Algorithm, tree: TreeKind, iterations: u64) -> Profile<G> {
    let solver = Solver::new(game).algorithm(algorithm).tree(tree).iterations(iterations);
    solver.solve().unwrap().profile().clone()
}

/// The advice at every information set as a profile, and at how many it differs from `saved`.
fn advised<G: Game + 'static>(game: &G, saved: &Profile<G>) -> (Profile<G>, usize) {
    let (advisor, mut changed) = (Advisor::new(game, saved).unwrap(), 0);
    let mut tables = vec![FxHashMap::default(); game.players()];
    for ((player, view), actions) in information_sets(game) {
        let mix = advisor.play(player, &view, &actions).unwrap();
        changed += usize::from(mix != saved.probabilities(game, player, &view, &actions).unwrap());
        tables[player].insert(view, mix);
    }
    let mut profile = Profile::uniform(game);
    for (player, table) in tables.into_iter().map(Arc::new).enumerate() {
        let look_up = move |view: &G::View, _: &[G::Action]| table[view].clone();
        profile = profile.with_player(player, look_up).unwrap();
    }
    (profile, changed)
}

/// `range` is that of the payoffs, times the number of rounds. Returns how many mixes differ.
fn assert_safe<G: Game + 'static>(game: &G, saved: &Profile<G>, range: f64) -> usize {
    let (advice, changed) = advised(game, saved);
    let evaluate = |profile| Evaluator::new(game).tree(TreeKind::Flat).evaluate(profile).unwrap();
    let (before, after) = (evaluate(saved), evaluate(&advice));
    for (old, new) in before.best_response_values().iter().zip(after.best_response_values()) {
        assert!(*new <= old + TOLERANCE * range, "a best response wins {new}, not {old}");
    }
    changed
}

#[test]
fn a_best_response_gains_no_more_against_the_advice() {
    // With fewer than a dozen bids the whole tree would be stored.
    for builder in [dice(&[1, 1], 6), dice(&[2, 2], 3).wild(Wild::Ones)] {
        let game = builder.build().unwrap();
        for iterations in [1, 15, 100] {
            let saved = rough(&game, Algorithm::Auto, TreeKind::Public, iterations);
            assert!(assert_safe(&game, &saved, 2.0) > 0);
        }
    }
    let game = dice(&[2, 1], 3).build().unwrap();
    assert_safe(&game, &rough(&game, Algorithm::Dcfr, TreeKind::Flat, 5), 2.0);
    assert_safe(&game, &rough(&game, Algorithm::Mccfr, TreeKind::Auto, 3), 2.0);
}

#[test]
fn it_is_safe_with_rerolls_one_deck_and_picked_hands() {
    fn check<G: Game + 'static>(game: &G, range: f64) {
        assert!(assert_safe(game, &Profile::uniform(game), range) > 0);
        assert_safe(game, &rough(game, Algorithm::Auto, TreeKind::Public, 5), range);
        assert_safe(game, &rough(game, Algorithm::Mccfr, TreeKind::Auto, 20), range);
    }
    check(&dice(&[3, 1], 2).reroll(true).build().unwrap(), 2.0);
    check(&Leduc::new(), 26.0);
    check(&SevenFields::builder().budgets([2, 3]).fields(5).build().unwrap(), 1.0);
}

/// The advice in a match, which has too many information sets to list.
struct ByRounds(&'static Advisor<'static, Match>);

impl Strategy<Match> for ByRounds {
    fn probabilities(
        &self,
        _: &Match,
        player: usize,
        view: &MatchView,
        all: &[Action],
    ) -> Vec<f64> {
        self.0.play(player, view, all).unwrap()
    }

    fn ignores_earlier_rounds(&self) -> bool {
        true
    }
}

#[test]
fn it_is_safe_in_a_match() {
    for (kind, iterations) in [(MatchKind::Dice, 10), (MatchKind::Bluff, 100)] {
        let game =
            &*Box::leak(Box::new(Match::builder(kind).round(dice(&[2, 2], 3)).build().unwrap()));
        let saved = &*Box::leak(Box::new(rough(game, Algorithm::Auto, TreeKind::Auto, iterations)));
        let advisor = &*Box::leak(Box::new(Advisor::new(game, saved).unwrap()));
        let advice = saved.clone().with_player(0, ByRounds(advisor)).unwrap();
        let threat =
            |profile| Evaluator::new(game).evaluate(profile).unwrap().best_response_values()[1];
        let (before, after) = (threat(saved), threat(&advice));
        assert!(after <= before + 3.0 * TOLERANCE, "a best response wins {after}, not {before}");
        assert_eq!(advisor.ask("1,1", "1x1,1x2,1x3,2x1").unwrap().source, Source::Resolved);
    }
}

/// Takes seeded odd actions, whatever its hand.
fn odd_bids(game: &LiarsDice, seed: u64) -> impl Strategy<LiarsDice> + 'static {
    let game = game.clone();
    move |view: &View, actions: &[Action]| {
        let history = game.history(view).len() as u64;
        let mut random = ChaCha8Rng::seed_from_u64(seed + 100 * history + actions.len() as u64);
        let lowest = random.random_range(0..actions.len().min(4));
        let mut mix = vec![0.0; actions.len()];
        mix[lowest] += 0.7;
        mix[actions.len() - 1] += 0.3;
        mix
    }
}

#[test]
fn the_advice_wins_more_from_the_odds_bot_and_from_odd_bids() {
    let game = dice(&[2, 2], 3).build().unwrap();
    let saved = rough(&game, Algorithm::Auto, TreeKind::Public, 100);
    let advice = advised(&game, &saved).0;
    for player in [0, 1] {
        let gain = |seed: u64| {
            let won = |profile: &Profile<LiarsDice>| {
                let profile = match seed {
                    0 => profile.clone().with_player(1 - player, Bot::Odds),
                    _ => profile.clone().with_player(1 - player, odd_bids(&game, seed)),
                };
                Evaluator::new(&game).evaluate(&profile.unwrap()).unwrap().values()[player]
            };
            won(&advice) - won(&saved)
        };
        let (from_odds, from_odd_bids) = (gain(0), (1..=20).map(gain).sum::<f64>() / 20.0);
        println!("player {player} gains {from_odds:+.4} and {from_odd_bids:+.4}");
        assert!(from_odds > -1e-9 && from_odd_bids > 0.0);
    }
}

#[test]
fn a_stored_mix_is_the_advice_and_a_re_solve_repeats() {
    let game = dice(&[3, 3], 4).build().unwrap();
    let saved = rough(&game, Algorithm::Auto, TreeKind::Public, 200);
    let advisor = Advisor::new(&game, &saved).unwrap();
    let stored = advisor.ask("2,3,3", "1x1").unwrap();
    assert_eq!(stored.source, Source::Saved);
    assert!(stored.actions.iter().all(|action| action.advised == action.probability));

    let bids = "1x1,1x2,1x3,1x4,2x1";
    let solved = advisor.ask("1,1,4", bids).unwrap();
    assert!(solved.source == Source::Resolved && solved.keeps_bound, "{solved}");
    assert!(!solved.to_string().contains("Value"), "{solved}");
    assert_eq!(Advisor::new(&game, &saved).unwrap().ask("1,1,4", bids).unwrap(), solved);
}

#[test]
fn among_three_players_the_advice_claims_no_bound_unless_the_move_is_forced() {
    let game = dice(&[2, 2, 2], 4).build().unwrap();
    let saved = rough(&game, Algorithm::Auto, TreeKind::Public, 5);
    let advisor = Advisor::new(&game, &saved).unwrap();
    let advice = advisor.ask("1,4", "1x1,1x2,1x3,1x4,2x1").unwrap();
    assert!(advice.source == Source::Player && !advice.keeps_bound, "{advice}");
    assert!(advisor.ask("1,4", "6x4").unwrap().keeps_bound);
}

/// An opener who sees the advice, and the chance of each of its hands.
struct Attack<'a> {
    game: &'a LiarsDice,
    advisor: Advisor<'a, LiarsDice>,
    hands: Vec<(Dice, f64)>,
}

impl Attack<'_> {
    /// What each of the opener's hands wins if the last bid is called, by the advised `range`.
    fn showdown(&self, bids: &[Action], range: &[f64]) -> Vec<f64> {
        let Some(Action::Bid(bid)) = bids.last() else { panic!("no bid to call") };
        let sign = if bids.len() % 2 == 1 { 1.0 } else { -1.0 };
        let mut by_count = [0.0; 6];
        for ((hand, _), weight) in self.hands.iter().zip(range) {
            by_count[usize::from(hand.count(bid.face()))] += weight;
        }
        let value = |(own, _): &(Dice, f64)| {
            let holds = |count: u8| own.count(bid.face()) + count >= bid.quantity();
            (0..)
                .zip(by_count)
                .map(|(count, p)| if holds(count) { sign * p } else { -sign * p })
                .sum()
        };
        self.hands.iter().map(value).collect()
    }

    /// The same after the opener's `bids`, with so many `moves` to come, of which the last is a call.
    fn values(&self, bids: &[Action], range: &[f64], moves: usize) -> Vec<f64> {
        let actions = self.game.situation(&self.hands[0].0, bids).unwrap().2;
        let mut ranges = vec![vec![0.0; range.len()]; actions.len()];
        for hand in (0..range.len()).filter(|&hand| range[hand] > 0.0) {
            let (player, view, _) = self.game.situation(&self.hands[hand].0, bids).unwrap();
            let mix = self.advisor.play(player, &view, &actions).unwrap();
            ranges.iter_mut().zip(mix).for_each(|(after, p)| after[hand] = p * range[hand]);
        }
        let mut sums = vec![0.0; range.len()];
        for (reply, range) in actions.iter().zip(ranges) {
            let (line, mass) = ([bids, &[*reply]].concat(), range.iter().sum::<f64>());
            let mut best = self.showdown(if *reply == Action::Call { bids } else { &line }, &range);
            if *reply != Action::Call && moves > 1 && mass < 5e-4 {
                // A rare reply is counted as lost, which spares its subgames.
                best.fill(mass);
            } else if *reply != Action::Call && moves > 1 {
                let raises = self.game.situation(&self.hands[0].0, &line).unwrap().2;
                for raise in raises.into_iter().filter(|raise| *raise != Action::Call) {
                    let values = self.values(&[&line[..], &[raise]].concat(), &range, moves - 1);
                    best.iter_mut().zip(values).for_each(|(best, value)| *best = best.max(value));
                }
            }
            sums.iter_mut().zip(best).for_each(|(sum, value)| *sum += value);
        }
        sums
    }
}

/// From the file that `PARLOUR_FIVE` names, or else solved here.
fn five_dice(game: &LiarsDice) -> Solution<LiarsDice> {
    match std::env::var("PARLOUR_FIVE") {
        Ok(path) => Solution::load(game, path).unwrap(),
        Err(_) => Solver::new(game).target(0.002).solve().unwrap(),
    }
}

#[test]
#[ignore = "takes minutes"]
fn at_five_dice_the_advice_wins_more_from_bots() {
    const GAMES: u64 = 2000;
    let game = dice(&[5, 5], 6).build().unwrap();
    let solution = five_dice(&game);
    let advisor = Advisor::new(&game, solution.profile()).unwrap();
    for is_odds_bot in [true, false] {
        // Both play the same deals with the same draws, so only their differences count.
        let won = |seed: u64, is_advised: bool| {
            let (mut random, mut state) = (ChaCha8Rng::seed_from_u64(seed), game.start());
            let (seat, odd) = (seed as usize % 2, odd_bids(&game, 1000 * seed));
            while game.turn(&state) != Turn::Over {
                let actions = game.actions(&state);
                let mix = match game.turn(&state) {
                    Turn::Player(player) => {
                        let (view, saved) = (game.view(&state), solution.profile());
                        match (player == seat, is_advised, is_odds_bot) {
                            (true, true, _) => advisor.play(seat, &view, &actions).unwrap(),
                            (true, ..) => {
                                saved.probabilities(&game, seat, &view, &actions).unwrap()
                            }
                            (.., true) => Bot::Odds.probabilities(&game, player, &view, &actions),
                            _ => odd.probabilities(&game, player, &view, &actions),
                        }
                    }
                    _ => game.chances(&state).iter().map(|chance| chance.to_f64()).collect(),
                };
                let mut left = random.random::<f64>() * (1.0 - 1e-9);
                let drawn = mix.iter().position(|chance| {
                    left -= chance;
                    left < 0.0
                });
                state = game.next(&state, &actions[drawn.unwrap()]);
            }
            game.payoff(&state, seat).to_f64()
        };
        let [saved, advised] = [false, true]
            .map(|is| (0..GAMES).map(|seed| won(seed, is)).sum::<f64>() / GAMES as f64);
        println!("odds bot {is_odds_bot}: the strategy wins {saved:+.3}, the advice {advised:+.3}");
        assert!(advised >= saved);
    }
}

#[test]
#[ignore = "takes minutes"]
fn at_five_dice_no_opening_beats_the_advice() {
    let game = dice(&[5, 5], 6).build().unwrap();
    let solution = five_dice(&game);
    let advisor = Advisor::new(&game, solution.profile()).unwrap();
    let attack = Attack { game: &game, advisor, hands: game.rolls(5).collect() };
    let prior: Vec<f64> = attack.hands.iter().map(|&(_, chance)| chance).collect();
    let mut best = vec![f64::MIN; prior.len()];
    for opening in game.situation(&attack.hands[0].0, &[]).unwrap().2 {
        let values = attack.values(&[opening], &prior, 2);
        best.iter_mut().zip(&values).for_each(|(best, value)| *best = best.max(*value));
        let gain = |values: &[f64]| {
            values.iter().zip(&prior).map(|(v, p)| v * p).sum::<f64>() - solution.values()[0]
        };
        println!(
            "{opening} gains {:+.4}; the best for each hand {:+.4}",
            gain(&values),
            gain(&best)
        );
        assert!(gain(&best) <= 0.02);
    }
}
