//! Where a walk leaves the trunk. Threads take the branches between two walks of the trunk.

use std::ops::Range;

use smallvec::SmallVec;

use super::line::{Line, Reach, with_ranges};
use super::tree::Responders;
use crate::solve::simd::vector::Block;

/// What the walk does at a branch.
pub enum Crossing {
    Enter,
    /// It notes the line there, and changes nothing.
    Note(Notes),
    /// It takes the values that other walks have found, which lie in the order of the notes. The
    /// number counts the blocks that it has taken.
    Take(Vec<Block>, usize),
}

#[derive(Default)]
pub struct Notes {
    pub entries: Vec<Entry>,
    /// The reach of all entries. One thread writes them, so they should cost no allocations.
    rows: Vec<Block>,
}

/// How play comes to a branch.
pub struct Entry {
    pub branch: usize,
    /// The blocks of the walking player's hands there.
    pub blocks: usize,
    pub stride: f32,
    reach: SmallVec<[(usize, [Range<usize>; 2]); 3]>,
    responders: Responders,
    chance: f32,
    own: Range<usize>,
}

impl Notes {
    pub fn add(
        &mut self,
        (branch, blocks, stride): (usize, usize, f32),
        line: &Line,
        others: impl Iterator<Item = usize>,
    ) {
        let mut keep = |row: &[Block]| {
            self.rows.extend_from_slice(row);
            self.rows.len() - row.len()..self.rows.len()
        };
        let of_player =
            |other| (other, line.ranges.of(other).by_play.each_ref().map(|own| keep(own.reach)));
        let reach = others.map(of_player).collect();
        let (own, Line { responders, chance, .. }) = (keep(line.own), *line);
        self.entries.push(Entry { branch, blocks, stride, reach, responders, chance, own });
    }

    pub fn with_line(&self, entry: &Entry, work: &mut dyn FnMut(&Line)) {
        let row = |range: &Range<usize>| &self.rows[range.clone()];
        let reach: SmallVec<[Reach; 4]> =
            entry.reach.iter().map(|(other, rows)| (*other, rows.each_ref().map(row))).collect();
        let (own, &Entry { responders, chance, .. }) = (row(&entry.own), entry);
        with_ranges(&reach, None, &mut |ranges| work(&Line { ranges, responders, chance, own }));
    }
}
