//! A written proof that a coalition forces a win, and its check by the rules alone.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::formats::{Destination, FileKind, gambit::decode};
use crate::game::PlayerSet;
use crate::games::so_long_sucker::{
    Action, CHIP_LETTERS, PLAYER_LETTERS, Position, SoLongSucker, State,
};
use crate::{Budget, Bytes, Error, Game, Result, Search, Turn};

const FIRST_WORDS: &str = "parlour proof";
const VERSION: &str = "1";
const ARROW: &str = "=>";
/// The memory to allow for a position: in a set that is growing, and as a line of text.
const POSITION_BYTES: u64 = 160;

/// A strategy with which a coalition wins So Long Sucker, as text: an action for each position in
/// which a member has a choice.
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
    game: SoLongSucker,
    coalition: PlayerSet,
    text: String,
}

impl SuckerProof {
    /// The proof for the start of the search's game, or `None` if `coalition` forces no win. It is
    /// an error if the search's time or memory runs out.
    pub fn find(search: &Search<'_, SoLongSucker>, coalition: PlayerSet) -> Result<Option<Self>> {
        let game = search.game();
        let members: String =
            (coalition & game.position().living()).iter().map(|p| PLAYER_LETTERS[p]).collect();
        let mut text = format!(
            "{FIRST_WORDS} {VERSION}\nposition {}\ndeals {}\ncoalition {members}\n",
            game.position(),
            game.form_of_deals(),
        );
        let record = |state: &State, action: &Action| {
            let situation = situation(game, state, &game.actions(state));
            text.extend([&situation, " ", ARROW, " ", &game.action_label(action), "\n"]);
        };
        let identity = |state: &State| *state.position();
        match search.record_strategy(&game.start(), coalition, identity, record, POSITION_BYTES)? {
            Some(forced) => Ok(forced.then(|| Self { game: game.clone(), coalition, text })),
            None => Err(Error::Stopped {
                reason: "the search stopped before the proof was complete; allow more time".into(),
            }),
        }
    }

