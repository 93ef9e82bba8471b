//! The results of an arena, and their intervals.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::game::presentation::{printable, signed};
use crate::{Error, Result};

const LBR_NOTE: &str = "The result of lbr is an estimate. What it wins beyond an even share is a \
                        lower bound\non how far the others can be exploited.";

/// What an [`Arena`](super::Arena) has found. It is serialised with the keys of `parlour arena --json`.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Standings {
    /// The number of games that were played.
    pub games: usize,
    /// One for each entrant, in order.
    pub results: Vec<Standing>,
    /// What the result of a local best response means, if one took part.
    pub note: Option<String>,
}

/// One entrant's result.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Standing {
    /// The entrant's name.
    pub name: String,
    /// An estimate without bias of its payoff in a game, averaged over the seats.
    pub mean: f64,
    /// The 95% confidence interval of that. It takes two games in each seat.
    pub interval: Option<[f64; 2]>,
}

/// The payoffs in a part of an arena's games. It can be serialised, to come back from another machine.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Played {
    pub(super) lineup: Lineup,
    pub(super) first: usize,
    pub(super) payoffs: Vec<Vec<f64>>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Lineup {
    pub names: Vec<String>,
    pub has_lbr: bool,
}

impl Standings {
    /// The standings of `parts`, which come in order. The games count up to the first that is missing.
    pub fn of(parts: &[Played]) -> Result<Self> {
        let lineup = &parts.first().ok_or_else(|| Error::job("no games were played"))?.lineup;
        let (entrants, mut tallies) = (lineup.names.len(), Tallies::new(lineup.names.len()));
        for part in parts {
            if part.lineup != *lineup || part.payoffs.iter().any(|paid| paid.len() != entrants) {
                return Err(Error::job("the parts are of different arenas"));
            } else if part.first == tallies.games {
                part.payoffs.iter().for_each(|paid| tallies.add(paid));
            }
        }
        match tallies.games {
            0 => Err(Error::job("the first game is missing")),
            _ => Ok(tallies.standings(lineup)),
        }
    }
}

/// All entrants' payoffs so far.
pub(super) struct Tallies {
    entrants: Vec<Tally>,
    games: usize,
}

impl Tallies {
    pub fn new(entrants: usize) -> Self {
        Self { entrants: vec![Tally::new(entrants); entrants], games: 0 }
    }

    pub fn add(&mut self, payoffs: &[f64]) {
        self.entrants.iter_mut().zip(payoffs).for_each(|(tally, &payoff)| tally.add(payoff));
        self.games += 1;
    }

    pub fn standings(&self, lineup: &Lineup) -> Standings {
        let results = self.entrants.iter().zip(&lineup.names).map(|(own, name)| own.standing(name));
        let note = lineup.has_lbr.then(|| LBR_NOTE.into());
        Standings { games: self.games, results: results.collect(), note }
    }
}

/// One entrant's payoffs, as they come in game by game.
#[derive(Clone)]
struct Tally {
    /// The sum and the number of the payoffs, for each turn of the seats.
    by_seat: Vec<(f64, usize)>,
    games: usize,
    /// The sum for the deal in progress. Only whole deals are independent of each other.
    deal: f64,
    /// Their mean and summed squares about it, by Welford's method.
    mean: f64,
    squares: f64,
}

impl Tally {
    fn new(seats: usize) -> Self {
        Self { by_seat: vec![(0.0, 0); seats], games: 0, deal: 0.0, mean: 0.0, squares: 0.0 }
    }

    fn add(&mut self, payoff: f64) {
        let seats = self.by_seat.len();
        let (sum, count) = &mut self.by_seat[self.games % seats];
        (*sum, *count) = (*sum + payoff, *count + 1);
        (self.games, self.deal) = (self.games + 1, self.deal + payoff / seats as f64);
        if self.games.is_multiple_of(seats) {
            let (deal, before) = (std::mem::take(&mut self.deal), self.mean);
            self.mean += (deal - before) / (self.games / seats) as f64;
            self.squares += (deal - before) * (deal - self.mean);
        }
    }

    fn standing(&self, name: &str) -> Standing {
        let taken = || self.by_seat.iter().filter(|seat| seat.1 > 0);
        let mean =
            taken().map(|&(sum, count)| sum / count as f64).sum::<f64>() / taken().count() as f64;
        let deals = (self.games / self.by_seat.len()) as f64;
        let freedom = deals - 1.0;
        // Student's quantile, to within 2%.
        let quantile = 1.96 + 2.4 / freedom + 3.0 / freedom.powi(2) + 5.4 / freedom.powi(4);
        let rounding = 1e-12 * mean.abs().max(1.0);
        let margin = quantile * (self.squares.max(0.0) / freedom / deals).sqrt() + rounding;
        let interval = (deals > 1.0).then_some([mean - margin, mean + margin]);
        Standing { name: name.into(), mean, interval }
    }
}

impl fmt::Display for Standings {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let names = self.results.iter().map(|result| printable(&result.name));
        let width = names.clone().map(|name| name.chars().count()).fold(6, usize::max);
        writeln!(f, "{:width$}  {:>7}  95% interval", "Player", "Mean")?;
        for (name, Standing { mean, interval, .. }) in names.zip(&self.results) {
            let words =
                |[low, high]: [f64; 2]| format!("{} to {}", signed(low, 3), signed(high, 3));
            let interval = interval.map_or("too few games".into(), words);
            writeln!(f, "{name:width$}  {:>7}  {interval}", signed(*mean, 3))?;
        }
        self.note.iter().try_for_each(|note| writeln!(f, "\n{note}"))
    }
}
