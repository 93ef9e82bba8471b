//! What each action is worth at its information set, as a function of the logarithms of all the
//! actions' probabilities. Logarithms keep the beliefs at sets that are almost never reached.

use std::ops::Range;

use super::equations::{ActionValues, Slopes};
use crate::tree::{EMPTY_SEQUENCE, SequenceForm, Sequences, normalise};
use crate::{Budget, Error, Result};

/// The equations are dense, so the time of a step grows with the cube of this.
const MAX_ACTIONS: usize = 4000;
const ENDING_BYTES: usize = size_of::<(f64, Sequences, &[f64], f64)>();
/// An ending with a smaller share of an action's weight is left out of the slopes.
const NEGLIGIBLE: f64 = 1e-40;

/// A sum of plain probabilities below this may have lost terms to underflow.
const LEAST_WEIGHT: f64 = 1e-250;
/// With more actions, a correction that goes well keeps the factors of the one before.
const FEW_ACTIONS: usize = 60;

/// Actions are numbered through all players, in the order of their sequences.
pub(crate) struct Model<'a> {
    pub form: &'a SequenceForm,
    /// The actions of each information set.
    pub sets: Vec<Range<usize>>,
    /// The payoff difference that counts as 1.
    pub unit: f64,
    /// A NashConv up to this is rounding.
    pub tolerance: f64,
    /// The action that each action's player took before it.
    previous: Vec<Option<usize>>,
    /// The endings that chance allows, each with the logarithm of that chance.
    endings: Vec<(f64, Sequences, &'a [f64])>,
    /// Those chances themselves.
    chances: Vec<f64>,
    /// The number of each player's first action.
    firsts: Vec<usize>,
    centres: Vec<f64>,
    is_table: bool,
    has_slopes: bool,
}

/// Each player's median payoff, and the median distance from it among the payoffs that differ.
/// Unlike the range, these ignore an outlier.
fn centres_and_unit(form: &SequenceForm) -> (Vec<f64>, f64) {
    let median = |mut all: Vec<f64>| {
        let middle = all.len().checked_sub(1)? / 2;
        Some(*all.select_nth_unstable_by(middle, f64::total_cmp).1)
    };
    let payoffs = || form.endings.iter().map(|(.., payoffs)| payoffs);
    let of = |player: usize| payoffs().map(|payoffs| payoffs[player]).collect();
    let centres: Vec<f64> = (0..form.players()).map(|p| median(of(p)).unwrap_or(0.0)).collect();
    let distances = payoffs().flatten().zip(centres.iter().cycle()).map(|(a, b)| (a - b).abs());
    let unit = median(distances.filter(|&distance| distance > 0.0).collect());
    (centres, unit.unwrap_or(1.0))
}

impl<'a> Model<'a> {
    pub fn new(form: &'a SequenceForm, budget: &Budget) -> Result<Self> {
        let (mut sets, mut previous, mut firsts) = (Vec::new(), Vec::new(), Vec::new());
        for own in &form.decisions {
            let first = previous.len();
            firsts.push(first);
            for set in &own.sets {
                let actions = previous.len()..previous.len() + set.sequences().len();
                previous.resize(actions.end, action_of(first, set.parent));
                sets.push(actions);
            }
        }
        let bytes = form.endings.len() * (ENDING_BYTES + size_of::<f64>() * form.players());
        let has_slopes =
            require_dense(previous.len(), &budget.taking(bytes, "the logit path")?).is_ok();
        let (centres, unit) = centres_and_unit(form);
        let tolerance = 1e-12 * unit + 1e-14 * centres.iter().map(|c| c.abs()).sum::<f64>();
        let possible = form.endings.iter().filter(|ending| ending.0 > 0.0);
        let chances =
            form.endings.iter().map(|ending| ending.0).filter(|&chance| chance > 0.0).collect();
        let endings = possible.map(|(chance, own, payoffs)| (chance.ln(), own, payoffs)).collect();
        Ok(Self {
            form,
            sets,
            unit,
            tolerance,
            previous,
            endings,
            chances,
            firsts,
            centres,
            is_table: form.is_table(),
            has_slopes,
        })
    }

    /// An error unless the slopes fit, which the search for a Nash equilibrium needs.
    pub fn require_slopes(&self, budget: &Budget) -> Result<()> {
        require_dense(self.actions(), budget)
    }

    pub fn actions(&self) -> usize {
        self.previous.len()
    }

    /// The actions of `player` in one of their sequences, the last one first.
    fn line(&self, player: usize, sequence: u32) -> impl Iterator<Item = usize> {
        let last = action_of(self.firsts[player], sequence);
        std::iter::successors(last, |&action| self.previous[action])
    }

    /// Every player's actions on the way to an ending.
    fn history(&self, sequences: &[u32]) -> impl Iterator<Item = usize> {
        sequences.iter().enumerate().flat_map(|(player, &own)| self.line(player, own))
    }

