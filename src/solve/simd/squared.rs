//! Squared regrets, the update rule of the solvers that keep a vector of hands.
//!
//! It is DCFR+ in which an action is played in proportion to the square of its regret. The kernel
//! takes vectors of any width, so it can use AVX-512.

use std::array::from_fn;

use bytemuck::{cast_slice, cast_slice_mut};
use pulp::Simd;

use super::rows::{self, AHEAD, LEAST_REGRET, REGRET_UNIT};
use super::vector::{Block, Isa};

/// Iteration `t` weighs `t^γ` in the average. More forgets early play sooner, but smooths less.
pub const GAMMA: i32 = 3;

/// What iteration `t` keeps of the regrets: `t^α / (t^α + 1)`, with DCFR's α of 1.5.
pub fn discount(iteration: u64) -> f64 {
    let power = iteration as f64 * (iteration as f64).sqrt();
    power / (power + 1.0)
}

/// With fewer blocks in a row, the call of the wider kernel costs more than it saves.
#[cfg(target_arch = "x86_64")]
const LEAST_WIDE_BLOCKS: usize = 8;

/// Updates the regrets: each is discounted, gains its action's advantage, and is cut off at zero.
/// Adds to `out` each hand's mean of `values`, halfway between its old mix and its new one. Earlier
/// turns then learn from this update at once, which about halves the iterations.
#[inline(always)]
pub fn update<I: Isa>(
    isa: I,
    regrets: &mut [Block],
    values: &[Block],
    discount: f32,
    out: &mut [Block],
) {
    if regrets.len() == out.len() {
        return rows::add_scaled(isa, out, values, 1.0);
    }
    #[cfg(target_arch = "x86_64")]
    if !I::IS_FALLBACK
        && out.len() >= LEAST_WIDE_BLOCKS
        && out.len().is_multiple_of(2)
        && let Some(wide) = pulp::x86::V4::try_new()
    {
        return enter(
            wide,
            #[inline(always)]
            || update_by(isa, wide, regrets, values, discount, out),
        );
    }
    update_by(isa, isa.simd(), regrets, values, discount, out);
}

/// Runs `work`, compiled for AVX-512. The bound makes it a `FnOnce`. Any other closure is called
/// through a shim that is compiled without AVX-512, where each instruction becomes a call.
#[cfg(target_arch = "x86_64")]
#[inline(always)]
fn enter(wide: pulp::x86::V4, work: impl FnOnce()) {
    wide.vectorize(work);
}

/// [`update`] with the vectors of `simd`, of which a row must hold a whole number.
#[inline(always)]
pub fn update_by<I: Isa, S: Simd>(
    isa: I,
    simd: S,
    regrets: &mut [Block],
    values: &[Block],
    discount: f32,
    out: &mut [Block],
) {
    let (rows, values) = (regrets.len() / out.len(), cast_slice(&values[..regrets.len()]));
    let (regrets, out) = (cast_slice_mut(regrets), cast_slice_mut(out));
    let node = Node { isa, simd, regrets, values, discount: simd.splat_f32s(discount), out };
    match rows {
        _ if I::IS_FALLBACK => node.update_any(),
        2 => node.update_few::<2>(),
        3 => node.update_few::<3>(),
        4 => node.update_few::<4>(),
        5 => node.update_few::<5>(),
        6 => node.update_few::<6>(),
        7 => node.update_few::<7>(),
        _ => node.update_any(),
    }
}

/// The running sums of a mean of values, each weighted by the square of its regret.
#[derive(Clone, Copy)]
struct Mean<S: Simd> {
    simd: S,
    total: S::f32s,
    sum: S::f32s,
}

impl<S: Simd> Mean<S> {
    #[inline(always)]
    fn new(simd: S) -> Self {
        Self { simd, total: simd.splat_f32s(0.0), sum: simd.splat_f32s(0.0) }
    }

    #[inline(always)]
    fn add(&mut self, regret: S::f32s, value: S::f32s) {
        let weight = self.simd.mul_f32s(regret, regret);
        self.total = self.simd.add_f32s(self.total, weight);
        self.sum = self.simd.mul_add_e_f32s(weight, value, self.sum);
    }

    #[inline(always)]
    fn get(self) -> S::f32s {
        self.simd.div_f32s(self.sum, self.total)
    }
}

/// The update of one vector of hands, an action at a time.
struct Update<S: Simd> {
    discount: S::f32s,
    before: S::f32s,
    after: Mean<S>,
}

impl<S: Simd> Update<S> {
    #[inline(always)]
    fn new(discount: S::f32s, before: Mean<S>) -> Self {
        Self { discount, before: before.get(), after: Mean::new(before.simd) }
    }

    #[inline(always)]
    fn action(&mut self, regret: &mut S::f32s, value: S::f32s, is_default: bool) {
        let simd = self.after.simd;
        let (advantage, kept) =
            (simd.sub_f32s(value, self.before), simd.mul_f32s(*regret, self.discount));
        let least = simd.splat_f32s(if is_default { LEAST_REGRET } else { 0.0 });
        *regret = simd
            .max_f32s(simd.mul_add_e_f32s(advantage, simd.splat_f32s(REGRET_UNIT), kept), least);
        self.after.add(*regret, value);
    }

    #[inline(always)]
    fn add_value(self, out: &mut S::f32s) {
        let simd = self.after.simd;
        let both = simd.add_f32s(self.before, self.after.get());
        *out = simd.mul_add_e_f32s(both, simd.splat_f32s(0.5), *out);
    }
}

/// A node's rows, each as long as `out`.
struct Node<'a, I, S: Simd> {
    isa: I,
    simd: S,
    regrets: &'a mut [S::f32s],
    values: &'a [S::f32s],
    discount: S::f32s,
    out: &'a mut [S::f32s],
}

impl<I: Isa, S: Simd> Node<'_, I, S> {
    /// For a number of rows that fits in the registers.
    #[inline(always)]
    fn update_few<const ROWS: usize>(self) {
        let (width, start, mut rest) = (self.out.len(), self.regrets.as_ptr(), self.regrets);
        let regrets: [&mut [S::f32s]; ROWS] = from_fn(|_| rows::take(&mut rest, width));
        let values: [&[S::f32s]; ROWS] = from_fn(|row| &self.values[row * width..][..width]);
        let per_cache_line = (64 / size_of::<S::f32s>()).max(1);
        for at in 0..width {
            let mut before = Mean::new(self.simd);
            for row in 0..ROWS {
                if row % per_cache_line == 0 {
                    let now = start.wrapping_add(ROWS * at + row).cast::<Block>();
                    self.isa.prefetch(now.wrapping_add(AHEAD));
                }
                before.add(regrets[row][at], values[row][at]);
            }
            let mut update = Update::new(self.discount, before);
            for row in 0..ROWS {
                update.action(&mut regrets[row][at], values[row][at], row == 0);
            }
            update.add_value(&mut self.out[at]);
        }
    }

    #[inline(always)]
    fn update_any(self) {
        let (width, values) = (self.out.len(), &self.values[..self.regrets.len()]);
        for (first, out) in self.out.iter_mut().enumerate() {
            let (mut before, mut at) = (Mean::new(self.simd), first);
            while at < values.len() {
                before.add(self.regrets[at], values[at]);
                at += width;
            }
            let (mut update, mut at) = (Update::new(self.discount, before), first);
            while at < values.len() {
                let regret = &mut self.regrets[at];
                self.isa.prefetch(std::ptr::from_ref(regret).cast::<Block>().wrapping_add(AHEAD));
                update.action(regret, values[at], at == first);
                at += width;
            }
            update.add_value(out);
        }
    }
}
