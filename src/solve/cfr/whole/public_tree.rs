//! The whole public tree in sequence form: an information set for each turn and hand.
//!
//! It takes one showdown for all hands at an ending, where the flat tree has a payoff for each
//! combination of hands.

use std::sync::Arc;

use smallvec::SmallVec;

use super::payoffs::{Payoffs, Plan, Segment};
use crate::eval::public::Cost;
use crate::game::public::{Cursor, Hands, Place, Rules, Step};
use crate::solve::tuning::flat::MAX_PUBLIC_SEQUENCES;
use crate::strategy::{MAX_PUBLIC_DEPTH, PublicStrategy, Spot};
use crate::tree::{Decisions, EMPTY_SEQUENCE};
use crate::{Budget, Error, Result, Turn};

/// The sequence of a hand that an illegal action has ruled out.
const RULED_OUT: u32 = u32::MAX;
/// What the tree, a solver and its checks hold for each pair of an action and a hand.
const SEQUENCE_BYTES: f64 = 100.0;
/// About the nanoseconds that setting up such a pair takes.
const SEQUENCE_WORK: usize = 30;

pub(crate) struct PublicTree<'a> {
    pub rules: &'a dyn Rules,
    pub decisions: Vec<Arc<Decisions>>,
    /// In preorder.
    nodes: Vec<Node>,
    players: Vec<Player>,
}

struct Node {
    turn: Turn,
    /// The first node that is not below this one.
    end: usize,
    /// The probability that chance plays here.
    chance: f64,
    /// At a player's turn, the line of the first action. Those of the others follow.
    line: usize,
}

struct Player {
    /// The probability of each hand, or 1 if it is chosen.
    prior: Vec<f64>,
    is_chosen: bool,
    /// A line has each hand's sequence: before any action, and then after each of the player's.
    lines: Vec<u32>,
}

impl Player {
    fn line(&self, line: usize) -> &[u32] {
        &self.lines[line * self.prior.len()..][..self.prior.len()]
    }

    fn reach(&self, line: usize, plan: &Plan) -> impl Iterator<Item = f64> {
        let of =
            |(&own, prior): (&u32, &f64)| plan.reach.get(own as usize).map_or(0.0, |r| r * prior);
        self.line(line).iter().zip(&self.prior).map(of)
    }
}

fn too_large() -> Error {
    Error::too_large(
        "the whole public tree passes the limit of time or memory",
        "try the algorithm auto without further options, a subgame, or a smaller game",
    )
}

impl<'a> PublicTree<'a> {
    pub fn new(rules: &'a dyn Rules, budget: &Budget) -> Result<Self> {
        let hands = (0..rules.players()).map(|player| rules.hands(player).count()).max();
        // Most of the time should be left for the iterations.
        let in_time = budget.left().as_secs_f64() * 1e9 / (20 * SEQUENCE_WORK) as f64;
        let most = (budget.memory.get() as f64 / SEQUENCE_BYTES).min(MAX_PUBLIC_SEQUENCES);
        let most_nodes = most.min(in_time) / (1 + hands.unwrap_or(0)) as f64;
        if Cost::estimate(rules, |_| true, most_nodes).nodes > most_nodes {
            return Err(too_large());
        }
        let mut decisions = vec![Decisions::default(); rules.players()];
        let player = |(player, own): (usize, &mut Decisions)| match rules.hands(player) {
            Hands::Dealt(prior) => {
                let lines = vec![EMPTY_SEQUENCE; prior.len()];
                Player { prior: prior.to_vec(), is_chosen: false, lines }
            }
            Hands::Chosen(hands) => {
                let lines = own.add(0, hands).sequences().map(|own| own as u32).collect();
                Player { prior: vec![1.0; hands], is_chosen: true, lines }
            }
        };
        let players = decisions.iter_mut().enumerate().map(player).collect();
        let mut tree = Self { rules, decisions: Vec::new(), nodes: Vec::new(), players };
        let (lines, mut pace) = (&mut vec![0; rules.players()], budget.pace());
        tree.add(&mut *rules.cursor(), &mut decisions, lines, 1.0, &mut |nodes| {
            pace.spend(SEQUENCE_WORK * hands.unwrap_or(0))?;
            if nodes as f64 > 1.2 * most_nodes { Err(too_large()) } else { Ok(()) }
        })?;
        Ok(Self { decisions: decisions.into_iter().map(Arc::new).collect(), ..tree })
    }

