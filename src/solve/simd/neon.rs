//! The instruction set of 64-bit Arm processors. A block takes two of its registers.

use std::arch::aarch64::{float32x4_t, uint8x16x2_t, uint32x4_t};

use bytemuck::cast;
use pulp::aarch64::Neon;

use super::vector::{Block, Groups, Isa, ZERO};

#[inline(always)]
fn halves(block: Block) -> [float32x4_t; 2] {
    cast(block)
}

macro_rules! instructions {
    ($($name:ident $instruction:ident;)*) => {$(
        #[inline(always)]
        fn $name(self, a: Block, b: Block) -> Block {
            let (a, b) = (halves(a), halves(b));
            cast([0, 1].map(|half| self.neon.$instruction(a[half], b[half])))
        }
    )*};
}

impl Isa for Neon {
    type Simd = Self;

    #[inline(always)]
    fn simd(self) -> Self {
        self
    }

    #[inline(always)]
    fn enter<T>(self, work: impl FnOnce() -> T) -> T {
        self.vectorize(work)
    }

    instructions! {
        add vaddq_f32;
        sub vsubq_f32;
        mul vmulq_f32;
        div vdivq_f32;
        max vmaxq_f32;
    }

    #[inline(always)]
    fn mul_add(self, a: Block, b: Block, c: Block) -> Block {
        let (a, b, c) = (halves(a), halves(b), halves(c));
        cast([0, 1].map(|half| self.neon.vfmaq_f32(c[half], a[half], b[half])))
    }

    #[inline(always)]
    fn if_positive(self, test: Block, then: Block, otherwise: Block) -> Block {
        let is_positive = halves(test).map(|test| self.neon.vcgtq_f32(test, halves(ZERO)[0]));
        let (then, otherwise) = (halves(then), halves(otherwise));
        cast([0, 1].map(|half| self.neon.vbslq_f32(is_positive[half], then[half], otherwise[half])))
    }

    #[inline(always)]
    fn members(self, a: Block, groups: Groups, group: u32) -> Block {
        let (bits, groups): ([uint32x4_t; 2], [uint32x4_t; 2]) = (cast(a), cast(groups));
        let is_member = groups.map(|groups| self.neon.vceqq_u32(groups, cast([group; 4])));
        cast([0, 1].map(|half| self.neon.vandq_u32(bits[half], is_member[half])))
    }

    #[inline(always)]
    fn look_up(self, table: Block, groups: Groups) -> Block {
        // The instruction picks bytes, so each lane names the four bytes of its entry.
        let places: [uint32x4_t; 2] =
            cast(groups.0.map(|group| group % 8 * 0x0404_0404 + 0x0302_0100));
        let table: uint8x16x2_t = cast(table);
        cast(places.map(|places| self.neon.vqtbl2q_u8(table, cast(places))))
    }

    #[inline(always)]
    fn any_positive(self, a: Block) -> bool {
        let [low, high] = halves(a);
        self.neon.vmaxvq_f32(self.neon.vmaxq_f32(low, high)) > 0.0
    }

    #[inline(always)]
    fn total(self, a: Block) -> f32 {
        // In the same order as on other processors, so that a run gives the same bits there.
        let [low, high] = halves(a);
        let sums: [f32; 4] = cast(self.neon.vaddq_f32(low, high));
        (sums[0] + sums[2]) + (sums[1] + sums[3])
    }
}
