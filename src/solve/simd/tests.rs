//! The kernels, on each instruction set that the processor has, against plain loops.

use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::ranked::{Scan, Showdowns};
use super::rows::{self, REGRET_UNIT};
use super::squared;
use crate::game::Ranking;
use crate::solve::simd::vector::{Block, Groups, Isa, Portable, floats, with_isa};

fn assert_kernels<I: Isa>(isa: I) {
    let mut random = ChaCha8Rng::seed_from_u64(1);
    let is_close = |found: f32, expected: f32| (found - expected).abs() < 1e-5;
    for (rows, blocks) in (2..10).flat_map(|rows| [(rows, 1), (rows, 3), (rows, 8)]) {
        let mut draw = || -> Vec<Block> {
            (0..rows * blocks).map(|_| Block(std::array::from_fn(|_| random.random()))).collect()
        };
        let (before, values, hands) = (draw(), draw(), 8 * blocks);
        let in_units = |block: &Block| Block(block.0.map(|regret| regret * REGRET_UNIT));
        let first: Vec<Block> = before.iter().map(in_units).collect();
        let mut after = first.clone();
        let mut out = vec![Block::default(); blocks];
        isa.enter(|| squared::update(isa, &mut after, &values, 0.5, &mut out));
        if blocks == 8 && !I::IS_FALLBACK {
            // Vectors of sixteen give the same bits, also where the processor lacks them.
            let (mut wide, mut wide_out) = (first, vec![Block::default(); blocks]);
            squared::update_by(isa, pulp::Scalar512b, &mut wide, &values, 0.5, &mut wide_out);
            assert_eq!((&wide, &wide_out), (&after, &out));
        }
        for hand in 0..hands {
            let at = |all: &[Block], row: usize| floats(all)[row * hands + hand];
            let mean = |regrets: &[Block]| {
                let weights = (0..rows).map(|row| at(regrets, row).powi(2));
                let terms =
                    weights.clone().enumerate().map(|(row, weight)| weight * at(&values, row));
                terms.sum::<f32>() / weights.sum::<f32>()
            };
            assert!(is_close(at(&out, 0), (mean(&before) + mean(&after)) / 2.0));
            let regret = |row| (0.5 * at(&before, row) + at(&values, row) - mean(&before)).max(0.0);
            assert!((0..rows).all(|row| is_close(at(&after, row) / REGRET_UNIT, regret(row))));
        }

        let count = rows - 1;
        let group = |hand: usize| hand * 5 % count;
        let groups: Vec<Groups> = (0..blocks)
            .map(|block| Groups(std::array::from_fn(|lane| group(8 * block + lane) as u32)))
            .collect();
        let sums = isa.enter(|| rows::group_sums(isa, &values[..blocks], &groups, count));
        let many = rows::many_group_sums(isa, &values[..blocks], &groups, count);
        assert!(many.iter().zip(sums.0).all(|(&many, few)| is_close(many as f32, few)));
        for (index, &sum) in sums.0.iter().enumerate() {
            let members = (0..hands).filter(|&hand| group(hand) == index);
            assert!(is_close(sum, members.map(|hand| floats(&values)[hand]).sum()));
        }
    }
}

fn assert_showdowns<I: Isa, const CARDS: usize>(isa: I, hands: &[Option<([u8; CARDS], u8)>]) {
    let mut random = ChaCha8Rng::seed_from_u64(2);
    let (ranking, blocks) = (Ranking::new(hands.iter().copied()).unwrap(), hands.len().div_ceil(8));
    let mut draw = || Block(std::array::from_fn(|_| random.random()));
    let (payoffs, reach) =
        ([draw(), draw(), draw()], (0..8 * blocks).map(|_| draw()).collect::<Vec<_>>());
    let mut values = reach.clone();
    let scan = Scan::new(&ranking, &Vec::from_iter(0..hands.len() as u32), &Vec::from_iter(0..9));
    isa.enter(|| Showdowns::new(blocks).run(isa, &scan, payoffs, &mut values));
    for (lane, (reach, values)) in reach.chunks(blocks).zip(values.chunks(blocks)).enumerate() {
        let reach: Vec<f64> = floats(reach).iter().map(|&reach| reach.into()).collect();
        let mut plain = vec![0.0; hands.len()];
        ranking.showdown(&reach, payoffs.map(|paid| paid.0[lane].into()), &mut plain);
        assert!(
            plain
                .iter()
                .zip(floats(values))
                .all(|(plain, &own)| (plain - f64::from(own)).abs() < 1e-4)
        );
    }
}

#[test]
fn eight_showdowns_agree_with_one_at_a_time() {
    let cards: Vec<_> = (0..9).map(|a| (a != 4).then_some(([a], a * 5 % 4))).collect();
    let pairs = (0..9).flat_map(|a| (0..a).map(move |b| (b != 2).then_some(([a, b], a * b % 6))));
    let pairs: Vec<_> = pairs.collect();
    assert_showdowns(Portable, &pairs);
    with_isa!(|isa| (assert_showdowns(isa, &cards), assert_showdowns(isa, &pairs)));
}

#[test]
fn the_kernels_agree_with_plain_loops() {
    assert_kernels(Portable);
    with_isa!(|isa| assert_kernels(isa));
}
