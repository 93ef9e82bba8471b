//! The figures of the seven-field game: the picks, the bidding and the step.

use serde::Serialize;

use super::bidding::{self, Cell, Charted, Explorer, Look, MAX_CELLS};
use super::{short, to_json};
use crate::explore::fields::hands;
use crate::explore::lines::{Lines, Point};
use crate::game::PublicGame;
use crate::games::seven_fields::{Action, Cards, SevenFields};
use crate::{Game, Profile, Result};

/// The most picks of a team to list.
const LISTED_PICKS: usize = 8;

#[derive(Serialize)]
struct Body {
    kind: &'static str,
    faces: Vec<usize>,
    sides: Vec<Side>,
    #[serde(flatten)]
    explorer: Explorer,
}

#[derive(Serialize)]
struct Side {
    name: String,
    budgets: Vec<usize>,
    /// A team's likeliest picks.
    picks: Vec<(String, f64)>,
}

pub(super) fn body(game: &SevenFields, profile: &Profile<SevenFields>) -> Result<String> {
    let (root, explorer) =
        Lines::with(game, profile, |lines| Ok((lines.root()?, bidding::explore(lines)?)))?;
    let side = |player: usize| {
        let seats: Vec<usize> = (0..game.seats()).filter(|&s| game.teams()[s] == player).collect();
        let labels = hands(game, player).into_iter().map(|cards| cards.to_string());
        let mut picks: Vec<_> =
            labels.zip(root.ranges[player].belief.iter().map(|&p| short(p))).collect();
        picks.retain(|&(_, chance)| seats.len() > 1 && chance >= 0.0005);
        picks.sort_by(|a, b| b.1.total_cmp(&a.1));
        picks.truncate(LISTED_PICKS);
        let listed = seats.iter().map(usize::to_string).collect::<Vec<_>>().join(", ");
        let name = match seats.len() {
            1 => format!("Seat {listed}"),
            _ => format!("Team {player} (seats {listed})"),
        };
        Side { name, budgets: seats.iter().map(|&seat| game.budgets()[seat]).collect(), picks }
    };
    let (faces, sides) = ((1..=game.fields()).collect(), (0..game.players()).map(side).collect());
    Ok(to_json(&Body { kind: "fields", faces, sides, explorer }))
}

impl Charted for SevenFields {
    /// A team's hands are listed under their highest card; very many, by their lowest and highest.
    fn cells(&self, player: usize, _: &[Action]) -> Vec<(Vec<i32>, Cell)> {
        let all = hands(self, player);
        let cell = |cards: &Cards| {
            let (low, high) = (cards.fields()[0], cards.fields()[cards.fields().len() - 1]);
            let descending = |fields: &[u8]| fields.iter().rev().map(|&f| -i32::from(f)).collect();
            let (key, label, group) = match cards.fields() {
                [_] => (vec![low.into()], cards.to_string(), 0),
                _ if all.len() > MAX_CELLS => {
                    (descending(&[low, high]), format!("{low}–{high}"), high)
                }
                fields => (descending(fields), cards.to_string(), high),
            };
            (key, Cell { label, group })
        };
        all.iter().map(cell).collect()
    }

    fn chart_key(&self, _: usize, _: &[Action]) -> usize {
        0
    }

    fn mover_name(&self, point: &Point, _: usize) -> String {
        let next = |table, &step: &u16| self.public_next(&table, step.into());
        let table = point.path.iter().fold(self.public_start(), next);
        format!("Seat {}", table.seat_to_act().unwrap_or(0))
    }

    /// One row: for each field, the chance that the player has picked it.
    fn belief(&self, point: &Point, _: &[Action], player: usize) -> Vec<Vec<f64>> {
        let mut chances = vec![0.0; self.fields()];
        for (cards, belief) in hands(self, player).iter().zip(&*point.ranges[player].belief) {
            for same in cards.fields().chunk_by(|a, b| a == b) {
                chances[usize::from(same[0]) - 1] += belief;
            }
        }
        vec![chances]
    }

    fn looks(&self, _: &Point, _: &[Action], actions: &[(Action, &[f64])]) -> Vec<Look> {
        let look = |(action, _): &(Action, &[f64])| {
            let (kind, face, level) = match *action {
                Action::Raise(bid) => ("bid", 1, bid),
                Action::Reveal(field) => ("show", field, 0),
                Action::StepDown => ("step", 5, 0),
                Action::StepUp => ("step", 3, 0),
                _ => ("end", 0, 0),
            };
            Look { kind, face, level, ..Look::default() }
        };
        actions.iter().map(look).collect()
    }
}
