//! Beliefs, and what a player gains by deviating from one information set on.

use super::flat::add_best_continuations;
use crate::game::walk::Walk;
use crate::tree::{SequenceForm, Sequences, Tree};
use crate::{Budget, Game, Result, Turn};

/// About the bytes of a node with its line in a list of beliefs, and the nanoseconds that it takes.
const NODE_BYTES: usize = 400;
const NODE_WORK: usize = 100;

/// Every node of a game, in preorder. The sequence form has only the endings.
pub(crate) struct Histories {
    nodes: Vec<Node>,
    /// For each player and information set, its nodes.
    members: Vec<Vec<Vec<usize>>>,
}

struct Node {
    depth: usize,
    /// The parent, the index of the action from there, and whose action that is.
    from: Option<(usize, u32, Step)>,
    /// At an ending, each player's sequence and payoff.
    ending: Vec<(u32, f64)>,
}

#[derive(Clone, Copy)]
enum Step {
    Chance(f64),
    Player { player: usize, sequence: usize },
}

impl Histories {
    pub fn new<G: Game>(game: &G, tree: &Tree<G>, budget: &Budget) -> Result<Self> {
        let no_members = tree.catalogues.iter().map(|own| vec![Vec::new(); own.views.len()]);
        let (mut nodes, mut members) = (Vec::new(), no_members.collect::<Vec<_>>());
        let (mut walk, mut pace, mut endings) =
            (Walk::new(game), budget.pace(), tree.form.endings.iter());
        let mut ancestors: Vec<(usize, Vec<Step>)> = Vec::new();
        while walk.advance()? {
            pace.spend(NODE_WORK)?;
            budget.require(nodes.len() * NODE_BYTES, "the beliefs")?;
            let (node, depth) = (walk.node(), walk.depth());
            ancestors.truncate(depth);
            let last = ancestors.last().zip(walk.last_choice());
            let from =
                last.map(|((parent, steps), choice)| (*parent, choice as u32, steps[choice]));
            let steps = match node.turn {
                Turn::Over => Vec::new(),
                Turn::Chance => node.floats().map(Step::Chance).collect(),
                Turn::Player(player) => {
                    let own = &tree.catalogues[player];
                    let set = own.views.get_index_of(&game.view(&node.state));
                    let set = set.ok_or_else(|| walk.fault("the view has changed"))?;
                    members[player][set].push(nodes.len());
                    let sequences = own.decisions.sets[set].sequences();
                    sequences.map(|sequence| Step::Player { player, sequence }).collect()
                }
            };
            ancestors.push((nodes.len(), steps));
            let ending = if node.turn == Turn::Over { endings.next() } else { None };
            let pairs = |(_, own, payoffs): (_, Sequences, &[f64])| {
                own.into_iter().zip(payoffs.iter().copied()).collect()
            };
            nodes.push(Node { depth, from, ending: ending.map(pairs).unwrap_or_default() });
        }
        Ok(Self { nodes, members })
    }

    /// The moves that lead to a node, the last one first.
    fn way_to(&self, node: usize) -> impl Iterator<Item = (usize, u32, Step)> {
        std::iter::successors(self.nodes[node].from, |&(parent, ..)| self.nodes[parent].from)
    }

    /// For each node of a set, the index of each action on the way to it.
    pub fn of_set(&self, player: usize, set: usize) -> impl Iterator<Item = Vec<u32>> {
        self.members[player][set].iter().map(|&node| {
            let mut choices: Vec<u32> = self.way_to(node).map(|(_, choice, _)| choice).collect();
            choices.reverse();
            choices
        })
    }

    /// Bayes' rule, for the logarithms of a fully mixed profile. `None` if chance rules the set out.
    pub fn belief(&self, player: usize, set: usize, logs: &[Vec<f64>]) -> Option<Vec<f64>> {
        let log = |(_, _, step)| match step {
            Step::Chance(chance) => f64::ln(chance),
            Step::Player { player: mover, .. } if mover == player => 0.0,
            Step::Player { player, sequence } => logs[player][sequence],
        };
        let nodes = self.members[player][set].iter();
        let weights: Vec<f64> = nodes.map(|&node| self.way_to(node).map(log).sum()).collect();
        let top = weights.iter().copied().fold(f64::NEG_INFINITY, f64::max);
        let total: f64 = weights.iter().map(|weight| (weight - top).exp()).sum();
        top.is_finite().then(|| weights.iter().map(|weight| (weight - top).exp() / total).collect())
    }

    /// What `player` gains under `belief` by the best play from this set on.
    pub fn gain(
        &self,
        form: &SequenceForm,
        player: usize,
        set: usize,
        belief: &[f64],
        probabilities: &[Vec<f64>],
    ) -> f64 {
        let decisions = &form.decisions[player];
        let (mut utilities, mut value) = (vec![0.0; decisions.sequences()], 0.0);
        for (&root, &belief) in self.members[player][set].iter().zip(belief) {
            let top = self.nodes[root].depth;
            // By depth: how often the others play there, and how often the player does.
            let mut reach = vec![(belief, 1.0)];
            for node in self.nodes[root + 1..].iter().take_while(|node| node.depth > top) {
                reach.truncate(node.depth - top);
                let (mut others, mut own) = reach[reach.len() - 1];
                match node.from.map_or(Step::Chance(1.0), |(.., step)| step) {
                    Step::Chance(chance) => others *= chance,
                    Step::Player { player: mover, sequence } if mover == player => {
                        own *= probabilities[mover][sequence];
                    }
                    Step::Player { player, sequence } => others *= probabilities[player][sequence],
                }
                reach.push((others, own));
                if let Some(&(sequence, payoff)) = node.ending.get(player) {
                    utilities[sequence as usize] += others * payoff;
                    value += own * others * payoff;
                }
            }
        }
        add_best_continuations(decisions, &mut utilities);
        let choices = utilities[decisions.sets[set].sequences()].iter();
        choices.fold(value, |best, &utility| utility.max(best)) - value
    }
}
