//! Best responses to the strategies of a pass, and the missing actions by which they gain.

use super::graph::{Cell, Graph};
use super::pass::Pass;
use crate::eval::public::{Walker, dot, keep_best};
use crate::game::public::{Hands, Rules, Step};
use crate::solve::tuning::merged::OFF_PATH_WEIGHT;
use crate::solve::tuning::merged::PRIORITY_EXPONENT;
use crate::{Budget, Result};

/// An action that the mover at a node is not yet free to choose.
pub(super) struct Candidate {
    pub node: usize,
    pub action: Step,
    pub score: f64,
}

/// What the players would gain in all by the best play that the policy allows.
pub(super) fn restricted_nash_conv(rules: &dyn Rules, graph: &Graph, pass: &Pass) -> f64 {
    let mut values = pass.values.clone();
    for cell in graph.cells.iter().filter(|cell| cell.player.is_some()) {
        back_up_best(graph, pass, cell, &mut values);
    }
    total_gain(rules, graph, pass, &values)
}

/// The NashConv in the whole game, and the best candidate of each node.
pub(super) fn nash_conv(
    rules: &dyn Rules,
    graph: &Graph,
    pass: &Pass,
    budget: &Budget,
) -> Result<(f64, Vec<Candidate>)> {
    let (mut values, mut candidates) = (pass.values.clone(), Vec::new());
    let mut first = 0;
    for (player, &root) in graph.roots.iter().enumerate() {
        // Off the graph, the others take default actions.
        let mut walker =
            Walker::new(rules, &[], player, true).within(budget).merging(budget.memory);
        for cell in graph.cells[first..=root].iter().filter(|cell| cell.player.is_some()) {
            back_up_best(graph, pass, cell, &mut values);
            let arrival = pass.arrivals[cell.node as usize];
            if cell.mover(graph).is_some() && arrival.matters_to(cell) && arrival.mass > 0.0 {
                try_all_actions(graph, pass, cell, &mut walker, &mut values, &mut candidates);
                walker.goes_on(1000);
                walker.finish()?;
            }
        }
        first = root + 1;
    }
    Ok((total_gain(rules, graph, pass, &values), candidates))
}

fn back_up_best(graph: &Graph, pass: &Pass, cell: &Cell, values: &mut [f64]) {
    pass.back_up(graph, cell, values);
    let node = &graph.nodes[cell.node as usize];
    if node.decision.is_some() && cell.mover(graph).is_some() {
        let (below, best) = values.split_at_mut(cell.values as usize);
        for (child, edge) in graph.children(cell).zip(&graph.edges[node.edges.clone()]) {
            let values = (0..cell.width as usize).map(|hand| child.value(below, hand));
            keep_best(best, values, edge.legal);
        }
    }
}

/// Raises the values of `cell` to those of the actions that the policy does not allow there.
fn try_all_actions(
    graph: &Graph,
    pass: &Pass,
    cell: &Cell,
    walker: &mut Walker,
    values: &mut [f64],
    candidates: &mut Vec<Candidate>,
) {
    let (index, hands) = (cell.node as usize, cell.width as usize);
    let (node, allowed) = (&graph.nodes[index], cell.of(values).to_vec());
    walker.at.cursor.seek(&graph.path(index));
    for (player, &hands) in graph.hands.iter().enumerate() {
        let secret = node.secrets.iter().find(|secret| secret.player == player);
        let reach = |hand| secret.map_or(f64::from(hand == 0), |own| pass.reach[own.reach + hand]);
        walker.at.set_reach(player, (0..hands).map(reach));
    }
    let reach = &pass.reach[node.reach(walker.at.player)..][..hands];
    let mut best: Option<Candidate> = None;
    for action in 0..walker.at.cursor.actions() {
        let mut edges = graph.children(cell).zip(&graph.edges[node.edges.clone()]);
        let found: Vec<f64> = match edges.find(|(_, edge)| edge.action == action) {
            Some((child, _)) => (0..hands).map(|hand| child.value(values, hand)).collect(),
            None => walker.action_values(&[], action, hands),
        };
        let legal = walker.at.cursor.legal_hands(action);
        let gain =
            |hand: usize| (found[hand] - allowed[hand]).max(0.0) * (reach[hand] + OFF_PATH_WEIGHT);
        let gain: f64 =
            (0..hands).filter(|&hand| legal.is_none_or(|all| all[hand])).map(gain).sum();
        let priority = walker.at.cursor.priority(action).powi(PRIORITY_EXPONENT);
        let score = gain * pass.arrivals[index].mass * priority;
        if score > best.as_ref().map_or(0.0, |best| best.score) {
            best = Some(Candidate { node: index, action, score });
        }
        keep_best(&mut values[cell.values as usize..], found.into_iter(), legal);
    }
    candidates.extend(best);
}

fn total_gain(rules: &dyn Rules, graph: &Graph, pass: &Pass, best: &[f64]) -> f64 {
    let gain = |(player, &root): (usize, &usize)| {
        let (root, first) = (&graph.cells[root], &pass.reach[graph.nodes[0].reach(player)..]);
        let response = match rules.hands(player) {
            Hands::Chosen(_) => root.of(best).iter().copied().fold(f64::MIN, f64::max),
            Hands::Dealt(prior) => dot(prior, root.of(best)),
        };
        (response - dot(first, root.of(&pass.values))).max(0.0)
    };
    graph.roots.iter().enumerate().map(gain).sum()
}
