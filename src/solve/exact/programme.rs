//! One player's sequence-form linear programme. It is solved in floats, and the optimal vertex is
//! then computed again in exact fractions.

use std::time::Duration;

use microlp::{ComparisonOp, OptimizationDirection, Problem};
use num_rational::BigRational;
use num_traits::{One, Zero};

use super::equation::Equation;
use super::matrix::Matrix;
use crate::tree::Scalar;

/// Below this, with payoffs scaled to 1, a float is taken to be a rounded zero.
pub(super) const ROUNDING: f64 = 1e-10;
/// How long the float solver runs between looks at the limits.
const SLICE: Duration = Duration::from_millis(250);

type Terms<T> = Vec<(usize, T)>;

/// Maximise what a player can guarantee.
///
/// The columns are the player's sequences, of which column 0 is the constant 1; then the
/// guarantee; then, for each of the other player's sets, the guarantee from there on.
pub(super) struct Programme<T> {
    /// The column of the guarantee, and so the number of sequences.
    pub guarantee: usize,
    pub columns: usize,
    /// One for each of the player's sets. Each sums to zero.
    pub flows: Vec<Terms<T>>,
    /// One for each of the other player's sequences. Each sums to zero or more.
    pub replies: Vec<Terms<T>>,
}

impl<T: Scalar> Programme<T> {
    /// `form` must hold each pair of sequences at most once.
    pub fn new(form: &Matrix<T>, player: usize) -> Self {
        let (own, other) = (&form.players[player], &form.players[1 - player]);
        let guarantee = own.sequences();
        let flows = own.sets.iter().map(|set| {
            let actions = set.sequences().map(|action| (action, T::one()));
            [(set.parent as usize, -T::one())].into_iter().chain(actions).collect()
        });
        let mut replies = vec![Vec::new(); other.sequences()];
        for (sequences, payoff) in &form.entries {
            let payoff = if player == 0 { payoff.clone() } else { -payoff.clone() };
            replies[sequences[1 - player]].push((sequences[player], payoff));
        }
        replies[0].push((guarantee, -T::one()));
        for (set, column) in other.sets.iter().zip(guarantee + 1..) {
            replies[set.parent as usize].push((column, T::one()));
            set.sequences().for_each(|action| replies[action].push((column, -T::one())));
        }
        Self {
            guarantee,
            columns: guarantee + 1 + other.sets.len(),
            flows: flows.collect(),
            replies,
        }
    }
}

/// An optimal vertex of each player's programme, or `None` if floats fail or time runs out.
pub(super) fn float_vertices(
    form: &Matrix<f64>,
    expired: &dyn Fn() -> bool,
) -> Option<[Vec<f64>; 2]> {
    vertex_and_dual(form, expired).or_else(|| {
        if expired() {
            return None;
        }
        // Rounding that defeats one player's programme seldom defeats the other's.
        let [first, second] = form.players.clone();
        let turn = |&([row, column], payoff): &([usize; 2], f64)| ([column, row], -payoff);
        let turned =
            Matrix { players: [second, first], entries: form.entries.iter().map(turn).collect() };
        let [second, first] = vertex_and_dual(&turned, expired)?;
        Some([first, second])
    })
}

fn vertex_and_dual(form: &Matrix<f64>, expired: &dyn Fn() -> bool) -> Option<[Vec<f64>; 2]> {
    let programme = Programme::new(form, 0);
    let mut problem = Problem::new(OptimizationDirection::Maximize);
    problem.set_time_limit(SLICE);
    let variables: Vec<_> = (0..programme.columns)
        .map(|column| {
            let range = match column {
                0 => (1.0, 1.0),
                _ if column < programme.guarantee => (0.0, f64::INFINITY),
                _ => (f64::NEG_INFINITY, f64::INFINITY),
            };
            problem.add_var(f64::from(column == programme.guarantee), range)
        })
        .collect();
    let kinds = [(&programme.replies, ComparisonOp::Ge), (&programme.flows, ComparisonOp::Eq)];
    for (rows, comparison) in kinds {
        for terms in rows {
            let terms = terms.iter().map(|&(column, factor)| (variables[column], factor));
            problem.add_constraint(terms, comparison, 0.0);
        }
    }
    let mut outcome = problem.solve().ok()?;
    while outcome.solution().is_none() && !expired() {
        outcome = outcome.resume().ok()?;
    }
    let solution = outcome.into_solution().ok()?;
    let first = variables.iter().map(|&variable| solution.var_value(variable)).collect();
    // Player 1's programme is the dual of player 0's.
    let mut second: Vec<f64> = solution.duals()?.iter().map(|dual| -dual).collect();
    second.insert(programme.replies.len(), -solution.objective());
    Some([first, second])
}

/// The exact plan at the vertex that `vertex` approximates: the columns that are zero there stay
/// zero, and the replies that are tight there become equations. The caller must verify it.
pub(super) fn exact_plan(
    exact: &Programme<BigRational>,
    float: &Programme<f64>,
    vertex: &[f64],
    expired: &dyn Fn() -> bool,
) -> Option<Vec<BigRational>> {
    let slack = |terms: &Terms<f64>| terms.iter().map(|&(c, by)| by * vertex[c]).sum::<f64>();
    let replies = exact.replies.iter().zip(&float.replies);
    let tight = replies.filter(|(_, float)| slack(float) < ROUNDING).map(|(exact, _)| exact);
    let is_used = |term: &&(usize, BigRational)| vertex[term.0].abs() > ROUNDING;
    let mut open: Vec<_> = (exact.flows.iter().chain(tight))
        .map(|terms| Equation::new(terms.iter().filter(is_used).cloned().collect()))
        .collect();
    // Short equations and rare columns go first, which keeps the rest sparse.
    let mut uses = vec![0; exact.columns];
    open.iter().flat_map(Equation::unknowns).for_each(|column| uses[column] += 1);
    let mut solved = Vec::new();
    while let Some(shortest) = (0..open.len()).min_by_key(|&index| open[index].len()) {
        let pivot = open.swap_remove(shortest);
        let Some(column) = pivot.unknowns().min_by_key(|&column| uses[column]) else { continue };
        if expired() {
            return None;
        }
        open.iter_mut().for_each(|equation| equation.eliminate(column, &pivot));
        solved.push((column, pivot));
    }
    let mut point = vec![BigRational::zero(); exact.columns];
    point[0] = BigRational::one();
    for (column, equation) in solved.iter().rev() {
        point[*column] = equation.solve_for(*column, &point);
    }
    point.truncate(exact.guarantee);
    Some(point)
}
