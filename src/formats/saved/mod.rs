//! Saved solutions: the game, the strategy, and what a solver needs to go on.
//!
//! A file has three sections. The header and the strategy open in every later release, whatever
//! becomes of the third, the solver's state. `docs/files.md` describes the layout.

mod autosave;
mod container;
mod dispatch;
mod dispatch_public;
mod fault;
mod figures;
mod fingerprint;
mod games;
pub mod jobs;
mod search;
mod strategies;

use std::any::Any;
use std::fmt;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

pub use dispatch::{BuiltIn, StoredAction, StoredState, StoredView};
pub use dispatch_public::StoredPublic;
pub use games::StoredGame;
pub use search::SavedSearch;

use self::container::{Contents, SOLUTION, SOLUTION_FILE, Writer};
use self::fault::{fault, undecodable};
use self::fingerprint::Fingerprint;
use self::strategies::StoredPart;
use crate::formats::{Destination, FileKind};
use crate::solve::Checkpoint;
use crate::strategy::Part;
use crate::{Budget, Bytes, Error, Game, Profile, Progress, Result, Solution, Summary};

/// Raise this if the kinds of [`Checkpoint`] are ever numbered afresh. Older files then still give
/// their strategy.
const STATE_VERSION: u32 = 1;

/// The first section, in JSON.
#[derive(Serialize, Deserialize)]
struct Header {
    written_by: String,
    /// Nothing for a user's own type.
    game: Option<StoredGame>,
    fingerprint: Fingerprint,
    summary: Summary,
    history: Vec<Progress>,
    ends_with_check: bool,
    state_version: u32,
}

/// A saved file whose checksum has been verified.
///
/// ```
/// use parlour::formats::saved::{SavedSolution, StoredGame};
/// use parlour::{Solver, evaluate, games::Kuhn};
///
/// # let folder = tempfile::tempdir().unwrap();
/// # let path = folder.path().join("kuhn.parlour");
/// let game = Kuhn::new(2)?;
/// Solver::new(&game).solve()?.save(&game, &path)?;
///
/// let file = SavedSolution::read(&path)?;
/// let Some(StoredGame::Kuhn(stored)) = file.game() else { panic!("another game") };
/// assert!(evaluate(stored, &file.profile(stored)?)?.nash_conv() <= 1e-3);
/// # Ok::<(), parlour::Error>(())
/// ```
pub struct SavedSolution {
    path: PathBuf,
    header: Header,
    contents: Contents,
    memory: Bytes,
}

impl SavedSolution {
    /// For [`Destination::probe`].
    pub const KIND: FileKind = SOLUTION_FILE;

    /// Whether `path` is a file that begins as a saved solution does.
    #[doc(hidden)]
    pub fn is_at(path: impl AsRef<Path>) -> bool {
        container::begins_with(path.as_ref(), SOLUTION)
    }

    /// Reads a file. A damaged, cut or foreign one is an error.
    pub fn read(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref().to_owned();
        let contents = Contents::read(&path, SOLUTION)?;
        let header = serde_json::from_slice(contents.header())
            .map_err(|error| undecodable(&path, "header", error))?;
        Ok(Self { path, header, contents, memory: Bytes::DEFAULT_LIMIT })
    }

    /// The most memory for restoring and evaluating the strategy.
    #[must_use]
    pub fn memory(mut self, memory: impl Into<Bytes>) -> Self {
        self.memory = memory.into();
        self
    }

    /// The game, unless it is a user's own type, of which the file holds only a fingerprint.
    pub fn game(&self) -> Option<&StoredGame> {
        self.header.game.as_ref()
    }

    /// The figures that the header claims. They prove nothing, since anyone can edit a file;
    /// [`evaluated`](Self::evaluated) computes them afresh.
    pub fn summary(&self) -> &Summary {
        &self.header.summary
    }

    /// The strategies alone. An error if they were made for another game.
    pub fn profile<G: Game + Any>(&self, game: &G) -> Result<Profile<G>> {
        let is_same = self.game().is_none_or(|stored| stored.may_be(game));
        let has_options = self.game().is_some_and(StoredGame::has_options);
        if !is_same
            || (has_options && self.header.fingerprint.is_past_the_sample())
            || !self.header.fingerprint.matches(game)?
        {
            return Err(fault(&self.path, "it was saved for another game, or other options"));
        }
        strategies::restore(game, self.parts()?, self.memory)
    }

