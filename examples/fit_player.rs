//! Fits the table player's blueprint to random tables of Liar's Dice, on one thread.
//!
//! `cargo run --release --example fit_player -- src/play/blueprint/weights.bin [STEPS]`

use parlour::games::liars_dice::{Builder, LiarsDice, Match, MatchKind, Raise, Rules, Wild};
use parlour::play::Fit;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

const STEPS: usize = 40_000;
/// The rounds that are played at a table, which share the cost of setting it up.
const ROUNDS: usize = 2;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut words = std::env::args().skip(1);
    let path = words.next().ok_or("name the file for the weights")?;
    let steps = words.next().map_or(Ok(STEPS), |word| word.parse())?;
    let (mut fit, mut random) = (Fit::new(steps, 0), ChaCha8Rng::seed_from_u64(0));
    while fit.progress() < 1.0 {
        learn_at_a_table(&mut fit, &mut random)?;
    }
    Ok(std::fs::write(path, fit.blueprint().to_bytes())?)
}

fn one_of<T: Copy>(random: &mut ChaCha8Rng, options: &[T]) -> T {
    *options.choose(random).expect("there are options")
}

fn draw_round(random: &mut ChaCha8Rng, players: usize) -> Builder {
    let rerolls = random.random_bool(0.03);
    let most =
        one_of(random, if rerolls { &[3, 3, 4, 4, 5] } else { &[2, 3, 4, 5, 5, 5, 5, 5, 5, 6] });
    let is_even = random.random_bool(0.6);
    let dice = (0..players).map(|_| if is_even { most } else { random.random_range(1..=most) });
    let round = LiarsDice::builder().dice(dice.collect::<Vec<_>>()).reroll(rerolls);
    match random.random_bool(0.12) {
        true => round.faces(random.random_range(2..=if most < 4 { 10 } else { 5 })),
        false => round,
    }
}

fn draw_rules(random: &mut ChaCha8Rng, round: Builder) -> Builder {
    match random.random_range(0..100) {
        0..40 => round,
        40..72 => round.raise(Raise::Perudo),
        72..84 => round.wild(one_of(random, &[Wild::Ones, Wild::Top])),
        84..90 => round.raise(Raise::Bluff),
        90..95 => round.raise(Raise::Face).wild(one_of(random, &[Wild::None, Wild::Top])),
        _ => round.raise(Raise::Max).wild(one_of(random, &[Wild::None, Wild::Ones])),
    }
}

fn learn_at_a_table(fit: &mut Fit, random: &mut ChaCha8Rng) -> parlour::Result<()> {
    let players = one_of(random, &[2, 2, 3, 3, 3, 3, 3, 4, 4, 4, 4, 5, 6, 6]);
    let plain = draw_round(random, players);
    let round = draw_rules(random, plain.clone());
    let game = match random.random_range(0..100) {
        0..56 => return fit.learn(&round.build()?, ROUNDS),
        56..59 => return fit.learn(&round.everyone_loses(true).build()?, ROUNDS),
        59..62 => {
            let cut = random.random_range(0.0..1.0) / (players - 1) as f64;
            return fit.learn(&round.cut(if players > 2 { cut } else { 0.0 }).build()?, ROUNDS);
        }
        62..77 => Rules::Perudo.builder(plain),
        77..83 => Match::builder(MatchKind::Dice).round(round),
        83..90 => Rules::Bluff.builder(plain),
        90..97 if players <= 4 => {
            let tavern = Match::builder(MatchKind::Tavern).round(round);
            tavern.mugs(one_of(random, &[7, 11, 11])).thirst(one_of(random, &[0.0, 0.5, 1.0, 1.0]))
        }
        _ => Match::builder(MatchKind::LastStanding).round(round).limits(vec![2; players]),
    };
    fit.learn(&game.build()?, ROUNDS)
}
