//! Fits the weights of the move order to positions from seeded play, and rewrites `order.bin`:
//!
//! `cargo test --release --lib fit_the_move_order -- --ignored --nocapture`
//!
//! Each generation solves positions with the weights so far. The network then learns to prefer,
//! among the moves of a won position, the winning ones with the smallest proofs.

use std::ops::RangeInclusive;

use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use rustc_hash::{FxHashMap, FxHashSet};

use super::super::position::{Phase, Position};
use super::super::rules::{Action, Deals};
use super::moves::Teams;
use super::order::{HIDDEN, ROWS};
use crate::game::{Contest, PlayerSet};

/// The chips in the positions of each generation, and how many positions its searches may visit.
const GENERATIONS: [(RangeInclusive<usize>, u64); 7] = [
    (8..=12, 2_000_000),
    (10..=14, 4_000_000),
    (11..=16, 10_000_000),
    (12..=18, 20_000_000),
    (12..=20, 30_000_000),
    (13..=22, 35_000_000),
    (13..=22, 35_000_000),
];
/// The weight of telling wins from losses, beside that of ranking the moves.
const OUTCOME_WEIGHT: f32 = 0.2;
const EPOCHS: usize = 4;
const LEARNING_RATE: f32 = 0.12;
/// A weight of 1 in the file.
const UNIT: f32 = 1.0 / 32.0;

/// A position with four players and `chips` chips, from random play that likes to capture.
fn seeded_position(random: &mut ChaCha8Rng, chips: usize) -> Position {
    let count = |at: &Position| {
        at.hands.iter().flatten().map(|&n| usize::from(n)).sum::<usize>()
            + at.piles().concat().len()
    };
    loop {
        let mut at = Position::opening(4, 7);
        at.give_move(0, Deals::All);
        while at.living.len() == 4 && count(&at) >= chips {
            let mut actions = Vec::new();
            at.for_each_action(Deals::All, |action| actions.push(action));
            let mut liked = actions.clone();
            liked.retain(|action| match *action {
                Action::Place { colour, pile } => at.pile(pile).top() == Some(colour),
                other => other == Action::EndGo,
            });
            let choices =
                if !liked.is_empty() && random.random_bool(0.85) { liked } else { actions };
            let ends_move = matches!(at.phase, Phase::Kill(_) | Phase::Pass(_));
            at = at.after(*choices.choose(random).unwrap(), Deals::All);
            if ends_move && count(&at) == chips && at.living.len() == 4 && random.random() {
                return at;
            }
        }
    }
}

/// One move of a won position.
struct Candidate {
    inputs: Box<[u16]>,
    output: usize,
    /// 1 if the same side is to choose after it, or else -1.
    sign: f32,
    /// The share of the preference that it deserves.
    target: f32,
    /// Whether it wins, if that was found.
    wins: Option<bool>,
}

/// A plain search that also tells the size of each proof, as a tree.
struct Teacher {
    weights: Vec<u8>,
    known: FxHashMap<[u64; 2], (bool, f32)>,
    visited: u64,
}

impl Teacher {
    /// The moves that are not settled, best first. `None` if one wins on the spot.
    fn open_moves(&self, at: &Teams) -> Option<Vec<(Teams, bool)>> {
        let (mut moves, mut open) = (Vec::with_capacity(32), Vec::new());
        at.moves(&mut moves);
        for next in moves {
            let same_side = next.coalition_acts() == at.coalition_acts();
            match next.settled() {
                Some(wins) if wins == same_side => return None,
                Some(_) => {}
                None => open.push((next, same_side)),
            }
        }
        open.sort_by_cached_key(|(next, same)| {
            next.rate(&self.weights) * if *same { -1 } else { 1 }
        });
        Some(open)
    }

    /// Whether the side to choose wins, and the size of the proof; `None` at `limit` visits.
    fn solve(&mut self, at: &Teams, limit: u64) -> Option<(bool, f32)> {
        let key = at.key();
        if let Some(&known) = self.known.get(&key) {
            return Some(known);
        }
        if self.visited >= limit {
            return None;
        }
        self.visited += 1;
        let moves = self.open_moves(at);
        let mut result = (moves.is_none(), 1.0);
        for (next, same_side) in moves.into_iter().flatten() {
            let (wins, size) = self.solve(&next, limit)?;
            if wins == same_side {
                result = (true, size + 1.0);
                break;
            }
            result.1 += size;
        }
        self.known.insert(key, result);
        Some(result)
    }

    fn lesson(&mut self, moves: &[(Teams, bool)], size: f32) -> Vec<Candidate> {
        let mut candidates = Vec::new();
        for (next, same_side) in moves {
            let result = self.solve(next, self.visited + (size as u64 + 10).min(300));
            let mut inputs = Vec::new();
            let output = next.features(|row| inputs.push(row as u16));
            let won = result.filter(|(wins, _)| wins == same_side);
            let target = won.map_or(0.0, |(_, own_size)| (size / own_size).powi(3));
            let wins = result.map(|(wins, _)| wins == *same_side);
            let sign = if *same_side { 1.0 } else { -1.0 };
            candidates.push(Candidate { inputs: inputs.into(), output, sign, target, wins });
        }
        let total: f32 = candidates.iter().map(|candidate| candidate.target).sum();
        candidates.iter_mut().for_each(|candidate| candidate.target /= total);
        candidates
    }

