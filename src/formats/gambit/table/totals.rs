//! Rows and columns that sum up the others, and are no strategies.

use super::cell;
use super::frame::{Frame, is_total};
use super::payoffs::Table;

const AXES: [&str; 2] = ["row", "column"];
/// A spreadsheet's sum of decimals may be off by this share.
const ROUNDING: f64 = 1e-9;

/// The frame without the rows and columns that are called totals, if it has any.
pub(super) fn without_named<'a>(frame: &Frame<'a>) -> Option<Frame<'a>> {
    let mut rest =
        frame.labels.iter().flatten().any(|label| is_total(label)).then(|| frame.clone())?;
    for (axis, labels) in frame.labels.iter().enumerate().filter(|(_, own)| !own.is_empty()) {
        rest.retain(axis, &labels.iter().map(|label| !is_total(label)).collect::<Vec<_>>());
    }
    Some(rest)
}

/// Whether the last row, and the last column, follow from the others: as their sum, or as the mean,
/// the least or the most if the label says so. Without labels that is taken for chance.
pub(super) fn computed(table: &Table) -> [bool; 2] {
    let cells: Vec<(&str, &str)> = table.cells().collect();
    [0, 1].map(|axis| {
        let (length, lines) = (table.size[axis], table.size[1 - axis]);
        let Some(label) = table.labels[axis].last().filter(|_| length > 1) else { return false };
        let says = |words: &[&str]| words.iter().any(|word| label.to_lowercase().contains(word));
        let strides = [table.size[1], 1];
        let follows = |by: &dyn Fn(&[f64]) -> f64| {
            (0..lines).all(|line| {
                let at = |index: usize| cells[index * strides[axis] + line * strides[1 - axis]].0;
                let values: Vec<f64> = (0..length).map(|index| cell::value(at(index))).collect();
                let size: f64 = values.iter().map(|value| value.abs()).sum();
                (by(&values[..length - 1]) - values[length - 1]).abs() <= ROUNDING * size
            })
        };
        let sum = |all: &[f64]| all.iter().sum::<f64>();
        let is_telling = length > 2 && lines > 1;
        ((is_total(label) || is_telling) && follows(&sum))
            || (is_telling
                && ((says(&["mean", "av"]) && follows(&|all| sum(all) / all.len() as f64))
                    || (says(&["min"])
                        && follows(&|all| all.iter().fold(f64::MAX, |a, &b| a.min(b))))
                    || (says(&["max"])
                        && follows(&|all| all.iter().fold(f64::MIN, |a, &b| a.max(b))))))
    })
}

/// The table without its last row, its last column, or both.
pub(super) fn without_last(table: &Table, drops: [bool; 2]) -> Table {
    let size = [0, 1].map(|axis| table.size[axis] - usize::from(drops[axis]));
    let labels =
        [0, 1].map(|axis| table.labels[axis].iter().take(size[axis]).map(String::as_str).collect());
    let mut rest = Table::new(size, labels);
    for (index, (first, second)) in table.cells().enumerate() {
        if index / table.size[1] < size[0] && index % table.size[1] < size[1] {
            rest.push(first, second);
        }
    }
    rest
}

/// A line for each label of `frame` that `table` has lost.
pub(super) fn warnings(frame: &Frame, table: &Table) -> Vec<String> {
    let of_axis = |axis: usize| {
        let labels = &frame.labels[axis];
        let suspects = labels.iter().enumerate().rev();
        let lost = suspects.filter(move |&(at, label)| {
            (is_total(label) || at + 1 == labels.len())
                && !label.is_empty()
                && !table.labels[axis].iter().any(|kept| kept == label)
        });
        lost.map(move |(_, label)| format!("the {} {label:?} is left out, as a total", AXES[axis]))
    };
    of_axis(0).chain(of_axis(1)).collect()
}
