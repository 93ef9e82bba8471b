//! Small games in files, answered by the command.
#![cfg(feature = "cli")]

mod files;
mod flags;
mod running;
