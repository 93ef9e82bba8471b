//! Picks the engine for a game and the options.

use super::Algorithm;
use super::cfr::merged::{MergedEngine, MergedState};
use super::cfr::narrow::{self, NarrowEngine};
use super::cfr::sampling::SamplingEngine;
use super::cfr::whole::{Additions, Layout, WholeEngine, WholeState};
use super::cfr::wide::{self, WideEngine};
use super::checkpoint::{Checkpoint, Resumable};
use super::engine::foreign;
use super::finish::optional;
use super::grow::GrowEngine;
use super::locks;
use super::options::{Options, Parameters};
use super::stages::StagesEngine;
use crate::eval::constant_sum::require_on_random_lines;
use crate::eval::public::Cost;
use crate::game::PublicForm;
use crate::game::public::{Hands, Rules};
use crate::solve::tuning::flat::{
    FINEST_PUBLIC_TARGET, MOST_HISTORIES_PER_SECOND, SPARSE_HISTORIES_PER_SECOND, SPARSITY,
};
use crate::solve::tuning::narrow::MOST_NODES;
use crate::strategy::Locks;
use crate::tree::Tree;
use crate::{Error, Game, Result, Size, TreeKind, Turn};

/// Outside duels, a public tree with up to so many nodes is held whole. More solves larger games as
/// closely as `f64` allows, but walks all the lines that nobody plays.
const MOST_WHOLE_NODES: f64 = 3e4;

pub(super) type AnyEngine<'a, G> = Box<dyn Resumable<G> + 'a>;

pub(super) fn start<'a, G: Game>(
    game: &'a G,
    options: &Options,
    additions: &Additions<'a, G>,
) -> Result<AnyEngine<'a, G>> {
    let is_named = options.algorithm != Algorithm::Auto;
    if needs_raw_state(options, additions) || (is_named && !options.algorithm.gives_way()) {
        return Ok(start_raw(game, options, additions)?);
    }
    if is_named && (game.public_form().is_some() || game.staged_form().is_some()) {
        // A tree that does not fit whole is left to the solver that grows one.
        let layout = match options.tree {
            TreeKind::Flat => None,
            _ if options.tree == TreeKind::Auto && prefers_flat(game, options)? => None,
            _ => optional(Layout::public(game, &options.budget))?,
        };
        if let Some(layout) = layout {
            return Ok(Box::new(WholeEngine::start(game, layout, options, additions)?));
        }
    }
    let may_sample = !is_named && options.tree == TreeKind::Auto;
    let sample = || Ok(Box::new(SamplingEngine::start(game, options)?) as Box<dyn Resumable<G>>);
    if goes_by_stages(game, options)? {
        return Ok(Box::new(StagesEngine::new(game, options, None)?));
    }
    if let Some(form) = public_form(game, options)? {
        require_on_random_lines(game)?;
        if may_sample && form.rules.cursor().summary().is_some() {
            let state = MergedState::new(form.rules, options.seed);
            match MergedEngine::new(form.rules, state, &options.budget) {
                Err(Error::TooLarge { .. } | Error::Stopped { .. }) => {}
                engine => return Ok(Box::new(engine?)),
            }
        }
        return match on_public_tree(game, form.rules, options, additions) {
            Err(Error::TooLarge { .. }) if may_sample && !wide::is_ranked(form.rules) => sample(),
            engine => engine,
        };
    }
    let tree = match compile_in_time(game, options) {
        Err(Error::TooLarge { .. } | Error::Stopped { .. }) if may_sample => return sample(),
        tree => tree?,
    };
    Ok(Box::new(WholeEngine::start(game, Layout::Flat(tree), options, additions)?))
}

