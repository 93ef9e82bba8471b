//! Vectors of eight hands, and the instruction sets that compute with them.
//!
//! Code that is generic over [`Isa`] is fast only if it is inlined into [`Isa::enter`], so it is
//! marked `inline(always)` and holds plain loops.

use std::array::from_fn;

use bytemuck::{Pod, Zeroable, cast_slice, cast_slice_mut};
use serde::{Deserialize, Serialize};

pub const LANES: usize = 8;

/// A number for each of eight hands. Vectors of hands are padded to whole blocks.
#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable, Serialize, Deserialize)]
#[repr(C, align(32))]
pub struct Block(pub [f32; LANES]);

/// A group number for each of eight hands.
#[derive(Clone, Copy, Debug, Pod, Zeroable, Serialize, Deserialize)]
#[repr(C, align(32))]
pub struct Groups(pub [u32; LANES]);

pub const ZERO: Block = Block([0.0; LANES]);

pub fn blocks_for(hands: usize) -> usize {
    hands.div_ceil(LANES)
}

#[inline(always)]
pub fn floats(blocks: &[Block]) -> &[f32] {
    cast_slice(blocks)
}

#[inline(always)]
pub fn floats_mut(blocks: &mut [Block]) -> &mut [f32] {
    cast_slice_mut(blocks)
}

/// `values`, and then zeros.
pub fn padded(values: impl ExactSizeIterator<Item = f64>) -> Vec<Block> {
    let mut blocks = vec![ZERO; blocks_for(values.len())];
    floats_mut(&mut blocks).iter_mut().zip(values).for_each(|(slot, value)| *slot = value as f32);
    blocks
}

/// The group of each hand, padded to whole blocks.
pub fn group_blocks(of_hand: &[u8]) -> Vec<Groups> {
    let lanes =
        |hands: &[u8]| Groups(from_fn(|lane| hands.get(lane).map_or(0, |&group| group.into())));
    of_hand.chunks(LANES).map(lanes).collect()
}

/// An instruction set. Every method works lane by lane, unless it says otherwise.
pub trait Isa: Copy + Send + Sync {
    /// Whether it serves only the few processors that lack a better one. Its code is then kept small.
    const IS_FALLBACK: bool = false;

    /// The same set, for kernels that take vectors of any width.
    type Simd: pulp::Simd;

    fn simd(self) -> Self::Simd;
    /// Runs `work`, compiled for this set.
    fn enter<T>(self, work: impl FnOnce() -> T) -> T;
    fn add(self, a: Block, b: Block) -> Block;
    fn sub(self, a: Block, b: Block) -> Block;
    fn mul(self, a: Block, b: Block) -> Block;
    fn div(self, a: Block, b: Block) -> Block;
    fn max(self, a: Block, b: Block) -> Block;
    /// `a * b + c`.
    fn mul_add(self, a: Block, b: Block, c: Block) -> Block;
    /// `then` where `test` is above zero, and else `otherwise`.
    fn if_positive(self, test: Block, then: Block, otherwise: Block) -> Block;
    /// `a` for the members of `group`, and else zero.
    fn members(self, a: Block, groups: Groups, group: u32) -> Block;
    /// The lane of `table` that each group number, modulo eight, names.
    fn look_up(self, table: Block, groups: Groups) -> Block;
    /// Whether any lane is above zero.
    fn any_positive(self, a: Block) -> bool;
    /// The sum of all lanes.
    fn total(self, a: Block) -> f32;

    /// The sum of each block in a lane of its own, and then zeros.
    #[inline(always)]
    fn totals<const N: usize>(self, blocks: [Block; N]) -> Block {
        let mut totals = ZERO;
        for (total, block) in totals.0.iter_mut().zip(blocks) {
            *total = self.total(block);
        }
        totals
    }

    /// Asks the memory for a block that will soon be read. Any address is harmless.
    #[inline(always)]
    fn prefetch(self, _block: *const Block) {}

    /// Exchanges rows and lanes.
    #[inline(always)]
    fn transpose(self, rows: [Block; LANES]) -> [Block; LANES] {
        from_fn(|lane| Block(from_fn(|row| rows[row].0[lane])))
    }

    #[inline(always)]
    fn splat(self, value: f32) -> Block {
        Block([value; LANES])
    }
}

#[cfg(target_arch = "x86_64")]
pub fn fastest() -> Option<impl Isa> {
    pulp::x86::V3::try_new()
}

#[cfg(target_arch = "aarch64")]
pub fn fastest() -> Option<impl Isa> {
    pulp::aarch64::Neon::try_new()
}

#[cfg(not(any(target_arch = "x86_64", target_arch = "aarch64")))]
pub fn fastest() -> Option<impl Isa> {
    None::<Portable>
}

/// Evaluates `$work` with `$isa` bound to the best instruction set of this processor.
macro_rules! with_isa {
    (|$isa:ident| $work:expr) => {
        match $crate::solve::simd::vector::fastest() {
            Some($isa) => $work,
            None => {
                let $isa = $crate::solve::simd::vector::Portable;
                $work
            }
        }
    };
}
pub(crate) use with_isa;

/// Plain arithmetic, which the compiler turns into the vectors that every processor of a kind has.
#[derive(Clone, Copy)]
pub struct Portable;

macro_rules! lane_by_lane {
    ($($name:ident |$a:ident, $b:ident| $lane:expr;)*) => {$(
        #[inline(always)]
        fn $name(self, a: Block, b: Block) -> Block {
            Block(from_fn(|lane| {
                let ($a, $b) = (a.0[lane], b.0[lane]);
                $lane
            }))
        }
    )*};
}

impl Isa for Portable {
    const IS_FALLBACK: bool = cfg!(any(target_arch = "x86_64", target_arch = "aarch64"));

    type Simd = pulp::Scalar;

    #[inline(always)]
    fn simd(self) -> pulp::Scalar {
        pulp::Scalar
    }

    #[inline(always)]
    fn enter<T>(self, work: impl FnOnce() -> T) -> T {
        work()
    }

    lane_by_lane! {
        add |a, b| a + b;
        sub |a, b| a - b;
        mul |a, b| a * b;
        div |a, b| a / b;
        max |a, b| if a > b { a } else { b };
    }

    #[inline(always)]
    fn mul_add(self, a: Block, b: Block, c: Block) -> Block {
        self.add(self.mul(a, b), c)
    }

    #[inline(always)]
    fn if_positive(self, test: Block, then: Block, otherwise: Block) -> Block {
        Block(from_fn(|lane| if test.0[lane] > 0.0 { then.0[lane] } else { otherwise.0[lane] }))
    }

    #[inline(always)]
    fn members(self, a: Block, groups: Groups, group: u32) -> Block {
        Block(from_fn(|lane| if groups.0[lane] == group { a.0[lane] } else { 0.0 }))
    }

    #[inline(always)]
    fn look_up(self, table: Block, groups: Groups) -> Block {
        Block(groups.0.map(|group| table.0[group as usize % LANES]))
    }

    #[inline(always)]
    fn any_positive(self, a: Block) -> bool {
        a.0.iter().any(|&lane| lane > 0.0)
    }

    #[inline(always)]
    fn total(self, Block(a): Block) -> f32 {
        ((a[0] + a[4]) + (a[2] + a[6])) + ((a[1] + a[5]) + (a[3] + a[7]))
    }
}
