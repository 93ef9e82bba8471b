//! Why one reading of a table does not fit.

use crate::Error;

#[derive(Clone)]
pub(super) struct Fault {
    /// The cells that fitted. The reading that gets furthest has the most telling fault.
    pub progress: usize,
    line: usize,
    cell: String,
    reason: String,
}

pub(super) type Fit<T> = Result<T, Fault>;

impl Fault {
    pub fn new(progress: usize, line: usize, cell: &str, reason: impl Into<String>) -> Self {
        Self { progress, line, cell: cell.into(), reason: reason.into() }
    }

    pub fn no_table() -> Self {
        Self::new(0, 1, "", "expected a Gambit header, EFG or NFG, or a table of payoffs")
    }

    /// Finds the cell's column in `text`.
    pub fn placed(self, text: &str) -> Error {
        let whole = text.lines().nth(self.line - 1).unwrap_or_default();
        let column = whole[..whole.find(&self.cell).unwrap_or(0)].chars().count() + 1;
        Error::Parse { line: self.line, column, reason: self.reason }
    }
}
