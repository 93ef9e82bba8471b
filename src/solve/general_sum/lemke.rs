//! Lemke's method on the sequence form of one or two players (Koller, Megiddo and von Stengel,
//! 1996). A sequence of k actions must have a weight of at least ε^k, for an infinitesimal ε. The
//! limit is then quasi-perfect, and so sequential (Miltersen and Sørensen, 2010).
//!
//! The last action of each information set takes what the others leave. So the problem has one
//! variable a sequence: its weight above the least, or for a last action the multiplier of that
//! bound. The plans stay in a bounded set, so the method cannot end on a ray.

use num_bigint::{BigInt, Sign};
use num_rational::BigRational;
use num_traits::{One, Signed, Zero};

use super::tableau::{PAYOFF_BYTES, Tableau, whole_numbers};
use crate::tree::{Decisions, SequenceForm, Sequences};
use crate::{Budget, Result};

/// The leading term of an action's probability: `factor` times ε to the power `order`.
#[derive(Clone)]
pub(crate) struct Tremble {
    pub factor: BigRational,
    pub order: usize,
}

/// The probabilities once ε is gone.
pub(crate) fn limits(trembles: &[Vec<Tremble>]) -> Vec<Vec<BigRational>> {
    let limit = |one: &Tremble| if one.order == 0 { one.factor.clone() } else { Zero::zero() };
    trembles.iter().map(|own| own.iter().map(limit).collect()).collect()
}

struct Player {
    decisions: Decisions,
    /// The number of actions in each sequence.
    lengths: Vec<usize>,
    is_last: Vec<bool>,
    /// At each ending: the player's sequence, the other's, and the payoff weighted by chance.
    terms: Vec<(usize, usize, BigInt)>,
}

impl Player {
    /// A second player who is not in the game has nothing to decide.
    fn new(form: &SequenceForm<BigRational>, player: usize) -> Self {
        let decisions = form.decisions.get(player).map(|own| (**own).clone()).unwrap_or_default();
        let mut lengths = vec![0; decisions.sequences()];
        let mut is_last = vec![false; decisions.sequences()];
        for set in &decisions.sets {
            let length = lengths[set.parent as usize] + 1;
            lengths[set.sequences()].fill(length);
            is_last[set.sequences().end - 1] = true;
        }
        let weighted =
            form.endings.iter().filter_map(|(chance, _, own)| Some(chance * own.get(player)?));
        let term = |((_, sequences, _), payoff): ((_, Sequences, _), _)| {
            let of = |player: usize| sequences.get(player).map_or(0, |&own| own as usize);
            (of(player), of(1 - player), payoff)
        };
        let payoffs = whole_numbers(&weighted.collect::<Vec<_>>());
        Self {
            terms: form.endings.iter().zip(payoffs).map(term).collect(),
            decisions,
            lengths,
            is_last,
        }
    }

    /// The coefficient of ε to this `power` in each sequence's least weight.
    fn least<T: Signed>(&self, power: usize) -> Vec<T> {
        self.lengths.iter().map(|&k| if k == power { T::one() } else { T::zero() }).collect()
    }

    /// Gives each last action the weight that is left for it.
    fn complete<T: Signed + Clone>(&self, mut plan: Vec<T>) -> Vec<T> {
        for set in &self.decisions.sets {
            let (first, last) = (set.sequences().start, set.sequences().end - 1);
            let whole = plan[set.parent as usize].clone();
            plan[last] = plan[first..last].iter().cloned().fold(whole, T::sub);
        }
        plan
    }

    /// The player's part of a column. For a last action it is the weight `above` the least. For
    /// another it is what that action loses against the last, given the multipliers in `values`.
    fn slacks(&self, above: Vec<BigInt>, mut values: Vec<BigInt>, other: &[BigInt]) -> Vec<BigInt> {
        for (own, theirs, payoff) in self.terms.iter().filter(|term| !other[term.1].is_zero()) {
            values[*own] += payoff * &other[*theirs];
        }
        let mut slacks = above;
        for set in self.decisions.sets.iter().rev() {
            let last = set.sequences().end - 1;
            let value = values[last].clone();
            (set.sequences().start..last).for_each(|own| slacks[own] = &value - &values[own]);
            values[set.parent as usize] += value;
        }
        slacks.split_off(1)
    }

