//! How the command fails.

use std::io;

/// Why the command gave no answer.
#[derive(Debug)]
pub enum Failure {
    /// Bad input, or a game past a limit.
    Input(String),
    /// Whoever reads the output has gone, as `head` does.
    ClosedPipe,
    Other(String),
}

impl From<parlour::Error> for Failure {
    fn from(error: parlour::Error) -> Self {
        use io::ErrorKind::{FileTooLarge, QuotaExceeded, StorageFull};
        match &error {
            parlour::Error::Occupied { .. } => Self::Input(format!("{error} with --force")),
            parlour::Error::Threads { .. } => Self::Other(error.to_string()),
            parlour::Error::Io { source, .. }
                if matches!(source.kind(), FileTooLarge | QuotaExceeded | StorageFull) =>
            {
                Self::Other(error.to_string())
            }
            _ => Self::Input(error.to_string()),
        }
    }
}

impl From<io::Error> for Failure {
    fn from(error: io::Error) -> Self {
        match error.kind() {
            io::ErrorKind::BrokenPipe => Self::ClosedPipe,
            _ => Self::Other(format!("cannot write the output: {error}")),
        }
    }
}
