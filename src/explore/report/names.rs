//! What a page calls the players and their actions.

use crate::Game;

pub fn player_names<G: Game>(game: &G) -> Vec<String> {
    let name = |player: usize| match game.presenter() {
        Some(presenter) => presenter.player_name(player),
        None => format!("Player {player}"),
    };
    (0..game.players()).map(name).collect()
}

/// The names of all the legal actions at a turn.
#[cfg(feature = "serve")]
pub fn action_names<G: Game>(game: &G, actions: &[G::Action]) -> Vec<String> {
    let names = game.presenter().and_then(|presenter| presenter.action_names(actions));
    names.unwrap_or_else(|| actions.iter().map(|action| game.action_label(action)).collect())
}
