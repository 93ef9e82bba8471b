//! Picks the engine for a game and the options.

use super::Algorithm;
use super::cfr::flat::{FlatEngine, FlatState};
use super::cfr::public::{PublicEngine, PublicState};
use super::cfr::sampling::SamplingEngine;
use super::checkpoint::{Checkpoint, Resumable};
use super::options::Options;
use super::stages::StagesEngine;
use crate::game::PublicForm;
use crate::solve::tuning::public::FINEST_PUBLIC_TARGET;
use crate::tree::Tree;
use crate::{Error, Game, Result, Size, TreeKind, Turn};

pub(super) fn start<'a, G: Game>(
    game: &'a G,
    options: &Options,
) -> Result<Box<dyn Resumable<G> + 'a>> {
    let rule = options.algorithm.rule();
    let sample = || Ok(Box::new(SamplingEngine::start(game, options)?) as Box<dyn Resumable<G>>);
    if options.algorithm == Algorithm::Mccfr {
        return sample();
    }
    if goes_by_stages(game, options)? {
        return Ok(Box::new(StagesEngine::new(game, options, None)?));
    }
    if let Some(form) = public_form(game, options)? {
        let (rules, memory) = (form.rules, options.limits.memory);
        return match PublicState::new(rules, rule, options.seed, memory) {
            Err(Error::TooLarge { .. }) if rule.is_none() && options.tree == TreeKind::Auto => {
                sample()
            }
            state => Ok(Box::new(PublicEngine::new(rules, state?, memory))),
        };
    }
    let tree = match Tree::compile(game, options.limits.memory) {
        Err(Error::TooLarge { .. }) if rule.is_none() && options.tree == TreeKind::Auto => {
            return sample();
        }
        tree => tree?,
    };
    let state = FlatState::new(&tree.form, rule, options.seed);
    Ok(Box::new(FlatEngine::new(tree, state)?))
}

/// A named update rule runs on the whole flat tree, as in its paper, if that tree is small. So does
/// a target that is too fine for `f32`.
fn prefers_flat<G: Game>(game: &G, options: &Options) -> Result<bool> {
    let wants_flat =
        options.algorithm != Algorithm::Auto || options.target() < FINEST_PUBLIC_TARGET;
    Ok(wants_flat && Size::estimate(game)?.is_small(options.limits.memory))
}

fn goes_by_stages<G: Game>(game: &G, options: &Options) -> Result<bool> {
    Ok(match (options.tree, game.staged_form()) {
        (TreeKind::Flat, _) | (_, None) => false,
        (TreeKind::Public, _) => true,
        _ => !prefers_flat(game, options)?,
    })
}

/// The public form, if that is the one to solve on.
fn public_form<'a, G: Game>(game: &'a G, options: &Options) -> Result<Option<PublicForm<'a, G>>> {
    Ok(match (options.tree, game.public_form()) {
        (TreeKind::Public, _) => Some(PublicForm::of(game)?),
        (TreeKind::Flat, _) | (_, None) => None,
        (_, Some(form)) if form.rules.cursor().turn() == Turn::Over => None,
        _ if prefers_flat(game, options)? => None,
        (_, form) => form,
    })
}

pub(super) fn resume<'a, G: Game>(
    game: &'a G,
    options: &Options,
    checkpoint: Checkpoint,
) -> Result<Box<dyn Resumable<G> + 'a>> {
    match checkpoint {
        Checkpoint::Flat(state) => {
            Ok(Box::new(FlatEngine::new(Tree::compile(game, options.limits.memory)?, state)?))
        }
        Checkpoint::Public(state) => {
            let rules = PublicForm::of(game)?.rules;
            Ok(Box::new(PublicEngine::new(rules, state.attach(rules)?, options.limits.memory)))
        }
        Checkpoint::Stages(state) => Ok(Box::new(StagesEngine::new(game, options, Some(state))?)),
        Checkpoint::Sampling(state) => Ok(Box::new(SamplingEngine::resume(game, options, state)?)),
    }
}
