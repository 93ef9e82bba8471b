//! The flags of Liar's Dice and of its matches.

use parlour::Budget;
use parlour::formats::saved::StoredGame;
use parlour::games::liars_dice::{
    Builder, LiarsDice, Match, MatchBuilder, MatchKind, Raise, Rules, Wild,
};

use crate::args::{PerPlayer, amount, per_player, whole_number};
use crate::failure::Failure;
use crate::games::shown::{Chosen, GameFlags};

/// Liar's Dice
#[derive(clap::Args)]
pub struct Flags {
    /// The dice of each of 2 to 6 players [default: 5,5]
    #[arg(long, value_name = "N,N", allow_hyphen_values = true, value_parser = per_player)]
    dice: Option<PerPlayer>,
    /// The faces of a die, from 2 to 10 [default: 6]
    #[arg(long, value_name = "N", allow_hyphen_values = true, value_parser = whole_number)]
    faces: Option<usize>,
    /// Which bids outrank which: quantity, max, face, perudo or bluff [default: quantity]
    #[arg(long, value_name = "RULE")]
    raise: Option<Raise>,
    /// The face that counts as any: none, ones or top [default: ones for perudo, top for bluff, else none]
    #[arg(long, value_name = "FACE", value_parser = wild)]
    wild: Option<WildFace>,
    /// What the loser pays [default: 1]
    #[arg(long, value_name = "S", allow_hyphen_values = true, value_parser = amount)]
    stake: Option<f64>,
    /// What each neutral player gets of the stake [default: 0]
    #[arg(long, value_name = "C", allow_hyphen_values = true, value_parser = amount)]
    cut: Option<f64>,
    /// All the others pay a bidder whose called bid is exactly right
    #[arg(long)]
    everyone_loses: bool,
    /// Before bidding, a player may lay open two or more dice and roll the rest again
    #[arg(long)]
    reroll: bool,
    /// A player may call the standing bid exact, and wins the round if it is
    #[arg(long)]
    calza: bool,
    /// The right calls of calza that a match for dice allows; each gives a die back [default: 3]
    #[arg(long, value_name = "N", allow_hyphen_values = true, value_parser = whole_number)]
    calza_limit: Option<usize>,
    /// Two players hold serial numbers of so many digits instead of dice [default: 7]
    #[arg(long, value_name = "DIGITS", num_args = 0..=1, default_missing_value = "7", allow_negative_numbers = true, value_parser = whole_number)]
    banknotes: Option<usize>,
    /// Play a match of many rounds: dice, bluff, tavern or last-standing
    #[arg(long = "match", value_name = "KIND")]
    kind: Option<MatchKind>,
    /// Play a boxed game: perudo (--match dice --raise perudo --palifico) or bluff (--match bluff --raise bluff)
    #[arg(long, value_name = "GAME")]
    rules: Option<Rules>,
    /// Who falls to one die opens a palifico round, while at least N players are in [default: 3]
    #[arg(long, value_name = "N", num_args = 0..=1, default_missing_value = "3", allow_negative_numbers = true, value_parser = whole_number)]
    palifico: Option<usize>,
    /// The mugs of a tavern match [default: 11]
    #[arg(long, value_name = "N", allow_hyphen_values = true, value_parser = whole_number)]
    mugs: Option<usize>,
    /// What drinking a mug is worth in a tavern match, where one costs 1 [default: 1]
    #[arg(long, value_name = "T", allow_hyphen_values = true, value_parser = amount)]
    thirst: Option<f64>,
    /// The drinks at which each player of a last-standing match passes out [default: 3 each]
    #[arg(long, value_name = "N,N", allow_hyphen_values = true, value_parser = per_player)]
    limits: Option<PerPlayer>,
}

/// The wild face, with its number if it was typed as one.
type WildFace = (Wild, Option<usize>);

fn wild(text: &str) -> parlour::Result<WildFace> {
    match text.trim() {
        "1" | "1s" | "one" | "aces" => Ok((Wild::Ones, None)),
        word => match word.trim_end_matches('s').parse() {
            Ok(face) => Ok((Wild::Top, Some(face))),
            Err(_) => Ok((text.parse()?, None)),
        },
    }
}

impl GameFlags for Flags {
    fn choose(self, _: &Budget) -> Result<Chosen, Failure> {
        let top = self.faces.unwrap_or(if self.banknotes.is_some() { 10 } else { 6 });
        if let Some((_, Some(face))) = self.wild
            && face != top
        {
            let cause = format!("--wild {face}: only ones or the top face, {top}, can be wild");
            return Err(Failure::Input(cause));
        }
        Ok(Chosen::from(match self.match_builder()? {
            Some(builder) => StoredGame::LiarsDiceMatch(builder.build()?),
            None => StoredGame::LiarsDice(self.builder().build()?),
        }))
    }
}

impl Flags {
    /// The match, if the flags ask for one.
    fn match_builder(&self) -> Result<Option<MatchBuilder>, Failure> {
        let builder = match self.rules {
            Some(rules) => Some(self.boxed(rules)?),
            None => self.kind.map(|kind| Match::builder(kind).round(self.builder())),
        };
        let Some(builder) = builder else {
            let strays = [
                (
                    self.palifico.is_some(),
                    "--palifico needs --match dice --raise perudo, or --rules perudo",
                ),
                (self.calza_limit.is_some(), "--calza-limit needs --calza and a match for dice"),
                (self.mugs.is_some(), "--mugs needs --match tavern"),
                (self.thirst.is_some(), "--thirst needs --match tavern"),
                (self.limits.is_some(), "--limits needs --match last-standing"),
            ];
            let stray = strays.into_iter().find(|&(is_given, _)| is_given);
            return stray.map_or(Ok(None), |(_, cause)| Err(Failure::Input(cause.into())));
        };
        let builder = self.palifico.into_iter().fold(builder, MatchBuilder::palifico);
        let builder = self.calza_limit.into_iter().fold(builder, MatchBuilder::calza_limit);
        let builder = self.mugs.into_iter().fold(builder, MatchBuilder::mugs);
        let builder = self.thirst.into_iter().fold(builder, MatchBuilder::thirst);
        Ok(Some(
            self.limits.iter().map(|limits| limits.0.clone()).fold(builder, MatchBuilder::limits),
        ))
    }

    fn boxed(&self, rules: Rules) -> Result<MatchBuilder, Failure> {
        let (kind, raise) = (rules.kind(), rules.raise());
        if self.kind.is_some_and(|given| given != kind)
            || self.raise.is_some_and(|given| given != raise)
        {
            let cause =
                format!("--rules {rules} stands for --match {kind} --raise {raise}, and no other");
            return Err(Failure::Input(cause));
        }
        Ok(rules.builder(self.builder()))
    }

    /// The single round, or the first one of the match.
    fn builder(&self) -> Builder {
        let mut builder = LiarsDice::builder()
            .raise(self.raise.unwrap_or_default())
            .everyone_loses(self.everyone_loses)
            .reroll(self.reroll)
            .calza(self.calza);
        if let Some(PerPlayer(dice)) = self.dice.clone() {
            builder = builder.dice(dice);
        }
        if let Some(faces) = self.faces {
            builder = builder.faces(faces);
        }
        if let Some((wild, _)) = self.wild {
            builder = builder.wild(wild);
        }
        if let Some(stake) = self.stake {
            builder = builder.stake(stake);
        }
        if let Some(cut) = self.cut {
            builder = builder.cut(cut);
        }
        if let Some(digits) = self.banknotes {
            builder = builder.banknotes(digits);
        }
        builder
    }
}
