//! A game to serve, with what the command's flags say about it.

use std::any::Any;
use std::fmt;
use std::time::Duration;

use super::table::Table;
use super::typed;
use crate::formats::saved::{SavedSearch, SavedSolution, StoredGame};
use crate::games::SoLongSucker;
use crate::{Game, Result};

type Attend<'a> = &'a dyn Fn(&dyn Table) -> Result<()>;
type Hosting = Box<dyn FnOnce(Option<SavedSolution>, Duration, Attend) -> Result<()> + Send>;

/// A game for a [`Server`](super::Server).
///
/// Its advice is that of the saved strategy, if it has one. Otherwise it is that of the
/// [table player](crate::play::TablePlayer), and a game which that cannot play is solved first.
pub struct Served {
    pub(super) host: Hosting,
    /// The game again, if it is searched and not solved.
    pub(super) searched: Option<SoLongSucker>,
    pub(super) solution: Option<SavedSolution>,
    pub(super) search: Option<SavedSearch>,
    pub(super) think: Duration,
}

impl Served {
    /// Any game. One with a [`Presenter`](crate::game::presentation::Presenter) is told in its words.
    pub fn new<G: Game + Any + Send>(game: G) -> Self {
        let any: &dyn Any = &game;
        Self {
            searched: match any.downcast_ref() {
                Some(StoredGame::SoLongSucker(game)) => Some(game.clone()),
                _ => any.downcast_ref().cloned(),
            },
            host: Box::new(move |file, think, attend| typed::host(&game, file, think, attend)),
            solution: None,
            search: None,
            think: Duration::ZERO,
        }
    }

    /// Plays and advises by a saved strategy of the game, which is evaluated first.
    #[must_use]
    pub fn solution(self, file: SavedSolution) -> Self {
        Self { solution: Some(file), searched: None, ..self }
    }

    /// Goes on from a saved search of So Long Sucker.
    #[must_use]
    pub fn search(self, file: SavedSearch) -> Self {
        Self { search: Some(file), ..self }
    }

    /// Gives the table player, or the search, this long for each move.
    #[must_use]
    pub fn think(self, time: Duration) -> Self {
        Self { think: time, ..self }
    }
}

impl fmt::Debug for Served {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Served").field("think", &self.think).finish_non_exhaustive()
    }
}
