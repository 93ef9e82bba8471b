//! Solves a zero-sum game exactly by growing the part of it that matters (a double oracle).
//!
//! An equilibrium uses few of a game's sequences. So each round solves the programme of a small
//! part, then adds the actions of both best responses in the whole game. Floats lead the way;
//! only exact fractions can end it.

use num_rational::BigRational;
use num_traits::{Signed, ToPrimitive, Zero};

use super::form::{Form, Scalar, best, lift};
use super::programme::{Programme, ROUNDING, exact_plan, float_vertices};
use super::simplex;
use crate::{Bytes, Result};

type Allowed = [Vec<bool>; 2];

/// Where the search ended.
pub(super) enum Outcome {
    /// Plans to which neither best response gains anything, and player 0's value.
    Proved([Vec<BigRational>; 2], BigRational),
    /// The best plans so far, when time ran out.
    Stopped([Vec<f64>; 2]),
}

/// Returns the outcome and the number of programmes solved. `expired` is told that number.
pub(super) fn solve(
    exact: &Form<BigRational>,
    memory: Bytes,
    expired: &dyn Fn(u64) -> bool,
) -> Result<(Outcome, u64)> {
    let scale = exact.entries.iter().map(|(_, payoff)| payoff.abs()).max().unwrap_or_default();
    let scale = scale.to_f64().unwrap_or(1.0).max(f64::MIN_POSITIVE);
    let float = scaled(exact, scale);
    let uniform = [0, 1].map(|player| uniform_plan(&float, player));
    let mut allowed = [0, 1].map(|player| {
        let mut allowed = vec![false; uniform[player].len()];
        let mut values = float.earnings(player, &uniform[1 - player]);
        let choices = float.players[player].back_up(&mut values, best);
        choices.into_iter().for_each(|choice| allowed[choice] = true);
        allowed
    });
    let (mut least_gap, mut best_plans) = (gap(&float, &uniform), uniform);
    let mut rounds = 0;
    while !expired(rounds) {
        let expired = &move || expired(rounds);
        let (part, embeddings) = float.restrict(&allowed);
        let vertices = float_vertices(&part, expired);
        if let Some(vertices) = &vertices {
            let plans = lift(vertices, &embeddings);
            let gap = gap(&float, &plans);
            let grew = gap > ROUNDING && grow(&float, &plans, &mut allowed, &(ROUNDING / 100.0));
            if gap < least_gap {
                (least_gap, best_plans) = (gap, plans);
            }
            if grew {
                rounds += 1;
                continue;
            }
        }
        let part = exact.restrict(&allowed).0;
        let plans = match vertices.and_then(|at| sharpen(&part, scale, &at, expired)) {
            Some(plans) => Some(plans),
            None => simplex::solve(&part, memory, expired)?,
        };
        let Some(plans) = plans else { break };
        rounds += 1;
        let plans = lift(&plans, &embeddings);
        if let Some(value) = proved_value(exact, &plans) {
            return Ok((Outcome::Proved(plans, value), rounds));
        }
        let grew = grow(exact, &plans, &mut allowed, &BigRational::zero());
        assert!(grew, "a response that beats the solution of a part must leave that part");
    }
    Ok((Outcome::Stopped(best_plans), rounds))
}

/// Player 0's value, if the plans are strategies and no best response gains anything.
pub(super) fn proved_value(
    form: &Form<BigRational>,
    plans: &[Vec<BigRational>; 2],
) -> Option<BigRational> {
    let [first, second] = form.best_response_values(plans);
    let are_plans = form.players.iter().zip(plans).all(|(player, plan)| player.admits(plan));
    (are_plans && first == -second).then_some(first)
}

/// The exact equilibrium that the float vertices stand for, if they stand for one.
fn sharpen(
    exact: &Form<BigRational>,
    scale: f64,
    vertices: &[Vec<f64>; 2],
    expired: &dyn Fn() -> bool,
) -> Option<[Vec<BigRational>; 2]> {
    let float = scaled(exact, scale);
    let plan = |player| {
        let (exact, float) = (Programme::new(exact, player), Programme::new(&float, player));
        exact_plan(&exact, &float, &vertices[player], expired)
    };
    let plans = [plan(0)?, plan(1)?];
    proved_value(exact, &plans).map(|_| plans)
}

/// Allows the actions of each player's best response, which takes a new action only where that
/// gains more than `margin`. Returns whether any was new.
fn grow<T: Scalar>(form: &Form<T>, plans: &[Vec<T>; 2], allowed: &mut Allowed, margin: &T) -> bool {
    let mut grew = false;
    for (player, allowed) in allowed.iter_mut().enumerate() {
        let mut values = form.earnings(player, &plans[1 - player]);
        let choices = form.players[player].back_up(&mut values, |actions, values| {
            let old = best(actions.clone().filter(|&action| allowed[action]), values);
            let new = best(actions, values);
            let gains = new != old && values[new] > values[old].clone() + margin.clone();
            if gains { new } else { old }
        });
        let mut played = vec![false; allowed.len()];
        played[0] = true;
        for (set, choice) in form.players[player].sets.iter().zip(choices) {
            played[choice] = played[set.parent];
            if played[choice] && !allowed[choice] {
                (allowed[choice], grew) = (true, true);
            }
        }
    }
    grew
}

fn gap(form: &Form<f64>, plans: &[Vec<f64>; 2]) -> f64 {
    form.best_response_values(plans).iter().sum()
}

fn scaled(exact: &Form<BigRational>, scale: f64) -> Form<f64> {
    let float = |payoff: &BigRational| payoff.to_f64().unwrap_or(0.0) / scale;
    let entries = exact.entries.iter().map(|(pair, payoff)| (*pair, float(payoff))).collect();
    Form { players: exact.players.clone(), entries }
}

fn uniform_plan(form: &Form<f64>, player: usize) -> Vec<f64> {
    let mut plan = vec![1.0; form.players[player].sequences()];
    for set in &form.players[player].sets {
        let share = plan[set.parent] / set.actions.len() as f64;
        plan[set.actions.clone()].fill(share);
    }
    plan
}
