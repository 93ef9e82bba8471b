//! Small games in files, answered by the command.
#![cfg(feature = "cli")]

mod answers;
mod concepts;
mod files;
mod flags;
mod outputs;
mod random;
mod running;
mod scale;
mod tables;
mod threats;
