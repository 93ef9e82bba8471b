//! The report of So Long Sucker: the main line, the lines around it, and who wins after each move.

use std::time::{Duration, Instant};

use indexmap::IndexMap;
use serde_json::{Value, json};

use crate::explore::Report;
use crate::game::PlayerSet;
use crate::games::so_long_sucker::{Action, PLAYER_NAMES, Position, SoLongSucker, State};
use crate::search::{Analysis, Choice};
use crate::{Game, Result, Search, Turn};

/// The longest search for the positions off the main line.
const SIDE_TIME: Duration = Duration::from_secs(3);
/// The most positions on a page: about 3 MB.
const MAX_POSITIONS: usize = 10_000;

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
    let mut states = IndexMap::from([(*game.start().position(), game.start())]);
    for action in line {
        let next = game.next(&states[states.len() - 1], action);
        states.insert(*next.position(), next);
    }
    // Late positions are the cheapest, and what they prove helps with the earlier ones.
    let mut choices = Vec::new();
    for (index, state) in states.values().enumerate().rev() {
        let left = time.mul_f64(0.8).saturating_sub(started.elapsed());
        search = search.time(if index == 0 { left } else { left / 2 });
        choices.push(search.choices(state)?);
    }
    choices.reverse();

    // The positions nearest to the main line get their moves. Each move leads to one with a board.
    let (steps, end) = (states.len(), time.min(started.elapsed() + SIDE_TIME));
    let mut positions = Vec::new();
    while let Some((_, &state)) = states.get_index(positions.len()) {
        let (index, left) = (positions.len(), end.saturating_sub(started.elapsed()));
        if index >= steps && !left.is_zero() && states.len() < MAX_POSITIONS {
            search = search.time(left / 8);
            choices.push(search.choices(&state)?);
        }
        let mut describe = |choice: &Choice<Action>| {
            let next = game.next(&state, choice.action());
            let entry = states.entry(*next.position());
            let number = entry.index();
            entry.or_insert(next);
            json!({
                "words": game.describe(&state, *choice.action()),
                "winners": list(choice.possible_winners()),
                "open": list(choice.open_winners()),
                "played": line.get(index) == Some(choice.action()),
                "next": number,
            })
        };
        let moves = choices.get(index).map(|all| all.iter().map(&mut describe).collect());
        positions.push(position(game, &state, moves));
    }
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
        "deals": game.form_of_deals().to_string(),
        "steps": steps,
        "positions": positions,
    });
    Ok(body.to_string())
}

fn position(game: &SoLongSucker, state: &State, moves: Option<Vec<Value>>) -> Value {
    let position = state.position();
    // Only a moment at which the move has just been given can be typed.
    let typed = Some(position.to_string()).filter(|text| {
        let from = |read: Position| SoLongSucker::new(read).deals(game.form_of_deals()).start();
        let label = |state: &State| game.view_label(state);
        text.parse().is_ok_and(|read| label(&from(read)) == label(state))
    });
    json!({
        "hands": (0..game.players()).map(|player| position.hand(player)).collect::<Vec<_>>(),
        "piles": position.piles(),
        "living": list(position.living()),
        "actor": if let Turn::Player(actor) = game.turn(state) { Some(actor) } else { None },
        "moves": moves,
        "typed": typed,
    })
}

fn list(players: PlayerSet) -> Vec<usize> {
    players.iter().collect()
}
