//! Arrays in brackets, as NumPy, Python and JSON print them.

use super::fault::{Fault, Fit};
use super::grid::{Grid, Row};
use super::options::Layout;

/// An innermost list, with the number of lists around it.
struct List {
    row: Row,
    depth: usize,
    /// Whether it is the first in the list around it.
    is_first: bool,
    is_tuple: bool,
}

/// Whether `text` holds a list of lists.
pub(super) fn is_array(text: &str) -> bool {
    text.split_once('[').is_some_and(|(_, rest)| rest.trim_start().starts_with(['[', '(']))
}

/// A grid for each way in which the axes can stand for rows, columns and players.
pub(super) fn grids(text: &str) -> Fit<Vec<Grid>> {
    let lists = innermost_lists(text)?;
    let first = lists.first().ok_or_else(Fault::no_table)?;
    if let Some(odd) = lists.iter().find(|list| list.depth != first.depth || list.depth > 2) {
        return Err(Fault::new(0, odd.row.line, "[", "expected an array of two or three axes"));
    }
    let groups: Vec<&[List]> = lists.chunk_by(|_, next| !next.is_first).collect();
    let rows = || {
        let copy = |list: &List| Row { cells: list.row.cells.clone(), ..list.row };
        lists.iter().map(copy).collect()
    };
    let grid = |rows, layout| Grid { rows, layout: Some(layout), ..Grid::default() };
    let mut grids = Vec::new();
    if first.depth == 1 && groups.len() == 1 {
        grids.push(Grid { rows: rows(), ..Grid::default() });
    }
    let has_pairs = first.depth == 2 && lists.iter().all(|list| list.row.cells.len() == 2);
    if matches!(groups[..], [a, b] if a.len() == b.len()) && !(has_pairs && first.is_tuple) {
        grids.push(grid(rows(), Layout::Stacked));
    }
    if has_pairs {
        let row = |group: &&[List]| Row {
            cells: group.iter().map(|pair| pair.row.cells.join(";")).collect(),
            ..group[0].row
        };
        grids.push(grid(groups.iter().map(row).collect(), Layout::Pairs));
    }
    let reason = "expected one matrix, two of one size, or a matrix of pairs";
    if grids.is_empty() { Err(Fault::new(0, first.row.line, "[", reason)) } else { Ok(grids) }
}

fn innermost_lists(text: &str) -> Fit<Vec<List>> {
    let (mut lists, mut open) = (Vec::new(), None::<List>);
    let (mut depth, mut line, mut is_first, mut previous) = (0, 1, false, ' ');
    for piece in text.split_inclusive(|sign: char| "[](),".contains(sign) || sign.is_whitespace()) {
        let word =
            piece.trim_end_matches(|sign: char| "[](),".contains(sign) || sign.is_whitespace());
        let fault = |reason| Err(Fault::new(0, line, word, reason));
        // Outside the brackets, a name or a call changes no number, but arithmetic or `.T` would.
        let is_name = !word.starts_with('.') && !word.contains(['*', '/', '+', '-', '@']);
        match &mut open {
            _ if word.is_empty() || (depth == 0 && is_name) => {}
            _ if word == "..." => return fault("the array is shortened; print all of it"),
            Some(list) => list.row.cells.push(word.into()),
            None => return fault("expected a list of payoffs in brackets"),
        }
        match piece[word.len()..].chars().next() {
            Some('(' | ')') if depth == 0 => {}
            Some(bracket @ ('[' | '(')) => {
                if open.is_some_and(|list| !list.row.cells.is_empty()) {
                    return fault("expected a payoff, found a list");
                }
                is_first |= depth == 0 || "[(".contains(previous);
                let row = Row { line, cells: Vec::new(), follows_gap: false };
                open = Some(List { row, depth, is_first, is_tuple: bracket == '(' });
                (depth, previous) = (depth + 1, bracket);
            }
            Some(bracket @ (']' | ')')) if depth > 0 => {
                lists.extend(open.take().filter(|list| !list.row.cells.is_empty()));
                (depth, previous, is_first) = (depth - 1, bracket, false);
            }
            Some('\n') => line += 1,
            _ => {}
        }
    }
    if depth == 0 { Ok(lists) } else { Err(Fault::new(0, line, "", "the array is never closed")) }
}
