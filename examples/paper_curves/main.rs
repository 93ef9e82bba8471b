//! Redraws the comparison of CFR variants in arXiv 2404.13891 on its games, and writes `paper.svg`.
//!
//! `cargo run --release --example paper_curves [ITERATIONS [FOLDER]]`

#[path = "../own_rule/plot.rs"]
mod plot;

use std::error::Error;
use std::path::PathBuf;

use parlour::formats::saved::StoredGame;
use parlour::games::battleship::{Battleship, Options};
use parlour::games::liars_dice::Wild;
use parlour::games::{Goofspiel, Kuhn, Leduc, LiarsDice};
use parlour::rules::{Set, UpdateRule};
use parlour::{Algorithm, Solver, jobs};

use plot::{Curve, Panel};

const PAPERS_ITERATIONS: u64 = 20_000;

/// DCFR+ as its authors' code has it, with 1.5 in the denominator of the discount.
#[derive(Clone, Default)]
struct AuthorsDcfrPlus {
    discount: f64,
}

impl UpdateRule for AuthorsDcfrPlus {
    fn begin(&mut self, iteration: u64) {
        let power = (iteration as f64 - 1.0).powf(1.5);
        self.discount = power / (power + 1.5);
    }

    fn update(&self, mut set: Set) -> f64 {
        let value = set.value();
        for action in 0..set.actions() {
            let regret = self.discount * set.regrets[action] + (set.values[action] - value);
            (set.regrets[action], set.strategy[action]) = (regret.max(0.0), regret);
        }
        set.normalise();
        value
    }
}

fn games() -> parlour::Result<Vec<(&'static str, StoredGame)>> {
    let dice = |faces| LiarsDice::builder().dice([1, 1]).faces(faces).wild(Wild::Top).build();
    let battleship = |width| {
        let mut options = Options::default();
        (options.board_width, options.allow_repeated_shots) = (width, false);
        options.ship_values = vec![2.0];
        Battleship::new(options)
    };
    Ok(vec![
        ("Kuhn poker", StoredGame::Kuhn(Kuhn::new(2)?)),
        ("Leduc poker", StoredGame::Leduc(Leduc::new())),
        ("Liar's Dice (4)", StoredGame::LiarsDice(dice(4)?)),
        ("Liar's Dice (5)", StoredGame::LiarsDice(dice(5)?)),
        ("Goofspiel (4)", StoredGame::Goofspiel(Goofspiel::new(4)?.open(true))),
        ("Goofspiel (5)", StoredGame::Goofspiel(Goofspiel::new(5)?.open(true))),
        ("Goofspiel, hidden bids (4)", StoredGame::Goofspiel(Goofspiel::new(4)?)),
        ("Goofspiel, hidden bids (5)", StoredGame::Goofspiel(Goofspiel::new(5)?)),
        ("Battleship (2)", StoredGame::Battleship(battleship(2)?)),
        ("Battleship (3)", StoredGame::Battleship(battleship(3)?)),
    ])
}

fn compare(name: &'static str, game: &StoredGame, iterations: u64) -> parlour::Result<Panel> {
    let named = |algorithm| Solver::new(game).algorithm(algorithm);
    let solvers = [
        ("CFR+", named(Algorithm::CfrPlus)),
        ("Linear CFR", named(Algorithm::Dcfr).alpha(1.0).beta(1.0).gamma(1.0)),
        ("DCFR", named(Algorithm::Dcfr)),
        ("PCFR+", named(Algorithm::PcfrPlus)),
        ("DCFR+", named(Algorithm::DcfrPlus)),
        ("DCFR+ as coded", Solver::new(game).rule(AuthorsDcfrPlus::default()).gamma(4.0)),
        ("PDCFR+", named(Algorithm::PdcfrPlus)),
    ];
    let steps =
        (0..=30).map(|step| (iterations as f64).powf(f64::from(step) / 30.0).round() as u64);
    let names = solvers.each_ref().map(|(name, _)| *name);
    let solutions = jobs::solve_all(solvers.map(|(_, solver)| solver.trace(steps.clone())))?;
    let traces = solutions.iter().map(|solution| solution.summary().trace.clone());
    let curves = names.into_iter().zip(traces).map(|(name, points)| Curve { name, points });
    Ok(Panel { name, curves: curves.collect() })
}

fn main() -> Result<(), Box<dyn Error>> {
    let mut arguments = std::env::args().skip(1);
    let iterations = arguments.next().map_or(Ok(PAPERS_ITERATIONS), |text| text.parse())?;
    let (folder, mut panels) =
        (arguments.next().map(PathBuf::from).unwrap_or_default(), Vec::new());
    println!("NashConv after {iterations} iterations, from the best rule to the worst:");
    for (name, game) in games()? {
        let panel = compare(name, &game, iterations.max(1))?;
        let end = |curve: &Curve| Some((curve.points.last()?.average, curve.name));
        let mut ends: Vec<_> = panel.curves.iter().filter_map(end).collect();
        ends.sort_by(|a, b| a.0.total_cmp(&b.0));
        let ends: Vec<_> = ends.iter().map(|(gap, rule)| format!("{rule} {gap:.0e}")).collect();
        println!("{name}: {}", ends.join(", "));
        panels.push(panel);
    }
    plot::draw(&panels, &folder.join("paper.svg"))
}
