//! Turns a two-player table, kept as CSV or as lrsnash's two matrices, into `.nfg` text.

use super::body::Room;
use super::numbers;
use crate::{Error, Result};

/// In the order in which they are tried.
const DELIMITERS: [char; 5] = ['\t', ';', ',', '|', ' '];
/// Reading takes up to about this many bytes for each byte of the file.
const MEMORY_FACTOR: usize = 64;

pub(super) struct Table {
    /// The names of the rows and of the columns, which may be empty.
    labels: [Vec<String>; 2],
    /// Row by row, both payoffs as `numbers::parse` reads them.
    cells: Vec<String>,
    pub warnings: Vec<String>,
}

/// A line of the file, with its number.
type Row = (usize, Vec<String>);

impl Table {
    pub fn read(text: &str, room: Room) -> Result<Self> {
        room.require(text.len().saturating_mul(MEMORY_FACTOR))?;
        let text = text.trim_start_matches('\u{feff}').trim_end_matches('\u{1a}');
        if let Some(table) = two_matrices(text) {
            return table;
        }
        let mut first_fault = None;
        for delimiter in DELIMITERS.into_iter().filter(|&delimiter| text.contains(delimiter)) {
            let rows = split(text, delimiter, room)?;
            if rows.iter().any(|(_, cells)| cells.len() > 1) {
                match Self::from_rows(rows, delimiter, text, room) {
                    Err(fault @ Error::Parse { .. }) => first_fault = first_fault.or(Some(fault)),
                    table => return table,
                }
            }
        }
        first_fault.map_or_else(|| Self::from_rows(split(text, ',', room)?, ',', text, room), Err)
    }

    fn from_rows(mut rows: Vec<Row>, delimiter: char, text: &str, room: Room) -> Result<Self> {
        let fault = |line: usize, cell: &str, reason: String| {
            let whole = text.lines().nth(line - 1).unwrap_or_default();
            let column = whole[..whole.find(cell).unwrap_or(0)].chars().count() + 1;
            Error::Parse { line, column, reason }
        };
        let mut warnings = Vec::new();
        drop_remarks(&mut rows, &mut warnings);
        let (header, has_names) = take_header(&mut rows, &mut warnings);
        let skipped = usize::from(has_names);
        let width = header.as_ref().or(rows.first().map(|(_, cells)| cells)).map_or(0, Vec::len);
        if rows.is_empty() || width <= skipped {
            let reason = "expected a Gambit header, EFG or NFG, or a table of payoffs";
            return Err(fault(1, "", reason.into()));
        }
        if let Some((line, cells)) = rows.iter().find(|(_, cells)| cells.len() != width) {
            let reason = format!("this row has {} cells, and the first has {width}", cells.len());
            return Err(fault(*line, "", reason));
        }
        let body = || rows.iter().flat_map(|(_, cells)| &cells[skipped..]);
        // Where commas do not part the cells, 1,5 is two payoffs or one decimal.
        let is_doubtful = matches!(delimiter, ';' | '\t') && body().any(|cell| is_decimal(cell));
        let has_decimals = is_doubtful && !body().all(|cell| is_surely_pair(cell));
        if is_doubtful {
            let reading = if has_decimals { "one decimal" } else { "two payoffs" };
            warnings.push(format!("a cell such as 1,5 is read as {reading}"));
        }
        let (mut cells, mut count) = (Vec::new(), None);
        for (line, row) in &rows {
            room.budget.check()?;
            for cell in &row[skipped..] {
                let found = payoffs(cell, has_decimals).ok_or_else(|| {
                    let shown: String = cell.chars().take(30).collect();
                    fault(*line, cell, format!("expected one payoff or two, found {shown:?}"))
                })?;
                if *count.get_or_insert(found.len()) != found.len() {
                    let reason = "some cells have one payoff, and some have two";
                    return Err(fault(*line, cell, reason.into()));
                }
                let second = found.get(1).cloned().unwrap_or_else(|| negated(&found[0]));
                cells.push(format!("{} {second}", found[0]));
            }
        }
        let name = |(_, cells): &Row| if has_names { cells[0].clone() } else { String::new() };
        let columns = header.unwrap_or(vec![String::new(); width]).split_off(skipped);
        Ok(Self { labels: [rows.iter().map(name).collect(), columns], cells, warnings })
    }

