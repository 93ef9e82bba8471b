//! Saved searches: the game, and the best of what the search has found.

use std::any::Any;
use std::fmt;
use std::path::{Path, PathBuf};

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::container::{Contents, SEARCH, SEARCH_FILE, Writer, begins_with};
use super::fault::{fault, undecodable};
use super::fingerprint::Fingerprint;
use super::games::StoredGame;
use crate::formats::{Destination, FileKind};
use crate::game::{PerfectInformation, PlayerSet};
use crate::{Result, Search};

/// Raise this when the tables or the keys of a built-in game change their meaning.
const TABLE_VERSION: u32 = 1;

/// The first section, in JSON.
#[derive(Serialize, Deserialize)]
struct Header {
    written_by: String,
    game: Option<StoredGame>,
    fingerprint: Fingerprint,
    table_version: u32,
}

/// A search in a file whose checksum has been verified.
///
/// ```
/// use parlour::{Search, formats::saved::SavedSearch, games::SoLongSucker};
///
/// # let folder = tempfile::tempdir().unwrap();
/// # let path = folder.path().join("opening.search");
/// let game = SoLongSucker::opening(4, 2)?;
/// let search = Search::new(&game);
/// let analysis = search.solve()?;
/// search.save(&path, None)?;
///
/// let resumed = Search::new(&game).resume(&SavedSearch::read(&path)?)?;
/// assert_eq!(resumed.solve()?, analysis);
/// # Ok::<(), parlour::Error>(())
/// ```
pub struct SavedSearch {
    path: PathBuf,
    header: Header,
    coalition: Option<PlayerSet>,
    contents: Contents,
}

impl SavedSearch {
    /// For [`Destination::probe`].
    pub const KIND: FileKind = SEARCH_FILE;

    /// Whether `path` is a file that begins as a saved search does.
    #[doc(hidden)]
    pub fn is_at(path: impl AsRef<Path>) -> bool {
        begins_with(path.as_ref(), SEARCH)
    }

    /// Reads a file. A damaged, cut or foreign one is an error.
    pub fn read(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref().to_owned();
        let contents = Contents::read(&path, SEARCH)?;
        let header = serde_json::from_slice(contents.header())
            .map_err(|error| undecodable(&path, "header", error))?;
        let coalition = serde_json::from_slice(contents.strategy())
            .map_err(|error| undecodable(&path, "question", error))?;
        Ok(Self { path, header, coalition, contents })
    }

    /// The game, unless it is a user's own type, of which the file holds only a fingerprint.
    pub fn game(&self) -> Option<&StoredGame> {
        self.header.game.as_ref()
    }

    /// The coalition that the search was saved with.
    pub fn coalition(&self) -> Option<PlayerSet> {
        self.coalition
    }
}

impl fmt::Debug for SavedSearch {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("SavedSearch").field("path", &self.path).finish_non_exhaustive()
    }
}

impl<G: PerfectInformation<Key: Serialize + DeserializeOwned> + Any> Search<'_, G> {
    /// Writes what the search has found to a file. Another thread may do so while it runs. A saved
    /// search there is replaced once the new one is complete, and any other file only
    /// [by force](Destination::force).
    ///
    /// `coalition` is a note for whoever resumes, that only this one was asked about.
    pub fn save(&self, path: impl Into<Destination>, coalition: Option<PlayerSet>) -> Result<()> {
        let header = Header {
            written_by: concat!("parlour ", env!("CARGO_PKG_VERSION")).to_owned(),
            game: StoredGame::of(self.game()),
            fingerprint: Fingerprint::new(self.game(), false)?,
            table_version: TABLE_VERSION,
        };
        let destination = path.into();
        let file = destination.open(SEARCH_FILE)?;
        let attempt = || {
            let mut writer = Writer::new(file, SEARCH)?;
            writer.json_section(&header)?;
            writer.json_section(&coalition)?;
            writer.binary_section(&self.findings())?;
            writer.finish()
        };
        attempt().map_err(|source| destination.failed(source))
    }

    /// Takes over what a saved search of the same game had found, and takes it on trust. Set the
    /// [`memory`](Self::memory) first, since that empties the table.
    pub fn resume(self, file: &SavedSearch) -> Result<Self> {
        let Header { game, fingerprint, table_version, .. } = &file.header;
        if *table_version != TABLE_VERSION {
            return Err(fault(&file.path, "its table was written by another release"));
        }
        if game.as_ref().is_some_and(|stored| !stored.may_be(self.game()))
            || fingerprint.is_past_the_sample()
            || !fingerprint.matches(self.game())?
        {
            return Err(fault(&file.path, "it was saved for another game, or other options"));
        }
        let findings = postcard::from_bytes(file.contents.state());
        self.adopt(findings.map_err(|error| undecodable(&file.path, "table", error))?);
        Ok(self)
    }
}
