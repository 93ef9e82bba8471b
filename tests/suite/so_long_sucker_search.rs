//! So Long Sucker solved: known values, and the search with all its reductions against plain ones.

use std::time::Duration;

use parlour::formats::saved::SavedSearch;
use parlour::game::{PerfectInformation, PlayerSet};
use parlour::games::so_long_sucker::{Action, Deals, PLAYER_LETTERS, SoLongSucker, State};
use parlour::search::Question;
use parlour::{Game, Number, Search, Solver, Turn};
use rand::SeedableRng;
use rand::seq::IndexedRandom;
use rand_chacha::ChaCha8Rng;

use crate::so_long_sucker::{DEALS, game, random_position};
use crate::so_long_sucker_model::Model;
use crate::support::{assert_close, assert_uniform};

fn letters(players: PlayerSet) -> String {
    players.iter().map(|player| PLAYER_LETTERS[player]).collect()
}

fn set(mask: usize) -> PlayerSet {
    (0..4).filter(|player| mask >> player & 1 == 1).collect()
}

#[test]
fn known_values() {
    let (three, four) = ("R:ry,B:y,Y: ry,b Y BRY", "R:,B:b,Y:r,G:g y,b B BGYR");
    for (position, forms, winners, coalitions) in [
        ("R:r3,B:b3 - R", &DEALS[..], "B", "B"),
        ("R:r2,B:b2,Y:y2 - R", &DEALS, "RBY", "RB RY BY"),
        ("R:r,B:b,Y:y,G:g - R", &DEALS, "RBYG", "BY BG YG"),
        (three, &[Deals::All], "RBY", "RB RY BY"),
        (three, &[Deals::Rescue], "RY", "RB RY BY"),
        (three, &[Deals::None], "R", "R"),
        (four, &[Deals::All], "RBYG", "RY BY YG RBG"),
        (four, &[Deals::Rescue, Deals::None], "RBYG", "BY BG YG"),
    ] {
        for &deals in forms {
            let analysis = Search::new(&game(position, deals)).solve().unwrap();
            let found: Vec<_> =
                analysis.outcome().coalitions().iter().map(|&c| letters(c)).collect();
            assert!(analysis.is_complete());
            assert_eq!(
                letters(analysis.outcome().possible_winners()),
                winners,
                "{position} {deals}"
            );
            assert_eq!(found.join(" "), coalitions, "{position} {deals}");
        }
    }
}

#[path = "../../examples/so_long_sucker_claims/formula.rs"]
mod formula;

#[test]
fn two_colour_endgames_follow_the_published_formula() {
    for deals in DEALS {
        let (compared, mismatches) = formula::compare(10, deals).unwrap();
        assert!(compared > 20_000 && mismatches.is_empty(), "{deals}: {compared} {mismatches:?}");
    }
}

#[test]
fn the_search_equals_plain_recursion() {
    let mut random = ChaCha8Rng::seed_from_u64(3);
    let (mut compared, mut with_kingmakers) = (0, 0);
    for round in 0..450 {
        let (deals, position) = (DEALS[round % 3], random_position(&mut random, 3 + round % 4));
        let (game, model) =
            (SoLongSucker::new(position).deals(deals), Model::new(&position, deals));
        let Some(plain) = model.solve(&mut 10_000) else { continue };
        let minimal =
            |&c: &usize| plain.forces[c] && set(c).iter().all(|p| !plain.forces[c ^ 1 << p]);
        let coalitions: Vec<_> = (1..16).filter(minimal).map(set).collect();
        let winners_after = |action| set(model.after(action).solve(&mut 10_000).unwrap().winners);

        let search = Search::new(&game).threads(1 + round % 2);
        let (analysis, start) = (search.solve().unwrap(), game.start());
        let outcome = analysis.outcome();
        assert_eq!(outcome.possible_winners(), set(plain.winners), "{game}");
        assert_eq!(outcome.coalitions().len(), coalitions.len(), "{game}");
        assert!(coalitions.iter().all(|c| outcome.coalitions().contains(c)), "{game}");
        assert_eq!(analysis.kingmakers(), set(plain.deciders & !plain.winners), "{game}");
        let chances = search.win_chances(&start).unwrap().unwrap();
        assert_close(&chances, &plain.chances[..game.players()], 1e-12);
        for choice in search.choices(&start).unwrap() {
            let (actor, after) = (model.actor().unwrap(), winners_after(*choice.action()));
            assert_eq!(choice.possible_winners(), after, "{game}");
            let best = match plain.winners {
                alone if alone == 1 << actor => after == set(alone),
                winners => after.contains(actor) || !set(winners).contains(actor),
            };
            assert_eq!(analysis.best_moves().contains(choice.action()), best, "{game}");
        }
        let end = analysis.main_line().iter().fold(model.clone(), |at, &action| at.after(action));
        assert!(end.actor().is_none() && set(plain.winners).contains(end.recent[0]), "{game}");
        compared += 1;
        with_kingmakers += usize::from(!analysis.kingmakers().is_empty());
    }
    assert!(compared > 300 && with_kingmakers > 20, "{compared} {with_kingmakers}");
}

