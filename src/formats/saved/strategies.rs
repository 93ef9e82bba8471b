//! Strategies in their stored form, which needs nothing of a game's own types.

use std::borrow::Cow;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::game::PublicForm;
use crate::strategy::sampled::{Met, Sampled, Witnesses};
use crate::strategy::{Part, PublicStrategy, Table};
use crate::tree::Tree;
use crate::{Bytes, Error, Game, Profile, Result};

/// One player's strategy. Files know a variant by its position, so new ones go last.
#[derive(Serialize, Deserialize)]
pub(super) enum StoredPart<'a> {
    Uniform,
    /// One probability for each sequence of the flat tree.
    Table(Cow<'a, [f64]>),
    Sampled(Arc<Witnesses>, Cow<'a, [f64]>),
    Public(Arc<PublicStrategy>),
}

pub(super) fn store<G: Game>(profile: &Profile<G>) -> Result<Vec<StoredPart<'_>>> {
    profile.parts.iter().map(store_part).collect()
}

fn store_part<G: Game>(part: &Part<G>) -> Result<StoredPart<'_>> {
    Ok(match part {
        Part::Uniform => StoredPart::Uniform,
        Part::Table(table) => StoredPart::Table(Cow::from(&table.probabilities)),
        Part::Sampled(sampled) => {
            StoredPart::Sampled(sampled.met.witnesses.clone(), Cow::from(&sampled.probabilities))
        }
        Part::Public(strategy) => StoredPart::Public(strategy.clone()),
        Part::Custom(_) => return Err(Error::unsupported("a strategy in code cannot be saved")),
    })
}

pub(super) fn restore<G: Game>(
    game: &G,
    parts: Vec<StoredPart>,
    memory: Bytes,
) -> Result<Profile<G>> {
    let mut profile = Profile::uniform(game);
    require_count("players", parts.len(), game.players())?;
    let mut compiled = None;
    for (player, part) in parts.into_iter().enumerate() {
        profile.parts[player] = match part {
            StoredPart::Uniform => Part::Uniform,
            StoredPart::Table(probabilities) => {
                let tree = compiled.take().map_or_else(|| Tree::compile(game, memory), Ok)?;
                let catalogue = compiled.insert(tree).catalogues[player].clone();
                require_count(
                    "probabilities",
                    probabilities.len(),
                    catalogue.decisions.sequences(),
                )?;
                Part::Table(Arc::new(Table { catalogue, probabilities: probabilities.into() }))
            }
            StoredPart::Public(strategy) => {
                strategy.validate(PublicForm::of(game)?.rules, player)?;
                Part::Public(strategy)
            }
            StoredPart::Sampled(witnesses, probabilities) => {
                let met = Arc::new(Met::replay(game, player, &witnesses)?);
                require_count("probabilities", probabilities.len(), met.total_actions())?;
                Part::Sampled(Arc::new(Sampled { met, probabilities: probabilities.into() }))
            }
        };
    }
    Ok(profile)
}

fn require_count(what: &str, stored: usize, needed: usize) -> Result<()> {
    if stored == needed {
        return Ok(());
    }
    Err(Error::strategy(format!("the file has {stored} {what} where the game has {needed}")))
}
