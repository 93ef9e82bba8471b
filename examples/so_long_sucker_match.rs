//! Plays `SuckerBot` in one seat of So Long Sucker against three players who go by random games.
//!
//! `cargo run --release --example so_long_sucker_match -- [GAMES] [MILLISECONDS]`

use std::time::Duration;

use parlour::explore::SuckerBot;
use parlour::game::{PerfectInformation, PlayerSet};
use parlour::games::so_long_sucker::{Action, SoLongSucker, State};
use parlour::{Game, Result, Search, Turn};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

/// By the number of players left, the most chips with which the baseline plays perfectly.
const SEARCHABLE_CHIPS: [usize; 5] = [0, 0, 17, 14, 10];
const PLAYOUTS: usize = 1200;

/// The computer player of release 0.1: a best move in a small position, and else the action that
/// wins most random games.
fn baseline(
    game: &SoLongSucker,
    search: &Search<SoLongSucker>,
    state: &State,
    actor: usize,
    seed: u64,
) -> Result<Action> {
    let (actions, position) = (game.actions(state), state.position());
    if let [only] = actions[..] {
        return Ok(only);
    }
    let held: usize = position.living().iter().flat_map(|player| position.hand(player)).sum();
    if held + position.piles().concat().len() <= SEARCHABLE_CHIPS[position.living().len()]
        && search.may_win(state, actor)? == Some(true)
        && let Some(action) = search.best_action(state)?
    {
        return Ok(action);
    }
    let mut random = ChaCha8Rng::seed_from_u64(seed);
    let games = PLAYOUTS.div_ceil(actions.len());
    let merit = |action: &&Action| {
        let next = game.next(state, action);
        let wins = (0..games).filter(|_| play_out(game, next, &mut random) == Some(actor)).count();
        (wins, game.promise(&next, PlayerSet::only(actor)))
    };
    Ok(*actions.iter().rev().max_by_key(merit).unwrap_or(&actions[0]))
}

/// The winner of a random game in which nobody parts with a prisoner.
fn play_out(game: &SoLongSucker, mut state: State, random: &mut ChaCha8Rng) -> Option<usize> {
    while game.turn(&state) != Turn::Over {
        let actions = game.actions(&state);
        let action = match actions.contains(&Action::EndGo) {
            true => Action::EndGo,
            false => actions[random.random_range(0..actions.len())],
        };
        state = game.next(&state, &action);
    }
    state.position().winner()
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let number = |place| std::env::args().nth(place).map(|text| text.parse::<u64>()).transpose();
    let (games, time) = (number(1)?.unwrap_or(400), number(2)?.map(Duration::from_millis));
    let (game, mut wins) = (SoLongSucker::opening(4, 7)?, 0);
    for seed in 0..games {
        let (seat, mut random) = (seed as usize % 4, ChaCha8Rng::seed_from_u64(seed));
        let bot = time.into_iter().fold(SuckerBot::new(&game), SuckerBot::time);
        let search = Search::new(&game).memory(1 << 30).time(Duration::from_secs(10));
        let mut state = game.start();
        while let Turn::Player(actor) = game.turn(&state) {
            let action = match actor == seat {
                true => bot.choose(&state, random.random())?.0,
                false => baseline(&game, &search, &state, actor, random.random())?,
            };
            state = game.next(&state, &action);
        }
        wins += u32::from(state.position().winner() == Some(seat));
        if (seed + 1) % 20 == 0 || seed + 1 == games {
            let (share, played) = (f64::from(wins) / (seed + 1) as f64, seed + 1);
            let margin = 1.96 * (share * (1.0 - share) / played as f64).sqrt();
            println!("{wins} wins in {played} games: {share:.3} ± {margin:.3} (95%)");
        }
    }
    Ok(())
}
