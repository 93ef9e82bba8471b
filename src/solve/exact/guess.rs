//! The part of the game that the programmes start from.
//!
//! In a large game a rough equilibrium by CFR says which sets matter. The others keep its likeliest
//! actions, which deter most deviations, so that the programmes need never hold them.

use super::form::{Decisions, Form, best};
use super::part::Repertoire;
use crate::solve::cfr::rule::Rule;

/// A game of up to this many sequences starts from pure strategies, and so gets plainer fractions.
const FEW_SEQUENCES: usize = 1000;
const ITERATIONS: u64 = 3000;
/// An action is allowed from the start if it carries this share of all that is won and lost.
const LEAST_STAKE: f64 = 1e-3;
/// An action is a habit if it is this likely beside the likeliest. Finer mixes make harder programmes.
const LEAST_HABIT: f64 = 0.5;

/// The best plans known so far, and the first repertoires.
pub(super) fn start(
    form: &Form<f64>,
    expired: &dyn Fn() -> bool,
) -> ([Vec<f64>; 2], [Repertoire; 2]) {
    if form.players.iter().map(Decisions::sequences).sum::<usize>() > FEW_SEQUENCES {
        let plans = rough_plans(form, expired);
        let repertoires = [0, 1].map(|player| around(form, &plans, player));
        return (plans, repertoires);
    }
    let plans = form.players.each_ref().map(|own| plan(own, &even(own)));
    let repertoires = [0, 1].map(|player| {
        let mut earnings = form.earnings(player, &plans[1 - player]);
        let mut habits = vec![false; earnings.len()];
        let choices = form.players[player].back_up(&mut earnings, best);
        choices.into_iter().for_each(|choice| habits[choice] = true);
        Repertoire { allowed: vec![false; habits.len()], habits }
    });
    (plans, repertoires)
}

fn rough_plans(form: &Form<f64>, expired: &dyn Fn() -> bool) -> [Vec<f64>; 2] {
    let mut strategies = form.players.each_ref().map(even);
    let mut plans = [0, 1].map(|player| plan(&form.players[player], &strategies[player]));
    let mut regrets = plans.each_ref().map(|plan| vec![0.0; plan.len()]);
    let mut sums = plans.clone();
    for iteration in (1..=ITERATIONS).take_while(|_| !expired()) {
        let (step, weight) = (Rule::PcfrPlus.step(iteration), Rule::PcfrPlus.weight(iteration));
        for (player, own) in form.players.iter().enumerate() {
            let (regrets, strategy) = (&mut regrets[player], &mut strategies[player]);
            let mut values = form.earnings(player, &plans[1 - player]);
            for set in own.sets.iter().rev() {
                let actions = || set.actions.clone();
                let (regrets, strategy) = (&mut regrets[actions()], &mut strategy[actions()]);
                values[set.parent] += step.update_set(&values[actions()], regrets, strategy);
            }
            plans[player] = plan(own, strategy);
            sums[player].iter_mut().zip(&plans[player]).for_each(|(sum, p)| *sum += weight * p);
        }
    }
    sums.map(|sums| sums.iter().map(|sum| sum / sums[0]).collect())
}

fn around(form: &Form<f64>, plans: &[Vec<f64>; 2], player: usize) -> Repertoire {
    let plan = &plans[player];
    let (mut stakes, mut habits) = (vec![0.0; plan.len()], vec![false; plan.len()]);
    for (pair, payoff) in &form.entries {
        stakes[pair[player]] += plans[0][pair[0]] * plans[1][pair[1]] * payoff.abs();
    }
    for set in form.players[player].sets.iter().rev() {
        let top = plan[best(set.actions.clone(), plan)];
        for action in set.actions.clone() {
            stakes[set.parent] += stakes[action];
            habits[action] = plan[action] >= LEAST_HABIT * top;
        }
    }
    let allowed = stakes.iter().map(|&stake| stake > LEAST_STAKE * stakes[0]).collect();
    Repertoire { allowed, habits }
}

fn even(own: &Decisions) -> Vec<f64> {
    let mut strategy = vec![1.0; own.sequences()];
    for set in &own.sets {
        strategy[set.actions.clone()].fill(1.0 / set.actions.len() as f64);
    }
    strategy
}

fn plan(own: &Decisions, strategy: &[f64]) -> Vec<f64> {
    let mut plan = strategy.to_vec();
    for set in &own.sets {
        let reach = plan[set.parent];
        plan[set.actions.clone()].iter_mut().for_each(|weight| *weight *= reach);
    }
    plan
}
