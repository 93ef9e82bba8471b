//! Finds the actions that a subgame's tree lacks.

use super::{LAST_ROUNDS, OVERHEAD, ROUNDS, Subgame, WORK};
use crate::Turn;
use crate::eval::public::add;
use crate::game::Grouping;
use crate::game::public::Step;

/// An action is added if it gains this share of the payoffs' range.
const LEAST_GAIN: f64 = 2e-5;

/// An action that is not in the tree.
pub(super) struct Candidate {
    gain: f64,
    node: usize,
    /// The path to the node, and the action.
    path: Vec<Step>,
    hands: Vec<usize>,
}

impl Subgame<'_> {
    /// Adds the actions that gain most. Returns whether there were any.
    pub(super) fn grow(&mut self, ranges: &[Vec<f64>], round: usize) -> bool {
        let (mut found, root) = (Vec::new(), self.walker.at.cursor.path().to_vec());
        for (player, range) in ranges.iter().enumerate() {
            if self.work < 2 * WORK && (player != self.seat || round + LAST_ROUNDS < ROUNDS) {
                self.begin(player, ranges);
                // Rare hands count for more than their share, since each may be asked about.
                let even = 0.2 / range.len() as f64;
                let reach: Vec<f64> =
                    range.iter().map(|&p| if p > 0.0 { p + even } else { 0.0 }).collect();
                self.survey(0, &reach, &mut found);
            }
        }
        found.sort_by(|a: &Candidate, b| b.gain.total_cmp(&a.gain));
        let (before, room) = (self.nodes.len(), self.most_nodes.saturating_sub(self.nodes.len()));
        for Candidate { node, mut path, hands, .. } in found {
            let (Some(action), Turn::Player(mover)) = (path.pop(), self.nodes[node].turn) else {
                continue;
            };
            if self.nodes.len() - before > room / (ROUNDS - round) + 8 {
                break;
            }
            self.walker.at.cursor.seek(&path);
            let added = self.add_edge(node, action, vec![0.0; hands[mover]], &hands);
            self.nodes[node].has_grown |= added.is_some();
        }
        self.walker.at.cursor.seek(&root);
        self.nodes.len() > before
    }

    /// The walking player's values at `node`. It lists the absent actions that would gain, by the
    /// player's own `reach`.
    pub(super) fn survey(
        &mut self,
        node: usize,
        reach: &[f64],
        found: &mut Vec<Candidate>,
    ) -> Vec<f64> {
        let player = self.walker.at.player;
        let (is_own, mut out) =
            (self.nodes[node].turn == Turn::Player(player), vec![0.0; reach.len()]);
        let own = self.branch(node, &mut out, &mut |this, edge, out| {
            let mut after = reach.to_vec();
            if is_own {
                // An action that is out of favour may only lack a good way to go on.
                after.iter_mut().zip(&edge.current).for_each(|(reach, p)| *reach *= p.max(0.03));
                if out.len() != reach.len() {
                    after = vec![after.iter().sum::<f64>() / out.len() as f64; out.len()];
                }
            }
            add(out, &this.survey(edge.child, &after, found));
        });
        if !own.is_empty() {
            out = self.mean(node, &own);
        }
        if !is_own || reach.iter().sum::<f64>() < LEAST_GAIN {
            return out;
        }
        let mut gains = vec![0.0; self.walker.at.cursor.actions().into()];
        for (hand, (value, action)) in self.best_absent(node, reach.len()).into_iter().enumerate() {
            gains[usize::from(action)] += reach[hand] * (value - out[hand]).max(0.0);
        }
        let at = &self.walker.at;
        for (action, gain) in (0..).zip(gains).filter(|&(_, gain)| gain > LEAST_GAIN * self.stake) {
            let mut hands: Vec<usize> = (0..at.players()).map(|p| at.reach(p).len()).collect();
            hands[player] = reach.len();
            let path = [at.cursor.path(), &[action]].concat();
            found.push(Candidate { gain: gain * at.cursor.priority(action), node, path, hands });
        }
        out
    }

    /// For each hand, the best action that `node` lacks and its value, if defaults follow. Of equals
    /// it takes the last, which in a bidding game has the smallest subtree.
    pub(super) fn best_absent(&mut self, node: usize, hands: usize) -> Vec<(f64, Step)> {
        const NONE: (f64, Step) = (f64::NEG_INFINITY, 0);
        let keep = |best: &mut (f64, Step), next: (f64, Step)| {
            if next.0 > best.0 || (next.0 == best.0 && next.1 > best.1) {
                *best = next;
            }
        };
        let mut best = vec![NONE; hands];
        let mut by_group: Vec<(&Grouping, Vec<(f64, Step)>)> = Vec::new();
        for action in 0..self.walker.at.cursor.actions() {
            if self.nodes[node].edges.iter().any(|edge| edge.action == action) {
                continue;
            }
            if let Some((grouping, values)) = self.walker.grouped_values(&[], action) {
                let known = by_group.iter().position(|(known, _)| known.id() == grouping.id());
                let index = known.unwrap_or_else(|| {
                    by_group.push((grouping, vec![NONE; values.len()]));
                    by_group.len() - 1
                });
                by_group[index].1.iter_mut().zip(&values).for_each(|(b, &v)| keep(b, (v, action)));
                self.work += OVERHEAD / 2;
                self.walker.at.recycle(values);
                continue;
            }
            let values = self.walker.action_values(&[], action, hands);
            let legal = self.walker.at.cursor.legal_hands(action);
            for hand in (0..hands).filter(|&hand| legal.is_none_or(|legal| legal[hand])) {
                keep(&mut best[hand], (values[hand], action));
            }
            self.work += self.first_nodes * (hands + OVERHEAD) / 2;
            self.walker.at.recycle(values);
        }
        for (grouping, values) in &by_group {
            for (best, &group) in best.iter_mut().zip(grouping.of_hand()) {
                keep(best, values[usize::from(group)]);
            }
        }
        best
    }
}
