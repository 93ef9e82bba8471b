//! The likeliest points of the public play, each with a chart of hands by actions.

use std::collections::BinaryHeap;
use std::sync::Arc;

use indexmap::IndexSet;
use rustc_hash::FxHashMap;
use serde::Serialize;
use serde_json::Value;

use super::json::{MAX_BYTES, short, to_json};
use crate::explore::decisions::{Decision, Origin};
use crate::explore::lines::Lines;
use crate::explore::point::{Mix, Point};
use crate::game::presentation::{Cell, Chart, Look};
use crate::game::public::Step;
use crate::{Error, Result, Turn};

/// Points that play gets to less often than this are left out.
const MIN_REACH: f64 = 1e-6;
/// The most pairs of a point and a hand to look at, which bounds the time.
const MAX_HANDS: usize = 10_000_000;
/// A hand that must be looked up by its view counts as so many.
const LOOKUP_COST: usize = 20;

/// The work of the re-solves for one page: a few seconds. Points that need more are left out.
const MAX_WORK: usize = 400_000_000;

/// What the rounds on one page share.
#[derive(Default)]
pub(super) struct Room {
    /// The different lists of cells, in JSON.
    charts: IndexSet<String>,
    bytes: usize,
    hands: usize,
}

impl Room {
    pub fn is_full(&self) -> bool {
        self.bytes >= MAX_BYTES || self.hands >= MAX_HANDS
    }

    /// Counts other figures on the page.
    pub fn spend(&mut self, bytes: usize) {
        self.bytes += bytes;
    }

    /// Adds the charts to the JSON object `body`.
    pub fn with_charts(self, body: &str) -> String {
        format!(r#"{{"charts":[{}],{}"#, Vec::from_iter(self.charts).join(","), &body[1..])
    }
}

#[derive(Serialize)]
struct Body<'a> {
    #[serde(flatten)]
    keys: Value,
    /// The player in each seat.
    players: &'a [usize],
    /// A hand that the opener may hold.
    hand: String,
    /// Empty if even the start had to be left out.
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
    seat: usize,
    origin: &'static str,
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
    /// A hand that the next mover may hold, for the command that asks about that point.
    #[serde(skip_serializing_if = "Option::is_none")]
    hand: Option<String>,
    #[serde(skip)]
    step: Step,
}

/// The figures in JSON, if the game has a chart. It takes the points in the order of their reach,
/// until they fill a `share` of the room that is left.
pub(super) fn body(lines: &Lines, room: &mut Room, share: f64) -> Result<Option<String>> {
    let Some(painter) = lines.presenter.chart() else { return Ok(None) };
    let up_to =
        |used: usize, most: usize| used + (most.saturating_sub(used) as f64 * share) as usize;
    let (most_bytes, most_hands) = (up_to(room.bytes, MAX_BYTES), up_to(room.hands, MAX_HANDS));
    let most_work = up_to(lines.memory.work(), MAX_WORK);
    let root = lines.root()?;
    let mut charts = FxHashMap::<(usize, usize), (usize, Cells)>::default();
    let mut examples = Examples { painter, known: FxHashMap::default() };
    let (mut nodes, mut points) = (Vec::<Node>::new(), Vec::<(Point, Arc<Decision>)>::new());
    // The bits of positive floats are in the order of their values.
    let mut queue = BinaryHeap::from([(1f64.to_bits(), None::<(usize, usize)>)]);
    let mut coverage = 0.0;
    while let Some((reach, origin)) = queue.pop() {
        let (reach, index) = (f64::from_bits(reach), nodes.len());
        let mut point = root.clone();
        if let Some((parent, branch)) = origin {
            let ((before, decision), step) = (&points[parent], nodes[parent].actions[branch].step);
            point = lines.after(before, &decision.mix, step, false);
        }
        let (mover, path) = (mover_at(lines, &point.path)?, point.numbers());
        let Some(decision) = lines.decision_within(mover, &point.path, most_work)? else {
            continue;
        };
        if let Some((parent, branch)) = origin {
            nodes[parent].actions[branch].next = Some(index);
        }
        let (number, chart) =
            charts.entry((mover, painter.cells_key(mover, &path))).or_insert_with(|| {
                let cells = Cells::new(&painter.cells(mover, &path));
                let (number, is_new) = room.charts.insert_full(to_json(&cells));
                room.bytes += usize::from(is_new) * room.charts[number].len();
                (number, cells)
            });
        if chart.cell_of_hand.len() != point.ranges[mover].belief.len() {
            return Err(Error::unsupported("Chart::cells must give one cell for each hand"));
        }
        let node = describe(lines, painter, &point, &decision, chart);
        let mut node = Node { reach: (reach * 1e9).round() / 1e9, chart: *number, ..node };
        for (number, branch) in node.actions.iter_mut().enumerate() {
            let reach = reach * decision.mix.frequency(&point, branch.step);
            if branch.ends {
                coverage += reach;
                continue;
            }
            branch.hand = Some(examples.after(lines, &point, &decision.mix, branch.step)?);
            if reach >= MIN_REACH {
                queue.push((reach.to_bits(), Some((index, number))));
            }
        }
        room.bytes += to_json(&node).len();
        room.hands +=
            chart.cell_of_hand.len() * if lines.is_in_bulk(mover) { 1 } else { LOOKUP_COST };
        nodes.push(node);
        points.push((point, decision));
        if room.bytes >= most_bytes
            || room.hands >= most_hands
            || lines.memory.work() > 2 * MAX_WORK
        {
            break;
        }
    }
    let (keys, players) = (painter.page_keys(&root.beliefs()), lines.players);
    let hand = examples.at(&root, mover_at(lines, &[])?, &[]);
    Ok(Some(to_json(&Body { keys, players, hand, nodes, coverage })))
}