/// A small public tree is held whole, and any other grows.
fn on_public_tree<'a, G: Game>(
    game: &'a G,
    rules: &'a dyn Rules,
    options: &Options,
    additions: &Additions<'a, G>,
) -> Result<AnyEngine<'a, G>> {
    if let Some(form) = narrow::compile(rules) {
        return Ok(Box::new(NarrowEngine::new(rules, form, options, None)?));
    }
    if let Some(form) = wide::compile(rules, &options.budget)? {
        return Ok(Box::new(WideEngine::new(form, options, None)?));
    }
    let is_duel = rules.players() == 2 && rules.constant_sum().is_some();
    let is_dealt =
        (0..rules.players()).all(|player| matches!(rules.hands(player), Hands::Dealt(_)));
    let most = if is_duel { MOST_NODES as f64 } else { MOST_WHOLE_NODES };
    let grows = (is_duel && is_dealt) || is_large(rules, most);
    if !grows && let Some(layout) = optional(Layout::public(game, &options.budget))? {
        return Ok(Box::new(WholeEngine::start(game, layout, options, additions)?));
    }
    Ok(Box::new(GrowEngine::new(rules, options, Locks::default(), None)?))
}

/// An engine whose state can be read as it is.
pub(super) type RawEngine<'a, G> = Box<dyn Resumable<G> + Send + 'a>;

/// Whether the caller asks for raw figures, or for something of their own.
fn needs_raw_state<G: Game>(options: &Options, additions: &Additions<G>) -> bool {
    !additions.is_empty()
        || !options.trace.is_empty()
        || options.parameters != Parameters::default()
}

pub(super) fn start_raw<'a, G: Game>(
    game: &'a G,
    options: &Options,
    additions: &Additions<'a, G>,
) -> Result<RawEngine<'a, G>> {
    if options.algorithm.samples() {
        return Ok(Box::new(SamplingEngine::start(game, options)?));
    }
    match (whole_tree(game, options), game.public_form()) {
        (Err(Error::TooLarge { .. }), Some(form)) if may_grow(options, additions) => {
            require_on_random_lines(game)?;
            let locks = locks::on_public_tree(game, &additions.locks)?;
            Ok(Box::new(GrowEngine::new(form.rules, options, locks, None)?))
        }
        (layout, _) => Ok(Box::new(WholeEngine::start(game, layout?, options, additions)?)),
    }
}

/// Whether the caller leaves the rule and the tree to us.
pub(super) fn may_grow<G: Game>(options: &Options, additions: &Additions<G>) -> bool {
    options.algorithm == Algorithm::Auto && options.tree != TreeKind::Flat && !additions.has_rule()
}

/// The flat tree if it is small, or else the whole public tree if there is one that fits.
pub(super) fn whole_tree<'a, G: Game>(game: &'a G, options: &Options) -> Result<Layout<'a, G>> {
    let public = match options.tree {
        TreeKind::Public => Some(Layout::public(game, &options.budget)?),
        TreeKind::Auto if !Size::estimate(game)?.is_small(options.limits.memory) => {
            optional(Layout::public(game, &options.budget))?
        }
        _ => None,
    };
    public.map_or_else(|| compile_in_time(game, options).map(Layout::Flat), Ok)
}

fn is_large(rules: &dyn Rules, nodes: f64) -> bool {
    Cost::estimate(rules, |_| true, nodes).nodes > nodes
}

/// The flat tree. One that surely takes longer than the time limit is refused at once.
fn compile_in_time<G: Game>(game: &G, options: &Options) -> Result<Tree<G>> {
    let size = Size::estimate(game)?;
    size.require(options.limits.memory)?;
    if options.limits.time.is_some()
        && size.histories()
            > MOST_HISTORIES_PER_SECOND * options.budget.left().as_secs_f64().max(1.0)
    {
        let size = format!("the game has {size}, too many to compile within the time limit");
        let advice = "allow more time, or try the algorithm auto or mccfr with the tree auto";
        return Err(Error::too_large(size, advice));
    }
    // Sorting the payoffs and the first check follow, and cannot be cut short.
    Tree::compile_within(game, &options.budget.at_most(options.budget.left() / 6 * 5))
}

/// A named update rule runs on the whole flat tree, as in its paper, if that tree is small. So does
/// a target that is too fine for `f32`.
fn prefers_flat<G: Game>(game: &G, options: &Options) -> Result<bool> {
    let is_fine = options.target.is_some_and(|target| target < FINEST_PUBLIC_TARGET);
    let wants_flat = options.algorithm != Algorithm::Auto || is_fine;
    Ok(wants_flat && Size::estimate(game)?.is_small(options.limits.memory))
}

