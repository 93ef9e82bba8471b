//! Agent logit equilibria on the whole graph. Information sets that share a node have the same
//! values, so on the principal branch they play alike, and one set of unknowns serves them all.

use std::cell::RefCell;
use std::ops::Range;
use std::sync::Arc;

use indexmap::IndexMap;

use super::export::strategies;
use super::graph::{Cell, Graph};
use super::pass::Pass;
use super::policy::{Iterate, Policy, Sets};
use crate::Turn;
use crate::eval::public::{dot, keep_best};
use crate::game::public::Rules;
use crate::limits::unless_stopped;
use crate::solve::general_sum::equations::{ActionValues, normalise_logs};
use crate::solve::general_sum::path::Path;
use crate::strategy::PublicStrategy;
use crate::tree::least_deviation;
use crate::{Budget, Result};

/// No action is less likely than this, so that a line with several mistakes still has beliefs.
const LEAST_PROBABILITY: f64 = 1e-40;
/// About as far as difference quotients let a branch be followed, in the unit of the payoffs.
const NEAR_LIMIT: f64 = 1e6;

/// One hand's choice at a node.
struct Agent {
    cell: usize,
    hand: usize,
    /// The indices of its legal actions among the node's.
    actions: Vec<usize>,
}

pub(crate) struct Agents<'g> {
    rules: &'g dyn Rules,
    graph: Graph<'g>,
    work: RefCell<(Policy, Pass)>,
    /// The choices of hands, and then one for each of `free`.
    sets: Vec<Range<usize>>,
    free: Vec<Agent>,
    /// Where an agent's actions end the game with no other secret left, their values are fixed. For
    /// each list of such values, by their bits: the places of all those agents' probabilities.
    last: IndexMap<Vec<u64>, Vec<usize>>,
    /// The payoff difference that counts as 1.
    unit: f64,
}

/// A profile, and how far it is from what was asked for.
pub(crate) struct Played {
    pub strategies: Vec<Arc<PublicStrategy>>,
    pub gap: f64,
}

impl<'g> Agents<'g> {
    /// The error is `TooLarge` if the game's graph does not suit this method.
    pub fn new(rules: &'g dyn Rules, budget: &Budget) -> Result<Self> {
        let (policy, graph) = (Policy::new(rules), Graph::whole(rules, budget)?);
        let mut pass = Pass::new(&graph);
        pass.run(rules, &graph, &policy, Sets::current);
        let payoffs: Vec<&[f64]> = graph.payoffs.chunks(1).collect();
        let unit = least_deviation(&payoffs).unwrap_or(1.0);
        let (mut sets, mut free, mut last) =
            (policy.choice_ranges(), Vec::new(), IndexMap::<_, Vec<_>>::new());
        for (index, cell) in
            graph.cells.iter().enumerate().filter(|(_, cell)| cell.mover(&graph).is_some())
        {
            let node = &graph.nodes[cell.node as usize];
            let edges = &graph.edges[node.edges.clone()];
            let is_last = node.secrets.len() == 1
                && edges.iter().all(|edge| graph.nodes[edge.child].turn == Turn::Over);
            for hand in 0..cell.width as usize {
                let is_legal = |&at: &usize| edges[at].legal.is_none_or(|legal| legal[hand]);
                let agent = Agent {
                    cell: index,
                    hand,
                    actions: (0..edges.len()).filter(is_legal).collect(),
                };
                if agent.actions.len() < 2 {
                    continue;
                } else if is_last {
                    let values = agent.values(&graph, &pass, &pass.values).map(f64::to_bits);
                    last.entry(values.collect()).or_default().extend(agent.places(&graph));
                } else {
                    let start = sets.last().map_or(0, |set| set.end);
                    sets.push(start..start + agent.actions.len());
                    free.push(agent);
                }
            }
        }
        Ok(Self { rules, graph, work: RefCell::new((policy, pass)), sets, free, last, unit })
    }

    /// The equilibrium at this precision. Its gap is the most by which a probability differs from
    /// that of the logit response.
    pub fn at_precision(self, lambda: f64, budget: &Budget) -> Result<Played> {
        let (precision, budget) = (lambda * self.unit, &budget.holding(self.graph.bytes() as u64));
        let logs = Path::principal(&self).logs_at(precision, self.unit, budget)?;
        let mut responses = self.values(&logs, precision, budget)?;
        responses.iter_mut().for_each(|value| *value *= precision);
        self.sets.iter().for_each(|set| normalise_logs(&mut responses[set.clone()]));
        let misses =
            responses.iter().zip(&logs).map(|(response, log)| (response.exp() - log.exp()).abs());
        let gap = misses.fold(0.0, f64::max);
        Ok(self.played(gap))
    }

    /// The equilibrium that is as near to the limit as floats and the time allow. Its gap is the most that
    /// anyone gains from any information set on.
    pub fn near_limit(self, budget: &Budget) -> Result<Played> {
        let (mut path, budget) =
            (Path::principal(&self), &budget.holding(self.graph.bytes() as u64));
        // The rest of the time is for the evaluation.
        let following = &budget.at_most(budget.left() / 4 * 3);
        while unless_stopped(path.advance(NEAR_LIMIT, following))? == Some(true) {}
        unless_stopped(path.refine(following))?;
        self.values(path.at.logs(), path.at.precision(), budget)?;
        let gap = self.greatest_gain();
        Ok(self.played(gap))
    }

