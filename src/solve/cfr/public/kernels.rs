//! The vector kernels: all that the traversal does to whole vectors of hands.
//!
//! They are generic over the instruction set, which is chosen at run time. Each must be inlined
//! into a function compiled for that set, so they hold plain loops and no closures.

use std::ops::{Add, Mul};

use bytemuck::{Pod, Zeroable, cast_slice, cast_slice_mut};
use pulp::Simd;
use serde::{Deserialize, Serialize};

use crate::solve::regret::{Lanes, Step};

/// The lanes of the widest instruction set. Vectors of hands are padded with zeros to a multiple.
pub(super) const LANES: usize = 16;
/// Magnitudes below this become zero, long before a product of two could be denormal.
const TINY: f32 = 1e-18;

/// One cache line of hands.
#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable, Serialize, Deserialize)]
#[repr(C, align(64))]
pub(super) struct Block(pub [f32; LANES]);

pub(super) fn blocks_for(hands: usize) -> usize {
    hands.div_ceil(LANES)
}

pub(super) fn floats(blocks: &[Block]) -> &[f32] {
    cast_slice(blocks)
}

pub(super) fn floats_mut(blocks: &mut [Block]) -> &mut [f32] {
    cast_slice_mut(blocks)
}

pub(super) fn padded(values: impl ExactSizeIterator<Item = f64>) -> Vec<Block> {
    let mut blocks = vec![Block::default(); blocks_for(values.len())];
    floats_mut(&mut blocks).iter_mut().zip(values).for_each(|(slot, value)| *slot = value as f32);
    blocks
}

#[inline(always)]
fn vectors<S: Simd>(blocks: &[Block]) -> &[S::f32s] {
    cast_slice(blocks)
}

#[inline(always)]
fn vectors_mut<S: Simd>(blocks: &mut [Block]) -> &mut [S::f32s] {
    cast_slice_mut(blocks)
}

/// A vector that the update rules can work on.
#[derive(Clone, Copy)]
struct Vector<S: Simd>(S, S::f32s);

impl<S: Simd> Add for Vector<S> {
    type Output = Self;

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        Self(self.0, self.0.add_f32s(self.1, other.1))
    }
}

impl<S: Simd> Mul for Vector<S> {
    type Output = Self;

    #[inline(always)]
    fn mul(self, other: Self) -> Self {
        Self(self.0, self.0.mul_f32s(self.1, other.1))
    }
}

impl<S: Simd> Lanes for Vector<S> {
    #[inline(always)]
    fn positive_part(self) -> Self {
        Self(self.0, self.0.max_f32s(self.1, self.0.splat_f32s(0.0)))
    }

    #[inline(always)]
    fn negative_part(self) -> Self {
        Self(self.0, self.0.min_f32s(self.1, self.0.splat_f32s(0.0)))
    }

    #[inline(always)]
    fn flushed(self) -> Self {
        let Self(simd, lanes) = self;
        let is_tiny = simd.less_than_f32s(simd.abs_f32s(lanes), simd.splat_f32s(TINY));
        Self(simd, simd.select_f32s(is_tiny, simd.splat_f32s(0.0), lanes))
    }

    #[inline(always)]
    fn filled(self, value: f64) -> Self {
        Self(self.0, self.0.splat_f32s(value as f32))
    }
}

/// Writes `reach * strategy` to `after`, and adds it, times `weight`, to `average`. Returns its sum.
#[inline(always)]
pub(super) fn play<S: Simd>(
    simd: S,
    reach: &[Block],
    strategy: &[Block],
    weight: f32,
    average: &mut [Block],
    after: &mut [Block],
) -> f32 {
    let mut total = simd.splat_f32s(0.0);
    let factors = vectors::<S>(reach).iter().zip(vectors::<S>(strategy));
    for (after, (&reach, &strategy)) in vectors_mut::<S>(after).iter_mut().zip(factors) {
        *after = Vector(simd, simd.mul_f32s(reach, strategy)).flushed().1;
        total = simd.add_f32s(total, *after);
    }
    let total = simd.reduce_sum_f32s(total);
    // Most actions are not played, and then the average need not even be fetched.
    if total > 0.0 {
        add_scaled(simd, average, after, weight);
    }
    total
}

/// `sums += factor * terms`.
#[inline(always)]
pub(super) fn add_scaled<S: Simd>(simd: S, sums: &mut [Block], terms: &[Block], factor: f32) {
    let factor = simd.splat_f32s(factor);
    for (sum, &term) in vectors_mut::<S>(sums).iter_mut().zip(vectors::<S>(terms)) {
        *sum = simd.mul_add_e_f32s(term, factor, *sum);
    }
}

