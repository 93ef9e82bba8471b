//! The chart of a round: its hands, its bluffs and its beliefs.

use rustc_hash::FxHashMap;
use serde_json::{Value, json};

use super::odds::{Known, chance_of};
use crate::explore::games::public::{MAX_CELLS, public_actions};
use crate::explore::report::json::short;
use crate::game::presentation::{Cell, Chart, Look};
use crate::games::liars_dice::{Action, Bid, Dice, LiarsDice};

/// A bid is a bluff if its bidder gives it no more than this chance. One half would be unstable:
/// an equilibrium puts many hands right at it.
const BLUFF_CHANCE: f64 = 1.0 / 3.0 + 1e-9;

impl Chart for LiarsDice {
    /// Hands are listed under the face they show most, the longest sets first.
    fn cells(&self, player: usize, path: &[usize]) -> Vec<Cell> {
        let size = self.cells_key(player, path);
        let is_grouped = self.rolls(size).count() > MAX_CELLS;
        let gap = if *self.faces().end() > 9 { " " } else { "" };
        let cell = |(hand, _): (Dice, f64)| {
            let mut faces: Vec<u8> = hand.faces().collect();
            faces.sort_by_key(|&face| std::cmp::Reverse((hand.count(face), face)));
            let (group, longest) = (faces[0], hand.count(faces[0]));
            let mut key = vec![-i32::from(group), -i32::from(longest)];
            let mut shown: Vec<String> = faces.iter().map(u8::to_string).collect();
            if is_grouped {
                shown[longest.into()..].fill("·".into());
            } else {
                let rest = faces.iter().map(|&face| (hand.count(face), face));
                key.extend(rest.flat_map(|(count, face)| [-i32::from(count), -i32::from(face)]));
            }
            Cell::new(shown.join(gap), key).group(group)
        };
        self.rolls(size).map(cell).collect()
    }

    fn cells_key(&self, player: usize, path: &[usize]) -> usize {
        Known::at(self, path).hidden[player]
    }

    fn typed_hand(&self, player: usize, path: &[usize], hand: usize) -> String {
        let dice = self.rolls(self.cells_key(player, path)).nth(hand);
        dice.map(|(dice, _)| dice.to_string()).unwrap_or_default()
    }

    fn page_keys(&self, _: &[&[f64]]) -> Value {
        json!({ "kind": "dice", "faces": self.faces().collect::<Vec<_>>() })
    }

    /// For each face, the chance of each number of hidden dice that count as it.
    fn belief_rows(&self, path: &[usize], beliefs: &[&[f64]], player: usize) -> Vec<Vec<f64>> {
        let known = Known::at(self, path);
        self.faces().map(|face| known.counts(self, beliefs, player, face)).collect()
    }

    fn looks(&self, path: &[usize], beliefs: &[&[f64]], taken: &[(usize, &[f64])]) -> Vec<Look> {
        let known = Known::at(self, path);
        let actions = public_actions(self, path, beliefs[known.mover].len());
        let rolls = self.rolls(known.hidden[known.mover]);
        let seen: Vec<Dice> = rolls.map(|(hand, _)| known.seen_with(self, &hand)).collect();
        let mut others_hold = FxHashMap::default();
        // How often `bid` is a bluff and how often it is false, over the hands in `row`.
        let mut judge = |bid: Bid, row: &[f64]| {
            let face = bid.face();
            let others =
                others_hold.entry(face).or_insert_with(|| known.others_hold(self, beliefs, face));
            let mut by_count: FxHashMap<u8, (&Dice, f64)> = FxHashMap::default();
            for ((dice, belief), p) in seen.iter().zip(beliefs[known.mover]).zip(row) {
                by_count.entry(self.matching(dice, face)).or_insert((dice, 0.0)).1 += belief * p;
            }
            let mean = |of: &dyn Fn(&Dice) -> f64| {
                let total: f64 = by_count.values().map(|(_, weight)| weight).sum();
                Some(short(by_count.values().map(|(dice, w)| w * of(dice)).sum::<f64>() / total))
            };
            let bluff = mean(&|dice| f64::from(chance_of(self, bid, dice, others) <= BLUFF_CHANCE));
            (bluff, mean(&|dice| 1.0 - chance_of(self, bid, dice, others)))
        };
        let look = |&(action, row): &(usize, &[f64])| match (actions[action], known.standing) {
            (Some(Action::Bid(bid)), _) => {
                let mut look = Look::new("bid", bid.face(), bid.quantity().into());
                (look.bluff, look.untrue) = judge(bid, row);
                look
            }
            (Some(Action::LayOpen(dice)), _) => {
                Look::new("open", dice.faces().last().unwrap_or(0), dice.len())
            }
            (_, standing) => {
                let mut look = Look::new("end", 0, 0);
                look.untrue = standing.and_then(|bid| judge(bid, row).1);
                look
            }
        };
        taken.iter().map(look).collect()
    }
}
