//! Cards and bets as people type them.

use crate::explore::games::public::{public_actions, state_after};
use crate::game::{Place, PublicGame};
use crate::games::leduc::{Action, Leduc, View};
use crate::{Error, Game, Result, Turn};

pub(super) fn read_action(text: &str) -> Option<Action> {
    match text.trim().to_lowercase().as_str() {
        "fold" | "f" => Some(Action::Fold),
        "call" | "check" | "c" => Some(Action::Call),
        "raise" | "bet" | "r" => Some(Action::Raise),
        _ => None,
    }
}

/// The cards that `text` may mean: one for `Qh`, and both queens for `Q`.
fn read_cards(game: &Leduc, text: &str) -> Vec<usize> {
    let text = text.trim().to_lowercase();
    let is_meant = |&card: &usize| {
        let name = game.action_label(&Action::Deal(card as u8)).to_lowercase();
        name == text || name[..name.len() - 1] == text
    };
    (0..game.hands(0).count()).filter(is_meant).collect()
}

/// The player to act after a typed history, with the view and the actions of a typed card.
pub(super) fn read_situation(
    game: &Leduc,
    hand: &str,
    history: &str,
) -> Result<(usize, View, Vec<Action>)> {
    let mut held = read_cards(game, hand);
    if held.is_empty() {
        return Err(Error::option("hand", format!("{hand:?} is not a card such as K or Qh")));
    }
    let mut path = Vec::new();
    let words = history.split(|sign: char| sign.is_whitespace() || ",;/".contains(sign));
    for word in words.filter(|word| !word.is_empty()) {
        let fault = |why: &str| {
            Error::option("bids", format!("action {}, {word:?}, {why}", path.len() + 1))
        };
        let step = match game.public_turn(&state_after(game, &path)) {
            Turn::Over => return Err(fault("comes after the end of the game")),
            Turn::Chance => {
                let cards = read_cards(game, word);
                let Some(&board) = cards.iter().rfind(|&&card| held != [card]) else {
                    return Err(fault(match cards.is_empty() {
                        true => "is not the board card, such as K or Qh",
                        false => "is the card in the hand",
                    }));
                };
                held.retain(|&card| card != board);
                board
            }
            Turn::Player(mover) => {
                let action =
                    read_action(word).ok_or_else(|| fault("is not fold, call or raise"))?;
                let legal = public_actions(game, &path, game.hands(mover).count());
                let step = legal.iter().position(|&legal| legal == Some(action));
                step.ok_or_else(|| fault(&format!("is not open to player {mover}")))?
            }
        };
        path.push(step);
    }
    let player = match game.public_turn(&state_after(game, &path)) {
        Turn::Player(player) => player,
        Turn::Chance => return Err(Error::option("bids", "the board card comes next; add it")),
        Turn::Over => return Err(Error::option("bids", "the game is over after these actions")),
    };
    let found = game.view_at(player, &Place::Turn { path, hand: held[0] });
    let (view, actions) =
        found.ok_or_else(|| Error::option("hand", "that card is on the board"))?;
    Ok((player, view, actions))
}
