//! A written proof that a coalition forces a win, and its check.

mod board;
mod counts;
mod reduced;
#[cfg(test)]
mod tests;
mod text;
mod unreduced;
mod writer;

use std::fs::File;
use std::io::Read;
use std::path::Path;

use crate::formats::{Destination, FileKind, gambit::decode};
use crate::game::PlayerSet;
use crate::games::so_long_sucker::SoLongSucker;
use crate::search::Guide;
use crate::{Budget, Bytes, Error, Game, Result, Search};
use text::{Claim, begins_as_proof};

/// A strategy with which a coalition wins So Long Sucker, as text: a move for each position in which
/// a member has a choice. Its check shares no code with the search.
///
/// ```
/// use parlour::{Budget, Search, explore::SuckerProof, games::SoLongSucker};
///
/// let game = SoLongSucker::opening(4, 2)?;
/// let proof = SuckerProof::find(&Search::new(&game), game.parse_players("B,G")?)?.unwrap();
/// let read: SuckerProof = proof.text().parse()?;
/// println!("it holds in all {} positions", read.check(&Budget::new())?);
/// # Ok::<(), parlour::Error>(())
/// ```
#[derive(Clone)]
pub struct SuckerProof {
    claim: Claim,
    text: String,
}

impl SuckerProof {
    /// The proof for the start of the search's game, or `None` if `coalition` forces no win. It is
    /// an error if the search's time or memory runs out.
    pub fn find(search: &Search<'_, SoLongSucker>, coalition: PlayerSet) -> Result<Option<Self>> {
        Self::written(search, coalition, true, |claim, text| {
            let write = |guide: &mut Guide<'_, _>| writer::write(claim, guide, text);
            search.after_forced_win(&claim.game.start(), claim.coalition, write)
        })
    }

    /// Like [`find`](Self::find), but the proof uses no reduction and no count, so its check needs
    /// only the rules. It is far larger.
    pub fn find_unreduced(
        search: &Search<'_, SoLongSucker>,
        coalition: PlayerSet,
    ) -> Result<Option<Self>> {
        Self::written(search, coalition, false, |claim, text| unreduced::write(claim, search, text))
    }

    fn written(
        search: &Search<'_, SoLongSucker>,
        coalition: PlayerSet,
        is_reduced: bool,
        write: impl FnOnce(&Claim, &mut String) -> Result<Option<bool>>,
    ) -> Result<Option<Self>> {
        search.check_members(coalition)?;
        let game = search.game().clone();
        let claim = Claim { coalition: coalition & game.position().living(), game, is_reduced };
        let mut text = claim.to_string();
        match write(&claim, &mut text)? {
            Some(forced) => Ok(forced.then_some(Self { claim, text })),
            None => Err(Error::Stopped {
                reason: "the search stopped before the proof was complete; allow more time".into(),
            }),
        }
    }

    /// Whether `path` is a file that begins as a proof does.
    #[doc(hidden)]
    pub fn is_at(path: impl AsRef<Path>) -> bool {
        let mut start = Vec::new();
        path.as_ref().is_file()
            && File::open(path).and_then(|file| file.take(256).read_to_end(&mut start)).is_ok()
            && begins_as_proof(&decode(start))
    }

    /// Reads a proof of at most half of `memory`. Nothing is proven until it is [checked](Self::check).
    pub fn read(path: impl AsRef<Path>, memory: Bytes) -> Result<Self> {
        let failed = |source| Error::Io { path: path.as_ref().to_owned(), source };
        let size = std::fs::metadata(&path).map_err(failed)?.len();
        if size > memory.get() / 2 {
            let size = format!("a proof of {} needs more than {memory}", Bytes::new(size));
            return Err(Error::too_large(size, "allow more memory"));
        }
        Self::from_text(decode(std::fs::read(&path).map_err(failed)?))
    }

    /// For [`Destination::probe`].
    pub const KIND: FileKind =
        FileKind::new("written proof", |start| begins_as_proof(&decode(start.to_vec())));

    /// Writes the text to a file. An earlier proof there is replaced once the new one is whole, and
    /// any other file only [by force](Destination::force).
    pub fn write(&self, path: impl Into<Destination>) -> Result<()> {
        path.into().write(Self::KIND, self.text.as_bytes())
    }

    /// The game that the proof is about.
    pub fn game(&self) -> &SoLongSucker {
        &self.claim.game
    }

    /// The players who are claimed to force a win.
    pub fn coalition(&self) -> PlayerSet {
        self.claim.coalition
    }

    /// The proof as it is written to a file.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// Plays the strategy against every reply, and returns the number of positions met. If it can
    /// fail, the error says where.
    pub fn check(&self, budget: &Budget) -> Result<u64> {
        match self.claim.is_reduced {
            true => reduced::check(&self.claim, &self.text, budget),
            false => unreduced::check(&self.claim, &self.text, budget),
        }
    }

    /// Whether its check relies on the reductions and counts of the manual, beside the rules.
    pub fn is_reduced(&self) -> bool {
        self.claim.is_reduced
    }

    fn from_text(text: String) -> Result<Self> {
        Ok(Self { claim: Claim::read(&text)?, text })
    }
}

impl std::str::FromStr for SuckerProof {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        Self::from_text(text.to_owned())
    }
}

impl std::fmt::Debug for SuckerProof {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let mut fields = f.debug_struct("SuckerProof");
        fields
            .field("game", &self.claim.game)
            .field("coalition", &self.claim.coalition)
            .finish_non_exhaustive()
    }
}
