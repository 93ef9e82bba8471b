//! Runs a new update rule beside the built-in ones on four games, and writes `rules.csv` and
//! `rules.svg`.
//!
//! `cargo run --release --example own_rule [FOLDER]`

mod plot;
mod rule;

use std::error::Error;
use std::path::PathBuf;

use parlour::games::{Goofspiel, Kuhn, Leduc, LiarsDice};
use parlour::{Algorithm, Game, Solver};

use plot::{Curve, Panel};
use rule::Smoothed;

const BUILT_IN: [(&str, Algorithm); 6] = [
    ("CFR", Algorithm::Cfr),
    ("CFR+", Algorithm::CfrPlus),
    ("DCFR", Algorithm::Dcfr),
    ("PCFR+", Algorithm::PcfrPlus),
    ("PDCFR+", Algorithm::PdcfrPlus),
    ("IREG-PRM+", Algorithm::IregPrmPlus),
];

fn compare<G: Game>(name: &'static str, game: &G) -> parlour::Result<Panel> {
    let built_in = BUILT_IN.map(|(name, algorithm)| (name, Solver::new(game).algorithm(algorithm)));
    let own = ("Smoothed", Solver::new(game).rule(Smoothed { inertia: 0.7 }));
    let mut curves = Vec::new();
    for (name, solver) in built_in.into_iter().chain([own]) {
        let iterations = (0..=40).map(|step| 10f64.powf(f64::from(step) / 10.0).round() as u64);
        curves.push(Curve {
            name,
            points: solver.trace(iterations).solve()?.summary().trace.clone(),
        });
    }
    Ok(Panel { name, curves })
}

fn main() -> Result<(), Box<dyn Error>> {
    let folder = std::env::args_os().nth(1).map(PathBuf::from).unwrap_or_default();
    let panels = [
        compare("Kuhn poker", &Kuhn::new(2)?)?,
        compare("Leduc poker", &Leduc::new())?,
        compare("Goofspiel (5 cards)", &Goofspiel::new(5)?)?,
        compare("Liar's Dice (4 faces)", &LiarsDice::builder().dice([1, 1]).faces(4).build()?)?,
    ];
    let mut table = csv::Writer::from_path(folder.join("rules.csv"))?;
    table.write_record(["game", "rule", "iteration", "seconds", "average", "last"])?;
    for Panel { name: game, curves } in &panels {
        for Curve { name, points } in curves {
            for at in points {
                table.serialize((game, name, at.iteration, at.seconds, at.average, at.last))?;
            }
        }
    }
    table.flush()?;
    plot::draw(&panels, &folder.join("rules.svg"))
}