    /// Calls `visit` for each ending and each action on the way to it, with the ending's sequences,
    /// its logarithmic weight and the mover's payoff. The mover's own way there has no weight.
    fn visit(&self, logs: &[f64], mut visit: impl FnMut(usize, &[u32], f64, f64)) {
        let mut sums = vec![0.0; self.firsts.len()];
        for (by_chance, sequences, payoffs) in &self.endings {
            for (player, sum) in sums.iter_mut().enumerate() {
                *sum = self.line(player, sequences[player]).map(|action| logs[action]).sum();
            }
            for (player, payoff) in payoffs.iter().enumerate() {
                let others = sums[..player].iter().chain(&sums[player + 1..]);
                let mut weight = by_chance + others.sum::<f64>();
                for action in self.line(player, sequences[player]) {
                    visit(action, sequences, weight, (payoff - self.centres[player]) / self.unit);
                    weight += logs[action];
                }
            }
        }
    }

    /// Each action's value, and if asked for, its slope by each logarithm.
    pub fn values(&self, logs: &[f64], with_slopes: bool) -> (Vec<f64>, Vec<Vec<f64>>) {
        if self.is_table {
            self.table_values(logs, with_slopes)
        } else if let Some(values) = (!with_slopes).then(|| self.plain_values(logs)).flatten() {
            (values, Vec::new())
        } else {
            self.tree_values(logs, with_slopes)
        }
    }

    /// In a table every set is reached, so plain probabilities do, without an exponential a cell.
    fn table_values(&self, logs: &[f64], with_slopes: bool) -> (Vec<f64>, Vec<Vec<f64>>) {
        let (count, mut shares) = (self.actions(), logs.to_vec());
        for set in &self.sets {
            let top = logs[set.clone()].iter().copied().fold(f64::NEG_INFINITY, f64::max);
            shares[set.clone()].iter_mut().for_each(|log| *log = (*log - top).exp());
            normalise(&mut shares[set.clone()]);
        }
        let mut values = vec![0.0; count];
        let mut slopes = vec![vec![0.0; count]; if with_slopes { count } else { 0 }];
        for are_values_known in [false, true].into_iter().take(1 + usize::from(with_slopes)) {
            for (by_chance, sequences, payoffs) in &self.endings {
                let (chance, sequences) =
                    (if *by_chance == 0.0 { 1.0 } else { by_chance.exp() }, &sequences[..]);
                let action = |player: usize| self.firsts[player] + sequences[player] as usize - 1;
                for (player, payoff) in payoffs.iter().enumerate() {
                    let others = (0..payoffs.len()).filter(|&other| other != player).map(action);
                    let share = others.clone().fold(chance, |share, other| share * shares[other]);
                    let (own, payoff) =
                        (action(player), (payoff - self.centres[player]) / self.unit);
                    if !are_values_known {
                        values[own] += share * payoff;
                    } else if share > NEGLIGIBLE {
                        others
                            .for_each(|other| slopes[own][other] += share * (payoff - values[own]));
                    }
                }
            }
        }
        (values, slopes)
    }

    /// The values from plain probabilities, which is much quicker. `None` if a line is too unlikely.
    fn plain_values(&self, logs: &[f64]) -> Option<Vec<f64>> {
        let shares: Vec<f64> = logs.iter().map(|log| log.exp()).collect();
        let mut plan = shares.clone();
        for (action, previous) in self.previous.iter().enumerate() {
            plan[action] *= previous.map_or(1.0, |previous| plan[previous]);
        }
        // For each action, the weighted payoffs that follow it, and their weight.
        let mut sums = vec![[0.0; 2]; logs.len()];
        for ((_, sequences, payoffs), &chance) in self.endings.iter().zip(&self.chances) {
            let sequences = &sequences[..];
            let last = |player: usize| action_of(self.firsts[player], sequences[player]);
            for (player, payoff) in payoffs.iter().enumerate() {
                let Some(action) = last(player) else { continue };
                let others = (0..payoffs.len()).filter(|&other| other != player).filter_map(last);
                let weight = others.fold(chance, |weight, other| weight * plan[other]);
                sums[action][0] += weight * (payoff - self.centres[player]);
                sums[action][1] += weight;
            }
        }
        for (action, previous) in self.previous.iter().enumerate().rev() {
            let Some(previous) = *previous else { continue };
            sums[previous] =
                [0, 1].map(|at| sums[previous][at] + shares[action] * sums[action][at]);
        }
        let value =
            |[sum, weight]: [f64; 2]| (weight > LEAST_WEIGHT).then(|| sum / weight / self.unit);
        sums.into_iter().map(value).collect()
    }

