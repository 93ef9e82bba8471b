//! Dominated strategies, removed step by step, in fractions.

use num_bigint::BigInt;
use num_rational::BigRational;
use num_traits::{One, Signed, Zero};
use serde::Serialize;

use crate::solve::general_sum::tableau::{PAYOFF_BYTES, Tableau, whole_numbers};
use crate::tree::{NormalForm, Tree};
use crate::{Budget, Game, Result};

/// How much better another strategy, or a mixture of others, has to be.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Dominance {
    /// Better against everything that the others may still play.
    Strict,
    /// Never worse, and better against something.
    Weak,
}

/// The course of iterated removal in a game's reduced normal form.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Elimination {
    /// For each player, the name of each pure strategy: its actions.
    pub strategies: Vec<Vec<String>>,
    /// The strategies that went, in order.
    pub removed: Vec<Removal>,
    /// For each player, the indices of the strategies that are left.
    pub left: Vec<Vec<usize>>,
}

/// A dominated strategy.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Removal {
    /// The round in which it went, counted from 1.
    pub round: usize,
    /// Its player.
    pub player: usize,
    /// Its index.
    pub strategy: usize,
    /// What dominates it: strategies by index, each with its probability as a fraction.
    pub by: Vec<(usize, String)>,
}

/// In each round, removes all strategies of all players that are then dominated, by a pure strategy
/// or by a mixture. Under weak dominance another order could leave others.
///
/// ```
/// use parlour::equilibria::{Dominance, dominated};
/// use parlour::{Budget, formats::gambit::GambitGame};
///
/// let game: GambitGame = "3 3, 0 5 \n 5 0, 2 2".parse()?;
/// assert_eq!(dominated(&game, Dominance::Strict, &Budget::new())?.left, [[1], [1]]);
/// # Ok::<(), parlour::Error>(())
/// ```
pub fn dominated<G: Game>(game: &G, kind: Dominance, budget: &Budget) -> Result<Elimination> {
    let tree = Tree::<G, BigRational>::compile_within(game, budget)?;
    let budget = budget.holding(tree.form.bytes);
    let table = NormalForm::new(&tree.form, &budget)?;
    let budget =
        budget.holding(table.bytes).taking(table.payoffs.len() * PAYOFF_BYTES, "dominance")?;
    let (removed, left) = eliminate(&table, kind, &budget)?;
    let names = |player: usize| {
        let name = |strategy: &Vec<usize>| tree.catalogues[player].name(game, strategy);
        table.strategies[player].iter().map(name).collect()
    };
    let strategies = (0..game.players()).map(names).collect();
    Ok(Elimination { strategies, removed, left })
}

fn eliminate(
    table: &NormalForm,
    kind: Dominance,
    budget: &Budget,
) -> Result<(Vec<Removal>, Vec<Vec<usize>>)> {
    let players = 0..table.strategies.len();
    let whole = |player: usize| {
        whole_numbers(
            &(0..table.cells()).map(|cell| table.payoff(cell, player).clone()).collect::<Vec<_>>(),
        )
    };
    let payoffs: Vec<Vec<BigInt>> = players.clone().map(whole).collect();
    let mut is_left: Vec<Vec<bool>> =
        table.strategies.iter().map(|own| vec![true; own.len()]).collect();
    let indices = |own: &Vec<bool>| (0..own.len()).filter(|&at| own[at]).collect::<Vec<_>>();
    let mut removed: Vec<Removal> = Vec::new();
    for round in 1.. {
        let before = removed.len();
        for player in players.clone() {
            let is_open = |&cell: &usize| {
                let is_played = |other: usize| is_left[other][table.choice(cell, other)];
                table.choice(cell, player) == 0
                    && players.clone().all(|other| other == player || is_played(other))
            };
            let (against, own): (Vec<usize>, _) =
                ((0..table.cells()).filter(is_open).collect(), indices(&is_left[player]));
            let row = |&strategy: &usize| {
                against
                    .iter()
                    .map(|&cell| &payoffs[player][table.with_choice(cell, player, strategy)])
                    .collect()
            };
            let rows: Vec<Vec<&BigInt>> = own.iter().map(row).collect();
            for (index, &strategy) in own.iter().enumerate() {
                if let Some(mix) = dominating_mix(&rows, index, kind, budget)? {
                    let by =
                        mix.into_iter().map(|(at, share)| (own[at], share.to_string())).collect();
                    removed.push(Removal { round, player, strategy, by });
                }
            }
        }
        if removed.len() == before {
            break;
        }
        removed[before..].iter().for_each(|gone| is_left[gone.player][gone.strategy] = false);
    }
    Ok((removed, is_left.iter().map(indices).collect()))
}

/// A mixture of `rows` that dominates the one with this `index`.
fn dominating_mix(
    rows: &[Vec<&BigInt>],
    index: usize,
    kind: Dominance,
    budget: &Budget,
) -> Result<Option<Vec<(usize, BigRational)>>> {
    budget.check()?;
    let (own, is_strict) = (&rows[index], kind == Dominance::Strict);
    let beats = |row: &Vec<&BigInt>| match kind {
        Dominance::Strict => row.iter().zip(own).all(|(new, old)| new > old),
        Dominance::Weak => row.iter().zip(own).all(|(new, old)| new >= old) && row != own,
    };
    let others = || rows.iter().enumerate().filter(|&(at, _)| at != index);
    let is_best_reply = |column: usize| {
        others()
            .all(|(_, row)| row[column] < own[column] || (is_strict && row[column] == own[column]))
    };
    if let Some(pure) = rows.iter().position(beats) {
        return Ok(Some(vec![(pure, BigRational::one())]));
    } else if (0..own.len()).any(is_best_reply) {
        return Ok(None);
    }
    // Weights that sum to at most 1 gain at least a margin in each column. Strict dominance has a
    // positive margin, and weak dominance a positive sum of gains.
    Tableau::require_room((own.len() + 2) * (rows.len() + 2), budget)?;
    let line = |constant: i32, weights: Vec<BigInt>, margin: i32| {
        [vec![constant.into()], weights, vec![margin.into()]].concat()
    };
    let gains = |column: usize| rows.iter().map(|row| row[column] - own[column]).collect();
    let mut lines: Vec<_> = (0..own.len()).map(|column| line(0, gains(column), -1)).collect();
    lines.push(line(1, vec![-BigInt::one(); rows.len()], 0));
    let total = |row: &Vec<&BigInt>| match kind {
        Dominance::Strict => BigInt::zero(),
        Dominance::Weak => row.iter().zip(own).map(|(&new, &old)| new - old).sum(),
    };
    lines.push(line(0, rows.iter().map(total).collect(), is_strict.into()));
    let (slacks, mut tableau) = (lines.len(), Tableau::new(lines, 1));
    tableau.maximise(budget)?;
    let share = |(row, variable): (usize, &usize)| {
        let (at, share) = (variable.checked_sub(slacks)?, tableau.value(row, 0).reduced());
        (at < rows.len() && !share.is_zero()).then_some((at, share))
    };
    let mut mix: Vec<_> = tableau.basis.iter().enumerate().filter_map(share).collect();
    mix.sort();
    Ok(tableau.value(slacks - 1, 0).is_positive().then_some(mix))
}
