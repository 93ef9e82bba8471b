//! Joins a tree from a file or a job to its graph, and checks that it can be walked.

use super::graph::{CHANCE, ROOT, StateId};
use super::setting::Setting;
use super::tree::{Branch, RESPONSE, Responders, STRATEGY, Target, Tree, plays, responders_after};
use crate::solve::simd::vector::{Block, floats};
use crate::strategy::MAX_PUBLIC_DEPTH;

struct Attachment<'a> {
    setting: Setting<'a>,
    /// The state and the responders of each branch that an edge has led to.
    starts: Vec<Option<(StateId, Responders)>>,
    first_shared: usize,
    /// The branch at hand, and the index that its next node must have.
    branch: usize,
    next: u32,
}

/// Restores what is not stored. Returns whether the tree fits the game.
pub fn attach(setting: Setting, tree: &mut Tree) -> bool {
    let (graph, first_shared) = (setting.graph, tree.first_shared);
    let mut starts = vec![None; tree.branches.len().max(1)];
    starts[0] = Some((ROOT, tree.responders));
    let mut attachment = Attachment { setting, starts, first_shared, branch: 0, next: 0 };
    let branch_fits = |(index, branch): (usize, &mut Branch)| {
        let Some((state, responders)) = attachment.starts[index] else { return false };
        (attachment.branch, attachment.next) = (index, 0);
        let responder =
            || graph.hands_of(&graph.states[state], responders.trailing_zeros() as usize);
        has_sound_rows(branch)
            && attachment.subtree(branch, state, responders, 0)
            && attachment.next as usize == branch.nodes.len()
            && (index < first_shared || branch.shared.values.len() == responder().prior.len())
    };
    let choices = |player: usize| {
        usize::from(graph.chooses[player]) * graph.hands_of(&graph.states[ROOT], player).count
    };
    let fits = (1..=tree.branches.len()).contains(&first_shared)
        && tree.branches.iter_mut().enumerate().all(branch_fits)
        && tree.choices.len() == graph.players()
        && tree.choices.iter().enumerate().all(|(player, choice)| choice.fits(choices(player)));
    if fits {
        tree.measure(graph);
    }
    fits
}

fn has_sound_rows(branch: &Branch) -> bool {
    let are_weights = |rows: &Vec<Block>| floats(rows).iter().all(|x| (0.0..1e18).contains(x));
    let [strategies, responses] = branch.averages.each_ref().map(Vec::len);
    strategies == branch.regrets[STRATEGY].len()
        && [0, branch.regrets[RESPONSE].len()].contains(&responses)
        && branch.regrets.iter().chain(&branch.averages).all(are_weights)
        && floats(&branch.shared.values).iter().all(|value| value.abs() < 1e6)
}

impl Attachment<'_> {
    fn subtree(
        &mut self,
        branch: &mut Branch,
        id: StateId,
        responders: Responders,
        depth: usize,
    ) -> bool {
        let (graph, index) = (self.setting.graph, self.next as usize);
        let state = &graph.states[id];
        let first_edge =
            index.checked_sub(1).map_or(0, |before| branch.nodes[before].edge_range().end);
        let Some(node) = branch.nodes.get_mut(index) else { return false };
        node.set_state(graph, id);
        self.next += 1;
        let (node, needed) = (*node, plays(responders, state.mover));
        let Some(edges) = branch.edges.get(node.edge_range()) else { return false };
        let rows_fit = |play: usize| {
            let rows = edges.iter().filter(|edge| edge.has_row[play]).count();
            let all = node.block_range(play, node.row_blocks(graph));
            rows == usize::from(node.rows[play]) && all.end <= branch.regrets[play].len()
        };
        let edge_fits = |(at, edge): (usize, &super::tree::Edge)| {
            edge.action < state.count()
                && edges[..at].iter().all(|earlier| earlier.action != edge.action)
                && (0..2).all(|play| needed[play] || !edge.has_row[play])
                && responders_after(responders, state.mover, edge.has_row) != 0
        };
        let is_sound = depth <= MAX_PUBLIC_DEPTH
            && node.first_edge as usize == first_edge
            && node.quiet <= state.raises.end
            && edges.first().is_some_and(|first| first.has_row == needed)
            && (!node.is_split || edges[0].action == state.default)
            && edges.iter().enumerate().all(edge_fits)
            && [STRATEGY, RESPONSE].into_iter().all(rows_fit);
        is_sound
            && node.edge_range().all(|at| {
                let edge = &mut branch.edges[at];
                let (taken, action) = (graph.move_of(state, edge.action), edge.action);
                let after = responders_after(responders, state.mover, edge.has_row);
                edge.is_special = taken.mask.is_some() || taken.redeal.is_some();
                match (edge.target, taken.ending) {
                    (Target::Ending(_), Some(ending)) => {
                        edge.target = Target::Ending(ending);
                        taken.caller.is_none_or(|caller| !plays(after, caller)[RESPONSE])
                    }
                    (Target::Ending(_), None) => false,
                    _ if taken.ends_play() => false,
                    (Target::Node(child), _) => {
                        let next = self.setting.after(id, action);
                        child == self.next && self.subtree(branch, next, after, depth + 1)
                    }
                    (Target::Branch(to), _) => {
                        let is_new = self.starts.get(to as usize) == Some(&None);
                        self.branch == 0
                            && is_new
                            && (to as usize) < self.first_shared
                            && self.leads_to(to, (self.setting.after(id, action), after))
                    }
                    (Target::Shared(to), _) => {
                        let may_share = self.setting.is_duel()
                            && edge.has_row[STRATEGY]
                            && taken.redeal.is_some();
                        may_share
                            && state.mover != CHANCE
                            && to as usize >= self.first_shared
                            && self.leads_to(to, (self.setting.after(id, action), after))
                    }
                }
            })
    }

    fn leads_to(&mut self, branch: u32, start: (StateId, Responders)) -> bool {
        let known = self.starts.get_mut(branch as usize).filter(|_| branch as usize > self.branch);
        known.is_some_and(|known| *known.get_or_insert(start) == start)
    }
}