    fn tree_values(&self, logs: &[f64], with_slopes: bool) -> (Vec<f64>, Vec<Vec<f64>>) {
        let count = self.actions();
        let mut tops = vec![f64::NEG_INFINITY; count];
        self.visit(logs, |action, _, weight, _| tops[action] = weight.max(tops[action]));
        let (mut totals, mut values) = (vec![0.0; count], vec![0.0; count]);
        self.visit(logs, |action, _, weight, payoff| {
            let weight = (weight - tops[action]).exp();
            totals[action] += weight;
            values[action] += weight * payoff;
        });
        values.iter_mut().zip(&totals).for_each(|(value, total)| *value /= f64::max(*total, 1.0));
        if !with_slopes {
            return (values, Vec::new());
        }
        // The slope of a conditional mean is a covariance.
        let mut slopes = vec![vec![0.0; count]; count];
        self.visit(logs, |action, sequences, weight, payoff| {
            let share = (weight - tops[action]).exp() / totals[action];
            if share > NEGLIGIBLE {
                let term = share * (payoff - values[action]);
                self.history(sequences).for_each(|other| slopes[action][other] += term);
            }
        });
        // An action's own way there has no effect, and only rounding would be left.
        for (action, row) in slopes.iter_mut().enumerate() {
            std::iter::successors(Some(action), |&own| self.previous[own])
                .for_each(|own| row[own] = 0.0);
        }
        (values, slopes)
    }

    /// The actions that can occur when only those in `support` are played.
    pub fn reached(&self, support: &[bool]) -> Vec<bool> {
        let mut reached = vec![false; support.len()];
        for (_, sequences, _) in &self.endings {
            if self.history(sequences).all(|action| support[action]) {
                self.history(sequences).for_each(|action| reached[action] = true);
            }
        }
        reached
    }

    /// For each player, one of `logs` for each sequence.
    pub fn by_sequence(&self, logs: &[f64]) -> Vec<Vec<f64>> {
        let owners = self.form.decisions.iter().zip(&self.firsts);
        owners.map(|(own, &at)| [&[0.0], &logs[at..at + own.sequences() - 1]].concat()).collect()
    }

    /// For each player, the probability of the last action of each sequence.
    pub fn probabilities(&self, logs: &[f64]) -> Vec<Vec<f64>> {
        let weights: Vec<f64> = logs.iter().map(|log| log.exp()).collect();
        let owners = self.form.decisions.iter().zip(self.by_sequence(&weights));
        owners.map(|(own, weights)| own.normalised(&weights)).collect()
    }
}

impl ActionValues for Model<'_> {
    fn sets(&self) -> &[Range<usize>] {
        &self.sets
    }

    fn values(&self, logs: &[f64], _: f64, _: &Budget) -> Result<Vec<f64>> {
        Ok(self.values(logs, false).0)
    }

    fn has_slopes(&self) -> bool {
        self.has_slopes
    }

    fn with_slopes(&self, logs: &[f64], _: &Budget) -> Result<Option<(Vec<f64>, Slopes)>> {
        Ok(Some(self.values(logs, true)))
    }

    fn has_costly_slopes(&self) -> bool {
        self.actions() > FEW_ACTIONS
    }
}

fn require_dense(actions: usize, budget: &Budget) -> Result<()> {
    if actions > MAX_ACTIONS {
        let size = format!("{actions} actions, and the logit path takes {MAX_ACTIONS}");
        return Err(Error::too_large(size, "try the algorithm auto, or a smaller game"));
    }
    budget.require(4 * size_of::<f64>() * actions * actions, "the logit path")
}

fn action_of(first: usize, sequence: u32) -> Option<usize> {
    (sequence != EMPTY_SEQUENCE).then(|| first + sequence as usize - 1)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::games::MatrixGame;
    use crate::tree::Tree;

    #[test]
    fn plain_probabilities_give_the_values_of_logarithms() {
        let game = crate::games::Kuhn::new(3).unwrap();
        let form = Tree::compile(&game, crate::Bytes::DEFAULT_LIMIT).unwrap().form;
        let model = Model::new(&form, &Budget::new()).unwrap();
        let logs: Vec<f64> = (0..model.actions()).map(|at| -((at * 7 % 13) as f64)).collect();
        let (plain, careful) =
            (model.plain_values(&logs).unwrap(), model.tree_values(&logs, false).0);
        assert!(plain.iter().zip(careful).all(|(a, b)| (a - b).abs() < 1e-13));
        assert!(model.plain_values(&vec![-400.0; logs.len()]).is_none());
    }

    #[test]
    fn a_table_has_the_values_and_slopes_of_its_tree() {
        let [first, second] =
            [ndarray::array![[3, 0, 1], [1, 2, 7]], ndarray::array![[0, 4, 1], [5, 2, 2]]];
        let game = MatrixGame::bimatrix(&first, &second).unwrap();
        let form = Tree::compile(&game, crate::Bytes::DEFAULT_LIMIT).unwrap().form;
        let (model, logs) =
            (Model::new(&form, &Budget::new()).unwrap(), [-0.2, -3.0, 0.4, -1.0, -60.0]);
        let [table, tree] = [model.table_values(&logs, true), model.tree_values(&logs, true)]
            .map(|(values, slopes)| [values, slopes.concat()].concat());
        assert!(table.len() == 30 && table.iter().zip(tree).all(|(a, b)| (a - b).abs() < 1e-14));
    }
}
