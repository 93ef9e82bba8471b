//! A grid with its labels set apart from its payoffs.

use rustc_hash::FxHashSet;

use super::cell::{self, is_text};
use super::fault::{Fault, Fit};
use super::grid::{Grid, Row};
use super::options::{Decimal, Labels, Layout};

#[derive(Clone)]
pub(super) struct Frame<'a> {
    /// Of the rows and of the columns; empty if they have none.
    pub labels: [Vec<&'a str>; 2],
    pub corner: Option<&'a str>,
    /// The grid's rows that hold payoffs, and the indices of their cells that do.
    pub rows: Vec<&'a Row>,
    pub columns: Vec<usize>,
    /// Whether a title or a second header has been left out between the rows.
    pub is_divided: bool,
    /// Whether each label in the header stands for two columns.
    pub has_half_header: bool,
}

impl<'a> Frame<'a> {
    pub fn new(grid: &'a Grid, labels: Labels, layout: Layout) -> Fit<Self> {
        let skipped = usize::from(matches!(labels, Labels::Rows | Labels::Both));
        let has_header = matches!(labels, Labels::Columns | Labels::Both);
        let (header, body) =
            grid.rows.split_at_checked(has_header.into()).ok_or_else(Fault::no_table)?;
        let header = header.first();
        let is_divider = |row: &Row| {
            (row.is_remark() && grid.has_columns())
                || header.is_some_and(|header| is_header_again(header, row))
        };
        let rows: Vec<&Row> =
            body.iter().filter(|row| layout != Layout::Stacked || !is_divider(row)).collect();
        let width = rows.first().map_or(0, |row| row.cells.len());
        if width <= skipped {
            return Err(Fault::no_table());
        }
        let mut frame = Self {
            labels: Default::default(),
            corner: None,
            has_half_header: false,
            is_divided: rows.len() < body.len(),
            columns: (skipped..width).collect(),
            rows,
        };
        if skipped > 0 {
            frame.labels[0] = frame.rows.iter().map(|row| row.cells[0].as_str()).collect();
        }
        if let Some(header) = header {
            frame.take_header(header, skipped > 0, layout)?;
        }
        let is_ragged = |row: &&Row| {
            row.cells.len() > width || (row.cells.len() < width && !is_total(&row.cells[0]))
        };
        let Some(at) = frame.rows.iter().position(is_ragged) else { return Ok(frame) };
        let (Row { line, cells, .. }, first) = (frame.rows[at], frame.rows[0].line);
        let reason = format!("this row has {} cells, and line {first} has {width}", cells.len());
        Err(Fault::new(at * frame.columns.len(), *line, "", reason))
    }

    fn take_header(&mut self, header: &'a Row, has_row_labels: bool, layout: Layout) -> Fit<()> {
        let (mut labels, width): (Vec<&str>, _) =
            (header.cells.iter().map(String::as_str).collect(), self.columns.len());
        let is_halved = |count: usize| layout == Layout::ColumnPairs && 2 * count == width;
        let lacks_corner =
            (labels.len() == width || is_halved(labels.len())) && !labels.contains(&"");
        self.corner = (has_row_labels && !lacks_corner).then(|| labels.remove(0));
        if is_halved(labels.len()) && !labels.contains(&"") {
            self.has_half_header = true;
            labels = labels.into_iter().flat_map(|label| [label; 2]).collect();
        } else if layout == Layout::ColumnPairs && labels.len() + 1 == width {
            labels.push("");
        }
        if labels.len() != width {
            let (count, line) = (labels.len(), self.rows[0].line);
            let reason = format!("this row has {width} payoffs, under {count} labels");
            return Err(Fault::new(0, line, "", reason));
        }
        self.labels[1] = labels;
        Ok(())
    }

    /// The numbers of rows and of columns.
    pub fn size(&self) -> [usize; 2] {
        [self.rows.len(), self.columns.len()]
    }

