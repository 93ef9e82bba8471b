//! Lists of Nash equilibria.

use std::time::Instant;

use indexmap::IndexSet;
use num_rational::BigRational;
use num_traits::One;

use super::continuum::{Continuum, dimension, interchangeable};
use super::supports::{Search, require_few};
use crate::eval::{exact::float, flat};
use crate::solve::general_sum::{bimatrix, model::Model};
use crate::solve::small::{from_floats, from_fractions};
use crate::tree::{NormalForm, SequenceForm, Tree};
use crate::{Algorithm, Budget, Error, Game, Result, Solution};

/// About the bytes that a listed equilibrium takes for each action.
const ACTION_BYTES: usize = 1000;
/// Fractions that have been rounded leave a plane by less than this share of their distances.
const ROUNDING: f64 = 1e-9;

/// Nash equilibria, each with its own NashConv.
#[derive(Debug)]
#[non_exhaustive]
pub struct Equilibria<G: Game> {
    /// One for each equilibrium.
    pub solutions: Vec<Solution<G>>,
    /// The continua among them. Their inner points are not listed.
    pub continua: Vec<Continuum>,
    /// Whether it is proven that none is missing.
    pub complete: bool,
}

/// For two players, the extreme equilibria of the reduced normal form, in fractions. For a table of
/// more players, those that Newton's method finds on each support, which need not be all.
pub fn all<G: Game>(game: &G, budget: &Budget) -> Result<Equilibria<G>> {
    if game.players() == 1 {
        return list(game, budget, true, &pure_cells);
    } else if game.players() == 2 {
        return list(game, budget, true, &|table, budget| {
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
    require_few(tree.form.all_sequences() - game.players())?;
    let exact = Tree::<G, BigRational>::compile_within(game, budget)?.form;
    let table = NormalForm::new(&exact, budget)?;
    let relative = table.relative(&exact);
    let model = Model::new(&relative, budget)?;
    let (points, continua) = Search::new(&model, &table, budget).run()?;
    let solution = |point: Vec<f64>| {
        let owners = tree.form.decisions.iter().zip(model.by_sequence(&point));
        let probabilities: Vec<_> = owners.map(|(own, mix)| own.normalised(&mix)).collect();
        let evaluation = flat::evaluate(&tree.form, &probabilities)?;
        Ok(from_floats(
            &tree,
            (probabilities, evaluation),
            Algorithm::Logit,
            f64::INFINITY,
            started,
        ))
    };
    let solutions = points.into_iter().map(solution).collect::<Result<_>>()?;
    Ok(Equilibria { solutions, continua, complete: false })
}

/// The pure equilibria of any game's reduced normal form.
pub fn pure<G: Game>(game: &G, budget: &Budget) -> Result<Equilibria<G>> {
    list(game, budget, false, &pure_cells)
}

/// For each player, some pure strategies with their probabilities.
type Mixed = Vec<Vec<(usize, BigRational)>>;

/// `are_extreme` says whether `find` gives the corners of all equilibria, of one or two players.
fn list<G: Game>(
    game: &G,
    budget: &Budget,
    are_extreme: bool,
    find: &dyn Fn(&NormalForm, &Budget) -> Result<Vec<Mixed>>,
) -> Result<Equilibria<G>> {
    let (started, tree) = (Instant::now(), Tree::compile_within(game, budget)?);
    let budget = &budget.holding(tree.form.bytes);
    let exact = Tree::<G, BigRational>::compile_within(game, budget)?.form;
    let budget = &budget.holding(exact.bytes);
    let table = NormalForm::new(&exact, budget)?;
    let budget = &budget.holding(table.bytes);
    let found = find(&table, budget)?;
    let bytes = found.len().saturating_mul(exact.all_sequences() * ACTION_BYTES);
    let budget = &budget.taking(bytes, &format!("{} equilibria", found.len()))?;
    // In a tree, different mixtures can come to the same play.
    let distinct: IndexSet<_> =
        found.into_iter().map(|mixed| table.behaviour(&exact, mixed)).collect();
    let continua = if are_extreme { continua(&exact, &distinct, budget)? } else { Vec::new() };
    let solution = |fractions| {
        budget.check()?;
        from_fractions(&tree, &exact, fractions, started)
    };
    Ok(Equilibria {
        solutions: distinct.into_iter().map(solution).collect::<Result<_>>()?,
        continua,
        complete: true,
    })
}

/// The sets of extreme equilibria whose mixtures are all equilibria too.
fn continua(
    form: &SequenceForm<BigRational>,
    profiles: &IndexSet<Vec<Vec<BigRational>>>,
    budget: &Budget,
) -> Result<Vec<Continuum>> {
    let mut strategies = [IndexSet::new(), IndexSet::new()];
    let mut number = |profile: &Vec<Vec<BigRational>>| {
        [0, 1].map(|player| strategies[player].insert_full(profile.get(player).cloned()).0)
    };
    let pairs: Vec<[usize; 2]> = profiles.iter().map(&mut number).collect();
    let plans = |index: usize| -> Vec<f64> {
        let owners = form.decisions.iter().zip(&profiles[index]);
        owners.flat_map(|(own, mix)| own.plan(&mix.iter().map(float).collect::<Vec<_>>())).collect()
    };
    let continuum = |equilibria: Vec<usize>| {
        let first = plans(equilibria[0]);
        let direction =
            |&index: &usize| plans(index).iter().zip(&first).map(|(a, b)| a - b).collect();
        let dimension = dimension(equilibria.iter().map(direction).collect(), ROUNDING);
        (equilibria.len() > 1).then_some(Continuum { equilibria, dimension: dimension.max(1) })
    };
    Ok(interchangeable(&pairs, budget)?.into_iter().filter_map(continuum).collect())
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
