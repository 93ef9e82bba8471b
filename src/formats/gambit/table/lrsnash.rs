//! lrsnash's layout: the numbers of rows and of columns, and then each player's matrix.

use super::fault::{Fault, Fit};
use super::payoffs::Table;
use crate::formats::gambit::numbers;

pub(super) struct Lrsnash {
    pub table: Fit<Table>,
    /// Whether an empty line follows the sizes, in a file that has none after every line.
    pub is_set_apart: bool,
}

/// `None` unless the first line has two sizes.
pub(super) fn read(text: &str) -> Option<Lrsnash> {
    let lines = text.trim_end().lines().zip(1..).filter(|(line, _)| !line.starts_with('#'));
    let is_empty = |(line, _): &(&str, usize)| line.trim().is_empty();
    let mut lines = lines.skip_while(is_empty);
    let (sizes, first_line) = lines.next()?;
    let sizes: Vec<Option<u16>> = sizes.split_whitespace().map(|size| size.parse().ok()).collect();
    let [Some(height @ 1..), Some(width @ 1..)] = sizes[..] else { return None };
    let (size, count) =
        ([height, width].map(usize::from), usize::from(height) * usize::from(width));
    let words: Vec<(&str, usize)> = lines
        .clone()
        .flat_map(|(line, at)| line.split_whitespace().map(move |word| (word, at)))
        .collect();
    let has_neighbours =
        lines.clone().zip(lines.clone().skip(1)).any(|(a, b)| !is_empty(&a) && !is_empty(&b));
    let is_set_apart = is_empty(&lines.next()?) && has_neighbours;
    let progress = if is_set_apart { usize::MAX } else { 0 };
    let table = if let Some((word, line)) =
        words.iter().find(|word| numbers::parse(word.0).is_none())
    {
        Err(Fault::new(progress, *line, word, format!("expected a payoff {}", numbers::RANGE)))
    } else if words.len() != 2 * count {
        let ((word, line), found) =
            (words.last().copied().unwrap_or(("", first_line)), words.len());
        let reason = format!("expected two matrices of {height} x {width}, found {found} payoffs");
        Err(Fault::new(progress, line, word, reason))
    } else {
        let mut table = Table::new(size, Default::default());
        (0..count).for_each(|cell| table.push(words[cell].0, words[count + cell].0));
        Ok(table)
    };
    Some(Lrsnash { table, is_set_apart })
}
