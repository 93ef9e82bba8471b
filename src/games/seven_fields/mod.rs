//! The seven-field game: pick a field in secret, then bid for the right to step to a neighbour.

mod action;
mod cards;
mod options;
mod play;
mod public;
mod seats;
mod summary;
mod table;

use std::fmt;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

pub use action::Action;
pub use cards::Cards;
pub use options::{Adjacency, Builder, Payoff};
pub use play::{State, View};
pub use seats::{Seat, SeatReport};
pub use table::Table;

use crate::{Error, Result};
use cards::HandSet;

/// The seven-field game. Its players are the teams; without teams, the seats.
///
/// ```
/// use parlour::{Solver, games::SevenFields};
///
/// let game = SevenFields::builder().budgets([0, 0]).build()?;
/// assert!(Solver::new(&game).solve()?.bounds()?.contains(0.5));
/// # Ok::<(), parlour::Error>(())
/// ```
#[derive(Clone, Serialize, Deserialize)]
#[serde(try_from = "Builder", into = "Builder")]
pub struct SevenFields {
    options: Builder,
    team_of: Vec<usize>,
    teams: Vec<Team>,
}

#[derive(Clone)]
struct Team {
    seats: Vec<usize>,
    seat_bits: u16,
    hands: Arc<HandSet>,
}

impl SevenFields {
    /// The default options, to change and then [`build`](Builder::build).
    pub fn builder() -> Builder {
        Builder::default()
    }

    fn new(options: Builder, team_of: Vec<usize>) -> Self {
        let team = |team: usize| {
            let seats: Vec<usize> =
                (0..team_of.len()).filter(|&seat| team_of[seat] == team).collect();
            let hands = Arc::new(HandSet::new(seats.len(), options.fields as u8));
            Team { seat_bits: seats.iter().map(|seat| 1 << seat).sum(), seats, hands }
        };
        let teams = (0..).take_while(|team| team_of.contains(team)).map(team).collect();
        Self { options, team_of, teams }
    }

    /// The number of seats.
    pub fn seats(&self) -> usize {
        self.team_of.len()
    }

    /// The number of fields.
    pub fn fields(&self) -> usize {
        self.options.fields
    }

    /// The most that each seat may bid.
    pub fn budgets(&self) -> &[usize] {
        &self.options.budgets
    }

    /// The player to whom each seat belongs.
    pub fn teams(&self) -> &[usize] {
        &self.team_of
    }

    fn picks(&self, team: usize) -> Vec<Action> {
        self.hand_set(team).hands.iter().copied().map(Action::Pick).collect()
    }

    /// The seats that win if they end on these `fields`, one a seat, and `holder` holds the bid.
    pub fn winners(&self, fields: &[u8], holder: Option<usize>) -> Result<Vec<usize>> {
        let is_field = |&field: &u8| (1..=self.fields()).contains(&field.into());
        if fields.len() != self.seats()
            || !fields.iter().all(is_field)
            || holder >= Some(self.seats())
        {
            let reason = format!("{fields:?} with the holder {holder:?} is no ending of this game");
            return Err(Error::option("fields", reason));
        }
        let mut table = Table::new(self.seats());
        table.holder = holder.map(|holder| holder as u8);
        (0..self.seats())
            .filter(|&seat| Some(seat) != holder)
            .for_each(|seat| table.show(seat, fields[seat]));
        let winners =
            table.winners(self.options.adjacency, holder.map_or(1, |holder| fields[holder]));
        Ok((0..self.seats()).filter(|seat| winners >> seat & 1 == 1).collect())
    }
}

impl TryFrom<Builder> for SevenFields {
    type Error = Error;

    fn try_from(builder: Builder) -> Result<Self> {
        builder.build()
    }
}

impl From<SevenFields> for Builder {
    fn from(game: SevenFields) -> Self {
        game.options
    }
}

/// The game and its options, on one line.
impl fmt::Display for SevenFields {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.options.fmt(f)
    }
}

impl fmt::Debug for SevenFields {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("SevenFields").field(&self.options).finish()
    }
}