    /// Adds the subtree at `cursor`, where each player is on one of `lines`.
    fn add(
        &mut self,
        cursor: &mut dyn Cursor,
        decisions: &mut [Decisions],
        lines: &mut [usize],
        chance: f64,
        admit: &mut dyn FnMut(usize) -> Result<()>,
    ) -> Result<()> {
        let (turn, index) = (cursor.turn(), self.nodes.len());
        admit(if cursor.path().len() > MAX_PUBLIC_DEPTH { usize::MAX } else { index })?;
        let line = match turn {
            Turn::Player(mover) => self.add_sets(cursor, mover, lines[mover], decisions)?,
            _ => 0,
        };
        self.nodes.push(Node { turn, end: 0, chance, line });
        for action in 0..if turn == Turn::Over { 0 } else { cursor.actions() } {
            let (mut lines, mut chance) = (SmallVec::<[usize; 8]>::from_slice(lines), chance);
            match turn {
                Turn::Player(mover) => lines[mover] = line + usize::from(action),
                _ => chance *= cursor.chance(action),
            }
            cursor.push(action);
            self.add(cursor, decisions, &mut lines, chance, admit)?;
            cursor.pop();
        }
        self.nodes[index].end = self.nodes.len();
        Ok(())
    }

    /// Adds the information sets of one turn, and returns the line of its first action.
    fn add_sets(
        &mut self,
        cursor: &dyn Cursor,
        mover: usize,
        before: usize,
        decisions: &mut [Decisions],
    ) -> Result<usize> {
        if (0..cursor.actions()).any(|action| cursor.redeal(action).is_some()) {
            let reason = "the whole public tree holds no redeals; use the flat tree instead";
            return Err(Error::unsupported(reason));
        }
        let legal: Vec<_> =
            (0..cursor.actions()).map(|action| cursor.legal_hands(action)).collect();
        let own = &mut self.players[mover];
        let (hands, first) = (own.prior.len(), own.lines.len());
        own.lines.resize(first + hands * legal.len(), RULED_OUT);
        for hand in 0..hands {
            let parent = own.line(before)[hand];
            let actions = (0..legal.len()).filter(|&at| legal[at].is_none_or(|all| all[hand]));
            let count = actions.clone().count();
            if count == 0 {
                let history = format!("public actions {:?}", cursor.path());
                let reason = format!("player {mover} has no action with hand {hand}");
                return Err(Error::InvalidGame { history, reason });
            } else if parent != RULED_OUT {
                let set = decisions[mover].add(parent as usize, count);
                for (action, sequence) in actions.zip(set.sequences()) {
                    own.lines[first + action * hands + hand] = sequence as u32;
                }
            }
        }
        Ok(first / hands)
    }

    /// Each action of a node, with the node that it leads to.
    fn children(&self, node: usize) -> impl Iterator<Item = (Step, usize)> {
        let (first, end) = (node + 1, self.nodes[node].end);
        let within = move |child: usize| (child < end).then_some(child);
        let children = std::iter::successors(within(first), move |&at| within(self.nodes[at].end));
        children.enumerate().map(|(action, child)| (action as Step, child))
    }

    /// The first sequence of a hand at a player's turn, unless the hand is ruled out.
    fn first_sequence(&self, node: usize, mover: usize, hand: usize) -> Option<usize> {
        let (own, line) = (&self.players[mover], self.nodes[node].line);
        let of = |(action, _)| own.line(line + usize::from(action)).get(hand).copied();
        self.children(node).filter_map(of).find(|&own| own != RULED_OUT).map(|own| own as usize)
    }

    /// The index of `player`'s information set at `place`.
    pub fn set_at(&self, player: usize, place: &Place) -> Option<usize> {
        let Place::Turn { path, hand } = place else {
            return self.players[player].is_chosen.then_some(0);
        };
        let node = path.iter().try_fold(0, |at, &action| Some(self.children(at).nth(action)?.1))?;
        (self.nodes[node].turn == Turn::Player(player)).then_some(())?;
        let first = self.first_sequence(node, player, *hand)?;
        Some(self.decisions[player].sets.partition_point(|set| set.sequences().start < first))
    }

    /// Calls `visit` with the place of each of `player`'s information sets, in their order.
    pub fn visit_places(
        &self,
        player: usize,
        visit: &mut dyn FnMut(Place) -> Result<()>,
    ) -> Result<()> {
        if self.players[player].is_chosen {
            visit(Place::Choice)?;
        }
        let mut pending = vec![(0, Vec::new())];
        while let Some((node, path)) = pending.pop() {
            if self.nodes[node].turn == Turn::Player(player) {
                let hands = 0..self.players[player].prior.len();
                for hand in hands.filter(|&hand| self.first_sequence(node, player, hand).is_some())
                {
                    visit(Place::Turn { path: path.clone(), hand })?;
                }
            }
            let longer = |(action, child)| (child, [&path[..], &[usize::from(action)]].concat());
            let first = pending.len();
            pending.extend(self.children(node).map(longer));
            pending[first..].reverse();
        }
        Ok(())
    }

    /// The stored form of `probabilities`, one for each sequence of `player`.
    pub fn strategy(&self, player: usize, probabilities: &[f64]) -> PublicStrategy {
        let (mut strategy, own) = (PublicStrategy::default(), &self.players[player]);
        if own.is_chosen {
            strategy.choice = probabilities[1..=own.prior.len()].to_vec();
        }
        self.store(0, &mut *self.rules.cursor(), player, probabilities, &mut strategy);
        strategy
    }

