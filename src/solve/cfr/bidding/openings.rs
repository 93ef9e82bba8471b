//! Judges from a duel's first epochs whether more openings can share one answer.

use super::graph::{Graph, ROOT};
use super::tree::{RESPONSE, STRATEGY, Tree, plays};
use crate::solve::cfr::public::simd::vector::floats;
use crate::solve::tuning::bidding as tuning;

/// A greater number of quiet openings, if the response gains little by the present `quiet` ones and
/// the strategy opens well above them. The responses must have their averages.
pub fn more_quiet(graph: &Graph, trees: &[Tree], quiet: usize) -> Option<usize> {
    let [of_strategy, of_response] = [STRATEGY, RESPONSE].map(|play| shares(graph, trees, play));
    let is_harmless = quiet > 0 && of_response?[quiet - 1] < tuning::HARMLESS_QUIET_SHARE;
    // The first opening that is not quiet has been favoured, so its share says nothing.
    let mut below = 0.0;
    let lowest =
        of_strategy?.into_iter().enumerate().skip(quiet + 1).find_map(|(index, share)| {
            below += share;
            (below > tuning::USED_OPENING_SHARE).then_some(index)
        })?;
    let more = graph.quiet_openings(lowest - 1);
    (is_harmless && more >= quiet + tuning::LEAST_MORE_QUIET).then_some(more)
}

/// How often, on average, the opener makes each opening in this kind of play.
fn shares(graph: &Graph, trees: &[Tree], play: usize) -> Option<Vec<f32>> {
    let root = graph.state(ROOT);
    let tree = trees.iter().find(|tree| plays(tree.responders, root.mover)[play])?;
    let averages = &tree.root.averages[play];
    let (total, mut shares) = (floats(averages).iter().sum::<f32>(), vec![0.0; root.raises.len()]);
    let edges = tree.root.edges.iter().filter(|edge| edge.has_row[play]);
    for (edge, row) in edges.zip(averages.chunks_exact(graph.blocks(root.mover))) {
        let opening = root.raises.iter().position(|raise| raise.to == edge.to)?;
        shares[opening] = floats(row).iter().sum::<f32>() / total;
    }
    Some(shares)
}
