//! The instruction set of x86-64 processors with AVX2 and FMA.

use std::arch::x86_64::{__m256, _CMP_GT_OQ, _MM_HINT_T0};

use bytemuck::cast;
use pulp::x86::V3;

use super::vector::{Block, Groups, Isa, ZERO};

macro_rules! instructions {
        ($($name:ident $instruction:ident;)*) => {$(
            #[inline(always)]
            fn $name(self, a: Block, b: Block) -> Block {
                cast(self.avx.$instruction(cast(a), cast(b)))
            }
        )*};
    }

#[inline(always)]
fn positive_lanes(isa: V3, a: Block) -> __m256 {
    isa.avx._mm256_cmp_ps::<_CMP_GT_OQ>(cast(a), cast(ZERO))
}

impl Isa for V3 {
    type Simd = Self;

    #[inline(always)]
    fn simd(self) -> Self {
        self
    }

    #[inline(always)]
    fn enter<T>(self, work: impl FnOnce() -> T) -> T {
        self.vectorize(work)
    }

    #[inline(always)]
    fn prefetch(self, block: *const Block) {
        self.sse._mm_prefetch::<_MM_HINT_T0>(block.cast());
    }

    instructions! {
        add _mm256_add_ps;
        sub _mm256_sub_ps;
        mul _mm256_mul_ps;
        div _mm256_div_ps;
        max _mm256_max_ps;
    }

    #[inline(always)]
    fn mul_add(self, a: Block, b: Block, c: Block) -> Block {
        cast(self.fma._mm256_fmadd_ps(cast(a), cast(b), cast(c)))
    }

    #[inline(always)]
    fn if_positive(self, test: Block, then: Block, otherwise: Block) -> Block {
        cast(self.avx._mm256_blendv_ps(cast(otherwise), cast(then), positive_lanes(self, test)))
    }

    #[inline(always)]
    fn members(self, a: Block, groups: Groups, group: u32) -> Block {
        let is_member = self.avx2._mm256_cmpeq_epi32(cast(groups), cast([group; 8]));
        cast(self.avx._mm256_and_ps(cast(a), cast(is_member)))
    }

    #[inline(always)]
    fn look_up(self, table: Block, groups: Groups) -> Block {
        cast(self.avx2._mm256_permutevar8x32_ps(cast(table), cast(groups)))
    }

    #[inline(always)]
    fn any_positive(self, a: Block) -> bool {
        self.avx._mm256_movemask_ps(positive_lanes(self, a)) != 0
    }

    #[inline(always)]
    fn totals<const N: usize>(self, blocks: [Block; N]) -> Block {
        let (avx, zero) = (self.avx, cast(ZERO));
        let mut fours: [__m256; 2] = [zero; 2];
        for (four, blocks) in fours.iter_mut().zip(blocks.chunks(4)) {
            let mut pairs = [zero; 2];
            for (pair, blocks) in pairs.iter_mut().zip(blocks.chunks(2)) {
                *pair = avx._mm256_hadd_ps(cast(blocks[0]), cast(*blocks.get(1).unwrap_or(&ZERO)));
            }
            *four = avx._mm256_hadd_ps(pairs[0], pairs[1]);
        }
        let low = avx._mm256_permute2f128_ps::<0x20>(fours[0], fours[1]);
        cast(avx._mm256_add_ps(low, avx._mm256_permute2f128_ps::<0x31>(fours[0], fours[1])))
    }

    #[inline(always)]
    fn transpose(self, rows: [Block; 8]) -> [Block; 8] {
        let (avx, rows): (_, [__m256; 8]) = (self.avx, cast(rows));
        let (mut pairs, mut fours, mut eights) = (rows, rows, rows);
        for at in [0, 2, 4, 6] {
            pairs[at] = avx._mm256_unpacklo_ps(rows[at], rows[at + 1]);
            pairs[at + 1] = avx._mm256_unpackhi_ps(rows[at], rows[at + 1]);
        }
        for (at, to) in [(0, 0), (1, 2), (4, 4), (5, 6)] {
            fours[to] = avx._mm256_shuffle_ps::<0x44>(pairs[at], pairs[at + 2]);
            fours[to + 1] = avx._mm256_shuffle_ps::<0xee>(pairs[at], pairs[at + 2]);
        }
        for at in 0..4 {
            eights[at] = avx._mm256_permute2f128_ps::<0x20>(fours[at], fours[at + 4]);
            eights[at + 4] = avx._mm256_permute2f128_ps::<0x31>(fours[at], fours[at + 4]);
        }
        cast(eights)
    }

    #[inline(always)]
    fn total(self, a: Block) -> f32 {
        pulp::Simd::reduce_sum_f32s(self, cast(a))
    }
}
