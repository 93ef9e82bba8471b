//! Arithmetic on the rows of a node. A row has a number for each of the mover's hands.

use super::vector::{Block, Groups, Isa, LANES, ZERO, floats};

/// The weight that the default action gets for a hand whose weights are all zero.
pub const TINY: f32 = 1e-20;
/// Regrets are stored times this, which keeps their squares within the range of `f32`.
pub const REGRET_UNIT: f32 = 1e9;
/// The default action always has this much, so that a hand with no other regret takes it.
pub const LEAST_REGRET: f32 = 1e-8;
/// Less than any value. It keeps a hand from an action that it may not take.
pub const BARRED: Block = Block([-1e6; LANES]);
/// A line that the mover takes with a smaller probability is not followed.
const NEGLIGIBLE: f32 = 1e-12;
/// Rows are read mostly in order, but in bursts that the processor does not foresee. So memory is
/// asked for this many blocks ahead.
pub const AHEAD: usize = 192;

#[inline(always)]
fn splat(value: f32) -> Block {
    Block([value; LANES])
}

#[inline(always)]
fn prefetch<I: Isa>(isa: I, block: &Block) {
    isa.prefetch(std::ptr::from_ref(block).wrapping_add(AHEAD));
}

/// Splits so many items off the front of `rest`.
#[inline(always)]
pub fn take<'a, T>(rest: &mut &'a mut [T], count: usize) -> &'a mut [T] {
    let taken;
    (taken, *rest) = std::mem::take(rest).split_at_mut(count);
    taken
}

/// What a stored number weighs in its hand's mix. A regret counts by its square, so that actions
/// with little regret are hardly played.
#[inline(always)]
fn weight<I: Isa, const IS_REGRET: bool>(isa: I, stored: Block) -> Block {
    if IS_REGRET { isa.mul(stored, stored) } else { stored }
}

/// Writes `reach` over the sum of the weights. Times a row's, that is the reach after its action.
#[inline(always)]
pub fn reach_per_weight<I: Isa, const IS_REGRET: bool>(
    isa: I,
    rows: &[Block],
    reach: &[Block],
    out: &mut [Block],
) {
    let (first, mut rest) = rows.split_at(out.len());
    for (out, &stored) in out.iter_mut().zip(first) {
        *out = weight::<I, IS_REGRET>(isa, stored);
    }
    while let Some((row, later)) = rest.split_at_checked(out.len()) {
        for (out, &stored) in out.iter_mut().zip(row) {
            *out = isa.add(*out, weight::<I, IS_REGRET>(isa, stored));
        }
        rest = later;
    }
    for (out, &reach) in out.iter_mut().zip(reach) {
        *out = isa.div(reach, *out);
    }
}

/// Writes the reach after the action of `row`, and returns whether it is worth following.
#[inline(always)]
pub fn reach_after<I: Isa, const IS_REGRET: bool>(
    isa: I,
    row: &[Block],
    reach_per_weight: &[Block],
    out: &mut [Block],
) -> bool {
    let mut most = ZERO;
    for ((out, stored), &part) in out.iter_mut().zip(row).zip(reach_per_weight) {
        prefetch(isa, stored);
        *out = isa.mul(weight::<I, IS_REGRET>(isa, *stored), part);
        most = isa.max(most, *out);
    }
    isa.any_positive(isa.sub(most, splat(NEGLIGIBLE)))
}

/// The same for the row that begins at `first`. With a `weight` it plays by the regrets, and adds
/// to the averages. Without one it plays by the averages.
#[inline(always)]
pub fn narrow<I: Isa>(
    isa: I,
    (regrets, averages): (&[Block], &mut [Block]),
    first: usize,
    parts: &[Block],
    weight: Option<f32>,
    out: &mut [Block],
) -> bool {
    let row = first..first + out.len();
    let Some(weight) = weight else {
        return reach_after::<I, false>(isa, &averages[row], parts, out);
    };
    let is_reached = reach_after::<I, true>(isa, &regrets[row.clone()], parts, out);
    if is_reached && weight > 0.0 {
        add_scaled(isa, &mut averages[row], out, weight);
    }
    is_reached
}

#[inline(always)]
pub fn add<I: Isa>(isa: I, sums: &mut [Block], row: &[Block]) {
    for (sum, &term) in sums.iter_mut().zip(row) {
        *sum = isa.add(*sum, term);
    }
}

#[inline(always)]
pub fn add_scaled<I: Isa>(isa: I, sums: &mut [Block], row: &[Block], factor: f32) {
    for (sum, &term) in sums.iter_mut().zip(row) {
        prefetch(isa, sum);
        *sum = isa.mul_add(term, splat(factor), *sum);
    }
}

