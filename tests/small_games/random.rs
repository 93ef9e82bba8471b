//! Seeded random games. Payoffs from a short range make half of them degenerate.

use parlour::formats::gambit::GambitGame;
use parlour::{Algorithm, Budget, Solver, equilibria, evaluate};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

struct Maker {
    random: ChaCha8Rng,
    players: usize,
    range: u32,
    text: String,
    /// Each player's information sets, by the depth and the player's own moves so far.
    sets: Vec<(usize, usize, Vec<usize>, bool)>,
}

impl Maker {
    fn new(seed: u64, players: usize, kind: &str) -> Self {
        let (random, range) = (ChaCha8Rng::seed_from_u64(seed), [3, 100][seed as usize % 2]);
        let text = format!("{kind} R \"\" {{ {}}}\n", "\"\" ".repeat(players));
        Self { random, players, range, text, sets: Vec::new() }
    }

    fn payoffs(&mut self) -> String {
        (0..self.players).map(|_| format!("{} ", self.random.random_range(0..self.range))).collect()
    }

    fn node(&mut self, depth: usize, pasts: &[Vec<usize>]) {
        let (player, number) = (self.random.random_range(0..=self.players), self.text.len());
        if depth == 0 || (depth < 4 && self.random.random_bool(0.1)) {
            let payoffs = self.payoffs();
            self.text += &format!("t \"\" {number} \"\" {{ {payoffs}}}\n");
        } else if player == self.players {
            self.text += &format!("c \"\" {number} \"\" {{ \"\" 1/3 \"\" 2/3 }} 0\n");
            (0..2).for_each(|_| self.node(depth - 1, pasts));
        } else {
            let key = (player, depth, pasts[player].clone(), self.random.random_bool(0.3));
            let set = self.sets.iter().position(|known| *known == key).unwrap_or(self.sets.len());
            self.sets.push(key);
            self.text += &format!("p \"\" {} {} \"\" {{ \"\" \"\" }} 0\n", player + 1, set + 1);
            for action in 0..2 {
                let mut pasts = pasts.to_vec();
                pasts[player].extend([set, action]);
                self.node(depth - 1, &pasts);
            }
        }
    }
}

fn table(seed: u64, players: usize, most: usize) -> GambitGame {
    let mut maker = Maker::new(seed, players, "NFG 1");
    let counts: Vec<usize> = (0..players).map(|_| maker.random.random_range(2..=most)).collect();
    let cells: String = (0..counts.iter().product()).map(|_: usize| maker.payoffs()).collect();
    let counts: String = counts.iter().map(|count| format!("{count} ")).collect();
    format!("{}{{ {counts}}} {cells}", maker.text).parse().unwrap()
}

fn tree(seed: u64, players: usize, depth: usize) -> GambitGame {
    let mut maker = Maker::new(seed, players, "EFG 2");
    maker.node(depth, &vec![Vec::new(); players]);
    maker.text.parse().unwrap()
}

/// The seeds of the games that `algorithm` leaves further than 1e-9 from an equilibrium.
fn unsolved(count: u64, algorithm: Algorithm, make: impl Fn(u64) -> GambitGame) -> Vec<u64> {
    let fails = |&seed: &u64| {
        let game = make(seed);
        let solver = Solver::new(&game).algorithm(algorithm).target(1e-9).iterations(2000);
        evaluate(&game, solver.solve().unwrap().profile()).unwrap().nash_conv() > 1e-9
    };
    (0..count).filter(fails).collect()
}

#[test]
fn pivoting_solves_every_game_of_two_players() {
    assert_eq!(unsolved(60, Algorithm::Exact, |seed| table(seed, 2, 8)), [0; 0]);
    assert_eq!(unsolved(60, Algorithm::Exact, |seed| tree(seed, 2, 5)), [0; 0]);
}

#[test]
fn supports_from_floats_give_exact_equilibria_of_larger_tables() {
    assert_eq!(unsolved(24, Algorithm::Exact, |seed| table(seed, 2, 45)), [0; 0]);
}

#[test]
fn the_logit_path_solves_games_of_more_players() {
    assert_eq!(unsolved(30, Algorithm::Logit, |seed| table(seed, 3, 4)), [0; 0]);
    assert_eq!(unsolved(30, Algorithm::Logit, |seed| tree(seed, 3, 5)), [0; 0]);
}

#[test]
fn sequential_equilibria_leave_no_gain_anywhere() {
    for seed in 0..45 {
        let game = tree(seed, 1 + seed as usize % 3, 5);
        let gap = equilibria::sequential(&game, &Budget::new()).unwrap().gap;
        assert!(gap < if seed % 3 == 2 { 1e-5 } else { 1e-9 }, "seed {seed}: {gap}");
    }
}

#[test]
fn the_extreme_equilibria_include_the_pure_ones_and_that_of_lemke_howson() {
    for seed in 0..40 {
        let (game, budget) = (table(seed, 2, 5), Budget::new());
        let all = equilibria::all(&game, &budget).unwrap().solutions;
        let mut others = equilibria::pure(&game, &budget).unwrap().solutions;
        others.push(Solver::new(&game).algorithm(Algorithm::Exact).solve().unwrap());
        for other in others {
            assert!(all.iter().any(|one| one.values() == other.values()), "seed {seed}");
        }
    }
}

#[test]
#[ignore = "takes minutes"]
fn auto_solves_two_thousand_games() {
    let kinds: [(u64, &dyn Fn(u64) -> GambitGame); 6] = [
        (500, &|seed| table(seed, 2, 30)),
        (300, &|seed| table(seed, 3, 6)),
        (200, &|seed| table(seed, 4, 4)),
        (200, &|seed| table(seed, 5, 3)),
        (400, &|seed| tree(seed, 2, 4 + seed as usize % 5)),
        (400, &|seed| tree(seed, 3, 4 + seed as usize % 5)),
    ];
    let left = kinds.map(|(count, make)| unsolved(count, Algorithm::Auto, make));
    assert!(left.iter().all(Vec::is_empty), "{left:?}");
}
