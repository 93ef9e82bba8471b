//! Cuts a tree into a trunk and branches of about one size, which threads walk side by side.

use super::graph::Graph;
use super::tree::{Branch, Node, RESPONSE, STRATEGY, Target, Tree};

/// Moves the first nodes of each branch into the trunk, until none has more than `most` blocks.
/// Shared branches are walked in order, so a tree that has some is left as it is.
pub fn cut(graph: &Graph, tree: &mut Tree, most: usize) {
    let is_even = tree.branches[1..].iter().all(|branch| branch.blocks() <= most);
    if is_even || tree.first_shared < tree.branches.len() {
        return;
    }
    let mut old = std::mem::replace(&mut tree.branches, vec![Branch::default()]);
    let (old_trunk, trunk) = (std::mem::take(&mut old[0]), Branch::default());
    let mut cutter = Cutter { graph, most, old, trunk, new: &mut tree.branches };
    cutter.add(&old_trunk, &vec![usize::MAX; old_trunk.nodes.len()], 0);
    tree.branches[0] = cutter.trunk;
    tree.first_shared = tree.branches.len();
    tree.measure(graph);
}

/// All that follows an edge of `from` with this `target`, as one branch. `branches` are those that
/// `from` leads to.
pub fn gather(graph: &Graph, (from, branches): (&Branch, &[Branch]), target: Target) -> Branch {
    let mut new = Branch::default();
    append_subtree(graph, &mut new, (from, branches), target);
    new
}

struct Cutter<'a> {
    graph: &'a Graph,
    most: usize,
    old: Vec<Branch>,
    trunk: Branch,
    new: &'a mut Vec<Branch>,
}

impl Cutter<'_> {
    /// Adds a node of `from` to the trunk. `sizes` has the blocks of each node's subtree.
    fn add(&mut self, from: &Branch, sizes: &[usize], index: u32) -> Target {
        let added = append_node(self.graph, &mut self.trunk, from, index);
        for edge in self.trunk.nodes[added as usize].edge_range() {
            self.trunk.edges[edge].target = match self.trunk.edges[edge].target {
                Target::Node(child) if sizes[child as usize] > self.most => {
                    self.add(from, sizes, child)
                }
                child @ Target::Node(_) => self.keep(gather(self.graph, (from, &[]), child)),
                Target::Branch(old) => match std::mem::take(&mut self.old[old as usize]) {
                    old if old.blocks() > self.most => {
                        self.add(&old, &subtree_sizes(self.graph, &old), 0)
                    }
                    old => self.keep(old),
                },
                ending => ending,
            };
        }
        Target::Node(added)
    }

    fn keep(&mut self, branch: Branch) -> Target {
        self.new.push(branch);
        Target::Branch(self.new.len() as u32 - 1)
    }
}

fn subtree_sizes(graph: &Graph, branch: &Branch) -> Vec<usize> {
    let mut sizes = vec![0; branch.nodes.len()];
    for (index, node) in branch.nodes.iter().enumerate().rev() {
        let below = branch.edges_of(node).iter().map(|edge| match edge.target {
            Target::Node(child) => sizes[child as usize],
            _ => 0,
        });
        let rows = usize::from(node.rows[STRATEGY] + node.rows[RESPONSE]);
        sizes[index] = below.sum::<usize>() + rows * node.row_blocks(graph);
    }
    sizes
}

fn append_subtree(
    graph: &Graph,
    new: &mut Branch,
    (from, branches): (&Branch, &[Branch]),
    target: Target,
) -> Target {
    let (from, index) = match target {
        Target::Node(index) => (from, index),
        Target::Branch(branch) => (&branches[branch as usize], 0),
        _ => return target,
    };
    let added = append_node(graph, new, from, index);
    for edge in new.nodes[added as usize].edge_range() {
        new.edges[edge].target =
            append_subtree(graph, new, (from, branches), new.edges[edge].target);
    }
    Target::Node(added)
}

/// Copies a node with its rows, and returns its new index. Its edges keep their old targets.
fn append_node(graph: &Graph, new: &mut Branch, from: &Branch, index: u32) -> u32 {
    let (old, added) = (&from.nodes[index as usize], new.nodes.len() as u32);
    let first_block = new.regrets.each_ref().map(|rows| rows.len() as u32);
    new.nodes.push(Node { first_edge: new.edges.len() as u32, first_block, ..*old });
    new.edges.extend_from_slice(from.edges_of(old));
    for play in [STRATEGY, RESPONSE] {
        let rows = old.block_range(play, old.row_blocks(graph));
        new.regrets[play].extend_from_slice(&from.regrets[play][rows.clone()]);
        new.averages[play].extend_from_slice(from.averages[play].get(rows).unwrap_or_default());
    }
    new.locked.extend(from.lock_of(index).map(|lock| (added, lock)));
    added
}
