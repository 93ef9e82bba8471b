//! Strategies in their stored form, which needs nothing of a game's own types.

use std::borrow::Cow;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::game::stages::Plan;
use crate::game::{PublicForm, StagedForm};
use crate::strategy::sampled::{Met, Sampled, Witnesses};
use crate::strategy::{Part, PublicStrategy, StagedStrategy, TabularStrategy};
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
    Staged(Arc<StagedStrategy>),
    /// The staged strategy that the player before has, which holds every seat.
    StagedAsBefore,
}

pub(super) fn store<G: Game>(profile: &Profile<G>) -> Result<Vec<StoredPart<'_>>> {
    let store = |player: usize| match (&profile.parts[..player], &profile.parts[player]) {
        ([.., Part::Staged(before)], Part::Staged(own)) if Arc::ptr_eq(before, own) => {
            Ok(StoredPart::StagedAsBefore)
        }
        (_, part) => store_part(part),
    };
    (0..profile.players()).map(store).collect()
}

fn store_part<G: Game>(part: &Part<G>) -> Result<StoredPart<'_>> {
    Ok(match part {
        Part::Uniform => StoredPart::Uniform,
        Part::Table(table) => StoredPart::Table(Cow::from(&table.probabilities)),
        Part::Sampled(sampled) => {
            StoredPart::Sampled(sampled.met.witnesses.clone(), Cow::from(&sampled.probabilities))
        }
        Part::Public(strategy) => StoredPart::Public(strategy.clone()),
        Part::Staged(strategy) => StoredPart::Staged(strategy.clone()),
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
                Part::Table(Arc::new(TabularStrategy {
                    catalogue,
                    probabilities: probabilities.into(),
                }))
            }
            StoredPart::Public(strategy) => {
                strategy.validate(PublicForm::of(game)?.rules, player)?;
                Part::Public(strategy)
            }
            StoredPart::Staged(strategy) => {
                let stages = StagedForm::of(game)?.stages;
                strategy.validate(stages, &Plan::new(stages, memory)?)?;
                Part::Staged(strategy)
            }
            StoredPart::StagedAsBefore => match &profile.parts[..player] {
                [.., before @ Part::Staged(_)] => before.clone(),
                _ => return Err(Error::strategy("the file has no strategy for the stages")),
            },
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