    /// The strategies as a [warm start](crate::Solver::warm_start) for `game`, which may have other
    /// payoffs than the game in the file. An error if they do not fit its tree.
    pub fn start<G: Game + Any>(&self, game: &G) -> Result<Profile<G>> {
        let is_same_kind = |stored: &StoredGame| !stored.has_options() || stored.is_kind_of(game);
        let unfit = |cause: &dyn fmt::Display| {
            fault(&self.path, format!("its strategy does not fit this game's tree: {cause}"))
        };
        if !self.game().is_none_or(is_same_kind) {
            return Err(unfit(&"it was saved for another game"));
        }
        strategies::restore(game, self.parts()?, self.memory).map_err(|error| match error {
            Error::InvalidStrategy { .. } | Error::Unsupported { .. } => unfit(&error),
            error => error,
        })
    }

    /// The whole solution, which [`Solver::resume`](crate::Solver::resume) can go on from.
    /// The strategy is evaluated here, and those figures take the place of the header's. If the
    /// header has only an estimate, that stays as it was saved.
    pub fn solution<G: Game + Any>(&self, game: &G) -> Result<Solution<G>> {
        let mut solution = Solution { checkpoint: self.checkpoint()?, ..self.claimed(game)? };
        if solution.summary.nash_conv.is_some() {
            return figures::renew(game, solution, &Budget::new().memory(self.memory));
        }
        figures::withdraw_claims(&mut solution.summary);
        Ok(solution)
    }

    /// The strategy with all its figures computed afresh: by an evaluation if one fits `budget`,
    /// and else by sampling. It cannot be resumed.
    pub fn evaluated<G: Game + Any>(&self, game: &G, budget: &Budget) -> Result<Solution<G>> {
        figures::renew(game, self.claimed(game)?, budget)
    }

    fn parts(&self) -> Result<Vec<StoredPart<'static>>> {
        postcard::from_bytes(self.contents.strategy())
            .map_err(|error| undecodable(&self.path, "strategy", error))
    }

    /// The solver's state, unless it is of a version that this release does not know.
    fn checkpoint(&self) -> Result<Option<Checkpoint>> {
        if self.header.state_version != STATE_VERSION {
            return Ok(None);
        }
        postcard::from_bytes(self.contents.state())
            .map_err(|error| undecodable(&self.path, "solver state", error))
    }

    /// The strategy with the header's figures.
    fn claimed<G: Game + Any>(&self, game: &G) -> Result<Solution<G>> {
        Ok(Solution {
            profile: self.profile(game)?,
            summary: self.header.summary.clone(),
            history: self.header.history.clone(),
            ends_with_check: self.header.ends_with_check,
            checkpoint: None,
            exact_choices: Vec::new(),
        })
    }
}

impl fmt::Debug for SavedSolution {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("SavedSolution").field("path", &self.path).finish_non_exhaustive()
    }
}

impl<G: Game + Any> Solution<G> {
    /// Writes this solution of `game` to a file. A saved solution there is replaced once the new
    /// one is complete, and any other file only [by force](Destination::force).
    pub fn save(&self, game: &G, path: impl Into<Destination>) -> Result<()> {
        self.profile.require_players_of(game)?;
        let parts = strategies::store(&self.profile)?;
        let stored = StoredGame::of(game);
        // A game with a flat tree is small enough to hash whole. A built-in game needs only a
        // sample, because its options are compared too.
        let is_small = self.profile.parts.iter().all(|part| matches!(part, Part::Table(_)));
        let has_options = stored.as_ref().is_some_and(StoredGame::has_options);
        let header = Header {
            written_by: concat!("parlour ", env!("CARGO_PKG_VERSION")).to_owned(),
            game: stored,
            fingerprint: Fingerprint::new(game, is_small && !has_options)?,
            summary: self.summary.clone(),
            history: self.history.clone(),
            ends_with_check: self.ends_with_check,
            state_version: STATE_VERSION,
        };
        write(&path.into(), &header, &parts, &self.checkpoint)
    }

    /// Reads a solution of `game`. Short for [`SavedSolution::solution`].
    pub fn load(game: &G, path: impl AsRef<Path>) -> Result<Self> {
        SavedSolution::read(path)?.solution(game)
    }
}

fn write(
    destination: &Destination,
    header: &Header,
    parts: &[StoredPart],
    state: &Option<Checkpoint>,
) -> Result<()> {
    let file = destination.open(SOLUTION_FILE)?;
    let attempt = || {
        let mut writer = Writer::new(file, SOLUTION)?;
        writer.json_section(header)?;
        writer.binary_section(&parts)?;
        writer.binary_section(state)?;
        writer.finish()
    };
    attempt().map_err(|source| destination.failed(source))
}
