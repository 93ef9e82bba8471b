//! The errors of a saved file.

use std::fmt;
use std::path::Path;

use crate::Error;

pub(super) fn fault(path: &Path, reason: impl Into<String>) -> Error {
    Error::SavedFile { path: path.to_owned(), reason: reason.into() }
}

/// The checksum was right, so the section is as it was written.
pub(super) fn undecodable(path: &Path, section: &str, error: impl fmt::Display) -> Error {
    fault(path, format!("its {section} cannot be read, and may need a later release: {error}"))
}
