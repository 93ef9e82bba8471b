//! Two-player tables, by their best-response polytopes: one equilibrium by Lemke-Howson, and all
//! the extreme ones by pairing vertices (Avis, Rosenberg, Savani and von Stengel, 2010).
//!
//! A label is a pure strategy, the rows first. A vertex has it if that strategy is the owner's and
//! unplayed, or the other player's and a best response. An equilibrium has every label.

use num_bigint::BigInt;
use num_rational::BigRational;
use num_traits::{One, Signed, Zero};
use rustc_hash::{FxHashMap, FxHashSet};

use super::float_path;
use super::tableau::{PAYOFF_BYTES, Tableau, positive_numbers, require_bytes, whole_numbers};
use crate::eval::exact::float;
use crate::tree::NormalForm;
use crate::{Budget, Error, Result};

/// Each player's probability of each pure strategy.
pub(crate) type Mixes = [Vec<BigRational>; 2];

/// A player's payoffs as positive whole numbers, by their own strategy and then the other's.
type Payoffs = Vec<Vec<BigInt>>;

/// With more strategies in all, floats look for the end of a path first.
const FEW_STRATEGIES: usize = 24;

/// About the bytes of a vertex for each label, and of a basis that has been seen.
const VERTEX_BYTES: usize = 128;
const BASIS_BYTES: usize = 48;

type Labels = u128;

fn bit(index: usize) -> Labels {
    1 << index
}

struct Polytope {
    tableau: Tableau,
    /// The label of each variable.
    labels: Vec<usize>,
    /// The number of the other player's strategies, whose slacks are the first variables.
    replies: usize,
    /// The variables that stay zero, to keep to one face.
    fixed: Labels,
}

impl Polytope {
    fn both(payoffs: &[Payoffs; 2]) -> [Self; 2] {
        let counts = payoffs.each_ref().map(Vec::len);
        let labels = [0..counts[0], counts[0]..counts[0] + counts[1]];
        [(0, 1), (1, 0)].map(|(own, other)| {
            let row = |reply: &Vec<BigInt>| {
                [BigInt::one()].into_iter().chain(reply.iter().map(|payoff| -payoff)).collect()
            };
            Self {
                tableau: Tableau::new(payoffs[other].iter().map(row).collect(), 1),
                labels: labels[other].clone().chain(labels[own].clone()).collect(),
                replies: counts[other],
                fixed: 0,
            }
        })
    }

    /// Moves along an edge. Returns the row of the pivot and the variable that leaves.
    fn enter(&mut self, variable: usize, budget: &Budget) -> Result<(usize, usize)> {
        let row = self.tableau.blocking_row(variable).expect("a polytope is bounded");
        Ok((row, self.tableau.pivot(row, variable, budget)?))
    }

    /// The weight of each of the owner's strategies.
    fn point(&self) -> Vec<BigRational> {
        let mut point = vec![BigRational::zero(); self.labels.len() - self.replies];
        for (row, variable) in self.tableau.basis.iter().enumerate() {
            if let Some(strategy) = variable.checked_sub(self.replies) {
                point[strategy] = self.tableau.value(row, 0);
            }
        }
        point
    }

    /// The face on which the weights have their greatest sum. Under a constant sum it holds the
    /// optimal strategies, and far fewer vertices than the whole.
    fn at_optimum(mut self, budget: &Budget) -> Result<Self> {
        let weights = self.replies..self.labels.len();
        self.fixed = self.tableau.maximise_sum(weights, budget)?.into_iter().map(bit).sum();
        Ok(self)
    }

    /// Its labels, as a vertex has them.
    fn labels_here(&self) -> Labels {
        let positive = (0..self.replies).filter(|&row| !self.tableau.value(row, 0).is_zero());
        let missing: Labels = positive.map(|row| bit(self.labels[self.tableau.basis[row]])).sum();
        (Labels::MAX >> (Labels::BITS as usize - self.labels.len())) ^ missing
    }

    /// Every vertex but the origin. The bases that the lexicographic rule reaches cover them all.
    fn vertices(mut self, budget: &Budget) -> Result<FxHashMap<Labels, Vec<BigRational>>> {
        let bits = |set: Labels, variable: &usize| set | bit(*variable);
        let mut basis = self.tableau.basis.iter().fold(0, bits);
        let mut seen = FxHashSet::from_iter([basis]);
        let mut vertices = FxHashMap::from_iter([(self.labels_here(), self.point())]);
        let (mut way_back, mut next) = (Vec::new(), 0);
        loop {
            if next == self.labels.len() {
                let Some((row, left, entered)) = way_back.pop() else { break };
                self.tableau.pivot(row, left, budget)?;
                (basis, next) = (basis ^ bit(left) ^ bit(entered), entered + 1);
            } else if self.fixed & bit(next) == 0
                && let Some(row) = self.tableau.blocking_row(next)
                && let neighbour = basis ^ bit(self.tableau.basis[row]) ^ bit(next)
                && seen.insert(neighbour)
            {
                way_back.push((row, self.tableau.pivot(row, next, budget)?, next));
                (basis, next) = (neighbour, 0);
                vertices.entry(self.labels_here()).or_insert_with(|| self.point());
                let bytes =
                    seen.len() * BASIS_BYTES + vertices.len() * VERTEX_BYTES * self.labels.len();
                require_bytes(bytes as u64, budget)?;
            } else {
                next += 1;
            }
        }
        vertices.retain(|_, point| !point.iter().all(Zero::is_zero));
        Ok(vertices)
    }
}

fn normalised(point: &[BigRational]) -> Vec<BigRational> {
    let total: BigRational = point.iter().sum();
    point.iter().map(|weight| weight.reduced() / &total).collect()
}

