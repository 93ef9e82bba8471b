//! Chooses the first restricted game.
//!
//! In a large game, a rough equilibrium from CFR shows which information sets matter. The other
//! sets get its likeliest actions as defaults. Those deter most deviations, so the programmes
//! seldom need to hold these sets.

use super::matrix::{Matrix, best};
use super::restricted::Restriction;
use crate::solve::rules::UpdateRule;
use crate::solve::rules::predictive::Predictive;
use crate::solve::tuning::exact::{FEW_SEQUENCES, ITERATIONS, LEAST_DEFAULT, LEAST_STAKE};
use crate::tree::Decisions;

/// The best plans known so far, and the first restrictions.
pub(super) fn start(
    form: &Matrix<f64>,
    expired: &dyn Fn() -> bool,
) -> ([Vec<f64>; 2], [Restriction; 2]) {
    if form.players.iter().map(Decisions::sequences).sum::<usize>() > FEW_SEQUENCES {
        let plans = rough_plans(form, expired);
        let restrictions = [0, 1].map(|player| around(form, &plans, player));
        return (plans, restrictions);
    }
    let plans = form.players.each_ref().map(|own| own.plan(&uniform(own)));
    let restrictions = [0, 1].map(|player| {
        let mut utilities = form.utilities(player, &plans[1 - player]);
        let mut defaults = vec![false; utilities.len()];
        let choices = form.players[player].back_up(&mut utilities, best);
        choices.into_iter().for_each(|choice| defaults[choice] = true);
        Restriction { allowed: vec![false; defaults.len()], defaults }
    });
    (plans, restrictions)
}

fn rough_plans(form: &Matrix<f64>, expired: &dyn Fn() -> bool) -> [Vec<f64>; 2] {
    let mut strategies = form.players.each_ref().map(uniform);
    let mut plans = [0, 1].map(|player| form.players[player].plan(&strategies[player]));
    let mut regrets = plans.each_ref().map(|plan| vec![0.0; plan.len()]);
    let mut sums = plans.clone();
    for iteration in (1..=ITERATIONS).take_while(|_| !expired()) {
        let weight = Predictive.weight(iteration);
        for (player, own) in form.players.iter().enumerate() {
            let (regrets, strategy) = (&mut regrets[player], &mut strategies[player]);
            let mut values = form.utilities(player, &plans[1 - player]);
            for set in own.sets.iter().rev() {
                let actions = || set.sequences();
                let (regrets, strategy) = (&mut regrets[actions()], &mut strategy[actions()]);
                values[set.parent as usize] +=
                    Predictive::update_set(&values[actions()], regrets, strategy);
            }
            plans[player] = own.plan(strategy);
            sums[player].iter_mut().zip(&plans[player]).for_each(|(sum, p)| *sum += weight * p);
        }
    }
    sums.map(|sums| sums.iter().map(|sum| sum / sums[0]).collect())
}

fn around(form: &Matrix<f64>, plans: &[Vec<f64>; 2], player: usize) -> Restriction {
    let plan = &plans[player];
    let (mut stakes, mut defaults) = (vec![0.0; plan.len()], vec![false; plan.len()]);
    for (pair, payoff) in &form.entries {
        stakes[pair[player]] += plans[0][pair[0]] * plans[1][pair[1]] * payoff.abs();
    }
    for set in form.players[player].sets.iter().rev() {
        let top = plan[best(set.sequences(), plan)];
        for action in set.sequences() {
            stakes[set.parent as usize] += stakes[action];
            defaults[action] = plan[action] >= LEAST_DEFAULT * top;
        }
    }
    let allowed = stakes.iter().map(|&stake| stake > LEAST_STAKE * stakes[0]).collect();
    Restriction { allowed, defaults }
}

fn uniform(own: &Decisions) -> Vec<f64> {
    own.normalised(&vec![0.0; own.sequences()])
}
