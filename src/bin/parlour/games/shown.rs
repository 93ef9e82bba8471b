//! What the command needs of a game beyond the library's presenter.

use std::time::Duration;

use parlour::formats::Destination;
use parlour::formats::saved::{SavedSearch, StoredGame};
use parlour::{Budget, Bytes, Game, Profile, Summary};
use serde_json::Value;

use crate::args::{Outputs, SolverFlags};
use crate::computer::Computer;
use crate::failure::Failure;
use crate::output::Output;

/// The flags of one game's subcommand.
pub trait GameFlags {
    /// The game that they name. A file is read within `budget`.
    fn choose(self, budget: &Budget) -> Result<Chosen, Failure>;
}

/// A game from the command line or from a saved file.
pub struct Chosen {
    pub game: StoredGame,
    /// For a game that is searched, unless the flags ask for CFR.
    pub search: Option<Box<dyn Searched>>,
}

impl From<StoredGame> for Chosen {
    fn from(game: StoredGame) -> Self {
        Self { game, search: None }
    }
}

/// The files of one search.
pub struct SearchFiles {
    /// The search to go on from.
    pub earlier: Option<SavedSearch>,
    pub save: Option<Destination>,
    /// For a page that steps along the main line.
    pub page: Option<Destination>,
    /// For any further file.
    pub outputs: Outputs,
}

/// A game of perfect information, with the questions that its flags ask of the search.
pub trait Searched {
    /// Searches, and prints the answers.
    fn solve(&self, flags: &SolverFlags, files: SearchFiles, output: Output)
    -> Result<(), Failure>;

    /// An error if there are any questions. It is for the commands that do not search.
    fn refuse_questions(&self, writes_page: bool) -> Result<(), Failure>;
}

/// What `solve` has found.
pub struct Found {
    pub game: &'static StoredGame,
    pub profile: Profile<StoredGame>,
    pub summary: Summary,
    /// For the evaluations that a table needs.
    pub budget: Budget,
}

/// The values and the NashConv of uniform play, unless the game is too large.
pub type Uniform = Result<Option<(Vec<f64>, f64)>, Failure>;

/// A game's own additions to the commands. All are optional.
pub trait Shown: Sync {
    /// The key of `solve --json` that holds the [`details`](Self::details).
    fn details_key(&self) -> Option<&'static str> {
        None
    }

    /// What people want to know about the strategy, beyond its value.
    fn highlights(&self, _found: &Found) -> Result<String, Failure> {
        Ok(String::new())
    }

    /// The same for scripts. `None` leaves the key out.
    fn details(&self, _found: &Found) -> Result<Option<Value>, Failure> {
        Ok(None)
    }

    /// The memory that the rules themselves take, where that can be much.
    fn held(&self) -> Bytes {
        Bytes::new(0)
    }

    /// The figures of uniform play, in a game of perfect information.
    fn uniform_by_search(&self, _memory: Bytes) -> Option<Uniform> {
        None
    }

    /// An opponent that needs no strategy, because it searches each move, for `time` if given.
    fn searcher(&self, _time: Option<Duration>) -> Option<Box<dyn Computer<StoredGame> + '_>> {
        None
    }
}

/// One line that names the game and its options.
pub fn title<G: Game>(game: &G) -> String {
    game.presenter().map(|presenter| presenter.title()).unwrap_or_default()
}
