//! What learning needs of a game: each player's utilities, given the plans of the others.

use std::ops::Range;

/// A realisation plan: for each sequence, the product of its player's own probabilities.
#[derive(Default)]
pub(super) struct Plan {
    pub reach: Vec<f64>,
    /// The sequences with any reach, ascending, in one list for each segment. Without any list,
    /// `reach` has to be searched.
    pub played: Vec<Vec<u32>>,
}

impl Plan {
    pub fn unlisted(reach: Vec<f64>) -> Self {
        Self { reach, played: Vec::new() }
    }

    /// Calls `visit` with each sequence that has any reach, ascending.
    #[inline(always)]
    pub fn for_each(&self, mut visit: impl FnMut(usize, f64)) {
        for list in &self.played {
            list.iter().for_each(|&own| visit(own as usize, self.reach[own as usize]));
        }
        if self.played.is_empty() {
            let played = self.reach.iter().enumerate().filter(|&(_, &reach)| reach != 0.0);
            played.for_each(|(sequence, &reach)| visit(sequence, reach));
        }
    }
}

/// Consecutive information sets of one player that no other set leads to or follows, so that a
/// thread can work on them alone.
#[derive(Clone)]
pub(super) struct Segment {
    pub sets: Range<usize>,
    pub sequences: Range<usize>,
}

pub(super) trait Payoffs: Send + Sync {
    /// They cover all sequences of `player`, the empty one too.
    fn segments(&self, player: usize) -> Vec<Segment>;

    /// Adds to each of the sequences of one segment, from `first` on, the payoffs of the endings at
    /// which it is the last one, weighted by how often chance and the others play to them.
    fn add_utilities(&self, player: usize, first: usize, plans: &[Plan], utilities: &mut [f64]);
}
