//! Reads values as people type them, with plainer messages than the standard library's.

use std::sync::Once;
use std::time::Duration;

use parlour::{Algorithm, Bytes};

use crate::output;

/// A smaller memory limit without a unit was probably meant in megabytes or gigabytes.
const PLAUSIBLE_BYTES: u64 = 1 << 24;
const WHOLE_NUMBER: &str = "expected a whole number, 0 or more";

pub fn whole_number(text: &str) -> Result<usize, String> {
    text.trim().parse().map_err(|_| WHOLE_NUMBER.into())
}

/// A whole number, also as `1e3` or `1_000`.
pub fn count(text: &str) -> Result<u64, String> {
    let text = text.trim().replace('_', "");
    let is_whole = |float: &f64| float.fract() == 0.0 && (0.0..u64::MAX as f64).contains(float);
    let from_float = || text.parse().ok().filter(is_whole).map(|float: f64| float as u64);
    text.parse().ok().or_else(from_float).ok_or_else(|| WHOLE_NUMBER.into())
}

#[derive(Clone, PartialEq)]
pub struct Counts(pub Vec<u64>);

/// Whole numbers, parted by commas or spaces.
pub fn counts(text: &str) -> Result<Counts, String> {
    let words = text.split([',', ' ']).filter(|word| !word.is_empty());
    let counts = words.map(count).collect::<Result<Vec<_>, _>>()?;
    if counts.is_empty() { Err(WHOLE_NUMBER.into()) } else { Ok(Counts(counts)) }
}

/// A whole number for each player.
#[derive(Clone)]
pub struct PerPlayer(pub Vec<usize>);

/// Reads `5,5`, `5v5`, `5 vs 5`, `5:5` or `5 5`.
pub fn per_player(text: &str) -> Result<PerPlayer, String> {
    let text = text.to_lowercase().replace("vs", ",").replace(['v', ':'], ",");
    let words = text
        .split(',')
        .flat_map(|part| part.split_whitespace().chain(part.trim().is_empty().then_some("")));
    words.map(whole_number).collect::<Result<_, _>>().map(PerPlayer)
}

/// A decimal, or a fraction such as `1/2`.
pub fn amount(text: &str) -> Result<f64, String> {
    let (above, below) = text.split_once('/').unwrap_or((text, "1"));
    match (above.trim().parse::<f64>(), below.trim().parse::<f64>()) {
        (Ok(above), Ok(below)) if below != 0.0 => Ok(above / below),
        _ => Err("expected a number such as 2, 0.5 or 1/2".into()),
    }
}

/// Seconds, or a time with units such as `2m` or `1h 30m`.
pub fn seconds(text: &str) -> Result<Duration, String> {
    let seconds = text.trim().parse().ok().and_then(|s| Duration::try_from_secs_f64(s).ok());
    // In capitals, M would be months.
    (seconds.or_else(|| humantime::parse_duration(&text.trim().to_lowercase()).ok()))
        .ok_or_else(|| "expected a number of seconds, 0 or more, or a time such as 2m".into())
}

pub fn memory(text: &str) -> parlour::Result<Bytes> {
    // A command line that needs mending is parsed more than once.
    static WARNING: Once = Once::new();
    let (size, text): (Bytes, _) = (text.parse()?, text.trim());
    if size.get() < PLAUSIBLE_BYTES && text.parse::<f64>().is_ok() {
        let warning = format!("warning: --memory {text} means bytes; write {text}M for megabytes");
        WARNING.call_once(|| output::note(&warning));
    }
    Ok(size)
}

/// An algorithm's name, in which `+` may be spelled out.
pub fn algorithm(text: &str) -> parlour::Result<Algorithm> {
    let lower = text.to_lowercase();
    match lower.strip_suffix("plus") {
        Some(stem) => format!("{}+", stem.trim_end_matches(['-', '_', ' '])).parse(),
        None if ["fp", "xfp"].contains(&lower.trim()) => Ok(Algorithm::FictitiousPlay),
        None => text.trim().replace(['_', ' '], "-").parse(),
    }
}
