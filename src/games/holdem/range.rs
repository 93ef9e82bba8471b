//! Ranges in the usual notation, such as `66+,A8s+,KQo:0.5`.

use super::cards::{Card, Hole, rank_of};
use crate::{Error, Result};

/// Weights are whole millionths, so that the chances of a deal are exact.
const UNIT: f64 = 1e6;

/// Hands of two ranks, the higher first: suited, offsuit, or both.
#[derive(Clone, Copy)]
struct Class([u8; 2], Option<bool>);

/// The weight of each of [`Hole::all`]. Where terms overlap, the first counts.
pub(super) fn weights(option: &'static str, text: &str) -> Result<Vec<i64>> {
    let (holes, mut weights): (Vec<Hole>, _) = (Hole::all().collect(), vec![None; 1326]);
    let joined = [":", "-"].iter().fold(text.to_owned(), |text, sign| {
        text.split(sign).map(str::trim).collect::<Vec<_>>().join(sign)
    });
    for term in
        joined.split(|c: char| c == ',' || c.is_whitespace()).filter(|term| !term.is_empty())
    {
        let (hands, weight) = term.split_once(':').unwrap_or((term, "1"));
        let weight = weight.parse().ok().filter(|weight: &f64| (0.0..=1.0).contains(weight));
        let weight = weight.ok_or_else(|| {
            Error::option(option, format!("the weight in {term:?} is not from 0 to 1"))
        })?;
        let holds = members(hands).ok_or_else(|| {
            Error::option(
                option,
                format!("{hands:?} is not a term such as 66+, A8s+, KQo, T9s-65s or AhKh"),
            )
        })?;
        for (own, _) in weights.iter_mut().zip(&holes).filter(|(_, hole)| holds(**hole)) {
            own.get_or_insert((weight * UNIT).round() as i64);
        }
    }
    Ok(weights.into_iter().map(Option::unwrap_or_default).collect())
}

fn members(term: &str) -> Option<Box<dyn Fn(Hole) -> bool>> {
    if let Ok(&[first, second]) = Card::list("", term).as_deref()
        && !term.contains(['+', '-'])
    {
        return Some(Box::new(move |hole| hole == Hole::new(first, second)));
    }
    let (Class(low, suited), high) = match (term.split_once('-'), term.strip_suffix('+')) {
        (Some((from, to)), _) => {
            let (Class(from, suited), Class(to, also)) = (class(from)?, class(to)?);
            (Class(from.min(to), suited), (suited == also).then_some(from.max(to))?)
        }
        (_, Some(from)) => match class(from)? {
            own @ Class([first, second], _) if first == second => (own, [12; 2]),
            own @ Class([first, _], _) => (own, [first, first - 1]),
        },
        _ => (class(term)?, class(term)?.0),
    };
    // Either the higher card stays, or both rise together.
    let step = u8::from(high[0] != low[0]);
    (step == 0 || high[0] - high[1] == low[0] - low[1]).then_some(())?;
    Some(Box::new(move |Hole([first, second])| {
        (low[1]..=high[1]).contains(&second.rank())
            && first.rank() == low[0] + step * (second.rank() - low[1])
            && suited.is_none_or(|suited| suited == (first.suit() == second.suit()))
    }))
}

fn class(text: &str) -> Option<Class> {
    let signs: Vec<char> = text.to_ascii_lowercase().replace("10", "t").chars().collect();
    let [first, second] = [rank_of(*signs.first()?)?, rank_of(*signs.get(1)?)?];
    let suited = match signs[2..] {
        [] => None,
        [sign @ ('s' | 'o')] if first != second => Some(sign == 's'),
        _ => return None,
    };
    Some(Class([first.max(second), first.min(second)], suited))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn terms_hold_the_hands_that_players_mean() {
        let count = |text| weights("", text).unwrap().iter().sum::<i64>() as f64 / UNIT;
        let terms = [
            "66+",
            "A8s+",
            "KQo:0.5",
            "ak",
            "T9s-65s",
            "A5s-A2s",
            "99 - 66",
            "AhKh",
            "AA:0.5, QQ+",
        ];
        assert_eq!(terms.map(count), [54.0, 24.0, 6.0, 16.0, 20.0, 16.0, 24.0, 1.0, 15.0]);
        for text in ["A", "AAs", "AK:2", "AKs-76o", "AKs-72s", "AhAh", "XY", "AhKh+"] {
            assert!(weights("", text).is_err(), "{text}");
        }
    }
}
