//! Writes a file so that a failure leaves the earlier one whole: the new bytes go to a file beside
//! it, which then takes its place in one step.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

/// The most links to follow, as in Linux.
const MAX_LINKS: usize = 40;

/// A file on its way to its destination. If it is dropped, the destination is untouched.
pub(crate) struct Replacement {
    file: NamedTempFile,
    destination: PathBuf,
}

impl Replacement {
    pub fn create(path: &Path) -> io::Result<Self> {
        let destination = follow_links(path)?;
        let earlier = match fs::metadata(&destination) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => None,
            earlier => Some(earlier?),
        };
        let names_folder = path.to_string_lossy().ends_with(std::path::is_separator);
        if names_folder || earlier.as_ref().is_some_and(|earlier| !earlier.is_file()) {
            return Err(io::Error::new(io::ErrorKind::InvalidInput, "not a regular file"));
        } else if earlier.as_ref().is_some_and(|earlier| earlier.permissions().readonly()) {
            return Err(io::Error::new(io::ErrorKind::PermissionDenied, "the file is read-only"));
        }
        let folder = destination.parent().unwrap_or(&destination);
        if !folder.is_dir() {
            let reason = "it must name a file in a folder that exists";
            return Err(io::Error::new(io::ErrorKind::NotFound, reason));
        }
        let file = tempfile::Builder::new()
            .prefix(".parlour-")
            .suffix(".partial")
            .make_in(folder, |path| File::create_new(path))?;
        if let Some(earlier) = earlier {
            file.as_file().set_permissions(earlier.permissions())?;
        }
        Ok(Self { file, destination })
    }

    pub fn file(&mut self) -> &mut File {
        self.file.as_file_mut()
    }

    pub fn finish(self) -> io::Result<()> {
        self.file.as_file().sync_all()?;
        self.file.persist(&self.destination)?;
        Ok(())
    }
}

/// Whether `path` is a pipe or a device, which has nothing to lose.
pub(super) fn is_stream(path: &Path) -> bool {
    fs::metadata(path).is_ok_and(|found| !found.is_file() && !found.is_dir())
}

/// Replaces the file at `path`, or writes directly to a stream.
pub(crate) fn write(path: &Path, bytes: &[u8]) -> io::Result<()> {
    if is_stream(path) {
        return fs::write(path, bytes);
    }
    let mut replacement = Replacement::create(path)?;
    replacement.file().write_all(bytes)?;
    replacement.finish()
}

/// The place that `path` leads to, even if nothing is there yet. Writing there keeps a link a link.
fn follow_links(path: &Path) -> io::Result<PathBuf> {
    let mut place = std::path::absolute(path)?;
    for _ in 0..MAX_LINKS {
        let Ok(target) = fs::read_link(&place) else { return Ok(place) };
        place.pop();
        place.push(target);
    }
    Err(io::Error::new(io::ErrorKind::InvalidInput, "too many levels of links"))
}
