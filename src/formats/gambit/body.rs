//! A game as the readers store it: its shape, its information sets and its payoffs.

use std::ops::Range;

use super::numbers;
use crate::{Budget, Error, Number, Result, Turn};

/// What the allocator adds to each string or list.
const ALLOCATION_BYTES: usize = 32;

/// What follows the header of a file.
#[derive(Clone, Default)]
pub(super) struct Body {
    pub shape: Shape,
    pub sets: Vec<Set>,
    /// The actions of all sets, end to end.
    pub labels: Vec<String>,
    /// Rows of one payoff a player. Row 0 is all zeros.
    pub payoffs: Vec<Number>,
    pub warnings: Vec<String>,
    /// The memory that the lists point to: the text of labels and the digits of long numbers.
    pub indirect_bytes: usize,
}

#[derive(Clone)]
pub(super) enum Shape {
    Tree {
        nodes: Vec<Node>,
        children: Vec<u32>,
    },
    /// The payoff row of each cell. The first player's strategy changes fastest.
    Table {
        cells: Vec<u32>,
    },
}

impl Default for Shape {
    fn default() -> Self {
        Self::Table { cells: Vec::new() }
    }
}

#[derive(Clone, Copy)]
pub(super) enum Node {
    Inner { set: u32, first_child: u32 },
    Leaf { row: u32 },
}

/// An information set of a player or of chance.
#[derive(Clone)]
pub(super) struct Set {
    pub turn: Turn,
    /// Its number in the file.
    pub number: u64,
    pub name: String,
    pub actions: Range<u32>,
    pub chances: Vec<Number>,
}

impl Body {
    pub fn new(players: usize) -> Self {
        Self { payoffs: vec![0.into(); players], ..Self::default() }
    }

    /// Stores the labels of a new set's actions, and returns where.
    pub fn add_actions(&mut self, labels: Vec<String>) -> Range<u32> {
        let first = self.labels.len() as u32;
        let named = labels.iter().filter(|label| !label.is_empty());
        self.indirect_bytes += named.map(|label| label.len() + ALLOCATION_BYTES).sum::<usize>();
        self.labels.extend(labels);
        first..self.labels.len() as u32
    }

    /// Stores one payoff a player, and returns their row.
    pub fn add_row(&mut self, payoffs: Vec<Number>) -> u32 {
        let row = self.payoffs.len() / payoffs.len();
        self.indirect_bytes += payoffs.iter().map(Number::heap_bytes).sum::<usize>();
        self.payoffs.extend(payoffs);
        row as u32
    }

    /// The memory that it takes, roughly.
    pub fn bytes(&self) -> usize {
        let shape = match &self.shape {
            Shape::Tree { nodes, children } => size_of_val(&nodes[..]) + size_of_val(&children[..]),
            Shape::Table { cells } => size_of_val(&cells[..]),
        };
        let sets = self.sets.len() * (size_of::<Set>() + ALLOCATION_BYTES);
        shape
            + sets
            + size_of_val(&self.labels[..])
            + size_of_val(&self.payoffs[..])
            + self.indirect_bytes
    }

    pub fn row(&self, row: u32, players: usize) -> &[Number] {
        &self.payoffs[row as usize * players..][..players]
    }

    pub fn constant_sum(&self, players: usize) -> Option<f64> {
        let mut used = vec![false; self.payoffs.len() / players];
        match &self.shape {
            Shape::Table { cells } => cells.iter().for_each(|&row| used[row as usize] = true),
            Shape::Tree { nodes, .. } => nodes.iter().for_each(|node| {
                if let &Node::Leaf { row } = node {
                    used[row as usize] = true;
                }
            }),
        }
        let rows = self.payoffs.chunks(players).zip(used).filter(|&(_, used)| used);
        let mut sums = rows.map(|(row, _)| numbers::sum(row));
        let first = sums.next()??;
        sums.all(|sum| sum.as_ref() == Some(&first)).then(|| Number::from(first).to_f64())
    }
}

/// The budget of a reader. The file's text has taken a part of its memory.
#[derive(Clone, Copy)]
pub(super) struct Room<'a> {
    pub budget: &'a Budget,
    pub text_bytes: usize,
}

impl Room<'_> {
    /// An error unless there is time left, and so many `bytes` fit beside the text.
    pub fn require(self, bytes: usize) -> Result<()> {
        let limit = self.budget.memory;
        if self.text_bytes.saturating_add(bytes) as u64 <= limit.get() {
            return self.budget.check();
        }
        let size = format!("reading the game takes more than the memory limit of {limit}");
        Err(Error::too_large(size, "allow more memory"))
    }
}
