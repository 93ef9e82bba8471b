//! `parlour serve`: the live page.

use std::ffi::OsStr;
use std::net::{IpAddr, Ipv4Addr};
use std::path::PathBuf;
use std::time::Duration;

use clap::{CommandFactory, Parser};
use parlour::Budget;
use parlour::explore::serve::{Offer, Served, Server};
use parlour::formats::saved::{SavedSearch, SavedSolution};
use serde_json::json;

use crate::args::{one_line, seconds};
use crate::failure::Failure;
use crate::games::{Chosen, GameArgs, resumed_search};
use crate::output::{self, Output};

/// The same port each time keeps bookmarks working.
const USUAL_PORT: u16 = 7277;
/// The subcommand that reads a game from a file. The page may not use it.
const FILE: &str = "file";

#[derive(clap::Args)]
#[command(subcommand_value_name = "GAME", subcommand_help_heading = "Games")]
#[command(subcommand_precedence_over_arg = true)]
pub struct Args {
    #[command(subcommand)]
    game: Option<GameArgs>,
    /// A file written by `solve --save`, or a game file [default: the page offers a choice]
    file: Option<PathBuf>,
    #[command(flatten)]
    flags: Flags,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Options of serve")]
struct Flags {
    /// The port; 0 takes a free one [default: 7277 if it is free]
    #[arg(long, global = true, value_name = "N", allow_negative_numbers = true)]
    port: Option<u16>,
    /// Let a phone on the same network in, by a token in the address [default: 0.0.0.0]
    #[arg(long, global = true, value_name = "ADDRESS", num_args = 0..=1, default_missing_value = "0.0.0.0")]
    host: Option<String>,
    /// Let the table player, or the search in So Long Sucker, think this long over each move
    #[arg(long, global = true, value_name = "SECONDS", allow_hyphen_values = true, value_parser = seconds)]
    think: Option<Duration>,
    /// The place that the address opens at: what follows its #
    #[arg(long, global = true, value_name = "PLACE")]
    at: Option<String>,
}

/// A game and its flags, with no command before them.
#[derive(Parser)]
#[command(name = "parlour", no_binary_name = true, disable_help_subcommand = true)]
struct Words {
    #[command(subcommand)]
    game: GameArgs,
}

pub fn run(Args { game, mut file, flags }: Args, output: Output) -> Result<(), Failure> {
    let think = flags.think.unwrap_or_default();
    let host = flags.host.map(|word| read_host(word, &mut file)).transpose()?;
    let named = match (game, file) {
        (Some(_), Some(_)) => return Err(Failure::Input("name a game or a file, not both".into())),
        (Some(game), None) => Some(game.choose(&Budget::new())?.served()?),
        (None, file) => file.map(read_file).transpose()?,
    };
    let bind = |port| host.map_or_else(|| Server::local(port), |host| Server::shared(host, port));
    let server = flags.port.map_or_else(|| bind(USUAL_PORT).or_else(|_| bind(0)), bind)?;
    let server = named.into_iter().fold(server, |server, game| server.game(game.think(think)));
    let server = server.offer(offers(), move |words| match open(words) {
        Ok(game) => Ok(game.think(think)),
        Err(Failure::Input(cause) | Failure::Other(cause)) => Err(cause),
        Err(Failure::ClosedPipe) => Err("the server's output is closed".into()),
    });
    let address = server.address() + &flags.at.map(|at| format!("#{at}")).unwrap_or_default();
    output.print(&json!({ "address": address }), || Ok(address.clone()))?;
    output::note("Open this address in a browser. Ctrl-C ends the server.");
    Ok(server.run()?)
}

/// `--host` needs no value, so the word after it may be the file.
fn read_host(word: String, file: &mut Option<PathBuf>) -> Result<IpAddr, Failure> {
    match word.parse() {
        Ok(address) => Ok(address),
        Err(_) if word == "localhost" => Ok(Ipv4Addr::LOCALHOST.into()),
        Err(_) if file.is_none() && PathBuf::from(&word).is_file() => {
            *file = Some(word.into());
            Ok(Ipv4Addr::UNSPECIFIED.into())
        }
        Err(_) => Err(Failure::Input(format!("--host {word} is no address such as 192.168.1.5"))),
    }
}

fn read_file(path: PathBuf) -> Result<Served, Failure> {
    if SavedSearch::is_at(&path) {
        let file = SavedSearch::read(&path)?;
        return Ok(Chosen::from(resumed_search(&file)?.game).served()?.search(file));
    }
    if SavedSolution::is_at(&path) {
        let file = SavedSolution::read(&path)?;
        return Ok(Chosen::in_file(&file)?.served()?.solution(file));
    }
    choose([OsStr::new(FILE), OsStr::new("--"), path.as_os_str()])
}

fn choose<'a>(words: impl IntoIterator<Item = &'a OsStr>) -> Result<Served, Failure> {
    let Words { game } = Words::try_parse_from(words).map_err(|error| one_line(&error))?;
    game.choose(&Budget::new())?.served()
}

/// The game that the page asks for. A flag's value is all up to the next flag, spaces included.
fn open(text: &str) -> Result<Served, Failure> {
    let mut parts = text.split(" --").map(str::trim);
    let name = parts.next().unwrap_or_default();
    if !games().any(|game| game.get_name() == name) {
        return Err(Failure::Input(format!("{name:?} is not a built-in game")));
    }
    let flags: Vec<String> =
        parts.map(|flag| format!("--{}", flag.replacen(' ', "=", 1))).collect();
    choose([name].into_iter().chain(flags.iter().map(String::as_str)).map(OsStr::new))
}

fn games() -> impl Iterator<Item = clap::Command> {
    let all: Vec<_> = Words::command().get_subcommands().cloned().collect();
    all.into_iter().filter(|game| game.get_name() != FILE)
}

fn offers() -> Vec<Offer> {
    let text = |words: Option<&clap::builder::StyledStr>| {
        words.map(ToString::to_string).unwrap_or_default()
    };
    let add = |offer: Offer, flag: &clap::Arg| {
        let (Some(name), help) = (flag.get_long(), text(flag.get_help())) else { return offer };
        let default = flag.get_default_values().first().and_then(|value| value.to_str());
        let example = flag.get_action().takes_values().then(|| default.unwrap_or_default());
        if help.starts_with("With ") { offer } else { offer.flag(name, &help, example) }
    };
    let offer = |game: clap::Command| {
        game.get_arguments().fold(Offer::new(game.get_name(), text(game.get_about())), add)
    };
    games().map(offer).collect()
}
