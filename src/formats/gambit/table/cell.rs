//! Payoffs as people and spreadsheets spell them.

use super::options::Decimal;
use crate::formats::gambit::numbers;

const MINUS_SIGNS: [char; 4] = ['-', '\u{2212}', '\u{2013}', '\u{2014}'];
/// What groups thousands under either decimal mark.
const GROUP_MARKS: [char; 6] = [' ', '\u{a0}', '\u{202f}', '\u{2009}', '\'', '\u{2019}'];
/// What parts two payoffs. One that comes earlier here binds less tightly.
const PAIR_MARKS: [&str; 7] = [";", "|", "\n", "\t", ", ", " ", ","];
/// What programs write for a number that they lack. It is no label.
const MISSING: [&str; 10] = ["nan", "na", "n/a", "#n/a", "null", "inf", "-inf", "-", "?", "..."];
/// No spelling of two payoffs is longer, and trying each way to part one takes time.
const MAX_PAIR_BYTES: usize = 2010;

pub(super) struct Payoff {
    /// As `numbers::parse` reads it.
    pub number: String,
    /// A currency or percent sign.
    pub unit: Option<char>,
    /// Whether it is a loss as accountants write one, in brackets.
    pub is_bracketed: bool,
}

impl Payoff {
    pub fn is_zero(&self) -> bool {
        value(&self.number) == 0.0
    }
}

pub(super) fn value(number: &str) -> f64 {
    numbers::parse(number).map_or(f64::NAN, |number| number.to_f64())
}

pub(super) fn negated(number: &str) -> String {
    number.strip_prefix('-').map_or_else(|| format!("-{number}"), str::to_owned)
}

fn is_unit(sign: char) -> bool {
    matches!(sign, '%' | '$' | '\u{a2}'..='\u{a5}' | '\u{20a0}'..='\u{20c0}')
}

fn take_unit<'a>(text: &'a str, unit: &mut Option<char>) -> &'a str {
    let inner = text.strip_prefix(is_unit).or(text.strip_suffix(is_unit));
    let Some(inner) = inner.filter(|_| unit.is_none()) else { return text };
    *unit = text.chars().find(|&sign| is_unit(sign));
    inner.trim()
}

/// The payoff in a cell such as `-0.5`, `1/3`, `58%`, `-$1,200` or `(3)`.
pub(super) fn one(cell: &str, decimal: Decimal) -> Option<Payoff> {
    let mut unit = None;
    let text = take_unit(cell.trim(), &mut unit);
    let loss = text.strip_prefix('(').and_then(|rest| rest.strip_suffix(')'));
    let negative = loss.or(text.strip_prefix(MINUS_SIGNS));
    let unsigned = take_unit(negative.or(text.strip_prefix('+')).unwrap_or(text), &mut unit);
    let mut number = match unsigned.split_once('/') {
        Some((above, below)) => format!("{}/{}", plain(above, decimal)?, plain(below, decimal)?),
        None => plain(unsigned, decimal)?,
    };
    let parsed = numbers::parse(&number)?;
    if unit == Some('%') {
        let share = parsed.to_rational()? / num_bigint::BigInt::from(100);
        number = numbers::spell(&share);
    }
    if negative.is_some() {
        number.insert(0, '-');
    }
    Some(Payoff { number, unit, is_bracketed: loss.is_some() })
}

/// A number without a sign, with a decimal point and without groups.
fn plain(text: &str, decimal: Decimal) -> Option<String> {
    let (mark, other) = if decimal == Decimal::Point { ('.', ',') } else { (',', '.') };
    let is_group_mark = |sign: char| sign == other || GROUP_MARKS.contains(&sign);
    let (whole, rest) = text.split_at(text.find([mark, 'e', 'E']).unwrap_or(text.len()));
    let group_mark = whole.chars().find(|&sign| is_group_mark(sign));
    let mut groups = whole.split(|sign| Some(sign) == group_mark);
    let mut digits = groups.next()?.to_owned();
    // A leading zero shows that a number has been cut at a mark, as in 3,000 or 1,05.
    let is_grouped = group_mark.is_some();
    if (digits.starts_with('0') && (digits.len() > 1 || is_grouped))
        || (is_grouped && !(1..=3).contains(&digits.len()))
    {
        return None;
    }
    for group in groups {
        digits += (group.len() == 3).then_some(group)?;
    }
    let has_bare_comma = rest.ends_with(',') || (rest.starts_with(',') && digits.is_empty());
    let is_valid = digits.bytes().all(|byte| byte.is_ascii_digit())
        && !rest.contains(other)
        && !has_bare_comma;
    is_valid.then(|| digits + &rest.replace(mark, "."))
}

/// The payoffs in a cell such as `3,2`, `(3; 2)` or `0,5 1,5`, if it parts in just one way.
pub(super) fn two(cell: &str, decimal: Decimal) -> Option<[Payoff; 2]> {
    let inside = |open, close| cell.strip_prefix(open)?.strip_suffix(close);
    let text = inside('(', ')').or(inside('[', ']')).unwrap_or(cell).trim();
    // Nobody writes minus zero, so -0,5 is one number.
    let is_whole = |first: &Payoff, mark: &str| {
        mark != "," || (decimal == Decimal::Point && first.number != "-0")
    };
    let parted = |mark: &str| {
        let halves = text.match_indices(mark).filter_map(|(at, _)| {
            let first = one(&text[..at], decimal).filter(|first| is_whole(first, mark))?;
            Some([first, one(&text[at + mark.len()..], decimal)?])
        });
        let mut found: Vec<[Payoff; 2]> = halves.collect();
        found.dedup_by(|a, b| a[0].number == b[0].number && a[0].unit == b[0].unit);
        Some(found).filter(|found| !found.is_empty())
    };
    let marks = PAIR_MARKS.into_iter().filter(|_| text.len() <= MAX_PAIR_BYTES);
    <[_; 1]>::try_from(marks.filter_map(parted).next()?).ok().map(|[pair]| pair)
}

/// Whether a cell can only be a label.
pub(super) fn is_text(cell: &str) -> bool {
    let is_payoff = |decimal| one(cell, decimal).is_some() || two(cell, decimal).is_some();
    // Numbers that were cut at the wrong delimiter are no label.
    let is_numeral = cell.contains(|sign: char| sign.is_ascii_digit())
        && !cell.contains(char::is_alphabetic)
        && (cell.contains([',', ';', '|', '\t', '"'])
            || cell.chars().all(|sign| sign.is_ascii_digit() || ". ".contains(sign)));
    !cell.is_empty()
        && !is_numeral
        && !MISSING.iter().any(|word| word.eq_ignore_ascii_case(cell))
        && ![Decimal::Point, Decimal::Comma].into_iter().any(is_payoff)
}
