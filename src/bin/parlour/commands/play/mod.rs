//! `parlour play`: games against the computer, in the terminal.

mod record;
mod session;
mod table;

use std::hash::{BuildHasher, RandomState};
use std::path::PathBuf;
use std::time::Duration;

use parlour::explore::{Advisor, SuckerRecord, caution};
use parlour::formats::saved::{SavedSolution, StoredGame};
use parlour::game::presentation::printable;
use parlour::{Budget, Game, Solution, Solver};

use crate::args::{Force, Outputs, count, evaluation_budget, seconds, whole_number};
use crate::failure::Failure;
use crate::games::{Chosen, GameArgs, Task, shown, title};
use crate::output::{self, Output};
use crate::progress;
use record::Recorder;
use session::Session;
use table::{Table, Typed};

/// The short solve stops by its iterations, so that a seed repeats the game.
const ITERATIONS: u64 = 1000;
/// Where that takes longer than this, the clock stops it.
const LONGEST_SOLVE: Duration = Duration::from_secs(15);

#[derive(clap::Args)]
#[command(subcommand_value_name = "GAME", subcommand_help_heading = "Games")]
pub struct Args {
    #[command(subcommand)]
    game: Option<GameArgs>,
    #[command(flatten)]
    flags: Flags,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Options of play")]
struct Flags {
    /// Play against a file written by `solve --save`; GAME may then be left out
    #[arg(long, global = true, value_name = "FILE", conflicts_with_all = ["time", "iterations"])]
    strategy: Option<PathBuf>,
    /// The player that you are, counted from 0 [default: 0, or the mover of a position]
    #[arg(long, global = true, value_name = "N", allow_hyphen_values = true, value_parser = whole_number)]
    seat: Option<usize>,
    /// Stop after this many games [default: when you quit]
    #[arg(long, global = true, value_name = "N", allow_hyphen_values = true, value_parser = whole_number)]
    games: Option<usize>,
    /// The seed of the dice and of the computer's choices [default: a new one]
    #[arg(long, global = true, value_name = "N", allow_negative_numbers = true)]
    seed: Option<u64>,
    /// Solve a duel for this long first; in So Long Sucker, search this long for each move
    #[arg(long, global = true, value_name = "SECONDS", allow_hyphen_values = true, value_parser = seconds)]
    time: Option<Duration>,
    /// Solve a duel for this many iterations first [default: 1000 in at most 15 seconds; none for a match]
    #[arg(long, global = true, value_name = "N", allow_negative_numbers = true, value_parser = count)]
    iterations: Option<u64>,
    /// Let the table player, or the search in So Long Sucker, think this long over each move
    #[arg(long, global = true, value_name = "SECONDS", allow_hyphen_values = true, value_parser = seconds)]
    think: Option<Duration>,
    /// Play one game of So Long Sucker, and write its moves here for `parlour review`
    #[arg(long, global = true, value_name = "FILE")]
    record: Option<PathBuf>,
    #[command(flatten)]
    force: Force,
}

pub fn run(Args { game, flags }: Args, output: Output) -> Result<(), Failure> {
    let file = flags.strategy.as_ref().map(SavedSolution::read).transpose()?;
    let chosen = match (game, &file) {
        (Some(game), _) => game.choose(&Budget::new())?,
        (None, Some(file)) => Chosen::in_file(file)?,
        (None, None) => {
            return Err(Failure::Input(
                "name a game, or a file with --strategy; see --help".into(),
            ));
        }
    };
    chosen.run(Play { flags, file, output })
}

struct Play {
    flags: Flags,
    file: Option<SavedSolution>,
    output: Output,
}

impl Task for Play {
    fn run(self, game: &'static StoredGame) -> Result<(), Failure> {
        let playable = game.presenter().and_then(|presenter| presenter.playable());
        let seat = self.seat(&playable.unwrap_or_else(|| (0..game.players()).collect()))?;
        let recorder = self.recorder(game)?;
        if self.file.is_none()
            && self.flags.iterations.is_none()
            && let Some(searcher) = shown(game).searcher(self.flags.think.or(self.flags.time))
        {
            let about = "The computer plays perfectly once it can search to the end.";
            return self.play(
                &mut Typed::new(game, &*searcher),
                seat,
                &title(game),
                about,
                recorder,
            );
        }
        // A duel keeps its certified strategy, but a match has none without a long solve.
        let wants_solve = self.flags.time.is_some() || self.flags.iterations.is_some();
        let is_unsolved_match = game.staged_form().is_some() && self.file.is_none() && !wants_solve;
        if (game.players() > 2 || is_unsolved_match)
            && let Ok(advisor) = Advisor::unsolved(game)
        {
            // The file is not played, but it must still be one of this game.
            self.file.iter().try_for_each(|file| file.profile(game).map(drop))?;
            let advisor = advisor.think(self.flags.think.unwrap_or_default());
            let about = "The computer is the table player, which needs no solve and has no bound.";
            return self.play(&mut Typed::new(game, &advisor), seat, &title(game), about, recorder);
        }
        let (profile, evaluated) = match &self.file {
            Some(file) => (progress::during("reading", || file.profile(game))?, None),
            None => {
                let solution = self.solve(game)?;
                (solution.profile().clone(), Some(solution.summary().nash_conv))
            }
        };
        let spinner = progress::spinner("evaluating the strategy");
        let claimed =
            self.file.as_ref().map_or(evaluated.flatten(), |file| file.summary().nash_conv);
        let advisor = Advisor::within(game, &profile, &evaluation_budget(claimed, None))?;
        let nash_conv = evaluated.map_or_else(|| advisor.nash_conv(), Ok)?;
        drop(spinner);
        let about = describe(nash_conv, caution(game, nash_conv)?);
        self.play(&mut Typed::new(game, &advisor), seat, &title(game), &about, recorder)
    }
}

fn describe(nash_conv: Option<f64>, caution: Option<&str>) -> String {
    let distance = output::nash_conv(nash_conv);
    format!(
        "The NashConv of the computer's strategy is {distance}.\n{}",
        caution.unwrap_or_default()
    )
}

impl Play {
    fn recorder<'a>(&self, game: &'a StoredGame) -> Result<Option<Recorder<'a>>, Failure> {
        let Some(path) = &self.flags.record else { return Ok(None) };
        let StoredGame::SoLongSucker(game) = game else {
            return Err(Failure::Input("--record is for so-long-sucker".into()));
        };
        if self.flags.games.is_some_and(|games| games > 1) {
            return Err(Failure::Input("a record holds one game; leave out --games".into()));
        }
        // Unlike a solve, a played game cannot be made again.
        if !self.flags.force.force
            && path.metadata().is_ok_and(|found| found.is_file() && found.len() > 0)
        {
            let path = path.display();
            return Err(Failure::Input(format!(
                "{path} exists; name another file, or give --force"
            )));
        }
        let destination = Outputs::new(self.flags.force).claim(path, SuckerRecord::KIND)?;
        Ok(Some(Recorder::new(game, destination)))
    }

    fn seat(&self, seats: &[usize]) -> Result<usize, Failure> {
        match self.flags.seat.or(seats.first().copied()).unwrap_or(0) {
            seat if seats.contains(&seat) => Ok(seat),
            seat => Err(Failure::Input(format!("invalid seat: {seat} is not one of {seats:?}"))),
        }
    }

    fn solve<G: Game>(&self, game: &G) -> Result<Solution<G>, Failure> {
        let (time, iterations) = match (self.flags.time, self.flags.iterations) {
            (None, None) => (Some(LONGEST_SOLVE), Some(ITERATIONS)),
            given => given,
        };
        let solver = Solver::new(game).on_progress(progress::bar(1e-3));
        let solver = time.into_iter().fold(solver, Solver::time);
        let solution = iterations.into_iter().fold(solver, Solver::iterations).solve()?;
        let done = solution.summary().iterations;
        if !solution.converged() && iterations != Some(done) {
            output::note(&format!(
                "note: the clock ended the solve; to repeat a game, use --iterations {done}"
            ));
        }
        Ok(solution)
    }

    fn play(
        &self,
        table: &mut dyn Table,
        seat: usize,
        title: &str,
        about: &str,
        mut recorder: Option<Recorder<'_>>,
    ) -> Result<(), Failure> {
        let seed = self.flags.seed.unwrap_or_else(|| RandomState::new().hash_one(()) % 1_000_000);
        let mut session = Session::new(table, seat, seed, self.output.is_json());
        session.say(&format!("{}\n{about}", printable(title)))?;
        let games = self.flags.games.or(recorder.as_ref().map(|_| 1));
        let score = session.play(games, recorder.as_mut())?;
        recorder.iter().try_for_each(Recorder::finish)?;
        self.output.print(&score, || Ok(format!("Final score: {score}")))
    }
}
