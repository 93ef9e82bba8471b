//! The table player and the arena. How well the player does at full size is in `examples/table_results.rs`.

mod arena;
#[cfg(feature = "cli")]
mod command;
mod player;
#[cfg(feature = "cli")]
#[path = "../explore/running.rs"]
mod running;

use std::time::Duration;

use parlour::Game;
use parlour::games::LiarsDice;
use parlour::games::liars_dice::Builder;
use parlour::play::{Arena, Entrant, Standing};

fn dice(dice: &[usize]) -> Builder {
    LiarsDice::builder().dice(dice.iter().copied())
}

fn seated<'a, G: Game + 'static>(game: &'a G, entries: &str) -> Arena<'a, G> {
    let entrants = entries.split(',').map(|it| Entrant::named(game, it, Duration::ZERO).unwrap());
    entrants.fold(Arena::new(game), Arena::with)
}

/// The lower and the upper end of an entrant's interval.
fn ends(standing: &Standing) -> [f64; 2] {
    standing.interval.unwrap()
}
