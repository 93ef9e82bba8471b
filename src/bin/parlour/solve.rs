//! `parlour solve`: an equilibrium and its error bound.

use std::path::PathBuf;
use std::time::Duration;

use parlour::formats::saved::SavedSolution;
use parlour::games::SoLongSucker;
use parlour::{Algorithm, Bytes, Game, Solution, Solver, Spread, Summary, TreeKind};
use serde_json::{Value, json};

use crate::games::{self, GameArgs, Presented, Task};
use crate::output::{self, Failure, Output};
use crate::progress;
use crate::so_long_sucker::{self, Questions};

const AUTOSAVE_INTERVAL: Duration = Duration::from_secs(5);

#[derive(clap::Args)]
#[command(subcommand_value_name = "GAME", subcommand_help_heading = "Games")]
pub struct Args {
    #[command(subcommand)]
    game: Option<GameArgs>,
    /// Write the game, the strategy and the solver's state here, also now and then on the way
    #[arg(long, global = true, value_name = "FILE")]
    save: Option<PathBuf>,
    /// Go on from a saved run; GAME may then be left out, and --iterations counts further ones
    #[arg(long, global = true, value_name = "FILE")]
    resume: Option<PathBuf>,
    /// Solve from N seeds, counting up from --seed, and show the range of each player's value
    #[arg(long, global = true, value_name = "N", allow_hyphen_values = true, value_parser = games::whole_number)]
    seeds: Option<usize>,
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

pub fn seconds(text: &str) -> Result<Duration, String> {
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
    let Args { game, save, resume, seeds, flags } = args;
    let earlier =
        resume.map(SavedSolution::read).transpose()?.map(|file| file.memory(flags.memory));
    let task = Solve { flags, seeds, save, earlier, output };
    match (game, &task.earlier) {
        (Some(game), _) => game.run(task),
        (None, Some(file)) => games::run_stored(file.game().cloned(), task),
        (None, None) => {
            Err(Failure::Input("name a game, or a file with --resume; see --help".into()))
        }
    }
}

struct Solve {
    flags: Flags,
    seeds: Option<usize>,
    save: Option<PathBuf>,
    earlier: Option<SavedSolution>,
    output: Output,
}

/// What `--json` prints.
#[derive(serde::Serialize)]
struct Report<'a> {
    #[serde(flatten)]
    summary: &'a Summary,
    #[serde(flatten)]
    details: Option<Value>,
    #[serde(flatten)]
    spread: Option<Value>,
}

impl Task for Solve {
    fn run_so_long_sucker(self, game: SoLongSucker, questions: &Questions) -> Result<(), Failure> {
        let searches = matches!(self.flags.algorithm, Algorithm::Auto | Algorithm::Search);
        if searches && self.earlier.is_none() {
            if self.save.is_some() {
                let cause = "a search has no strategy table to save";
                return Err(Failure::Input(format!(
                    "{cause}; on a small position, try --algorithm dcfr"
                )));
            }
            if self.seeds.is_some() {
                return Err(Failure::Input("a search has one answer, whatever the seed".into()));
            }
            return so_long_sucker::solve(&game, questions, &self.flags, self.output);
        }
        questions.refuse()?;
        self.run(game)
    }

    fn run<G: Presented>(mut self, game: G) -> Result<(), Failure> {
        let mut solver = self.flags.solver(&game);
        if let Some(file) = self.earlier.take() {
            solver = solver.resume(file.solution(&game)?);
        }
        if let Some(path) = &self.save {
            solver = solver.autosave(path, AUTOSAVE_INTERVAL);
        }
        let Some(count) = self.seeds else {
            return self.finish(&game, &solver.solve()?, None);
        };
        let seeds = (0..count as u64).map(|offset| self.flags.seed.wrapping_add(offset));
        let spread = solver.solve_seeds(seeds)?;
        self.finish(&game, spread.best(), Some(&spread))
    }
}

impl Solve {
    fn finish<G: Presented>(
        &self,
        game: &G,
        solution: &Solution<G>,
        spread: Option<&Spread<G>>,
    ) -> Result<(), Failure> {
        // If the disk has filled up meanwhile, the figures are still worth showing.
        let saved = self.save.as_ref().map_or(Ok(()), |path| solution.save(game, path));
        if solution.summary().memory_limited {
            output::note(&format!(
                "note: the memory limit of {} held the solver back, and it went on within it",
                self.flags.memory
            ));
        }
        let details = if self.output.is_json() { game.details(solution)? } else { None };
        let report =
            Report { summary: solution.summary(), details, spread: spread.map(spread_json) };
        let printed = self.output.print(&report, || {
            let figures = describe(game.title(), solution.summary());
            let seeds = spread.map(describe_spread).unwrap_or_default();
            Ok(format!("{figures}\n{seeds}{}", game.highlights(solution)?))
        });
        saved?;
        printed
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
    rows.extend(summary.exact_values.iter().map(|exact| ["Exact values".into(), exact.join("  ")]));
    rows.extend(
        summary
            .nash_conv
            .iter()
            .flat_map(|&exact| output::proven(&summary.values, exact, summary.bounds)),
    );
    rows.extend(summary.estimate.iter().flat_map(output::estimated));
    output::table(&rows)
}

fn spread_json<G: Game>(spread: &Spread<G>) -> Value {
    let run = |(seed, run): &(u64, Summary)| {
        json!({
            "seed": seed,
            "values": run.values,
            "nash_conv": run.nash_conv,
            "converged": run.converged,
        })
    };
    let runs: Vec<Value> = spread.runs().iter().map(run).collect();
    json!({ "seeds": runs, "value_ranges": spread.ranges() })
}

fn describe_spread<G: Game>(spread: &Spread<G>) -> String {
    let mut rows = vec![["Seed", "NashConv", "Values"].map(String::from)];
    for (seed, run) in spread.runs() {
        let distance = run.nash_conv.map_or("unknown; values estimated".into(), output::nash_conv);
        rows.push([seed.to_string(), distance, output::values(&run.values)]);
    }
    for (end, name) in ["Lowest", "Highest"].into_iter().enumerate() {
        let values: Vec<f64> = spread.ranges().iter().map(|range| range[end]).collect();
        rows.push([name.into(), String::new(), output::values(&values)]);
    }
    format!(
        "{}The other figures are those of the run with the least NashConv.\n\n",
        output::table(&rows)
    )
}
