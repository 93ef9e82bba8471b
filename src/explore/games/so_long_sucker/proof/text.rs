//! The text of a proof: four lines that state its claim, and then positions with their moves.

use std::fmt;

use crate::game::PlayerSet;
use crate::games::so_long_sucker::{PLAYER_LETTERS, SoLongSucker};
use crate::{Error, Result};

const FIRST_WORDS: &str = "parlour proof";
pub(super) const ARROW: &str = "=>";

/// That a coalition forces a win.
#[derive(Clone, Debug)]
pub(super) struct Claim {
    pub game: SoLongSucker,
    pub coalition: PlayerSet,
    /// Whether the proof may use reductions and counts. That is format 2, and format 1 may not.
    pub is_reduced: bool,
}

impl Claim {
    pub fn read(text: &str) -> Result<Self> {
        let (mut head, mut last) = (lines(text), 0);
        let mut field = |name: &str| {
            let (number, line) = head.next().unwrap_or((last + 1, ""));
            last = number;
            let value = line.strip_prefix(name).map(|value| (number, value.trim_start()));
            value.ok_or_else(|| at_line(number, format!("expected {name:?}")))
        };
        let (number, version) = field(FIRST_WORDS)?;
        let is_reduced = match version {
            "1" => false,
            "2" => true,
            _ => return Err(at_line(number, format!("format {version:?} needs a later release"))),
        };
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
        Ok(Self { game, coalition, is_reduced })
    }
}

impl fmt::Display for Claim {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (position, deals) = (self.game.position(), self.game.form_of_deals());
        let members: String = self.coalition.iter().map(|player| PLAYER_LETTERS[player]).collect();
        writeln!(f, "{FIRST_WORDS} {}", if self.is_reduced { 2 } else { 1 })?;
        writeln!(f, "position {position}\ndeals {deals}\ncoalition {members}")
    }
}

pub(super) fn begins_as_proof(text: &str) -> bool {
    lines(text).next().is_some_and(|(_, line)| line.starts_with(FIRST_WORDS))
}

/// The number, the position and the move of each line after the claim.
pub(super) fn entries(text: &str) -> impl Iterator<Item = Result<(usize, &str, &str)>> {
    lines(text).skip(4).map(|(number, line)| match line.split_once(ARROW) {
        Some((position, action)) => Ok((number, position.trim_end(), action.trim_start())),
        None => Err(at_line(number, format!("expected a position, {ARROW} and a move"))),
    })
}

/// The lines that are not blank, trimmed and with their numbers.
fn lines(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let trimmed = text.trim_start_matches('\u{feff}').lines().map(str::trim);
    (1..).zip(trimmed).filter(|(_, line)| !line.is_empty())
}

pub(super) fn at_line(line: usize, reason: impl Into<String>) -> Error {
    Error::Parse { line, column: 1, reason: reason.into() }
}