    /// Whether `path` is a file that begins as a proof does.
    pub fn is_at(path: impl AsRef<Path>) -> bool {
        let mut start = Vec::new();
        path.as_ref().is_file()
            && File::open(path).and_then(|file| file.take(256).read_to_end(&mut start)).is_ok()
            && lines(&decode(start)).next().is_some_and(|(_, line)| line.starts_with(FIRST_WORDS))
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
    pub const KIND: FileKind = FileKind::new("written proof", |start| {
        lines(&decode(start.to_vec())).next().is_some_and(|(_, line)| line.starts_with(FIRST_WORDS))
    });

    /// Writes the text to a file. An earlier proof there is replaced once the new one is whole, and
    /// any other file only [by force](Destination::force).
    pub fn write(&self, path: impl Into<Destination>) -> Result<()> {
        path.into().write(Self::KIND, self.text.as_bytes())
    }

    /// The game that the proof is about.
    pub fn game(&self) -> &SoLongSucker {
        &self.game
    }

    /// The players who are claimed to force a win.
    pub fn coalition(&self) -> PlayerSet {
        self.coalition
    }

    /// The proof as it is written to a file.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// Plays the strategy against every reply, and returns the number of positions met. If it can
    /// fail, the error says where.
    ///
    /// This uses the legal actions and nothing of the search. Two lines of play are merged only
    /// where their positions are equal in every detail.
    pub fn check(&self, budget: &Budget) -> Result<u64> {
        let (game, strategy, mut pace) = (&self.game, self.strategy()?, budget.pace());
        let most = budget.memory.get() / POSITION_BYTES;
        let mut seen = FxHashSet::<Position>::default();
        let mut waiting = vec![game.start()];
        while let Some(state) = waiting.pop() {
            pace.spend(500)?;
            let position = state.position();
            // Every game ends, and one of those who are left wins it.
            if position.living().is_subset(self.coalition) {
                continue;
            }
            let actor = match game.turn(&state) {
                Turn::Player(actor) if !(position.living() & self.coalition).is_empty() => actor,
                _ => return Err(Error::strategy(format!("the coalition has lost at {position}"))),
            };
            let mut actions = game.actions(&state);
            if self.coalition.contains(actor) && actions.len() > 1 {
                let situation = situation(game, &state, &actions);
                let Some(&chosen) = strategy.get(situation.as_str()) else {
                    return Err(Error::strategy(format!("the proof has no move for {situation}")));
                };
                actions.retain(|action| game.action_label(action) == chosen);
                if actions.is_empty() {
                    return Err(Error::strategy(format!("{chosen:?} is not legal at {situation}")));
                }
            }
            let replies = actions.iter().map(|action| game.next(&state, action));
            waiting.extend(replies.filter(|next| seen.insert(*next.position())));
            if seen.len() as u64 > most {
                let size = format!("the proof has more than {most} positions");
                return Err(Error::too_large(size, "allow more memory"));
            }
        }
        Ok(seen.len() as u64 + 1)
    }

    fn strategy(&self) -> Result<FxHashMap<&str, &str>> {
        let mut strategy = FxHashMap::default();
        for (number, line) in lines(&self.text).skip(4) {
            let Some((situation, action)) = line.split_once(ARROW) else {
                return Err(at_line(number, format!("expected a position, {ARROW} and a move")));
            };
            let action = action.trim_start();
            if strategy.insert(situation.trim_end(), action).is_some_and(|other| other != action) {
                return Err(at_line(number, "an earlier line has another move for this position"));
            }
        }
        Ok(strategy)
    }

    fn from_text(text: String) -> Result<Self> {
        let (mut head, mut last) = (lines(&text), 0);
        let mut field = |name: &str| {
            let (number, line) = head.next().unwrap_or((last + 1, ""));
            last = number;
            let value = line.strip_prefix(name).map(|value| (number, value.trim_start()));
            value.ok_or_else(|| at_line(number, format!("expected {name:?}")))
        };
        let (number, version) = field(FIRST_WORDS)?;
        if version != VERSION {
            return Err(at_line(number, format!("format {version:?} needs a later release")));
        }
        let placed = |number| {
            move |error| match error {
                Error::Parse { reason, .. } => at_line(number, reason),
                other => at_line(number, other.to_string()),
            }
        };
        let (number, position) = field("position")?;
        let game = SoLongSucker::new(position.parse().map_err(placed(number))?);
        let (number, deals) = field("deals")?;
        let game = game.deals(deals.parse().map_err(placed(number))?);
        let (number, members) = field("coalition")?;
        let coalition = game.parse_players(members).map_err(placed(number))?;
        drop(head);
        Ok(Self { game, coalition, text })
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
        fields.field("game", &self.game).field("coalition", &self.coalition).finish_non_exhaustive()
    }
}

/// A position and its decision. The notation does not show which chips of a capture may be killed,
/// or who may be passed to, so those are added.
fn situation(game: &SoLongSucker, state: &State, actions: &[Action]) -> String {
    let mut text = game.view_label(state);
    if !state.position().is_dealing() {
        for (index, action) in actions.iter().enumerate() {
            let letter = match *action {
                Action::Kill { colour } => CHIP_LETTERS[colour],
                Action::Pass { to } => PLAYER_LETTERS[to],
                _ => break,
            };
            text.extend([if index == 0 { ' ' } else { '/' }, letter]);
        }
    }
    text
}

/// The lines that are not blank, trimmed and with their numbers.
fn lines(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let trimmed = text.trim_start_matches('\u{feff}').lines().map(str::trim);
    (1..).zip(trimmed).filter(|(_, line)| !line.is_empty())
}

fn at_line(line: usize, reason: impl Into<String>) -> Error {
    Error::Parse { line, column: 1, reason: reason.into() }
}
