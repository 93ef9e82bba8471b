//! The search on games other than So Long Sucker: long ones, and ones with draws and chance.

use parlour::game::{PerfectInformation, PlayerSet};
use parlour::games::Leduc;
use parlour::{Error, Game, Number, Search, StopHandle, Turn};

use crate::support::{assert_close, assert_uniform};

/// Players take one or two stones in turn, and whoever takes the last wins.
#[derive(Clone, Copy)]
struct Stones {
    players: usize,
    stones: u64,
    /// Whether a coin first removes no stone (1/4), one (3/4) or two (never).
    coin: bool,
    /// Whether taking the last two together draws.
    draws: bool,
}

const PAIR: Stones = Stones { players: 2, stones: 0, coin: false, draws: false };

impl Game for Stones {
    /// The stones left, who acts (`None` for the coin), and the last action.
    type State = (u64, Option<usize>, u64);
    type Action = u64;
    type View = Self::State;

    fn players(&self) -> usize {
        self.players
    }
    fn start(&self) -> Self::State {
        (self.stones, (!self.coin).then_some(0), 0)
    }
    fn turn(&self, &(stones, actor, _): &Self::State) -> Turn {
        if stones == 0 { Turn::Over } else { actor.map_or(Turn::Chance, Turn::Player) }
    }
    fn actions(&self, &(stones, actor, _): &Self::State) -> Vec<u64> {
        (u64::from(actor.is_some())..=stones.min(2)).collect()
    }
    fn chances(&self, _: &Self::State) -> Vec<Number> {
        [1, 3, 0].map(|quarters| Number::ratio(quarters, 4)).to_vec()
    }
    fn next(&self, &(stones, actor, _): &Self::State, &taken: &u64) -> Self::State {
        (stones - taken, Some(actor.map_or(0, |actor| (actor + 1) % self.players)), taken)
    }
    fn view(&self, state: &Self::State) -> Self::State {
        *state
    }
    fn payoff(&self, &(_, next, taken): &Self::State, player: usize) -> Number {
        i32::from(next == Some((player + 1) % self.players) && !(self.draws && taken == 2)).into()
    }
}

impl PerfectInformation for Stones {
    type Key = Self::State;

    fn key(&self, state: &Self::State) -> Self::State {
        *state
    }
}

#[test]
fn a_long_game_does_not_overflow_the_stack() {
    for (stones, winner) in [(60_000, 1), (60_001, 0)] {
        let game = Stones { stones, ..PAIR };
        let search = Search::new(&game).threads(2);
        let outcome = search.outcome(&game.start()).unwrap();
        assert_eq!(outcome.coalitions(), [PlayerSet::only(winner)]);
        let uniform = search.uniform_play(&game.start()).unwrap().unwrap();
        assert_close(uniform.values(), &[0.5, 0.5], 1e-9);
    }
}

#[test]
fn a_line_too_long_for_the_memory_is_refused() {
    let game = Stones { stones: u64::MAX, ..PAIR };
    let error = Search::new(&game).memory(1 << 20).solve().unwrap_err();
    assert!(matches!(error, Error::TooLarge { .. }), "{error}");
}

#[test]
fn a_player_who_cannot_win_picks_the_winner() {
    // Player 0 leaves two stones or one, and player 1 takes them all.
    let analysis = Search::new(&Stones { players: 3, stones: 3, ..PAIR }).solve().unwrap();
    assert_eq!(analysis.outcome().possible_winners(), PlayerSet::only(1));
    assert!(analysis.kingmakers().is_empty());

    // Player 0 leaves three stones, a win for player 2, or two, a win for player 1.
    let game = Stones { players: 3, stones: 4, ..PAIR };
    let search = Search::new(&game);
    let analysis = search.solve().unwrap();
    assert_eq!(analysis.outcome().possible_winners(), PlayerSet::from_iter([1, 2]));
    assert_eq!(analysis.kingmakers(), PlayerSet::only(0));
    assert_eq!(search.win_chances(&game.start()).unwrap().unwrap(), [0.0, 0.5, 0.5]);
}

#[test]
fn a_draw_is_nobodys_win() {
    // Player 0 draws by taking both stones, or lets player 1 win.
    let game = Stones { stones: 2, draws: true, ..PAIR };
    let search = Search::new(&game);
    assert_eq!(search.forces_win(&game.start(), PlayerSet::only(1)).unwrap(), Some(false));
    assert_eq!(search.solve().unwrap().outcome().coalitions(), [PlayerSet::first(2)]);
    assert_eq!(search.win_chances(&game.start()).unwrap().unwrap(), [0.0, 0.5]);
}

#[test]
fn chance_is_weighed_and_what_cannot_happen_is_ignored() {
    let game = Stones { stones: 4, coin: true, ..PAIR };
    let search = Search::new(&game);
    assert_eq!(search.solve().unwrap().outcome().possible_winners(), PlayerSet::first(2));
    assert_eq!(search.win_chances(&game.start()).unwrap().unwrap(), [0.25, 0.75]);

    let game = Stones { stones: 5, ..game };
    assert_eq!(Search::new(&game).solve().unwrap().outcome().coalitions(), [PlayerSet::only(0)]);

    let game = Stones { stones: 3, ..game };
    let play = Search::new(&game).uniform_play(&game.start()).unwrap().unwrap();
    assert_uniform(&game, play.values(), play.nash_conv());
}

#[test]
fn a_stopped_search_leaves_the_question_open() {
    let (game, stop) = (Stones { stones: 100_000, ..PAIR }, StopHandle::new());
    stop.stop();
    let outcome = Search::new(&game).stop_handle(stop).outcome(&game.start()).unwrap();
    assert_eq!(outcome.open_winners(), PlayerSet::first(2));
}

#[test]
fn bad_requests_are_refused() {
    let game = Stones { stones: 3, ..PAIR };
    assert!(Search::new(&game).threads(0).solve().is_err());
    assert!(Search::new(&game).memory(1000).solve().is_err());
    assert!(Search::new(&game).forces_win(&game.start(), PlayerSet::only(2)).is_err());
    assert!(Search::new(&Stones { players: 17, ..game }).solve().is_err());
    let error = Search::new(&game).uniform_play(&(1, Some(2), 0));
    assert!(error.unwrap_err().to_string().contains("does not exist"));
    assert!(Leduc::new().perfect_information().is_none());
}
