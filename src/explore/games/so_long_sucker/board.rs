//! The chips on the table, as both pages draw them.

use serde_json::{Value, json};

use crate::games::so_long_sucker::{SoLongSucker, State};
use crate::{Game, Turn};

pub(super) fn board(game: &SoLongSucker, state: &State) -> Value {
    let position = state.position();
    json!({
        "hands": (0..game.players()).map(|player| position.hand(player)).collect::<Vec<_>>(),
        "piles": position.piles(),
        "living": position.living().iter().collect::<Vec<_>>(),
        "actor": if let Turn::Player(actor) = game.turn(state) { Some(actor) } else { None },
    })
}
