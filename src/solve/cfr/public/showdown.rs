//! Endings as small tables, so that the traversal need not ask the game.
//!
//! A showdown is linear in each other player's reach. Asking the game about one group of each at a
//! time therefore gives all there is to know, and endings with equal tables share one.

use std::sync::Arc;

use pulp::Simd;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::kernels::{self, Block, LANES, floats};
use crate::game::public::{Cursor, Grouping};

/// The most combinations of the others' groups that are tabulated.
const MAX_ROWS: usize = 256;

#[derive(Clone)]
pub(super) struct Showdown {
    players: Vec<Side>,
}

/// One player's part of a table.
#[derive(Clone)]
struct Side {
    /// Each hand's group number; `None` where each hand is its own group.
    group_of: Option<Arc<[Block]>>,
    groups: usize,
    /// For each combination of the others' groups, the payoff of each own group.
    rows: Vec<Block>,
}

impl Showdown {
    /// Adds to `out` what each of `player`'s hands wins against the others' `reaches`.
    #[inline(always)]
    pub fn add_values<S: Simd>(
        &self,
        simd: S,
        player: usize,
        reaches: &[&[Block]],
        out: &mut [Block],
    ) {
        let own = &self.players[player];
        let mut by_group = [Block::default()];
        let mut sums = [0.0; LANES];
        if let [_, _] = reaches {
            let weights = self.players[1 - player].weights(simd, reaches[1 - player], &mut sums);
            for (row, &weight) in own.rows.iter().zip(weights) {
                kernels::add_scaled(simd, &mut by_group, std::slice::from_ref(row), weight);
            }
        } else {
            let mut products = SmallVec::<[f32; 64]>::from_elem(1.0, 1);
            for (other, (side, reach)) in self.players.iter().zip(reaches).enumerate() {
                if other != player {
                    products = outer_product(&products, side.weights(simd, reach, &mut sums));
                }
            }
            for (row, &weight) in own.rows.iter().zip(&products) {
                kernels::add_scaled(simd, &mut by_group, std::slice::from_ref(row), weight);
            }
        }
        match &own.group_of {
            Some(group_of) => {
                kernels::add_by_group(simd, &by_group[0].0[..own.groups], group_of, out)
            }
            None => kernels::add_scaled(simd, out, &by_group, 1.0),
        }
    }
}

#[inline(always)]
fn outer_product(a: &[f32], b: &[f32]) -> SmallVec<[f32; 64]> {
    let mut products = SmallVec::from_elem(0.0, a.len() * b.len());
    for (row, a) in products.chunks_exact_mut(b.len()).zip(a) {
        row.iter_mut().zip(b).for_each(|(product, b)| *product = a * b);
    }
    products
}

impl Side {
    #[inline(always)]
    fn weights<'a, S: Simd>(
        &self,
        simd: S,
        reach: &'a [Block],
        sums: &'a mut [f32; LANES],
    ) -> &'a [f32] {
        let Some(group_of) = &self.group_of else {
            return &floats(reach)[..self.groups];
        };
        kernels::sum_by_group(simd, reach, group_of, &mut sums[..self.groups]);
        &sums[..self.groups]
    }
}

/// The tables of one tree.
#[derive(Clone, Default)]
pub(super) struct Showdowns {
    tables: Vec<Showdown>,
    /// By the groupings' ids and the bits of the payoffs.
    known: FxHashMap<Vec<usize>, u32>,
    groupings: FxHashMap<usize, Arc<[Block]>>,
    bytes: usize,
}

impl Showdowns {
    #[inline(always)]
    pub fn get(&self, table: u32) -> &Showdown {
        &self.tables[table as usize]
    }

    pub fn bytes(&self) -> usize {
        self.bytes
    }

