//! Which method solves which game.

use super::Algorithm;
use super::cfr::flat::{FlatEngine, FlatState};
use super::engine::{Checkpoint, Engine};
use super::solver::Options;
use crate::tree::Tree;
use crate::{Error, Game, Result};

pub(super) fn start<'a, G: Game>(
    game: &'a G,
    options: &Options,
) -> Result<Box<dyn Engine<G> + 'a>> {
    let rule = options.algorithm.rule();
    if rule.is_none() && options.algorithm != Algorithm::Auto {
        return Err(Error::unsupported(format!(
            "{} does not apply to this game",
            options.algorithm
        )));
    }
    let tree = Tree::compile(game, options.limits.memory)?;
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
    }
}