/// Whether play rules out most of the hands that were chosen. The public tree still spends work on
/// all of them, so a flat tree that is small is then faster.
fn is_sparse<G: Game>(game: &G, rules: &dyn Rules, options: &Options) -> Result<bool> {
    let chosen = |player| match rules.hands(player) {
        Hands::Chosen(hands) => hands as f64,
        Hands::Dealt(_) => 0.0,
    };
    let hands = (0..rules.players()).map(chosen).fold(0.0, f64::max);
    if hands < SPARSITY || rules.cursor().summary().is_some() {
        return Ok(false);
    }
    let size = Size::estimate(game)?;
    let seconds = options.limits.time.map_or(f64::INFINITY, |time| time.as_secs_f64());
    let enough = SPARSITY * size.histories() / hands;
    Ok(size.is_small(options.limits.memory)
        && size.histories() <= SPARSE_HISTORIES_PER_SECOND * seconds
        && Cost::estimate(rules, |_| true, enough).nodes >= enough)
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
        (_, Some(form)) if is_sparse(game, form.rules, options)? => None,
        (_, form) => form,
    })
}

pub(super) fn resume<'a, G: Game>(
    game: &'a G,
    options: &Options,
    additions: &Additions<'a, G>,
    checkpoint: Checkpoint,
) -> Result<AnyEngine<'a, G>> {
    match checkpoint {
        _ if needs_raw_state(options, additions) => {
            Ok(resume_raw(game, options, additions, checkpoint)?)
        }
        Checkpoint::Merged(state) => {
            require_on_random_lines(game)?;
            Ok(Box::new(MergedEngine::new(PublicForm::of(game)?.rules, state, &options.budget)?))
        }
        Checkpoint::Stages(state) => Ok(Box::new(StagesEngine::new(game, options, Some(state))?)),
        Checkpoint::Wide(state) => {
            let form = wide::compile(PublicForm::of(game)?.rules, &options.budget)?;
            let too_large =
                || Error::too_large("the run to resume does not fit in memory", "allow more");
            Ok(Box::new(WideEngine::new(form.ok_or_else(too_large)?, options, Some(state))?))
        }
        Checkpoint::Narrow(state) => {
            let rules = PublicForm::of(game)?.rules;
            let form = narrow::compile(rules).ok_or_else(foreign)?;
            Ok(Box::new(NarrowEngine::new(rules, form, options, Some(state))?))
        }
        _ => Ok(resume_raw(game, options, additions, checkpoint)?),
    }
}

pub(super) fn resume_raw<'a, G: Game>(
    game: &'a G,
    options: &Options,
    additions: &Additions<'a, G>,
    checkpoint: Checkpoint,
) -> Result<RawEngine<'a, G>> {
    let sample = |algorithm, state| {
        let engine = SamplingEngine::resume(game, &Options { algorithm, ..options.clone() }, state);
        Ok(Box::new(engine?) as RawEngine<G>)
    };
    let state: WholeState = match checkpoint {
        Checkpoint::Sampling(state) => return sample(Algorithm::Mccfr, state),
        Checkpoint::OutcomeSampling(state) => return sample(Algorithm::OutcomeSampling, state),
        Checkpoint::Whole(state) => state,
        Checkpoint::Grow(state)
            if additions.is_empty() && options.parameters == Parameters::default() =>
        {
            require_on_random_lines(game)?;
            let rules = PublicForm::of(game)?.rules;
            return Ok(Box::new(GrowEngine::new(rules, options, Locks::default(), Some(state))?));
        }
        _ => {
            let reason = "the run to resume takes no trace, steps, locks or parameters; use it as a warm start instead";
            return Err(Error::unsupported(reason));
        }
    };
    let layout = match state.is_public {
        true => Layout::public(game, &options.budget)?,
        false => Layout::Flat(compile_in_time(game, options)?),
    };
    Ok(Box::new(WholeEngine::resume(game, layout, state, options, additions)?))
}
