//! Solves the game from one point on, by CFR+ on a small tree.
//!
//! The tree starts as the default actions, and grows by the actions that would gain most. All is
//! limited by counts and not by a clock, so the result can be repeated.

mod gadget;
mod growth;

use crate::Turn;
use crate::eval::public::{Walker, add, default_actions, dot, normalise_hands};
use crate::explore::point::Mix;
use crate::game::public::{Defaults, Rules, Step};
use crate::strategy::{MAX_PUBLIC_DEPTH, PublicStrategy, Spot};
use gadget::Gadget;

/// The tree grows before each round of iterations.
const ROUNDS: usize = 36;
const ITERATIONS: usize = 6;
/// In the last rounds only the others get new actions, so that each of the seat's has its replies.
const LAST_ROUNDS: usize = 10;
/// The work for one solve, in units of one hand at one action: about a second.
const WORK: usize = 150_000_000;
/// What an action costs beside its hands.
const OVERHEAD: usize = 100;
/// A tree may always have so many actions, however many hands there are.
const LEAST_EDGES: usize = 60;
/// The default action stands if no hand gains this share of the range by another.
const SETTLED: f64 = 1e-3;
/// Probabilities below this are what is left of early iterations.
const DUST: f64 = 0.004;

struct Node {
    turn: Turn,
    edges: Vec<Edge>,
    /// Whether it has more than the default actions.
    has_grown: bool,
}

/// An action, with a number for each of the mover's hands in each vector.
struct Edge {
    action: Step,
    child: usize,
    current: Vec<f64>,
    regret: Vec<f64>,
    /// The sum behind the average strategy, for the seat alone.
    sum: Vec<f64>,
}

pub(super) struct Subgame<'g> {
    walker: Walker<'g>,
    /// The mover at the root.
    seat: usize,
    nodes: Vec<Node>,
    ranges: Vec<Vec<f64>>,
    /// The range of the payoffs.
    stake: f64,
    most_nodes: usize,
    /// The nodes that the default actions lead to from the root.
    first_nodes: usize,
    work: usize,
    is_settled: bool,
}

impl<'g> Subgame<'g> {
    /// The game after `path`, with each seat's range. `None` if even its default actions lead to
    /// too many lines.
    pub fn new(
        rules: &'g dyn Rules,
        path: &[Step],
        ranges: Vec<Vec<f64>>,
        stake: f64,
    ) -> Option<Self> {
        let mut walker = Walker::new(rules, &[], 0, false);
        walker.at.cursor.seek(path);
        let Turn::Player(seat) = walker.at.cursor.turn() else { return None };
        let hands: Vec<usize> = ranges.iter().map(Vec::len).collect();
        let per_edge = ROUNDS * ITERATIONS * hands.iter().map(|h| h + OVERHEAD).sum::<usize>();
        // The tree is small at first, so it may end larger than its mean.
        let most_nodes = (3 * WORK / (2 * per_edge)).max(LEAST_EDGES);
        let mut subgame = Self {
            walker,
            seat,
            nodes: Vec::new(),
            ranges,
            stake,
            most_nodes,
            first_nodes: 0,
            work: 0,
            is_settled: false,
        };
        subgame.add_defaults(&hands)?;
        subgame.first_nodes = subgame.nodes.len();
        subgame.begin(seat, &subgame.ranges.clone());
        let values = subgame.survey(0, &vec![0.0; hands[seat]], &mut Vec::new());
        let best = subgame.best_absent(0, hands[seat]);
        subgame.is_settled = (0..hands[seat]).all(|hand| {
            subgame.ranges[seat][hand] == 0.0 || best[hand].0 - values[hand] <= SETTLED * stake
        });
        Some(subgame)
    }

    /// Whether no hand has a better action than its default, if defaults follow.
    pub fn is_settled(&self) -> bool {
        self.is_settled
    }

    pub fn work(&self) -> usize {
        self.work
    }

