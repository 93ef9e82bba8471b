//! Fits the weights of the move order, and rewrites their files:
//!
//! `RUSTFLAGS=-Ctarget-cpu=native cargo test --release --lib fit_the_move_order -- --ignored`
//!
//! This is fitted value iteration along seeded lines of play. A proof of `n` positions is rated
//! `n` to the power of minus [`FLATNESS`]. The winner's proof is that of the best move, and against
//! the loser it is the sum of those of all moves.

use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::super::position::Position;
use super::super::rules::{Action, Deals};
use super::moves::Teams;
use super::network::{BLOCK, FIRST, Network, SECOND};
use super::order::Features;
use crate::game::{Contest, PlayerSet};

/// Less gives more weight to who wins, and more to how easily.
const FLATNESS: f32 = 0.06;
/// The share of a move's rating that comes from the rest of the line, and not from the network.
const TRACE: f32 = 0.6;
/// How often the winner tries another move than the best.
const EXPLORATION: f64 = 0.15;
/// The loser's moves are drawn by this power of the sizes of their proofs.
const STUBBORNNESS: f32 = 0.35;
/// The latest lessons, from which each batch is drawn.
const REMEMBERED: usize = 1 << 18;
const BATCH: usize = 1024;
/// New lessons for each batch.
const FRESH: usize = BATCH / 4;
const LEARNING_RATE: f32 = 0.002;
/// Larger errors count as this much (Huber), so that wrong winners do not drown the sizes.
const OUTLIER: f32 = 0.03;

/// The line-ups of one against three, and of three against one.
const LOPSIDED: [usize; 2] = [2, 5];

/// A position, and its rating for the mover's team.
type Lesson = (Features, f32);

/// An opening, or a position after it from random play that likes to capture.
fn seeded_position(random: &mut ChaCha8Rng, deals: Deals) -> Position {
    let (players, chips) = match random.random_range(0..20) {
        0 => (3, random.random_range(4..=10)),
        1..8 => (4, random.random_range(4..=6)),
        _ => (4, 7),
    };
    let mut at = Position::opening(players, chips);
    at.give_move(0, deals);
    let (mut latest, eagerness) = (at, random.random_range(0.3..1.0));
    for _ in 0..if random.random_bool(0.4) { 0 } else { random.random_range(0..60) } {
        let mut actions = Vec::new();
        at.for_each_action(deals, |action| actions.push(action));
        let mut liked = actions.clone();
        liked.retain(|action| match *action {
            Action::Place { colour, pile } => at.pile(pile).top() == Some(colour),
            other => other == Action::EndGo,
        });
        let choices =
            if !liked.is_empty() && random.random_bool(eagerness) { liked } else { actions };
        at = at.after(*choices.choose(random).unwrap(), deals);
        if at.winner().is_some() {
            break;
        } else if at.begins_move(deals) {
            latest = at;
        }
    }
    latest
}

/// Where the lines of a fit begin.
type Roots = fn(&Network, Deals, &mut ChaCha8Rng) -> Teams;

fn mostly_pairs(_: &Network, deals: Deals, random: &mut ChaCha8Rng) -> Teams {
    let position = seeded_position(random, deals);
    let living: Vec<usize> = position.living.iter().collect();
    let members = if living.len() == 4 && random.random_bool(0.85) { 2 } else { 1 };
    Teams::new(&position, living.sample(random, members).copied().collect(), deals)
}

/// One player seldom stands a chance against three, so this takes the closest of many such contests.
fn strong_loners(network: &Network, deals: Deals, random: &mut ChaCha8Rng) -> Teams {
    let positions = std::iter::repeat_with(|| seeded_position(random, deals));
    let contests = positions.filter(|at| at.living.len() == 4).take(3).flat_map(|at| {
        at.living.iter().map(move |player| Teams::new(&at, PlayerSet::only(player), deals))
    });
    let ease = |at: &Teams| at.settled().map_or_else(|| at.rate(network).abs(), |_| 1.0);
    contests.min_by(|a, b| ease(a).total_cmp(&ease(b))).unwrap()
}

