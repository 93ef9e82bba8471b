//! The report of So Long Sucker: each position on the main line, and who wins after every move.

use std::time::{Duration, Instant};

use serde_json::{Value, json};

use crate::explore::Report;
use crate::game::PlayerSet;
use crate::games::so_long_sucker::{Action, PLAYER_NAMES, SoLongSucker, State};
use crate::search::{Analysis, Choice};
use crate::{Game, Result, Search, Turn};

impl Report {
    /// The page that steps along the main line of `analysis`, which `search` made of the start of
    /// `game`. It searches on for about `time` to find who wins after each other move.
    pub fn so_long_sucker(
        game: &SoLongSucker,
        search: Search<'_, SoLongSucker>,
        analysis: &Analysis<Action>,
        time: Duration,
    ) -> Result<Self> {
        Ok(Self::assemble(&game.to_string(), &Value::Null, &body(game, search, analysis, time)?))
    }
}

fn body(
    game: &SoLongSucker,
    mut search: Search<'_, SoLongSucker>,
    analysis: &Analysis<Action>,
    time: Duration,
) -> Result<String> {
    let (started, line) = (Instant::now(), analysis.main_line());
    let mut states = vec![game.start()];
    line.iter().for_each(|action| states.push(game.next(&states[states.len() - 1], action)));
    // Late positions are the cheapest, and what they prove helps with the earlier ones.
    let mut steps = Vec::new();
    for (index, state) in states.iter().enumerate().rev() {
        let left = time.saturating_sub(started.elapsed());
        search = search.time(if index == 0 { left } else { left / 2 });
        steps.push(step(game, state, &search.choices(state)?, line.get(index)));
    }
    steps.reverse();
    let outcome = analysis.outcome();
    let lists = |sets: &[PlayerSet]| sets.iter().copied().map(list).collect::<Vec<_>>();
    let body = json!({
        "kind": "sucker",
        "players": PLAYER_NAMES[..game.players()],
        "winners": list(outcome.possible_winners()),
        "openWinners": list(outcome.open_winners()),
        "coalitions": lists(outcome.coalitions()),
        "openCoalitions": lists(outcome.open_coalitions()),
        "kingmakers": list(analysis.kingmakers()),
        "openKingmakers": list(analysis.open_kingmakers()),
        "complete": analysis.is_complete(),
        "steps": steps,
    });
    Ok(body.to_string())
}

fn step(
    game: &SoLongSucker,
    state: &State,
    choices: &[Choice<Action>],
    played: Option<&Action>,
) -> Value {
    let position = state.position();
    let describe = |choice: &Choice<Action>| {
        json!({
            "words": game.describe(state, *choice.action()),
            "winners": list(choice.possible_winners()),
            "open": list(choice.open_winners()),
            "played": played == Some(choice.action()),
        })
    };
    json!({
        "hands": (0..game.players()).map(|player| position.hand(player)).collect::<Vec<_>>(),
        "piles": position.piles(),
        "living": list(position.living()),
        "actor": if let Turn::Player(actor) = game.turn(state) { Some(actor) } else { None },
        "moves": choices.iter().map(describe).collect::<Vec<_>>(),
    })
}

fn list(players: PlayerSet) -> Vec<usize> {
    players.iter().collect()
}
