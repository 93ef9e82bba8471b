//! One pass over the graph: reach forwards, counterfactual values backwards, and the CFR update.

use super::graph::{Cell, Graph};
use super::policy::{Policy, Sets};
use crate::Turn;
use crate::eval::public::dot;
use crate::game::public::{Hands, Rules};

/// How play comes to a node.
#[derive(Clone, Copy)]
pub(super) struct Arrival {
    /// The sum, over its histories, of the reach of chance and of the revealed players.
    pub mass: f64,
    /// The fewest players who must leave their strategies to come here. From two on, the node
    /// matters to nobody.
    strays: u8,
    /// One who must, and whose hand is secret. The node then matters to no other.
    stray: Option<u32>,
}

const UNREACHED: Arrival = Arrival { mass: 0.0, strays: 2, stray: None };

impl Arrival {
    pub fn matters_to(&self, cell: &Cell) -> bool {
        self.strays < 2 && (self.stray.is_none() || self.stray == cell.player)
    }
}

pub(super) struct Pass {
    /// Laid out as [`Graph::mix`], and so is `reach`.
    pub mix: Vec<f64>,
    pub reach: Vec<f64>,
    /// For each edge, what it adds to the mass as a factor.
    factors: Vec<f64>,
    pub arrivals: Vec<Arrival>,
    /// The cells' values. They are weighted by the reach of the others' secret hands, and not by
    /// the mass.
    pub values: Vec<f64>,
}

impl Cell {
    /// A revealed player has one value for all hands.
    pub fn value(&self, values: &[f64], hand: usize) -> f64 {
        values[self.values as usize + if self.player.is_some() { hand } else { 0 }]
    }

    pub fn of<'a>(&self, values: &'a [f64]) -> &'a [f64] {
        &values[self.values as usize..][..self.width as usize]
    }

    /// The player, if it is their turn.
    pub fn mover(&self, graph: &Graph) -> Option<usize> {
        let player = self.player? as usize;
        (graph.nodes[self.node as usize].turn == Turn::Player(player)).then_some(player)
    }
}

impl Pass {
    pub fn new(graph: &Graph) -> Self {
        Self {
            mix: graph.mix.clone(),
            reach: vec![0.0; graph.mix.len()],
            factors: vec![1.0; graph.edges.len()],
            arrivals: vec![UNREACHED; graph.nodes.len()],
            values: vec![0.0; graph.values],
        }
    }

    /// Finds every reach and value, under the probabilities that `read` takes from `policy`.
    pub fn run<'p, M: AsRef<[f64]>>(
        &mut self,
        rules: &dyn Rules,
        graph: &Graph,
        policy: &'p Policy,
        read: impl Fn(&'p Sets) -> M,
    ) {
        let mut write = |row: usize, mix: &[f64]| self.mix[row..][..mix.len()].copy_from_slice(mix);
        for (player, choice) in policy.choices.iter().enumerate() {
            let row = graph.nodes[0].reach(player);
            match (choice, rules.hands(player)) {
                (Some(choice), _) => write(row, read(choice).as_ref()),
                (_, Hands::Dealt(prior)) => write(row, prior),
                _ => {}
            }
        }
        for node in &graph.nodes {
            if let Some(index) = node.decision {
                let row = graph.edges[node.edges.start].row;
                write(row, read(&policy.decisions[index].sets).as_ref());
            }
        }
        self.spread_reach(graph);
        let mut values = std::mem::take(&mut self.values);
        graph.cells.iter().for_each(|cell| self.back_up(graph, cell, &mut values));
        self.values = values;
    }

