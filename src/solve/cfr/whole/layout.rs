//! The form of the game that a rule runs on, and the way between its sequences and the game's terms.

use std::sync::Arc;

use super::matrix::Matrices;
use super::payoffs::Payoffs;
use super::public_tree::PublicTree;
use crate::eval::public::evaluate_stored;
use crate::eval::{self, Evaluation};
use crate::game::PublicForm;
use crate::strategy::{Part, PublicStrategy};
use crate::tree::{Decisions, SequenceForm, Tree};
use crate::{Budget, Game, Profile, Result};

pub(crate) enum Layout<'a, G: Game> {
    Flat(Tree<G>),
    Public(PublicForm<'a, G>, Arc<PublicTree<'a>>),
}

impl<'a, G: Game> Layout<'a, G> {
    pub fn public(game: &'a G, budget: &Budget) -> Result<Self> {
        let form = PublicForm::of(game)?;
        eval::constant_sum::require_on_random_lines(game)?;
        let tree = PublicTree::new(form.rules, budget)?;
        Ok(Self::Public(form, Arc::new(tree)))
    }

    pub fn form(&self) -> Option<&SequenceForm> {
        match self {
            Self::Flat(tree) => Some(&tree.form),
            Self::Public(..) => None,
        }
    }

    /// What has been taken off each player's payoffs; empty if nothing can have been.
    pub fn shifts(&self) -> &[f64] {
        self.form().map_or(&[], |form| &form.shifts)
    }

    pub fn decisions(&self) -> &[Arc<Decisions>] {
        match self {
            Self::Flat(tree) => &tree.form.decisions,
            Self::Public(_, tree) => &tree.decisions,
        }
    }

    /// The sum of the payoffs, in a two-player game where it is constant.
    pub fn duel_sum(&self) -> Option<f64> {
        let sum = match self {
            Self::Flat(tree) => tree.form.constant_sum,
            Self::Public(form, _) => form.rules.constant_sum(),
        };
        sum.filter(|_| self.decisions().len() == 2)
    }

    pub(super) fn payoffs(&self) -> Arc<dyn Payoffs + 'a> {
        match self {
            Self::Flat(tree) => Arc::new(Matrices::new(&tree.form)),
            Self::Public(_, tree) => tree.clone(),
        }
    }

    /// The index of the information set at which `player` sees `view`.
    pub fn set_of(&self, game: &G, player: usize, view: &G::View) -> Option<usize> {
        self.decisions().get(player)?;
        match self {
            Self::Flat(tree) => tree.catalogues[player].views.get_index_of(view),
            Self::Public(form, tree) => tree.set_at(player, &(form.locate)(game, player, view)?),
        }
    }

    /// The profile with these probabilities, one for each player and sequence.
    pub fn profile(&self, probabilities: Vec<Vec<f64>>) -> Profile<G> {
        match self {
            Self::Flat(tree) => Profile::from_sequences(tree, probabilities),
            Self::Public(_, tree) => {
                let parts = stored(tree, &probabilities).into_iter().map(Arc::new);
                Profile { parts: parts.map(Part::Public).collect() }
            }
        }
    }

    /// What `player` does in `profile`, one probability for each sequence.
    pub fn probabilities(&self, game: &G, profile: &Profile<G>, player: usize) -> Result<Vec<f64>> {
        let (mut all, mut sets) = (vec![1.0], self.decisions()[player].sets.iter());
        match self {
            Self::Flat(tree) => {
                let own = &tree.catalogues[player];
                for (set, view) in own.views.iter().enumerate() {
                    all.extend(profile.probabilities(game, player, view, own.actions(set))?);
                }
            }
            Self::Public(form, tree) => tree.visit_places(player, &mut |place| {
                let end = sets.next().map_or(0, |set| set.sequences().end);
                if let Some((view, actions)) = (form.view_at)(game, player, &place) {
                    all.extend(profile.probabilities(game, player, &view, &actions)?);
                }
                all.resize(end, 0.0);
                Ok(())
            })?,
        }
        Ok(self.decisions()[player].normalised(&all))
    }

    /// The figures of [`profile`](Self::profile), from `eval`.
    pub fn evaluate(&self, probabilities: &[Vec<f64>], budget: &Budget) -> Result<Evaluation> {
        match self {
            Self::Flat(tree) => eval::flat::evaluate(&tree.form, probabilities),
            Self::Public(_, tree) => {
                evaluate_stored(tree.rules, &stored(tree, probabilities), budget)
            }
        }
    }
}

fn stored(tree: &PublicTree, probabilities: &[Vec<f64>]) -> Vec<PublicStrategy> {
    probabilities.iter().enumerate().map(|(player, own)| tree.strategy(player, own)).collect()
}
