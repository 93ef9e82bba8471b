//! The bytes of a saved file: a signature, three sections, their lengths and a checksum.

use std::fs::File;
use std::io::{self, BufWriter, Read, Write};
use std::ops::Range;
use std::path::Path;

use serde::Serialize;

use super::fault::fault;
use crate::formats::replace::Replacement;
use crate::formats::{Destination, FileKind};
use crate::{Error, Result};

const VERSION: u32 = 1;
const SECTIONS: usize = 3;
const OPENING_BYTES: usize = size_of::<Signature>() + size_of::<u32>();
const BUFFER_BYTES: usize = 1 << 20;

/// The first bytes of a file, which tell what it holds.
pub(super) type Signature = [u8; 8];
pub(super) const SOLUTION: Signature = *b"PARLOUR\n";
pub(super) const SEARCH: Signature = *b"PARLSRC\n";

/// The sections of a file whose checksum is right.
pub(super) struct Contents {
    bytes: Vec<u8>,
    sections: Vec<Range<usize>>,
}

impl Contents {
    pub fn read(path: &Path, signature: Signature) -> Result<Self> {
        let failed = |source| Error::Io { path: path.to_owned(), source };
        let (file, mut bytes) = (File::open(path).map_err(failed)?, Vec::new());
        // A foreign file is refused before much of it is read.
        (&file).take(OPENING_BYTES as u64).read_to_end(&mut bytes).map_err(failed)?;
        let Some(version) = bytes.strip_prefix(&signature) else {
            return Err(fault(
                path,
                match signature {
                    SEARCH => "it is not a search saved by Parlour",
                    _ if bytes.starts_with(&SEARCH) => {
                        "it is a saved search, which has no strategy and can only be resumed"
                    }
                    _ => "it is not a solution saved by Parlour",
                },
            ));
        };
        if let Some(version) = version.first_chunk().copied().map(u32::from_le_bytes)
            && version != VERSION
        {
            let reason = format!("it is damaged, or its format {version} needs a later release");
            return Err(fault(path, reason));
        }
        (&file).read_to_end(&mut bytes).map_err(failed)?;
        let damaged = || fault(path, "it is damaged or cut short: the checksum does not match");
        Ok(Self { sections: sections(&bytes).ok_or_else(damaged)?, bytes })
    }

    pub fn header(&self) -> &[u8] {
        &self.bytes[self.sections[0].clone()]
    }

    pub fn strategy(&self) -> &[u8] {
        &self.bytes[self.sections[1].clone()]
    }

    pub fn state(&self) -> &[u8] {
        &self.bytes[self.sections[2].clone()]
    }
}

fn sections(bytes: &[u8]) -> Option<Vec<Range<usize>>> {
    let (covered, checksum) = bytes.split_last_chunk()?;
    let (body, lengths) = covered.split_last_chunk::<{ SECTIONS * size_of::<u64>() }>()?;
    let (mut sections, mut start) = (Vec::new(), OPENING_BYTES);
    for &length in lengths.as_chunks().0 {
        let end = start.checked_add(u64::from_le_bytes(length).try_into().ok()?)?;
        sections.push(start..end);
        start = end;
    }
    let is_whole = start == body.len() && crc32fast::hash(covered).to_le_bytes() == *checksum;
    is_whole.then_some(sections)
}

pub(super) const SOLUTION_FILE: FileKind =
    FileKind::new("saved solution", |start| start.starts_with(&SOLUTION));
pub(super) const SEARCH_FILE: FileKind =
    FileKind::new("saved search", |start| start.starts_with(&SEARCH));

/// Fails if a solution could not be saved there, on a full disk too. It leaves nothing behind.
pub(super) fn probe(destination: &Destination) -> Result<()> {
    let file = destination.open(SOLUTION_FILE)?;
    let attempt = Writer::new(file, SOLUTION).and_then(|mut writer| writer.output.flush());
    attempt.map_err(|source| destination.failed(source))
}

/// Writes beside the destination, which [`finish`](Self::finish) replaces in one step. If the
/// writer is dropped before that, the destination is untouched.
pub(super) struct Writer {
    output: BufWriter<Summed>,
    ends: Vec<u64>,
}

/// A file with the length and checksum of what has been written to it.
struct Summed {
    file: Replacement,
    checksum: crc32fast::Hasher,
    length: u64,
}

impl Write for Summed {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let written = self.file.file().write(bytes)?;
        self.checksum.update(&bytes[..written]);
        self.length += written as u64;
        Ok(written)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.file.file().flush()
    }
}

impl Writer {
    pub fn new(file: Replacement, signature: Signature) -> io::Result<Self> {
        let file = Summed { file, checksum: crc32fast::Hasher::new(), length: 0 };
        let mut output = BufWriter::with_capacity(BUFFER_BYTES, file);
        output.write_all(&signature)?;
        output.write_all(&VERSION.to_le_bytes())?;
        Ok(Self { output, ends: vec![OPENING_BYTES as u64] })
    }

    pub fn json_section(&mut self, value: &impl Serialize) -> io::Result<()> {
        serde_json::to_writer(&mut self.output, value)?;
        self.end_section()
    }

    pub fn binary_section(&mut self, value: &impl Serialize) -> io::Result<()> {
        let encoded = postcard::to_io(value, &mut self.output).map(drop);
        // Postcard hides the cause of a failed write. Flushing fails again, with the cause.
        self.end_section()?;
        encoded.map_err(io::Error::other)
    }

    fn end_section(&mut self) -> io::Result<()> {
        self.output.flush()?;
        self.ends.push(self.output.get_ref().length);
        Ok(())
    }

    pub fn finish(mut self) -> io::Result<()> {
        for section in self.ends.windows(2) {
            self.output.write_all(&(section[1] - section[0]).to_le_bytes())?;
        }
        let Summed { mut file, checksum, .. } = self.output.into_inner()?;
        file.file().write_all(&checksum.finalize().to_le_bytes())?;
        file.finish()
    }
}

/// Whether `path` is a file with this signature.
pub(super) fn begins_with(path: &Path, signature: Signature) -> bool {
    let mut start = Signature::default();
    path.is_file()
        && File::open(path).and_then(|mut file| file.read_exact(&mut start)).is_ok()
        && start == signature
}