fn whole_payoffs(table: &NormalForm) -> [Payoffs; 2] {
    let counts = [0, 1].map(|player| table.strategies[player].len());
    let strides = [1, counts[0]];
    [(0, 1), (1, 0)].map(|(own, other)| {
        let payoffs: Vec<_> = table.payoffs.iter().skip(own).step_by(2).cloned().collect();
        let payoffs = positive_numbers(&payoffs);
        let row = |choice: usize| {
            let cells = (0..counts[other]).map(|at| choice * strides[own] + at * strides[other]);
            cells.map(|cell| payoffs[cell].clone()).collect()
        };
        (0..counts[own]).map(row).collect()
    })
}

/// The mix of `support` to which all of `replies` are best responses, if there is just one.
/// `payoffs` are those of the player who replies.
fn equalising_mix(
    payoffs: &Payoffs,
    support: &[usize],
    replies: &[usize],
    budget: &Budget,
) -> Result<Option<Vec<BigRational>>> {
    let size = support.len();
    if size == 0 || replies.len() != size {
        return Ok(None);
    }
    let row = |&reply: &usize| {
        [BigInt::one()]
            .into_iter()
            .chain(support.iter().map(|&own| -&payoffs[reply][own]))
            .collect()
    };
    let mut tableau = Tableau::new(replies.iter().map(row).collect(), 1);
    for variable in size..2 * size {
        let is_free = |&row: &usize| tableau.basis[row] < size && tableau.occurs(variable, row);
        let Some(row) = (0..size).find(is_free) else { return Ok(None) };
        tableau.pivot(row, variable, budget)?;
    }
    let mut point = vec![BigRational::zero(); payoffs[0].len()];
    for (row, variable) in tableau.basis.iter().enumerate() {
        point[support[variable - size]] = tableau.value(row, 0);
    }
    let weights = whole_numbers(&point);
    let earned = |row: &Vec<BigInt>| support.iter().map(|&own| &row[own] * &weights[own]).sum();
    let best: BigInt = earned(&payoffs[replies[0]]);
    let holds =
        !weights.iter().any(Signed::is_negative) && payoffs.iter().all(|row| earned(row) <= best);
    Ok(holds.then(|| normalised(&point)))
}

/// An equilibrium whose supports floats have found, unless rounding misleads them on every path.
fn guided_by_floats(payoffs: &[Payoffs; 2], budget: &Budget) -> Result<Option<Mixes>> {
    let floats = payoffs.each_ref().map(|own| {
        let top = own.iter().flatten().max().map_or(1.0, float);
        own.iter().map(|row| row.iter().map(|payoff| float(payoff) / top).collect()).collect()
    });
    float_path::search(floats, budget, |[rows, columns]| {
        let first = equalising_mix(&payoffs[1], &rows, &columns, budget)?;
        let second = equalising_mix(&payoffs[0], &columns, &rows, budget)?;
        Ok(first.zip(second).map(Mixes::from))
    })
}

/// The end of a path on which only one label is missing: in a small table, the first row's.
pub(crate) fn lemke_howson(table: &NormalForm, budget: &Budget) -> Result<Mixes> {
    let budget = &budget.taking(table.payoffs.len() * PAYOFF_BYTES, "pivoting in fractions")?;
    let payoffs = whole_payoffs(table);
    if payoffs.iter().map(Vec::len).sum::<usize>() > FEW_STRATEGIES
        && let Some(mixes) = guided_by_floats(&payoffs, budget)?
    {
        return Ok(mixes);
    }
    let (mut polytopes, mut label) = (Polytope::both(&payoffs), 0);
    for player in [0, 1].into_iter().cycle() {
        let own = &mut polytopes[player];
        let variable = own.labels.iter().position(|&l| l == label).expect("each label occurs");
        let (_, left) = own.enter(variable, budget)?;
        label = own.labels[left];
        if label == 0 {
            break;
        }
    }
    Ok(polytopes.map(|own| normalised(&own.point())))
}

/// Every equilibrium that is not a mixture of others.
pub(crate) fn extreme_equilibria(table: &NormalForm, budget: &Budget) -> Result<Vec<Mixes>> {
    let labels: usize = table.strategies.iter().map(Vec::len).sum();
    let Some(unused) = (Labels::BITS as usize).checked_sub(labels) else {
        let size = format!("{labels} strategies in all, and the limit is {}", Labels::BITS);
        return Err(Error::too_large(size, "ask for one equilibrium, or for the pure ones"));
    };
    let mut sums = table.payoffs.chunks(2).map(|cell| &cell[0] + &cell[1]);
    let is_constant_sum = sums.next().is_some_and(|first| sums.all(|sum| sum == first));
    let vertices = |own: Polytope, budget: &Budget| {
        let found = if is_constant_sum { own.at_optimum(budget)? } else { own }.vertices(budget)?;
        Ok::<_, Error>((budget.holding((found.len() * VERTEX_BYTES * labels) as u64), found))
    };
    let [first, second] = Polytope::both(&whole_payoffs(table));
    let (budget, rows) = vertices(first, budget)?;
    let (budget, columns) = vertices(second, &budget)?;
    let (budget, columns, mut found) = (&budget, Vec::from_iter(columns), Vec::new());
    for (own, row) in &rows {
        budget.check()?;
        require_bytes((found.len() * 512 * labels) as u64, budget)?;
        let partners = columns.iter().filter(|(other, _)| own | other == Labels::MAX >> unused);
        found.extend(partners.map(|(_, column)| [normalised(row), normalised(column)]));
    }
    found.sort_by(|a, b| b.cmp(a));
    Ok(found)
}
