//! The likeliest points of the public play, each with a chart of hands by actions.

use std::collections::BinaryHeap;

use indexmap::IndexMap;
use serde::Serialize;
use serde_json::Value;

use super::json::{MAX_BYTES, short, to_json};
use crate::explore::lines::{Lines, Mix, Point};
use crate::game::presentation::{Cell, Chart, Look};
use crate::game::public::Step;
use crate::{Error, Result, Turn};

/// Points that play gets to less often than this are left out.
const MIN_REACH: f64 = 1e-6;
/// The most pairs of a point and a hand to look at, which bounds the time.
const MAX_HANDS: usize = 10_000_000;
/// A hand that must be looked up by its view counts as so many.
const LOOKUP_COST: usize = 20;

#[derive(Serialize)]
struct Body {
    #[serde(flatten)]
    keys: Value,
    charts: Vec<Cells>,
    nodes: Vec<Node>,
    /// The share of games that stay on the page to their end.
    coverage: f64,
}

#[derive(Serialize)]
struct Cells {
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

/// The figures in JSON, if the game has a chart. It takes the points in the order of their reach,
/// until they fill the page.
pub(super) fn body(lines: &Lines) -> Result<Option<String>> {
    let Some(painter) = lines.presenter.chart() else { return Ok(None) };
    let root = lines.root()?;
    let mut charts: IndexMap<(usize, usize), Cells> = IndexMap::new();
    let (mut nodes, mut points) = (Vec::<Node>::new(), Vec::<Point>::new());
    // The bits of positive floats are in the order of their values.
    let mut queue = BinaryHeap::from([(1f64.to_bits(), None::<(usize, usize)>)]);
    let (mut used, mut hands, mut coverage) = (0, 0, 0.0);
    while let Some((reach, origin)) = queue.pop().filter(|_| used < MAX_BYTES && hands < MAX_HANDS)
    {
        let (reach, index) = (f64::from_bits(reach), nodes.len());
        let mut point = root.clone();
        if let Some((parent, branch)) = origin {
            let (before, step) = (&points[parent], nodes[parent].actions[branch].step);
            point = lines.after(before, &mix_at(lines, before)?, step, false);
            nodes[parent].actions[branch].next = Some(index);
        }
        let (mix, path) = (mix_at(lines, &point)?, point.numbers());
        let entry = charts.entry((mix.mover, painter.cells_key(mix.mover, &path)));
        let number = entry.index();
        let chart = entry.or_insert_with(|| Cells::new(&painter.cells(mix.mover, &path)));
        if chart.cell_of_hand.len() != point.ranges[mix.mover].belief.len() {
            return Err(Error::unsupported("Chart::cells must give one cell for each hand"));
        }
        let node = describe(lines, painter, &point, &mix, chart);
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
        points.push(point);
    }
    let (keys, charts) = (painter.page_keys(&root.beliefs()), charts.into_values().collect());
    Ok(Some(to_json(&Body { keys, charts, nodes, coverage })))
}

fn mix_at(lines: &Lines, point: &Point) -> Result<Mix> {
    let no_turn = || Error::unsupported("a chart shows only games whose public play has no chance");
    lines.mix(point)?.ok_or_else(no_turn)
}

/// The node of a point, without its reach and the number of its chart.
fn describe(lines: &Lines, painter: &dyn Chart, point: &Point, mix: &Mix, chart: &Cells) -> Node {
    let (path, beliefs, range) = (point.numbers(), point.beliefs(), &point.ranges[mix.mover]);
    let held = chart.sums(range.belief.iter().copied());
    let ratios = shares_of(&held, &chart.sums(range.prior.iter().copied()));
    let most = ratios.iter().copied().fold(f64::MIN_POSITIVE, f64::max);
    let presence: Vec<u8> = ratios.iter().map(|ratio| percent(ratio / most)).collect();

    let named = lines.action_labels(&point.path, mix.mover, range.belief.len());
    let (mut taken, mut shares) = (Vec::new(), Vec::new());
    for (step, row) in mix.rows() {
        let sums = chart.sums(range.belief.iter().zip(row).map(|(belief, p)| belief * p));
        let shown = |(share, &present): (f64, &u8)| if present > 0 { percent(share) } else { 0 };
        let by_cell: Vec<u8> =
            shares_of(&sums, &held).into_iter().zip(&presence).map(shown).collect();
        if let Some(label) = &named[usize::from(step)]
            && by_cell.iter().any(|&share| share > 0)
        {
            taken.push((step.into(), row));
            shares.push((step, label.clone(), by_cell));
        }
    }
    let mut cursor = lines.cursor(&point.path);
    let branch = |(look, (step, label, shares)): (Look, (Step, String, Vec<u8>))| {
        cursor.push(step);
        let ends = cursor.turn() == Turn::Over;
        cursor.pop();
        let frequency = short(mix.frequency(point, step));
        Branch { label, look, frequency, shares, ends, next: None, step }
    };
    let belief = |player| {
        let rows = painter.belief_rows(&path, &beliefs, player).into_iter();
        rows.map(|row| row.into_iter().map(short).collect()).collect()
    };
    Node {
        mover: painter.mover_name(&path, mix.mover),
        reach: 0.0,
        chart: 0,
        unsolved: lines.takes_default(point, mix.mover) && named.len() > 1,
        presence,
        beliefs: (0..point.ranges.len()).map(belief).collect(),
        actions: painter
            .looks(&path, &beliefs, &taken)
            .into_iter()
            .zip(shares)
            .map(branch)
            .collect(),
    }
}

impl Cells {
    fn new(of_hand: &[Cell]) -> Self {
        let mut cells = of_hand.to_vec();
        cells.sort();
        cells.dedup();
        let find = |cell: &Cell| cells.partition_point(|other| other < cell);
        Self { cell_of_hand: of_hand.iter().map(find).collect(), cells }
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