#[inline(always)]
pub fn dot<I: Isa>(isa: I, a: &[Block], b: &[Block]) -> f32 {
    let mut sum = ZERO;
    for (&a, &b) in a.iter().zip(b) {
        sum = isa.mul_add(a, b, sum);
    }
    isa.total(sum)
}

pub fn precise_dot(a: &[Block], b: &[Block]) -> f64 {
    floats(a).iter().zip(floats(b)).map(|(&a, &b)| f64::from(a) * f64::from(b)).sum()
}

/// Makes the `values` [`BARRED`] where `mask` is zero.
#[inline(always)]
pub fn bar<I: Isa>(isa: I, values: &mut [Block], mask: &[Block]) {
    for (value, &mask) in values.iter_mut().zip(mask) {
        *value = isa.if_positive(mask, *value, BARRED);
    }
}

/// A weight for the average that plays as this regret does, but more sharply.
pub fn sharpened(regret: Block) -> Block {
    Block(
        regret.0.map(|regret| {
            (regret / REGRET_UNIT).powi(2).min(1e17) + TINY * f32::from(regret > 0.0)
        }),
    )
}

/// The sum of `row` in each group, for at most `N` groups.
#[inline(always)]
fn group_sums_of<I: Isa, const N: usize>(isa: I, row: &[Block], groups: &[Groups]) -> Block {
    let mut sums = [ZERO; N];
    for (&block, &groups) in row.iter().zip(groups) {
        for (group, sum) in sums.iter_mut().enumerate() {
            *sum = isa.add(*sum, isa.members(block, groups, group as u32));
        }
    }
    isa.totals(sums)
}

/// The sum of `row` in each of `count` groups.
#[inline(always)]
pub fn group_sums<I: Isa>(isa: I, row: &[Block], groups: &[Groups], count: usize) -> Block {
    match count {
        ..=2 => group_sums_of::<I, 2>(isa, row, groups),
        3 | 4 => group_sums_of::<I, 4>(isa, row, groups),
        5 | 6 => group_sums_of::<I, 6>(isa, row, groups),
        _ => group_sums_of::<I, LANES>(isa, row, groups),
    }
}

/// [`group_sums`] for any number of groups.
pub fn many_group_sums<I: Isa>(isa: I, row: &[Block], groups: &[Groups], count: usize) -> Vec<f64> {
    let mut sums = Vec::with_capacity(count.next_multiple_of(4));
    isa.enter(
        #[inline(always)]
        || {
            for first in (0..count as u32).step_by(4) {
                let mut four = [ZERO; 4];
                for (&block, &groups) in row.iter().zip(groups) {
                    for (group, sum) in (first..).zip(&mut four) {
                        *sum = isa.add(*sum, isa.members(block, groups, group));
                    }
                }
                sums.extend(isa.totals(four).0[..4].iter().map(|&sum| f64::from(sum)));
            }
        },
    );
    sums.truncate(count);
    sums
}

/// [`add_spread`] for any number of groups.
pub fn add_many_spread<I: Isa>(isa: I, values: &[f32], groups: &[Groups], out: &mut [Block]) {
    isa.enter(
        #[inline(always)]
        || {
            for (eighth, values) in (0..).zip(values.chunks(LANES)) {
                let mut table = ZERO;
                table.0[..values.len()].copy_from_slice(values);
                for (out, &groups) in out.iter_mut().zip(groups) {
                    let eighths = Groups(groups.0.map(|group| group / LANES as u32));
                    *out = isa.add(*out, isa.members(isa.look_up(table, groups), eighths, eighth));
                }
            }
        },
    );
}

/// Lane `l` is the sum over the groups `g` of `weights[g] * table[g + l]`.
#[inline(always)]
pub fn correlate<I: Isa>(isa: I, weights: &[f32], table: &[f32]) -> Block {
    let mut sum = ZERO;
    for (&weight, window) in weights.iter().zip(table.windows(LANES)) {
        let mut block = ZERO;
        block.0.copy_from_slice(window);
        sum = isa.mul_add(splat(weight), block, sum);
    }
    sum
}

/// Writes, for each hand, the value of its group.
#[inline(always)]
pub fn spread<I: Isa>(isa: I, values: Block, groups: &[Groups], out: &mut [Block]) {
    for (out, &groups) in out.iter_mut().zip(groups) {
        *out = isa.look_up(values, groups);
    }
}

