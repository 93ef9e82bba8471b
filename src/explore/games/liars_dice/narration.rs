//! How a round is told to the person who plays it.

use std::cmp::Ordering;

use crate::explore::games::words::{listed, range, sentence};
use crate::games::liars_dice::{Action, Dice, LiarsDice, State, View};
use crate::{Game, Turn};

pub(super) fn scene(game: &LiarsDice, view: &View) -> String {
    let open = open_dice(&game.history(view));
    let open = if open.is_empty() { "".into() } else { format!(" Open: {}.", listed(open)) };
    format!("You hold {}.{open}", game.hand(view))
}

pub(super) fn options(actions: &[Action]) -> Option<String> {
    let bids: Vec<_> = actions.iter().filter(|one| matches!(one, Action::Bid(_))).collect();
    let laying = actions.iter().find(|action| matches!(action, Action::LayOpen(_)));
    sentence([
        range(&bids),
        listed(actions.iter().filter(|action| matches!(action, Action::Call | Action::Calza))),
        listed(laying.map(|action| format!("lay dice open and reroll, as in {action}"))),
    ])
}

/// Tells another player's action, and after a call everyone's dice. `players` has the player in
/// each seat of the round.
pub(super) fn tell(
    game: &LiarsDice,
    state: &State,
    action: &Action,
    person: usize,
    players: &[usize],
) -> String {
    let Turn::Player(seat) = game.turn(state) else { return String::new() };
    let mut text = String::new();
    if players[seat] != person {
        text = format!("Player {}: {action}\n", players[seat]);
    }
    let history = game.history(&game.view(state));
    if let (Action::Call | Action::Calza, Some(&Action::Bid(bid))) = (action, history.last()) {
        let mut all = open_dice(&history);
        for (seat, player) in players.iter().enumerate() {
            all.push(game.hidden_dice(state, seat));
            text += &format!("Player {player} had {}. ", game.hidden_dice(state, seat));
        }
        let count: u8 = all.iter().map(|dice| game.matching(dice, bid.face())).sum();
        let verdict = match (action, count.cmp(&bid.quantity())) {
            (Action::Calza, Ordering::Equal) => "exact",
            (Action::Calza, _) => "not exact",
            (_, Ordering::Less) => "false",
            _ => "true",
        };
        text += &format!("The count is {count}, so {bid} is {verdict}.");
    }
    text
}

fn open_dice(history: &[Action]) -> Vec<Dice> {
    let laid =
        |action: &Action| if let Action::LayOpen(dice) = action { Some(*dice) } else { None };
    history.iter().filter_map(laid).collect()
}
