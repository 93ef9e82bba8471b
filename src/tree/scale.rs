//! The size of the payoffs that matter: not their range, which one outlier can make as wide as it
//! likes, and not their magnitude, to which a constant can add as much.

use super::SequenceForm;

/// So many payoffs of a player, evenly spread, stand for all.
const SAMPLE: usize = 4096;
/// Payoffs that differ by less than this share of their size differ by rounding.
const ROUNDING: f64 = 1e-15;
/// Payoffs that differ by less than this share of their size leave a solver too few digits.
const CLOSE: f64 = 1e-6;
/// Each round of leaving out dominated actions takes a pass over the endings.
const ROUNDS: usize = 3;

/// The median of `payoffs`, and the median distance from it among those that differ.
pub(crate) fn median_and_deviation(mut payoffs: Vec<f64>) -> Option<(f64, Option<f64>)> {
    let median = |all: &mut Vec<f64>| {
        let middle = all.len().checked_sub(1)? / 2;
        Some(*all.select_nth_unstable_by(middle, f64::total_cmp).1)
    };
    let centre = median(&mut payoffs)?;
    payoffs.iter_mut().for_each(|payoff| *payoff = (*payoff - centre).abs());
    payoffs.retain(|&distance| distance > ROUNDING * centre.abs());
    Some((centre, median(&mut payoffs)))
}

/// The least deviation of any player's payoffs, in some `endings`.
pub(crate) fn least_deviation(endings: &[&[f64]]) -> Option<f64> {
    let of_player = |player: usize| {
        median_and_deviation(endings.iter().map(|payoffs| payoffs[player]).collect())?.1
    };
    (0..endings.first()?.len()).filter_map(of_player).reduce(f64::min)
}

fn sample<T>(all: impl Iterator<Item = T>, count: usize) -> Vec<T> {
    // An odd stride does not keep to one column of a table whose width is even.
    all.step_by((count / SAMPLE) | 1).collect()
}

/// The median payoff of each player whose payoffs lie so close to it that floats blur them.
pub(super) fn crowded_medians<'a>(
    outcomes: impl Iterator<Item = &'a [f64]> + Clone,
) -> Vec<Option<f64>> {
    let some = sample(outcomes.clone(), outcomes.clone().count());
    let of_player = |player: usize| {
        let own = some.iter().map(|payoffs| payoffs[player]).collect();
        let (centre, deviation) = median_and_deviation(own)?;
        let mut distances = outcomes.clone().map(|payoffs| (payoffs[player] - centre).abs());
        let deviation = deviation.or_else(|| distances.find(|&distance| distance > 0.0));
        (deviation.unwrap_or(0.0) < CLOSE * centre.abs()).then_some(centre)
    };
    (0..some.first().map_or(0, |payoffs| payoffs.len())).map(of_player).collect()
}

impl SequenceForm {
    /// How much payoffs typically differ, for the player for whom they differ least, with or
    /// without the actions that are plainly dominated. `None` if they never do.
    pub fn payoff_scale(&self) -> Option<f64> {
        *self.scale.get_or_init(|| {
            let mut is_out: Vec<_> =
                self.decisions.iter().map(|own| vec![false; own.sequences()]).collect();
            let mut scales = Vec::new();
            loop {
                let left = || self.endings.iter().filter(|(_, own, _)| is_open(own, &is_out));
                scales.extend([least_deviation(&sample(left().map(|end| end.2), left().count()))]);
                if scales.len() > ROUNDS || !self.mark_plainly_dominated(&mut is_out) {
                    return scales.into_iter().flatten().reduce(f64::min);
                }
            }
        })
    }

    /// Marks each sequence whose best ending is worse than the worst one of another action, and
    /// those that follow it. Endings after a marked sequence do not count. Returns whether any is new.
    pub fn mark_plainly_dominated(&self, is_out: &mut [Vec<bool>]) -> bool {
        const NONE: [f64; 2] = [f64::INFINITY, f64::NEG_INFINITY];
        let widen = |range: &mut [f64; 2], by: [f64; 2]| {
            *range = [range[0].min(by[0]), range[1].max(by[1])];
        };
        let mut ranges: Vec<_> = is_out.iter().map(|own| vec![NONE; own.len()]).collect();
        for (_, sequences, payoffs) in self.endings.iter().filter(|end| is_open(&end.1, is_out)) {
            for ((own, sequence), &payoff) in ranges.iter_mut().zip(sequences).zip(payoffs) {
                widen(&mut own[sequence as usize], [payoff; 2]);
            }
        }
        let mut has_new = false;
        for ((own, ranges), is_out) in self.decisions.iter().zip(&mut ranges).zip(is_out) {
            for set in own.sets.iter().rev() {
                let actions: Vec<usize> =
                    set.sequences().filter(|&at| ranges[at] != NONE).collect();
                let assured = actions.iter().map(|&at| ranges[at][0]).fold(f64::MIN, f64::max);
                for action in actions {
                    let range = ranges[action];
                    if range[1] < assured {
                        (is_out[action], has_new) = (true, true);
                    } else {
                        widen(&mut ranges[set.parent as usize], range);
                    }
                }
            }
            for set in &own.sets {
                if is_out[set.parent as usize] {
                    is_out[set.sequences()].fill(true);
                }
            }
        }
        has_new
    }
}

fn is_open(sequences: &[u32], is_out: &[Vec<bool>]) -> bool {
    sequences.iter().zip(is_out).all(|(&sequence, own)| !own[sequence as usize])
}
