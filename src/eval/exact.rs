//! Checks in fractions, which share nothing with the methods whose answers they check.

use num_rational::BigRational;
use num_traits::{One, ToPrimitive, Zero};

use crate::tree::{NormalForm, SequenceForm};

pub(crate) fn float(number: &impl ToPrimitive) -> f64 {
    number.to_f64().unwrap_or(f64::NAN)
}

/// Each player's value, if nobody gains by deviating from these probabilities, one for each player
/// and sequence.
pub(crate) fn equilibrium_values(
    form: &SequenceForm<BigRational>,
    probabilities: &[Vec<BigRational>],
) -> Option<Vec<BigRational>> {
    let mut plans = probabilities.to_vec();
    for (own, plan) in form.decisions.iter().zip(&mut plans) {
        plan[0] = BigRational::one();
        for set in &own.sets {
            let (reach, mix) = (plan[set.parent as usize].clone(), &mut plan[set.sequences()]);
            let is_mix =
                mix.iter().sum::<BigRational>().is_one() && mix.iter().min()? >= &Zero::zero();
            is_mix.then(|| mix.iter_mut().for_each(|share| *share *= &reach))?;
        }
    }
    let value = |player: usize| {
        let mut utilities = vec![BigRational::zero(); plans[player].len()];
        for (chance, sequences, payoffs) in form.endings.iter() {
            let others = (0..plans.len()).filter(|&other| other != player);
            let reach = others.map(|other| &plans[other][sequences[other] as usize]);
            if !reach.clone().any(Zero::is_zero) {
                let term = reach.fold(chance * &payoffs[player], |term, reach| term * reach);
                utilities[sequences[player] as usize] += term;
            }
        }
        let value: BigRational = utilities.iter().zip(&plans[player]).map(|(u, p)| u * p).sum();
        for set in form.decisions[player].sets.iter().rev() {
            let best = utilities[set.sequences()].iter().max()?.clone();
            utilities[set.parent as usize] += best;
        }
        (utilities[0] == value).then_some(value)
    };
    (0..form.players()).map(value).collect()
}

/// The most that one player gains by disobeying a lottery over cells: after hearing their part of
/// the draw, or if it `is_coarse`, before.
pub(crate) fn correlated_gap(
    table: &NormalForm,
    lottery: &[(usize, BigRational)],
    is_coarse: bool,
) -> BigRational {
    let of_player = |player: usize| {
        let choices = 0..table.strategies[player].len();
        let best_gain = |told: Option<usize>| {
            let is_heard = |cell| told.is_none_or(|told| table.choice(cell, player) == told);
            let gain = |instead: usize| {
                let gains =
                    lottery.iter().filter(|(cell, _)| is_heard(*cell)).map(|(cell, share)| {
                        let other = table.with_choice(*cell, player, instead);
                        share * (table.payoff(other, player) - table.payoff(*cell, player))
                    });
                gains.sum::<BigRational>()
            };
            choices.clone().map(gain).max().unwrap_or_default()
        };
        if is_coarse { best_gain(None) } else { choices.clone().map(Some).map(best_gain).sum() }
    };
    (0..table.strategies.len()).map(of_player).fold(BigRational::zero(), Ord::max)
}
