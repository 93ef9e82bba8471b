//! The payoffs of the flat tree as a sparse matrix for each player.
//!
//! Entries are grouped by the next player's sequence. Good strategies never play most sequences,
//! so most groups are never looked at. Groups that differ only by a shift of their rows, as those
//! of different bids do, share one pattern.

use std::hash::BuildHasher;
use std::ops::Range;

use rustc_hash::{FxBuildHasher, FxHashMap};

use super::payoffs::{Payoffs, Plan, Segment};
use crate::parallel;
use crate::solve::tuning::flat::{ENTRIES_PER_BAND, MAX_BAND_GROUPS};
use crate::tree::{Decisions, EMPTY_SEQUENCE, Run, SequenceForm, zeros};

/// A band is sorted in about this many batches, of at least so many entries, to save memory.
const BATCHES: usize = 24;
const LEAST_BATCH: usize = 1 << 20;
/// Past this many patterns, looking for an equal one is not worth its memory.
const MAX_SHARED_PATTERNS: usize = 1 << 17;

pub(super) struct Matrices(Vec<Matrix>);

struct Matrix {
    /// The players other than the owner. The first one's sequences group the entries.
    others: Vec<usize>,
    segments: Vec<Segment>,
    bands: Vec<Band>,
}

/// The entries of a range of the owner's sequences. Each utility sums its entries in one order
/// however the bands are cut, so the result does not depend on the number of threads.
#[derive(Default)]
struct Band {
    rows: Range<usize>,
    /// Each group's first row, counted from the band's, and its pattern.
    groups: Vec<[u32; 2]>,
    /// Where each pattern begins, and where the last one ends.
    starts: Vec<usize>,
    /// For each entry its row, less the group's first, and then the remaining others' sequences.
    places: Vec<u32>,
    weights: Vec<f64>,
}

impl Matrices {
    pub fn new(form: &SequenceForm) -> Self {
        Self(parallel::map(0..form.players(), |owner| Matrix::new(form, owner)))
    }
}

impl Payoffs for Matrices {
    fn segments(&self, player: usize) -> Vec<Segment> {
        self.0[player].segments.clone()
    }

    fn add_utilities(&self, player: usize, first: usize, plans: &[Plan], utilities: &mut [f64]) {
        let Matrix { others, bands, .. } = &self.0[player];
        let rows = first..first + utilities.len();
        if let Some(band) = bands.iter().find(|band| band.rows == rows) {
            return band.multiply(others, plans, utilities);
        }
        let parts = utilities.chunks_mut(bands[0].rows.len()).zip(bands);
        parallel::map(parts, |(utilities, band)| band.multiply(others, plans, utilities));
    }
}

impl Matrix {
    fn new(form: &SequenceForm, owner: usize) -> Self {
        let (players, own) = (form.players(), &form.decisions[owner]);
        let others: Vec<usize> = (1..players).map(|step| (owner + step) % players).collect();
        let groups = others.first().map_or(1, |&other| form.decisions[other].sequences());
        let count = (form.endings.len() / ENTRIES_PER_BAND).min(1 + MAX_BAND_GROUPS / groups);
        let count = count.clamp(1, rayon::current_num_threads());
        let segments = segments(own, count);
        let rows: Vec<Range<usize>> = if segments.len() > 1 {
            segments.iter().map(|segment| segment.sequences.clone()).collect()
        } else {
            let (all, width) = (own.sequences(), own.sequences().div_ceil(count));
            (0..all).step_by(width).map(|first| first..all.min(first + width)).collect()
        };
        let band = |rows| Source { form, owner, others: &others, rows }.band(groups);
        let bands = parallel::map(rows, band);
        Self { others, segments, bands }
    }
}

/// Up to `count` segments of about one size.
fn segments(own: &Decisions, count: usize) -> Vec<Segment> {
    let (mut segments, share) = (Vec::new(), own.sequences() / count);
    let (mut sets, mut sequences, mut lowest) = (own.sets.len(), own.sequences(), usize::MAX);
    for (index, set) in own.sets.iter().enumerate().rev().take_while(|_| count > 1) {
        if set.parent != EMPTY_SEQUENCE {
            lowest = lowest.min(set.parent as usize);
        }
        let first = set.sequences().start;
        if lowest >= first && (sequences - first).min(first) >= share - share / 8 && index > 0 {
            segments.push(Segment { sets: index..sets, sequences: first..sequences });
            (sets, sequences) = (index, first);
        }
    }
    segments.push(Segment { sets: 0..sets, sequences: 0..sequences });
    segments.reverse();
    segments
}

/// The endings that belong in one band.
struct Source<'a> {
    form: &'a SequenceForm,
    owner: usize,
    others: &'a [usize],
    rows: Range<usize>,
}

