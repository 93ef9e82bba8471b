//! One point of the public play, as both pages show it.

use rustc_hash::FxHashMap;
use serde::Serialize;
use serde_json::Value;

use super::json::short;
use crate::explore::decisions::{Decision, Origin};
use crate::explore::lines::Lines;
use crate::explore::point::Point;
use crate::game::presentation::{Cell, Chart, Look};
use crate::game::public::Step;
use crate::{Error, Result, Turn};

#[derive(Serialize)]
pub(in crate::explore) struct Cells {
    cells: Vec<Cell>,
    #[serde(skip)]
    cell_of_hand: Vec<usize>,
}

#[derive(Serialize)]
pub(in crate::explore) struct Node {
    mover: String,
    pub reach: f64,
    pub chart: usize,
    seat: usize,
    origin: &'static str,
    /// How often each cell gets here, in percent of the cell that does so most. It is -1 for a cell
    /// that the actions rule out.
    presence: Vec<i8>,
    /// The number of the list of all legal actions.
    pub legal: usize,
    beliefs: Vec<Vec<Vec<f64>>>,
    pub actions: Vec<Branch>,
}

#[derive(Serialize)]
pub(in crate::explore) struct Branch {
    label: String,
    #[serde(flatten)]
    look: Look,
    frequency: f64,
    /// How often each cell takes it, in percent.
    shares: Vec<u8>,
    pub ends: bool,
    pub next: Option<usize>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    endings: Vec<Value>,
    #[serde(skip)]
    pub step: Step,
}

/// Hands that can be held at a point, as they are typed.
pub(in crate::explore) struct Examples<'a> {
    painter: &'a dyn Chart,
    /// By the seat, the key of its cells, and the hand.
    known: FxHashMap<[usize; 3], String>,
}

impl<'a> Examples<'a> {
    pub fn new(painter: &'a dyn Chart) -> Self {
        Self { painter, known: FxHashMap::default() }
    }

    /// The likeliest hand in `seat`'s range at `point`, which it holds after `path`.
    pub fn at(&mut self, point: &Point, seat: usize, path: &[usize]) -> String {
        let prior = &point.ranges[seat].prior;
        let hand = (0..prior.len()).max_by(|&a, &b| prior[a].total_cmp(&prior[b])).unwrap_or(0);
        let key = [seat, self.painter.cells_key(seat, path), hand];
        self.known.entry(key).or_insert_with(|| self.painter.typed_hand(seat, path, hand)).clone()
    }
}

/// The node of a point, without its reach and the numbers of its lists. `named` has the name of
/// each public action.
pub(in crate::explore) fn describe(
    lines: &Lines,
    painter: &dyn Chart,
    point: &Point,
    decision: &Decision,
    chart: &Cells,
    named: &[Option<String>],
) -> Node {
    let mix = &decision.mix;
    let (path, beliefs, range) = (point.numbers(), point.beliefs(), &point.ranges[mix.mover]);
    let held = chart.sums(range.belief.iter().copied());
    let possible = chart.sums(range.prior.iter().copied());
    let ratios = shares_of(&held, &possible);
    let most = ratios.iter().copied().fold(f64::MIN_POSITIVE, f64::max);
    let height = |(ratio, &prior)| if prior > 0.0 { percent(ratio / most) as i8 } else { -1 };
    let presence: Vec<i8> = ratios.iter().zip(&possible).map(height).collect();

    let (mut taken, mut shares) = (Vec::new(), Vec::new());
    for (step, row) in mix.rows() {
        let sums = chart.sums(range.belief.iter().zip(row).map(|(belief, p)| belief * p));
        let shown = |(share, &present): (f64, &i8)| if present > 0 { percent(share) } else { 0 };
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
        let end = ends.then(|| lines.after(point, mix, step, false));
        let endings = end.map(|end| painter.endings(&end.numbers(), &end.beliefs()));
        let endings = endings.unwrap_or_default();
        Branch { label, look, frequency, shares, ends, next: None, endings, step }
    };
    Node {
        mover: painter.mover_name(&path, lines.players[mix.mover]),
        seat: mix.mover,
        reach: 0.0,
        chart: 0,
        legal: 0,
        origin: match decision.origin {
            Origin::Saved => "saved",
            Origin::Resolved { .. } => "resolved",
            Origin::Unsolved { .. } => "unsolved",
            Origin::Player => "player",
        },
        presence,
        beliefs: belief_rows(painter, point),
        actions: painter
            .looks(&path, &beliefs, &taken)
            .into_iter()
            .zip(shares)
            .map(branch)
            .collect(),
    }
}

/// The rows in the picture of each seat's hand.
pub(in crate::explore) fn belief_rows(painter: &dyn Chart, point: &Point) -> Vec<Vec<Vec<f64>>> {
    let (path, beliefs) = (point.numbers(), point.beliefs());
    let of_seat = |seat| {
        let rows = painter.belief_rows(&path, &beliefs, seat).into_iter();
        rows.map(|row| row.into_iter().map(short).collect()).collect()
    };
    (0..beliefs.len()).map(of_seat).collect()
}

impl Cells {
    /// The cells of `seat` at `point`.
    pub fn at(painter: &dyn Chart, point: &Point, seat: usize) -> Result<Self> {
        let of_hand = painter.cells(seat, &point.numbers());
        let mut cells = of_hand.clone();
        cells.sort();
        cells.dedup();
        let find = |cell: &Cell| cells.partition_point(|other| other < cell);
        let chart = Self { cell_of_hand: of_hand.iter().map(find).collect(), cells };
        chart.require_hands(point, seat).map(|()| chart)
    }

    pub fn require_hands(&self, point: &Point, seat: usize) -> Result<()> {
        let fits = self.cell_of_hand.len() == point.ranges[seat].belief.len();
        let fault = || Error::unsupported("Chart::cells must give one cell for each hand");
        fits.then_some(()).ok_or_else(fault)
    }

    /// The hands of each cell that `seat` may hold, as they are typed, unless there are very many.
    #[cfg(feature = "serve")]
    pub fn members(&self, painter: &dyn Chart, point: &Point, seat: usize) -> Vec<Vec<String>> {
        const MOST_HANDS: usize = 1500;
        let (path, prior) = (point.numbers(), &point.ranges[seat].prior);
        let mut members = vec![Vec::new(); self.cells.len()];
        for hand in (0..prior.len()).filter(|&it| prior.len() <= MOST_HANDS && prior[it] > 0.0) {
            members[self.cell_of_hand[hand]].push(painter.typed_hand(seat, &path, hand));
        }
        members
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
