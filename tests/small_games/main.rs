//! Small games in files, answered by the command.
#![cfg(feature = "cli")]

mod answers;
mod files;
mod flags;
mod random;
mod running;