/// The same game with one reduction at most.
struct Unreduced<'a>(&'a SoLongSucker, Reduction);

#[derive(Clone, Copy, Debug, PartialEq)]
enum Reduction {
    None,
    CanonicalKey,
    FewerSuccessors,
}

impl Game for Unreduced<'_> {
    type State = State;
    type Action = Action;
    type View = ();

    fn players(&self) -> usize {
        self.0.players()
    }
    fn start(&self) -> State {
        self.0.start()
    }
    fn turn(&self, state: &State) -> Turn {
        self.0.turn(state)
    }
    fn actions(&self, state: &State) -> Vec<Action> {
        self.0.actions(state)
    }
    fn next(&self, state: &State, action: &Action) -> State {
        self.0.next(state, action)
    }
    fn view(&self, _: &State) {}
    fn payoff(&self, state: &State, player: usize) -> Number {
        self.0.payoff(state, player)
    }
}

impl PerfectInformation for Unreduced<'_> {
    type Key = Result<parlour::games::so_long_sucker::Position, [u64; 2]>;

    fn key(&self, state: &State) -> Self::Key {
        Ok(*state.position())
    }
    fn canonical_key(&self, state: &State, players: PlayerSet) -> (Self::Key, PlayerSet) {
        if self.1 != Reduction::CanonicalKey {
            return (self.key(state), players);
        }
        let (key, players) = self.0.canonical_key(state, players);
        (Err(key), players)
    }
    fn successors(&self, state: &State, side: Option<PlayerSet>, out: &mut Vec<State>) {
        match self.1 {
            Reduction::FewerSuccessors => self.0.successors(state, side, out),
            _ => out.extend(self.actions(state).iter().map(|action| self.next(state, action))),
        }
    }
    fn players_left(&self, state: &State) -> PlayerSet {
        state.position().living()
    }
    fn promise(&self, state: &State, side: PlayerSet) -> i32 {
        self.0.promise(state, side)
    }
}

/// `PARLOUR_ROUNDS` asks for a longer run.
#[test]
fn each_reduction_keeps_the_answers() {
    let rounds = std::env::var("PARLOUR_ROUNDS").map_or(150, |text| text.parse().unwrap());
    let mut random = ChaCha8Rng::seed_from_u64(4);
    for round in 0..rounds {
        let position = random_position(&mut random, 5 + round % 4);
        let game = SoLongSucker::new(position).deals(DEALS[round % 3]);
        let fast = Search::new(&game).solve().unwrap();
        for reduction in [Reduction::None, Reduction::CanonicalKey, Reduction::FewerSuccessors] {
            let unreduced = Unreduced(&game, reduction);
            let search = Search::new(&unreduced);
            let slow = search.solve().unwrap();
            assert_eq!(
                (slow.outcome(), slow.kingmakers(), slow.best_moves(), slow.is_complete()),
                (fast.outcome(), fast.kingmakers(), fast.best_moves(), fast.is_complete()),
                "{game} with {reduction:?}"
            );
            // Contests also choose among equilibrium paths, so the main lines may differ.
            let end = |line: &[_]| line.iter().fold(game.start(), |at, step| game.next(&at, step));
            let winner = end(slow.main_line()).position().winner().unwrap();
            for played in 0..=fast.main_line().len() {
                let may_win = search.may_win(&end(&fast.main_line()[..played]), winner).unwrap();
                assert_eq!(may_win, Some(true), "{game} with {reduction:?}");
            }
        }
    }
}

#[test]
fn threads_and_memory_change_no_answer() {
    for game in [
        SoLongSucker::opening(3, 4).unwrap(),
        SoLongSucker::opening(4, 3).unwrap(),
        game("R:r3,B:b3,Y:y2,G:g2 - R", Deals::None),
    ] {
        let alone = Search::new(&game).threads(1).solve().unwrap();
        assert!(alone.is_complete());
        assert_eq!(Search::new(&game).threads(2).solve().unwrap(), alone);
        assert_eq!(Search::new(&game).threads(3).memory(1 << 20).solve().unwrap(), alone);
    }
    let game = SoLongSucker::opening(3, 2).unwrap();
    let chances = |threads| Search::new(&game).threads(threads).win_chances(&game.start()).unwrap();
    assert_eq!(chances(1).unwrap(), chances(2).unwrap());
}

