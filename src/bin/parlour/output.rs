//! What the command prints.

use std::io::{self, Write};

use parlour::game::presentation::{printable, signed};
use parlour::{Bounds, Estimate};
use serde::Serialize;

use crate::failure::Failure;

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
            true => escape_json(
                &serde_json::to_string(json).map_err(|error| Failure::Other(error.to_string()))?,
            ),
            false => for_people()?,
        };
        Ok(writeln!(io::stdout(), "{}", text.trim_end())?)
    }
}

/// JSON may hold direction overrides as they are, but a terminal would obey them.
fn escape_json(json: &str) -> String {
    let mut escaped = String::with_capacity(json.len());
    for sign in json.chars() {
        if sign < '\x7f' || printable(sign.encode_utf8(&mut [0; 4])).starts_with(sign) {
            escaped.push(sign);
        } else {
            escaped += &format!("\\u{:04x}", u32::from(sign));
        }
    }
    escaped
}

/// Lines up rows in columns two spaces apart.
pub fn table<Row: AsRef<[String]>>(rows: &[Row]) -> String {
    let rows: Vec<Vec<String>> =
        rows.iter().map(|row| row.as_ref().iter().map(|cell| printable(cell)).collect()).collect();
    let width = |column: usize| {
        let padded = rows.iter().filter(|row| column + 1 < row.len());
        padded.map(|row| console::measure_text_width(&row[column])).max().unwrap_or(0)
    };
    let columns = rows.iter().map(Vec::len).max().unwrap_or(0);
    let widths: Vec<usize> = (0..columns).map(width).collect();
    let line = |row: &Vec<String>| {
        let padded = |(cell, &width): (&String, &usize)| {
            format!("{}  ", console::pad_str(cell, width, console::Alignment::Left, None))
        };
        let cells = row.iter().zip(&widths).map(padded);
        format!("{}\n", cells.collect::<String>().trim_end())
    };
    rows.iter().map(line).collect()
}

/// Values, one a player, on one line.
pub fn values(values: &[f64]) -> String {
    // Six decimals would hide tiny values. Still smaller ones are what rounding leaves of zero.
    let largest = values.iter().fold(0.0, |most, value| value.abs().max(most));
    let is_tiny = (1e-14..1e-4).contains(&largest);
    let spell = |&value: &f64| match is_tiny {
        true => format!("{value:+.5e}"),
        false => signed(if value.abs() < 1e-14 { 0.0 } else { value }, 6),
    };
    values.iter().map(spell).collect::<Vec<_>>().join("  ")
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

/// The rows for the figures that sampling gives, where no exact evaluation is affordable.
pub fn estimated(estimate: &Estimate) -> [[String; 2]; 2] {
    [
        ["Estimated values".into(), values(&estimate.values)],
        ["NashConv".into(), estimate.to_string()],
    ]
}

/// A NashConv with its unit.
pub fn nash_conv(nash_conv: impl Into<Option<f64>>) -> String {
    nash_conv.into().map_or("unknown".into(), |distance| format!("{distance:.2e} payoff units"))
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