    /// Follows random lines of the proof, and takes a lesson from each won position on them.
    fn teach(&mut self, root: Teams, random: &mut ChaCha8Rng, lessons: &mut Vec<Vec<Candidate>>) {
        let mut seen = FxHashSet::default();
        for _ in 0..12 {
            let mut at = root;
            while let Some(moves) = self.open_moves(&at).filter(|moves| !moves.is_empty()) {
                let result = self.solve(&at, self.visited + 1000);
                let known = |(next, _): &(Teams, bool)| self.known.get(&next.key()).copied();
                let followed = match result {
                    _ if random.random_bool(0.1) => moves.choose(random),
                    None => moves[..moves.len().min(4)].choose(random),
                    Some((false, _)) => {
                        let size = |next: &_| known(next).map_or(1.0, |(_, size)| size.sqrt());
                        moves.choose_weighted(random, size).ok()
                    }
                    Some((true, _)) => moves
                        .iter()
                        .find(|next| known(next).is_some_and(|(wins, _)| wins == next.1)),
                };
                if let Some((true, size)) = result
                    && moves.len() > 1
                    && seen.insert(at.key())
                {
                    lessons.push(self.lesson(&moves, size));
                }
                at = followed.unwrap_or(&moves[0]).0;
            }
        }
    }
}

type Row = [f32; HIDDEN];

/// The weights, and a running sum of the squares of their gradients (AdaGrad, with decay).
struct Network(Vec<(Row, Row)>);

impl Network {
    fn bytes(&self) -> Vec<u8> {
        let weights = self.0.iter().flat_map(|(row, _)| row);
        weights.map(|weight| ((weight / UNIT).round() as i8).cast_unsigned()).collect()
    }

    fn step(&mut self, row: usize, gradient: &Row, rate: f32) {
        let (weights, squares) = &mut self.0[row];
        for ((weight, square), slope) in weights.iter_mut().zip(squares).zip(gradient) {
            *square = *square * 0.9999 + slope * slope + 1e-9;
            let moved = *weight * (1.0 - 2e-5 * rate) - rate * slope / (*square + 0.2).sqrt();
            *weight = moved.clamp(-127.0 * UNIT, 127.0 * UNIT);
        }
    }

    /// One step down the cross-entropies: of the ratings' softmax, and of each rating as log odds.
    fn learn(&mut self, lesson: &[Candidate], rate: f32, random: &mut ChaCha8Rng) {
        let rate_one = |candidate: &Candidate| {
            let mut hidden = [0.0; HIDDEN];
            for &input in &candidate.inputs {
                hidden.iter_mut().zip(&self.0[usize::from(input)].0).for_each(|(h, w)| *h += w);
            }
            let hidden = hidden.map(|sum| sum.max(0.0));
            let products = hidden.iter().zip(&self.0[candidate.output].0).map(|(h, w)| h * w);
            (hidden, candidate.sign * products.sum::<f32>())
        };
        let rated: Vec<(Row, f32)> = lesson.iter().map(rate_one).collect();
        let top = rated.iter().map(|(_, rating)| *rating).fold(f32::MIN, f32::max);
        let total: f32 = rated.iter().map(|(_, rating)| (rating - top).exp()).sum();
        for (candidate, (hidden, rating)) in lesson.iter().zip(rated) {
            let odds = 1.0 / (1.0 + (-rating / 2.0).exp());
            let missed = candidate.wins.map_or(0.0, |wins| odds - f32::from(wins));
            let error = (rating - top).exp() / total - candidate.target + OUTCOME_WEIGHT * missed;
            // Small errors are many, so they are sampled.
            let size = error.abs().max(0.03);
            if random.random::<f32>() * size < error.abs() {
                let slope = size.copysign(error) * candidate.sign;
                let output = &self.0[candidate.output].0;
                let inner = std::array::from_fn(|i| slope * output[i] * f32::from(hidden[i] > 0.0));
                self.step(candidate.output, &hidden.map(|h| slope * h), rate);
                candidate.inputs.iter().for_each(|&input| self.step(input.into(), &inner, rate));
            }
        }
    }
}

#[test]
#[ignore = "takes minutes, and rewrites the weights"]
fn fit_the_move_order() {
    let random = &mut ChaCha8Rng::seed_from_u64(1);
    let mut row = || (std::array::from_fn(|_| random.random_range(-0.1..0.1)), [0.0; HIDDEN]);
    let (mut network, mut lessons) = (Network((0..ROWS).map(|_| row()).collect()), Vec::new());
    for (chips, visits) in GENERATIONS {
        let mut teacher =
            Teacher { weights: network.bytes(), known: Default::default(), visited: 0 };
        while teacher.visited < visits {
            let chips = random.random_range(chips.clone());
            let coalition = PlayerSet(*[3, 5, 9, 3, 5, 9, 1, 2, 4, 8].choose(random).unwrap());
            let root = Teams::new(&seeded_position(random, chips), coalition);
            teacher.teach(root, random, &mut lessons);
            if teacher.known.len() > 200_000 {
                teacher.known.clear();
            }
        }
        let steps = EPOCHS * lessons.len();
        for step in 0..steps {
            let rate = LEARNING_RATE * (1.02 - step as f32 / steps as f32);
            network.learn(lessons.choose(random).unwrap(), rate, random);
        }
        println!("{chips:?} chips: {} lessons so far", lessons.len());
        let path = std::path::Path::new(file!()).with_file_name("order.bin");
        std::fs::write(path, network.bytes()).unwrap();
    }
}
