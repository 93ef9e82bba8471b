//! A point of public play: its beliefs, and the mover's mix there.

use std::sync::Arc;

use crate::Result;
use crate::eval::public::{Walker, dot};
use crate::game::public::Step;
pub(super) use crate::play::Mix;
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

impl Mix {
    /// What the walking player, who has this many hands, does where `walker` stands.
    pub(super) fn read(walker: &mut Walker, spots: &[Spot], hands: usize) -> Result<Self> {
        let mix = walker.mix(spots, walker.at.player, hands);
        let (actions, probabilities) = walker.spelled_out(mix, hands);
        walker.finish().map(|()| Self::new(walker.at.player, actions.to_vec(), probabilities))
    }

    /// How often `action` is taken, over all the mover's hands.
    pub(super) fn frequency(&self, point: &Point, action: Step) -> f64 {
        self.of(action).map_or(0.0, |row| dot(row, &point.ranges[self.mover].belief))
    }
}
