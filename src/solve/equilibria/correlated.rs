//! Correlated and coarse correlated equilibria, by a linear programme in fractions.

use num_bigint::BigInt;
use num_rational::BigRational;
use num_traits::{One, Zero};
use serde::Serialize;

use crate::eval::exact::{correlated_gap, float};
use crate::solve::general_sum::tableau::{PAYOFF_BYTES, Tableau, positive_numbers, whole_numbers};
use crate::tree::{NormalForm, Tree};
use crate::{Budget, Game, Result};

/// A lottery over the cells of a game's reduced normal form.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Correlated {
    /// Each player's expected payoff.
    pub values: Vec<f64>,
    /// The same as fractions.
    pub exact_values: Vec<String>,
    /// The cells that can be drawn.
    pub distribution: Vec<Draw>,
    /// The most that one player gains by disobeying, in payoff units.
    pub gap: f64,
}

/// A cell of a [`Correlated`] equilibrium.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Draw {
    /// Each player's strategy, counted from 0.
    pub strategies: Vec<usize>,
    /// The actions of each of those strategies.
    pub actions: Vec<String>,
    /// How often it is drawn.
    pub probability: f64,
    /// The same as a fraction.
    pub exact: String,
}

/// The correlated equilibrium with the largest sum of payoffs. Nobody gains by changing strategy
/// after hearing their own part of the draw.
pub fn correlated<G: Game>(game: &G, budget: &Budget) -> Result<Correlated> {
    solve(game, false, budget)
}

/// The coarse correlated equilibrium with the largest sum of payoffs. Nobody gains by leaving
/// before the draw.
pub fn coarse_correlated<G: Game>(game: &G, budget: &Budget) -> Result<Correlated> {
    solve(game, true, budget)
}

fn solve<G: Game>(game: &G, is_coarse: bool, budget: &Budget) -> Result<Correlated> {
    let tree = Tree::<G, BigRational>::compile_within(game, budget)?;
    let budget = budget.holding(tree.form.bytes);
    let table = NormalForm::new(&tree.form, &budget)?;
    let budget =
        budget.holding(table.bytes).taking(2 * table.cells() * PAYOFF_BYTES, "the programme")?;
    let lottery = best_lottery(&table, is_coarse, &budget)?;
    let players = 0..game.players();
    let draw = |(cell, share): &(usize, BigRational)| {
        let strategies: Vec<usize> = players.clone().map(|p| table.choice(*cell, p)).collect();
        let name = |p: usize| tree.catalogues[p].name(game, &table.strategies[p][strategies[p]]);
        let actions = players.clone().map(name).collect();
        Draw { strategies, actions, probability: float(share), exact: share.to_string() }
    };
    let value = |p| lottery.iter().map(|(cell, share)| share * table.payoff(*cell, p)).sum();
    let values: Vec<BigRational> = players.clone().map(value).collect();
    Ok(Correlated {
        values: values.iter().map(float).collect(),
        exact_values: values.iter().map(BigRational::to_string).collect(),
        distribution: lottery.iter().map(draw).collect(),
        gap: float(&correlated_gap(&table, &lottery, is_coarse)),
    })
}

/// The probabilities need only sum to at most 1, so the simplex method can start from none. Every
/// cell is made worth something, so at the optimum they sum to 1.
fn best_lottery(
    table: &NormalForm,
    is_coarse: bool,
    budget: &Budget,
) -> Result<Vec<(usize, BigRational)>> {
    let (cells, mut rows) = (table.cells(), Vec::new());
    for (player, own) in table.strategies.iter().enumerate() {
        let payoffs: Vec<_> = (0..cells).map(|cell| table.payoff(cell, player).clone()).collect();
        let payoffs = whole_numbers(&payoffs);
        let told = if is_coarse { vec![None] } else { (0..own.len()).map(Some).collect() };
        Tableau::require_room((rows.len() + told.len() * own.len()).saturating_mul(cells), budget)?;
        for told in told {
            budget.check()?;
            for instead in (0..own.len()).filter(|&instead| Some(instead) != told) {
                let loss = |cell: usize| match told {
                    Some(told) if told != table.choice(cell, player) => BigInt::zero(),
                    _ => &payoffs[cell] - &payoffs[table.with_choice(cell, player, instead)],
                };
                rows.push([BigInt::zero()].into_iter().chain((0..cells).map(loss)).collect());
            }
        }
    }
    rows.push([vec![BigInt::one()], vec![-BigInt::one(); cells]].concat());
    let sums = table.payoffs.chunks(table.strategies.len()).map(|cell| cell.iter().sum());
    rows.push([vec![BigInt::zero()], positive_numbers(&sums.collect::<Vec<_>>())].concat());
    let (slacks, mut tableau) = (rows.len(), Tableau::new(rows, 1));
    tableau.maximise(budget)?;
    let drawn = |(row, variable): (usize, &usize)| {
        let share = tableau.value(row, 0).reduced();
        variable.checked_sub(slacks).filter(|_| !share.is_zero()).map(|cell| (cell, share))
    };
    let mut lottery: Vec<_> = tableau.basis.iter().enumerate().filter_map(drawn).collect();
    lottery.sort();
    Ok(lottery)
}
