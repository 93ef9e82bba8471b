//! The arena: any mix of players at one table, and what each wins there.

mod agent;
mod entrant;
mod host;
mod lbr;
mod luck;
mod referee;
mod standings;

pub use agent::{Agent, Answer, Program, Question};
pub use entrant::Entrant;
pub use standings::{Played, Standing, Standings};

use std::ops::Range;

use crate::limits::unless_stopped;
use crate::{Budget, Error, Game, Result};
use host::{Host, Knowledge, Typed};
use referee::Referee;
use standings::{Lineup, Tallies};

/// Plays games among one [`Entrant`] for each player, on the calling thread.
///
/// Each deal is played once for each turn of the seats, and luck is taken out of the payoffs
/// without bias. The same seed gives the same results.
#[derive(Debug)]
#[must_use]
pub struct Arena<'a, G: Game> {
    game: &'a G,
    entrants: Vec<Entrant<'a, G>>,
    options: Options,
}

#[derive(Debug)]
struct Options {
    games: usize,
    seed: u64,
    cuts_luck: bool,
    budget: Budget,
}

impl<'a, G: Game> Arena<'a, G> {
    /// An arena with no entrants yet, for 1,000 games.
    pub fn new(game: &'a G) -> Self {
        let options = Options { games: 1000, seed: 0, cuts_luck: true, budget: Budget::new() };
        Self { game, entrants: Vec::new(), options }
    }

    /// Seats one more entrant, after the others.
    pub fn with(mut self, entrant: Entrant<'a, G>) -> Self {
        self.entrants.push(entrant);
        self
    }

    /// The number of games, all turns of the seats counted.
    pub fn games(mut self, games: usize) -> Self {
        self.options.games = games;
        self
    }

    /// The seed of the deals and of the lots that mixes need. By default 0.
    pub fn seed(mut self, seed: u64) -> Self {
        self.options.seed = seed;
        self
    }

    /// Whether luck is taken out by AIVAT, as it is by default. Without it the means are those of
    /// the real payoffs.
    pub fn aivat(mut self, is_on: bool) -> Self {
        self.options.cuts_luck = is_on;
        self
    }

    /// Ends early when `budget` does, with the games that are over by then.
    pub fn budget(mut self, budget: Budget) -> Self {
        self.options.budget = budget;
        self
    }

    /// Plays the games.
    pub fn run(self) -> Result<Standings> {
        let (entrants, games) = (self.entrants.len(), 0..self.options.games);
        let (host, mut tallies) =
            (&mut Typed::new(self.game, self.entrants), Tallies::new(entrants));
        let lineup = play(host, entrants, games, &self.options, &mut |paid| tallies.add(&paid))?;
        Ok(tallies.standings(&lineup))
    }

    /// Plays only the games with these numbers, counted from 0. Such parts are independent jobs,
    /// and [`Standings::of`] joins them.
    pub fn run_part(self, games: Range<usize>) -> Result<Played> {
        let (entrants, first, mut payoffs) = (self.entrants.len(), games.start, Vec::new());
        let host = &mut Typed::new(self.game, self.entrants);
        let lineup = play(host, entrants, games, &self.options, &mut |paid| payoffs.push(paid))?;
        Ok(Played { lineup, first, payoffs })
    }
}

/// Hands the entrants' payoffs in each of `games` to `record`.
fn play(
    host: &mut dyn Host,
    entrants: usize,
    games: Range<usize>,
    options: &Options,
    record: &mut dyn FnMut(Vec<f64>),
) -> Result<Lineup> {
    let players = host.players();
    if entrants != players || players == 0 {
        let reason = format!("the game has {players} players, and {entrants} are named");
        return Err(Error::option("entries", reason));
    } else if games.is_empty() {
        return Err(Error::option("games", "at least one must be played"));
    }
    let mut referee = Referee::new(host, options.cuts_luck, &options.budget)?;
    for number in games {
        let played = referee.play(options.seed, number);
        let Some(payoffs) = (if number == 0 { Some(played?) } else { unless_stopped(played)? })
        else {
            break;
        };
        record(payoffs);
    }
    let has_lbr = (0..players).any(|entrant| host.knowledge(entrant) == Knowledge::Lbr);
    Ok(Lineup { names: (0..players).map(|at| host.name(at).into()).collect(), has_lbr })
}