    /// `plans` has the coefficients of each power of ε.
    fn trembles(&self, plans: &[Vec<BigRational>]) -> Vec<Tremble> {
        let leading = |sequence: usize| {
            let order = plans.iter().position(|plan| !plan[sequence].is_zero());
            let order = order.expect("every sequence has some weight");
            (&plans[order][sequence], order)
        };
        let mut trembles = vec![Tremble { factor: BigRational::one(), order: 0 }];
        for set in &self.decisions.sets {
            let (whole, least) = leading(set.parent as usize);
            let share = |(weight, order)| Tremble { factor: weight / whole, order: order - least };
            trembles.extend(set.sequences().map(leading).map(share));
        }
        trembles
    }
}

/// For each player, the probability of the last action of each sequence.
pub(crate) fn solve(
    form: &SequenceForm<BigRational>,
    budget: &Budget,
) -> Result<Vec<Vec<Tremble>>> {
    let budget = &budget.taking(2 * form.endings.len() * PAYOFF_BYTES, "pivoting in fractions")?;
    let players = [0, 1].map(|player| Player::new(form, player));
    let powers = 1 + players.iter().flat_map(|own| &own.lengths).max().unwrap_or(&0);
    let variables: Vec<(usize, usize)> = (0..2)
        .flat_map(|player| (1..players[player].lengths.len()).map(move |own| (player, own)))
        .collect();
    let size = variables.len();
    Tableau::require_room(size.saturating_mul(size + powers), budget)?;
    let mut tableau = first_tableau(&players, &variables, powers, budget)?;
    let artificial = 2 * size;
    if let Some(row) = (size > 0).then(|| tableau.least_ratio(artificial, Sign::Plus)).flatten()
        && tableau.is_negative(row)
    {
        let mut left = tableau.pivot(row, artificial, budget)?;
        while left != artificial {
            let complement = (left + size) % artificial;
            let row = tableau.blocking_row(complement).expect("only the first edge is a ray");
            left = tableau.pivot(row, complement, budget)?;
        }
    }
    let of_player = |(player, own): (usize, &Player)| {
        let plan = |power| {
            let mut plan: Vec<BigRational> = own.least(power);
            for (row, variable) in tableau.basis.iter().enumerate() {
                match variable.checked_sub(size).map(|index| variables[index]) {
                    Some((owner, at)) if owner == player => plan[at] += tableau.value(row, power),
                    _ => {}
                }
            }
            own.complete(plan)
        };
        own.trembles(&(0..powers).map(plan).collect::<Vec<_>>())
    };
    Ok(players.iter().enumerate().take(form.players()).map(of_player).collect())
}

fn first_tableau(
    players: &[Player; 2],
    variables: &[(usize, usize)],
    powers: usize,
    budget: &Budget,
) -> Result<Tableau> {
    let zeros = || players.each_ref().map(|own| vec![BigInt::zero(); own.lengths.len()]);
    let mut rows = vec![Vec::new(); variables.len()];
    let mut add_column = |weights: [Vec<BigInt>; 2], least: [Vec<BigInt>; 2], multipliers| {
        let multipliers: [Vec<BigInt>; 2] = multipliers;
        let plans = [0, 1].map(|player| players[player].complete(weights[player].clone()));
        let slacks = multipliers.into_iter().enumerate().flat_map(|(player, multipliers)| {
            let above = plans[player].iter().zip(&least[player]).map(|(all, least)| all - least);
            players[player].slacks(above.collect(), multipliers, &plans[1 - player])
        });
        rows.iter_mut().zip(slacks).for_each(|(row, slack)| row.push(slack));
        budget.check()
    };
    for power in 0..powers {
        let least = players.each_ref().map(|own| own.least(power));
        add_column(least.clone(), least, zeros())?;
    }
    for &(player, sequence) in variables {
        let mut unit = zeros();
        unit[player][sequence] = BigInt::one();
        match players[player].is_last[sequence] {
            true => add_column(zeros(), zeros(), unit)?,
            false => add_column(unit, zeros(), zeros())?,
        }
    }
    for (row, &(player, sequence)) in rows.iter_mut().zip(variables) {
        row.push(u8::from(!players[player].is_last[sequence]).into());
    }
    Ok(Tableau::new(rows, powers))
}