    /// The seat's strategy, its mix at the root, and the work done. With two seats, `aims` has the
    /// most that each of the opponent's hands should win.
    pub fn solve(mut self, aims: Option<Vec<f64>>) -> (PublicStrategy, Mix, usize) {
        let (seats, mut ranges) = (self.ranges.len(), self.ranges.clone());
        let mut gadget = aims.map(Gadget::new);
        let (mut iteration, mut idle) = (0.0, 0);
        for round in 0..ROUNDS {
            idle = if self.grow(&ranges, round) { 0 } else { idle + 1 };
            if idle > LAST_ROUNDS || self.work > 3 * WORK {
                break;
            }
            for _ in 0..ITERATIONS {
                iteration += 1.0;
                for player in (self.seat..seats).chain(0..self.seat) {
                    self.begin(player, &ranges);
                    let mut values = vec![0.0; ranges[player].len()];
                    self.update(0, iteration * iteration * iteration, &mut values);
                    if let Some(gadget) = gadget.as_mut().filter(|_| player != self.seat) {
                        ranges[player] = gadget.range(&self.ranges[player], &values);
                    }
                }
            }
        }
        let mut strategy = PublicStrategy::default();
        self.store(0, &mut strategy);
        let actions = self.nodes[0].edges.iter().map(|edge| edge.action).collect();
        (strategy, Mix::new(self.seat, actions, self.average(0)), self.work)
    }

    fn begin(&mut self, player: usize, ranges: &[Vec<f64>]) {
        self.walker.at.player = player;
        for (other, range) in ranges.iter().enumerate() {
            self.walker.at.set_reach(other, range.iter().copied());
        }
    }

    /// Adds the node at the cursor, and all that default actions lead to.
    fn add_defaults(&mut self, hands: &[usize]) -> Option<usize> {
        let (index, cursor) = (self.nodes.len(), &mut *self.walker.at.cursor);
        if index > self.most_nodes || cursor.path().len() > MAX_PUBLIC_DEPTH {
            return None;
        }
        let turn = cursor.turn();
        self.nodes.push(Node { turn, edges: Vec::new(), has_grown: false });
        let actions = match turn {
            Turn::Over => Vec::new(),
            Turn::Chance => (0..cursor.actions()).collect(),
            Turn::Player(mover) => default_actions(cursor, hands[mover]),
        };
        for action in actions {
            let current = match turn {
                Turn::Player(mover) => match self.walker.at.cursor.defaults(hands[mover]) {
                    Defaults::Always(_) => vec![1.0; hands[mover]],
                    Defaults::ByHand(all) => all.iter().map(|&a| f64::from(a == action)).collect(),
                },
                _ => Vec::new(),
            };
            self.add_edge(index, action, current, hands)?;
        }
        Some(index)
    }

    fn add_edge(
        &mut self,
        node: usize,
        action: Step,
        current: Vec<f64>,
        hands: &[usize],
    ) -> Option<()> {
        let mut hands = hands.to_vec();
        if let Turn::Player(mover) = self.nodes[node].turn {
            hands[mover] = self.walker.at.cursor.redeal(action).map_or(hands[mover], <[f64]>::len);
        }
        self.walker.at.cursor.push(action);
        let child = self.add_defaults(&hands);
        self.walker.at.cursor.pop();
        let (regret, sum) = (vec![0.0; current.len()], vec![0.0; current.len()]);
        let edges = &mut self.nodes[node].edges;
        let place = edges.partition_point(|edge| edge.action < action);
        edges.insert(place, Edge { action, child: child?, current, regret, sum });
        Some(())
    }

    /// Adds the values at `node` to `out`, by `below` for its children. It returns each action's
    /// values on the walking player's own turn, and leaves those to the caller.
    fn branch(
        &mut self,
        node: usize,
        out: &mut [f64],
        below: &mut dyn FnMut(&mut Self, &mut Edge, &mut [f64]),
    ) -> Vec<Vec<f64>> {
        let (mut edges, mut own) = (std::mem::take(&mut self.nodes[node].edges), Vec::new());
        let turn = self.nodes[node].turn;
        self.work += edges.len() * (out.len() + OVERHEAD);
        let is_forced = edges.len() == 1;
        let mut descend = |this: &mut Self, edge: &mut Edge, out: &mut [f64]| {
            this.walker.at.cursor.push(edge.action);
            below(this, edge, out);
            this.walker.at.cursor.pop();
        };
        if turn == Turn::Over {
            self.walker.at.add_showdown(out);
        }
        for edge in &mut edges {
            let Turn::Player(mover) = turn else {
                let (chance, mut values) =
                    (self.walker.at.cursor.chance(edge.action), vec![0.0; out.len()]);
                descend(self, edge, &mut values);
                out.iter_mut().zip(values).for_each(|(sum, value)| *sum += chance * value);
                continue;
            };
            let redeal = self.walker.at.cursor.redeal(edge.action);
            if is_forced && redeal.is_none() {
                descend(self, edge, out);
            } else if mover == self.walker.at.player {
                let mut values = self.walker.at.buffer(redeal.map_or(out.len(), <[f64]>::len), 0.0);
                descend(self, edge, &mut values);
                if let Some(fresh) = redeal {
                    values = vec![dot(fresh, &values); out.len()];
                }
                own.push(values);
            } else if let Some(before) = self.walker.at.narrow(mover, &edge.current, redeal) {
                descend(self, edge, out);
                self.walker.at.restore(mover, before);
            }
        }
        self.nodes[node].edges = edges;
        own
    }

