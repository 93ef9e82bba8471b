//! A point of public play: its beliefs, and the mover's mix there.

use std::sync::Arc;

use crate::Result;
use crate::eval::public::{Walker, dot};
use crate::game::public::Step;
use crate::strategy::Spot;

/// What is known of one player's hand.
#[derive(Clone)]
pub(super) struct Range {
    /// The chance of each hand if the actions say no more than that they were legal.
    pub prior: Arc<[f64]>,
    /// The chance of each hand.
    pub belief: Arc<[f64]>,
    /// Whether the player has made a move that the strategy (almost) never makes. Then `belief` is
    /// `prior`.
    pub has_strayed: bool,
}

/// A node of the public tree, with the beliefs that the path leads to.
#[derive(Clone)]
pub(super) struct Point {
    pub path: Vec<Step>,
    pub ranges: Vec<Range>,
    /// Each player's place in their stored tree.
    pub spots: Vec<Spot>,
}

impl Point {
    /// The path, as a presenter takes it.
    pub fn numbers(&self) -> Vec<usize> {
        self.path.iter().map(|&step| step.into()).collect()
    }

    /// Takes every belief back to the prior.
    pub fn forget_actions(&mut self) {
        for range in &mut self.ranges {
            (range.belief, range.has_strayed) = (range.prior.clone(), true);
        }
    }

    pub fn beliefs(&self) -> Vec<&[f64]> {
        self.ranges.iter().map(|range| &*range.belief).collect()
    }
}

/// What the mover does at a point.
pub(super) struct Mix {
    pub mover: usize,
    actions: Vec<Step>,
    /// For each action, a probability for each hand.
    probabilities: Vec<f64>,
}

impl Mix {
    pub fn new(mover: usize, actions: Vec<Step>, probabilities: Vec<f64>) -> Self {
        Self { mover, actions, probabilities }
    }

    /// What the walking player, who has this many hands, does where `walker` stands.
    pub fn read(walker: &mut Walker, spots: &[Spot], hands: usize) -> Result<Self> {
        let mix = walker.mix(spots, walker.at.player, hands);
        let (actions, probabilities) = walker.spelled_out(mix, hands);
        walker.finish().map(|()| Self::new(walker.at.player, actions.to_vec(), probabilities))
    }

    fn hands(&self) -> usize {
        self.probabilities.len() / self.actions.len().max(1)
    }

    pub fn chance(&self, action: Step, hand: usize) -> f64 {
        self.of(action).map_or(0.0, |row| row[hand])
    }

    /// Maps each action's probability for one hand, with `needed` among the actions.
    pub fn set_hand(&mut self, hand: usize, map: impl Fn(Step, f64) -> f64, needed: Step) {
        let hands = self.hands();
        if !self.actions.contains(&needed) {
            self.actions.push(needed);
            self.probabilities.resize(self.actions.len() * hands, 0.0);
        }
        for (&action, row) in self.actions.iter().zip(self.probabilities.chunks_exact_mut(hands)) {
            row[hand] = map(action, row[hand]);
        }
    }

    /// The mix in which each hand follows `other` with its `share`, and else this one.
    pub fn blend(&self, other: &Self, share: impl Fn(usize) -> f64) -> Self {
        let mut actions = [&self.actions[..], &other.actions].concat();
        actions.sort_unstable();
        actions.dedup();
        let mut probabilities = Vec::new();
        for &action in &actions {
            let rows = [self, other].map(|mix| mix.of(action));
            probabilities.extend((0..self.hands()).map(|hand| {
                let [own, others] = rows.map(|row| row.map_or(0.0, |row| row[hand]));
                (1.0 - share(hand)) * own + share(hand) * others
            }));
        }
        Self::new(self.mover, actions, probabilities)
    }

    /// Each action that some hand may take, with every hand's probability of it.
    pub fn rows(&self) -> impl Iterator<Item = (Step, &[f64])> {
        self.actions.iter().copied().zip(self.probabilities.chunks_exact(self.hands().max(1)))
    }

    pub fn of(&self, action: Step) -> Option<&[f64]> {
        self.rows().find(|(step, _)| *step == action).map(|(_, row)| row)
    }

    /// How often `action` is taken, over all the mover's hands.
    pub fn frequency(&self, point: &Point, action: Step) -> f64 {
        self.of(action).map_or(0.0, |row| dot(row, &point.ranges[self.mover].belief))
    }
}
