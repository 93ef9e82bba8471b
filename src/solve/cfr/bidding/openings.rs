//! Chooses how many of the lowest openings are quiet: they share one answer, and no strategy makes
//! them.
//!
//! A safe opening is a way to pass, and the best is the highest of those that are equally safe.
//! Such a run of openings is a *level*; in Liar's Dice, the bids of one quantity. A duel does best
//! if the quiet openings end just below the top of a level.

use super::graph::{Graph, ROOT};
use crate::solve::cfr::public::simd::vector::floats;
use crate::solve::tuning::bidding as tuning;

/// The number of quiet openings with which a round begins.
pub fn first_quiet(graph: &Graph) -> usize {
    if graph.players() > 2 {
        let is_safe = |&index: &usize| odds(graph, index) >= tuning::TABLE_QUIET_ODDS;
        let last_safe = (0..graph.state(ROOT).raises.len()).rfind(is_safe);
        return graph.quiet_openings(last_safe.unwrap_or(0));
    }
    let tops = tops(graph);
    let firsts = std::iter::once(0).chain(tops.iter().map(|top| top + 1));
    let safe = firsts
        .zip(&tops)
        .filter(|&(first, &top)| best_odds(graph, first, top) >= tuning::SAFE_LEVEL);
    safe.last().map_or(0, |(_, &top)| quiet_below(graph, top))
}

/// Whether the `floor` at a stall is too high to be due to one opening. A floor is a noisy figure,
/// so it must be higher still while no opening of this level has been freed.
pub fn is_high(graph: &Graph, quiet: usize, floor: f64) -> bool {
    let top = tops(graph).into_iter().find(|&top| top >= quiet);
    let has_freed = top.is_none_or(|top| quiet < quiet_below(graph, top));
    floor >= tuning::HIGH_FLOOR[usize::from(has_freed)]
}

/// The number after a stall, at which the trees are solved down to their `floor`.
pub fn fewer_quiet(graph: &Graph, quiet: usize, floor: f64) -> usize {
    let tops = tops(graph);
    let below = tops.partition_point(|&top| top < quiet);
    let is_near_top = tops.get(below).is_some_and(|top| top - quiet < tuning::MOST_FREED);
    if graph.players() > 2 || (is_near_top && !is_high(graph, quiet, floor)) {
        return graph.quiet_openings(quiet - 1);
    }
    tops[..below].last().map_or(0, |&top| quiet_below(graph, top))
}

/// The epochs for which the strategies must try the lowest raise above the `quiet` openings.
pub fn favoured_epochs(graph: &Graph, quiet: usize) -> u8 {
    let top = tops(graph).into_iter().find(|&top| top >= quiet).filter(|_| graph.players() == 2);
    let is_very_safe = top.is_some_and(|top| odds(graph, top) >= tuning::VERY_SAFE);
    tuning::FAVOURED_EPOCHS[usize::from(is_very_safe)]
}

fn quiet_below(graph: &Graph, top: usize) -> usize {
    graph.quiet_openings(top.saturating_sub(usize::from(odds(graph, top) < tuning::VERY_SAFE)))
}

fn odds(graph: &Graph, opening: usize) -> f32 {
    graph.state(graph.state(ROOT).raises[opening].to).odds
}

/// The openings that are safer than all higher ones, from the lowest.
fn tops(graph: &Graph) -> Vec<usize> {
    let (mut tops, mut higher) = (Vec::new(), 0.0);
    for opening in (0..graph.state(ROOT).raises.len()).rev() {
        // Equal odds may differ by rounding.
        if odds(graph, opening) > higher + 1e-5 {
            higher = odds(graph, opening);
            tops.push(opening);
        }
    }
    tops.reverse();
    tops
}

/// The chance that the opener's bid is true, if they take the safest of these for their hand.
fn best_odds(graph: &Graph, first: usize, top: usize) -> f32 {
    let root = graph.state(ROOT);
    let hands = &graph.hands[root.mover];
    let mut best = vec![0.0f32; hands.count];
    for bid in root.raises[first..=top].iter().map(|opening| graph.state(opening.to)) {
        let groups = hands.by_face[bid.face].iter().flat_map(|groups| groups.0);
        for (best, group) in best.iter_mut().zip(groups) {
            *best = best.max(bid.opener_odds.0[group as usize]);
        }
    }
    best.iter().zip(floats(&hands.prior)).map(|(odds, prior)| odds * prior).sum()
}
