//! The reduced normal form: a table with a cell for each choice of pure strategies.

use num_rational::BigRational;
use num_traits::{One, Zero};

use super::endings::Builder;
use super::{Decisions, EMPTY_SEQUENCE, Scalar, SequenceForm, median_and_deviation};
use crate::{Budget, Error, Result};

/// The most payoffs in a table, and the most actions in all the strategies of one player.
const MAX_ENTRIES: usize = 1 << 22;
/// About the bytes of a small fraction, and the nanoseconds that adding one takes.
const FRACTION_BYTES: usize = 128;
const FRACTION_WORK: usize = 500;
/// About the bytes of a pure strategy, and of each of its actions, while their list grows.
const STRATEGY_BYTES: usize = 96;
const ACTION_BYTES: usize = 24;

pub(crate) struct NormalForm {
    /// For each player and pure strategy, the sequences that it plays, without the empty one.
    pub strategies: Vec<Vec<Vec<usize>>>,
    /// Each cell's payoffs, one for each player. The first player's strategy changes fastest.
    pub payoffs: Vec<BigRational>,
    /// About the memory that it takes.
    pub bytes: u64,
}

impl NormalForm {
    pub fn new(form: &SequenceForm<BigRational>, budget: &Budget) -> Result<Self> {
        let (mut strategies, mut bytes) = (Vec::new(), 0);
        for own in &form.decisions {
            let pure = pure_strategies(own, &budget.holding(bytes as u64))?;
            bytes +=
                pure.iter().map(|own| STRATEGY_BYTES + ACTION_BYTES * own.len()).sum::<usize>();
            strategies.push(pure);
        }
        let players = form.players();
        let entries = strategies.iter().fold(players, |size, own| size.saturating_mul(own.len()));
        if entries > MAX_ENTRIES {
            return Err(too_large());
        }
        bytes += entries * FRACTION_BYTES;
        budget.require(bytes, "the game's table")?;
        let payoffs = vec![BigRational::zero(); entries];
        let mut table = Self { strategies, payoffs, bytes: bytes as u64 };
        // For each player and sequence, what the strategies that play it add to a cell's number.
        let offsets = |player: usize| {
            let mut offsets = vec![Vec::new(); form.decisions[player].sequences()];
            let stride = table.stride(player);
            for (index, strategy) in table.strategies[player].iter().enumerate() {
                offsets[EMPTY_SEQUENCE as usize].push(index * stride);
                strategy.iter().for_each(|&sequence| offsets[sequence].push(index * stride));
            }
            offsets
        };
        let offsets: Vec<_> = (0..players).map(offsets).collect();
        let mut pace = budget.pace();
        for (chance, sequences, payoffs) in form.endings.iter() {
            let mut cells = vec![0];
            for (own, &sequence) in offsets.iter().zip(&sequences) {
                let own = &own[sequence as usize];
                cells = cells.iter().flat_map(|cell| own.iter().map(move |o| cell + o)).collect();
            }
            for (player, payoff) in payoffs.iter().enumerate() {
                let term = if chance.is_one() { payoff.clone() } else { &chance * payoff };
                for cell in &cells {
                    pace.spend(FRACTION_WORK)?;
                    let sum = &mut table.payoffs[cell * players + player];
                    *sum = if sum.is_zero() { term.clone() } else { &*sum + &term };
                }
            }
        }
        Ok(table)
    }

    pub fn cells(&self) -> usize {
        self.payoffs.len() / self.strategies.len()
    }

    pub fn payoff(&self, cell: usize, player: usize) -> &BigRational {
        &self.payoffs[cell * self.strategies.len() + player]
    }

    /// The strategy of `player` in a cell.
    pub fn choice(&self, cell: usize, player: usize) -> usize {
        cell / self.stride(player) % self.strategies[player].len()
    }

    /// The cell in which `player` alone has changed to this strategy.
    pub fn with_choice(&self, cell: usize, player: usize, choice: usize) -> usize {
        cell + choice * self.stride(player) - self.choice(cell, player) * self.stride(player)
    }

