//! Each kernel, on each instruction set of this processor, against a plain loop over the hands.

use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::kernels::*;
use super::vector::*;
use crate::solve::cfr::rule::Rule;
use crate::tree::normalise;

struct Source(ChaCha8Rng);

impl Source {
    /// Numbers from `low` to 1, a third of them zero.
    fn blocks(&mut self, count: usize, low: f32) -> Vec<Block> {
        let mut blocks = vec![ZERO; count];
        for number in floats_mut(&mut blocks) {
            *number = self.0.random_range(low..1.0) * f32::from(self.0.random_ratio(2, 3));
        }
        blocks
    }
}

#[track_caller]
fn assert_close(found: &[f32], expected: impl IntoIterator<Item = f64>) {
    let expected: Vec<f64> = expected.into_iter().collect();
    assert_eq!(found.len(), expected.len());
    for (&found, expected) in found.iter().zip(expected) {
        let tolerance = 1e-4 * expected.abs().max(1.0);
        assert!((f64::from(found) - expected).abs() < tolerance, "{found} is not {expected}");
    }
}

fn wide(blocks: &[Block]) -> Vec<f64> {
    floats(blocks).iter().map(|&number| number.into()).collect()
}

fn check_arithmetic<I: Isa>(isa: I, source: &mut Source, width: usize) {
    let (a, b, before) =
        (source.blocks(width, 0.0), source.blocks(width, 0.0), source.blocks(width, 0.0));
    let products: Vec<f64> = wide(&a).iter().zip(wide(&b)).map(|(a, b)| a * b).collect();
    assert_close(&[dot(isa, &a, &b)], [products.iter().sum()]);

    let (mut average, mut after) = (before.clone(), a.clone());
    let is_taken = play(isa, &a, &b, 3.0, &mut average, &mut after);
    assert_eq!(is_taken, products.iter().any(|&product| product > 0.0));
    assert_close(floats(&after), products.iter().copied());
    assert_close(floats(&average), wide(&before).iter().zip(&products).map(|(s, p)| s + 3.0 * p));
    assert!(!play(isa, &a, &vec![ZERO; width], 3.0, &mut average, &mut after));

    let (rows, mut sum) = (&a[..width.min(LANES)], before[0]);
    add_rows(isa, rows, &b[0], &mut sum);
    let column = |lane: usize| rows.iter().zip(b[0].0).map(|(row, w)| row.0[lane] * w).sum::<f32>();
    assert_close(&sum.0, (0..LANES).map(|lane: usize| f64::from(before[0].0[lane] + column(lane))));

    let mut best = a.clone();
    keep_best(isa, &mut best, &b);
    assert_close(floats(&best), wide(&a).iter().zip(wide(&b)).map(|(a, b)| a.max(b)));
    assert_eq!(beats(isa, &b, &a), best != a);
    assert!(!beats(isa, &b, &best));
}

fn check_groups<I: Isa>(isa: I, source: &mut Source, width: usize, count: usize) {
    let random = |_| Groups(std::array::from_fn(|_| source.0.random_range(0..count as u32)));
    let groups: Vec<Groups> = (0..width).map(random).collect();
    let of_hand = || groups.iter().flat_map(|groups| groups.0).map(|group| group as usize);
    let (reach, values) = (source.blocks(width, 0.0), source.blocks(count.div_ceil(LANES), -1.0));

    let (mut sums, mut expected) = (vec![f32::NAN; count], vec![0.0; count]);
    sum_by_group(isa, &reach, &groups, &mut sums);
    of_hand().zip(wide(&reach)).for_each(|(group, reach)| expected[group] += reach);
    assert_close(&sums, expected);

    let mut out = reach.clone();
    add_by_group(isa, &values, &groups, &mut out);
    let expected = of_hand().zip(wide(&reach)).map(|(group, sum)| sum + wide(&values)[group]);
    assert_close(floats(&out), expected);
}

fn check_update<I: Isa>(isa: I, source: &mut Source, width: usize, actions: usize, rule: Rule) {
    let (hands, len) = (width * LANES, width * actions);
    let (mut values, mut regrets) = (source.blocks(len, -1.0), source.blocks(len, -1.0));
    let (mut strategy, mut legal) = (source.blocks(len, 0.0), source.blocks(len, 0.0));
    legal[..width].fill(Block([1.0; LANES]));
    if actions.is_multiple_of(2) {
        legal.clear();
    }
    let mut expected = [vec![0.0; len * LANES], vec![0.0; len * LANES], vec![0.0; hands]];
    for hand in 0..hands {
        let (open, shut): (Vec<usize>, Vec<usize>) = (hand..len * LANES)
            .step_by(hands)
            .partition(|&at| floats(&legal).get(at).is_none_or(|&legal| legal > 0.0));
        for at in shut {
            (floats_mut(&mut strategy)[at], floats_mut(&mut regrets)[at]) = (0.0, 0.0);
        }
        let pick = |all: &[Block]| open.iter().map(|&at| floats(all)[at].into()).collect();
        let [values, mut regrets, mut mix]: [Vec<f64>; 3] =
            [pick(&values), pick(&regrets), pick(&strategy)];
        normalise(&mut mix);
        open.iter().zip(&mix).for_each(|(&at, &p)| floats_mut(&mut strategy)[at] = p as f32);
        expected[2][hand] = rule.step(5).update_set(&values, &mut regrets, &mut mix);
        for (index, &at) in open.iter().enumerate() {
            (expected[0][at], expected[1][at]) = (regrets[index], mix[index]);
        }
    }
    let (mut spare, mut out) = (source.blocks(3 * width, -1.0), vec![ZERO; width]);
    let node = Decision {
        values: &mut values,
        regrets: &mut regrets,
        strategy: &mut strategy,
        legal: &legal,
    };
    update(isa, &rule.step(5).narrowed(), node, &mut spare, &mut out);
    for (found, expected) in [regrets, strategy, out].iter().zip(expected) {
        assert_close(floats(found), expected);
    }
}

fn check_all<I: Isa>(isa: I) {
    let source = &mut Source(ChaCha8Rng::seed_from_u64(1));
    for width in [1, 2, 3, 7, 32] {
        check_arithmetic(isa, source, width);
        (1..=MAX_GROUPS).for_each(|count| check_groups(isa, source, width, count));
        for rule in [Rule::Cfr, Rule::CfrPlus, Rule::Dcfr, Rule::PcfrPlus, Rule::Squared] {
            (1..=5).for_each(|actions| check_update(isa, source, width, actions, rule));
        }
    }
}

#[test]
fn the_portable_kernels_equal_their_plain_twins() {
    check_all(Portable);
}

#[test]
fn the_kernels_of_this_processor_equal_their_plain_twins() {
    with_isa!(|isa| check_all(isa));
}
