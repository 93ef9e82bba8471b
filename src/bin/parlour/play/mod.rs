//! `parlour play`: games against the solver, in the terminal.

mod computer;
mod dice;
mod hosts;
mod session;

use std::any::Any;
use std::hash::{BuildHasher, RandomState};
use std::path::PathBuf;
use std::time::Duration;

use parlour::explore::{Advisor, SuckerBot};
use parlour::formats::saved::SavedSolution;
use parlour::games::liars_dice::Match;
use parlour::games::{LiarsDice, SevenFields, SoLongSucker};
use parlour::{Game, Profile, Solver};

use crate::games::{self, GameArgs, Presented, Task, whole_number};
use crate::output::{self, Failure, Output};
use crate::progress;
use crate::so_long_sucker::Questions;
use crate::solve::seconds;
use computer::{Computer, Searcher};
use hosts::{Host, Plain};
use session::Session;

/// The short solve stops by its iterations, so that a seed repeats the game.
const ITERATIONS: u64 = 1000;
/// A match shares its iterations out among its rounds.
const MATCH_ITERATIONS: u64 = 5000;
/// Where that takes longer than this, the clock stops it.
const LONGEST_SOLVE: Duration = Duration::from_secs(15);
const HINT_TIME: Duration = Duration::from_secs(2);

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
    /// Solve for this long first; in So Long Sucker, search this long for each move
    #[arg(long, global = true, value_name = "SECONDS", allow_hyphen_values = true, value_parser = seconds)]
    time: Option<Duration>,
    /// Solve for this many iterations first [default: 1000, or 5000 for a match, in at most 15 seconds]
    #[arg(long, global = true, value_name = "N", allow_negative_numbers = true)]
    iterations: Option<u64>,
}

pub fn run(Args { game, flags }: Args, output: Output) -> Result<(), Failure> {
    let file = flags.strategy.as_ref().map(SavedSolution::read).transpose()?;
    let task = Play { flags, file, output };
    match (game, &task.file) {
        (Some(game), _) => game.run(task),
        (None, Some(file)) => games::run_stored(file.game().cloned(), task),
        (None, None) => {
            Err(Failure::Input("name a game, or a file with --strategy; see --help".into()))
        }
    }
}

struct Play {
    flags: Flags,
    file: Option<SavedSolution>,
    output: Output,
}

impl Task for Play {
    fn run<G: Presented>(self, game: G) -> Result<(), Failure> {
        let any: &dyn Any = &game;
        if let Some(game) = any.downcast_ref::<LiarsDice>() {
            self.against_strategy(game, game)
        } else if let Some(game) = any.downcast_ref::<Match>() {
            self.against_strategy(game, game)
        } else if let Some(game) = any.downcast_ref::<SevenFields>() {
            self.against_strategy(game, game)
        } else if let Some(game) = any.downcast_ref::<SoLongSucker>() {
            self.against_strategy(game, game)
        } else {
            self.against_strategy(&game, &Plain(&game))
        }
    }

    fn run_so_long_sucker(self, game: SoLongSucker, questions: &Questions) -> Result<(), Failure> {
        questions.refuse()?;
        if self.file.is_some() || self.flags.iterations.is_some() {
            return self.run(game);
        }
        let seat = self.seat(&game, &game)?;
        let searcher = Searcher {
            game: &game,
            player: self.flags.time.into_iter().fold(SuckerBot::new(&game), SuckerBot::time),
            hinter: SuckerBot::new(&game).time(self.flags.time.unwrap_or(HINT_TIME)),
        };
        let about = "The computer plays perfectly once it can search to the end.";
        self.play(&game, &game, &searcher, seat, about)
    }
}

impl Play {
    fn seat<G: Game>(&self, game: &G, host: &impl Host<G>) -> Result<usize, Failure> {
        let seats = host.seats(game);
        match self.flags.seat.or(seats.first().copied()).unwrap_or(0) {
            seat if seats.contains(&seat) => Ok(seat),
            seat => Err(Failure::Input(format!("invalid seat: {seat} is not one of {seats:?}"))),
        }
    }

    fn against_strategy<G: Presented>(&self, game: &G, host: &impl Host<G>) -> Result<(), Failure> {
        let seat = self.seat(game, host)?;
        let (profile, nash_conv) = match &self.file {
            Some(file) => (file.profile(game)?, file.summary().nash_conv),
            None => self.solve(game)?,
        };
        let distance = nash_conv.map_or("unknown".into(), output::nash_conv);
        let about = format!("The NashConv of the solved strategy is {distance}.");
        self.play(game, host, &Advisor::new(game, &profile)?, seat, &about)
    }

    fn solve<G: Game>(&self, game: &G) -> Result<(Profile<G>, Option<f64>), Failure> {
        let (time, iterations) = match (self.flags.time, self.flags.iterations) {
            (None, None) if game.staged_form().is_some() => {
                (Some(LONGEST_SOLVE), Some(MATCH_ITERATIONS))
            }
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
        Ok((solution.profile().clone(), solution.summary().nash_conv))
    }

    fn play<G: Presented>(
        &self,
        game: &G,
        host: &impl Host<G>,
        computer: &impl Computer<G>,
        seat: usize,
        about: &str,
    ) -> Result<(), Failure> {
        let seed = self.flags.seed.unwrap_or_else(|| RandomState::new().hash_one(()) % 1_000_000);
        let mut session = Session::new(game, host, computer, seat, seed, self.output.is_json());
        session.say(&format!("{}\n{about}", output::printable(&game.title())))?;
        let score = session.play(self.flags.games)?;
        self.output.print(&score, || Ok(format!("Final score: {score}")))
    }
}
