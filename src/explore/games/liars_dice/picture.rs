//! The dice on the table, for the live page.

use serde_json::{Value, json};

use crate::Turn;
use crate::games::liars_dice::{Action, LiarsDice, State};

/// `players` has the player in each seat of the round.
pub(super) fn picture(
    game: &LiarsDice,
    state: &State,
    taken: &[(Turn, Action)],
    viewer: Option<usize>,
    players: &[usize],
) -> Value {
    let cup = |(seat, &player): (usize, &usize)| {
        let (dice, is_seen) = (game.hidden_dice(state, seat), viewer.is_none_or(|it| it == player));
        let own = taken.iter().filter(|(turn, _)| *turn == Turn::Player(player));
        let open = own.clone().flat_map(|(_, action)| match action {
            Action::LayOpen(dice) => dice.faces().collect(),
            _ => Vec::new(),
        });
        json!({
            "player": player,
            "dice": dice.faces().map(|face| is_seen.then_some(face)).collect::<Vec<_>>(),
            "open": open.collect::<Vec<_>>(),
            "said": own.map(|(_, action)| action.to_string()).next_back(),
        })
    };
    let standing = taken.iter().rev().find_map(|(_, action)| match action {
        Action::Bid(bid) => Some(*bid),
        _ => None,
    });
    let counts_for = |face: u8, wanted: u8| {
        game.dice_showing(&[face]).is_ok_and(|die| game.matching(&die, wanted) > 0)
    };
    let counting = |wanted| game.faces().filter(move |&face| counts_for(face, wanted));
    json!({
        "kind": "dice",
        "faces": game.faces().collect::<Vec<_>>(),
        "wild": game.faces().find(|&face| game.faces().all(|wanted| counts_for(face, wanted))),
        "cups": players.iter().enumerate().map(cup).collect::<Vec<_>>(),
        "bid": standing.map(|bid| bid.to_string()),
        "counting": standing.iter().flat_map(|bid| counting(bid.face())).collect::<Vec<_>>(),
    })
}
