//! The options of a round, and their validation.

use std::fmt;
use std::ops::RangeInclusive;

use serde::{Deserialize, Serialize};

use super::LiarsDice;
use crate::games::multisets;
use crate::{Error, Result, names};

pub(super) const MAX_PLAYERS: usize = 6;
const MAX_DICE: usize = 20;
const MAX_BIDS: usize = 360;
const MAX_HANDS: f64 = 100_000.0;
/// The most pairs of a hand and a choice of dice to lay open.
const MAX_LAYINGS: f64 = 5e6;
const MAX_STAKE: f64 = 1e9;

/// Which bids outrank which.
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
pub enum Raise {
    /// By quantity, then by face.
    #[default]
    Quantity,
    /// By the larger of quantity and face alone.
    Max,
    /// By face, then by quantity.
    Face,
    /// By quantity, with `q` wilds just above `2q` of any plain face, and no opening on wilds.
    Perudo,
    /// By quantity, with `q` wilds just above `2q - 1` of any plain face.
    Bluff,
}

/// Which face counts as any other. A bid on that face counts only the dice that show it.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, strum::Display, strum::VariantArray,
)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
#[strum(serialize_all = "kebab-case")]
pub enum Wild {
    /// No face.
    None,
    /// The face 1.
    Ones,
    /// The highest face.
    Top,
}

names::named!(Raise, "raise");
names::named!(Wild, "wild");

/// The options of [`LiarsDice`]. By default two players have five six-sided dice each, bids rise by
/// quantity, nothing is wild, and the stake is 1.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[must_use]
pub struct Builder {
    dice: Option<Vec<usize>>,
    faces: Option<usize>,
    raise: Raise,
    wild: Option<Wild>,
    stake: Option<f64>,
    cut: Option<f64>,
    everyone_loses: bool,
    reroll: bool,
    banknotes: Option<usize>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub(super) calza: bool,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    palifico: bool,
}

impl Builder {
    /// The dice of each of two to six players: from 1 to 20.
    pub fn dice(mut self, dice: impl IntoIterator<Item = usize>) -> Self {
        self.dice = Some(dice.into_iter().collect());
        self
    }

    /// The faces of a die: from 2 to 10.
    pub fn faces(mut self, faces: usize) -> Self {
        self.faces = Some(faces);
        self
    }

    /// Which bids outrank which.
    pub fn raise(mut self, raise: Raise) -> Self {
        self.raise = raise;
        self
    }

    /// The wild face. By default ones under [`Raise::Perudo`], the top face under
    /// [`Raise::Bluff`], and otherwise none.
    pub fn wild(mut self, wild: Wild) -> Self {
        self.wild = Some(wild);
        self
    }

    /// What the loser pays.
    pub fn stake(mut self, stake: f64) -> Self {
        self.stake = Some(stake);
        self
    }

    /// What each player who neither wins nor loses gets of the stake.
    pub fn cut(mut self, cut: f64) -> Self {
        self.cut = Some(cut);
        self
    }

    /// Whether all the others pay the stake to a bidder whose called bid is exactly right.
    pub fn everyone_loses(mut self, everyone_loses: bool) -> Self {
        self.everyone_loses = everyone_loses;
        self
    }

    /// Whether a player may, before bidding, lay open two or more dice and roll the rest again.
    pub fn reroll(mut self, reroll: bool) -> Self {
        self.reroll = reroll;
        self
    }

    /// Whether a player may, on their turn, call the standing bid exact. If it is, the caller wins
    /// the round, and otherwise loses it.
    pub fn calza(mut self, calza: bool) -> Self {
        self.calza = calza;
        self
    }

    /// Two players hold serial numbers of so many digits, 0 to 9, instead of dice.
    pub fn banknotes(mut self, digits: usize) -> Self {
        self.banknotes = Some(digits);
        self
    }

    /// Only a match makes such a round.
    pub(super) fn palifico(mut self, palifico: bool) -> Self {
        self.palifico = palifico;
        self
    }

    /// The game, or the reason why these options make none.
    pub fn build(self) -> Result<LiarsDice> {
        let options = self.resolve()?;
        options.check_dice()?;
        options.check_stakes()?;
        Ok(LiarsDice::new(self, options))
    }

    /// The name of an option that is set and says what a round pays.
    pub(super) fn first_money_option(&self) -> Option<&'static str> {
        let set = [
            ("stake", self.stake.is_some()),
            ("cut", self.cut.is_some()),
            ("everyone-loses", self.everyone_loses),
        ];
        set.into_iter().find(|&(_, is_set)| is_set).map(|(name, _)| name)
    }

    fn resolve(&self) -> Result<Options> {
        let (dice, faces) = match (self.banknotes, self.faces.unwrap_or(6)) {
            (Some(digits), _) => (self.serial_numbers(digits)?, 0..=9),
            (None, faces @ 2..=10) => (self.dice.clone().unwrap_or(vec![5, 5]), 1..=faces as u8),
            (None, faces) => {
                return Err(Error::option("faces", format!("{faces} is not from 2 to 10")));
            }
        };
        let wild = match (self.wild, self.raise) {
            (Some(Wild::None), Raise::Perudo | Raise::Bluff) => {
                return Err(Error::option(
                    "wild",
                    format!("the rule {} needs a wild face: ones or top", self.raise),
                ));
            }
            (Some(Wild::Ones), _) | (None, Raise::Perudo) => Some(1),
            (Some(Wild::Top), _) | (None, Raise::Bluff) => Some(*faces.end()),
            _ => None,
        };
        let Self { raise, everyone_loses, reroll, calza, .. } = *self;
        let (stake, cut) = (self.stake.unwrap_or(1.0), self.cut.unwrap_or(0.0));
        let (wild, is_palifico) = (wild.filter(|_| !self.palifico), self.palifico);
        Ok(Options {
            dice,
            faces,
            raise,
            wild,
            stake,
            cut,
            everyone_loses,
            reroll,
            calza,
            is_palifico,
        })
    }

    fn serial_numbers(&self, digits: usize) -> Result<Vec<usize>> {
        let reason = if self.dice.is_some() || self.faces.is_some() {
            "two players hold digits 0 to 9, so dice and faces cannot be given too".into()
        } else if self.reroll {
            "a serial number cannot be rerolled".into()
        } else if !(1..=10).contains(&digits) {
            format!("a serial number has 1 to 10 digits, not {digits}")
        } else {
            return Ok(vec![digits; 2]);
        };
        Err(Error::option("banknotes", reason))
    }
}