    /// After a pass: what a best response gains from one information set on.
    fn greatest_gain(&self) -> f64 {
        let (graph, (policy, pass)) = (&self.graph, &*self.work.borrow());
        let (mut best, mut most) = (pass.values.clone(), 0.0);
        for cell in graph.cells.iter().filter(|cell| cell.player.is_some()) {
            pass.back_up(graph, cell, &mut best);
            if cell.mover(graph).is_some() {
                let (below, own) = best.split_at_mut(cell.values as usize);
                let edges = &graph.edges[graph.nodes[cell.node as usize].edges.clone()];
                for (child, edge) in graph.children(cell).zip(edges) {
                    keep_best(
                        own,
                        (0..cell.width as usize).map(|hand| child.value(below, hand)),
                        edge.legal,
                    );
                }
                let gains = cell.of(&best).iter().zip(cell.of(&pass.values));
                let weight = others_reach(graph, pass, cell);
                most = gains.map(|(best, value)| (best - value) / weight).fold(most, f64::max);
            }
        }
        for (&root, choice) in graph.roots.iter().zip(&policy.choices) {
            let Some(choice) = choice else { continue };
            let value = dot(choice.current(), graph.cells[root].of(&pass.values));
            most = graph.cells[root].of(&best).iter().map(|best| best - value).fold(most, f64::max);
        }
        most
    }

    /// The profile of the last pass.
    fn played(mut self, gap: f64) -> Played {
        let (policy, pass) = self.work.into_inner();
        self.graph.mix = pass.mix;
        Played { strategies: strategies(&self.graph, &policy, Iterate::Last), gap }
    }
}

/// The weight that the other players' secret hands give to the values of `cell`.
fn others_reach(graph: &Graph, pass: &Pass, cell: &Cell) -> f64 {
    let secrets = graph.nodes[cell.node as usize].secrets.iter();
    let others = secrets.filter(|secret| Some(secret.player as u32) != cell.player);
    let total = |player: usize, start: usize| {
        pass.reach[start..][..graph.hands[player]].iter().sum::<f64>()
    };
    others.map(|secret| total(secret.player, secret.reach)).product::<f64>().max(f64::MIN_POSITIVE)
}

impl Agent {
    /// What each action is worth, given that play has come here.
    fn values<'a>(
        &'a self,
        graph: &'a Graph,
        pass: &Pass,
        values: &'a [f64],
    ) -> impl Iterator<Item = f64> + use<'a> {
        let cell = &graph.cells[self.cell];
        let (children, weight) =
            (&graph.children[cell.sources as usize..], others_reach(graph, pass, cell));
        let cells = &graph.cells;
        self.actions
            .iter()
            .map(move |&at| cells[children[at] as usize].value(values, self.hand) / weight)
    }

    /// Where the probabilities of its actions stand in a pass.
    fn places(&self, graph: &Graph) -> impl Iterator<Item = usize> {
        let edges = &graph.edges[graph.nodes[graph.cells[self.cell].node as usize].edges.clone()];
        self.actions.iter().map(move |&at| edges[at].row + self.hand)
    }
}

/// Turns logits into probabilities.
fn softmax(logits: &mut [f64]) {
    let top = logits.iter().copied().fold(f64::NEG_INFINITY, f64::max);
    logits.iter_mut().for_each(|logit| *logit = (*logit - top).exp() + LEAST_PROBABILITY);
    crate::tree::normalise(logits);
}

impl ActionValues for Agents<'_> {
    fn sets(&self) -> &[Range<usize>] {
        &self.sets
    }

    fn values(&self, logs: &[f64], precision: f64, budget: &Budget) -> Result<Vec<f64>> {
        budget.check()?;
        let (graph, (policy, pass)) = (&self.graph, &mut *self.work.borrow_mut());
        let mut mix = logs.to_vec();
        self.sets.iter().for_each(|set| softmax(&mut mix[set.clone()]));
        policy.choose(&mix);
        let own_sets = &self.sets[self.sets.len() - self.free.len()..];
        for (agent, set) in self.free.iter().zip(own_sets) {
            agent.places(graph).zip(&mix[set.clone()]).for_each(|(at, &p)| pass.mix[at] = p);
        }
        for (values, places) in &self.last {
            mix.clear();
            mix.extend(values.iter().map(|&bits| precision * f64::from_bits(bits) / self.unit));
            softmax(&mut mix);
            places.iter().zip(mix.iter().cycle()).for_each(|(&at, &p)| pass.mix[at] = p);
        }
        pass.run(self.rules, graph, policy, Sets::current);
        let choosers =
            graph.roots.iter().zip(&policy.choices).filter(|(_, choice)| choice.is_some());
        let of_hands = choosers.flat_map(|(&root, _)| graph.cells[root].of(&pass.values)).copied();
        let of_actions = self.free.iter().flat_map(|agent| agent.values(graph, pass, &pass.values));
        Ok(of_hands.chain(of_actions).map(|value| value / self.unit).collect())
    }
}