    pub fn to_nfg(&self) -> String {
        let quoted =
            |label: &String| format!("\"{}\" ", label.replace('\\', r"\\").replace('"', "\\\""));
        let [rows, columns] =
            self.labels.each_ref().map(|own| own.iter().map(quoted).collect::<String>());
        let [height, width] = self.labels.each_ref().map(Vec::len);
        let mut text = format!(
            "NFG 1 R \"A table of {height} x {width}\" {{ \"Row\" \"Column\" }}\n\
             {{ {{ {rows}}} {{ {columns}}} }}\n"
        );
        for column in 0..width {
            (0..height).for_each(|row| text.extend([&self.cells[row * width + column], "\n"]));
        }
        text
    }
}

/// The numbers of rows and of columns on a line of their own, then each player's matrix.
fn two_matrices(text: &str) -> Option<Result<Table>> {
    let mut lines = text.lines().skip_while(|line| line.trim().is_empty() || line.starts_with('#'));
    let sizes = lines.next()?.split_whitespace().map(|size| size.parse::<u16>().ok());
    let [Some(height @ 1..), Some(width @ 1..)] = sizes.collect::<Vec<_>>()[..] else {
        return None;
    };
    let count = usize::from(height) * usize::from(width);
    let is_set_apart = lines.clone().next()?.trim().is_empty();
    let words: Vec<&str> =
        lines.filter(|line| !line.starts_with('#')).flat_map(str::split_whitespace).collect();
    let fault = |word: &str, reason| {
        let before = &text[..word.as_ptr().addr() - text.as_ptr().addr()];
        let column = before.rsplit('\n').next().unwrap_or_default().chars().count() + 1;
        Some(Err(Error::Parse { line: before.matches('\n').count() + 1, column, reason }))
    };
    if !is_set_apart && (words.len() != 2 * count || count == 1) {
        return None;
    } else if let Some(word) = words.iter().find(|word| numbers::parse(word).is_none()) {
        return fault(word, format!("expected a payoff {}", numbers::RANGE));
    } else if words.len() != 2 * count {
        let found = words.len();
        let reason = format!("expected two matrices of {height} x {width}, found {found} payoffs");
        return fault(words.last()?, reason);
    }
    Some(Ok(Table {
        labels: [height, width].map(|size| vec![String::new(); size.into()]),
        cells: (0..count).map(|cell| format!("{} {}", words[cell], words[count + cell])).collect(),
        warnings: Vec::new(),
    }))
}

/// The cells, without comments, Excel's `sep=` line, and the empty rows and columns around them.
fn split(text: &str, delimiter: char, room: Room) -> Result<Vec<Row>> {
    let text = text.replace(&format!("{delimiter} \""), &format!("{delimiter}\""));
    let mut reader = csv::ReaderBuilder::new();
    reader.delimiter(delimiter as u8).has_headers(false).flexible(true).trim(csv::Trim::All);
    let mut rows: Vec<Row> = Vec::new();
    for record in reader.from_reader(text.as_bytes()).records() {
        room.budget.check()?;
        let record = record.expect("the text is UTF-8, and rows may have any length");
        // A record's position is that of the blank lines before it.
        let (start, line) = record.position().map_or((0, 1), |at| (at.byte(), at.line()));
        let blank = text.as_bytes()[start as usize..].iter().take_while(|&&b| b == b'\n').count();
        let kept = record.iter().filter(|cell| delimiter != ' ' || !cell.is_empty());
        let mut cells: Vec<String> = kept.map(str::to_owned).collect();
        while cells.pop_if(|cell| cell.is_empty()).is_some() {}
        let is_remark = |first: &String| {
            first.starts_with("sep=") || (first.starts_with("# ") && rows.is_empty())
        };
        if cells.first().is_some_and(|first| !is_remark(first)) {
            rows.push((line as usize + blank, cells));
        }
    }
    let indent = |(_, cells): &Row| cells.iter().take_while(|cell| cell.is_empty()).count();
    let indent = rows.iter().map(indent).min().unwrap_or(0);
    rows.iter_mut().for_each(|(_, cells)| drop(cells.drain(..indent)));
    Ok(rows)
}

