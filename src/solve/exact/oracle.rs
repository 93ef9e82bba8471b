//! Solves a zero-sum game exactly by a sequence-form double oracle.
//!
//! An equilibrium uses few of a game's sequences. So each step solves the linear programme of a
//! restricted game, and then adds the actions of both best responses in the whole game. Most steps
//! use floats. The result is accepted only after a check in exact fractions.

use num_rational::BigRational;
use num_traits::{Signed, ToPrimitive, Zero};

use super::matrix::Matrix;
use super::programme::{Programme, ROUNDING, exact_plan, float_vertices};
use super::restricted::{Restriction, lift, lift_plan, restrict};
use super::{guess, simplex};
use crate::tree::Scalar;
use crate::{Bytes, Result};

/// Where the search ended.
pub(super) enum Outcome {
    /// Plans to which neither best response gains anything, and player 0's value.
    Proved([Vec<BigRational>; 2], BigRational),
    /// The best plans so far, when time ran out.
    Stopped([Vec<f64>; 2]),
}

/// The vertex whose plan has conceded least to a best response in the whole game.
///
/// Long after the value is found, most optimal vertices of a part still fail outside it. So each
/// player keeps the first that does not, without waiting for the other to have one too.
struct Leader {
    concedes: f64,
    vertex: Vec<f64>,
    restrictions: [Restriction; 2],
}

/// Returns the outcome and the number of programmes solved. `expired` is told that number.
pub(super) fn solve(
    exact: &Matrix<BigRational>,
    memory: Bytes,
    expired: &dyn Fn(u64) -> bool,
) -> Result<(Outcome, u64)> {
    let scale = exact.entries.iter().map(|(_, payoff)| payoff.abs()).max().unwrap_or_default();
    let scale = scale.to_f64().unwrap_or(1.0).max(f64::MIN_POSITIVE);
    let float = scaled(exact, scale);
    let (mut best_plans, mut restrictions) = guess::start(&float, &|| expired(0));
    let mut least = concessions(&float, &best_plans);
    let mut leaders: [Option<Leader>; 2] = [None, None];
    let mut rounds = 0;
    while !expired(rounds) {
        let expired = &move || expired(rounds);
        let (part, embeddings) = restrict(&float, &restrictions);
        let vertices = float_vertices(&part, expired);
        if let Some(vertices) = &vertices {
            let plans = lift(vertices, &embeddings);
            let mut settled = [false; 2];
            for (player, concedes) in concessions(&float, &plans).into_iter().enumerate() {
                if concedes < least[player] {
                    (least[player], best_plans[player]) = (concedes, plans[player].clone());
                }
                let (vertex, restrictions) = (vertices[player].clone(), restrictions.clone());
                let guarantee = vertex[part.players[player].sequences()];
                leaders[player].take_if(|leader| concedes < leader.concedes - ROUNDING);
                let leader =
                    leaders[player].get_or_insert(Leader { concedes, vertex, restrictions });
                settled[player] = leader.concedes + guarantee <= ROUNDING;
            }
            let responders = (0..2).filter(|player| !settled[1 - player]);
            if grow(&float, &plans, responders, &mut restrictions, &(ROUNDING / 100.0)) {
                rounds += 1;
                continue;
            }
        }
        let exact_leader = |player: usize| {
            let Leader { vertex, restrictions, .. } = leaders[player].take()?;
            let (part, embeddings) = restrict(exact, &restrictions);
            Some(lift_plan(
                &rationalise(&part, scale, player, &vertex, expired)?,
                &embeddings[player],
            ))
        };
        if let [Some(first), Some(second)] = [0, 1].map(exact_leader)
            && let plans = [first, second]
            && let Some(value) = proved_value(exact, &plans)
        {
            return Ok((Outcome::Proved(plans, value), rounds + 1));
        }
        // Floats see nothing more to gain, or have failed, so this round is done in fractions.
        let (part, embeddings) = restrict(exact, &restrictions);
        let plans = vertices.and_then(|vertices| {
            let plan =
                |player: usize| rationalise(&part, scale, player, &vertices[player], expired);
            Some([plan(0)?, plan(1)?]).filter(|plans| proved_value(&part, plans).is_some())
        });
        let plans = match plans {
            Some(plans) => Some(plans),
            None => simplex::solve(&part, memory, expired)?,
        };
        let Some(plans) = plans else { break };
        rounds += 1;
        let plans = lift(&plans, &embeddings);
        if let Some(value) = proved_value(exact, &plans) {
            return Ok((Outcome::Proved(plans, value), rounds));
        }
        let grew = grow(exact, &plans, 0..2, &mut restrictions, &BigRational::zero());
        assert!(grew, "a response that beats the solution of a part must leave that part");
    }
    Ok((Outcome::Stopped(best_plans), rounds))
}

/// Player 0's value, if the plans are strategies and no best response gains anything.
pub(super) fn proved_value(
    form: &Matrix<BigRational>,
    plans: &[Vec<BigRational>; 2],
) -> Option<BigRational> {
    let [first, second] = form.best_response_values(plans);
    let are_plans = form.players.iter().zip(plans).all(|(player, plan)| player.admits(plan));
    (are_plans && first == -second).then_some(first)
}

/// The exact plan that a float vertex of `player` may stand for.
fn rationalise(
    exact: &Matrix<BigRational>,
    scale: f64,
    player: usize,
    vertex: &[f64],
    expired: &dyn Fn() -> bool,
) -> Option<Vec<BigRational>> {
    let float = Programme::new(&scaled(exact, scale), player);
    exact_plan(&Programme::new(exact, player), &float, vertex, expired)
}

/// Adds the best responses of the `responders` to their restrictions. Returns whether any grew.
fn grow<T: Scalar>(
    form: &Matrix<T>,
    plans: &[Vec<T>; 2],
    responders: impl Iterator<Item = usize>,
    restrictions: &mut [Restriction; 2],
    margin: &T,
) -> bool {
    let mut grew = false;
    for player in responders {
        let utilities = form.utilities(player, &plans[1 - player]);
        grew |= restrictions[player].grow(&form.players[player], utilities, margin);
    }
    grew
}

/// What a best response earns against each player's plan.
fn concessions(form: &Matrix<f64>, plans: &[Vec<f64>; 2]) -> [f64; 2] {
    let [first, second] = form.best_response_values(plans);
    [second, first]
}

fn scaled(exact: &Matrix<BigRational>, scale: f64) -> Matrix<f64> {
    let float = |payoff: &BigRational| payoff.to_f64().unwrap_or(0.0) / scale;
    let entries = exact.entries.iter().map(|(pair, payoff)| (*pair, float(payoff))).collect();
    Matrix { players: exact.players.clone(), entries }
}
