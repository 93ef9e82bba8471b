//! The cards on the table in a game of poker, for the live page.

use serde_json::{Value, json};

/// `hands` has the cards that each player has been dealt.
pub fn picture(hands: &[Vec<String>], board: &[String], pot: u32, viewer: Option<usize>) -> Value {
    let seen = |(player, cards): (usize, &Vec<String>)| -> Value {
        let is_seen = viewer.is_none_or(|viewer| viewer == player);
        cards.iter().map(|card| json!(is_seen.then_some(card))).collect()
    };
    let hands: Value = hands.iter().enumerate().map(seen).collect();
    json!({ "kind": "cards", "hands": hands, "board": board, "pot": pot })
}
