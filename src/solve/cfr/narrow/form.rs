//! The sequence form of a public tree, with a vector of hands for each number.

use std::iter::StepBy;
use std::ops::Range;

use crate::solve::simd::vector::{Block, LANES};

/// The most blocks in a vector of hands.
pub const MOST_BLOCKS: usize = 4;
pub const MOST_HANDS: usize = MOST_BLOCKS * LANES;

#[derive(Clone)]
pub struct Form {
    /// The blocks in a vector of hands, for both players.
    pub width: usize,
    pub players: [Player; 2],
    /// A matrix has a vector for each of the opponent's hands: what each own hand gets from it.
    /// Zeros pad it to an even number of vectors.
    pub matrices: Vec<Block>,
    /// What values must be multiplied by to give payoffs.
    pub scale: f64,
}

/// Sequences are numbered in preorder, after the empty one.
#[derive(Clone)]
pub struct Player {
    pub hands: usize,
    pub prior: Vec<Block>,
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
    /// The first vector of its matrix. Endings that differ only by a factor share one.
    pub matrix: u32,
    pub factor: f32,
}

/// A list for each sequence.
#[derive(Clone)]
pub struct Lists<T> {
    starts: Vec<u32>,
    items: Vec<T>,
}

/// Evaluates `$work` with the constant `$width` bound to the width of `$form`.
macro_rules! with_width {
    ($form:expr, |$width:ident| $work:expr) => {
        $crate::solve::cfr::narrow::form::with_width!($form, $width, $work, 1 2 3)
    };
    ($form:expr, $width:ident, $work:expr, $($blocks:literal)*) => {
        match $form.width {
            $($blocks => {
                const $width: usize = $blocks;
                $work
            })*
            _ => {
                const $width: usize = $crate::solve::cfr::narrow::form::MOST_BLOCKS;
                $work
            }
        }
    };
}
pub(super) use with_width;

impl Player {
    /// The blocks of a number for each sequence and hand.
    pub fn blocks(&self) -> usize {
        self.sequences * self.prior.len()
    }

    /// For each decision and each block of hands, which of those blocks hold its actions.
    pub fn columns(&self) -> impl Iterator<Item = StepBy<Range<usize>>> {
        let width = self.prior.len();
        self.after_own.all().iter().flat_map(move |decision| {
            let Range { start, end } = decision.sequences();
            (0..width).map(move |at| (start * width + at..end * width).step_by(width))
        })
    }
}

impl Decision {
    #[inline(always)]
    pub fn sequences(self) -> Range<usize> {
        self.first as usize..self.first as usize + self.actions as usize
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
