//! The `parlour` command: a thin layer over the library.

mod args;
mod commands;
mod computer;
mod failure;
mod games;
mod interrupt;
mod output;
mod progress;

use std::process::ExitCode;

use clap::Parser;
use clap::error::ErrorKind;

use commands::Command;
use failure::Failure;
use output::Output;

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

fn main() -> ExitCode {
    match args::parse::<Cli>().map_or_else(usage, |cli| cli.command.run(Output::new(cli.json))) {
        Ok(()) => ExitCode::SUCCESS,
        Err(Failure::ClosedPipe) => ExitCode::SUCCESS,
        Err(Failure::Input(message)) => fail(&message, 2),
        Err(Failure::Other(message)) => fail(&message, 1),
    }
}

fn fail(message: &str, code: u8) -> ExitCode {
    output::note(&format!("error: {message}"));
    ExitCode::from(code)
}

/// Shows help as it is, and cuts a usage error down to one line.
fn usage(error: clap::Error) -> Result<(), Failure> {
    use ErrorKind::{DisplayHelp, DisplayHelpOnMissingArgumentOrSubcommand, DisplayVersion};
    if let DisplayHelp | DisplayHelpOnMissingArgumentOrSubcommand | DisplayVersion = error.kind() {
        error.exit();
    }
    Err(args::one_line(&error))
}
