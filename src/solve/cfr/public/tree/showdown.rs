//! An ending as a small table of payoffs, so that the traversal need not call the game.
//!
//! A showdown is linear in each opponent's reach. So the table is filled by calling the game once
//! for each combination of the opponents' groups of hands.

use std::sync::Arc;

use smallvec::SmallVec;

use crate::game::public::{Cursor, Grouping};
use crate::solve::cfr::public::simd::kernels::{self, MAX_GROUPS};
use crate::solve::cfr::public::simd::vector::{
    Block, Groups, Isa, LANES, ZERO, blocks_for, floats, padded,
};
use crate::solve::tuning::public::MAX_ROWS;

pub(crate) struct Showdown {
    parts: Vec<Part>,
}

/// One player's part of a table.
struct Part {
    /// Each hand's group; `None` where each hand is its own.
    group_of: Option<Arc<[Groups]>>,
    groups: usize,
    /// For each combination of the others' groups, a padded vector of the own groups' payoffs.
    rows: Vec<Block>,
}

impl Showdown {
    /// The table of the ending at `cursor`, where the players have so many `hands`, if it is small.
    /// `numbers` gives a grouping in the form that [`group_numbers`] makes.
    pub fn tabulate(
        cursor: &dyn Cursor,
        hands: &[usize],
        mut numbers: impl FnMut(&Grouping) -> Arc<[Groups]>,
    ) -> Option<Self> {
        let groupings: Vec<_> = (0..hands.len()).map(|player| cursor.grouping(player)).collect();
        let count =
            |(grouping, &hands): (&Option<&Grouping>, _)| grouping.map_or(hands, Grouping::groups);
        let groups: Vec<usize> = groupings.iter().zip(hands).map(count).collect();
        let combinations = groups.iter().try_fold(1, |all: usize, &own| all.checked_mul(own))?;
        if groups.iter().any(|&own| own > MAX_GROUPS || combinations / own > MAX_ROWS) {
            return None;
        }
        // Two players with few hands are quickest served by a row a hand, with no sums at all.
        let by_hand = hands.len() == 2 && hands.iter().all(|&hands| hands <= LANES);
        let part = |player: usize| {
            let rows = probe(cursor, &groups, player);
            if !by_hand {
                let group_of = groupings[player].map(&mut numbers);
                let rows = rows.into_iter().flat_map(|row| padded(row.into_iter())).collect();
                return Part { group_of, groups: groups[player], rows };
            }
            let groups_of = |player: usize| {
                let group =
                    |hand: usize| groupings[player].map_or(hand, |g| g.of_hand()[hand].into());
                (0..hands[player]).map(group).collect::<Vec<usize>>()
            };
            let own = groups_of(player);
            let row = |other: usize| padded(own.iter().map(|&own| rows[other][own]));
            let rows = groups_of(1 - player).into_iter().flat_map(row).collect();
            Part { group_of: None, groups: hands[player], rows }
        };
        Some(Self { parts: (0..hands.len()).map(part).collect() })
    }

    /// Equal for equal tables, as long as equal groupings are one object.
    pub fn contents(&self) -> Vec<usize> {
        let mut words = Vec::new();
        for part in &self.parts {
            words.extend([part.groups, part.grouping_id()]);
            words.extend_from_slice(bytemuck::cast_slice(&part.rows));
        }
        words
    }

    /// Whether `player` gets at least as much here as in `other`, whatever the hands.
    pub fn dominates(&self, other: &Self, player: usize) -> bool {
        let shape = |part: &Part| (part.groups, part.grouping_id());
        let (own, others) = (floats(&self.parts[player].rows), floats(&other.parts[player].rows));
        self.parts.iter().map(shape).eq(other.parts.iter().map(shape))
            && own.iter().zip(others).all(|(own, other)| own >= other)
    }

    /// The largest amount that `player` wins or loses.
    pub fn stakes(&self, player: usize) -> f32 {
        floats(&self.parts[player].rows).iter().fold(0.0, |most, payoff| payoff.abs().max(most))
    }

    /// Adds to `out` what each of `player`'s hands wins against the others' `reaches`.
    #[inline(always)]
    pub fn add_values<I: Isa>(
        &self,
        isa: I,
        player: usize,
        reaches: &[&[Block]],
        out: &mut [Block],
    ) {
        let own = &self.parts[player];
        let [first, second] = self.parts.as_slice() else {
            return self.add_values_apart(isa, player, reaches, out);
        };
        let (other, reach) = if player == 0 { (second, reaches[1]) } else { (first, reaches[0]) };
        if let ([sum], [reach], None, None) = (&mut *out, reach, &own.group_of, &other.group_of) {
            return kernels::add_rows(isa, &own.rows, reach, sum);
        }
        let mut sums = [0.0; MAX_GROUPS];
        own.add_rows(isa, other.weights(isa, reach, &mut sums), out);
    }

