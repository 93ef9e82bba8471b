//! Names of players and chips, and moves told in words.

use std::fmt;
use std::ops::Range;

use super::position::Phase;
use super::{Action, Deals, SoLongSucker, State};
use crate::game::PlayerSet;
use crate::{Error, Game, Result};

/// The players' names, in seat order.
pub const PLAYER_NAMES: [&str; 4] = ["Red", "Blue", "Yellow", "Green"];
/// The players' letters, in seat order.
pub const PLAYER_LETTERS: [char; 4] = ['R', 'B', 'Y', 'G'];
/// The letter of each player's chips.
#[doc(hidden)]
pub const CHIP_LETTERS: [char; 4] = ['r', 'b', 'y', 'g'];

/// An action with no subject, such as "puts b on pile 2".
pub(super) fn phrase(action: Action) -> String {
    match action {
        Action::EndGo => "ends the go".into(),
        Action::Kill { colour } => format!("kills {}", CHIP_LETTERS[colour]),
        Action::Give { colour, to } => {
            format!("gives {} to {}", CHIP_LETTERS[colour], PLAYER_NAMES[to])
        }
        Action::Place { colour, pile: None } => {
            format!("starts a pile with {}", CHIP_LETTERS[colour])
        }
        Action::Place { colour, pile: Some(pile) } => {
            format!("puts {} on pile {}", CHIP_LETTERS[colour], pile + 1)
        }
        Action::Pass { to } => format!("passes to {}", PLAYER_NAMES[to]),
    }
}

impl fmt::Display for SoLongSucker {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "So Long Sucker from {}, deals: {}", self.position, self.deals)
    }
}

impl SoLongSucker {
    /// Reads players such as `R,B`, `RB` or `red, blue`.
    pub fn parse_players(&self, text: &str) -> Result<PlayerSet> {
        let refuse = |reason: String| Error::option("coalition", reason);
        let mut players = PlayerSet::EMPTY;
        for word in text.split([',', ' ', '+']) {
            if let Some(player) = PLAYER_NAMES.iter().position(|n| n.eq_ignore_ascii_case(word)) {
                players = players | PlayerSet::only(player);
                continue;
            }
            for letter in word.chars() {
                let player = PLAYER_LETTERS.iter().position(|l| l.eq_ignore_ascii_case(&letter));
                let unknown = || refuse(format!("{letter:?} is not a player (R, B, Y or G)"));
                players = players | PlayerSet::only(player.ok_or_else(unknown)?);
            }
        }
        match (players - self.position.living).iter().next() {
            Some(absent) => Err(refuse(format!("{} is not in the game", PLAYER_NAMES[absent]))),
            None if players.is_empty() => Err(refuse("name at least one player, as in R,B".into())),
            None => Ok(players),
        }
    }

    /// A legal action and what comes of it, in words. Piles are counted from 1.
    pub fn describe(&self, state: &State, action: Action) -> String {
        let name = PLAYER_NAMES[state.position.actor()];
        format!("{name} {}{}", self.deed(state, action), self.consequences(state, action))
    }

    /// A line of legal actions in words, with a sentence for each player's run of decisions, such as
    /// "Yellow puts b on pile 2 and passes to Red". A go in which nothing is dealt is left out.
    #[doc(hidden)]
    pub fn narrate(&self, from: &State, actions: &[Action]) -> Vec<String> {
        self.sentences(from, actions).into_iter().map(|(_, sentence)| sentence).collect()
    }

    /// The same, with the actions that each sentence tells.
    pub(crate) fn sentences(
        &self,
        from: &State,
        actions: &[Action],
    ) -> Vec<(Range<usize>, String)> {
        let mut sentences: Vec<(Range<usize>, String)> = Vec::new();
        let mut state = *from;
        for (index, &action) in actions.iter().enumerate() {
            let consequences = self.consequences(&state, action);
            match (action, sentences.last_mut()) {
                (Action::EndGo, _) if consequences.is_empty() => {}
                (Action::Pass { .. }, Some((told, placing))) => {
                    told.end = index + 1;
                    *placing += &format!(" and {}{consequences}", self.deed(&state, action));
                }
                (Action::Kill { .. }, Some((told, capture)))
                    if matches!(state.position.phase, Phase::Kill(_)) =>
                {
                    told.end = index + 1;
                    *capture += &format!(" and {}{consequences}", phrase(action));
                }
                _ => sentences.push((index..index + 1, self.describe(&state, action))),
            }
            state = self.next(&state, &action);
        }
        sentences
    }

    pub(super) fn deed(&self, state: &State, action: Action) -> String {
        let position = &state.position;
        match action {
            Action::EndGo if self.deals == Deals::Rescue => {
                format!("does not rescue {}", PLAYER_NAMES[position.mover()])
            }
            Action::EndGo => "keeps all prisoners".into(),
            Action::Pass { to } if to == position.mover() => "keeps the move".into(),
            _ => phrase(action),
        }
    }

    pub(super) fn consequences(&self, state: &State, action: Action) -> String {
        let before = &state.position;
        let after = before.after(action, self.deals);
        let mut text = String::new();
        if let Action::Place { colour, pile } = action {
            let pile = before.pile(pile);
            if matches!(after.phase, Phase::Kill(_)) {
                text = format!("; {} captures {} chips", PLAYER_NAMES[colour], pile.len + 1);
            } else if pile.top() == Some(colour) {
                text = "; the pile is killed".into();
            } else if !matches!(after.phase, Phase::Pass(_)) && after.living == before.living {
                text = format!("; the move goes to {}", PLAYER_NAMES[after.mover()]);
            }
        }
        // With a chip to spare nobody is defeated, which shows who was given the move first.
        let mut spared = *before;
        before.living.iter().for_each(|player| spared.hands[player][player] += 1);
        let spared = spared.after(action, self.deals);
        for player in spared.recent.led_by(spared.mover()).iter() {
            if !after.living.contains(player) {
                text += &format!("; {} is out", PLAYER_NAMES[player]);
            }
        }
        if let Some(winner) = after.winner() {
            text += &format!("; {} wins", PLAYER_NAMES[winner]);
        }
        text
    }
}
