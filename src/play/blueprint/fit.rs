//! Fits the blueprint by self-play, with some seats taken by simple players.

use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::Blueprint;
use super::network::{Gradient, WEIGHTS, random_weights};
use super::rollout::{Lesson, Rollout};
use super::stakes::Stakes;
use super::styles::Style;
use crate::game::Stage;
use crate::game::public::Rules;
use crate::play::beliefs::Beliefs;
use crate::play::ranges::prior;
use crate::play::scores::ScoreValues;
use crate::{Error, Game, Result};

/// The turns that are learned from before each step.
const BATCH: usize = 64;
/// The lines that are played at a table before the next is drawn.
const LINES: usize = 2;
/// The share of tables with simple players. More wins more from them, and is easier to exploit.
const SIMPLE_TABLES: f64 = 0.45;
/// The step size and the weight of the entropy, at the start and at the end of a fit.
const RATE: [f32; 2] = [2.5e-3, 5e-5];
const TEMPERATURE: [f32; 2] = [0.06, 0.007];
/// How slowly Adam forgets the gradients, and their squares.
const MEMORY: [f32; 2] = [0.9, 0.995];

/// A fit of a [`Blueprint`] to bidding games. The same games in the same order give the same weights.
///
/// `examples/fit_player.rs` fits the weights that ship with the library.
pub struct Fit {
    weights: Vec<f32>,
    gradient: Gradient,
    moments: Vec<[f32; 2]>,
    random: ChaCha8Rng,
    steps: usize,
    all_steps: usize,
    turns: usize,
}

impl Fit {
    /// A fit of so many steps, from random weights.
    pub fn new(steps: usize, seed: u64) -> Self {
        let mut random = ChaCha8Rng::seed_from_u64(seed);
        let weights = random_weights(&mut random);
        let (gradient, moments) = (Gradient::zero_at(&weights), vec![[0.0; 2]; WEIGHTS]);
        Self { weights, gradient, moments, random, steps: 0, all_steps: steps, turns: 0 }
    }

    /// The share of the steps that has been taken.
    pub fn progress(&self) -> f64 {
        (self.steps as f64 / self.all_steps.max(1) as f64).min(1.0)
    }

    /// The weights so far.
    pub fn blueprint(&self) -> Blueprint {
        Blueprint { weights: self.weights.as_slice().into() }
    }

    /// Plays a few lines of `game` and learns from them. Of a match it plays the round at a random
    /// score, so many `rounds` times. An error unless it is a bidding game.
    pub fn learn<G: Game>(&mut self, game: &G, rounds: usize) -> Result<()> {
        match (game.public_form(), game.staged_form()) {
            (Some(form), _) => (0..rounds).try_for_each(|_| self.play(form.rules)),
            (None, Some(form)) => self.play_match(&ScoreValues::new(form.stages), rounds),
            (None, None) => Err(not_bidding()),
        }
    }

    fn play_match(&mut self, values: &ScoreValues, rounds: usize) -> Result<()> {
        for _ in 0..rounds {
            let mut scores = vec![values.stages.first_score()];
            while let Stage::Round { next, .. } = values.stages.stage(scores[scores.len() - 1]) {
                scores.push(next[self.random.random_range(0..next.len())]);
            }
            let score = scores[self.random.random_range(0..(scores.len() - 1).max(1))];
            self.play(&*values.round(score)?.0)?;
        }
        Ok(())
    }

    fn play(&mut self, rules: &dyn Rules) -> Result<()> {
        let (stakes, seats) = (Stakes::read(rules).ok_or_else(not_bidding)?, rules.players());
        let (beliefs, mut cursor) = (Beliefs::prior(rules), rules.cursor());
        let mut ranges: Vec<_> = (0..seats).map(|seat| prior(rules, seat)).collect();
        for _ in 0..LINES {
            let styles = self.draw_styles(seats);
            let valued: Vec<usize> = (0..seats).filter(|&seat| styles[seat].is_none()).collect();
            let temperature = self.scheduled(TEMPERATURE, 0.5);
            let mut rollout = Rollout {
                weights: &self.weights,
                stakes: &stakes,
                cursor: &mut *cursor,
                styles: &styles,
                valued: &valued,
                random: &mut self.random,
                lesson: Some(Lesson { gradient: &mut self.gradient, temperature, turns: 0 }),
            };
            rollout.values(&beliefs, &mut ranges, 1.0);
            self.turns += rollout.lesson.map_or(0, |lesson| lesson.turns);
            if self.turns >= BATCH {
                self.step();
            }
        }
        Ok(())
    }

    /// Most often the blueprint in every seat. Else one or two seats have it, and the rest are
    /// copies of one simple player or several.
    fn draw_styles(&mut self, seats: usize) -> Vec<Option<Style>> {
        let random = &mut self.random;
        if !random.random_bool(SIMPLE_TABLES) {
            return vec![None; seats];
        }
        let (common, is_mixed) = (Style::draw(random), random.random_bool(0.25));
        let style = |_| Some(if is_mixed { Style::draw(random) } else { common });
        let mut styles: Vec<Option<Style>> = (0..seats).map(style).collect();
        for _ in 0..if is_mixed { seats / 2 } else { 1 } {
            styles[random.random_range(0..seats)] = None;
        }
        styles
    }

    /// Falls from `first` to `last`, by equal factors in the progress to this `power`.
    fn scheduled(&self, [first, last]: [f32; 2], power: f32) -> f32 {
        first * (last / first).powf((self.progress() as f32).powf(power))
    }

    /// One step of Adam (Kingma and Ba, 2015), upwards.
    fn step(&mut self) {
        (self.steps, self.turns) = (self.steps + 1, 0);
        let rate = self.scheduled(RATE, 2.0);
        let [first, second] = MEMORY.map(|memory| 1.0 - memory.powf(self.steps as f32));
        let all = self.weights.iter_mut().zip(&mut self.moments).zip(&self.gradient.sums);
        for ((weight, [mean, square]), &slope) in all {
            // A unit that is never active would otherwise fade into slow, denormal numbers.
            let slope = slope + 1e-12;
            *mean += (1.0 - MEMORY[0]) * (slope - *mean);
            *square += (1.0 - MEMORY[1]) * (slope * slope - *square);
            *weight += rate * (*mean / first) / ((*square / second).sqrt() + 1e-6);
        }
        self.gradient = Gradient::zero_at(&self.weights);
    }
}

impl std::fmt::Debug for Fit {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Fit").field("steps", &self.steps).finish_non_exhaustive()
    }
}

fn not_bidding() -> Error {
    Error::unsupported("a blueprint is fitted to bidding games, and this is none")
}
