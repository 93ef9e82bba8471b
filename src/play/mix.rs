//! What the mover does with every hand at one point of public play.

use crate::game::public::Step;

/// What the mover does at a point.
#[derive(Clone)]
pub(crate) struct Mix {
    pub mover: usize,
    actions: Vec<Step>,
    /// For each action, a probability for each hand.
    probabilities: Vec<f64>,
}

impl Mix {
    pub fn new(mover: usize, actions: Vec<Step>, probabilities: Vec<f64>) -> Self {
        Self { mover, actions, probabilities }
    }

    /// The mix of these rows, without those that no hand takes.
    pub fn of_rows<Row: IntoIterator<Item = f64>>(
        mover: usize,
        rows: impl IntoIterator<Item = (Step, Row)>,
    ) -> Self {
        let mut mix = Self::new(mover, Vec::new(), Vec::new());
        for (action, row) in rows {
            let start = mix.probabilities.len();
            mix.probabilities.extend(row);
            match mix.probabilities[start..].iter().any(|&probability| probability > 0.0) {
                true => mix.actions.push(action),
                false => mix.probabilities.truncate(start),
            }
        }
        mix
    }

    /// How many probabilities it holds.
    pub fn numbers(&self) -> usize {
        self.probabilities.len()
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
}
