//! The `parlour` command: a thin layer over the library.

mod advise;
mod check;
mod export;
mod games;
mod info;
mod liars_dice;
mod output;
mod play;
mod progress;
mod report;
mod seven_fields;
mod so_long_sucker;
mod solve;

use std::process::ExitCode;

use clap::error::ErrorKind;
use clap::{Parser, Subcommand};

use output::{Failure, Output};

/// Solves games, and proves how good each answer is.
#[derive(Parser)]
#[command(name = "parlour", version)]
struct Cli {
    #[command(subcommand)]
    command: Command,
    /// Print one JSON object instead of text for people
    #[arg(long, global = true)]
    json: bool,
}

#[derive(Subcommand)]
enum Command {
    /// Show a game's size, the memory it needs and the fingerprint of its rules
    Info(info::Args),
    /// Find an equilibrium and its error bound
    Solve(solve::Args),
    /// Compute the values and NashConv of a saved strategy afresh
    Check(check::Args),
    /// Write a game to standard output as a Gambit .efg file
    Export(export::Args),
    /// Say what a saved strategy does with a hand after some bids, and what each action is worth
    Advise(advise::Args),
    /// Write a page for exploring a saved strategy
    Report(report::Args),
    /// Play against the solver
    Play(play::Args),
}

fn main() -> ExitCode {
    match Cli::try_parse().map_or_else(usage, run) {
        Ok(()) => ExitCode::SUCCESS,
        Err(failure) => failure.report(),
    }
}

fn run(cli: Cli) -> Result<(), Failure> {
    let output = Output::new(cli.json);
    match cli.command {
        Command::Info(args) => info::run(args, output),
        Command::Solve(args) => solve::run(args, output),
        Command::Check(args) => check::run(args, output),
        Command::Export(args) => export::run(args, output),
        Command::Advise(args) => advise::run(args, output),
        Command::Report(args) => report::run(args, output),
        Command::Play(args) => play::run(args, output),
    }
}

/// Shows help as it is, and cuts a usage error down to one line.
fn usage(error: clap::Error) -> Result<(), Failure> {
    use ErrorKind::{DisplayHelp, DisplayHelpOnMissingArgumentOrSubcommand, DisplayVersion};
    if let DisplayHelp | DisplayHelpOnMissingArgumentOrSubcommand | DisplayVersion = error.kind() {
        error.exit();
    }
    let text = error.render().to_string();
    let cause =
        text.lines().take_while(|line| !line.starts_with("Usage") && !line.starts_with("For more"));
    let words: Vec<&str> = cause.flat_map(str::split_whitespace).collect();
    Err(Failure::Input(words.join(" ").trim_start_matches("error: ").to_owned()))
}
