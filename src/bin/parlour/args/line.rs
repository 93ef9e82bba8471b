//! Mends a command line that names a file where clap expects something else.

use std::ffi::{OsStr, OsString};
use std::path::Path;

use clap::Parser;
use clap::error::ContextKind;

use crate::failure::Failure;

/// Parses the process's arguments. A path stands for `file PATH`, and a saved file for `advise` may
/// have the name of a game.
pub fn parse<Cli: Parser>() -> Result<Cli, clap::Error> {
    let words: Vec<OsString> = std::env::args_os().collect();
    let command = (1..words.len()).find(|&at| words[at] != "--json").unwrap_or(0);
    if let [name, file, ..] = &words[command..]
        && name == "advise"
        && Path::new(file).is_file()
    {
        let mut mended = words.clone();
        mended[command + 1] = Path::new(".").join(file).into();
        if let (false, Ok(parsed)) = (has_folder_or_ending(file), Cli::try_parse_from(mended)) {
            return Ok(parsed);
        }
    }
    let mut error = match Cli::try_parse_from(&words) {
        Err(error) => error,
        parsed => return parsed,
    };
    let unknown = error.get(ContextKind::InvalidSubcommand).map(ToString::to_string);
    for at in (command + 1..words.len()).filter(|&at| is_path(&words[at])) {
        if unknown.as_deref() != Some(&*words[at].to_string_lossy()) {
            continue;
        }
        let mut mended = words.clone();
        mended.insert(at, "file".into());
        match Cli::try_parse_from(mended) {
            Err(other) => error = other,
            parsed => return parsed,
        }
    }
    Err(error)
}

fn is_path(word: &OsStr) -> bool {
    Path::new(word).is_file() || has_folder_or_ending(word)
}

fn has_folder_or_ending(word: &OsStr) -> bool {
    let path = Path::new(word);
    path.extension().is_some() || path.components().count() > 1
}

/// The cause of a usage error.
pub fn one_line(error: &clap::Error) -> Failure {
    let text = error.render().to_string();
    let cause =
        text.lines().take_while(|line| !line.starts_with("Usage") && !line.starts_with("For more"));
    let words: Vec<&str> = cause.flat_map(str::split_whitespace).collect();
    Failure::Input(words.join(" ").trim_start_matches("error: ").to_owned())
}
