//! The simplex method in exact arithmetic, for the games on which floats fail.

use num_rational::BigRational;
use num_traits::{One, Signed, Zero};

use super::equation::Equation;
use super::matrix::Matrix;
use super::programme::Programme;
use crate::solve::tuning::exact::PATIENCE;
use crate::{Bytes, Error, Result};

/// Each equation defines its basic column. Every other column is zero.
struct Tableau {
    equations: Vec<Equation>,
    basis: Vec<usize>,
}

impl Tableau {
    fn pivot(&mut self, row: usize, column: usize) {
        let pivot = self.equations[row].clone();
        for (_, equation) in self.equations.iter_mut().enumerate().filter(|&(r, _)| r != row) {
            equation.eliminate(column, &pivot);
        }
        self.basis[row] = column;
    }

    /// How fast the basic column of `row` grows with `column`. For column 0 that is its value.
    fn rate(&self, row: usize, column: usize) -> BigRational {
        -self.equations[row].ratio(column, self.basis[row])
    }

    /// Whether `column` raises the basic column of `row` or, if `raises` is false, lowers it.
    fn moves(&self, row: usize, column: usize, raises: bool) -> bool {
        let factors = [column, self.basis[row]].map(|column| self.equations[row].factor(column));
        matches!(factors, [Some(own), Some(basic)] if (own.sign() != basic.sign()) == raises)
    }
}

/// An optimal plan for each player, or `None` if time runs out.
pub(super) fn solve(
    form: &Matrix<BigRational>,
    memory: Bytes,
    expired: &dyn Fn() -> bool,
) -> Result<Option<[Vec<BigRational>; 2]>> {
    let Programme { guarantee, columns, flows, mut replies } = Programme::new(form, 0);
    // The rows are the replies, each with a slack column, and then the flows.
    let slacks = columns..columns + replies.len();
    for (terms, slack) in replies.iter_mut().zip(slacks.clone()) {
        terms.push((slack, -BigRational::one()));
    }
    let first_actions = form.players[0].sets.iter().map(|set| set.sequences().start);
    let mut tableau = Tableau {
        basis: slacks.clone().chain(first_actions).collect(),
        equations: replies.into_iter().chain(flows).map(Equation::new).collect(),
    };
    // A feasible start: player 0 always takes the first action, and player 1 responds best.
    for row in slacks.len()..tableau.basis.len() {
        tableau.pivot(row, tableau.basis[row]);
    }
    for (index, set) in form.players[1].sets.iter().enumerate().rev() {
        let row = set.sequences().min_by_key(|&row| tableau.rate(row, 0));
        tableau.pivot(row.unwrap_or_default(), guarantee + 1 + index);
    }
    tableau.pivot(0, guarantee);

    let mut stalled = 0;
    loop {
        let terms = tableau.equations[0].terms().iter();
        let mut gains = terms.filter(|(column, _)| *column != 0 && tableau.moves(0, *column, true));
        let entering =
            if stalled < PATIENCE { gains.max_by_key(|term| term.1.abs()) } else { gains.next() };
        let Some(&(column, _)) = entering else { break };
        let is_signed = |row: &usize| !(guarantee..columns).contains(&tableau.basis[*row]);
        let (step, _, row) = (0..tableau.basis.len())
            .filter(|row| is_signed(row) && tableau.moves(*row, column, false))
            .map(|row| (-tableau.equations[row].ratio(0, column), tableau.basis[row], row))
            .min()
            .expect("the value of a finite game is bounded");
        stalled = if step.is_zero() { stalled + 1 } else { 0 };
        tableau.pivot(row, column);
        if expired() {
            return Ok(None);
        } else if tableau.equations.iter().map(Equation::bytes).sum::<u64>() > memory.get() {
            let size = format!("the exact linear programme needs more than {memory}");
            return Err(Error::too_large(
                size,
                "raise the memory limit, or use the algorithm auto",
            ));
        }
    }

    let mut first = vec![BigRational::zero(); guarantee];
    first[0] = BigRational::one();
    for (row, &column) in tableau.basis.iter().enumerate().filter(|&(_, &c)| c < guarantee) {
        first[column] = tableau.rate(row, 0);
    }
    // Player 1's plan is the price of each reply's slack.
    Ok(Some([first, slacks.map(|slack| -tableau.rate(0, slack)).collect()]))
}
