//! Finds both players' payoffs in a frame.

use super::cell::{self, Payoff};
use super::fault::{Fault, Fit};
use super::frame::Frame;
use super::options::{Decimal, Layout};
use super::payoffs::Table;
use crate::Budget;

/// For the layouts with a row or a column for each player: the axis that is doubled, and whether
/// the players take turns along it.
fn doubled(layout: Layout) -> Option<(usize, bool)> {
    match layout {
        Layout::Stacked => Some((0, false)),
        Layout::SideBySide => Some((1, false)),
        Layout::RowPairs => Some((0, true)),
        Layout::ColumnPairs => Some((1, true)),
        Layout::ZeroSum | Layout::Pairs | Layout::Lrsnash => None,
    }
}

/// Where a strategy's payoffs for the two players stand, along a doubled axis of `length`.
fn places(strategy: usize, length: usize, take_turns: bool) -> [usize; 2] {
    if take_turns { [2 * strategy, 2 * strategy + 1] } else { [strategy, length / 2 + strategy] }
}

/// Removes what stands between two matrices side by side: an empty column, or the labels again.
pub(super) fn close_up(frame: &mut Frame) {
    let rows = 0..frame.rows.len();
    let has_payoffs = |column: usize| {
        let is_label = |row: usize| frame.labels[0].get(row) == Some(&frame.cell(row, column));
        !rows.clone().all(|row| frame.cell(row, column).is_empty()) && !rows.clone().all(is_label)
    };
    let keeps: Vec<bool> = (0..frame.columns.len()).map(has_payoffs).collect();
    frame.is_divided = keeps.contains(&false);
    frame.retain(1, &keeps);
}

/// Whether the frame shows a sign of `layout`. Any table with an even number of rows could be two
/// stacked matrices, so that needs a gap in the middle or labels that repeat.
pub(super) fn is_likely(frame: &Frame, layout: Layout) -> bool {
    let Some((axis, take_turns)) = doubled(layout) else { return frame.has_usable_labels() };
    let (labels, length) = (&frame.labels[axis], frame.size()[axis]);
    let repeats = |strategy: usize| {
        let [first, second] = places(strategy, length, take_turns).map(|at| labels[at]);
        !first.is_empty() && (second == first || (take_turns && second.is_empty()))
    };
    let gaps = || (1..frame.rows.len()).filter(|&row| frame.rows[row].follows_gap);
    let is_set_apart = axis == 0
        && length > 2
        && match take_turns {
            true => length > 4 && gaps().eq((2..length).step_by(2)),
            false => gaps().any(|row| row == length / 2) && gaps().count() < length - 1,
        };
    let is_one_strategy = length == 2 && !take_turns;
    length % 2 == 0
        && (is_set_apart
            || (frame.is_divided && !take_turns)
            || (!labels.is_empty() && !is_one_strategy && (0..length / 2).all(repeats)))
}

/// The outer error is that of the budget.
pub(super) fn read(
    frame: &Frame,
    layout: Layout,
    decimal: Decimal,
    budget: &Budget,
) -> crate::Result<Fit<Table>> {
    let (mut size, mut labels) = (frame.size(), frame.labels.clone());
    let Some(first) = frame.rows.first().filter(|_| size[1] > 0) else {
        return Ok(Err(Fault::no_table()));
    };
    if let Some((axis, take_turns)) = doubled(layout) {
        let (length, own) = (size[axis], &frame.labels[axis]);
        let pair = |strategy| places(strategy, length, take_turns);
        let differs = |strategy| !take_turns && own.get(strategy) != own.get(pair(strategy)[1]);
        if length % 2 == 1 || (0..length / 2).any(differs) {
            let reason = "expected a payoff for each player, under the same labels";
            return Ok(Err(Fault::new(0, first.line, "", reason)));
        }
        size[axis] /= 2;
        labels[axis] = (0..size[axis]).filter_map(|at| own.get(pair(at)[0]).copied()).collect();
    }
    let mut table = Table::new(size, labels);
    let mut reader = Reader { frame, decimal, read: 0, unit: None, has_unbracketed: false };
    for row in 0..size[0] {
        budget.check()?;
        for column in 0..size[1] {
            match reader.pair(layout, row, column) {
                Ok([first, second]) => table.push(&first, &second),
                Err(fault) => return Ok(Err(fault)),
            }
        }
    }
    let reason = "every payoff is in brackets, which may or may not mean a loss; use minus signs";
    Ok(if reader.has_unbracketed { Ok(table) } else { Err(Fault::new(0, first.line, "(", reason)) })
}

struct Reader<'a> {
    frame: &'a Frame<'a>,
    decimal: Decimal,
    read: usize,
    /// That of the first payoff other than zero.
    unit: Option<Option<char>>,
    has_unbracketed: bool,
}

impl Reader<'_> {
    fn pair(&mut self, layout: Layout, row: usize, column: usize) -> Fit<[String; 2]> {
        if let Some((axis, take_turns)) = doubled(layout) {
            let along = places([row, column][axis], self.frame.size()[axis], take_turns);
            let [first, second] = along.map(|at| if axis == 0 { (at, column) } else { (row, at) });
            return Ok([self.one(first.0, first.1)?, self.one(second.0, second.1)?]);
        } else if layout == Layout::ZeroSum {
            return self.one(row, column).map(|won| [won.clone(), cell::negated(&won)]);
        }
        let both = cell::two(self.frame.cell(row, column), self.decimal);
        let [first, second] = both.ok_or_else(|| self.misfit(row, column))?;
        self.read += 1;
        Ok([self.accept(first, row, column)?, self.accept(second, row, column)?])
    }

    fn one(&mut self, row: usize, column: usize) -> Fit<String> {
        let payoff = cell::one(self.frame.cell(row, column), self.decimal);
        let payoff = payoff.ok_or_else(|| self.misfit(row, column))?;
        self.read += 1;
        self.accept(payoff, row, column)
    }

    /// A currency sign may stand on some payoffs only, as it often does on the first.
    fn accept(&mut self, payoff: Payoff, row: usize, column: usize) -> Fit<String> {
        self.has_unbracketed |= !payoff.is_bracketed;
        if self.unit != Some(payoff.unit) && !payoff.is_zero() {
            let earlier = *self.unit.get_or_insert(payoff.unit);
            let is_percent = [earlier, payoff.unit].contains(&Some('%'));
            if earlier != payoff.unit && (is_percent || earlier.and(payoff.unit).is_some()) {
                return Err(self.fault(
                    row,
                    column,
                    "this payoff has another unit than those before",
                ));
            }
            self.unit = Some(earlier.or(payoff.unit));
        }
        Ok(payoff.number)
    }

    fn misfit(&self, row: usize, column: usize) -> Fault {
        let text = self.frame.cell(row, column);
        if cell::one(text, self.decimal).is_some() || cell::two(text, self.decimal).is_some() {
            return self.fault(row, column, "some cells have one payoff, and some have two");
        }
        let shown: String = text.chars().take(30).collect();
        self.fault(row, column, &format!("expected one payoff or two, found {shown:?}"))
    }

    fn fault(&self, row: usize, column: usize, reason: &str) -> Fault {
        Fault::new(self.read, self.frame.rows[row].line, self.frame.cell(row, column), reason)
    }
}
