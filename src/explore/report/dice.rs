//! The figures of a round of Liar's Dice: its hands, its bluffs and its beliefs.

use rustc_hash::FxHashMap;
use serde::Serialize;

use super::bidding::{self, Cell, Charted, Explorer, Look, MAX_CELLS};
use super::{short, to_json};
use crate::explore::dice::{Known, chance_of};
use crate::explore::lines::{Lines, Point};
use crate::games::liars_dice::{Action, Bid, Dice, LiarsDice};
use crate::{Profile, Result};

/// A bid is a bluff if its bidder gives it no more than this chance. One half would be unstable:
/// an equilibrium puts many hands right at it.
const BLUFF_CHANCE: f64 = 1.0 / 3.0 + 1e-9;

#[derive(Serialize)]
struct Body {
    kind: &'static str,
    faces: Vec<u8>,
    #[serde(flatten)]
    explorer: Explorer,
}

pub(super) fn body(game: &LiarsDice, profile: &Profile<LiarsDice>) -> Result<String> {
    let explorer = Lines::with(game, profile, bidding::explore)?;
    Ok(to_json(&Body { kind: "dice", faces: game.faces().collect(), explorer }))
}

impl Charted for LiarsDice {
    /// Hands are listed under the face they show most, the longest sets first.
    fn cells(&self, player: usize, history: &[Action]) -> Vec<(Vec<i32>, Cell)> {
        let size = self.chart_key(player, history);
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
            let label = shown.join(gap);
            (key, Cell { label, group })
        };
        self.rolls(size).map(cell).collect()
    }

    fn chart_key(&self, player: usize, history: &[Action]) -> usize {
        Known::after(self, history).hidden[player]
    }

    fn mover_name(&self, _: &Point, mover: usize) -> String {
        format!("Player {mover}")
    }

    /// For each face, the chance of each number of hidden dice that count as it.
    fn belief(&self, point: &Point, history: &[Action], player: usize) -> Vec<Vec<f64>> {
        let known = Known::after(self, history);
        self.faces().map(|face| known.counts(self, point, player, face)).collect()
    }

    fn looks(&self, point: &Point, history: &[Action], actions: &[(Action, &[f64])]) -> Vec<Look> {
        let known = Known::after(self, history);
        let rolls = self.rolls(known.hidden[known.mover]);
        let seen: Vec<Dice> = rolls.map(|(hand, _)| known.seen_with(self, &hand)).collect();
        let mut others_hold = FxHashMap::default();
        // How often `bid` is a bluff and how often it is false, over the hands in `row`.
        let mut judge = |bid: Bid, row: &[f64]| {
            let face = bid.face();
            let others =
                others_hold.entry(face).or_insert_with(|| known.others_hold(self, point, face));
            let mut by_count: FxHashMap<u8, (&Dice, f64)> = FxHashMap::default();
            for ((dice, belief), p) in seen.iter().zip(&*point.ranges[known.mover].belief).zip(row)
            {
                by_count.entry(self.matching(dice, face)).or_insert((dice, 0.0)).1 += belief * p;
            }
            let mean = |of: &dyn Fn(&Dice) -> f64| {
                let total: f64 = by_count.values().map(|(_, weight)| weight).sum();
                Some(short(by_count.values().map(|(dice, w)| w * of(dice)).sum::<f64>() / total))
            };
            let bluff = mean(&|dice| f64::from(chance_of(self, bid, dice, others) <= BLUFF_CHANCE));
            (bluff, mean(&|dice| 1.0 - chance_of(self, bid, dice, others)))
        };
        let look = |&(action, row): &(Action, &[f64])| match (action, known.standing) {
            (Action::Bid(bid), _) => {
                let (bluff, untrue) = judge(bid, row);
                Look { kind: "bid", face: bid.face(), level: bid.quantity().into(), bluff, untrue }
            }
            (Action::Call, Some(bid)) => {
                Look { kind: "end", untrue: judge(bid, row).1, ..Look::default() }
            }
            (Action::LayOpen(dice), _) => {
                let face = dice.faces().last().unwrap_or(0);
                Look { kind: "open", face, level: dice.len(), ..Look::default() }
            }
            _ => Look::default(),
        };
        actions.iter().map(look).collect()
    }
}