/// Removes titles above the table, and notes and totals below it.
fn drop_remarks(rows: &mut Vec<Row>, warnings: &mut Vec<String>) {
    // A line with a delimiter in it may be a row that was split in the wrong way.
    let is_remark = |(_, cells): &Row| match &cells[..] {
        [text] => !text.contains(['\t', ';', ',', '|']) && payoffs(text, false).is_none(),
        _ => false,
    };
    let is_total =
        |(_, cells): &Row| ["total", "totals", "sum"].contains(&&*cells[0].to_lowercase());
    if rows.iter().all(|(_, cells)| cells.len() == 1) {
        return;
    }
    let titles = rows.iter().take_while(|row| is_remark(row)).count();
    let mut dropped: Vec<Row> = rows.drain(..titles).collect();
    dropped.extend(std::iter::from_fn(|| rows.pop_if(|row| is_remark(row) || is_total(row))));
    let warning = |(line, _): &Row| format!("line {line} is left out, as a title, note or total");
    warnings.extend(dropped.iter().map(warning));
}

/// Removes the row of labels if there is one, and says whether each row begins with a name.
fn take_header(rows: &mut Vec<Row>, warnings: &mut Vec<String>) -> (Option<Vec<String>>, bool) {
    let is_label = |cell: &String| payoffs(cell, false).is_none();
    let Some(((_, first), rest)) = rows.split_first() else { return (None, false) };
    let down = || rest.iter().map(|(_, cells)| &cells[0]);
    let lacks_corner = !rest.is_empty()
        && !first[0].is_empty()
        && rest.iter().all(|(_, cells)| cells.len() == first.len() + 1 && is_label(&cells[0]));
    let (has_header, has_names) = if lacks_corner || first[0].is_empty() {
        if !first[1..].iter().chain(down()).any(is_label) {
            warnings.push(
                "the first cell is empty, so the first row and the first column are read as \
                 labels; if they are payoffs, fill it in"
                    .into(),
            );
        }
        (true, true)
    } else if !is_label(&first[0]) {
        (false, false)
    } else if rest.is_empty() || first.len() == 1 {
        (first.len() == 1, first.len() > 1)
    } else if first[1..].iter().chain(down()).any(is_label) {
        (first[1..].iter().any(is_label), down().all(is_label))
    } else {
        warnings.push("the first row and the first column are read as labels".into());
        (true, true)
    };
    let corner = lacks_corner.then(String::new);
    (has_header.then(|| corner.into_iter().chain(rows.remove(0).1).collect()), has_names)
}

/// The one or two payoffs in a cell such as `3`, `3,2`, `(3; 2)` or `0,5 1,5`.
fn payoffs(cell: &str, has_decimals: bool) -> Option<Vec<String>> {
    let inside = |open, close| cell.strip_prefix(open)?.strip_suffix(close);
    let bracketed = inside('(', ')').or(inside('[', ']'));
    let words = bracketed.unwrap_or(cell).split(|c: char| " \t\n;|".contains(c));
    let words: Vec<&str> = words.filter(|word| !["", ","].contains(word)).collect();
    let found: Vec<String> = match words[..] {
        [word] if has_decimals && bracketed.is_none() => vec![word.replace(',', ".")],
        [word] => word.split(',').map(str::to_owned).collect(),
        [first, second] => {
            vec![first.trim_end_matches(',').replace(',', "."), second.replace(',', ".")]
        }
        _ => return None,
    };
    // Accountants write a loss as (3), so one number in brackets is not guessed at.
    let fewest = 1 + usize::from(bracketed.is_some());
    let are_numbers = found.iter().all(|word| numbers::parse(word).is_some());
    (are_numbers && (fewest..=2).contains(&found.len()) && !cell.ends_with(',')).then_some(found)
}

fn is_decimal(cell: &str) -> bool {
    cell.contains(',') && numbers::parse(&cell.replace(',', ".")).is_some()
}

/// Nobody writes a second payoff with a leading zero, as in `1,05`.
fn is_surely_pair(cell: &str) -> bool {
    let is_padded = |word: &str| matches!(word.as_bytes(), [b'0', b'0'..=b'9', ..]);
    payoffs(cell, false).is_some_and(|found| found.len() == 2 && !is_padded(&found[1]))
}

fn negated(number: &str) -> String {
    match number.strip_prefix(['-', '\u{2212}']) {
        Some(positive) => positive.to_owned(),
        None => format!("-{}", number.trim_start_matches('+')),
    }
}
