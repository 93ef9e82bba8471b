//! Any point of the public play: its legal actions, its chart, and the advice for a hand.

use serde_json::{Value, json};

use super::hint::Hint;
use super::question::Line;
use super::table::Table;
use crate::eval::public::{Walker, dot};
use crate::explore::lines::{Labels, Lines, RARE, name_actions, place};
use crate::explore::point::Point;
use crate::explore::report::node::{Cells, Examples, belief_rows, describe};
use crate::game::Stage;
use crate::game::presentation::{Chart, ScorePresenter};
use crate::game::public::Step;
use crate::game::stages::Stages;
use crate::tree::normalise;
use crate::{Error, Result, Turn};

pub(super) fn point(table: &dyn Table, line: &Line) -> Result<Value> {
    let score = read_score(table, &line.score)?;
    let (mut found, names) = (None, table.names());
    table.visit(score, &mut |lines, labels| {
        let walk = Walk { lines, labels, names: &names, painter: lines.presenter.live_chart() };
        found = Some(walk.figures(line, table.scores().zip(score)));
    })?;
    let mut figures = found.ok_or_else(Error::no_hands)??;
    let hand = figures["mover"].as_u64().and_then(|mover| line.hands.get(mover as usize));
    if let Some(hand) = hand.filter(|hand| !hand.trim().is_empty()) {
        match table.advise(score, hand, &line.actions.join(", ")) {
            Ok(advice) => figures["hint"] = json!(Hint::from(advice)),
            Err(Error::InvalidOption { reason, .. }) => figures["misfit"] = reason.into(),
            Err(error) => return Err(error),
        }
    }
    Ok(figures)
}

/// A score's own label is found without listing the scores, which is slow at a large table.
fn read_score(table: &dyn Table, text: &str) -> Result<Option<u64>> {
    let Some((presenter, stages)) = table.scores() else { return Ok(None) };
    let mut alike = presenter.scores_like(text).into_iter();
    match alike.find(|&score| stages.score_label(score) == text) {
        None if !text.is_empty() => table.read_score(text),
        found => Ok(found.or(Some(stages.first_score()))),
    }
}

type Scores<'a> = (&'a dyn ScorePresenter, &'a dyn Stages);

struct Walk<'a> {
    lines: &'a Lines<'a>,
    labels: &'a Labels<'a>,
    names: &'a [String],
    painter: Option<&'a dyn Chart>,
}