    fn store(
        &self,
        node: usize,
        cursor: &mut dyn Cursor,
        player: usize,
        probabilities: &[f64],
        strategy: &mut PublicStrategy,
    ) -> Spot {
        let Node { turn, line, .. } = self.nodes[node];
        if turn == Turn::Over {
            return Spot::OUTSIDE;
        }
        let mut weights = Vec::new();
        for action in (0..cursor.actions()).filter(|_| turn == Turn::Player(player)) {
            let legal = cursor.legal_hands(action);
            // A hand that is ruled out still needs something to do.
            let weight = |(hand, &own): (usize, &u32)| match probabilities.get(own as usize) {
                Some(&probability) => probability as f32,
                None => f32::from(legal.is_none_or(|all| all[hand])),
            };
            let sequences = self.players[player].line(line + usize::from(action));
            weights.extend(sequences.iter().enumerate().map(weight));
        }
        let spot = strategy.push_node(0..cursor.actions(), &weights);
        for (action, child) in self.children(node) {
            cursor.push(action);
            let child = self.store(child, cursor, player, probabilities, strategy);
            strategy.link(spot, action.into(), child);
            cursor.pop();
        }
        spot
    }
}

impl Payoffs for PublicTree<'_> {
    fn segments(&self, player: usize) -> Vec<Segment> {
        let own = &self.decisions[player];
        vec![Segment { sets: 0..own.sets.len(), sequences: 0..own.sequences() }]
    }

    fn add_utilities(&self, player: usize, _: usize, plans: &[Plan], utilities: &mut [f64]) {
        let reach = self.players.iter().zip(plans).map(|(own, plan)| own.reach(0, plan).collect());
        let (cursor, reach) = (self.rules.cursor(), reach.collect());
        Walk { tree: self, cursor, player, plans, reach, spare: Vec::new(), utilities }.enter(0, 0);
    }
}

/// One player's walk over the endings that the others play to.
struct Walk<'a> {
    tree: &'a PublicTree<'a>,
    cursor: Box<dyn Cursor<'a> + 'a>,
    player: usize,
    plans: &'a [Plan],
    /// For each player and hand. That of the walking player is not kept up.
    reach: Vec<Vec<f64>>,
    spare: Vec<Vec<f64>>,
    utilities: &'a mut [f64],
}

impl Walk<'_> {
    fn buffer(&mut self) -> Vec<f64> {
        let mut buffer = self.spare.pop().unwrap_or_default();
        buffer.clear();
        buffer
    }

    fn enter(&mut self, node: usize, own_line: usize) {
        let (tree, Node { turn, chance, line, .. }) = (self.tree, &self.tree.nodes[node]);
        if *turn == Turn::Over {
            return self.settle(*chance, own_line);
        }
        for (action, child) in tree.children(node) {
            let line = line + usize::from(action);
            match *turn {
                Turn::Player(mover) if mover == self.player => self.follow(action, child, line),
                Turn::Player(mover) => {
                    let mut reach = self.buffer();
                    reach.extend(tree.players[mover].reach(line, &self.plans[mover]));
                    if reach.iter().any(|&reach| reach != 0.0) {
                        std::mem::swap(&mut self.reach[mover], &mut reach);
                        self.follow(action, child, own_line);
                        std::mem::swap(&mut self.reach[mover], &mut reach);
                    }
                    self.spare.push(reach);
                }
                _ => self.follow(action, child, own_line),
            }
        }
    }

    fn follow(&mut self, action: Step, child: usize, own_line: usize) {
        self.cursor.push(action);
        self.enter(child, own_line);
        self.cursor.pop();
    }

    fn settle(&mut self, chance: f64, own_line: usize) {
        let mut grouped = SmallVec::<[Option<Vec<f64>>; 4]>::new();
        for player in 0..self.reach.len() {
            grouped.push(self.cursor.grouping(player).map(|grouping| {
                let mut sums = self.buffer();
                sums.resize(grouping.groups(), 0.0);
                let hands = grouping.of_hand().iter().zip(&self.reach[player]);
                hands.for_each(|(&group, reach)| sums[usize::from(group)] += reach);
                sums
            }));
        }
        let (own, mut values) = (&self.tree.players[self.player], self.buffer());
        let pairs = grouped.iter().zip(&self.reach);
        let reach: SmallVec<[&[f64]; 4]> =
            pairs.map(|(sums, hands)| sums.as_deref().unwrap_or(hands)).collect();
        let groups = self.cursor.grouping(self.player);
        values.resize(groups.map_or(own.prior.len(), |groups| groups.groups()), 0.0);
        self.cursor.showdown(self.player, &reach, &mut values);
        drop(reach);
        for (hand, (&sequence, prior)) in own.line(own_line).iter().zip(&own.prior).enumerate() {
            if let Some(utility) = self.utilities.get_mut(sequence as usize) {
                let group = groups.map_or(hand, |groups| groups.of_hand()[hand].into());
                *utility += chance * prior * values[group];
            }
        }
        self.spare.extend(grouped.into_iter().flatten().chain([values]));
    }
}
