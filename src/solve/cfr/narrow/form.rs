//! The sequence form of a public tree, with a vector of hands for each number.

use crate::solve::cfr::public::simd::vector::{Block, LANES};

/// For each of the opponent's hands, what each own hand gets from it.
pub type Matrix = [Block; LANES];

#[derive(Default)]
pub struct Form {
    pub players: [Player; 2],
    pub matrices: Vec<Matrix>,
    /// What the matrices must be multiplied by to give payoffs.
    pub scale: f64,
}

/// Sequences are numbered in preorder, after the empty one.
#[derive(Default)]
pub struct Player {
    pub hands: usize,
    pub prior: Block,
    pub sequences: usize,
    /// The decisions, by the own sequence that leads to them.
    pub after_own: Lists<Decision>,
    /// The decisions and the endings, by the opponent's sequence that leads to them.
    pub after_other: Lists<Decision>,
    pub endings: Lists<Ending>,
}

#[derive(Clone, Copy)]
pub struct Decision {
    pub parent: u32,
    /// The sequences of its actions.
    pub first: u32,
    pub actions: u32,
}

#[derive(Clone, Copy)]
pub struct Ending {
    pub sequence: u32,
    pub matrix: u32,
}

/// A list for each sequence.
pub struct Lists<T> {
    starts: Vec<u32>,
    items: Vec<T>,
}

impl Decision {
    #[inline(always)]
    pub fn sequences(self) -> std::ops::Range<usize> {
        self.first as usize..self.first as usize + self.actions as usize
    }
}

impl<T> Default for Lists<T> {
    fn default() -> Self {
        Self { starts: Vec::new(), items: Vec::new() }
    }
}

impl<T: Copy> Lists<T> {
    /// From each item with its sequence. The items of a list keep their order.
    pub fn new(sequences: usize, keyed: &[(u32, T)]) -> Self {
        let mut starts = vec![0; sequences + 2];
        keyed.iter().for_each(|&(key, _)| starts[key as usize + 2] += 1);
        (2..starts.len()).for_each(|at| starts[at] += starts[at - 1]);
        let mut items: Vec<T> = keyed.iter().map(|&(_, item)| item).collect();
        for &(key, item) in keyed {
            items[starts[key as usize + 1] as usize] = item;
            starts[key as usize + 1] += 1;
        }
        Self { starts, items }
    }

    #[inline(always)]
    pub fn of(&self, sequence: usize) -> &[T] {
        &self.items[self.starts[sequence] as usize..self.starts[sequence + 1] as usize]
    }

    pub fn all(&self) -> &[T] {
        &self.items
    }
}
