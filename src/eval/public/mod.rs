//! Exact values and best responses on the public tree, for all hands at once.
//!
//! The bounds of a large game, such as Liar's Dice with five dice each, come from [`evaluate`]. It
//! walks the tree twice for each player: once by that player's strategy, and once by a best
//! response.

mod allowance;
mod audit;
mod cost;
mod endings;
mod hands;
mod merge;
pub(crate) mod off_path;
mod reach;
mod respond;
mod seats;
pub(crate) mod states;
mod tabulate;
mod walk;

pub(crate) use allowance::{
    Allowance, has_full_support, require_affordable, require_affordable_against,
};
pub(crate) use cost::{Cost, MAX_WORK, default_actions};
pub(crate) use endings::visit_endings;
pub use hands::HandValue;
pub(crate) use reach::{dot, keep_best, normalise_hands};
pub(crate) use respond::respond;
pub(crate) use seats::{Ask, Seats, bulk_policy, validate};
pub(crate) use tabulate::tabulate;
pub(crate) use walk::{Policy, Walker};

use std::borrow::Borrow;
use std::sync::Arc;

use super::Evaluation;
use super::evaluation::Rounded;
use crate::game::public::{Hands, Place, PublicForm, Rules, Step};
use crate::parallel;
use crate::strategy::{Locks, Part, PublicStrategy};
use crate::tree::normalise;
use crate::{Budget, Error, Game, Profile, Result, Turn};

/// Calls `work` with the policy of each player of `profile`.
pub(crate) fn with_policies<G: Game, T>(
    game: &G,
    form: &PublicForm<G>,
    profile: &Profile<G>,
    work: impl FnOnce(&[Policy]) -> Result<T>,
) -> Result<T> {
    validate(game, profile)?;
    with_seats(&Seats::of_game(game, form, profile), form.rules, &profile.parts, work)
}

/// Calls `work` with the policy of each of `seats`, under the limits of an evaluation.
pub(crate) fn with_seats<G: Game, T>(
    seats: &Seats,
    rules: &dyn Rules,
    parts: &[Part<G>],
    work: impl FnOnce(&[Policy]) -> Result<T>,
) -> Result<T> {
    let allowance = Allowance::new(rules, parts);
    let ask = |seat: usize, place: &Place| {
        allowance.spend()?;
        require_first_hand(rules, seat, place)?;
        (seats.ask)(seat, place)
    };
    seats.with_policies(&ask, work)
}

/// A strategy can be asked about a place only while the player holds the first hand.
pub(crate) fn require_first_hand(rules: &dyn Rules, player: usize, place: &Place) -> Result<()> {
    if follows_redeal(rules, player, place) {
        return Err(Error::unsupported(format!(
            "player {player}'s strategy may depend on a hand that was replaced, which only the \
             flat tree keeps"
        )));
    }
    Ok(())
}

fn follows_redeal(rules: &dyn Rules, player: usize, place: &Place) -> bool {
    let Place::Turn { path, .. } = place else { return false };
    let mut cursor = rules.cursor();
    path.iter().any(|&action| {
        let redeals =
            cursor.turn() == Turn::Player(player) && cursor.redeal(action as Step).is_some();
        cursor.push(action as Step);
        redeals
    })
}

/// Evaluates a profile, one policy for each player.
pub(crate) fn evaluate(
    rules: &dyn Rules,
    policies: &[Policy],
    budget: &Budget,
) -> Result<Evaluation> {
    let players = rules.players();
    let walk = |task: usize| value(rules, policies, task % players, task < players, budget);
    let mut best: Vec<Rounded> = parallel::all(parallel::map(0..2 * players, walk))?;
    let values = best.split_off(players);
    Ok(Evaluation::new(&values, &best, rules.constant_sum())?.at_least_rounding(&best))
}

/// Evaluates one stored strategy for each player.
pub(crate) fn evaluate_stored(
    rules: &dyn Rules,
    strategies: &[impl Borrow<PublicStrategy>],
    budget: &Budget,
) -> Result<Evaluation> {
    let policies: Vec<_> = strategies.iter().map(|own| Policy::Stored(own.borrow())).collect();
    evaluate(rules, &policies, budget)
}

