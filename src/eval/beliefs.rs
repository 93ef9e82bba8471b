//! The beliefs that Bayes' rule gives over the histories of each information set.

use crate::game::walk::{Walk, describe_choices};
use crate::tree::Tree;
use crate::{Budget, Game, Result, Turn};

/// About the nanoseconds that a node takes.
const NODE_WORK: usize = 150;

pub(super) struct Beliefs {
    /// For each inner node but the root, its parent and the index of the action from there.
    origins: Vec<Option<(u32, u32)>>,
    /// For each player and set, its nodes, with how often chance and the others play to each.
    members: Vec<Vec<Vec<(u32, f64)>>>,
}

impl Beliefs {
    /// `probabilities` has one for each player and sequence.
    pub fn new<G: Game>(
        game: &G,
        tree: &Tree<G>,
        probabilities: &[Vec<f64>],
        budget: &Budget,
    ) -> Result<Self> {
        let members = tree.catalogues.iter().map(|own| vec![Vec::new(); own.views.len()]);
        let mut beliefs = Self { origins: Vec::new(), members: members.collect() };
        let (mut walk, mut pace) = (Walk::new(game), budget.pace());
        // Each ancestor's number, turn and probabilities, and its reach without each player's part.
        let mut path: Vec<(u32, Turn, Vec<f64>, Vec<f64>)> = Vec::new();
        while walk.advance()? {
            pace.spend(NODE_WORK)?;
            let (node, number) = (walk.node(), beliefs.origins.len() as u32);
            if node.turn == Turn::Over {
                continue;
            }
            path.truncate(walk.depth());
            let last = path.last().zip(walk.last_choice());
            beliefs.origins.push(last.map(|(parent, choice)| (parent.0, choice as u32)));
            let without = |player: usize| match last {
                Some(((_, turn, _, reach), _)) if *turn == Turn::Player(player) => reach[player],
                Some(((_, _, mix, reach), choice)) => reach[player] * mix[choice],
                None => 1.0,
            };
            let reach: Vec<f64> = (0..game.players()).map(without).collect();
            let mix = if let Turn::Player(player) = node.turn {
                let own = &tree.catalogues[player];
                let set = own.views.get_index_of(&game.view(&node.state));
                let set = set.ok_or_else(|| walk.fault("the view has changed"))?;
                beliefs.members[player][set].push((number, reach[player]));
                probabilities[player][own.decisions.sets[set].sequences()].to_vec()
            } else {
                node.floats().collect()
            };
            path.push((number, node.turn, mix, reach));
        }
        Ok(beliefs)
    }

    /// The histories of a set that chance and the others play to, with their probabilities.
    pub fn at<G: Game>(&self, game: &G, player: usize, set: usize) -> Vec<(String, f64)> {
        let members = &self.members[player][set];
        let total: f64 = members.iter().map(|(_, reach)| reach).sum();
        let belief = |&(node, reach): &(u32, f64)| {
            let origin = |node: u32| self.origins[node as usize];
            let way = std::iter::successors(origin(node), |&(parent, _)| origin(parent));
            let mut choices: Vec<u32> = way.map(|(_, choice)| choice).collect();
            choices.reverse();
            (describe_choices(game, &choices), reach / total)
        };
        members.iter().map(belief).collect()
    }
}
