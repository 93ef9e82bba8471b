//! Two-player tables as people keep them: in CSV, as arrays, or in lrsnash's layout.
//!
//! A *reading* is a choice of delimiter, decimal mark, labels, layout and totals. Every reading that
//! the file shows a sign of is tried, and the file is taken only if all that fit give one game.

mod array;
mod cell;
mod fault;
mod frame;
mod grid;
mod layout;
mod lrsnash;
mod options;
mod payoffs;
mod totals;

pub use options::{Decimal, Delimiter, Labels, Layout, TableOptions, Totals};

use strum::VariantArray;

use self::fault::{Fault, Fit};
use self::frame::Frame;
use self::grid::Grid;
use self::payoffs::Table;
use super::body::Room;
use crate::error::Reading;
use crate::{Budget, Error, Result};

/// Reading takes up to about this many bytes for each byte of the file.
const MEMORY_FACTOR: usize = 64;

/// The text of the `.nfg` game that `text` stands for, and warnings about what was left out.
pub(super) fn to_nfg(
    text: &str,
    asked: &TableOptions,
    room: Room,
) -> Result<(String, Vec<String>)> {
    room.require(text.len().saturating_mul(MEMORY_FACTOR))?;
    let text = text.trim_start_matches('\u{feff}').trim_end_matches('\u{1a}');
    let mut likely = Search::run(text, asked, Trust::Signs, room.budget)?;
    if likely.found.is_empty() && asked.layout.is_some() {
        likely = Search::run(text, asked, Trust::AskedLayout, room.budget)?;
    }
    if let [(_, table)] = &mut likely.found[..] {
        return Ok((table.to_nfg(), std::mem::take(&mut table.warnings)));
    } else if !likely.found.is_empty() {
        let cause = format!("the table can be read in {} ways", likely.found.len());
        return Err(Error::Ambiguous { cause, readings: likely.readings() });
    }
    let fault = likely.fault.map_or_else(Fault::no_table, |(_, fault)| fault).placed(text);
    match Search::run(text, asked, Trust::Any, room.budget)?.readings() {
        readings if readings.is_empty() => Err(fault),
        readings => Err(Error::Ambiguous { cause: fault.to_string(), readings }),
    }
}

/// Which readings are tried.
#[derive(Clone, Copy, PartialEq)]
enum Trust {
    /// Those that the file shows a sign of.
    Signs,
    /// The layout that was asked for needs none.
    AskedLayout,
    /// One option may lack a sign. Such readings are only offered.
    Any,
}

struct Search<'a> {
    asked: &'a TableOptions,
    trust: Trust,
    budget: &'a Budget,
    /// The different games, each with the first reading that gave it.
    found: Vec<(TableOptions, Table)>,
    /// The options that a reading needs because it is unlikely, for each of `found`.
    needs: Vec<TableOptions>,
    /// The most telling fault so far, with its rank.
    fault: Option<((bool, usize, bool), Fault)>,
    /// Of the reading that is being tried: whether most lines have several cells, and whether the
    /// labels are those seen at a glance.
    is_plain: [bool; 2],
}

/// The values of an option to try: the one that was asked for, or else all.
fn choices<T: VariantArray + Copy + PartialEq>(asked: Option<T>) -> impl Iterator<Item = T> {
    T::VARIANTS.iter().copied().filter(move |&own| asked.is_none_or(|one| one == own))
}

impl<'a> Search<'a> {
    fn run(text: &str, asked: &'a TableOptions, trust: Trust, budget: &'a Budget) -> Result<Self> {
        let (found, needs) = Default::default();
        let mut search =
            Self { asked, trust, budget, found, needs, fault: None, is_plain: [true; 2] };
        if array::is_array(text) {
            for grid in search.note(array::grids(text)).into_iter().flatten() {
                search.try_grid(&grid, Delimiter::Comma, false)?;
            }
            return Ok(search);
        }
        let shows_lrsnash = search.try_lrsnash(text);
        let mut has_columns = false;
        for delimiter in choices(asked.delimiter) {
            let is_used = match delimiter {
                Delimiter::Tab => text.contains('\t'),
                Delimiter::Semicolon => text.contains(';'),
                Delimiter::Comma => text.contains(','),
                Delimiter::Bar => text.contains('|'),
                Delimiter::Space => text.contains(' '),
                Delimiter::CommaSpace => text.contains(", "),
            };
            let grid = is_used.then(|| Grid::new(text, delimiter, budget)).transpose()?;
            if let Some(grid) = grid.filter(Grid::has_columns) {
                has_columns = true;
                search.try_grid(&grid, delimiter, shows_lrsnash)?;
            }
        }
        if !has_columns {
            let delimiter = asked.delimiter.unwrap_or(Delimiter::Comma);
            search.try_grid(&Grid::new(text, delimiter, budget)?, delimiter, false)?;
        }
        Ok(search)
    }

