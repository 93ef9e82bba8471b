//! Changing a stored tree between rounds: adding the best candidates, and dropping unused exits.

use super::build::Builder;
use super::knob;
use super::node::{Node, Target};
use super::side::Side;
use super::survey::{Candidate, Findings, Role};
use crate::game::public::Rules;

impl Side {
    /// How many iterations the next round should have.
    pub fn round_length(&self) -> f64 {
        self.shortest_round().max(self.span * knob!("LENG", 0.25))
    }

    /// A larger tree takes longer to settle after it has grown.
    fn shortest_round(&self) -> f64 {
        let per = if self.guarded.is_some() { knob!("LA", 2.5) } else { knob!("LAN", 1.0) };
        (per * (self.census.nodes as f64).sqrt()).max(knob!("LEN", 20.0))
    }

    /// Grows the tree by the best of what the players' surveys found, within `memory`.
    pub fn grow(&mut self, rules: &dyn Rules, findings: Vec<Findings>, memory: usize) {
        let inside: f64 = findings.iter().map(|found| found.stored - found.played).sum();
        let mut chosen = Vec::new();
        if self.guarded.is_some() {
            for (player, found) in findings.into_iter().enumerate() {
                let is_due = found.best - found.stored > knob!("GATE", 0.3) * inside
                    || self.role(player) == Role::Free;
                chosen.extend(self.select(&[player], found.candidates).filter(|_| is_due));
            }
        } else {
            let outside: f64 = findings.iter().map(|found| found.best - found.stored).sum();
            let players: Vec<usize> = (0..findings.len()).collect();
            let all = findings.into_iter().flat_map(|found| found.candidates).collect();
            let is_due = outside > knob!("GATEN", 0.3) * inside;
            chosen.extend(self.select(&players, all).filter(|_| is_due));
        }

        self.build(rules, drop_unused_exits);
        let room = memory.saturating_sub(self.census.bytes);
        let added = self.build(rules, |builder, root| {
            let mut add = |candidate: &Candidate| {
                (builder.spent < room).then(|| builder.insert(root, &candidate.path))
            };
            chosen.iter().map_while(&mut add).count()
        });
        self.is_full = room == 0;
        self.was_limited |= self.is_full || added < chosen.len();
        if added > 0 {
            self.span = self.span.min(knob!("SPAN", 3.0) * self.shortest_round());
        }
    }

    /// The best of the candidates of `players`, whose floor it moves to somewhat below the last.
    fn select(
        &mut self,
        players: &[usize],
        mut candidates: Vec<Candidate>,
    ) -> impl Iterator<Item = Candidate> + use<> {
        let nodes = self.census.nodes as f64;
        let quota = match self.role(players[0]) {
            Role::Guarded => knob!("Q0", 4.0) + knob!("Q", 0.15) * nodes,
            _ => knob!("QF0", 12.0) + knob!("QF", 0.3) * nodes,
        } as usize;
        candidates.sort_by(|a, b| b.score.total_cmp(&a.score));
        let cutoff = candidates.get(quota).map_or(self.floors[players[0]] * 0.5, |next| next.score);
        players.iter().for_each(|&player| self.floors[player] = knob!("FLOOR", 0.2) * cutoff);
        candidates.truncate(quota);
        let mut uncovered = knob!("COVER", 0.99) * candidates.iter().map(|c| c.score).sum::<f64>();
        candidates.into_iter().take_while(move |candidate| {
            uncovered -= candidate.score;
            uncovered + candidate.score > 0.0
        })
    }
}

/// Drops the exits that no hand takes now and few have taken. The traversal brings back any that is
/// wanted again.
fn drop_unused_exits(builder: &mut Builder, node: &mut Node) {
    if node.exits.is_some() {
        let uses = |node: &Node, edge| node.average(edge).iter().sum::<f32>();
        let least = knob!("PF", 1e-3) as f32
            * (0..node.edges.len()).map(|edge| uses(node, edge)).sum::<f32>();
        for place in (0..node.edges.len()).rev() {
            let edge = &node.edges[place];
            let is_exit =
                |exits: &std::sync::Arc<super::atlas::Exits>| !exits.others.contains(&edge.action);
            if matches!(edge.target, Target::Table(_))
                && node.strategy(place).iter().all(|&p| p == 0.0)
                && uses(node, place) <= least
                && node.exits.as_ref().is_some_and(is_exit)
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
