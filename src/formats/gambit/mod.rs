//! Gambit's game files: reads `.efg` trees and `.nfg` tables, and writes any small game as either.
//! A table in CSV, in brackets or in lrsnash's layout is read as the `.nfg` game that it stands for.
//!
//! Numbers stay exact from the file to the answer. Reading takes time and memory in proportion to
//! the file, and never recurses.

mod body;
mod efg;
mod export;
mod game;
mod lexer;
mod nfg;
mod numbers;
mod table;
mod text;

pub use export::{to_efg, to_named_nfg, to_nfg};
pub use game::{GambitAction, GambitGame, GambitState, GambitView};
pub use table::{Decimal, Delimiter, Labels, Layout, TableOptions, Totals};
pub(crate) use text::decode;

pub use crate::error::Reading;

/// The largest file that is read or written.
const MAX_FILE_BYTES: usize = 256 << 20;
const MAX_PLAYERS: usize = 64;