/// The options with every default filled in.
#[derive(Clone, Debug)]
pub(super) struct Options {
    pub dice: Vec<usize>,
    pub faces: RangeInclusive<u8>,
    pub raise: Raise,
    pub wild: Option<u8>,
    pub stake: f64,
    pub cut: f64,
    pub everyone_loses: bool,
    pub reroll: bool,
    pub calza: bool,
    /// Whether a raise must keep the face. Nothing is wild then.
    pub is_palifico: bool,
}

impl Options {
    pub fn total_dice(&self) -> usize {
        self.dice.iter().sum()
    }

    /// How many sides of a die count as `face`.
    pub fn sides(&self, face: u8) -> u8 {
        1 + u8::from(self.wild.is_some_and(|wild| wild != face))
    }

    fn check_dice(&self) -> Result<()> {
        let players = self.dice.len();
        if !(2..=MAX_PLAYERS).contains(&players) {
            let reason = format!(
                "give the dice of 2 to {MAX_PLAYERS} players, such as 5,5, not of {players}"
            );
            return Err(Error::option("dice", reason));
        }
        if let Some(player) = self.dice.iter().position(|dice| !(1..=MAX_DICE).contains(dice)) {
            let reason = format!(
                "player {player} has {} dice, and needs 1 to {MAX_DICE}",
                self.dice[player]
            );
            return Err(Error::option("dice", reason));
        }
        let (faces, most) = (self.faces.len(), self.dice.iter().copied().max().unwrap_or(0));
        let (hands, bids) = (multisets::count(faces, most), faces * self.total_dice());
        let layings: f64 = (2..most).map(|size| hands * multisets::count(faces, size)).sum();
        let size = if hands > MAX_HANDS {
            format!(
                "{most} dice of {faces} faces make {hands} hands, past the limit of {MAX_HANDS}"
            )
        } else if bids > MAX_BIDS {
            format!("there are {bids} bids, past the limit of {MAX_BIDS}")
        } else if self.reroll && layings > MAX_LAYINGS {
            format!(
                "rerolls make {layings} pairs of a hand and open dice, past the limit of {MAX_LAYINGS}"
            )
        } else {
            return Ok(());
        };
        Err(Error::too_large(size, "use fewer dice or faces"))
    }

    fn check_stakes(&self) -> Result<()> {
        let Self { stake, cut, .. } = *self;
        let neutral = (self.dice.len() - 2) as f64;
        if !(1.0 / MAX_STAKE..=MAX_STAKE).contains(&stake) {
            Err(Error::option(
                "stake",
                format!("{stake} is not a positive amount from 1e-9 to 1e9"),
            ))
        } else if !(0.0..=MAX_STAKE).contains(&cut) {
            Err(Error::option("cut", format!("{cut} is not an amount from 0 to 1e9")))
        } else if cut > 0.0 && neutral == 0.0 {
            Err(Error::option(
                "cut",
                "it goes to neutral players, and with two players there are none",
            ))
        } else if cut * neutral > stake {
            Err(Error::option(
                "cut",
                format!(
                    "{cut} for each of {neutral} neutral players is more than the stake of {stake}"
                ),
            ))
        } else {
            Ok(())
        }
    }
}

impl fmt::Display for Options {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if *self.faces.start() == 0 {
            write!(f, "Liar's Dice on banknotes of {} digits", self.dice[0])?;
        } else {
            let dice: Vec<String> = self.dice.iter().map(usize::to_string).collect();
            let name = if self.raise == Raise::Perudo { "Perudo" } else { "Liar's Dice" };
            write!(f, "{name}, {} dice of {} faces", dice.join(" v "), self.faces.len())?;
        }
        let notes = [
            Some(format!("raise rule {}", self.raise)),
            self.wild.map(|face| format!("{face}s wild")),
            (self.stake != 1.0).then(|| format!("stake {}", self.stake)),
            (self.cut != 0.0).then(|| format!("cut {}", self.cut)),
            self.everyone_loses.then(|| "everyone loses to an exact bid".into()),
            self.reroll.then(|| "rerolls".into()),
            self.calza.then(|| "calza".into()),
            self.is_palifico.then(|| "palifico round".into()),
        ];
        notes.into_iter().flatten().try_for_each(|note| write!(f, ", {note}"))
    }
}
