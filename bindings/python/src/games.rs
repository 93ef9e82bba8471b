//! The built-in games, from their keyword arguments.

use parlour::formats::saved::StoredGame;
use parlour::games::liars_dice::{self, Match, MatchBuilder, MatchKind, Raise, Rules};
use parlour::games::{
    Battleship, Goofspiel, Holdem, Kuhn, Leduc, LiarsDice, SevenFields, Sheriff, SoLongSucker,
    battleship, seven_fields, sheriff,
};

use crate::errors::{Fault, Result};
use crate::keywords::{Keywords, With};

pub fn built_in(name: &str, given: &mut Keywords) -> Result<StoredGame> {
    Ok(match name {
        "kuhn" => StoredGame::Kuhn(Kuhn::new(given.count("players")?.unwrap_or(2))?),
        "leduc" => {
            let players = given.count("players")?.unwrap_or(2);
            let ranks = given.count("ranks")?.unwrap_or(players.saturating_add(1));
            let raises = given.count("max_raises")?.unwrap_or(2);
            StoredGame::Leduc(Leduc::with(players, ranks)?.max_raises(raises)?)
        }
        "goofspiel" => {
            let game = Goofspiel::new(given.count("cards")?.unwrap_or(4))?;
            StoredGame::Goofspiel(game.open(given.flag("open")?))
        }
        "holdem" => StoredGame::Holdem(holdem(given)?),
        "battleship" => StoredGame::Battleship(ships(given)?),
        "sheriff" => StoredGame::Sheriff(bargain(given)?),
        "liars-dice" => dice(given)?,
        "seven-fields" => StoredGame::SevenFields(fields(given)?),
        "so-long-sucker" => StoredGame::SoLongSucker(sucker(given)?),
        _ => return Err(Fault::option(format!("there is no built-in game {name:?}"))),
    })
}

fn dice(given: &mut Keywords) -> Result<StoredGame> {
    use liars_dice::Builder;
    let raise: Option<Raise> = given.parsed("raise_rule")?;
    let round = LiarsDice::builder()
        .raise(raise.unwrap_or_default())
        .everyone_loses(given.flag("everyone_loses")?)
        .reroll(given.flag("reroll")?)
        .calza(given.flag("calza")?)
        .with(given.counts("dice")?, Builder::dice)
        .with(given.count("faces")?, Builder::faces)
        .with(given.parsed("wild")?, Builder::wild)
        .with(given.number("stake")?, Builder::stake)
        .with(given.number("cut")?, Builder::cut)
        .with(given.count("banknotes")?, Builder::banknotes);
    let (palifico, mugs) = (given.count("palifico")?, given.count("mugs")?);
    let (thirst, limits) = (given.number("thirst")?, given.counts("limits")?);
    let calza_limit = given.count("calza_limit")?;
    let builder = match (given.parsed::<Rules>("rules")?, given.parsed::<MatchKind>("match")?) {
        (Some(rules), kind) => {
            let (own_kind, own_raise) = (rules.kind(), rules.raise());
            if kind.is_some_and(|kind| kind != own_kind) || raise.is_some_and(|r| r != own_raise) {
                return Err(Fault::option(format!(
                    "invalid rules: {rules} stands for match {own_kind} and raise_rule {own_raise}"
                )));
            }
            rules.builder(round)
        }
        (None, Some(kind)) => Match::builder(kind).round(round),
        _ if palifico.or(mugs).or(calza_limit).is_some()
            || thirst.is_some()
            || limits.is_some() =>
        {
            return Err(Fault::option(
                "palifico, calza_limit, mugs, thirst and limits need match or rules",
            ));
        }
        _ => return Ok(StoredGame::LiarsDice(round.build()?)),
    };
    let builder = builder
        .with(palifico, MatchBuilder::palifico)
        .with(calza_limit, MatchBuilder::calza_limit)
        .with(mugs, MatchBuilder::mugs)
        .with(thirst, MatchBuilder::thirst)
        .with(limits, MatchBuilder::limits);
    Ok(StoredGame::LiarsDiceMatch(builder.build()?))
}

fn holdem(given: &mut Keywords) -> Result<Holdem> {
    use parlour::games::holdem::Builder;
    let (chips, sizes) = ("a whole number of chips", "a list of numbers");
    let ranges: [Option<String>; 2] =
        [given.take("range0", "a string")?, given.take("range1", "a string")?];
    let builder = Holdem::builder()
        .ranges(ranges.each_ref().map(Option::as_deref))
        .with(given.take::<String>("board", "a string")?, Builder::board)
        .with(given.take("pot", chips)?, Builder::pot)
        .with(given.take("stack", chips)?, Builder::stack)
        .with(given.take::<Vec<f64>>("bets", sizes)?, Builder::bets)
        .with(given.take::<Vec<f64>>("raises", sizes)?, Builder::raises);
    Ok(builder.build()?)
}

fn fields(given: &mut Keywords) -> Result<SevenFields> {
    use seven_fields::Builder;
    let builder = SevenFields::builder()
        .with(given.counts("budgets")?, Builder::budgets)
        .with(given.count("fields")?, Builder::fields)
        .with(given.parsed("adjacency")?, Builder::adjacency)
        .with(given.parsed("payoff")?, Builder::payoff)
        .with(given.counts("teams")?, Builder::teams);
    Ok(builder.build()?)
}

fn sucker(given: &mut Keywords) -> Result<SoLongSucker> {
    let game = match (given.parsed("position")?, given.count("players")?, given.count("chips")?) {
        (Some(position), None, None) => SoLongSucker::new(position),
        (Some(_), ..) => return Err(Fault::option("a position takes no players and no chips")),
        (None, players, chips) => SoLongSucker::opening(players.unwrap_or(4), chips.unwrap_or(7))?,
    };
    Ok(game.with(given.parsed("deals")?, SoLongSucker::deals))
}

fn ships(given: &mut Keywords) -> Result<Battleship> {
    let mut own = battleship::Options::default();
    own.board_width = given.count("board_width")?.unwrap_or(own.board_width);
    own.board_height = given.count("board_height")?.unwrap_or(own.board_height);
    own.ship_sizes = given.counts("ship_sizes")?.unwrap_or(own.ship_sizes);
    own.ship_values = given.take("ship_values", "a list of numbers")?.unwrap_or(own.ship_values);
    own.num_shots = given.count("num_shots")?.unwrap_or(own.num_shots);
    let repeats = given.take("allow_repeated_shots", "True or False")?;
    own.allow_repeated_shots = repeats.unwrap_or(own.allow_repeated_shots);
    own.loss_multiplier = given.number("loss_multiplier")?.unwrap_or(own.loss_multiplier);
    Ok(Battleship::new(own)?)
}

fn bargain(given: &mut Keywords) -> Result<Sheriff> {
    let mut own = sheriff::Options::default();
    own.item_value = given.number("item_value")?.unwrap_or(own.item_value);
    own.item_penalty = given.number("item_penalty")?.unwrap_or(own.item_penalty);
    own.sheriff_penalty = given.number("sheriff_penalty")?.unwrap_or(own.sheriff_penalty);
    own.max_items = given.count("max_items")?.unwrap_or(own.max_items);
    own.max_bribe = given.count("max_bribe")?.unwrap_or(own.max_bribe);
    own.num_rounds = given.count("num_rounds")?.unwrap_or(own.num_rounds);
    Ok(Sheriff::new(own)?)
}