    /// Keeps the code for three or more players out of the traversal's many copies of this.
    #[inline(never)]
    fn add_values_apart<I: Isa>(
        &self,
        isa: I,
        player: usize,
        reaches: &[&[Block]],
        out: &mut [Block],
    ) {
        isa.enter(
            #[inline(always)]
            || self.add_values_among_many(isa, player, reaches, out),
        );
    }

    #[inline(always)]
    fn add_values_among_many<I: Isa>(
        &self,
        isa: I,
        player: usize,
        reaches: &[&[Block]],
        out: &mut [Block],
    ) {
        let (mut sums, mut products) = ([0.0; MAX_GROUPS], SmallVec::<[f32; MAX_ROWS]>::new());
        products.push(1.0);
        for (other, (part, reach)) in self.parts.iter().zip(reaches).enumerate().rev() {
            if other != player {
                let (weights, known) = (part.weights(isa, reach, &mut sums), products.len());
                products.resize(known * weights.len(), 0.0);
                let (first, rest) = products.split_at_mut(known);
                for (row, weight) in rest.chunks_exact_mut(known).zip(&weights[1..]) {
                    row.iter_mut().zip(&*first).for_each(|(slot, known)| *slot = known * weight);
                }
                first.iter_mut().for_each(|slot| *slot *= weights[0]);
            }
        }
        self.parts[player].add_rows(isa, &products, out);
    }
}

impl Part {
    fn grouping_id(&self) -> usize {
        self.group_of.as_ref().map_or(0, |groups| groups.as_ptr().addr())
    }

    /// The reach of each group.
    #[inline(always)]
    fn weights<'a, I: Isa>(&self, isa: I, reach: &'a [Block], sums: &'a mut [f32]) -> &'a [f32] {
        let Some(group_of) = &self.group_of else {
            return &floats(reach)[..self.groups];
        };
        kernels::sum_by_group(isa, reach, group_of, &mut sums[..self.groups]);
        &sums[..self.groups]
    }

    #[inline(always)]
    fn add_rows<I: Isa>(&self, isa: I, weights: &[f32], out: &mut [Block]) {
        if self.groups <= LANES {
            self.add_rows_of_width::<I, 1>(isa, weights, out);
        } else {
            self.add_rows_of_width::<I, 2>(isa, weights, out);
        }
    }

    #[inline(always)]
    fn add_rows_of_width<I: Isa, const WIDTH: usize>(
        &self,
        isa: I,
        weights: &[f32],
        out: &mut [Block],
    ) {
        let mut by_group = [ZERO; WIDTH];
        for (row, &weight) in self.rows.as_chunks::<WIDTH>().0.iter().zip(weights) {
            kernels::add_scaled(isa, &mut by_group, row, weight);
        }
        match &self.group_of {
            Some(group_of) => kernels::add_by_group(isa, &by_group, group_of, out),
            None => kernels::add_scaled(isa, out, &by_group, 1.0),
        }
    }
}

/// Each hand's group. The padding copies the last hand, so that it wants nothing of its own.
pub(crate) fn group_numbers(grouping: &Grouping) -> Arc<[Groups]> {
    let of_hand = grouping.of_hand();
    let group = |hand: usize| of_hand[hand.min(of_hand.len() - 1)].into();
    let block = |block: usize| Groups(std::array::from_fn(|lane| group(block * LANES + lane)));
    (0..blocks_for(of_hand.len())).map(block).collect()
}

/// Asks the game what `player`'s groups win against each combination of the others' groups.
fn probe(cursor: &dyn Cursor, groups: &[usize], player: usize) -> Vec<Vec<f64>> {
    // A window on this is a vector with a 1 in any chosen place.
    let mut spike = [0.0; 2 * MAX_GROUPS];
    spike[MAX_GROUPS] = 1.0;
    let row = |mut combination: usize| {
        let mut reaches: SmallVec<[&[f64]; 4]> = SmallVec::from_elem(&spike[..0], groups.len());
        for other in (0..groups.len()).rev().filter(|&other| other != player) {
            reaches[other] = &spike[MAX_GROUPS - combination % groups[other]..][..groups[other]];
            combination /= groups[other];
        }
        let mut values = vec![0.0; groups[player]];
        cursor.showdown(player, &reaches, &mut values);
        values
    };
    (0..groups.iter().product::<usize>() / groups[player]).map(row).collect()
}
