//! Picks and actions as people type them.

use crate::explore::games::public::{public_actions, state_after};
use crate::explore::games::words::read_numbers;
use crate::game::{Place, PublicGame};
use crate::games::seven_fields::{Action, Cards, SevenFields, View};
use crate::{Error, Result, Turn};

/// All that `player` can pick, by the number of the hand.
pub(super) fn hands(game: &SevenFields, player: usize) -> Vec<Cards> {
    let picks = game.view_at(player, &Place::Choice).into_iter().flat_map(|(_, picks)| picks);
    picks
        .filter_map(|pick| if let Action::Pick(cards) = pick { Some(cards) } else { None })
        .collect()
}

/// The label of the action that `text` names. A bare list of fields is a pick.
pub(super) fn read_action(game: &SevenFields, text: &str) -> Option<String> {
    let text = text.trim().to_lowercase();
    let (verb, rest) = text.split_at(text.find(|c: char| c.is_ascii_digit()).unwrap_or(text.len()));
    let action = match (verb.split_whitespace().collect::<String>().as_str(), rest) {
        ("pick" | "", _) => {
            let fields: Vec<String> = read_cards(game, rest)?.iter().map(u8::to_string).collect();
            return Some(format!("pick {}", fields.join(",")));
        }
        ("bid" | "raise", _) => Action::Raise(rest.parse().ok()?),
        ("show" | "reveal", _) => Action::Reveal(rest.parse().ok()?),
        ("stay", "") => Action::Stay,
        ("stepdown" | "down", "") => Action::StepDown,
        ("stepup" | "up", "") => Action::StepUp,
        _ => return None,
    };
    Some(action.to_string())
}

fn read_cards(game: &SevenFields, text: &str) -> Option<Vec<u8>> {
    let mut fields = read_numbers(text, game.fields() as u8)?;
    fields.sort_unstable();
    Some(fields)
}

/// The player to act after a typed history, with the view and the actions of a typed hand.
pub(super) fn read_situation(
    game: &SevenFields,
    hand: &str,
    history: &str,
) -> Result<(usize, View, Vec<Action>)> {
    let mut path = Vec::new();
    for text in history.split([',', ';', '\n']).map(str::trim).filter(|text| !text.is_empty()) {
        let fault = |why: &str| {
            Error::option("bids", format!("action {}, {text:?}, {why}", path.len() + 1))
        };
        let Turn::Player(mover) = game.public_turn(&state_after(game, &path)) else {
            return Err(fault("comes after the end of the game"));
        };
        let label = read_action(game, text).filter(|label| !label.starts_with("pick"));
        let label = label.ok_or_else(|| fault("is not an action such as bid 1 or show 5"))?;
        let actions = public_actions(game, &path, game.hands(mover).count());
        let step = actions.iter().position(|legal| legal.is_some_and(|a| a.to_string() == label));
        path.push(step.ok_or_else(|| fault(&format!("is not open to player {mover}")))?);
    }
    let Turn::Player(player) = game.public_turn(&state_after(game, &path)) else {
        return Err(Error::option("bids", "the game is over after these actions"));
    };
    let (fields, all) = (read_cards(game, hand).unwrap_or_default(), hands(game, player));
    let fault = |why: String| Error::option("hand", format!("it is player {player}'s turn, {why}"));
    let number = all.iter().position(|cards| cards.fields() == fields).ok_or_else(|| {
        let (cards, last) = (all[0].fields().len(), game.fields());
        fault(format!("who picks {cards} of the fields 1 to {last}, not {hand:?}"))
    })?;
    let found = game.view_at(player, &Place::Turn { path, hand: number });
    let (view, actions) =
        found.ok_or_else(|| fault(format!("who has shown a card not in {hand}")))?;
    Ok((player, view, actions))
}
