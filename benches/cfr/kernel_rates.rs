//! The kernels on one thread, in numbers a second: one number is one hand's, for one action.

use std::hint::black_box;

use criterion::{Criterion, Throughput};
use parlour::kernels_for_benchmarks::{
    self as kernels, Block, Decision, Groups, Isa, LANES, Portable, Rule, ZERO, fastest,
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
    let (len, step) = (ACTIONS * WIDTH, Rule::Dcfr.step(100).narrowed());
    let (given, mut values) = (varied(len), varied(len));
    let (mut spare, mut out) = (varied(3 * WIDTH), varied(WIDTH));
    for (place, nodes) in SIZES {
        let mut tree = varied(2 * len * nodes);
        time!(criterion, isa, format!("play/{place}"), numbers(len * nodes), {
            for edge in black_box(&mut tree).chunks_exact_mut(2 * WIDTH) {
                let (strategy, average) = edge.split_at_mut(WIDTH);
                kernels::play(isa, &given, strategy, 1.0, average, black_box(&mut out));
            }
        });
        time!(criterion, isa, format!("update/{place}"), numbers(len * nodes), {
            for node in black_box(&mut tree).chunks_exact_mut(2 * len) {
                let (strategy, regrets) = node.split_at_mut(len);
                values.copy_from_slice(&given);
                let node = Decision { values: &mut values, regrets, strategy, legal: &[] };
                kernels::update(isa, &step, node, &mut spare, black_box(&mut out));
            }
        });
    }
}

fn showdown_kernels<I: Isa>(isa: I, criterion: &mut Criterion) {
    let groups = vec![Groups([0, 1, 2, 3, 4, 5, 0, 1]); WIDTH];
    let (reach, mut out, mut sums) = (varied(WIDTH), varied(WIDTH), [ZERO]);
    time!(criterion, isa, "showdown/in cache", numbers(WIDTH), {
        kernels::sum_by_group(isa, black_box(&reach), &groups, &mut sums[0].0[..6]);
        kernels::add_by_group(isa, &sums, &groups, black_box(&mut out));
    });
}