impl Walk<'_> {
    fn figures(&self, line: &Line, score: Option<(Scores, u64)>) -> Result<Value> {
        let (lines, root) = (self.lines, self.lines.root()?);
        let (mut point, mut steps) = (root.clone(), Vec::new());
        for (index, label) in line.actions.iter().enumerate() {
            let step = self.named(&point).iter().position(|it| it.as_ref() == Some(label));
            let reason = || format!("action {}, {label:?}, cannot be taken there", index + 1);
            let step = step.ok_or_else(|| Error::option("address", reason()))? as Step;
            let player = self.seat(&point).map(|seat| lines.players[seat]);
            steps.push(json!({ "label": label, "player": player, "name": self.name(&point) }));
            point = self.after(&point, step, line.chart)?;
        }
        if let Some(round) = lines.table_player {
            let beliefs = point.ranges.iter_mut().zip(round.beliefs(&point.path));
            beliefs.for_each(|(range, belief)| range.belief = belief.into());
        }
        let (seat, named) = (self.seat(&point), self.named(&point));
        let is_over = lines.cursor(&point.path).turn() == Turn::Over;
        let mut figures = json!({
            "steps": steps,
            "players": lines.players,
            "mover": seat.map(|seat| lines.players[seat]),
            "name": self.name(&point),
            "legal": named.iter().flatten().collect::<Vec<_>>(),
            "isOver": is_over,
        });
        if let Some((scores, score)) = score {
            figures["score"] = standing(scores, score);
            figures["counted"] = scores.0.counted().into();
            if is_over {
                figures["outcomes"] = outcomes(scores, score, &point).into();
            }
        }
        let Some(painter) = self.painter else { return Ok(figures) };
        let (path, mut examples) = (point.numbers(), Examples::new(painter));
        let example = |seat| examples.at(&point, seat, &path);
        figures["examples"] = (0..lines.players.len()).map(example).collect();
        figures["keys"] = painter.page_keys(&root.beliefs());
        figures["first"] = json!(belief_rows(painter, &root));
        if is_over {
            figures["endings"] = painter.endings(&path, &point.beliefs()).into();
        }
        if let Some(seat) = seat.filter(|_| line.chart) {
            let cells = Cells::at(painter, &point, seat)?;
            let (decision, point) = (lines.decision(seat, &point.path)?, self.dealt(point, seat));
            figures["node"] = json!(describe(lines, painter, &point, &decision, &cells, &named));
            figures["members"] = json!(cells.members(painter, &point, seat));
            figures["chart"] = json!(cells);
        }
        Ok(figures)
    }

    fn seat(&self, point: &Point) -> Option<usize> {
        match self.lines.cursor(&point.path).turn() {
            Turn::Player(seat) => Some(seat),
            _ => None,
        }
    }

    /// Who is to act, in words.
    fn name(&self, point: &Point) -> Option<String> {
        let player = self.lines.players[self.seat(point)?];
        let painted = self.painter.map(|painter| painter.mover_name(&point.numbers(), player));
        Some(painted.unwrap_or_else(|| self.names[player].clone()))
    }

    /// The name of each public action, where it can be taken.
    fn named(&self, point: &Point) -> Vec<Option<String>> {
        let (cursor, path) = (self.lines.cursor(&point.path), point.numbers());
        match cursor.turn() {
            Turn::Over => Vec::new(),
            Turn::Player(seat) => name_actions(&*cursor, point.ranges[seat].prior.len(), |hand| {
                (self.labels)(seat, &place(&point.path, hand))
            }),
            Turn::Chance => {
                let name = |step: Step| self.lines.presenter.chance_label(&path, step.into());
                (0..cursor.actions()).map(name).collect()
            }
        }
    }

    /// The point after `step`. Only a chart needs to know what that says about the hands, and the
    /// table player has beliefs of its own.
    fn after(&self, point: &Point, step: Step, is_charted: bool) -> Result<Point> {
        let lines = self.lines;
        let Some(seat) = self.seat(point) else { return Ok(lines.advance(point, step)) };
        if !is_charted || lines.table_player.is_some() {
            return Ok(lines.after_any_hand(point, seat, step));
        }
        let mix = &lines.decision(seat, &point.path)?.mix;
        Ok(lines.after(point, mix, step, mix.frequency(point, step) <= RARE))
    }

    /// Where hands come from one deck, takes out of `seat`'s range what the other cards rule out.
    fn dealt(&self, mut point: Point, seat: usize) -> Point {
        let (path, beliefs) = (point.numbers(), point.beliefs());
        let weigh = |hand| self.lines.presenter.deal_weight(&path, seat, hand, &beliefs);
        let weights: Vec<f64> = (0..beliefs[seat].len()).map(weigh).collect();
        let range = &mut point.ranges[seat];
        if dot(&range.belief, &weights) <= 0.0 {
            range.belief = range.prior.clone();
        }
        for chances in [&mut range.prior, &mut range.belief] {
            let mut weighted: Vec<f64> = chances.iter().zip(&weights).map(|(p, w)| p * w).collect();
            normalise(&mut weighted);
            *chances = weighted.into();
        }
        point
    }
}

fn standing((presenter, stages): Scores, score: u64) -> Value {
    let (opener, payoffs) = match stages.stage(score) {
        Stage::Round { seats, .. } => (seats.first().copied(), None),
        Stage::Over(payoffs) => (None, Some(payoffs)),
    };
    let (label, counts) = (stages.score_label(score), presenter.counts(score));
    json!({ "label": label, "counts": counts, "opener": opener, "payoffs": payoffs })
}

/// The scores that can follow a round which has ended at `point`, the likeliest first.
fn outcomes(scores: Scores, score: u64, point: &Point) -> Vec<Value> {
    let Stage::Round { kind, seats, next } = scores.1.stage(score) else { return Vec::new() };
    let mut distinct = next.clone();
    distinct.sort_unstable();
    distinct.dedup();
    // The chance of a score is the value of a round that pays 1 for it.
    let chance = |wanted: u64| {
        let pays: Vec<f64> = next.iter().map(|&score| f64::from(score == wanted)).collect();
        let rules = scores.1.round(kind, &vec![pays; seats.len()], None);
        let mut walker = Walker::new(&*rules, &[], 0, false);
        walker.at.cursor.seek(&point.path);
        for (seat, range) in point.ranges.iter().enumerate() {
            walker.at.set_reach(seat, range.prior.iter().copied());
        }
        let mut values = vec![0.0; point.ranges[0].prior.len()];
        walker.add_values(&[], &mut values);
        (wanted, dot(&values, &point.ranges[0].prior))
    };
    let mut possible: Vec<_> = distinct.into_iter().map(chance).filter(|it| it.1 > 0.0).collect();
    possible.sort_by(|a, b| b.1.total_cmp(&a.1));
    possible.into_iter().map(|(score, _)| standing(scores, score)).collect()
}
