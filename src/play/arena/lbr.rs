//! A local best response (Lisý and Bowling, arXiv 1612.07547), for all hands at once.
//!
//! It knows the others' ranges by Bayes' rule. It values each action by the others' real answers
//! until its own next turn. There it ends the game if that pays, and else counts on the table
//! player's estimate, or where that has none on the default action.

use std::hash::BuildHasher;
use std::sync::Arc;

use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use rustc_hash::{FxBuildHasher, FxHashMap};
use smallvec::smallvec;

use super::host::{Host, Knowledge};
use crate::game::Hands;
use crate::game::public::{Cursor, Step};
use crate::play::mix::Mix;
use crate::play::ranges::{self, Numbers, Showdown, default_mix, is_legal, lottery, prior};
use crate::play::round::Round;
use crate::{Result, Turn};

/// Lines that are less likely than this are followed by lot: for a first look at every action, for a
/// second at the best few, and for the choice of a hand.
const FAINT: [f64; 3] = [1.0, 0.12, 0.005];
const SECOND_LOOKS: usize = 8;
/// An action is a rival if it is within this share of the spread of the values from a hand's best.
const RIVAL: f64 = 0.1;
/// A black box may have drawn lots for its answers, so any hand may take any action this often.
const DOUBT: f64 = 0.02;
/// The most numbers to remember of the mixes met so far.
const MAX_NUMBERS: usize = 1 << 23;

/// The mixes met so far, by the entrant, the score, the player and the path.
#[derive(Default)]
pub(super) struct Mixes {
    #[allow(clippy::type_complexity, reason = "the key is described above")]
    known: FxHashMap<(usize, Option<u64>, usize, Vec<Step>), Option<Arc<Mix>>>,
    numbers: usize,
}

pub(super) struct Responder<'a, 'g> {
    pub host: &'a dyn Host<'g>,
    pub round: &'a Round<'g>,
    /// The entrant that is each player.
    pub seating: &'a [usize],
    pub seat: usize,
    pub mixes: &'a mut Mixes,
}

/// A look ahead.
struct Look<'c> {
    cursor: Box<dyn Cursor<'c> + 'c>,
    ranges: Vec<Numbers>,
    random: ChaCha8Rng,
    faint: f64,
}

