//! The likeliest points of the public play, each with a chart of hands by actions.

use std::collections::BinaryHeap;
use std::collections::hash_map::Entry;
use std::sync::Arc;

use indexmap::IndexSet;
use rustc_hash::FxHashMap;
use serde::Serialize;
use serde_json::Value;

use super::json::{MAX_BYTES, to_json};
use super::node::{Cells, Examples, Node, belief_rows, describe};
use crate::explore::decisions::Decision;
use crate::explore::lines::Lines;
use crate::explore::point::Point;
use crate::game::presentation::Chart;
use crate::game::public::{StateKey, Step};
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
    /// The different lists of legal actions, likewise.
    legal: IndexSet<String>,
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
        let [charts, legal] = [self.charts, self.legal].map(|all| Vec::from_iter(all).join(","));
        format!(r#"{{"charts":[{charts}],"legal":[{legal}],{}"#, &body[1..])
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
    /// The beliefs before the first action.
    first: Vec<Vec<Vec<f64>>>,
    /// Empty if even the start had to be left out.
    nodes: Vec<Node>,
    /// The share of games that stay on the page to their end.
    coverage: f64,
}

/// Legal actions that lead to the same kind of point.
#[derive(Serialize)]
struct Alike {
    labels: Vec<String>,
    /// A hand that the next mover may hold, with that seat, unless the game ends.
    next: Option<(String, usize)>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    endings: Vec<Value>,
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
    let (mut examples, mut lists) =
        (Examples::new(painter), FxHashMap::<StateKey, usize>::default());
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
        let (number, chart) = match charts.entry((mover, painter.cells_key(mover, &path))) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(place) => {
                let cells = Cells::at(painter, &point, mover)?;
                let (number, is_new) = room.charts.insert_full(to_json(&cells));
                room.bytes += usize::from(is_new) * room.charts[number].len();
                place.insert((number, cells))
            }
        };
        chart.require_hands(&point, mover)?;
        let hands = point.ranges[mover].belief.len();
        let named = lines.action_labels(&point.path, mover, hands);
        let mut node = describe(lines, painter, &point, &decision, chart, &named);
        (node.reach, node.chart) = ((reach * 1e9).round() / 1e9, *number);
        node.legal = match lists.entry(lines.cursor(&point.path).key()) {
            Entry::Occupied(known) => *known.get(),
            Entry::Vacant(place) => {
                let list = legal(lines, painter, &mut examples, &point, named)?;
                let (number, is_new) = room.legal.insert_full(to_json(&list));
                room.bytes += usize::from(is_new) * room.legal[number].len();
                *place.insert(number)
            }
        };
        for (number, branch) in node.actions.iter_mut().enumerate() {
            let reach = reach * decision.mix.frequency(&point, branch.step);
            if branch.ends {
                coverage += reach;
                continue;
            }
            if reach >= MIN_REACH {
                queue.push((reach.to_bits(), Some((index, number))));
            }
        }
        room.bytes += to_json(&node).len();
        room.hands += hands * if lines.is_in_bulk(mover) { 1 } else { LOOKUP_COST };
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
    Ok(Some(to_json(&Body {
        keys,
        players,
        hand,
        first: belief_rows(painter, &root),
        nodes,
        coverage,
    })))
}

fn mover_at(lines: &Lines, path: &[Step]) -> Result<usize> {
    match lines.cursor(path).turn() {
        Turn::Player(mover) => Ok(mover),
        _ => Err(Error::unsupported("a chart shows only games whose public play has no chance")),
    }
}

/// All the actions at `point`, whether or not the strategy takes them.
fn legal(
    lines: &Lines,
    painter: &dyn Chart,
    examples: &mut Examples,
    point: &Point,
    named: Vec<Option<String>>,
) -> Result<Vec<Alike>> {
    let (mover, mut list) = (mover_at(lines, &point.path)?, Vec::<Alike>::new());
    for (step, label) in (0..).zip(named).filter_map(|(step, label)| Some((step, label?))) {
        let after = lines.after_any_hand(point, mover, step);
        let (path, mut endings) = (after.numbers(), Vec::new());
        let next = if lines.cursor(&after.path).turn() == Turn::Over {
            let priors: Vec<&[f64]> = after.ranges.iter().map(|range| &*range.prior).collect();
            endings = painter.endings(&path, &priors);
            None
        } else {
            let seat = mover_at(lines, &after.path)?;
            Some((examples.at(&after, seat, &path), seat))
        };
        match list.last_mut().filter(|last| last.next == next && last.endings == endings) {
            Some(last) => last.labels.push(label),
            None => list.push(Alike { labels: vec![label], next, endings }),
        }
    }
    Ok(list)
}
