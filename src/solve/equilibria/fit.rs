//! The logit precision that best explains observed choices (McKelvey and Palfrey, 1995).

use std::time::Instant;

use super::quantal::{Quantal, quantal};
use crate::solve::general_sum::model::Model;
use crate::solve::general_sum::path::Path;
use crate::tree::Tree;
use crate::{Budget, Error, Game, Result};

/// Half of the 95% point of χ² with one degree of freedom.
const DROP: f64 = 1.920_729_410_347_062;
/// The branch is searched up to this precision, in the unit of the payoffs.
const MAX_PRECISION: f64 = 1e6;
/// The search ends once the log-likelihood has fallen this far below its best.
const HOPELESS: f64 = 1e3;
/// The steps of each search between two points of the branch.
const REFINEMENTS: usize = 36;

/// The logit equilibrium that makes some observed choices likeliest.
#[derive(Debug)]
#[non_exhaustive]
pub struct LogitFit<G: Game> {
    /// Its precision, per payoff unit.
    pub lambda: f64,
    /// The 95% likelihood-ratio interval around it. The upper end is infinite if the choices fit the
    /// limit of the branch too.
    pub interval: [f64; 2],
    /// The sum, over the choices, of the logarithm of their probability.
    pub log_likelihood: f64,
    /// The equilibrium.
    pub equilibrium: Quantal<G>,
}

/// Fits the precision by maximum likelihood along the principal branch. `counts` says how often each
/// action was chosen, at each information set in the order of a strategy list. In a table that is a
/// list for each player. The choices count as independent.
///
/// ```
/// use parlour::formats::gambit::GambitGame;
/// use parlour::{Budget, equilibria};
///
/// // Defecting gains 2 whatever the other does, and was seen three times as often as cooperating.
/// let game: GambitGame = "3 3, 0 5 \n 5 0, 2 2".parse()?;
/// let fit = equilibria::fit_logit(&game, &[vec![25.0, 75.0], vec![25.0, 75.0]], &Budget::new())?;
/// assert!((fit.lambda - 3f64.ln() / 2.0).abs() < 1e-6);
/// assert!(fit.interval[0] < fit.lambda && fit.lambda < fit.interval[1]);
/// # Ok::<(), parlour::Error>(())
/// ```
pub fn fit_logit<G: Game>(game: &G, counts: &[Vec<f64>], budget: &Budget) -> Result<LogitFit<G>> {
    let (started, tree) = (Instant::now(), Tree::compile_within(game, budget)?);
    let budget = &budget.holding(tree.form.bytes);
    let model = Model::new(&tree.form, budget)?;
    let number = |view| game.presenter().and_then(|presenter| presenter.view_number(view));
    let mut numbers = Vec::new();
    for (player, own) in tree.catalogues.iter().enumerate() {
        let views = own.views.iter().zip(1..);
        numbers.extend(views.map(|(view, met)| (player, number(view).unwrap_or(met))));
    }
    let counts = by_action(&model, numbers, counts)?;
    let Peak { precision, interval, log_likelihood, logs } =
        Branch::follow(&model, &counts, budget)?.peak()?;
    let lambda = precision / model.unit;
    let equilibrium = quantal(&tree, &model, &logs, lambda, started)?;
    Ok(LogitFit {
        lambda,
        interval: interval.map(|end| end / model.unit),
        log_likelihood,
        equilibrium,
    })
}

/// `numbers` has the player and the number of each of the model's sets.
fn by_action(model: &Model, numbers: Vec<(usize, u64)>, counts: &[Vec<f64>]) -> Result<Vec<f64>> {
    let fault = |reason: String| Err(Error::option("counts", reason));
    if counts.len() != numbers.len() {
        return fault(format!("{} lists for {} information sets", counts.len(), numbers.len()));
    }
    let mut sets: Vec<_> = numbers.into_iter().zip(&model.sets).collect();
    sets.sort_by_key(|(number, _)| *number);
    let mut all = vec![0.0; model.actions()];
    for (((player, number), set), own) in sets.into_iter().zip(counts) {
        if own.len() != set.len() || !own.iter().all(|count| (0.0..f64::INFINITY).contains(count)) {
            let place = format!("player {player}'s information set {number}");
            return fault(format!("{place} needs {} counts of 0 or more, not {own:?}", set.len()));
        }
        all[set.clone()].copy_from_slice(own);
    }
    if all.iter().all(|&count| count == 0.0) {
        fault("nothing was observed".into())
    } else {
        Ok(all)
    }
}