    /// Returns whether the text is laid out as only lrsnash's files are.
    fn try_lrsnash(&mut self, text: &str) -> bool {
        let is_asked = self.asked.layout == Some(Layout::Lrsnash);
        let is_open = is_asked || *self.asked == TableOptions::default();
        let Some(read) = is_open.then(|| lrsnash::read(text)).flatten() else { return false };
        let is_likely = is_asked
            || read.is_set_apart
            || read.table.as_ref().is_ok_and(|table| table.size != [1, 1]);
        if let Some(table) = is_likely.then(|| self.note(read.table)).flatten() {
            let reading = TableOptions { layout: Some(Layout::Lrsnash), ..Default::default() };
            self.add(reading, TableOptions::default(), table);
        }
        read.is_set_apart
    }

    fn try_grid(&mut self, grid: &Grid, delimiter: Delimiter, shows_lrsnash: bool) -> Result<()> {
        let asked = self.asked;
        let layouts = choices(asked.layout)
            .filter(|&own| own != Layout::Lrsnash && grid.layout.is_none_or(|only| only == own));
        let short_rows = grid.rows.iter().filter(|row| row.cells.len() < 2).count();
        for layout in layouts {
            for labels in choices(asked.labels) {
                self.is_plain = [2 * short_rows <= grid.rows.len(), labels == grid.plain_labels()];
                let is_simple = matches!(layout, Layout::ZeroSum | Layout::Pairs);
                let is_settled =
                    grid.layout.is_some() || (asked.layout.is_some() && self.trust != Trust::Signs);
                let mut frame = match Frame::new(grid, labels, layout) {
                    Ok(frame) => frame,
                    Err(fault) => {
                        let is_telling = (is_simple || is_settled)
                            && (asked.labels.is_some() || self.is_plain[1]);
                        self.note::<()>(if is_telling { Err(fault) } else { Ok(()) });
                        continue;
                    }
                };
                if layout == Layout::SideBySide {
                    layout::close_up(&mut frame);
                }
                let has_likely_labels = asked.labels.is_some() || frame.has_likely_labels(layout);
                // Between spaces, half as many labels as columns may as well be a title.
                let may_be_title = delimiter == Delimiter::Space && frame.has_half_header;
                let is_likely = is_settled
                    || (layout::is_likely(&frame, layout)
                        && !shows_lrsnash
                        && !may_be_title
                        && (layout == Layout::ZeroSum || grid.has_columns()));
                for decimal in choices(asked.decimal) {
                    let is_likely_mark = asked.decimal.is_some()
                        || decimal == Decimal::Point
                        || may_have_decimal_commas(&frame, layout, delimiter);
                    let needs = TableOptions {
                        layout: Some(layout).filter(|_| !is_likely),
                        labels: Some(labels).filter(|_| !has_likely_labels),
                        decimal: Some(decimal).filter(|_| !is_likely_mark),
                        ..Default::default()
                    };
                    let doubts = needs.named().iter().filter(|(_, value)| value.is_some()).count();
                    // Leaving out the first row and column gets round any fault in them.
                    let is_no_escape = has_likely_labels
                        || (labels == Labels::Both
                            && frame.corner.is_none_or(|own| own.is_empty() || cell::is_text(own)));
                    let is_offered =
                        self.trust == Trust::Any && is_no_escape && (is_simple || is_likely);
                    if doubts <= usize::from(is_offered) {
                        let reading = TableOptions {
                            layout: Some(layout),
                            labels: Some(labels),
                            decimal: Some(decimal),
                            totals: Some(Totals::Keep),
                            delimiter: Some(delimiter),
                        };
                        self.try_frame(grid, &frame, (layout, decimal), [reading, needs])?;
                    }
                }
            }
        }
        Ok(())
    }