    /// From each player's pure strategies with their probabilities, the probability of the last
    /// action of each sequence. Where a player's own play never leads, the first action is taken.
    pub fn behaviour(
        &self,
        form: &SequenceForm<BigRational>,
        mixed: Vec<Vec<(usize, BigRational)>>,
    ) -> Vec<Vec<BigRational>> {
        let of_player = |(player, mix): (usize, Vec<(usize, BigRational)>)| {
            let mut weights = vec![BigRational::zero(); form.decisions[player].sequences()];
            for (strategy, share) in mix {
                self.strategies[player][strategy].iter().for_each(|&own| weights[own] += &share);
            }
            for set in &form.decisions[player].sets {
                let own = &mut weights[set.sequences()];
                match own.iter().sum::<BigRational>() {
                    total if total.is_zero() => own[0] = BigRational::one(),
                    total => own.iter_mut().for_each(|weight| *weight /= &total),
                }
            }
            weights
        };
        mixed.into_iter().enumerate().map(of_player).collect()
    }

    /// For a game that is a table already: one in floats with the same equilibria. A payoff is the
    /// gain over the player's median one against the same strategies, in the player's own unit.
    pub fn relative(&self, form: &SequenceForm<BigRational>) -> SequenceForm {
        let gains = |player: usize| {
            let gain = |cell: usize| {
                let choices = 0..self.strategies[player].len();
                let mut line: Vec<_> = choices
                    .map(|to| self.payoff(self.with_choice(cell, player, to), player))
                    .collect();
                line.sort();
                f64::from_exact(self.payoff(cell, player) - line[line.len() / 2])
            };
            let gains: Vec<f64> = (0..self.cells()).map(gain).collect();
            let unit = median_and_deviation(gains.clone()).and_then(|found| found.1).unwrap_or(1.0);
            gains.into_iter().map(|gain| gain / unit).collect()
        };
        let players = 0..self.strategies.len();
        let gains: Vec<Vec<f64>> = players.clone().map(gains).collect();
        let mut endings = Builder::new(players.len());
        for cell in 0..self.cells() {
            let own: Vec<u32> = players.clone().map(|p| 1 + self.choice(cell, p) as u32).collect();
            endings.push(1.0, &own, &gains.iter().map(|own| own[cell]).collect::<Vec<_>>());
        }
        let bytes = endings.bytes as u64;
        SequenceForm::new(form.decisions.clone(), endings.finish(), 0, bytes)
    }

    /// How far apart the cells of two neighbouring strategies of `player` are.
    fn stride(&self, player: usize) -> usize {
        self.strategies[..player].iter().map(Vec::len).product()
    }
}

/// A strategy chooses only at the information sets that its own choices lead to.
fn pure_strategies(decisions: &Decisions, budget: &Budget) -> Result<Vec<Vec<usize>>> {
    let mut strategies = vec![Vec::new()];
    for set in &decisions.sets {
        budget.check()?;
        let (mut longer, mut entries) = (Vec::new(), 0);
        for strategy in strategies {
            if set.parent == EMPTY_SEQUENCE || strategy.contains(&(set.parent as usize)) {
                entries += (strategy.len() + 1) * set.sequences().len();
                if entries > MAX_ENTRIES {
                    return Err(too_large());
                }
                let bytes = STRATEGY_BYTES * longer.len() + ACTION_BYTES * entries;
                budget.require(bytes, "the game's pure strategies")?;
                longer.extend(set.sequences().map(|next| [&strategy[..], &[next]].concat()));
            } else {
                entries += strategy.len();
                longer.push(strategy);
            }
        }
        strategies = longer;
    }
    Ok(strategies)
}

fn too_large() -> Error {
    let size = format!("as a table, the game has over {MAX_ENTRIES} entries");
    Error::too_large(size, "try a smaller game")
}
