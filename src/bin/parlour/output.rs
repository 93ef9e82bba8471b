//! What the command prints, and how it fails.

use std::io::{self, Write};
use std::process::ExitCode;

use parlour::{Bounds, Estimate};
use serde::Serialize;

/// Why the command gave no answer.
#[derive(Debug)]
pub enum Failure {
    /// Bad input, or a game past a limit.
    Input(String),
    /// Whoever reads the output has gone, as `head` does.
    ClosedPipe,
    Other(String),
}

impl Failure {
    pub fn report(self) -> ExitCode {
        let (message, code) = match self {
            Self::Input(message) => (message, 2),
            Self::Other(message) => (message, 1),
            Self::ClosedPipe => return ExitCode::SUCCESS,
        };
        note(&format!("error: {message}"));
        ExitCode::from(code)
    }
}

impl From<parlour::Error> for Failure {
    fn from(error: parlour::Error) -> Self {
        use io::ErrorKind::{FileTooLarge, QuotaExceeded, StorageFull};
        match &error {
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

/// Escapes control characters, so that a user's text cannot steer the terminal or break a line.
pub fn printable(text: &str) -> String {
    let escape = |c: char| if c.is_control() { c.escape_default().to_string() } else { c.into() };
    text.chars().map(escape).collect()
}

/// Writes one line to standard error.
pub fn note(line: &str) {
    // If standard error is closed there is nowhere left to complain.
    let _ = writeln!(io::stderr(), "{}", printable(line));
}

/// Standard output, as JSON or for people.
#[derive(Clone, Copy)]
pub struct Output {
    json: bool,
}

impl Output {
    pub fn new(json: bool) -> Self {
        Self { json }
    }

    pub fn is_json(self) -> bool {
        self.json
    }

    /// Prints `json`, or the text that `for_people` makes.
    pub fn print(
        self,
        json: &impl Serialize,
        for_people: impl FnOnce() -> Result<String, Failure>,
    ) -> Result<(), Failure> {
        let text = match self.json {
            true => {
                serde_json::to_string(json).map_err(|error| Failure::Other(error.to_string()))?
            }
            false => for_people()?,
        };
        Ok(writeln!(io::stdout(), "{}", text.trim_end())?)
    }
}

/// Lines up rows in columns two spaces apart.
pub fn table<Row: AsRef<[String]>>(rows: &[Row]) -> String {
    let rows: Vec<Vec<String>> =
        rows.iter().map(|row| row.as_ref().iter().map(|cell| printable(cell)).collect()).collect();
    let width = |column: usize| {
        let padded = rows.iter().filter(|row| column + 1 < row.len());
        padded.map(|row| row[column].chars().count()).max().unwrap_or(0)
    };
    let columns = rows.iter().map(Vec::len).max().unwrap_or(0);
    let widths: Vec<usize> = (0..columns).map(width).collect();
    let line = |row: &Vec<String>| {
        let cells = row.iter().zip(&widths).map(|(cell, &width)| format!("{cell:width$}  "));
        format!("{}\n", cells.collect::<String>().trim_end())
    };
    rows.iter().map(line).collect()
}

/// Values, one a player, on one line.
pub fn values(values: &[f64]) -> String {
    values.iter().map(|value| format!("{value:+.6}")).collect::<Vec<_>>().join("  ")
}

/// The rows for the figures of an exact evaluation.
pub fn proven(payoffs: &[f64], distance: f64, bounds: Option<Bounds>) -> Vec<[String; 2]> {
    let mut rows =
        vec![["Values".into(), values(payoffs)], ["NashConv".into(), nash_conv(distance)]];
    rows.extend(bounds.map(|bounds| {
        ["Bounds".into(), format!("player 0's value of the game is proven to lie in {bounds}")]
    }));
    rows
}

/// The rows for the figures of a game that is too large for one.
pub fn estimated(estimate: &Estimate) -> [[String; 2]; 2] {
    [
        ["Estimated values".into(), values(&estimate.values)],
        ["Estimated NashConv".into(), estimate.to_string()],
    ]
}

/// A NashConv with its unit.
pub fn nash_conv(nash_conv: f64) -> String {
    format!("{nash_conv:.2e} payoff units")
}

/// The likeliest actions of a mix with their shares, on one line.
pub fn mix(actions: impl Iterator<Item = (impl std::fmt::Display, f64)>) -> String {
    const MOST: usize = 6;
    let mut played: Vec<_> = actions.filter(|(_, probability)| *probability >= 0.005).collect();
    played.sort_by(|a, b| b.1.total_cmp(&a.1));
    let share = |(action, probability): &(_, f64)| format!("{action} {:.0}%", 100.0 * probability);
    let mut shares: Vec<String> = played.iter().take(MOST).map(share).collect();
    shares.extend((played.len() > MOST).then(|| format!("and {} more", played.len() - MOST)));
    shares.join(", ")
}
