//! `parlour review`: a verdict on each move of a played game.

use std::path::PathBuf;
use std::time::Duration;

use parlour::formats::saved::StoredGame;
use parlour::{Budget, Bytes, Search};

use crate::args::{memory, seconds};
use crate::failure::Failure;
use crate::games::{GameArgs, Task, review_game};
use crate::interrupt;
use crate::output::Output;

#[derive(clap::Args)]
#[command(subcommand_value_name = "GAME", subcommand_help_heading = "Games")]
pub struct Args {
    #[command(subcommand)]
    game: GameArgs,
    #[command(flatten)]
    flags: Flags,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Options of review")]
struct Flags {
    /// The game, with a move on each line, as `play --record` writes it
    #[arg(long, global = true, value_name = "FILE")]
    moves: Option<PathBuf>,
    /// The most time for the whole review; what is unproven by then is marked as open
    #[arg(long, global = true, value_name = "SECONDS", default_value = "100", allow_hyphen_values = true, value_parser = seconds)]
    time: Duration,
    /// The most memory to use
    #[arg(long, global = true, value_name = "SIZE", default_value = "4G", allow_hyphen_values = true, value_parser = memory)]
    memory: Bytes,
    /// The number of threads [default: one a core]
    #[arg(long, global = true, value_name = "N", allow_negative_numbers = true)]
    threads: Option<usize>,
}

pub fn run(Args { game, flags }: Args, output: Output) -> Result<(), Failure> {
    game.choose(&Budget::new())?.run(Review { flags, output })
}

struct Review {
    flags: Flags,
    output: Output,
}

impl Task for Review {
    fn run(self, game: &'static StoredGame) -> Result<(), Failure> {
        let Flags { moves, time, memory, threads } = self.flags;
        let StoredGame::SoLongSucker(game) = game else {
            return Err(Failure::Input("only games of so-long-sucker can be reviewed".into()));
        };
        let moves =
            moves.ok_or_else(|| Failure::Input("name the played game with --moves".into()))?;
        let search = Search::new(game).time(time).memory(memory);
        let search = threads.into_iter().fold(search, Search::threads);
        review_game(game, &search.stop_handle(interrupt::stop_handle()), &moves, self.output)
    }
}
