//! Judges eight claims about Liar's Dice, one line a claim.
//!
//! Games that are too large for a run of three minutes are played smaller, and each line says how.
//! `--full` plays them as the claims have them. `--full SECONDS` gives a solve that long, or up to
//! four times that for the hardest, instead of two minutes.

mod claims;

use std::time::Duration;

use claims::{Fallible, Sizes};

const QUICK: Sizes = Sizes {
    duel_dice: 5,
    trio_dice: 3,
    reroll_dice: 3,
    faces: 6,
    mugs: 11,
    digits: 4,
    bot_dice: 2,
    target: 1e-3,
    time: Duration::from_secs(8),
};
const FULL: Sizes =
    Sizes { trio_dice: 5, reroll_dice: 5, digits: 7, time: Duration::from_secs(120), ..QUICK };

fn main() -> Fallible<()> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let sizes = match arguments.as_slice() {
        [] => QUICK,
        [flag] if flag == "--full" => FULL,
        [flag, seconds] if flag == "--full" => {
            Sizes { time: Duration::from_secs(seconds.parse::<u32>()?.into()), ..FULL }
        }
        _ => return Err("the only argument is --full [SECONDS]".into()),
    };
    for (index, claim) in claims::ALL.into_iter().enumerate() {
        println!("L{} {}", index + 1, claim(&sizes)?);
    }
    Ok(())
}
