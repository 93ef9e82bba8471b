//! The report of So Long Sucker: the main line, the lines around it, and who wins after each move.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::time::{Duration, Instant};

use indexmap::{IndexMap, IndexSet};
use serde_json::{Value, json};

use super::board::board;
use crate::explore::Report;
use crate::explore::report::json::MAX_BYTES;
use crate::game::{PerfectInformation, PlayerSet};
use crate::games::so_long_sucker::{Action, PLAYER_NAMES, Position, SoLongSucker, State};
use crate::search::{Analysis, Choice};
use crate::{Game, Result, Search, Turn};

/// The longest search for the positions off the main line.
const SIDE_TIME: Duration = Duration::from_secs(3);
/// The page takes the nearest positions first. A natural move leads 1 further, and any other this
/// much. More makes the side lines longer, and their own side lines fewer.
const DETOUR: usize = 30;
/// About what a position takes on the page, and each of its moves.
const POSITION_BYTES: usize = 130;
const MOVE_BYTES: usize = 18;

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

/// A legal action, with who is proven to be able to win afterwards, and who still may.
struct Move {
    action: Action,
    next: Position,
    winners: PlayerSet,
    open: PlayerSet,
}

/// A position on the page.
struct Node {
    state: State,
    moves: Vec<Move>,
    /// The move that the page follows: on the main line, that line's.
    natural: Option<usize>,
}

impl Node {
    /// `choices` may be empty, where there was no time to search.
    fn new(game: &SoLongSucker, state: State, choices: &[Choice<Action>]) -> Self {
        let Turn::Player(actor) = game.turn(&state) else {
            return Self { state, moves: Vec::new(), natural: None };
        };
        let (alone, mut ranks) = (PlayerSet::only(actor), Vec::new());
        let weigh = |action: Action| {
            let next = game.next(&state, &action);
            let (winners, open) = match choices.iter().find(|it| *it.action() == action) {
                Some(choice) => (choice.possible_winners(), choice.open_winners()),
                None if next.position().winner().is_some() => {
                    (next.position().living(), PlayerSet::EMPTY)
                }
                None => (PlayerSet::EMPTY, next.position().living()),
            };
            let hopes = (winners.contains(actor), open.contains(actor));
            ranks.push((hopes, action == Action::EndGo, game.promise(&next, alone)));
            Move { action, next: *next.position(), winners, open }
        };
        let moves = game.actions(&state).into_iter().map(weigh).collect();
        Self { state, moves, natural: (0..ranks.len()).max_by_key(|&index| ranks[index]) }
    }
}

fn body(
    game: &SoLongSucker,
    search: Search<'_, SoLongSucker>,
    analysis: &Analysis<Action>,
    time: Duration,
) -> Result<String> {
    let nodes = gather(game, search, analysis.main_line(), time)?;
    let (mut words, mut positions) = (IndexSet::new(), Vec::new());
    for Node { state, moves, natural } in nodes.values() {
        let bits = |players: PlayerSet| players.iter().map(|player| 1 << player).sum::<u8>();
        let describe = |Move { action, next, winners, open }: &Move| {
            let (said, _) = words.insert_full(game.describe(state, *action));
            json!([said, bits(*winners), bits(*open), nodes.get_index_of(next)])
        };
        let mut position = board(game, state);
        position["moves"] = moves.iter().map(describe).collect();
        position["natural"] = json!(natural);
        positions.push(position.to_string());
    }
    let outcome = analysis.outcome();
    let lists = |sets: &[PlayerSet]| sets.iter().copied().map(list).collect::<Vec<_>>();
    let head = json!({
        "kind": "sucker",
        "players": PLAYER_NAMES[..game.players()],
        "winners": list(outcome.possible_winners()),
        "openWinners": list(outcome.open_winners()),
        "coalitions": lists(outcome.coalitions()),
        "openCoalitions": lists(outcome.open_coalitions()),
        "kingmakers": list(analysis.kingmakers()),
        "openKingmakers": list(analysis.open_kingmakers()),
        "complete": analysis.is_complete(),
        "start": game.position().to_string(),
        "deals": game.form_of_deals().to_string(),
        "steps": analysis.main_line().len() + 1,
        "words": Vec::from_iter(words),
    });
    Ok(format!(r#"{{"positions":[{}],{}"#, positions.join(","), &head.to_string()[1..]))
}

/// The positions of the main `line`, and then the nearest others until the page is full.
fn gather(
    game: &SoLongSucker,
    mut search: Search<'_, SoLongSucker>,
    line: &[Action],
    time: Duration,
) -> Result<IndexMap<Position, Node>> {
    let (started, mut states) = (Instant::now(), vec![game.start()]);
    line.iter().for_each(|action| states.push(game.next(&states[states.len() - 1], action)));
    // Late positions are the cheapest, and what they prove helps with the earlier ones.
    let mut nodes = IndexMap::new();
    for (index, &state) in states.iter().enumerate().rev() {
        let left = time.mul_f64(0.8).saturating_sub(started.elapsed());
        search = search.time(if index == 0 { left } else { left / 2 });
        let mut node = Node::new(game, state, &search.choices(&state)?);
        let played = node.moves.iter().position(|it| Some(&it.action) == line.get(index));
        node.natural = played.or(node.natural);
        nodes.insert(*state.position(), node);
    }
    nodes.reverse();

    let ways_on = |distance: usize, index: usize, node: &Node| -> Vec<_> {
        let length = |taken| if node.natural == Some(taken) { 1 } else { DETOUR };
        let all = 0..node.moves.len();
        all.map(|taken| Reverse((distance + length(taken), index, taken))).collect()
    };
    let mut queue: BinaryHeap<_> =
        nodes.values().enumerate().flat_map(|(index, node)| ways_on(0, index, node)).collect();
    let (end, mut bytes) = (time.min(started.elapsed() + SIDE_TIME), 0);
    while let Some(Reverse((distance, parent, taken))) = queue.pop().filter(|_| bytes < MAX_BYTES) {
        let Move { action, next, .. } = nodes[parent].moves[taken];
        if nodes.contains_key(&next) {
            continue;
        }
        let state = game.next(&nodes[parent].state, &action);
        let left = end.saturating_sub(started.elapsed());
        search = search.time(left / 8);
        let choices = if left.is_zero() { Vec::new() } else { search.choices(&state)? };
        let node = Node::new(game, state, &choices);
        bytes += POSITION_BYTES + MOVE_BYTES * node.moves.len();
        queue.extend(ways_on(distance, nodes.len(), &node));
        nodes.insert(next, node);
    }
    Ok(nodes)
}

fn list(players: PlayerSet) -> Vec<usize> {
    players.iter().collect()
}
