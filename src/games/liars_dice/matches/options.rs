//! The options of a match, and their validation.

use serde::{Deserialize, Serialize};

use super::Match;
use crate::games::liars_dice::options::{Builder, MAX_PLAYERS, Raise};
use crate::{Error, Result, names};

const DEFAULT_MUGS: usize = 11;
const DEFAULT_LIMIT: usize = 3;
const PALIFICO_PLAYERS: usize = 3;
/// The most mugs in a tavern match, and the highest limit.
const MAX_MUGS: usize = 200;
const DEFAULT_CALZAS: usize = 3;
const MAX_CALZAS: usize = 100;
const MAX_THIRST: f64 = 1e9;

/// What the loser of a round suffers, and how the match ends.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, strum::Display, strum::VariantArray,
)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
#[strum(serialize_all = "kebab-case")]
pub enum MatchKind {
    /// The loser gives up a die. The last player with any gets 1.
    Dice,
    /// The loser gives up as many dice as the bid was off by, and an exact bid costs all the others
    /// one. The winner opens the next round. The last player with any dice gets 1.
    Bluff,
    /// The loser drinks a mug. Those who have drunk most in the end share the bill for all.
    Tavern,
    /// The loser drinks. The first to reach their limit pays 1, which the others share.
    LastStanding,
}

names::named!(MatchKind, "match");

/// The rules of a boxed game.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display, strum::VariantArray)]
#[non_exhaustive]
#[strum(serialize_all = "kebab-case")]
pub enum Rules {
    /// [`MatchKind::Dice`] and [`Raise::Perudo`], with palifico while three players are in. The
    /// optional calza call is not modelled.
    Perudo,
    /// [`MatchKind::Bluff`] and [`Raise::Bluff`]. Not modelled: the optional reroll after a bid,
    /// and the edition in which an exact bid costs the caller alone.
    Bluff,
}

names::named!(Rules, "rules");

impl Rules {
    /// What is played for.
    pub fn kind(self) -> MatchKind {
        match self {
            Self::Perudo => MatchKind::Dice,
            Self::Bluff => MatchKind::Bluff,
        }
    }

    /// Which bids outrank which.
    pub fn raise(self) -> Raise {
        match self {
            Self::Perudo => Raise::Perudo,
            Self::Bluff => Raise::Bluff,
        }
    }

    /// The options of a match under these rules, with the dice and faces of `round`.
    ///
    /// ```
    /// use parlour::games::liars_dice::{LiarsDice, Rules};
    ///
    /// let game = Rules::Perudo.builder(LiarsDice::builder().dice([5, 5, 5])).build()?;
    /// assert!(game.to_string().contains("palifico"));
    /// # Ok::<(), parlour::Error>(())
    /// ```
    pub fn builder(self, round: Builder) -> MatchBuilder {
        let builder = MatchBuilder::new(self.kind()).round(round.raise(self.raise()));
        if self == Self::Perudo { builder.palifico(PALIFICO_PLAYERS) } else { builder }
    }
}

/// The options of a [`Match`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[must_use]
pub struct MatchBuilder {
    pub(super) kind: MatchKind,
    #[serde(default)]
    round: Builder,
    mugs: Option<usize>,
    thirst: Option<f64>,
    limits: Option<Vec<usize>>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) palifico: Option<usize>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    calza_limit: Option<usize>,
}

/// The kind of match with its defaults filled in.
#[derive(Debug)]
pub(super) enum Goal {
    KeepDice,
    Tavern { mugs: usize, thirst: f64 },
    LastStanding { limits: Vec<usize> },
}

impl MatchBuilder {
    pub(super) fn new(kind: MatchKind) -> Self {
        Self {
            kind,
            round: Builder::default(),
            mugs: None,
            thirst: None,
            limits: None,
            palifico: None,
            calza_limit: None,
        }
    }

    /// The options of the first round. They may set no stake, cut or everyone-loses rule.
    pub fn round(mut self, round: Builder) -> Self {
        self.round = round;
        self
    }

    /// The mugs of a tavern match: up to 200, and no multiple of the players. The default is 11.
    pub fn mugs(mut self, mugs: usize) -> Self {
        self.mugs = Some(mugs);
        self
    }

    /// What drinking a mug is worth in a tavern match, where one costs 1. The default is 1.
    pub fn thirst(mut self, thirst: f64) -> Self {
        self.thirst = Some(thirst);
        self
    }

