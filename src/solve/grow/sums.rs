//! Finds out whether an ending pays by the sum of the players' groups, and tabulates it if so.
//!
//! The game is only asked for showdowns, so it cannot claim a shape that it does not have.

use std::hash::{Hash, Hasher};
use std::sync::LazyLock;

use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use rustc_hash::FxHasher;
use smallvec::{SmallVec, smallvec};

use super::graph::{Claim, Graph, Sums};
use crate::game::Grouping;
use crate::game::public::Cursor;

/// Numbers with no pattern, enough for any player's groups.
static ARBITRARY: LazyLock<Vec<f64>> = LazyLock::new(|| {
    let mut random = ChaCha8Rng::seed_from_u64(0);
    (0..1024).map(|_| random.random_range(0.5..1.0)).collect()
});

fn arbitrary_reach(groups: impl Iterator<Item = usize>) -> SmallVec<[&'static [f64]; 6]> {
    groups.enumerate().map(|(player, count)| &ARBITRARY[23 * player..][..count]).collect()
}

/// A hash of the groups, of the claim, and of what the first `players` get against one reach.
pub fn fingerprint(cursor: &dyn Cursor, groupings: &[&Grouping], players: usize) -> u64 {
    let reach = arbitrary_reach(groupings.iter().map(|own| own.groups()));
    let mut hasher = FxHasher::default();
    cursor.claimed_total().hash(&mut hasher);
    groupings.iter().for_each(|own| own.id().hash(&mut hasher));
    for player in 0..players {
        let mut values: SmallVec<[f64; 16]> = smallvec![0.0; reach[player].len()];
        cursor.showdown(player, &reach, &mut values);
        // A change of sign alone must reach the low bits too.
        values.iter().for_each(|value| (value.to_bits() ^ value.to_bits() >> 31).hash(&mut hasher));
    }
    hasher.finish()
}

/// The weight of each sum of one group from each of `parts`.
pub fn convolve<'a>(parts: impl Iterator<Item = &'a [f64]>) -> Vec<f64> {
    parts.fold(vec![1.0], |before, part| {
        let mut after = vec![0.0; before.len() + part.len() - 1];
        for (total, weight) in before.iter().enumerate() {
            after[total..].iter_mut().zip(part).for_each(|(sum, own)| *sum += weight * own);
        }
        after
    })
}

/// All but the entry of `player`.
fn others<T: Copy>(all: &[T], player: usize) -> impl Iterator<Item = T> {
    all.iter().enumerate().filter(move |&(other, _)| other != player).map(|(_, &own)| own)
}

/// `None` unless the ending at `cursor` pays by the sum alone.
pub fn tabulate(cursor: &dyn Cursor, graph: &Graph, groupings: Vec<u32>) -> Option<Sums> {
    let priors: Vec<&[f64]> = groupings.iter().map(|&id| &graph.groupings[id].prior[..]).collect();
    let counts: Vec<usize> = priors.iter().map(|prior| prior.len()).collect();
    let all = (0..counts.len()).map(|player| table(cursor, &counts, player));
    let mut tables: Vec<Vec<f64>> = all.collect::<Option<_>>()?;
    if tables.iter().all(|table| *table == tables[0]) {
        tables.truncate(1);
    }
    let claim = cursor.claimed_total().map(|claimed| {
        let at_least = |chances: &[f64], total| chances.iter().skip(total).sum::<f64>() as f32;
        let given = |player: usize| {
            let chances = convolve(others(&priors, player));
            (0..counts[player]).map(|own| at_least(&chances, claimed.saturating_sub(own))).collect()
        };
        let odds = at_least(&convolve(priors.iter().copied()), claimed);
        Claim { odds, odds_given: (0..counts.len()).map(given).collect() }
    });
    Some(Sums { groupings, tables, claim })
}

fn table(cursor: &dyn Cursor, counts: &[usize], player: usize) -> Option<Vec<f64>> {
    let (own, last) = (counts[player], others(counts, player).map(|count| count - 1).sum());
    let mut table = vec![0.0; last + own];
    for sum in (0..last).step_by(own).chain([last]) {
        let mut left: usize = sum;
        let certain = |(other, &count): (usize, &usize)| {
            let group = if other == player { 0 } else { left.min(count - 1) };
            left -= group;
            (0..count).map(|any| f64::from(any == group)).collect()
        };
        let reach: Vec<Vec<f64>> = counts.iter().enumerate().map(certain).collect();
        let reach: Vec<&[f64]> = reach.iter().map(Vec::as_slice).collect();
        cursor.showdown(player, &reach, &mut table[sum..][..own]);
    }
    let (reach, mut values) = (arbitrary_reach(counts.iter().copied()), vec![0.0; own]);
    cursor.showdown(player, &reach, &mut values);
    let weights = convolve(others(&reach, player));
    let agrees = |(group, value): (usize, &f64)| {
        let terms = weights.iter().zip(&table[group..]).map(|(weight, payoff)| weight * payoff);
        (terms.clone().sum::<f64>() - value).abs() <= 1e-11 * terms.map(f64::abs).sum::<f64>()
    };
    values.iter().enumerate().all(agrees).then_some(table)
}
