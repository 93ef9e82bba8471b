//! The likeliest points of a bidding game, each with a chart of hands by actions.

use std::collections::BinaryHeap;

use indexmap::IndexMap;
use serde::Serialize;

use super::{MAX_BYTES, short, to_json};
use crate::explore::lines::{Bidding, Lines, Mix, Point};
use crate::game::public::Step;
use crate::{Result, Turn};

/// A chart has a cell for each hand up to this many, and groups the hands beyond.
pub(super) const MAX_CELLS: usize = 500;
/// Points that play gets to less often than this are left out.
const MIN_REACH: f64 = 1e-6;
/// The most pairs of a point and a hand to look at, which bounds the time.
const MAX_HANDS: usize = 10_000_000;
/// A hand that must be looked up by its view counts as so many.
const LOOKUP_COST: usize = 20;

/// What a game adds to the page.
pub(super) trait Charted: Bidding {
    /// The cell of each of `player`'s hands after `history`, with a key that orders the cells.
    fn cells(&self, player: usize, history: &[Self::Action]) -> Vec<(Vec<i32>, Cell)>;

    /// The number that the cells of `player` depend on after `history`.
    fn chart_key(&self, player: usize, history: &[Self::Action]) -> usize;

    /// Who acts, in words.
    fn mover_name(&self, point: &Point, mover: usize) -> String;

    /// What is believed of `player`'s hand: rows of probabilities.
    fn belief(&self, point: &Point, history: &[Self::Action], player: usize) -> Vec<Vec<f64>>;

    /// Describes each action, given how often every hand takes it.
    fn looks(
        &self,
        point: &Point,
        history: &[Self::Action],
        actions: &[(Self::Action, &[f64])],
    ) -> Vec<Look>;
}

#[derive(Clone, PartialEq, Eq, Hash, Serialize)]
pub(super) struct Cell {
    pub label: String,
    /// The face or field under which it is listed.
    pub group: u8,
}

#[derive(Default, Serialize)]
pub(super) struct Look {
    pub kind: &'static str,
    /// The face or field that gives it its colour.
    pub face: u8,
    /// How high it is among the actions of that colour.
    pub level: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub bluff: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub untrue: Option<f64>,
}

#[derive(Serialize)]
pub(super) struct Explorer {
    charts: Vec<Chart>,
    nodes: Vec<Node>,
    /// The share of games that stay on the page to their end.
    coverage: f64,
}

#[derive(Serialize)]
struct Chart {
    cells: Vec<Cell>,
    #[serde(skip)]
    cell_of_hand: Vec<usize>,
}

#[derive(Serialize)]
struct Node {
    mover: String,
    reach: f64,
    chart: usize,
    /// Whether the solver stored nothing here, although there is a choice.
    unsolved: bool,
    /// How often each cell gets here, in percent of the cell that does so most.
    presence: Vec<u8>,
    beliefs: Vec<Vec<Vec<f64>>>,
    actions: Vec<Branch>,
}

#[derive(Serialize)]
struct Branch {
    label: String,
    #[serde(flatten)]
    look: Look,
    frequency: f64,
    /// How often each cell takes it, in percent.
    shares: Vec<u8>,
    ends: bool,
    next: Option<usize>,
    #[serde(skip)]
    step: Step,
}

/// A point on the page, with what its successors are made from.
struct Visited<G: Bidding> {
    point: Point,
    history: Vec<G::Action>,
    actions: Vec<G::Action>,
}

/// Takes the points in the order of their reach, until they fill the page.
pub(super) fn explore<G: Charted>(lines: &Lines<G>) -> Result<Explorer> {
    let mut charts: IndexMap<(usize, usize), Chart> = IndexMap::new();
    let (mut nodes, mut visited) = (Vec::<Node>::new(), Vec::<Visited<G>>::new());
    // The bits of positive floats are in the order of their values.
    let mut queue = BinaryHeap::from([(1f64.to_bits(), None::<(usize, usize)>)]);
    let (mut used, mut hands, mut coverage) = (0, 0, 0.0);
    while let Some((reach, origin)) = queue.pop().filter(|_| used < MAX_BYTES && hands < MAX_HANDS)
    {
        let (reach, index) = (f64::from_bits(reach), nodes.len());
        let (mut point, mut history) = (None, Vec::new());
        if let Some((parent, branch)) = origin {
            let (before, step) = (&visited[parent], nodes[parent].actions[branch].step);
            point =
                lines.mix(&before.point)?.map(|mix| lines.after(&before.point, &mix, step, 0.0));
            history = [&before.history[..], &before.actions[branch..=branch]].concat();
            nodes[parent].actions[branch].next = Some(index);
        }
        let point = point.map_or_else(|| lines.root(), Ok)?;
        let Some(mix) = lines.mix(&point)? else { continue };
        let key = (mix.mover, lines.game.chart_key(mix.mover, &history));
        let entry = charts.entry(key);
        let number = entry.index();
        let chart = entry.or_insert_with(|| Chart::new(lines.game.cells(mix.mover, &history)));
        let (node, actions) = describe(lines, &point, &history, &mix, chart);
        let node = Node { reach: (reach * 1e9).round() / 1e9, chart: number, ..node };
        for (number, branch) in node.actions.iter().enumerate() {
            let reach = reach * mix.frequency(&point, branch.step);
            if branch.ends {
                coverage += reach;
            } else if reach >= MIN_REACH {
                queue.push((reach.to_bits(), Some((index, number))));
            }
        }
        used += to_json(&node).len();
        hands +=
            chart.cell_of_hand.len() * if lines.is_in_bulk(mix.mover) { 1 } else { LOOKUP_COST };
        nodes.push(node);
        visited.push(Visited { point, history, actions });
    }
    Ok(Explorer { charts: charts.into_values().collect(), nodes, coverage })
}