fn mover_at(lines: &Lines, path: &[Step]) -> Result<usize> {
    match lines.cursor(path).turn() {
        Turn::Player(mover) => Ok(mover),
        _ => Err(Error::unsupported("a chart shows only games whose public play has no chance")),
    }
}

/// Hands that can be held at a point, as they are typed.
struct Examples<'a> {
    painter: &'a dyn Chart,
    /// By the seat, the key of its cells, and the hand.
    known: FxHashMap<[usize; 3], String>,
}

impl Examples<'_> {
    /// The likeliest hand in `seat`'s range at `point`, which it holds after `path`.
    fn at(&mut self, point: &Point, seat: usize, path: &[usize]) -> String {
        let prior = &point.ranges[seat].prior;
        let hand = (0..prior.len()).max_by(|&a, &b| prior[a].total_cmp(&prior[b])).unwrap_or(0);
        let key = [seat, self.painter.cells_key(seat, path), hand];
        self.known.entry(key).or_insert_with(|| self.painter.typed_hand(seat, path, hand)).clone()
    }

    fn after(&mut self, lines: &Lines, point: &Point, mix: &Mix, step: Step) -> Result<String> {
        let next = lines.advance(point, step);
        let (seat, path) = (mover_at(lines, &next.path)?, next.numbers());
        let next = if seat == mix.mover { lines.after(point, mix, step, false) } else { next };
        Ok(self.at(&next, seat, &path))
    }
}

/// The node of a point, without its reach and the number of its chart.
fn describe(
    lines: &Lines,
    painter: &dyn Chart,
    point: &Point,
    decision: &Decision,
    chart: &Cells,
) -> Node {
    let mix = &decision.mix;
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
        Branch { label, look, frequency, shares, ends, next: None, hand: None, step }
    };
    let belief = |player| {
        let rows = painter.belief_rows(&path, &beliefs, player).into_iter();
        rows.map(|row| row.into_iter().map(short).collect()).collect()
    };
    Node {
        mover: painter.mover_name(&path, lines.players[mix.mover]),
        seat: mix.mover,
        reach: 0.0,
        chart: 0,
        origin: match decision.origin {
            Origin::Saved => "saved",
            Origin::Resolved { .. } => "resolved",
            Origin::Unsolved { .. } => "unsolved",
            Origin::Player => "player",
        },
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
