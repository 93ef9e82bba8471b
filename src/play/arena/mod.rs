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
pub use standings::{Standing, Standings};

use crate::limits::unless_stopped;
use crate::{Budget, Error, Game, Result};
use host::{Host, Knowledge, Typed};
use referee::Referee;
use standings::Tally;

const LBR_NOTE: &str = "The result of lbr is an estimate. What it wins beyond an even share is a \
                        lower bound\non how far the others can be exploited.";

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
        let entrants = self.entrants.len();
        run(&mut Typed::new(self.game, self.entrants), entrants, &self.options)
    }
}

fn run(host: &mut dyn Host, entrants: usize, options: &Options) -> Result<Standings> {
    let players = host.players();
    if entrants != players || players == 0 {
        let reason = format!("the game has {players} players, and {entrants} are named");
        return Err(Error::option("entries", reason));
    } else if options.games == 0 {
        return Err(Error::option("games", "at least one must be played"));
    }
    let mut referee = Referee::new(host, options.cuts_luck, &options.budget)?;
    let (mut tallies, mut games) = (vec![Tally::new(players); players], 0);
    while games < options.games {
        let played = referee.play(options.seed, games);
        let Some(payoffs) = (if games == 0 { Some(played?) } else { unless_stopped(played)? })
        else {
            break;
        };
        tallies.iter_mut().zip(payoffs).for_each(|(tally, payoff)| tally.add(payoff));
        games += 1;
    }
    let has_lbr = (0..players).any(|entrant| host.knowledge(entrant) == Knowledge::Lbr);
    let results = tallies.iter().enumerate().map(|(at, tally)| tally.standing(host.name(at)));
    Ok(Standings { games, results: results.collect(), note: has_lbr.then(|| LBR_NOTE.into()) })
}
