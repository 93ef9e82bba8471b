//! The file of a played game.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use crate::formats::{Destination, FileKind, gambit::decode};
use crate::games::so_long_sucker::{Action, PLAYER_NAMES, SoLongSucker};
use crate::{Bytes, Error, Game, Result};

/// The longest game takes a small part of this.
const LARGEST_FILE: Bytes = Bytes::new(1 << 20);
const VERBS: [&str; 6] = ["starts a pile", "puts", "kills", "gives", "keeps", "does not rescue"];

/// Reads and writes a played game of So Long Sucker: text with a move on each line.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct SuckerRecord;

impl SuckerRecord {
    /// For [`Destination::probe`].
    pub const KIND: FileKind = FileKind::new("recorded game", |start| {
        let text = decode(start.to_vec());
        let (name, deed) = text.trim_start().split_once(' ').unwrap_or_default();
        PLAYER_NAMES.contains(&name) && VERBS.iter().any(|verb| deed.starts_with(verb))
    });

    /// The actions that a file tells, as [`SoLongSucker::parse_moves`] reads them.
    pub fn read(game: &SoLongSucker, path: impl AsRef<Path>) -> Result<Vec<Action>> {
        let (path, mut bytes) = (path.as_ref(), Vec::new());
        File::open(path)
            .and_then(|file| file.take(LARGEST_FILE.get() + 1).read_to_end(&mut bytes))
            .map_err(|source| Error::Io { path: path.to_owned(), source })?;
        if bytes.len() as u64 > LARGEST_FILE.get() {
            let size = format!("{} has more than {LARGEST_FILE}", path.display());
            return Err(Error::too_large(size, "name a file with the moves of one game"));
        }
        game.parse_moves(&decode(bytes))
    }

    /// Writes legal `actions` from the start of `game`. An earlier record there is replaced, and any
    /// other file only [by force](Destination::force).
    pub fn write(
        game: &SoLongSucker,
        actions: &[Action],
        path: impl Into<Destination>,
    ) -> Result<()> {
        let lines = game.narrate(&game.start(), actions).into_iter().map(|line| line + "\n");
        path.into().write(Self::KIND, lines.collect::<String>().as_bytes())
    }
}
