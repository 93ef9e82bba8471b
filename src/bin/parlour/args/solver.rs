//! The flags that steer a solver.

use std::time::Duration;

use parlour::rules::Updates;
use parlour::{Algorithm, Bytes, Game, Solver, TreeKind};

use super::values::{Counts, algorithm, amount, count, counts, memory, seconds};
use crate::{interrupt, progress};

#[derive(clap::Args)]
#[command(next_help_heading = "Solver options")]
pub struct SolverFlags {
    /// Stop once NashConv is at most this, in payoff units [default: 1e-3, or less if the payoffs are small]
    #[arg(long, global = true, value_name = "X", allow_hyphen_values = true)]
    pub target: Option<f64>,
    /// Stop after this long, in seconds or as in 2m [default: 60, unless --target or --iterations is given]
    #[arg(long, global = true, value_name = "SECONDS", allow_hyphen_values = true, value_parser = seconds)]
    pub time: Option<Duration>,
    /// Stop after this many iterations
    #[arg(long, global = true, value_name = "N", allow_negative_numbers = true, value_parser = count)]
    pub iterations: Option<u64>,
    /// auto, cfr, cfr+, dcfr, pcfr+, dcfr+, pdcfr+, sapcfr+, hs-dcfr, hs-pcfr+, ireg-prm+, mmd, fictitious-play, mccfr, outcome-sampling, search, exact or logit
    #[arg(long, global = true, value_name = "NAME", default_value = "auto", value_parser = algorithm)]
    pub algorithm: Algorithm,
    /// The form of the game that CFR works on: auto, flat or public
    #[arg(long, global = true, value_name = "FORM", default_value = "auto")]
    pub tree: TreeKind,
    /// The number of threads [default: one a core]
    #[arg(long, global = true, value_name = "N", allow_negative_numbers = true)]
    pub threads: Option<usize>,
    /// The seed of the first strategy and of sampling [default: 0]
    #[arg(long, global = true, value_name = "N", allow_negative_numbers = true, value_parser = count)]
    pub seed: Option<u64>,
    /// The most memory to use
    #[arg(
        long,
        global = true,
        value_name = "SIZE",
        default_value = "4G",
        value_parser = memory,
        allow_hyphen_values = true
    )]
    pub memory: Bytes,
    #[command(flatten)]
    research: Research,
}

#[derive(clap::Args, Default, PartialEq)]
#[command(next_help_heading = "Research")]
struct Research {
    /// Run to the last of these iterations, and show the NashConv of the average and the last iterate at each
    #[arg(long, global = true, value_name = "N,N", allow_hyphen_values = true, value_parser = counts)]
    trace: Option<Counts>,
    /// The exponent of the discount on positive regrets, or the temperature of mmd
    #[arg(long, global = true, value_name = "A", allow_hyphen_values = true, value_parser = amount)]
    alpha: Option<f64>,
    /// The exponent of dcfr's discount on negative regrets
    #[arg(long, global = true, value_name = "B", allow_hyphen_values = true, value_parser = amount)]
    beta: Option<f64>,
    /// Iteration t weighs t to this power in the average
    #[arg(long, global = true, value_name = "G", allow_hyphen_values = true, value_parser = amount)]
    gamma: Option<f64>,
    /// The step size of mmd
    #[arg(long, global = true, value_name = "E", allow_hyphen_values = true, value_parser = amount)]
    eta: Option<f64>,
    /// alternating or simultaneous [default: as in the rule's paper]
    #[arg(long, global = true, value_name = "ORDER")]
    updates: Option<Updates>,
}

impl SolverFlags {
    /// Whether any flag is given that only an iterative method takes.
    pub fn has_research(&self) -> bool {
        self.research != Research::default()
    }

    /// A solver with these options, a progress bar and a Ctrl-C handler. Reading files has already
    /// `spent` some of the time, and the game itself holds `held` of the memory.
    pub fn solver<'a, G: Game>(&self, game: &'a G, spent: Duration, held: Bytes) -> Solver<'a, G> {
        let mut solver = Solver::new(game)
            .algorithm(self.algorithm)
            .tree(self.tree)
            .memory(self.memory.get().saturating_sub(held.get()))
            .stop_handle(interrupt::stop_handle())
            .on_progress(progress::bar(self.target.unwrap_or(1e-3)));
        solver = self.seed.into_iter().fold(solver, Solver::seed);
        if let Some(target) = self.target {
            solver = solver.target(target);
        }
        if let Some(time) = self.time {
            solver = solver.time(time.saturating_sub(spent));
        }
        if let Some(iterations) = self.iterations {
            solver = solver.iterations(iterations);
        }
        if let Some(threads) = self.threads {
            solver = solver.threads(threads);
        }
        let Research { trace, alpha, beta, gamma, eta, updates } = &self.research;
        solver = alpha.iter().copied().fold(solver, Solver::alpha);
        solver = beta.iter().copied().fold(solver, Solver::beta);
        solver = gamma.iter().copied().fold(solver, Solver::gamma);
        solver = eta.iter().copied().fold(solver, Solver::eta);
        solver = updates.iter().copied().fold(solver, Solver::updates);
        solver.trace(trace.iter().flat_map(|counts| counts.0.iter().copied()))
    }
}