/// The same in the game in which nobody may change what is locked. It gives no bounds on the value.
pub(crate) fn evaluate_locked(
    rules: &dyn Rules,
    strategies: &[Arc<PublicStrategy>],
    locks: &Locks,
    budget: &Budget,
) -> Result<Evaluation> {
    let (players, policies) =
        (rules.players(), Vec::from_iter(strategies.iter().map(|own| Policy::Stored(own))));
    let walk = |task: usize| {
        let walker = walker_at_root(rules, &policies, task % players, task < players, budget)?;
        value_by(walker.keeping(locks), rules, &policies)
    };
    let mut best: Vec<Rounded> = parallel::all(parallel::map(0..2 * players, walk))?;
    let values = best.split_off(players);
    // The strategies hold the locks in `f32`, so a value can pass the best response's by rounding.
    best.iter_mut().zip(&values).for_each(|(best, own)| best.value = best.value.max(own.value));
    Evaluation::new(&values, &best, None)
}

/// What `player` wins by a best response, or else by the policy.
pub(crate) fn value(
    rules: &dyn Rules,
    policies: &[Policy],
    player: usize,
    responds: bool,
    budget: &Budget,
) -> Result<Rounded> {
    value_by(walker_at_root(rules, policies, player, responds, budget)?, rules, policies)
}

fn value_by(mut walker: Walker, rules: &dyn Rules, policies: &[Policy]) -> Result<Rounded> {
    let (player, responds) = (walker.at.player, walker.responds);
    let mut values = vec![0.0; rules.hands(player).count()];
    let is_uniform =
        |(mover, policy)| matches!(policy, &Policy::Uniform) || (responds && mover == player);
    let all_uniform = !policies.is_empty() && policies.iter().enumerate().all(is_uniform);
    walker.remembered = all_uniform.then(Default::default);
    walker.add_values(&walker.root_spots(), &mut values);
    walker.finish()?;
    let value = match rules.hands(player) {
        Hands::Chosen(_) if responds => values.into_iter().fold(f64::NEG_INFINITY, f64::max),
        _ => dot(&first_reach(rules, policies[player], player)?, &values),
    };
    // A showdown sums over each opponent's hands and groups, and the root over the player's own.
    let hands: usize = (0..rules.players()).map(|player| rules.hands(player).count()).sum();
    let operations = walker.operations() + 2 * hands;
    Ok(Rounded::new(value, walker.at.payoffs.map_or(0.0, |payoffs| payoffs.scale), operations))
}

pub(crate) fn walker_at_root<'g>(
    rules: &'g dyn Rules,
    policies: &'g [Policy<'g>],
    player: usize,
    responds: bool,
    budget: &'g Budget,
) -> Result<Walker<'g>> {
    let mut walker =
        Walker::new(rules, policies, player, responds).within(budget).merging(budget.memory);
    walker.at.payoffs = Some(Default::default());
    for other in (0..rules.players()).filter(|&other| other != player) {
        walker.at.set_reach(other, first_reach(rules, policies[other], other)?.into_iter());
    }
    Ok(walker)
}

/// The probability of each of `player`'s hands when the public play begins.
pub(crate) fn first_reach(rules: &dyn Rules, policy: Policy, player: usize) -> Result<Vec<f64>> {
    let mut weights = match (rules.hands(player), policy) {
        (Hands::Dealt(prior), _) => {
            let what = format!("player {player}'s hands");
            audit::require_distribution(&*rules.cursor(), &what, prior.iter().copied())?;
            return Ok(prior.to_vec());
        }
        (_, Policy::Stored(strategy)) => strategy.choice.clone(),
        (hands, Policy::Lookup(lookup)) => {
            lookup(&Place::Choice)?.unwrap_or(vec![1.0; hands.count()])
        }
        (hands, _) => vec![1.0; hands.count()],
    };
    normalise(&mut weights);
    Ok(weights)
}
