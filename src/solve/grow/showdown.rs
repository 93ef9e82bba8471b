//! What an ending is worth to each of a player's hands.

use std::cell::RefCell;

use super::graph::{Ending, EndingId};
use super::line::{Line, Range};
use super::payoffs::{MAX_VECTOR_PLAYERS, Tables};
use super::setting::Setting;
use super::sums::convolve;
use super::tree::{RESPONSE, STRATEGY};
use super::tuning;
use crate::game::public::Cursor;
use crate::solve::simd::rows;
use crate::solve::simd::vector::{Block, Isa, LANES, ZERO, floats, floats_mut};

/// Room for a table of payoffs with one player's groups summed out.
const PARTIAL: usize = (MAX_VECTOR_PLAYERS + 1) * LANES;

/// A player, and the share of the reach that counts in each of their groups.
type Share<'a> = Option<(usize, &'a [f32])>;

/// Values the endings for one player, in one kind of play.
///
/// A response plays for its own payoff. With a constant sum, a strategy plays against the other
/// players' responses: its value is minus the sum of theirs. Where no other player has left their
/// strategy, and the player is among the responders, its own payoff counts too. In other games a
/// strategy has only its own payoff, and the others' responses count as rare mistakes.
pub struct Showdown<'a, I> {
    pub isa: I,
    pub setting: Setting<'a>,
    pub player: usize,
    pub play: usize,
    pub is_duel: bool,
    /// For the endings that only the game can value.
    cursor: RefCell<Option<Box<dyn Cursor<'a> + 'a>>>,
}

impl<'a, I: Isa> Showdown<'a, I> {
    pub fn new(isa: I, setting: Setting<'a>, player: usize, play: usize) -> Self {
        Self { isa, setting, player, play, is_duel: setting.is_duel(), cursor: RefCell::new(None) }
    }

    /// Adds the value of each hand to `out`, or writes it there.
    #[inline(always)]
    pub fn ending<const DUEL: bool, const ADDS: bool>(
        &self,
        id: EndingId,
        line: &Line,
        out: &mut [Block],
    ) {
        let (isa, tables) = (self.isa, self.setting.payoffs.tables(self.setting.graph, id));
        let Some(tables) = tables.filter(|tables| tables.fits_vectors) else {
            if !ADDS {
                out.fill(ZERO);
            }
            return self.add_in_floats(id, line, None, out);
        };
        let values = if DUEL {
            let other = &tables.groupings[1 - self.player];
            let sums = line.ranges.by_play[0].sums::<I, true>(isa, other);
            let values = rows::correlate(isa, &sums.0[..other.prior.len()], tables.of(self.player));
            isa.mul(values, Block([line.chance; LANES]))
        } else {
            self.by_group(tables, line, None)
        };
        let groups = &tables.groupings[self.player].of_hand;
        if ADDS {
            rows::add_spread(isa, values, groups, out);
        } else {
            rows::spread(isa, values, groups, out);
        }
    }

    /// Writes a guess at the values after a strategy's raise that `caller` has no stored answer to.
    /// A call from every hand would flatter safe raises, so hands that are likely to raise again
    /// are taken to get a middling payoff instead.
    #[inline(always)]
    pub fn guess(&self, id: EndingId, caller: usize, line: &Line, out: &mut [Block]) {
        let Setting { graph, payoffs, .. } = self.setting;
        let (isa, tables) = (self.isa, payoffs.tables(graph, id));
        let calls = tables.and_then(|tables| Some(&tables.calls.as_ref()?[caller]));
        let share = calls.map(|calls| (caller, floats(calls)));
        let Some(tables) = tables.filter(|tables| tables.fits_vectors) else {
            out.fill(ZERO);
            return self.add_in_floats(id, line, share, out);
        };
        let values = if let Some(calls) = calls.filter(|_| self.is_duel) {
            let other = &tables.groupings[caller];
            let all = line.ranges.by_play[0].sums::<I, false>(isa, other);
            let (calling, table) = (isa.mul(all, calls[0]), tables.of(self.player));
            let called = rows::correlate(isa, &calling.0[..other.prior.len()], table);
            let rest = tables.middling(self.player) * isa.total(isa.sub(all, calling));
            isa.mul(isa.add(called, isa.splat(rest)), isa.splat(line.chance))
        } else {
            self.by_group(tables, line, share)
        };
        rows::spread(isa, values, &tables.groupings[self.player].of_hand, out);
    }

