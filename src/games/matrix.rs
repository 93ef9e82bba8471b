//! Games in strategic form, given as ndarray arrays.

use ndarray::{ArrayD, ArrayRef, ArrayRef2, Dimension};
use num_rational::BigRational;
use num_traits::ToPrimitive;

use crate::{Error, Game, Number, Result, Turn};

/// A game in which every player makes one choice, unseen by the others.
///
/// An action is an index along the player's axis, and every player's one view is `()`.
///
/// ```
/// use ndarray::array;
/// use parlour::Solver;
/// use parlour::games::MatrixGame;
///
/// let game = MatrixGame::zero_sum(&array![[2, -1], [-1, 1]])?;
/// let solution = Solver::new(&game).target(1e-6).solve()?;
/// let rows = game.mixed_strategy(solution.profile(), 0)?;
/// assert!((rows[0] - 0.4).abs() < 1e-5);
/// # Ok::<(), parlour::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct MatrixGame {
    payoffs: Vec<ArrayD<Number>>,
    constant_sum: Option<f64>,
}

impl MatrixGame {
    /// Two players: player 0 picks a row and wins the entry from player 1, who picks the column.
    pub fn zero_sum<T: Clone + Into<Number>>(matrix: &ArrayRef2<T>) -> Result<Self> {
        let won = numbers(matrix);
        let lost = won.map(|won| won.to_rational().map_or(won.clone(), |won| (-won).into()));
        Self::checked(vec![won, lost])
    }

    /// Two players, each with their own payoffs. In both matrices player 0 picks the row.
    pub fn bimatrix<T: Clone + Into<Number>>(
        first: &ArrayRef2<T>,
        second: &ArrayRef2<T>,
    ) -> Result<Self> {
        Self::new(&[first, second])
    }

    /// Any number of players: one array a player, each with one axis a player.
    pub fn new<T: Clone + Into<Number>, D: Dimension>(payoffs: &[&ArrayRef<T, D>]) -> Result<Self> {
        Self::checked(payoffs.iter().map(|array| numbers(array)).collect())
    }

    fn checked(payoffs: Vec<ArrayD<Number>>) -> Result<Self> {
        let refuse = |reason: String| Err(Error::option("payoffs", reason));
        let Some(shape) = payoffs.first().map(|first| first.shape()) else {
            return refuse("a game needs at least one player".to_owned());
        };
        if shape.len() != payoffs.len() || shape.contains(&0) {
            let players = payoffs.len();
            return refuse(format!("{players} players need as many axes, none empty: {shape:?}"));
        }
        let mut sums = ArrayD::<BigRational>::default(shape);
        for (player, array) in payoffs.iter().enumerate() {
            if array.shape() != shape {
                let found = array.shape();
                return refuse(format!("player {player} has the shape {found:?}, not {shape:?}"));
            }
            for ((cell, payoff), sum) in array.indexed_iter().zip(&mut sums) {
                let Some(exact) = payoff.to_rational() else {
                    return refuse(format!("player {player} gets {payoff} at {:?}", cell.slice()));
                };
                *sum += exact;
            }
        }
        let constant = sums.first().filter(|&first| sums.iter().all(|sum| sum == first));
        Ok(Self { constant_sum: constant.and_then(BigRational::to_f64), payoffs })
    }

    /// The number of each player's choices.
    pub(crate) fn shape(&self) -> &[usize] {
        self.payoffs[0].shape()
    }

    /// The payoffs of `player`, or `None` if there is no such player.
    pub fn payoff_array(&self, player: usize) -> Option<ArrayD<f64>> {
        Some(self.payoffs.get(player)?.map(Number::to_f64))
    }
}

fn numbers<T: Clone + Into<Number>, D: Dimension>(array: &ArrayRef<T, D>) -> ArrayD<Number> {
    array.mapv(Into::into).into_dyn()
}

impl Game for MatrixGame {
    /// The choices so far.
    type State = Vec<usize>;
    type Action = usize;
    type View = ();

    fn players(&self) -> usize {
        self.payoffs.len()
    }

    fn start(&self) -> Vec<usize> {
        Vec::new()
    }

    fn turn(&self, choices: &Vec<usize>) -> Turn {
        if choices.len() < self.players() { Turn::Player(choices.len()) } else { Turn::Over }
    }

    fn actions(&self, choices: &Vec<usize>) -> Vec<usize> {
        (0..self.payoffs[0].shape()[choices.len()]).collect()
    }

    fn next(&self, choices: &Vec<usize>, action: &usize) -> Vec<usize> {
        [choices.as_slice(), &[*action]].concat()
    }

    fn view(&self, _: &Vec<usize>) {}

    fn payoff(&self, choices: &Vec<usize>, player: usize) -> Number {
        self.payoffs[player][choices.as_slice()].clone()
    }

    fn view_label(&self, _: &()) -> String {
        "choice".to_owned()
    }

    fn constant_sum(&self) -> Option<f64> {
        self.constant_sum
    }
}