/// The node of a point, and the action of each of its branches.
fn describe<G: Charted>(
    lines: &Lines<G>,
    point: &Point,
    history: &[G::Action],
    mix: &Mix,
    chart: &Chart,
) -> (Node, Vec<G::Action>) {
    let (game, range) = (lines.game, &point.ranges[mix.mover]);
    let held = chart.sums(range.belief.iter().copied());
    let ratios = shares_of(&held, &chart.sums(range.prior.iter().copied()));
    let most = ratios.iter().copied().fold(f64::MIN_POSITIVE, f64::max);
    let presence: Vec<u8> = ratios.iter().map(|ratio| percent(ratio / most)).collect();

    let named = lines.actions(&point.path, mix.mover, range.belief.len());
    let (mut taken, mut shares) = (Vec::new(), Vec::new());
    for (step, row) in mix.rows() {
        let sums = chart.sums(range.belief.iter().zip(row).map(|(belief, p)| belief * p));
        let shown = |(share, &present): (f64, &u8)| if present > 0 { percent(share) } else { 0 };
        let by_cell: Vec<u8> =
            shares_of(&sums, &held).into_iter().zip(&presence).map(shown).collect();
        if let Some(action) = &named[usize::from(step)]
            && by_cell.iter().any(|&share| share > 0)
        {
            taken.push((action.clone(), row));
            shares.push((step, by_cell));
        }
    }
    let mut cursor = lines.cursor(&point.path);
    let branch = |(((action, _), look), (step, shares)): ((&(G::Action, _), Look), (Step, _))| {
        cursor.push(step);
        let ends = cursor.turn() == Turn::Over;
        cursor.pop();
        let (label, frequency) = (game.action_label(action), short(mix.frequency(point, step)));
        Branch { label, look, frequency, shares, ends, next: None, step }
    };
    let looks = game.looks(point, history, &taken);
    let belief = |player| {
        let rows = game.belief(point, history, player).into_iter();
        rows.map(|row| row.into_iter().map(short).collect()).collect()
    };
    let node = Node {
        mover: game.mover_name(point, mix.mover),
        reach: 0.0,
        chart: 0,
        unsolved: lines.takes_default(point, mix.mover) && named.len() > 1,
        presence,
        beliefs: (0..point.ranges.len()).map(belief).collect(),
        actions: taken.iter().zip(looks).zip(shares).map(branch).collect(),
    };
    (node, taken.into_iter().map(|(action, _)| action).collect())
}

impl Chart {
    fn new(of_hand: Vec<(Vec<i32>, Cell)>) -> Self {
        let mut cells = of_hand.clone();
        cells.sort_by(|a, b| a.0.cmp(&b.0));
        cells.dedup();
        let find = |(key, _): &(Vec<i32>, Cell)| cells.partition_point(|(other, _)| other < key);
        let cell_of_hand = of_hand.iter().map(find).collect();
        Self { cells: cells.into_iter().map(|(_, cell)| cell).collect(), cell_of_hand }
    }

    fn sums(&self, of_hand: impl Iterator<Item = f64>) -> Vec<f64> {
        let mut sums = vec![0.0; self.cells.len()];
        self.cell_of_hand.iter().zip(of_hand).for_each(|(&cell, term)| sums[cell] += term);
        sums
    }
}

fn shares_of(parts: &[f64], wholes: &[f64]) -> Vec<f64> {
    let share = |(part, &whole): (&f64, &f64)| if whole > 0.0 { part / whole } else { 0.0 };
    parts.iter().zip(wholes).map(share).collect()
}

fn percent(share: f64) -> u8 {
    (100.0 * share).round() as u8
}