    pub fn cell(&self, row: usize, column: usize) -> &'a str {
        self.rows[row].cells.get(self.columns[column]).map_or("", String::as_str)
    }

    /// Keeps the rows, or else the columns, whose index passes `keeps`.
    pub fn retain(&mut self, axis: usize, keeps: &[bool]) {
        fn retain<T>(all: &mut Vec<T>, keeps: &[bool]) {
            let mut keeps = keeps.iter();
            all.retain(|_| keeps.next() == Some(&true));
        }
        retain(&mut self.labels[axis], keeps);
        if axis == 0 { retain(&mut self.rows, keeps) } else { retain(&mut self.columns, keeps) }
    }

    /// Whether someone could have meant these cells as labels. Text can be nothing else. Numbers
    /// need a sign of it, or every table could be read in four ways.
    pub fn has_likely_labels(&self, layout: Layout) -> bool {
        let may_repeat = !matches!(layout, Layout::ZeroSum | Layout::Pairs);
        let labels = self.labels.clone().map(|mut own| {
            let mut seen = FxHashSet::default();
            own.retain(|label| !may_repeat || (!label.is_empty() && seen.insert(*label)));
            own
        });
        let [rows, columns] = &labels;
        let is_all_text = |own: &[&str]| own.iter().all(|label| label.is_empty() || is_text(label));
        let is_payoff =
            |label: &&str| layout == Layout::Pairs && cell::two(label, Decimal::Point).is_some();
        let are_labels =
            |own: &[&str]| is_all_text(own) || (could_be_labels(own) && !own.iter().any(is_payoff));
        match self.corner {
            // Among bare numbers, an empty corner may be a payoff that is missing.
            Some("") => {
                let is_number = |label: &&str| cell::one(label, Decimal::Point).is_some();
                !labels.iter().flatten().all(is_number)
                    || rows == columns
                    || labels
                        .iter()
                        .all(|own| numbers(own).is_some_and(|all| all.is_sorted_by(|a, b| a < b)))
            }
            Some(corner) if is_all_text(rows) && is_all_text(columns) => !corner.is_empty(),
            Some(corner) => {
                is_text(corner)
                    && labels.iter().all(|own| are_labels(own) && !begins_series(corner, own))
            }
            None if rows.is_empty() || columns.is_empty() => {
                let own = if rows.is_empty() { columns } else { rows };
                // Without its index, pandas writes the numbers of the columns above them.
                own.first().is_none_or(|first| is_text(first) && are_labels(own))
                    || (columns.len() > 2 && counts_from(0, columns))
            }
            None => {
                let counts = |own: &Vec<&str>| counts_from(0, own) || counts_from(1, own);
                is_all_text(columns)
                    || (is_all_text(rows) && could_be_labels(columns))
                    || labels.iter().all(counts)
            }
        }
    }

    /// Whether the labels tell the strategies apart at all.
    pub fn has_usable_labels(&self) -> bool {
        self.labels.iter().all(|own| {
            !own.contains(&"") && (own.len() < 2 || own.iter().any(|label| *label != own[0]))
        })
    }
}

/// The corner may differ, since it often names the matrix.
fn is_header_again(header: &Row, row: &Row) -> bool {
    let is_alike = |at: usize| header.cells.get(at..) == row.cells.get(at..);
    let is_text_after_corner = header.cells[1..].iter().any(|cell| is_text(cell));
    is_alike(0) || (is_alike(1) && is_text_after_corner)
}

pub(super) fn is_total(label: &str) -> bool {
    let label = label.to_lowercase();
    let words: Vec<&str> = label.split([' ', '_', ':']).filter(|word| !word.is_empty()).collect();
    let is_word = |word: &str| ["total", "totals", "sum", "sums", "\u{3c3}"].contains(&word);
    match words[..] {
        [word] | ["grand" | "row" | "column" | "col", word] => is_word(word),
        _ => false,
    }
}

/// The values of the labels that are no text, if all are numbers.
fn numbers(labels: &[&str]) -> Option<Vec<f64>> {
    let number = |label: &&str| {
        let payoff = cell::one(label, Decimal::Point).or(cell::one(label, Decimal::Comma))?;
        Some(cell::value(&payoff.number))
    };
    labels.iter().filter(|own| !is_text(own)).map(number).collect()
}

/// Numbers that name strategies differ, and are in order or else whole and not negative.
fn could_be_labels(labels: &[&str]) -> bool {
    labels.iter().collect::<FxHashSet<_>>().len() == labels.len()
        && numbers(labels).is_some_and(|numbers| {
            numbers.is_sorted()
                || numbers.iter().rev().is_sorted()
                || numbers.iter().all(|number| *number >= 0.0 && number.fract() == 0.0)
        })
}

fn counts_from(first: usize, labels: &[&str]) -> bool {
    labels.iter().zip(first..).all(|(label, number)| *label == number.to_string())
}

/// Whether `corner` is the label before `labels`, as `a` is before `b` and `c`, or `R1` before `R2`.
fn begins_series(corner: &str, labels: &[&str]) -> bool {
    let next = corner.char_indices().next_back().and_then(|(at, last)| {
        let is_counter = last.is_ascii_digit() || at == 0 || corner[..at].ends_with(' ');
        Some(format!(
            "{}{}",
            &corner[..at],
            char::from_u32(last as u32 + 1).filter(|_| is_counter)?
        ))
    });
    next.as_deref() == labels.first().copied()
}
