//! Judges eight claims about Liar's Dice, one line a claim.
//!
//! The games have the size that the claims speak of. A solve gets 15 seconds, or up to four times
//! that for the hardest; `--full [SECONDS]` makes that 120 or SECONDS. `--quick` plays smaller
//! games.

mod claims;

use std::time::Duration;

use claims::{Fallible, Sizes};

const QUICK: Sizes = Sizes {
    duel_dice: 5,
    trio_dice: 3,
    reroll_dice: 3,
    tavern_dice: 1,
    faces: 6,
    mugs: 11,
    matches: 1000,
    digits: 4,
    bot_dice: 1,
    target: 1e-3,
    time: Duration::from_secs(8),
};
const FULL: Sizes = Sizes {
    trio_dice: 5,
    reroll_dice: 5,
    tavern_dice: 5,
    digits: 7,
    time: Duration::from_secs(15),
    ..QUICK
};

fn main() -> Fallible<()> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let sizes = match arguments.as_slice() {
        [] => FULL,
        [flag] if flag == "--quick" => QUICK,
        [flag] if flag == "--full" => Sizes { time: Duration::from_secs(120), ..FULL },
        [flag, seconds] if flag == "--full" => {
            Sizes { time: Duration::from_secs(seconds.parse::<u32>()?.into()), ..FULL }
        }
        _ => return Err("the only arguments are --quick and --full [SECONDS]".into()),
    };
    for (index, claim) in claims::ALL.into_iter().enumerate() {
        println!("L{} {}", index + 1, claim(&sizes)?);
    }
    Ok(())
}
