//! Reads a played game, in the words that tell one.

use super::position::Phase;
use super::words::PLAYER_NAMES;
use super::{Action, SoLongSucker, State};
use crate::{Error, Game, Result};

impl SoLongSucker {
    /// The actions of a game from the start, which `text` tells as [`narrate`](Self::narrate) does,
    /// with a move on each line. The game need not be over.
    ///
    /// Case, line numbers, full stops and comments after `#` are ignored. What comes of a move, such
    /// as "Blue is out", may be left out, but if it is stated it must be true.
    pub fn parse_moves(&self, text: &str) -> Result<Vec<Action>> {
        let state = self.start();
        let piles = (0..state.position.piles.iter().count()).collect();
        let mut reader = Reader { game: self, state, actions: vec![], piles, outcome: vec![] };
        for (line, text) in (1..).zip(text.trim_start_matches('\u{feff}').lines()) {
            for clause in clauses(text) {
                reader.read(&clause).map_err(|reason| Error::Parse { line, column: 1, reason })?;
            }
        }
        Ok(reader.actions)
    }
}

/// The parts of a line that each tell one decision or one consequence, in lower case.
fn clauses(line: &str) -> Vec<String> {
    let line = line.split('#').next().unwrap_or_default().to_lowercase();
    let line = line.trim_start_matches(|c: char| c.is_whitespace() || "0123456789.)".contains(c));
    let line = line.split_whitespace().collect::<Vec<_>>().join(" ").replace(" and ", ";");
    let parts = line.split([';', ',', '.']).map(str::trim);
    parts.filter(|part| !part.is_empty()).map(String::from).collect()
}

struct Reader<'a> {
    game: &'a SoLongSucker,
    state: State,
    actions: Vec<Action>,
    /// The game's number for each pile of the text. They differ once the text has named another than
    /// the first of identical piles.
    piles: Vec<usize>,
    /// What has come of the latest decisions.
    outcome: Vec<String>,
}

impl Reader<'_> {
    fn read(&mut self, clause: &str) -> Result<(), String> {
        let clause = &self.renumbered(clause);
        loop {
            if self.outcome.contains(clause) {
                return Ok(());
            }
            let (game, position) = (self.game, self.state.position);
            let (legal, name) = (game.actions(&self.state), PLAYER_NAMES[position.actor()]);
            let deed = clause.strip_prefix(&name.to_lowercase()).map_or(&**clause, str::trim_start);
            let is_told = |action: &&Action| {
                let ways = [game.deed(&self.state, **action), game.action_label(action)];
                ways.iter().any(|words| words.eq_ignore_ascii_case(deed))
            };
            if let Some(&action) = legal.iter().find(is_told) {
                self.outcome.clear();
                self.take(action);
                return Ok(());
            }
            match (position.phase, &legal[..]) {
                (Phase::Deal(_), _) => self.take(Action::EndGo),
                (Phase::Kill(_) | Phase::Pass(_), &[only]) => self.take(only),
                (_, []) => return Err(format!("{clause:?} comes after the end of the game")),
                _ => {
                    let deeds: Vec<_> =
                        legal.iter().map(|&it| game.deed(&self.state, it)).collect();
                    return Err(format!(
                        "{clause:?} does not fit the game, which is at {}; {name} is to act, by one of {deeds:?}",
                        game.view_label(&self.state),
                    ));
                }
            }
        }
    }

    /// The clause with the number that the game has for its pile.
    fn renumbered(&mut self, clause: &str) -> String {
        let named = clause.rsplit_once(" on pile ").and_then(|(deed, number)| {
            let told = number.parse::<usize>().ok()?.checked_sub(1)?;
            Some((deed, *self.piles.get(told)?))
        });
        let Some((deed, pile)) = named else { return clause.into() };
        let stacks = self.state.position.piles();
        let first = stacks.iter().position(|stack| *stack == stacks[pile]).unwrap_or(pile);
        for number in self.piles.iter_mut().filter(|number| [first, pile].contains(number)) {
            *number = first + pile - *number;
        }
        format!("{deed} on pile {}", first + 1)
    }

    fn take(&mut self, action: Action) {
        self.outcome.extend(clauses(&self.game.consequences(&self.state, action)));
        self.state = self.game.next(&self.state, &action);
        self.actions.push(action);
        match action {
            Action::Place { pile: None, .. } => self.piles.push(self.piles.len()),
            Action::Place { pile: Some(pile), .. }
                if self.state.position.piles.iter().count() < self.piles.len() =>
            {
                self.piles.retain(|&number| number != pile);
                self.piles.iter_mut().for_each(|number| *number -= usize::from(*number > pile));
            }
            _ => {}
        }
    }
}
