//! `parlour solve`: an equilibrium and its error bound.

mod answer;
mod concepts;
mod page;
mod strategy;
mod tables;

use std::path::PathBuf;
use std::time::{Duration, Instant};

use parlour::explore::Report;
use parlour::formats::Destination;
use parlour::formats::saved::{SavedSearch, SavedSolution, StoredGame};
use parlour::{Algorithm, Budget, Solution, Spread, StopHandle};

use crate::args::{Force, Outputs, SolverFlags, whole_number};
use crate::failure::Failure;
use crate::games::{Chosen, Found, GameArgs, SearchFiles, Task, resumed_search, shown};
use crate::output::{self, Output};
use crate::progress;
use answer::{Answer, Seeds};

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
    /// Start from the strategy in a saved file, with any algorithm; the payoffs may have changed
    #[arg(long, global = true, value_name = "FILE", conflicts_with = "resume")]
    from: Option<PathBuf>,
    /// Also write a page for exploring the strategy
    #[arg(long, global = true, value_name = "PAGE")]
    report: Option<PathBuf>,
    /// Solve from N seeds, counting up from --seed, and show the range of each player's value
    #[arg(long, global = true, value_name = "N", allow_hyphen_values = true, value_parser = whole_number)]
    seeds: Option<usize>,
    #[command(flatten)]
    force: Force,
    #[command(flatten)]
    flags: Box<SolverFlags>,
    #[command(flatten)]
    kind: concepts::Kind,
}

pub fn run(args: Args, output: Output) -> Result<(), Failure> {
    let (Args { game, save, resume, from, report, seeds, force, flags, kind }, started) =
        (args, Instant::now());
    let mut outputs = Outputs::new(force);
    let report = report.map(|path| outputs.claim(&path, Report::KIND)).transpose()?;
    let has_run = save.is_some() || resume.is_some() || from.is_some() || seeds.is_some();
    let other = kind.task(&flags, has_run, report.clone(), output)?;
    let searched = resume.as_deref().filter(|path| SavedSearch::is_at(path));
    let earlier = resume.as_ref().filter(|_| searched.is_none()).map(SavedSolution::read);
    let earlier = earlier.transpose()?.map(|file| file.memory(flags.memory));
    let searched = searched.map(SavedSearch::read).transpose()?;
    let start = from.map(SavedSolution::read).transpose()?.map(|file| file.memory(flags.memory));
    let chosen = match (game, earlier.as_ref().or(start.as_ref()), &searched) {
        (Some(game), ..) => {
            game.choose(&Budget::new().memory(flags.memory).time(allowed(&flags, None)))?
        }
        (None, Some(file), _) => Chosen::in_file(file)?,
        (None, _, Some(file)) => resumed_search(file)?,
        (None, None, None) => {
            return Err(Failure::Input("name a game, or a file with --resume; see --help".into()));
        }
    };
    if let Some(task) = other {
        return chosen.run(task);
    }
    let searches =
        matches!(flags.algorithm, Algorithm::Auto | Algorithm::Search) && !flags.has_research();
    let search =
        chosen.search.as_ref().filter(|_| searches && earlier.is_none() && start.is_none());
    let kind = if search.is_some() { SavedSearch::KIND } else { SavedSolution::KIND };
    let save = save.map(|path| outputs.claim(&path, kind)).transpose()?;
    match search {
        Some(search) => {
            if seeds.is_some() {
                return Err(Failure::Input("a search has one answer, whatever the seed".into()));
            }
            let files = SearchFiles { earlier: searched, save, page: report, outputs };
            search.solve(&flags, files, output)
        }
        _ if searched.is_some() => Err(Failure::Input(
            "the file is a saved search, which goes on only as a search of its own game".into(),
        )),
        _ => chosen.run(Solve {
            flags: *flags,
            seeds,
            save,
            report,
            earlier,
            start,
            started,
            output,
        }),
    }
}

struct Solve {
    flags: SolverFlags,
    seeds: Option<usize>,
    save: Option<Destination>,
    report: Option<Destination>,
    earlier: Option<SavedSolution>,
    start: Option<SavedSolution>,
    started: Instant,
    output: Output,
}

impl Task for Solve {
    const WRITES_PAGE: bool = true;

    fn run(mut self, game: &'static StoredGame) -> Result<(), Failure> {
        let load = |file: SavedSolution| progress::during("reading", || file.solution(game));
        let earlier = self.earlier.take().map(load).transpose()?;
        let load = |file: SavedSolution| progress::during("reading", || file.start(game));
        let start = self.start.take().map(load).transpose()?;
        let mut solver = self.flags.solver(game, self.started.elapsed(), shown(game).held());
        if let Some(earlier) = earlier {
            solver = solver.resume(earlier);
        } else if let Some(profile) = start {
            solver = solver.warm_start(profile);
        }
        if let Some(path) = &self.save {
            solver = solver.autosave(path.clone(), AUTOSAVE_INTERVAL);
        }
        let Some(count) = self.seeds else {
            return self.finish(game, &solver.solve()?, None);
        };
        let seeds =
            (0..count as u64).map(|offset| self.flags.seed.unwrap_or(0).wrapping_add(offset));
        let spread = solver.solve_seeds(seeds)?;
        self.finish(game, spread.best(), Some(&spread))
    }
}

impl Solve {
    fn finish(
        &self,
        game: &'static StoredGame,
        solution: &Solution<StoredGame>,
        spread: Option<&Spread<StoredGame>>,
    ) -> Result<(), Failure> {
        // If the disk has filled up meanwhile, the figures are still worth showing.
        let saved = self.save.clone().map_or(Ok(()), |path| solution.save(game, path));
        let summary = solution.summary();
        if summary.memory_limited {
            output::note(&format!(
                "note: a memory limit has held this run back, and it went on within it; the limit is \
                 now {}",
                self.flags.memory
            ));
        }
        let seeds = spread.map(|spread| Seeds::new(spread.runs(), &spread.ranges()));
        let left = || allowed(&self.flags, self.seeds).saturating_sub(self.started.elapsed());
        let strategy = strategy::list(game, solution, self.output, left());
        let is_judged = summary.nash_conv.is_some() && !self.output.is_json();
        let caution = if is_judged { tables::caution_in_time(game, summary)? } else { None };
        let mut answer = Answer { game, summary, caution, seeds, strategy, tables: None };
        if let Some(key) = shown(game).details_key() {
            let wrap_up = StopHandle::new();
            let budget = Budget::new().memory(self.flags.memory).stop_handle(wrap_up.clone());
            let found = Found {
                game,
                profile: solution.profile().clone(),
                summary: summary.clone(),
                budget,
            };
            let is_json = self.output.is_json();
            let make = Box::new(move || match is_json {
                true => shown(game).details(&found),
                false => shown(game).highlights(&found).map(|text| Some(text.into())),
            });
            answer.tables = tables::in_time(make, &wrap_up, left())?.map(|tables| (key, tables));
        }
        let printed = answer.print(self.output);
        let written = page::write(
            self.report.as_ref(),
            self.save.as_ref(),
            game,
            solution,
            self.flags.memory,
        );
        saved.map_err(Failure::from).and(written).and(printed)
    }
}

/// How long the whole command may take: `--time` for each seed, a tenth more, and a moment.
fn allowed(flags: &SolverFlags, seeds: Option<usize>) -> Duration {
    let seconds = |time: Duration| 1.1 * time.as_secs_f64() * seeds.unwrap_or(1) as f64 + 0.9;
    let allowed = flags.time.and_then(|time| Duration::try_from_secs_f64(seconds(time)).ok());
    allowed.unwrap_or(Duration::MAX)
}
