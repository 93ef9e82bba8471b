//! The guard on every file that Parlour writes: a file is replaced only by one of its own kind.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use super::replace::{self, Replacement};
use crate::{Error, Result};

/// How much of a file tells its kind.
const OPENING_BYTES: u64 = 4096;

/// A kind of file, told by how its contents begin.
#[derive(Clone, Copy, Debug)]
#[doc(hidden)]
pub struct FileKind {
    name: &'static str,
    begins: fn(&[u8]) -> bool,
}

impl FileKind {
    /// `name` is for messages, as in "saved solution". `begins` gets a file's first 4,096 bytes.
    pub const fn new(name: &'static str, begins: fn(&[u8]) -> bool) -> Self {
        Self { name, begins }
    }
}

/// A place to write to. Any path converts into one.
///
/// It takes a file only where there is none, an empty one, or one of the same kind.
///
/// ```
/// use parlour::formats::{Destination, FileKind};
///
/// const LOG: FileKind = FileKind::new("log", |start| start.starts_with(b"log 1\n"));
///
/// let folder = tempfile::tempdir()?;
/// let path = folder.path().join("notes.txt");
/// std::fs::write(&path, "my notes")?;
/// assert!(Destination::from(&path).write(LOG, b"log 1\n").is_err());
/// Destination::from(&path).force(true).write(LOG, b"log 1\n")?;
/// Destination::from(&path).write(LOG, b"log 1\nmore\n")?;
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Destination {
    path: PathBuf,
    is_forced: bool,
}

impl<P: AsRef<Path>> From<P> for Destination {
    fn from(path: P) -> Self {
        Self { path: path.as_ref().to_owned(), is_forced: false }
    }
}

impl Destination {
    /// Whether a file of another kind may be replaced too.
    #[must_use]
    pub fn force(self, is_forced: bool) -> Self {
        Self { is_forced, ..self }
    }

    /// The path.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Fails if a file of this kind could not be written here. Call it before the work that makes
    /// the file. It leaves nothing behind.
    #[doc(hidden)]
    pub fn probe(&self, kind: FileKind) -> Result<()> {
        if replace::is_stream(&self.path) { Ok(()) } else { self.open(kind).map(drop) }
    }

    /// Writes a file of this kind. An earlier one is replaced only once the new one is complete.
    pub fn write(&self, kind: FileKind, bytes: &[u8]) -> Result<()> {
        self.require_kind(kind)?;
        replace::write(&self.path, bytes).map_err(|source| self.failed(source))
    }

    /// For a file that is written piece by piece.
    pub(crate) fn open(&self, kind: FileKind) -> Result<Replacement> {
        self.require_kind(kind)?;
        Replacement::create(&self.path).map_err(|source| self.failed(source))
    }

    pub(crate) fn failed(&self, source: io::Error) -> Error {
        Error::Io { path: self.path.clone(), source }
    }

    fn require_kind(&self, kind: FileKind) -> Result<()> {
        if self.is_forced || !fs::metadata(&self.path).is_ok_and(|found| found.is_file()) {
            return Ok(());
        }
        let mut start = Vec::new();
        File::open(&self.path)
            .and_then(|file| file.take(OPENING_BYTES).read_to_end(&mut start))
            .map_err(|source| self.failed(source))?;
        if start.is_empty() || (kind.begins)(&start) {
            return Ok(());
        }
        Err(Error::Occupied { path: self.path.clone(), kind: kind.name })
    }
}