    /// Each responder of `line`, with the player whose payoff counts on that line and its weight.
    #[inline(always)]
    fn terms(&self, line: &Line, has_tables: bool) -> impl Iterator<Item = (usize, usize, f32)> {
        let (player, play, mut left) = (self.player, self.play, line.responders);
        let (is_zero_sum, others) = (self.setting.payoffs.is_zero_sum, self.others().count());
        std::iter::from_fn(move || {
            let responder = (left != 0).then(|| left.trailing_zeros() as usize)?;
            left &= left - 1;
            let (payee, weight) = match (play, responder == player, is_zero_sum) {
                (RESPONSE, ..) => (player, 1.0),
                (_, true, _) => (player, tuning::OWN_WEIGHT),
                (_, _, true) if has_tables => (responder, -1.0),
                (_, _, true) => (player, 1.0 / others as f32),
                (_, _, false) => (player, tuning::MISTAKE_WEIGHT),
            };
            Some((responder, payee, weight * line.chance))
        })
    }

    #[inline(always)]
    pub fn others(&self) -> impl Iterator<Item = usize> + use<I> {
        let player = self.player;
        (0..self.setting.graph.players()).filter(move |&other| other != player)
    }

    /// The range of `other` on the line of `responder`.
    #[inline(always)]
    fn range<'l>(&self, line: &Line<'l>, other: usize, responder: usize) -> &'l Range<'l> {
        let responds = other == responder && !self.is_duel;
        &line.ranges.of(other).by_play[if responds { RESPONSE } else { STRATEGY }]
    }

    /// The value of each of the player's groups. The reach outside `share` gets a middling payoff.
    #[inline(always)]
    fn by_group(&self, tables: &Tables, line: &Line, share: Share) -> Block {
        let (isa, mut sum) = (self.isa, ZERO);
        for (responder, payee, weight) in self.terms(line, true) {
            let table = tables.of(payee);
            let (mut partial, mut length) = ([0.0; PARTIAL], tables.totals);
            let (mut block, mut masses) = (ZERO, [1.0; 2]);
            for other in self.others() {
                let grouped = &tables.groupings[other];
                let mut sums = self.range(line, other, responder).sums::<I, false>(isa, grouped);
                if let Some((sharer, share)) = share {
                    masses[0] *= isa.total(sums);
                    if sharer == other {
                        sums.0.iter_mut().zip(share).for_each(|(sum, share)| *sum *= share);
                    }
                    masses[1] *= isa.total(sums);
                }
                let (weights, is_first) = (&sums.0[..grouped.prior.len()], length == tables.totals);
                length -= weights.len() - 1;
                for start in (0..length).step_by(LANES) {
                    let from = if is_first { table } else { &partial };
                    block = rows::correlate(isa, weights, &from[start..]);
                    partial[start..start + LANES].copy_from_slice(&block.0);
                }
            }
            if share.is_some() {
                block = isa.add(block, isa.splat(tables.middling(payee) * (masses[0] - masses[1])));
            }
            sum = isa.mul_add(block, Block([weight; LANES]), sum);
        }
        sum
    }

    /// The plain way, for an ending with many groups or with no tables.
    #[inline(never)]
    fn add_in_floats(&self, id: EndingId, line: &Line, share: Share, out: &mut [Block]) {
        let Setting { graph, payoffs, .. } = self.setting;
        let Some(tables) = payoffs.tables(graph, id) else {
            return self.add_by_game(id, line, out);
        };
        let mut values = vec![0.0; tables.groupings[self.player].prior.len()];
        for (responder, payee, weight) in self.terms(line, true) {
            let (table, mut all) = (&tables.of(payee)[..tables.totals], 1.0);
            let sums = |other: usize| {
                let grouped = &tables.groupings[other];
                let reach = self.range(line, other, responder).reach;
                let mut sums =
                    rows::many_group_sums(self.isa, reach, &grouped.of_hand, grouped.prior.len());
                all *= sums.iter().sum::<f64>();
                if let Some((_, share)) = share.filter(|&(sharer, _)| sharer == other) {
                    sums.iter_mut().zip(share).for_each(|(sum, &share)| *sum *= f64::from(share));
                }
                sums
            };
            let sums: Vec<Vec<f64>> = self.others().map(sums).collect();
            let totals = convolve(sums.iter().map(Vec::as_slice));
            let rest = f64::from(tables.middling(payee)) * (all - totals.iter().sum::<f64>());
            for (group, value) in values.iter_mut().enumerate() {
                let terms = totals.iter().zip(&table[group..]).map(|(a, &b)| a * f64::from(b));
                *value += weight * (terms.sum::<f64>() + rest) as f32;
            }
        }
        rows::add_many_spread(self.isa, &values, &tables.groupings[self.player].of_hand, out);
    }

    fn add_by_game(&self, id: EndingId, line: &Line, out: &mut [Block]) {
        let Setting { graph, payoffs, .. } = self.setting;
        let Ending { path, hands, .. } = &graph.endings[id];
        let mut cursor = self.cursor.borrow_mut();
        let cursor = cursor.get_or_insert_with(|| self.setting.source().paying().cursor());
        cursor.seek(path);
        for (responder, _, weight) in self.terms(line, false) {
            let by_group = |(other, &set): (usize, &u32)| {
                let count = graph.hands[set].count;
                let grouping = cursor.grouping(other);
                let mut sums = vec![0.0; grouping.map_or(count, |own| own.groups())];
                if other != self.player {
                    let reach = &floats(self.range(line, other, responder).reach)[..count];
                    for (hand, &reach) in reach.iter().enumerate() {
                        sums[grouping.map_or(hand, |own| own.of_hand()[hand].into())] +=
                            f64::from(reach);
                    }
                }
                sums
            };
            let reach: Vec<Vec<f64>> = hands.iter().enumerate().map(by_group).collect();
            let mass: f64 = self.others().map(|other| reach[other].iter().sum::<f64>()).product();
            let mut values = vec![0.0; reach[self.player].len()];
            cursor.showdown(
                self.player,
                &reach.iter().map(Vec::as_slice).collect::<Vec<_>>(),
                &mut values,
            );
            let (grouping, count) =
                (cursor.grouping(self.player), graph.hands[hands[self.player]].count);
            for (hand, out) in floats_mut(out)[..count].iter_mut().enumerate() {
                let value = values[grouping.map_or(hand, |own| own.of_hand()[hand].into())];
                *out += weight * ((value - payoffs.offset * mass) / payoffs.scale) as f32;
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::public::Rules;
    use crate::games::LiarsDice;
    use crate::solve::cfr::random_weights;
    use crate::solve::grow::graph::ROOT;
    use crate::solve::grow::line::with_ranges;
    use crate::solve::grow::{Known, Payoffs};
    use crate::solve::simd::vector::with_isa;

    #[test]
    fn a_duels_guess_is_the_plain_one() {
        let game = LiarsDice::builder().dice([3, 2]).build().unwrap();
        let rules: &dyn Rules = &game;
        let (known, payoffs) = (Known::new(rules), Payoffs::of_game(rules));
        let (setting, graph) = (known.setting(&payoffs, Some(&rules)), &known.graph);
        let root = &graph.states[ROOT];
        let [own, other] = [0, 1].map(|player| graph.hands_of(root, player));
        let (mut reach, mut random) = (other.prior.to_vec(), random_weights(1, 0));
        floats_mut(&mut reach).iter_mut().for_each(|reach| *reach *= random() as f32);
        let mut hedged = 0;
        for raise in root.raises.clone() {
            let id = graph.move_of(root, raise).ending.unwrap();
            let calls = payoffs.tables(graph, id).unwrap().calls.as_ref().unwrap();
            with_ranges(&[(1, [&reach, &reach])], None, &mut |ranges| {
                let line = Line { ranges, responders: 2, chance: 0.5, own: &[] };
                let [mut fast, mut plain, mut called] =
                    [(); 3].map(|()| vec![ZERO; own.prior.len()]);
                with_isa!(|isa| {
                    let showdown = Showdown::new(isa, setting, 0, STRATEGY);
                    showdown.guess(id, 1, &line, &mut fast);
                    showdown.add_in_floats(id, &line, Some((1, floats(&calls[1]))), &mut plain);
                    showdown.add_in_floats(id, &line, None, &mut called);
                });
                let is_near = |other: &[Block]| {
                    let pairs = floats(&fast).iter().zip(floats(other));
                    pairs.take(own.count).all(|(one, other)| (one - other).abs() < 1e-5)
                };
                assert!(is_near(&plain), "{raise}");
                hedged += usize::from(!is_near(&called));
            });
        }
        assert!(hedged > 0);
    }
}
