//! Mends a command line that names a file where clap expects something else.

use std::ffi::{OsStr, OsString};
use std::path::Path;

use clap::Parser;
use clap::error::{ContextKind, ErrorKind};

/// Parses the process's arguments. A path stands for `file PATH`, and the file of `advise` may
/// follow a flag that takes many words.
pub fn parse<Cli: Parser>() -> Result<Cli, clap::Error> {
    let words: Vec<OsString> = std::env::args_os().collect();
    let mut error = match Cli::try_parse_from(&words) {
        Err(error) => error,
        parsed => return parsed,
    };
    let (kind, unknown) =
        (error.kind(), error.get(ContextKind::InvalidSubcommand).map(ToString::to_string));
    let command = (1..words.len()).find(|&at| words[at] != "--json").unwrap_or(0);
    for at in (command + 1..words.len()).filter(|&at| is_path(&words[at])) {
        let mut mended = words.clone();
        if unknown.as_deref() == Some(&*words[at].to_string_lossy()) {
            mended.insert(at, "file".into());
        } else if kind == ErrorKind::MissingRequiredArgument && words[command] == "advise" {
            mended[command + 1..=at].rotate_right(1);
        } else {
            continue;
        }
        match Cli::try_parse_from(mended) {
            Err(other) => error = other,
            parsed => return parsed,
        }
    }
    Err(error)
}

fn is_path(word: &OsStr) -> bool {
    let path = Path::new(word);
    path.is_file() || path.extension().is_some() || path.components().count() > 1
}
