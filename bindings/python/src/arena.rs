//! The arena, with Python's functions among its players.

use std::cell::RefCell;
use std::time::Duration;

use parlour::formats::saved::StoredGame;
use parlour::play::{Answer, Arena, Entrant, Played, Question, Standings};
use parlour::{Budget, Error};
use pyo3::prelude::*;

use crate::call::{Watch, pooled};
use crate::classes::{Game, Profile};
use crate::erased::typed;
use crate::errors::{Fault, Result};

/// What stands behind an entry, unless the library knows it by its name.
#[derive(FromPyObject)]
pub enum Player {
    Profile(Py<Profile>),
    /// From a question to an answer, both in JSON.
    Function(Py<PyAny>),
}

struct Contest {
    entries: Vec<(String, Option<Player>)>,
    games: usize,
    part: Option<(usize, usize)>,
    seed: u64,
    aivat: bool,
    think: Duration,
    budget: Budget,
}

/// The standings in JSON, or the payoffs of a `part` of the games. `options` lists the games, the
/// seed, whether to use AIVAT, the seconds to think and the most seconds to play.
#[pyfunction]
pub fn arena(
    py: Python,
    game: &Game,
    entries: Vec<(String, Option<Player>)>,
    options: &str,
    part: Option<(usize, usize)>,
    watch: &Watch,
) -> Result<String> {
    let (games, seed, aivat, think, time): (_, _, _, f64, Option<f64>) =
        serde_json::from_str(options).map_err(|_| {
            Fault::option("games and seed must be whole numbers from 0, and think and time seconds")
        })?;
    let seconds = |name: &str, seconds: f64| {
        Duration::try_from_secs_f64(seconds).map_err(|_| {
            Fault::option(format!("invalid {name}: {seconds} is no number of seconds"))
        })
    };
    let (think, time) = (seconds("think", think)?, time.map(|it| seconds("time", it)).transpose()?);
    let budget = time.into_iter().fold(Budget::new().stop_handle(watch.stop.clone()), Budget::time);
    let contest = Contest { entries, games, part, seed, aivat, think, budget };
    pooled(py, None, || contest.run(game.stored()?))
}

/// The standings in JSON of the parts that `arena` has given.
#[pyfunction]
pub fn standings(parts: Vec<String>) -> Result<String> {
    let parts = parts.iter().map(|part| Ok(serde_json::from_str::<Played>(part)?));
    Ok(serde_json::to_string(&Standings::of(&parts.collect::<Result<Vec<_>>>()?)?)?)
}

impl Contest {
    fn run(&self, game: &StoredGame) -> Result<String> {
        let raised = RefCell::new(None);
        let mut arena = Arena::new(game).games(self.games).seed(self.seed).aivat(self.aivat);
        for (name, player) in &self.entries {
            arena = arena.with(match player {
                None => Entrant::named(game, name, self.think)?,
                Some(Player::Profile(profile)) => Entrant::profile(
                    name,
                    typed::<parlour::Profile<StoredGame>>(&profile.get().0)?.clone(),
                ),
                Some(Player::Function(function)) => {
                    Entrant::agent(name, |question: &Question| ask(function, question, &raised))
                }
            });
        }
        let arena = arena.budget(self.budget.clone());
        let found = match self.part {
            Some((first, end)) => arena.run_part(first..end).map(|it| serde_json::to_string(&it)),
            None => arena.run().map(|it| serde_json::to_string(&it)),
        };
        raised.take().map_or_else(|| Ok(found??), Err)
    }
}

/// An exception ends the arena, and is kept in `raised` to be raised again.
fn ask(
    function: &Py<PyAny>,
    question: &Question,
    raised: &RefCell<Option<Fault>>,
) -> std::result::Result<Answer, Error> {
    let call = || -> Result<String> {
        let question = serde_json::to_string(question)?;
        Ok(Python::attach(|py| function.bind(py).call1((question,))?.extract())?)
    };
    // An empty answer is an error.
    let answer = call().map_err(|exception| raised.replace(Some(exception))).unwrap_or_default();
    Answer::from_json(&answer)
}