#[test]
fn a_resumed_search_knows_what_the_saved_one_had_proven() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("search");
    for deals in [Deals::All, Deals::None] {
        let game = SoLongSucker::opening(4, 3).unwrap().deals(deals);
        let first = Search::new(&game).threads(1);
        let analysis = first.solve().unwrap();
        first.save(&path, None).unwrap();
        let file = SavedSearch::read(&path).unwrap();
        let second = Search::new(&game).threads(1).resume(&file).unwrap();
        assert_eq!(second.solve().unwrap(), analysis);
        assert!(second.positions() - first.positions() < first.positions() / 5, "{deals}");
        let cramped = Search::new(&game).memory(1 << 20).resume(&file).unwrap();
        assert_eq!(cramped.solve().unwrap(), analysis);
    }
}

#[test]
fn the_questions_tell_what_is_settled() {
    let game = SoLongSucker::opening(4, 7).unwrap();
    let search = Search::new(&game).time(Duration::ZERO);
    search.solve().unwrap();
    assert!(search.questions().contains(&(Question::Forces(set(3)), None)));

    let game = SoLongSucker::opening(4, 2).unwrap();
    let search = Search::new(&game);
    search.solve().unwrap();
    let questions = search.questions();
    assert!(questions.iter().all(|(_, answer)| answer.is_some()));
    assert!(questions.contains(&(Question::Forces(set(3)), Some(false))));
    assert!(questions.contains(&(Question::MayWin(0), Some(true))));
}

#[test]
fn a_forced_win_is_played_out_against_random_replies() {
    let mut random = ChaCha8Rng::seed_from_u64(5);
    let yellow_ahead = game("R:r,B:b,Y:r6b6y7g4,G:g g Y YGBR", Deals::All);
    for (game, side) in [(yellow_ahead, "Y"), (SoLongSucker::opening(4, 2).unwrap(), "B,G")] {
        let (search, side) = (Search::new(&game), game.parse_players(side).unwrap());
        for _ in 0..20 {
            let mut state = game.start();
            while let Turn::Player(actor) = game.turn(&state) {
                let ours = search.winning_action(&state, side).unwrap();
                assert_eq!(ours.is_some(), side.contains(actor));
                let any = *game.actions(&state).choose(&mut random).unwrap();
                state = game.next(&state, &ours.unwrap_or(any));
            }
            assert!(side.contains(state.position().winner().unwrap()));
        }
    }
}

#[test]
fn a_search_cut_short_claims_only_what_is_true() {
    let game = SoLongSucker::opening(4, 7).unwrap();
    let search = Search::new(&game).time(Duration::ZERO);
    assert_eq!(search.forces_win(&game.start(), set(3)).unwrap(), None);
    assert_eq!(search.win_chances(&game.start()).unwrap(), None);
    assert!(!search.solve().unwrap().is_complete());

    let game = SoLongSucker::opening(4, 3).unwrap().deals(Deals::None);
    let whole = Search::new(&game).outcome(&game.start()).unwrap();
    let part = Search::new(&game).time(Duration::ZERO).outcome(&game.start()).unwrap();
    assert!(!part.is_complete() && part.possible_winners().is_subset(whole.possible_winners()));
    assert!(whole.possible_winners().is_subset(part.possible_winners() | part.open_winners()));
    assert!(part.coalitions().iter().all(|&c| whole.coalitions().iter().any(|w| w.is_subset(c))));
}

#[test]
fn the_general_solvers_take_small_positions() {
    for deals in DEALS {
        let game = game("R:r,B:y,Y:y r Y", deals);
        let play = Search::new(&game).uniform_play(&game.start()).unwrap().unwrap();
        assert_uniform(&game, play.values(), play.nash_conv());
    }
    let solution = Solver::new(&SoLongSucker::opening(2, 2).unwrap()).target(1e-4).solve().unwrap();
    assert_close(&solution.summary().values, &[0.0, 1.0], 1e-4);
}

#[test]
fn an_analysis_goes_to_json_and_back() {
    let analysis = Search::new(&game("R:ry,B:y,Y: ry,b Y BRY", Deals::Rescue)).solve().unwrap();
    let json = serde_json::to_value(&analysis).unwrap();
    assert_eq!(json["outcome"]["winners"], serde_json::json!({ "proven": [0, 2], "open": [] }));
    assert_eq!(serde_json::from_value::<parlour::search::Analysis<_>>(json).unwrap(), analysis);
    assert!(serde_json::from_str::<PlayerSet>("[16]").is_err());
}
