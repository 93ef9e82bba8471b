//! Lists of Nash equilibria.

use std::time::Instant;

use indexmap::IndexSet;
use num_rational::BigRational;
use num_traits::One;

use super::supports;
use crate::solve::general_sum::{bimatrix, model::Model};
use crate::solve::small::{from_floats, from_fractions};
use crate::tree::{NormalForm, Tree};
use crate::{Algorithm, Budget, Error, Game, Result, Solution};

/// About the bytes that a listed equilibrium takes for each action.
const ACTION_BYTES: usize = 1000;

/// Nash equilibria, each with its own NashConv.
#[derive(Debug)]
#[non_exhaustive]
pub struct Equilibria<G: Game> {
    /// One for each equilibrium.
    pub solutions: Vec<Solution<G>>,
    /// Whether it is proven that none is missing.
    pub complete: bool,
}

/// For two players, the extreme equilibria of the reduced normal form, in fractions. For a table of
/// more players, those that Newton's method finds on each support, which need not be all.
pub fn all<G: Game>(game: &G, budget: &Budget) -> Result<Equilibria<G>> {
    if game.players() == 1 {
        return pure(game, budget);
    } else if game.players() == 2 {
        return list(game, budget, &|table| {
            let sparse = |mix: Vec<BigRational>| mix.into_iter().enumerate().collect();
            let found = bimatrix::extreme_equilibria(table, budget)?;
            Ok(found.into_iter().map(|mixes| mixes.map(sparse).into()).collect())
        });
    }
    let (started, tree) = (Instant::now(), Tree::compile_within(game, budget)?);
    if !tree.form.is_table() {
        let reason = "with three or more players, only a table's mixed equilibria are listed; \
                      ask for the pure ones, or export the game as a table";
        return Err(Error::unsupported(reason));
    }
    let found = supports::search(&Model::new(&tree.form, budget)?, budget)?;
    let solution = |checked| from_floats(&tree, checked, Algorithm::Logit, f64::INFINITY, started);
    Ok(Equilibria { solutions: found.into_iter().map(solution).collect(), complete: false })
}

/// The pure equilibria of any game's reduced normal form.
pub fn pure<G: Game>(game: &G, budget: &Budget) -> Result<Equilibria<G>> {
    list(game, budget, &|table| pure_cells(table, budget))
}

/// For each player, some pure strategies with their probabilities.
type Mixed = Vec<Vec<(usize, BigRational)>>;

fn list<G: Game>(
    game: &G,
    budget: &Budget,
    find: &dyn Fn(&NormalForm) -> Result<Vec<Mixed>>,
) -> Result<Equilibria<G>> {
    let (started, tree) = (Instant::now(), Tree::compile_within(game, budget)?);
    let exact = Tree::<G, BigRational>::compile_within(game, budget)?.form;
    let table = NormalForm::new(&exact, budget)?;
    let found = find(&table)?;
    let actions: usize = exact.decisions.iter().map(|own| own.sequences()).sum();
    if found.len().saturating_mul(actions * ACTION_BYTES) as u64 > budget.memory.get() {
        let size = format!("{} equilibria pass the memory limit of {}", found.len(), budget.memory);
        return Err(Error::too_large(size, "allow more memory"));
    }
    // In a tree, different mixtures can come to the same play.
    let distinct: IndexSet<_> =
        found.into_iter().map(|mixed| table.behaviour(&exact, mixed)).collect();
    let solution = |fractions| {
        budget.check()?;
        from_fractions(&tree, &exact, fractions, started)
    };
    Ok(Equilibria {
        solutions: distinct.into_iter().map(solution).collect::<Result<_>>()?,
        complete: true,
    })
}

fn pure_cells(table: &NormalForm, budget: &Budget) -> Result<Vec<Mixed>> {
    let players = table.strategies.len();
    let mut is_stable = vec![true; table.cells()];
    for player in 0..players {
        for first in (0..table.cells()).filter(|&cell| table.choice(cell, player) == 0) {
            budget.check()?;
            let count = table.strategies[player].len();
            let line = (0..count).map(|choice| table.with_choice(first, player, choice));
            let best = line.clone().map(|cell| table.payoff(cell, player)).max();
            line.for_each(|cell| is_stable[cell] &= Some(table.payoff(cell, player)) == best);
        }
    }
    let profile = |cell| {
        (0..players).map(|player| vec![(table.choice(cell, player), BigRational::one())]).collect()
    };
    Ok((0..table.cells()).filter(|&cell| is_stable[cell]).map(profile).collect())
}
