//! Chooses how many of the lowest openings are *quiet*: they share one answer, which never calls,
//! and no strategy makes them.
//!
//! A safe opening is a way to pass, and the best is the highest of those that are equally safe.
//! Such a run of openings is a *level*; in Liar's Dice, the bids of one quantity. A duel does best
//! if the quiet openings end just below the top of a level.

use super::graph::{ROOT, StateId};
use super::setting::Setting;
use super::tuning;
use crate::game::public::Step;
use crate::solve::simd::vector::floats;

/// `most`, if so many of the first actions of a state can share one answer, and else 0.
pub fn can_share(setting: Setting, id: StateId, most: Step) -> Step {
    let graph = setting.graph;
    let state = &graph.states[id];
    let locked = graph.locks.root().into_iter().flat_map(|root| graph.locks.node(root).actions());
    // An opening that is locked, or leads to a lock, needs a subtree of its own.
    let count = locked.fold(most, Step::min).min(state.raises.end.saturating_sub(1));
    if count == 0 || state.raises.start > 0 || !state.raises.contains(&state.default) {
        return 0;
    }
    let last = setting.after(id, count - 1);
    let answers = &graph.states[last].raises;
    let answers_alike = |opening: Step| {
        let lower = setting.after(id, opening);
        let moves = |raise| graph.states[lower].move_id(raise);
        graph.states[lower].mover == graph.states[last].mover
            && answers.clone().all(|answer| match id {
                ROOT => setting.same_action(last, answer, lower).is_some(),
                _ => graph.states[lower]
                    .raises
                    .clone()
                    .map(moves)
                    .any(|id| id == graph.states[last].move_id(answer)),
            })
    };
    if !answers.is_empty() && (0..count - 1).all(answers_alike) { count } else { 0 }
}

/// The number of quiet openings with which a round begins, if its tree `shares` branches or not.
pub fn first_quiet(setting: Setting, shares: bool) -> Step {
    if !has_claims(setting) {
        return hinted_below(setting, Step::MAX);
    } else if !setting.is_duel() {
        let is_safe = |&opening: &Step| odds(setting, opening) >= tuning::QUIET_ODDS;
        let last_safe = setting.graph.states[ROOT].raises.clone().rfind(is_safe);
        return can_share(setting, ROOT, last_safe.unwrap_or(0));
    }
    let tops = tops(setting);
    let firsts = std::iter::once(0).chain(tops.iter().map(|top| top + 1));
    let safe = firsts.zip(&tops).filter(|&(first, &top)| match shares {
        true => odds(setting, top) >= tuning::SAFE_WITH_REDEALS,
        false => best_odds(setting, first, top) >= tuning::SAFE_LEVEL,
    });
    safe.last().map_or(0, |(_, &top)| quiet_below(setting, top))
}

/// Whether the `floor` at a stall is too high for one more opening to lift. A floor is a noisy
/// figure, so it must be higher still while no opening of this level has been freed.
pub fn needs_lower_level(setting: Setting, quiet: Step, floor: f64) -> bool {
    let top = tops(setting).into_iter().find(|&top| top >= quiet);
    let has_freed = top.is_none_or(|top| quiet < quiet_below(setting, top));
    floor >= tuning::COST_OF_ONE_OPENING * if has_freed { 1.0 } else { 10.0 }
}

/// The number after a stall, at which the trees are solved down to their `floor`.
pub fn fewer_quiet(setting: Setting, quiet: Step, floor: f64) -> Step {
    if !has_claims(setting) {
        return hinted_below(setting, quiet);
    }
    let tops = tops(setting);
    let below = tops.partition_point(|&top| top < quiet);
    let is_near_top = tops.get(below).is_some_and(|top| top - quiet < tuning::MOST_FREED);
    if !setting.is_duel() || (is_near_top && !needs_lower_level(setting, quiet, floor)) {
        return can_share(setting, ROOT, quiet - 1);
    }
    tops[..below].last().map_or(0, |&top| quiet_below(setting, top))
}

/// The epochs for which the strategies must try the lowest raise above the `quiet` openings. The
/// safer it is, the larger the subtree that it needs before it pays.
pub fn favoured_epochs(setting: Setting, quiet: Step) -> u8 {
    let top = tops(setting).into_iter().find(|&top| top >= quiet).filter(|_| setting.is_duel());
    let is_very_safe = top.is_some_and(|top| odds(setting, top) >= tuning::VERY_SAFE);
    tuning::FAVOURED_EPOCHS * if is_very_safe { 3 } else { 1 }
}

fn has_claims(setting: Setting) -> bool {
    let root = &setting.graph.states[ROOT];
    !root.raises.is_empty()
        && root.raises.clone().all(|raise| setting.graph.sums_of(root, raise).claim.is_some())
}

/// The largest of the game's own numbers that is less than `quiet`.
fn hinted_below(setting: Setting, quiet: Step) -> Step {
    let hints = setting.graph.quiet_openings.iter().filter_map(|&hint| Step::try_from(hint).ok());
    can_share(setting, ROOT, hints.filter(|&hint| hint < quiet).max().unwrap_or(0))
}

fn quiet_below(setting: Setting, top: Step) -> Step {
    can_share(setting, ROOT, top.saturating_sub(Step::from(odds(setting, top) < tuning::VERY_SAFE)))
}

fn odds(setting: Setting, opening: Step) -> f32 {
    setting.graph.odds(&setting.graph.states[ROOT], opening)
}

/// The openings that are safer than all higher ones, from the lowest.
fn tops(setting: Setting) -> Vec<Step> {
    let (mut tops, mut higher) = (Vec::new(), 0.0);
    for opening in setting.graph.states[ROOT].raises.clone().rev() {
        // Equal odds may differ by rounding.
        if odds(setting, opening) > higher + 1e-5 {
            higher = odds(setting, opening);
            tops.push(opening);
        }
    }
    tops.reverse();
    tops
}

/// The chance that the opener's claim is true, if they take the safest of these for their hand.
fn best_odds(setting: Setting, first: Step, top: Step) -> f32 {
    let (graph, root) = (setting.graph, &setting.graph.states[ROOT]);
    let (opener, hands) = (usize::from(root.mover), graph.hands_of(root, root.mover.into()));
    let mut best = vec![0.0f32; hands.count];
    for sums in (first.max(root.raises.start)..=top).map(|opening| graph.sums_of(root, opening)) {
        let Some(claim) = &sums.claim else { continue };
        let groups =
            graph.groupings[sums.groupings[opener]].of_hand.iter().flat_map(|groups| groups.0);
        for (best, group) in best.iter_mut().zip(groups) {
            *best = best.max(claim.odds_given[opener][group as usize]);
        }
    }
    best.iter().zip(floats(&hands.prior)).map(|(odds, prior)| odds * prior).sum()
}
