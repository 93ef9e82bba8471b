//! Sequential equilibria: play that is best from every information set on, under beliefs that are
//! the limit of those from slightly mistaken play.

use std::time::Instant;

use num_rational::BigRational;
use serde::Serialize;

use super::public::on_graph;
use crate::eval::exact::float;
use crate::eval::sequential::Histories;
use crate::game::walk::describe_choices;
use crate::solve::general_sum::lemke::{self, Tremble};
use crate::solve::general_sum::logit::{check, near_limit};
use crate::solve::general_sum::model::Model;
use crate::solve::small::{from_floats, from_fractions};
use crate::tree::Tree;
use crate::{Algorithm, Budget, Game, Result, Solution};

/// Stands for the logarithm of the infinitesimal. No finite factor makes up for it.
const LOG_EPSILON: f64 = -1e4;

/// A sequential equilibrium.
#[derive(Debug)]
#[non_exhaustive]
pub struct Sequential<G: Game> {
    /// The profile, with its values and its NashConv.
    pub solution: Solution<G>,
    /// The most that anyone gains by deviating from any information set on, reached or not.
    pub gap: f64,
    /// One for each information set that chance does not rule out. On the public tree, where
    /// the histories are too many to list, it is empty.
    pub beliefs: Vec<Belief>,
}

/// Where a player believes themselves to be within an information set.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Belief {
    /// The player who acts, counted from 0.
    pub player: usize,
    /// The set's number, as in a strategy list.
    pub infoset: u64,
    /// The set's name.
    pub label: String,
    /// The actions that lead to each of its nodes.
    pub histories: Vec<String>,
    /// One for each history.
    pub probabilities: Vec<f64>,
}

/// In fractions for one or two players. For more, it is a logit equilibrium near its limit.
pub fn sequential<G: Game>(game: &G, budget: &Budget) -> Result<Sequential<G>> {
    if let Some((solution, gap)) = on_graph(game, budget, &|all| all.near_limit(budget))? {
        return Ok(Sequential { solution, gap, beliefs: Vec::new() });
    }
    let (started, tree) = (Instant::now(), Tree::compile_within(game, budget)?);
    let budget = &budget.holding(tree.form.bytes);
    let (solution, logs) = if game.players() <= 2 {
        let exact = Tree::<G, BigRational>::compile_within(game, budget)?.form;
        let trembles = lemke::solve(&exact, &budget.holding(exact.bytes))?;
        let log = |one: &Tremble| float(&one.factor).ln() + LOG_EPSILON * one.order as f64;
        let logs = trembles.iter().map(|own| own.iter().map(log).collect()).collect();
        (from_fractions(&tree, &exact, lemke::limits(&trembles), started)?, logs)
    } else {
        let model = Model::new(&tree.form, budget)?;
        let logs = near_limit(&model, budget)?;
        let checked = check(&model, &logs)?;
        let solution = from_floats(&tree, checked, Algorithm::Logit, f64::INFINITY, started);
        (solution, model.by_sequence(&logs))
    };
    let histories = Histories::new(game, &tree, budget)?;
    let probabilities = solution.profile().to_sequences(game, &tree, budget)?;
    let (mut gap, mut beliefs) = (0.0, Vec::new());
    for (player, own) in tree.catalogues.iter().enumerate() {
        for (set, view) in own.views.iter().enumerate() {
            budget.check()?;
            let Some(belief) = histories.belief(player, set, &logs) else { continue };
            gap = histories.gain(&tree.form, player, set, &belief, &probabilities).max(gap);
            let number = game.presenter().and_then(|presenter| presenter.view_number(view));
            let describe = |choices: Vec<u32>| describe_choices(game, &choices);
            beliefs.push(Belief {
                player,
                infoset: number.unwrap_or(set as u64 + 1),
                label: game.view_label(view),
                histories: histories.of_set(player, set).map(describe).collect(),
                probabilities: belief,
            });
        }
    }
    beliefs.sort_by_key(|belief| (belief.player, belief.infoset));
    Ok(Sequential { solution, gap, beliefs })
}
