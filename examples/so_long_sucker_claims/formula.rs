//! De Carufel and Jerade's formula for two players with two colours (arXiv 2403.17302), compared
//! with the search.

use parlour::game::PlayerSet;
use parlour::games::so_long_sucker::{Deals, Position, SoLongSucker};
use parlour::{Game, Result, Search};

const RED: usize = 0;
const BLUE: usize = 1;

/// Whether the formula says that Blue, who is to move, wins.
fn blue_wins(position: &Position) -> bool {
    let piles = position.piles();
    let in_long_piles = |colour: usize| {
        let topped = piles.iter().filter(move |pile| pile.len() > 1 && pile.ends_with(&[colour]));
        topped.map(move |pile| pile.iter().filter(|&&chip| chip == colour).count())
    };
    let (blue_held, red_held) = (position.hand(BLUE)[BLUE], position.hand(RED)[RED]);
    let blue = blue_held + in_long_piles(BLUE).sum::<usize>();
    let red = red_held + in_long_piles(RED).sum::<usize>() - in_long_piles(RED).max().unwrap_or(0);
    blue_held > 0 && (red_held == 0 || blue > red)
}

/// Every set of piles of up to `chips` chips, as text and with its number of chips.
fn tables(chips: usize) -> Vec<(Vec<String>, usize)> {
    let mut tables = vec![(Vec::new(), 0)];
    for (len, colours) in (1..=chips).flat_map(|len| [(len, "rb"), (len, "br")]) {
        let pile: String = colours.chars().cycle().take(len).collect();
        let mut index = 0;
        while let Some((piles, used)) = tables.get(index) {
            if used + len <= chips {
                tables.push(([piles, std::slice::from_ref(&pile)].concat(), used + len));
            }
            index += 1;
        }
    }
    tables
}

/// Every pair of hands of up to `chips` chips together.
fn hands(chips: usize) -> Vec<String> {
    let mut hands = vec![(String::new(), chips)];
    for part in ["R:r", "b", ",B:r", "b"] {
        let extend = |(text, left): (String, usize)| {
            (0..=left).map(move |count| (format!("{text}{part}{count}"), left - count))
        };
        hands = hands.into_iter().flat_map(extend).collect();
    }
    hands.into_iter().map(|(text, _)| text).collect()
}

/// The number of positions of up to `chips` chips with Blue to move, and those on which the
/// formula and the search differ.
pub fn compare(chips: usize, deals: Deals) -> Result<(usize, Vec<Position>)> {
    let rules = SoLongSucker::opening(2, 1)?.deals(deals);
    let search = Search::new(&rules);
    let (mut compared, mut mismatches) = (0, Vec::new());
    for (piles, used) in tables(chips) {
        let piles = if piles.is_empty() { "-".into() } else { piles.join(",") };
        for hands in hands(chips - used) {
            let position: Position = format!("{hands} {piles} B").parse()?;
            let state = SoLongSucker::new(position).deals(deals).start();
            compared += 1;
            if search.forces_win(&state, PlayerSet::only(BLUE))? != Some(blue_wins(&position)) {
                mismatches.push(position);
            }
        }
    }
    Ok((compared, mismatches))
}
