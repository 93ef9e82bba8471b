//! Positions a second in the search, on openings of So Long Sucker.

use std::time::Duration;

use criterion::{Criterion, SamplingMode, Throughput};
use parlour::games::so_long_sucker::{Deals, SoLongSucker};
use parlour::{Game, Search};

/// Finds the possible winners and minimal coalitions, and returns the positions visited.
fn solve(game: &SoLongSucker, threads: usize) -> u64 {
    let search = Search::new(game).threads(threads);
    assert!(search.outcome(&game.start()).expect("the options are valid").is_complete());
    search.positions()
}

fn main() {
    let mut criterion = Criterion::default().configure_from_args();
    let mut group = criterion.benchmark_group("search");
    group.sample_size(10).sampling_mode(SamplingMode::Flat);
    group.warm_up_time(Duration::from_millis(300)).measurement_time(Duration::from_secs(2));
    for (players, chips, deals) in [
        (2, 7, Deals::All),
        (3, 3, Deals::All),
        (4, 2, Deals::All),
        (4, 3, Deals::None),
        (4, 3, Deals::All),
    ] {
        let game =
            SoLongSucker::opening(players, chips).expect("the opening is valid").deals(deals);
        // Counted on one thread, so that work done twice by two threads earns no credit.
        group.throughput(Throughput::Elements(solve(&game, 1)));
        for threads in [1, 2] {
            let name = format!("{players} players, {chips} chips, {deals}/{threads} threads");
            group.bench_function(name, |bencher| bencher.iter(|| solve(&game, threads)));
        }
    }
    group.finish();
    criterion.final_summary();
}