    /// One iteration for the walking player. `weight` is its share in the seat's average.
    fn update(&mut self, node: usize, weight: f64, out: &mut [f64]) {
        let (at, Node { turn, edges, .. }) = (&self.walker.at, &mut self.nodes[node]);
        if *turn == Turn::Player(self.seat) && at.player != self.seat && edges.len() > 1 {
            for Edge { sum, current, .. } in edges {
                for ((sum, p), reach) in sum.iter_mut().zip(&*current).zip(at.reach(self.seat)) {
                    *sum += weight * p * reach;
                }
            }
        }
        let own =
            self.branch(node, out, &mut |this, edge, out| this.update(edge.child, weight, out));
        if own.is_empty() {
            return;
        }
        let mean = self.mean(node, &own);
        let mut totals = self.walker.at.buffer(out.len(), 0.0);
        for (edge, values) in self.nodes[node].edges.iter_mut().zip(&own) {
            for (regret, (value, mean)) in edge.regret.iter_mut().zip(values.iter().zip(&mean)) {
                let sum = *regret + value - mean;
                *regret = if sum > 0.0 { sum } else { 0.0 };
            }
            let legal = self.walker.at.cursor.legal_hands(edge.action).unwrap_or_default();
            edge.regret.iter_mut().zip(legal).for_each(|(regret, &is)| *regret *= f64::from(is));
            add(&mut totals, &edge.regret);
        }
        for edge in &mut self.nodes[node].edges {
            for (p, (regret, &total)) in
                edge.current.iter_mut().zip(edge.regret.iter().zip(&totals))
            {
                *p = if total > 0.0 { regret / total } else { *p };
            }
        }
        add(out, &mean);
        own.into_iter().chain([mean, totals]).for_each(|used| self.walker.at.recycle(used));
    }

    /// The values of the current mix, from those of each action.
    fn mean(&mut self, node: usize, own: &[Vec<f64>]) -> Vec<f64> {
        let mut mean = self.walker.at.buffer(own[0].len(), 0.0);
        for (edge, values) in self.nodes[node].edges.iter().zip(own) {
            for (mean, (p, value)) in mean.iter_mut().zip(edge.current.iter().zip(values)) {
                *mean += p * value;
            }
        }
        mean
    }

    /// The seat's average mix at `node`: for each action, a probability for each hand.
    fn average(&self, node: usize) -> Vec<f64> {
        let edges = &self.nodes[node].edges;
        let hands = edges[0].current.len();
        let mut mix = vec![0.0; edges.len() * hands];
        for hand in 0..hands {
            let total: f64 = edges.iter().map(|edge| edge.sum[hand]).sum();
            for (index, edge) in edges.iter().enumerate() {
                let p = if total > 0.0 { edge.sum[hand] / total } else { edge.current[hand] };
                mix[index * hands + hand] =
                    if p * edges.len() as f64 >= 0.5 || p > DUST { p } else { 0.0 };
            }
        }
        normalise_hands(&mut mix, &mut vec![0.0; hands]);
        mix
    }

    /// Whether the seat has more than default actions at `node` or after it.
    fn departs(&self, node: usize) -> bool {
        let Node { turn, edges, has_grown } = &self.nodes[node];
        (*has_grown && *turn == Turn::Player(self.seat))
            || edges.iter().any(|edge| self.departs(edge.child))
    }

    fn store(&self, node: usize, strategy: &mut PublicStrategy) -> Spot {
        if !self.departs(node) {
            return Spot::OUTSIDE;
        }
        let Node { turn, edges, .. } = &self.nodes[node];
        let weights =
            if *turn == Turn::Player(self.seat) { self.average(node) } else { Vec::new() };
        let weights: Vec<f32> = weights.into_iter().map(|weight| weight as f32).collect();
        let spot = strategy.push_node(edges.iter().map(|edge| edge.action), &weights);
        for (index, edge) in edges.iter().enumerate() {
            let child = self.store(edge.child, strategy);
            strategy.link(spot, index, child);
        }
        spot
    }
}
