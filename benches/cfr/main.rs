//! The vector kernels beside this machine's limits, and whole iterations of the solvers.

mod kernel_rates;

use std::hint::black_box;
use std::time::{Duration, Instant};

use criterion::measurement::WallTime;
use criterion::{BenchmarkGroup, Criterion, Throughput};
use parlour::games::{Leduc, LiarsDice};
use parlour::{Game, Solver, TreeKind};

/// Times iterations on a tree that has grown for `warm_up` of them, their checks included.
fn iterations<G: Game>(
    group: &mut BenchmarkGroup<WallTime>,
    name: &str,
    game: &G,
    tree: TreeKind,
    warm_up: u64,
) {
    const TIMED: u64 = 100;
    let solver = |iterations| Solver::new(game).tree(tree).target(0.0).iterations(iterations);
    group.throughput(Throughput::Elements(TIMED)).bench_function(name, |bencher| {
        bencher.iter_custom(|runs| {
            let run = |_| {
                let earlier = solver(warm_up).solve().expect("the options are valid");
                let started = Instant::now();
                black_box(solver(TIMED).resume(earlier).solve().expect("the run is of this game"));
                started.elapsed()
            };
            (0..runs).map(run).sum()
        });
    });
}

fn main() {
    let mut criterion = Criterion::default()
        .sample_size(10)
        .warm_up_time(Duration::from_millis(200))
        .measurement_time(Duration::from_millis(700))
        .configure_from_args();
    kernel_rates::measure(&mut criterion);

    let mut group = criterion.benchmark_group("iterations");
    let dice = |each| LiarsDice::builder().dice([each; 2]).build().expect("the dice are valid");
    iterations(&mut group, "Leduc, flat tree", &Leduc::new(), TreeKind::Flat, 100);
    iterations(&mut group, "two dice each", &dice(2), TreeKind::Public, 500);
    iterations(&mut group, "five dice each", &dice(5), TreeKind::Public, 300);
    group.finish();
    criterion.final_summary();
}
