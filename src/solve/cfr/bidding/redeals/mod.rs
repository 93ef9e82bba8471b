//! CFR for duels of bids in which a player may first have their hand redealt.
//!
//! As for other bidding games, each player's strategy has a tree of its own, with a response that
//! gets every action that gains. But the public states are too many to be read beforehand, and a
//! strategy forgets at its redeal all that the public state does not show.

mod candidates;
mod epochs;
mod export;
mod graph;
mod grow;
mod tables;
#[cfg(test)]
mod tests;
mod tree;
mod walk;

pub(crate) use epochs::Learner;

use super::method::{Method, Size};
use super::round::Round;
use crate::game::public::Rules;
use crate::solve::tuning::redeals as tuning;
use crate::{Budget, Error, Result, parallel};
use graph::Graph;

/// The states of the game, for each player's tree.
pub(crate) struct Redeals<'g> {
    graphs: [Graph<'g>; 2],
    /// Whether the game lets safe openings share an answer.
    has_quiet_openings: bool,
}

impl<'g> Redeals<'g> {
    /// `None` unless the game is such a duel.
    pub fn new(rules: &'g dyn Rules) -> Option<Self> {
        let graphs = [Graph::new(rules, 0)?, Graph::new(rules, 1)?];
        Some(Self { graphs, has_quiet_openings: !rules.quiet_openings().is_empty() })
    }
}

impl Method for Redeals<'_> {
    type Learner = Learner;

    fn scaling(&self) -> [f64; 2] {
        [self.graphs[0].tables.offset, self.graphs[0].tables.scale]
    }

    fn start(&mut self, seed: u64) -> Learner {
        let safe =
            self.graphs[0].safe_openings(tuning::QUIET_ODDS).saturating_sub(tuning::FAVOURED);
        Learner::new(&mut self.graphs, if self.has_quiet_openings { safe } else { 0 }, seed)
    }

    fn resume(&mut self, learner: &mut Learner) -> bool {
        learner.attach(&mut self.graphs)
    }

    fn size(&self, learner: &Learner) -> Size {
        Size {
            work: learner.work(),
            bytes: learner.bytes() + self.graphs.iter().map(Graph::bytes).sum::<usize>(),
            epoch_length: learner.epoch_length(),
            was_limited: learner.was_limited,
        }
    }

    fn run(
        &mut self,
        round: &mut Round<Learner>,
        most: u64,
        room: f64,
        budget: &Budget,
    ) -> Result<bool> {
        if !round.learner.iterate(&mut self.graphs, most) {
            return Ok(false);
        }
        let reviews = round.learner.review(&mut self.graphs, budget)?;
        if let Some(path) = self.graphs.iter().find_map(|graph| graph.fault.as_ref()) {
            return Err(Error::unsupported(format!(
                "the game settles claims, but after the public actions {path:?} it is no bidding game"
            )));
        }
        let found = [reviews[1].best_response, reviews[0].best_response];
        let improved = round.give_up_worse(&found);
        let trees = round.learner.trees.iter().zip(&mut self.graphs).enumerate();
        let strategies = parallel::map(
            trees.filter(|(player, _)| improved.contains(player)),
            |(_, (tree, graph))| export::export(graph, tree),
        );
        round.keep(improved, strategies, &found);
        round.learner.grow(&mut self.graphs, reviews, room);
        Ok(true)
    }
}
