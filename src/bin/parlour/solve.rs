//! `parlour solve`: an equilibrium and its error bound.

use std::time::Duration;

use parlour::{Algorithm, Bytes, Game, Solver, Summary, TreeKind};

use crate::games::{GameArgs, Presented, Task};
use crate::output::{self, Failure, Output};
use crate::progress;

#[derive(clap::Args)]
#[command(subcommand_value_name = "GAME", subcommand_help_heading = "Games")]
pub struct Args {
    #[command(subcommand)]
    game: GameArgs,
    #[command(flatten)]
    flags: Flags,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Solver options")]
pub struct Flags {
    /// Stop once NashConv is at most this, in payoff units [default: 1e-3]
    #[arg(long, global = true, value_name = "X", allow_hyphen_values = true)]
    pub target: Option<f64>,
    /// Stop after this long [default: 60, unless --target or --iterations is given]
    #[arg(long, global = true, value_name = "SECONDS", allow_hyphen_values = true, value_parser = seconds)]
    pub time: Option<Duration>,
    /// Stop after this many iterations
    #[arg(long, global = true, value_name = "N", allow_negative_numbers = true)]
    pub iterations: Option<u64>,
    /// auto, cfr, cfr+, dcfr, pcfr+, mccfr, search or exact
    #[arg(long, global = true, value_name = "NAME", default_value = "auto")]
    pub algorithm: Algorithm,
    /// The form of the game that CFR works on: auto, flat or public
    #[arg(long, global = true, value_name = "FORM", default_value = "auto")]
    pub tree: TreeKind,
    /// The number of threads [default: one a core]
    #[arg(long, global = true, value_name = "N", allow_negative_numbers = true)]
    pub threads: Option<usize>,
    /// The seed of the first strategy and of sampling
    #[arg(
        long,
        global = true,
        value_name = "N",
        default_value_t = 0,
        allow_negative_numbers = true
    )]
    pub seed: u64,
    /// The most memory to use
    #[arg(
        long,
        global = true,
        value_name = "SIZE",
        default_value = "4G",
        allow_hyphen_values = true
    )]
    pub memory: Bytes,
}

fn seconds(text: &str) -> Result<Duration, String> {
    let seconds = text.trim().parse().ok().and_then(|s| Duration::try_from_secs_f64(s).ok());
    seconds.ok_or_else(|| "expected a number of seconds, 0 or more".into())
}

impl Flags {
    /// A solver with these options, a progress bar and a Ctrl-C handler.
    pub fn solver<'a, G: Game>(&self, game: &'a G) -> Solver<'a, G> {
        let mut solver = Solver::new(game)
            .algorithm(self.algorithm)
            .tree(self.tree)
            .seed(self.seed)
            .memory(self.memory)
            .stop_handle(progress::stop_on_interrupt())
            .on_progress(progress::bar(self.target.unwrap_or(1e-3)));
        if let Some(target) = self.target {
            solver = solver.target(target);
        }
        if let Some(time) = self.time {
            solver = solver.time(time);
        }
        if let Some(iterations) = self.iterations {
            solver = solver.iterations(iterations);
        }
        if let Some(threads) = self.threads {
            solver = solver.threads(threads);
        }
        solver
    }
}

pub fn run(args: Args, output: Output) -> Result<(), Failure> {
    args.game.run(Solve { flags: args.flags, output })
}

struct Solve {
    flags: Flags,
    output: Output,
}

impl Task for Solve {
    fn run<G: Presented>(self, game: G) -> Result<(), Failure> {
        let solution = self.flags.solver(&game).solve()?;
        if solution.summary().memory_limited {
            output::note(&format!(
                "note: the solver reached the memory limit of {} and went on within it",
                self.flags.memory
            ));
        }
        self.output.print(&solution, || {
            let figures = describe(game.title(), solution.summary());
            Ok(format!("{figures}\n{}", game.highlights(&solution)?))
        })
    }
}

fn describe(title: String, summary: &Summary) -> String {
    let tree = summary.public_edges.map(|edges| format!(" on a public tree of {edges} actions"));
    let ending = if summary.converged { "target reached" } else { "stopped before the target" };
    let mut rows = vec![
        ["Game".into(), title],
        ["Method".into(), format!("{}{}", summary.algorithm, tree.unwrap_or_default())],
        [
            "Run".into(),
            format!("{} iterations, {:.2} s, {ending}", summary.iterations, summary.seconds),
        ],
    ];
    let values = if summary.estimate.is_some() { "Estimated values" } else { "Values" };
    rows.push([values.into(), output::values(&summary.values)]);
    rows.extend(summary.exact_values.iter().map(|exact| ["Exact values".into(), exact.join("  ")]));
    rows.extend(summary.estimate.iter().map(|it| ["Estimated NashConv".into(), it.to_string()]));
    rows.extend(summary.nash_conv.map(|exact| ["NashConv".into(), output::nash_conv(exact)]));
    rows.extend(summary.bounds.map(|bounds| {
        ["Bounds".into(), format!("player 0's value of the game is proven to lie in {bounds}")]
    }));
    output::table(&rows)
}
