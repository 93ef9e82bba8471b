//! The game from one turn on, with each seat's range.

use crate::eval::public::{Walker, default_actions, keep_best, normalise_hands};
use crate::explore::point::Mix;
use crate::game::public::{Cursor, Rules, Step};
use crate::solve::resolve;
use crate::strategy::{MAX_PUBLIC_DEPTH, PublicStrategy};
use crate::{Result, Turn};

/// The most work for one walk of default play, in units of one hand at one node.
const MOST_DEFAULT_WORK: usize = 1_000_000;
/// What a node costs beside its hands.
const OVERHEAD: usize = 100;
/// Default play may always have so many nodes, however many hands there are.
const LEAST_NODES: usize = 60;
/// The nanoseconds of a unit of work.
const UNIT: usize = 5;
/// The default action stands if no hand gains this share of the payoffs' range by another.
const SETTLED: f64 = 1e-3;
/// Probabilities below this are what is left of early iterations.
const DUST: f64 = 0.004;

pub(super) struct Subgame<'g> {
    rules: &'g dyn Rules,
    path: &'g [Step],
    /// The mover at the root.
    seat: usize,
    ranges: Vec<Vec<f64>>,
    /// The nodes that the default actions lead to.
    nodes: usize,
}

impl<'g> Subgame<'g> {
    /// `None` if even the default actions lead to too many lines.
    pub fn new(rules: &'g dyn Rules, path: &'g [Step], ranges: Vec<Vec<f64>>) -> Option<Self> {
        let mut cursor = rules.cursor();
        cursor.seek(path);
        let Turn::Player(seat) = cursor.turn() else { return None };
        let hands: Vec<usize> = ranges.iter().map(Vec::len).collect();
        let most = MOST_DEFAULT_WORK / hands.iter().map(|count| count + OVERHEAD).sum::<usize>();
        let nodes = default_nodes(&mut *cursor, &hands, most.max(LEAST_NODES))?;
        Some(Self { rules, path, seat, ranges, nodes })
    }

    /// Whether no hand has a better action than its default, if defaults follow. `stake` is the
    /// range of the payoffs.
    pub fn is_settled(&self, stake: f64) -> bool {
        let (mut walker, own) = (Walker::new(self.rules, &[], self.seat, false), self.own());
        walker.at.cursor.seek(self.path);
        for (seat, range) in self.ranges.iter().enumerate() {
            walker.at.set_reach(seat, range.iter().copied());
        }
        let (mut usual, mut best) = (vec![0.0; own.len()], vec![f64::MIN; own.len()]);
        walker.add_values(&[], &mut usual);
        for action in 0..walker.at.cursor.actions() {
            let values = walker.action_values(&[], action, own.len());
            keep_best(&mut best, values.iter().copied(), walker.at.cursor.legal_hands(action));
            walker.at.recycle(values);
        }
        (0..own.len()).all(|hand| own[hand] == 0.0 || best[hand] - usual[hand] <= SETTLED * stake)
    }

    fn own(&self) -> &[f64] {
        &self.ranges[self.seat]
    }

    /// About the work of [`is_settled`](Self::is_settled).
    pub fn work(&self) -> usize {
        20 * self.nodes * (self.own().len() + OVERHEAD)
    }

    /// The seat's strategy, its mix at the root, and the work done. With two seats, `ceilings` has
    /// the most that each of the opponent's hands should win.
    pub fn solve(&self, ceilings: Option<Vec<f64>>) -> Result<(PublicStrategy, Mix, usize)> {
        let (strategy, work) = resolve(self.rules, (self.path, self.seat), &self.ranges, ceilings)?;
        let (mut cursor, hands) = (self.rules.cursor(), self.own().len());
        cursor.seek(self.path);
        let mut shares = strategy.shares(&mut *cursor, strategy.root(), hands);
        let least = DUST.min(0.5 / f64::from(cursor.actions()));
        shares.iter_mut().filter(|share| **share < least).for_each(|share| *share = 0.0);
        normalise_hands(&mut shares, &mut vec![0.0; hands]);
        let rows = shares.chunks_exact(hands).map(|row| row.iter().copied());
        Ok((strategy, Mix::of_rows(self.seat, (0..).zip(rows)), work / UNIT))
    }
}

/// The nodes from the cursor on under default play, unless there are more than `most`.
fn default_nodes(cursor: &mut dyn Cursor, hands: &[usize], most: usize) -> Option<usize> {
    (most > 0 && cursor.path().len() < MAX_PUBLIC_DEPTH).then_some(())?;
    let (turn, mut nodes) = (cursor.turn(), 1);
    let actions = match turn {
        Turn::Over => Vec::new(),
        Turn::Chance => (0..cursor.actions()).collect(),
        Turn::Player(mover) => default_actions(cursor, hands[mover]),
    };
    for action in actions {
        let mut hands = hands.to_vec();
        if let Turn::Player(mover) = turn {
            hands[mover] = cursor.redeal(action).map_or(hands[mover], <[f64]>::len);
        }
        cursor.push(action);
        nodes += default_nodes(cursor, &hands, most - nodes)?;
        cursor.pop();
    }
    Some(nodes)
}
