//! The options of the game, and their validation.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::SevenFields;
use crate::games::multisets;
use crate::{Error, Result, names};

pub(super) const MAX_SEATS: usize = 10;
const MAX_FIELDS: usize = 30;
const MAX_BUDGET: usize = 300;
const MAX_HANDS: f64 = 20_000.0;

/// How far the win passes down from the highest occupied field.
#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Eq,
    Serialize,
    Deserialize,
    strum::Display,
    strum::VariantArray,
)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
#[strum(serialize_all = "kebab-case")]
pub enum Adjacency {
    /// To the bottom of the unbroken run of occupied fields: of 5, 6 and 7, field 5 wins.
    #[default]
    Chain,
    /// By one field at most: of 5, 6 and 7, field 6 wins.
    Step,
}

/// What is played for.
#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Eq,
    Serialize,
    Deserialize,
    strum::Display,
    strum::VariantArray,
)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
#[strum(serialize_all = "kebab-case")]
pub enum Payoff {
    /// The winners share 1, and bids are free.
    #[default]
    Prize,
    /// Each seat puts in 1 and its last bid, and the winners share the pot.
    Pot,
}

names::named!(Adjacency, "adjacency");
names::named!(Payoff, "payoff");

/// The options of [`SevenFields`]. By default two seats with budgets 2 and 1 play on seven fields.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[must_use]
pub struct Builder {
    pub(super) budgets: Vec<usize>,
    pub(super) fields: usize,
    pub(super) adjacency: Adjacency,
    pub(super) payoff: Payoff,
    teams: Option<Vec<usize>>,
}

impl Default for Builder {
    fn default() -> Self {
        Self {
            budgets: vec![2, 1],
            fields: 7,
            adjacency: Adjacency::Chain,
            payoff: Payoff::Prize,
            teams: None,
        }
    }
}

impl Builder {
    /// The most that each of two to ten seats may bid: from 0 to 300.
    pub fn budgets(mut self, budgets: impl IntoIterator<Item = usize>) -> Self {
        self.budgets = budgets.into_iter().collect();
        self
    }

    /// The number of fields: from 1 to 30.
    pub fn fields(mut self, fields: usize) -> Self {
        self.fields = fields;
        self
    }

    /// How far the win passes down.
    pub fn adjacency(mut self, adjacency: Adjacency) -> Self {
        self.adjacency = adjacency;
        self
    }

    /// What is played for.
    pub fn payoff(mut self, payoff: Payoff) -> Self {
        self.payoff = payoff;
        self
    }

    /// The team of each seat, numbered from 0 without a gap. Each team is one player. By default
    /// every seat plays alone.
    pub fn teams(mut self, teams: impl IntoIterator<Item = usize>) -> Self {
        self.teams = Some(teams.into_iter().collect());
        self
    }

    /// The game, or the reason why these options make none.
    pub fn build(self) -> Result<SevenFields> {
        let seats = self.budgets.len();
        if !(2..=MAX_SEATS).contains(&seats) {
            let reason =
                format!("give the budgets of 2 to {MAX_SEATS} seats, such as 2,1, not of {seats}");
            return Err(Error::option("budgets", reason));
        }
        if let Some(seat) = self.budgets.iter().position(|&budget| budget > MAX_BUDGET) {
            let reason =
                format!("seat {seat} has {}, past the limit of {MAX_BUDGET}", self.budgets[seat]);
            return Err(Error::option("budgets", reason));
        }
        if !(1..=MAX_FIELDS).contains(&self.fields) {
            return Err(Error::option(
                "fields",
                format!("{} is not from 1 to {MAX_FIELDS}", self.fields),
            ));
        }
        let teams = self.teams.clone().unwrap_or_else(|| (0..seats).collect());
        self.check_teams(&teams)?;
        Ok(SevenFields::new(self, teams))
    }

    fn check_teams(&self, teams: &[usize]) -> Result<()> {
        let seats = self.budgets.len();
        if teams.len() != seats {
            return Err(Error::option(
                "teams",
                format!("{} are listed for {seats} seats", teams.len()),
            ));
        }
        let last = teams.iter().copied().max().unwrap_or(0);
        if let Some(gap) = (0..last).find(|team| !teams.contains(team)) {
            let reason = format!("no seat is in team {gap}; number the teams from 0 without a gap");
            return Err(Error::option("teams", reason));
        }
        if last == 0 {
            return Err(Error::option(
                "teams",
                "all seats are in team 0, which leaves no opponent",
            ));
        }
        let size = |team: usize| teams.iter().filter(|&&own| own == team).count();
        let hands = multisets::count(self.fields, (0..=last).map(size).max().unwrap_or(0));
        if hands > MAX_HANDS {
            let size =
                format!("a team has {hands} ways to pick its cards, past the limit of {MAX_HANDS}");
            return Err(Error::too_large(size, "use fewer fields or smaller teams"));
        }
        Ok(())
    }
}

impl fmt::Display for Builder {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let list =
            |numbers: &[usize]| numbers.iter().map(usize::to_string).collect::<Vec<_>>().join(",");
        let Self { fields, adjacency, payoff, .. } = self;
        write!(
            f,
            "{fields} fields, budgets {}, adjacency {adjacency}, payoff {payoff}",
            list(&self.budgets)
        )?;
        self.teams.iter().try_for_each(|teams| write!(f, ", teams {}", list(teams)))
    }
}
