//! A position in the public tree, with the reach probability of each hand of each player.

use smallvec::SmallVec;

use super::audit::Payoffs;
use crate::game::public::{Cursor, Grouping, Rules};

/// One player's reach, and its sums by group as far as endings have asked for them. Many endings
/// follow one decision, and they share a few groupings.
#[derive(Default)]
pub(crate) struct Reach {
    of_hand: Vec<f64>,
    /// A grouping's id, and where its sums begin.
    summed: Vec<(usize, usize)>,
    sums: Vec<f64>,
}

impl Reach {
    /// Where the sums by `grouping` begin.
    fn sum_by(&mut self, grouping: &Grouping) -> usize {
        if let Some(&(_, start)) = self.summed.iter().find(|(id, _)| *id == grouping.id()) {
            return start;
        }
        let start = self.sums.len();
        self.sums.resize(start + grouping.groups(), 0.0);
        let sums = &mut self.sums[start..];
        for (&group, &reach) in grouping.of_hand().iter().zip(&self.of_hand) {
            sums[usize::from(group)] += reach;
        }
        self.summed.push((grouping.id(), start));
        start
    }
}

/// Where a walk on behalf of one player stands.
pub(crate) struct Position<'g> {
    pub cursor: Box<dyn Cursor<'g> + 'g>,
    pub player: usize,
    /// Present in a walk whose figures will be reported.
    pub payoffs: Option<Payoffs>,
    /// One for each player. The walking player's own is not used.
    reaches: Vec<Reach>,
    spare_reaches: Vec<Reach>,
    spare_buffers: Vec<Vec<f64>>,
}

impl<'g> Position<'g> {
    pub fn new(rules: &'g dyn Rules, player: usize) -> Self {
        let reaches = (0..rules.players()).map(|_| Reach::default()).collect();
        Self {
            cursor: rules.cursor(),
            player,
            payoffs: None,
            reaches,
            spare_reaches: Vec::new(),
            spare_buffers: Vec::new(),
        }
    }

    pub fn players(&self) -> usize {
        self.reaches.len()
    }

    pub fn reach(&self, player: usize) -> &[f64] {
        &self.reaches[player].of_hand
    }

    pub fn set_reach(&mut self, player: usize, of_hand: impl Iterator<Item = f64>) {
        let reach = &mut self.reaches[player];
        reach.of_hand.clear();
        reach.of_hand.extend(of_hand);
        reach.summed.clear();
        reach.sums.clear();
    }

    /// Multiplies `mover`'s reach by each hand's probability of an action, which may then `redeal`
    /// the hand. Returns the reach to [restore](Self::restore), or `None`, with nothing changed,
    /// if no hand takes the action.
    pub fn narrow(
        &mut self,
        mover: usize,
        probabilities: &[f64],
        redeal: Option<&[f64]>,
    ) -> Option<Reach> {
        let spare = self.spare_reaches.pop().unwrap_or_default();
        let before = std::mem::replace(&mut self.reaches[mover], spare);
        self.set_reach(mover, before.of_hand.iter().zip(probabilities).map(|(reach, p)| reach * p));
        if self.reach(mover).iter().all(|&reach| reach == 0.0) {
            self.restore(mover, before);
            return None;
        }
        if let Some(prior) = redeal {
            let total: f64 = self.reach(mover).iter().sum();
            self.set_reach(mover, prior.iter().map(|p| p * total));
        }
        Some(before)
    }

    pub fn restore(&mut self, mover: usize, before: Reach) {
        self.spare_reaches.push(std::mem::replace(&mut self.reaches[mover], before));
    }

    /// A vector of `value`s. Walks [recycle](Self::recycle) them so as not to allocate at each
    /// node.
    pub fn buffer(&mut self, len: usize, value: f64) -> Vec<f64> {
        let mut buffer = self.spare_buffers.pop().unwrap_or_default();
        buffer.clear();
        buffer.resize(len, value);
        buffer
    }

    pub fn recycle(&mut self, buffer: Vec<f64>) {
        self.spare_buffers.push(buffer);
    }

    /// At an ending, the value of each of the player's groups, or else of each of the `hands`.
    pub fn showdown(&mut self, hands: usize) -> (Option<&'g Grouping>, Vec<f64>) {
        let own = self.cursor.grouping(self.player);
        let mut values = self.buffer(own.map_or(hands, Grouping::groups), 0.0);
        let mut reaches = SmallVec::<[&[f64]; 10]>::new();
        for (player, reach) in self.reaches.iter_mut().enumerate() {
            reaches.push(match self.cursor.grouping(player) {
                _ if player == self.player => &[],
                None => &reach.of_hand,
                Some(grouping) => {
                    let start = reach.sum_by(grouping);
                    &reach.sums[start..start + grouping.groups()]
                }
            });
        }
        self.cursor.showdown(self.player, &reaches, &mut values);
        if let Some(payoffs) = &mut self.payoffs {
            payoffs.note(&*self.cursor, self.player, &reaches, &values);
        }
        (own, values)
    }

    /// At an ending, adds each hand's value to `out`.
    pub fn add_showdown(&mut self, out: &mut [f64]) {
        let (grouping, values) = self.showdown(out.len());
        match grouping {
            None => add(out, &values),
            Some(grouping) => {
                let groups = grouping.of_hand().iter();
                out.iter_mut()
                    .zip(groups)
                    .for_each(|(sum, &group)| *sum += values[usize::from(group)]);
            }
        }
        self.recycle(values);
    }
}

pub(crate) fn add(sums: &mut [f64], terms: &[f64]) {
    sums.iter_mut().zip(terms).for_each(|(sum, term)| *sum += term);
}

pub(crate) fn dot(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

/// Raises `best` to `values` for the hands that are `legal`.
pub(crate) fn keep_best(
    best: &mut [f64],
    values: impl Iterator<Item = f64>,
    legal: Option<&[bool]>,
) {
    let larger = |a: f64, b: f64| if b > a { b } else { a };
    match legal {
        None => best.iter_mut().zip(values).for_each(|(best, value)| *best = larger(*best, value)),
        Some(legal) => {
            for ((best, value), _) in
                best.iter_mut().zip(values).zip(legal).filter(|(_, legal)| **legal)
            {
                *best = larger(*best, value);
            }
        }
    }
}

/// Scales `weights`, for each action one for each hand, so that each hand's sum to 1.
pub(crate) fn normalise_hands(weights: &mut [f64], totals: &mut [f64]) {
    totals.fill(0.0);
    weights.chunks_exact(totals.len()).for_each(|weights| add(totals, weights));
    totals.iter_mut().for_each(|total| *total = if *total > 0.0 { total.recip() } else { 0.0 });
    for weights in weights.chunks_exact_mut(totals.len()) {
        weights.iter_mut().zip(&*totals).for_each(|(weight, scale)| *weight *= scale);
    }
}