fn proof_size(rating: f32) -> f64 {
    f64::from(rating.abs().clamp(0.01, 1.0)).powf(f64::from(-1.0 / FLATNESS))
}

/// The rating of a position, from those of its moves that are not lost at once.
fn back_up(ratings: &[f32]) -> f32 {
    let best = ratings.iter().copied().fold(-1.0, f32::max);
    if best.abs() < 0.01 {
        return best;
    }
    let size = match best > 0.0 {
        true => proof_size(best),
        false => ratings.iter().copied().map(proof_size).sum(),
    };
    ((1.0 + size).powf(f64::from(-FLATNESS)) as f32).copysign(best)
}

/// Follows one line as a proof might, and takes a lesson from each position on it.
fn follow(mut at: Teams, network: &Network, random: &mut ChaCha8Rng) -> Vec<Lesson> {
    let (mut line, mut moves) = (Vec::new(), Vec::new());
    while at.settled().is_none() {
        moves.clear();
        at.moves(&mut moves);
        let sign = |next: &Teams| if next.chooser() == at.chooser() { 1.0 } else { -1.0 };
        let mut wins = false;
        moves.retain(|next| {
            let settled = if wins { Some(true) } else { next.settled() };
            wins |= settled == Some(sign(next) > 0.0);
            settled.is_none()
        });
        if wins || moves.is_empty() {
            line.push((at, Vec::from_iter(wins.then_some(1.0)), None));
            break;
        }
        let ratings: Vec<f32> = moves.iter().map(|next| sign(next) * next.rate(network)).collect();
        let best = (0..moves.len()).max_by(|&a, &b| ratings[a].total_cmp(&ratings[b])).unwrap();
        let mut draw = |weight: &dyn Fn(f32) -> f32| {
            let indices = Vec::from_iter(0..moves.len());
            *indices.choose_weighted(random, |&index| weight(ratings[index])).unwrap_or(&best)
        };
        let chosen = if ratings[best] < 0.0 {
            draw(&|rating| (rating.abs() + 0.1).powf(-STUBBORNNESS / FLATNESS))
        } else {
            let other = draw(&|rating| ((rating - ratings[best]) * 8.0).exp());
            if random.random_bool(EXPLORATION) { other } else { best }
        };
        line.push((at, ratings, Some((chosen, sign(&moves[chosen])))));
        at = moves[chosen];
    }
    let mut later = 0.0;
    let lesson = |(at, mut ratings, followed): (Teams, Vec<f32>, Option<(usize, f32)>)| {
        if let Some((index, sign)) = followed {
            ratings[index] += TRACE * (sign * later - ratings[index]);
        }
        later = back_up(&ratings);
        (at.features(), if at.chooser() == at.side(at.mover()) { later } else { -later })
    };
    line.into_iter().rev().map(lesson).collect()
}

fn add<const N: usize>(sums: &mut [f32; N], factor: f32, row: &[f32; N]) {
    sums.iter_mut().zip(row).for_each(|(sum, weight)| *sum += factor * weight);
}

/// Adds the gradient of the loss to `slopes`.
fn back_propagate(network: &Network, batch: &[Lesson], slopes: &mut Network) {
    let columns: Vec<[[f32; FIRST]; SECOND]> = (network.0.iter())
        .map(|layers| std::array::from_fn(|j| std::array::from_fn(|i| layers.second[i][j])))
        .collect();
    for (features, target) in batch {
        let line_up = usize::from(features.line_up);
        let (layers, slopes) = (&network.0[line_up], &mut slopes.0[line_up]);
        let (first, second, rating) = network.activity(features);
        let error = (rating - target).clamp(-OUTLIER, OUTLIER) / OUTLIER;
        add(&mut slopes.output, error, &second);
        let upper = std::array::from_fn(|j| error * layers.output[j] * f32::from(second[j] > 0.0));
        add(&mut slopes.bias, 1.0, &upper);
        slopes.second.iter_mut().zip(first).for_each(|(row, unit)| add(row, unit, &upper));
        let mut lower = [0.0; FIRST];
        columns[line_up].iter().zip(upper).for_each(|(row, slope)| add(&mut lower, slope, row));
        lower.iter_mut().zip(first).for_each(|(slope, unit)| *slope *= f32::from(unit > 0.0));
        for &input in features.inputs() {
            add(&mut slopes.first[usize::from(input)], 1.0, &lower);
        }
    }
}

