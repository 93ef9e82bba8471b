//! The move order: a small network guesses who wins a position, and with how large a proof.
//!
//! `fit.rs` makes the weights. They order moves and decide nothing.

use std::sync::LazyLock;

use bytemuck::{Pod, Zeroable};
use pulp::{Arch, Simd, WithSimd};

use super::super::rules::Deals;
use super::moves::Teams;
use super::order::{Features, INPUTS, LINE_UPS};

/// The widths of the two hidden layers. Wider ones guess better and take longer.
pub(super) const FIRST: usize = 96;
pub(super) const SECOND: usize = 32;
/// In a file, so many weights share one scale. Each is a signed byte.
pub(super) const BLOCK: usize = 32;

/// The weights for one line-up.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
pub(super) struct Layers {
    pub first: [[f32; FIRST]; INPUTS],
    pub second: [[f32; SECOND]; FIRST],
    pub bias: [f32; SECOND],
    pub output: [f32; SECOND],
}

/// What the units of the hidden layers put out, and the rating.
pub(super) type Activity = ([f32; FIRST], [f32; SECOND], f32);

#[derive(Clone)]
pub(super) struct Network(pub Vec<Layers>);

impl Network {
    pub fn zeroed() -> Self {
        Self(vec![Layers::zeroed(); LINE_UPS])
    }

    pub fn weights(&mut self) -> &mut [f32] {
        bytemuck::cast_slice_mut(&mut self.0)
    }

    pub fn read(bytes: &[u8]) -> Self {
        let mut network = Self::zeroed();
        let blocks = bytes.as_chunks::<{ 4 + BLOCK }>().0;
        for (weights, [a, b, c, d, block @ ..]) in network.weights().chunks_mut(BLOCK).zip(blocks) {
            let scale = f32::from_le_bytes([*a, *b, *c, *d]);
            for (weight, byte) in weights.iter_mut().zip(block) {
                *weight = scale * f32::from(byte.cast_signed());
            }
        }
        network
    }

    #[inline]
    pub fn fitted(deals: Deals) -> &'static Self {
        static ALL: LazyLock<Network> = LazyLock::new(|| Network::read(include_bytes!("all.bin")));
        static RESCUE: LazyLock<Network> =
            LazyLock::new(|| Network::read(include_bytes!("rescue.bin")));
        static NONE: LazyLock<Network> =
            LazyLock::new(|| Network::read(include_bytes!("none.bin")));
        match deals {
            Deals::All => &ALL,
            Deals::Rescue => &RESCUE,
            Deals::None => &NONE,
        }
    }

    #[inline]
    pub fn activity(&self, features: &Features) -> Activity {
        Arch::new().dispatch(Forward(&self.0[usize::from(features.line_up)], features))
    }
}

struct Forward<'a>(&'a Layers, &'a Features);

impl WithSimd for Forward<'_> {
    type Output = Activity;

    #[inline(always)]
    fn with_simd<S: Simd>(self, simd: S) -> Activity {
        let Self(layers, features) = self;
        let mut first = [0.0; FIRST];
        for &input in features.inputs() {
            add(simd, &mut first, 1.0, &layers.first[usize::from(input)]);
        }
        rectify(simd, &mut first);
        // Four sums, so that no addition waits for the one before it.
        let [mut second, mut b, mut c, mut d] =
            [layers.bias, [0.0; SECOND], [0.0; SECOND], [0.0; SECOND]];
        for (units, rows) in first.as_chunks::<4>().0.iter().zip(layers.second.as_chunks::<4>().0) {
            add(simd, &mut second, units[0], &rows[0]);
            add(simd, &mut b, units[1], &rows[1]);
            add(simd, &mut c, units[2], &rows[2]);
            add(simd, &mut d, units[3], &rows[3]);
        }
        add(simd, &mut second, 1.0, &b);
        add(simd, &mut c, 1.0, &d);
        add(simd, &mut second, 1.0, &c);
        rectify(simd, &mut second);
        let mut sum = simd.splat_f32s(0.0);
        for (&unit, &weight) in
            S::as_simd_f32s(&second).0.iter().zip(S::as_simd_f32s(&layers.output).0)
        {
            sum = simd.mul_add_e_f32s(unit, weight, sum);
        }
        (first, second, simd.reduce_sum_f32s(sum))
    }
}

#[inline(always)]
fn add<S: Simd, const N: usize>(simd: S, sums: &mut [f32; N], factor: f32, row: &[f32; N]) {
    let factor = simd.splat_f32s(factor);
    for (sum, &weight) in S::as_mut_simd_f32s(sums).0.iter_mut().zip(S::as_simd_f32s(row).0) {
        *sum = simd.mul_add_e_f32s(factor, weight, *sum);
    }
}

#[inline(always)]
fn rectify<S: Simd>(simd: S, sums: &mut [f32]) {
    for sum in S::as_mut_simd_f32s(sums).0 {
        *sum = simd.max_f32s(*sum, simd.splat_f32s(0.0));
    }
}

impl Teams {
    /// About 1 if the side to choose wins at once, less the larger its proof is, and the same below
    /// zero if it loses.
    #[inline]
    pub(super) fn rate(&self, network: &Network) -> f32 {
        let rating = network.activity(&self.features()).2;
        if self.chooser() == self.side(self.mover()) { rating } else { -rating }
    }
}