impl Source<'_> {
    /// Calls `visit` with the group, row, weight, run and offsets of each entry in these `groups`.
    #[inline(always)]
    fn scan(&self, groups: Range<usize>, mut visit: impl FnMut(usize, u32, f64, &Run, &[u32])) {
        let (endings, owner, next) = (&self.form.endings, self.owner, self.others.first().copied());
        let meets = |run: &Run, player: usize, range: &Range<usize>| {
            (run.lowest[player] as usize) < range.end && run.highest[player] as usize >= range.start
        };
        for run in &endings.runs {
            if !meets(run, owner, &self.rows) || next.is_some_and(|next| !meets(run, next, &groups))
            {
                continue;
            }
            let lowest = &run.lowest[..];
            for (offsets, &outcome) in run.offsets.chunks_exact(lowest.len()).zip(&*run.outcomes) {
                let row = (lowest[owner] + offsets[owner]) as usize;
                let group = next.map_or(0, |next| (lowest[next] + offsets[next]) as usize);
                if self.rows.contains(&row) && groups.contains(&group) {
                    let (chance, payoffs) = endings.outcome(outcome);
                    let weight = chance * payoffs[owner];
                    if weight != 0.0 {
                        visit(group, (row - self.rows.start) as u32, weight, run, offsets);
                    }
                }
            }
        }
    }

    fn band(&self, groups: usize) -> Band {
        // Until a group is sorted, its slots hold its length, and its next free place in the batch.
        let mut slots = zeros::<[u32; 2]>(groups);
        self.scan(0..groups, |group, _, _, _, _| slots[group][0] += 1);
        let (width, room) = (self.others.len().max(1), self.form.endings.len() / BATCHES);
        let mut band = Band { rows: self.rows.clone(), starts: vec![0], ..Band::default() };
        let (mut places, mut weights, mut known) = (Vec::new(), Vec::new(), FxHashMap::default());
        let mut batch = 0..0;
        while batch.end < groups {
            let mut entries = 0;
            batch.start = batch.end;
            while batch.end < groups && entries < room.max(LEAST_BATCH) {
                slots[batch.end][1] = entries as u32;
                entries += slots[batch.end][0] as usize;
                batch.end += 1;
            }
            places.resize(entries * width, 0);
            weights.resize(entries, 0.0);
            self.scan(batch.clone(), |group, row, weight, run, offsets| {
                let entry = slots[group][1] as usize;
                slots[group][1] += 1;
                (places[entry * width], weights[entry]) = (row, weight);
                for (index, &other) in self.others.iter().enumerate().skip(1) {
                    places[entry * width + index] = run.lowest[other] + offsets[other];
                }
            });
            for slot in &mut slots[batch.clone()] {
                let (start, end) = ((slot[1] - slot[0]) as usize, slot[1] as usize);
                let places = &mut places[start * width..end * width];
                let first = places.first().copied().unwrap_or(0);
                places.iter_mut().step_by(width).for_each(|row| *row = row.wrapping_sub(first));
                *slot = [first, band.pattern(places, &weights[start..end], width, &mut known)];
            }
        }
        Band { groups: slots, ..band }
    }
}

impl Band {
    /// The number of the pattern with these entries, which is added if it is not `known`.
    fn pattern(
        &mut self,
        places: &[u32],
        weights: &[f64],
        width: usize,
        known: &mut FxHashMap<u64, u32>,
    ) -> u32 {
        let hash = FxBuildHasher.hash_one((places, bytemuck::cast_slice::<_, u64>(weights)));
        if let Some(&old) = known.get(&hash)
            && self.entries(old, width) == (places, weights)
        {
            return old;
        }
        let new = self.starts.len() as u32 - 1;
        if known.len() < MAX_SHARED_PATTERNS {
            known.insert(hash, new);
        }
        self.places.extend_from_slice(places);
        self.weights.extend_from_slice(weights);
        self.starts.push(self.weights.len());
        new
    }

    #[inline(always)]
    fn entries(&self, pattern: u32, width: usize) -> (&[u32], &[f64]) {
        let (start, end) = (self.starts[pattern as usize], self.starts[pattern as usize + 1]);
        (&self.places[start * width..end * width], &self.weights[start..end])
    }

    fn multiply(&self, others: &[usize], plans: &[Plan], utilities: &mut [f64]) {
        let mut add_group = |group: usize, reach: f64| {
            let [first, pattern] = self.groups[group];
            let (rows, weights) = self.entries(pattern, 1);
            for (&row, weight) in rows.iter().zip(weights) {
                utilities[first.wrapping_add(row) as usize] += reach * weight;
            }
        };
        match *others {
            [] => add_group(0, 1.0),
            [other] => plans[other].for_each(add_group),
            [next, ref remaining @ ..] => plans[next].for_each(|group, reach| {
                let [first, pattern] = self.groups[group];
                let (places, weights) = self.entries(pattern, others.len());
                for (place, weight) in places.chunks_exact(others.len()).zip(weights) {
                    let factors = remaining.iter().zip(&place[1..]);
                    let rest: f64 =
                        factors.map(|(&p, &own)| plans[p].reach[own as usize]).product();
                    utilities[first.wrapping_add(place[0]) as usize] += reach * weight * rest;
                }
            }),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::games::{Kuhn, LiarsDice};
    use crate::solve::cfr::random_weights;
    use crate::tree::Tree;
    use crate::{Bytes, Game, eval};

    fn assert_matches_the_plain_sum(game: &impl Game) {
        let form = Tree::compile(game, Bytes::DEFAULT_LIMIT).unwrap().form;
        let mut random = random_weights(1, 0);
        let mut reach = |count| (0..count).map(|_| (random() - 0.1).max(0.0)).collect::<Vec<_>>();
        let plain: Vec<_> = form.decisions.iter().map(|own| reach(own.sequences())).collect();
        let plans: Vec<_> = plain.iter().cloned().map(Plan::unlisted).collect();
        let pool = rayon::ThreadPoolBuilder::new().num_threads(3).build().unwrap();
        let matrices = pool.install(|| Matrices::new(&form));
        for player in 0..form.players() {
            let expected = eval::flat::utilities(&form, &plain, player);
            let mut found = vec![0.0; expected.len()];
            for Segment { sequences, .. } in matrices.segments(player) {
                matrices.add_utilities(player, sequences.start, &plans, &mut found[sequences]);
            }
            assert!(found.iter().zip(&expected).all(|(a, b)| (a - b).abs() < 1e-14));
        }
    }

    #[test]
    fn shared_patterns_in_bands_give_the_utilities_of_the_plain_sum() {
        assert_matches_the_plain_sum(&Kuhn::new(4).unwrap());
        assert_matches_the_plain_sum(&LiarsDice::builder().dice([1, 1]).build().unwrap());
    }
}