    /// The drinks at which each player of a last-standing match passes out: from 1 to 200. The
    /// default is 3 each.
    pub fn limits(mut self, limits: impl IntoIterator<Item = usize>) -> Self {
        self.limits = Some(limits.into_iter().collect());
        self
    }

    /// When a player has just fallen from two dice to one, and at least so many `players` are still
    /// in, that player opens a palifico round: no face is wild, any face may open, and a raise must
    /// keep the face. It needs [`MatchKind::Dice`] and [`Raise::Perudo`].
    pub fn palifico(mut self, players: usize) -> Self {
        self.palifico = Some(players);
        self
    }

    /// In a match for dice, the right calls after which calza may no longer be called: 3 by
    /// default. Each gives a die back, so without a limit the match need never end.
    pub fn calza_limit(mut self, calls: usize) -> Self {
        self.calza_limit = Some(calls);
        self
    }

    pub(super) fn most_calzas(&self) -> usize {
        usize::from(self.round.calza) * self.calza_limit.unwrap_or(DEFAULT_CALZAS)
    }

    /// The match, or the reason why these options make none.
    pub fn build(self) -> Result<Match> {
        if let Some(option) = self.round.first_money_option() {
            return Err(Error::option(option, "a match has payoffs of its own, not a round's"));
        }
        let strays = [
            ("mugs", self.mugs.is_some(), MatchKind::Tavern),
            ("thirst", self.thirst.is_some(), MatchKind::Tavern),
            ("limits", self.limits.is_some(), MatchKind::LastStanding),
        ];
        if let Some((option, _, kind)) = strays.iter().find(|stray| stray.1 && stray.2 != self.kind)
        {
            return Err(Error::option(option, format!("only the match {kind} has that option")));
        }
        let first_round = self.round.clone().build()?;
        let players = first_round.dice().len();
        if let Some(least) = self.palifico {
            if self.kind != MatchKind::Dice || first_round.shared.options.raise != Raise::Perudo {
                return Err(Error::option(
                    "palifico",
                    "it belongs to Perudo: a match for dice, with the raise rule perudo",
                ));
            } else if !(2..=MAX_PLAYERS).contains(&least) {
                let reason = format!("{least} is not a number of players from 2 to {MAX_PLAYERS}");
                return Err(Error::option("palifico", reason));
            }
        }
        if let Some(calls) = self.calza_limit {
            if !(self.round.calza && matches!(self.kind, MatchKind::Dice | MatchKind::Bluff)) {
                return Err(Error::option(
                    "calza-limit",
                    "it belongs to a match for dice, with calza",
                ));
            } else if !(1..=MAX_CALZAS).contains(&calls) {
                return Err(Error::option(
                    "calza-limit",
                    format!("{calls} is not from 1 to {MAX_CALZAS}"),
                ));
            }
        }
        let goal = match self.kind {
            MatchKind::Dice | MatchKind::Bluff => Goal::KeepDice,
            MatchKind::Tavern => self.tavern(players)?,
            MatchKind::LastStanding => self.last_standing(players)?,
        };
        Ok(Match::new(self, goal, first_round))
    }

    fn tavern(&self, players: usize) -> Result<Goal> {
        let (mugs, thirst) = (self.mugs.unwrap_or(DEFAULT_MUGS), self.thirst.unwrap_or(1.0));
        if !(1..=MAX_MUGS).contains(&mugs) {
            Err(Error::option("mugs", format!("{mugs} is not from 1 to {MAX_MUGS}")))
        } else if mugs.is_multiple_of(players) {
            let reason = format!("{mugs} divide evenly among {players} players, so all could tie");
            Err(Error::option("mugs", reason))
        } else if !(-MAX_THIRST..=MAX_THIRST).contains(&thirst) {
            Err(Error::option("thirst", format!("{thirst} is not an amount from -1e9 to 1e9")))
        } else {
            Ok(Goal::Tavern { mugs, thirst })
        }
    }

    fn last_standing(&self, players: usize) -> Result<Goal> {
        let limits = self.limits.clone().unwrap_or(vec![DEFAULT_LIMIT; players]);
        let reason = match limits.iter().position(|limit| !(1..=MAX_MUGS).contains(limit)) {
            _ if limits.len() != players => {
                format!("{} are listed for {players} players", limits.len())
            }
            Some(player) => {
                format!("player {player} has {}, and needs 1 to {MAX_MUGS}", limits[player])
            }
            None => return Ok(Goal::LastStanding { limits }),
        };
        Err(Error::option("limits", reason))
    }
}
