//! So Long Sucker, whose moves and advice come from a search and not from a strategy.

use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use serde_json::{Value, json};

use super::hint::{Hint, Weighed};
use crate::explore::{SuckerBot, SuckerReview};
use crate::formats::saved::SavedSearch;
use crate::games::so_long_sucker::{Action, SoLongSucker, State};
use crate::{Bytes, Game, Result, Search};

/// The search for who can win after each move, unless more time is given.
const HINT_TIME: Duration = Duration::from_secs(1);
const LONGEST_REVIEW: Duration = Duration::from_secs(60);
const MEMORY: Bytes = Bytes::new(1 << 30);

pub(super) struct Searcher<'a> {
    game: &'a SoLongSucker,
    think: Duration,
    /// It keeps what it has proven, so asking again gets further.
    search: Mutex<Search<'a, SoLongSucker>>,
}

impl<'a> Searcher<'a> {
    pub fn new(game: &'a SoLongSucker, file: Option<SavedSearch>, think: Duration) -> Result<Self> {
        let search = Search::new(game).time(think.max(HINT_TIME));
        let search = match file {
            Some(file) => search.resume(&file)?,
            None => search.memory(MEMORY),
        };
        Ok(Self { game, think, search: search.into() })
    }

    /// The actions of a legal `path`, and the state after them.
    fn follow(&self, path: &[usize]) -> (Vec<Action>, State) {
        let (mut taken, mut state) = (Vec::new(), self.game.start());
        for &index in path {
            let action = self.game.actions(&state)[index];
            state = self.game.next(&state, &action);
            taken.push(action);
        }
        (taken, state)
    }

    /// The index of the computer's move, and whether it is proven to be one of the best.
    pub fn choose(&self, path: &[usize], seed: u64) -> Result<(usize, bool)> {
        let (bot, (_, state)) = (SuckerBot::new(self.game), self.follow(path));
        let bot = if self.think.is_zero() { bot } else { bot.time(self.think) };
        let (chosen, is_proven) = bot.choose(&state, seed)?;
        let index = self.game.actions(&state).iter().position(|&action| action == chosen);
        Ok((index.unwrap_or(0), is_proven))
    }

    pub fn hint(&self, path: &[usize]) -> Result<Hint> {
        let ((best, is_proven), (_, state)) = (self.choose(path, 0)?, self.follow(path));
        let choices = self.search.lock().unwrap_or_else(PoisonError::into_inner).choices(&state)?;
        let weigh = |(index, action): (usize, Action)| Weighed {
            label: self.game.describe(&state, action),
            advised: f64::from(index == best),
            winners: choices.iter().find(|choice| *choice.action() == action).map(|choice| {
                [choice.possible_winners(), choice.open_winners()].map(|all| all.iter().collect())
            }),
            ..Weighed::default()
        };
        let note = match is_proven {
            true => "The search proves that no move is better.",
            false => "The advised move is a guess from a tree search, and not proven to be best.",
        };
        let actions = self.game.actions(&state).into_iter().enumerate().map(weigh).collect();
        Ok(Hint { actions, note: Some(note.into()), ..Hint::default() })
    }

    /// The verdict on each move of a game, from a search of its own, which keeps no hint waiting.
    pub fn review(&self, path: &[usize], seconds: u8) -> Result<Value> {
        let time = Duration::from_secs(seconds.into()).min(LONGEST_REVIEW);
        let search = Search::new(self.game).memory(MEMORY).time(time);
        let review = SuckerReview::new(&search, &self.follow(path).0)?;
        Ok(json!({ "summary": review.summary(), "review": review, "path": path }))
    }
}
