//! Changing a stored tree between rounds: adding the best candidates, and dropping unused exits.

use super::response::{Candidate, Findings, Role};
use crate::game::public::Rules;
use crate::solve::cfr::public::restricted::Side;
use crate::solve::cfr::public::tree::build::Builder;
use crate::solve::cfr::public::tree::node::{Node, Target};

const MIN_ROUND: f64 = 20.0;
/// While a tree does not grow, a round adds this share to its average.
const QUIET_ROUND: f64 = 0.2;
/// A tree grows once missing actions gain this share of what better use of stored ones would.
const DUE: f64 = 0.3;
/// The candidates that are added need cover only this share of the score of a full quota.
const COVER: f64 = 0.99;
/// The next survey records candidates down to this share of the best score that missed the quota.
const FLOOR: f64 = 0.2;
/// The part of its memory in which a tree grows. The rest is for exits, without which the guarded
/// player would learn to exploit an opponent who is not free.
const GROWTH_SHARE: f64 = 0.8;
/// An exit with less than this share of its node's average counts as unused.
const UNUSED: f32 = 1e-3;

impl Side {
    /// How many iterations the next round should have.
    pub fn round_length(&self) -> f64 {
        self.shortest_round().max(self.span * QUIET_ROUND)
    }

    /// A larger tree takes longer to settle after it has grown.
    fn shortest_round(&self) -> f64 {
        let factor = if self.guarded.is_some() { 1.5 } else { 1.0 };
        (factor * (self.census.nodes as f64).sqrt()).max(MIN_ROUND)
    }

    /// Grows the tree by the best of what the players' surveys found, within `memory`. A guarded
    /// player's quota is in proportion to `pace`.
    pub fn grow(&mut self, rules: &dyn Rules, findings: Vec<Findings>, pace: f64, memory: usize) {
        let chosen = self.choose(findings, pace);
        self.build(rules, drop_unused_exits);
        let room = ((GROWTH_SHARE * memory as f64) as usize).saturating_sub(self.census.bytes);
        let added = self.build(rules, |builder, root| {
            let add = |candidate: &Candidate| {
                (builder.spent < room).then(|| builder.insert(root, &candidate.path))
            };
            chosen.iter().map_while(add).count()
        });
        self.is_full = self.census.bytes >= memory;
        self.was_limited |= self.is_full || added < chosen.len();
        if added > 0 {
            // The average now counts as a few rounds, so that new iterations soon outweigh it.
            let rounds = if self.guarded.is_some() { 4.0 } else { 3.0 };
            self.span = self.span.min(rounds * self.shortest_round());
        }
    }

    /// Players who share a tree compete for one quota. In a duel each has their own.
    fn choose(&mut self, mut findings: Vec<Findings>, pace: f64) -> Vec<Candidate> {
        let inside: f64 = findings.iter().map(|found| found.stored - found.played).sum();
        let (mut chosen, rivals) =
            (Vec::new(), if self.guarded.is_some() { 1 } else { findings.len() });
        for (pool, findings) in findings.chunks_mut(rivals).enumerate() {
            let (role, nodes) = (self.role(pool), self.census.nodes as f64);
            let outside: f64 = findings.iter().map(|found| found.best - found.stored).sum();
            let all = findings.iter_mut().flat_map(|found| found.candidates.drain(..));
            let mut candidates: Vec<Candidate> = all.collect();
            candidates.sort_by(|a, b| b.score.total_cmp(&a.score));

            let quota =
                if role == Role::Guarded { 4.0 + 0.1 * pace * nodes } else { 12.0 + 0.3 * nodes };
            let floors = &mut self.floors[pool..pool + rivals];
            let missed = candidates.get(quota as usize).map_or(floors[0] / 2.0, |next| next.score);
            floors.fill(FLOOR * missed);
            candidates.truncate(quota as usize);

            if role == Role::Free || outside > DUE * inside {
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

/// Drops the exits that no hand takes now and few have taken. The traversal brings back any that is
/// wanted again.
fn drop_unused_exits(builder: &mut Builder, node: &mut Node) {
    if let Some(exits) = node.exits.clone() {
        let uses = |node: &Node, edge| node.average(edge).into_iter().flatten().sum::<f32>();
        let least = UNUSED * (0..node.edges.len()).map(|edge| uses(node, edge)).sum::<f32>();
        for place in (0..node.edges.len()).rev() {
            let edge = &node.edges[place];
            if edge.child().is_none()
                && node.strategy(place).iter().all(|&p| p == 0.0)
                && uses(node, place) <= least
                && !exits.others.contains(&edge.action)
                && !builder.default_actions().contains(&edge.action)
            {
                node.remove(place);
            }
        }
    }
    for edge in &mut node.edges {
        if let Target::Node(child) = &mut edge.target {
            builder.after(edge.action, |builder| drop_unused_exits(builder, child));
        }
    }
}
