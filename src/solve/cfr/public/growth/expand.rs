//! Changes a restricted game between epochs: adds the best candidates, and drops unused terminating
//! actions.

use super::response::{Candidate, ResponseValues, Role};
use crate::game::public::Rules;
use crate::solve::cfr::public::restricted::RestrictedGame;
use crate::solve::cfr::public::tree::build::Builder;
use crate::solve::cfr::public::tree::node::{Node, Target};
use crate::solve::tuning::growth::{
    COVER, DUEL_EPOCH_FACTOR, FLOOR, GROWTH_SHARE, GROWTH_THRESHOLD, MIN_EPOCH, QUOTA,
    REMEMBERED_DUEL_EPOCHS, REMEMBERED_EPOCHS, RESTRICTED_QUOTA, STEADY_EPOCH, UNUSED,
};

impl RestrictedGame {
    /// How many iterations the next epoch should have.
    pub fn epoch_length(&self) -> f64 {
        self.shortest_epoch().max(self.span * STEADY_EPOCH)
    }

    /// A larger tree takes longer to settle after it has grown.
    fn shortest_epoch(&self) -> f64 {
        let factor = if self.restricted.is_some() { DUEL_EPOCH_FACTOR } else { 1.0 };
        (factor * (self.totals.nodes as f64).sqrt()).max(MIN_EPOCH)
    }

    /// Grows the tree by the best of what the players' best-response passes found, within `memory`.
    /// A restricted player's quota is in proportion to `pace`.
    pub fn grow(
        &mut self,
        rules: &dyn Rules,
        findings: Vec<ResponseValues>,
        pace: f64,
        memory: usize,
    ) {
        let chosen = self.choose(findings, pace);
        self.build(rules, drop_unused_terminating);
        let room =
            ((GROWTH_SHARE * memory as f64) as usize).saturating_sub(self.totals.bytes_in_use());
        let added = self.build(rules, |builder, root| {
            let add = |candidate: &Candidate| {
                (builder.spent < room).then(|| builder.insert(root, &candidate.path))
            };
            chosen.iter().map_while(add).count()
        });
        self.is_full = self.totals.bytes_in_use() >= memory;
        self.was_limited |= self.is_full || added < chosen.len();
        if added > 0 {
            // The average now counts as a few epochs, so that new iterations soon outweigh it.
            let epochs =
                if self.restricted.is_some() { REMEMBERED_DUEL_EPOCHS } else { REMEMBERED_EPOCHS };
            self.span = self.span.min(epochs * self.shortest_epoch());
        }
    }

    /// Picks the candidates to add. Players who share a tree compete for one quota. In a duel, each
    /// player has a quota.
    fn choose(&mut self, mut findings: Vec<ResponseValues>, pace: f64) -> Vec<Candidate> {
        let inside: f64 = findings.iter().map(|found| found.stored - found.played).sum();
        let (mut chosen, rivals) =
            (Vec::new(), if self.restricted.is_some() { 1 } else { findings.len() });
        for (pool, findings) in findings.chunks_mut(rivals).enumerate() {
            let (role, nodes) = (self.role(pool), self.totals.nodes as f64);
            let outside: f64 = findings.iter().map(|found| found.best - found.stored).sum();
            let all = findings.iter_mut().flat_map(|found| found.candidates.drain(..));
            let mut candidates: Vec<Candidate> = all.collect();
            candidates.sort_by(|a, b| b.score.total_cmp(&a.score));

            let quota = if role == Role::Restricted {
                RESTRICTED_QUOTA[0] + RESTRICTED_QUOTA[1] * pace * nodes
            } else {
                QUOTA[0] + QUOTA[1] * nodes
            };
            let floors = &mut self.floors[pool..pool + rivals];
            let missed = candidates.get(quota as usize).map_or(floors[0] / 2.0, |next| next.score);
            floors.fill(FLOOR * missed);
            candidates.truncate(quota as usize);

            if role == Role::Unrestricted || outside > GROWTH_THRESHOLD * inside {
                let mut uncovered = COVER * candidates.iter().map(|c| c.score).sum::<f64>();
                chosen.extend(candidates.into_iter().take_while(|candidate| {
                    uncovered -= candidate.score;
                    uncovered + candidate.score > 0.0
                }));
            }
        }
        chosen
    }
}

/// Drops the terminating actions that no hand takes now and few have taken. The traversal brings
/// back any that is wanted again.
fn drop_unused_terminating(builder: &mut Builder, node: &mut Node) {
    if let Some(terminating) = node.terminating.clone() {
        let uses = |node: &Node, edge| node.average(edge).into_iter().flatten().sum::<f32>();
        let least = UNUSED * (0..node.edges.len()).map(|edge| uses(node, edge)).sum::<f32>();
        for place in (0..node.edges.len()).rev() {
            let edge = &node.edges[place];
            if edge.child().is_none()
                && node.strategy(place).iter().all(|&p| p == 0.0)
                && uses(node, place) <= least
                && !terminating.others.contains(&edge.action)
                && !builder.default_actions().contains(&edge.action)
            {
                node.remove(place);
            }
        }
    }
    for edge in &mut node.edges {
        if let Target::Node(child) = &mut edge.target {
            builder.after(edge.action, |builder| drop_unused_terminating(builder, child));
        }
    }
}