    /// The table of the ending at `cursor`, where the players have so many `hands`, if it is small.
    pub fn tabulate(&mut self, cursor: &dyn Cursor, hands: &[usize]) -> Option<u32> {
        let groupings: SmallVec<[_; 4]> =
            (0..hands.len()).map(|player| cursor.grouping(player)).collect();
        let count =
            |(grouping, &hands): (&Option<&Grouping>, _)| grouping.map_or(hands, Grouping::groups);
        let groups: SmallVec<[usize; 4]> = groupings.iter().zip(hands).map(count).collect();
        let combinations =
            groups.iter().try_fold(1, |all: usize, &groups| all.checked_mul(groups))?;
        if groups.iter().any(|&groups| groups > LANES || combinations / groups > MAX_ROWS) {
            return None;
        }
        let rows: Vec<Vec<Block>> =
            (0..hands.len()).map(|player| probe(cursor, &groups, player)).collect();
        let mut key: Vec<usize> =
            groupings.iter().map(|grouping| grouping.map_or(0, Grouping::id)).collect();
        key.extend_from_slice(&groups);
        for (rows, &groups) in rows.iter().zip(&groups) {
            key.extend(
                rows.iter()
                    .flat_map(|row| &row.0[..groups])
                    .map(|payoff| payoff.to_bits() as usize),
            );
        }
        if let Some(&table) = self.known.get(&key) {
            return Some(table);
        }
        self.bytes += size_of_val(key.as_slice())
            + rows.iter().map(|rows| size_of_val(rows.as_slice())).sum::<usize>();
        // Two players with few hands are quickest served by a row a hand, with no sums at all.
        let by_hand = hands.len() == 2 && hands.iter().all(|&hands| hands <= LANES);
        let side = |(player, rows): (usize, Vec<Block>)| match by_hand {
            true => ungrouped(&rows, &groupings, hands, player),
            false => Side {
                group_of: groupings[player].map(|g| self.numbers(g)),
                groups: groups[player],
                rows,
            },
        };
        let players = rows.into_iter().enumerate().map(side).collect();
        self.tables.push(Showdown { players });
        self.known.insert(key, self.tables.len() as u32 - 1);
        Some(self.tables.len() as u32 - 1)
    }

    fn numbers(&mut self, grouping: &Grouping) -> Arc<[Block]> {
        let numbers =
            || kernels::padded(grouping.of_hand().iter().map(|&group| group.into())).into();
        self.groupings.entry(grouping.id()).or_insert_with(numbers).clone()
    }
}

/// Asks the game what `player`'s groups win against each combination of the others' groups.
fn probe(cursor: &dyn Cursor, groups: &[usize], player: usize) -> Vec<Block> {
    // A window on this is a vector with a 1 in any chosen place.
    let mut spike = [0.0; 2 * LANES];
    spike[LANES] = 1.0;
    let row = |mut combination: usize| {
        let mut reaches: SmallVec<[&[f64]; 4]> = SmallVec::from_elem(&spike[..0], groups.len());
        for other in (0..groups.len()).rev().filter(|&other| other != player) {
            reaches[other] = &spike[LANES - combination % groups[other]..][..groups[other]];
            combination /= groups[other];
        }
        let mut values = [0.0; LANES];
        cursor.showdown(player, &reaches, &mut values[..groups[player]]);
        Block(values.map(|value| value as f32))
    };
    (0..groups.iter().product::<usize>() / groups[player]).map(row).collect()
}

fn ungrouped(
    rows: &[Block],
    groupings: &[Option<&Grouping>],
    hands: &[usize],
    player: usize,
) -> Side {
    let group =
        |player: usize, hand: usize| groupings[player].map_or(hand, |g| g.of_hand()[hand].into());
    let row = |other_hand: usize| {
        let payoffs = &rows[group(1 - player, other_hand)].0;
        Block(std::array::from_fn(|hand| {
            if hand < hands[player] { payoffs[group(player, hand)] } else { 0.0 }
        }))
    };
    Side { group_of: None, groups: hands[player], rows: (0..hands[1 - player]).map(row).collect() }
}