impl<'a> Responder<'a, '_> {
    /// The mix by which it chooses its hand.
    pub fn choice(&mut self) -> Result<Vec<f64>> {
        let mut look = self.look(&[])?;
        look.faint = FAINT[2];
        let values = self.values(&mut look, 1.0)?;
        let best = (0..values.len()).max_by(|&a, &b| values[a].total_cmp(&values[b]));
        Ok((0..values.len()).map(|hand| f64::from(Some(hand) == best)).collect())
    }

    /// What it does after `path`. That depends on no hand that anyone really holds.
    pub fn mix(&mut self, path: &[Step]) -> Result<Arc<Mix>> {
        let key = self.key(self.seat, path);
        if let Some(Some(mix)) = self.mixes.known.get(&key) {
            return Ok(mix.clone());
        }
        let mut look = self.look(path)?;
        let (actions, own) = (look.cursor.actions(), look.ranges[self.seat].clone());
        let mut values: Vec<Numbers> =
            (0..actions).map(|it| self.own_action(&mut look, it, 1.0)).collect::<Result<_>>()?;
        let best = |values: &[Numbers], hand: usize, among: &[Step]| {
            let value = |action: &Step| values[usize::from(*action)][hand];
            among.iter().copied().rev().max_by(|a, b| value(a).total_cmp(&value(b))).unwrap_or(0)
        };
        let mut ranked: Vec<Step> = (0..actions).collect();
        let legal = || values.iter().flatten().copied().filter(|&value| value > f64::MIN);
        let margin = RIVAL * (legal().fold(f64::MIN, f64::max) - legal().fold(f64::MAX, f64::min));
        let highest: Vec<f64> = (0..own.len())
            .map(|hand| values[usize::from(best(&values, hand, &ranked))][hand])
            .collect();
        let rivalry = |row: &Numbers| -> f64 {
            let nearness = |hand: usize| (margin - (highest[hand] - row[hand])).max(0.0);
            (0..own.len()).map(|hand| own[hand] * nearness(hand)).sum()
        };
        let rivalry: Vec<f64> = values.iter().map(rivalry).collect();
        ranked.sort_by(|&a, &b| rivalry[usize::from(b)].total_cmp(&rivalry[usize::from(a)]));
        look.faint = FAINT[1];
        for &action in
            ranked.iter().take(SECOND_LOOKS).filter(|&&it| rivalry[usize::from(it)] > 0.0)
        {
            values[usize::from(action)] = self.own_action(&mut look, action, 1.0)?;
        }
        // One look is noisy, and the best of many noisy values is too high.
        for &action in ranked.iter().skip(SECOND_LOOKS) {
            values[usize::from(action)].iter_mut().for_each(|value| *value -= margin / 2.0);
        }
        let picks: Vec<Step> = (0..own.len()).map(|hand| best(&values, hand, &ranked)).collect();
        let rows =
            (0..actions).map(|it| (it, picks.iter().map(move |&pick| f64::from(pick == it))));
        let mix = Arc::new(Mix::of_rows(self.seat, rows));
        self.remember(key, Some(mix.clone()));
        Ok(mix)
    }

    fn entrant(&self, seat: usize) -> usize {
        self.seating[self.round.players[seat]]
    }

    fn key(&self, seat: usize, path: &[Step]) -> (usize, Option<u64>, usize, Vec<Step>) {
        (self.entrant(seat), self.round.score, self.round.players[seat], path.to_vec())
    }

    fn remember(&mut self, key: (usize, Option<u64>, usize, Vec<Step>), mix: Option<Arc<Mix>>) {
        self.mixes.numbers += 20 + mix.as_ref().map_or(0, |mix| mix.numbers());
        if self.mixes.numbers > MAX_NUMBERS {
            *self.mixes = Mixes::default();
        }
        self.mixes.known.insert(key, mix);
    }

    /// What another seat does with each hand, if it can be asked.
    fn asked(&mut self, seat: usize, path: &[Step], range: &[f64]) -> Result<Option<Arc<Mix>>> {
        let (entrant, key) = (self.entrant(seat), self.key(seat, path));
        if self.host.knowledge(entrant) == Knowledge::Lbr {
            return Ok(None);
        } else if let Some(mix) = self.mixes.known.get(&key) {
            return Ok(mix.clone());
        }
        let mix = self.host.mix(entrant, self.round, path, range)?;
        self.remember(key, mix.clone());
        Ok(mix)
    }

    /// The range of `seat` after `action`, which it takes by `mix`.
    fn range_after(&self, look: &Look, seat: usize, action: Step, mix: Option<&Mix>) -> Numbers {
        let (cursor, range) = (&*look.cursor, &look.ranges[seat]);
        let row = mix.and_then(|mix| mix.of(action));
        let row =
            row.filter(|row| row.iter().zip(range).any(|(share, chance)| share * chance > 0.0));
        let is_sure = self.host.knowledge(self.entrant(seat)) != Knowledge::BlackBox;
        let doubt = if is_sure { 0.0 } else { DOUBT };
        let legal = cursor.legal_hands(action);
        ranges::after(cursor, action, range, |hand| match legal.is_none_or(|legal| legal[hand]) {
            true => row.map_or(1.0, |row| row[hand] + doubt),
            false => 0.0,
        })
    }

    fn look(&mut self, path: &[Step]) -> Result<Look<'a>> {
        let (round, mut ranges) = (self.round, Vec::new());
        for seat in 0..round.players.len() {
            let knowledge = self.host.knowledge(self.entrant(seat));
            let mut range = prior(round.rules(), seat);
            if matches!(round.rules().hands(seat), Hands::Chosen(_))
                && knowledge != Knowledge::Lbr
                && let Some(mix) = self.host.choice(self.entrant(seat), round, seat)?
            {
                let doubt = if knowledge == Knowledge::BlackBox { DOUBT } else { 0.0 };
                range.iter_mut().zip(mix).for_each(|(p, q)| *p = doubt * *p + (1.0 - doubt) * q);
            }
            ranges.push(range);
        }
        let random = ChaCha8Rng::seed_from_u64(FxBuildHasher.hash_one(path));
        let mut look = Look { cursor: round.cursor(&[]), ranges, random, faint: FAINT[0] };
        for (depth, &action) in path.iter().enumerate() {
            if let Turn::Player(seat) = look.cursor.turn() {
                let mix = match seat == self.seat {
                    true => Some(self.mix(&path[..depth])?),
                    false => self.asked(seat, &path[..depth], &look.ranges[seat])?,
                };
                look.ranges[seat] = self.range_after(&look, seat, action, mix.as_deref());
            }
            look.cursor.push(action);
        }
        Ok(look)
    }

    /// What each of its hands gets by `action`, and the least number where that is not legal.
    fn own_action(&mut self, look: &mut Look, action: Step, reach: f64) -> Result<Numbers> {
        let (fresh, before) = (look.cursor.redeal(action), look.ranges[self.seat].clone());
        look.ranges[self.seat] = fresh.map_or_else(|| before.clone(), Numbers::from);
        look.cursor.push(action);
        let mut values = self.values(look, reach)?;
        look.cursor.pop();
        if let Some(fresh) = fresh {
            let mean = fresh.iter().zip(&values).map(|(chance, value)| chance * value).sum();
            values = smallvec![mean; before.len()];
        }
        if look.cursor.legal_hands(action).is_some() {
            let illegal = (0..values.len()).filter(|&hand| !is_legal(&*look.cursor, action, hand));
            illegal.for_each(|hand| values[hand] = f64::MIN);
        }
        look.ranges[self.seat] = before;
        Ok(values)
    }

    fn values(&mut self, look: &mut Look, reach: f64) -> Result<Numbers> {
        let (mut mix, mut mover) = (None, None);
        let mut frequencies: Numbers = match look.cursor.turn() {
            Turn::Over => return Ok(Showdown::new(&*look.cursor, &look.ranges).values(self.seat)),
            Turn::Player(seat) if seat == self.seat => return self.later_turn(look, reach),
            Turn::Chance => (0..look.cursor.actions()).map(|it| look.cursor.chance(it)).collect(),
            Turn::Player(seat) => {
                let range = &look.ranges[seat];
                let asked = self.asked(seat, look.cursor.path(), range)?;
                let played =
                    asked.unwrap_or_else(|| by_default(&mut *look.cursor, seat, range.len()));
                let mut frequencies: Numbers = smallvec![0.0; look.cursor.actions().into()];
                for (action, row) in played.rows() {
                    frequencies[usize::from(action)] =
                        row.iter().zip(range).map(|(a, b)| a * b).sum();
                }
                (mix, mover) = (Some(played), Some(seat));
                frequencies
            }
        };
        // Endings are cheap, so none is left to the lot.
        let mut followed = Vec::new();
        for (action, frequency) in (0..).zip(&mut frequencies).filter(|(_, it)| **it > 0.0) {
            if ends(&mut *look.cursor, action) {
                followed.push((action, std::mem::take(frequency)));
            }
        }
        let faint = (look.faint / reach).min(frequencies.iter().sum()).max(f64::MIN_POSITIVE);
        if reach * faint > look.faint / 100.0 || followed.is_empty() {
            followed.extend(lottery(&frequencies, faint, look.random.random()));
        }
        let total: f64 = followed.iter().map(|(_, weight)| weight).sum();
        let mut totals: Numbers = smallvec![0.0; look.ranges[self.seat].len()];
        for (action, weight) in followed {
            let before = mover.map(|seat| {
                let range = self.range_after(look, seat, action, mix.as_deref());
                (seat, std::mem::replace(&mut look.ranges[seat], range))
            });
            look.cursor.push(action);
            let values = self.values(look, reach * weight)?;
            look.cursor.pop();
            totals.iter_mut().zip(values).for_each(|(sum, value)| *sum += weight / total * value);
            if let Some((seat, range)) = before {
                look.ranges[seat] = range;
            }
        }
        Ok(totals)
    }

    fn later_turn(&mut self, look: &mut Look, reach: f64) -> Result<Numbers> {
        let hands = look.ranges[self.seat].len();
        let estimated = self.round.values_of_going_on(look.cursor.path());
        let defaults: Vec<Step> = default_mix(&mut *look.cursor, hands).collect();
        let mut best: Numbers =
            estimated.as_deref().map_or(smallvec![f64::MIN; hands], Numbers::from);
        let needs_default = best.contains(&f64::MIN);
        for action in 0..look.cursor.actions() {
            if (needs_default && defaults.contains(&action)) || ends(&mut *look.cursor, action) {
                let values = self.own_action(look, action, reach)?;
                best.iter_mut().zip(values).for_each(|(best, value)| *best = best.max(value));
            }
        }
        Ok(best)
    }
}

pub(super) fn ends(cursor: &mut dyn Cursor, action: Step) -> bool {
    cursor.push(action);
    let ends = cursor.turn() == Turn::Over;
    cursor.pop();
    ends
}

fn by_default(cursor: &mut dyn Cursor, seat: usize, hands: usize) -> Arc<Mix> {
    let defaults: Vec<Step> = default_mix(cursor, hands).collect();
    let row = |action: Step| defaults.iter().map(move |&default| f64::from(default == action));
    let taken = (0..cursor.actions()).filter(|action| defaults.contains(action));
    Arc::new(Mix::of_rows(seat, taken.map(|action| (action, row(action)))))
}