    fn spread_reach(&mut self, graph: &Graph) {
        let first = graph.hands.iter().sum();
        self.reach[..first].copy_from_slice(&self.mix[..first]);
        self.arrivals.fill(UNREACHED);
        self.arrivals[0] = Arrival { mass: 1.0, strays: 0, stray: None };
        for &index in graph.order.iter().rev() {
            let (node, here) = (&graph.nodes[index], self.arrivals[index]);
            if here.strays >= 2 {
                continue;
            }
            for number in node.edges.clone() {
                let (edge, mut next) = (&graph.edges[number], here);
                self.factors[number] = if let Turn::Player(mover) = node.turn {
                    let (before, mut total) = (node.reach(mover), 0.0);
                    for hand in 0..graph.hands[mover] {
                        let reach = self.reach[before + hand] * self.mix[edge.row + hand];
                        self.reach[edge.row + hand] = reach;
                        total += reach;
                    }
                    let mover = Some(mover as u32);
                    if total == 0.0 {
                        next.strays += u8::from(here.stray != mover);
                        next.stray = mover.filter(|_| !edge.reveals);
                    }
                    if edge.reveals { total } else { 1.0 }
                } else {
                    self.mix[edge.row]
                };
                let child = &mut self.arrivals[edge.child];
                let mass = child.mass + here.mass * self.factors[number];
                *child = Arrival { mass, ..if next.strays < child.strays { next } else { *child } };
            }
        }
    }

    /// Sets the values of `cell` from those of its children.
    #[inline]
    pub fn back_up(&self, graph: &Graph, cell: &Cell, values: &mut [f64]) {
        let (node, width) = (&graph.nodes[cell.node as usize], cell.width as usize);
        let (below, out) = values.split_at_mut(cell.values as usize);
        let out = &mut out[..width];
        if !self.arrivals[cell.node as usize].matters_to(cell) {
            out.fill(0.0);
        } else if node.turn == Turn::Over {
            let payoffs = &graph.payoffs[cell.sources as usize..];
            match (node.secrets.first(), cell.player) {
                (Some(rival), None) => {
                    out[0] = dot(payoffs, &self.reach[rival.reach..][..graph.hands[rival.player]]);
                }
                _ => out.copy_from_slice(&payoffs[..width]),
            }
        } else if cell.player.is_none() {
            let terms = graph.children(cell).zip(&self.factors[node.edges.clone()]);
            out[0] = terms.map(|(child, factor)| factor * below[child.values as usize]).sum();
        } else {
            out.fill(0.0);
            let is_own = cell.mover(graph).is_some();
            for (child, edge) in graph.children(cell).zip(node.edges.clone()) {
                let (row, factor) = (graph.edges[edge].row, self.factors[edge]);
                for (hand, sum) in out.iter_mut().enumerate() {
                    let weight = if is_own { self.mix[row + hand] } else { factor };
                    *sum += weight * child.value(below, hand);
                }
            }
        }
    }

    /// Updates all players at once. The strategies of this pass count for `weight` in the average.
    pub fn update(&self, graph: &Graph, policy: &mut Policy, weight: f64) {
        for (choice, &root) in policy.choices.iter_mut().zip(&graph.roots) {
            if let Some(choice) = choice {
                let values = graph.cells[root].of(&self.values);
                choice.update(0, values.iter().copied().map(Some), weight);
            }
        }
        for cell in &graph.cells {
            let Some(mover) = cell.mover(graph) else { continue };
            let (node, arrival) =
                (&graph.nodes[cell.node as usize], self.arrivals[cell.node as usize]);
            let Some(index) = node.decision.filter(|_| arrival.matters_to(cell)) else { continue };
            let reach = &self.reach[node.reach(mover)..][..graph.hands[mover]];
            for (hand, reach) in reach.iter().enumerate() {
                let actions = graph.children(cell).zip(&graph.edges[node.edges.clone()]);
                let values = actions.map(|(child, edge)| {
                    let is_legal = edge.legal.is_none_or(|legal| legal[hand]);
                    is_legal.then(|| arrival.mass * child.value(&self.values, hand))
                });
                policy.decisions[index].sets.update(hand, values, weight * reach);
            }
        }
    }
}
