//! Changing a stored tree between rounds: adding the best candidates, and dropping unused actions.

use super::build::Builder;
use super::knob;
use super::node::{Node, Target};
use super::side::Side;
use super::survey::Candidate;
use crate::game::public::{Rules, Step};

impl Side {
    pub fn bytes(&self) -> usize {
        self.census.bytes + self.showdowns.bytes()
    }

    /// Adds `candidates` in order while the tree stays within `memory`. Returns whether all fitted.
    pub fn grow(&mut self, rules: &dyn Rules, candidates: &[Candidate], memory: usize) -> bool {
        let room = memory.saturating_sub(self.census.bytes);
        let mut builder = Builder::new(rules, &mut self.showdowns);
        let all_fitted = candidates.iter().all(|candidate| {
            let fits = builder.spent() < room;
            if fits {
                builder.insert(&mut self.root, &candidate.path);
            }
            fits
        });
        self.census = self.root.census();
        all_fitted
    }

    /// Drops the actions that no hand has taken for some rounds, with all that follows them.
    pub fn prune(&mut self, rules: &dyn Rules) {
        let guarded = self.guarded;
        let mass = self.mass();
        prune(&mut Builder::new(rules, &mut self.showdowns), &mut self.root, guarded, mass);
        self.census = self.root.census();
    }
}

fn prune(builder: &mut Builder, node: &mut Node, guarded: Option<usize>, mass: f64) {
    if node.mover.is_some() {
        let is_guarded = node.mover == guarded;
        let patience = if is_guarded { knob!("PATR", 1e4) } else { knob!("PATF", 1e4) } as u16;
        let uses: Vec<f32> =
            (0..node.edges.len()).map(|edge| node.average(edge).iter().sum()).collect();
        let least = (uses.iter().sum::<f32>() * knob!("REL", 1e-3) as f32)
            .max((mass * knob!("ABS", 1e-7)) as f32);
        for (edge, used) in node.edges.iter_mut().zip(uses) {
            edge.idle = if used > least { 0 } else { edge.idle.saturating_add(1) };
        }
        if node.edges.iter().any(|edge| edge.idle >= patience) {
            let before: Vec<Step> = node.edges.iter().map(|edge| edge.action).collect();
            let defaults = builder.default_actions();
            node.edges.retain(|edge| edge.idle < patience || defaults.contains(&edge.action));
            if node.edges.len() < before.len() {
                node.edges.shrink_to_fit();
                builder.rearrange(node, &before);
                builder.complete_strategy(node);
            }
        }
    }
    for edge in &mut node.edges {
        let Target::Node(child) = &mut edge.target else { continue };
        let leaf = builder.after(edge.action, |builder| {
            prune(builder, child, guarded, mass);
            let is_trivial = child.edges.len() == 1 && child.edges[0].child().is_none();
            is_trivial.then(|| builder.leaf())
        });
        if let Some(leaf) = leaf {
            edge.target = leaf;
        }
    }
}
