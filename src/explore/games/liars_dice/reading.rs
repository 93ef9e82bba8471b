//! Hands and bids as people type them.

use crate::explore::games::words::read_numbers;
use crate::games::liars_dice::{Action, LiarsDice, View};
use crate::{Error, Result};

/// The player to act after a typed history, with the view and the actions of a typed hand.
pub(super) fn read_situation(
    game: &LiarsDice,
    hand: &str,
    history: &str,
) -> Result<(usize, View, Vec<Action>)> {
    let faces = read_numbers(hand, *game.faces().end()).ok_or_else(|| {
        Error::option("hand", format!("{hand:?} is not a list of faces, such as 3,5"))
    })?;
    game.situation(&game.dice_showing(&faces)?, &read_history(game, history)?)
}

/// The label of the one action that `text` names.
pub(super) fn read_action(game: &LiarsDice, text: &str) -> Option<String> {
    match read_history(game, text).ok()?.as_slice() {
        [action] => Some(action.to_string()),
        _ => None,
    }
}

fn read_history(game: &LiarsDice, text: &str) -> Result<Vec<Action>> {
    let mut tidy = text.to_lowercase().replace('×', "x").replace("open", " open ");
    tidy = tidy.split_whitespace().collect::<Vec<_>>().join(" ");
    tidy = tidy.replace(" x", "x").replace("x ", "x");
    let mut words = tidy.split([' ', ',', ';']).filter(|word| !word.is_empty()).peekable();
    let mut history = Vec::new();
    while let Some(word) = words.next() {
        let fault =
            |what: String| Error::option("bids", format!("action {}, {what}", history.len() + 1));
        history.push(match word {
            "call" | "c" | "liar" | "dudo" => Action::Call,
            "calza" | "exact" => Action::Calza,
            "open" => {
                let numbers = |word: &&str| read_numbers(word, *game.faces().end());
                let listed = std::iter::from_fn(|| words.next_if(|word| numbers(word).is_some()));
                let faces: Vec<u8> = listed.flat_map(|word| numbers(&word)).flatten().collect();
                let dice = game.dice_showing(&faces);
                Action::LayOpen(dice.map_err(|_| fault(format!("open {faces:?}, is no roll")))?)
            }
            _ => Action::Bid(word.parse().map_err(|_| {
                fault(format!("{word:?}, is not a bid such as 3x6, or a reroll such as open 5 5"))
            })?),
        });
    }
    Ok(history)
}
