//! Takes luck out of a game's payoffs without bias: AIVAT (Burch, Schmid, Moravčík, Morrill and
//! Bowling, arXiv 1612.06915). Every term that is added has an expectation of zero.

use std::sync::Arc;

use smallvec::smallvec;

use super::host::{Host, Knowledge};
use super::lbr::ends;
use crate::game::Hands;
use crate::game::public::Step;
use crate::play::mix::Mix;
use crate::play::ranges::{self, Numbers, Showdown, prior};
use crate::play::round::Round;
use crate::{Result, Turn};

/// A game is valued whole if it has at most so many histories, none of them longer than this.
const MAX_HISTORIES: usize = 30_000;
const MAX_DEPTH: usize = 200;

/// The value of every history of a small game. A player of unknown strategy counts as random.
pub(super) struct Values {
    pub of_players: Vec<f64>,
    pub children: Vec<Values>,
    /// Whether the chances of the actions here are known.
    pub is_known: bool,
}

impl Values {
    pub fn is_affordable(host: &mut dyn Host) -> Result<bool> {
        fn fits(host: &mut dyn Host, left: &mut usize, depth: usize) -> Result<bool> {
            for action in 0..host.actions() {
                *left = left.saturating_sub(1);
                host.take(action)?;
                if *left == 0 || depth > MAX_DEPTH || !fits(host, left, depth + 1)? {
                    return Ok(false);
                }
                host.take_back();
            }
            Ok(true)
        }
        host.restart()?;
        fits(host, &mut { MAX_HISTORIES }, 0)
    }

    /// From the host's present history on. `seating` has the entrant that is each player.
    pub fn new(host: &mut dyn Host, seating: &[usize]) -> Result<Self> {
        let is_known =
            |entrant| matches!(host.knowledge(entrant), Knowledge::ByRounds | Knowledge::ByViews);
        let (chances, is_known) = match host.turn() {
            Turn::Over => {
                return Ok(Self {
                    of_players: host.numbers(),
                    children: Vec::new(),
                    is_known: true,
                });
            }
            Turn::Chance => (host.numbers(), true),
            Turn::Player(player) if is_known(seating[player]) => {
                (host.ask(seating[player], player)?, true)
            }
            Turn::Player(_) => (vec![1.0 / host.actions() as f64; host.actions()], false),
        };
        let mut node =
            Self { of_players: vec![0.0; seating.len()], children: Vec::new(), is_known };
        for (action, chance) in chances.into_iter().enumerate() {
            host.take(action)?;
            let child = match chance > 0.0 {
                true => Self::new(host, seating)?,
                false => {
                    Self { of_players: vec![0.0; seating.len()], children: Vec::new(), is_known }
                }
            };
            host.take_back();
            node.of_players
                .iter_mut()
                .zip(&child.of_players)
                .for_each(|(sum, x)| *sum += chance * x);
            node.children.push(child);
        }
        Ok(node)
    }
}

/// The entropy of a distribution.
pub(super) fn entropy(chances: &[f64]) -> f64 {
    chances.iter().filter(|&&chance| chance > 0.0).map(|chance| -chance * chance.ln()).sum()
}

/// One round of a large game with public actions. A player of known strategy is taken to hold every
/// hand that would have played the same way, and is credited with the endings that it passed by.
pub(super) struct Ledger<'g> {
    pub round: Arc<Round<'g>>,
    path: Vec<Step>,
    ranges: Vec<Numbers>,
    /// What each player can expect while the round goes on.
    usual: Vec<f64>,
    /// False once the ranges cannot be followed.
    is_open: bool,
    /// What each seat gets at the ending, over the ranges.
    ending: Option<Vec<f64>>,
}

impl<'g> Ledger<'g> {
    /// `dealt` is the entropy of the moves of chance that came before the round's first turn. It is
    /// that of the hands only if those are dealt independently, which the ranges take for granted.
    pub fn new(round: Arc<Round<'g>>, dealt: f64, usual: Vec<f64>) -> Self {
        let (rules, seats) = (round.rules(), 0..round.players.len());
        let of_seat = |seat| match rules.hands(seat) {
            Hands::Dealt(prior) => entropy(prior),
            Hands::Chosen(_) => 0.0,
        };
        let is_open = (seats.clone().map(of_seat).sum::<f64>() - dealt).abs() < 1e-9;
        let ranges = seats.map(|seat| prior(rules, seat)).collect();
        Self { round, path: Vec::new(), ranges, usual, is_open, ending: None }
    }

    /// The range of `seat`, if the ledger has followed the play to `path`.
    pub fn range(&self, seat: usize, path: &[Step]) -> Option<&[f64]> {
        (self.is_open && self.path == path).then(|| &self.ranges[seat][..])
    }

    pub fn has_ended(&self) -> bool {
        self.ending.is_some()
    }

    pub fn set_range(&mut self, seat: usize, range: &[f64]) {
        self.ranges[seat] = range.into();
    }

    /// Takes `seat` to hold this hand and no other.
    pub fn reveal(&mut self, seat: usize, hand: usize) {
        self.ranges[seat] = smallvec![0.0; self.ranges[seat].len()];
        self.ranges[seat][hand] = 1.0;
    }

    /// Follows an action of `seat`, and adds to each player's `total`. Without the `mix` of all its
    /// hands, its hand must have been revealed.
    pub fn follow(&mut self, seat: usize, taken: Step, mix: Option<&Mix>, total: &mut [f64]) {
        let round = self.round.clone();
        let (mut cursor, before) = (round.cursor(&self.path), self.ranges[seat].clone());
        let certain = Mix::new(seat, vec![taken], vec![1.0; before.len()]);
        let mut after = before.clone();
        for (action, row) in mix.unwrap_or(&certain).rows() {
            let frequency: f64 = row.iter().zip(&before).map(|(share, p)| share * p).sum();
            let is_ending = frequency > 0.0 && ends(&mut *cursor, action);
            if is_ending || action == taken {
                self.ranges[seat] = ranges::after(&*cursor, action, &before, |hand| row[hand]);
            }
            if is_ending {
                cursor.push(action);
                let showdown = Showdown::new(&*cursor, &self.ranges);
                let mean = |(seat, range): (usize, &Numbers)| -> f64 {
                    showdown.values(seat).iter().zip(range).map(|(value, p)| value * p).sum()
                };
                let values: Vec<f64> = self.ranges.iter().enumerate().map(mean).collect();
                drop(showdown);
                cursor.pop();
                for (&player, value) in round.players.iter().zip(&values) {
                    total[player] +=
                        (frequency - f64::from(action == taken)) * (value - self.usual[player]);
                }
                self.ending = if action == taken { Some(values) } else { self.ending.take() };
            }
            if action == taken {
                after = self.ranges[seat].clone();
            }
        }
        // After public chance the path differs from this one, and the ledger stays behind.
        self.ranges[seat] = after;
        self.path.push(taken);
    }

    /// Replaces what the round really `paid` each player by its mean over the ranges.
    pub fn close(self, paid: &[f64], total: &mut [f64]) {
        for (&player, value) in self.round.players.iter().zip(self.ending.into_iter().flatten()) {
            total[player] += value - paid[player];
        }
    }
}
