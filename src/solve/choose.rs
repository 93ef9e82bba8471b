//! Which method solves which game.

use super::Algorithm;
use super::cfr::flat::{FlatEngine, FlatState};
use super::cfr::sampling::SamplingEngine;
use super::engine::{Checkpoint, Engine};
use super::solver::Options;
use crate::tree::Tree;
use crate::{Error, Game, Result, TreeKind};

pub(super) fn start<'a, G: Game>(
    game: &'a G,
    options: &Options,
) -> Result<Box<dyn Engine<G> + 'a>> {
    let rule = options.algorithm.rule();
    let sample = || Ok(Box::new(SamplingEngine::start(game, options)?) as Box<dyn Engine<G>>);
    if options.algorithm == Algorithm::Mccfr {
        return sample();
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

pub(super) fn resume<'a, G: Game>(
    game: &'a G,
    options: &Options,
    checkpoint: Checkpoint,
) -> Result<Box<dyn Engine<G> + 'a>> {
    match checkpoint {
        Checkpoint::Flat(state) => {
            Ok(Box::new(FlatEngine::new(Tree::compile(game, options.limits.memory)?, state)?))
        }
        Checkpoint::Sampling(state) => Ok(Box::new(SamplingEngine::resume(game, options, state)?)),
    }
}
