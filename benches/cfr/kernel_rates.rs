//! The kernels on one thread, in numbers a second: one number is one hand's, for one action.

use std::hint::black_box;

use criterion::{Criterion, Throughput};
use parlour::kernels_for_benchmarks::{
    self as kernels, Block, Groups, Isa, LANES, Portable, ZERO, fastest,
};

/// The blocks of the 252 hands of five dice, and the actions of a usual node.
const WIDTH: usize = 32;
const ACTIONS: usize = 4;
/// Nodes that fit the first cache, and that fit none.
const SIZES: [(&str, usize); 2] = [("in cache", 1), ("from memory", 32_768)];

pub fn measure(criterion: &mut Criterion) {
    match fastest() {
        Some(isa) => measure_on(isa, criterion),
        None => measure_on(Portable, criterion),
    }
}

fn measure_on(isa: impl Isa, criterion: &mut Criterion) {
    limits(isa, criterion);
    node_kernels(isa, criterion);
    showdown_kernels(isa, criterion);
}

fn varied(blocks: usize) -> Vec<Block> {
    let number = |index: usize| (index * 7919 % 101) as f32 / 101.0;
    (0..blocks).map(|block| Block(std::array::from_fn(|lane| number(block * 8 + lane)))).collect()
}

/// Times `$work`, inlined into the instruction set.
macro_rules! time {
    ($criterion:expr, $isa:expr, $name:expr, $amount:expr, $work:expr) => {
        $criterion.benchmark_group("kernels").throughput($amount).bench_function($name, |bencher| {
            bencher.iter(|| {
                $isa.enter(
                    #[inline(always)]
                    || $work,
                )
            })
        })
    };
}

fn numbers(blocks: usize) -> Throughput {
    Throughput::Elements((blocks * LANES) as u64)
}

fn limits<I: Isa>(isa: I, criterion: &mut Criterion) {
    const CHAINS: usize = 12;
    const STEPS: usize = 1000;
    time!(criterion, isa, "machine/multiply-adds", numbers(CHAINS * STEPS), {
        let (mut sums, factor) = (black_box([ZERO; CHAINS]), black_box(Block([0.5; LANES])));
        for _ in 0..STEPS {
            for sum in &mut sums {
                *sum = isa.mul_add(*sum, factor, factor);
            }
        }
        sums
    });
    let mut memory = varied(1 << 23);
    let bytes = Throughput::Bytes(2 * size_of_val(memory.as_slice()) as u64);
    time!(criterion, isa, "machine/bytes read and written", bytes, {
        for block in black_box(&mut memory) {
            *block = isa.add(*block, Block([1.0; LANES]));
        }
    });
}

fn node_kernels<I: Isa>(isa: I, criterion: &mut Criterion) {
    let len = ACTIONS * WIDTH;
    let (values, mut parts, mut out) = (varied(len), varied(WIDTH), varied(WIDTH));
    for (place, nodes) in SIZES {
        let (mut regrets, mut averages) = (varied(len * nodes), varied(len * nodes));
        time!(criterion, isa, format!("play/{place}"), numbers(len * nodes), {
            let nodes = black_box(&regrets).chunks_exact(len).zip(averages.chunks_exact_mut(len));
            for (regrets, averages) in nodes {
                kernels::reach_per_weight::<_, true>(isa, regrets, &values[..WIDTH], &mut parts);
                for first in (0..len).step_by(WIDTH) {
                    let (rows, out) = ((regrets, &mut *averages), black_box(&mut out));
                    kernels::narrow(isa, rows, first, &parts, Some(1.0), out);
                }
            }
        });
        time!(criterion, isa, format!("update/{place}"), numbers(len * nodes), {
            for node in black_box(&mut regrets).chunks_exact_mut(len) {
                kernels::update(isa, node, &values, 0.999, black_box(&mut out));
            }
        });
    }
}

fn showdown_kernels<I: Isa>(isa: I, criterion: &mut Criterion) {
    let groups = vec![Groups([0, 1, 2, 3, 4, 5, 0, 1]); WIDTH];
    let (reach, mut out) = (varied(WIDTH), varied(WIDTH));
    time!(criterion, isa, "showdown/in cache", numbers(WIDTH), {
        let sums = kernels::group_sums(isa, black_box(&reach), &groups, 6);
        kernels::add_spread(isa, sums, &groups, black_box(&mut out));
    });
}
