//! Who can win from each position of a played game.

use rustc_hash::FxHashMap;
use serde::Serialize;

use crate::Result;
use crate::game::PlayerSet;
use crate::games::so_long_sucker::State;
use crate::search::{Ask, Question};

/// Who can win from a position, alone or with one ally.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Prospects {
    /// The player who can force a win alone.
    pub forced_winner: Option<usize>,
    /// Those of whom that is still open.
    pub open_forced_winners: PlayerSet,
    /// Those who win in some pure subgame-perfect equilibrium.
    pub possible_winners: PlayerSet,
    /// Those of whom that is still open.
    pub open_winners: PlayerSet,
    /// The pairs of living players who can make sure that one of the two wins.
    pub pairs: Vec<PlayerSet>,
    /// The pairs of which that is still open.
    pub open_pairs: Vec<PlayerSet>,
}

impl Prospects {
    /// Whether nothing is open.
    pub fn is_complete(&self) -> bool {
        (self.open_forced_winners | self.open_winners).is_empty() && self.open_pairs.is_empty()
    }
}

/// The answers about the states of a line, by their place in it.
pub(super) struct Answers<'a> {
    states: &'a [State],
    known: FxHashMap<(usize, Question), Option<bool>>,
}

/// One round of questions, in which each open one is asked once.
pub(super) struct Asking<'a, 'b> {
    states: &'b [State],
    known: &'b mut FxHashMap<(usize, Question), Option<bool>>,
    ask: Ask<'a, State>,
}

impl<'s> Answers<'s> {
    pub fn new(states: &'s [State]) -> Self {
        Self { states, known: FxHashMap::default() }
    }

    pub fn asking<'a>(&mut self, ask: Ask<'a, State>) -> Asking<'a, '_> {
        self.known.retain(|_, answer| answer.is_some());
        Asking { states: self.states, known: &mut self.known, ask }
    }
}

impl Asking<'_, '_> {
    fn answer(&mut self, at: usize, question: Question) -> Result<Option<bool>> {
        if let Some(&known) = self.known.get(&(at, question)) {
            return Ok(known);
        }
        let answer = (self.ask)(&self.states[at], question)?;
        self.known.insert((at, question), answer);
        Ok(answer)
    }

    /// The prospects but for the pairs.
    pub fn winners(&mut self, at: usize) -> Result<Prospects> {
        let (living, mut found) = (self.states[at].position().living(), Prospects::default());
        for (player, alone) in living.iter().map(|player| (player, PlayerSet::only(player))) {
            match self.answer(at, Question::Forces(alone))? {
                Some(true) => {
                    let forced_winner = Some(player);
                    return Ok(Prospects {
                        forced_winner,
                        possible_winners: alone,
                        ..Default::default()
                    });
                }
                Some(false) => {}
                None => found.open_forced_winners = found.open_forced_winners | alone,
            }
        }
        for (player, alone) in living.iter().map(|player| (player, PlayerSet::only(player))) {
            match self.answer(at, Question::MayWin(player))? {
                Some(true) => found.possible_winners = found.possible_winners | alone,
                Some(false) => {}
                None => found.open_winners = found.open_winners | alone,
            }
        }
        Ok(found)
    }

    pub fn prospects(&mut self, at: usize) -> Result<Prospects> {
        let (living, mut found) = (self.states[at].position().living(), self.winners(at)?);
        for first in living.iter() {
            for second in living.iter().filter(|&second| second > first) {
                let pair = PlayerSet::from_iter([first, second]);
                // A pair forces a win exactly if the others do not.
                let forces = match found.forced_winner {
                    Some(winner) => Some(pair.contains(winner)),
                    None if living.len() == 4 && first == 0 => {
                        self.answer(at, Question::Forces(pair))?
                    }
                    None => self.answer(at, Question::Forces(living - pair))?.map(|yes| !yes),
                };
                match forces {
                    Some(true) => found.pairs.push(pair),
                    Some(false) => {}
                    None => found.open_pairs.push(pair),
                }
            }
        }
        Ok(found)
    }
}