#[inline(always)]
pub(super) fn dot<S: Simd>(simd: S, a: &[Block], b: &[Block]) -> f32 {
    let mut total = simd.splat_f32s(0.0);
    for (&a, &b) in vectors::<S>(a).iter().zip(vectors::<S>(b)) {
        total = simd.mul_add_e_f32s(a, b, total);
    }
    simd.reduce_sum_f32s(total)
}

/// The histogram of a showdown: sums `reach` by `group_of`, which holds each hand's group number.
#[inline(always)]
pub(super) fn sum_by_group<S: Simd>(
    simd: S,
    reach: &[Block],
    group_of: &[Block],
    sums: &mut [f32],
) {
    // Three groups a pass keep the adders busy without spilling registers.
    const WIDTH: usize = 3;
    let zero = simd.splat_f32s(0.0);
    for (pass, sums) in sums.chunks_mut(WIDTH).enumerate() {
        let mut totals = [zero; WIDTH];
        for (&reach, &group) in vectors::<S>(reach).iter().zip(vectors::<S>(group_of)) {
            for (offset, total) in totals.iter_mut().enumerate() {
                let is_member =
                    simd.equal_f32s(group, simd.splat_f32s((pass * WIDTH + offset) as f32));
                *total = simd.add_f32s(*total, simd.select_f32s(is_member, reach, zero));
            }
        }
        for (sum, total) in sums.iter_mut().zip(totals) {
            *sum = simd.reduce_sum_f32s(total);
        }
    }
}

/// Adds to each hand the value of its group.
#[inline(always)]
pub(super) fn add_by_group<S: Simd>(
    simd: S,
    values: &[f32],
    group_of: &[Block],
    out: &mut [Block],
) {
    for (sum, &group) in vectors_mut::<S>(out).iter_mut().zip(vectors::<S>(group_of)) {
        let (mut found, mut number) = (simd.splat_f32s(0.0), simd.splat_f32s(0.0));
        for &value in values {
            found = simd.select_f32s(simd.equal_f32s(group, number), simd.splat_f32s(value), found);
            number = simd.add_f32s(number, simd.splat_f32s(1.0));
        }
        *sum = simd.add_f32s(*sum, found);
    }
}

/// A node's numbers during its update: for each action, as many blocks as `out` has.
pub(super) struct Decision<'a> {
    /// What each action wins. It is overwritten.
    pub values: &'a mut [Block],
    pub regrets: &'a mut [Block],
    pub strategy: &'a mut [Block],
    /// 1 where the action is legal and else 0; empty if all are.
    pub legal: &'a [Block],
}

/// Adds the node's value to `out`, and updates regrets and strategy for every hand as
/// [`Step::update_set`] does for one.
#[inline(always)]
pub(super) fn update<S: Simd>(simd: S, step: &Step<f64>, node: Decision, out: &mut [Block]) {
    let zero = simd.splat_f32s(0.0);
    let step = step.spread_like(Vector(simd, zero));
    let out = vectors_mut::<S>(out);
    let values = vectors_mut::<S>(node.values);
    let (len, stride) = (values.len(), out.len());
    let regrets = &mut vectors_mut::<S>(node.regrets)[..len];
    let strategy = &mut vectors_mut::<S>(node.strategy)[..len];
    let legal = vectors::<S>(node.legal);
    for (first, sum) in out.iter_mut().enumerate() {
        let (mut value, mut at) = (zero, first);
        while at < len {
            value = simd.mul_add_e_f32s(strategy[at], values[at], value);
            at += stride;
        }
        *sum = simd.add_f32s(*sum, value);

        let (mut total, mut at) = (zero, first);
        while at < len {
            let mut instant = simd.sub_f32s(values[at], value);
            if let Some(&legal) = legal.get(at) {
                instant = simd.mul_f32s(instant, legal);
            }
            let (regret, score) = step.update(Vector(simd, regrets[at]), Vector(simd, instant));
            (regrets[at], values[at]) = (regret.1, score.flushed().1);
            total = simd.add_f32s(total, values[at]);
            at += stride;
        }

        let has_score = simd.greater_than_f32s(total, zero);
        let scale =
            simd.div_f32s(simd.splat_f32s(1.0), simd.max_f32s(total, simd.splat_f32s(TINY)));
        let mut at = first;
        while at < len {
            strategy[at] =
                simd.select_f32s(has_score, simd.mul_f32s(values[at], scale), strategy[at]);
            at += stride;
        }
    }
}
