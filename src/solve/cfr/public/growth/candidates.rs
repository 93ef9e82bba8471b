//! The candidate actions at one node, and the best one for each hand.
//!
//! A hand's gain counts for one action only. Otherwise the tree would grow by several actions that
//! do the same job.

use smallvec::SmallVec;

use crate::eval::public::{BestByGroup, Walker, keep_best};
use crate::game::public::{Grouping, Step};

pub(crate) struct CandidateActions<'a, 'g> {
    /// What each hand gets by the stored actions.
    stored: &'a [f64],
    /// The power of an action's priority in its discount.
    priority_exponent: f64,
    /// The actions by which some hand gains, each with its discount.
    pub actions: SmallVec<[(Step, f64); 32]>,
    /// Each hand's best discounted gain, then each hand's index into `actions`.
    scores: Vec<f64>,
    by_group: BestByGroup<'g>,
    /// For each grouping, the least stored value in each group.
    lowest: SmallVec<[(usize, SmallVec<[f64; 8]>); 6]>,
}

impl<'a, 'g> CandidateActions<'a, 'g> {
    pub fn new(walker: &mut Walker<'g>, stored: &'a [f64], priority_exponent: f64) -> Self {
        let scores = walker.at.buffer(2 * stored.len(), 0.0);
        Self {
            stored,
            priority_exponent,
            actions: SmallVec::new(),
            scores,
            by_group: BestByGroup::default(),
            lowest: SmallVec::new(),
        }
    }

    /// For each hand, its best discounted gain and the index of that action.
    pub fn winners(&self) -> impl Iterator<Item = (f64, usize)> {
        let (scores, winners) = self.scores.split_at(self.stored.len());
        scores.iter().zip(winners).map(|(&score, &winner)| (score, winner as u32 as usize))
    }

    /// Completes what [`consider`](Self::consider) does to `best`.
    pub fn raise(&self, best: &mut [f64]) {
        self.by_group.raise(best);
    }

    pub fn into_buffer(self) -> Vec<f64> {
        self.scores
    }

    /// Evaluates a missing action, and raises `best` to its values. If it `is_candidate`, it is
    /// also proposed. Returns whether some hand may gain by it.
    pub fn consider(
        &mut self,
        walker: &mut Walker<'g>,
        action: Step,
        best: &mut [f64],
        is_candidate: bool,
    ) -> bool {
        let legal = walker.at.cursor.legal_hands(action);
        if legal.is_some_and(|legal| !legal.contains(&true)) {
            return false;
        }
        let Some((grouping, values)) = walker.grouped_values(&[], action) else {
            let values = walker.action_values(&[], action, best.len());
            keep_best(best, values.iter().copied(), legal);
            let gains = is_candidate && self.consider_hands(walker, action, &values);
            walker.at.recycle(values);
            return gains;
        };
        let gains = !is_candidate || self.gains_in_some_group(grouping, &values);
        if gains {
            self.by_group.keep(grouping, &values);
        }
        if gains && is_candidate {
            let of_hand = grouping.of_hand().iter().map(|&group| values[usize::from(group)]);
            self.propose(walker, action, of_hand);
        }
        walker.at.recycle(values);
        gains
    }

    /// Proposes an action with these values, if some hand gains by it. Returns whether one does.
    pub fn consider_hands(&mut self, walker: &Walker, action: Step, values: &[f64]) -> bool {
        let legal = walker.at.cursor.legal_hands(action);
        let open = values.iter().enumerate().map(|(hand, &value)| {
            if legal.is_none_or(|legal| legal[hand]) { value } else { f64::NEG_INFINITY }
        });
        let gains = open.clone().zip(self.stored).any(|(value, &stored)| value > stored);
        if gains {
            self.propose(walker, action, open);
        }
        gains
    }

    fn gains_in_some_group(&mut self, grouping: &Grouping, values: &[f64]) -> bool {
        let index =
            self.lowest.iter().position(|(id, _)| *id == grouping.id()).unwrap_or_else(|| {
                let mut lowest = SmallVec::from_elem(f64::INFINITY, grouping.groups());
                let slots = lowest.as_mut_slice();
                for (&group, &stored) in grouping.of_hand().iter().zip(self.stored) {
                    let slot = &mut slots[usize::from(group)];
                    *slot = if stored < *slot { stored } else { *slot };
                }
                self.lowest.push((grouping.id(), lowest));
                self.lowest.len() - 1
            });
        values.iter().zip(&self.lowest[index].1).any(|(value, lowest)| value > lowest)
    }

    fn propose(&mut self, walker: &Walker, action: Step, values: impl Iterator<Item = f64>) {
        let discount =
            walker.at.cursor.priority(action).powf(self.priority_exponent).max(f64::MIN_POSITIVE);
        let index = self.actions.len() as f64;
        self.actions.push((action, discount));
        let (scores, winners) = self.scores.split_at_mut(self.stored.len());
        for ((best, winner), (value, stored)) in
            scores.iter_mut().zip(winners).zip(values.zip(self.stored))
        {
            let score = (value - stored) * discount;
            *winner = if score > *best { index } else { *winner };
            *best = if score > *best { score } else { *best };
        }
    }
}
