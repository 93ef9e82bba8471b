//! Cuts text into cells, and takes away what stands around the table.

use super::cell::is_text;
use super::options::{Delimiter, Labels, Layout};
use crate::{Budget, Result};

pub(super) struct Row {
    pub line: usize,
    /// Without the empty ones at the end.
    pub cells: Vec<String>,
    /// Whether an empty line comes before it.
    pub follows_gap: bool,
}

impl Row {
    /// Whether it is a title or a note. One with a delimiter in it may be a row that was cut wrongly.
    pub fn is_remark(&self) -> bool {
        matches!(&self.cells[..], [text] if is_text(text) && !has_delimited_digit(text))
    }
}

fn has_delimited_digit(text: &str) -> bool {
    text.split(['\t', ';', ',', '|']).skip(1).any(|part| !part.contains(char::is_alphabetic))
}

#[derive(Default)]
pub(super) struct Grid {
    pub rows: Vec<Row>,
    /// The names of the row player and the column player.
    pub players: [Option<String>; 2],
    pub warnings: Vec<String>,
    /// The only layout that it can have, if its brackets say so.
    pub layout: Option<Layout>,
}

impl Grid {
    pub fn new(text: &str, delimiter: Delimiter, budget: &Budget) -> Result<Self> {
        let mut grid = Self { rows: split(text, delimiter, budget)?, ..Self::default() };
        if delimiter == Delimiter::Space {
            grid.join_sentences();
        }
        grid.drop_margin();
        if grid.has_columns() {
            grid.drop_remarks();
            grid.drop_margin();
            grid.take_players();
        }
        Ok(grid)
    }

    pub fn has_columns(&self) -> bool {
        self.rows.iter().any(|row| row.cells.len() > 1)
    }

    /// The labels that the first cells show at a glance.
    pub fn plain_labels(&self) -> Labels {
        let is_label = |cell: Option<&String>| cell.is_some_and(|cell| is_text(cell));
        let (first, last) = (self.rows.first(), self.rows.last());
        let has_corner = first.is_some_and(|row| row.cells[0].is_empty());
        let rows = has_corner || is_label(last.and_then(|row| row.cells.first()));
        match (rows, has_corner || is_label(first.and_then(|row| row.cells.last()))) {
            (true, true) => Labels::Both,
            (true, false) => Labels::Rows,
            (false, true) => Labels::Columns,
            (false, false) => Labels::None,
        }
    }

    /// Between spaces, a line of words is a title or a note unless it fits above the next as labels.
    fn join_sentences(&mut self) {
        let is_words = |row: &Row| row.cells.iter().all(|cell| is_text(cell));
        for at in (0..self.rows.len()).rev() {
            let (row, next) = (&self.rows[at], self.rows.get(at + 1));
            let fits = |next: &Row| !is_words(next) && next.cells.len() <= 2 * row.cells.len() + 1;
            if is_words(row) && !next.is_some_and(fits) {
                self.rows[at].cells = vec![row.cells.join(" ")];
            }
        }
    }

    fn drop_margin(&mut self) {
        let indent = |row: &Row| row.cells.iter().take_while(|cell| cell.is_empty()).count();
        let margin = self.rows.iter().map(indent).min().unwrap_or(0);
        self.rows.iter_mut().for_each(|row| drop(row.cells.drain(..margin)));
    }

    /// Removes titles above the table, and notes below it.
    fn drop_remarks(&mut self) {
        let titles = self.rows.iter().take_while(|row| row.is_remark()).count();
        let mut dropped: Vec<Row> = self.rows.drain(..titles).collect();
        dropped.extend(std::iter::from_fn(|| self.rows.pop_if(|row| row.is_remark())));
        let warning = |row: &Row| format!("line {} is left out, as a title or a note", row.line);
        self.warnings.extend(dropped.iter().map(warning));
    }

