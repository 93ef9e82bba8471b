//! The file of a played game.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use crate::formats::{Destination, FileKind, gambit::decode};
use crate::games::so_long_sucker::{Action, SoLongSucker};
use crate::{Bytes, Error, Game, Result};

/// The longest game takes a small part of this.
const LARGEST_FILE: Bytes = Bytes::new(1 << 20);
/// The first line names the game after this.
const HEADING: &str = "# Recorded game: ";

/// Reads and writes a played game of So Long Sucker: text with a move on each line.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct SuckerRecord;

impl SuckerRecord {
    /// For [`Destination::probe`].
    pub const KIND: FileKind =
        FileKind::new("recorded game", |start| decode(start.to_vec()).starts_with(HEADING));

    /// The actions that a file tells, as [`SoLongSucker::parse_moves`] reads them. A record that
    /// names another game is refused.
    pub fn read(game: &SoLongSucker, path: impl AsRef<Path>) -> Result<Vec<Action>> {
        let (path, mut bytes) = (path.as_ref(), Vec::new());
        File::open(path)
            .and_then(|file| file.take(LARGEST_FILE.get() + 1).read_to_end(&mut bytes))
            .map_err(|source| Error::Io { path: path.to_owned(), source })?;
        if bytes.len() as u64 > LARGEST_FILE.get() {
            let size = format!("{} has more than {LARGEST_FILE}", path.display());
            return Err(Error::too_large(size, "name a file with the moves of one game"));
        }
        let text = decode(bytes);
        let named = text.lines().next().and_then(|first| first.strip_prefix(HEADING));
        if let Some(other) = named.map(str::trim).filter(|named| *named != game.to_string()) {
            let reason =
                format!("it records {other:?}, and the game given is {:?}", game.to_string());
            return Err(Error::Parse { line: 1, column: 1, reason });
        }
        game.parse_moves(&text)
    }

    /// Writes legal `actions` from the start of `game`. An earlier record there is replaced, and any
    /// other file only [by force](Destination::force).
    pub fn write(
        game: &SoLongSucker,
        actions: &[Action],
        path: impl Into<Destination>,
    ) -> Result<()> {
        let lines = game.narrate(&game.start(), actions).into_iter().map(|line| line + "\n");
        let text = format!("{HEADING}{game}\n{}", lines.collect::<String>());
        path.into().write(Self::KIND, text.as_bytes())
    }
}
