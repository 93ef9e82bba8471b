//! `parlour arena`: any players at one table, and what each wins.

use std::time::Duration;

use parlour::Budget;
use parlour::Game;
use parlour::formats::saved::StoredGame;
use parlour::play::{Arena, Entrant, Standings};

use crate::args::{seconds, whole_number};
use crate::failure::Failure;
use crate::games::{GameArgs, Task, title};
use crate::output::{self, Output};
use crate::{interrupt, progress};

#[derive(clap::Args)]
#[command(subcommand_value_name = "GAME", subcommand_help_heading = "Games")]
pub struct Args {
    #[command(subcommand)]
    game: GameArgs,
    #[command(flatten)]
    flags: Flags,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Options of arena")]
struct Flags {
    /// One entry for each player: advice, lbr, a bot such as random or odds, a saved file, or
    /// exec:COMMAND. If an entry holds a comma, give --with once for each player
    #[arg(long, global = true, value_name = "A,B,C")]
    with: Vec<String>,
    /// The games to play, all turns of the seats counted
    #[arg(long, global = true, value_name = "N", default_value = "1000", allow_hyphen_values = true, value_parser = whole_number)]
    games: usize,
    /// The seed of the deals and of the players' choices
    #[arg(
        long,
        global = true,
        value_name = "N",
        default_value = "0",
        allow_negative_numbers = true
    )]
    seed: u64,
    /// Let advice think this long over each move [default: it answers at once]
    #[arg(long, global = true, value_name = "SECONDS", allow_hyphen_values = true, value_parser = seconds)]
    think: Option<Duration>,
    /// End after this long, with the games that are over by then
    #[arg(long, global = true, value_name = "SECONDS", allow_hyphen_values = true, value_parser = seconds)]
    time: Option<Duration>,
    /// Give the means of the real payoffs, without taking luck out
    #[arg(long, global = true)]
    no_aivat: bool,
}

pub fn run(Args { game, flags }: Args, output: Output) -> Result<(), Failure> {
    game.choose(&Budget::new())?.run(Seat { flags, output })
}

struct Seat {
    flags: Flags,
    output: Output,
}

impl Task for Seat {
    fn run(self, game: &'static StoredGame) -> Result<(), Failure> {
        let (flags, spinner) = (&self.flags, progress::spinner("playing"));
        let mut arena = Arena::new(game).games(flags.games).seed(flags.seed).aivat(!flags.no_aivat);
        for entry in flags.entries(game.players())? {
            arena = arena.with(Entrant::named(game, entry, flags.think.unwrap_or_default())?);
        }
        let budget = Budget::new().stop_handle(interrupt::stop_handle());
        let standings = arena.budget(flags.time.into_iter().fold(budget, Budget::time)).run()?;
        drop(spinner);
        self.print(title(game), &standings)
    }
}

impl Flags {
    /// They are counted before any program is started.
    fn entries(&self, players: usize) -> Result<Vec<&str>, Failure> {
        let entries: Vec<&str> = match self.with.len() == players {
            true => self.with.iter().map(String::as_str).collect(),
            false => self.with.iter().flat_map(|list| list.split(',')).collect(),
        };
        match entries.len() {
            named if named == players => Ok(entries),
            named => Err(Failure::Input(format!(
                "--with needs an entry for each of the {players} players, and has {named}"
            ))),
        }
    }
}

impl Seat {
    fn print(&self, title: String, standings: &Standings) -> Result<(), Failure> {
        self.output.print(standings, || {
            let games = format!("{}, with the seats turned", standings.games);
            let head = output::table(&[["Game".into(), title], ["Games".into(), games]]);
            Ok(format!("{head}\n{standings}"))
        })
    }
}
