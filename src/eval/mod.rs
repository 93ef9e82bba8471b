//! Exact evaluation: expected values, best responses, NashConv and bounds on the value.
//!
//! Every figure that Parlour reports comes from here, in `f64`, from the strategy as stored.
//! Nothing here depends on a solver.

mod beliefs;
pub(crate) mod constant_sum;
mod evaluation;
pub(crate) mod exact;
pub(crate) mod flat;
mod games;
pub(crate) mod off_path;
pub(crate) mod play;
pub(crate) mod public;
pub(crate) mod sequential;
pub(crate) mod stages;
mod states;
pub(crate) mod study;

pub(crate) use evaluation::Rounded;
pub use evaluation::{Bounds, Evaluation};

use serde::{Deserialize, Serialize};

use crate::game::PublicForm;
use crate::strategy::Part;
use crate::tree::Tree;
use crate::{Budget, Bytes, Game, Profile, Result, Size};

/// Evaluates `profile` exactly in the whole game. Short for [`Evaluator::evaluate`].
pub fn evaluate<G: Game>(game: &G, profile: &Profile<G>) -> Result<Evaluation> {
    Evaluator::new(game).evaluate(profile)
}

/// Which form of the game a computation works on.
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
pub enum TreeKind {
    /// Whichever suits the game and the task.
    #[default]
    Auto,
    /// Every history, compiled through the base trait alone.
    Flat,
    /// The public tree, walked once for all hands. The game must have a public form, or be
    /// played in stages, whose rounds have one.
    Public,
}

crate::names::named!(TreeKind, "tree");

/// Exact evaluation, with a choice of limits.
#[derive(Debug)]
pub struct Evaluator<'a, G: Game> {
    game: &'a G,
    budget: Budget,
    tree: TreeKind,
}

impl<'a, G: Game> Evaluator<'a, G> {
    /// An evaluator that keeps to [`Bytes::DEFAULT_LIMIT`].
    pub fn new(game: &'a G) -> Self {
        Self { game, budget: Budget::new(), tree: TreeKind::Auto }
    }

    /// Refuses a game whose flat tree needs more than this.
    pub fn memory(mut self, memory: impl Into<Bytes>) -> Self {
        self.budget.memory = memory.into();
        self
    }

    /// Keeps to the time, the memory and the stop handle of `budget`.
    pub fn budget(mut self, budget: Budget) -> Self {
        self.budget = budget;
        self
    }

    /// The form of the game to evaluate on. All forms give the same figures.
    pub fn tree(mut self, tree: TreeKind) -> Self {
        self.tree = tree;
        self
    }

    /// Each player's expected value, and what each would get by a best response.
    pub fn evaluate(&self, profile: &Profile<G>) -> Result<Evaluation> {
        self.budget.check()?;
        if self.goes_by_stages(profile) {
            return stages::induce(&self.stage_profile(profile)?)?.evaluation(0);
        }
        if let Some(form) = self.public_form_for(profile)? {
            constant_sum::require_on_random_lines(self.game)?;
            return public::with_policies(self.game, &form, profile, |policies| {
                public::require_affordable_against(form.rules, &profile.parts)?;
                public::evaluate(form.rules, policies, &self.budget)
            });
        }
        let tree = Tree::compile_within(self.game, &self.budget)?;
        flat::evaluate(&tree.form, &profile.to_sequences(self.game, &tree, &self.budget)?)
    }

    /// The public form, if that is the one to evaluate `profile` on. The flat tree takes any
    /// strategy, so it serves those that must be asked view by view, as long as it is small.
    pub(crate) fn public_form_for(
        &self,
        profile: &Profile<G>,
    ) -> Result<Option<PublicForm<'a, G>>> {
        let is_bulk = |part: &Part<G>| matches!(part, Part::Uniform | Part::Public(_));
        Ok(match (self.tree, self.game.public_form()) {
            (TreeKind::Public, _) => Some(PublicForm::of(self.game)?),
            (TreeKind::Flat, _) | (_, None) => None,
            (_, form) if profile.parts.iter().all(is_bulk) => form,
            (_, form) if !Size::estimate(self.game)?.is_small(self.budget.memory) => form,
            _ => None,
        })
    }
}
