//! The commands, one file each.

mod advise;
mod arena;
mod check;
mod export;
mod info;
mod play;
mod report;
mod review;
mod serve;
mod solve;
mod strategy;

use clap::Subcommand;

use crate::failure::Failure;
use crate::output::Output;

#[derive(Subcommand)]
pub enum Command {
    /// Show a game's size, the memory it needs and the fingerprint of its rules
    Info(info::Args),
    /// Find an equilibrium and its error bound
    Solve(solve::Args),
    /// Compute the values and NashConv of a saved strategy afresh, or replay a proof
    Check(check::Args),
    /// Write the whole of a saved strategy to standard output, as CSV or JSON
    Strategy(strategy::Args),
    /// Write a game to standard output as a Gambit .efg or .nfg file
    Export(export::Args),
    /// Say what to do with a hand after some bids, and what each action is worth
    Advise(advise::Args),
    /// Write a page for exploring a saved strategy or search
    Report(report::Args),
    /// Play against the computer
    Play(play::Args),
    /// Play, ask and explore in the browser
    Serve(serve::Args),
    /// Judge each move of a played game of So Long Sucker
    Review(review::Args),
    /// Seat any players at one table, and measure what each wins
    Arena(arena::Args),
}

impl Command {
    pub fn run(self, output: Output) -> Result<(), Failure> {
        match self {
            Self::Info(args) => info::run(args, output),
            Self::Solve(args) => solve::run(args, output),
            Self::Check(args) => check::run(args, output),
            Self::Strategy(args) => strategy::run(args, output),
            Self::Export(args) => export::run(args, output),
            Self::Advise(args) => advise::run(args, output),
            Self::Report(args) => report::run(args, output),
            Self::Serve(args) => serve::run(args, output),
            Self::Review(args) => review::run(args, output),
            Self::Arena(args) => arena::run(args, output),
            Self::Play(args) => play::run(args, output),
        }
    }
}