    /// Reads the payoffs, with and without what may be totals.
    fn try_frame(
        &mut self,
        grid: &Grid,
        frame: &Frame,
        (layout, decimal): (Layout, Decimal),
        [reading, needs]: [TableOptions; 2],
    ) -> Result<()> {
        let whole = layout::read(frame, layout, decimal, self.budget)?;
        let named =
            totals::without_named(frame).filter(|_| self.asked.totals != Some(Totals::Keep));
        let named =
            named.map(|rest| layout::read(&rest, layout, decimal, self.budget)).transpose()?;
        let is_named = named.is_some();
        let (named, whole) = (named.and_then(|fit| self.note(fit)), self.note(whole));
        let sums = whole.as_ref().map_or([false; 2], totals::computed);
        let (base, drops) = match &named {
            Some(rest) => (Some(rest), totals::computed(rest)),
            None => (whole.as_ref().filter(|_| !is_named && sums != [false; 2]), sums),
        };
        let dropped = base.map(|table| totals::without_last(table, drops));
        // A sum that is called a total is one. Either sign alone leaves both readings.
        let (keeps, drops) = match self.asked.totals {
            Some(Totals::Keep) => (true, false),
            Some(Totals::Drop) => (dropped.is_none() && !is_named, true),
            None => (!is_named || sums == [false; 2], true),
        };
        let tables =
            [(Totals::Keep, whole.filter(|_| keeps)), (Totals::Drop, dropped.filter(|_| drops))];
        for (choice, table) in tables {
            let Some(mut table) = table else { continue };
            (table.players, table.warnings) = (grid.players.clone(), grid.warnings.clone());
            if choice == Totals::Drop {
                table.warnings.extend(totals::warnings(frame, &table));
            }
            let is_bare = !frame.labels.iter().flatten().any(|label| cell::is_text(label));
            if frame.corner == Some("") && is_bare && self.asked.labels.is_none() {
                table.warnings.push(
                    "the first cell is empty, so the first row and the first column are read as \
                     labels; if they are payoffs, fill it in"
                        .into(),
                );
            }
            self.add(TableOptions { totals: Some(choice), ..reading }, needs, table);
        }
        Ok(())
    }

    fn add(&mut self, reading: TableOptions, needs: TableOptions, table: Table) {
        if !self.found.iter().any(|(_, known)| known.is_same_game(&table)) {
            self.found.push((reading, table));
            self.needs.push(needs);
        }
    }

    /// Keeps the most telling fault.
    fn note<T>(&mut self, fit: Fit<T>) -> Option<T> {
        let fault = match fit {
            Ok(found) => return Some(found),
            Err(fault) => fault,
        };
        let rank = (self.is_plain[0], fault.progress, self.is_plain[1]);
        if self.fault.as_ref().is_none_or(|(known, _)| *known < rank) {
            self.fault = Some((rank, fault));
        }
        None
    }

    /// Each game that was found, with the options that set it apart.
    fn readings(&self) -> Vec<Reading> {
        let all: Vec<_> = self.found.iter().map(|(reading, _)| reading.named()).collect();
        let reading = |(index, (_, table)): (usize, &(TableOptions, Table))| {
            let (own, needs) = (&all[index], self.needs[index].named());
            let mut picks = needs.map(|(_, value)| value.is_some());
            // A layout for two matrices is named even where all readings share it.
            let layout = self.found[index].0.layout;
            picks[0] |= !matches!(layout, Some(Layout::ZeroSum | Layout::Pairs));
            for other in &all {
                let differs = |&at: &usize| own[at].1.is_some() && own[at].1 != other[at].1;
                if !(0..picks.len()).filter(differs).any(|at| picks[at]) {
                    (0..picks.len()).find(differs).into_iter().for_each(|at| picks[at] = true);
                }
            }
            let picked = own.iter().zip(picks).filter(|(_, is_picked)| *is_picked);
            let options = picked.filter_map(|((name, value), _)| Some((*name, value.clone()?)));
            let (first, second) = table.cells().next().unwrap_or_default();
            let description = format!("{}; first cell {first}, {second}", table.describe());
            Reading { description, options: options.collect() }
        };
        self.found.iter().enumerate().map(reading).collect()
    }
}

/// Where commas part the cells, they are no decimal marks. Where spaces do, a comma in only some
/// cells is more likely to part two pairs, as in `3 2,0 1`.
fn may_have_decimal_commas(frame: &Frame, layout: Layout, delimiter: Delimiter) -> bool {
    let [height, width] = frame.size();
    let mut cells = (0..height * width).map(|at| frame.cell(at / width, at % width));
    match delimiter {
        Delimiter::Comma => false,
        Delimiter::Space
            if layout != Layout::Pairs && cells.clone().any(|cell| cell.contains(',')) =>
        {
            cells.all(|cell| cell.contains(','))
        }
        _ => cells.any(|cell| cell.contains([',', '.'])),
    }
}
