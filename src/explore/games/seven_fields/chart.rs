//! The chart of the seven-field game: the picks, the bidding and the step.

use serde::Serialize;
use serde_json::{Value, json};

use super::picture;
use super::reading::hands;
use crate::Game;
use crate::explore::games::public::{MAX_CELLS, public_actions, state_after};
use crate::explore::report::json::short;
use crate::game::presentation::{Cell, Chart, Look, Presenter};
use crate::games::seven_fields::{Action, Cards, SevenFields};

/// The most picks of a team to list.
const LISTED_PICKS: usize = 8;

/// A team, or a seat that plays alone.
#[derive(Serialize)]
struct Side {
    name: String,
    seats: Vec<usize>,
    budgets: Vec<usize>,
    /// A team's likeliest picks.
    picks: Vec<(String, f64)>,
}

fn side(game: &SevenFields, player: usize, chances: &[f64]) -> Side {
    let seats: Vec<usize> = (0..game.seats()).filter(|&s| game.teams()[s] == player).collect();
    let labels = hands(game, player).into_iter().map(|cards| cards.to_string());
    let mut picks: Vec<_> = labels.zip(chances.iter().map(|&p| short(p))).collect();
    picks.retain(|&(_, chance)| seats.len() > 1 && chance >= 0.0005);
    picks.sort_by(|a, b| b.1.total_cmp(&a.1));
    picks.truncate(LISTED_PICKS);
    let budgets = seats.iter().map(|&seat| game.budgets()[seat]).collect();
    Side { name: game.player_name(player), seats, budgets, picks }
}

impl Chart for SevenFields {
    /// A team's hands are listed under their highest card. Very many are pooled by their lowest
    /// and highest card.
    fn cells(&self, player: usize, _: &[usize]) -> Vec<Cell> {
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
            Cell::new(label, key).group(group)
        };
        all.iter().map(cell).collect()
    }

    fn typed_hand(&self, player: usize, _: &[usize], hand: usize) -> String {
        hands(self, player)[hand].to_string()
    }

    fn mover_name(&self, path: &[usize], mover: usize) -> String {
        match state_after(self, path).seat_to_act().filter(|_| self.players() < self.seats()) {
            Some(seat) => format!("{} (seat {seat})", self.player_name(mover)),
            None => self.player_name(mover),
        }
    }

    fn page_keys(&self, beliefs: &[&[f64]]) -> Value {
        let sides: Vec<Side> =
            (0..self.players()).map(|player| side(self, player, beliefs[player])).collect();
        json!({ "kind": "fields", "faces": (1..=self.fields()).collect::<Vec<_>>(), "sides": sides })
    }

    /// One row: for each field, the chance that the player has picked it.
    fn belief_rows(&self, _: &[usize], beliefs: &[&[f64]], player: usize) -> Vec<Vec<f64>> {
        let mut chances = vec![0.0; self.fields()];
        for (cards, belief) in hands(self, player).iter().zip(beliefs[player]) {
            for same in cards.fields().chunk_by(|a, b| a == b) {
                chances[usize::from(same[0]) - 1] += belief;
            }
        }
        vec![chances]
    }

    fn endings(&self, path: &[usize], beliefs: &[&[f64]]) -> Vec<Value> {
        picture::endings(self, path, beliefs)
    }

    fn looks(&self, path: &[usize], _: &[&[f64]], taken: &[(usize, &[f64])]) -> Vec<Look> {
        let actions = public_actions(self, path, taken.first().map_or(0, |(_, row)| row.len()));
        let look = |&(action, _): &(usize, &[f64])| match actions[action] {
            Some(Action::Raise(bid)) => Look::new("bid", 1, bid),
            Some(Action::Reveal(field)) => Look::new("show", field, 0),
            Some(Action::StepDown) => Look::new("step", 5, 0),
            Some(Action::StepUp) => Look::new("step", 3, 0),
            _ => Look::new("end", 0, 0),
        };
        taken.iter().map(look).collect()
    }
}
