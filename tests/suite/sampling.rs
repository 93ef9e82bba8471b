//! Monte Carlo CFR, and the estimate that stands in where no exact check is affordable.

use parlour::games::{Kuhn, Leduc};
use parlour::{Algorithm, Error, Game, Number, Profile, Solver, Turn, estimate, evaluate};

use crate::support::assert_bounds;

/// Both players show a side, then a coin is tossed many times to no effect. Player 0 wins 2 if
/// both show 0, wins 1 if both show 1, and otherwise loses 1. The value is 1/5.
pub struct Padded {
    pub tosses: usize,
    /// Whether player 0 makes the tosses, forgetting each at once.
    pub forgetful: bool,
}

impl Game for Padded {
    type State = Vec<u8>;
    type Action = u8;
    type View = usize;

    fn players(&self) -> usize {
        2
    }

    fn start(&self) -> Vec<u8> {
        Vec::new()
    }

    fn turn(&self, state: &Vec<u8>) -> Turn {
        match state.len() {
            player @ (0 | 1) => Turn::Player(player),
            moves if moves == 2 + self.tosses => Turn::Over,
            _ if self.forgetful => Turn::Player(0),
            _ => Turn::Chance,
        }
    }

    fn actions(&self, _: &Vec<u8>) -> Vec<u8> {
        vec![0, 1]
    }

    fn next(&self, state: &Vec<u8>, action: &u8) -> Vec<u8> {
        [state.as_slice(), &[*action]].concat()
    }

    fn view(&self, state: &Vec<u8>) -> usize {
        state.len()
    }

    fn payoff(&self, state: &Vec<u8>, player: usize) -> Number {
        let won = [[2, -1], [-1, 1]][usize::from(state[0])][usize::from(state[1])];
        if player == 0 { won } else { -won }.into()
    }
}

pub const VAST: Padded = Padded { tosses: 40, forgetful: false };

pub fn sampler<G: Game>(game: &G) -> Solver<'_, G> {
    Solver::new(game).algorithm(Algorithm::Mccfr)
}

#[test]
fn sampling_closes_in_on_the_value() {
    let kuhn = Kuhn::new(2).unwrap();
    let solution = sampler(&kuhn).target(5e-3).iterations(20_000).solve().unwrap();
    assert_bounds(solution.bounds().unwrap(), -1.0 / 18.0, 5e-3);
    let three = Kuhn::new(3).unwrap();
    assert!(sampler(&three).target(0.02).iterations(20_000).solve().unwrap().converged());
}

#[test]
fn the_seed_decides_the_result_and_the_threads_do_not() {
    let game = Leduc::new();
    let run = |seed, threads| {
        let solution = sampler(&game).seed(seed).threads(threads).iterations(30).solve().unwrap();
        evaluate(&game, solution.profile()).unwrap()
    };
    assert_eq!(run(1, 1), run(1, 3));
    assert_ne!(run(1, 1), run(2, 1));
}

#[test]
fn auto_samples_a_vast_game_and_labels_its_figures() {
    let solution = Solver::new(&VAST).iterations(300).solve().unwrap();
    let summary = solution.summary();
    assert_eq!((summary.algorithm, summary.nash_conv), (Algorithm::Mccfr, None));
    assert!(!summary.converged && summary.bounds.is_none());
    // Without the tosses the game is small, so the true figures are known.
    let small = Padded { tosses: 0, ..VAST };
    let mut profile = Profile::uniform(&small);
    for player in 0..2 {
        let mix = solution.profile().probabilities(&VAST, player, &player, &[0, 1]).unwrap();
        profile = profile.with_player(player, move |_: &usize, _: &[u8]| mix.clone()).unwrap();
    }
    let (truth, estimate) =
        (evaluate(&small, &profile).unwrap(), summary.estimate.clone().unwrap());
    assert!(truth.nash_conv() < 0.1 && estimate.at_least <= truth.nash_conv());
    assert!((estimate.values[0] - truth.values()[0]).abs() < 0.02);
}

#[test]
fn the_estimate_finds_the_nash_conv_of_a_small_game() {
    let game = Kuhn::new(2).unwrap();
    let found = estimate(&game, &Profile::uniform(&game), 0).unwrap();
    let low = found.at_least;
    assert!(low < 11.0 / 12.0 && 11.0 / 12.0 < low + 0.05, "{found}");
    assert!(found.to_string().starts_with("at least 0."), "{found}");
}

#[test]
fn an_estimate_that_has_learned_nothing_says_unknown() {
    let game = Kuhn::new(2).unwrap();
    let solution = Solver::new(&game).memory(1).iterations(3).solve().unwrap();
    let (found, truth) = (solution.summary().estimate.clone().unwrap(), 11.0 / 12.0);
    assert!((evaluate(&game, solution.profile()).unwrap().nash_conv() - truth).abs() < 1e-12);
    assert!(found.to_string().starts_with("unknown") && found.at_least <= truth, "{found}");
    let json = serde_json::to_string(&found).unwrap();
    assert_eq!(serde_json::from_str::<parlour::Estimate>(&json).unwrap(), found);
}

#[test]
fn a_full_table_takes_no_more_sets() {
    let game = Leduc::new();
    let solution = sampler(&game).memory(40_000).iterations(20).solve().unwrap();
    assert!(solution.summary().memory_limited);
    assert!(evaluate(&game, solution.profile()).is_ok());
}

#[test]
fn forgetting_is_noticed_in_a_game_too_large_to_compile() {
    let game = Padded { forgetful: true, ..VAST };
    let refusal = sampler(&game).iterations(5).solve().unwrap_err();
    assert!(matches!(refusal, Error::ImperfectRecall { player: 0, .. }), "{refusal}");
}