    /// Removes a name above the columns' labels, and one beside the rows' labels.
    fn take_players(&mut self) {
        if let [first, second, _, ..] = &self.rows[..]
            && first.cells[0].is_empty()
            && let Some(name) = only_text(first.cells.iter())
            && (second.cells[0].is_empty() || second.cells.iter().all(|cell| is_text(cell)))
        {
            self.players[1] = Some(name);
            self.rows.remove(0);
            self.drop_margin();
        }
        let second = |row: Option<&Row>| row.and_then(|row| row.cells.get(1).cloned());
        let has_labels = second(self.rows.last()).is_some_and(|cell| is_text(&cell))
            || (self.players[1].is_some() && second(self.rows.first()) == Some(String::new()));
        if has_labels
            && self.rows.iter().all(|row| row.cells.len() > 2)
            && let Some(name) = only_text(self.rows.iter().map(|row| &row.cells[0]))
        {
            self.players[0] = Some(name);
            self.rows.iter_mut().for_each(|row| drop(row.cells.remove(0)));
        }
    }
}

/// The one text that all of `cells` hold that are not empty.
fn only_text<'a>(cells: impl Iterator<Item = &'a String>) -> Option<String> {
    let mut filled = cells.filter(|cell| !cell.is_empty());
    filled.next().filter(|&first| is_text(first) && filled.all(|cell| cell == first)).cloned()
}

/// The rows, without comments, Excel's `sep=` line and the rules that are drawn between rows.
fn split(text: &str, delimiter: Delimiter, budget: &Budget) -> Result<Vec<Row>> {
    let (text, mark) = match delimiter {
        Delimiter::Tab => (text.to_owned(), '\t'),
        Delimiter::Semicolon => (text.to_owned(), ';'),
        Delimiter::Comma => (text.to_owned(), ','),
        Delimiter::Bar => (text.to_owned(), '|'),
        Delimiter::Space => (text.replace('\t', " "), ' '),
        Delimiter::CommaSpace => (text.replace(", ", "\t"), '\t'),
    };
    let text = text.replace(&format!("{mark} \""), &format!("{mark}\""));
    let mut reader = csv::ReaderBuilder::new();
    reader.delimiter(mark as u8).has_headers(false).flexible(true).trim(csv::Trim::All);
    let (mut rows, mut follows_gap) = (Vec::new(), false);
    for record in reader.from_reader(text.as_bytes()).records() {
        budget.check()?;
        let record = record.expect("the text is UTF-8, and rows may have any length");
        // A record's position is that of the blank lines before it.
        let (start, line) = record.position().map_or((0, 1), |at| (at.byte(), at.line()));
        let rest = &text.as_bytes()[start as usize..];
        let blank = rest.iter().take_while(|&&byte| byte == b'\n').count();
        let kept = record.iter().filter(|cell| mark != ' ' || !cell.is_empty());
        let mut cells = with_brackets_whole(&kept.collect::<Vec<_>>(), mark);
        while cells.pop_if(|cell| cell.is_empty()).is_some() {}
        let is_rule = |cell: &String| cell.chars().all(|sign| "-=:+".contains(sign));
        let is_drawn = cells.iter().all(is_rule) && cells.iter().any(|cell| cell.len() > 1);
        follows_gap |= blank > 0;
        if cells.is_empty() || rest[blank..].starts_with(b"# ") {
            follows_gap = true;
        } else if !cells[0].starts_with("sep=") && !is_drawn {
            rows.push(Row { line: line as usize + blank, cells, follows_gap });
            follows_gap = false;
        }
    }
    Ok(rows)
}

/// Joins the halves of a pair such as `(3,2)`, which has no quotes around it.
fn with_brackets_whole(parts: &[&str], mark: char) -> Vec<String> {
    let (mut cells, mut rest) = (Vec::with_capacity(parts.len()), parts);
    while let [first, others @ ..] = rest {
        let is_open = first.starts_with(['(', '[']) && !first.contains([')', ']']);
        let closing = || others.iter().take(4).position(|part| part.ends_with([')', ']']));
        let (cell, after) = rest.split_at(is_open.then(closing).flatten().map_or(1, |at| at + 2));
        cells.push(cell.join(mark.encode_utf8(&mut [0; 4])));
        rest = after;
    }
    cells
}
