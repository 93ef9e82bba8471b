//! Any history of any game, with nothing hidden.

use serde_json::{Value, json};

use super::searcher::Searcher;
use super::table::{Position, Table, legal};
use crate::{Result, Turn};

fn player_of(turn: Turn) -> Option<usize> {
    if let Turn::Player(player) = turn { Some(player) } else { None }
}

/// The position after `path`, and the steps to it.
fn follow<'a>(table: &'a dyn Table, path: &[usize]) -> Result<(Box<dyn Position + 'a>, Value)> {
    let (mut position, mut steps) = (table.start(), Vec::new());
    for (earlier, &action) in path.iter().enumerate() {
        let action = legal(action, position.count(), earlier)?;
        let (label, player) = (position.labels().swap_remove(action), player_of(position.turn()));
        steps.push(json!({ "label": label, "player": player }));
        position.take(action);
    }
    Ok((position, steps.into()))
}

pub(super) fn node(table: &dyn Table, path: &[usize]) -> Result<Value> {
    let (position, steps) = follow(table, path)?;
    let turn = position.turn();
    Ok(json!({
        "steps": steps,
        "mover": player_of(turn),
        "scene": position.scene(),
        "picture": position.picture(None),
        "actions": position.labels(),
        "chances": (turn == Turn::Chance).then(|| position.chances()),
        "payoffs": (turn == Turn::Over).then(|| position.payoffs()),
    }))
}

pub(super) fn weigh(
    table: &dyn Table,
    searcher: Option<&Searcher>,
    path: &[usize],
) -> Result<Value> {
    let (position, _) = follow(table, path)?;
    Ok(json!(searcher.map_or_else(|| position.hint(), |searcher| searcher.hint(path))?))
}