/// Adds, for each hand, the value of its group.
#[inline(always)]
pub fn add_spread<I: Isa>(isa: I, values: Block, groups: &[Groups], out: &mut [Block]) {
    for (out, &groups) in out.iter_mut().zip(groups) {
        *out = isa.add(*out, isa.look_up(values, groups));
    }
}

/// How much more than `best` the hands win by `values`, weighted by `reach`.
#[inline(always)]
pub fn gain<I: Isa>(isa: I, values: &[Block], best: &[Block], reach: &[Block]) -> f32 {
    let mut sum = ZERO;
    for ((&value, &best), &reach) in values.iter().zip(best).zip(reach) {
        sum = isa.mul_add(isa.max(isa.sub(value, best), ZERO), reach, sum);
    }
    isa.total(sum)
}

/// Raises each hand's `best` to its value.
#[inline(always)]
pub fn keep_best<I: Isa>(isa: I, values: &[Block], best: &mut [Block]) {
    for (best, &value) in best.iter_mut().zip(values) {
        *best = isa.max(*best, value);
    }
}

#[inline(always)]
pub fn greatest<I: Isa>(isa: I, values: &[Block]) -> f32 {
    let mut most = BARRED;
    for &value in values {
        most = isa.max(most, value);
    }
    most.0.into_iter().fold(f32::MIN, f32::max)
}

/// Writes each hand's greatest value among the rows.
#[inline(always)]
pub fn best_of<I: Isa>(isa: I, values: &[Block], best: &mut [Block]) {
    best.copy_from_slice(&values[..best.len()]);
    for row in values.chunks_exact(best.len()).skip(1) {
        keep_best(isa, row, best);
    }
}

/// The mean of `values` for one block of hands, whose rows lie `blocks` apart.
#[inline(always)]
fn mean<I: Isa>(isa: I, weights: &[Block], values: &[Block], first: usize, blocks: usize) -> Block {
    let (mut total, mut sum, mut index) = (ZERO, ZERO, first);
    while index < weights.len() {
        total = isa.add(total, weights[index]);
        sum = isa.mul_add(weights[index], values[index], sum);
        index += blocks;
    }
    isa.div(sum, total)
}

/// Adds each hand's mean of `values`.
#[inline(always)]
pub fn add_mean<I: Isa>(isa: I, weights: &[Block], values: &[Block], out: &mut [Block]) {
    let (blocks, values) = (out.len(), &values[..weights.len()]);
    for (block, out) in out.iter_mut().enumerate() {
        *out = isa.add(*out, mean(isa, weights, values, block, blocks));
    }
}

/// Gives the first row of a node the regret that it must have at least.
#[inline(always)]
pub fn keep_least_regret<I: Isa>(isa: I, rows: &mut [Block], blocks: usize) {
    for regret in rows.iter_mut().take(blocks) {
        *regret = isa.max(*regret, splat(LEAST_REGRET));
    }
}

/// Gives each hand, in the row with this index, at least half of its greatest regret.
#[inline(always)]
pub fn favour<I: Isa>(isa: I, regrets: &mut [Block], row: usize, blocks: usize) {
    for block in 0..blocks {
        let all = regrets[block..].iter().step_by(blocks);
        let most = all.fold(ZERO, |most, &regret| isa.max(most, regret));
        let own = &mut regrets[row * blocks + block];
        *own = isa.max(*own, isa.mul(most, splat(0.5)));
    }
}

/// Gives the first row some weight for each hand that has none.
#[inline(always)]
pub fn keep_positive<I: Isa>(isa: I, rows: &mut [Block], blocks: usize) {
    for block in 0..blocks.min(rows.len()) {
        let (mut most, mut index) = (ZERO, block);
        while let Some(&weight) = rows.get(index) {
            most = isa.max(most, weight);
            index += blocks;
        }
        rows[block] = isa.if_positive(isa.sub(most, splat(TINY)), rows[block], splat(TINY));
    }
}

/// Multiplies the weights by `factor`, and drops those that would soon be denormal and so slow.
#[inline(always)]
pub fn rescale<I: Isa>(isa: I, weights: &mut [Block], factor: f32) {
    for weight in weights {
        let scaled = isa.mul(*weight, splat(factor));
        *weight = isa.if_positive(isa.sub(scaled, splat(1e4 * TINY)), scaled, ZERO);
    }
}

#[inline(always)]
pub fn sum<I: Isa>(isa: I, row: &[Block]) -> f32 {
    let mut sum = ZERO;
    for &block in row {
        sum = isa.add(sum, block);
    }
    isa.total(sum)
}
