//! Times a DCFR that is written outside the crate beside the built-in one.
//!
//! `cargo bench --bench rules`

use std::time::Instant;

use parlour::games::{Goofspiel, Leduc, LiarsDice};
use parlour::rules::{Set, UpdateRule};
use parlour::{Algorithm, Game, Result, Solver, TreeKind};

const ITERATIONS: u64 = 200;
const REPEATS: usize = 9;

#[derive(Clone, Default)]
struct Dcfr {
    discount: f64,
}

impl UpdateRule for Dcfr {
    fn begin(&mut self, iteration: u64) {
        let grown = (iteration as f64).powf(1.5);
        self.discount = grown / (grown + 1.0);
    }

    fn weight(&self, iteration: u64) -> f64 {
        (iteration as f64).powi(2)
    }

    #[inline]
    fn update(&self, mut set: Set) -> f64 {
        let value = set.value();
        for action in 0..set.actions() {
            let sum = set.regrets[action] + (set.values[action] - value);
            set.regrets[action] = sum * if sum > 0.0 { self.discount } else { 0.5 };
            set.strategy[action] = set.regrets[action];
        }
        set.normalise();
        value
    }
}

fn seconds<G: Game>(solver: Solver<G>) -> Result<f64> {
    let (mut run, started) = (solver.threads(1).start()?, Instant::now());
    run.advance(ITERATIONS)?;
    Ok(started.elapsed().as_secs_f64() / ITERATIONS as f64)
}

fn compare<G: Game>(name: &str, game: &G, tree: TreeKind) -> Result<()> {
    let (mut built_in, mut own) = (f64::INFINITY, f64::INFINITY);
    for _ in 0..REPEATS {
        built_in = built_in.min(seconds(Solver::new(game).tree(tree).algorithm(Algorithm::Dcfr))?);
        own = own.min(seconds(Solver::new(game).tree(tree).rule(Dcfr::default()))?);
    }
    let ratio = own / built_in;
    println!("| {name} | {tree:?} | {:.0} µs | {:.0} µs | {ratio:.2} |", built_in * 1e6, own * 1e6);
    Ok(())
}

fn main() -> Result<()> {
    println!("| Game | Tree | Built-in | Own | Ratio |\n|---|---|---|---|---|");
    let dice = LiarsDice::builder().dice([1, 1]).build()?;
    for tree in [TreeKind::Flat, TreeKind::Public] {
        compare("Leduc poker", &Leduc::new(), tree)?;
        compare("One die each", &dice, tree)?;
    }
    compare("Goofspiel, 5 cards", &Goofspiel::new(5)?, TreeKind::Flat)
}