struct Branch<'a> {
    counts: &'a [f64],
    budget: &'a Budget,
    /// The points that the path stepped to, each with its log-likelihood.
    points: Vec<(Path<'a>, f64)>,
}

struct Peak {
    precision: f64,
    interval: [f64; 2],
    log_likelihood: f64,
    logs: Vec<f64>,
}

impl<'a> Branch<'a> {
    fn follow(model: &'a Model, counts: &'a [f64], budget: &'a Budget) -> Result<Self> {
        let (mut path, mut best) = (Path::principal(model), f64::NEG_INFINITY);
        let mut branch = Self { counts, budget, points: Vec::new() };
        loop {
            let value = branch.log_likelihood(path.at.logs());
            best = best.max(value);
            branch.points.push((path.clone(), value));
            budget.require(3 * size_of_val(counts) * branch.points.len(), "the branch")?;
            if value < best - HOPELESS || !path.advance(MAX_PRECISION, budget)? {
                return Ok(branch);
            }
        }
    }

    fn log_likelihood(&self, logs: &[f64]) -> f64 {
        self.counts.iter().zip(logs).map(|(count, log)| count * log).sum()
    }

    /// The branch at `place`, which counts the points and runs evenly in λ between them. Where λ
    /// falls on the way to the next point, the point before stands for that stretch.
    fn at(&self, place: f64) -> Result<(f64, Vec<f64>, f64)> {
        let (mut path, _) = self.points[place as usize].clone();
        let from = path.at.precision();
        let to = self.points.get(place as usize + 1).map_or(from, |next| next.0.at.precision());
        let precision = from + place.fract() * (to - from).max(0.0);
        let logs = path.logs_at(precision, 1.0, self.budget)?;
        let value = self.log_likelihood(&logs);
        Ok((precision, logs, value))
    }

    fn peak(&self) -> Result<Peak> {
        let (value, last) = (|index: usize| self.points[index].1, self.points.len() - 1);
        let best = (0..=last).reduce(|a, b| if value(b) > value(a) { b } else { a }).unwrap_or(0);
        // A golden-section search between its neighbours.
        let (mut low, mut high) = (best.saturating_sub(1) as f64, last.min(best + 1) as f64);
        let share = (5f64.sqrt() - 1.0) / 2.0;
        let mut inner = (low + share * (high - low), self.at(low + share * (high - low))?.2);
        for _ in 0..REFINEMENTS {
            let mirrored = low + high - inner.0;
            let other = (mirrored, self.at(mirrored)?.2);
            let (better, worse) = if other.1 > inner.1 { (other, inner) } else { (inner, other) };
            *(if worse.0 < better.0 { &mut low } else { &mut high }) = worse.0;
            inner = better;
        }
        let place = if inner.1 > value(best) { inner.0 } else { best as f64 };
        let (precision, logs, log_likelihood) = self.at(place)?;
        let floor = log_likelihood - DROP;
        let end = |outside: Option<usize>, otherwise: f64| {
            let Some(outside) = outside else { return Ok(otherwise) };
            let (mut inside, mut outside) = (place, outside as f64);
            for _ in 0..REFINEMENTS {
                let middle = (inside + outside) / 2.0;
                *(if self.at(middle)?.2 >= floor { &mut inside } else { &mut outside }) = middle;
            }
            self.at(inside).map(|found| found.0)
        };
        let is_outside = |&index: &usize| value(index) < floor;
        let below = end((0..=place as usize).rev().find(is_outside), 0.0)?;
        let above = end((place as usize + 1..=last).find(is_outside), f64::INFINITY)?;
        let interval = [below.min(above).min(precision), below.max(above).max(precision)];
        Ok(Peak { precision, interval, log_likelihood, logs })
    }
}