/// Goes on from `network` for so many batches, by Adam with a falling rate.
fn fit(network: &mut Network, deals: Deals, roots: Roots, batches: usize, random: &mut ChaCha8Rng) {
    let [mut slopes, mut means, mut squares] = [(); 3].map(|()| Network::zeroed());
    let (mut lessons, mut taken) = (Vec::new(), 0);
    for step in 0..batches {
        while taken < REMEMBERED / 16 + step * FRESH {
            for lesson in follow(roots(network, deals, random), network, random) {
                match lessons.get_mut(taken % REMEMBERED) {
                    Some(oldest) => *oldest = lesson,
                    None => lessons.push(lesson),
                }
                taken += 1;
            }
        }
        let batch: Vec<Lesson> = (0..BATCH).map(|_| *lessons.choose(random).unwrap()).collect();
        back_propagate(network, &batch, &mut slopes);
        let warmth = (step as f32 / 300.0).min(1.0);
        let rate = LEARNING_RATE * warmth * (1.01 - step as f32 / batches as f32);
        let moments = means.weights().iter_mut().zip(squares.weights());
        for ((weight, slope), (mean, square)) in
            network.weights().iter_mut().zip(slopes.weights()).zip(moments)
        {
            // The small terms keep the moments of unused weights from becoming subnormal.
            *mean += 0.1 * (*slope - *mean) + 1e-20;
            *square += 0.005 * (*slope * *slope - *square) + 1e-6;
            *weight -= rate * (*mean / square.sqrt() + 0.01 * *weight);
            *slope = 0.0;
        }
    }
}

/// The other line-ups stay as they are, since these lines would draw them away from the pairs' play.
fn fit_to_loners(network: &mut Network, deals: Deals, random: &mut ChaCha8Rng) {
    let mut fitted = network.clone();
    fit(&mut fitted, deals, strong_loners, 40_000, random);
    LOPSIDED.into_iter().for_each(|line_up| network.0[line_up] = fitted.0[line_up]);
}

fn bytes(network: &mut Network) -> Vec<u8> {
    let block = |weights: &[f32]| {
        let scale = weights.iter().fold(1e-9, |most: f32, weight| most.max(weight.abs())) / 127.0;
        let rounded = weights.iter().map(|weight| ((weight / scale).round() as i8).cast_unsigned());
        scale.to_le_bytes().into_iter().chain(rounded).collect::<Vec<u8>>()
    };
    network.weights().chunks(BLOCK).flat_map(block).collect()
}

#[test]
#[ignore = "takes minutes, and rewrites the weights"]
fn fit_the_move_order() {
    let (random, mut network) = (&mut ChaCha8Rng::seed_from_u64(1), Network::zeroed());
    network.weights().fill_with(|| random.random_range(-0.1..0.1));
    fit(&mut network, Deals::All, mostly_pairs, 50_000, random);
    for (deals, batches) in [(Deals::All, 150_000), (Deals::None, 70_000), (Deals::Rescue, 70_000)]
    {
        fit(&mut network, deals, mostly_pairs, batches, random);
        let mut finished = network.clone();
        if deals == Deals::All {
            fit_to_loners(&mut finished, deals, random);
        }
        let path = std::path::Path::new(file!()).with_file_name(format!("{deals}.bin"));
        std::fs::write(path, bytes(&mut finished)).unwrap();
    }
}
