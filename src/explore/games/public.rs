//! What the presenters of several public games need.

use crate::Turn;
use crate::explore::lines::name_actions;
use crate::game::public::{Rules, Step};
use crate::game::{Place, PublicGame};

/// A chart has a cell for each hand up to this many, and pools the hands beyond.
pub const MAX_CELLS: usize = 500;

/// The game's action for each public action after `path`, where one of the mover's `hands` can take it.
pub fn public_actions<G: PublicGame>(
    game: &G,
    path: &[usize],
    hands: usize,
) -> Vec<Option<G::Action>> {
    let mut cursor = Rules::cursor(game);
    path.iter().for_each(|&action| cursor.push(action as Step));
    let Turn::Player(mover) = cursor.turn() else { return Vec::new() };
    name_actions(&*cursor, hands, |hand| {
        let found = game.view_at(mover, &Place::Turn { path: path.to_vec(), hand });
        found.map(|(_, actions)| actions).unwrap_or_default()
    })
}

/// The public state after `path`.
pub fn state_after<G: PublicGame>(game: &G, path: &[usize]) -> G::Public {
    path.iter().fold(game.public_start(), |state, &action| game.public_next(&state, action))
}
